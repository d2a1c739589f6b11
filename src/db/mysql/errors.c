/* errors.c: say what a MySQL error means for the user, and which fault a statement has. */
#include "base/cancel.h"
#include "base/error.h"
#include "db/conventions.h"
#include "db/mysql/connection.h"

#include <errmsg.h>
#include <mysqld_error.h>

/* MariaDB's header has other names for these numbers, or none. */
enum {
    MYSQL_QUERY_TIMEOUT = 3024,
    MYSQL_ACCOUNT_LOCKED = 3118,
    MYSQL_SECURE_TRANSPORT_REQUIRED = 3159,
    MYSQL_WINDOW_FUNCTION_MISPLACED = 3593,
};

static const struct {
    unsigned code;
    QueryFault fault;
    const char *before; /* what surrounds the name in the message */
    const char *after;
} FAULTS[] = {
    {ER_NO_SUCH_TABLE, FAULT_UNKNOWN_TABLE, "Table '", "' doesn't"},
    {ER_UNKNOWN_TABLE, FAULT_UNKNOWN_TABLE, "table '", "' in "},
    {ER_TABLEACCESS_DENIED_ERROR, FAULT_TYPE},
    {ER_COLUMNACCESS_DENIED_ERROR, FAULT_TYPE},
    {ER_BAD_DB_ERROR, FAULT_TYPE},
    {ER_NO_DB_ERROR, FAULT_TYPE},
    {ER_BAD_FIELD_ERROR, FAULT_UNKNOWN_COLUMN, "column '", "' in '"},
    {ER_NON_UNIQ_ERROR, FAULT_AMBIGUOUS_COLUMN, "Column '", "' in "},
    {ER_SP_DOES_NOT_EXIST, FAULT_UNKNOWN_FUNCTION, "FUNCTION ", " does not"},
    {ER_FUNC_INEXISTENT_NAME_COLLISION, FAULT_UNKNOWN_FUNCTION, "FUNCTION ", " does not"},
    /* What an account without EXECUTE hears of a function that does not exist. */
    {ER_PROCACCESS_DENIED_ERROR, FAULT_UNKNOWN_FUNCTION, "routine '", "'"},
    {ER_INVALID_GROUP_FUNC_USE, FAULT_AGGREGATE},
    {ER_WRONG_GROUP_FIELD, FAULT_AGGREGATE},
    {ER_WRONG_PLACEMENT_OF_WINDOW_FUNCTION, FAULT_AGGREGATE},
    {MYSQL_WINDOW_FUNCTION_MISPLACED, FAULT_AGGREGATE},
    {ER_PARSE_ERROR, FAULT_SYNTAX},
    {ER_WRONG_FIELD_WITH_GROUP, FAULT_TYPE},
    {ER_MIX_OF_GROUP_FUNC_AND_FIELDS, FAULT_TYPE},
    {ER_OPERAND_COLUMNS, FAULT_TYPE},
    {ER_CANT_AGGREGATE_2COLLATIONS, FAULT_TYPE},
    {ER_WRONG_PARAMCOUNT_TO_NATIVE_FCT, FAULT_TYPE},
    {ER_WRONG_NUMBER_OF_COLUMNS_IN_SELECT, FAULT_TYPE},
    {ER_ILLEGAL_PARAMETER_DATA_TYPES2_FOR_OPERATION, FAULT_TYPE},
    {ER_ILLEGAL_PARAMETER_DATA_TYPE_FOR_OPERATION, FAULT_TYPE},
    {ER_DERIVED_MUST_HAVE_ALIAS, FAULT_TYPE},
    {ER_DUP_FIELDNAME, FAULT_TYPE},
    {ER_NONUNIQ_TABLE, FAULT_TYPE},
    {ER_NOT_SUPPORTED_YET, FAULT_TYPE},
};

static gboolean
fail_silent(const MyOptions *options, GError **error)
{
    return fail(error, ERROR_CONNECTION,
                "Check the host and port, and that a MySQL server listens there. For a slow "
                "one, raise connect-timeout in the URL.",
                "the server at %s did not answer within %g s", options->place,
                options->connect_seconds);
}

gboolean
my_fail_without_tls(const MyOptions *options, GError **error)
{
    return fail(error, ERROR_CONFIG,
                "Turn TLS on in the server, or use ssl-mode=DISABLED if the network is safe.",
                "TLS was asked for, but the server at %s does not offer it", options->place);
}

gboolean
my_fail_to_connect(const MyConnection *connection, GError **error)
{
    const MyOptions *options = connection->options;
    const char *reported = mysql_error(connection->mysql);

    if (!cancel_check(connection->cancel, error))
        return FALSE;
    if (connection->was_abandoned)
        return fail_silent(options, error);
    /* Under TLS 1.3 a server rejects a client's certificate after the handshake, by hanging up. */
    if (mysql_errno(connection->mysql) == CR_SERVER_LOST && my_option(options, "sslcert") != NULL &&
        strstr(reported, " auth") != NULL)
        return fail(error, ERROR_CONFIG, "Check that the server's authority signed ssl-cert.",
                    "the server at %s hung up after TLS was set up: %s", options->place, reported);
    switch (mysql_errno(connection->mysql)) {
    case ER_ACCESS_DENIED_ERROR:
    case ER_ACCESS_DENIED_NO_PASSWORD_ERROR:
        return fail(error, ERROR_CONFIG,
                    "Check both, in the URL or in ~/.my.cnf, and whether the account needs TLS "
                    "or a certificate.",
                    "the server at %s rejected the user or password: %s", options->place, reported);
    case ER_BAD_DB_ERROR:
    case ER_WRONG_DB_NAME:
        return fail(error, ERROR_CONFIG, "Check its name, which follows the last / of the URL.",
                    "database \"%s\" does not exist at %s", my_option(options, "database"),
                    options->place);
    case ER_DBACCESS_DENIED_ERROR:
        return fail(error, ERROR_CONFIG, "Check its name, and the account's grants.",
                    "database \"%s\" does not exist at %s, or the account may not use it",
                    my_option(options, "database"), options->place);
    case ER_HOST_NOT_PRIVILEGED:
    case ER_HOST_IS_BLOCKED:
    case ER_MUST_CHANGE_PASSWORD_LOGIN:
    case ER_ACCOUNT_HAS_BEEN_LOCKED:
    case MYSQL_ACCOUNT_LOCKED:
    case MYSQL_SECURE_TRANSPORT_REQUIRED:
        return fail(error, ERROR_CONFIG, "Check the URL, or ask the server's administrator.",
                    "the server at %s refused the account: %s", options->place, reported);
    case CR_SSL_CONNECTION_ERROR:
        if (strstr(reported, "does not support") != NULL)
            return my_fail_without_tls(options, error);
        return fail(error, ERROR_CONFIG,
                    "Check ssl-mode, that ssl-ca is the authority of the server's certificate, "
                    "and that the host is a name on it.",
                    "cannot set up TLS with %s: %s", options->place, reported);
    case CR_AUTH_PLUGIN_CANNOT_LOAD:
    case CR_PLUGIN_NOT_ALLOWED:
        return fail(error, ERROR_CONFIG,
                    "If the server wants the password as it is (PAM, LDAP, IAM), add "
                    "enable-cleartext-plugin=1 and ssl-mode=VERIFY_IDENTITY to the URL.",
                    "cannot sign in the way that %s asks: %s", options->place, reported);
    case CR_UNKNOWN_HOST:
        return fail(error, ERROR_CONNECTION, "Check its spelling, and the network.",
                    "could not find host \"%s\"", options->host);
    default:
        return fail(error, ERROR_CONNECTION,
                    "Check the host and port, and that a MySQL server is running there.",
                    "could not connect to %s: %s", options->place, reported);
    }
}

static gboolean
is_connection_error(unsigned code)
{
    return IS_MYSQL_ERROR(code) || IS_MARIADB_ERROR(code) || code == ER_SERVER_SHUTDOWN ||
           code == ER_CONNECTION_KILLED;
}

static gboolean
fail_reported(MyConnection *connection, unsigned code, const char *reported, GError **error)
{
    if (!cancel_check(connection->cancel, error))
        return FALSE;
    if (connection->limits == NULL && connection->was_abandoned)
        return fail_silent(connection->options, error);
    if (connection->was_abandoned)
        return engine_fail_late(connection->limits->timeout_seconds, error);
    if (code == ER_STATEMENT_TIMEOUT || code == MYSQL_QUERY_TIMEOUT || code == ER_LOCK_WAIT_TIMEOUT)
        return fail_server_late(reported, error);
    if (is_connection_error(code))
        return fail(error, ERROR_CONNECTION, "Try again; if it goes on, check the server's log.",
                    "the connection to %s was lost: %s", connection->options->place, reported);
    if (code == ER_CANT_EXECUTE_IN_READ_ONLY_TRANSACTION || code == ER_OPTION_PREVENTS_STATEMENT)
        return fail(error, ERROR_REFUSED_WRITE, READ_ONLY_HINT,
                    "cannot change anything on a read-only connection");
    if (code == ER_MUST_CHANGE_PASSWORD)
        return fail(error, ERROR_CONFIG, "Set a new one with the server's own client.",
                    "the account's password at %s has expired", connection->options->place);
    if (connection->limits == NULL)
        return fail(error, ERROR_CONFIG,
                    "askdb needs MySQL 5.7.8 or MariaDB 10.2, and an account that may set its "
                    "session's variables.",
                    "cannot set up a session at %s: %s", connection->options->place, reported);
    if (code == ER_NO_DB_ERROR)
        return fail(error, ERROR_QUERY,
                    "Write database.table, or name a database after the last / of the URL.",
                    "a name lacks its database, and the URL gives none");
    if (code == 0)
        return fail(error, ERROR_REFUSED, READ_ONLY_HINT,
                    "cannot run a statement that returns no rows");
    return fail(error, ERROR_QUERY, "Correct the statement and run it again.", "%s", reported);
}

gboolean
my_fail(MyConnection *connection, GError **error)
{
    if (connection->mysql == NULL)
        return fail_reported(connection, CR_SERVER_GONE_ERROR, "it was closed", error);
    return fail_reported(connection, mysql_errno(connection->mysql), mysql_error(connection->mysql),
                         error);
}

/* Only here, before any row is read, can a message be trusted to quote no stored value. */
gboolean
my_fail_to_prepare(MyConnection *connection, MYSQL_STMT *statement, GError **error)
{
    const unsigned code = mysql_stmt_errno(statement);
    const char *reported = mysql_stmt_error(statement);

    fail_reported(connection, code, reported, error);
    for (size_t i = 0; i < G_N_ELEMENTS(FAULTS); i++) {
        if (FAULTS[i].code == code)
            error_set_fault_between(error, FAULTS[i].fault, FAULTS[i].before, FAULTS[i].after);
    }
    return FALSE;
}
