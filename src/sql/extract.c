#include "sql/extract.h"

#include "base/text.h"
#include "sql/prose.h"
#include "sql/statement.h"

enum {
    RANK_UNSAFE,
    RANK_FRAGMENT,
    RANK_QUERY
};

/* Bounds the work on text that is nothing but false starts. */
#define MAX_FALSE_STARTS 64
#define MAX_JSON_DEPTH 8

/* Too common in sentences to mark SQL, unless they are fenced or the reply starts so, in capitals.
 */
#define EVERYDAY_VERBS "SHOW DESCRIBE DESC TABLE"

/* These introduce a second query as an offer, not as a correction. */
static const char *const OFFERS[] = {"alternativ", "if you", "also", "another", NULL};

static char *
copy_trimmed(const char *start, const char *end)
{
    return g_strstrip(g_strndup(start, (gsize)(end - start)));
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
    if (json_object_get(value, "sql") != NULL)
        sql = from_json_value(dialect, json_object_get(value, "sql"), depth + 1);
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

/* Moves @resume past the statement, if there is one. */
static char *
from_verb(const Dialect *dialect, const char *text, const char *verb, const char **resume)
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
    } else if (start > text && strchr("*\"", start[-1]) != NULL) {
        /* Set off in bold or in quotes: up to the last such mark of the line. */
        end = memrchr(start, start[-1], strcspn(start, "\n"));
        /* The star of count(*) or of SELECT * closes nothing. */
        if (end != NULL && *end == '*' && strchr("( .", end[-1]) != NULL)
            end = strstr(end, "**");
        end = end ? end - (end[-1] == '*' && *end == '*') : find_bare_end(dialect, start);
    } else {
        end = find_bare_end(dialect, start);
    }
    sql = copy_trimmed(start, end);
    if (!starts_statement(dialect, sql))
        return NULL;
    *resume = end;
    return g_steal_pointer(&sql);
}

typedef struct {
    char *sql;
    gboolean has_rival; /* another whole query was passed over */
} Choice;

static int
rank(const Dialect *dialect, const char *sql)
{
    if (sql_find_unsafe_verb(dialect, sql) != NULL)
        return RANK_UNSAFE;
    return has_from(dialect, sql, sql + strlen(sql)) ? RANK_QUERY : RANK_FRAGMENT;
}

/* Takes @sql, which may be NULL. Of two whole queries the later wins if it @corrects. */
static void
consider(const Dialect *dialect, Choice *choice, char *sql, gboolean corrects)
{
    const int lead = sql && choice->sql ? rank(dialect, sql) - rank(dialect, choice->sql) : 1;
    gboolean wins = sql != NULL && lead > 0;

    if (lead == 0) {
        g_autofree char *earlier = sql_normalize(dialect, choice->sql);
        g_autofree char *later = sql_normalize(dialect, sql);
        /* An explanation quotes parts of the query that it explains. */
        const gboolean is_part = strstr(earlier, later) != NULL;

        choice->has_rival |= !is_part;
        wins = corrects && !is_part;
    }
    g_free(wins ? choice->sql : sql);
    choice->sql = wins ? sql : choice->sql;
}

/* The first whole query, or else the best that there is. */
static char *
from_prose(const Dialect *dialect, const char *text)
{
    Choice choice = {0};
    const char *at = text;
    const Token first = lex_token(dialect, text);

    if (token_is_one_of(first, EVERYDAY_VERBS) && g_ascii_isupper(first.end[-1]))
        return copy_trimmed(text, find_bare_end(dialect, text));
    for (int starts = 0; *at != '\0' && starts < MAX_FALSE_STARTS;) {
        Token word = {TOKEN_WORD, at, at + 1};
        char *sql = NULL;

        while (g_ascii_isalpha(*at) && is_word_byte(*word.end))
            word.end++;
        if (*at == '{') {
            json_error_t stop;
            g_autoptr(json_t) object = json_loads(at, JSON_DISABLE_EOF_CHECK, &stop);

            sql = sql_extract_from_json(dialect, object);
            word.end = sql ? at + stop.position : word.end;
            starts++;
        } else if (verb_of_token(word) != NULL && may_start_here(text, word)) {
            sql = from_verb(dialect, text, at, &word.end);
            starts++;
        }
        consider(dialect, &choice, sql, FALSE);
        if (choice.sql != NULL && sql != NULL && rank(dialect, choice.sql) != RANK_FRAGMENT)
            break;
        at = word.end;
    }
    return choice.sql;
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
    is_sql = verb_of_token(lex_code(dialect, start)) != NULL || starts_statement(dialect, start) ||
             token_is_one_of(lex_code(dialect, start), EVERYDAY_VERBS);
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

/* A bare statement can own a fence, unless it began inside one. */
static const char *
find_first_fence(const Dialect *dialect, const char *text, const char *bare)
{
    const char *fence = strstr(text, FENCE);
    const char *place;

    if (fence == NULL || bare == NULL || !has_fence_in_string(dialect, bare))
        return fence;
    place = strstr(text, bare);
    return place != NULL && fence < place ? fence : NULL;
}

char *
sql_extract(const Dialect *dialect, const char *text, gboolean *has_rival)
{
    g_autofree char *bare = from_prose(dialect, text);
    Choice choice = {0};
    const char *cursor = text;
    const char *fence = find_first_fence(dialect, text, bare);

    for (int fences = 0; fence != NULL && fences < MAX_FALSE_STARTS; fences++) {
        g_autofree char *introduction = g_strndup(cursor, (gsize)(fence - cursor));

        cursor = fence;
        consider(dialect, &choice, from_fence(dialect, &cursor),
                 !text_contains_any(introduction, OFFERS));
        fence = strstr(cursor, FENCE);
    }
    if (has_rival != NULL)
        *has_rival = choice.has_rival;
    return choice.sql ? choice.sql : g_steal_pointer(&bare);
}
