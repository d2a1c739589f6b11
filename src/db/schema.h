/* schema.h: tables, columns, keys and functions, in the form that every engine reports.
 *
 * The guard reads this too, so it holds all that a statement can name outside the engine's own
 * system schemas, and not only what is shown. Every string is valid UTF-8 and owned.
 * What an engine fills in must also be listed in catalog/cache_schema.c. */
#pragma once

#include <glib.h>
#include <stdatomic.h>

/* What a column held in the rows that were read. All zero if none were. Rows may have changed
 * since, so it suggests, and only a statement proves. */
typedef struct {
    guint rows;
    guint nulls;
    guint texts;      /* rows whose value is text, and not blank */
    guint numbers;    /* of those, the ones that spell a number */
    char *date_shape; /* of nearly all of those, with 9 for a digit: "9999-99-99"; or NULL */
    char *values;     /* distinct short texts: see FOR_EACH_VALUE in catalog/profile.h */
    guint value_count;
    gboolean is_complete; /* the whole table was read, and it held no other value */
    /* Of each value, once catalog/values.c has searched them. Any thread may set it, once. */
    _Atomic(struct Beginning *) beginnings;
} Profile;

/* How far a table has been profiled. */
typedef struct {
    gint64 read_at;     /* in seconds since 1970; 0 for never */
    char *data_version; /* the engine's at that time, or NULL */
    guint depth;        /* the rows that were asked for */
    gboolean has_more;  /* rows remain that a deeper read would give */
    gboolean has_failed;
} Coverage;

typedef struct {
    char *name;
    char *type;             /* as declared; may be "" */
    char *comment;          /* or NULL */
    char *expression;       /* of a generated or alias column; or NULL */
    GPtrArray *enum_values; /* of strings */
    gboolean is_primary_key;
    gboolean is_outside_star; /* SELECT * leaves it out */
    gboolean is_stored;       /* and readable: reading it computes nothing and calls no service */
    /* Holds text of its own, which substr() takes. FALSE for numbers, binary and enums, and
     * for anything computed, which could repeat a hidden column under another name. */
    gboolean can_sample;

    /* Filled after the schema is read. */
    const char *hidden_source; /* the name of the hidden column that it is or comes from */
    GPtrArray *samples;        /* of strings */
    Profile profile;
} Column;

typedef struct {
    GPtrArray *columns; /* of names */
    char *target_schema;
    char *target;
    GPtrArray *target_columns; /* as many names */
} ForeignKey;

typedef enum {
    TABLE_STORED,
    TABLE_VIEW,
    TABLE_MATERIALIZED_VIEW,
    TABLE_PART, /* a partition or an index's inner table, which its parent stands for */
} TableKind;

typedef struct {
    char *schema;
    char *name;
    TableKind kind;
    gboolean needs_schema;   /* its bare name means another table, or none */
    char *comment;           /* or NULL */
    char *definition;        /* a view's query; NULL when the account may not read it */
    char *parent_schema;     /* of a part, or of a table that inherits */
    char *parent;            /* or NULL */
    gboolean is_in_parent;   /* a query of its parent reads its rows too */
    gint64 row_estimate;     /* -1 when unknown */
    GPtrArray *columns;      /* of Column, in the engine's order */
    GPtrArray *foreign_keys; /* of ForeignKey */
    GPtrArray *unique_keys;  /* of arrays of names; the primary key is not among them */
    Coverage coverage;
} Table;

typedef enum {
    BODY_OPAQUE,     /* compiled, in another language, or not readable by this account */
    BODY_SQL,        /* statements or one expression */
    BODY_PROCEDURAL, /* PL/pgSQL, or a MySQL stored function */
} BodyKind;

/* A function that the user or an extension made, or a built-in one that the engine does not
 * call immutable or stable. An aggregate or an operator is one whose body calls its functions. */
typedef struct {
    char *schema;
    char *name;
    BodyKind body_kind;
    char *body;         /* NULL when opaque */
    gboolean is_stable; /* declared immutable, stable or, in MySQL, deterministic */
    gboolean is_built_in;
} Routine;

typedef struct {
    char *version;       /* the engine's */
    char *time_zone;     /* of the session, or NULL */
    GPtrArray *tables;   /* of Table: those that are shown, by schema and name */
    GPtrArray *unlisted; /* of Table: parts, and those of schemas that are read for the guard */
    GPtrArray *routines; /* of Routine */
    GPtrArray *unread;   /* names of the schemas that were left out, system ones aside */
    gboolean is_partial; /* a lock kept a part from being read, so it serves one statement only */
    /* Of all the tables, at each Detail, once catalog/layout.c has written it. */
    _Atomic(char *) layouts[3];
    _Atomic(GHashTable *) table_set; /* of the same, once that file has needed it */
    atomic_int references;
} Schema;

/* A MySQL or ClickHouse server holds many databases, which SQL treats as schemas. Only the one
 * in the URL is read, or all when it names none; these lists of names, ended by NULL, add more. */
typedef struct {
    const char *const *listed;
    const char *const *unlisted;
} SchemaScope;

Schema *schema_new(const char *version);
Schema *schema_ref(Schema *schema);
void schema_unref(Schema *schema);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Schema, schema_unref)

/* A copy as valid UTF-8, or NULL for NULL or "". */
char *schema_text(const char *text);

/* Each returns the new part, which its parent owns. */
Table *schema_add_table(Schema *schema, const char *schema_name, const char *name);
Table *schema_add_unlisted_table(Schema *schema, const char *schema_name, const char *name);
Routine *schema_add_routine(Schema *schema, const char *schema_name, const char *name);
Column *table_add_column(Table *table, const char *name, const char *type);
ForeignKey *table_add_foreign_key(Table *table, const char *target_schema, const char *target);
void foreign_key_add_pair(ForeignKey *key, const char *column, const char *target_column);
/* An array to add names to. */
GPtrArray *table_add_unique_key(Table *table);

gboolean table_is_view(const Table *table);
/* Whether one of the columns with these @names is hidden. */
gboolean table_hides_any(const Table *table, const GPtrArray *names);
/* An empty set of Table, in which &(Table){schema, name} finds the one of that name. */
GHashTable *table_set_new(gboolean minds_case);

/* Both ignore ASCII case, and give NULL for an unknown name. */
const Table *schema_find_table(const Schema *schema, const char *name);
const Column *table_find_column(const Table *table, const char *name);
