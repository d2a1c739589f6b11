#include "sql/statement.h"

/* Other engines' verbs are here too, since models and people mix dialects. */
static const Verb VERBS[] = {
    {"SELECT", EFFECT_READ},      {"WITH", EFFECT_READ},         {"VALUES", EFFECT_READ},
    {"EXPLAIN", EFFECT_READ},     {"INSERT", EFFECT_WRITE},      {"UPDATE", EFFECT_WRITE},
    {"DELETE", EFFECT_WRITE},     {"REPLACE", EFFECT_WRITE},     {"MERGE", EFFECT_WRITE},
    {"TRUNCATE", EFFECT_WRITE},   {"CREATE", EFFECT_WRITE},      {"ALTER", EFFECT_WRITE},
    {"DROP", EFFECT_WRITE},       {"RENAME", EFFECT_WRITE},      {"GRANT", EFFECT_WRITE},
    {"REVOKE", EFFECT_WRITE},     {"VACUUM", EFFECT_WRITE},      {"REINDEX", EFFECT_WRITE},
    {"ANALYZE", EFFECT_WRITE},    {"BEGIN", EFFECT_SESSION},     {"COMMIT", EFFECT_SESSION},
    {"ROLLBACK", EFFECT_SESSION}, {"SAVEPOINT", EFFECT_SESSION}, {"RELEASE", EFFECT_SESSION},
    {"ATTACH", EFFECT_SESSION},   {"DETACH", EFFECT_SESSION},    {"PRAGMA", EFFECT_SESSION},
    {"SET", EFFECT_SESSION},
};

const Verb *
verb_of_token(Token token)
{
    for (size_t i = 0; token.kind == TOKEN_WORD && i < G_N_ELEMENTS(VERBS); i++) {
        if (token_is_word(token, VERBS[i].name))
            return &VERBS[i];
    }
    return NULL;
}

/* Leaves @token on the semicolon or the end that closes the statement. */
static const Verb *
read_main_verb(const Dialect *dialect, Token *token)
{
    const Verb *verb;
    gboolean is_in_with;
    gboolean follows_bracket = FALSE;
    int depth = 0;

    while (token_is_word(*token, "EXPLAIN") || token_is_word(*token, "QUERY") ||
           token_is_word(*token, "PLAN"))
        *token = lex_code(dialect, token->end);
    verb = verb_of_token(*token);
    is_in_with = token_is_word(*token, "WITH");
    for (; token->kind != TOKEN_END && !token_is_symbol(*token, ';');
         *token = lex_code(dialect, token->end)) {
        if (is_in_with && depth == 0 && follows_bracket && verb_of_token(*token) != NULL) {
            verb = verb_of_token(*token);
            is_in_with = FALSE;
        }
        follows_bracket = token_is_symbol(*token, ')');
        depth += token_is_symbol(*token, '(') - follows_bracket;
    }
    return verb;
}

const Verb *
sql_find_unsafe_verb(const Dialect *dialect, const char *sql)
{
    const Verb *found = NULL;

    for (Token token = lex_code(dialect, sql); token.kind != TOKEN_END;
         token = lex_code(dialect, token.end)) {
        const Verb *verb = read_main_verb(dialect, &token);

        if (verb != NULL && verb->effect == EFFECT_WRITE)
            return verb;
        if (verb != NULL && verb->effect == EFFECT_SESSION && found == NULL)
            found = verb;
    }
    return found;
}

gboolean
sql_changes_data(const Dialect *dialect, const char *sql)
{
    const Verb *verb = sql_find_unsafe_verb(dialect, sql);

    return verb != NULL && verb->effect == EFFECT_WRITE;
}

char *
sql_normalize(const Dialect *dialect, const char *sql)
{
    GString *normal = g_string_new(NULL);
    size_t kept = 0;

    for (Token token = lex_code(dialect, sql); token.kind != TOKEN_END;
         token = lex_code(dialect, token.end)) {
        for (const char *at = token.start; at < token.end; at++)
            g_string_append_c(normal, token.kind == TOKEN_WORD ? g_ascii_tolower(*at) : *at);
        if (!token_is_symbol(token, ';'))
            kept = normal->len;
        g_string_append_c(normal, ' ');
    }
    return g_string_free(g_string_truncate(normal, kept), FALSE);
}
