#include "sql/respellings.h"

static const Respelling COMMON_RESPELLINGS[] = {
    {SPOT_OPERATOR, "REGEXP", 1, "SIMILAR TO"},
    {SPOT_OPERATOR, "RLIKE", 1, "SIMILAR TO"},
    {SPOT_OPERATOR, "GLOB", 1, "SIMILAR TO"},
    {SPOT_OPERATOR, "DIV", 1, "/"},
    {SPOT_OPERATOR, "MOD", 1, "%"},
    {SPOT_OPERATOR, "XOR", 1, "OR"},
    {SPOT_OPERATOR, "= =", 2, "="},
    {SPOT_OPERATOR, "SEPARATOR", 1, ","},
    {SPOT_SUFFIX, "WITH ROLLUP", 2, ""},
    {SPOT_SUFFIX, "WITH TOTALS", 2, ""},
    {SPOT_SUFFIX, "INTEGER )", 1, ""},
    {SPOT_SUFFIX, "PRECISION )", 1, ""},
    {SPOT_SUFFIX, "VARYING (", 1, ""},
    {SPOT_ANY, "FETCH NEXT", 2, "FETCH FIRST"},
    {SPOT_SUFFIX, "ROW ONLY", 2, "ROWS ONLY"},
    {SPOT_SUFFIX, "ROWS ONLY", 2, "ROWS ONLY"},
    {SPOT_SUFFIX, "ROW WITH TIES", 3, "ROWS WITH TIES"},
    {SPOT_SUFFIX, "ROWS WITH TIES", 3, "ROWS WITH TIES"},
    {SPOT_ANY, "EXCLUDE CURRENT ROW )", 3, ""},
    {SPOT_ANY, "EXCLUDE NO OTHERS )", 3, ""},
    {SPOT_ANY, "EXCLUDE GROUP )", 2, ""},
    {SPOT_ANY, "EXCLUDE TIES )", 2, ""},
    {SPOT_PREFIX, "ANY ( SELECT", 1, "ANY"},
    {SPOT_PREFIX, "SOME ( SELECT", 1, "ANY"},
    {0},
};

const Respelling SQLITE_RESPELLINGS[] = {
    {SPOT_SUFFIX, "ISNULL", 1, "IS NULL"},
    {SPOT_SUFFIX, "NOTNULL", 1, "IS NOT NULL"},
    {SPOT_SUFFIX, "NOT NULL", 2, "IS NOT NULL"},
    {SPOT_SUFFIX, "IS NULL", 2, "IS NULL"},
    {SPOT_SUFFIX, "IS TRUE", 2, "IS TRUE"},
    {SPOT_SUFFIX, "IS FALSE", 2, "IS FALSE"},
    {SPOT_SUFFIX, "IS NOT NULL", 3, "IS NOT NULL"},
    {SPOT_SUFFIX, "IS NOT TRUE", 3, "IS NOT TRUE"},
    {SPOT_SUFFIX, "IS NOT FALSE", 3, "IS NOT FALSE"},
    {SPOT_OPERATOR, "IS NOT DISTINCT", 2, "IS NOT"},
    {SPOT_OPERATOR, "IS NOT", 2, "IS DISTINCT FROM"},
    {SPOT_OPERATOR, "IS !DISTINCT", 1, "IS NOT DISTINCT FROM"},
    {SPOT_SUFFIX, "IN ( )", 2, "IN (NULL)"},
    {SPOT_SUFFIX, "NOT INDEXED", 2, ""},
    {SPOT_SUFFIX, "INDEXED BY ?", 3, ""},
    {0},
};

const Respelling MYSQL_RESPELLINGS[] = {
    {SPOT_OPERATOR, "SOUNDS LIKE", 2, "SIMILAR TO"},
    {SPOT_OPERATOR, "MEMBER OF (", 2, "<@"},
    {SPOT_OPERATOR, "STRAIGHT_JOIN", 1, "JOIN"},
    {SPOT_PREFIX, "STRAIGHT_JOIN", 1, ""},
    {SPOT_PREFIX, "SQL_CALC_FOUND_ROWS", 1, ""},
    {SPOT_PREFIX, "SQL_NO_CACHE !FROM", 1, ""},
    {SPOT_PREFIX, "SQL_BIG_RESULT", 1, ""},
    {SPOT_PREFIX, "SQL_SMALL_RESULT", 1, ""},
    {SPOT_PREFIX, "DISTINCTROW", 1, "DISTINCT"},
    {SPOT_PREFIX, "BINARY ?", 1, "+"},
    {SPOT_PREFIX, "BINARY '", 1, "+"},
    {SPOT_SUFFIX, "IS UNKNOWN", 2, "IS NULL"},
    {SPOT_SUFFIX, "IS NOT UNKNOWN", 3, "IS NOT NULL"},
    {SPOT_SUFFIX, "USING ? )", 2, ""},
    {SPOT_SUFFIX, "CHARSET ? )", 2, ""},
    {SPOT_SUFFIX, "CHARACTER SET ? )", 3, ""},
    {SPOT_SUFFIX, "USE ? (", 3, ""},
    {SPOT_SUFFIX, "FORCE ? (", 3, ""},
    {SPOT_SUFFIX, "IGNORE ? (", 3, ""},
    {SPOT_SUFFIX, "USE ? FOR JOIN (", 5, ""},
    {SPOT_SUFFIX, "FORCE ? FOR JOIN (", 5, ""},
    {SPOT_SUFFIX, "IGNORE ? FOR JOIN (", 5, ""},
    /* The columns of JSON_TABLE, which hold only names, types and literals. */
    {SPOT_PREFIX, "' COLUMNS (", 3, "''"},
    {0},
};

static const Respelling *
find_among(const Respelling *respelling, const Token *at, gboolean follows_operand)
{
    for (; respelling != NULL && respelling->pattern != NULL; respelling++) {
        const Spot spot = respelling->spot;
        const gboolean fits = spot == SPOT_ANY || follows_operand != (spot == SPOT_PREFIX) ||
                              (spot == SPOT_OPERATOR && token_is_word(at[-1], "NOT"));

        if (fits && tokens_match(at, respelling->pattern))
            return respelling;
    }
    return NULL;
}

const Respelling *
find_respelling(const Dialect *dialect, const Token *at, gboolean follows_operand)
{
    const Respelling *own;

    if (at->kind == TOKEN_QUOTED_NAME || at->kind == TOKEN_NUMBER || token_is_field(at))
        return NULL;
    own = find_among(dialect->rules->respellings, at, follows_operand);
    return own ? own : find_among(COMMON_RESPELLINGS, at, follows_operand);
}
