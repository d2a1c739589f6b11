/* executor.h: the one door to the data. Every statement, whoever wrote it, passes the
 * guard, the cost gate and the limits here. Any thread. */
#pragma once

#include "base/event.h"
#include "base/settings.h"
#include "catalog/values.h"
#include "db/engine.h"
#include "knowledge/knowledge.h"

#define MAX_SQL_BYTES 1000000

typedef struct Executor Executor;

Executor *executor_open(const AskdbConfig *config, const AskdbCancel *cancel, GError **error);
void executor_free(Executor *executor);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Executor, executor_free)

const Dialect *executor_dialect(const Executor *executor);
/* Every schema that the executor gives has its annotations. */
Knowledge *executor_knowledge(const Executor *executor);
/* Whether a statement would have to wait for a connection. */
gboolean executor_is_busy(const Executor *executor);

/* Between these two, the thread's statements wait for no connection, @sql is text that may be
 * parsed, and there is a last schema. After a failure there is nothing to end. */
gboolean executor_begin_turn(Executor *executor, const char *sql, const AskdbCancel *cancel,
                             GError **error);
void executor_end_turn(Executor *executor);
/* The verdict of the guard and of the engine's authorizer: nothing runs. An unknown table or column
 * passes, and fails when it is run. */
gboolean executor_check(Executor *executor, const char *sql, const AskdbCancel *cancel,
                        GError **error);
/* A mistake in @sql comes back with a hint that fits its kind. */
AskdbQuery *executor_run(Executor *executor, const char *sql, const AskdbCancel *cancel,
                         GError **error);
/* For askdb's own small statements: the same guard and policy, but the caller's limits, and no
 * cost gate or hints. */
AskdbQuery *executor_probe(Executor *executor, const char *sql, size_t max_rows,
                           double timeout_seconds, const AskdbCancel *cancel, GError **error);

/* Kept, and read again once it has changed. Fails for a database without tables. The caller
 * owns a reference. */
Schema *executor_schema(Executor *executor, const AskdbCancel *cancel, GError **error);
/* As it was at the last statement or call, without asking the database; NULL before the first. */
Schema *executor_last_schema(Executor *executor);
/* Like executor_schema(), after up to profile_seconds of work on the profiles that are missing or
 * old. */
Schema *executor_sampled_schema(Executor *executor, const Caller *caller, GError **error);
/* The few stored values that @question names, as ValueMatch, best first. They live as long as
 * @sampled. None when the model may see only the schema. */
GArray *executor_match_values(Executor *executor, const Schema *sampled, const char *question);

/* Leaves @access empty for an engine without accounts. */
gboolean executor_read_access(Executor *executor, const Schema *schema, Access *access,
                              const AskdbCancel *cancel, GError **error);
/* Sentences on the rules that match nothing in @schema. */
GPtrArray *executor_find_idle_rules(const Executor *executor, const Schema *schema);
/* The same, and on views that the guard holds back. */
GPtrArray *executor_review_policy(Executor *executor, const AskdbCancel *cancel, GError **error);
