#include "server/compat/plan.h"

#include "base/json.h"
#include "report/sufficiency.h"
#include "report/words.h"

#define CHART_WORDS "chart charts graph graphs plot histogram visualize visualise 图"

static const struct {
    const char *name;
    const char *tool;
    const char *description;
} STEPS[] = {
    [STEP_PLAN] = {"Planner"},
    [STEP_SCHEMA] = {"fetch_schema", "schema", "Read the tables and their columns."},
    [STEP_GENERATE] = {"generate_sql", "sql", "Have the model write a query."},
    [STEP_VALIDATE] = {"validate_sql", "safety", "Refuse anything but a permitted read."},
    [STEP_EXECUTE] = {"execute_sql", "execute", "Run it within the limits, and check it."},
    [STEP_ANALYZE] = {"analyze_results", "analyst", "Work out statistics of the rows."},
    [STEP_CHART] = {"generate_chart", "chart", "Draw the rows, if they can be drawn."},
    [STEP_ANSWER] = {"generate_answer", "answer", "Word the answer, and trace its figures."},
};

const char *
step_name(Step step)
{
    return STEPS[step].name;
}

static gboolean
expects_chart(const char *question)
{
    g_autoptr(GArray) words = words_of_prose(question);
    g_autoptr(GPtrArray) no_results = g_ptr_array_new();
    const ReportType report = report_type_of(question, NULL, no_results);

    for (int i = 0; i < (int)words->len; i++) {
        const int lead = i - 1 - word_is(word_at(words, i - 1), "a any the");

        if (word_is(word_at(words, i), CHART_WORDS))
            return !word_is(word_at(words, lead), "no without");
    }
    return report == REPORT_RANKING || report == REPORT_COMPARISON || report == REPORT_TREND;
}

void
plan_emit_outline(GString *json, const char *question)
{
    const gboolean has_chart = expects_chart(question);

    emit_boolean_member(json, "requires_visualization", has_chart);
    emit_integer_member(json, "total_steps", STEP_ANSWER - !has_chart);
}

void
plan_emit_steps(GString *json, const char *question)
{
    const gboolean has_chart = expects_chart(question);

    emit_key(json, "steps");
    g_string_append_c(json, '[');
    for (Step step = STEP_SCHEMA; step <= STEP_ANSWER; step++) {
        if (step == STEP_CHART && !has_chart)
            continue;
        emit_separator(json);
        emit_integer_member(g_string_append_c(json, '{'), "step", step);
        emit_string_member(json, "name", STEPS[step].name);
        emit_string_member(json, "tool", STEPS[step].tool);
        emit_string_member(json, "description", STEPS[step].description);
        g_string_append_c(json, '}');
    }
    g_string_append_c(json, ']');
}
