/* grain.h: which rows a value belongs to, and how a probe can tell those rows apart. */
#pragma once

#include "checks/checker.h"

typedef struct {
    GPtrArray *keys;       /* SQL for the block; queries within it are edited to pass theirs on */
    GPtrArray *guesses;    /* of Table: their first column stands in for a key that they lack */
    const Input *measured; /* whose rows those are */
    const char *repeaters; /* the inputs whose joins may repeat them, for people */
    gboolean has_children; /* foreign keys say so */
} Grain;

void grain_clear(Grain *grain);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Grain, grain_clear)

/* Adds the columns that @expr takes its value from: not those that it only tests. */
void grain_find_values(const Expr *expr, GPtrArray *columns);
/* Both give FALSE if keys show that no row is repeated in a group, or the rows have no key. */
gboolean grain_of_values(Checker *checker, const Block *block, const GPtrArray *columns,
                         Grain *grain);
gboolean grain_of_input(Checker *checker, const Input *input, Grain *grain);
/* Whether each guessed key is one. */
gboolean grain_is_sure(Checker *checker, const Grain *grain);

gboolean grain_has_key(const Table *table);
/* A declared key, or the first column of a table that has none. */
gboolean column_may_be_key(const Table *table, const Column *column);
