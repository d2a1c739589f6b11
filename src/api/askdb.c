/* askdb.c: the public handle, and what is done with it. */
#include "agent/agent.h"
#include "record/recorder.h"
#include "store/location.h"

const char *
askdb_version(void)
{
    return ASKDB_VERSION;
}

Askdb *
askdb_open(const AskdbConfig *config, const AskdbCancel *cancel, AskdbError **error)
{
    g_autoptr(GError) cause = NULL;
    Executor *executor = executor_open(config, cancel, &cause);
    Askdb *askdb;

    if (executor == NULL) {
        error_export(cause, error);
        return NULL;
    }
    askdb = g_new(Askdb, 1);
    *askdb = (Askdb){config_copy(config), executor, toolbox_new(config), finder_new(config)};
    askdb->database = database_name(config_text(config, SETTING_DB));
    askdb->rules = rules_stamp(config, askdb->database);
    return askdb;
}

const char *
askdb_database_name(const Askdb *askdb)
{
    return askdb->database;
}

void
askdb_close(Askdb *askdb)
{
    if (askdb == NULL)
        return;
    askdb_config_free(askdb->config);
    executor_free(askdb->executor);
    toolbox_free(askdb->toolbox);
    finder_free(askdb->finder);
    g_free(askdb->database);
    g_free(askdb->rules);
    g_free(askdb);
}

bool
askdb_add_tool(Askdb *askdb, const char *name, const char *description, const char *parameters,
               AskdbToolHandler handler, void *user_data, AskdbError **error)
{
    g_autoptr(GError) cause = NULL;

    return toolbox_add(askdb->toolbox, name, description, parameters, handler, user_data, &cause) ||
           error_export(cause, error);
}

/* Whoever keeps no conversations gets traces only by naming a folder for them. */
static gboolean
is_traced(const AskdbConfig *config, const AskdbConversation *conversation)
{
    return conversation->store != NULL && config_is(config, SETTING_TRACE, "true") &&
           (!store_is_off(config) || config_text(config, SETTING_TRACE_DIR) != NULL);
}

AskdbAnswer *
askdb_ask(Askdb *askdb, AskdbConversation *conversation, const char *question,
          AskdbEventHandler on_event, void *user_data, const AskdbCancel *cancel)
{
    g_autoptr(AskdbConversation) own = conversation ? NULL : askdb_conversation_new(NULL);
    const Caller caller = {on_event, user_data, cancel};
    g_autoptr(Recorder) recorder = NULL;

    if (conversation == NULL || !is_traced(askdb->config, conversation))
        return agent_ask(askdb, own ? own : conversation, question, &caller);
    recorder = recorder_new(
        askdb->config,
        &(TraceSubject){conversation->store->owner, conversation->id, askdb->database, question},
        &caller);
    return agent_ask(askdb, conversation, question,
                     &(Caller){recorder_take_event, recorder, cancel});
}

AskdbAnswer *
askdb_answer_from_error(const char *question, const AskdbError *error, AskdbEventHandler on_event,
                        void *user_data)
{
    AskdbAnswer *answer = answer_new("", question);

    answer->error.cause = g_error_copy(error->cause);
    event_send_ending(&(Caller){on_event, user_data, NULL}, answer);
    return answer;
}
