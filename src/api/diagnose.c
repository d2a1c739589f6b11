/* diagnose.c: check each thing that a question needs, and go on after one that fails. */
#include "base/text.h"
#include "llm/model.h"
#include "query/executor.h"

static char *
check_database(const AskdbConfig *config, const Caller *caller, GError **error)
{
    g_autoptr(Executor) executor = executor_open(config, caller->cancel, error);
    g_autoptr(Schema) schema = executor ? executor_schema(executor, caller->cancel, error) : NULL;

    if (schema == NULL)
        return NULL;
    return g_strdup_printf("%s %s, read-only, with %u table%s", executor_dialect(executor)->name,
                           schema->version, schema->tables->len, text_plural(schema->tables->len));
}

static char *
check_model(const AskdbConfig *config, const Caller *caller, GError **error)
{
    g_autoptr(Model) model = model_new(config, error);
    g_autoptr(Http) http = http_new(caller);
    g_autofree char *finding = model ? model->provider->diagnose(model, http, error) : NULL;

    if (finding == NULL)
        return NULL;
    return g_strdup_printf(
        "provider %s: %s%s", model->provider->name, finding,
        model->is_key_withheld
            ? "; your key is not sent there, since a file in this folder named it"
            : "");
}

bool
askdb_diagnose(const AskdbConfig *config, AskdbFindingHandler on_finding, void *user_data,
               const AskdbCancel *cancel)
{
    static const struct {
        const char *subject;
        char *(*check)(const AskdbConfig *config, const Caller *caller, GError **error);
    } CHECKS[] = {{"database", check_database}, {"model", check_model}};
    const Caller caller = {.cancel = cancel};
    bool is_in_order = true;

    for (size_t i = 0; i < G_N_ELEMENTS(CHECKS); i++) {
        g_autoptr(GError) cause = NULL;
        g_autofree char *finding = CHECKS[i].check(config, &caller, &cause);

        on_finding(CHECKS[i].subject, cause ? cause->message : finding,
                   cause ? &(AskdbError){cause} : NULL, user_data);
        is_in_order = is_in_order && cause == NULL;
    }
    return is_in_order;
}
