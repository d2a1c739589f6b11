#include "agent/agent.h"

#include "agent/contest.h"
#include "agent/intent.h"
#include "agent/prompts.h"
#include "agent/prose.h"
#include "agent/suggestions.h"
#include "base/text.h"
#include "catalog/words.h"

#define SUGGESTIONS 3

static void
run_clear(Run *run)
{
    g_free(run->question);
    g_free(run->reply);
    g_clear_pointer(&run->metrics, g_ptr_array_unref);
    json_decref(run->meanings);
    g_string_free(run->notes, TRUE);
    g_ptr_array_unref(run->favoured);
    g_ptr_array_unref(run->doubted);
    g_ptr_array_unref(run->replaced);
    g_hash_table_unref(run->corrections);
    g_free(run->digest);
    g_clear_pointer(&run->values, g_array_unref);
    g_clear_pointer(&run->fit, fit_free);
    g_clear_pointer(&run->contest, contest_free);
    schema_unref(run->schema);
    speaker_clear(&run->speaker);
    model_free(run->model);
    message_free(run->system);
    message_free(run->bare_system);
    g_ptr_array_unref(run->turn);
    g_ptr_array_unref(run->definitions);
    g_string_free(run->remarks, TRUE);
    g_clear_pointer(&run->served, g_hash_table_unref);
    g_clear_error(&run->setback);
    g_clear_error(&run->refused_write);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Run, run_clear)

static Sight
read_sight(const AskdbConfig *config)
{
    if (config_is(config, SETTING_MODEL_SEES, "results"))
        return SIGHT_RESULTS;
    return config_is(config, SETTING_MODEL_SEES, "samples") ? SIGHT_SAMPLES : SIGHT_SCHEMA;
}

static gboolean
check_question(const char *question, GError **error)
{
    if (text_is_blank(question))
        return fail(error, ERROR_CONFIG, "Ask something, such as \"How many orders are there?\"",
                    "the question is empty");
    if (strlen(question) > MAX_QUESTION_BYTES)
        return fail(error, ERROR_CONFIG, "Shorten it.", "the question is longer than %d bytes",
                    MAX_QUESTION_BYTES);
    return g_utf8_validate(question, -1, NULL) ||
           fail(error, ERROR_CONFIG, "Set the terminal's encoding to UTF-8.",
                "the question is not UTF-8 text");
}

/* A mistyped rule hides nothing. */
static void
mention_idle_rules(const Run *run)
{
    g_autoptr(GPtrArray) sentences = executor_find_idle_rules(run->askdb->executor, run->schema);

    for (guint i = 0; i < sentences->len; i++)
        event_send_text(run->caller, ASKDB_EVENT_NOTICE, sentences->pdata[i]);
}

static gboolean
prepare_model(Run *run, GError **error)
{
    run->model = model_new(run->askdb->config, error);
    if (run->model == NULL)
        return FALSE;
    return run->model->provider->prepare == NULL ||
           run->model->provider->prepare(run->model, run->caller, error);
}

/* The database comes first, so that its faults show before a model is downloaded. */
static gboolean
prepare(Run *run, GError **error)
{
    event_send_progress(run->caller, "Reading the schema", 0, 0);
    run->schema = run->sight == SIGHT_SCHEMA
                      ? executor_schema(run->askdb->executor, run->caller->cancel, error)
                      : executor_sampled_schema(run->askdb->executor, run->caller, error);
    if (run->schema == NULL)
        return FALSE;
    if (run->conversation->turns->len == 0)
        mention_idle_rules(run);
    return prepare_model(run, error);
}

static gboolean
drive(Run *run, GError **error)
{
    const char *mode = config_text(run->askdb->config, SETTING_MODE);

    return (mode ? g_str_equal(mode, "tools") : run->model->can_use_tools)
               ? run_with_tools(run, error)
               : run_directly(run, error);
}

static gboolean
catch_up(const Run *run, GError **error)
{
    gboolean has_dropped;

    if (!conversation_sync(run->conversation, run->askdb->rules, &has_dropped, error))
        return FALSE;
    if (has_dropped)
        event_send_text(run->caller, ASKDB_EVENT_NOTICE,
                        "Earlier questions of this conversation were asked of another database, or "
                        "under other rules on what the model sees. They are left out.");
    return TRUE;
}

/* What needs no model comes first. */
static gboolean
find_answer(Run *run, GError **error)
{
    if (!catch_up(run, error))
        return FALSE;
    run_take_reply(run);
    if (!run_try_verified(run, error) || (!run->is_over && !run_settle_meaning(run, error)))
        return FALSE;
    if (run->is_over)
        return TRUE;
    if (!prepare(run, error))
        return FALSE;
    run_write_notes(run);
    return drive(run, error);
}

static gboolean
word_rows(Run *run, const AskdbQuery *rows, GError **error)
{
    g_autofree char *digest = NULL;

    run->successes = 1;
    if (run_has_values(run) && !prepare_model(run, error))
        return FALSE;
    run->system = message_new(ROLE_SYSTEM, embedded_given_rows_system);
    digest = run_describe_result(run, rows);
    return run_write_prose(run, digest, error);
}

/* For small talk, another subject, or what the data cannot tell. */
static gboolean
needs_suggestions(const Run *run)
{
    const AskdbAnswer *answer = run->answer;

    if (run->schema == NULL || answer->queries->len > 0 || answer->error.cause != NULL ||
        question_orders_change(run->question))
        return FALSE;
    if (answer->status == ASKDB_STATUS_CLARIFY)
        return run->takes_words && answer->options->len == 0;
    return answer->status == ASKDB_STATUS_DECLINED ||
           (run->successes == 0 && !run->is_follow_up &&
            !question_names_schema(run->schema, run->question));
}

/* Takes @rows, which may be NULL. */
static AskdbAnswer *
conduct(const Askdb *askdb, AskdbConversation *conversation, const char *question, AskdbQuery *rows,
        const Caller *caller)
{
    AskdbAnswer *answer = answer_new(conversation->id, question);
    GError *cause = NULL;
    const gboolean is_valid = check_question(question, &cause);
    g_auto(Run) run = {
        .askdb = askdb,
        .caller = caller,
        .dialect = executor_dialect(askdb->executor),
        .conversation = conversation,
        .knowledge = executor_knowledge(askdb->executor),
        .question = g_strstrip(g_strdup(answer->question)),
        .answer = answer,
        .speaker = {caller, answer->text},
        .budget = {askdb->config},
        .sight = read_sight(askdb->config),
        .meanings = json_object(),
        .notes = g_string_new(NULL),
        .doubted = g_ptr_array_new(),
        .replaced = g_ptr_array_new_with_free_func((GDestroyNotify)askdb_query_free),
        .corrections = g_hash_table_new_full(NULL, NULL, NULL, g_free),
        .favoured = g_ptr_array_new(),
        .turn = message_list_new(),
        .definitions = g_ptr_array_new_with_free_func(g_free),
        .remarks = g_string_new(NULL),
    };

    if (rows != NULL)
        g_ptr_array_add(answer->queries, rows);
    if (!is_valid || !(rows ? word_rows(&run, rows, &cause) : find_answer(&run, &cause)))
        run_fail(&run, cause);
    run_keep_doubted(&run, run.doubted->len);
    if (answer->status == ASKDB_STATUS_ANSWERED && answer->queries->len > 0 && !answer->is_verified)
        run_state_gap(&run);
    if (needs_suggestions(&run)) {
        knowledge_list_questions(run.knowledge, 1, answer->suggestions);
        suggest_questions(run.schema, has_unspaced(run.question), SUGGESTIONS, answer->suggestions);
    }
    if (is_valid && !conversation->is_passing)
        run_remember(&run);
    event_send_ending(caller, answer);
    return answer;
}

AskdbAnswer *
agent_ask(const Askdb *askdb, AskdbConversation *conversation, const char *question,
          const Caller *caller)
{
    return conduct(askdb, conversation, question, NULL, caller);
}

AskdbAnswer *
agent_word_rows(const Askdb *askdb, AskdbConversation *conversation, const char *question,
                AskdbQuery *rows, const Caller *caller)
{
    return conduct(askdb, conversation, question, rows, caller);
}
