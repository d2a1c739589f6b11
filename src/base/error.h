/* error.h: failures as a code for programs, and a message and hint for whoever must fix them. */
#pragma once

#include <askdb.h>
#include <glib.h>

typedef enum {
    ERROR_FAILED,
    ERROR_CONFIG,
    ERROR_NOT_OFFERED,   /* the same, about a model or file that a hub lacks or refuses */
    ERROR_REFUSED,       /* the guard said no */
    ERROR_REFUSED_WRITE, /* the same, to a statement that would change data */
    ERROR_QUERY,
    ERROR_TIMEOUT,
    ERROR_COST,
    ERROR_CONNECTION,
    ERROR_PROVIDER,
    ERROR_PROVIDER_AWAY, /* unreachable, overloaded or cut off */
    ERROR_NOT_SERVED,    /* no quota, a request turned down, a model that cannot be set up */
    ERROR_MODEL_SLIP,    /* the provider rejected the model's own output */
    ERROR_CONTEXT,
    ERROR_BUDGET,
    ERROR_REPEATED,
    ERROR_CANCELLED,
    ERROR_UNAPPROVED,
    ERROR_WARNING, /* a diagnosis found it, and it stops nothing */
} ErrorCode;

/* What an engine found wrong with a statement, which decides the hint. */
typedef enum {
    FAULT_OTHER, /* its message may quote a stored value */
    FAULT_UNKNOWN_TABLE,
    FAULT_UNKNOWN_COLUMN,
    FAULT_UNKNOWN_FUNCTION,
    FAULT_AMBIGUOUS_COLUMN,
    FAULT_AGGREGATE,
    FAULT_SYNTAX,
    FAULT_TYPE, /* found before any row was read */
} QueryFault;

struct AskdbError {
    GError *cause;
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(AskdbError, askdb_error_free)

/* Both return FALSE, so that a function can fail in one line. */
gboolean fail(GError **error, ErrorCode code, const char *hint, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
gboolean fail_with(GError **error, GError **cause);

void error_set_hint(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
const char *error_hint(const GError *error);
gboolean error_is(const GError *error, ErrorCode code);

/* @name is the table, column or function at fault, or NULL. */
void error_set_fault(GError **error, QueryFault fault, const char *name);
/* An engine raised it while reading rows. */
gboolean error_may_quote_values(const GError *error);
QueryFault error_fault(const GError *error, const char **name);

/* Copies @cause for the public interface. Returns false, like fail(). */
bool error_export(const GError *cause, AskdbError **exported);
void error_append_json(GString *json, const GError *error);
