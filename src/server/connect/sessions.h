/* sessions.h: the databases that a user can ask: the one of --db, and those that they connected. */
#pragma once

#include "base/event.h"
#include "server/request.h"

#define DEFAULT_SESSION "default"

typedef struct {
    Askdb *askdb;
    gboolean is_default; /* the operator's, which all users share */
} Session;

Sessions *sessions_new(const Server *server, const AskdbCancel *cancel, GError **error);
void sessions_free(Sessions *sessions);

/* The user's session of that @id, or the default for NULL or DEFAULT_SESSION. On NULL it has
 * replied. */
Session *session_take(Request *request, const char *id);
void session_release(Session *session);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Session, session_release)

/* Each of these replies when it fails. A session is described as the OpenAPI document has it. */
json_t *sessions_connect(Request *request, const char *url, const char *name, const Caller *caller);
json_t *sessions_list(Request *request);
gboolean sessions_disconnect(Request *request, const char *id);

/* Whether the default database, if there is one, answers or has all its connections at work. */
gboolean sessions_check(const Request *request, GError **error);
