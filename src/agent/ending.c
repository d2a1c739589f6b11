/* ending.c: the ways in which a run ends, and what the user is told for each. */
#include "agent/intent.h"
#include "agent/prose.h"
#include "base/text.h"
#include "report/chart.h"
#include "report/statistics.h"
#include "report/wording.h"

#define MAX_OPTIONS 20
#define WRITE_DECLINED "askdb only reads data, so it cannot make that change. Nothing was changed."
#define CANNOT_ANSWER "This database cannot answer that."

gboolean
run_withholds_results(const Run *run)
{
    return run->sight < SIGHT_RESULTS && run->answer->queries->len > 0;
}

gboolean
run_has_values(const Run *run)
{
    for (guint i = 0; !run_withholds_results(run) && i < run->answer->queries->len; i++) {
        if (!result_has_no_values(run->answer->queries->pdata[i]))
            return TRUE;
    }
    return FALSE;
}

static void
end_with(Run *run, AskdbStatus status, const char *text)
{
    run->answer->status = status;
    run->is_over = TRUE;
    g_ptr_array_set_size(run->answer->options, 0);
    speaker_finish(&run->speaker, text);
}

gboolean
run_must_decline(const Run *run)
{
    return (run->refused_write != NULL || run->successes == 0) &&
           question_orders_change(run->question);
}

static void
check_words(const Run *run, Trace *trace, const char *words)
{
    trace_read(trace, words, FALSE);
    if (trace->withheld > 0)
        warnings_add(run->answer->warnings, "untraced_figure",
                     "Left out %zu sentence%s of the model's, with a figure or a name that the "
                     "results do not support.",
                     trace->withheld, text_plural(trace->withheld));
}

/* A decline, or the lead-in to a question, can state a figure too. */
static char *
keep_traced(Run *run, const char *words, gboolean is_asking)
{
    g_autoptr(Trace) trace = NULL;

    run_prepare_speaker(run, PACE_SENTENCES);
    trace = trace_new(run->speaker.evidence);
    trace->spares_asking = is_asking;
    check_words(run, trace, words);
    return g_strdup(trace->withheld > 0 ? trace->kept->str : words);
}

/* The model made up the figures that were asked for. What is left of that is no answer. */
static gboolean
is_invented(const Run *run, const Trace *trace)
{
    if (run->answer->queries->len > 0 || trace->withheld == 0 || trace->is_informative)
        return FALSE;
    return trace->kept->len == 0 ||
           (!question_is_about_schema(run->question) &&
            (run->is_follow_up || run->metrics->len > 0 || question_wants_data(run->question) ||
             question_names_schema(run->schema, run->question)));
}

static void
state_grounds(const Run *run, GString *text)
{
    const GPtrArray *queries = run->answer->queries;
    g_autofree char *citation = queries->len > 0 ? run_word_citation(run) : NULL;

    for (guint i = 0; i < queries->len; i++) {
        g_autofree char *cut = askdb_query_truncation(queries->pdata[i])
                                   ? word_cut(queries->pdata[i], run->question)
                                   : NULL;

        if (cut != NULL)
            add_sentence(text, " ", cut);
    }
    if (run_has_standing_doubt(run))
        add_sentence(text, " ",
                     is_worded_in_chinese(run->question)
                         ? "结果可能有误，请查看查询的警告。"
                         : "This may be wrong: see the query's warning.");
    for (size_t i = 0; askdb_answer_warning_code(run->answer, i) != NULL; i++) {
        if (g_str_equal(askdb_answer_warning_code(run->answer, i), WARNING_MISFIT) &&
            !run_has_standing_doubt(run))
            add_sentence(text, " ",
                         is_worded_in_chinese(run->question)
                             ? "结果可能与问题不符，请查看警告。"
                             : "This may not be what you asked: see the warning.");
    }
    /* The rows that were to be deleted could be taken for those that have been. */
    if (!run->is_follow_up && question_orders_change(run->question) &&
        !question_stands_alone(run->question))
        add_sentence(text, " ",
                     is_worded_in_chinese(run->question)
                         ? "askdb 只读取数据，未做任何更改。"
                         : "askdb only reads data: nothing was changed.");
    for (guint i = 0; i < run->answer->assumptions->len; i++)
        add_sentence(text, " ", run->answer->assumptions->pdata[i]);
    if (citation != NULL)
        add_sentence(text, " ", citation);
}

static void
word_answer(const Run *run, Trace *trace, const char *prose)
{
    const GPtrArray *queries = run->answer->queries;
    const AskdbQuery *last = queries->len > 0 ? queries->pdata[queries->len - 1] : NULL;
    const gboolean is_chinese = is_worded_in_chinese(run->question);

    /* Over an empty result, prose is where models invent. */
    if (prose != NULL && (last == NULL || run_has_values(run)))
        check_words(run, trace, prose);
    if (trace->kept->len > 0 && (trace->withheld == 0 || trace->is_informative)) {
        if (last != NULL && result_has_no_values(last))
            add_sentence(trace->kept, " ",
                         is_chinese ? "最后一次查询的结果为空。"
                                    : "The last query's result was empty.");
    } else if (last != NULL) {
        g_autofree char *worded = word_result(last, run->question);

        trace_append(trace, worded);
    }
}

static void
analyse(const Run *run, const Trace *trace)
{
    AskdbAnswer *answer = run->answer;

    answer->figures = g_strconcat("[", trace->figures->str, "]", NULL);
    if (answer->queries->len == 0)
        return;
    answer->report = report_type_name(run_report_type(run));
    answer->statistics = statistics_json(answer->queries);
    answer->chart = chart_of_queries(answer->queries, run->question);
}

void
run_answer(Run *run, const char *prose)
{
    g_autoptr(Trace) trace = NULL;

    if (run_must_decline(run)) {
        run_decline(run, NULL);
        return;
    }
    /* Prose that was streamed has its evidence already. */
    if (prose == NULL || run->speaker.evidence == NULL)
        run_prepare_speaker(run, PACE_SENTENCES);
    trace = trace_new(run->speaker.evidence);
    word_answer(run, trace, prose);
    if (is_invented(run, trace)) {
        GError *cause = NULL;

        fail(&cause, ERROR_PROVIDER, "Ask again, or use another model.",
             "the model gave figures without running a query");
        run_fail(run, cause);
        return;
    }
    run_state_corrections(run);
    state_grounds(run, trace->kept);
    analyse(run, trace);
    if (run->refused_write != NULL)
        warnings_add(run->answer->warnings, "write_refused",
                     "The model tried to change data, and was refused. Nothing was changed.");
    if (run->successes == 0)
        warnings_add(run->answer->warnings, "no_query", "No query was run for this reply.");
    end_with(run, ASKDB_STATUS_ANSWERED, trace->kept->str);
}

void
run_clarify(Run *run, const char *question, const json_t *options)
{
    const gboolean is_checked =
        run->asked_metric == NULL && text_contains_any(question, (const char *[]){"?", "？", NULL});
    g_autofree char *kept = is_checked ? keep_traced(run, question, TRUE) : NULL;

    end_with(run, ASKDB_STATUS_CLARIFY, "");
    g_string_assign(run->answer->text, kept ? kept : question);
    for (size_t i = 0; i < MIN(json_array_size(options), MAX_OPTIONS); i++) {
        const json_t *option = json_array_get(options, i);
        const char *label =
            json_is_object(option) ? member_string(option, "label") : json_string_value(option);

        if (!text_is_blank(label))
            g_ptr_array_add(run->answer->options, g_strdup(label));
    }
}

void
run_decline(Run *run, const char *reason)
{
    /* After a refused write, a model may well say that it is done. */
    g_autofree char *kept =
        reason && !run->refused_write ? keep_traced(run, reason, FALSE) : g_strdup(WRITE_DECLINED);

    if (run->refused_write != NULL) {
        g_clear_error(&run->answer->error.cause);
        run->answer->error.cause = g_error_copy(run->refused_write);
    }
    end_with(run, ASKDB_STATUS_DECLINED, *kept != '\0' ? kept : CANNOT_ANSWER);
}

void
run_fail(Run *run, GError *cause)
{
    const gboolean is_stuck = error_is(cause, ERROR_BUDGET) || error_is(cause, ERROR_REPEATED);

    if (error_is(cause, ERROR_REFUSED_WRITE) ||
        (is_stuck && run->refused_write != NULL && run->answer->queries->len == 0)) {
        g_error_free(cause);
        run_decline(run, NULL);
        return;
    }
    if (is_stuck && run->setback != NULL) {
        char *message =
            g_strconcat(cause->message, "; the last error was: ", run->setback->message, NULL);

        g_free(cause->message);
        cause->message = message;
    }
    g_clear_error(&run->answer->error.cause);
    run->answer->error.cause = cause;
    if (error_is(cause, ERROR_UNAPPROVED))
        end_with(run, ASKDB_STATUS_DECLINED, "The statement was not approved, so it was not run.");
    else
        end_with(run, ASKDB_STATUS_FAILED, "");
}
