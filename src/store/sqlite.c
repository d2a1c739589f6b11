/* sqlite.c: the store in a file that several processes may use at once. */
#include "store/backend.h"
#include "store/location.h"

#include <errno.h>
#include <fcntl.h>
#include <sqlite3.h>
#include <sys/stat.h>
#include <unistd.h>

#define LOCK_WAIT_MS 10000
#define LOCK_RETRY_MS 5
#define OTHER_STORE "Name another file with --store, or keep nothing with --store off."

typedef struct {
    sqlite3 *db;
    char *path;
    GHashTable *prepared; /* by SQL */
} StoreFile;

static gboolean
fail_file(const StoreFile *file, GError **error)
{
    const int code = sqlite3_errcode(file->db);
    const char *message = sqlite3_errmsg(file->db);

    if (code == SQLITE_BUSY)
        return fail(error, ERROR_CONNECTION, "Try again when the other program has finished.",
                    "store \"%s\" is locked", file->path);
    if (code == SQLITE_NOTADB || code == SQLITE_CORRUPT)
        return fail(error, ERROR_CONFIG, "Move it away to start a new one. " OTHER_STORE,
                    "cannot read store \"%s\": %s", file->path, message);
    if (code == SQLITE_FULL || code == SQLITE_IOERR)
        return fail(error, ERROR_CONNECTION, "Check the free space there. " OTHER_STORE,
                    "could not use store \"%s\": %s", file->path, message);
    return fail(error,
                code == SQLITE_CANTOPEN || code == SQLITE_READONLY ? ERROR_CONFIG : ERROR_FAILED,
                "Check the permissions and the free space there. " OTHER_STORE,
                "could not use store \"%s\": %s", file->path, message);
}

static void
finalize(void *statement)
{
    sqlite3_finalize(statement);
}

static void
close_file(void *connection)
{
    StoreFile *file = connection;

    g_hash_table_unref(file->prepared);
    sqlite3_close(file->db);
    g_free(file->path);
    g_free(file);
}

/* SQLite would make it readable by everyone. mknod() opens no descriptor, whose closing would
 * drop the locks that another thread has on the file. */
static gboolean
make_private_file(const char *path, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);

    if (g_mkdir_with_parents(folder, 0700) == 0 &&
        (mknod(path, S_IFREG | 0600, 0) == 0 || errno == EEXIST))
        return TRUE;
    return fail(error, ERROR_CONFIG, OTHER_STORE, "could not create store \"%s\": %s", path,
                g_strerror(errno));
}

static void *
open_file(const char *path, GError **error)
{
    StoreFile *file;

    if (!g_str_equal(path, STORE_IN_MEMORY) && !make_private_file(path, error))
        return NULL;
    file = g_new0(StoreFile, 1);
    file->path = g_strdup(path);
    file->prepared = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, finalize);
    if (sqlite3_open_v2(path, &file->db, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL) !=
        SQLITE_OK) {
        fail_file(file, error);
        close_file(file);
        return NULL;
    }
    sqlite3_busy_timeout(file->db, LOCK_WAIT_MS);
    return file;
}

static gboolean
run_script(void *connection, const char *script, GError **error)
{
    StoreFile *file = connection;

    return sqlite3_exec(file->db, script, NULL, NULL, NULL) == SQLITE_OK || fail_file(file, error);
}

static gboolean
adopt(void *connection, GError **error)
{
    StoreFile *file = connection;
    const gint64 deadline = g_get_monotonic_time() + LOCK_WAIT_MS * G_TIME_SPAN_MILLISECOND;

    /* This change waits for a reader's lock by itself, but not for a writer's. */
    while (sqlite3_exec(file->db, "PRAGMA journal_mode = WAL", NULL, NULL, NULL) == SQLITE_BUSY) {
        if (g_get_monotonic_time() >= deadline)
            return fail_file(file, error);
        sqlite3_sleep(LOCK_RETRY_MS);
    }
    return run_script(file, "PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON", error);
}

/* What is written to a file that was deleted or replaced would be lost in silence. */
static gboolean
is_usable(void *connection)
{
    const StoreFile *file = connection;
    int has_moved = 0;

    sqlite3_file_control(file->db, "main", SQLITE_FCNTL_HAS_MOVED, &has_moved);
    return !has_moved;
}

static sqlite3_stmt *
prepare(StoreFile *file, const Statement *statement)
{
    sqlite3_stmt *prepared = g_hash_table_lookup(file->prepared, statement->sql);

    if (prepared == NULL) {
        if (sqlite3_prepare_v2(file->db, statement->sql, -1, &prepared, NULL) != SQLITE_OK)
            return NULL;
        g_hash_table_insert(file->prepared, g_strdup(statement->sql), prepared);
    }
    /* To SQLite, $2 is a name, and its place depends on where it first stands. */
    for (int place = sqlite3_bind_parameter_count(prepared); place > 0; place--) {
        const guint64 number =
            g_ascii_strtoull(sqlite3_bind_parameter_name(prepared, place) + 1, NULL, 10);

        sqlite3_bind_text(prepared, place, statement->parameters[number - 1], -1, SQLITE_STATIC);
    }
    return prepared;
}

static void
add_row(AskdbQuery *result, sqlite3_stmt *prepared)
{
    for (int column = 0; column < sqlite3_column_count(prepared); column++) {
        const int type = sqlite3_column_type(prepared, column);
        const char *text = (const char *)sqlite3_column_text(prepared, column);

        result_add_text(result,
                        type == SQLITE_NULL      ? ASKDB_VALUE_NULL
                        : type == SQLITE_INTEGER ? ASKDB_VALUE_INTEGER
                                                 : ASKDB_VALUE_TEXT,
                        text, (size_t)sqlite3_column_bytes(prepared, column));
    }
}

static AskdbQuery *
run(void *connection, const Statement *statement, GError **error)
{
    StoreFile *file = connection;
    sqlite3_stmt *prepared = prepare(file, statement);
    AskdbQuery *result;
    int status;

    if (prepared == NULL) {
        fail_file(file, error);
        return NULL;
    }
    result = result_new("");
    for (int column = 0; column < sqlite3_column_count(prepared); column++)
        result_add_column(result, sqlite3_column_name(prepared, column), "");
    while ((status = sqlite3_step(prepared)) == SQLITE_ROW)
        add_row(result, prepared);
    if (status != SQLITE_DONE) {
        fail_file(file, error);
        g_clear_pointer(&result, askdb_query_free);
    }
    sqlite3_reset(prepared);
    return result;
}

static gboolean
execute(StoreFile *file, const Statement *statement, GError **error)
{
    g_autoptr(AskdbQuery) result = run(file, statement, error);

    return result != NULL;
}

static gboolean
run_write(StoreFile *file, Write *write, GError **error)
{
    for (size_t i = 0; i + 1 < write->count; i++) {
        if (!execute(file, &write->statements[i], error))
            return FALSE;
    }
    write->result = run(file, &write->statements[write->count - 1], error);
    return write->result != NULL;
}

static gboolean
commit(void *connection, Write *const *writes, size_t count, GError **error)
{
    gboolean is_well = execute(connection, &(Statement){"BEGIN IMMEDIATE"}, error);

    for (size_t i = 0; is_well && i < count; i++)
        is_well = run_write(connection, writes[i], error);
    if (is_well && execute(connection, &(Statement){"COMMIT"}, error))
        return TRUE;
    run_script(connection, "ROLLBACK", NULL);
    return FALSE;
}

const Backend SQLITE_BACKEND = {
    .serial = "INTEGER PRIMARY KEY AUTOINCREMENT",
    .begin_alone = "BEGIN IMMEDIATE",
    .list_tables = "SELECT name FROM sqlite_schema WHERE type = 'table'",
    .scrub = "PRAGMA wal_checkpoint(TRUNCATE)",
    .open = open_file,
    .adopt = adopt,
    .is_usable = is_usable,
    .run = run,
    .run_script = run_script,
    .commit = commit,
    .close = close_file,
};
