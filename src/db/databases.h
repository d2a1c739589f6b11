/* databases.h: what MySQL and ClickHouse share, as servers whose schemas are whole databases. */
#pragma once

#include "db/engine.h"

/* Which of a server's databases a catalog covers. */
typedef struct {
    char *current;     /* or NULL */
    GPtrArray *listed; /* each of the three holds names */
    GPtrArray *unlisted;
    GPtrArray *unread;
    char *sql_list;     /* those that are read, as ('a', 'b') */
    GHashTable *tables; /* that were added */
} Databases;

/* @names has a row for each database that is not the system's. All are listed unless @named is. */
Databases *databases_new(const AskdbQuery *names, const char *named, const char *current,
                         const SchemaScope *scope, const Dialect *dialect);
void databases_free(Databases *databases);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Databases, databases_free)

Schema *databases_new_schema(const Databases *databases, const char *version,
                             const char *time_zone);
/* NULL for a database that is not read. */
Table *databases_add_table(Databases *databases, Schema *schema, const char *database,
                           const char *name, TableKind kind);
Table *databases_find_table(const Databases *databases, const char *database, const char *name);

/* A catalog's value, with "" for NULL or for a cell that the reply lacks. */
const char *cell_text(const AskdbQuery *rows, size_t row, size_t column);
/* A digest of every value, and of which databases are read how. */
char *databases_fingerprint(const Databases *databases, const AskdbQuery *const *parts);
/* Adds the quoted values of a type such as enum('a','b') or Enum8('a' = 1). */
void column_read_enum(Column *column, const Dialect *dialect);
