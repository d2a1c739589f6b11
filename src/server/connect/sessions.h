/* sessions.h: the databases that a user can ask: the one of --db, and those that they connected. */
#pragma once

#include "server/request.h"

typedef struct {
    Askdb *askdb;
    gboolean is_default; /* the operator's, which all users share */
} Session;

Sessions *sessions_new(const Server *server, const AskdbCancel *cancel, GError **error);
void sessions_free(Sessions *sessions);

/* The user's session of that @id, or with NULL the default. On NULL it has replied. */
Session *session_take(Request *request, const char *id);
void session_release(Session *session);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Session, session_release)

/* Whether the default database, if there is one, answers. */
gboolean sessions_check(const Request *request, GError **error);
