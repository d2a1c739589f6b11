/* nearest.h: the real names that a given one means, or most likely meant. */
#pragma once

#include "db/schema.h"

#define MAX_NEAREST 3

typedef struct {
    const Table *table;
    const Column *column; /* NULL when tables were sought */
    guint distance;
} Candidate;

typedef struct {
    Candidate best[MAX_NEAREST]; /* nearest first */
    size_t count;
} Nearest;

Nearest nearest_tables(const Schema *schema, const char *name);
/* A column of one of @preferred, an array of Table, wins a tie. */
Nearest nearest_columns(const Schema *schema, const char *name, GPtrArray *preferred);

/* Both take a name as a model writes one: in any case, and with or without quotes. */
/* The tables that fit best, with or without their schema: none, one, or several that tie. */
GPtrArray *tables_named(const Schema *schema, const char *name);
/* NULL for an unknown or a hidden one. */
const Column *column_named(const Table *table, const char *name);
