/* keys.h: what follows from keys and equalities once some values are fixed, with no look at the
 * data. What is fixed has one value among the rows in question; what is not may yet have. */
#pragma once

#include "checks/expr.h"

typedef struct {
    Outline *outline;
    const Block *block;
    InputSet rows;     /* the inputs of which one row is fixed */
    GPtrArray *values; /* of Expr */
} Fixed;

/* Fixes @rows and @values, which may be NULL, and all that follows from them. */
Fixed fixed_from(Outline *outline, const Block *block, InputSet rows, const GPtrArray *values);
void fixed_clear(Fixed *fixed);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Fixed, fixed_clear)

gboolean fixed_has(const Fixed *fixed, const Expr *expr);
gboolean fixed_has_all_rows(const Fixed *fixed);

/* Whether no two rows of @block agree in all of @values, which are its own. With NULL, whether it
 * has one row at most. */
gboolean block_is_unique(Outline *outline, const Block *block, const GPtrArray *values);

/* Whether @column alone is a declared key. */
gboolean table_has_key(const Table *table, const Column *column);
/* Whether a foreign key of @table leads to @target. */
gboolean table_refers_to(const Table *table, const Table *target);
gboolean foreign_key_targets(const ForeignKey *key, const Table *target);
