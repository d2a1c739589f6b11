#include "server/asking.h"

#include "agent/agent.h"
#include "server/flights.h"
#include "server/monitor.h"
#include "server/state/limits.h"
#include "server/state/recent.h"

typedef struct {
    const Request *request;
    const Session *session;
    const Question *question;
    Flight *flight;
    gint64 awaited_tokens;    /* an estimate, of the model call that has not ended */
    gint64 unreported_tokens; /* likewise, of those that ended without the provider's count */
} Asking;

static void
audit(const Request *request, const Session *session, const char *sql, const AskdbError *error)
{
    monitor_audit(request, askdb_database_name(session->askdb), sql,
                  error ? askdb_error_code(error) : "ran");
}

static void
audit_start(const Request *request, const Session *session, const char *sql)
{
    monitor_audit_start(request, askdb_database_name(session->askdb), sql);
}

static void
follow_tokens(Asking *asking, const AskdbEvent *event)
{
    if (event->awaits_model)
        asking->awaited_tokens = (gint64)event->prompt_tokens;
    if (event->kind != ASKDB_EVENT_USAGE)
        return;
    if (event->usage.input_tokens == 0)
        asking->unreported_tokens += asking->awaited_tokens;
    asking->awaited_tokens = 0;
}

/* A provider bills the prompt of a cancelled call too. One that it failed costs the user nothing.
 */
static gint64
spent_tokens(const Asking *asking, const AskdbAnswer *answer)
{
    return answer->usage.input_tokens + answer->usage.output_tokens + asking->unreported_tokens +
           (error_is(answer->error.cause, ERROR_CANCELLED) ? asking->awaited_tokens : 0);
}

static void
relay(const AskdbEvent *event, void *data)
{
    Asking *asking = data;
    const gboolean waits = event->kind == ASKDB_EVENT_APPROVAL && asking->question->can_approve;
    g_autofree char *edit = NULL;

    follow_tokens(asking, event);
    if (event->next_sql != NULL)
        audit_start(asking->request, asking->session, event->next_sql);
    if (event->kind == ASKDB_EVENT_STATEMENT) {
        audit(asking->request, asking->session, event->text, event->error);
        return;
    }
    if (waits)
        flight_expect_approval(asking->flight);
    if (asking->question->on_event != NULL)
        asking->question->on_event(event, asking->question->data);
    if (waits && flight_await_approval(asking->flight, &edit))
        askdb_event_approve(event, edit);
}

static AskdbAnswer *
ask_admitted(Request *request, Asking *asking, AskdbConversation *conversation)
{
    const Question *question = asking->question;
    g_autoptr(GError) cause = NULL;
    AskdbAnswer *answer;

    if (question->conversation != NULL && !recent_load(request, conversation, &cause)) {
        respond_error(request, cause);
        return NULL;
    }
    if (question->on_start != NULL)
        question->on_start(askdb_conversation_id(conversation), question->data);
    conversation->is_passing = question->is_passing;
    answer = question->rows ? agent_word_rows(asking->session->askdb, conversation, question->text,
                                              g_steal_pointer(question->rows),
                                              &(Caller){relay, asking, request->cancel})
                            : askdb_ask(asking->session->askdb, conversation, question->text, relay,
                                        asking, request->cancel);
    recent_save(request, conversation);
    monitor_count_answer(request->server->monitor, answer);
    return answer;
}

AskdbAnswer *
server_ask(Request *request, const Session *session, const Question *question)
{
    g_autoptr(AskdbStore) store = request_store(request);
    g_autoptr(AskdbError) error = NULL;
    g_autoptr(AskdbConversation) conversation =
        askdb_conversation_open(store, question->conversation, &error);
    g_autoptr(Flight) flight =
        conversation ? flight_begin(request, askdb_conversation_id(conversation)) : NULL;
    Asking asking = {request, session, question, flight};
    AskdbAnswer *answer;

    if (conversation == NULL)
        respond_error(request, error->cause);
    else if (flight == NULL)
        respond_problem(request, HTTP_CONFLICT, "busy", "Wait for its answer, or cancel it.",
                        "this conversation has a question in hand");
    if (flight == NULL || !limits_begin_question(request))
        return NULL;
    answer = ask_admitted(request, &asking, conversation);
    limits_end_question(request, answer ? spent_tokens(&asking, answer) : 0);
    return answer;
}

AskdbQuery *
server_run_sql(const Request *request, const Session *session, const char *sql, AskdbError **error)
{
    g_autoptr(GError) cause = NULL;
    AskdbQuery *result;

    if (!limits_begin_statement(request, &cause)) {
        error_export(cause, error);
        return NULL;
    }
    audit_start(request, session, sql);
    result = askdb_run_sql(session->askdb, sql, request->cancel, error);
    limits_end_statement(request);
    audit(request, session, sql, result ? NULL : *error);
    return result;
}
