/* data_analyst.c: an answer as Data Analyst's report. Its session is askdb's conversation. */
#include "server/compat/handlers.h"
#include "server/compat/telling.h"

static const char *const STATUSES[] = {
    [ASKDB_STATUS_ANSWERED] = "done",
    [ASKDB_STATUS_CLARIFY] = "awaiting_user",
    [ASKDB_STATUS_DECLINED] = "failed",
    [ASKDB_STATUS_FAILED] = "failed",
};

static void
emit_note(GString *json, const AskdbAnswer *answer)
{
    g_autoptr(GString) note = g_string_new(NULL);

    for (guint i = 0; i < answer->assumptions->len; i++)
        g_string_append(g_string_append(note, i > 0 ? " " : ""), answer->assumptions->pdata[i]);
    telling_append_caveats(note, answer);
    emit_string_member(json, "assumption_note", note->len > 0 ? note->str : NULL);
}

static void
emit_cards(GString *json, const GPtrArray *options)
{
    emit_key(json, "option_cards");
    g_string_append(json, options->len > 0 ? "[" : "null");
    for (guint i = 0; i < options->len; i++) {
        emit_separator(json);
        emit_string_member(g_string_append_c(json, '{'), "label", options->pdata[i]);
        g_string_append(json, i + 1 < options->len ? "}" : "}]");
    }
}

static void
emit_sub_query(GString *json, const AskdbQuery *result, const char *question)
{
    emit_separator(json);
    emit_string_member(g_string_append_c(json, '{'), "intent",
                       result->intent ? result->intent : question);
    emit_string_member(json, "sql", result->sql);
    g_string_append(json, ",\"columns\":[");
    for (size_t column = 0; column < askdb_query_column_count(result); column++) {
        emit_separator(json);
        emit_string(json, askdb_query_column_name(result, column));
    }
    g_string_append(json, "],\"rows\":[");
    for (size_t row = 0; row < askdb_query_row_count(result); row++) {
        g_string_append(json, row > 0 ? ",[" : "[");
        for (size_t column = 0; column < askdb_query_column_count(result); column++)
            value_append_json(json, result_value(result, row, column));
        g_string_append_c(json, ']');
    }
    emit_integer_member(g_string_append_c(json, ']'), "row_count",
                        (gint64)askdb_query_row_count(result));
    g_string_append_c(json, '}');
}

static char *
write_report(const AskdbAnswer *answer, gboolean shows_queries)
{
    const gboolean is_asking = answer->status == ASKDB_STATUS_CLARIFY;
    g_autofree char *text = answer->status == ASKDB_STATUS_FAILED
                                ? telling_of_error(answer->error.cause)
                                : g_strdup(answer->text->str);
    GString *json = g_string_new("{");

    emit_string_member(json, "session_id", answer->conversation);
    emit_string_member(json, "status", STATUSES[answer->status]);
    emit_string_member(json, "final_report", is_asking ? NULL : text);
    emit_note(json, answer);
    emit_string_member(json, "clarification_request", is_asking ? text : NULL);
    emit_cards(json, answer->options);
    if (shows_queries) {
        g_string_append(json, ",\"sub_queries\":[");
        for (guint i = 0; i < answer->queries->len; i++)
            emit_sub_query(json, answer->queries->pdata[i], answer->question);
        g_string_append_c(json, ']');
    }
    return g_string_free(g_string_append_c(json, '}'), FALSE);
}

void
data_analyst_query(Request *request)
{
    const Question question = {request_text(request, "query"), request_text(request, "session_id")};
    g_autoptr(Session) session = session_take(request, NULL);
    g_autoptr(AskdbAnswer) answer = session ? server_ask(request, session, &question) : NULL;

    if (answer != NULL)
        respond_json_text(
            request, HTTP_OK,
            write_report(answer, json_is_true(json_object_get(request->json, "debug"))));
}
