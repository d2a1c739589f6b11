/* tools_mode.c: let the model call tools, within the budgets, until it replies with text alone. */
#include "agent/prompts.h"
#include "agent/run.h"
#include "base/text.h"
#include "sql/extract.h"

#define CALL_TAG "<tool_call>"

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
        const size_t earlier_setbacks = run->setback_count;
        g_autofree char *observation = run_serve_call(run, reply->calls->pdata[i], error);
        Message *result;

        if (observation == NULL) {
            if (run->setback == NULL)
                run->setback = g_steal_pointer(&earlier_setback);
            return FALSE;
        }
        result = message_new_tool_result(reply->calls->pdata[i], observation);
        result->is_failure = run->setback_count > earlier_setbacks;
        g_ptr_array_add(run->turn, result);
    }
    if (run->setback == NULL && (run->successes > earlier_successes || run->is_repeating))
        run_keep_doubted(run, run->seen_doubts);
    if (run->setback == NULL && run->successes == earlier_successes) {
        /* Only repeats of what had worked, which mend nothing. */
        run->setback = g_steal_pointer(&earlier_setback);
        return TRUE;
    }
    if (run->setback == NULL && !run->is_over && run->doubted->len == 0 &&
        run_withholds_results(run))
        run_answer(run, NULL);
    if (run->setback == NULL || run->is_over)
        return TRUE;
    run->is_partly_served = run->successes > earlier_successes;
    return run->is_partly_served || run_begin_repair(run, error);
}

/* A server without a tool parser leaves calls in the text. One that cannot be read becomes a
 * call without a name, so that the model is told. */
static void
lift_calls_from_text(Message *reply)
{
    const char *first = strstr(reply->text->str, CALL_TAG);

    for (const char *at = first; at != NULL && reply->calls->len < MAX_REPLY_CALLS;
         at = strstr(at + 1, CALL_TAG)) {
        g_autoptr(json_t) written = json_loads(at + strlen(CALL_TAG), JSON_DISABLE_EOF_CHECK, NULL);
        g_autofree char *arguments = dump_json(json_object_get(written, "arguments"));

        g_string_assign(message_add_call(reply, NULL, member_string(written, "name"))->arguments,
                        arguments);
    }
    if (first != NULL)
        g_string_truncate(reply->text, (gsize)(first - reply->text->str));
}

/* Text alone ends the turn, even when it is SQL, so code words the rows. */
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
    run_keep_doubted(run, run->doubted->len);
    run_answer(run, NULL);
    return TRUE;
}

static gboolean
end_turn(Run *run, const Message *reply, Finish finish, GError **error)
{
    const char *prose = finish == FINISH_LENGTH ? NULL : reply->text->str;
    g_autofree char *sql = NULL;

    /* Where the repair of a doubted result failed, that result stands, with its warning. */
    if (run->doubted->len > 0 && !run->is_partly_served)
        g_clear_error(&run->setback);
    run_keep_doubted(run, run->doubted->len);
    if (run->setback != NULL && !run->is_partly_served) {
        set_aside(run, reply);
        return fail_with(error, &run->setback);
    }
    if (run->setback != NULL)
        warnings_add(run->answer->warnings, "call_failed",
                     "One step failed, so the answer may be partial: %s", run->setback->message);
    if (run->answer->queries->len == 0 && text_is_blank(prose))
        return fail(error, ERROR_PROVIDER, "Ask again, or use another model.", "%s",
                    prose ? "the model's reply was empty"
                          : "the model's reply hit its length limit");
    sql = run->successes == 0 ? sql_extract(run->dialect, prose, NULL) : NULL;
    if (sql != NULL) {
        set_aside(run, reply);
        return answer_from_text_sql(run, sql, error);
    }
    if (text_is_blank(prose))
        warnings_add(
            run->answer->warnings, "unfinished",
            "The model stopped without an answer, so these rows may be only a step towards one.");
    run_answer(run, prose);
    return TRUE;
}

static gboolean
take_step(Run *run, GError **error)
{
    const gboolean may_be_answer = run_has_values(run) && run->doubted->len == 0 &&
                                   !run_must_decline(run) &&
                                   (!run->setback || run->is_partly_served);
    g_autoptr(GError) cause = NULL;
    Finish finish = FINISH_NONE;
    Message *reply =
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
    if (reply->calls->len == 0)
        lift_calls_from_text(reply);
    return reply->calls->len > 0 ? serve_calls(run, reply, error)
                                 : end_turn(run, reply, finish, error);
}

gboolean
run_with_tools(Run *run, GError **error)
{
    g_autofree char *request =
        g_strconcat(run->notes->str, run->reply ? run->reply : run->question, NULL);

    run->tools = toolbox_definitions(run->askdb->toolbox);
    if (!run_write_system_prompt(run, embedded_tools_system, error))
        return FALSE;
    run_tell_model(run, request);
    while (!run->is_over) {
        if (!take_step(run, error))
            return FALSE;
    }
    return TRUE;
}
