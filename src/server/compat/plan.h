/* plan.h: QueryMind's steps, which are askdb's under other names. No model plans them. */
#pragma once

#include <glib.h>

typedef enum {
    STEP_PLAN,
    STEP_SCHEMA,
    STEP_GENERATE,
    STEP_VALIDATE,
    STEP_EXECUTE,
    STEP_ANALYZE,
    STEP_CHART,
    STEP_ANSWER,
} Step;

const char *step_name(Step step);
/* "requires_visualization" and "total_steps". They are a forecast from the question's words:
 * whether there is a chart is decided by the rows. */
void plan_emit_outline(GString *json, const char *question);
void plan_emit_steps(GString *json, const char *question);
