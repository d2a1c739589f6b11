#include "eval/gold_text.h"

#include "base/error.h"
#include "sql/tokens.h"

#define MAX_CHOICES 6

/* Defog's queries are read before any database is open. */
static const Dialect DEFOG = {"PostgreSQL", &POSTGRES_SYNTAX};

static size_t
number_at(const Token *at)
{
    return token_is_plain_number(*at) ? (size_t)g_ascii_strtoull(at->start, NULL, 10) : 0;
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
            if (token_is_word(*at, "OFFSET") || token_is_symbol(at[2], ','))
                ordering.offset = number_at(at + 1);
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

gboolean
gold_is_apology(const char *sql)
{
    g_autoptr(Tokens) tokens = tokens_read(&DEFOG, sql, NULL);

    return tokens != NULL && (tokens_match(tokens->first, "SELECT ' AS ? $") ||
                              tokens_match(tokens->first, "SELECT ' $"));
}

/* The columns between the braces that open at @open. */
static GPtrArray *
list_choices(const Token *open, const Token *end)
{
    GPtrArray *choices = g_ptr_array_new_with_free_func(g_free);
    const Token *first = open + 1;

    for (const Token *at = first; at < end; at++) {
        if (token_is_symbol(*at, '('))
            at += at->span;
        if (!token_is_symbol(*at, ',') && !token_is_symbol(*at, '}'))
            continue;
        if (at > first)
            g_ptr_array_add(choices, g_strndup(first->start, (gsize)(at[-1].end - first->start)));
        if (token_is_symbol(*at, '}'))
            break;
        first = at + 1;
    }
    return choices;
}

/* @chosen has a bit for each of @choices. */
static char *
fill_braces(const Token *first, const Token *end, const GPtrArray *choices, guint chosen)
{
    GString *sql = g_string_new(NULL);
    const char *copied = first->start;

    for (const Token *at = first; at < end; at++) {
        const char *comma = "";

        if (token_is_symbol(*at, '}'))
            copied = at->end;
        if (!token_is_symbol(*at, '{'))
            continue;
        g_string_append_len(sql, copied, at->start - copied);
        copied = at->end;
        for (guint i = 0; i < choices->len; i++) {
            if (chosen & (1U << i)) {
                g_string_append_printf(sql, "%s%s", comma, (char *)choices->pdata[i]);
                comma = ", ";
            }
        }
    }
    return g_string_free(g_string_append_len(sql, copied, end[-1].end - copied), FALSE);
}

static gboolean
expand_statement(const Token *first, const Token *end, GPtrArray *statements, GError **error)
{
    const Token *open = first;
    g_autoptr(GPtrArray) choices = NULL;

    while (open < end && !token_is_symbol(*open, '{'))
        open++;
    choices = list_choices(open, end);
    if (choices->len > MAX_CHOICES)
        return fail(error, ERROR_CONFIG, "Offer fewer.",
                    "a gold query has more than %d columns in braces", MAX_CHOICES);
    /* All the columns first. */
    for (guint chosen = MAX((1U << choices->len) - 1, 1); chosen > 0; chosen--)
        g_ptr_array_add(statements, fill_braces(first, end, choices, chosen));
    return TRUE;
}

gboolean
gold_expand_choices(const char *cell, GPtrArray *statements, guint limit, GError **error)
{
    g_autoptr(Tokens) tokens = tokens_read(&DEFOG, cell, NULL);

    if (tokens == NULL)
        return fail(error, ERROR_CONFIG, "Simplify it.",
                    "the gold query has brackets more than %d deep", MAX_BRACKET_DEPTH);
    for (const Token *first = tokens->first;
         first->kind != TOKEN_END && statements->len <= limit;) {
        const Token *end = first;

        while (end->kind != TOKEN_END && !token_is_symbol(*end, ';'))
            end++;
        if (end > first && !expand_statement(first, end, statements, error))
            return FALSE;
        first = end + 1;
    }
    return TRUE;
}
