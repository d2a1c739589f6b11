/* checks.h: look for the faults of SQL that runs and is wrong.
 *
 * A check gives a warning with its evidence, never a proof, and never changes the rows. Its probes
 * pass the executor, and share probe_seconds. Any thread. */
#pragma once

#include "query/executor.h"

/* Adds warnings to @result, which @executor has just given. A warning may quote stored values. */
void checks_run(Executor *executor, const AskdbConfig *config, AskdbQuery *result,
                const AskdbCancel *cancel);
/* executor_run() and checks_run() in one, which can spare the database a probe. */
AskdbQuery *checks_run_statement(Executor *executor, const AskdbConfig *config, const char *sql,
                                 const AskdbCancel *cancel, GError **error);

/* Whether a warning with this code is a fault that is worth one repair. An empty result is not,
 * since it may be the true answer; nor is a tie, which is a fact about the data. */
gboolean check_is_fault(const char *code);
/* How to repair it, in sentences that quote nothing; NULL for a code that is no fault. */
const char *check_advice(const char *code);
