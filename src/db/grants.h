/* grants.h: read and write GRANT statements, which MySQL and ClickHouse spell alike. */
#pragma once

#include "db/engine.h"

#define READER "askdb_reader"

/* The first right in the rows of SHOW GRANTS that does more than read, as "holds INSERT on
 * shop.*"; or NULL. It quotes nothing after TO, where MariaDB prints a password's hash. */
char *grants_find_write_right(const AskdbQuery *grants, const Dialect *dialect);
/* The roles that a row of SHOW GRANTS gives, as it writes them; NULL for any other row. */
char *grant_roles(const char *grant, const Dialect *dialect);

/* Gives READER @rights on each database that holds a listed table, or else on @current.
 * @wildcards are the characters of a name that need a backslash. */
void grants_append(GString *sql, const char *rights, const Schema *schema, const char *current,
                   const char *wildcards, const Dialect *dialect);
