/* trial.h: put one dialogue to askdb, and give each of its cases a result. */
#pragma once

#include "eval/match.h"
#include "eval/sites.h"

typedef enum {
    OUTCOME_RIGHT,
    OUTCOME_SILENTLY_WRONG,
    OUTCOME_WRONG_WITH_WARNING,
    OUTCOME_FAILED,
    OUTCOME_UNMEASURED,
    OUTCOME_COUNT,
} Outcome;

extern const char *const OUTCOME_NAMES[OUTCOME_COUNT];

/* What the trials of a run share. */
typedef struct {
    const Scoring *scoring;
    gboolean asks_model;      /* otherwise a case's prediction answers, or without one its gold */
    const AskdbConfig *judge; /* or NULL */
    Caller caller;            /* gets notices and downloads */
} Terms;

/* Fails for what is no fault of a case, and would spoil the next too: an outage, a rejected key,
 * an interruption. The cases that this touches are unmeasured. */
gboolean trial_run(const Terms *terms, Site *site, const Dialogue *dialogue, GError **error);
/* Gives a result to a case that was not asked. @cause may be NULL. */
void trial_skip(Case *subject, const char *reason, const GError *cause);
json_t *describe_error(const GError *cause);
