/* verbose.c: show each step of a question, and what it cost. */
#include "cli/view.h"

#include <inttypes.h>
#include <math.h>

static void
count_usage(View *view, const AskdbEvent *event)
{
    view->model_calls++;
    view->model_ms += askdb_event_number(event, "latency_ms");
    view->input_tokens += askdb_event_number(event, "input_tokens");
    view->cached_tokens += askdb_event_number(event, "cached_tokens");
    view->output_tokens += askdb_event_number(event, "output_tokens");
}

void
view_show_detail(View *view, const AskdbEvent *event)
{
    const char *text = askdb_event_text(event);
    g_autofree char *line = NULL;

    switch (askdb_event_kind(event)) {
    case ASKDB_EVENT_THINKING:
        if (!view->is_thinking) {
            view_close_lines(view);
            say(ERR, STYLE_BOLD, "THINK   ", "");
        }
        view->is_thinking = TRUE;
        say(ERR, STYLE_DIM, text, "");
        break;
    case ASKDB_EVENT_TOOL_CALL:
        line = g_strconcat(askdb_event_tool(event), " ", text, NULL);
        view_remark(view, STYLE_BOLD, "ACT     ", line);
        break;
    case ASKDB_EVENT_OBSERVATION:
        view_remark(view, STYLE_BOLD, "OBSERVE ", text);
        break;
    case ASKDB_EVENT_RETRY:
        view_remark(view, STYLE_BOLD, "RETRY   ", text);
        break;
    case ASKDB_EVENT_USAGE:
        count_usage(view, event);
        line = g_strdup_printf("(%" PRId64 " tokens read, %" PRId64 " written, %" PRId64 " ms)",
                               askdb_event_number(event, "input_tokens"),
                               askdb_event_number(event, "output_tokens"),
                               askdb_event_number(event, "latency_ms"));
        if (!view->is_speaking)
            view_remark(view, STYLE_BOLD, "THINK   ", line);
        break;
    default:
        break;
    }
}

void
view_show_cost(View *view, const AskdbEvent *end)
{
    const gint64 total_ms = view->start > 0
                                ? (g_get_monotonic_time() - view->start) / G_TIME_SPAN_MILLISECOND
                                : MAX(askdb_event_number(end, "elapsed_ms"), view->model_ms);
    const double cost = askdb_config_cost(view->invocation->config, view->input_tokens,
                                          view->cached_tokens, view->output_tokens);
    g_autoptr(GString) line = g_string_new(NULL);

    g_string_printf(line,
                    "%" PRId64 " model call%s; %" PRId64 " input tokens, %" PRId64
                    " of them cached; %" PRId64 " output tokens; %" PRId64 " ms, %" PRId64
                    " of them the model's",
                    view->model_calls, view->model_calls == 1 ? "" : "s", view->input_tokens,
                    view->cached_tokens, view->output_tokens, total_ms, view->model_ms);
    if (!isnan(cost))
        g_string_append_printf(line, "; cost %.6f", cost);
    view_remark(view, STYLE_BOLD, "USAGE   ", line->str);
}
