#include "checks/dates.h"

#include "catalog/profile_text.h"

#define MIN_PERCENT_DATES 90
/* Seconds since 1970 have had this many digits since 1973. */
#define MIN_EPOCH_DIGITS 9

static char
shape_of(char letter)
{
    return g_ascii_isdigit(letter) ? '9' : letter;
}

size_t
date_common_shape(const char *first, const char *second)
{
    size_t length = 0;

    while (first[length] != '\0' && shape_of(first[length]) == shape_of(second[length]))
        length++;
    return length;
}

gboolean
date_is_year_first(const char *date)
{
    return strspn(date, DIGITS) == 4;
}

/* With the month first, the dates of one year still sort rightly. */
static gboolean
spoils_order(const char *date, const char *example)
{
    const size_t length = strcspn(date, " T");

    if (date_is_year_first(date))
        return FALSE;
    return g_ascii_strtoull(date, NULL, 10) > 12 || length != strcspn(example, " T") ||
           strncmp(date + length - 2, example + length - 2, 2) != 0;
}

Dates
dates_of_column(Checker *checker, const Expr *stored, GArray **values)
{
    Dates dates = {0};
    guint count = 0;

    *values = sample_column(checker, stored);
    FOR_EACH_ITEM (const Value, value, *values) {
        char shape[MAX_DATE_BYTES];
        const gboolean is_epoch = checker->traits->has_loose_types && text_is_number(value->text) &&
                                  strlen(value->text) >= MIN_EPOCH_DIGITS;

        if (!is_epoch && !text_read_date_shape(value->text, shape))
            continue;
        if (count++ == 0)
            dates = (Dates){value->text, is_epoch};
        dates.is_unsortable |=
            !is_epoch && !dates.is_epoch && spoils_order(value->text, dates.example);
    }
    return count * 100 >= (*values)->len * MIN_PERCENT_DATES ? dates : (Dates){0};
}

gboolean
date_fits(const char *relation, const char *literal, const char *value)
{
    const size_t common = date_common_shape(literal, value);
    char first[MAX_DATE_BYTES];
    char second[MAX_DATE_BYTES];

    /* Where days have one digit or two, no sample shows every shape. */
    if (strcspn(value, " T") < DAY_BYTES && text_read_date_shape(literal, first) &&
        text_read_date_shape(value, second) && g_str_equal(first, second))
        return TRUE;
    if (list_has("= <>", relation))
        return literal[common] == '\0' && value[common] == '\0';
    /* A day sorts before its own midnight, which matters only at the start of a range. */
    if (value[common] == '\0' && literal[common] != '\0')
        return common > DAY_BYTES || list_has("<= >", relation);
    if (literal[common] != '\0' || g_str_equal(relation, "like"))
        return literal[common] == '\0';
    return value[common] == '\0' || common >= DAY_BYTES ||
           (list_has("< >=", relation) && !g_ascii_isdigit(value[common]));
}
