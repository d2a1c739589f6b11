/* sentence.h: what the files that trace a sentence share. Nothing outside report/ includes it. */
#pragma once

#include "report/figures.h"
#include "report/rows.h"
#include "report/shape.h"
#include "report/trace.h"

#define NO_ROW G_MAXUINT
#define NO_QUERY G_MAXUINT
/* Reading a sentence costs the square of its length. */
#define MAX_SENTENCE_BYTES 8000

typedef struct {
    guint query, row, column; /* NO_ROW stands for the whole column */
} CellPlace;

/* A figure in a text other than the answer. */
typedef struct {
    SourceKind kind;
    Figure figure;
    const Words *subject; /* of an earlier answer: its line there, and its question */
} Quote;

typedef struct {
    CellPlace place;
    gboolean is_part; /* one word of a longer name */
    guint next;       /* the entry before it with the same words, from 1; or 0 */
} NameEntry;

struct Evidence {
    GPtrArray *shapes; /* of Shape, one for each query */
    const Schema *schema;
    Words *question;
    gboolean is_european;
    GHashTable *vocabulary; /* the stems of the question, the SQL and the columns' names */
    GHashTable *names;      /* the hash of a text cell's words to its last entry, from 1 */
    GArray *name_entries;
    GPtrArray *constants; /* of Words: those in each statement's quotes, and its years */
    GArray *unread;       /* texts, until a figure needs them */
    GArray *quotes;
    GPtrArray *subjects; /* owns those of the quotes */
};

/* A number that a figure is made from. */
typedef struct {
    double value;
    guint query;          /* NO_QUERY for one from a text */
    guint column;         /* NO_COLUMN for a count of rows */
    const Rows *rows;     /* NULL for all */
    const char *function; /* that makes one number of the rows; NULL for one cell */
} Term;

typedef struct {
    Figure figure;
    gboolean is_name; /* it picks rows, as a year or an id does */
    SourceKind source;
    Term terms[2];
    guint term_count;
    const char *formula; /* where A and B stand for the terms; NULL for a term as it is */
    double value;
} Claim;

/* Words that name rows. */
typedef struct {
    int first, last;
    guint query, column;
    const Rows *rows;
    gboolean is_part;
} Mention;

typedef struct Sentence {
    Evidence *evidence;
    char *text;
    char *gap; /* the white space before it */
    Words *words;
    Cues cues;
    gboolean is_foreign; /* its cues cannot be read */
    GArray *claims;      /* in order */
    GArray *mentions;    /* in order */
    GArray *unknown;     /* of int: capitalised words that nothing accounts for */
    GPtrArray *pool;     /* of Rows */
    GPtrArray *column_orders;
    const struct Sentence *previous;
} Sentence;

/* The rows that a figure is said of. */
typedef struct {
    const Rows *rows; /* NULL for any */
    gboolean is_firm; /* their name comes before the figure, or in its clause */
} Binding;

static inline const Shape *
shape_of(const Sentence *sentence, guint query)
{
    return sentence->evidence->shapes->pdata[query];
}

static inline Claim *
claim_at(const Sentence *sentence, guint index)
{
    return &g_array_index(sentence->claims, Claim, index);
}

static inline const Mention *
mention_at(const Sentence *sentence, guint index)
{
    return &g_array_index(sentence->mentions, Mention, index);
}

/* evidence.c */
/* Continues the hash of a name with one more word. Start from 0. */
guint64 name_hash(guint64 hash, const Word *word);
gboolean evidence_knows(const Evidence *evidence, const Word *word);
const GArray *evidence_quotes(Evidence *evidence);

/* sentence.c */
/* The length of the first sentence of @text, or 0 if it may not have ended. */
size_t sentence_length(const char *text, gboolean is_growing);
/* @number is its place in the text, from 1. */
Sentence *sentence_new(Evidence *evidence, const char *text, size_t length, size_t number);
void sentence_free(Sentence *sentence);
/* Those of the figure's clause, and of the words just outside it. */
Cues sentence_cues_near(const Sentence *sentence, const Figure *figure);
/* Whether the words between two places are marks and small words, at most @most of them. */
gboolean sentence_is_joined(const Sentence *sentence, int after, int before, int most);

/* mentions.c */
void find_mentions(Sentence *sentence);
gboolean is_proper_name(const char *text);
/* Whether the sentence has a proper name, in @clause unless that is -1, that is in no row. */
gboolean names_stranger(const Sentence *sentence, guint query, int clause);
gboolean is_stranger(const Sentence *sentence, guint query, int word);

/* columns.c */
GPtrArray *order_columns(const Sentence *sentence);
/* The column to try at @index, which is below the result's width. */
guint column_at(const Sentence *sentence, guint query, guint index);
/* The same among the measures, or NO_COLUMN. */
guint measure_at(const Sentence *sentence, guint query, guint index);

/* binding.c */
Binding bind_rows(const Sentence *sentence, const Claim *claim, guint query);

/* Of two statements that differ in a constant, whether the figure's clause has only the other's. */
gboolean is_of_other_query(const Sentence *sentence, const Claim *claim, guint query);

/* units.c */
/* Whether @figure is @number, taking its unit and the column's into account. */
gboolean figure_fits(const Figure *figure, const Shape *shape, guint column, double number);

/* nouns.c */
/* Whether the word after the figure says that it is a count which a column holds. */
gboolean counts_measure(const Sentence *sentence, const Claim *claim);
gboolean is_plural_of_label(const Shape *shape, const Word *noun);
/* In "15 products" the number is neither a price nor an id. */
gboolean is_of_other_things(const Sentence *sentence, const Claim *claim, const Shape *shape,
                            const ColumnShape *column);

/* cells.c */
/* Always TRUE. */
gboolean claim_settle(Claim *claim, SourceKind source, Term term);
Term term_of_cell(const Sentence *sentence, guint query, guint row, guint column);
gboolean trace_to_cell(const Sentence *sentence, Claim *claim, guint query, Binding binding);
gboolean trace_to_statistic(const Sentence *sentence, Claim *claim, guint query, Binding binding);
gboolean trace_date(const Sentence *sentence, Claim *claim, guint query);

/* quotes.c */
gboolean text_holds_figure(const char *text, const Figure *wanted);
gboolean trace_to_text(const Sentence *sentence, Claim *claim, gboolean is_misplaced);
gboolean trace_to_catalog(const Sentence *sentence, Claim *claim);
gboolean trace_to_calendar(const Sentence *sentence, Claim *claim);

/* subjects.c */
/* The sets of rows that the sentence is about, each once. */
GPtrArray *find_subjects(const Sentence *sentence, guint query);
/* All rows from the earliest of @rows to the latest, or NULL if the result is no series. */
const Rows *span_of(const Sentence *sentence, guint query, const Rows *rows);
/* The rows that it is natural to compare @rows with. */
GPtrArray *find_neighbours(const Sentence *sentence, guint query, const Rows *rows);
/* The runs of rows that "the top three" and "the last two" in the sentence pick. */
GPtrArray *find_picked(const Sentence *sentence, guint query);
/* The subjects, and groups of them, that a figure with this @binding may be of. */
GPtrArray *find_own(const Sentence *sentence, guint query, const GPtrArray *subjects,
                    Binding binding);

/* derivations.c */
gboolean derive_from_rows(const Sentence *sentence, Claim *claim, guint query, Binding binding);

/* arithmetic.c */
gboolean derive_from_figures(const Sentence *sentence, Claim *claim);

/* counts.c */
/* Whether the figure is said to be the number of the result's rows, and so is in no cell. */
gboolean is_row_count(const Sentence *sentence, const Claim *claim, guint query);
/* "50 columns" and "653 distinct prices". */
gboolean trace_to_size(const Sentence *sentence, Claim *claim, guint query);
gboolean trace_to_count(const Sentence *sentence, Claim *claim, guint query);
gboolean trace_to_threshold(const Sentence *sentence, Claim *claim, guint query, Binding binding);
gboolean trace_to_duration(const Sentence *sentence, Claim *claim, guint query);

/* ranks.c */
gboolean trace_rank(const Sentence *sentence, Claim *claim);
/* Whether a superlative or a list gives a row a place that it does not have. */
gboolean misranks(const Sentence *sentence);

/* verdict.c */
/* Gives each claim its source. Returns whether the sentence may be shown. */
gboolean sentence_check(const Sentence *sentence);

/* provenance.c */
size_t count_utf16(const char *text, size_t bytes);
/* @units_before is where the sentence starts in the answer. */
void claim_append_json(GString *json, const Sentence *sentence, const Claim *claim,
                       size_t units_before);
