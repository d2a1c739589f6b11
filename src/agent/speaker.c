#include "agent/speaker.h"

/* A sentence is read from its start until it ends. Past this length, that is done ever more rarely.
 */
#define LONG_SENTENCE_BYTES 4096

void
speaker_clear(Speaker *speaker)
{
    g_clear_pointer(&speaker->trace, trace_free);
    g_clear_pointer(&speaker->evidence, evidence_free);
}

static void
say_up_to(Speaker *speaker, const char *text, size_t end)
{
    const size_t start = speaker->spoken->len;

    if (end <= start)
        return;
    g_string_append_len(speaker->spoken, text + start, (gssize)(end - start));
    event_send_text(speaker->caller, ASKDB_EVENT_ANSWER_TEXT, speaker->spoken->str + start);
}

/* A small model that is asked for prose sometimes writes the query again. */
static gboolean
may_be_sql(const GString *text)
{
    return text->str[0] == '`' ||
           strncmp(text->str, "SELECT", MIN(text->len, strlen("SELECT"))) == 0;
}

void
speaker_follow(const GString *text, void *data)
{
    Speaker *speaker = data;

    if (text->len == 0 || (speaker->trace != NULL && text->len < speaker->trace->read))
        speaker_finish(speaker, "");
    if (speaker->evidence == NULL || may_be_sql(text) || text->len < speaker->next_reading)
        return;
    if (speaker->trace == NULL)
        speaker->trace = trace_new(speaker->evidence);
    trace_read(speaker->trace, text->str, TRUE);
    if (text->len - speaker->trace->read > LONG_SENTENCE_BYTES)
        speaker->next_reading = text->len + (text->len - speaker->trace->read) / 4;
    say_up_to(speaker, speaker->trace->kept->str, speaker->trace->kept->len);
}

void
speaker_finish(Speaker *speaker, const char *text)
{
    if (!g_str_has_prefix(text, speaker->spoken->str)) {
        g_string_truncate(speaker->spoken, 0);
        event_send_text(speaker->caller, ASKDB_EVENT_ANSWER_RESET, NULL);
    }
    say_up_to(speaker, text, strlen(text));
    speaker->next_reading = 0;
    g_clear_pointer(&speaker->trace, trace_free);
}
