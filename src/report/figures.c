#include "report/figures.h"

#include <float.h>
#include <math.h>

#define CURRENCIES "$ € £ ¥ ￥ ₹ usd eur gbp cny rmb chf rs"
#define CURRENCY_WORDS CURRENCIES " dollars dollar euros euro pounds yuan 元"
/* How far "about 30" and "over 50" may be from the truth, at most. */
#define ABOUT_SLACK 0.1
#define BOUND_SLACK 0.25
/* "Over 85 minutes" may only mean "during". */
#define WRONG_SIDE_SLACK 0.005
/* "A third" is anything within four points of it. */
#define FRACTION_STEP 8
/* With this many digits, cutting the rest off is as good as rounding. */
#define MIN_CUT_PRECISION 1e3

static const struct {
    Unit unit;
    double size;
    const char *words;
} UNITS[] = {
    {UNIT_PERCENT, 0, "% ％ percent pct prozent"},
    {UNIT_POINTS, 0, "pp"},
    {UNIT_TIMES, 0, "times x × fold 倍 fois veces mal"},
    {UNIT_MONEY, 0, CURRENCY_WORDS},
    {UNIT_SECONDS, 1, "seconds second sec secs s 秒"},
    {UNIT_SECONDS, 60, "minutes minute min mins minuten minutos 分"},
    {UNIT_SECONDS, 3600, "hours hour hrs hr h stunden heures horas"},
    {UNIT_SECONDS, 86400, "days day tage jours dias 天"},
    {UNIT_SECONDS, 604800, "weeks week"},
    {UNIT_SECONDS, 2629800, "months month"},
    {UNIT_SECONDS, 31557600, "years year"},
    {UNIT_BYTES, 1e3, "kb kib kilobytes"},
    {UNIT_BYTES, 1e6, "mb mib megabytes"},
    {UNIT_BYTES, 1e9, "gb gib gigabytes"},
    {UNIT_BYTES, 1e12, "tb tib terabytes"},
};

static void
read_unit(const Words *words, Figure *figure)
{
    const int at = figure->last + 1 + word_is(word_at(words, figure->last + 1), "-");
    const Word *word = word_at(words, at);

    if ((word_is(word, "percentage") && word_is(word_at(words, at + 1), "point points")) ||
        (word_is(word, "个") && word_is(word_at(words, at + 1), "百"))) {
        figure->unit = UNIT_POINTS;
    } else if (word_is(word, "per") && word_is(word_at(words, at + 1), "cent")) {
        figure->unit = UNIT_PERCENT;
    } else if (word_is(word, "成") && figure->is_in_words) {
        figure->unit = UNIT_PERCENT;
        figure->reading = (Reading){figure->reading.value * 10, 10};
    }
    for (size_t i = 0; figure->unit == UNIT_NONE && i < G_N_ELEMENTS(UNITS); i++) {
        if (!word_is(word, UNITS[i].words))
            continue;
        figure->unit = UNITS[i].unit;
        figure->unit_size = UNITS[i].size;
        if (word->kind == WORD_MARK && word_at(words, at + 1)->kind != WORD_DIGITS)
            figure->last = at;
    }
}

static void
read_prefixes(const Words *words, Figure *figure)
{
    const Word *before;
    int at;

    if (figure->unit == UNIT_MONEY && word_at(words, figure->first - 1)->kind == WORD_MARK)
        figure->first--;
    before = word_at(words, figure->first - 1);
    /* Not the dash of "3-5", or of "Rock - 835". */
    if (word_is(before, "- − +") && !word_at(words, figure->first)->is_spaced &&
        (before->is_spaced || word_is(word_at(words, figure->first - 2), "( : = * $ 为 是"))) {
        figure->sign = word_is(before, "+") ? 1 : -1;
        figure->first--;
    }
    if (word_is(before, "之") && word_is(word_at(words, figure->first - 3), "百")) {
        figure->unit = UNIT_PERCENT;
        figure->first -= 3;
    }
    at = figure->first - 1;
    at -= word_is(word_at(words, at), CURRENCIES " 为 有 是");
    figure->hedge = word_at(words, at)->cues & (CUE_ABOUT | CUE_ABOVE | CUE_BELOW);
    if (word_is(word_at(words, figure->last + 1), "+ 多 余"))
        figure->hedge = CUE_ABOVE;
    /* "More than 8-cylinder cars" compares with them. */
    if (word_is(word_at(words, figure->last + 1), "-") &&
        word_at(words, figure->last + 2)->kind == WORD_LETTERS &&
        !word_at(words, figure->last + 2)->is_spaced)
        figure->hedge &= CUE_ABOUT;
}

static gboolean
is_superlative(const Word *word)
{
    return g_str_has_suffix(word->key, "est") || word_is(word, "most least place position spot");
}

/* "Comes second" and "the second largest" are ranks, and "the second order" is not. */
static gboolean
is_used_as_rank(const Words *words, const Figure *figure)
{
    const Word *next = word_at(words, figure->last + 1);

    if (is_superlative(word_is(next, "-") ? word_at(words, figure->last + 2) : next))
        return TRUE;
    return (word_at(words, figure->first - 1)->cues & CUE_PLACING) &&
           (next->kind != WORD_LETTERS || word_is(next, "with at by in and overall but on for"));
}

/* Returns whether it is a figure. */
static gboolean
read_ordinal(const Words *words, Figure *figure)
{
    const Word *next = word_at(words, figure->last + 1);

    if (word_is(word_at(words, figure->first - 1), "第")) {
        figure->first--;
        figure->kind = FIGURE_RANK;
        return next->kind != WORD_HAN || word_is(next, "名 位 大 高 多 的");
    }
    if (figure->kind == FIGURE_RANK)
        return is_used_as_rank(words, figure);
    if (word_is(next, "st nd rd th") && !next->is_spaced) {
        figure->last++;
        if (is_used_as_rank(words, figure))
            figure->kind = FIGURE_RANK;
        else if (figure->reading.value <= 31)
            figure->date.day = (int)figure->reading.value;
    }
    return TRUE;
}

/* Twice, doubled, half of, two thirds, and one in five. */
static int
read_proportion(const Words *words, int first, Figure *figure)
{
    const Word *word = word_at(words, first);
    const int count = word_is(word, "a") ? 1 : word_place(word, "one two three four") + 1;
    const int at = first + 1 + word_is(word_at(words, first + 1), "- in");
    const Word *next = word_at(words, at);
    int parts = MAX(word_place(next, "half third quarter fifth"),
                    word_place(next, "halves thirds quarters fifths")) +
                2;

    *figure = (Figure){.first = first, .unit = UNIT_TIMES, .is_in_words = TRUE};
    if (word_is(word, "twice doubled tripled quadrupled")) {
        figure->reading =
            (Reading){MAX(word_place(word, "twice doubled tripled quadrupled") + 1, 2), 1};
        return 1;
    }
    figure->unit = UNIT_PERCENT;
    if (word_is(word, "half") && word_is(next, "of the all as")) {
        figure->reading = (Reading){50, FRACTION_STEP};
        return 1;
    }
    if (word_is(word_at(words, first + 1), "in"))
        parts = word_place(next, "two three four five six seven eight nine ten") + 2;
    else if (!word_is(word_at(words, at + 1), "of more less"))
        return 0;
    if (count == 0 || parts <= count)
        return 0;
    figure->reading = (Reading){100.0 * count / parts, FRACTION_STEP};
    return at + 1 - first;
}

static int
read_numeral(const char *text, const Words *words, int first, gboolean is_european, Figure *figure)
{
    const Word *word = word_at(words, first);
    const Word *before = word_at(words, first - 1);
    const int count = word->kind == WORD_LETTERS ? read_proportion(words, first, figure) : 0;

    if (count > 0)
        return count;
    *figure =
        (Figure){.first = first, .unit = word_is(before, CURRENCIES) ? UNIT_MONEY : UNIT_NONE};
    if (word->kind == WORD_LETTERS)
        return numeral_read_words(words, first, figure);
    if (word->kind == WORD_HAN)
        return numeral_read_han(words, first, figure);
    /* U2 and B12 are names. */
    if (word->kind != WORD_DIGITS ||
        (g_ascii_isalpha(before->key[0]) && !word->is_spaced && figure->unit != UNIT_MONEY))
        return 0;
    return numeral_read_digits(text, words, first, is_european, figure);
}

/* "5 minutes and 43 seconds" is one figure. */
static gboolean
extend_duration(GArray *figures, const Figure *rest)
{
    Figure *start = figures->len > 0 ? &g_array_index(figures, Figure, figures->len - 1) : NULL;
    double ratio;

    if (start == NULL || start->unit != UNIT_SECONDS || rest->unit != UNIT_SECONDS ||
        rest->first - start->last > 3 || start->unit_size > 3600)
        return FALSE;
    ratio = start->unit_size / rest->unit_size;
    if (ratio != 60 || rest->reading.value >= ratio || start->reading.step != 1)
        return FALSE;
    start->reading = (Reading){start->reading.value * ratio + rest->reading.value, 1};
    start->hedge |= CUE_ABOUT;
    start->unit_size = rest->unit_size;
    start->last = rest->last;
    return TRUE;
}

static void
note_year(const Words *words, Figure *figure)
{
    if (figure->first == figure->last && figure->unit == UNIT_NONE &&
        strlen(word_at(words, figure->first)->key) == 4 && figure->reading.value >= 1000 &&
        figure->reading.value < 2200)
        figure->date.year = (int)figure->reading.value;
}

GArray *
figures_read(const char *text, const Words *words, gboolean is_european)
{
    GArray *figures = g_array_new(FALSE, FALSE, sizeof(Figure));

    for (int at = 0; at < (int)words->len; at++) {
        Figure figure = {FIGURE_DATE, at};
        int count = date_read(words, at, &figure.date);

        if (count == 0)
            count = read_numeral(text, words, at, is_european, &figure);
        if (count == 0)
            continue;
        figure.last = at + count - 1;
        at = figure.last;
        if (figure.kind != FIGURE_DATE && !read_ordinal(words, &figure))
            continue;
        if (figure.kind == FIGURE_NUMBER) {
            read_unit(words, &figure);
            read_prefixes(words, &figure);
            note_year(words, &figure);
        }
        at = figure.last;
        if (!extend_duration(figures, &figure))
            g_array_append_val(figures, figure);
    }
    return figures;
}

/* What its last digit other than a trailing zero is worth. */
static double
round_step(Reading reading)
{
    double step = reading.step;

    while (step >= 1 && reading.value > step && fmod(reading.value, step * 10) == 0)
        step *= 10;
    return step;
}

static gboolean
reading_matches(Reading reading, Cues hedge, double number)
{
    const double gap = number - reading.value;
    const double noise = reading.step * 1e-6 + reading.value * 2 * DBL_EPSILON;
    double step;

    if (((hedge & CUE_ABOVE) && gap < -reading.value * WRONG_SIDE_SLACK) ||
        ((hedge & CUE_BELOW) && gap > reading.value * WRONG_SIDE_SLACK))
        return FALSE;
    if (fabs(gap) <= reading.step / 2 + noise)
        return TRUE;
    if (fabs(gap) > MAX(reading.value * BOUND_SLACK, gap > 0 ? reading.step : MIN(reading.step, 1)))
        return FALSE;
    step = round_step(reading);
    if (hedge & (CUE_ABOVE | CUE_BELOW))
        return (gap > 0) == ((hedge & CUE_ABOVE) != 0) && fabs(gap) < 2 * step - noise &&
               (step > 1 || reading.step != 1 || fabs(gap) < 1);
    if (gap > 0 && gap < reading.step - noise &&
        (hedge != 0 || reading.value / reading.step >= MIN_CUT_PRECISION))
        return TRUE;
    /* Unhedged, 30 is not 28; but 160,000 is plainly rounded. */
    return fabs(gap) <= step / 2 && fabs(gap) <= reading.value * (hedge != 0    ? ABOUT_SLACK
                                                                  : step >= 1e3 ? 0.01
                                                                                : 0);
}

gboolean
figure_matches(const Figure *figure, double number)
{
    return isfinite(number) && (reading_matches(figure->reading, figure->hedge, fabs(number)) ||
                                (figure->rival.step > 0 &&
                                 reading_matches(figure->rival, figure->hedge, fabs(number))));
}

double
figure_precision(const Figure *figure)
{
    const double steps = figure->reading.value / round_step(figure->reading);

    return pow(10, floor(log10(MAX(steps, 1))) + 1);
}
