/* coach.h: word each request so that a small model can meet it.
 *
 * Such a model copies what it reads: the date, an example's function, a sample value, its own
 * mistake. So it is shown those only where the question calls for them, and each try is a new
 * request from another side. */
#pragma once

#include "agent/run.h"

gboolean run_is_coached(const Run *run);
/* Reads the question against the schema. */
void run_start_coaching(Run *run);

/* Each starts the turn afresh. @tries is the number of replies so far. */
void run_coach_first(Run *run);
/* @misfits, of Misfit, may be NULL. */
void run_coach_again(Run *run, guint tries, const AskdbQuery *doubted, const GArray *misfits);
/* @observation is NULL for a reply without SQL. */
void run_coach_after_failure(Run *run, guint tries, const char *observation);
