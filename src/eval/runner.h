/* runner.h: share a suite's dialogues among threads, and stop when going on is pointless. */
#pragma once

#include "eval/eval.h"
#include "eval/progress.h"
#include "eval/trial.h"

typedef struct {
    const Suite *suite;
    GHashTable *sites;
    Terms terms;        /* of its caller, only `cancel` is given */
    Progress *progress; /* or NULL */
    const EvalObserver *observer;
    size_t concurrency;
} Schedule;

/* Leaves every chosen case with a result, also when it stops early with @error. */
gboolean runner_run(const Schedule *schedule, GError **error);
