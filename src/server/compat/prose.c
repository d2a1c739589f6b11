/* The library words only rows that it fetched itself, so this is direct mode's last step alone. */
#include "server/compat/prose.h"

#include "agent/agent.h"
#include "agent/prompts.h"
#include "base/text.h"
#include "llm/model.h"
#include "report/digest.h"
#include "report/trace.h"
#include "report/wording.h"
#include "server/flights.h"
#include "server/state/limits.h"

#define ROLE "You answer a question from the rows of a query."
#define MAX_DIGEST_BYTES 6000
#define MAX_REPLY_TOKENS 1024

static Reply *
call_model(const AskdbConfig *config, const Caller *caller, const char *question,
           const AskdbQuery *rows, GError **error)
{
    g_autoptr(Model) model = model_new(config, error);
    g_autoptr(Http) http = model ? http_new(caller) : NULL;
    g_autoptr(GPtrArray) messages = message_list_new();
    g_autofree char *digest = NULL;
    g_autofree char *prompt = NULL;

    if (model == NULL ||
        (model->provider->prepare != NULL && !model->provider->prepare(model, http, error)))
        return NULL;
    digest = digest_result(rows, MIN(model->context_tokens / 4, MAX_DIGEST_BYTES));
    prompt = text_fill(embedded_direct_prose,
                       (const char *[]){"digest", digest, "question", question, NULL});
    g_ptr_array_add(messages, message_new(ROLE_SYSTEM, ROLE));
    g_ptr_array_add(messages, message_new(ROLE_USER, prompt));
    return model_call(model, http, &(ModelRequest){messages, NULL, MAX_REPLY_TOKENS}, error);
}

static char *
keep_supported(const char *prose, const char *question, AskdbQuery *rows)
{
    g_autoptr(GPtrArray) queries = g_ptr_array_new();
    g_autoptr(Evidence) evidence = NULL;
    g_autoptr(Trace) trace = NULL;
    g_autofree char *text = NULL;

    g_ptr_array_add(queries, rows);
    evidence = evidence_new(queries, question, NULL);
    trace = trace_new(evidence);
    trace_read(trace, prose, FALSE);
    text = trace->kept->len > 0 && (trace->withheld == 0 || trace->is_informative)
               ? g_strdup(trace->kept->str)
               : word_result(rows, question);
    if (trace->withheld == 0)
        return g_steal_pointer(&text);
    return g_strdup_printf(
        "%s\n\nWarning: Left out %zu sentence%s of the model's that the rows do not support.", text,
        trace->withheld, text_plural(trace->withheld));
}

char *
prose_of_rows(Request *request, const Session *session, const char *question, AskdbQuery *rows)
{
    const AskdbConfig *config = session->askdb->config;
    const Caller caller = {.cancel = request->cancel};
    g_autoptr(GError) cause = NULL;
    g_autoptr(Reply) reply = NULL;
    g_autofree char *conversation = g_uuid_string_random();
    g_autoptr(Flight) flight = NULL;

    if (!config_is(config, SETTING_MODEL_SEES, "results") || result_has_no_values(rows))
        return word_result(rows, question);
    flight = flight_begin(request, conversation);
    if (!limits_begin_question(request))
        return NULL;
    reply = call_model(config, &caller, question, rows, &cause);
    limits_end_question(request,
                        reply ? reply->usage.input_tokens + reply->usage.output_tokens : 0);
    if (reply == NULL) {
        respond_error(request, cause);
        return NULL;
    }
    return keep_supported(reply->finish == FINISH_STOP ? reply->message->text->str : "", question,
                          rows);
}
