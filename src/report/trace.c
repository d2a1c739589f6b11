#include "report/trace.h"

#include "report/sentence.h"

/* Each figure is looked for in all the evidence. No model is asked for this much. */
#define MAX_TRACED_BYTES 100000

static void
append_kept(Trace *trace, const char *text)
{
    g_string_append(trace->kept, text);
    trace->kept_units += count_utf16(text, strlen(text));
}

static void
keep(Trace *trace, const Sentence *sentence)
{
    append_kept(trace, trace->kept->len > 0 ? sentence->gap : "");
    for (guint i = 0; i < sentence->claims->len; i++) {
        if (claim_at(sentence, i)->source != SOURCE_NONE)
            claim_append_json(trace->figures, sentence, claim_at(sentence, i), trace->kept_units);
    }
    append_kept(trace, sentence->text);
    trace->is_informative |= sentence->claims->len + sentence->mentions->len > 0;
}

static void
withhold(Trace *trace)
{
    trace->withheld++;
    trace->is_after_withheld = TRUE;
}

static void
read_sentence(Trace *trace, const char *text, size_t length)
{
    Sentence *sentence;

    if (!trace->keeps_all && (length > MAX_SENTENCE_BYTES || trace->read > MAX_TRACED_BYTES)) {
        withhold(trace);
        return;
    }
    sentence = sentence_new(trace->evidence, text, length, ++trace->sentences);
    sentence->previous = trace->previous;
    trace->keeps_all |= trace->spares_asking && (strchr(sentence->text, '?') != NULL ||
                                                 strstr(sentence->text, "？") != NULL);
    if (!sentence_check(sentence) && !trace->keeps_all) {
        withhold(trace);
        sentence_free(sentence);
        return;
    }
    sentence->gap = g_steal_pointer(&trace->gap);
    if (trace->is_announcing)
        keep(trace, trace->previous);
    trace->is_announcing =
        g_str_has_suffix(sentence->text, ":") || g_str_has_suffix(sentence->text, "：");
    trace->is_after_withheld = FALSE;
    if (!trace->is_announcing)
        keep(trace, sentence);
    sentence->previous = NULL;
    g_clear_pointer(&trace->previous, sentence_free);
    trace->previous = sentence;
}

/* Of the gaps around a sentence that is left out, the one with a line break stays. */
static void
note_gap(Trace *trace, const char *gap, size_t length)
{
    if (trace->gap == NULL || (strchr(trace->gap, '\n') == NULL && memchr(gap, '\n', length))) {
        g_free(trace->gap);
        trace->gap = g_strndup(gap, length);
    }
}

void
trace_read(Trace *trace, const char *text, gboolean is_growing)
{
    for (;;) {
        const char *gap = text + trace->read;
        const char *start = gap + strspn(gap, " \t\r\n");
        size_t length = sentence_length(start, is_growing);

        if (length == 0)
            break;
        while (g_ascii_isspace(start[length - 1]) && length > 1)
            length--;
        note_gap(trace, gap, (size_t)(start - gap));
        read_sentence(trace, start, length);
        trace->read = (size_t)(start + length - text);
    }
    if (!is_growing && trace->is_announcing && !trace->is_after_withheld)
        keep(trace, trace->previous);
    trace->is_announcing &= is_growing;
}

void
trace_append(Trace *trace, const char *text)
{
    g_free(trace->gap);
    trace->gap = g_strdup(" ");
    trace->read = 0;
    trace->keeps_all = TRUE;
    trace_read(trace, text, FALSE);
}

Trace *
trace_new(Evidence *evidence)
{
    Trace *trace = g_new0(Trace, 1);

    trace->evidence = evidence;
    trace->kept = g_string_new(NULL);
    trace->figures = g_string_new(NULL);
    return trace;
}

void
trace_free(Trace *trace)
{
    g_string_free(trace->kept, TRUE);
    g_string_free(trace->figures, TRUE);
    g_clear_pointer(&trace->previous, sentence_free);
    g_free(trace->gap);
    g_free(trace);
}
