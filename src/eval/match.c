/* match.c: pair the columns one at a time, and go back as soon as the rows so far cannot agree.
 *
 * A row is the sum of its cells' codes and of a code for its place: none where order is free, its
 * number where it is strict, and its run of ties otherwise. */
#include "eval/match.h"

#include "base/error.h"
#include "eval/sheet.h"

/* Rows hashed in all, in one search. Only columns that are all alike but not the same come near. */
#define MAX_WORK 2000000000
#define WORK_OF_A_STEP 1000

static const Scoring SCORINGS[] = {
    {"askdb", ORDER_BUT_FOR_TIES, .counts_repeats = TRUE, .frees_columns = TRUE,
     .is_tolerant = TRUE},
    {"spider", ORDER_IF_WRITTEN, .counts_repeats = TRUE, .frees_columns = TRUE,
     .drops_distinct = TRUE, .ignores_columns_when_empty = TRUE},
    {"bird", ORDER_IGNORED, .ignores_columns_when_empty = TRUE},
    {"defog", ORDER_IF_ASKED, .frees_columns = TRUE, .allows_extra_columns = TRUE,
     .is_tolerant = TRUE},
    {"multiset", ORDER_IGNORED, .counts_repeats = TRUE, .ignores_columns_when_empty = TRUE},
};

typedef struct {
    const Sheet *sheet;
    guint64 *rows;
} Side;

typedef struct {
    const Scoring *scoring;
    gboolean is_ordered;
    Side gold; /* may have rows to spare, where a limit cuts a tie */
    Side answer;
    gboolean *is_paired; /* by the answer's column */
    size_t work;
} Pairing;

const Scoring *
scoring_find(const char *name, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(SCORINGS); i++) {
        if (name == NULL || g_ascii_strcasecmp(name, SCORINGS[i].name) == 0)
            return &SCORINGS[i];
    }
    fail(error, ERROR_CONFIG, "Use askdb, spider, bird, defog or multiset.",
         "unknown scoring \"%s\"", name);
    return NULL;
}

/* With a @sign of -1 it takes the column out again. */
static void
add_column(const Side *side, size_t column, size_t place, int sign)
{
    const guint64 *codes = sheet_column(side->sheet, column);
    const guint64 salt = scramble(place);

    for (size_t row = 0; row < side->sheet->rows; row++)
        side->rows[row] += (guint64)sign * scramble(codes[row] ^ salt);
}

static guint64
digest_all(const Side *side)
{
    guint64 digest = 0;

    for (size_t row = 0; row < side->sheet->rows; row++)
        digest += scramble(side->rows[row]);
    return digest;
}

static guint64
digest_distinct(const Side *side, gboolean is_ordered)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_int64_hash, g_int64_equal);
    guint64 digest = 0;

    for (size_t row = 0; row < side->sheet->rows; row++) {
        if (g_hash_table_add(seen, &side->rows[row]))
            digest = (is_ordered ? scramble(digest) : digest) + scramble(side->rows[row]);
    }
    return digest;
}

static int
compare_codes(const void *first, const void *second)
{
    const guint64 one = *(const guint64 *)first;
    const guint64 other = *(const guint64 *)second;

    return (one > other) - (one < other);
}

static guint64 *
sort_rows(const Side *side)
{
    guint64 *sorted = g_memdup2(side->rows, (side->sheet->rows + 1) * sizeof(guint64));

    qsort(sorted, side->sheet->rows, sizeof(guint64), compare_codes);
    return sorted;
}

static gboolean
is_within(const Side *part, const Side *whole)
{
    g_autofree guint64 *wanted = sort_rows(part);
    g_autofree guint64 *offered = sort_rows(whole);
    size_t found = 0;

    for (size_t i = 0; i < whole->sheet->rows && found < part->sheet->rows; i++)
        found += offered[i] == wanted[found];
    return found == part->sheet->rows;
}

static gboolean
rows_agree(Pairing *pairing)
{
    const Side *gold = &pairing->gold;
    const Side *answer = &pairing->answer;

    pairing->work += WORK_OF_A_STEP + gold->sheet->rows + answer->sheet->rows;
    if (!pairing->scoring->counts_repeats)
        return digest_distinct(gold, pairing->is_ordered) ==
               digest_distinct(answer, pairing->is_ordered);
    return gold->sheet->rows == answer->sheet->rows ? digest_all(gold) == digest_all(answer)
                                                    : is_within(answer, gold);
}

/* Of columns that are the same, only the first that is free need be tried. */
static gboolean
has_free_twin(const Pairing *pairing, size_t column)
{
    const Sheet *sheet = pairing->answer.sheet;

    for (size_t other = 0; other < column; other++) {
        if (!pairing->is_paired[other] &&
            memcmp(sheet_column(sheet, other), sheet_column(sheet, column),
                   sheet->rows * sizeof(guint64)) == 0)
            return TRUE;
    }
    return FALSE;
}

/* NOLINTBEGIN(misc-no-recursion): as deep as the gold query has columns. */
static gboolean
pair_from(Pairing *pairing, size_t place)
{
    const gboolean is_free = pairing->scoring->frees_columns;
    const size_t end = is_free ? pairing->answer.sheet->columns : place + 1;
    gboolean is_found = place == pairing->gold.sheet->columns;

    if (is_found)
        return TRUE;
    add_column(&pairing->gold, place, place, 1);
    for (size_t column = is_free ? 0 : place; column < end && !is_found; column++) {
        if (pairing->is_paired[column] || pairing->work > MAX_WORK ||
            has_free_twin(pairing, column))
            continue;
        pairing->is_paired[column] = TRUE;
        add_column(&pairing->answer, column, place, 1);
        is_found = rows_agree(pairing) && pair_from(pairing, place + 1);
        add_column(&pairing->answer, column, place, -1);
        pairing->is_paired[column] = FALSE;
    }
    add_column(&pairing->gold, place, place, -1);
    return is_found;
}
/* NOLINTEND(misc-no-recursion) */

/* @places has a number for each row of @gold, and the answer's rows start at @offset among them. */
static Match
match_sheets(const Scoring *scoring, const Sheet *gold, const Sheet *answer, const guint64 *places,
             size_t offset, gboolean is_ordered)
{
    g_autofree guint64 *gold_rows = g_new0(guint64, gold->rows + 1);
    g_autofree guint64 *answer_rows = g_new0(guint64, answer->rows + 1);
    g_autofree gboolean *is_paired = g_new0(gboolean, answer->columns + 1);
    Pairing pairing = {scoring, is_ordered, {gold, gold_rows}, {answer, answer_rows}, is_paired};

    if (places != NULL) {
        memcpy(gold_rows, places, gold->rows * sizeof(guint64));
        memcpy(answer_rows, places + offset, answer->rows * sizeof(guint64));
    }
    if (pair_from(&pairing, 0))
        return MATCH_YES;
    return pairing.work > MAX_WORK ? MATCH_UNKNOWN : MATCH_NO;
}

static gboolean
has_shape_of(const Scoring *scoring, const AskdbQuery *gold, const AskdbQuery *answer)
{
    return (answer->columns->len == gold->columns->len ||
            (scoring->allows_extra_columns && answer->columns->len > gold->columns->len)) &&
           (!scoring->counts_repeats ||
            askdb_query_row_count(answer) == askdb_query_row_count(gold));
}

Match
match_rows(const Scoring *scoring, const AskdbQuery *gold, const AskdbQuery *answer,
           gboolean is_ordered)
{
    g_auto(Sheet) wanted = {0};
    g_auto(Sheet) given = {0};
    g_autofree guint64 *places = NULL;

    if (scoring->ignores_columns_when_empty && result_is_empty(gold) && result_is_empty(answer))
        return MATCH_YES;
    if (!has_shape_of(scoring, gold, answer))
        return MATCH_NO;
    sheets_fill((Sheet *[]){&wanted, &given}, (const AskdbQuery *[]){gold, answer}, 2,
                scoring->is_tolerant);
    if (is_ordered && scoring->counts_repeats)
        places = g_new(guint64, wanted.rows + 1);
    for (size_t row = 0; places != NULL && row < wanted.rows; row++)
        places[row] = row;
    return match_sheets(scoring, &wanted, &given, places, 0, is_ordered);
}

static guint64
code_of_row(const Sheet *sheet, size_t row)
{
    guint64 code = 0;

    for (size_t column = 0; column < sheet->columns; column++)
        code = scramble(code + sheet_column(sheet, column)[row]);
    return code;
}

/* The two sheets hold each run of ties in opposite orders, so a run ends just where they have shown
 * the same rows. Returns whether the last run ends. */
static gboolean
number_runs(const Sheet *rising, const Sheet *falling, guint64 *runs)
{
    guint64 balance = 0;
    guint64 run = 0;

    for (size_t row = 0; row < rising->rows; row++) {
        runs[row] = run;
        balance += code_of_row(rising, row) - code_of_row(falling, row);
        run += balance == 0;
    }
    return balance == 0;
}

Match
match_tied_rows(const Scoring *scoring, const AskdbQuery *gold, const Ties *ties,
                const AskdbQuery *answer)
{
    g_auto(Sheet) rising = {0};
    g_auto(Sheet) falling = {0};
    g_auto(Sheet) wanted = {0};
    g_auto(Sheet) given = {0};
    g_autofree guint64 *runs = NULL;

    if (!has_shape_of(scoring, gold, answer))
        return MATCH_NO;
    sheets_fill((Sheet *[]){&rising, &falling, &wanted, &given},
                (const AskdbQuery *[]){ties->rising, ties->falling, gold, answer}, 4,
                scoring->is_tolerant);
    if (rising.rows != falling.rows || ties->offset + wanted.rows > rising.rows ||
        rising.columns != wanted.columns || falling.columns != wanted.columns)
        return MATCH_NO;
    runs = g_new(guint64, rising.rows + 1);
    /* Further keys can change which rows there are, as with DISTINCT ON. Such runs mean nothing. */
    if (!number_runs(&rising, &falling, runs) && !ties->has_more)
        return MATCH_NO;
    return match_sheets(scoring, &rising, &given, runs, ties->offset, TRUE);
}
