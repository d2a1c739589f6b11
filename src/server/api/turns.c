/* turns.c: what is done with one stored answer: verify, run again, export, draw and retrace. */
#include "agent/agent.h"
#include "record/trace_files.h"
#include "server/api/handlers.h"
#include "server/monitor.h"
#include "server/sign_in/accounts.h"
#include "store/history.h"

/* The one that the path names, or else the last. On NULL it has replied. */
static AskdbQuery *
read_turn(Request *request)
{
    g_autoptr(AskdbStore) store = request_store(request);
    g_autoptr(GError) cause = NULL;
    g_autoptr(AskdbQuery) turn = history_read_turn(store, request_text(request, "conversation"),
                                                   parameter_integer(request, "turn", 0), &cause);

    if (turn == NULL)
        respond_error(request, cause);
    else if (result_is_empty(turn))
        respond_problem(request, HTTP_NOT_FOUND, "not_found", "/api/v1/conversations lists yours.",
                        "there is no such conversation, or no such turn in it");
    else
        return g_steal_pointer(&turn);
    return NULL;
}

static const char *
turn_text(const AskdbQuery *turn, size_t column)
{
    return askdb_query_value_text(turn, 0, column);
}

static AskdbAnswer *
answer_of(const AskdbQuery *turn)
{
    return turn ? askdb_answer_from_json(turn_text(turn, TURN_ANSWER)) : NULL;
}

/* @memory is NULL for a turn that failed. */
static gboolean
check_verifiable(Request *request, const Session *session, const json_t *memory)
{
    const char *which = request_text(request, "turn") ? "that" : "the last";

    if (memory == NULL)
        return respond_problem(request, HTTP_BAD_REQUEST, "config", "Ask it again first.",
                               "%s question failed", which);
    return g_str_equal(member_text(memory, "rules"), session->askdb->rules) ||
           respond_problem(request, HTTP_CONFLICT, "other_database",
                           "Ask it again, of the server's own database.",
                           "%s question was asked of another database, or under other rules",
                           which);
}

static void
save_verified(Request *request, const Session *session, const AskdbQuery *turn)
{
    const char *stored = turn_text(turn, TURN_MEMORY);
    const char *given = request_text(request, "question");
    g_autoptr(json_t) memory = stored ? json_loads(stored, 0, NULL) : NULL;
    g_autofree char *question = g_strstrip(g_strdup(given ? given : ""));
    g_autoptr(GError) cause = NULL;
    g_autofree char *path = NULL;

    if (!check_verifiable(request, session, memory))
        return;
    path = agent_verify(session->askdb, memory, question, &cause);
    if (path == NULL) {
        respond_error(request, cause);
        return;
    }
    monitor_log(request->server->monitor, "verified",
                json_pack("{ss ss ss}", "request_id", request->id, "user", request->user,
                          "conversation", request_text(request, "conversation")));
    respond_empty(request, HTTP_NO_CONTENT);
}

void
api_verify(Request *request)
{
    g_autoptr(AskdbQuery) turn = NULL;
    g_autoptr(Session) session = NULL;

    if (!accounts_may_verify(request)) {
        respond_problem(request, HTTP_FORBIDDEN, "forbidden", "The operator says who may.",
                        "you may not mark answers as verified");
        return;
    }
    turn = read_turn(request);
    session = turn ? session_take(request, NULL) : NULL;
    if (session != NULL)
        save_verified(request, session, turn);
}

static void
emit_rerun(GString *json, const Request *request, const Session *session, const AskdbQuery *before)
{
    g_autoptr(AskdbError) error = NULL;
    g_autoptr(AskdbQuery) now = server_run_sql(request, session, before->sql, &error);
    g_autoptr(AskdbQuery) changes = now ? askdb_query_changes(before, now) : NULL;

    emit_separator(json);
    emit_outcome(g_string_append_c(json, '{'), now, error);
    emit_key(json, "changes");
    if (changes != NULL)
        result_append_json(json, changes);
    g_string_append(json, changes ? "}" : "null}");
}

void
api_rerun_turn(Request *request)
{
    g_autoptr(AskdbQuery) turn = read_turn(request);
    g_autoptr(AskdbAnswer) answer = answer_of(turn);
    g_autoptr(Session) session =
        turn ? session_take(request, request_text(request, "session_id")) : NULL;
    GString *json;

    if (session == NULL)
        return;
    if (!g_str_equal(turn_text(turn, TURN_DATABASE), askdb_database_name(session->askdb))) {
        respond_problem(request, HTTP_CONFLICT, "other_database",
                        "Give the session_id of the database that the turn names.",
                        "that question was asked of another database");
        return;
    }
    json = g_string_new("{\"reruns\":[");
    for (size_t i = 0; i < askdb_answer_query_count(answer); i++)
        emit_rerun(json, request, session, askdb_answer_query(answer, i));
    respond_object(request, g_string_append_c(json, ']'));
}

/* The one that the request names, or else the last. On NULL it has replied. */
static const AskdbQuery *
choose_result(Request *request, const AskdbAnswer *answer)
{
    const gint64 count = (gint64)askdb_answer_query_count(answer);
    const gint64 index = parameter_integer(request, "query", count - 1);

    if (index >= 0 && index < count)
        return askdb_answer_query(answer, (size_t)index);
    respond_problem(request, HTTP_NOT_FOUND, "not_found",
                    "\"query\" is an index into the answer's queries, from 0.",
                    "that answer has no such result");
    return NULL;
}

void
api_export_turn(Request *request)
{
    g_autoptr(AskdbQuery) turn = read_turn(request);
    g_autoptr(AskdbAnswer) answer = answer_of(turn);
    const AskdbQuery *result = answer ? choose_result(request, answer) : NULL;

    if (result != NULL)
        respond_export(request, result);
}

void
api_chart_turn(Request *request)
{
    g_autoptr(AskdbQuery) turn = read_turn(request);
    g_autoptr(AskdbAnswer) answer = answer_of(turn);
    const AskdbQuery *result = answer ? choose_result(request, answer) : NULL;
    GString *json;

    if (result == NULL)
        return;
    json = g_string_new("{");
    emit_chart(json, request, result, answer->question);
    respond_object(request, json);
}

/* What a trace that began at @time would be called; "" for NULL. Names sort by time. */
static char *
trace_name_at(const Request *request, const char *time)
{
    g_autoptr(GDateTime) moment = time ? g_date_time_new_from_iso8601(time, NULL) : NULL;

    return moment ? trace_name(moment, request->user, request_text(request, "conversation"))
                  : g_strdup("");
}

/* The last to begin before this turn was stored, and after the one before it; or NULL. */
static char *
read_trace(const Request *request, const AskdbQuery *turn)
{
    g_autoptr(GPtrArray) paths = traces_find(request->server->store->trace_folder, request->user,
                                             request_text(request, "conversation"));
    g_autofree char *earliest = trace_name_at(request, turn_text(turn, TURN_PREVIOUS_TIME));
    g_autofree char *latest = trace_name_at(request, turn_text(turn, TURN_TIME));
    char *text = NULL;

    for (guint i = paths->len; text == NULL && i-- > 0;) {
        g_autofree char *name = g_path_get_basename(paths->pdata[i]);

        if (strcmp(name, earliest) > 0 && strcmp(name, latest) <= 0)
            g_file_get_contents(paths->pdata[i], &text, NULL, NULL);
    }
    return text;
}

void
api_get_trace(Request *request)
{
    g_autoptr(AskdbQuery) turn = read_turn(request);
    g_autofree char *text = turn ? read_trace(request, turn) : NULL;
    g_auto(GStrv) lines = text ? g_strsplit(text, "\n", -1) : NULL;
    GString *json;

    if (turn != NULL && text == NULL)
        respond_problem(request, HTTP_NOT_FOUND, "not_found",
                        "Traces may be off, expired, or kept by another replica.",
                        "this server has no trace of that turn");
    if (text == NULL)
        return;
    json = g_string_new("{\"events\":[");
    /* A line may be cut short. The others go as they are, which keeps their numbers' digits. */
    for (char **line = lines; *line != NULL; line++) {
        g_autoptr(json_t) event = json_loads(*line, JSON_DECODE_INT_AS_REAL, NULL);

        if (member_string(event, "type") != NULL) {
            emit_separator(json);
            g_string_append(json, *line);
        }
    }
    respond_object(request, g_string_append_c(json, ']'));
}
