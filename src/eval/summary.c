#include "eval/summary.h"

#include "eval/judge.h"
#include "eval/outcome.h"

#include <math.h>

#define Z_OF_95_PERCENT 1.959964

typedef struct {
    size_t count;
    size_t total;
} Share;

/* Null for what cannot be known, such as a mean of nothing. */
static json_t *
number_or_null(double number)
{
    return isfinite(number) ? json_real(round(number * 1e6) / 1e6 + 0.0) : json_null();
}

static json_t *
ratio(double part, double whole)
{
    return whole > 0 ? number_or_null(part / whole) : json_null();
}

json_t *
describe_share(size_t count, size_t total)
{
    const double z_squared = Z_OF_95_PERCENT * Z_OF_95_PERCENT;
    const double size = (double)total;
    const double centre = (double)count + z_squared / 2;
    const double reach =
        Z_OF_95_PERCENT *
        sqrt((double)count * (double)(total - count) / MAX(size, 1) + z_squared / 4);
    const double scale = total > 0 ? size + z_squared : 0;

    return json_pack("{sI sI so so so}", "count", (json_int_t)count, "of", (json_int_t)total,
                     "rate", ratio((double)count, size), "low", ratio(centre - reach, scale),
                     "high", ratio(centre + reach, scale));
}

static void
set_share(json_t *object, const char *key, Share share)
{
    json_object_set_new(object, key, describe_share(share.count, share.total));
}

static void
add_to(json_t *object, const char *key, gint64 amount)
{
    json_object_set_new(object, key, json_integer(member_integer(object, key) + amount));
}

static gboolean
is_true(const json_t *result, const char *key)
{
    return json_is_true(json_object_get(result, key));
}

static void
observe(Share *share, gboolean applies, gboolean holds)
{
    share->total += applies;
    share->count += applies && holds;
}

static Share
share_of(const json_t *tally, const char *part, const char *whole)
{
    return (Share){(size_t)member_integer(tally, part), (size_t)member_integer(tally, whole)};
}

static json_t *
tally_new(void)
{
    json_t *tally = json_pack("{si si}", "cases", 0, "measured", 0);

    for (Outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++)
        add_to(tally, OUTCOME_NAMES[outcome], 0);
    add_to(tally, "right_with_warning", 0);
    return tally;
}

static void
tally_add(json_t *tally, const json_t *result)
{
    add_to(tally, "cases", 1);
    add_to(tally, "measured", json_is_boolean(json_object_get(result, "passed")));
    add_to(tally, member_text(result, "outcome"), 1);
    add_to(tally, "right_with_warning", is_true(result, "passed") && is_true(result, "warned"));
    set_share(tally, "accuracy", share_of(tally, "right", "measured"));
}

static void
add_to_group(json_t *groups, const char *name, const json_t *result)
{
    if (name == NULL)
        return;
    if (json_object_get(groups, name) == NULL)
        json_object_set_new(groups, name, tally_new());
    tally_add(json_object_get(groups, name), result);
}

static void
add_groups(json_t *summary, const GPtrArray *cases)
{
    json_t *kinds = json_object();
    json_t *tags = json_object();
    json_t *databases = json_object();

    for (guint i = 0; i < cases->len; i++) {
        const Case *subject = cases->pdata[i];
        g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);

        add_to_group(kinds, case_kind_name(subject->kind), subject->result);
        add_to_group(databases, subject->database, subject->result);
        for (guint tag = 0; tag < subject->tags->len; tag++) {
            if (g_hash_table_add(seen, subject->tags->pdata[tag]))
                add_to_group(tags, subject->tags->pdata[tag], subject->result);
        }
    }
    json_object_set_new(summary, "by_kind", kinds);
    json_object_set_new(summary, "by_tag", tags);
    json_object_set_new(summary, "by_database", databases);
}

static void
add_rates(json_t *summary)
{
    json_t *rates = json_object();

    for (Outcome outcome = OUTCOME_SILENTLY_WRONG; outcome <= OUTCOME_FAILED; outcome++)
        set_share(rates, OUTCOME_NAMES[outcome],
                  share_of(summary, OUTCOME_NAMES[outcome], "measured"));
    set_share(rates, "right_with_warning", share_of(summary, "right_with_warning", "right"));
    json_object_set_new(summary, "rates", rates);
}

static void
add_behaviour(json_t *summary, const GPtrArray *measured)
{
    Share first = {0};
    Share repaired = {0};
    Share cited = {0};
    Share asked = {0};

    for (guint i = 0; i < measured->len; i++) {
        const Case *subject = measured->pdata[i];
        const json_t *result = subject->result;
        const gboolean has_first = json_is_boolean(json_object_get(result, "first_passed"));
        const char *status = member_string(result, "status");

        observe(&first, has_first, is_true(result, "first_passed"));
        observe(&repaired, has_first, is_true(result, "passed"));
        observe(&cited, json_is_boolean(json_object_get(result, "cited")),
                is_true(result, "cited"));
        observe(&asked,
                status && (subject->kind == CASE_CLARIFY || subject->kind == CASE_NO_CLARIFY),
                (g_strcmp0(status, "clarify") == 0) == (subject->kind == CASE_CLARIFY));
        add_to(summary, "verified", is_true(result, "verified"));
    }
    add_to(summary, "verified", 0);
    set_share(summary, "first_execution", first);
    set_share(summary, "after_repair", repaired);
    set_share(summary, "metric_citation", cited);
    set_share(summary, "clarify_behaviour", asked);
}

static void
add_dialogues(json_t *summary, const GPtrArray *dialogues)
{
    Share whole = {0};

    for (guint i = 0; i < dialogues->len; i++) {
        const Dialogue *dialogue = dialogues->pdata[i];
        Share turns = {0};

        for (guint turn = 0; dialogue->is_chosen && turn < dialogue->turns->len; turn++) {
            const json_t *passed =
                json_object_get(((const Case *)dialogue->turns->pdata[turn])->result, "passed");

            observe(&turns, json_is_boolean(passed), json_is_true(passed));
        }
        observe(&whole, turns.total > 1 && turns.total == dialogue->turns->len,
                turns.count == turns.total);
    }
    set_share(summary, "whole_dialogues", whole);
}

/* @object is the member of a result that holds @key, or NULL. */
static gint64
add_up(const GPtrArray *cases, const char *object, const char *key)
{
    gint64 sum = 0;

    for (guint i = 0; i < cases->len; i++) {
        const json_t *result = ((const Case *)cases->pdata[i])->result;

        sum += member_integer(object ? json_object_get(result, object) : result, key);
    }
    return sum;
}

/* The totals are of all that was spent, also on cases that an outage left unmeasured. */
static void
add_spending(json_t *summary, const GPtrArray *cases, const GPtrArray *measured,
             const AskdbConfig *config)
{
    const json_int_t input = add_up(cases, "usage", "input_tokens");
    const json_int_t output = add_up(cases, "usage", "output_tokens");
    const json_int_t cached = add_up(cases, "usage", "cached_tokens");
    const gint64 tokens =
        add_up(measured, "usage", "input_tokens") + add_up(measured, "usage", "output_tokens");
    g_autoptr(json_t) spending = json_pack(
        "{so so so s{sI sI sI sI} so so}", "tool_calls_a_case",
        ratio((double)add_up(measured, NULL, "tool_calls"), measured->len), "model_calls_a_case",
        ratio((double)add_up(measured, "usage", "model_calls"), measured->len), "tokens_a_case",
        ratio((double)tokens, measured->len), "usage", "model_calls",
        (json_int_t)add_up(cases, "usage", "model_calls"), "input_tokens", input, "output_tokens",
        output, "cached_tokens", cached, "cache_hit_rate", ratio((double)cached, (double)input),
        "cost", number_or_null(askdb_config_cost(config, input, cached, output)));

    json_object_update(summary, spending);
}

static int
compare_times(const void *first, const void *second)
{
    return (*(const gint64 *)first > *(const gint64 *)second) -
           (*(const gint64 *)first < *(const gint64 *)second);
}

/* Percentiles are by nearest rank. */
static json_t *
describe_latency(const GPtrArray *measured)
{
    g_autofree gint64 *times = g_new(gint64, measured->len + 1);
    size_t count = 0;

    for (guint i = 0; i < measured->len; i++) {
        const json_t *time =
            json_object_get(((const Case *)measured->pdata[i])->result, "latency_ms");

        if (json_is_integer(time))
            times[count++] = json_integer_value(time);
    }
    if (count == 0)
        return json_null();
    qsort(times, count, sizeof *times, compare_times);
    return json_pack("{sI sI sI}", "median", (json_int_t)times[(count - 1) / 2], "p95",
                     (json_int_t)times[(count * 95 + 99) / 100 - 1], "max",
                     (json_int_t)times[count - 1]);
}

static json_t *
describe_judging(const GPtrArray *measured)
{
    double sums[JUDGE_QUALITY_COUNT] = {0};
    Share rated = {0};
    json_t *judging;

    for (guint i = 0; i < measured->len; i++) {
        const json_t *rating = json_object_get(((const Case *)measured->pdata[i])->result, "judge");

        observe(&rated, json_is_object(rating), json_is_null(json_object_get(rating, "error")));
        for (size_t quality = 0; quality < JUDGE_QUALITY_COUNT; quality++)
            sums[quality] += json_number_value(json_object_get(rating, JUDGE_QUALITIES[quality]));
    }
    if (rated.total == 0)
        return json_null();
    judging =
        json_pack("{ss sI sI s{} sI sI}", "label", "model-labelled", "rated",
                  (json_int_t)rated.count, "unrated", (json_int_t)(rated.total - rated.count),
                  "scores", "input_tokens", (json_int_t)add_up(measured, "judge", "input_tokens"),
                  "output_tokens", (json_int_t)add_up(measured, "judge", "output_tokens"));
    for (size_t quality = 0; quality < JUDGE_QUALITY_COUNT; quality++)
        json_object_set_new(json_object_get(judging, "scores"), JUDGE_QUALITIES[quality],
                            ratio(sums[quality], (double)rated.count));
    return judging;
}

json_t *
summarize(const Suite *suite, const AskdbConfig *config)
{
    g_autoptr(GPtrArray) measured = g_ptr_array_new();
    json_t *summary = tally_new();

    for (guint i = 0; i < suite->cases->len; i++) {
        Case *subject = suite->cases->pdata[i];

        tally_add(summary, subject->result);
        add_to(summary, "outages", subject->met_outage);
        if (json_is_boolean(json_object_get(subject->result, "passed")))
            g_ptr_array_add(measured, subject);
    }
    add_rates(summary);
    add_behaviour(summary, measured);
    add_dialogues(summary, suite->dialogues);
    add_spending(summary, suite->cases, measured, config);
    json_object_set_new(summary, "latency_ms", describe_latency(measured));
    json_object_set_new(summary, "judge", describe_judging(measured));
    add_groups(summary, suite->cases);
    return summary;
}
