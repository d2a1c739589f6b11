/* errors.c: say what a SQLite error means for the user, and which fault a statement has. */
#include "base/cancel.h"
#include "base/error.h"
#include "base/text.h"
#include "db/sqlite/connection.h"

#define MAX_MESSAGE_CHARACTERS 500

static const struct {
    const char *marker;
    QueryFault fault;
    gboolean name_follows;
} FAULTS[] = {
    {"no such table: ", FAULT_UNKNOWN_TABLE, TRUE},
    {"no such column: ", FAULT_UNKNOWN_COLUMN, TRUE},
    {"no such function: ", FAULT_UNKNOWN_FUNCTION, TRUE},
    {"ambiguous column name: ", FAULT_AMBIGUOUS_COLUMN, TRUE},
    {"misuse of ", FAULT_AGGREGATE, FALSE},
    {"aggregate functions are not allowed", FAULT_AGGREGATE, FALSE},
    {"syntax error", FAULT_SYNTAX, FALSE},
    {"unrecognized token", FAULT_SYNTAX, FALSE},
    {"incomplete input", FAULT_SYNTAX, FALSE},
};

static gboolean
fail_statement(const char *reported, GError **error)
{
    g_autofree char *valid = g_utf8_make_valid(reported, -1);
    g_autofree char *message = text_clip(valid, MAX_MESSAGE_CHARACTERS);

    fail(error, ERROR_QUERY, "Correct the statement and run it again.", "%s", message);
    for (size_t i = 0; i < G_N_ELEMENTS(FAULTS); i++) {
        const char *found = strstr(message, FAULTS[i].marker);

        if (found != NULL) {
            error_set_fault(error, FAULTS[i].fault,
                            FAULTS[i].name_follows ? found + strlen(FAULTS[i].marker) : NULL);
            break;
        }
    }
    return FALSE;
}

static gboolean
fail_to_open(const SqliteConnection *connection, GError **error)
{
    if (sqlite3_extended_errcode(connection->db) == SQLITE_READONLY_ROLLBACK)
        return fail(error, ERROR_CONFIG,
                    "askdb never writes to it. Open it once with its own program, or with sqlite3.",
                    "database \"%s\" has an unfinished write to roll back", connection->name);
    return fail(error, ERROR_CONFIG,
                "Check its permissions. A database in WAL mode also needs a writable folder, "
                "or, if nothing writes to it, the URL sqlite:///PATH?immutable=1.",
                "could not read database \"%s\": %s", connection->name,
                sqlite3_errmsg(connection->db));
}

gboolean
sqlite_fail(const SqliteConnection *connection, GError **error)
{
    const char *reported = sqlite3_errmsg(connection->db);

    if (!cancel_check(connection->cancel, error))
        return FALSE;
    if (connection->denied != NULL)
        return fail(error, ERROR_REFUSED, "askdb only reads tables and views: leave that out.",
                    "cannot %s", connection->denied);
    switch (sqlite3_errcode(connection->db)) {
    case SQLITE_BUSY:
    case SQLITE_LOCKED:
        return fail(error, ERROR_CONNECTION,
                    "Another program is writing to it. Try again when that one has finished.",
                    "database \"%s\" is locked", connection->name);
    case SQLITE_NOTADB:
        return fail(error, ERROR_CONFIG,
                    "Give a SQLite file that is not encrypted. A CSV file or a SQL dump must "
                    "first be loaded into one, with sqlite3.",
                    "file \"%s\" is not a SQLite database", connection->name);
    case SQLITE_CORRUPT:
        return fail(error, ERROR_CONFIG, "Copy it again, or try sqlite3's .recover on a copy.",
                    "database \"%s\" is damaged: %s", connection->name, reported);
    case SQLITE_CANTOPEN:
    case SQLITE_READONLY:
    case SQLITE_PERM:
        return fail_to_open(connection, error);
    case SQLITE_IOERR:
    case SQLITE_FULL:
        return fail(error, ERROR_CONNECTION, "Check the disk, and the room for temporary files.",
                    "could not read database \"%s\": %s", connection->name, reported);
    case SQLITE_TOOBIG:
        return fail(error, ERROR_QUERY, "Select its length(), or raise max_result_bytes.",
                    "a value is longer than %d bytes",
                    sqlite3_limit(connection->db, SQLITE_LIMIT_LENGTH, -1));
    default:
        return fail_statement(reported, error);
    }
}
