/* rewrite.h: respell a statement so that PostgreSQL 15's grammar can read its shape.
 *
 * The result is only ever parsed, never run. It may not parse, and a token that the grammar has
 * no place for may be left out: @offsets lets the caller check which tokens the tree covers. */
#pragma once

#include "sql/tokens.h"

/* Appends to @offsets, of gsize, where each token stands in the result. */
char *sql_rewrite(const Tokens *tokens, GArray *offsets);
