/* dialect.c: how ClickHouse's SQL differs from other engines'. */
#include "db/clickhouse/connection.h"
#include "db/conventions.h"

/* It reserves few words, but these are misread in some place or other. */
static const char KEYWORDS[] =
    "ALL AND ANTI ANY ARRAY AS ASC ASOF BETWEEN BY CASE CAST CROSS DESC DISTINCT ELSE END EXCEPT "
    "EXISTS FALSE FINAL FORMAT FROM FULL GLOBAL GROUP HAVING ILIKE IN INF INFINITY INNER INTERSECT "
    "INTERVAL INTO IS JOIN LEFT LIKE LIMIT NAN NOT NULL OFFSET ON ONLY OR ORDER OUTER PASTE "
    "PREWHERE QUALIFY RIGHT SAMPLE SELECT SEMI SETTINGS THEN TOP TRUE UNION USING WHEN WHERE "
    "WINDOW WITH";

static const Equivalent EQUIVALENTS[] = {
    {"YEAR", TRUE, "toYear({x})"},
    {"MONTH", TRUE, "toMonth({x})"},
    {"DAY", TRUE, "toDayOfMonth({x})"},
    {"HOUR", TRUE, "toHour({x})"},
    {"QUARTER", TRUE, "toQuarter({x})"},
    {"DATE", TRUE, "toDate({x})"},
    {"LEN", TRUE, "lengthUTF8({x})"},
    {"GETDATE", TRUE, "now()"},
    {"CURDATE", TRUE, "today()"},
    {"STRFTIME", TRUE, "formatDateTime(d, format)"},
    {"TO_CHAR", TRUE, "formatDateTime(d, format)"},
    {"DATE_FORMAT", TRUE, "formatDateTime(d, format)"},
    {"DATE_TRUNC", TRUE, "toStartOfMonth(d) or toStartOfYear(d)"},
    {"JULIANDAY", TRUE, "dateDiff('day', earlier, later)"},
    {"STRING_AGG", TRUE, "arrayStringConcat(groupArray(x), s)"},
    {"GROUP_CONCAT", TRUE, "arrayStringConcat(groupArray(x), s)"},
    {"ARRAY_AGG", TRUE, "groupArray({x})"},
    {"PERCENTILE_CONT", TRUE, "quantileExact(level)(x)"},
    {"UNNEST", TRUE, "arrayJoin({x})"},
    {"IIF", TRUE, "if({x})"},
    {"RANDOM", TRUE, "rand()"},
    {NULL},
};

static gboolean
is_keyword(const char *word, size_t length)
{
    return word_is_one_of(word, length, KEYWORDS);
}

static const Traits TRAITS = {
    .skips_null_in_sets = TRUE,
    .fills_outer_rows = TRUE,
    .lower = "lowerUTF8",
    .other_aggregates = "any anylast argmin* argmax* uniq* quantile* median* group* topk* corr "
                        "covar* countif countdistinct sumif avgif minif maxif varpop varsamp",
};

/* No example holds a value, since a small model would copy it into its filter. */
#define IDIOMS                                                                                     \
    "Names and functions are case-sensitive. For dates use toYear(d), toStartOfMonth(d), "         \
    "dateDiff('day', earlier, later) and today(). Give an aggregate an alias that is not a "       \
    "column's name. An outer join fills missing rows with 0 or '', not NULL."

#define DIALECT(more_idioms)                                                                       \
    {                                                                                              \
        .name = "ClickHouse", .syntax = &CLICKHOUSE_SYNTAX, .rules = &CLICKHOUSE_RULES,            \
        .traits = &TRAITS, .substring = "substringUTF8", .is_keyword = is_keyword,                 \
        .idioms = IDIOMS more_idioms, .equivalents = EQUIVALENTS,                                  \
    }

static const Dialect MODERN_DIALECT = DIALECT(" Prefer a join or IN to a correlated subquery.");
static const Dialect OLD_DIALECT =
    DIALECT(" This version has no WITH queries, window functions or correlated subqueries. A "
            "SELECT takes one join, written ALL INNER JOIN or ALL LEFT JOIN: nest it for more.");

const Dialect *
ch_dialect(const Connection *handle)
{
    const ChConnection *connection = handle;

    return connection->major_version >= CH_MODERN_VERSION ? &MODERN_DIALECT : &OLD_DIALECT;
}
