/* ending.c: the ways in which a run ends, and what the user is told for each. */
#include "agent/intent.h"
#include "agent/run.h"
#include "base/text.h"
#include "report/wording.h"

#define MAX_OPTIONS 20
#define WRITE_DECLINED "askdb only reads data, so it cannot make that change. Nothing was changed."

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

void
run_answer(Run *run, const char *prose)
{
    const GPtrArray *queries = run->answer->queries;
    g_autofree char *worded = NULL;
    g_autoptr(GString) text = NULL;

    if (run_must_decline(run)) {
        run_decline(run, NULL);
        return;
    }
    /* Over an empty result, prose is where models invent. */
    if (queries->len > 0 && (text_is_blank(prose) || !run_has_values(run)))
        prose = worded = word_result(queries->pdata[queries->len - 1]);
    text = g_string_new(prose);
    if (worded == NULL && queries->len > 0 &&
        result_has_no_values(queries->pdata[queries->len - 1]))
        g_string_append(text, " The last query's result was empty.");
    for (guint i = 0; i < queries->len; i++) {
        const char *truncation = askdb_query_truncation(queries->pdata[i]);

        if (truncation != NULL && strstr(text->str, truncation) == NULL)
            g_string_append_printf(text, " %s", truncation);
    }
    if (run->refused_write != NULL)
        warnings_add(run->answer->warnings, "write_refused",
                     "The model tried to change data, and was refused. Nothing was changed.");
    if (run->successes == 0)
        warnings_add(run->answer->warnings, "no_query", "No query was run for this reply.");
    end_with(run, ASKDB_STATUS_ANSWERED, text->str);
}

void
run_clarify(Run *run, const char *question, const json_t *options)
{
    end_with(run, ASKDB_STATUS_CLARIFY, "");
    g_string_assign(run->answer->text, question);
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
    if (run->refused_write != NULL) {
        reason = WRITE_DECLINED;
        g_clear_error(&run->answer->error.cause);
        run->answer->error.cause = g_error_copy(run->refused_write);
    }
    end_with(run, ASKDB_STATUS_DECLINED, reason ? reason : WRITE_DECLINED);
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
