#include "sql/syntax.h"

const Syntax SQLITE_SYNTAX = {
    .name_quote = '"',
    .has_backtick_names = TRUE,
    .has_bracket_names = TRUE,
    .skips_byte_order_marks = TRUE,
    .line_ends = "\n",
};

const Syntax POSTGRES_SYNTAX = {
    .name_quote = '"',
    .folds_to_lower = TRUE,
    .has_escape_strings = TRUE,
    .has_dollar_strings = TRUE,
    .has_nested_comments = TRUE,
    .line_ends = "\r\n",
};

const Syntax MYSQL_SYNTAX = {
    .name_quote = '`',
    .has_backtick_names = TRUE,
    .has_digit_names = TRUE,
    .has_double_quoted_strings = TRUE,
    .has_backslash_strings = TRUE,
    .has_hash_comments = TRUE,
    .dash_comments_need_space = TRUE,
    .line_ends = "\n",
};

const Syntax CLICKHOUSE_SYNTAX = {
    .name_quote = '`',
    .has_backtick_names = TRUE,
    .has_digit_names = TRUE,
    .has_backslash_strings = TRUE,
    .has_backslash_names = TRUE,
    .has_hash_comments = TRUE,
    .has_slash_comments = TRUE,
    .line_ends = "\n",
};
