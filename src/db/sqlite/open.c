/* open.c: from a path, a sqlite: URL or "demo" to a read-only, guarded connection. */
#include "base/cancel.h"
#include "base/error.h"
#include "base/text.h"
#include "db/sqlite/connection.h"
#include "db/url.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#define DEMO_NAME "demo"
/* Long enough to outlast an ordinary commit, short enough to report a held lock soon. */
#define LOCK_WAIT_MS 2000
#define LOCK_RETRY_MS 10

static gboolean
read_options(const char *query, gboolean *is_immutable, int *flags, GError **error)
{
    g_auto(GStrv) options = g_strsplit(query, "&", -1);

    for (char **option = options; *option != NULL; option++) {
        if (g_str_equal(*option, "immutable=1"))
            *is_immutable = TRUE;
        else if (g_str_has_prefix(*option, URL_GUEST "="))
            *flags |= SQLITE_OPEN_NOFOLLOW; /* the path had no link in it when it was judged */
        else if (!g_str_equal(*option, "mode=ro"))
            return fail(error, ERROR_CONFIG, "A sqlite: URL takes only mode=ro and immutable=1.",
                        "cannot use option \"%.*s\" in the database URL",
                        (int)strcspn(*option, "="), *option);
    }
    return TRUE;
}

static gboolean
looks_like_credentials(const char *path)
{
    const char *colon = strchr(path, ':');

    return (colon != NULL && strchr(colon, '@') != NULL) ||
           text_contains_any(path, (const char *[]){"password=", "pwd=", NULL});
}

static gboolean
check_file(const char *path, GError **error)
{
    const char *hint = "Check the path, or give a URL such as postgres://user@host/database. "
                       "To try the built-in shop, use --db demo.";
    struct stat status;

    if (stat(path, &status) != 0 || access(path, R_OK) != 0) {
        const int problem = errno;

        if (looks_like_credentials(path))
            return fail(error, ERROR_CONFIG, hint, "the database is neither a file nor a URL");
        if (problem == ENOENT)
            return fail(error, ERROR_CONFIG, hint, "database file \"%s\" does not exist", path);
        return fail(error, ERROR_CONFIG, "Check the path and its permissions.",
                    "could not open database file \"%s\": %s", path, g_strerror(problem));
    }
    if (!S_ISREG(status.st_mode))
        return fail(error, ERROR_CONFIG, "Give the path of the database file itself.",
                    "\"%s\" is not a file", path);
    if (status.st_size == 0)
        return fail(error, ERROR_CONFIG, hint, "database file \"%s\" is empty", path);
    /* SQLite would take a single byte for a database that is yet to be written. */
    if (status.st_size == 1)
        return fail(error, ERROR_CONFIG, hint, "file \"%s\" is not a SQLite database", path);
    return TRUE;
}

/* Always a URI of our own making, so that nothing in the path is read as an option. */
static gboolean
open_file(SqliteConnection *connection, const char *url, GError **error)
{
    gboolean is_immutable = FALSE;
    int flags = SQLITE_OPEN_READONLY | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX;
    const char *options;
    g_autofree char *escaped = NULL;
    g_autofree char *uri = NULL;

    connection->name = url_file_path(url, &options);
    if (!read_options(options, &is_immutable, &flags, error) ||
        !check_file(connection->name, error))
        return FALSE;
    escaped = g_uri_escape_string(connection->name, "/", FALSE);
    uri = g_strconcat(*escaped == '/' ? "file://" : "file:./", escaped,
                      is_immutable ? "?immutable=1" : "", NULL);
    return sqlite3_open_v2(uri, &connection->db, flags, NULL) == SQLITE_OK ||
           sqlite_fail(connection, error);
}

static gboolean
open_demo(SqliteConnection *connection, GError **error)
{
    const sqlite3_int64 size = (sqlite3_int64)embedded_demo_size;

    connection->name = g_strdup(DEMO_NAME);
    connection->is_demo = TRUE;
    return (sqlite3_open_v2(":memory:", &connection->db, SQLITE_OPEN_READONLY | SQLITE_OPEN_NOMUTEX,
                            NULL) == SQLITE_OK &&
            sqlite3_deserialize(connection->db, "main", (unsigned char *)embedded_demo, size, size,
                                SQLITE_DESERIALIZE_READONLY) == SQLITE_OK) ||
           sqlite_fail(connection, error);
}

static int
wait_for_lock(void *data, int attempts)
{
    const SqliteConnection *connection = data;

    return attempts < LOCK_WAIT_MS / LOCK_RETRY_MS &&
           cancel_sleep(connection->cancel, LOCK_RETRY_MS / 1000.0, NULL);
}

static gboolean
start(SqliteConnection *connection, const char *url, GError **error)
{
    g_autoptr(sqlite3_stmt) probe = NULL;

    if (!(g_str_equal(url, DEMO_NAME) ? open_demo(connection, error)
                                      : open_file(connection, url, error)))
        return FALSE;
    sqlite3_busy_handler(connection->db, wait_for_lock, connection);
    sqlite_install_guard(connection);
    /* SQLite reads nothing of a file until a statement needs its schema. */
    probe = sqlite_prepare_guarded(connection, "SELECT 1 FROM sqlite_master", error);
    if (probe == NULL)
        return FALSE;
    connection->watchdog = watchdog_new(connection->db, error);
    return connection->watchdog != NULL;
}

Connection *
sqlite_open(const char *url, const AskdbCancel *cancel, GError **error)
{
    SqliteConnection *connection = g_new0(SqliteConnection, 1);

    connection->cancel = cancel;
    connection->sizes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    if (start(connection, url, error))
        return connection;
    sqlite_close(connection);
    return NULL;
}

void
sqlite_close(Connection *handle)
{
    SqliteConnection *connection = handle;

    g_clear_pointer(&connection->watchdog, watchdog_free);
    sqlite3_finalize(connection->schema_version);
    sqlite3_finalize(connection->views);
    g_hash_table_unref(connection->sizes);
    sqlite3_close(connection->db);
    g_free(connection->name);
    g_free(connection->denied);
    g_free(connection->suspect);
    g_free(connection);
}
