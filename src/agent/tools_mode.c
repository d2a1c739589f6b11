/* tools_mode.c: let the model call tools, within the budgets, until it replies with text alone. */
#include "agent/prompts.h"
#include "agent/run.h"
#include "base/text.h"
#include "sql/extract.h"

static void
set_aside(Run *run, const Message *reply)
{
    speaker_finish(&run->speaker, "");
    if (reply->text->len > 0)
        event_send_text(run->caller, ASKDB_EVENT_THINKING, reply->text->str);
}

static gboolean
serve_calls(Run *run, const Message *reply, GError **error)
{
    const size_t earlier_successes = run->successes;
    g_autoptr(GError) earlier_setback = g_steal_pointer(&run->setback);

    set_aside(run, reply);
    for (guint i = 0; i < reply->calls->len; i++) {
        g_autofree char *observation = run_serve_call(run, reply->calls->pdata[i], error);

        if (observation == NULL) {
            if (run->setback == NULL)
                run->setback = g_steal_pointer(&earlier_setback);
            return FALSE;
        }
        g_ptr_array_add(run->turn, message_new_tool_result(reply->calls->pdata[i], observation));
    }
    if (run->setback == NULL || run->is_over)
        return TRUE;
    run->is_partly_served = run->successes > earlier_successes;
    return run->is_partly_served || run_begin_repair(run, error);
}

/* A server without a tool parser leaves the call in the text. The turn still ends here. */
static gboolean
answer_from_text_sql(Run *run, const char *sql, GError **error)
{
    g_autofree char *observation = run_serve_sql(run, sql, error);

    if (observation == NULL)
        return FALSE;
    if (run->setback != NULL) {
        fail_with(error, &run->setback);
        error_set_hint(error, "The model wrote SQL instead of calling a tool. With --mode direct "
                              "it gets to repair its mistakes.");
        return FALSE;
    }
    run_answer(run, NULL);
    return TRUE;
}

static gboolean
end_turn(Run *run, const Message *reply, Finish finish, GError **error)
{
    const char *prose = finish == FINISH_LENGTH ? NULL : reply->text->str;
    g_autofree char *sql = NULL;

    if (run->setback != NULL && !run->is_partly_served) {
        set_aside(run, reply);
        return fail_with(error, &run->setback);
    }
    if (run->setback != NULL)
        answer_warn(run->answer, "call_failed", "One step failed, so the answer may be partial: %s",
                    run->setback->message);
    if (run->answer->queries->len == 0 && text_is_blank(prose))
        return fail(error, ERROR_PROVIDER, "Ask again, or use another model.", "%s",
                    prose ? "the model's reply was empty"
                          : "the model's reply hit its length limit");
    sql = run->successes == 0 ? sql_extract(run->dialect, prose) : NULL;
    if (sql != NULL) {
        set_aside(run, reply);
        return answer_from_text_sql(run, sql, error);
    }
    run_answer(run, prose);
    return TRUE;
}

static gboolean
take_step(Run *run, GError **error)
{
    const gboolean may_be_answer = run_has_values(run) && (!run->setback || run->is_partly_served);
    g_autoptr(GError) cause = NULL;
    Finish finish = FINISH_NONE;
    const Message *reply =
        run_ask_model(run, may_be_answer ? PACE_SENTENCES : PACE_SILENT, &finish, &cause);

    if (error_is(cause, ERROR_MODEL_SLIP)) {
        g_autofree char *complaint =
            g_strdup_printf("Error: %s\nHint: %s", cause->message, error_hint(cause));

        run_tell_model(run, complaint);
        run_set_back(run, g_steal_pointer(&cause));
        return run_begin_repair(run, error);
    }
    if (reply == NULL)
        return fail_with(error, &cause);
    if (finish == FINISH_REFUSED) {
        g_ptr_array_set_size(reply->calls, 0);
        run_decline(run, reply->text->str);
        return TRUE;
    }
    return reply->calls->len > 0 ? serve_calls(run, reply, error)
                                 : end_turn(run, reply, finish, error);
}

gboolean
run_with_tools(Run *run, GError **error)
{
    run->tools = toolbox_definitions(run->askdb->toolbox);
    if (!run_write_system_prompt(run, embedded_tools_system, error))
        return FALSE;
    run_tell_model(run, run->question);
    while (!run->is_over) {
        if (!take_step(run, error))
            return FALSE;
    }
    return TRUE;
}
