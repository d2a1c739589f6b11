/* mend.h: correct a statement that failed on a name, where the schema leaves one reading.
 *
 * With two readings, or none, nothing is corrected, and the error stands. What comes out is
 * untrusted like what went in. No I/O, no state, any thread. */
#pragma once

#include "db/schema.h"
#include "sql/dialect.h"

typedef struct {
    char *written; /* NULL for a table that was joined */
    char *meant;   /* "" for what was left out */
} Correction;

typedef struct {
    char *sql;
    GArray *corrections; /* of Correction; those that cannot change the meaning are left out */
} Mending;

/* Of @sql as it stands. */
Mending *mending_new(const char *sql);
/* NULL unless something was corrected, and every name is then known. */
Mending *mend_statement(const Schema *schema, const Dialect *dialect, const char *sql);
void mending_free(Mending *mending);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Mending, mending_free)
