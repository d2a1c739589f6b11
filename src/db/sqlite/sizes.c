/* sizes.c: how many rows a table has, without reading them all. */
#include "db/sqlite/connection.h"

/* A row's pointer, length, key and header. */
#define MIN_ROW_BYTES 6
#define MAX_COUNTED_ROWS 100000

/* The first value of @format, filled by sqlite3_mprintf(); -1 if there is none. */
static gint64
read_number(SqliteConnection *connection, const char *format, ...)
{
    g_autoptr(sqlite3_stmt) statement = NULL;
    va_list arguments;
    char *sql;

    va_start(arguments, format);
    sql = sqlite3_vmprintf(format, arguments);
    va_end(arguments);
    sqlite3_prepare_v2(connection->db, sql, -1, &statement, NULL);
    sqlite3_free(sql);
    return statement != NULL && sqlite3_step(statement) == SQLITE_ROW &&
                   sqlite3_column_type(statement, 0) != SQLITE_NULL
               ? sqlite3_column_int64(statement, 0)
               : -1;
}

gint64
sqlite_estimate_rows(SqliteConnection *connection, const char *table)
{
    gint64 rows = read_number(
        connection, "SELECT max(CAST(stat AS INTEGER)) FROM sqlite_stat1 WHERE tbl = %Q", table);

    if (rows >= 0)
        return rows;
    rows = read_number(connection,
                       "SELECT coalesce((SELECT max(_rowid_) FROM \"%w\") - "
                       "(SELECT min(_rowid_) FROM \"%w\") + 1, 0)",
                       table, table);
    /* Keys that span more rows than the file can hold say nothing about their number. */
    return rows <= read_number(connection, "PRAGMA page_count") *
                       read_number(connection, "PRAGMA page_size") / MIN_ROW_BYTES
               ? rows
               : -1;
}

static gint64
recall_estimate(SqliteConnection *connection, const char *table)
{
    unsigned version = 0;
    const gint64 *known;
    gint64 rows;

    sqlite3_file_control(connection->db, "main", SQLITE_FCNTL_DATA_VERSION, &version);
    if (version != connection->sizes_version)
        g_hash_table_remove_all(connection->sizes);
    connection->sizes_version = version;
    known = g_hash_table_lookup(connection->sizes, table);
    if (known != NULL)
        return *known;
    rows = sqlite_estimate_rows(connection, table);
    if (rows >= 0)
        g_hash_table_insert(connection->sizes, g_strdup(table), g_memdup2(&rows, sizeof rows));
    return rows;
}

gint64
sqlite_size_for_plan(SqliteConnection *connection, const char *name, gboolean counts_rows)
{
    gint64 estimate;
    gint64 counted;

    if (sqlite3_table_column_metadata(connection->db, "main", name, NULL, NULL, NULL, NULL, NULL,
                                      NULL) != SQLITE_OK)
        return -1;
    estimate = recall_estimate(connection, name);
    if (estimate >= 0 && !counts_rows)
        return estimate;
    counted = read_number(connection, "SELECT count(*) FROM (SELECT 1 FROM \"%w\" LIMIT %d)", name,
                          MAX_COUNTED_ROWS);
    return counted < MAX_COUNTED_ROWS ? counted : MAX(counted, estimate);
}
