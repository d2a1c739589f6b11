/* rewrite.h: respell a statement so that PostgreSQL 15's grammar can read its shape.
 *
 * The result is only ever parsed, never run. It may not parse, and a token that the grammar has
 * no place for may be left out: @offsets lets the caller check which tokens the tree covers. */
#pragma once

#include "sql/tokens.h"

/* Stands for 0x1F or 1_000. It is no integer, so in ORDER BY it may mean any position. */
#define UNREAD_NUMBER "0.0"
#define SUBQUERY_ALIAS " AS unnamed"

/* Both append to @offsets, of gsize, where each token stands in the result. */
char *sql_rewrite(const Tokens *tokens, GArray *offsets);
/* For a newer PostgreSQL. */
char *sql_backport(const Tokens *tokens, GArray *offsets);

/* Whether @closer ends a subquery in FROM that has no name. */
gboolean subquery_lacks_alias(const Token *closer);
