#include "base/error.h"

#include "base/json.h"

typedef struct {
    char *hint;
    QueryFault fault;
    char *name;
} FailurePrivate;

static const struct {
    const char *name;
    bool is_temporary;
} CODES[] = {
    [ERROR_FAILED] = {"failed", false},         [ERROR_CONFIG] = {"config", false},
    [ERROR_NOT_OFFERED] = {"config", false},    [ERROR_REFUSED] = {"refused", false},
    [ERROR_REFUSED_WRITE] = {"refused", false}, [ERROR_QUERY] = {"query", false},
    [ERROR_TIMEOUT] = {"timeout", false},       [ERROR_CONNECTION] = {"connection", true},
    [ERROR_PROVIDER] = {"provider", false},     [ERROR_PROVIDER_AWAY] = {"provider", true},
    [ERROR_MODEL_SLIP] = {"provider", false},   [ERROR_CONTEXT] = {"context", false},
    [ERROR_BUDGET] = {"budget", false},         [ERROR_REPEATED] = {"repeated", false},
    [ERROR_CANCELLED] = {"cancelled", false},   [ERROR_COST] = {"cost", false},
    [ERROR_UNAPPROVED] = {"unapproved", false}, [ERROR_WARNING] = {"warning", false},
    [ERROR_NOT_SERVED] = {"provider", false},
};

static void
failure_private_init(FailurePrivate *parts)
{
    *parts = (FailurePrivate){0};
}

static void
failure_private_copy(const FailurePrivate *from, FailurePrivate *to)
{
    *to = (FailurePrivate){g_strdup(from->hint), from->fault, g_strdup(from->name)};
}

static void
failure_private_clear(FailurePrivate *parts)
{
    g_free(parts->hint);
    g_free(parts->name);
}

GQuark failure_quark(void);
G_DEFINE_EXTENDED_ERROR(Failure, failure) /* NOLINT(performance-no-int-to-ptr) */

/* GLib's macro registers the domain at its first use, which two threads could make at once. */
__attribute__((constructor)) static void
register_failures(void)
{
    failure_quark();
}

gboolean
fail(GError **error, ErrorCode code, const char *hint, const char *format, ...)
{
    g_autofree char *message = NULL;
    g_autofree char *valid = NULL;
    va_list arguments;

    va_start(arguments, format);
    message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    valid = g_utf8_make_valid(message, -1);
    g_set_error_literal(error, failure_quark(), (int)code, valid);
    error_set_hint(error, "%s", hint ? hint : "");
    return FALSE;
}

gboolean
fail_with(GError **error, GError **cause)
{
    g_propagate_error(error, g_steal_pointer(cause));
    return FALSE;
}

void
error_set_hint(GError **error, const char *format, ...)
{
    g_autofree char *hint = NULL;
    FailurePrivate *parts;
    va_list arguments;

    if (error == NULL)
        return;
    va_start(arguments, format);
    hint = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    parts = failure_get_private(*error);
    g_free(parts->hint);
    parts->hint = g_utf8_make_valid(hint, -1);
}

const char *
error_hint(const GError *error)
{
    return failure_get_private(error)->hint;
}

gboolean
error_is(const GError *error, ErrorCode code)
{
    return g_error_matches(error, failure_quark(), (int)code);
}

void
error_set_fault(GError **error, QueryFault fault, const char *name)
{
    if (error == NULL)
        return;
    failure_get_private(*error)->fault = fault;
    failure_get_private(*error)->name = g_strdup(name);
}

gboolean
error_may_quote_values(const GError *error)
{
    const char *name = NULL;

    return error_is(error, ERROR_QUERY) && error_fault(error, &name) == FAULT_OTHER;
}

QueryFault
error_fault(const GError *error, const char **name)
{
    *name = failure_get_private(error)->name;
    return failure_get_private(error)->fault;
}

bool
error_export(const GError *cause, AskdbError **exported)
{
    if (exported != NULL) {
        *exported = g_new(AskdbError, 1);
        (*exported)->cause = g_error_copy(cause);
    }
    return false;
}

void
error_append_json(GString *json, const GError *error)
{
    g_string_append_c(json, '{');
    emit_string_member(json, "code", CODES[error->code].name);
    emit_string_member(json, "message", error->message);
    emit_string_member(json, "hint", error_hint(error));
    g_string_append_c(json, '}');
}

AskdbError *
askdb_error_new(const char *code, const char *message, const char *hint)
{
    AskdbError *error = g_new0(AskdbError, 1);
    size_t index = 0;

    while (index < G_N_ELEMENTS(CODES) && !g_str_equal(CODES[index].name, code))
        index++;
    fail(&error->cause, index < G_N_ELEMENTS(CODES) ? (ErrorCode)index : ERROR_FAILED, hint, "%s",
         message);
    return error;
}

const char *
askdb_error_code(const AskdbError *error)
{
    return CODES[error->cause->code].name;
}

const char *
askdb_error_message(const AskdbError *error)
{
    return error->cause->message;
}

const char *
askdb_error_hint(const AskdbError *error)
{
    return error_hint(error->cause);
}

bool
askdb_error_is_temporary(const AskdbError *error)
{
    return CODES[error->cause->code].is_temporary;
}

char *
askdb_error_json(const AskdbError *error)
{
    GString *json = g_string_new(NULL);

    error_append_json(json, error->cause);
    return g_string_free(json, FALSE);
}

void
askdb_error_free(AskdbError *error)
{
    if (error != NULL)
        g_clear_error(&error->cause);
    g_free(error);
}
