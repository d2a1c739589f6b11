/* dialect.c: how PostgreSQL's SQL differs from other engines'. */
#include "db/postgres/connection.h"

#define LONGEST_KEYWORD 17

/* Those that quote_ident() quotes in any of versions 12 to 18, each between spaces. */
static const char KEYWORDS[] =
    " all analyse analyze and any array as asc asymmetric authorization between bigint binary bit "
    "boolean both case cast char character check coalesce collate collation column concurrently "
    "constraint create cross current_catalog current_date current_role current_schema "
    "current_time current_timestamp current_user dec decimal default deferrable desc distinct do "
    "else end except exists extract false fetch float for foreign freeze from full grant greatest "
    "group grouping having ilike in initially inner inout int integer intersect interval into is "
    "isnull join json json_array json_arrayagg json_exists json_object json_objectagg json_query "
    "json_scalar json_serialize json_table json_value lateral leading least left like limit "
    "localtime localtimestamp merge_action national natural nchar none normalize not notnull null "
    "nullif numeric offset on only or order out outer overlaps overlay placing position precision "
    "primary real references returning right row select session_user setof similar smallint some "
    "substring symmetric system_user table tablesample then time timestamp to trailing treat trim "
    "true union unique user using values varchar variadic verbose when where window with "
    "xmlattributes xmlconcat xmlelement xmlexists xmlforest xmlnamespaces xmlparse xmlpi xmlroot "
    "xmlserialize xmltable ";

static const Equivalent EQUIVALENTS[] = {
    {"YEAR", TRUE, "date_part('year', {x})"},
    {"MONTH", TRUE, "date_part('month', {x})"},
    {"DAY", TRUE, "date_part('day', {x})"},
    {"HOUR", TRUE, "date_part('hour', {x})"},
    {"QUARTER", TRUE, "date_part('quarter', {x})"},
    {"STRFTIME", TRUE, "to_char(d, 'YYYY-MM') or EXTRACT(YEAR FROM d)"},
    {"DATE_FORMAT", TRUE, "to_char(d, 'YYYY-MM-DD')"},
    {"JULIANDAY", TRUE, "CAST({x} AS date)"},
    {"DATEDIFF", TRUE, "CAST(later AS date) - CAST(earlier AS date)"},
    {"DATEADD", TRUE, "d + INTERVAL 'N days'"},
    {"DATE_SUB", TRUE, "d - INTERVAL 'N days'"},
    {"GETDATE", TRUE, "now()"},
    {"CURDATE", TRUE, "current_date"},
    {"IFNULL", TRUE, "coalesce({x})"},
    {"NVL", TRUE, "coalesce({x})"},
    {"IF", TRUE, "CASE WHEN condition THEN a ELSE b END"},
    {"IIF", TRUE, "CASE WHEN condition THEN a ELSE b END"},
    {"LEN", TRUE, "length({x})"},
    {"INSTR", TRUE, "strpos({x})"},
    {"GROUP_CONCAT", TRUE, "string_agg(CAST(x AS text), ', ')"},
    {"MEDIAN", TRUE, "percentile_cont(0.5) WITHIN GROUP (ORDER BY {x})"},
    {"TOP", FALSE, "LIMIT at the end"},
    {NULL},
};

static gboolean
is_keyword(const char *word, size_t length)
{
    char spaced[LONGEST_KEYWORD + 3] = " ";

    if (length > LONGEST_KEYWORD)
        return FALSE;
    for (size_t i = 0; i < length; i++)
        spaced[i + 1] = g_ascii_tolower(word[i]);
    spaced[length + 1] = ' ';
    return strstr(KEYWORDS, spaced) != NULL;
}

static const Traits TRAITS = {
    .truncates_division = TRUE,
    .sorts_null_highest = TRUE,
    .lower = "lower",
    .other_aggregates = "array_agg json_agg jsonb_agg json_object_agg jsonb_object_agg bool_* "
                        "every mode percentile_* corr covar_* regr_*",
};

const Dialect POSTGRES_DIALECT = {
    .name = "PostgreSQL",
    .syntax = &POSTGRES_SYNTAX,
    .rules = &POSTGRES_RULES,
    .traits = &TRAITS,
    .substring = "substr",
    .is_keyword = is_keyword,
    /* No example holds a value, since a small model would copy it into its filter. */
    .idioms = "Write names as the schema does, with their double quotes. For dates use "
              "EXTRACT(YEAR FROM d), date_trunc('month', d) and d - INTERVAL '1 month'. Cast to "
              "numeric before dividing integers, and before round(x, n). LIKE minds case and "
              "ILIKE does not. DESC puts NULLs first unless you add NULLS LAST.",
    .equivalents = EQUIVALENTS,
};
