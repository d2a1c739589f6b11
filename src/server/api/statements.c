/* statements.c: run the user's own SQL, and give rows as a chart or a file. */
#include "base/csv.h"
#include "base/file.h"
#include "base/restore.h"
#include "report/chart.h"
#include "server/api/handlers.h"

void
emit_outcome(GString *json, const AskdbQuery *result, const AskdbError *error)
{
    emit_key(json, "query");
    if (result != NULL) {
        result_append_json(json, result);
        g_string_append(json, ",\"error\":null");
    } else {
        error_append_json(g_string_append(json, "null,\"error\":"), error->cause);
    }
}

void
emit_chart(GString *json, const Request *request, const AskdbQuery *result, const char *question)
{
    const ChartType type = chart_type_named(request_text(request, "chart_type"));
    g_autofree char *chart = result ? chart_of_result(result, question, type) : NULL;

    emit_key(json, "chart");
    g_string_append(json, chart ? chart : "null");
}

void
respond_export(Request *request, const AskdbQuery *result)
{
    const char *format = request_text(request, "format");
    g_autofree char *csv = NULL;
    char *file;

    respond_header(request, "X-Askdb-Truncated", result->truncation ? "true" : "false");
    if (g_strcmp0(format, "json") == 0) {
        respond_header(request, "Content-Disposition", "attachment; filename=\"askdb.json\"");
        respond_json_text(request, HTTP_OK, askdb_query_json(result));
        return;
    }
    csv = csv_of_result(result);
    file = g_strconcat(g_strcmp0(format, "csv_bom") == 0 ? BYTE_ORDER_MARK : "", csv, NULL);
    respond_header(request, "Content-Disposition", "attachment; filename=\"askdb.csv\"");
    respond_header(request, "Cache-Control", "no-store");
    respond_bytes(request, HTTP_OK, "text/csv; charset=utf-8",
                  g_bytes_new_take(file, strlen(file)));
}

void
api_run_sql(Request *request)
{
    g_autoptr(Session) session = session_take(request, request_text(request, "session_id"));
    g_autoptr(AskdbError) error = NULL;
    g_autoptr(AskdbQuery) result = NULL;
    GString *json;

    if (session == NULL)
        return;
    result = server_run_sql(request, session, request_text(request, "sql"), &error);
    json = g_string_new("{");
    emit_outcome(json, result, error);
    emit_chart(json, request, result, "");
    respond_object(request, json);
}

void
api_export_sql(Request *request)
{
    g_autoptr(Session) session = session_take(request, request_text(request, "session_id"));
    g_autoptr(AskdbError) error = NULL;
    g_autoptr(AskdbQuery) result =
        session ? server_run_sql(request, session, request_text(request, "sql"), &error) : NULL;

    if (result != NULL)
        respond_export(request, result);
    else if (error != NULL)
        respond_error(request, error->cause);
}

void
api_chart_rows(Request *request)
{
    const json_t *query = json_object_get(request->json, "query");
    g_autoptr(AskdbQuery) result = restore_result(query);
    GString *json;

    /* Restoring passes over a row of another width. */
    if (askdb_query_row_count(result) != json_array_size(json_object_get(query, "rows"))) {
        respond_invalid(request, "body", "rows", "must each have a value for every column");
        return;
    }
    json = g_string_new("{");
    emit_chart(json, request, result, request_text(request, "question"));
    respond_object(request, json);
}
