#include "server/connect/opening.h"

#include "base/text.h"
#include "sql/names.h"

#define STORE_TABLES "askdb_conversations askdb_turns askdb_readings askdb_state"

static const char *const OPERATORS_ADVICE[] = {"~/.", "PGOPTIONS", "PG*", "CLICKHOUSE_", NULL};

/* Rules that hide or deny hold for every database. These describe the default one, or lift a
 * rule for it. */
static AskdbConfig *
config_for(const AskdbConfig *operators, const Target *target, GError **error)
{
    static const Setting OF_THE_DEFAULT[] = {SETTING_METRICS,      SETTING_DBT,
                                             SETTING_SHOW_COLUMNS, SETTING_ALLOW_FUNCTIONS,
                                             SETTING_ALLOW_TABLES, SETTING_ALLOW_SCHEMAS};
    g_autoptr(AskdbConfig) config = config_copy(operators);

    for (size_t i = 0; !target->is_default && i < G_N_ELEMENTS(OF_THE_DEFAULT); i++)
        config_set(config, OF_THE_DEFAULT[i], "", SOURCE_USER, NULL);
    return config_set(config, SETTING_DB, target->url, SOURCE_USER, error)
               ? g_steal_pointer(&config)
               : NULL;
}

/* An address does not give away a store behind a pooler, a standby of it, or a backup. */
static gboolean
check_tables(Askdb *askdb, const AskdbCancel *cancel, GError **error)
{
    g_autoptr(AskdbError) problem = NULL;
    AskdbTables *tables = askdb_list_tables(askdb, 0, cancel, &problem);
    gboolean is_store = FALSE;

    if (tables == NULL)
        return fail_with(error, &problem->cause);
    for (size_t i = 0; i < askdb_tables_count(tables); i++)
        is_store = is_store || list_has(STORE_TABLES, askdb_tables_name(tables, i));
    askdb_tables_free(tables);
    return !is_store || fail(error, ERROR_REFUSED, "Name a database of your own.",
                             "cannot connect to a database that holds askdb's own store");
}

Askdb *
opening_open(const Request *request, const Target *target, GError **error)
{
    g_autoptr(AskdbConfig) config = config_for(request->server->config, target, error);
    g_autoptr(AskdbError) problem = NULL;
    Askdb *askdb = config ? askdb_open(config, request->cancel, &problem) : NULL;

    /* The engines' advice on their clients' files and variables is for the operator. */
    if (problem != NULL && text_contains_any(error_hint(problem->cause), OPERATORS_ADVICE))
        error_set_hint(&problem->cause, "Check the URL's user, password and options.");
    if (problem != NULL)
        fail_with(error, &problem->cause);
    if (askdb == NULL || check_tables(askdb, request->cancel, error))
        return askdb;
    askdb_close(askdb);
    return NULL;
}
