/* host.h: what a transport lends to the protocol for one request. */
#pragma once

#include "agent/agent.h"

typedef struct {
    Askdb *askdb;
    const AskdbCancel *cancel;
    /* The transport's own ways to the data, with whatever limits and logs it keeps. */
    AskdbAnswer *(*ask)(void *data, const char *question, const char *conversation,
                        AskdbError **error);
    AskdbQuery *(*run_sql)(void *data, const char *sql, AskdbError **error);
    void *data;
} McpHost;
