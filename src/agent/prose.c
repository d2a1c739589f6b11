#include "agent/prose.h"

#include "agent/catalog_tools_rows.h"
#include "agent/intent.h"
#include "agent/prompts.h"
#include "sql/extract.h"

#define RECALLED_TURNS 5

void
add_sentence(GString *text, const char *separator, const char *sentence)
{
    if (strstr(text->str, sentence) == NULL)
        g_string_append_printf(text, "%s%s", text->len > 0 ? separator : "", sentence);
}

/* Sample values show what a table is like, and answer no question about its rows. */
static SourceKind
source_of_reply(const Run *run, const Message *reply)
{
    if (reply->role != ROLE_TOOL || reply->is_failure ||
        g_str_equal(reply->called_name, TOOL_EXECUTE_SQL))
        return SOURCE_NONE;
    if (!toolbox_is_lookup(run->askdb->toolbox, reply->called_name))
        return SOURCE_TOOL;
    return g_str_has_prefix(reply->text->str, WHOLE_COLUMN_LEAD) ||
                   question_is_about_schema(run->question)
               ? SOURCE_CATALOG
               : SOURCE_NONE;
}

/* The model may repeat a figure that it was shown, or gave, before. */
static void
add_earlier_turns(Evidence *evidence, const GPtrArray *turns)
{
    for (guint i = turns->len - MIN(turns->len, RECALLED_TURNS); i < turns->len; i++) {
        const json_t *memory = ((const Turn *)turns->pdata[i])->memory;
        const char *question = member_string(memory, "question");

        for (const char *const *key = (const char *[]){"question", "text", "digest", NULL}; *key;
             key++) {
            if (question != NULL && member_string(memory, *key) != NULL)
                evidence_add_earlier(evidence, question, member_string(memory, *key));
        }
    }
}

static Evidence *
gather_evidence(const Run *run)
{
    Evidence *evidence = evidence_new(run->answer->queries, run->question, run->schema);
    const json_t *memory = conversation_last_memory(run->conversation);

    for (guint i = 0; i < run->definitions->len; i++)
        evidence_add_text(evidence, SOURCE_DEFINITION, run->definitions->pdata[i]);
    /* "And in Germany?" takes its year from the question before. */
    if (member_string(memory, "question") != NULL)
        evidence_add_text(evidence, SOURCE_QUESTION, member_string(memory, "question"));
    if (run->remarks->len > 0)
        evidence_add_text(evidence, SOURCE_QUESTION, run->remarks->str);
    add_earlier_turns(evidence, run->conversation->turns);
    for (guint i = 0; i < run->turn->len; i++) {
        const Message *message = run->turn->pdata[i];
        const SourceKind source = source_of_reply(run, message);

        if (source != SOURCE_NONE)
            evidence_add_text(evidence, source, message->text->str);
    }
    return evidence;
}

void
run_prepare_speaker(Run *run, Pace pace)
{
    speaker_clear(&run->speaker);
    if (pace == PACE_SENTENCES)
        run->speaker.evidence = gather_evidence(run);
}

/* The request extends the one that got the SQL, so the model reads only what is new. */
gboolean
run_write_prose(Run *run, const char *digest, GError **error)
{
    g_autofree char *sql = NULL;
    Finish finish = FINISH_NONE;
    const Message *reply;

    if (!run_withholds_results(run))
        run_tell_template(run, embedded_direct_prose, "digest", digest);
    if (!run_has_values(run)) {
        run_answer(run, NULL);
        return TRUE;
    }
    run->is_repeating = FALSE;
    reply = run_ask_model(run, PACE_SENTENCES, &finish, error);
    if (reply == NULL)
        return FALSE;
    g_ptr_array_set_size(reply->calls, 0);
    sql = sql_extract(run->dialect, reply->text->str, NULL);
    run_answer(run, finish == FINISH_STOP && sql == NULL ? reply->text->str : NULL);
    return TRUE;
}
