/* speaker.h: pass the answer on as it is written, so that its pieces add up to its text. */
#pragma once

#include "base/event.h"
#include "report/old_figures.h"

typedef enum {
    PACE_SILENT,    /* this reply is not the answer, or not one to show unread */
    PACE_SENTENCES, /* it may still turn out to be a remark before a tool call */
    PACE_PIECES,
} Pace;

typedef struct {
    const Caller *caller;
    GString *spoken; /* the answer's text */
    Pace pace;
    const Figures *figures; /* if set, it stops before a number that is not among them */
    size_t scanned;         /* of the reply in hand */
} Speaker;

void speaker_clear(Speaker *speaker);
/* A TextWatcher. */
void speaker_follow(const GString *text, void *data);
/* Makes @text the whole answer, taking back what was said if it does not begin so. */
void speaker_finish(Speaker *speaker, const char *text);
