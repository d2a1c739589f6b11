/* event.h: the one stream through which a run tells any consumer what it does. */
#pragma once

#include "base/answer.h"

/* How often progress that can be counted is reported. */
#define PROGRESS_INTERVAL_SECONDS 0.1

/* Borrows everything that it points to. A kind sets only the parts that it has. */
struct AskdbEvent {
    AskdbEventKind kind;
    const char *text;
    const char *tool;
    const char *call_id;
    gint64 attempt;
    gint64 done;           /* bytes, of progress that can be counted */
    gint64 total;          /* 0 when it cannot */
    gboolean awaits_model; /* of progress, as are the next two */
    size_t prompt_tokens;  /* an estimate, of the call that is about to be made */
    const char *next_sql;  /* the statement that is about to run */
    Usage usage;
    gint64 latency_ms;
    gint64 elapsed_ms; /* these three come from a trace */
    const char *time;
    const char *database;
    const AskdbQuery *query;
    const AskdbError *error;
    const AskdbAnswer *answer;
    char **approved; /* where the handler of an approval puts what may run */
};

/* Whoever started the work: where its events go, and whether it still wants them. */
typedef struct {
    AskdbEventHandler on_event;
    void *user_data;
    const AskdbCancel *cancel;
} Caller;

void event_send(const Caller *caller, const AskdbEvent *event);
void event_send_text(const Caller *caller, AskdbEventKind kind, const char *text);
void event_send_progress(const Caller *caller, const char *text, gint64 done, gint64 total);
/* Sends the events that close a run: its error or question, if any, then the end. */
void event_send_ending(const Caller *caller, const AskdbAnswer *answer);
void event_send_ending_at(const Caller *caller, const AskdbAnswer *answer, gint64 elapsed_ms);

/* An event's JSON has a "type", and most have their text under a key; otherwise NULL. */
gboolean event_kind_named(const char *type, AskdbEventKind *kind);
const char *event_text_key(AskdbEventKind kind);
