/* handlers.h: the routes of /api/v1 that ask, run and look back. api_openapi.json describes each.
 */
#pragma once

#include "base/result.h"
#include "server/asking.h"

/* questions.c */
void api_prompt(Request *request);
void api_reply(Request *request);
void api_decide(Request *request);
void api_cancel(Request *request);

/* conversations.c */
void api_list_conversations(Request *request);
void api_clear_conversations(Request *request);
void api_get_conversation(Request *request);
void api_rename_conversation(Request *request);
void api_delete_conversation(Request *request);
void api_list_readings(Request *request);
void api_forget_readings(Request *request);

/* turns.c */
void api_verify(Request *request);
void api_rerun_turn(Request *request);
void api_export_turn(Request *request);
void api_chart_turn(Request *request);
void api_get_trace(Request *request);

/* browsing.c */
void api_get_schema(Request *request);
void api_list_metrics(Request *request);
void api_suggest_questions(Request *request);
void api_get_settings(Request *request);

/* statements.c */
void api_run_sql(Request *request);
void api_export_sql(Request *request);
void api_chart_rows(Request *request);
/* The members "query" and "error", of which one is NULL. */
void emit_outcome(GString *json, const AskdbQuery *result, const AskdbError *error);
/* The member "chart", of the type that the request names. @result may be NULL. */
void emit_chart(GString *json, const Request *request, const AskdbQuery *result,
                const char *question);
/* As a file, in the format that the request names. */
void respond_export(Request *request, const AskdbQuery *result);

/* routes.c */
/* An integer of the path or the query. */
gint64 parameter_integer(const Request *request, const char *name, gint64 otherwise);
/* Closes the object that @json has open, and takes it. */
void respond_object(Request *request, GString *json);
