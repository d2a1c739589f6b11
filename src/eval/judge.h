/* judge.h: have a model rate an answer's prose. Its scores are opinions, and decide no outcome. */
#pragma once

#include "base/answer.h"
#include "base/event.h"
#include "eval/cases.h"

#define JUDGE_QUALITY_COUNT 5
extern const char *const JUDGE_QUALITIES[JUDGE_QUALITY_COUNT];

/* A score from 1 to 5 for each quality, or else "error"; and the tokens spent. @subject has its
 * outcome. The judge sees what the user saw, and nothing of the gold query. */
json_t *judge_rate(const AskdbConfig *config, const Case *subject, const AskdbAnswer *answer,
                   const Caller *caller);
