/* terminal.h: write to standard output and error, where other people's text stays text. */
#pragma once

#include <glib.h>
#include <unistd.h>

#define OUT STDOUT_FILENO
#define ERR STDERR_FILENO

typedef enum {
    STYLE_PLAIN,
    STYLE_BOLD,
    STYLE_DIM,
    STYLE_SQL,
    STYLE_WARNING,
    STYLE_ERROR,
    STYLE_GOOD,
} Style;

/* A terminal that understands cursor movement. */
gboolean terminal_is_live(int fd);
/* 0 when @fd is not a terminal. */
size_t terminal_width(int fd);

/* Control characters, and those that reorder text, are spelled out. Line breaks and
 * tabs are too, unless @keeps_lines. */
void append_inert(GString *text, const char *untrusted, gboolean keeps_lines);
/* Colours @trusted where @fd shows colour. */
void append_styled(GString *text, int fd, Style style, const char *trusted);
/* In terminal cells. */
size_t display_width(const char *text);

void write_raw(int fd, const char *text);
/* Takes @text, a line of JSON from the library. */
void write_json_line(char *text);
/* Writes inert text, then @ending as it is. */
void say(int fd, Style style, const char *untrusted, const char *ending);
/* Through PAGER, when @text is taller than the terminal. */
void write_paged(const GString *text);
/* The errno of the first write to standard output that failed, or 0. */
int output_problem(void);
