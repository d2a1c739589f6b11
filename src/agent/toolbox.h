/* toolbox.h: the tools that a model is offered: askdb's own, and the caller's. */
#pragma once

#include "base/json.h"

#include <askdb.h>

#define TOOL_EXECUTE_SQL "execute_sql"
#define TOOL_ASK_CLARIFICATION "ask_clarification"
#define TOOL_DECLINE "decline"

typedef struct Toolbox Toolbox;

Toolbox *toolbox_new(void);
void toolbox_free(Toolbox *toolbox);
gboolean toolbox_add(Toolbox *toolbox, const char *name, const char *description,
                     const char *parameters, AskdbToolHandler handler, void *user_data,
                     GError **error);

/* An array of {name, description, parameters}, in a fixed order. */
const json_t *toolbox_definitions(const Toolbox *toolbox);
/* Fails unless the tool exists, and @arguments is an object with what it requires. */
gboolean toolbox_check_call(const Toolbox *toolbox, const char *name, const json_t *arguments,
                            GError **error);
/* Runs one of the caller's tools on checked arguments, and returns its reply. */
char *toolbox_run(const Toolbox *toolbox, const char *name, const json_t *arguments,
                  GError **error);
