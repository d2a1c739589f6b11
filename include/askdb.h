/* askdb: ask a database a question in plain language.
 *
 * Fill an AskdbConfig, open an Askdb, and call askdb_ask(). It reports each step
 * as an event and returns the answer. docs/library.md is the guide.
 *
 * Text is UTF-8 and ends in NUL. The caller frees what a function returns through
 * a non-const pointer; a const pointer lives as long as the object it came from.
 * Every free function accepts NULL, and so does every `error`, `cancel` and
 * `on_event` parameter. Enumerations gain values in later releases. */
#ifndef ASKDB_H
#define ASKDB_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

typedef struct Askdb Askdb;
typedef struct AskdbAnswer AskdbAnswer;
typedef struct AskdbCancel AskdbCancel;
typedef struct AskdbConfig AskdbConfig;
typedef struct AskdbConversation AskdbConversation;
typedef struct AskdbError AskdbError;
typedef struct AskdbEvent AskdbEvent;
typedef struct AskdbQuery AskdbQuery;
typedef struct AskdbStore AskdbStore;
typedef struct AskdbTables AskdbTables;
typedef struct AskdbToolCall AskdbToolCall;

const char *askdb_version(void);
/* Frees a string that the library returned. */
void askdb_free(char *text);

/* Errors. None holds a password or a key. */

/* For an adapter that reports its own failures in askdb's form. */
AskdbError *askdb_error_new(const char *code, const char *message, const char *hint);
/* "config", "refused", "query", "timeout", "cost", "connection", "provider",
 * "context", "budget", "repeated", "unapproved", "cancelled" or "failed"; from
 * askdb_diagnose(), also "warning". */
const char *askdb_error_code(const AskdbError *error);
const char *askdb_error_message(const AskdbError *error);
/* The remedy, as full sentences. */
const char *askdb_error_hint(const AskdbError *error);
/* Whether the same request may succeed later. */
bool askdb_error_is_temporary(const AskdbError *error);
char *askdb_error_json(const AskdbError *error);
void askdb_error_free(AskdbError *error);

/* Settings, by the names in docs/settings.md. */

AskdbConfig *askdb_config_new(void);
bool askdb_config_set(AskdbConfig *config, const char *name, const char *value, AskdbError **error);
/* Fills what is not set yet from the environment, ./.env, and `file` or, when
 * that is NULL, ./askdb.yaml. The library reads none of these unless asked. */
bool askdb_config_load(AskdbConfig *config, const char *file, AskdbError **error);
/* What the user should be told about the settings that were loaded, as a sentence;
 * NULL past the last. */
const char *askdb_config_notice(const AskdbConfig *config, size_t index);
/* NULL when the setting has neither a value nor a fixed default, and for keys. */
const char *askdb_config_get(const AskdbConfig *config, const char *name);
/* By the settings "price_input" and its like, or NaN without them. The cached tokens are among the
 * input ones. */
double askdb_config_cost(const AskdbConfig *config, int64_t input_tokens, int64_t cached_tokens,
                         int64_t output_tokens);
void askdb_config_free(AskdbConfig *config);

/* Cancellation. */

AskdbCancel *askdb_cancel_new(void);
/* Safe from any thread, from an event handler and from a signal handler. */
void askdb_cancel_request(AskdbCancel *cancel);
bool askdb_cancel_is_requested(const AskdbCancel *cancel);
void askdb_cancel_reset(AskdbCancel *cancel);
void askdb_cancel_free(AskdbCancel *cancel);

/* A statement and its rows. Indexes start at 0 and must be in range. */

typedef enum {
    ASKDB_VALUE_NULL,
    ASKDB_VALUE_INTEGER,
    ASKDB_VALUE_REAL,
    ASKDB_VALUE_TEXT,
    ASKDB_VALUE_BLOB,
    ASKDB_VALUE_DECIMAL, /* exact: its text has every digit */
    ASKDB_VALUE_BOOLEAN,
} AskdbValueType;

const char *askdb_query_sql(const AskdbQuery *query);
size_t askdb_query_column_count(const AskdbQuery *query);
const char *askdb_query_column_name(const AskdbQuery *query, size_t column);
const char *askdb_query_column_type(const AskdbQuery *query, size_t column);
size_t askdb_query_row_count(const AskdbQuery *query);
AskdbValueType askdb_query_value_type(const AskdbQuery *query, size_t row, size_t column);
/* The value as the engine's own client shows it; NULL for SQL's NULL. */
const char *askdb_query_value_text(const AskdbQuery *query, size_t row, size_t column);
/* The nearest double to an integer, a real or a decimal; NaN for any other value. */
double askdb_query_value_number(const AskdbQuery *query, size_t row, size_t column);
/* NULL for a whole result; otherwise a sentence that says which limit cut it. */
const char *askdb_query_truncation(const AskdbQuery *query);
/* Both are NULL past the last warning. */
const char *askdb_query_warning_code(const AskdbQuery *query, size_t index);
const char *askdb_query_warning_message(const AskdbQuery *query, size_t index);
double askdb_query_duration_ms(const AskdbQuery *query);
char *askdb_query_json(const AskdbQuery *query);
/* A value's text as a field of CSV, which no spreadsheet will run as a formula. */
char *askdb_csv_field(const char *text, bool is_number);
/* The rows in which two runs of a statement differ, after a first column that says "added",
 * "removed", or "was" and "now". */
AskdbQuery *askdb_query_changes(const AskdbQuery *before, const AskdbQuery *after);
void askdb_query_free(AskdbQuery *query);

/* How a question ended. */

typedef enum {
    ASKDB_STATUS_ANSWERED,
    ASKDB_STATUS_CLARIFY,
    ASKDB_STATUS_DECLINED,
    ASKDB_STATUS_FAILED,
} AskdbStatus;

AskdbStatus askdb_answer_status(const AskdbAnswer *answer);
const char *askdb_answer_question(const AskdbAnswer *answer);
/* The answer, the clarifying question or the reason for declining; "" on failure. */
const char *askdb_answer_text(const AskdbAnswer *answer);
size_t askdb_answer_query_count(const AskdbAnswer *answer);
const AskdbQuery *askdb_answer_query(const AskdbAnswer *answer, size_t index);
/* The choices that come with a clarifying question; NULL past the last. */
const char *askdb_answer_option(const AskdbAnswer *answer, size_t index);
/* The names of the metrics that it cites; NULL past the last, as with the next two. */
const char *askdb_answer_metric(const AskdbAnswer *answer, size_t index);
/* What askdb took for granted, as a sentence. */
const char *askdb_answer_assumption(const AskdbAnswer *answer, size_t index);
/* With a reply that rests on no query: a question that this database can answer. */
const char *askdb_answer_suggestion(const AskdbAnswer *answer, size_t index);
/* Whether its SQL is a verified query of the metrics file. */
bool askdb_answer_is_verified(const AskdbAnswer *answer);
/* A Vega-Lite specification with its data, or NULL. */
const char *askdb_answer_chart(const AskdbAnswer *answer);
/* Both are NULL past the last warning. */
const char *askdb_answer_warning_code(const AskdbAnswer *answer, size_t index);
const char *askdb_answer_warning_message(const AskdbAnswer *answer, size_t index);
/* Set on failure, and when a statement would have changed data or was not approved. */
const AskdbError *askdb_answer_error(const AskdbAnswer *answer);
char *askdb_answer_json(const AskdbAnswer *answer);
/* An answer read back from its JSON, to show it. Text that is none gives a failed one. */
AskdbAnswer *askdb_answer_from_json(const char *text);
void askdb_answer_free(AskdbAnswer *answer);

/* Events. Each comment names what askdb_event_text() holds. */

typedef enum {
    ASKDB_EVENT_THINKING,      /* a piece of the model's reasoning */
    ASKDB_EVENT_TOOL_CALL,     /* the arguments, as the model wrote them */
    ASKDB_EVENT_OBSERVATION,   /* what the model is told about that call */
    ASKDB_EVENT_RETRY,         /* why a step is tried again */
    ASKDB_EVENT_ROWS,          /* the SQL; see askdb_event_query() */
    ASKDB_EVENT_ANSWER_TEXT,   /* the next piece of the answer */
    ASKDB_EVENT_ANSWER_RESET,  /* nothing; the pieces so far were not the answer after all */
    ASKDB_EVENT_CLARIFICATION, /* the question put to the user; no answer text comes */
    ASKDB_EVENT_USAGE,         /* the model's name; see askdb_event_number() */
    ASKDB_EVENT_PROGRESS,      /* what askdb is busy with */
    ASKDB_EVENT_NOTICE,        /* something about the set-up that the user should know */
    ASKDB_EVENT_ERROR,         /* the message of the error that ends the run */
    ASKDB_EVENT_END,           /* the reason; always sent, and last */
    ASKDB_EVENT_APPROVAL,      /* a statement that waits; see askdb_event_approve() */
    ASKDB_EVENT_QUESTION,      /* the question; only at the start of a replay */
    ASKDB_EVENT_STATEMENT,     /* one of the model's that ran, or failed; for an audit log */
} AskdbEventKind;

/* Runs on the thread that asked. The event lives until the handler returns. */
typedef void (*AskdbEventHandler)(const AskdbEvent *event, void *user_data);

AskdbEventKind askdb_event_kind(const AskdbEvent *event);
const char *askdb_event_text(const AskdbEvent *event);
/* The accessors below give NULL, or 0, for an event that has no such part. */
const char *askdb_event_tool(const AskdbEvent *event);
/* Of a question event: when it was asked, in ISO 8601, and of which database. */
const char *askdb_event_time(const AskdbEvent *event);
const char *askdb_event_database(const AskdbEvent *event);
/* A numeric field of the event's JSON: "attempt", "done", "total", "input_tokens",
 * "output_tokens", "cached_tokens" or "latency_ms"; in a replay, also "elapsed_ms". */
int64_t askdb_event_number(const AskdbEvent *event, const char *name);
const AskdbQuery *askdb_event_query(const AskdbEvent *event);
/* The cause of an error event, of an observation about a call that failed, or of an
 * approval event that offers an edit again because it cannot run. */
const AskdbError *askdb_event_error(const AskdbEvent *event);
/* The answer of a clarification or an end event. */
const AskdbAnswer *askdb_event_answer(const AskdbEvent *event);
char *askdb_event_json(const AskdbEvent *event);
/* With the setting "approve", lets the statement of an approval event run: as it is
 * when `sql` is NULL, or else `sql` in its place, under the same guard. A handler
 * that returns without this call says no, and the question is declined. */
void askdb_event_approve(const AskdbEvent *event, const char *sql);

/* A database and a model. One handle serves many threads, and survives any error. */

/* Copies `config` and opens the database. The model is not reached until a question. */
Askdb *askdb_open(const AskdbConfig *config, const AskdbCancel *cancel, AskdbError **error);
/* Its path or address, without the account. */
const char *askdb_database_name(const Askdb *askdb);
void askdb_close(Askdb *askdb);

/* Earlier questions, kept in memory for follow-ups. One question uses it at a
 * time. A NULL `id` gets a random one. */
AskdbConversation *askdb_conversation_new(const char *id);
/* The same, but kept in `store`, where it goes on from any turns that `id` has. It also uses and
 * keeps the readings that the user has chosen, and its questions leave traces. The store may be
 * closed first. */
AskdbConversation *askdb_conversation_open(const AskdbStore *store, const char *id,
                                           AskdbError **error);
const char *askdb_conversation_id(const AskdbConversation *conversation);
void askdb_conversation_free(AskdbConversation *conversation);

/* Never NULL: a failure is an answer with that status. `conversation` may be NULL. */
AskdbAnswer *askdb_ask(Askdb *askdb, AskdbConversation *conversation, const char *question,
                       AskdbEventHandler on_event, void *user_data, const AskdbCancel *cancel);
/* The answer and events of a question that failed before it could be asked. */
AskdbAnswer *askdb_answer_from_error(const char *question, const AskdbError *error,
                                     AskdbEventHandler on_event, void *user_data);

/* Runs one statement under the guard and limits that the model's statements get. */
AskdbQuery *askdb_run_sql(Askdb *askdb, const char *sql, const AskdbCancel *cancel,
                          AskdbError **error);

/* The tables and views, at most `limit` of them, or all when it is 0. */
AskdbTables *askdb_list_tables(Askdb *askdb, size_t limit, const AskdbCancel *cancel,
                               AskdbError **error);
/* The same, for those that `text` is about, best first. */
AskdbTables *askdb_search_tables(Askdb *askdb, const char *text, size_t limit,
                                 const AskdbCancel *cancel, AskdbError **error);
/* The same, with the progress and notices of an embedding model. */
AskdbTables *askdb_search_tables_with_events(Askdb *askdb, const char *text, size_t limit,
                                             AskdbEventHandler on_event, void *user_data,
                                             const AskdbCancel *cancel, AskdbError **error);
size_t askdb_tables_count(const AskdbTables *tables);
const char *askdb_tables_schema(const AskdbTables *tables, size_t table);
const char *askdb_tables_name(const AskdbTables *tables, size_t table);
/* Whether SQL must name the table with its schema. */
bool askdb_tables_needs_schema(const AskdbTables *tables, size_t table);
bool askdb_tables_is_view(const AskdbTables *tables, size_t table);
size_t askdb_tables_column_count(const AskdbTables *tables, size_t table);
const char *askdb_tables_column_name(const AskdbTables *tables, size_t table, size_t column);
const char *askdb_tables_column_type(const AskdbTables *tables, size_t table, size_t column);
bool askdb_tables_column_is_hidden(const AskdbTables *tables, size_t table, size_t column);
char *askdb_tables_json(const AskdbTables *tables);
void askdb_tables_free(AskdbTables *tables);

/* askdb's own state. One handle serves many threads, and several processes may share a store. */

/* Opens what the setting "store" names, creating or upgrading it if need be. */
AskdbStore *askdb_store_open(const AskdbConfig *config, AskdbError **error);
void askdb_store_close(AskdbStore *store);
/* Rows of id, updated_at, questions and title, newest first; all of them when `limit` is 0. With
 * `search`, those with a question, answer or statement that has all its words. */
AskdbQuery *askdb_store_conversations(const AskdbStore *store, const char *search, size_t limit,
                                      AskdbError **error);
/* Rows of turn, asked_at, database and answer (its JSON), oldest first. */
AskdbQuery *askdb_store_turns(const AskdbStore *store, const char *conversation,
                              AskdbError **error);
/* Its traces go too. */
bool askdb_store_delete(const AskdbStore *store, const char *conversation, AskdbError **error);
/* Deletes every conversation. */
bool askdb_store_clear(const AskdbStore *store, AskdbError **error);
/* Rows of database, metric and reading: what the user chose when asked. */
AskdbQuery *askdb_store_readings(const AskdbStore *store, AskdbError **error);
/* Forgets the reading of `metric`, or every one when it is NULL. */
bool askdb_store_forget(const AskdbStore *store, const char *metric, AskdbError **error);

/* Sends the events of a trace again, ending with an end event. `trace` is a file, the id of a
 * conversation for its last question, or NULL for the last of all. */
bool askdb_replay(const AskdbConfig *config, const char *trace, AskdbEventHandler on_event,
                  void *user_data, AskdbError **error);

/* The caller's own tools, which the model may call in tools mode. */

/* Runs on the thread that asked, and ends by calling reply or fail. */
typedef void (*AskdbToolHandler)(AskdbToolCall *call, void *user_data);

/* `parameters` is the JSON Schema of an object, or NULL for no arguments. Add
 * tools before the first question. */
bool askdb_add_tool(Askdb *askdb, const char *name, const char *description, const char *parameters,
                    AskdbToolHandler handler, void *user_data, AskdbError **error);
/* A JSON object that has every required member. Their types are not checked. */
const char *askdb_tool_call_arguments(const AskdbToolCall *call);
/* A member of that object, if it is a string; otherwise NULL. */
const char *askdb_tool_call_string(const AskdbToolCall *call, const char *name);
void askdb_tool_call_reply(AskdbToolCall *call, const char *text);
/* The model reads `message`, and may try again. */
void askdb_tool_call_fail(AskdbToolCall *call, const char *message);

/* Diagnosis. */

/* `problem` is NULL when `subject` is in order, and `finding` then says what was seen.
 * A problem with the code "warning" stops no question. The subjects are "database", "account",
 * "grants" (statements that make a read-only account), "rules", "model" and "embedding". */
typedef void (*AskdbFindingHandler)(const char *subject, const char *finding,
                                    const AskdbError *problem, void *user_data);

/* Checks the database and the model without starting, fetching or asking anything.
 * Returns whether all is in order. */
bool askdb_diagnose(const AskdbConfig *config, AskdbFindingHandler on_finding, void *user_data,
                    const AskdbCancel *cancel);

/* The metrics file. */

/* Checks it against the database. Each finding is a problem, and its subject is a place,
 * as in "metrics.yaml:12". Returns whether there was none but warnings; false also with
 * `error`, when the check could not be made. */
bool askdb_check_metrics(Askdb *askdb, AskdbFindingHandler on_finding, void *user_data,
                         const AskdbCancel *cancel, AskdbError **error);
/* Saves the last answer's SQL there as a verified query, under `question` or, when that is NULL,
 * the question that was asked. Returns the file's path. */
char *askdb_verify_last(Askdb *askdb, AskdbConversation *conversation, const char *question,
                        AskdbError **error);
/* Writes a commented starting file where the setting "metrics" says, or ./metrics.yaml, and
 * returns its path. It never replaces a file. */
char *askdb_write_starting_metrics(const AskdbConfig *config, const AskdbCancel *cancel,
                                   AskdbError **error);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
