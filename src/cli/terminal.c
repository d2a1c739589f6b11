#include "cli/terminal.h"

#include <askdb.h>
#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/wait.h>

#define ASSUMED_WIDTH 80
#define DEFAULT_PAGER "less -FRX"
#define SHELL_NOT_FOUND 127

static int first_output_problem;

gboolean
terminal_is_live(int fd)
{
    return isatty(fd) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

static struct winsize
window_size(int fd)
{
    struct winsize size = {0};

    ioctl(fd, TIOCGWINSZ, &size);
    return size;
}

size_t
terminal_width(int fd)
{
    const size_t width = window_size(fd).ws_col;

    return width == 0 && isatty(fd) ? ASSUMED_WIDTH : width;
}

static gboolean
reorders_text(gunichar character)
{
    return (character >= 0x2028 && character <= 0x202e) ||
           (character >= 0x2066 && character <= 0x2069);
}

void
append_inert(GString *text, const char *untrusted, gboolean keeps_lines)
{
    g_autofree char *valid = g_utf8_make_valid(untrusted, -1);

    for (const char *at = valid; *at != '\0'; at = g_utf8_next_char(at)) {
        const gunichar character = g_utf8_get_char(at);
        const char *known = character < 0x20 ? strchr("\n\t\r", (int)character) : NULL;

        if (keeps_lines && known != NULL && (*known != '\r' || at[1] == '\n'))
            g_string_append_c(text, *known);
        else if (known != NULL)
            g_string_append(text, *known == '\n' ? "\\n" : *known == '\t' ? "\\t" : "\\r");
        else if (g_unichar_iscntrl(character))
            g_string_append_printf(text, "\\x%02x", character);
        else if (reorders_text(character))
            g_string_append_printf(text, "\\u%04x", character);
        else
            g_string_append_unichar(text, character);
    }
}

static gboolean
has_colour(int fd)
{
    static int known[ERR + 1]; /* 1 for yes, -1 for no */
    const char *refusal = known[fd] == 0 ? g_getenv("NO_COLOR") : NULL;

    if (known[fd] == 0)
        known[fd] = terminal_is_live(fd) && (refusal == NULL || *refusal == '\0') ? 1 : -1;
    return known[fd] > 0;
}

void
append_styled(GString *text, int fd, Style style, const char *trusted)
{
    static const char *const CODES[] = {
        [STYLE_BOLD] = "1",     [STYLE_DIM] = "2",      [STYLE_SQL] = "36",
        [STYLE_WARNING] = "33", [STYLE_ERROR] = "1;31", [STYLE_GOOD] = "32"};

    if (style != STYLE_PLAIN && has_colour(fd))
        g_string_append_printf(text, "\033[%sm%s\033[0m", CODES[style], trusted);
    else
        g_string_append(text, trusted);
}

size_t
display_width(const char *text)
{
    const gunichar joiner = 0x200d;
    gunichar previous = 0;
    size_t width = 0;

    for (; *text != '\0'; text = g_utf8_next_char(text)) {
        const gunichar character = g_utf8_get_char(text);

        /* Emoji that are joined show as one. */
        if (character < 0x80)
            width++;
        else if (!g_unichar_iszerowidth(character) && !(previous == joiner && character >= 0x2600))
            width += g_unichar_iswide(character) ? 2 : 1;
        previous = character;
    }
    return width;
}

void
write_raw(int fd, const char *text)
{
    for (size_t left = strlen(text); left > 0 && (fd != OUT || first_output_problem == 0);) {
        const ssize_t written = write(fd, text, left);

        if (written >= 0) {
            text += written;
            left -= (size_t)written;
        } else if (errno == EAGAIN) {
            poll(&(struct pollfd){fd, POLLOUT, 0}, 1, -1);
        } else if (errno != EINTR) {
            if (fd == OUT)
                first_output_problem = errno;
            return;
        }
    }
}

void
write_json_line(char *text)
{
    write_raw(OUT, text);
    write_raw(OUT, "\n");
    askdb_free(text);
}

void
say(int fd, Style style, const char *untrusted, const char *ending)
{
    g_autoptr(GString) inert = g_string_new(NULL);
    g_autoptr(GString) text = g_string_new(NULL);

    append_inert(inert, untrusted, TRUE);
    append_styled(text, fd, style, inert->str);
    write_raw(fd, g_string_append(text, ending)->str);
}

void
write_paged(const GString *text)
{
    const char *chosen = g_getenv("PAGER");
    const char *command = chosen ? chosen : DEFAULT_PAGER;
    const size_t height = window_size(OUT).ws_row;
    g_autofree char *default_program = g_find_program_in_path("less");
    size_t lines = 0;
    FILE *pager = NULL;

    for (const char *at = text->str; lines < height && (at = strchr(at, '\n')) != NULL; at++)
        lines++;
    if (height > 0 && lines >= height && terminal_is_live(OUT) && *command != '\0' &&
        (chosen != NULL || default_program != NULL)) {
        g_setenv("LESS", "FRX", FALSE);
        pager = popen(command, "we"); /* NOLINT(cert-env33-c): PAGER is a shell command. */
    }
    if (pager != NULL) {
        /* Quitting the pager early is no failure. */
        (void)fputs(text->str, pager);
        if (WEXITSTATUS(pclose(pager)) != SHELL_NOT_FOUND)
            return;
    }
    write_raw(OUT, text->str);
}

int
output_problem(void)
{
    return first_output_problem;
}
