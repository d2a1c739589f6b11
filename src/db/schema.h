/* schema.h: tables, columns and keys, in the form that every engine reports. */
#pragma once

#include <glib.h>
#include <stdatomic.h>

typedef struct {
    char *name;
    char *type; /* as declared; may be "" */
    gboolean is_primary_key;
    /* Holds text of its own. FALSE for numbers and binary, and for anything computed,
     * which could repeat a hidden column under another name. */
    gboolean can_sample;
    GPtrArray *samples; /* of strings, filled after the schema is read */
} Column;

typedef struct {
    GPtrArray *columns; /* of names */
    char *target;
    GPtrArray *target_columns; /* as many names */
} ForeignKey;

typedef struct {
    char *schema;
    char *name;
    gboolean is_view;
    GPtrArray *columns;      /* of Column */
    GPtrArray *foreign_keys; /* of ForeignKey */
} Table;

typedef struct {
    char *version;     /* the engine's */
    GPtrArray *tables; /* of Table, by name */
    atomic_int references;
} Schema;

Schema *schema_new(const char *version);
Schema *schema_ref(Schema *schema);
void schema_unref(Schema *schema);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Schema, schema_unref)

/* Each returns the new part, which its parent owns. */
Table *schema_add_table(Schema *schema, const char *schema_name, const char *name);
Column *table_add_column(Table *table, const char *name, const char *type);
ForeignKey *table_add_foreign_key(Table *table, const char *target);
void foreign_key_add_pair(ForeignKey *key, const char *column, const char *target_column);

/* Both ignore ASCII case, and give NULL for an unknown name. */
const Table *schema_find_table(const Schema *schema, const char *name);
const Column *table_find_column(const Table *table, const char *name);
