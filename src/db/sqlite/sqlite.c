/* sqlite.c: the SQLite engine's table, and the fetching of rows within limits. */
#include "base/cancel.h"
#include "base/error.h"
#include "db/conventions.h"
#include "db/sqlite/connection.h"

#include <math.h>

/* A statement may work on a value larger than any that it returns. */
#define MIN_VALUE_LIMIT_BYTES 64000000
#define INSTRUCTIONS_A_TICK 100

static const struct {
    AskdbValueType type;
    const char *name;
} STORAGE_CLASSES[] = {
    [SQLITE_INTEGER] = {ASKDB_VALUE_INTEGER, "INTEGER"},
    [SQLITE_FLOAT] = {ASKDB_VALUE_REAL, "REAL"},
    [SQLITE_TEXT] = {ASKDB_VALUE_TEXT, "TEXT"},
    [SQLITE_BLOB] = {ASKDB_VALUE_BLOB, "BLOB"},
    [SQLITE_NULL] = {ASKDB_VALUE_NULL, ""},
};

/* sqlite3_column_type() is undefined once a value was read as text, so it is noted first. */
static size_t
measure_row(sqlite3_stmt *statement, int *classes, int count)
{
    size_t bytes = 0;

    for (int i = 0; i < count; i++) {
        classes[i] = sqlite3_column_type(statement, i);
        bytes += (size_t)sqlite3_column_bytes(statement, i) * (classes[i] == SQLITE_BLOB ? 2 : 1);
    }
    return bytes;
}

static void
add_blob(AskdbQuery *result, sqlite3_stmt *statement, int column)
{
    const void *bytes = sqlite3_column_blob(statement, column);
    const int size = sqlite3_column_bytes(statement, column);
    g_autoptr(GString) literal = g_string_new("X'");

    append_hex(literal, bytes, (size_t)size);
    g_string_append_c(literal, '\'');
    result_add_value(result, ASKDB_VALUE_BLOB, literal->str, literal->len, 0);
}

static void
add_value(AskdbQuery *result, sqlite3_stmt *statement, int column, int class)
{
    ResultColumn *heading = &g_array_index(result->columns, ResultColumn, column);

    /* An expression has no declared type, so its first value speaks for it. */
    if (*heading->type == '\0')
        heading->type = STORAGE_CLASSES[class].name;
    if (class == SQLITE_BLOB) {
        add_blob(result, statement, column);
    } else {
        const double number = class == SQLITE_TEXT ? 0 : sqlite3_column_double(statement, column);
        const char *text = (const char *)sqlite3_column_text(statement, column);

        result_add_value(result, STORAGE_CLASSES[class].type, text,
                         (size_t)sqlite3_column_bytes(statement, column), number);
    }
}

static AskdbQuery *
fetch(SqliteConnection *connection, sqlite3_stmt *statement, const char *sql,
      const QueryLimits *limits, GError **error)
{
    g_autoptr(AskdbQuery) result = result_new(sql);
    /* The first step recompiles after a change of schema, which can change the columns. */
    int status = sqlite3_step(statement);
    const int count = sqlite3_column_count(statement);
    g_autofree int *classes = g_new(int, (gsize)count);

    for (int i = 0; i < count; i++) {
        const char *declared = sqlite3_column_decltype(statement, i);

        result_add_column(result, sqlite3_column_name(statement, i), declared ? declared : "");
    }
    for (; status == SQLITE_ROW; status = sqlite3_step(statement)) {
        if (!result_admit_row(result, measure_row(statement, classes, count), limits))
            return g_steal_pointer(&result);
        for (int i = 0; i < count; i++)
            add_value(result, statement, i, classes[i]);
    }
    if (status == SQLITE_DONE)
        return g_steal_pointer(&result);
    sqlite_fail(connection, error);
    return NULL;
}

static int
spend_tick(void *data)
{
    double *instructions_left = data;

    *instructions_left -= INSTRUCTIONS_A_TICK;
    return *instructions_left < 0;
}

/* A filter or a LIMIT can make a plan far cheaper than it looks, and only running it shows that.
 * So such a plan gets a trial, of one instruction for each row that it may handle. */
static AskdbQuery *
fetch_within_cost(SqliteConnection *connection, sqlite3_stmt *statement, const char *sql,
                  const QueryLimits *limits, GError **error)
{
    gboolean is_certain = FALSE;
    const Estimate estimate =
        isinf(limits->max_cost)
            ? (Estimate){0}
            : sqlite_estimate(connection, sqlite3_sql(statement), limits, &is_certain);
    double instructions_left = cost_limit(&estimate, limits);
    g_autoptr(GError) refusal = NULL;
    AskdbQuery *result = NULL;

    if (cost_check(&estimate, limits, &refusal))
        return fetch(connection, statement, sql, limits, error);
    if (!is_certain) {
        sqlite3_progress_handler(connection->db, INSTRUCTIONS_A_TICK, spend_tick,
                                 &instructions_left);
        result = fetch(connection, statement, sql, limits, error);
        sqlite3_progress_handler(connection->db, 0, NULL, NULL);
    }
    if (is_certain || (result == NULL && instructions_left < 0)) {
        g_clear_error(error);
        fail_with(error, &refusal);
    }
    return result;
}

static AskdbQuery *
query(Connection *handle, const char *sql, const QueryLimits *limits, const AskdbCancel *cancel,
      GError **error)
{
    SqliteConnection *connection = handle;
    g_autoptr(sqlite3_stmt) statement = NULL;
    AskdbQuery *result;

    connection->cancel = cancel;
    sqlite3_limit(connection->db, SQLITE_LIMIT_LENGTH,
                  (int)MAX(limits->max_bytes, MIN_VALUE_LIMIT_BYTES));
    watchdog_arm(connection->watchdog, deadline_after(limits->timeout_seconds), cancel);
    statement = sqlite_prepare_guarded(connection, sql, error);
    result = statement ? fetch_within_cost(connection, statement, sql, limits, error) : NULL;
    watchdog_disarm(connection->watchdog);
    if (result == NULL && sqlite3_errcode(connection->db) == SQLITE_INTERRUPT &&
        !askdb_cancel_is_requested(cancel) && !(error && error_is(*error, ERROR_COST))) {
        g_clear_error(error);
        engine_fail_late(limits->timeout_seconds, error);
    }
    return result;
}

static const Dialect *
dialect(const Connection *handle G_GNUC_UNUSED)
{
    return &SQLITE_DIALECT;
}

static char *
fingerprint(Connection *handle, const SchemaScope *scope G_GNUC_UNUSED, const AskdbCancel *cancel,
            GError **error)
{
    SqliteConnection *connection = handle;
    char *version = NULL;

    connection->cancel = cancel;
    if (connection->schema_version == NULL)
        connection->schema_version =
            sqlite_prepare_guarded(connection, "PRAGMA schema_version", error);
    if (connection->schema_version == NULL)
        return NULL;
    /* Two files can have had the same number of changes. */
    if (sqlite3_step(connection->schema_version) == SQLITE_ROW)
        version = g_strdup_printf("%d %" G_GUINT64_FORMAT,
                                  sqlite3_column_int(connection->schema_version, 0),
                                  sqlite_file_number(connection));
    else
        sqlite_fail(connection, error);
    sqlite3_reset(connection->schema_version);
    return version;
}

const Engine SQLITE_ENGINE = {
    .schemes = (const char *const[]){"sqlite", NULL},
    .open = sqlite_open,
    .dialect = dialect,
    .is_usable = sqlite_is_usable,
    .query = query,
    .check = sqlite_check,
    .fingerprint = fingerprint,
    .read_schema = sqlite_read_schema,
    .identify = sqlite_identify,
    .data_version = sqlite_data_version,
    .close = sqlite_close,
};
