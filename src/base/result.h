/* result.h: a statement's rows, as engines fill them and everything else reads them. */
#pragma once

#include "base/warnings.h"

#include <askdb.h>

typedef struct {
    const char *text; /* valid UTF-8; NULL for SQL's NULL */
    double number;    /* of a number; 1 or 0 for a boolean */
    AskdbValueType type;
} Value;

typedef struct {
    const char *name;
    const char *type; /* "" when neither the schema nor a value tells */
} ResultColumn;

typedef struct {
    size_t max_rows;
    size_t max_bytes;
    double timeout_seconds;
    double max_cost; /* 0 for the default rule; with INFINITY no plan is asked for */
} QueryLimits;

struct AskdbQuery {
    char *sql;
    char *intent;          /* what the model ran it for, or NULL */
    GArray *columns;       /* of ResultColumn */
    GArray *values;        /* of Value, row after row */
    GStringChunk *strings; /* owns the text of both */
    size_t bytes;          /* counted against max_bytes */
    char *truncation;
    GArray *warnings;
    double duration_ms;
    void *shape; /* what report/shape.c works out once, when the rows are final */
    GDestroyNotify free_shape;
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(AskdbQuery, askdb_query_free)

AskdbQuery *result_new(const char *sql);
void result_add_column(AskdbQuery *result, const char *name, const char *type);

/* Call before each row, with the size of its values as text. FALSE means that the
 * row is past a limit: the result is marked as cut, and the engine stops fetching. */
gboolean result_admit_row(AskdbQuery *result, size_t text_bytes, const QueryLimits *limits);
/* Bytes that are not UTF-8 text, NUL among them, become U+FFFD. */
void result_add_value(AskdbQuery *result, AskdbValueType type, const char *text, size_t length,
                      double number);
/* The same, for a server that sends numbers as text. A boolean is true if it starts with t or 1. */
void result_add_text(AskdbQuery *result, AskdbValueType type, const char *text, size_t length);

/* @is_dropped has an item for each column, and leaves at least one. */
void result_drop_columns(AskdbQuery *result, const gboolean *is_dropped);
/* The first rows and columns of @result, which is whole, as the result of @sql. */
AskdbQuery *result_copy_part(const AskdbQuery *result, const char *sql, size_t most_rows,
                             size_t width);

gboolean value_is_number(const Value *value);
const Value *result_value(const AskdbQuery *result, size_t row, size_t column);
/* No rows, and not because a limit cut them off. */
gboolean result_is_empty(const AskdbQuery *result);
/* As the next element of an array, or a member's value. */
void value_append_json(GString *json, const Value *value);
void result_append_json(GString *json, const AskdbQuery *result);
