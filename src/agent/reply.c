/* reply.c: tell the reply to a clarifying question from a new question, and resume the first. */
#include "agent/intent.h"
#include "agent/run.h"
#include "base/text.h"

/* How other tools' clients join a question and the reply to its clarification. */
#define REPLY_JOINT " -- "

static void
keep_choice(const Run *run, const Metric *metric, const char *label)
{
    g_autoptr(GError) cause = NULL;

    if (!conversation_keep_reading(run->conversation, run->askdb->database, metric->name, label,
                                   &cause))
        warnings_add(run->answer->warnings, "not_stored", "This choice was not stored: %s. %s",
                     cause->message, error_hint(cause));
}

/* Words that name none of the readings are the user's own reading, for this question only. After
 * a reply that offers none at all, the question is put again. */
static void
take_reading(Run *run, const Metric *metric, const char *reply, gboolean is_option)
{
    g_autoptr(json_t) labels = labels_named_in(metric, reply);

    if (!is_option &&
        (reply_is_undecided(reply) || (json_array_size(labels) == 0 && reply_number(reply) > 0)))
        return;
    if (json_array_size(labels) == 1)
        keep_choice(run, metric, json_string_value(json_array_get(labels, 0)));
    if (json_array_size(labels) == 0 && !reply_narrows_question(reply))
        json_array_append_new(labels, json_string(reply));
    else if (!is_option)
        g_string_append_printf(run->remarks, "%s%s", run->remarks->len > 0 ? "; " : "", reply);
    if (json_array_size(labels) > 0)
        json_object_set(run->meanings, metric->name, labels);
}

static gboolean
is_new_question(const Run *run, const Metric *asked, const char *text)
{
    g_autoptr(json_t) labels = asked ? labels_named_in(asked, text) : NULL;
    g_autoptr(GPtrArray) metrics = knowledge_match_metrics(run->knowledge, text);

    if (knowledge_find_verified(run->knowledge, text) != NULL)
        return TRUE;
    if (asked == NULL)
        return question_stands_alone(text);
    if (reply_is_undecided(text) && metrics->len == 0)
        return FALSE;
    if (metrics->len > (guint)g_ptr_array_find(metrics, asked, NULL) &&
        json_array_size(labels) == 0)
        return TRUE;
    return !question_follows_on(text) &&
           (question_stands_alone(text) ||
            (json_array_size(labels) == 0 && question_is_terse_request(text)));
}

/* An option's own text comes before its place: of "3", "6" and "12", "3" is the first. */
static const char *
find_option(const json_t *options, const char *reply)
{
    for (size_t i = 0; i < json_array_size(options); i++) {
        const char *option = json_string_value(json_array_get(options, i));

        if (option != NULL && g_ascii_strcasecmp(option, reply) == 0)
            return option;
    }
    return json_string_value(json_array_get(options, reply_number(reply) - 1));
}

static void
resume(Run *run, const json_t *last, char *question)
{
    const char *remarks = member_string(last, "remarks");

    g_free(run->question);
    run->question = question;
    run->is_follow_up = json_is_true(json_object_get(last, "is_follow_up"));
    g_string_assign(run->remarks, remarks ? remarks : "");
    json_object_update(run->meanings, json_object_get(last, "meanings"));
}

void
run_take_reply(Run *run)
{
    const json_t *last = conversation_last_memory(run->conversation);
    const char *asked = member_string(last, "asked_metric");
    const Metric *metric = asked ? knowledge_find_metric(run->knowledge, asked) : NULL;
    const char *subject = member_string(last, "question");
    g_autofree char *prefix = g_strconcat(subject ? subject : "", REPLY_JOINT, NULL);
    const gboolean is_joined = g_str_has_prefix(run->question, prefix);
    const char *typed = run->question + (is_joined ? strlen(prefix) : 0);
    const char *option = find_option(json_object_get(last, "options"), typed);
    g_autofree char *reply = g_strdup(option ? option : typed);

    run->is_follow_up = last != NULL && question_follows_on(run->question);
    if (g_strcmp0(member_string(last, "status"), "clarify") != 0 ||
        (!is_joined && option == NULL && is_new_question(run, metric, reply)))
        return;
    if (metric != NULL) {
        resume(run, last, g_strdup(subject));
        take_reading(run, metric, reply, option != NULL);
    } else {
        resume(run, last, g_strconcat(prefix, reply, NULL));
        run->reply = g_steal_pointer(&reply);
    }
}
