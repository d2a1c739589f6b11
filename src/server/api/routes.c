#include "server/routes.h"

#include "server/api/handlers.h"

extern const char embedded_api_openapi[];

gint64
parameter_integer(const Request *request, const char *name, gint64 otherwise)
{
    const char *text = member_string(request->parameters, name);

    return text ? g_ascii_strtoll(text, NULL, 10) : otherwise;
}

void
respond_object(Request *request, GString *json)
{
    respond_json_text(request, HTTP_OK, g_string_free(g_string_append_c(json, '}'), FALSE));
}

static const Handler HANDLERS[] = {
    {"prompt", api_prompt},
    {"reply", api_reply},
    {"decideApproval", api_decide},
    {"cancel", api_cancel},
    {"listConversations", api_list_conversations},
    {"clearConversations", api_clear_conversations},
    {"getConversation", api_get_conversation},
    {"renameConversation", api_rename_conversation},
    {"deleteConversation", api_delete_conversation},
    {"listReadings", api_list_readings},
    {"forgetReadings", api_forget_readings},
    {"verifyLastAnswer", api_verify},
    {"verifyTurn", api_verify},
    {"rerunTurn", api_rerun_turn},
    {"exportTurn", api_export_turn},
    {"chartTurn", api_chart_turn},
    {"getTrace", api_get_trace},
    {"getSchema", api_get_schema},
    {"listMetrics", api_list_metrics},
    {"suggestQuestions", api_suggest_questions},
    {"runSql", api_run_sql},
    {"exportSql", api_export_sql},
    {"chartRows", api_chart_rows},
    {"getSettings", api_get_settings},
    {0},
};

const RouteSet API_ROUTES = {embedded_api_openapi, HANDLERS};
