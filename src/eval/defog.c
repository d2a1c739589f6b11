#include "eval/defog.h"

#include "base/error.h"
#include "sql/tokens.h"

#define MAX_CHOICES 6

/* Defog's queries are read before any database is open. */
static const Dialect DEFOG = {"PostgreSQL", &POSTGRES_SYNTAX};

gboolean
defog_is_apology(const char *sql)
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

/* @chosen has a bit for each of @choices. It stops short once it is longer than @room. */
static char *
fill_braces(const Token *first, const Token *end, const GPtrArray *choices, guint chosen,
            size_t room)
{
    GString *sql = g_string_new(NULL);
    const char *copied = first->start;

    for (const Token *at = first; at < end && sql->len <= room; at++) {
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
expand_statement(const Token *first, const Token *end, GPtrArray *statements, size_t *room,
                 GError **error)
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
    for (guint chosen = MAX((1U << choices->len) - 1, 1); chosen > 0; chosen--) {
        char *sql = fill_braces(first, end, choices, chosen, *room);

        g_ptr_array_add(statements, sql);
        if (strlen(sql) > *room)
            return fail(error, ERROR_CONFIG, "Split the file, or offer fewer columns.",
                        "the braces of the gold queries expand to more than a case file may hold");
        *room -= strlen(sql);
    }
    return TRUE;
}

gboolean
defog_expand_choices(const char *cell, GPtrArray *statements, guint limit, size_t *room,
                     GError **error)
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
        if (end > first && !expand_statement(first, end, statements, room, error))
            return FALSE;
        first = end + 1;
    }
    return TRUE;
}
