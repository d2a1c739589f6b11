/* outcome.h: write a case's result, which is the JSON that the report has for it. */
#pragma once

#include "base/answer.h"
#include "eval/cases.h"

typedef enum {
    OUTCOME_RIGHT,
    OUTCOME_SILENTLY_WRONG,
    OUTCOME_WRONG_WITH_WARNING,
    OUTCOME_FAILED,
    OUTCOME_UNMEASURED,
    OUTCOME_COUNT,
} Outcome;

extern const char *const OUTCOME_NAMES[OUTCOME_COUNT];

/* Gives it a result with every field, and no outcome yet. */
void case_begin(Case *subject);
/* Takes @value, where NULL is null. */
void case_set(const Case *subject, const char *key, json_t *value);
void case_record_answer(const Case *subject, const AskdbAnswer *answer);

void case_conclude(const Case *subject, Outcome outcome, const char *reason);
void case_conclude_with(const Case *subject, Outcome outcome, const char *reason,
                        const GError *cause);
/* Silently or not, by the warnings that were recorded. */
void case_conclude_wrong(const Case *subject, const char *reason);
/* The whole result of a case that was not asked. */
void case_skip(Case *subject, const char *reason, const GError *cause);

/* Null for NULL. */
json_t *describe_error(const GError *cause);
