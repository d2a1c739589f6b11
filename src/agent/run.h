/* run.h: the state of one question, and the steps that both modes are made of.
 *
 * A step that fails ends the run. What the model can repair is not a failure of the
 * step: it is the run's `setback`, until a later call succeeds. */
#pragma once

#include "agent/agent.h"
#include "agent/budget.h"
#include "agent/speaker.h"
#include "llm/model.h"

#define MAX_QUOTED_CHARACTERS 2000

/* The most that the model is shown. */
typedef enum {
    SIGHT_SCHEMA,
    SIGHT_SAMPLES,
    SIGHT_RESULTS,
} Sight;

typedef struct {
    const Askdb *askdb;
    const Caller *caller;
    const Dialect *dialect;
    AskdbConversation *conversation;
    const char *question;
    AskdbAnswer *answer;
    Speaker speaker;
    Budget budget;
    Sight sight;

    Schema *schema;
    Model *model;
    Http *http;
    const json_t *tools; /* NULL in direct mode */
    Message *system;
    GPtrArray *turn; /* this question's messages */

    /* Texts whose figures the answer may repeat. */
    GPtrArray *definitions; /* cited ones, and standing rules */
    GPtrArray *recalled;    /* earlier answers */

    GHashTable *served; /* calls so far, to notice a repeat */
    GError *setback;
    size_t setback_count;
    GError *refused_write;
    size_t successes;          /* of tool calls */
    gboolean is_repeating;     /* the last call had been made before */
    gboolean is_partly_served; /* the setback came with a success, in one reply */
    gboolean is_over;
} Run;

/* prompt.c */
gboolean run_write_system_prompt(Run *run, const char *template, GError **error);
/* How long one observation may be. */
size_t run_observation_bytes(const Run *run);
void run_tell_model(Run *run, const char *text);
/* Fills in the dialect, the question, and @name unless it is NULL. */
void run_tell_template(Run *run, const char *template, const char *name, const char *value);
/* Sends the conversation, and adds the reply to it. The run owns the message. */
Message *run_ask_model(Run *run, Pace pace, Finish *finish, GError **error);

/* approval.c */
/* The statement to run: @sql, or the user's edit of it. */
char *run_get_approval(Run *run, const char *sql, GError **error);

/* statement.c */
/* Serves execute_sql. @edit gets what the user ran instead, if anything. */
char *run_execute_sql(Run *run, const json_t *arguments, char **edit, GError **error);

/* calls.c */
/* Serves @call, and returns what the model is told. A call that fails sets the setback. */
char *run_serve_call(Run *run, const ToolCall *call, GError **error);
/* The same, for SQL that was found in text. */
char *run_serve_sql(Run *run, const char *sql, GError **error);
/* Takes @cause as the setback. */
void run_set_back(Run *run, GError *cause);
/* Spends a repair on the setback. */
gboolean run_begin_repair(Run *run, GError **error);

/* ending.c: each ends the run. */
/* Whether there are results that the model may not see. */
gboolean run_withholds_results(const Run *run);
/* Whether the results give the model anything to write about. */
gboolean run_has_values(const Run *run);
/* The user ordered a change, and the model tried one or ran nothing. Its words may claim it. */
gboolean run_must_decline(const Run *run);
/* With NULL @prose, or with nothing in the results, code words the answer. */
void run_answer(Run *run, const char *prose);
void run_clarify(Run *run, const char *question, const json_t *options);
/* A NULL @reason is a request to change data. */
void run_decline(Run *run, const char *reason);
/* Takes @cause. */
void run_fail(Run *run, GError *cause);

/* tools_mode.c and direct_mode.c */
gboolean run_with_tools(Run *run, GError **error);
gboolean run_directly(Run *run, GError **error);
