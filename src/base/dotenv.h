/* dotenv.h: the assignments in a .env file.
 *
 * Other programs share that file, so a line that assigns nothing is passed over. */
#pragma once

#include <glib.h>

typedef struct {
    char *name;
    char *value; /* NULL when its quote is never closed */
    guint line;
} Assignment;

/* An array of Assignment, in the file's order. Nothing is expanded. */
GArray *dotenv_parse(const char *text);
