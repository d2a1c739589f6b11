/* conversations.c: the user's stored conversations and remembered readings. */
#include "base/text.h"
#include "catalog/words.h"
#include "server/api/handlers.h"
#include "server/flights.h"
#include "server/state/recent.h"
#include "store/history.h"
#include "store/readings.h"

#define DEFAULT_LIMIT 100
#define MAX_TITLE_CHARACTERS 200

/* An object for each row. */
static void
respond_rows(Request *request, const char *key, const AskdbQuery *rows)
{
    GString *json = g_string_new("{");

    emit_key(json, key);
    g_string_append_c(json, '[');
    for (size_t row = 0; row < askdb_query_row_count(rows); row++) {
        emit_separator(json);
        g_string_append_c(json, '{');
        for (size_t column = 0; column < askdb_query_column_count(rows); column++) {
            const char *name = askdb_query_column_name(rows, column);
            const Value *value = result_value(rows, row, column);

            if (value_is_number(value))
                emit_integer_member(json, name, (gint64)value->number);
            else
                emit_string_member(json, name, value->text);
        }
        g_string_append_c(json, '}');
    }
    respond_object(request, g_string_append_c(json, ']'));
}

void
api_list_conversations(Request *request)
{
    g_autoptr(AskdbStore) store = request_store(request);
    g_autoptr(AskdbError) error = NULL;
    g_autoptr(AskdbQuery) rows = askdb_store_conversations(
        store, request_text(request, "search"),
        (size_t)parameter_integer(request, "limit", DEFAULT_LIMIT), &error);

    if (rows == NULL)
        respond_error(request, error->cause);
    else
        respond_rows(request, "conversations", rows);
}

/* On NULL it has replied. */
static AskdbQuery *
read_heading(Request *request, const AskdbStore *store)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(AskdbQuery) heading =
        history_read_heading(store, request_text(request, "conversation"), &cause);

    if (heading == NULL)
        respond_error(request, cause);
    else if (result_is_empty(heading))
        respond_problem(request, HTTP_NOT_FOUND, "not_found", "/api/v1/conversations lists yours.",
                        "there is no such conversation");
    else
        return g_steal_pointer(&heading);
    return NULL;
}

static void
emit_turns(GString *json, const AskdbQuery *turns, size_t after)
{
    g_string_append(json, ",\"turns\":[");
    for (size_t row = after; row < askdb_query_row_count(turns); row++) {
        emit_separator(json);
        emit_integer_member(g_string_append_c(json, '{'), "number", (gint64)row + 1);
        emit_string_member(json, "asked_at", askdb_query_value_text(turns, row, 1));
        emit_string_member(json, "database", askdb_query_value_text(turns, row, 2));
        emit_key(json, "answer");
        g_string_append_c(g_string_append(json, askdb_query_value_text(turns, row, 3)), '}');
    }
    g_string_append_c(json, ']');
}

void
api_get_conversation(Request *request)
{
    const char *id = request_text(request, "conversation");
    g_autoptr(AskdbStore) store = request_store(request);
    g_autoptr(GError) cause = NULL;
    g_autoptr(AskdbQuery) heading = read_heading(request, store);
    g_autoptr(AskdbQuery) turns = heading ? history_read_answers(store, id, &cause) : NULL;
    GString *json;

    if (cause != NULL)
        respond_error(request, cause);
    if (turns == NULL)
        return;
    json = g_string_new("{");
    emit_string_member(json, "id", id);
    emit_string_member(json, "title", askdb_query_value_text(heading, 0, 0));
    emit_string_member(json, "updated_at", askdb_query_value_text(heading, 0, 1));
    emit_turns(json, turns, (size_t)parameter_integer(request, "after", 0));
    respond_object(request, json);
}

static void
respond_done(Request *request, const GError *failure)
{
    if (failure != NULL)
        respond_error(request, failure);
    else
        respond_empty(request, HTTP_NO_CONTENT);
}

void
api_rename_conversation(Request *request)
{
    g_autoptr(AskdbStore) store = request_store(request);
    g_autoptr(AskdbQuery) heading = read_heading(request, store);
    g_autofree char *title =
        g_strstrip(text_clip_line(request_text(request, "title"), MAX_TITLE_CHARACTERS));
    g_autofree char *folded = words_fold(title);
    g_autofree char *old = heading ? words_fold(askdb_query_value_text(heading, 0, 0)) : NULL;
    g_autoptr(GError) cause = NULL;

    if (heading == NULL)
        return;
    history_rename(store, request_text(request, "conversation"), title, folded, old, &cause);
    respond_done(request, cause);
}

/* Shared memory goes first, so that after a failure the user still sees what to delete again. */
void
api_delete_conversation(Request *request)
{
    const char *id = request_text(request, "conversation");
    g_autoptr(AskdbStore) store = request_store(request);
    g_autoptr(Flight) flight = flight_begin(request, id);
    g_autoptr(AskdbQuery) heading = NULL;
    g_autoptr(AskdbError) error = NULL;
    g_autoptr(GError) cause = NULL;
    const Admission admission = flight ? flights_admit(request, 0, &cause) : ADMISSION_BUSY;

    if (admission == ADMISSION_BUSY)
        respond_problem(request, HTTP_CONFLICT, "busy", "Wait for its answer, or cancel it.",
                        "this conversation has a question in hand");
    else if (admission == ADMISSION_FAILED || !recent_forget(request, id, &cause))
        respond_error(request, cause);
    else
        heading = read_heading(request, store);
    if (heading == NULL)
        return;
    askdb_store_delete(store, id, &error);
    g_clear_pointer(&flight, flight_end);
    respond_done(request, error ? error->cause : NULL);
}

void
api_clear_conversations(Request *request)
{
    g_autoptr(AskdbStore) store = request_store(request);
    g_autoptr(AskdbError) error = NULL;
    g_autoptr(GError) cause = NULL;

    if (recent_forget(request, NULL, &cause))
        askdb_store_clear(store, &error);
    respond_done(request, error ? error->cause : cause);
}

void
api_list_readings(Request *request)
{
    g_autoptr(AskdbStore) store = request_store(request);
    g_autoptr(GError) cause = NULL;
    g_autoptr(AskdbQuery) rows = readings_list(store, &cause);

    if (rows == NULL)
        respond_error(request, cause);
    else
        respond_rows(request, "readings", rows);
}

void
api_forget_readings(Request *request)
{
    const char *metric = request_text(request, "metric");
    g_autoptr(AskdbStore) store = request_store(request);
    g_autoptr(GError) cause = NULL;

    if (readings_forget(store, metric, &cause) == 0 && metric != NULL)
        respond_problem(request, HTTP_NOT_FOUND, "not_found", "/api/v1/readings lists yours.",
                        "no reading of that metric is remembered");
    else
        respond_done(request, cause);
}
