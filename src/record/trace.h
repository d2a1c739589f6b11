/* trace.h: write a question's events to a file of JSON Lines that only its owner can read. */
#pragma once

#include "base/event.h"
#include "base/settings.h"

#define TRACE_FORMAT 1

typedef struct {
    const char *owner;
    const char *conversation;
    const char *database;
    const char *question;
} TraceSubject;

typedef struct Trace Trace;

/* A trace that cannot be written costs @caller a notice, and nothing else. */
Trace *trace_begin(const AskdbConfig *config, const TraceSubject *subject, const Caller *caller);
/* An AskdbEventHandler whose data is a Trace. It passes each event on to that caller. */
void trace_record(const AskdbEvent *event, void *data);
void trace_end(Trace *trace);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Trace, trace_end)
