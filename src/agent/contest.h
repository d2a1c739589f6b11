/* contest.h: in direct mode, gather several statements for one question and keep the best.
 *
 * A coached model is asked again while its statement is in doubt. With the setting "votes", any
 * model is asked again until enough statements have run. */
#pragma once

#include "agent/run.h"

Contest *contest_new(void);
void contest_free(Contest *contest);

/* Takes @result as a candidate. The user's own edit is in no doubt. */
void run_add_candidate(Run *run, AskdbQuery *result, gboolean is_edited);
/* Runs the statement of the model's last reply, if @sql is not NULL. Then asks again, or answers.
 */
gboolean run_try_candidate(Run *run, const char *sql, GError **error);
gboolean run_has_candidates(const Run *run);
