#include "report/dates.h"

#define MONTHS 12
#define MINUTES_A_DAY 1440.0
#define MAX_DATE_BYTES 40
#define HAN_NUMERALS "一 二 三 四 五 六 七 八 九 十"

static const char *const MONTH_NAMES[] = {
    "january february march april may june july august september october november december",
    "jan feb mar apr may jun jul aug sep oct nov dec",
    "januar februar marz april mai juni juli august sept oktober november dezember",
    "janvier fevrier mars avril mai juin juillet aout septembre octobre novembre decembre",
    "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
};
#define ENGLISH_LISTS 2

/* The value of a word of so many digits, or -1. */
static int
digits_at(const Words *words, int index, size_t fewest, size_t most)
{
    const Word *word = word_at(words, index);
    const size_t length = strlen(word->key);

    return word->kind == WORD_DIGITS && length >= fewest && length <= most
               ? (int)g_ascii_strtoll(word->key, NULL, 10)
               : -1;
}

static gboolean
joins(const Words *words, int index, const char *marks)
{
    return !word_at(words, index)->is_spaced && word_is(word_at(words, index), marks) &&
           word_at(words, index + 1)->kind == WORD_DIGITS && !word_at(words, index + 1)->is_spaced;
}

/* Digits that are all of a number, and not the start of 12.5, 1,200 or 12%. */
static int
whole_at(const Words *words, int index, size_t digits, int lowest, int highest)
{
    const int value = digits_at(words, index, 1, digits);

    return value >= lowest && value <= highest && !joins(words, index + 1, ". , :") &&
                   !word_is(word_at(words, index + 1), "%")
               ? value
               : 0;
}

static int
year_at(const Words *words, int index)
{
    return whole_at(words, index, 4, 1800, 2199);
}

static int
month_at(const Words *words, int index)
{
    const Word *word = word_at(words, index);

    for (size_t list = 0; word->kind == WORD_LETTERS && list < G_N_ELEMENTS(MONTH_NAMES); list++) {
        const int place = word_place(word, MONTH_NAMES[list]);

        if (place >= 0)
            return word->is_capitalised || list >= ENGLISH_LISTS ? place + 1 : 0;
    }
    return 0;
}

static void
set_months(Date *date, int number, int months_each)
{
    date->last_month = number * months_each;
    date->month = date->last_month - months_each + 1;
}

static int
read_time(const Words *words, int first, Date *date)
{
    int hour = digits_at(words, first, 1, 2);
    const int minute = digits_at(words, first + 2, 2, 2);
    int next = first + 3;

    if (hour < 0 || hour > 24 || !joins(words, first + 1, ":") || minute < 0 || minute > 59)
        return 0;
    if (joins(words, next, ":")) {
        date->second = digits_at(words, next + 1, 2, 2) + 1;
        next += joins(words, next + 2, ".") ? 4 : 2;
    }
    if (word_is(word_at(words, next), "am pm"))
        hour = hour % 12 + 12 * word_place(word_at(words, next++), "am pm");
    date->minute = hour * 60 + minute + 1;
    return next - first;
}

/* 2025-03, 2025-03-04 10:20 and 2025-Q1. */
static int
read_year_first(const Words *words, int first, Date *date)
{
    const int quarter = first + 1 + word_is(word_at(words, first + 1), "-");
    const int month = digits_at(words, first + 2, 1, 2);
    int next = first + 3;
    int time;

    date->year = digits_at(words, first, 4, 4);
    if (date->year < 1000)
        return 0;
    if (word_is(word_at(words, quarter), "q") && whole_at(words, quarter + 1, 1, 1, 4) > 0) {
        set_months(date, digits_at(words, quarter + 1, 1, 1), 3);
        return quarter + 2 - first;
    }
    if (!joins(words, first + 1, "- / ‑") || month < 1 || month > MONTHS)
        return 0;
    set_months(date, month, 1);
    if (joins(words, next, "- / ‑") && digits_at(words, next + 1, 1, 2) > 0) {
        date->day = digits_at(words, next + 1, 1, 2);
        next += 2;
    }
    time = next + word_is(word_at(words, next), "t");
    if (date->day > 0 && read_time(words, time, date) > 0)
        next = time + read_time(words, time, date);
    return next - first;
}

/* 04.03.2025, 3/4/2025 and 03/2025. */
static int
read_year_last(const Words *words, int first, Date *date)
{
    const int one = digits_at(words, first, 1, 2);
    const int two = digits_at(words, first + 2, 1, 2);

    if (one >= 1 && one <= MONTHS && joins(words, first + 1, "/") && year_at(words, first + 2)) {
        *date = (Date){year_at(words, first + 2), one, one};
        return 3;
    }
    if (one < 1 || two < 1 || MIN(one, two) > MONTHS || !joins(words, first + 1, ". / -") ||
        !joins(words, first + 3, ". / -") || year_at(words, first + 4) == 0)
        return 0;
    *date = (Date){year_at(words, first + 4), .day = two > MONTHS ? two : one,
                   .is_swapped = MAX(one, two) <= MONTHS && !joins(words, first + 1, ".")};
    set_months(date, two > MONTHS ? one : two, 1);
    return 5;
}

static int
read_trailing_year(const Words *words, int next, Date *date)
{
    const int at = next + word_is(word_at(words, next), date->day ? ", de" : "of de");

    date->year = year_at(words, at);
    return date->year > 0 ? at + 1 : next;
}

/* In "in May 12 orders came", the number is no day. */
static gboolean
ends_date(const Word *next)
{
    return next->kind != WORD_LETTERS || next->cues != 0 || word_is(next, "st nd rd th saw when");
}

/* March, March 2025, Mar. 4th, 2025 and 4 March 2025. */
static int
read_named_month(const Words *words, int first, Date *date)
{
    int next = first;

    date->day = whole_at(words, first, 2, 1, 31);
    if (date->day > 0) {
        next += 1 + word_is(word_at(words, first + 1), "st nd rd th er .");
        next += word_is(word_at(words, next), "of de") && next > first + 1;
        next += word_is(word_at(words, next), "de");
    }
    if (month_at(words, next) == 0)
        return 0;
    set_months(date, month_at(words, next), 1);
    next++;
    if (strlen(word_at(words, next - 1)->key) == 3 && word_is(word_at(words, next), ".") &&
        word_at(words, next + 1)->kind == WORD_DIGITS)
        next++;
    if (date->day == 0 && whole_at(words, next, 2, 1, 31) && ends_date(word_at(words, next + 1))) {
        date->day = whole_at(words, next, 2, 1, 31);
        next += 1 + word_is(word_at(words, next + 1), "st nd rd th");
    }
    return read_trailing_year(words, next, date) - first;
}

/* Q1, H2 2025 and the first quarter of 2025. */
static int
read_part_of_year(const Words *words, int first, Date *date)
{
    const Word *word = word_at(words, first);
    const Word *next = word_at(words, first + 1);
    int number = word_place(word, "first second third fourth") + 1;
    int months = word_is(next, "quarter") ? 3 : word_is(next, "half") ? 6 : 0;

    if (word_is(word, "q h") && word->is_capitalised && !next->is_spaced) {
        number = whole_at(words, first + 1, 1, 1, 4);
        months = word_is(word, "q") ? 3 : 6;
    }
    if (number == 0 || months == 0 || number * months > MONTHS)
        return 0;
    set_months(date, number, months);
    return read_trailing_year(words, first + 2, date) - first;
}

/* A small number in either script, before one of @units. Moves @next past both. */
static int
read_han_field(const Words *words, int *next, const char *units, int highest)
{
    int at = *next;
    int value = digits_at(words, at, 1, 4);

    if (value >= 0)
        at++;
    for (int numeral; at < *next + 3 && digits_at(words, *next, 1, 4) < 0 &&
                      (numeral = word_place(word_at(words, at), HAN_NUMERALS) + 1) > 0;
         at++)
        value = numeral == 10 ? MAX(value, 1) * 10 : MAX(value, 0) + numeral;
    if (value < 1 || value > highest || !word_is(word_at(words, at), units))
        return 0;
    *next = at + 1;
    return value;
}

/* 2025年3月4日, 三月, 第一季度 and 上半年. */
static int
read_han_date(const Words *words, int first, Date *date)
{
    int next = first;
    int after;
    int number;

    if (year_at(words, first) > 0)
        date->year = read_han_field(words, &next, "年", G_MAXINT);
    after = next + word_is(word_at(words, next), "第");
    if ((number = read_han_field(words, &after, "季", 4)) > 0) {
        set_months(date, number, 3);
        return after + word_is(word_at(words, after), "度") - first;
    }
    if (word_is(word_at(words, next), "上 下") && word_is(word_at(words, next + 1), "半")) {
        set_months(date, word_place(word_at(words, next), "上 下") + 1, 6);
        return next + 3 - first;
    }
    if ((number = read_han_field(words, &next, "月", MONTHS)) > 0) {
        set_months(date, number, 1);
        date->day = read_han_field(words, &next, "日 号", 31);
    }
    return next - first;
}

int
date_read(const Words *words, int first, Date *date)
{
    static int (*const READERS[])(const Words *, int, Date *) = {
        read_year_first, read_year_last,    read_time,
        read_han_date,   read_part_of_year, read_named_month,
    };
    const Word *word = word_at(words, first);

    if (word->kind == WORD_MARK)
        return 0;
    for (size_t i = word->kind == WORD_LETTERS ? 4 : 0; i < G_N_ELEMENTS(READERS); i++) {
        int count;

        *date = (Date){0};
        count = READERS[i](words, first, date);
        if (count > 0)
            return MIN(count, (int)words->len - first);
    }
    return 0;
}

/* Most cells are 2025-03 or 2025-03-04, and there may be thousands. */
static gboolean
parse_iso_day(const char *text, size_t length, Date *date)
{
    int fields[3] = {0};

    if (length != strlen("2025-03") && length != strlen("2025-03-04"))
        return FALSE;
    for (size_t i = 0, field = 0; i < length; i++) {
        if ((i == 4 || i == 7) ? text[i] != '-' : !g_ascii_isdigit(text[i]))
            return FALSE;
        if (text[i] == '-')
            field++;
        else
            fields[field] = fields[field] * 10 + text[i] - '0';
    }
    *date = (Date){fields[0], fields[1], fields[1], fields[2]};
    return date->year >= 1000 && date->month >= 1 && date->month <= MONTHS;
}

gboolean
date_parse(const char *text, Words *scratch, Date *date)
{
    const size_t length = strnlen(text, MAX_DATE_BYTES);
    int count;

    if (length == MAX_DATE_BYTES)
        return FALSE;
    if (parse_iso_day(text, length, date))
        return TRUE;
    words_cut(scratch, text, length);
    count = date_read(scratch, 0, date);
    /* What follows a time is its zone. */
    return count > 0 && date->month > 0 && (count == (int)scratch->len || date->minute > 0);
}

static gboolean
differ(int first, int second)
{
    return first != 0 && second != 0 && first != second;
}

gboolean
dates_agree(const Date *said, const Date *held)
{
    const gboolean has_months = said->month != 0 && held->month != 0;

    if (differ(said->year, held->year) || differ(said->minute, held->minute) ||
        differ(said->second, held->second))
        return FALSE;
    if ((said->is_swapped || held->is_swapped) && said->day == held->month &&
        said->month == held->day)
        return TRUE;
    if (differ(said->day, held->day) ||
        (has_months && (said->month > held->last_month || held->month > said->last_month)))
        return FALSE;
    return has_months || (said->year && held->year) || (said->day && held->day) ||
           (said->minute && held->minute);
}

static GDate
to_calendar(const Date *date)
{
    const GDateMonth month = (GDateMonth)CLAMP(date->month, 1, MONTHS);
    const GDateYear year = (GDateYear)CLAMP(date->year, 2, 9999);
    GDate calendar;

    g_date_clear(&calendar, 1);
    g_date_set_dmy(&calendar, (GDateDay)CLAMP(date->day, 1, g_date_get_days_in_month(month, year)),
                   month, year);
    return calendar;
}

double
date_position(const Date *date)
{
    const GDate calendar = to_calendar(date);

    return g_date_get_julian(&calendar) + (date->minute + date->second / 61.0) / MINUTES_A_DAY;
}

Date
date_add_days(const Date *date, int days)
{
    GDate calendar = to_calendar(date);

    g_date_set_julian(&calendar, (guint32)((int)g_date_get_julian(&calendar) + days));
    return (Date){g_date_get_year(&calendar), (int)g_date_get_month(&calendar),
                  (int)g_date_get_month(&calendar), g_date_get_day(&calendar)};
}
