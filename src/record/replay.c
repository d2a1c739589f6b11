/* replay.c: send a trace's events again. The file may be anyone's, and damaged. */
#include "base/event.h"
#include "base/file.h"
#include "base/restore.h"
#include "record/foreign_trace.h"
#include "record/recorder.h"
#include "record/trace_files.h"

#include <errno.h>
#include <sys/stat.h>

#define MAX_TRACE_BYTES 500000000
#define MAX_NAMED_LINES 10
#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

typedef struct {
    const Caller *caller;
    json_t *gathered; /* the answer of a trace that has no last event */
    size_t events;
    size_t broken;
    gboolean has_ended;
} Replay;

/* Small enough to be added up. */
static gint64
count_of(const json_t *line, const char *key)
{
    return CLAMP(member_integer(line, key), 0, G_MAXINT);
}

static void
send_line(Replay *replay, const json_t *line, AskdbEventKind kind)
{
    const gboolean has_answer = kind == ASKDB_EVENT_END || kind == ASKDB_EVENT_CLARIFICATION;
    g_autoptr(AskdbAnswer) answer =
        has_answer ? restore_answer(json_object_get(line, "answer")) : NULL;
    g_autoptr(AskdbQuery) query =
        kind == ASKDB_EVENT_ROWS ? restore_result(json_object_get(line, "query")) : NULL;
    g_autoptr(GError) cause = restore_error(json_object_get(line, "error"));
    AskdbEvent event = {
        kind,
        query                  ? query->sql
        : event_text_key(kind) ? member_text(line, event_text_key(kind))
                               : "",
        member_text(line, "tool"),
        member_text(line, "call_id"),
        count_of(line, "attempt"),
        .usage = {count_of(line, "input_tokens"), count_of(line, "output_tokens"),
                  count_of(line, "cached_tokens")},
        .latency_ms = count_of(line, "latency_ms"),
        .elapsed_ms = count_of(line, "elapsed_ms"),
        .time = member_string(line, "time"),
        .database = member_string(line, "database"),
        .query = query,
    };

    if (cause == NULL && json_is_true(json_object_get(line, "is_error")))
        fail(&cause, ERROR_FAILED, NULL, "%s", event.text);
    event.error = cause ? &(AskdbError){cause} : NULL;
    replay->has_ended |= kind == ASKDB_EVENT_END;
    if (kind == ASKDB_EVENT_QUESTION)
        json_object_set_new(replay->gathered, "question", json_string(event.text));
    /* An ending is several events, which are all made from the last. */
    if (kind == ASKDB_EVENT_END)
        event_send_ending_at(replay->caller, answer, event.elapsed_ms);
    else if (kind != ASKDB_EVENT_CLARIFICATION && kind != ASKDB_EVENT_ERROR &&
             kind != ASKDB_EVENT_APPROVAL)
        event_send(replay->caller, &event);
}

/* A type from a later release is passed over in silence. */
static gboolean
take_line(Replay *replay, const char *text)
{
    g_autoptr(json_t) line = json_loads(text, 0, NULL);
    g_autoptr(json_t) translated = foreign_trace_translate(line, replay->gathered);
    const json_t *own = translated ? translated : line;
    AskdbEventKind kind;
    const gboolean is_known = event_kind_named(member_text(own, "type"), &kind);

    if (is_known)
        send_line(replay, own, kind);
    replay->events += is_known || translated != NULL;
    return member_string(own, "type") != NULL;
}

static void
read_lines(Replay *replay, FILE *file)
{
    char *line = NULL;
    size_t room = 0;

    for (size_t number = 1; getline(&line, &room, file) >= 0; number++) {
        const char *text = g_strstrip(line);
        g_autofree char *notice = NULL;

        text += g_str_has_prefix(text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
        if (*text == '\0' || take_line(replay, text) || ++replay->broken > MAX_NAMED_LINES)
            continue;
        notice = g_strdup_printf("Line %zu of the trace is broken, and was skipped.%s", number,
                                 replay->broken == MAX_NAMED_LINES ? " Others are not named." : "");
        event_send_text(replay->caller, ASKDB_EVENT_NOTICE, notice);
    }
    free(line);
}

static void
end_without_last_event(const Replay *replay)
{
    g_autoptr(AskdbAnswer) answer = restore_answer(replay->gathered);

    event_send_ending(replay->caller, answer);
}

static gboolean
replay_file(const char *path, const Caller *caller, GError **error)
{
    g_autoptr(FILE) file = fopen(path, "rbe");
    g_autoptr(json_t) gathered = json_object();
    Replay replay = {caller, gathered};
    struct stat status;

    if (file == NULL || fstat(fileno(file), &status) != 0)
        return fail(error, ERROR_CONFIG, "Check the path and its permissions.",
                    "could not read \"%s\": %s", path, g_strerror(errno));
    if (!S_ISREG(status.st_mode) || status.st_size > MAX_TRACE_BYTES)
        return fail(error, ERROR_CONFIG, "Give the .jsonl file of one question.",
                    "\"%s\" is not a file of at most %d bytes", path, MAX_TRACE_BYTES);
    read_lines(&replay, file);
    if (replay.events == 0)
        return fail(error, ERROR_CONFIG, "Give a trace of askdb's or QueryAgent's, in UTF-8.",
                    "\"%s\" holds no event", path);
    if (!replay.has_ended)
        end_without_last_event(&replay);
    return TRUE;
}

static char *
find_trace(const AskdbConfig *config, const char *which, GError **error)
{
    g_autofree char *folder = trace_folder(config);
    g_autoptr(GPtrArray) paths = NULL;

    if (which != NULL && g_file_test(which, G_FILE_TEST_EXISTS))
        return g_strdup(which);
    paths = traces_find(folder, "", which);
    if (paths->len > 0)
        return g_ptr_array_steal_index(paths, paths->len - 1);
    if (which == NULL)
        fail(error, ERROR_CONFIG, "Ask a question first, without --no-trace.",
             "there is no trace in \"%s\"", folder);
    else
        fail(error, ERROR_CONFIG, "Check the path, or see \"askdb history\" for the conversations.",
             "\"%s\" is neither a file nor a conversation with a trace", which);
    return NULL;
}

bool
askdb_replay(const AskdbConfig *config, const char *trace, AskdbEventHandler on_event,
             void *user_data, AskdbError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autofree char *path = find_trace(config, trace, &cause);

    return (path != NULL && replay_file(path, &(Caller){on_event, user_data}, &cause)) ||
           error_export(cause, error);
}
