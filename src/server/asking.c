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
} Asking;

static void
audit(const Request *request, const Session *session, const char *sql, const AskdbError *error)
{
    monitor_audit(request, askdb_database_name(session->askdb), sql,
                  error ? askdb_error_code(error) : "ran");
}

static void
relay(const AskdbEvent *event, void *data)
{
    const Asking *asking = data;
    const gboolean waits = event->kind == ASKDB_EVENT_APPROVAL && asking->question->can_approve;
    g_autofree char *edit = NULL;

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
    AskdbAnswer *answer;

    if (conversation == NULL)
        respond_error(request, error->cause);
    else if (flight == NULL)
        respond_problem(request, HTTP_CONFLICT, "busy", "Wait for its answer, or cancel it.",
                        "this conversation has a question in hand");
    if (flight == NULL || !limits_begin_question(request))
        return NULL;
    answer = ask_admitted(request, &(Asking){request, session, question, flight}, conversation);
    limits_end_question(request,
                        answer ? answer->usage.input_tokens + answer->usage.output_tokens : 0);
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
    result = askdb_run_sql(session->askdb, sql, request->cancel, error);
    limits_end_statement(request);
    audit(request, session, sql, result ? NULL : *error);
    return result;
}
