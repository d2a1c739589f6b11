/* phrasing.h: a question as words, and which of them say what is to be shown. */
#pragma once

#include <glib.h>

/* The rest of a longer question is not read. */
#define MAX_TERMS 200
/* A shorter root that starts a word is chance. */
#define MIN_PREFIX_BYTES 5

#define SUPERLATIVES                                                                               \
    "most|least|fewest|highest|lowest|largest|smallest|biggest|greatest|longest|shortest|oldest|"  \
    "youngest|earliest|latest|newest|best|worst|cheapest|heaviest|lightest|tallest|maximum|"       \
    "minimum|max|min|top"
#define NEGATIONS "not|no|never|without|t|except|excluding|other than|neither|nor"
#define SHARING "both|shared by|in common"
#define GROUPINGS "each|per|every|by|different|respective|corresponding|across|all|and the number"

typedef struct {
    char *text; /* in lower case; a comma or a sentence's end is a word too */
    char *root;
    gboolean is_name;  /* quoted, or with a capital that starts no sentence */
    gboolean is_shown; /* in "the names of those who…", the words before "who" */
} Term;

typedef struct {
    GArray *terms;
    guint least_items; /* bounds on how many things it asks to be shown */
    guint most_items;
} Phrasing;

Phrasing *phrasing_new(const char *question);
void phrasing_free(Phrasing *phrasing);

/* A Term without text past either end. */
const Term *phrasing_term(const Phrasing *phrasing, int index);
/* @phrases has "|" between its items, and spaces between an item's words. */
gboolean phrasing_has_at(const Phrasing *phrasing, int index, const char *phrases);
/* The first place from @start on at which one stands, or -1. */
int phrasing_find(const Phrasing *phrasing, int start, const char *phrases);
gboolean phrasing_has(const Phrasing *phrasing, const char *phrases);
gboolean phrasing_shows(const Phrasing *phrasing, const char *phrases);
/* Whether it has a word with this root, or for a longer word one that starts so: "independence"
 * for "indep". */
gboolean phrasing_has_root(const Phrasing *phrasing, const char *root, gboolean must_be_shown);
/* FALSE for a mark, a word that every question has, and one that says what to compute. */
gboolean term_has_meaning(const Term *term);
/* In digits or as a word; NaN for any other term. */
double term_number(const Term *term);
