/* warnings.h: what the reader of an answer or a result should know about it. */
#pragma once

#include <glib.h>

typedef struct {
    const char *code; /* a literal */
    char *message;
} Warning;

GArray *warnings_new(void);
/* The same warning is kept once. */
void warnings_add(GArray *warnings, const char *code, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* Both fields are NULL past the last. */
Warning warnings_at(const GArray *warnings, size_t index);
/* As the member "warnings". */
void warnings_append_json(GString *json, const GArray *warnings);
