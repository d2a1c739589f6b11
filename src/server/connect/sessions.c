#include "server/connect/sessions.h"

#include "agent/agent.h"
#include "server/connect/handles.h"
#include "server/connect/opening.h"
#include "server/connect/records.h"
#include "server/monitor.h"

#define MAX_ID_BYTES 64
#define RETRY_SECONDS 5

struct Sessions {
    Session standing;
    Permits *permits;
    Handles *handles;
};

/* What opens a handle: a target that was just judged, or else a record to judge again. */
typedef struct {
    const Request *request;
    const Target *target;
    const json_t *record;
} Source;

Sessions *
sessions_new(const Server *server, const AskdbCancel *cancel, GError **error)
{
    g_autoptr(AskdbError) problem = NULL;
    Permits *permits = permits_new(server, error);
    Sessions *sessions;

    if (permits == NULL)
        return NULL;
    sessions = g_new(Sessions, 1);
    *sessions = (Sessions){{NULL, TRUE}, permits, handles_new()};
    if (config_text(server->config, SETTING_DB) != NULL)
        sessions->standing.askdb = askdb_open(server->config, cancel, &problem);
    if (problem == NULL)
        return sessions;
    sessions_free(sessions);
    fail_with(error, &problem->cause);
    return NULL;
}

void
sessions_free(Sessions *sessions)
{
    handles_free(sessions->handles);
    permits_free(sessions->permits);
    askdb_close(sessions->standing.askdb);
    g_free(sessions);
}

/* Without @cause, there is no such session. Another user's is no different. */
static gboolean
respond_failure(Request *request, const GError *cause)
{
    if (cause == NULL)
        return respond_problem(request, HTTP_NOT_FOUND, "not_found",
                               "Connect a database with POST /api/v1/database/connect, and send "
                               "its session_id; or start the server with --db.",
                               "there is no such session");
    if (error_is(cause, ERROR_REFUSED))
        return respond_problem(request, HTTP_FORBIDDEN, "forbidden", error_hint(cause), "%s",
                               cause->message);
    if (!error_is(cause, ERROR_BUDGET))
        return respond_error(request, cause);
    respond_retry_after(request, RETRY_SECONDS);
    return respond_problem(request, HTTP_TOO_MANY_REQUESTS, "limit", error_hint(cause), "%s",
                           cause->message);
}

/* The operator may have allowed less since the record was made. */
static Askdb *
open_source(void *data, GError **error)
{
    const Source *source = data;
    g_autoptr(GPtrArray) targets = NULL;
    g_autofree char *pin = NULL;

    if (source->target != NULL)
        return opening_open(source->request, source->target, error);
    pin = g_uri_unescape_string(member_text(source->record, "pin"), NULL);
    targets = permit_url(source->request, source->request->server->sessions->permits,
                         member_text(source->record, "url"), pin, error);
    return targets ? opening_open(source->request, targets->pdata[0], error) : NULL;
}

/* Connecting again may have pinned the same session to another place. */
static char *
handle_key(const char *id, const json_t *record)
{
    return g_strconcat(id, " ", member_text(record, "pin"), NULL);
}

static Session *
take_handle(const Source *source, const char *id, GError **error)
{
    g_autofree char *key = handle_key(id, source->record);

    return handles_take(source->request->server->sessions->handles, source->request, key,
                        open_source, (void *)source, error);
}

static gboolean
may_be_id(const char *id)
{
    return id != NULL && strlen(id) <= MAX_ID_BYTES;
}

Session *
session_take(Request *request, const char *id)
{
    Session *standing = &request->server->sessions->standing;
    g_autoptr(GError) cause = NULL;
    g_autoptr(json_t) record = NULL;
    Session *session;

    if (standing->askdb != NULL && (id == NULL || g_str_equal(id, DEFAULT_SESSION)))
        return standing;
    /* Read each time, since another replica may have disconnected it. */
    record = may_be_id(id) ? record_load(request, id, &cause) : NULL;
    session = record ? take_handle(&(Source){request, NULL, record}, id, &cause) : NULL;
    if (session == NULL)
        respond_failure(request, cause);
    return session;
}

void
session_release(Session *session)
{
    if (!session->is_default)
        handles_give_back(session);
}

static json_t *
moment_after(int days)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autoptr(GDateTime) then = g_date_time_add_days(now, days);
    g_autofree char *text = g_date_time_format(then, "%FT%T.%fZ");

    return json_string(text);
}

/* Takes @connected_at and @expires_at. */
static json_t *
describe(const Session *session, const char *id, const char *name, json_t *connected_at,
         json_t *expires_at)
{
    const char *database = askdb_database_name(session->askdb);
    g_autofree char *last_part = g_path_get_basename(database);

    return json_pack("{ss ss ss ss sb so so}", "session_id", id, "name", name ? name : last_part,
                     "database", database, "engine",
                     executor_dialect(session->askdb->executor)->name, "is_default",
                     session->is_default, "connected_at", connected_at, "expires_at", expires_at);
}

/* The first that answers. @record gets its pin, escaped since a path need not be UTF-8. */
static Session *
take_first(const Request *request, const GPtrArray *targets, const char *id, json_t *record,
           GError **error)
{
    g_autoptr(GError) first_cause = NULL;

    for (guint i = 0; i < targets->len; i++) {
        const Target *target = targets->pdata[i];
        g_autofree char *pin = g_uri_escape_string(target->pin, NULL, FALSE);
        g_autoptr(GError) cause = NULL;
        Session *session;

        json_object_set_new(record, "pin", json_string(pin));
        session = take_handle(&(Source){request, target, record}, id, &cause);
        if (session != NULL)
            return session;
        if (!error_is(cause, ERROR_CONNECTION)) {
            fail_with(error, &cause);
            return NULL;
        }
        if (first_cause == NULL)
            first_cause = g_steal_pointer(&cause);
    }
    fail_with(error, &first_cause);
    return NULL;
}

static json_t *
connect_to(const Request *request, const char *url, const char *name, const Caller *caller,
           GError **error)
{
    const int days = (int)config_count(request->server->config, SETTING_SESSION_DAYS);
    g_autofree char *id = record_id(request, url, name);
    g_autoptr(json_t) record = json_pack("{ss}", "url", url);
    g_autoptr(GPtrArray) targets =
        permit_url(request, request->server->sessions->permits, url, NULL, error);
    g_autoptr(Session) session = NULL;
    g_autoptr(Schema) schema = NULL;
    g_autoptr(json_t) shown = NULL;

    if (targets == NULL || !records_check_room(request, id, error))
        return NULL;
    event_send_progress(caller, "Connecting and reading the schema", 0, 0);
    session = take_first(request, targets, id, record, error);
    schema = session ? executor_sampled_schema(session->askdb->executor, caller, error) : NULL;
    if (schema == NULL)
        return NULL;
    shown = describe(session, id, name, moment_after(0), moment_after(days));
    json_object_set(record, "shown", shown);
    if (!record_save(request, id, record, error))
        return NULL;
    json_object_set_new(shown, "table_count", json_integer(schema->tables->len));
    return g_steal_pointer(&shown);
}

json_t *
sessions_connect(Request *request, const char *url, const char *name, const Caller *caller)
{
    g_autoptr(GError) cause = NULL;
    json_t *shown = connect_to(request, url, name, caller, &cause);

    monitor_log(request->server->monitor, "connect",
                json_pack("{ss ss ss? ss}", "request_id", request->id, "user", request->user,
                          "database", member_string(shown, "database"), "outcome",
                          shown ? "connected" : askdb_error_code(&(AskdbError){cause})));
    if (shown == NULL)
        respond_failure(request, cause);
    return shown;
}

static int
compare_age(const void *first, const void *second)
{
    return strcmp(member_text(*(json_t *const *)first, "connected_at"),
                  member_text(*(json_t *const *)second, "connected_at"));
}

json_t *
sessions_list(Request *request)
{
    const Session *standing = &request->server->sessions->standing;
    g_autoptr(GError) cause = NULL;
    g_autoptr(json_t) records = records_list(request, &cause);
    g_autoptr(GPtrArray) connected = g_ptr_array_new();
    json_t *list;
    const char *id;
    json_t *record;

    if (records == NULL) {
        respond_error(request, cause);
        return NULL;
    }
    json_object_foreach(records, id, record)
        g_ptr_array_add(connected, json_object_get(record, "shown"));
    g_ptr_array_sort(connected, compare_age);
    list = json_array();
    if (standing->askdb != NULL)
        json_array_append_new(list,
                              describe(standing, DEFAULT_SESSION, NULL, json_null(), json_null()));
    for (guint i = 0; i < connected->len; i++)
        json_array_append(list, connected->pdata[i]);
    return list;
}

gboolean
sessions_disconnect(Request *request, const char *id)
{
    const Sessions *sessions = request->server->sessions;
    g_autoptr(GError) cause = NULL;
    g_autoptr(json_t) record = may_be_id(id) ? record_remove(request, id, &cause) : NULL;
    g_autofree char *key = record ? handle_key(id, record) : NULL;

    if (sessions->standing.askdb != NULL && g_str_equal(id, DEFAULT_SESSION))
        return respond_problem(request, HTTP_FORBIDDEN, "forbidden",
                               "The operator can start the server without --db.",
                               "cannot disconnect the default database");
    if (record == NULL)
        return respond_failure(request, cause);
    handles_drop(sessions->handles, request, key);
    return TRUE;
}

gboolean
sessions_check(const Request *request, GError **error)
{
    Askdb *askdb = request->server->sessions->standing.askdb;
    g_autoptr(AskdbError) problem = NULL;

    /* A balancer that took a busy server for a dead one would move its load to the others. */
    if (askdb != NULL && !executor_is_busy(askdb->executor))
        askdb_query_free(askdb_run_sql(askdb, "SELECT 1", request->cancel, &problem));
    return problem == NULL || fail_with(error, &problem->cause);
}
