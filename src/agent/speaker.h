/* speaker.h: pass the answer on a checked sentence at a time, so that a false figure is never
 * shown, and the pieces add up to its text. */
#pragma once

#include "base/event.h"
#include "report/trace.h"

typedef enum {
    PACE_SILENT, /* this reply is not the answer, or not one to show unread */
    PACE_SENTENCES,
} Pace;

typedef struct {
    const Caller *caller;
    GString *spoken;     /* the answer's text */
    Evidence *evidence;  /* owned; while it is NULL, nothing is passed on */
    Trace *trace;        /* of the reply in hand */
    size_t next_reading; /* the length that the text must reach before it is read again */
} Speaker;

void speaker_clear(Speaker *speaker);
/* A TextWatcher. */
void speaker_follow(const GString *text, void *data);
/* Makes @text the whole answer, taking back what was said if it does not begin so. */
void speaker_finish(Speaker *speaker, const char *text);
