/* prompt.c: put together what the model reads, within its context, and send it.
 *
 * What never changes comes first, then the date, the earlier questions and this one.
 * So each call extends the one before, and the provider's cache holds the rest. */
#include "agent/prompts.h"
#include "agent/prose.h"
#include "base/text.h"
#include "llm/faults.h"

#define MAX_OBSERVATION_BYTES 6000
#define MAX_REPLY_TOKENS 1024
/* A small model that writes more is going round in circles. */
#define MAX_COACHED_REPLY_TOKENS 200

/* Room for a reply, and as much again for a question and its results. */
static size_t
reply_tokens(const Run *run)
{
    return MIN(run->model->context_tokens / 8,
               run->fit ? MAX_COACHED_REPLY_TOKENS : MAX_REPLY_TOKENS);
}

size_t
run_observation_bytes(const Run *run)
{
    return run->model ? MIN(run->model->context_tokens / 4, MAX_OBSERVATION_BYTES)
                      : MAX_OBSERVATION_BYTES;
}

static size_t
fixed_tokens(const Run *run, const char *system)
{
    return estimate_tokens(strlen(system) + (run->tools ? toolbox_bytes(run->askdb->toolbox) : 0));
}

char *
describe_today(void)
{
    const time_t now = time(NULL);
    struct tm local;
    char today[64];

    (void)strftime(today, sizeof today, "%Y-%m-%d (%Z)", localtime_r(&now, &local));
    return g_strdup(today);
}

static char *
fill_system_prompt(const Run *run, const char *template, const char *layout, const char *rules)
{
    g_autofree char *today = describe_today();
    g_autofree char *max_queries =
        g_strdup_printf("%zu", config_count(run->askdb->config, SETTING_MAX_QUERIES));

    return text_fill(
        template,
        (const char *[]){"dialect", run->dialect->name, "version", run->schema->version, "idioms",
                         run->dialect->idioms, "schema", layout, "rules", rules, "today", today,
                         "max_queries", max_queries, "sight",
                         run->sight < SIGHT_RESULTS ? embedded_unseen_results : "", NULL});
}

static char *
list_standing_rules(const Run *run)
{
    GString *text = g_string_new(NULL);

    for (const char *const *rule = knowledge_rules(run->knowledge); *rule != NULL; rule++) {
        g_string_append_printf(text, "%s- %s\n", text->len > 0 ? "" : "Rules of this business:\n",
                               *rule);
        g_ptr_array_add(run->definitions, g_strdup(*rule));
    }
    return g_string_free(g_string_append(text, text->len > 0 ? "\n" : ""), FALSE);
}

gboolean
run_write_system_prompt(Run *run, const char *template, GError **error)
{
    g_autofree char *rules = list_standing_rules(run);
    g_autofree char *frame = fill_system_prompt(run, template, "", rules);
    const size_t room = run->model->context_tokens - 2 * reply_tokens(run);
    g_autofree char *layout =
        run_lay_out_schema(run, room - MIN(room, fixed_tokens(run, frame)), error);
    g_autofree char *text = layout ? fill_system_prompt(run, template, layout, rules) : NULL;

    run->system = text ? message_new(ROLE_SYSTEM, text) : NULL;
    run->bare_system = run->fit ? message_new(ROLE_SYSTEM, frame) : NULL;
    return text != NULL;
}

void
run_tell_model(Run *run, const char *text)
{
    g_ptr_array_add(run->turn, message_new(ROLE_USER, text));
}

char *
run_fill_request(const Run *run, const char *template, const char *notes, const char *name,
                 const char *value)
{
    return text_fill(template, (const char *[]){"dialect", run->dialect->name, "notes", notes,
                                                "question", run->question, name, value, NULL});
}

void
run_tell_template(Run *run, const char *template, const char *name, const char *value)
{
    g_autofree char *text = run_fill_request(run, template, run->notes->str, name, value);

    run_tell_model(run, text);
}

static Message *
standing_message(const Run *run)
{
    return run->omits_schema ? run->bare_system : run->system;
}

/* Of the next call, but for earlier questions. */
static size_t
needed_tokens(const Run *run)
{
    return fixed_tokens(run, standing_message(run)->text->str) +
           messages_estimate_tokens(run->turn);
}

static Reply *
call_model(Run *run, gboolean recalls, GError **error)
{
    const size_t room = run->model->context_tokens - reply_tokens(run);
    Message *standing = standing_message(run);
    const size_t needed = needed_tokens(run);
    g_autoptr(GPtrArray) messages = g_ptr_array_new();
    /* Earlier questions may add to it. */
    g_autoptr(Message) copy =
        run->conversation->turns->len > 0 ? message_new(ROLE_SYSTEM, standing->text->str) : NULL;
    Message *system = copy ? copy : standing;
    const ModelRequest request = {messages,
                                  run->tools,
                                  (int)reply_tokens(run),
                                  run->is_repeating,
                                  speaker_follow,
                                  &run->speaker,
                                  .ends_with_statement = run->fit != NULL &&
                                                         run->answer->queries->len == 0 &&
                                                         !run->takes_words};

    if (needed > room) {
        g_autofree char *detail = g_strdup_printf("it takes about %zu tokens of %zu", needed, room);

        fault_context(detail, error);
        return NULL;
    }
    g_ptr_array_add(messages, system);
    run_recall(run, recalls ? room - needed : 0, system->text, messages);
    g_ptr_array_extend(messages, run->turn, NULL, NULL);
    return model_call(run->model, run->caller, &request, error);
}

static void
count_usage(Run *run, const Usage *usage, gint64 start)
{
    run->answer->model_calls++;
    run->answer->usage.input_tokens += usage->input_tokens;
    run->answer->usage.output_tokens += usage->output_tokens;
    run->answer->usage.cached_tokens += usage->cached_tokens;
    event_send(run->caller, &(AskdbEvent){ASKDB_EVENT_USAGE, run->model->name, .usage = *usage,
                                          .latency_ms = (g_get_monotonic_time() - start) /
                                                        G_TIME_SPAN_MILLISECOND});
}

Message *
run_ask_model(Run *run, Pace pace, Finish *finish, GError **error)
{
    const gint64 start = g_get_monotonic_time();
    g_autoptr(GError) cause = NULL;
    g_autoptr(Reply) reply = NULL;

    event_send(
        run->caller,
        &(AskdbEvent){ASKDB_EVENT_PROGRESS,
                      run->answer->queries->len > 0 ? "Reading the rows" : "Writing the query",
                      .awaits_model = TRUE, .prompt_tokens = needed_tokens(run)});
    run->seen_doubts = run->doubted->len;
    run_prepare_speaker(run, pace);
    reply = call_model(run, TRUE, &cause);
    /* The server knows its context better than our estimate does. */
    if (error_is(cause, ERROR_CONTEXT) && run->conversation->turns->len > 0) {
        g_clear_error(&cause);
        reply = call_model(run, FALSE, &cause);
    }
    if (reply != NULL || error_is(cause, ERROR_MODEL_SLIP))
        count_usage(run, reply ? &reply->usage : &(Usage){0}, start);
    if (reply != NULL && reply->finish == FINISH_FILTERED)
        fail(&cause, ERROR_PROVIDER, "Put the question another way, or use another model.",
             "the provider's content filter stopped the reply");
    if (reply == NULL || cause != NULL) {
        fail_with(error, &cause);
        return NULL;
    }
    *finish = reply->finish;
    g_ptr_array_add(run->turn, g_steal_pointer(&reply->message));
    return run->turn->pdata[run->turn->len - 1];
}
