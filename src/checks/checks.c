#include "checks/checks.h"

#include "base/text.h"
#include "checks/checker.h"

/* Some hundreds of lines of SQL. */
#define MAX_CHECKED_TOKENS 20000
#define MAX_WARNINGS_PER_CHECK 3
#define MAX_PROBES_PER_CHECK 12

/* Where two could blame one expression, the one that explains more comes first. */
static const struct {
    const char *code;
    void (*run)(Checker *checker);
    const char *advice;
} CHECKS[] = {
    {"quoted_name_as_text", check_quoted_name_as_text,
     "A name in double quotes was read as text. Use a column that the schema lists, quoted as the "
     "schema quotes it, and put text in single quotes."},
    {"unrelated_join", check_unrelated_join,
     "A join has no condition, or pairs columns that do not belong together. Join along the keys "
     "that the schema lists, through a table in between if there is one."},
    {"fan_out", check_fan_out,
     "A join repeats the rows under an aggregate. Aggregate each table before joining, filter with "
     "EXISTS instead of the join, or count distinct keys. SUM(DISTINCT) is not a repair. Keep the "
     "query if the value is meant to count once for each joined row."},
    {"outer_join_cancelled", check_outer_join_cancelled,
     "A later condition removes the rows that an outer join kept. If the question includes rows "
     "without a match, put that condition in the join's ON. If it does not, write INNER JOIN."},
    {"date_format", check_date_format,
     "A date is written in another form than the column's. Keep the same period, and write it in "
     "the stored form, or convert the column before comparing."},
    {"last_day_dropped", check_last_day_dropped,
     "A range of times ends at the start of its last day. End it with < and the day after."},
    {"unknown_value", check_unknown_value,
     "A filter names a value that its column lacks. Correct its case, its spelling or its column "
     "only if that is the same thing that the question names. Otherwise keep the filter as it is."},
    {"text_number", check_text_number,
     "Numbers that are stored as text are compared as text. Cast the column to a number."},
    {"integer_division", check_integer_division,
     "Dividing two integers drops the fraction. Multiply the dividend by 1.0 first, unless whole "
     "units are meant."},
    {"not_in_null", check_not_in_null,
     "NOT IN is never true when its set holds NULL. Use NOT EXISTS."},
    {"many_row_subquery", check_many_row_subquery,
     "A subquery that stands for one value gives several, and only the first is used. Use IN, or "
     "an aggregate that picks the one that is meant."},
    {"ungrouped_column", check_ungrouped_column,
     "A column beside an aggregate is not grouped, so it comes from an arbitrary row. Group by it, "
     "aggregate it, or leave it out."},
    {"null_sorts_first", check_null_sorts_first,
     "NULL sorts first and takes a place under LIMIT. Require the sort key to be NOT NULL."},
    {"limit_cuts_tie", check_limit_cuts_tie, NULL},
};

const char *
check_advice(const char *code)
{
    for (size_t i = 0; i < G_N_ELEMENTS(CHECKS); i++) {
        if (g_str_equal(CHECKS[i].code, code))
            return CHECKS[i].advice;
    }
    return NULL;
}

gboolean
check_is_fault(const char *code)
{
    return check_advice(code) != NULL;
}

static void
check_empty_result(AskdbQuery *result)
{
    FOR_EACH_ITEM (const Value, value, result->values) {
        if (value->text != NULL)
            return;
    }
    if (result->truncation == NULL)
        warnings_add(result->warnings, "empty_result", "%s That may be the true answer.",
                     result_is_empty(result) ? "The query found no rows."
                                             : "Every value in the result is NULL.");
}

static void
free_probe(void *rows)
{
    if (rows != NULL)
        askdb_query_free(rows);
}

static Checker
checker_new(Executor *executor, const AskdbConfig *config, const AskdbCancel *cancel)
{
    Checker checker = {.executor = executor,
                       .cancel = cancel,
                       .seconds_left = config_number(config, SETTING_PROBE_SECONDS),
                       .has_probes = config_number(config, SETTING_PROBE_SECONDS) > 0,
                       .probes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_probe),
                       .blamed = g_ptr_array_new()};

    edits_init(&checker);
    return checker;
}

static void
checker_clear(Checker *checker)
{
    g_hash_table_unref(checker->probes);
    g_ptr_array_unref(checker->blamed);
    g_array_unref(checker->edits);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Checker, checker_clear)

static void
run_each(Checker *checker)
{
    mark_blocks_with_rows(checker);
    for (size_t i = 0; i < G_N_ELEMENTS(CHECKS) && outline_spend(checker->outline, 0); i++) {
        checker->code = CHECKS[i].code;
        checker->warnings_left = MAX_WARNINGS_PER_CHECK;
        checker->probes_left = MAX_PROBES_PER_CHECK;
        checker->lacked_time = FALSE;
        g_array_set_size(checker->edits, 0);
        CHECKS[i].run(checker);
    }
}

static gboolean
is_query(const Dialect *dialect, const char *sql)
{
    const Token first = lex_code(dialect, sql);

    return token_is_one_of(first, "SELECT WITH FROM") || token_is_symbol(first, '(');
}

/* A statement, as far as it could be read. */
typedef struct {
    Schema *schema;
    Tokens *tokens;
    Tree *tree;
    Outline *outline;
    gboolean is_unreadable;
} Parsed;

static void
parsed_clear(Parsed *parsed)
{
    g_clear_pointer(&parsed->outline, outline_free);
    g_clear_pointer(&parsed->tree, tree_free);
    g_clear_pointer(&parsed->tokens, tokens_free);
    g_clear_pointer(&parsed->schema, schema_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Parsed, parsed_clear)

/* What was read before stands while the schema does. */
static void
read_statement(Checker *checker, Parsed *parsed, const char *sql)
{
    g_autoptr(Schema) schema = executor_last_schema(checker->executor);
    gboolean fits;

    if (schema == parsed->schema)
        return;
    parsed_clear(parsed);
    parsed->schema = g_steal_pointer(&schema);
    parsed->tokens = tokens_read(executor_dialect(checker->executor), sql, NULL);
    fits = parsed->tokens != NULL && parsed->tokens->count <= MAX_CHECKED_TOKENS;
    parsed->tree = fits ? tree_parse(parsed->tokens, NULL) : NULL;
    parsed->outline = parsed->tree ? outline_new(parsed->tree, parsed->schema) : NULL;
    parsed->is_unreadable = fits && parsed->tree == NULL;
    checker->outline = parsed->outline;
    checker->traits = parsed->outline ? parsed->outline->traits : NULL;
}

static void
check_result(Checker *checker, Parsed *parsed)
{
    AskdbQuery *result = checker->result;

    if (!is_query(executor_dialect(checker->executor), result->sql))
        return;
    read_statement(checker, parsed, result->sql);
    if (checker->outline != NULL)
        run_each(checker);
    if (checker->outline == NULL || !outline_spend(checker->outline, 0))
        warnings_add(result->warnings, "checks_skipped",
                     "The query was not checked for common faults, since %s.",
                     parsed->is_unreadable ? "it uses syntax that the checks cannot read"
                                           : "it is too large");
    check_empty_result(result);
}

void
checks_run(Executor *executor, const AskdbConfig *config, AskdbQuery *result,
           const AskdbCancel *cancel)
{
    g_auto(Checker) checker = checker_new(executor, config, cancel);
    g_auto(Parsed) parsed = {0};

    checker.result = result;
    check_result(&checker, &parsed);
}

AskdbQuery *
checks_run_statement(Executor *executor, const AskdbConfig *config, const char *sql,
                     const AskdbCancel *cancel, GError **error)
{
    g_auto(Checker) checker = checker_new(executor, config, cancel);
    g_auto(Parsed) parsed = {0};

    /* First, so that a thousand statements do not each hold a tree while they wait. */
    if (!executor_begin_turn(executor, sql, cancel, error))
        return NULL;
    if (checker.seconds_left > 0 && text_contains_ignoring_case(sql, "LIMIT"))
        read_statement(&checker, &parsed, sql);
    if (checker.outline == NULL ||
        !run_past_limit(&checker, config_count(config, SETTING_MAX_ROWS), error))
        checker.result = executor_run(executor, sql, cancel, error);
    if (checker.result != NULL)
        check_result(&checker, &parsed);
    executor_end_turn(executor);
    return checker.result;
}
