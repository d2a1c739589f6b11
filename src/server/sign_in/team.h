/* team.h: what the files of this folder share. */
#pragma once

#include "server/request.h"
#include "server/sign_in/keys.h"
#include "server/sign_in/people.h"

typedef struct Mailer Mailer;
typedef struct Provider Provider;
typedef struct Passes Passes;

struct Accounts {
    guint8 root_key[KEY_BYTES];
    char *token; /* the single user's; NULL in a team whose operator set none */
    GStrv allowed;
    GStrv verifiers;
    GArray *proxies;    /* trusted_proxies */
    Passes *passes;     /* NULL without a team */
    Mailer *mailer;     /* optional */
    Provider *provider; /* optional */
};

/* 401. Returns FALSE. */
gboolean respond_unauthorized(Request *request, const char *hint, const char *message);
/* What follows "Bearer" in the Authorization header, or "". */
const char *request_bearer(const Request *request);
