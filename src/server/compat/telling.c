#include "server/compat/telling.h"

#include "agent/agent.h"
#include "sql/extract.h"

const AskdbQuery *
telling_last_query(const AskdbAnswer *answer)
{
    return answer->queries->len > 0 ? answer->queries->pdata[answer->queries->len - 1] : NULL;
}

gboolean
telling_is_refusal(const GError *error)
{
    return error_is(error, ERROR_REFUSED) || error_is(error, ERROR_REFUSED_WRITE);
}

char *
telling_of_error(const GError *error)
{
    return g_strconcat(error->message, *error_hint(error) ? ". " : "", error_hint(error), NULL);
}

static void
append_warnings(GString *text, const GArray *warnings)
{
    static const char *const NEEDLESS[] = {"truncated", "empty_result", "no_query",
                                           "checks_skipped", NULL};

    for (guint i = 0; i < warnings->len; i++) {
        const Warning warning = warnings_at(warnings, i);

        if (!g_strv_contains(NEEDLESS, warning.code) && strstr(text->str, warning.message) == NULL)
            g_string_append_printf(text, "%sWarning: %s", text->len > 0 ? "\n\n" : "",
                                   warning.message);
    }
}

void
telling_append_caveats(GString *text, const AskdbAnswer *answer)
{
    for (guint i = 0; i < answer->queries->len; i++)
        append_warnings(text, ((const AskdbQuery *)answer->queries->pdata[i])->warnings);
    append_warnings(text, answer->warnings);
}

char *
telling_of_answer(const AskdbAnswer *answer)
{
    GString *text;

    if (answer->status == ASKDB_STATUS_FAILED)
        return telling_of_error(answer->error.cause);
    text = g_string_new(answer->text->str);
    for (guint i = 0; i < answer->options->len; i++)
        g_string_append_printf(text, "\n%u. %s", i + 1, (char *)answer->options->pdata[i]);
    telling_append_caveats(text, answer);
    return g_string_free(text, FALSE);
}

char *
telling_find_statement(const Session *session, const AskdbEvent *event)
{
    const Dialect *dialect = executor_dialect(session->askdb->executor);
    g_autoptr(json_t) arguments =
        event->kind == ASKDB_EVENT_TOOL_CALL && g_strcmp0(event->tool, TOOL_EXECUTE_SQL) == 0
            ? json_loads(event->text, JSON_DECODE_ANY, NULL)
            : NULL;
    const char *given = member_string(arguments, "sql");

    if (given == NULL)
        return arguments ? sql_extract_from_json(dialect, arguments) : NULL;
    return g_str_has_prefix(given + strspn(given, " \r\n"), "```")
               ? sql_extract(dialect, given, NULL)
               : g_strstrip(g_strdup(given));
}

void
telling_send(Request *request, GString *json)
{
    stream_send(request, g_string_append_c(json, '}')->str);
    g_string_free(json, TRUE);
}
