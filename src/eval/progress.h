/* progress.h: the results of a run so far, kept so that another can go on from them.
 *
 * A file of JSON Lines, named by a digest of the run's conditions: those first, then the results of
 * one dialogue a line. A line that a kill cut short is passed over. */
#pragma once

#include "eval/cases.h"

typedef struct Progress Progress;

/* @conditions is an object of all that could change a result. @places are paths, by which the
 * progress of a run under other conditions is known to be the one that the user means. */
Progress *progress_new(const json_t *conditions, const json_t *places);
void progress_free(Progress *progress);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Progress, progress_free)

/* Gives @suite's cases the results that were kept. It is no error if there are none at all. */
gboolean progress_resume(Progress *progress, const Suite *suite, GError **error);
/* Unless it was resumed, the first call replaces what an earlier run left. One thread at a time. */
gboolean progress_keep(Progress *progress, const Dialogue *dialogue, GError **error);
