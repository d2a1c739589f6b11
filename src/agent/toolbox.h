/* toolbox.h: the tools that a model is offered: askdb's own, and the caller's. */
#pragma once

#include "base/json.h"

#include <askdb.h>

#define TOOL_EXECUTE_SQL "execute_sql"
#define TOOL_ASK_CLARIFICATION "ask_clarification"
#define TOOL_DECLINE "decline"
#define TOOL_SEARCH_SCHEMA "search_schema"
#define TOOL_EXPLORE_SCHEMA "explore_schema"
#define TOOL_CHECK_TABLE_EXISTS "check_table_exists"
#define TOOL_GET_SAMPLE_ROWS "get_sample_rows"
#define TOOL_GET_COLUMN_STATS "get_column_stats"

typedef struct Toolbox Toolbox;

/* The tools that show values are left out unless the model may see results. */
Toolbox *toolbox_new(const AskdbConfig *config);
void toolbox_free(Toolbox *toolbox);
/* A tool with the name of a catalog tool takes its place. */
gboolean toolbox_add(Toolbox *toolbox, const char *name, const char *description,
                     const char *parameters, AskdbToolHandler handler, void *user_data,
                     GError **error);

/* An array of {name, description, parameters}, in a fixed order. */
const json_t *toolbox_definitions(const Toolbox *toolbox);
/* Their size as JSON. */
size_t toolbox_bytes(const Toolbox *toolbox);
/* Whether @name is offered, and is one of the tools in catalog_tools.h. */
gboolean toolbox_is_lookup(const Toolbox *toolbox, const char *name);
/* Fails unless the tool exists, and @arguments is an object with what it requires. */
gboolean toolbox_check_call(const Toolbox *toolbox, const char *name, const json_t *arguments,
                            GError **error);
/* Runs one of the caller's tools on checked arguments, and returns its reply. */
char *toolbox_run(const Toolbox *toolbox, const char *name, const json_t *arguments,
                  GError **error);
