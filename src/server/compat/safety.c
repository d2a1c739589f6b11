#include "server/compat/safety.h"

#include "agent/agent.h"
#include "base/text.h"
#include "server/asking.h"
#include "sql/lexer.h"
#include "sql/rules.h"

gboolean
safety_is_refusal(const GError *error)
{
    return error_is(error, ERROR_REFUSED) || error_is(error, ERROR_REFUSED_WRITE);
}

/* An engine's authorizer speaks only while it compiles a statement, which is all EXPLAIN does. */
static gboolean
ask_authorizer(const Askdb *askdb, const char *sql, const AskdbCancel *cancel, GError **error)
{
    const Token first = lex_code(executor_dialect(askdb->executor), sql);
    g_autofree char *explain =
        g_strconcat(token_is_word(first, "EXPLAIN") ? "" : "EXPLAIN QUERY PLAN ", sql, NULL);
    g_autoptr(GError) cause = NULL;
    g_autoptr(AskdbQuery) plan = executor_probe(
        askdb->executor, explain, 1, config_number(askdb->config, SETTING_TIMEOUT), cancel, &cause);
    const char *name = NULL;

    return plan != NULL ||
           (error_is(cause, ERROR_QUERY) && error_fault(cause, &name) != FAULT_SYNTAX) ||
           fail_with(error, &cause);
}

/* Except about a pragma that is read as a table, which is compiled when its first row is read. */
static gboolean
try_pragma(const Request *request, const Session *session, const char *sql, GError **error)
{
    g_autoptr(AskdbError) problem = NULL;
    g_autoptr(AskdbQuery) result = server_run_sql(request, session, sql, &problem);

    if (result != NULL || !safety_is_refusal(problem->cause))
        return TRUE;
    g_propagate_error(error, g_error_copy(problem->cause));
    return FALSE;
}

gboolean
safety_check(const Request *request, const Session *session, const char *sql, GError **error)
{
    Executor *executor = session->askdb->executor;

    if (!executor_check(executor, sql, request->cancel, error))
        return FALSE;
    return !executor_dialect(executor)->rules->has_authorizer ||
           (ask_authorizer(session->askdb, sql, request->cancel, error) &&
            (!text_contains_ignoring_case(sql, "pragma_") ||
             try_pragma(request, session, sql, error)));
}
