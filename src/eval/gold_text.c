#include "eval/gold_text.h"

#include "sql/tokens.h"

static void
read_offset(Ordering *ordering, const Token *at, gboolean stands_alone)
{
    char *end = NULL;

    if (token_is_plain_number(*at))
        ordering->offset = (size_t)g_ascii_strtoull(at->start, &end, 10);
    ordering->is_opaque |= end != at->end || !stands_alone;
}

static gboolean
starts_cut(const Token *at)
{
    const gboolean is_name = token_is_field(at) || token_is_word(at[-1], "BY") ||
                             (at[-1].kind == TOKEN_SYMBOL && !token_is_symbol(at[-1], ')'));

    return !is_name && token_is_one_of(*at, "LIMIT OFFSET FETCH");
}

Ordering
gold_find_ordering(const Dialect *dialect, const char *sql)
{
    g_autoptr(Tokens) tokens = tokens_read(dialect, sql, NULL);
    Ordering ordering = {0};
    const Token *at = tokens ? tokens->first : NULL;

    for (; at != NULL && at->kind != TOKEN_END && !token_is_symbol(*at, ';'); at++) {
        if (token_is_symbol(*at, '('))
            at += at->span;
        if (ordering.end > 0 && starts_cut(at)) {
            ordering.is_cut = TRUE;
            if (token_is_word(*at, "OFFSET"))
                read_offset(&ordering, at + 1,
                            at[2].kind != TOKEN_SYMBOL || token_is_symbol(at[2], ';'));
        } else if (ordering.is_cut && token_is_symbol(*at, ',')) {
            read_offset(&ordering, at - 1, token_is_word(at[-2], "LIMIT"));
        } else if (ordering.is_cut && token_is_word(*at, "BY")) {
            ordering.is_opaque = TRUE;
        } else if ((ordering.end > 0 && !ordering.is_cut) || tokens_match(at, "ORDER BY")) {
            ordering.end = (size_t)(at->end - sql);
        }
    }
    return ordering;
}

char *
gold_break_ties(const char *sql, const Ordering *ordering, size_t columns, const char *direction,
                size_t limit)
{
    GString *variant = g_string_new_len(sql, (gssize)ordering->end);

    for (size_t column = 1; column <= columns; column++)
        g_string_append_printf(variant, ", %zu %s", column, direction);
    g_string_append_printf(variant, " LIMIT %zu", limit);
    return g_string_free(variant, FALSE);
}

char *
gold_drop_distinct(const Dialect *dialect, const char *sql)
{
    char *variant = g_strdup(sql);

    for (Token token = lex_code(dialect, sql); token.kind != TOKEN_END;) {
        const Token next = lex_code(dialect, token.end);

        if (token_is_word(token, "DISTINCT") && !token_is_one_of(next, "FROM ON"))
            memset(variant + (token.start - sql), ' ', (size_t)(token.end - token.start));
        token = next;
    }
    return variant;
}
