/* numerals.c: the value of a number, in digits, in English words or in Chinese. */
#include "report/figures.h"

#include <math.h>

#define MAX_GROUPS 12
#define SMALL_WORDS                                                                                \
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "       \
    "fifteen sixteen seventeen eighteen nineteen"
#define TENS_WORDS "twenty thirty forty fifty sixty seventy eighty ninety"
#define ORDINAL_WORDS "first second third fourth fifth sixth seventh eighth ninth tenth"
#define HAN_DIGITS "零 一 二 三 四 五 六 七 八 九"
#define HAN_CLASSIFIERS "个 位 名 笔 首 家 种 条 件 张 次 人 元 倍 天 款 类 项 单 台 年 成 岁"

static const struct {
    double size;
    const char *words;
} SCALES[] = {
    {10, "十"},
    {12, "dozen"},
    {1e2, "hundred 百"},
    {1e3, "thousand tsd tausend mille 千"},
    {1e4, "万 萬"},
    {1e5, "lakh"},
    {1e6, "million millions mn mln mio millionen millon millones milhoes milioni"},
    {1e7, "crore"},
    {1e8, "亿 億"},
    {1e9, "billion bn mrd milliarde milliarden milliard milliards"},
    {1e12, "trillion tn"},
};

static double
scale_of(const Word *word)
{
    for (size_t i = 0; i < G_N_ELEMENTS(SCALES); i++) {
        if (word_is(word, SCALES[i].words))
            return SCALES[i].size;
    }
    return 0;
}

typedef struct {
    const char *digits;
    char mark; /* what comes before it */
    int word;
} Group;

static int
collect_groups(const char *text, const Words *words, int first, gboolean is_european, Group *groups)
{
    int count = 1;

    groups[0] = (Group){word_at(words, first)->key, '\0', first};
    while (count < MAX_GROUPS) {
        const int at = groups[count - 1].word + 1;
        const Word *next = word_at(words, at);
        const Word *after = word_at(words, at + 1);

        /* A no-break space parts thousands in any language. */
        if (next->kind == WORD_DIGITS && (is_european || text[next->start - 1] != ' '))
            groups[count++] = (Group){next->key, ' ', at};
        else if (!next->is_spaced && word_is(next, ". , ' ’") && after->kind == WORD_DIGITS &&
                 !after->is_spaced)
            groups[count++] = (Group){after->key, next->key[0], at + 1};
        else
            break;
    }
    return count;
}

/* Thousands are in threes, or in India in twos before the last three. */
static gboolean
read_groups(const Group *groups, int count, char point, Reading *reading)
{
    const gboolean has_fraction = groups[count - 1].mark == point;
    const int whole = count - has_fraction;
    char plain[MAX_GROUPS * MAX_KEY_BYTES];
    char *end = g_stpcpy(plain, groups[0].digits);

    if (whole > 1 && (strlen(groups[0].digits) > 3 || groups[0].digits[0] == '0'))
        return FALSE;
    for (int i = 1; i < whole; i++) {
        const size_t length = strlen(groups[i].digits);

        if (groups[i].mark == point || groups[i].mark != groups[1].mark ||
            (length != 3 && (length != 2 || i + 1 == whole || groups[i].mark != ',')))
            return FALSE;
        end = g_stpcpy(end, groups[i].digits);
    }
    if (has_fraction)
        g_stpcpy(g_stpcpy(end, "."), groups[whole].digits);
    *reading = (Reading){g_ascii_strtod(plain, NULL),
                         has_fraction ? pow(10, -(double)strlen(groups[whole].digits)) : 1};
    return TRUE;
}

static void
scale(Figure *figure, double factor)
{
    figure->reading = (Reading){figure->reading.value * factor, figure->reading.step * factor};
    figure->rival = (Reading){figure->rival.value * factor, figure->rival.step * factor};
}

static int
read_exponent(const Words *words, int at, Figure *figure)
{
    const int digits = at + 1 + word_is(word_at(words, at + 1), "+ -");
    const double exponent = g_ascii_strtod(word_at(words, digits)->key, NULL);

    if (!word_is(word_at(words, at), "e") || word_at(words, at)->is_spaced ||
        word_at(words, digits)->kind != WORD_DIGITS || word_at(words, digits)->is_spaced)
        return at;
    scale(figure, pow(10, MIN(exponent, 99) * (word_is(word_at(words, at + 1), "-") ? -1 : 1)));
    return digits + 1;
}

/* 4万6千 and 1亿2000万 go on after a scale. */
static int
read_han_rest(const Words *words, int at, Figure *figure)
{
    while (word_at(words, at - 1)->kind == WORD_HAN && word_at(words, at)->kind == WORD_DIGITS &&
           !word_at(words, at)->is_spaced) {
        const double size = MAX(scale_of(word_at(words, at + 1)), 1);
        const double part = g_ascii_strtod(word_at(words, at)->key, NULL) * size;

        if (part >= figure->reading.step)
            break;
        figure->reading = (Reading){figure->reading.value + part, size};
        at += size > 1 ? 2 : 1;
    }
    return at;
}

static int
read_scale(const Words *words, int at, Figure *figure)
{
    const Word *word = word_at(words, at);
    const int letter = word_place(word, "k m b");

    if (letter >= 0 && (!word->is_spaced || word->is_capitalised)) {
        const Reading bare = figure->reading;

        scale(figure, pow(1000, letter + 1));
        if (!word->is_capitalised && letter > 0 && figure->unit != UNIT_MONEY)
            figure->rival = bare;
        return at + 1;
    }
    for (int count = 0; count < 2 && scale_of(word_at(words, at)) > 0; count++)
        scale(figure, scale_of(word_at(words, at++)));
    return read_han_rest(words, at, figure);
}

int
numeral_read_digits(const char *text, const Words *words, int first, gboolean is_european,
                    Figure *figure)
{
    const Word *before = word_at(words, first - 1);
    Group groups[MAX_GROUPS];
    int count = collect_groups(text, words, first, is_european, groups);

    /* 1,234 is read one way in English, or a thousandfold slip would pass. */
    while (!read_groups(groups, count, '.', &figure->reading) &&
           !read_groups(groups, count, ',', &figure->reading))
        count--;
    if (is_european && count > 1)
        read_groups(groups, count, ',', &figure->rival);
    if (count == 1 && word_is(before, ".") && before->is_spaced &&
        !word_at(words, first)->is_spaced)
        scale(figure, pow(10, -(double)strlen(groups[0].digits)));
    return read_scale(words, read_exponent(words, groups[count - 1].word + 1, figure), figure) -
           first;
}

/* Adds up numbers and scales in the order in which they are spoken. */
typedef struct {
    double done;    /* the groups that a large scale has closed */
    double open;    /* hundreds and tens since then */
    double pending; /* waits for a scale */
    double step;
} Tally;

static void
tally_scale(Tally *tally, double size)
{
    if (size >= 1e4 || (size == 1e3 && tally->open > 0)) {
        const double group = tally->open + tally->pending;

        tally->done = group > 0 ? tally->done + group * size : MAX(tally->done, 1) * size;
        tally->open = 0;
    } else if (size == 1e3) {
        tally->done += MAX(tally->pending, 1) * size;
    } else {
        tally->open += MAX(tally->pending, 1) * size;
    }
    tally->pending = 0;
    tally->step = size >= 1e3 ? size : 1;
}

static int
value_of_word(const Word *word)
{
    const int tens = word_place(word, TENS_WORDS);

    return tens >= 0 ? (tens + 2) * 10 : word_place(word, SMALL_WORDS);
}

static gboolean
may_follow(const Tally *tally, int value)
{
    return tally->pending == 0 ||
           (tally->pending >= 20 && fmod(tally->pending, 10) == 0 && value < 10);
}

int
numeral_read_words(const Words *words, int first, Figure *figure)
{
    const int ordinal = word_place(word_at(words, first), ORDINAL_WORDS);
    Tally tally = {.step = 1};
    int end = first;

    figure->is_in_words = TRUE;
    if (ordinal >= 0) {
        figure->kind = FIGURE_RANK;
        figure->reading = (Reading){ordinal + 1, 1};
        return 1;
    }
    if (value_of_word(word_at(words, first)) < 0 &&
        !(word_is(word_at(words, first), "a") && scale_of(word_at(words, first + 1)) > 0))
        return 0;
    for (int at = first + word_is(word_at(words, first), "a");; at++) {
        const Word *word = word_at(words, at);
        const int value = value_of_word(word);

        if (value >= 0 && may_follow(&tally, value)) {
            tally.pending += value;
            tally.step = 1;
        } else if (scale_of(word) > 0 && at == MAX(end, first + 1)) {
            tally_scale(&tally, scale_of(word));
        } else if (at == end && word_is(word, tally.pending == 0 ? "and" : "-")) {
            continue;
        } else {
            break;
        }
        end = at + 1;
    }
    figure->reading = (Reading){tally.done + tally.open + tally.pending, tally.step};
    return end - first;
}

/* These characters are also parts of ordinary words, so a number needs a sign that it is one. */
int
numeral_read_han(const Words *words, int first, Figure *figure)
{
    const gboolean is_announced =
        word_is(word_at(words, first - 1), "第 前") ||
        (word_is(word_at(words, first - 1), "之") && word_is(word_at(words, first - 3), "百"));
    Tally tally = {.step = 1};
    int at = first;

    for (;; at++) {
        const Word *word = word_at(words, at);
        const int digit = word_is(word, "两") ? 2 : word_place(word, HAN_DIGITS);

        if (digit >= 0 && tally.pending == 0) {
            tally.pending = digit;
            tally.step = 1;
        } else if (word->kind == WORD_HAN && scale_of(word) > 0 &&
                   (at > first || word_is(word, "十"))) {
            tally_scale(&tally, scale_of(word));
        } else {
            break;
        }
    }
    figure->is_in_words = TRUE;
    figure->reading = (Reading){tally.done + tally.open + tally.pending, tally.step};
    if (is_announced || figure->reading.value > 10)
        return at - first;
    return figure->reading.value > 1 && word_is(word_at(words, at), HAN_CLASSIFIERS) ? at - first
                                                                                     : 0;
}
