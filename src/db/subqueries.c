#include "db/subqueries.h"

#include "sql/tokens.h"

/* Each costs a round trip. */
#define MAX_SUBQUERIES 8

/* Where the items of the statement's WITH that are whole before @open end; NULL without any. */
static const char *
find_end_of_with(const Tokens *tokens, const Token *open)
{
    const char *end = NULL;

    if (!token_is_word(*tokens->first, "WITH"))
        return NULL;
    for (const Token *at = tokens->first; at < open; at += MAX(at->span, 0) + 1) {
        if (token_is_word(*at, "SELECT"))
            return at[-1].end;
        if (token_is_symbol(*at, ','))
            end = at[-1].end;
    }
    return end;
}

static char *
write_alone(const Tokens *tokens, const Token *open)
{
    const char *with_end = token_is_word(open[1], "WITH") ? NULL : find_end_of_with(tokens, open);
    GString *sql = g_string_new(NULL);

    if (with_end != NULL)
        g_string_append_len(sql, tokens->first->start, with_end - tokens->first->start);
    g_string_append_len(g_string_append_c(sql, ' '), open[1].start,
                        open[open->span - 1].end - open[1].start);
    /* EXISTS ends at its first row. */
    if (token_is_word(open[-1], "EXISTS"))
        g_string_append(sql, " LIMIT 1");
    return g_string_free(sql, FALSE);
}

static gboolean
opens_subquery(const Token *open)
{
    return token_is_symbol(*open, '(') && token_is_one_of(open[1], "SELECT WITH") &&
           open[-1].kind != TOKEN_END && !open->starts_source &&
           !token_is_one_of(open[-1], "AS MATERIALIZED UNION EXCEPT INTERSECT ALL");
}

GPtrArray *
subqueries_list(const Dialect *dialect, const char *sql)
{
    g_autoptr(Tokens) tokens = tokens_read(dialect, sql, NULL);
    GPtrArray *subqueries = g_ptr_array_new_with_free_func(g_free);

    for (guint i = 0; tokens != NULL && i < tokens->count && subqueries->len < MAX_SUBQUERIES;
         i++) {
        const Token *close = tokens->first + i;

        if (close->span < 0 && opens_subquery(close + close->span))
            g_ptr_array_add(subqueries, write_alone(tokens, close + close->span));
    }
    return subqueries;
}
