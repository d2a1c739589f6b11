#include "eval/outcome.h"

#include "base/result.h"

const char *const OUTCOME_NAMES[OUTCOME_COUNT] = {"right", "silently_wrong", "wrong_with_warning",
                                                  "failed", "unmeasured"};

/* These give the reader no reason to doubt the rows, so a wrong answer with them is still silent.
 */
static const char *const ASIDES[] = {"truncated",       "hidden_column", "checks_skipped",
                                     "untraced_figure", "history_cut",   "not_stored",
                                     "verified_failed", "write_refused", NULL};

json_t *
describe_error(const GError *cause)
{
    if (cause == NULL)
        return json_null();
    return json_pack("{ss ss ss}", "code", askdb_error_code(&(AskdbError){(GError *)cause}),
                     "message", cause->message, "hint", error_hint(cause));
}

void
case_set(const Case *subject, const char *key, json_t *value)
{
    json_object_set_new(subject->result, key, value ? value : json_null());
}

static json_t *
describe_usage(gint64 calls, const Usage *usage)
{
    return json_pack("{sI sI sI sI}", "model_calls", (json_int_t)calls, "input_tokens",
                     (json_int_t)usage->input_tokens, "output_tokens",
                     (json_int_t)usage->output_tokens, "cached_tokens",
                     (json_int_t)usage->cached_tokens);
}

/* Every result has every field. */
void
case_begin(Case *subject)
{
    g_autoptr(json_t) blanks = json_pack(
        "{sn sn sn s[] sb sn sn s[] sn sb so si sn sn}", "status", "sql", "answer", "warnings",
        "warned", FALSE, "error", "first_passed", "metrics", "cited", "verified", FALSE, "usage",
        describe_usage(0, &(Usage){0}), "tool_calls", 0, "latency_ms", "judge");

    json_decref(subject->result);
    subject->result = case_describe(subject);
    json_object_update(subject->result, blanks);
}

void
case_conclude(const Case *subject, Outcome outcome, const char *reason)
{
    case_set(subject, "passed",
             outcome == OUTCOME_UNMEASURED ? NULL : json_boolean(outcome == OUTCOME_RIGHT));
    case_set(subject, "outcome", json_string(OUTCOME_NAMES[outcome]));
    case_set(subject, "reason", json_string(outcome == OUTCOME_RIGHT ? NULL : reason));
}

void
case_conclude_with(const Case *subject, Outcome outcome, const char *reason, const GError *cause)
{
    case_conclude(subject, outcome, reason);
    case_set(subject, "error", describe_error(cause));
}

void
case_conclude_wrong(const Case *subject, const char *reason)
{
    case_conclude(subject,
                  json_is_true(json_object_get(subject->result, "warned"))
                      ? OUTCOME_WRONG_WITH_WARNING
                      : OUTCOME_SILENTLY_WRONG,
                  reason);
}

void
case_skip(Case *subject, const char *reason, const GError *cause)
{
    case_begin(subject);
    case_conclude_with(subject, OUTCOME_UNMEASURED, reason, cause);
}

static void
record_warnings(const Case *subject, const GArray *warnings)
{
    for (guint i = 0; i < warnings->len; i++) {
        const char *code = warnings_at(warnings, i).code;

        json_array_append_new(json_object_get(subject->result, "warnings"), json_string(code));
        if (!g_strv_contains(ASIDES, code))
            case_set(subject, "warned", json_true());
    }
}

static gboolean
cites_all(const Case *subject, const AskdbAnswer *answer)
{
    guint cited = 0;

    for (guint i = 0; i < subject->metrics->len; i++)
        cited += g_ptr_array_find_with_equal_func(answer->metrics, subject->metrics->pdata[i],
                                                  g_str_equal, NULL);
    return cited == subject->metrics->len;
}

void
case_record_answer(const Case *subject, const AskdbAnswer *answer)
{
    case_set(subject, "status", json_string(answer_status_name(answer)));
    case_set(subject, "answer", json_string(answer->text->str));
    case_set(subject, "error", describe_error(answer->error.cause));
    case_set(subject, "verified", json_boolean(answer->is_verified));
    case_set(subject, "usage", describe_usage(answer->model_calls, &answer->usage));
    record_warnings(subject, answer->warnings);
    for (guint i = 0; i < answer->queries->len; i++) {
        const AskdbQuery *query = answer->queries->pdata[i];

        case_set(subject, "sql", json_string(query->sql));
        record_warnings(subject, query->warnings);
    }
    for (guint i = 0; i < answer->metrics->len; i++)
        json_array_append_new(json_object_get(subject->result, "metrics"),
                              json_string(answer->metrics->pdata[i]));
    if (subject->metrics->len > 0 && subject->kind != CASE_CLARIFY)
        case_set(subject, "cited", json_boolean(cites_all(subject, answer)));
}
