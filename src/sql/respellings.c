#include "sql/respellings.h"

static const Respelling COMMON_RESPELLINGS[] = {
    {SPOT_OPERATOR, 1, "REGEXP", "SIMILAR TO"},
    {SPOT_OPERATOR, 1, "RLIKE", "SIMILAR TO"},
    {SPOT_OPERATOR, 1, "GLOB", "SIMILAR TO"},
    {SPOT_OPERATOR, 1, "DIV", "/"},
    {SPOT_OPERATOR, 1, "MOD", "%"},
    {SPOT_OPERATOR, 1, "XOR", "OR"},
    {SPOT_OPERATOR, 2, "= =", "="},
    {SPOT_OPERATOR, 1, "SEPARATOR", ","},
    {SPOT_SUFFIX, 2, "WITH ROLLUP", ""},
    {SPOT_SUFFIX, 2, "WITH TOTALS", ""},
    {SPOT_SUFFIX, 1, "ALL INNER JOIN", ""},
    {SPOT_SUFFIX, 1, "ALL LEFT JOIN", ""},
    {SPOT_SUFFIX, 1, "ALL RIGHT JOIN", ""},
    {SPOT_SUFFIX, 1, "ALL FULL JOIN", ""},
    {SPOT_SUFFIX, 1, "INTEGER )", ""},
    {SPOT_SUFFIX, 1, "PRECISION )", ""},
    {SPOT_SUFFIX, 1, "VARYING (", ""},
    {SPOT_ANY, 2, "FETCH NEXT", "FETCH FIRST"},
    {SPOT_SUFFIX, 2, "ROW ONLY", "ROWS ONLY"},
    {SPOT_SUFFIX, 2, "ROWS ONLY", "ROWS ONLY"},
    {SPOT_SUFFIX, 3, "ROW WITH TIES", "ROWS WITH TIES"},
    {SPOT_SUFFIX, 3, "ROWS WITH TIES", "ROWS WITH TIES"},
    {SPOT_ANY, 3, "EXCLUDE CURRENT ROW )", ""},
    {SPOT_ANY, 3, "EXCLUDE NO OTHERS )", ""},
    {SPOT_ANY, 2, "EXCLUDE GROUP )", ""},
    {SPOT_ANY, 2, "EXCLUDE TIES )", ""},
    {SPOT_PREFIX, 1, "ANY ( SELECT", "ANY"},
    {SPOT_PREFIX, 1, "SOME ( SELECT", "ANY"},
    {0},
};

const Respelling SQLITE_RESPELLINGS[] = {
    {SPOT_SUFFIX, 1, "ISNULL", "IS NULL"},
    {SPOT_SUFFIX, 1, "NOTNULL", "IS NOT NULL"},
    {SPOT_SUFFIX, 2, "NOT NULL", "IS NOT NULL"},
    {SPOT_SUFFIX, 2, "IS NULL", "IS NULL"},
    {SPOT_SUFFIX, 2, "IS TRUE", "IS TRUE"},
    {SPOT_SUFFIX, 2, "IS FALSE", "IS FALSE"},
    {SPOT_SUFFIX, 3, "IS NOT NULL", "IS NOT NULL"},
    {SPOT_SUFFIX, 3, "IS NOT TRUE", "IS NOT TRUE"},
    {SPOT_SUFFIX, 3, "IS NOT FALSE", "IS NOT FALSE"},
    {SPOT_OPERATOR, 2, "IS NOT DISTINCT", "IS NOT"},
    {SPOT_OPERATOR, 2, "IS NOT", "IS DISTINCT FROM"},
    {SPOT_OPERATOR, 1, "IS !DISTINCT", "IS NOT DISTINCT FROM"},
    {SPOT_SUFFIX, 2, "IN ( )", "IN (NULL)"},
    {SPOT_SUFFIX, 2, "NOT INDEXED", ""},
    {SPOT_SUFFIX, 3, "INDEXED BY ?", ""},
    {0},
};

const Respelling MYSQL_RESPELLINGS[] = {
    {SPOT_OPERATOR, 2, "SOUNDS LIKE", "SIMILAR TO"},
    {SPOT_OPERATOR, 2, "MEMBER OF (", "<@"},
    {SPOT_OPERATOR, 1, "STRAIGHT_JOIN", "JOIN"},
    {SPOT_PREFIX, 1, "STRAIGHT_JOIN", ""},
    {SPOT_PREFIX, 1, "SQL_CALC_FOUND_ROWS", ""},
    {SPOT_PREFIX, 1, "SQL_NO_CACHE !FROM", ""},
    {SPOT_PREFIX, 1, "SQL_BIG_RESULT", ""},
    {SPOT_PREFIX, 1, "SQL_SMALL_RESULT", ""},
    {SPOT_PREFIX, 1, "DISTINCTROW", "DISTINCT"},
    {SPOT_PREFIX, 1, "BINARY ?", "+"},
    {SPOT_PREFIX, 1, "BINARY '", "+"},
    {SPOT_SUFFIX, 2, "IS UNKNOWN", "IS NULL"},
    {SPOT_SUFFIX, 3, "IS NOT UNKNOWN", "IS NOT NULL"},
    {SPOT_SUFFIX, 2, "USING ? )", ""},
    {SPOT_SUFFIX, 2, "CHARSET ? )", ""},
    {SPOT_SUFFIX, 3, "CHARACTER SET ? )", ""},
    {SPOT_SUFFIX, 3, "USE ? (", ""},
    {SPOT_SUFFIX, 3, "FORCE ? (", ""},
    {SPOT_SUFFIX, 3, "IGNORE ? (", ""},
    {SPOT_SUFFIX, 5, "USE ? FOR JOIN (", ""},
    {SPOT_SUFFIX, 5, "FORCE ? FOR JOIN (", ""},
    {SPOT_SUFFIX, 5, "IGNORE ? FOR JOIN (", ""},
    /* The columns of JSON_TABLE, which hold only names, types and literals. */
    {SPOT_PREFIX, 3, "' COLUMNS (", "''"},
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
