/* draft.h: the SQL that a question would run, without running it. */
#pragma once

#include "server/asking.h"

/* The guard has passed it. On NULL it has replied. */
char *draft_sql(Request *request, const Session *session, const char *question);
