/* guard.c: the guard's time for each gold query of BIRD Mini-Dev, in three dialects.
 *
 * Every table is given a hidden column, so that no statement skips the lineage.
 * Usage: guard_bench BIRD_FOLDER */
#include "guard/guard.h"

#include "base/json.h"

#include <pg_query.h>
#include <stdio.h>
#include <time.h>

#define ROUNDS 25
#define MAX_MEDIAN_MICROSECONDS 100

static const struct {
    const char *file;
    Dialect dialect;
} SETS[] = {
    {"mini_dev_sqlite.json", {"SQLite", &SQLITE_SYNTAX, &SQLITE_RULES}},
    {"mini_dev_postgresql.json",
     {"PostgreSQL", &POSTGRES_SYNTAX, &POSTGRES_RULES,
      .equivalents = (const Equivalent[]){{NULL}}}},
    {"mini_dev_mysql.json", {"MySQL", &MYSQL_SYNTAX, &MYSQL_RULES}},
};

typedef struct {
    GArray *guarded; /* microseconds, for each statement */
    GArray *parsed;  /* the same, for libpg_query alone */
} Times;

static json_t *
load(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);

    return json_load_file(path, 0, NULL);
}

static double
microseconds_now(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

static int
compare_doubles(const void *left, const void *right)
{
    return (*(const double *)left > *(const double *)right) -
           (*(const double *)left < *(const double *)right);
}

static double
quantile(double *values, size_t count, double share)
{
    qsort(values, count, sizeof *values, compare_doubles);
    return values[(size_t)((double)count * share)];
}

/* As an unquoted name would have been created. */
static char *
stored_name(const Dialect *dialect, const json_t *name)
{
    const char *text = json_string_value(name);

    return dialect->syntax->folds_to_lower && strpbrk(text, " -(") == NULL
               ? g_ascii_strdown(text, -1)
               : g_strdup(text);
}

static Schema *
build_schema(const json_t *description, const Dialect *dialect)
{
    const json_t *tables = json_object_get(description, "table_names_original");
    const json_t *columns = json_object_get(description, "column_names_original");
    Schema *schema = schema_new("");

    for (size_t i = 0; i < json_array_size(tables); i++) {
        g_autofree char *name = stored_name(dialect, json_array_get(tables, i));

        table_add_column(schema_add_table(schema, "main", name), "added_password", "text");
    }
    /* The first is the star. */
    for (size_t i = 1; i < json_array_size(columns); i++) {
        const json_t *pair = json_array_get(columns, i);
        g_autofree char *name = stored_name(dialect, json_array_get(pair, 1));

        table_add_column(schema->tables->pdata[json_integer_value(json_array_get(pair, 0))], name,
                         "text");
    }
    return schema;
}

static void
time_statement(const Guard *guard, const char *sql, Times *times)
{
    double guarded[ROUNDS];
    double parsed[ROUNDS];
    double medians[2];

    for (int round = 0; round < ROUNDS; round++) {
        Verdict verdict = {0};
        const double start = microseconds_now();
        const gboolean is_allowed = guard_check(guard, sql, &verdict, NULL);

        verdict_clear(&verdict);
        guarded[round] = microseconds_now() - start;
        pg_query_free_parse_result(pg_query_parse(sql));
        parsed[round] = microseconds_now() - start - guarded[round];
        if (!is_allowed)
            return;
    }
    medians[0] = quantile(guarded, ROUNDS, 0.5);
    medians[1] = quantile(parsed, ROUNDS, 0.5);
    g_array_append_val(times->guarded, medians[0]);
    g_array_append_val(times->parsed, medians[1]);
}

static void
time_database(const json_t *description, const json_t *cases, const Dialect *dialect, Times *times)
{
    AskdbConfig *config = askdb_config_new();
    Policy *policy = policy_new(config);
    g_autoptr(Schema) schema = build_schema(description, dialect);
    Guard *guard = guard_new(schema, dialect, policy);

    for (size_t i = 0; i < json_array_size(cases); i++) {
        const json_t *gold = json_array_get(cases, i);

        if (g_str_equal(member_string(gold, "db_id"), member_string(description, "db_id")))
            time_statement(guard, member_string(gold, "SQL"), times);
    }
    guard_free(guard);
    policy_free(policy);
    askdb_config_free(config);
}

static gboolean
measure(const json_t *descriptions, const json_t *cases, const Dialect *dialect)
{
    g_autoptr(GArray) guarded = g_array_new(FALSE, FALSE, sizeof(double));
    g_autoptr(GArray) parsed = g_array_new(FALSE, FALSE, sizeof(double));
    double median;

    for (size_t i = 0; i < json_array_size(descriptions); i++)
        time_database(json_array_get(descriptions, i), cases, dialect, &(Times){guarded, parsed});
    if (guarded->len == 0)
        return FALSE;
    median = quantile((double *)guarded->data, guarded->len, 0.5);
    printf(
        "guard, %-10s  median %5.1f µs (at most %d), 95th percentile %5.1f µs; %u of %zu allowed",
        dialect->name, median, MAX_MEDIAN_MICROSECONDS,
        quantile((double *)guarded->data, guarded->len, 0.95), guarded->len,
        json_array_size(cases));
    if (dialect->rules->has_own_tree)
        printf("; %.1f times the parse alone",
               median / quantile((double *)parsed->data, parsed->len, 0.5));
    printf("\n");
    return median <= MAX_MEDIAN_MICROSECONDS;
}

int
main(int count, char **arguments)
{
    g_autoptr(json_t) descriptions = count == 2 ? load(arguments[1], "dev_tables.json") : NULL;
    gboolean is_met = TRUE;

    if (descriptions == NULL) {
        g_printerr("Skipped: give the folder that holds BIRD Mini-Dev's dev_tables.json.\n");
        return EXIT_FAILURE;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(SETS); i++) {
        g_autoptr(json_t) cases = load(arguments[1], SETS[i].file);

        is_met &= measure(descriptions, cases, &SETS[i].dialect);
    }
    return is_met ? EXIT_SUCCESS : EXIT_FAILURE;
}
