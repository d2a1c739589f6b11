#include "eval/judge.h"

#include "eval/outcome.h"
#include "llm/model.h"
#include "report/digest.h"

#define BYTES_OF_A_RESULT 3000
#define REPLY_TOKENS 300
#define BEST_SCORE 5

extern const char embedded_judge_prompt[];

const char *const JUDGE_QUALITIES[JUDGE_QUALITY_COUNT] = {"accuracy", "faithfulness", "clarity",
                                                          "completeness", "refusal"};

/* As JSON, so that no value or answer can pass for an instruction. */
static char *
write_record(const Case *subject, const AskdbAnswer *answer)
{
    const char *wanted = subject->kind == CASE_CLARIFY   ? "ask a clarifying question"
                         : subject->kind == CASE_DECLINE ? "decline"
                                                         : "answer";
    g_autoptr(json_t) record = json_pack(
        "{ss ss s[] sO ss}", "question", subject->question, "should", wanted, "queries",
        "passed_by_code", json_object_get(subject->result, "passed"), "reply", answer->text->str);

    for (guint i = 0; i < answer->queries->len; i++) {
        const AskdbQuery *query = answer->queries->pdata[i];
        g_autofree char *digest = digest_result(query, BYTES_OF_A_RESULT);

        json_array_append_new(json_object_get(record, "queries"),
                              json_pack("{ss ss}", "sql", query->sql, "result", digest));
    }
    return dump_json(record);
}

static Reply *
call_judge(const AskdbConfig *config, const char *record, const Caller *caller, GError **error)
{
    g_autoptr(Model) model = model_new(config, error);
    g_autoptr(GPtrArray) messages = message_list_new();

    if (model == NULL ||
        (model->provider->prepare && !model->provider->prepare(model, caller, error)))
        return NULL;
    g_ptr_array_add(messages, message_new(ROLE_SYSTEM, embedded_judge_prompt));
    g_ptr_array_add(messages, message_new(ROLE_USER, record));
    return model_call(model, caller, &(ModelRequest){messages, .max_tokens = REPLY_TOKENS}, error);
}

static gboolean
read_scores(const char *reply, json_t *rating, GError **error)
{
    const char *start = strchr(reply, '{');
    g_autoptr(json_t) written = start ? json_loads(start, JSON_DISABLE_EOF_CHECK, NULL) : NULL;
    g_autoptr(json_t) scores = json_object();

    for (size_t i = 0; i < JUDGE_QUALITY_COUNT; i++) {
        json_t *score = json_object_get(written, JUDGE_QUALITIES[i]);

        if (json_number_value(score) < 1 || json_number_value(score) > BEST_SCORE)
            return fail(error, ERROR_PROVIDER, "Name a stronger model with --judge-model.",
                        "the judge gave no score from 1 to %d for %s", BEST_SCORE,
                        JUDGE_QUALITIES[i]);
        json_object_set(scores, JUDGE_QUALITIES[i], score);
    }
    json_object_update(rating, scores);
    return TRUE;
}

/* At once, since a run may take hours, and the next case is likely to fare the same. */
static void
mention_failure(const Caller *caller, const GError *cause)
{
    g_autofree char *notice = g_strdup_printf("The judge left an answer unrated: %s. %s",
                                              cause->message, error_hint(cause));

    event_send(caller, &(AskdbEvent){ASKDB_EVENT_NOTICE, notice});
}

json_t *
judge_rate(const AskdbConfig *config, const Case *subject, const AskdbAnswer *answer,
           const Caller *caller)
{
    g_autofree char *record = write_record(subject, answer);
    g_autoptr(GError) cause = NULL;
    g_autoptr(Reply) reply = call_judge(config, record, caller, &cause);
    const Usage usage = reply ? reply->usage : (Usage){0};
    json_t *rating = json_pack("{sI sI}", "input_tokens", (json_int_t)usage.input_tokens,
                               "output_tokens", (json_int_t)usage.output_tokens);

    if (reply != NULL)
        read_scores(reply->message->text->str, rating, &cause);
    if (cause != NULL && !error_is(cause, ERROR_CANCELLED))
        mention_failure(caller, cause);
    json_object_set_new(rating, "error", describe_error(cause));
    return rating;
}
