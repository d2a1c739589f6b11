/* trial.h: put one dialogue to askdb, and give each of its cases a result. */
#pragma once

#include "eval/match.h"
#include "eval/outcome.h"
#include "eval/sites.h"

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
