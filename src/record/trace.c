#include "record/trace.h"

#include "base/json.h"
#include "base/text.h"
#include "record/trace_files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <unistd.h>

/* A process prunes at its first trace, and then this seldom. */
#define PRUNE_INTERVAL 200
#define MAX_QUESTION_CHARACTERS 20000

struct Trace {
    const Caller *caller;
    char *folder;
    char *path;
    int fd; /* -1 once it has failed */
    gint64 start;
    GString *unwritten;
};

static void
give_up(Trace *trace)
{
    g_autofree char *shown = g_filename_display_name(trace->folder);
    g_autofree char *notice =
        g_strdup_printf("Could not write a trace in \"%s\": %s. Set trace_dir, or use --no-trace.",
                        shown, g_strerror(errno));

    if (trace->fd >= 0)
        close(trace->fd);
    trace->fd = -1;
    event_send_text(trace->caller, ASKDB_EVENT_NOTICE, notice);
}

static void
flush(Trace *trace)
{
    for (size_t done = 0; trace->fd >= 0 && done < trace->unwritten->len;) {
        const ssize_t count =
            write(trace->fd, trace->unwritten->str + done, trace->unwritten->len - done);

        if (count < 0 && errno != EINTR)
            give_up(trace);
        done += (size_t)MAX(count, 0);
    }
    g_string_truncate(trace->unwritten, 0);
}

static int
create(const Trace *trace)
{
    const int flags = O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC;
    const int fd = open(trace->path, flags, 0600);

    return fd < 0 && errno == ENOENT && g_mkdir_with_parents(trace->folder, 0700) == 0
               ? open(trace->path, flags, 0600)
               : fd;
}

static void
append_heading(GString *line, const TraceSubject *subject, GDateTime *now)
{
    g_autofree char *time = g_date_time_format_iso8601(now);
    g_autofree char *valid = g_utf8_make_valid(subject->question ? subject->question : "", -1);
    g_autofree char *question = text_clip(valid, MAX_QUESTION_CHARACTERS);

    g_string_append_c(line, '{');
    emit_string_member(line, "type", "question");
    emit_integer_member(line, "format", TRACE_FORMAT);
    emit_string_member(line, "text", question);
    emit_string_member(line, "time", time);
    emit_string_member(line, "conversation", subject->conversation);
    emit_string_member(line, "database", subject->database);
    g_string_append(line, "}\n");
}

Trace *
trace_begin(const AskdbConfig *config, const TraceSubject *subject, const Caller *caller)
{
    static atomic_uint count;
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *name = trace_name(now, subject->owner, subject->conversation);
    Trace *trace = g_new(Trace, 1);

    *trace =
        (Trace){caller, trace_folder(config), .start = g_get_monotonic_time(), g_string_new(NULL)};
    trace->path = g_build_filename(trace->folder, name, NULL);
    trace->fd = create(trace);
    if (trace->fd < 0)
        give_up(trace);
    else if (count++ % PRUNE_INTERVAL == 0)
        traces_prune(config, trace->folder);
    append_heading(trace->unwritten, subject, now);
    return trace;
}

static void
append_event(Trace *trace, const AskdbEvent *event)
{
    g_autofree char *json = askdb_event_json(event);

    g_string_append_len(trace->unwritten, json, (gssize)strlen(json) - 1);
    emit_integer_member(trace->unwritten, "elapsed_ms",
                        (g_get_monotonic_time() - trace->start) / G_TIME_SPAN_MILLISECOND);
    g_string_append(trace->unwritten, "}\n");
}

void
trace_record(const AskdbEvent *event, void *data)
{
    Trace *trace = data;

    /* The last event holds the whole answer. */
    if (event->kind != ASKDB_EVENT_PROGRESS && event->kind != ASKDB_EVENT_ANSWER_TEXT &&
        event->kind != ASKDB_EVENT_ANSWER_RESET && event->kind != ASKDB_EVENT_STATEMENT)
        append_event(trace, event);
    /* Progress comes before each wait, which is where a run gets killed. */
    if (event->kind == ASKDB_EVENT_PROGRESS || event->kind == ASKDB_EVENT_END)
        flush(trace);
    event_send(trace->caller, event);
}

void
trace_end(Trace *trace)
{
    if (trace->fd >= 0)
        close(trace->fd);
    g_string_free(trace->unwritten, TRUE);
    g_free(trace->folder);
    g_free(trace->path);
    g_free(trace);
}
