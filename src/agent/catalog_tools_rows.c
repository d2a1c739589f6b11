/* The figures are worked out here and not by the engine, which cannot group or order every type. */
#include "agent/catalog_tools_rows.h"

#include "base/text.h"
#include "catalog/layout.h"
#include "report/digest.h"

#define SAMPLE_ROWS 5
#define STATS_ROWS 50000
#define MAX_LISTED_VALUES 12
#define MAX_SHOWN_CHARACTERS 60

typedef struct {
    const Value *value;
    guint count;
} Tally;

/* Ends @sql, which has its columns, and runs it. */
static AskdbQuery *
read_rows(Run *run, GString *sql, const Table *table, guint limit, char **edit, GError **error)
{
    Executor *executor = run->askdb->executor;
    g_autofree char *approved = NULL;
    AskdbQuery *rows;

    append_table_name(g_string_append(sql, " FROM "), run->dialect, table);
    g_string_append_printf(sql, " LIMIT %u", limit);
    approved = run_get_approval(run, sql->str, error);
    if (approved == NULL)
        return NULL;
    *edit = g_str_equal(approved, sql->str) ? NULL : text_clip(approved, MAX_QUOTED_CHARACTERS);
    event_send(run->caller,
               &(AskdbEvent){ASKDB_EVENT_PROGRESS, "Looking at some rows", .next_sql = approved});
    /* A LIMIT does not bound the work of a view, so that needs the cost gate. */
    if (*edit != NULL || table->kind == TABLE_VIEW)
        rows = executor_run(executor, approved, run->caller->cancel, error);
    else
        rows = executor_probe(executor, approved, limit,
                              config_number(run->askdb->config, SETTING_TIMEOUT),
                              run->caller->cancel, error);
    run_report_statement(run, approved, rows ? NULL : *error);
    return rows;
}

char *
run_sample_rows(Run *run, const Table *table, char **edit, GError **error)
{
    g_autoptr(GString) sql = g_string_new(NULL);
    g_autoptr(AskdbQuery) rows = NULL;
    g_autofree char *digest = NULL;

    for (guint i = 0; i < table->columns->len; i++) {
        const Column *column = table->columns->pdata[i];

        if (column->hidden_source == NULL && !column->is_outside_star)
            sql_append_name(g_string_append(sql, sql->len > 0 ? ", " : "SELECT "), run->dialect,
                            column->name);
    }
    if (sql->len == 0) {
        fail(error, ERROR_REFUSED, "Use another table.",
             "table \"%s\" has no column that may be read", table->name);
        return NULL;
    }
    rows = read_rows(run, sql, table, SAMPLE_ROWS, edit, error);
    if (rows == NULL)
        return NULL;
    digest = digest_result(rows, run_observation_bytes(run) / 2);
    return g_strconcat("A sample, not to be answered from. ", digest, NULL);
}

static int
compare_values(const Value *one, const Value *other)
{
    if (value_is_number(one) != value_is_number(other))
        return value_is_number(one) ? -1 : 1;
    if (value_is_number(one) && one->number != other->number)
        return one->number < other->number ? -1 : 1;
    return strcmp(one->text, other->text);
}

static int
compare_by_value(const void *first, const void *second)
{
    return compare_values(((const Tally *)first)->value, ((const Tally *)second)->value);
}

static int
compare_by_count(const void *first, const void *second)
{
    return (int)((const Tally *)second)->count - (int)((const Tally *)first)->count;
}

/* A Tally for each distinct value of the first column but NULL, least first. */
static GArray *
count_values(const AskdbQuery *rows, size_t *nulls)
{
    GArray *tallies = g_array_new(FALSE, FALSE, sizeof(Tally));
    guint distinct = 0;

    for (size_t row = 0; row < askdb_query_row_count(rows); row++) {
        const Tally tally = {result_value(rows, row, 0), 1};

        if (tally.value->text == NULL)
            ++*nulls;
        else
            g_array_append_val(tallies, tally);
    }
    g_array_sort(tallies, compare_by_value);
    for (guint i = 0; i < tallies->len; i++) {
        Tally *all = &g_array_index(tallies, Tally, 0);

        if (distinct > 0 && compare_by_value(&all[distinct - 1], &all[i]) == 0)
            all[distinct - 1].count++;
        else
            all[distinct++] = all[i];
    }
    return g_array_set_size(tallies, distinct);
}

static void
append_value(GString *text, const Run *run, const GArray *tallies, guint index)
{
    const Value *value = g_array_index(tallies, Tally, index).value;
    g_autofree char *shown = text_clip_line(value->text, MAX_SHOWN_CHARACTERS);

    if (value_is_number(value) || value->type == ASKDB_VALUE_BOOLEAN)
        g_string_append(text, shown);
    else
        sql_append_string(text, run->dialect, shown);
}

static char *
describe_column(const Run *run, const AskdbQuery *rows)
{
    const size_t count = askdb_query_row_count(rows);
    size_t nulls = 0;
    g_autoptr(GArray) tallies = count_values(rows, &nulls);
    GString *text = g_string_new(NULL);

    g_string_printf(text,
                    rows->truncation || count == STATS_ROWS
                        ? "In the first %zu rows only, which may differ from the rest: "
                        : WHOLE_COLUMN_LEAD "%zu rows: ",
                    count);
    g_string_append_printf(text, "%zu NULL, %u distinct", nulls, tallies->len);
    if (tallies->len > 0) {
        append_value(g_string_append(text, ", from "), run, tallies, 0);
        append_value(g_string_append(text, " to "), run, tallies, tallies->len - 1);
    }
    g_array_sort(tallies, compare_by_count);
    for (guint i = 0; i < MIN(tallies->len, MAX_LISTED_VALUES); i++) {
        const guint times = g_array_index(tallies, Tally, i).count;

        if (times == 1 && tallies->len > MAX_LISTED_VALUES)
            break;
        append_value(g_string_append(text, i > 0 ? ", " : ". Commonest: "), run, tallies, i);
        g_string_append_printf(text, " (%u)", times);
    }
    return g_string_free(g_string_append_c(text, '.'), FALSE);
}

char *
run_column_stats(Run *run, const Table *table, const Column *column, char **edit, GError **error)
{
    g_autoptr(GString) sql = g_string_new("SELECT ");
    g_autoptr(AskdbQuery) rows = NULL;

    sql_append_name(sql, run->dialect, column->name);
    rows = read_rows(run, sql, table, STATS_ROWS, edit, error);
    if (rows == NULL)
        return NULL;
    return *edit ? digest_result(rows, run_observation_bytes(run)) : describe_column(run, rows);
}
