#include "agent/agent.h"

#include "agent/run.h"
#include "base/text.h"

static void
run_clear(Run *run)
{
    schema_unref(run->schema);
    speaker_clear(&run->speaker);
    model_free(run->model);
    g_clear_pointer(&run->http, http_free);
    message_free(run->system);
    g_ptr_array_unref(run->turn);
    g_ptr_array_unref(run->definitions);
    g_ptr_array_unref(run->recalled);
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
    run->model = model_new(run->askdb->config, error);
    if (run->model == NULL)
        return FALSE;
    run->http = http_new(run->caller);
    return run->model->provider->prepare == NULL ||
           run->model->provider->prepare(run->model, run->http, error);
}

static gboolean
drive(Run *run, GError **error)
{
    const char *mode = config_text(run->askdb->config, SETTING_MODE);

    return (mode ? g_str_equal(mode, "tools") : run->model->can_use_tools)
               ? run_with_tools(run, error)
               : run_directly(run, error);
}

/* What later questions show the model of this answer. */
static const char *
last_words(const Run *run)
{
    if (!run_withholds_results(run))
        return run->answer->text->str;
    /* In direct mode the turn ends with the SQL, which is the reply to imitate. */
    return run->tools ? "The user has the result." : NULL;
}

AskdbAnswer *
agent_ask(const Askdb *askdb, AskdbConversation *conversation, const char *question,
          const Caller *caller)
{
    AskdbAnswer *answer = answer_new(conversation->id, question);
    g_autofree char *trimmed = g_strstrip(g_strdup(answer->question));
    GError *cause = NULL;
    g_auto(Run) run = {
        .askdb = askdb,
        .caller = caller,
        .dialect = executor_dialect(askdb->executor),
        .conversation = conversation,
        .question = conversation_resolve_reply(conversation, trimmed),
        .answer = answer,
        .speaker = {caller, answer->text},
        .budget = {askdb->config},
        .sight = read_sight(askdb->config),
        .turn = message_list_new(),
        .definitions = g_ptr_array_new_with_free_func(g_free),
        .recalled = g_ptr_array_new_with_free_func(g_free),
    };

    if (!check_question(question, &cause) || !prepare(&run, &cause) || !drive(&run, &cause))
        run_fail(&run, cause);
    conversation_remember(conversation, run.turn, answer, last_words(&run));
    event_send_ending(caller, answer);
    return answer;
}
