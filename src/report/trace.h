/* trace.h: keep the sentences of an answer whose figures can be traced, and say to where.
 *
 * A figure is checked against the rows that its sentence names. What a sentence claims without a
 * figure, a rank or a superlative is not checked. No I/O; one thread at a time. */
#pragma once

#include "base/result.h"
#include "db/schema.h"

typedef enum {
    SOURCE_NONE,
    SOURCE_CELL,
    SOURCE_STATISTIC,
    SOURCE_DERIVATION,
    SOURCE_QUESTION,
    SOURCE_SQL,
    SOURCE_DEFINITION,
    SOURCE_EARLIER_ANSWER,
    SOURCE_CATALOG,
    SOURCE_TOOL,
    SOURCE_CALENDAR,
} SourceKind;

typedef struct Evidence Evidence;

/* @queries, of AskdbQuery, and @schema, which may be NULL, must outlive it. */
Evidence *evidence_new(const GPtrArray *queries, const char *question, const Schema *schema);
/* A text whose figures may be repeated. It is copied. */
void evidence_add_text(Evidence *evidence, SourceKind kind, const char *text);
/* What was said or shown for an earlier @question of the conversation. Both are copied. */
void evidence_add_earlier(Evidence *evidence, const char *question, const char *text);
void evidence_free(Evidence *evidence);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Evidence, evidence_free)

/* One pass over one text. */
typedef struct {
    Evidence *evidence;
    GString *kept;           /* only ever grows */
    GString *figures;        /* JSON objects, with commas between them */
    size_t withheld;         /* sentences */
    gboolean is_informative; /* what is kept has a figure, or names a row */
    gboolean keeps_all;      /* the text is askdb's own */
    gboolean spares_asking;  /* nothing is withheld from its first question on */

    size_t read; /* bytes of the text */
    size_t sentences;
    size_t kept_units; /* the length of `kept` in UTF-16 */
    struct Sentence *previous;
    gboolean is_announcing; /* that one ends in a colon, and waits for what it announces */
    gboolean is_after_withheld;
    char *gap; /* the white space to put before the next sentence */
} Trace;

Trace *trace_new(Evidence *evidence);
void trace_free(Trace *trace);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Trace, trace_free)
/* Checks the new sentences of @text, which extends the text of the call before. While it
 * @is_growing, its last sentence waits. */
void trace_read(Trace *trace, const char *text, gboolean is_growing);
/* Adds askdb's own sentences after what was kept. */
void trace_append(Trace *trace, const char *text);
