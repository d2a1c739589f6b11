/* metrics.c: the public side of the metrics file. */
#include "agent/agent.h"
#include "knowledge/review.h"
#include "knowledge/starting.h"

typedef struct {
    Executor *executor;
    const AskdbCancel *cancel;
    AskdbFindingHandler on_finding;
    void *user_data;
    bool is_in_order;
} Check;

static gboolean
run_statement(const char *sql, void *data, GError **error)
{
    const Check *check = data;
    g_autoptr(AskdbQuery) result = executor_run(check->executor, sql, check->cancel, error);

    return result != NULL;
}

static void
report_problem(const char *place, GError *problem, void *data)
{
    Check *check = data;

    check->is_in_order = check->is_in_order && error_is(problem, ERROR_WARNING);
    if (check->on_finding != NULL)
        check->on_finding(place, problem->message, &(AskdbError){problem}, check->user_data);
}

bool
askdb_check_metrics(Askdb *askdb, AskdbFindingHandler on_finding, void *user_data,
                    const AskdbCancel *cancel, AskdbError **error)
{
    Check check = {askdb->executor, cancel, on_finding, user_data, true};
    g_autoptr(GError) cause = NULL;
    g_autoptr(Schema) schema = NULL;

    if (config_text(askdb->config, SETTING_METRICS) == NULL &&
        config_text(askdb->config, SETTING_DBT) == NULL)
        fail(&cause, ERROR_CONFIG, "Name one with --metrics, or write one with \"askdb init\".",
             "there is no " DEFAULT_METRICS_PATH " to check");
    else
        schema = executor_schema(askdb->executor, cancel, &cause);
    if (schema == NULL || !knowledge_review(executor_knowledge(askdb->executor),
                                            &(Reviewer){schema, executor_dialect(askdb->executor),
                                                        run_statement, report_problem, &check},
                                            &cause))
        return error_export(cause, error);
    return check.is_in_order;
}

static gboolean
write_starting(const AskdbConfig *config, const char *path, const AskdbCancel *cancel,
               GError **error)
{
    g_autoptr(AskdbConfig) without_file = config_copy(config);
    g_autoptr(Executor) executor = NULL;
    g_autoptr(Schema) schema = NULL;

    if (config_text(config, SETTING_DB) != NULL && !g_file_test(path, G_FILE_TEST_EXISTS)) {
        config_set(without_file, SETTING_METRICS, "", SOURCE_USER, NULL);
        executor = executor_open(without_file, cancel, error);
        schema = executor ? executor_schema(executor, cancel, error) : NULL;
        if (schema == NULL)
            return FALSE;
    }
    return knowledge_write_starting(path, schema, error);
}

char *
askdb_write_starting_metrics(const AskdbConfig *config, const AskdbCancel *cancel,
                             AskdbError **error)
{
    const char *named = config_text(config, SETTING_METRICS);
    const char *path = named ? named : DEFAULT_METRICS_PATH;
    g_autoptr(GError) cause = NULL;

    if (write_starting(config, path, cancel, &cause))
        return g_strdup(path);
    error_export(cause, error);
    return NULL;
}
