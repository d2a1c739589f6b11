#include "agent/prose.h"

#include "agent/prompts.h"
#include "sql/extract.h"

static SourceKind
source_of_tool(const char *name)
{
    static const char *const LOOKUPS[] = {TOOL_SEARCH_SCHEMA,      TOOL_EXPLORE_SCHEMA,
                                          TOOL_CHECK_TABLE_EXISTS, TOOL_GET_SAMPLE_ROWS,
                                          TOOL_GET_COLUMN_STATS,   NULL};

    return g_strv_contains(LOOKUPS, name) ? SOURCE_CATALOG : SOURCE_TOOL;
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
    /* A follow-up may be answered from the rows that the model was shown before. */
    if (run->answer->queries->len == 0 && member_string(memory, "digest") != NULL)
        evidence_add_text(evidence, SOURCE_EARLIER_ANSWER, member_string(memory, "digest"));
    for (guint i = 0; i < run->recalled->len; i++)
        evidence_add_text(evidence, SOURCE_EARLIER_ANSWER, run->recalled->pdata[i]);
    for (guint i = 0; i < run->turn->len; i++) {
        const Message *message = run->turn->pdata[i];

        if (message->role == ROLE_TOOL && !message->is_failure &&
            !g_str_equal(message->called_name, TOOL_EXECUTE_SQL))
            evidence_add_text(evidence, source_of_tool(message->called_name), message->text->str);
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
