#include "cli/eval_report.h"

#include "cli/document.h"
#include "cli/grid.h"

#define MAX_MISSES_IN_A_TABLE 20
#define HEADINGS(...) ((const char *const[]){__VA_ARGS__, NULL})

static const char *
text_at(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));

    return text ? text : "";
}

static double
number_at(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

/* A value of any plain type; "" for null. */
static char *
spell(const json_t *value)
{
    if (json_is_integer(value))
        return g_strdup_printf("%" JSON_INTEGER_FORMAT, json_integer_value(value));
    if (json_is_boolean(value))
        return g_strdup(json_is_true(value) ? "true" : "false");
    return g_strdup(json_is_string(value) ? json_string_value(value) : "");
}

static char *
spell_outcome(const json_t *result)
{
    return g_strdelimit(g_strdup(text_at(result, "outcome")), "_", ' ');
}

static char *
spell_share(const json_t *share)
{
    if (number_at(share, "of") == 0)
        return g_strdup("-");
    return g_strdup_printf("%.1f%% (%.0f-%.0f)", 100 * number_at(share, "rate"),
                           100 * number_at(share, "low"), 100 * number_at(share, "high"));
}

char *
word_result_briefly(const json_t *result)
{
    g_autofree char *id = spell(json_object_get(result, "id"));
    g_autofree char *outcome = spell_outcome(result);
    const char *reason = text_at(result, "reason");
    const char *message = *reason ? text_at(json_object_get(result, "error"), "message") : "";

    return g_strdup_printf("%s: %s%s%s%s%s", id, outcome, *reason ? ": " : "", reason,
                           *message ? ": " : "", message);
}

static void
add_conditions(Document *document, const json_t *run)
{
    const char *source = text_at(run, "source");
    g_autoptr(GString) text = g_string_new(NULL);

    document_heading(document, 1, "Evaluation of %s", text_at(run, "file"));
    if (g_str_equal(source, "askdb"))
        g_string_printf(text, "Answers of askdb %s, with %s%s%s", text_at(run, "version"),
                        text_at(run, "model"), *text_at(run, "model") ? " at " : "",
                        text_at(run, "provider"));
    else if (g_str_equal(source, "gold"))
        g_string_assign(text, "A dry run, in which the gold queries answer");
    else
        g_string_printf(text, "The SQL in %s", text_at(run, "predictions"));
    if (number_at(run, "sample") > 0)
        g_string_append_printf(text, "; a sample of %.0f, seed %.0f", number_at(run, "sample"),
                               number_at(run, "seed"));
    document_paragraph(document, "%s; scoring: %s.", text->str, text_at(run, "scoring"));
}

static void
add_share(Document *document, const char *label, const json_t *share)
{
    g_autofree char *spelt = spell_share(share);

    if (number_at(share, "of") == 0)
        return;
    document_cell(document, "%s", label);
    document_cell(document, "%.0f of %.0f", number_at(share, "count"), number_at(share, "of"));
    document_cell(document, "%s", spelt);
}

static void
add_figures(Document *document, const json_t *summary)
{
    static const char *const SHARES[][2] = {
        {"Right at the first statement", "first_execution"},
        {"Right after repairs", "after_repair"},
        {"Cites the metric", "metric_citation"},
        {"Asks when it should, and only then", "clarify_behaviour"},
        {"Dialogues right throughout", "whole_dialogues"}};
    const json_t *rates = json_object_get(summary, "rates");

    document_headings(document, HEADINGS("Outcome", "Cases", "Share (95% interval)"));
    add_share(document, "Right", json_object_get(summary, "accuracy"));
    add_share(document, "Silently wrong", json_object_get(rates, "silently_wrong"));
    add_share(document, "Wrong, with a warning", json_object_get(rates, "wrong_with_warning"));
    add_share(document, "Failed", json_object_get(rates, "failed"));
    add_share(document, "Right answers with a warning",
              json_object_get(rates, "right_with_warning"));
    for (size_t i = 0; i < G_N_ELEMENTS(SHARES); i++)
        add_share(document, SHARES[i][0], json_object_get(summary, SHARES[i][1]));
    document_end_table(document, 3, 1);
    if (number_at(summary, "unmeasured") > 0)
        document_paragraph(document, "Unmeasured, and in no share: %.0f of %.0f.",
                           number_at(summary, "unmeasured"), number_at(summary, "cases"));
    if (number_at(summary, "verified") > 0)
        document_paragraph(document, "Answered by a verified query, without a model: %.0f.",
                           number_at(summary, "verified"));
}

static void
add_spending(Document *document, const json_t *summary)
{
    const json_t *usage = json_object_get(summary, "usage");
    const json_t *latency = json_object_get(summary, "latency_ms");
    g_autofree char *cost = json_is_number(json_object_get(summary, "cost"))
                                ? g_strdup_printf(", at a cost of %.4f", number_at(summary, "cost"))
                                : g_strdup("");

    if (!json_is_object(latency))
        return;
    document_paragraph(
        document,
        "A case: %.2f model calls, %.2f tool calls, %.0f tokens; %.2f s at the median, "
        "%.2f s at the 95th percentile.",
        number_at(summary, "model_calls_a_case"), number_at(summary, "tool_calls_a_case"),
        number_at(summary, "tokens_a_case"), number_at(latency, "median") / 1000,
        number_at(latency, "p95") / 1000);
    document_paragraph(
        document, "In all: %.0f model calls, %.0f tokens in (%.0f%% cached) and %.0f out%s.",
        number_at(usage, "model_calls"), number_at(usage, "input_tokens"),
        100 * number_at(summary, "cache_hit_rate"), number_at(usage, "output_tokens"), cost);
}

static void
add_judging(Document *document, const json_t *judging)
{
    g_autoptr(GString) scores = g_string_new(NULL);
    const char *quality;
    json_t *score;

    json_object_foreach(json_object_get(judging, "scores"), quality, score)
    {
        if (json_is_number(score))
            g_string_append_printf(scores, "%s %.1f, ", quality, json_number_value(score));
    }
    if (json_is_object(judging))
        document_paragraph(document, "Prose, model-labelled from 1 to 5: %s%.0f rated, %.0f not.",
                           scores->str, number_at(judging, "rated"), number_at(judging, "unrated"));
}

static void
add_groups(Document *document, const char *title, json_t *groups, size_t fewest)
{
    static const char *const COUNTS[] = {
        "cases", "right", "silently_wrong", "wrong_with_warning", "failed", "unmeasured"};
    const char *name;
    json_t *tally;

    if (json_object_size(groups) < fewest)
        return;
    document_headings(document, HEADINGS(title, "Cases", "Right", "Silent", "Warned", "Failed",
                                         "Unmeasured", "Accuracy"));
    json_object_foreach(groups, name, tally)
    {
        g_autofree char *accuracy = spell_share(json_object_get(tally, "accuracy"));

        document_cell(document, "%s", name);
        for (size_t i = 0; i < G_N_ELEMENTS(COUNTS); i++)
            document_cell(document, "%.0f", number_at(tally, COUNTS[i]));
        document_cell(document, "%s", accuracy);
    }
    document_end_table(document, G_N_ELEMENTS(COUNTS) + 2, 1);
}

static char *
join_warnings(const json_t *result)
{
    const json_t *codes = json_object_get(result, "warnings");
    GString *text = g_string_new(NULL);

    for (size_t i = 0; i < json_array_size(codes); i++)
        g_string_append_printf(text, "%s%s", i > 0 ? ", " : "",
                               json_string_value(json_array_get(codes, i)));
    return g_string_free(text, FALSE);
}

static void
add_miss(Document *document, const json_t *result)
{
    g_autofree char *brief = word_result_briefly(result);
    g_autofree char *warnings = join_warnings(result);

    document_heading(document, 3, "Case %s", brief);
    document_paragraph(document, "Question: %s", text_at(result, "question"));
    if (*text_at(result, "answer") != '\0')
        document_paragraph(document, "Answer: %s", text_at(result, "answer"));
    if (*warnings != '\0')
        document_paragraph(document, "Warnings: %s", warnings);
    document_sql(document, "Its SQL", json_string_value(json_object_get(result, "sql")));
    document_sql(document, "Gold SQL", json_string_value(json_object_get(result, "gold_sql")));
}

static void
add_misses(Document *document, const json_t *report, gboolean is_full)
{
    const json_t *cases = json_object_get(report, "cases");
    size_t count = 0;

    for (size_t i = 0; i < json_array_size(cases); i++) {
        const json_t *result = json_array_get(cases, i);
        g_autofree char *brief = NULL;

        if (json_is_true(json_object_get(result, "passed")) ||
            g_str_equal(text_at(result, "reason"), REASON_NOT_REACHED))
            continue;
        if (count++ == 0)
            document_heading(document, 2, "Cases that were not right");
        if (is_full) {
            add_miss(document, result);
        } else if (count <= MAX_MISSES_IN_A_TABLE) {
            brief = word_result_briefly(result);
            document_item(document, "%s", brief);
        }
    }
    if (!is_full && count > MAX_MISSES_IN_A_TABLE)
        document_item(document, "and %zu more", count - MAX_MISSES_IN_A_TABLE);
    if (!is_full && count > 0)
        document_item(document, "--verbose or --output FILE shows each one's SQL beside the gold.");
}

static void
add_comparison(Document *document, const json_t *comparison, gboolean is_full)
{
    const json_t *changes = json_object_get(comparison, "changes");
    g_autofree char *before = spell_share(json_object_get(comparison, "before"));
    g_autofree char *after = spell_share(json_object_get(comparison, "after"));

    document_heading(document, 2, "Against the earlier run");
    document_paragraph(
        document,
        "Both measured %.0f, and only one %.0f. Right before: %s; now: %s. Fixed %.0f, "
        "broken %.0f; chance alone does as much with p = %.3g.",
        number_at(comparison, "paired"), number_at(comparison, "unpaired"), before, after,
        number_at(comparison, "fixed"), number_at(comparison, "broken"),
        number_at(comparison, "p_value"));
    if (!g_str_equal(text_at(comparison, "scoring_before"), text_at(comparison, "scoring_after")))
        document_paragraph(document, "The runs were scored by different rules: %s, then %s.",
                           text_at(comparison, "scoring_before"),
                           text_at(comparison, "scoring_after"));
    for (size_t i = 0; i < json_array_size(changes); i++) {
        const json_t *change = json_array_get(changes, i);
        const json_t *then = json_object_get(change, "before");
        const json_t *now = json_object_get(change, "after");
        g_autofree char *id = spell(json_object_get(change, "id"));
        g_autofree char *was = spell_outcome(then);
        g_autofree char *is = spell_outcome(now);

        if (!is_full) {
            document_item(document, "%s: was %s, now %s", id, was, is);
            continue;
        }
        document_heading(document, 3, "Case %s: was %s, now %s", id, was, is);
        document_paragraph(document, "Question: %s", text_at(change, "question"));
        document_sql(document, "Before", json_string_value(json_object_get(then, "sql")));
        document_sql(document, "Now", json_string_value(json_object_get(now, "sql")));
    }
}

static char *
word_as_csv(const json_t *cases)
{
    static const char *const COLUMNS[] = {"id",     "db_id",    "kind", "passed",   "outcome",
                                          "reason", "question", "sql",  "gold_sql", "latency_ms"};
    const size_t columns = G_N_ELEMENTS(COLUMNS);
    const size_t count = (json_array_size(cases) + 1) * columns;
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    g_autofree Cell *cells = g_new(Cell, count);
    GString *csv = g_string_new(NULL);

    for (size_t i = 0; i < count; i++) {
        const char *key = COLUMNS[i % columns];
        char *text = i < columns
                         ? g_strdup(key)
                         : spell(json_object_get(json_array_get(cases, i / columns - 1), key));

        g_ptr_array_add(texts, text);
        cells[i] = (Cell){*text != '\0' ? text : NULL};
    }
    append_grid(csv, &(Grid){columns, json_array_size(cases), cells}, FORMAT_CSV);
    return g_string_free(csv, FALSE);
}

char *
word_report(const json_t *report, Format format, gboolean is_verbose)
{
    g_auto(Document) document = document_start(format == FORMAT_MARKDOWN);
    const gboolean is_full = is_verbose || format == FORMAT_MARKDOWN;
    const json_t *summary = json_object_get(report, "summary");
    const json_t *error = json_object_get(report, "error");

    if (format == FORMAT_CSV)
        return word_as_csv(json_object_get(report, "cases"));
    if (summary != NULL) {
        add_conditions(&document, json_object_get(report, "run"));
        if (json_is_object(error) && format == FORMAT_MARKDOWN)
            document_paragraph(&document, "The run did not finish: %s", text_at(error, "message"));
        add_figures(&document, summary);
        add_spending(&document, summary);
        add_judging(&document, json_object_get(summary, "judge"));
        add_groups(&document, "Kind", json_object_get(summary, "by_kind"), 2);
        add_groups(&document, "Tag", json_object_get(summary, "by_tag"), 1);
        add_groups(&document, "Database", json_object_get(summary, "by_database"), 2);
        add_misses(&document, report, is_full);
    }
    if (json_object_get(report, "comparison") != NULL)
        add_comparison(&document, json_object_get(report, "comparison"), is_full);
    return g_strdup(document.text->str);
}
