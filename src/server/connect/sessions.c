#include "server/connect/sessions.h"

struct Sessions {
    Session standing;
};

Sessions *
sessions_new(const Server *server, const AskdbCancel *cancel, GError **error)
{
    g_autoptr(AskdbError) problem = NULL;
    Askdb *askdb = config_text(server->config, SETTING_DB)
                       ? askdb_open(server->config, cancel, &problem)
                       : NULL;
    Sessions *sessions;

    if (problem != NULL) {
        fail_with(error, &problem->cause);
        return NULL;
    }
    sessions = g_new(Sessions, 1);
    *sessions = (Sessions){{askdb, TRUE}};
    return sessions;
}

void
sessions_free(Sessions *sessions)
{
    askdb_close(sessions->standing.askdb);
    g_free(sessions);
}

Session *
session_take(Request *request, const char *id)
{
    Session *standing = &request->server->sessions->standing;

    if (id == NULL && standing->askdb != NULL)
        return standing;
    respond_problem(request, HTTP_NOT_FOUND, "not_found", "Start the server with --db.",
                    "there is no such session");
    return NULL;
}

void
session_release(Session *session G_GNUC_UNUSED)
{
}

gboolean
sessions_check(const Request *request, GError **error)
{
    Askdb *askdb = request->server->sessions->standing.askdb;
    g_autoptr(AskdbError) problem = NULL;

    if (askdb != NULL)
        askdb_query_free(askdb_run_sql(askdb, "SELECT 1", request->cancel, &problem));
    return problem == NULL || fail_with(error, &problem->cause);
}
