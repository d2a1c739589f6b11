#include "record/recorder.h"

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

struct Recorder {
    const Caller *caller;
    char *folder;
    char *path;
    int fd; /* -1 once it has failed */
    gint64 start;
    GString *unwritten;
};

static void
give_up(Recorder *recorder)
{
    g_autofree char *shown = g_filename_display_name(recorder->folder);
    g_autofree char *notice =
        g_strdup_printf("Could not write a trace in \"%s\": %s. Set trace_dir, or use --no-trace.",
                        shown, g_strerror(errno));

    if (recorder->fd >= 0)
        close(recorder->fd);
    recorder->fd = -1;
    event_send_text(recorder->caller, ASKDB_EVENT_NOTICE, notice);
}

static void
flush(Recorder *recorder)
{
    for (size_t done = 0; recorder->fd >= 0 && done < recorder->unwritten->len;) {
        const ssize_t count =
            write(recorder->fd, recorder->unwritten->str + done, recorder->unwritten->len - done);

        if (count < 0 && errno != EINTR)
            give_up(recorder);
        done += (size_t)MAX(count, 0);
    }
    g_string_truncate(recorder->unwritten, 0);
}

static int
create(const Recorder *recorder)
{
    const int flags = O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC;
    const int fd = open(recorder->path, flags, 0600);

    return fd < 0 && errno == ENOENT && g_mkdir_with_parents(recorder->folder, 0700) == 0
               ? open(recorder->path, flags, 0600)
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

Recorder *
recorder_new(const AskdbConfig *config, const TraceSubject *subject, const Caller *caller)
{
    static atomic_uint count;
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *name = trace_name(now, subject->owner, subject->conversation);
    Recorder *recorder = g_new(Recorder, 1);

    *recorder = (Recorder){caller, trace_folder(config), .start = g_get_monotonic_time(),
                           g_string_new(NULL)};
    recorder->path = g_build_filename(recorder->folder, name, NULL);
    recorder->fd = create(recorder);
    if (recorder->fd < 0)
        give_up(recorder);
    else if (count++ % PRUNE_INTERVAL == 0)
        traces_prune(config, recorder->folder);
    append_heading(recorder->unwritten, subject, now);
    return recorder;
}

static void
append_event(Recorder *recorder, const AskdbEvent *event)
{
    g_autofree char *json = askdb_event_json(event);

    g_string_append_len(recorder->unwritten, json, (gssize)strlen(json) - 1);
    emit_integer_member(recorder->unwritten, "elapsed_ms",
                        (g_get_monotonic_time() - recorder->start) / G_TIME_SPAN_MILLISECOND);
    g_string_append(recorder->unwritten, "}\n");
}

void
recorder_take_event(const AskdbEvent *event, void *data)
{
    Recorder *recorder = data;

    /* The last event holds the whole answer. */
    if (event->kind != ASKDB_EVENT_PROGRESS && event->kind != ASKDB_EVENT_ANSWER_TEXT &&
        event->kind != ASKDB_EVENT_ANSWER_RESET && event->kind != ASKDB_EVENT_STATEMENT)
        append_event(recorder, event);
    /* Progress comes before each wait, which is where a run gets killed. */
    if (event->kind == ASKDB_EVENT_PROGRESS || event->kind == ASKDB_EVENT_END)
        flush(recorder);
    event_send(recorder->caller, event);
}

void
recorder_free(Recorder *recorder)
{
    if (recorder->fd >= 0)
        close(recorder->fd);
    g_string_free(recorder->unwritten, TRUE);
    g_free(recorder->folder);
    g_free(recorder->path);
    g_free(recorder);
}
