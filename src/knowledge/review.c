#include "knowledge/review.h"

#include "base/text.h"
#include "catalog/nearest.h"
#include "knowledge/annotate.h"
#include "knowledge/contents.h"
#include "knowledge/hint_probe.h"

/* Each suggestion compares a name with every table, so a wrong database gets only so many. */
#define MAX_SUGGESTIONS 100
#define MAX_SLIP 3

typedef struct {
    size_t line; /* 0 in dbt's manifest */
    GError *problem;
} Finding;

typedef struct {
    const Knowledge *knowledge;
    const Reviewer *reviewer;
    GHashTable *tables;
    GArray *findings;
} Review;

/* dbt may describe what is not built yet, and has checks of its own. */
G_GNUC_PRINTF(5, 6)
static GError **
add_finding(Review *review, size_t line, ErrorCode code, const char *hint, const char *format, ...)
{
    g_autofree char *message = NULL;
    Finding finding = {line};
    va_list arguments;

    va_start(arguments, format);
    message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    fail(&finding.problem, line == 0 ? ERROR_WARNING : code, hint, "%s", message);
    g_array_append_val(review->findings, finding);
    return &g_array_index(review->findings, Finding, review->findings->len - 1).problem;
}

static const Table *
check_table(Review *review, const char *name, size_t line)
{
    const Table *table = table_index_find(review->tables, name, line == 0);
    const char *dot = strrchr(name, '.');
    Nearest nearest = {0};
    GError **problem;

    if (table != NULL)
        return table;
    problem = add_finding(review, line, ERROR_CONFIG,
                          "Correct it or remove it. \"askdb tables\" lists what askdb can see.",
                          "unknown table \"%s\"", name);
    if (review->findings->len <= MAX_SUGGESTIONS)
        nearest = nearest_tables(review->reviewer->schema, dot ? dot + 1 : name);
    if (nearest.count > 0 && nearest.best[0].distance <= MAX_SLIP) {
        table = nearest.best[0].table;
        error_set_hint(problem, "Did you mean \"%s%s%s\"?",
                       table->needs_schema ? table->schema : "", table->needs_schema ? "." : "",
                       table->name);
    }
    return NULL;
}

static void
check_column(Review *review, const Table *table, const char *name, size_t line)
{
    g_autoptr(GPtrArray) shown = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    const char *nearest;
    GError **problem;

    if (table == NULL || table_find_column(table, name) != NULL)
        return;
    for (guint i = 0; i < table->columns->len; i++) {
        const Column *column = table->columns->pdata[i];

        if (column->hidden_source == NULL)
            g_ptr_array_add(shown, column->name);
    }
    nearest = name_nearest(name, (const char *const *)shown->pdata);
    problem = add_finding(review, line, ERROR_CONFIG,
                          "Correct it or remove it. \"askdb tables\" lists the columns.",
                          "unknown column \"%s\" in table \"%s\"", name, table->name);
    if (nearest != NULL)
        error_set_hint(problem, "Did you mean \"%s\"?", nearest);
}

static void
check_columns(Review *review, const Table *table, char **names, size_t line)
{
    for (; *names != NULL; names++)
        check_column(review, table, *names, line);
}

static size_t
line_of(const Review *review, const void *text)
{
    return GPOINTER_TO_SIZE(g_hash_table_lookup(review->knowledge->lines, text));
}

static void
check_note(Review *review, const TableNote *note)
{
    const Table *table = check_table(review, note->name, note->line);

    for (guint i = 0; i < note->columns->len; i++) {
        const ColumnNote *column = note->columns->pdata[i];

        check_column(review, table, column->name, column->line);
    }
    /* dbt's keys and joins may be expressions. */
    for (guint i = 0; note->line != 0 && i < note->keys->len; i++)
        check_columns(review, table, note->keys->pdata[i], line_of(review, note->keys->pdata[i]));
}

static void
check_join_side(Review *review, const char *table, char **columns)
{
    const size_t line = line_of(review, columns);

    if (line != 0)
        check_columns(review, check_table(review, table, line), columns, line);
}

/* Leaves a fault of the statement in @fault. Fails for one of the connection, or an interrupt. */
static gboolean
try_statement(const Review *review, const char *sql, GError **fault, GError **error)
{
    review->reviewer->run(sql, review->reviewer->data, fault);
    return !(error_is(*fault, ERROR_CONNECTION) || error_is(*fault, ERROR_CANCELLED)) ||
           fail_with(error, fault);
}

/* A hint is a fragment, so only a name that the engine does not know counts against it. */
static gboolean
check_hint(Review *review, const char *hint, const char *tables, GError **error)
{
    g_autofree char *probe = hint ? hint_probe_new(review->reviewer->dialect, hint, tables) : NULL;
    g_autoptr(GError) fault = NULL;
    const char *name = NULL;
    QueryFault kind;

    if (probe == NULL)
        return TRUE;
    if (!try_statement(review, probe, &fault, error))
        return FALSE;
    kind = fault ? error_fault(fault, &name) : FAULT_OTHER;
    /* A hint may be a formula of other metrics. */
    if (kind == FAULT_UNKNOWN_COLUMN && name != NULL &&
        knowledge_find_metric(review->knowledge, name) != NULL)
        return TRUE;
    if (kind == FAULT_UNKNOWN_TABLE || kind == FAULT_UNKNOWN_COLUMN)
        add_finding(review, line_of(review, hint), ERROR_CONFIG, error_hint(fault), "sql_hint: %s",
                    fault->message);
    return TRUE;
}

static void
check_aliases(Review *review, const Metric *metric)
{
    g_autoptr(GPtrArray) names = metric_list_names(metric);

    for (guint i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        g_autofree char *key = phrase_key(name);
        const GPtrArray *named = phrases_get(review->knowledge->names, key);
        const Metric *first = named->pdata[0];
        g_autofree char *where =
            first->line ? g_strdup_printf("line %zu", first->line) : g_strdup("dbt");

        if (*key == '\0')
            add_finding(review, line_of(review, name), ERROR_WARNING, "Use letters or digits.",
                        "no question can name \"%s\"", name);
        else if (first != metric)
            add_finding(review, line_of(review, name), ERROR_CONFIG,
                        "Keep it on one of them, or make them two readings of one metric.",
                        "\"%s\" of metric \"%s\" clashes with metric \"%s\" (%s)", name,
                        metric->name, first->name, where);
    }
}

static void
check_cues(Review *review, const Metric *metric, const Reading *reading, GHashTable *owners)
{
    if (reading->cues[0] == NULL && reading->marks[0] == NULL)
        add_finding(review, metric->line, ERROR_WARNING,
                    "List the metric's \"readings\", each with \"cues\".",
                    "no words tell the reading \"%s\" from the others, so askdb will ask",
                    reading->label);
    for (char **cue = reading->cues; *cue != NULL; cue++) {
        char *key = phrase_key(*cue);
        const Reading *owner = g_hash_table_lookup(owners, key);

        g_hash_table_insert(owners, key, (void *)reading);
        if (owner != NULL && owner != reading)
            add_finding(review, line_of(review, *cue), ERROR_CONFIG, "Keep it on one of them.",
                        "cue \"%s\" clashes with the reading \"%s\"", *cue, owner->label);
    }
}

static gboolean
check_metric(Review *review, Metric *metric, GError **error)
{
    g_autoptr(GHashTable) owners = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GString) tables = g_string_new(NULL);
    gboolean are_all_known = TRUE;

    check_aliases(review, metric);
    if (metric->line == 0)
        return TRUE;
    for (char **name = metric->tables; *name != NULL; name++) {
        const Table *table = check_table(review, *name, line_of(review, *name));

        are_all_known = are_all_known && table != NULL;
        if (table == NULL)
            continue;
        g_string_append(tables, tables->len > 0 ? ", " : "");
        if (table->needs_schema) {
            sql_append_name(tables, review->reviewer->dialect, table->schema);
            g_string_append_c(tables, '.');
        }
        sql_append_name(tables, review->reviewer->dialect, table->name);
    }
    if (!are_all_known)
        g_string_truncate(tables, 0);
    knowledge_prepare_metric(review->knowledge, metric);
    for (guint i = 0; i < metric->readings->len; i++) {
        const Reading *reading = metric->readings->pdata[i];

        check_cues(review, metric, reading, owners);
        /* A derived reading only repeats the metric's hint. */
        if (line_of(review, reading->sql_hint) != 0 &&
            !check_hint(review, reading->sql_hint, tables->str, error))
            return FALSE;
    }
    return check_hint(review, metric->sql_hint, tables->str, error);
}

static gboolean
check_verified(Review *review, const Verified *verified, GError **error)
{
    const VerifiedQuery *query = &verified->query;
    const VerifiedQuery *in_force =
        knowledge_find_verified((Knowledge *)review->knowledge, query->question);
    g_autoptr(GError) fault = NULL;

    if (in_force != query && in_force->line != 0)
        add_finding(review, query->line, ERROR_CONFIG, "Keep one of the two.",
                    "verified query \"%s\" has the same question as the one on line %zu",
                    query->name, in_force->line);
    if (!try_statement(review, query->sql, &fault, error))
        return FALSE;
    if (fault != NULL)
        add_finding(review, verified->sql_line, (ErrorCode)fault->code, error_hint(fault),
                    "verified query \"%s\" does not run: %s", query->name, fault->message);
    return TRUE;
}

static gboolean
check_all(Review *review, GError **error)
{
    Knowledge *knowledge = (Knowledge *)review->knowledge;
    g_autoptr(GPtrArray) verified = g_ptr_array_new();

    for (guint i = 0; i < knowledge->tables->len; i++)
        check_note(review, knowledge->tables->pdata[i]);
    for (guint i = 0; i < knowledge->joins->len; i++) {
        const Join *join = knowledge->joins->pdata[i];

        check_join_side(review, join->table, join->columns);
        check_join_side(review, join->target, join->target_columns);
    }
    for (guint i = 0; i < knowledge->metrics->len; i++) {
        if (!check_metric(review, knowledge->metrics->pdata[i], error))
            return FALSE;
    }
    pthread_mutex_lock(&knowledge->lock);
    g_ptr_array_extend(verified, knowledge->verified, NULL, NULL);
    pthread_mutex_unlock(&knowledge->lock);
    for (guint i = 0; i < verified->len; i++) {
        const Verified *each = verified->pdata[i];

        /* One that was saved since the file was read has just run. */
        if (each->query.line != 0 && !check_verified(review, each, error))
            return FALSE;
    }
    return TRUE;
}

static int
compare_findings(const void *first, const void *second)
{
    const size_t a = ((const Finding *)first)->line;
    const size_t b = ((const Finding *)second)->line;

    return (a > b) - (a < b);
}

static void
finding_clear(void *finding)
{
    g_error_free(((Finding *)finding)->problem);
}

gboolean
knowledge_review(const Knowledge *knowledge, const Reviewer *reviewer, GError **error)
{
    g_autoptr(GHashTable) tables = table_index_new(reviewer->schema);
    g_autoptr(GArray) findings = g_array_new(FALSE, FALSE, sizeof(Finding));
    g_autofree char *path = g_filename_display_name(knowledge->path);

    g_array_set_clear_func(findings, finding_clear);
    if (!check_all(&(Review){knowledge, reviewer, tables, findings}, error))
        return FALSE;
    g_array_sort(findings, compare_findings);
    for (guint i = 0; i < findings->len; i++) {
        const Finding *finding = &g_array_index(findings, Finding, i);
        g_autofree char *place = finding->line != 0 ? g_strdup_printf("%s:%zu", path, finding->line)
                                                    : g_filename_display_name(knowledge->dbt_path);

        reviewer->report(place, finding->problem, reviewer->data);
    }
    return TRUE;
}
