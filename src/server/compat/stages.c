/* stages.c: QueryMind's stages, each run alone with the part of askdb that does its job. */
#include "agent/agent.h"
#include "base/text.h"
#include "catalog/layout.h"
#include "checks/checks.h"
#include "server/compat/draft.h"
#include "server/compat/handlers.h"
#include "server/compat/objects.h"
#include "server/compat/plan.h"
#include "server/compat/plotly.h"
#include "server/compat/telling.h"

#define MAX_QUOTED_CHARACTERS 2000

static GString *
open_output(const char *agent)
{
    GString *json = g_string_new("{");

    emit_string_member(json, "agent", agent);
    return g_string_append(json, ",\"status\":\"done\",\"output\":{");
}

/* Takes @json, from open_output(). */
static void
respond_output(Request *request, GString *json)
{
    respond_json_text(request, HTTP_OK, g_string_free(g_string_append(json, "}}"), FALSE));
}

/* Takes @text. With NULL, the request has its reply already. */
static void
respond_text(Request *request, const char *agent, const char *key, char *text)
{
    GString *json;

    if (text == NULL)
        return;
    json = open_output(agent);
    emit_string_member(json, key, text);
    respond_output(request, json);
    g_free(text);
}

/* On NULL it has replied. */
static AskdbQuery *
read_data(Request *request)
{
    AskdbQuery *rows = objects_read(json_object_get(request->json, "data"));

    if (rows == NULL)
        respond_invalid(request, "body", "data",
                        "has more than " G_STRINGIFY(MAX_GIVEN_COLUMNS) " columns or " G_STRINGIFY(
                            MAX_GIVEN_CELLS) " cells");
    return rows;
}

/* As against the fault of the database, or of the connection to it. */
static gboolean
is_fault_of_statement(const GError *error)
{
    return telling_is_refusal(error) || error_is(error, ERROR_QUERY) ||
           error_is(error, ERROR_TIMEOUT) || error_is(error, ERROR_COST);
}

void
stage_planner(Request *request)
{
    const char *question = request_text(request, "question");
    GString *json = g_string_append(open_output("Planner"), "\"plan\":{");

    emit_string_member(json, "question", question);
    plan_emit_outline(json, question);
    plan_emit_steps(json, question);
    respond_output(request, g_string_append_c(json, '}'));
}

void
stage_schema(Request *request)
{
    g_autoptr(Session) session = session_take(request, NULL);
    Executor *executor = session ? session->askdb->executor : NULL;
    g_autoptr(GError) cause = NULL;
    g_autoptr(Schema) schema = session ? executor_schema(executor, request->cancel, &cause) : NULL;

    if (schema != NULL)
        respond_text(request, "Schema", "schema",
                     layout_schema(schema, executor_dialect(executor), DETAIL_NOTES));
    else if (cause != NULL)
        respond_error(request, cause);
}

void
stage_sql(Request *request)
{
    g_autoptr(Session) session = session_take(request, NULL);

    if (session != NULL)
        respond_text(request, "SQL Agent", "sql",
                     draft_sql(request, session, request_text(request, "question")));
}

void
stage_safety(Request *request)
{
    g_autoptr(Session) session = session_take(request, NULL);
    g_autoptr(GError) cause = NULL;
    GString *json;

    if (session == NULL)
        return;
    if (!executor_check(session->askdb->executor, request_text(request, "sql"), request->cancel,
                        &cause) &&
        !is_fault_of_statement(cause)) {
        respond_error(request, cause);
        return;
    }
    json = open_output("SQL Safety");
    emit_boolean_member(json, "passed", cause == NULL);
    emit_string_member(json, "reason", cause ? cause->message : "OK");
    respond_output(request, json);
}

void
stage_execute(Request *request)
{
    g_autoptr(Session) session = session_take(request, NULL);
    g_autoptr(AskdbError) problem = NULL;
    g_autoptr(AskdbQuery) result =
        session ? server_run_sql(request, session, request_text(request, "sql"), &problem) : NULL;
    GString *json;

    if (problem != NULL)
        respond_error(request, problem->cause);
    if (result == NULL)
        return;
    json = open_output("SQL Executor");
    objects_emit_rows(json, "data", result);
    emit_integer_member(json, "row_count", (gint64)askdb_query_row_count(result));
    emit_key(json, "execution_time_ms");
    emit_double(json, result->duration_ms);
    if (result->truncation != NULL)
        warnings_add(result->warnings, "truncated", "%s", result->truncation);
    if (result->warnings->len > 0)
        warnings_append_json(json, result->warnings);
    respond_output(request, json);
}

void
stage_analyst(Request *request)
{
    g_autoptr(AskdbQuery) rows = read_data(request);
    GString *json;

    if (rows == NULL)
        return;
    json = g_string_append(open_output("Analyst"), "\"analysis\":{");
    emit_boolean_member(json, "has_data", !result_is_empty(rows));
    emit_integer_member(json, "row_count", (gint64)askdb_query_row_count(rows));
    objects_emit_stats(json, rows);
    objects_emit_first_row(json, "top_row", rows);
    respond_output(request, g_string_append_c(json, '}'));
}

void
stage_chart(Request *request)
{
    g_autoptr(AskdbQuery) rows = read_data(request);
    GString *json;

    if (rows == NULL)
        return;
    json = open_output("Chart Agent");
    plotly_emit_chart(json, rows, request_text(request, "question"));
    respond_output(request, json);
}

void
stage_answer(Request *request)
{
    g_autoptr(AskdbQuery) rows = read_data(request);
    g_autoptr(Session) session = rows ? session_take(request, NULL) : NULL;
    const Question question = {request_text(request, "question"), .is_passing = TRUE,
                               .rows = &rows};
    g_autoptr(AskdbAnswer) answer = session ? server_ask(request, session, &question) : NULL;

    if (answer != NULL && answer->error.cause != NULL)
        respond_error(request, answer->error.cause);
    else if (answer != NULL)
        respond_text(request, "Answer Agent", "answer", telling_of_answer(answer));
}

/* The client's error; or else that of the statement, or the fault that a check finds in it. NULL
 * when there is none, and when it has replied. */
static char *
find_fault(Request *request, const Session *session)
{
    const char *told = member_text(request->json, "error");
    g_autoptr(AskdbError) problem = NULL;
    g_autoptr(AskdbQuery) result = NULL;

    if (!text_is_blank(told))
        return g_strdup(told);
    result = server_run_sql(request, session, request_text(request, "sql"), &problem);
    if (result == NULL && is_fault_of_statement(problem->cause))
        return telling_of_error(problem->cause);
    if (result == NULL)
        respond_error(request, problem->cause);
    for (size_t i = 0; result != NULL && askdb_query_warning_code(result, i) != NULL; i++) {
        if (check_is_fault(askdb_query_warning_code(result, i)))
            return g_strdup(askdb_query_warning_message(result, i));
    }
    return NULL;
}

/* A fault's text may quote stored values. */
static char *
refine(Request *request, const Session *session, const char *fault)
{
    const gboolean may_quote = config_is(session->askdb->config, SETTING_MODEL_SEES, "results");
    g_autofree char *sql = text_clip(request_text(request, "sql"), MAX_QUOTED_CHARACTERS);
    g_autofree char *reason = text_clip(may_quote ? fault : "", MAX_QUOTED_CHARACTERS);
    g_autofree char *question = g_strdup_printf("%s\n\nThis SQL for it went wrong:\n%s\n%s",
                                                request_text(request, "question"), sql, reason);

    return draft_sql(request, session, question);
}

void
stage_reflection(Request *request)
{
    g_autoptr(Session) session = session_take(request, NULL);
    g_autofree char *fault = session ? find_fault(request, session) : NULL;
    const gboolean may_retry = member_integer(request->json, "attempt") <=
                               (gint64)config_count(request->server->config, SETTING_MAX_REPAIRS);
    g_autofree char *refined = fault && may_retry ? refine(request, session, fault) : NULL;
    g_autofree char *reason = g_strconcat(fault && !may_retry ? "max_repairs is used up: " : "",
                                          fault ? fault : "OK", NULL);
    GString *json;

    if (request->status != 0)
        return;
    json = open_output("SQL Reflection");
    emit_boolean_member(json, "needs_retry", refined != NULL);
    emit_string_member(json, "reason", reason);
    emit_string_member(json, "refined_sql", refined);
    respond_output(request, json);
}
