/* run.h: the state of one question, and the steps that both modes are made of.
 *
 * A step that fails ends the run. What the model can repair is not a failure of the
 * step: it is the run's `setback`, until a later call succeeds. */
#pragma once

#include "agent/agent.h"
#include "agent/budget.h"
#include "agent/speaker.h"
#include "fit/fit.h"
#include "knowledge/knowledge.h"
#include "llm/model.h"
#include "mend/mend.h"
#include "report/sufficiency.h"

#define MAX_QUOTED_CHARACTERS 2000
/* Stands for an answer in a history that may hold no results. */
#define WITHHELD_ANSWER "The user has the result."

#define WARNING_MISFIT "may_not_fit"

typedef struct Contest Contest;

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
    Knowledge *knowledge;
    char *question;   /* after a clarification, the one that it resumes */
    char *reply;      /* to the model's own clarifying question, or NULL */
    GString *remarks; /* replies in words to askdb's own, which may say more than a reading */
    gboolean is_follow_up;
    AskdbAnswer *answer;
    Speaker speaker;
    Budget budget;
    Sight sight;

    GPtrArray *metrics;       /* that the question is about */
    json_t *meanings;         /* the labels of the readings chosen, by metric */
    const char *asked_metric; /* whose reading the user is being asked for */
    GString *notes;           /* told to the model before the question */
    GPtrArray *favoured;      /* tables that the notes point at */
    GArray *values;           /* of ValueMatch */

    Fit *fit;         /* NULL unless the model is coached */
    Contest *contest; /* NULL where the first statement that runs is the answer */

    Schema *schema;
    Model *model;
    const json_t *tools; /* NULL in direct mode */
    Message *system;
    Message *bare_system;  /* for a coached request that brings its own tables */
    gboolean omits_schema; /* and so takes that one */
    GPtrArray *turn;       /* this question's messages */

    GPtrArray *definitions; /* cited ones, and standing rules: their figures may be repeated */

    GPtrArray *doubted;      /* results that may yet be replaced, and have not been shown */
    guint seen_doubts;       /* how many of them the model has been told of */
    GPtrArray *replaced;     /* owns those that were */
    GHashTable *corrections; /* for each result whose SQL askdb changed, a list of how */
    char *digest;            /* of the last result */
    GHashTable *served;      /* calls so far, to notice a repeat */
    GError *setback;
    size_t setback_count;
    GError *refused_write;
    size_t successes;          /* of tool calls */
    gboolean is_repeating;     /* the last call had been made before */
    gboolean is_partly_served; /* the setback came with a success, in one reply */
    gboolean takes_words;      /* direct mode asked for SQL only if the question needs it */
    gboolean is_over;
} Run;

/* reply.c: if the question is the reply to a clarifying one, resumes what was asked first. */
void run_take_reply(Run *run);

/* meaning.c */
/* The labels of the readings of @metric that @text names. */
json_t *labels_named_in(const Metric *metric, const char *text);
/* Names the metrics that no assumption does. NULL if there are none. */
char *run_word_citation(const Run *run);
/* Cites the question's metrics in the notes, or ends the run by asking which reading is meant. */
gboolean run_settle_meaning(Run *run, GError **error);

/* verified.c: ends the run if a verified query answers it. */
gboolean run_try_verified(Run *run, GError **error);

/* notes.c */
void run_write_notes(Run *run);

/* schema_choice.c: a layout within @room tokens. */
char *run_lay_out_schema(const Run *run, size_t room, GError **error);

/* recall.c */
/* Adds earlier turns within @max_tokens: whole to @messages, and older ones in brief to @system. */
void run_recall(Run *run, size_t max_tokens, GString *system, GPtrArray *messages);
const char *memory_last_sql(const json_t *memory);

/* remember.c */
void run_remember(Run *run);

/* prompt.c */
gboolean run_write_system_prompt(Run *run, const char *template, GError **error);
char *describe_today(void);
/* How long one observation may be. */
size_t run_observation_bytes(const Run *run);
void run_tell_model(Run *run, const char *text);
/* Fills in the dialect, the notes, the question, and @name unless it is NULL. */
char *run_fill_request(const Run *run, const char *template, const char *notes, const char *name,
                       const char *value);
/* The same with the run's own notes, and tells the model. */
void run_tell_template(Run *run, const char *template, const char *name, const char *value);
/* Sends the conversation, and adds the reply to it. The run owns the message. */
Message *run_ask_model(Run *run, Pace pace, Finish *finish, GError **error);

/* approval.c */
/* The statement to run: @sql, or the user's edit of it. */
char *run_get_approval(Run *run, const char *sql, GError **error);

/* statement.c */
/* Serves execute_sql. @edit gets what the user ran instead, if anything. */
char *run_execute_sql(Run *run, const json_t *arguments, char **edit, GError **error);

/* Tells of a statement that went to the executor. */
void run_report_statement(const Run *run, const char *sql, GError *failure);
/* The result and its warnings, as far as the model may see them. */
char *run_describe_result(Run *run, const AskdbQuery *result);

/* mending.c */
/* askdb's own correction of @sql, or NULL. */
Mending *run_mend(const Run *run, const char *sql, const GError *failure);
void run_note_mending(Run *run, const AskdbQuery *result, const Mending *mending);
/* Makes the corrections of the answer's queries its assumptions. */
void run_state_corrections(const Run *run);

/* repairs.c */
/* The doubted result that @result is meant to replace, or NULL if it is a further step. */
AskdbQuery *run_find_replaced(const Run *run, const AskdbQuery *result);
/* Whether @doubted filters on a value of the question, and @repair does not. */
gboolean run_asks_for_lost_value(const Run *run, const AskdbQuery *doubted,
                                 const AskdbQuery *repair);
/* A value that no row holds may be respelt, which the user is told, but not dropped. */
gboolean run_keeps_filters(const Run *run, const AskdbQuery *doubted, const AskdbQuery *repair);

/* doubts.c */
ReportType run_report_type(const Run *run);
gboolean run_has_standing_doubt(const Run *run);
/* Takes @result into the answer, or frees it. @advice gets what the model should do about it. */
gboolean run_take_result(Run *run, AskdbQuery *result, GString *advice, GError **error);
/* The same, for one that is not to be replaced. */
void run_keep_result(Run *run, AskdbQuery *result);
/* The first @count doubted results stay, and are shown. */
void run_keep_doubted(Run *run, guint count);
/* Warns if the results are still not enough for the question. */
void run_state_gap(const Run *run);

/* calls.c */
/* Serves @call, and returns what the model is told. A call that fails sets the setback. */
char *run_serve_call(Run *run, const ToolCall *call, GError **error);
/* The same, for SQL that was found in text. */
char *run_serve_sql(Run *run, const char *sql, GError **error);
ToolCall *add_sql_call(Message *message, const char *sql);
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
