/* handlers.h: the routes of the tools that askdb replaces. All ask the default database. */
#pragma once

#include "server/request.h"

/* querymind.c */
void querymind_stream(Request *request);
void querymind_analyze(Request *request);

/* stages.c */
void stage_planner(Request *request);
void stage_schema(Request *request);
void stage_sql(Request *request);
void stage_safety(Request *request);
void stage_execute(Request *request);
void stage_analyst(Request *request);
void stage_chart(Request *request);
void stage_answer(Request *request);
void stage_reflection(Request *request);

/* data_analyst.c */
void data_analyst_query(Request *request);

/* sql_agent.c */
void sql_agent_chat(Request *request);
