/* querymind.c: a run's events as QueryMind's steps, and its answer as the final object.
 *
 * A question that takes several statements goes through the steps from generate_sql again. */
#include "agent/agent.h"
#include "server/compat/handlers.h"
#include "server/compat/objects.h"
#include "server/compat/plan.h"
#include "server/compat/plotly.h"
#include "server/compat/telling.h"

typedef struct {
    Request *request;
    const Session *session;
    const char *question;
    Step step;       /* the last that began */
    gint64 attempts; /* at the present result */
    char *retry_reason;
} Steps;

static GString *
open_event(Step step, const char *status)
{
    GString *json = g_string_new("{\"type\":\"step\"");

    emit_integer_member(json, "step", step);
    emit_string_member(json, "name", step_name(step));
    emit_string_member(json, "status", status);
    return json;
}

/* With the member @key, unless that is NULL. */
static void
send_status(const Steps *steps, Step step, const char *status, const char *key, const char *text)
{
    GString *json = open_event(step, status);

    if (key != NULL)
        emit_string_member(json, key, text);
    telling_send(steps->request, json);
}

static void
enter(Steps *steps, Step step)
{
    if (steps->step == step)
        return;
    if (steps->step == STEP_SCHEMA)
        send_status(steps, STEP_SCHEMA, "done", NULL, NULL);
    steps->step = step;
    send_status(steps, step, "running", NULL, NULL);
}

static void
start(const char *conversation G_GNUC_UNUSED, void *data)
{
    Steps *steps = data;
    GString *plan = open_event(STEP_PLAN, "done");

    send_status(steps, STEP_PLAN, "running", NULL, NULL);
    plan_emit_outline(plan, steps->question);
    telling_send(steps->request, plan);
    enter(steps, STEP_SCHEMA);
}

/* No event tells that the guard has passed a statement, so it is asked. */
static gboolean
passes_guard(const Steps *steps, const char *sql)
{
    g_autoptr(GError) cause = NULL;

    if (executor_check(steps->session->askdb->executor, sql, steps->request->cancel, &cause) ||
        !telling_is_refusal(cause))
        return TRUE;
    send_status(steps, STEP_VALIDATE, "blocked", "reason", cause->message);
    return FALSE;
}

static void
tell_statement(Steps *steps, const char *sql)
{
    g_autofree char *reason = g_steal_pointer(&steps->retry_reason);

    if (steps->step == STEP_EXECUTE && reason != NULL) {
        GString *json = open_event(STEP_EXECUTE, "retrying");

        emit_integer_member(json, "attempt", steps->attempts++);
        emit_string_member(json, "reason", reason);
        emit_string_member(json, "refined_sql", sql);
        telling_send(steps->request, json);
        passes_guard(steps, sql);
        return;
    }
    enter(steps, STEP_GENERATE);
    send_status(steps, STEP_GENERATE, "done", "sql", sql);
    enter(steps, STEP_VALIDATE);
    steps->attempts = 1;
    if (passes_guard(steps, sql)) {
        send_status(steps, STEP_VALIDATE, "done", NULL, NULL);
        enter(steps, STEP_EXECUTE);
    }
}

static void
tell_rows(Steps *steps, const AskdbQuery *result)
{
    const char *chart_type = plotly_find_type(result, steps->question);
    GString *executed = open_event(STEP_EXECUTE, "done");
    GString *analyzed = open_event(STEP_ANALYZE, "done");

    enter(steps, STEP_EXECUTE);
    emit_integer_member(executed, "rows_returned", (gint64)askdb_query_row_count(result));
    emit_integer_member(executed, "attempts", steps->attempts);
    emit_key(executed, "execution_time_ms");
    emit_double(executed, result->duration_ms);
    telling_send(steps->request, executed);

    enter(steps, STEP_ANALYZE);
    objects_emit_stats(analyzed, result);
    emit_integer_member(analyzed, "row_count", (gint64)askdb_query_row_count(result));
    telling_send(steps->request, analyzed);
    if (chart_type != NULL) {
        enter(steps, STEP_CHART);
        send_status(steps, STEP_CHART, "done", "chart_type", chart_type);
    }
    enter(steps, STEP_ANSWER);
}

static void
tell_success(Steps *steps, const AskdbQuery *result)
{
    if (result != NULL && steps->step != STEP_ANSWER) {
        tell_rows(steps, result);
    } else if (steps->step <= STEP_GENERATE) {
        enter(steps, STEP_GENERATE);
        send_status(steps, STEP_GENERATE, "done", "sql", NULL);
    }
    enter(steps, STEP_ANSWER);
    send_status(steps, STEP_ANSWER, "done", NULL, NULL);
}

static void
tell_failure(Steps *steps, const AskdbAnswer *answer)
{
    const GError *cause = answer->error.cause;
    const gboolean is_spent = error_is(cause, ERROR_BUDGET) || error_is(cause, ERROR_REPEATED);
    g_autofree char *text = telling_of_answer(answer);
    GString *json;

    if (steps->step == STEP_SCHEMA && answer->status != ASKDB_STATUS_FAILED)
        enter(steps, STEP_GENERATE);
    if (steps->step == STEP_EXECUTE && is_spent) {
        json = open_event(STEP_EXECUTE, "max_attempts_reached");
        emit_integer_member(json, "attempts", steps->attempts);
        telling_send(steps->request, json);
    } else if (steps->step != STEP_VALIDATE) {
        send_status(steps, steps->step, "error", "error", text);
    }
}

static void
follow(const AskdbEvent *event, void *data)
{
    Steps *steps = data;
    g_autofree char *sql = telling_find_statement(steps->session, event);

    if (sql != NULL) {
        tell_statement(steps, sql);
    } else if (event->awaits_model && steps->step == STEP_SCHEMA) {
        enter(steps, STEP_GENERATE);
    } else if (event->kind == ASKDB_EVENT_RETRY ||
               (event->kind == ASKDB_EVENT_OBSERVATION && event->error != NULL)) {
        g_free(steps->retry_reason);
        steps->retry_reason = g_strdup(event->error ? event->error->cause->message : event->text);
    } else if (event->kind == ASKDB_EVENT_ROWS) {
        tell_rows(steps, event->query);
    }
}

static char *
write_final(const AskdbAnswer *answer)
{
    const gboolean is_answered = answer->status == ASKDB_STATUS_ANSWERED;
    const AskdbQuery *result = telling_last_query(answer);
    g_autofree char *text = telling_of_answer(answer);
    GString *json = g_string_new("{\"type\":\"final\",\"success\":");

    g_string_append(json, is_answered ? "true" : "false");
    emit_string_member(json, "question", answer->question);
    emit_string_member(json, "answer", answer->status == ASKDB_STATUS_FAILED ? "" : text);
    objects_emit_rows(json, "data", result);
    emit_integer_member(json, "row_count", result ? (gint64)askdb_query_row_count(result) : 0);
    emit_key(json, "execution_time_ms");
    emit_double(json, result ? result->duration_ms : 0);
    emit_string_member(json, "sql", result ? result->sql : NULL);
    plotly_emit_chart(json, result, answer->question);
    objects_emit_stats(json, result);
    emit_string_member(json, "error", is_answered ? NULL : text);
    return g_string_free(g_string_append_c(json, '}'), FALSE);
}

void
querymind_stream(Request *request)
{
    g_autoptr(Session) session = session_take(request, NULL);
    Steps steps = {request, session, request_text(request, "question")};
    const Question question = {steps.question, NULL, start, follow, &steps};
    g_autoptr(AskdbAnswer) answer = session ? server_ask(request, session, &question) : NULL;
    g_autofree char *final = answer ? write_final(answer) : NULL;

    g_free(steps.retry_reason);
    if (answer == NULL)
        return;
    if (answer->status == ASKDB_STATUS_ANSWERED)
        tell_success(&steps, telling_last_query(answer));
    else
        tell_failure(&steps, answer);
    stream_send(request, final);
    stream_send(request, "{\"type\":\"done\"}");
}

void
querymind_analyze(Request *request)
{
    const Question question = {request_text(request, "question")};
    g_autoptr(Session) session = session_take(request, NULL);
    g_autoptr(AskdbAnswer) answer = session ? server_ask(request, session, &question) : NULL;

    if (answer != NULL)
        respond_json_text(request, HTTP_OK, write_final(answer));
}
