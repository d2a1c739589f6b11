/* backport.c: say in PostgreSQL 15's grammar what versions 16 to 18 added to queries.
 *
 * The guard's verdict rests on the result, so every expression is kept: the clauses of SQL/JSON
 * become plain arguments, and only their fixed words are left out. A clause counts only after an
 * operand. Where a name is mistaken for one, an operator is left dangling and there is no tree. */
#include "sql/rewrite.h"

#define JSON_CALLS                                                                                 \
    "JSON JSON_OBJECT JSON_OBJECTAGG JSON_ARRAY JSON_ARRAYAGG JSON_SERIALIZE JSON_EXISTS "         \
    "JSON_QUERY JSON_VALUE JSON_TABLE"
#define OPERAND_LEADS                                                                              \
    "SELECT AND OR NOT IS BY LIKE ILIKE BETWEEN CASE WHEN THEN ELSE FROM DISTINCT WHERE"

typedef enum {
    ANYWHERE,
    IN_JSON_CALL,
    IN_JSON_ROWS, /* JSON_ARRAY(SELECT …), which owes a bracket */
    IN_COLUMNS,   /* of JSON_TABLE: names, types and paths, which are left out */
    IN_DEFAULT,   /* of one of those columns */
    IN_XML_CALL,
} Place;

typedef struct {
    Place place;
    const char *pattern;
    const char *replacement;
} Clause;

/* The first that matches is taken. */
static const Clause CLAUSES[] = {
    {ANYWHERE, "AT LOCAL", "AT TIME ZONE 'UTC'"},
    {IN_XML_CALL, "NO INDENT", ""},
    {IN_XML_CALL, "INDENT", ""},
    {IN_JSON_CALL, "VALUE", ","},
    {IN_JSON_CALL, "PASSING", ","},
    {IN_JSON_CALL, "DEFAULT", ","},
    {IN_JSON_CALL, "RETURNING", ", NULL::"},
    {IN_JSON_ROWS, "RETURNING", "), NULL::"},
    {IN_JSON_CALL, "COLUMNS", ", NULL"},
    {IN_JSON_CALL, "AS ?", ""},
    {IN_JSON_CALL, "FORMAT JSON ENCODING ?", ""},
    {IN_JSON_CALL, "FORMAT JSON", ""},
    {IN_JSON_CALL, "WITH UNIQUE KEYS", ""},
    {IN_JSON_CALL, "WITH UNIQUE", ""},
    {IN_JSON_CALL, "WITHOUT UNIQUE KEYS", ""},
    {IN_JSON_CALL, "WITHOUT UNIQUE", ""},
    {IN_JSON_CALL, "WITH WRAPPER", ""},
    {IN_JSON_CALL, "WITH ? WRAPPER", ""},
    {IN_JSON_CALL, "WITH ? ARRAY WRAPPER", ""},
    {IN_JSON_CALL, "WITHOUT WRAPPER", ""},
    {IN_JSON_CALL, "WITHOUT ARRAY WRAPPER", ""},
    {IN_JSON_CALL, "KEEP QUOTES", ""},
    {IN_JSON_CALL, "OMIT QUOTES", ""},
    {IN_JSON_CALL, "ON SCALAR STRING", ""},
    {IN_JSON_CALL, "ON ?", ""},
    {IN_JSON_CALL, "ABSENT ON NULL", ""},
    {IN_JSON_CALL, "NULL ON ?", ""},
    {IN_JSON_CALL, "ERROR ON ?", ""},
    {IN_JSON_CALL, "TRUE ON ?", ""},
    {IN_JSON_CALL, "FALSE ON ?", ""},
    {IN_JSON_CALL, "UNKNOWN ON ?", ""},
    {IN_JSON_CALL, "EMPTY ON ?", ""},
    {IN_JSON_CALL, "EMPTY ? ON ?", ""},
};

typedef struct {
    GString *text;
    GArray *offsets;
    gboolean follows_operand;
    Place places[MAX_BRACKET_DEPTH + 1]; /* one for each open bracket */
    Place *place;
} Backport;

/* Writes @text in the place of @count tokens, and returns @count. */
static int
replace(Backport *backport, int count, const char *text)
{
    g_string_append_c(backport->text, ' ');
    for (int i = 0; i < count; i++)
        g_array_append_val(backport->offsets, backport->text->len);
    g_string_append_c(g_string_append(backport->text, text), ' ');
    if (*text != '\0')
        backport->follows_operand = strchr(",:", text[strlen(text) - 1]) == NULL;
    return count;
}

static gboolean
ends_operand(const Token *at)
{
    if (at->kind == TOKEN_SYMBOL)
        return at->span < 0;
    return token_is_field(at) ||
           !(token_is_one_of(*at, OPERAND_LEADS) || tokens_match(at - 2, "AT TIME ZONE"));
}

static int
keep(Backport *backport, const Token *at)
{
    g_array_append_val(backport->offsets, backport->text->len);
    g_string_append_len(backport->text, at->start, at->end - at->start);
    backport->follows_operand = ends_operand(at);
    return 1;
}

static int
write_column_token(Backport *backport, const Token *at)
{
    const gboolean is_in_default = *backport->place == IN_DEFAULT;

    if (!token_is_field(at) && token_is_word(*at, is_in_default ? "ON" : "DEFAULT")) {
        *backport->place = is_in_default ? IN_COLUMNS : IN_DEFAULT;
        return replace(backport, 1, is_in_default ? "" : ",");
    }
    return is_in_default ? keep(backport, at) : replace(backport, 1, "");
}

/* The tokens of JSON OBJECT WITH UNIQUE KEYS and its like, after IS. */
static int
count_json_test(const Token *json)
{
    const Token *at = json + 1 + token_is_one_of(json[1], "VALUE SCALAR ARRAY OBJECT");

    if (token_is_one_of(*at, "WITH WITHOUT") && token_is_word(at[1], "UNIQUE"))
        at += 2 + token_is_word(at[2], "KEYS");
    return (int)(at - json);
}

static const Clause *
find_clause(const Backport *backport, const Token *at)
{
    for (size_t i = 0; backport->follows_operand && i < G_N_ELEMENTS(CLAUSES); i++) {
        if ((CLAUSES[i].place == ANYWHERE || CLAUSES[i].place == *backport->place) &&
            tokens_match(at, CLAUSES[i].pattern))
            return &CLAUSES[i];
    }
    return NULL;
}

/* Returns how many tokens were written. */
static int
write_token(Backport *backport, const Token *at)
{
    const Clause *clause = find_clause(backport, at);
    const gboolean is_in_json_call = *backport->place == IN_JSON_CALL;

    if (*backport->place == IN_COLUMNS || *backport->place == IN_DEFAULT)
        return write_column_token(backport, at);
    if (clause != NULL) {
        *backport->place = clause->place == IN_JSON_ROWS ? IN_JSON_CALL : *backport->place;
        return replace(backport, pattern_length(clause->pattern), clause->replacement);
    }
    if (is_in_json_call && backport->follows_operand && tokens_match(at, ": !:"))
        return replace(backport, 1, ",");
    if (is_in_json_call && at[-1].span > 0 && token_is_word(*at, "RETURNING"))
        return replace(backport, 1, "NULL::");
    if (tokens_match(at - 2, "!. IS JSON") || tokens_match(at - 2, "IS NOT JSON"))
        return replace(backport, count_json_test(at), "NULL");
    if (at->kind == TOKEN_NUMBER && !token_is_plain_number(*at))
        return replace(backport, 1, UNREAD_NUMBER);
    return keep(backport, at);
}

static void
open_bracket(Backport *backport, const Token *opener, gboolean was_kept)
{
    Place place = ANYWHERE;

    if (!was_kept) {
        place = IN_COLUMNS;
    } else if (token_is_word(opener[-1], "JSON_ARRAY") &&
               token_is_one_of(opener[1], "SELECT WITH VALUES TABLE")) {
        place = IN_JSON_ROWS;
        g_string_append(backport->text, "ARRAY(");
    } else if (token_is_one_of(opener[-1], JSON_CALLS) && token_is_symbol(*opener, '(')) {
        place = IN_JSON_CALL;
    } else if (token_is_word(opener[-1], "XMLSERIALIZE")) {
        place = IN_XML_CALL;
    }
    *++backport->place = place;
}

static void
close_bracket(Backport *backport, const Token *closer)
{
    const Place left = *backport->place--;

    if (left == IN_COLUMNS || left == IN_DEFAULT) {
        replace(backport, 1, "");
        return;
    }
    keep(backport, closer);
    g_string_append(backport->text, left == IN_JSON_ROWS ? ")" : "");
    g_string_append(backport->text, subquery_lacks_alias(closer) ? SUBQUERY_ALIAS : "");
}

char *
sql_backport(const Tokens *tokens, GArray *offsets)
{
    Backport backport = {g_string_sized_new(1024), offsets};
    gboolean starts_columns = FALSE;
    int count = 1;

    backport.place = backport.places;
    for (const Token *at = tokens->first; at->kind != TOKEN_END; at += count) {
        const gboolean is_left_out = starts_columns || *backport.place == IN_COLUMNS;

        starts_columns = tokens_match(at, "COLUMNS (") && find_clause(&backport, at) != NULL;
        g_string_append_len(backport.text, at[-1].end, at->start - at[-1].end);
        count = 1;
        if (at->span < 0) {
            close_bracket(&backport, at);
        } else if (at->span > 0) {
            count = is_left_out ? replace(&backport, 1, "") : keep(&backport, at);
            open_bracket(&backport, at, !is_left_out);
        } else {
            count = write_token(&backport, at);
        }
    }
    return g_string_free(backport.text, FALSE);
}
