/* view.h: show a question's events to a person or a pipe.
 *
 * Standard output gets the result. Progress, reasoning, warnings and errors go to
 * standard error, and with CSV so does everything that is not a row. */
#pragma once

#include "cli/cli.h"
#include "cli/terminal.h"

typedef struct {
    const Invocation *invocation;
    gboolean is_thinking; /* a THINK line is open */
    gboolean is_speaking; /* a line of the answer is open */
    gboolean is_past;     /* the answer comes whole, not in pieces */
    size_t column;        /* that this line has reached */
    gint64 start;         /* on the monotonic clock; 0 for what is not happening now */
    gint64 model_calls;
    gint64 model_ms;
    gint64 input_tokens;
    gint64 cached_tokens;
    gint64 output_tokens;
} View;

/* An AskdbEventHandler, whose data is a View. */
void view_show_event(const AskdbEvent *event, void *data);
/* Ends any open line, and writes one to standard error. */
void view_remark(View *view, Style style, const char *label, const char *text);
void view_close_lines(View *view);
/* verbose.c: the THINK, ACT and OBSERVE lines, and what the question has cost. */
void view_show_detail(View *view, const AskdbEvent *event);
void view_show_cost(View *view, const AskdbEvent *end);
/* For a record of what was asked at @time, in ISO 8601. */
void view_show_question(const char *question, const char *time);
void view_show_sql(const Invocation *invocation, const char *sql);
void view_show_past_answer(const Invocation *invocation, const AskdbAnswer *answer);
