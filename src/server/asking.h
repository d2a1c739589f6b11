/* asking.h: the only two ways in which a route reaches data. Both keep the user's limits and the
 * audit log, and stop when the client leaves. */
#pragma once

#include "base/event.h"
#include "server/connect/sessions.h"

typedef struct {
    const char *text;
    const char *conversation; /* NULL starts one */
    /* Optional. It is told the conversation's id, before any event. */
    void (*on_start)(const char *conversation, void *data);
    AskdbEventHandler on_event; /* optional */
    void *data;
    gboolean can_approve; /* its client hears of approval events, and can reply to them */
    gboolean is_passing;  /* it stays out of the history */
    AskdbQuery **rows;    /* optional: they are taken and worded, and no statement runs */
} Question;

/* NULL when the question was not admitted, and the request has its reply. */
AskdbAnswer *server_ask(Request *request, const Session *session, const Question *question);
/* Never replies. */
AskdbQuery *server_run_sql(const Request *request, const Session *session, const char *sql,
                           AskdbError **error);
