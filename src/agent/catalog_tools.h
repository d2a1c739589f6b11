/* catalog_tools.h: the tools with which a model looks around a database.
 *
 * A name from the model is only looked up in the schema: SQL is written from the schema's own
 * names. What a tool reads is for the model alone, and is not among the answer's queries. */
#pragma once

#include "agent/run.h"

/* Serves a tool for which toolbox_is_lookup() holds, on checked arguments. @edit gets what the
 * user ran in place of its statement, if anything. */
char *run_look_up(Run *run, const char *tool, const json_t *arguments, char **edit, GError **error);
