/* search.h: rank a schema's tables for a question. Never changed once made, so any thread. */
#pragma once

#include "catalog/joins.h"

typedef struct Search Search;

/* Borrows @schema. */
Search *search_new(const Schema *schema);
void search_free(Search *search);

const Joins *search_joins(const Search *search);

typedef struct {
    const char *text;
    const GPtrArray *favoured; /* of Table, or NULL */
    const float *cosines;      /* each table's nearness in meaning, or NULL */
} Evidence;

/* Tables that @evidence points at, best first; all of them when @limit is 0. */
GPtrArray *search_rank(const Search *search, const Evidence *evidence, size_t limit);
