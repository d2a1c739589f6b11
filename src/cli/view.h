/* view.h: show a question's events to a person or a pipe.
 *
 * Standard output gets the result. Progress, reasoning, warnings and errors go to
 * standard error, and with CSV so does everything that is not a row. */
#pragma once

#include "cli/cli.h"

typedef struct {
    const Invocation *invocation;
    gboolean is_thinking; /* a THINK line is open */
    gboolean is_speaking; /* a line of the answer is open */
    gboolean is_past;     /* the answer comes whole, not in pieces */
    size_t column;        /* that this line has reached */
} View;

/* An AskdbEventHandler, whose data is a View. */
void view_show_event(const AskdbEvent *event, void *data);
/* For a record of what was asked at @time, in ISO 8601. */
void view_show_question(const char *question, const char *time);
void view_show_past_answer(const Invocation *invocation, const AskdbAnswer *answer);
