/* answer.h: the record of one question, and its JSON. */
#pragma once

#include "base/error.h"
#include "base/warnings.h"

typedef struct {
    gint64 input_tokens; /* cached ones included */
    gint64 output_tokens;
    gint64 cached_tokens;
} Usage;

struct AskdbAnswer {
    AskdbStatus status;
    char *conversation;
    char *question;
    GString *text;
    GPtrArray *queries; /* of AskdbQuery */
    GPtrArray *options; /* of strings */
    GPtrArray *metrics; /* the names of those cited */
    GPtrArray *assumptions;
    GPtrArray *suggestions; /* questions that this database can answer */
    gboolean is_verified;
    char *declared_report; /* the type of report that the model named, or NULL; owned */
    const char *report;    /* the type's name, once there is an answer */
    char *chart;           /* Vega-Lite, or NULL */
    char *statistics;      /* a JSON array, or NULL */
    char *figures;         /* likewise: where each figure of the text comes from */
    GArray *warnings;
    AskdbError error; /* its cause is NULL when there is none */
    gint64 model_calls;
    Usage usage;
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(AskdbAnswer, askdb_answer_free)

/* Starts as a failure, so that only a run that gets there can call it answered. */
AskdbAnswer *answer_new(const char *conversation, const char *question);
/* The status, or for a failure the error's code. */
const char *answer_reason(const AskdbAnswer *answer);
const char *answer_status_name(const AskdbAnswer *answer);
void answer_append_clarification_members(GString *json, const AskdbAnswer *answer);
void usage_append_members(GString *json, const Usage *usage);
void answer_append_json(GString *json, const AskdbAnswer *answer);
