#include "cli/view.h"

#include "cli/chart.h"
#include "cli/consent.h"
#include "cli/grid.h"
#include "cli/markdown.h"
#include "cli/status.h"
#include "cli/terminal.h"

/* More would push the SQL out of sight. */
#define MAX_LINES_OF_ROWS 40
/* Room for the rest of a word that has only begun to arrive. */
#define WRAP_MARGIN 10

static gboolean
is_for_programs(const View *view)
{
    return view->invocation->format == FORMAT_JSON || view->invocation->format == FORMAT_EVENTS;
}

/* A pipe gets the answer once it is final, since it cannot be told to take words back. */
static gboolean
streams_answer(const View *view)
{
    return view->invocation->format == FORMAT_TABLE && isatty(OUT);
}

void
view_close_lines(View *view)
{
    status_hide();
    if (view->is_thinking)
        write_raw(ERR, "\n");
    if (view->is_speaking)
        write_raw(OUT, "\n");
    view->is_thinking = view->is_speaking = FALSE;
}

void
view_remark(View *view, Style style, const char *label, const char *text)
{
    view_close_lines(view);
    say(ERR, style, label, "");
    say(ERR, style == STYLE_DIM ? STYLE_DIM : STYLE_PLAIN, text, "\n");
}

void
view_show_sql(const Invocation *invocation, const char *sql)
{
    g_autoptr(GString) block = g_string_new(NULL);

    if (g_str_equal(askdb_config_get(invocation->config, "show_sql"), "false"))
        return;
    if (invocation->format != FORMAT_MARKDOWN) {
        say(invocation->format == FORMAT_CSV ? ERR : OUT, STYLE_SQL, sql, "\n\n");
        return;
    }
    append_markdown_sql(block, sql);
    write_raw(OUT, g_string_append_c(block, '\n')->str);
}

static void
show_query(const View *view, const AskdbQuery *query)
{
    g_autoptr(GString) rows = g_string_new(NULL);

    view_show_sql(view->invocation, askdb_query_sql(query));
    append_query_rows(rows, query, view->invocation->format,
                      streams_answer(view) ? MAX_LINES_OF_ROWS : G_MAXSIZE);
    write_raw(OUT, g_string_append(rows, view->invocation->format == FORMAT_CSV ? "" : "\n")->str);
    print_query_warnings(query);
}

/* A CSV file holds one table. */
static void
show_last_query(View *view, const AskdbAnswer *answer)
{
    const size_t count = askdb_answer_query_count(answer);

    if (count > 0)
        show_query(view, askdb_answer_query(answer, count - 1));
    if (count > 1)
        view_remark(view, STYLE_WARNING, "warning: ",
                    "The CSV holds the last of several results. Use --json to get them all.");
}

static void
say_words(const View *view, Style style, const char *text)
{
    const Format format = view->invocation->format;
    g_autoptr(GString) escaped = g_string_new(NULL);

    if (format == FORMAT_MARKDOWN)
        append_markdown_text(escaped, text, FALSE);
    say(format == FORMAT_CSV ? ERR : OUT, style, format == FORMAT_MARKDOWN ? escaped->str : text,
        "\n");
}

static void
show_grounds(const View *view, const AskdbAnswer *answer)
{
    g_autoptr(GString) text = g_string_new(NULL);

    if (askdb_answer_is_verified(answer))
        g_string_append(text, "\nThis is a verified query.");
    for (size_t i = 0; askdb_answer_suggestion(answer, i) != NULL; i++)
        g_string_append_printf(text, "%s\n  %s",
                               i > 0 ? "" : "\nYou could ask:", askdb_answer_suggestion(answer, i));
    if (text->len > 0)
        say_words(view, STYLE_DIM, text->str);
}

static void
show_words(const View *view, const AskdbAnswer *answer)
{
    const AskdbStatus status = askdb_answer_status(answer);
    g_autoptr(GString) text = g_string_new(askdb_answer_text(answer));

    if (status == ASKDB_STATUS_FAILED ||
        (streams_answer(view) && !view->is_past && status != ASKDB_STATUS_CLARIFY))
        return;
    for (size_t i = 0; askdb_answer_option(answer, i) != NULL; i++)
        g_string_append_printf(text, "\n  %zu. %s", i + 1, askdb_answer_option(answer, i));
    say_words(view, STYLE_PLAIN, text->str);
}

static void
show_end(View *view, const AskdbAnswer *answer)
{
    const gboolean has_failed = askdb_answer_status(answer) == ASKDB_STATUS_FAILED;

    view_close_lines(view);
    if (view->invocation->format == FORMAT_JSON)
        write_json_line(askdb_answer_json(answer));
    if (view->invocation->format == FORMAT_CSV &&
        (askdb_answer_status(answer) == ASKDB_STATUS_ANSWERED ||
         (has_failed && g_str_equal(askdb_error_code(askdb_answer_error(answer)), "budget"))))
        show_last_query(view, answer);
    if (!is_for_programs(view)) {
        show_words(view, answer);
        show_grounds(view, answer);
    }
    if (streams_answer(view) && askdb_answer_chart(answer) != NULL) {
        write_raw(OUT, "\n");
        print_chart(askdb_answer_chart(answer));
    }
    for (size_t i = 0; !is_for_programs(view) && askdb_answer_warning_code(answer, i) != NULL;
         i++) {
        const char *warning = askdb_answer_warning_message(answer, i);

        if (strstr(askdb_answer_text(answer), warning) == NULL)
            view_remark(view, STYLE_WARNING, "warning: ", warning);
    }
    if (has_failed && output_problem() == 0)
        print_error(askdb_answer_error(answer));
}

static void
speak(View *view, const char *piece)
{
    const size_t width = terminal_width(OUT);
    g_auto(GStrv) words = g_strsplit(piece, " ", -1);

    if (!view->is_speaking) {
        view_close_lines(view);
        view->column = 0;
    }
    view->is_speaking = TRUE;
    for (char **word = words; *word != NULL; word++) {
        const char *line_break = strrchr(*word, '\n');
        const gboolean wraps = view->column + MAX(display_width(*word) + 1, WRAP_MARGIN) > width;

        if (word > words) {
            write_raw(OUT, wraps ? "\n" : " ");
            view->column = wraps ? 0 : view->column + 1;
        }
        say(OUT, STYLE_PLAIN, *word, "");
        view->column =
            line_break ? display_width(line_break + 1) : view->column + display_width(*word);
    }
}

static void
show_step(View *view, const AskdbEvent *event)
{
    const char *text = askdb_event_text(event);

    switch (askdb_event_kind(event)) {
    case ASKDB_EVENT_PROGRESS:
        if (view->is_thinking || view->is_speaking)
            view_close_lines(view);
        status_show(text, askdb_event_number(event, "done"), askdb_event_number(event, "total"));
        break;
    case ASKDB_EVENT_QUESTION:
        if (view->invocation->format == FORMAT_TABLE)
            view_show_question(text, askdb_event_time(event));
        break;
    case ASKDB_EVENT_NOTICE:
        view_remark(view, STYLE_WARNING, "note: ", text);
        break;
    case ASKDB_EVENT_RETRY:
        if (!view->invocation->is_verbose && isatty(ERR))
            view_remark(view, STYLE_DIM, "trying again: ", text);
        if (!view->is_past)
            status_show("Trying again", 0, 0);
        break;
    case ASKDB_EVENT_ROWS:
        view_close_lines(view);
        if (view->invocation->format == FORMAT_TABLE || view->invocation->format == FORMAT_MARKDOWN)
            show_query(view, askdb_event_query(event));
        break;
    case ASKDB_EVENT_ANSWER_TEXT:
        if (streams_answer(view) && !view->is_past)
            speak(view, text);
        break;
    case ASKDB_EVENT_ANSWER_RESET:
        if (streams_answer(view))
            view_remark(view, STYLE_DIM, "", "(Disregard that: it was not the answer.)");
        break;
    case ASKDB_EVENT_END:
        show_end(view, askdb_event_answer(event));
        break;
    default:
        break;
    }
}

void
view_show_event(const AskdbEvent *event, void *data)
{
    View *view = data;

    if (askdb_event_kind(event) == ASKDB_EVENT_STATEMENT)
        return;
    if (view->invocation->is_verbose)
        view_show_detail(view, event);
    if (view->invocation->format == FORMAT_EVENTS) {
        write_json_line(askdb_event_json(event));
        if (askdb_event_kind(event) == ASKDB_EVENT_END)
            show_end(view, askdb_event_answer(event));
    } else {
        show_step(view, event);
    }
    if (askdb_event_kind(event) == ASKDB_EVENT_END && view->invocation->is_verbose)
        view_show_cost(view, event);
    if (askdb_event_kind(event) == ASKDB_EVENT_APPROVAL) {
        view_close_lines(view);
        ask_consent(view->invocation, event);
    }
    /* Nobody is reading, so no more time or tokens are spent. */
    if (output_problem() != 0)
        askdb_cancel_request(view->invocation->cancel);
}

void
view_show_question(const char *question, const char *time)
{
    g_autoptr(GDateTime) utc = time ? g_date_time_new_from_iso8601(time, NULL) : NULL;
    g_autoptr(GDateTime) local = utc ? g_date_time_to_local(utc) : NULL;
    g_autofree char *when = local ? g_date_time_format(local, "  (%Y-%m-%d %H:%M)") : NULL;

    say(OUT, STYLE_BOLD, "> ", "");
    say(OUT, STYLE_BOLD, question, "");
    say(OUT, STYLE_DIM, when ? when : "", "\n");
}

void
view_show_past_answer(const Invocation *invocation, const AskdbAnswer *answer)
{
    View view = {invocation, .is_past = TRUE};

    for (size_t i = 0; invocation->format != FORMAT_CSV && i < askdb_answer_query_count(answer);
         i++)
        show_query(&view, askdb_answer_query(answer, i));
    show_end(&view, answer);
}
