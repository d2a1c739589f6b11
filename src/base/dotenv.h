/* dotenv.h: the assignments in a .env file.
 *
 * Other programs share that file, so a line that cannot be read matters only to whoever wants its
 * variable, and a line that assigns nothing is passed over. */
#pragma once

#include <glib.h>

#define VARIABLE_PREFIX "ASKDB_"

typedef enum {
    FLAW_NONE,
    FLAW_OPEN_QUOTE,
    FLAW_TEXT_AFTER_QUOTE,
    FLAW_OTHER_FORM, /* one of askdb's variables, in a line that is not NAME=value */
} AssignmentFlaw;

typedef struct {
    char *name;
    char *value; /* NULL with a flaw */
    guint line;
    AssignmentFlaw flaw;
    gboolean is_literal; /* in single quotes, where ${NAME} is only text */
} Assignment;

/* An array of Assignment, in the file's order. Nothing is expanded. */
GArray *dotenv_parse(const char *text);
/* Fails if it has a flaw. */
gboolean assignment_check(const Assignment *assignment, GError **error);
