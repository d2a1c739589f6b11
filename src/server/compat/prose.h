/* prose.h: an answer from rows that the client brings, with its figures traced to them. */
#pragma once

#include "base/result.h"
#include "server/connect/sessions.h"

/* It counts as one of the user's questions. On NULL it has replied. */
char *prose_of_rows(Request *request, const Session *session, const char *question,
                    AskdbQuery *rows);
