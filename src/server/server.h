/* server.h: what all requests share. It is fixed once the server listens, and each part may be used
 * from any thread. */
#pragma once

#include "base/json.h"
#include "base/settings.h"
#include "store/store.h"

typedef struct Accounts Accounts;
typedef struct Flights Flights;
typedef struct Limits Limits;
typedef struct Monitor Monitor;
typedef struct Router Router;
typedef struct Sessions Sessions;
typedef struct State State;

typedef struct {
    const AskdbConfig *config;
    gboolean is_loopback; /* only this machine can reach it */
    char *origin;         /* that browsers use: public_url, or where it listens */
    AskdbStore *store;    /* as the single user; store_share() gives another's view */
    State *state;
    Accounts *accounts;
    Sessions *sessions;
    Limits *limits;
    Flights *flights;
    Monitor *monitor;
    Router *router;
} Server;
