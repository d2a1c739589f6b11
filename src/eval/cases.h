/* cases.h: the questions of a case file, and what each should lead to. */
#pragma once

#include "base/json.h"

#define MAX_CASE_FILE_BYTES (64 << 20)
#define MAX_CASES 100000
#define MAX_TURNS 100
#define MAX_GOLDS 100

typedef enum {
    CASE_SIMPLE,
    CASE_METRIC,
    CASE_MULTISTEP,
    CASE_CLARIFY,
    CASE_NO_CLARIFY,
    CASE_DECLINE,
} CaseKind;

typedef struct {
    char *id;
    gboolean has_number_id;
    size_t line;
    char *database; /* or NULL */
    char *question; /* as it is asked, with any evidence */
    CaseKind kind;
    GPtrArray *golds; /* statements, any of which is right; it may have none */
    GPtrArray *metrics;
    GPtrArray *tags;
    gboolean asks_for_order; /* by Defog's rule */
    const char *prediction;  /* not owned */
    json_t *result;          /* once it has run */
    gboolean met_outage;
} Case;

/* Cases that are asked in one conversation. Most have one turn. */
typedef struct {
    char *id;
    GPtrArray *turns; /* of Case */
    gboolean is_chosen;
} Dialogue;

typedef struct {
    char *path;            /* as it is shown */
    GPtrArray *dialogues;  /* in the file's order */
    GPtrArray *cases;      /* those of the chosen dialogues, likewise; not owned */
    size_t case_count;     /* chosen or not */
    GHashTable *lines;     /* where each id was first seen */
    size_t expansion_room; /* bytes that Defog's braces may still expand to */
    gboolean omits_evidence;
    GString *predictions; /* owns their text */
} Suite;

/* An error names the file and the line. */
Suite *suite_read(const char *path, gboolean omits_evidence, GError **error);
/* @path has a line for each case of the file, or for each chosen one. */
gboolean suite_read_predictions(Suite *suite, const char *path, GError **error);
void suite_free(Suite *suite);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Suite, suite_free)

void dialogue_free(Dialogue *dialogue);
const char *case_kind_name(CaseKind kind);
/* Its id, place, question and gold, as the start of its result. */
json_t *case_describe(const Case *subject);
/* The text of a file of at most MAX_CASE_FILE_BYTES, without a byte-order mark. */
GString *read_text_file(const char *path, GError **error);
/* The error's message starts with the number of the line, as do those below. */
gboolean check_is_utf8(const GString *content, GError **error);

/* A heading or key as askdb writes it: in lower case, with underscores. */
char *field_key(const char *written);
/* Each form of file is read into JSON objects, which this takes one by one. */
gboolean suite_add(Suite *suite, const json_t *record, size_t line, GError **error);
gboolean suite_read_yaml(Suite *suite, const GString *content, GError **error);
gboolean suite_read_json(Suite *suite, const GString *content, GError **error);
gboolean suite_read_csv(Suite *suite, const GString *content, GError **error);
