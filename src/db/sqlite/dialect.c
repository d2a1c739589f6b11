/* dialect.c: how SQLite's SQL differs from other engines'. */
#include "db/sqlite/connection.h"

/* strftime() gives text, which never equals a number, so the parts of a date are cast. */
static const Equivalent EQUIVALENTS[] = {
    {"YEAR", TRUE, "CAST(strftime('%Y', {x}) AS INTEGER)"},
    {"MONTH", TRUE, "CAST(strftime('%m', {x}) AS INTEGER)"},
    {"DAY", TRUE, "CAST(strftime('%d', {x}) AS INTEGER)"},
    {"HOUR", TRUE, "CAST(strftime('%H', {x}) AS INTEGER)"},
    {"QUARTER", TRUE, "((CAST(strftime('%m', {x}) AS INTEGER) + 2) / 3)"},
    {"LEN", TRUE, "length({x})"},
    {"NOW", TRUE, "datetime('now')"},
    {"GETDATE", TRUE, "datetime('now')"},
    {"CURDATE", TRUE, "date('now')"},
    {"DATE_TRUNC", TRUE, "date(d, 'start of month') or date(d, 'start of year')"},
    {"DATE_FORMAT", TRUE, "strftime(format, d)"},
    {"TO_CHAR", TRUE, "strftime(format, d)"},
    {"DATEDIFF", TRUE, "julianday(later) - julianday(earlier)"},
    {"CONCAT", TRUE, "a || b"},
    {"INTERVAL", FALSE, "date(d, '-N days') or date(d, '+N months')"},
    {"ILIKE", FALSE, "LIKE"},
    {"TOP", FALSE, "LIMIT at the end"},
    {NULL},
};

static gboolean
is_keyword(const char *word, size_t length)
{
    return sqlite3_keyword_check(word, (int)MIN(length, G_MAXINT));
}

static const Traits TRAITS = {
    .truncates_division = TRUE,
    .has_loose_types = TRUE,
    .takes_first_row = TRUE,
    .takes_bare_columns = TRUE,
    .follows_extreme_row = TRUE,
    .takes_names_as_text = TRUE,
    .sorts_null_lowest = TRUE,
    .row_id = "rowid",
    .lower = "lower",
    .other_aggregates = "total median percentile* json_group_* jsonb_group_*",
};

const Dialect SQLITE_DIALECT = {
    .name = "SQLite",
    .syntax = &SQLITE_SYNTAX,
    .rules = &SQLITE_RULES,
    .traits = &TRAITS,
    .substring = "substr",
    .is_keyword = is_keyword,
    /* No example holds a value, since a small model would copy it into its filter. */
    .idioms =
        "Dates are text: use strftime('%Y', d), strftime('%Y-%m', d) and date(d, '-1 month'). "
        "Multiply by 1.0 before dividing integers.",
    .equivalents = EQUIVALENTS,
};
