#include "server/routes.h"
#include "server/compat/handlers.h"

extern const char embedded_compat_openapi[];

const RouteSet COMPAT_ROUTES = {
    embedded_compat_openapi,
    (const Handler[]){{"queryMindStream", querymind_stream},
                      {"queryMindAnalyze", querymind_analyze},
                      {"stagePlanner", stage_planner},
                      {"stageSchema", stage_schema},
                      {"stageSql", stage_sql},
                      {"stageSafety", stage_safety},
                      {"stageExecute", stage_execute},
                      {"stageAnalyst", stage_analyst},
                      {"stageChart", stage_chart},
                      {"stageAnswer", stage_answer},
                      {"stageReflection", stage_reflection},
                      {"dataAnalystQuery", data_analyst_query},
                      {"sqlAgentChat", sql_agent_chat},
                      {0}},
};
