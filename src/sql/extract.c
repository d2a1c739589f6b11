#include "sql/extract.h"

#include "sql/statement.h"

#define FENCE "```"
/* Bounds the work on text that is nothing but false starts. */
#define MAX_FALSE_STARTS 64
#define MAX_JSON_DEPTH 8
/* Outside brackets, SQL puts at most a name and its alias side by side. */
#define WORDS_THAT_MAKE_PROSE 3

static gboolean
is_fence(const char *at)
{
    return strncmp(at, FENCE, strlen(FENCE)) == 0;
}

static char *
copy_trimmed(const char *start, const char *end)
{
    return g_strstrip(g_strndup(start, (gsize)(end - start)));
}

static gboolean
has_line_break(const char *start, const char *end)
{
    return memchr(start, '\n', (size_t)(end - start)) != NULL;
}

/* Whether the rest of the line reads as a sentence or a heading. */
static gboolean
is_prose(const Dialect *dialect, const char *text)
{
    Token token = lex_token(dialect, text);
    Token last = token;
    int plain_words = 0;
    int depth = 0;

    for (; token.kind != TOKEN_END && !is_fence(token.start);
         last = token, token = lex_token(dialect, token.end)) {
        if (token.start > last.start && has_line_break(last.end, token.start))
            break;
        if (token_is_symbol(token, ';'))
            return FALSE;
        depth += token_is_symbol(token, '(') - token_is_symbol(token, ')');
        if (token.kind != TOKEN_WORD || depth > 0 ||
            dialect->is_keyword(token.start, (size_t)(token.end - token.start)))
            plain_words = 0;
        else if (++plain_words == WORDS_THAT_MAKE_PROSE)
            return TRUE;
    }
    /* A quote left open here is an apostrophe. */
    return (last.kind == TOKEN_SYMBOL && strchr(".:!?", *last.start) != NULL) ||
           (last.kind == TOKEN_UNCLOSED && last.start > text && g_ascii_isalpha(last.start[-1]));
}

static gboolean
starts_statement(const Dialect *dialect, const char *text)
{
    Token verb = lex_code(dialect, text);
    Token next;

    while (token_is_symbol(verb, '('))
        verb = lex_code(dialect, verb.end);
    next = lex_code(dialect, verb.end);
    if (verb_of_token(verb) == NULL || next.kind == TOKEN_END || token_is_symbol(next, ':') ||
        token_is_symbol(next, ','))
        return FALSE;
    if (token_is_word(verb, "WITH")) {
        next = lex_code(dialect, next.end);
        return token_is_word(next, "AS") || token_is_symbol(next, '(') ||
               token_is_word(lex_code(dialect, verb.end), "RECURSIVE");
    }
    return !is_prose(dialect, verb.start);
}

/* A clause keyword written as SQL writes it, which "Where possible, ..." is not. */
static gboolean
continues_statement(const Dialect *dialect, Token token)
{
    return token.kind == TOKEN_WORD &&
           dialect->is_keyword(token.start, (size_t)(token.end - token.start)) &&
           !(g_ascii_isupper(token.start[0]) && g_ascii_islower(token.start[1]));
}

/* Where SQL that is set off by nothing ends: at a semicolon, or where prose resumes. */
static const char *
find_bare_end(const Dialect *dialect, const char *start)
{
    const char *end = start;
    int depth = 0;

    for (Token token = lex_token(dialect, start); token.kind != TOKEN_END;
         token = lex_token(dialect, end)) {
        if (is_fence(token.start) || strncmp(token.start, "</", 2) == 0 ||
            (depth <= 0 && has_line_break(end, token.start) &&
             !continues_statement(dialect, token) && is_prose(dialect, token.start)))
            break;
        end = token.end;
        depth += token_is_symbol(token, '(') - token_is_symbol(token, ')');
        if (token_is_symbol(token, ';') && !starts_statement(dialect, end))
            break;
    }
    return end;
}

static char *
from_json_value(const Dialect *dialect, json_t *value, int depth) /* NOLINT(misc-no-recursion) */
{
    const char *text = json_string_value(value);
    char *sql = NULL;

    if (text != NULL && starts_statement(dialect, text))
        return g_strstrip(g_strdup(text));
    if (depth == MAX_JSON_DEPTH)
        return NULL;
    if (text != NULL) {
        g_autoptr(json_t) nested = json_loads(text, 0, NULL);

        return nested ? from_json_value(dialect, nested, depth + 1) : NULL;
    }
    for (void *member = json_object_iter(value); member != NULL && sql == NULL;
         member = json_object_iter_next(value, member))
        sql = from_json_value(dialect, json_object_iter_value(member), depth + 1);
    for (size_t i = 0; i < json_array_size(value) && sql == NULL; i++)
        sql = from_json_value(dialect, json_array_get(value, i), depth + 1);
    return sql;
}

char *
sql_extract_from_json(const Dialect *dialect, const json_t *value)
{
    return from_json_value(dialect, (json_t *)value, 0);
}

/* In the middle of a sentence, only a verb in capitals is taken for SQL. */
static gboolean
may_start_here(const char *text, Token word)
{
    const char *before = word.start;

    if (g_ascii_isupper(word.start[0]) && g_ascii_isupper(word.start[1]))
        return TRUE;
    while (before > text && strchr(" \t(", before[-1]) != NULL)
        before--;
    return (before == text || strchr("\n:`>", before[-1]) != NULL) &&
           (g_ascii_islower(word.start[0]) || verb_of_token(word)->effect == EFFECT_READ);
}

static char *
from_verb(const Dialect *dialect, const char *text, const char *verb)
{
    const char *start = verb;
    const char *end;
    g_autofree char *sql = NULL;

    while (start > text && start[-1] == '(')
        start--;
    if (start > text && start[-1] == '`') {
        end = start + strcspn(start, "`");
        /* The first backtick of a quoted name follows a blank or a dot, and is not the end. */
        while (*end != '\0' && strchr(" .,(", end[-1]) != NULL && is_word_byte(end[1])) {
            end = lex_token(dialect, end).end;
            end += strcspn(end, "`");
        }
    } else {
        end = find_bare_end(dialect, start);
    }
    /* A query can be the end of a sentence. */
    if (end[-1] == '.' && g_strstr_len(start, end - start, " FROM ") != NULL)
        end--;
    sql = copy_trimmed(start, end);
    return starts_statement(dialect, sql) ? g_steal_pointer(&sql) : NULL;
}

static char *
from_prose(const Dialect *dialect, const char *text)
{
    char *sql = NULL;
    int false_starts = 0;

    for (const char *at = text; *at != '\0' && sql == NULL && false_starts < MAX_FALSE_STARTS;) {
        if (*at == '{') {
            g_autoptr(json_t) object = json_loads(at++, JSON_DISABLE_EOF_CHECK, NULL);

            sql = sql_extract_from_json(dialect, object);
            false_starts++;
        } else if (g_ascii_isalpha(*at)) {
            Token word = {TOKEN_WORD, at, at + 1};

            while (is_word_byte(*word.end))
                word.end++;
            if (verb_of_token(word) != NULL && may_start_here(text, word)) {
                sql = from_verb(dialect, text, at);
                false_starts++;
            }
            at = word.end;
        } else {
            at++;
        }
    }
    return sql;
}

/* Reads the fence that opens at @cursor, and moves past its end. */
static char *
from_fence(const Dialect *dialect, const char **cursor)
{
    const char *start = *cursor + strspn(*cursor, "`");
    const Token language = lex_token(dialect, start);
    const char *end;
    g_autofree char *content = NULL;
    gboolean is_sql;

    if (language.kind == TOKEN_WORD && !has_line_break(start, language.start) &&
        verb_of_token(language) == NULL)
        start = language.end;
    end = strstr(start, FENCE);
    is_sql = verb_of_token(lex_code(dialect, start)) != NULL || starts_statement(dialect, start);
    if (is_sql) {
        /* Backticks inside a string do not close the fence. */
        Token token = lex_token(dialect, start);

        while (token.kind != TOKEN_END && token.kind != TOKEN_UNCLOSED && !is_fence(token.start) &&
               (token.kind == TOKEN_STRING || end == NULL || end >= token.end)) {
            if (end != NULL && end < token.end)
                end = strstr(token.end, FENCE);
            token = lex_token(dialect, token.end);
        }
    }
    end = end ? end : start + strlen(start);
    *cursor = end + strspn(end, "`");
    content = copy_trimmed(start, end);
    return is_sql && *content != '\0' ? g_steal_pointer(&content) : from_prose(dialect, content);
}

static gboolean
has_fence_in_string(const Dialect *dialect, const char *sql)
{
    Token token = lex_token(dialect, sql);

    while (token.kind != TOKEN_END && !(token.kind == TOKEN_STRING &&
                                        g_strstr_len(token.start, token.end - token.start, FENCE)))
        token = lex_token(dialect, token.end);
    return token.kind != TOKEN_END;
}

char *
sql_extract(const Dialect *dialect, const char *text)
{
    g_autofree char *bare = from_prose(dialect, text);
    g_autofree char *best = NULL;
    const char *cursor = strstr(text, FENCE);

    if (bare != NULL && has_fence_in_string(dialect, bare))
        return g_steal_pointer(&bare);
    for (int fences = 0; cursor != NULL && fences < MAX_FALSE_STARTS; fences++) {
        g_autofree char *sql = from_fence(dialect, &cursor);

        if (sql != NULL && (best == NULL || sql_find_unsafe_verb(dialect, sql) == NULL)) {
            g_free(best);
            best = g_steal_pointer(&sql);
        }
        cursor = strstr(cursor, FENCE);
    }
    return best ? g_steal_pointer(&best) : g_steal_pointer(&bare);
}
