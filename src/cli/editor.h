/* editor.h: read a line, with editing and history when there is a terminal. */
#pragma once

#include <glib.h>

typedef struct Editor Editor;

Editor *editor_new(void);
void editor_free(Editor *editor);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Editor, editor_free)

/* Trimmed. "" for a line given up with Ctrl-C, and NULL at the end of the input. */
char *editor_read(Editor *editor);
/* The same without editing. Only a terminal is shown @prompt. */
char *read_plain_line(const char *prompt);
