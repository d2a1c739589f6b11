/* comparison.c: two runs, case by case. */
#include "base/error.h"
#include "base/file.h"
#include "eval/eval.h"
#include "eval/summary.h"

#include <math.h>

#define MAX_REPORT_BYTES (256 << 20)
#define REPORT_HINT "Save a run with --json, or with --output and a name that ends in .json."

json_t *
eval_read_report(const char *path, AskdbError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(GString) content = read_limited_file(path, MAX_REPORT_BYTES, REPORT_HINT, &cause);
    g_autoptr(json_t) report = content ? json_loadb(content->str, content->len, 0, NULL) : NULL;

    if (json_array_size(json_object_get(report, "cases")) > 0 &&
        json_is_object(json_object_get(report, "summary")))
        return g_steal_pointer(&report);
    if (cause == NULL)
        fail(&cause, ERROR_CONFIG, REPORT_HINT, "\"%s\" is not the JSON of a run", path);
    error_export(cause, error);
    return NULL;
}

/* Ids alone would pair the first cases of two different files. Evidence is not part of it, so that
 * runs with and without can be compared. */
static char *
identify(const json_t *result)
{
    g_autofree char *id = dump_json(json_object_get(result, "id"));
    const char *question = member_text(result, "question");

    return g_strdup_printf("%s %.*s", id, (int)strcspn(question, "\n"), question);
}

/* McNemar's exact test: how often a fair coin would split the changes at least this unevenly. */
static double
chance_of_split(size_t fixed, size_t broken)
{
    const size_t changes = fixed + broken;
    double log_term = -(double)changes * G_LN2;
    double tail = 0;

    for (size_t heads = 0; heads <= MIN(fixed, broken); heads++) {
        tail += exp(log_term);
        log_term += log((double)(changes - heads) / (double)(heads + 1));
    }
    return MIN(2 * tail, 1);
}

static json_t *
describe_side(const json_t *result)
{
    return json_pack("{ss ss? ss?}", "outcome", member_text(result, "outcome"), "reason",
                     member_string(result, "reason"), "sql", member_string(result, "sql"));
}

static json_t *
index_measured(const json_t *report)
{
    const json_t *cases = json_object_get(report, "cases");
    json_t *measured = json_object();

    for (size_t i = 0; i < json_array_size(cases); i++) {
        json_t *result = json_array_get(cases, i);
        g_autofree char *key = identify(result);

        if (json_is_boolean(json_object_get(result, "passed")))
            json_object_set(measured, key, result);
    }
    return measured;
}

json_t *
eval_compare(const json_t *before, const json_t *after)
{
    g_autoptr(json_t) earlier = index_measured(before);
    g_autoptr(json_t) later = index_measured(after);
    json_t *changes = json_array();
    size_t counts[2][2] = {{0}}; /* by whether it passed before, and after */
    size_t both = 0;
    const char *key;
    json_t *now;

    json_object_foreach(later, key, now)
    {
        const json_t *then = json_object_get(earlier, key);

        if (then == NULL)
            continue;
        both++;
        counts[json_is_true(json_object_get(then, "passed"))]
              [json_is_true(json_object_get(now, "passed"))]++;
        if (!g_str_equal(member_text(then, "outcome"), member_text(now, "outcome")))
            json_array_append_new(changes,
                                  json_pack("{sO? ss so so}", "id", json_object_get(now, "id"),
                                            "question", member_text(now, "question"), "before",
                                            describe_side(then), "after", describe_side(now)));
    }
    return json_pack("{sI sI so so sI sI sf ss? ss? so}", "paired", (json_int_t)both, "unpaired",
                     (json_int_t)(json_object_size(earlier) + json_object_size(later) - 2 * both),
                     "before", describe_share(counts[1][0] + counts[1][1], both), "after",
                     describe_share(counts[0][1] + counts[1][1], both), "fixed",
                     (json_int_t)counts[0][1], "broken", (json_int_t)counts[1][0], "p_value",
                     chance_of_split(counts[0][1], counts[1][0]), "scoring_before",
                     member_string(json_object_get(before, "run"), "scoring"), "scoring_after",
                     member_string(json_object_get(after, "run"), "scoring"), "changes", changes);
}
