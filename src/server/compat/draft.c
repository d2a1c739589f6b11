/* The question is asked as if approve were on, and its first statement is turned down. */
#include "server/compat/draft.h"

#include "agent/agent.h"
#include "server/compat/telling.h"

typedef struct {
    gboolean may_look_up; /* the operator wants no approvals */
    gboolean is_looking_up;
    char *sql;
} Draft;

static void
follow(const AskdbEvent *event, void *data)
{
    Draft *draft = data;

    if (event->kind == ASKDB_EVENT_TOOL_CALL)
        draft->is_looking_up = g_strcmp0(event->tool, TOOL_EXECUTE_SQL) != 0;
    else if (event->kind == ASKDB_EVENT_APPROVAL && !draft->is_looking_up && draft->sql == NULL)
        draft->sql = g_strstrip(g_strdup(event->text));
    else if (event->kind == ASKDB_EVENT_APPROVAL && draft->is_looking_up && draft->may_look_up)
        askdb_event_approve(event, NULL);
}

char *
draft_sql(Request *request, const Session *session, const char *question)
{
    g_autoptr(AskdbConfig) config = config_copy(session->askdb->config);
    Askdb asking_first = *session->askdb;
    Session borrowed = *session;
    Draft draft = {!config_is(config, SETTING_APPROVE, "true")};
    g_autoptr(AskdbAnswer) answer = NULL;
    g_autofree char *reply = NULL;

    config_set(config, SETTING_APPROVE, "true", SOURCE_USER, NULL);
    config_set(config, SETTING_TRACE, "false", SOURCE_USER, NULL);
    asking_first.config = config;
    borrowed.askdb = &asking_first;
    answer = server_ask(request, &borrowed,
                        &(Question){question, NULL, NULL, follow, &draft, .is_passing = TRUE});
    if (answer == NULL || draft.sql != NULL)
        return draft.sql;
    reply = telling_of_answer(answer);
    if (answer->error.cause != NULL)
        respond_error(request, answer->error.cause);
    else
        respond_problem(request, HTTP_BAD_REQUEST, "no_sql", "Ask again, with what was missing.",
                        "%s", reply);
    return NULL;
}
