/* layout.h: a schema as the model reads it, without its hidden columns. */
#pragma once

#include "db/schema.h"
#include "sql/dialect.h"

/* Each has what the one before has. */
typedef enum {
    DETAIL_NAMES, /* with types and keys */
    DETAIL_NOTES, /* comments, enums and sizes */
    DETAIL_SAMPLES,
} Detail;

/* Written once, so @schema must not change after that. */
char *layout_schema(const Schema *schema, const Dialect *dialect, Detail detail);
/* Only @tables, in their order. A call takes time in step with the schema, however few they are. */
char *layout_tables(const Schema *schema, const GPtrArray *tables, const Dialect *dialect,
                    Detail detail);
/* The other tables whose layout has a key to @target. */
GPtrArray *layout_find_referrers(const Schema *schema, const Table *target, const Dialect *dialect);
/* Quoted and qualified as far as it must be. */
void append_table_name(GString *text, const Dialect *dialect, const Table *table);
