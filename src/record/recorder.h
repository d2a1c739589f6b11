/* recorder.h: write a question's events to a file of JSON Lines that only its owner can read. */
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

typedef struct Recorder Recorder;

/* A trace that cannot be written costs @caller a notice, and nothing else. */
Recorder *recorder_new(const AskdbConfig *config, const TraceSubject *subject,
                       const Caller *caller);
/* An AskdbEventHandler whose data is a Recorder. It passes each event on to that caller. */
void recorder_take_event(const AskdbEvent *event, void *data);
void recorder_free(Recorder *recorder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Recorder, recorder_free)
