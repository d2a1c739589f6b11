#include "base/event.h"

#include "base/json.h"
#include "base/result.h"

static const struct {
    const char *type;
    const char *text_key; /* NULL where the details hold the text */
} KINDS[] = {
    [ASKDB_EVENT_THINKING] = {"thinking", "text"},
    [ASKDB_EVENT_TOOL_CALL] = {"tool_call", "arguments"},
    [ASKDB_EVENT_OBSERVATION] = {"observation", "text"},
    [ASKDB_EVENT_RETRY] = {"retry", "reason"},
    [ASKDB_EVENT_ROWS] = {"rows", NULL},
    [ASKDB_EVENT_ANSWER_TEXT] = {"answer_text", "text"},
    [ASKDB_EVENT_ANSWER_RESET] = {"answer_reset", NULL},
    [ASKDB_EVENT_CLARIFICATION] = {"clarification", NULL},
    [ASKDB_EVENT_USAGE] = {"usage", "model"},
    [ASKDB_EVENT_PROGRESS] = {"progress", "text"},
    [ASKDB_EVENT_NOTICE] = {"notice", "text"},
    [ASKDB_EVENT_ERROR] = {"error", NULL},
    [ASKDB_EVENT_END] = {"end", "reason"},
    [ASKDB_EVENT_APPROVAL] = {"approval", "sql"},
    [ASKDB_EVENT_STATEMENT] = {"statement", "sql"},
    [ASKDB_EVENT_QUESTION] = {"question", "text"},
};

gboolean
event_kind_named(const char *type, AskdbEventKind *kind)
{
    for (*kind = 0; *kind < G_N_ELEMENTS(KINDS); ++*kind) {
        if (g_str_equal(KINDS[*kind].type, type))
            return TRUE;
    }
    return FALSE;
}

const char *
event_text_key(AskdbEventKind kind)
{
    return KINDS[kind].text_key;
}

void
event_send(const Caller *caller, const AskdbEvent *event)
{
    if (caller->on_event != NULL)
        caller->on_event(event, caller->user_data);
}

void
event_send_text(const Caller *caller, AskdbEventKind kind, const char *text)
{
    event_send(caller, &(AskdbEvent){.kind = kind, .text = text});
}

void
event_send_progress(const Caller *caller, const char *text, gint64 done, gint64 total)
{
    event_send(caller, &(AskdbEvent){ASKDB_EVENT_PROGRESS, text, .done = done, .total = total});
}

void
event_send_ending(const Caller *caller, const AskdbAnswer *answer)
{
    event_send_ending_at(caller, answer, 0);
}

void
event_send_ending_at(const Caller *caller, const AskdbAnswer *answer, gint64 elapsed_ms)
{
    if (answer->status == ASKDB_STATUS_FAILED) {
        event_send(caller, &(AskdbEvent){ASKDB_EVENT_ERROR, answer->error.cause->message,
                                         .error = &answer->error});
    } else if (answer->status == ASKDB_STATUS_CLARIFY) {
        event_send(caller,
                   &(AskdbEvent){ASKDB_EVENT_CLARIFICATION, answer->text->str, .answer = answer});
    }
    event_send(caller, &(AskdbEvent){ASKDB_EVENT_END, answer_reason(answer),
                                     .elapsed_ms = elapsed_ms, .answer = answer});
}

AskdbEventKind
askdb_event_kind(const AskdbEvent *event)
{
    return event->kind;
}

const char *
askdb_event_text(const AskdbEvent *event)
{
    return event->text ? event->text : "";
}

const char *
askdb_event_tool(const AskdbEvent *event)
{
    return event->tool;
}

const char *
askdb_event_time(const AskdbEvent *event)
{
    return event->time;
}

const char *
askdb_event_database(const AskdbEvent *event)
{
    return event->database;
}

int64_t
askdb_event_number(const AskdbEvent *event, const char *name)
{
    const struct {
        const char *name;
        gint64 value;
    } numbers[] = {
        {"attempt", event->attempt},
        {"done", event->done},
        {"total", event->total},
        {"input_tokens", event->usage.input_tokens},
        {"output_tokens", event->usage.output_tokens},
        {"cached_tokens", event->usage.cached_tokens},
        {"latency_ms", event->latency_ms},
        {"elapsed_ms", event->elapsed_ms},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) {
        if (g_str_equal(numbers[i].name, name))
            return numbers[i].value;
    }
    return 0;
}

const AskdbQuery *
askdb_event_query(const AskdbEvent *event)
{
    return event->query;
}

const AskdbError *
askdb_event_error(const AskdbEvent *event)
{
    return event->error;
}

const AskdbAnswer *
askdb_event_answer(const AskdbEvent *event)
{
    return event->answer;
}

void
askdb_event_approve(const AskdbEvent *event, const char *sql)
{
    if (event->approved == NULL)
        return;
    g_free(*event->approved);
    *event->approved = g_utf8_make_valid(sql ? sql : event->text, -1);
}

static void
append_details(GString *json, const AskdbEvent *event)
{
    switch (event->kind) {
    case ASKDB_EVENT_TOOL_CALL:
    case ASKDB_EVENT_OBSERVATION:
        emit_string_member(json, "tool", event->tool);
        emit_string_member(json, "call_id", event->call_id);
        if (event->kind == ASKDB_EVENT_OBSERVATION)
            emit_boolean_member(json, "is_error", event->error != NULL);
        break;
    case ASKDB_EVENT_QUESTION:
        emit_string_member(json, "time", event->time);
        emit_string_member(json, "database", event->database);
        break;
    case ASKDB_EVENT_RETRY:
        emit_integer_member(json, "attempt", event->attempt);
        break;
    case ASKDB_EVENT_ROWS:
        emit_key(json, "query");
        result_append_json(json, event->query);
        break;
    case ASKDB_EVENT_CLARIFICATION:
        answer_append_clarification_members(json, event->answer);
        break;
    case ASKDB_EVENT_USAGE:
        usage_append_members(json, &event->usage);
        emit_integer_member(json, "latency_ms", event->latency_ms);
        break;
    case ASKDB_EVENT_PROGRESS:
        emit_integer_member(json, "done", event->done);
        emit_integer_member(json, "total", event->total);
        break;
    case ASKDB_EVENT_ERROR:
    case ASKDB_EVENT_STATEMENT:
    case ASKDB_EVENT_APPROVAL:
        emit_key(json, "error");
        if (event->error != NULL)
            error_append_json(json, event->error->cause);
        else
            g_string_append(json, "null");
        break;
    case ASKDB_EVENT_END:
        emit_string_member(json, "status", answer_status_name(event->answer));
        emit_key(json, "answer");
        answer_append_json(json, event->answer);
        break;
    default:
        break;
    }
}

char *
askdb_event_json(const AskdbEvent *event)
{
    GString *json = g_string_new("{");

    emit_string_member(json, "type", KINDS[event->kind].type);
    if (KINDS[event->kind].text_key != NULL)
        emit_string_member(json, KINDS[event->kind].text_key, askdb_event_text(event));
    append_details(json, event);
    return g_string_free(g_string_append_c(json, '}'), FALSE);
}
