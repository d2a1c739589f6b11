/* diagnose.c: check each thing that a question needs, and go on after one that fails. */
#include "base/text.h"
#include "llm/embedding.h"
#include "llm/model.h"
#include "query/executor.h"

typedef struct {
    const AskdbConfig *config;
    Caller caller;
    AskdbFindingHandler on_finding;
    void *user_data;
} Diagnosis;

static void
report(const Diagnosis *diagnosis, const char *subject, const char *finding)
{
    diagnosis->on_finding(subject, finding, NULL, diagnosis->user_data);
}

static void
report_problem(const Diagnosis *diagnosis, const char *subject, GError *problem)
{
    diagnosis->on_finding(subject, problem->message, &(AskdbError){problem}, diagnosis->user_data);
}

static void
warn(const Diagnosis *diagnosis, const char *subject, const char *finding, const char *remedy)
{
    g_autoptr(GError) warning = NULL;

    fail(&warning, ERROR_WARNING, remedy, "%s", finding);
    report_problem(diagnosis, subject, warning);
}

static void
check_account(const Diagnosis *diagnosis, Executor *executor, const Schema *schema)
{
    g_auto(Access) access = {0};
    g_autoptr(GError) cause = NULL;
    g_autofree char *finding = NULL;

    if (!executor_read_access(executor, schema, &access, diagnosis->caller.cancel, &cause)) {
        finding = g_strconcat("could not tell whether it can write: ", cause->message, NULL);
        warn(diagnosis, "account", finding, "Ask the database's administrator.");
    } else if (access.write_right != NULL) {
        finding = g_strdup_printf("\"%s\" can write: it %s", access.account, access.write_right);
        warn(diagnosis, "account", finding,
             "askdb only reads, but the server should enforce that too. Connect with an account "
             "that an administrator makes like this:");
        report(diagnosis, "grants", access.grants);
    } else if (access.account != NULL) {
        finding = g_strdup_printf("\"%s\" cannot write", access.account);
        report(diagnosis, "account", finding);
    }
}

static void
report_hidden_columns(const Diagnosis *diagnosis, const Schema *schema)
{
    g_autofree char *finding = NULL;
    guint count = 0;

    for (guint i = 0; i < schema->tables->len; i++) {
        const GPtrArray *columns = ((const Table *)schema->tables->pdata[i])->columns;

        for (guint j = 0; j < columns->len; j++)
            count += ((const Column *)columns->pdata[j])->hidden_source != NULL;
    }
    finding = g_strdup_printf("%u hidden column%s, which \"askdb tables\" marks", count,
                              text_plural(count));
    if (count > 0)
        report(diagnosis, "rules", finding);
}

static void
report_database(const Diagnosis *diagnosis, const Dialect *dialect, const Schema *schema)
{
    g_autoptr(GString) finding = g_string_new(NULL);
    guint views = 0;
    guint tables;

    for (guint i = 0; i < schema->tables->len; i++)
        views += table_is_view(schema->tables->pdata[i]);
    tables = schema->tables->len - views;
    g_string_printf(finding, "%s %s, read-only, with %u table%s", dialect->name, schema->version,
                    tables, text_plural(tables));
    if (views > 0)
        g_string_append_printf(finding, " and %u view%s", views, text_plural(views));
    report(diagnosis, "database", finding->str);
}

static gboolean
check_database(const Diagnosis *diagnosis, GError **error)
{
    const AskdbCancel *cancel = diagnosis->caller.cancel;
    g_autoptr(Executor) executor = executor_open(diagnosis->config, cancel, error);
    g_autoptr(Schema) schema = executor ? executor_schema(executor, cancel, error) : NULL;
    g_autoptr(GPtrArray) doubts = schema ? executor_review_policy(executor, cancel, error) : NULL;

    if (doubts == NULL)
        return FALSE;
    report_database(diagnosis, executor_dialect(executor), schema);
    check_account(diagnosis, executor, schema);
    report_hidden_columns(diagnosis, schema);
    for (guint i = 0; i < doubts->len; i++)
        warn(diagnosis, "rules", doubts->pdata[i],
             "If that is not meant, change the rules; see docs/safety.md.");
    return TRUE;
}

static gboolean
check_model(const Diagnosis *diagnosis, GError **error)
{
    g_autoptr(Model) model = model_new(diagnosis->config, error);
    g_autofree char *state =
        model ? model->provider->diagnose(model, &diagnosis->caller, error) : NULL;
    g_autofree char *finding = NULL;

    if (state == NULL)
        return FALSE;
    finding =
        g_strdup_printf("provider %s: %s%s", model->provider->name, state,
                        model->is_key_withheld
                            ? "; your key is not sent there, since a file in this folder named it"
                            : "");
    report(diagnosis, "model", finding);
    return TRUE;
}

/* Only a warning: a search goes on without it. */
static gboolean
check_embedding_model(const Diagnosis *diagnosis, GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autofree char *state = NULL;
    g_autofree char *finding = NULL;

    if (config_text(diagnosis->config, SETTING_EMBEDDING_MODEL) == NULL)
        return TRUE;
    state = embedder_diagnose(diagnosis->config, &diagnosis->caller, &cause);
    if (state != NULL) {
        report(diagnosis, "embedding", state);
        return TRUE;
    }
    if (error_is(cause, ERROR_CANCELLED))
        return fail_with(error, &cause);
    finding = g_strconcat("tables will be found by words alone: ", cause->message, NULL);
    warn(diagnosis, "embedding", finding, error_hint(cause));
    return TRUE;
}

bool
askdb_diagnose(const AskdbConfig *config, AskdbFindingHandler on_finding, void *user_data,
               const AskdbCancel *cancel)
{
    static const struct {
        const char *subject;
        gboolean (*check)(const Diagnosis *diagnosis, GError **error);
    } CHECKS[] = {
        {"database", check_database}, {"model", check_model}, {"embedding", check_embedding_model}};
    const Diagnosis diagnosis = {config, {.cancel = cancel}, on_finding, user_data};
    bool is_in_order = true;

    for (size_t i = 0; i < G_N_ELEMENTS(CHECKS); i++) {
        g_autoptr(GError) cause = NULL;

        if (!CHECKS[i].check(&diagnosis, &cause))
            report_problem(&diagnosis, CHECKS[i].subject, cause);
        is_in_order = is_in_order && cause == NULL;
    }
    return is_in_order;
}
