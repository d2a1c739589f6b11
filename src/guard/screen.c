/* screen.c: tell from tokens alone whether text is one statement that only reads.
 *
 * This is the verdict for engines whose parser cannot be asked. It is sound only while our tokens
 * are the engine's, so text on which lexers could differ is refused. */
#include "base/text.h"
#include "guard/trial.h"
#include "sql/statement.h"

#define QUERY_VERBS "SELECT WITH VALUES TABLE FROM"
#define DESCRIBING_VERBS "EXPLAIN DESCRIBE DESC"
#define SHOW_MODIFIERS "FULL EXTENDED GLOBAL SESSION CREATE"
/* In a function's body. */
#define STATEMENT_LEADS "BEGIN ATOMIC THEN ELSE LOOP DO REPEAT"
#define CHANGING_VERBS                                                                             \
    "CREATE ALTER DROP TRUNCATE GRANT REVOKE COPY REFRESH REINDEX CLUSTER ANALYZE VACUUM IMPORT "  \
    "REASSIGN LOCK NOTIFY LISTEN UNLISTEN RESET DISCARD LOAD COMMIT ROLLBACK CHECKPOINT KILL "     \
    "FLUSH HANDLER"
#define DYNAMIC_VERBS "CALL PREPARE DO"

gboolean
refuse_statement(const Tokens *tokens, const char *otherwise, GError **error)
{
    const Verb *verb = sql_find_unsafe_verb(tokens->dialect, tokens->sql);

    if (verb == NULL || (verb->effect != EFFECT_WRITE && otherwise != NULL))
        return fail(error, ERROR_REFUSED, READ_ONLY_HINT, "cannot run %s",
                    otherwise ? otherwise : "a statement that does more than read");
    return fail(error, verb->effect == EFFECT_WRITE ? ERROR_REFUSED_WRITE : ERROR_REFUSED,
                READ_ONLY_HINT, "cannot run %s on a read-only connection", verb->name);
}

static gboolean
refuse_token(const char *what, Token token, const char *hint, GError **error)
{
    g_autofree char *text = g_strndup(token.start, (gsize)(token.end - token.start));
    g_autofree char *shown = text_clip_line(text, 40);

    return fail(error, ERROR_REFUSED, hint, "cannot run a statement %s: %s", what, shown);
}

static gboolean
screen_comment(const Rules *rules, Token comment, GError **error)
{
    static const char *const ACTIVE_HINTS[] = {
        "SET_VAR", "MAX_EXECUTION_TIME", "RESOURCE_GROUP", "'", "\"", "`", NULL};
    g_autofree char *text = g_strndup(comment.start + 2, (gsize)(comment.end - comment.start - 2));

    if (rules->runs_comments && (text[0] == '!' || g_ascii_strncasecmp(text, "M!", 2) == 0 ||
                                 (text[0] == '+' && text_contains_any(text, ACTIVE_HINTS))))
        return refuse_token("with a comment that the server executes", comment,
                            "Remove the comment.", error);
    return !rules->has_versioned_lexer || strstr(text, "/*") == NULL ||
           refuse_token("with a comment inside a comment", comment, "Remove the comment.", error);
}

static gboolean
screen_comments(const Tokens *tokens, GError **error)
{
    if (strstr(tokens->sql, "/*") == NULL)
        return TRUE;
    for (Token token = lex_token(tokens->dialect, tokens->sql); token.kind != TOKEN_END;
         token = lex_token(tokens->dialect, token.end)) {
        if (token.kind == TOKEN_COMMENT && g_str_has_prefix(token.start, "/*") &&
            !screen_comment(tokens->dialect->rules, token, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean
is_plain_word(Token word)
{
    const char *at = word.start;

    while (at < word.end && (g_ascii_isalnum(*at) || *at == '_'))
        at++;
    return at == word.end;
}

static gboolean
screen_spelling(const Rules *rules, const Token *at, GError **error)
{
    if (at->kind == TOKEN_UNCLOSED) {
        fail(error, ERROR_QUERY, "Close it.", "syntax error: a quote (%c) is never closed",
             at->start[g_ascii_isalpha(*at->start)]);
        return FALSE;
    }
    if (at->kind == TOKEN_GLUED)
        return refuse_token("with a number that runs into a word", *at,
                            "Put a space between them, or quote the name.", error);
    if (at->kind == TOKEN_SYMBOL && (*at->start == '\\' || g_ascii_iscntrl(*at->start)))
        return refuse_token("with a backslash or a control character outside quotes", *at,
                            "Remove it.", error);
    if (rules->has_versioned_lexer && at->kind == TOKEN_WORD && !is_plain_word(*at))
        return refuse_token("with $ or a non-ASCII character outside quotes", *at,
                            "Put such a name in backticks, and such text in single quotes.", error);
    return !rules->has_versioned_lexer || at->kind != TOKEN_QUOTED_NAME ||
           memchr(at->start, '\\', (size_t)(at->end - at->start)) == NULL ||
           refuse_token("with a backslash in a name", *at, "Write the name without escapes.",
                        error);
}

static gboolean
screen_phrases(const Rules *rules, const Token *at, gboolean is_body, GError **error)
{
    const Phrase *phrase = rules->phrases;

    if (phrase == NULL ||
        (at->kind != TOKEN_SYMBOL && (at->kind != TOKEN_WORD || token_is_field(at))))
        return TRUE;
    while (phrase->pattern != NULL && !tokens_match(at, phrase->pattern))
        phrase++;
    if (phrase->what == NULL || (is_body && phrase->is_plain_in_bodies))
        return TRUE;
    return fail(error, phrase->is_write ? ERROR_REFUSED_WRITE : ERROR_REFUSED, READ_ONLY_HINT,
                "cannot run %s%s", phrase->what,
                phrase->is_write ? " on a read-only connection" : "");
}

static gboolean
screen_show(const Tokens *tokens, const Token *show, GError **error)
{
    const char *shown_things = tokens->dialect->rules->shown_things;
    const Token *thing = show + 1;

    while (token_is_one_of(*thing, SHOW_MODIFIERS))
        thing++;
    return shown_things == NULL || token_is_one_of(*thing, shown_things) ||
           refuse_token("that shows", *thing, "Read the catalog's tables with SELECT.", error);
}

/* Its options come before the statement, and one of them runs it. */
static gboolean
screen_explain(const Tokens *tokens, const Token *explain, GError **error)
{
    for (const Token *at = explain + 1;
         at->kind != TOKEN_END && !token_is_one_of(*at, "SELECT WITH"); at++) {
        const Verb *verb = verb_of_token(*at);

        if (token_is_one_of(*at, "ANALYZE ANALYSE"))
            return fail(error, ERROR_REFUSED, "Use EXPLAIN alone.",
                        "cannot run EXPLAIN ANALYZE, which executes its statement");
        if ((verb != NULL && verb->effect != EFFECT_READ) ||
            token_is_one_of(*at, "CONNECTION EXECUTE INTO"))
            return refuse_statement(tokens, "EXPLAIN on anything but a query", error);
    }
    return TRUE;
}

/* For engines whose own parser cannot be asked what the statement does. */
static gboolean
screen_after_with(const Tokens *tokens, GError **error)
{
    const Rules *rules = tokens->dialect->rules;

    return rules->has_own_tree || rules->has_authorizer ||
           sql_find_unsafe_verb(tokens->dialect, tokens->sql) == NULL ||
           refuse_statement(tokens, NULL, error);
}

static gboolean
screen_verb(const Tokens *tokens, GError **error)
{
    const Token *verb = tokens->first;
    const Token *end = tokens->first + tokens->count;

    while (end > verb && token_is_symbol(end[-1], ';'))
        end--;
    if (verb == end)
        return refuse_statement(tokens, "text that holds no statement", error);
    for (const Token *at = verb; at < end; at++) {
        if (token_is_symbol(*at, ';'))
            return refuse_statement(tokens, "more than one statement", error);
    }
    while (token_is_symbol(*verb, '('))
        verb++;
    if (token_is_word(*verb, "SHOW"))
        return screen_show(tokens, verb, error);
    if (token_is_one_of(*verb, DESCRIBING_VERBS))
        return screen_explain(tokens, verb, error);
    if (token_is_one_of(*verb, QUERY_VERBS))
        return !token_is_word(*verb, "WITH") || screen_after_with(tokens, error);
    return verb_of_token(*verb) ? refuse_statement(tokens, NULL, error)
                                : refuse_token("that starts with", *verb, READ_ONLY_HINT, error);
}

gboolean
screen_statement(const Tokens *tokens, GError **error)
{
    const Rules *rules = tokens->dialect->rules;

    if (!screen_comments(tokens, error) || !screen_verb(tokens, error))
        return FALSE;
    for (const Token *at = tokens->first; at->kind != TOKEN_END; at++) {
        if (!screen_spelling(rules, at, error) || !screen_phrases(rules, at, FALSE, error))
            return FALSE;
    }
    return TRUE;
}

/* Where SET assigns, a body's own variable is one that is named twice. */
static gboolean
assigns_own_variable(const Tokens *tokens, const Token *target)
{
    if (!tokens_match(target, "? =") && !tokens_match(target, "? :"))
        return FALSE;
    for (const Token *at = tokens->first; at->kind != TOKEN_END; at++) {
        if (at != target && token_is_name(*at) &&
            g_str_equal(token_key(*at).text, token_key(*target).text))
            return TRUE;
    }
    return FALSE;
}

static gboolean
sets_own_variables(const Tokens *tokens, const Token *set)
{
    for (const Token *at = set; !tokens_match(at, "$"); at += MAX(at->span, 0) + 1) {
        if ((at == set || token_is_symbol(*at, ',')) && !assigns_own_variable(tokens, at + 1))
            return FALSE;
    }
    return !tokens->dialect->rules->has_own_tree;
}

/* THEN and ELSE also lead values, and a variable can be called "load". */
static gboolean
starts_command(const Token *at)
{
    return (at[-1].kind == TOKEN_END || token_is_symbol(at[-1], ';') ||
            token_is_one_of(at[-1], STATEMENT_LEADS)) &&
           (at[1].kind != TOKEN_SYMBOL || strchr(";@", *at[1].start) != NULL ||
            tokens_match(at, "COPY (")) &&
           !token_is_one_of(at[1], "END ELSE WHEN") && !tokens_match(at, "CREATE FUNCTION") &&
           !tokens_match(at, "CREATE OR REPLACE FUNCTION");
}

gboolean
screen_body(const Tokens *tokens, gboolean *is_dynamic, GError **error)
{
    for (const Token *at = tokens->first; at->kind != TOKEN_END; at++) {
        const gboolean is_command = at->kind == TOKEN_WORD && starts_command(at);

        *is_dynamic |= at->kind == TOKEN_UNCLOSED || token_is_word(*at, "EXECUTE") ||
                       (is_command && token_is_one_of(*at, DYNAMIC_VERBS));
        if (is_command && (token_is_one_of(*at, CHANGING_VERBS) ||
                           (token_is_word(*at, "SET") && !sets_own_variables(tokens, at))))
            return fail(error, ERROR_REFUSED, READ_ONLY_HINT, "cannot run %.*s",
                        (int)(at->end - at->start), at->start);
        if (!tokens_match(at, "REPLACE FUNCTION") &&
            !screen_phrases(tokens->dialect->rules, at, TRUE, error))
            return FALSE;
    }
    return TRUE;
}
