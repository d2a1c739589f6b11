#include "sql/rewrite.h"

#include "sql/respellings.h"

/* Every other word is quoted, so that it is a name even where PostgreSQL reserves it. */
#define KEYWORDS                                                                                   \
    "SELECT FROM WHERE AS ON JOIN AND OR BY GROUP ORDER NOT IN IS LIKE ILIKE BETWEEN DISTINCT "    \
    "HAVING LIMIT OFFSET CASE WHEN THEN ELSE INNER LEFT RIGHT FULL OUTER CROSS NATURAL USING "     \
    "LATERAL UNION INTERSECT EXCEPT ALL WITH RECURSIVE MATERIALIZED VALUES TABLE EXISTS CAST "     \
    "ESCAPE COLLATE OVER PARTITION WINDOW FILTER WITHIN ROWS RANGE GROUPS UNBOUNDED PRECEDING "    \
    "FOLLOWING CURRENT NULLS ARRAY FETCH BOTH LEADING TRAILING FOR"
/* Keywords after which an operator or an alias can come. */
#define CLOSING_KEYWORDS "END NULL TRUE FALSE ASC DESC FIRST LAST ROW CURRENT_DATE"
#define FUNCTION_KEYWORDS "LEFT RIGHT LIKE ILIKE ARRAY RANGE CURRENT_DATE"
#define JOIN_WORDS "JOIN STRAIGHT_JOIN INNER LEFT RIGHT FULL CROSS NATURAL"
#define CLAUSES "WHERE GROUP HAVING WINDOW ORDER LIMIT OFFSET UNION INTERSECT EXCEPT"
#define UNITS                                                                                      \
    "MICROSECOND SECOND MINUTE HOUR DAY WEEK MONTH QUARTER YEAR YEAR_MONTH DAY_HOUR "              \
    "DAY_MINUTE DAY_SECOND HOUR_MINUTE HOUR_SECOND MINUTE_SECOND"
/* How far ahead a word that decides a form is sought. */
#define MAX_LOOKAHEAD 64

typedef enum {
    AFTER_OTHER,
    AFTER_OPERAND,
    AFTER_KEYWORD
} After;

typedef struct {
    gboolean lacks_on;          /* a JOIN, so far */
    gboolean is_plain_join;     /* CROSS or NATURAL was read */
    gboolean is_join_group;     /* where a comma joins */
    const Token *interval_unit; /* which closes an INTERVAL */
} Level;

typedef struct {
    const Tokens *tokens;
    GString *text;
    GArray *offsets;
    After after;
    Level levels[MAX_BRACKET_DEPTH + 1];
    Level *level;
} Rewrite;

static void
mark(Rewrite *rewrite)
{
    g_string_append_c(rewrite->text, ' ');
    g_array_append_val(rewrite->offsets, rewrite->text->len);
}

static void
copy(Rewrite *rewrite, Token token)
{
    g_string_append_len(rewrite->text, token.start, token.end - token.start);
}

static void
quote(Rewrite *rewrite, Token token, char mark)
{
    g_autofree char *text = token.kind == TOKEN_WORD ? NULL : token_name(token);
    const gsize start = g_string_append_c(rewrite->text, mark)->len;

    if (text == NULL)
        copy(rewrite, token);
    for (const char *at = text; at != NULL && *at != '\0'; at++) {
        if (*at == mark)
            g_string_append_c(rewrite->text, mark);
        g_string_append_c(rewrite->text, *at);
    }
    /* The parser would cut a longer name. An empty one stops it instead. */
    if (mark == '"' && rewrite->text->len - start > MAX_KEY_BYTES &&
        !g_str_is_ascii(rewrite->text->str + start))
        g_string_truncate(rewrite->text, start);
    g_string_append_c(rewrite->text, mark);
    rewrite->after = AFTER_OPERAND;
}

/* The first of @words among the tokens that share @at's brackets and its list item. */
static const Token *
find_ahead(const Token *at, const char *words)
{
    for (int i = 0;
         i < MAX_LOOKAHEAD && at->kind != TOKEN_END && at->span >= 0 && !token_is_symbol(*at, ',');
         i++, at += at->span + 1) {
        if (token_is_one_of(*at, words) &&
            (!token_is_symbol(at[1], '(') || token_is_one_of(*at, "ON USING JOIN")))
            return at;
    }
    return NULL;
}

/* Other engines take a condition after CROSS JOIN too. */
static gboolean
is_idle_cross(const Token *at)
{
    const Token *next = tokens_match(at, "CROSS JOIN") ? find_ahead(at + 2, "ON USING JOIN") : NULL;

    return next != NULL && !token_is_word(*next, "JOIN");
}

/* Other engines take a JOIN without a condition. */
static void
follow_join(Rewrite *rewrite, const Token *at)
{
    Level *level = rewrite->level;
    const gboolean is_word = at->kind == TOKEN_WORD && !token_is_field(at);

    if (is_word && token_is_one_of(*at, "ON USING")) {
        level->lacks_on = FALSE;
    } else if (level->lacks_on &&
               (tokens_match(at, "$") || at->span < 0 || token_is_symbol(*at, ',') ||
                (is_word && token_is_one_of(*at, JOIN_WORDS " " CLAUSES)))) {
        g_string_append(rewrite->text, " ON TRUE");
        level->lacks_on = FALSE;
    }
    if (is_word && token_is_one_of(*at, "CROSS NATURAL")) {
        level->is_plain_join = !is_idle_cross(at);
    } else if (is_word && token_is_one_of(*at, "JOIN STRAIGHT_JOIN") && at[1].starts_source) {
        level->lacks_on = !level->is_plain_join;
        level->is_plain_join = FALSE;
    }
}

/* As against brackets around a join or a value. */
static gboolean
opens_query(const Token *at)
{
    for (; at->span > 0 && at[1].span > 0; at++) {
        const Token next = at[at[1].span + 2];

        if (next.span >= 0 && !token_is_one_of(next, CLAUSES))
            return FALSE;
    }
    return at->span > 0 && token_is_one_of(at[1], "SELECT WITH VALUES TABLE");
}

gboolean
subquery_lacks_alias(const Token *closer)
{
    const Token *opener = closer + closer->span;

    return closer->span < 0 && opener->starts_source && opens_query(opener) &&
           !opens_query(opener - 1) &&
           ((!token_is_name(closer[1]) && closer[1].kind != TOKEN_STRING) ||
            token_is_one_of(closer[1], JOIN_WORDS " ON USING FETCH FOR RETURNING " CLAUSES));
}

/* "IN t" reads a table, and so may "IN (t)". Returns the number of tokens that name it. */
static int
write_table_operand(Rewrite *rewrite, const Token *at)
{
    const int count = tokens_match(at, "? . ?") ? 3 : 1;
    const Token *before = at - 1;

    while (token_is_symbol(*before, '(') && token_is_symbol(at[count], ')') &&
           rewrite->tokens->dialect->rules->takes_table_in_brackets)
        before--;
    if (!token_is_word(*before, "IN") || token_is_symbol(at[count], '('))
        return 0;
    for (int part = 0; part < 2; part++) {
        g_string_append(rewrite->text, part == 0 ? " (SELECT *," : " FROM ");
        for (int i = 0; i < count; i++) {
            if (part == 0)
                mark(rewrite);
            if (i == 1)
                copy(rewrite, at[i]);
            else
                quote(rewrite, at[i], '"');
        }
    }
    g_string_append_c(rewrite->text, ')');
    return count;
}

static gboolean
has_special_arguments(const Token *at)
{
    return token_is_one_of(*at, "EXTRACT SUBSTRING TRIM POSITION") && token_is_symbol(at[1], '(') &&
           find_ahead(at + 2, "FROM IN") != NULL;
}

static void
write_word(Rewrite *rewrite, const Token *at)
{
    const gboolean is_call = token_is_symbol(at[1], '(');
    const gboolean is_name =
        token_is_field(at) || token_is_symbol(at[1], '.') ||
        (is_call && rewrite->after != AFTER_OPERAND && !token_is_word(at[-1], "NOT") &&
         token_is_one_of(*at, FUNCTION_KEYWORDS));
    const Token *unit = token_is_word(*at, "INTERVAL") ? find_ahead(at + 1, UNITS) : NULL;

    if (at == rewrite->level->interval_unit) {
        g_string_append(rewrite->text, ", ");
        quote(rewrite, *at, '\'');
        g_string_append_c(rewrite->text, ')');
    } else if (!is_name && unit != NULL && unit > at + 1) {
        g_string_append(rewrite->text, "\"interval\"(");
        rewrite->level->interval_unit = unit;
        rewrite->after = AFTER_OTHER;
    } else if (tokens_match(at, "LIMIT !$ ,")) {
        g_string_append(rewrite->text, "OFFSET");
        rewrite->after = AFTER_KEYWORD;
    } else if (!is_name && is_idle_cross(at)) {
        rewrite->after = AFTER_KEYWORD;
    } else if (!is_name && (token_is_one_of(*at, KEYWORDS) || has_special_arguments(at))) {
        copy(rewrite, *at);
        rewrite->after = AFTER_KEYWORD;
    } else if (!is_name && token_is_one_of(*at, CLOSING_KEYWORDS)) {
        copy(rewrite, *at);
        rewrite->after = AFTER_OPERAND;
    } else if (at[1].kind != TOKEN_STRING || at[1].start > at->end) {
        /* Otherwise it is a string's prefix, as in X'00'. */
        quote(rewrite, *at, '"');
    }
}

static void
write_symbol(Rewrite *rewrite, const Token *at)
{
    const char symbol = *at->start;

    if (symbol == ',' && token_is_word(at[-2], "LIMIT")) {
        g_string_append(rewrite->text, "LIMIT");
    } else if (symbol == ',' && rewrite->level->is_join_group) {
        g_string_append(rewrite->text, "CROSS JOIN");
    } else if (symbol == '[' && rewrite->after != AFTER_OPERAND) {
        g_string_append(rewrite->text, "ARRAY[");
    } else {
        /* The bytes of an operator stay together, but never so that they start a comment. */
        if (at[-1].kind == TOKEN_SYMBOL && at[-1].end == at->start && !strchr("+-*", symbol))
            g_string_truncate(rewrite->text, rewrite->text->len - 1);
        g_string_append_c(rewrite->text, symbol);
    }
    rewrite->after = at->span < 0 ? AFTER_OPERAND : AFTER_OTHER;
}

static void
write_token(Rewrite *rewrite, const Token *at)
{
    mark(rewrite);
    if (at->kind == TOKEN_WORD) {
        write_word(rewrite, at);
    } else if (at->kind == TOKEN_SYMBOL) {
        write_symbol(rewrite, at);
    } else if (at->kind == TOKEN_STRING) {
        const gboolean is_alias = token_is_word(at[-1], "AS") ||
                                  (rewrite->after == AFTER_OPERAND &&
                                   !token_is_one_of(at[-1], "DATE TIME TIMESTAMP INTERVAL"));

        quote(rewrite, *at, is_alias ? '"' : '\'');
    } else if (at->kind == TOKEN_QUOTED_NAME) {
        quote(rewrite, *at, '"');
    } else if (at->kind == TOKEN_NUMBER) {
        if (token_is_plain_number(*at))
            copy(rewrite, *at);
        else
            g_string_append(rewrite->text, UNREAD_NUMBER);
        rewrite->after = AFTER_OPERAND;
    } else {
        g_string_append(rewrite->text, "\"\"");
    }
}

/* Both return how many tokens were written. */
static int
respell(Rewrite *rewrite, const Token *at, const Respelling *respelling)
{
    const int count = respelling->count + MAX(at[respelling->count - 1].span, 0);

    for (int i = 0; i < count; i++)
        mark(rewrite);
    g_string_append_c(g_string_append(rewrite->text, respelling->replacement), ' ');
    rewrite->after = respelling->spot == SPOT_SUFFIX ? AFTER_OPERAND : AFTER_KEYWORD;
    return count;
}

static int
translate(Rewrite *rewrite, const Token *at)
{
    const int named = token_is_name(*at) && (token_is_word(at[-1], "IN") || at[-1].span > 0) &&
                              rewrite->tokens->dialect->rules->takes_table_after_in
                          ? write_table_operand(rewrite, at)
                          : 0;
    const Respelling *respelling =
        find_respelling(rewrite->tokens->dialect, at, rewrite->after == AFTER_OPERAND);

    if (named > 0)
        return named;
    if (respelling != NULL)
        return respell(rewrite, at, respelling);
    write_token(rewrite, at);
    return 1;
}

/* What follows EXPLAIN and its options. */
static const Token *
find_query(const Token *first)
{
    const Token *at = first;

    if (!token_is_one_of(*first, "EXPLAIN DESCRIBE DESC"))
        return first;
    while (at->kind != TOKEN_END && !token_is_one_of(*at, "SELECT WITH") && at->span == 0)
        at++;
    return at;
}

char *
sql_rewrite(const Tokens *tokens, GArray *offsets)
{
    const Token *query = find_query(tokens->first);
    Rewrite rewrite = {tokens, g_string_sized_new(1024), offsets};
    const Token *at = tokens->first;

    rewrite.level = rewrite.levels;
    for (; at < query; at++)
        mark(&rewrite);
    for (int count = 1; at->kind != TOKEN_END; at += count) {
        follow_join(&rewrite, at);
        count = translate(&rewrite, at);
        if (at->span > 0)
            *++rewrite.level = (Level){.is_join_group = at->starts_source && !opens_query(at)};
        rewrite.level -= at->span < 0;
        if (subquery_lacks_alias(at))
            g_string_append(rewrite.text, SUBQUERY_ALIAS);
    }
    follow_join(&rewrite, at);
    return g_string_free(rewrite.text, FALSE);
}
