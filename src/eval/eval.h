/* eval.h: ask the questions of a case file, and score the answers by their rows.
 *
 * A report is JSON, as docs/evaluation.md describes it. Whoever calls decides how it is shown. */
#pragma once

#include <askdb.h>
#include <glib.h>
#include <jansson.h>

#define MAX_EVAL_CONCURRENCY 256
#define REASON_NOT_REACHED "the run stopped before it"

/* Any text may be NULL, but for `cases`. */
typedef struct {
    char *cases;
    char *db_dir;
    char *databases; /* between commas */
    char *only;      /* ids, kinds and tags, likewise */
    char *scoring;
    char *predictions; /* a file of SQL to score in place of askdb's */
    char *judge_model;
    char *output; /* where the report will go; it only tells whose progress is whose */
    size_t sample;
    size_t seed;
    size_t concurrency;
    gboolean omits_evidence;
    gboolean is_dry_run; /* the gold queries answer */
    gboolean has_judge;
    gboolean resumes;
} EvalOptions;

typedef struct {
    size_t total;
    size_t done;
    size_t right;
    size_t resumed; /* of those done, in an earlier run */
} EvalTally;

/* Called on any thread, but on one at a time. */
typedef struct {
    /* @result is the case that has just ended, or NULL at the start. */
    void (*on_case)(const EvalTally *tally, const json_t *result, void *data);
    /* Notices, and the progress of a download. */
    AskdbEventHandler on_event;
    void *data;
} EvalObserver;

/* NULL when no case was begun. A run that stops early gives both its report and @error. */
json_t *eval_run(const AskdbConfig *config, const EvalOptions *options,
                 const EvalObserver *observer, const AskdbCancel *cancel, AskdbError **error);

json_t *eval_read_report(const char *path, AskdbError **error);
/* What changed from one report to the other, among the cases that both measured. */
json_t *eval_compare(const json_t *before, const json_t *after);
