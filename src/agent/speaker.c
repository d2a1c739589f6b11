#include "agent/speaker.h"

void
speaker_clear(Speaker *speaker)
{
    speaker->figures = NULL;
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

/* Never after white space, which the end of the answer loses. */
static gboolean
may_pause_at(const Speaker *speaker, const char *text, size_t end)
{
    if (g_ascii_isspace(text[end - 1]))
        return FALSE;
    return speaker->pace == PACE_PIECES ||
           (strchr(".!?", text[end - 1]) != NULL && g_ascii_isspace(text[end])) ||
           (end >= strlen("。") && text[end] != '\0' &&
            g_str_has_prefix(text + end - strlen("。"), "。"));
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
    size_t end = text->len;

    if (text->len == 0) {
        speaker_finish(speaker, "");
        return;
    }
    if (speaker->pace == PACE_SILENT || may_be_sql(text))
        return;
    if (speaker->figures != NULL)
        end = figures_find_untraced(speaker->figures, text->str, speaker->spoken->len, TRUE);
    for (size_t pause = end; pause > speaker->scanned; pause--) {
        if (may_pause_at(speaker, text->str, pause)) {
            say_up_to(speaker, text->str, pause);
            break;
        }
    }
    speaker->scanned = end - (end > 0);
}

void
speaker_finish(Speaker *speaker, const char *text)
{
    if (!g_str_has_prefix(text, speaker->spoken->str)) {
        g_string_truncate(speaker->spoken, 0);
        event_send_text(speaker->caller, ASKDB_EVENT_ANSWER_RESET, NULL);
    }
    say_up_to(speaker, text, strlen(text));
    speaker->scanned = 0;
}
