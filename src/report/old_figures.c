#include "report/old_figures.h"

#include <math.h>

#define MAX_NUMBER_BYTES 64
/* Smaller numbers in SQL are mostly positions, aliases and LIMIT 1. */
#define MIN_SQL_FIGURE 10
/* What summing doubles leaves in the last digits. */
#define RELATIVE_NOISE 1e-12

struct Figures {
    GArray *known; /* of doubles without their signs, sorted */
};

typedef struct {
    double value;
    double tolerance; /* half of its last digit */
} Reading;

static const char *
end_of_number(const char *at)
{
    while (g_ascii_isdigit(*at) || ((*at == '.' || *at == ',') && g_ascii_isdigit(at[1])))
        at++;
    return at;
}

/* With @point as the decimal mark, the other mark must stand before three digits. */
static gboolean
read_number(const char *start, const char *end, char point, Reading *reading)
{
    char plain[MAX_NUMBER_BYTES + 1] = "";
    size_t length = 0;
    gboolean is_fraction = FALSE;

    reading->tolerance = 0.5;
    for (const char *at = start; at < end; at++) {
        if (length == MAX_NUMBER_BYTES || (is_fraction && !g_ascii_isdigit(*at)))
            return FALSE;
        if (is_fraction)
            reading->tolerance /= 10;
        is_fraction |= *at == point;
        if (g_ascii_isdigit(*at) || *at == point)
            plain[length++] = (char)(*at == point ? '.' : *at);
        else if (strspn(at + 1, G_CSET_DIGITS) != 3)
            return FALSE;
    }
    reading->value = g_ascii_strtod(plain, NULL);
    return TRUE;
}

static void
add_number(Figures *figures, double number)
{
    const double size = fabs(number);

    if (isfinite(size))
        g_array_append_val(figures->known, size);
}

static void
add_text(Figures *figures, const char *text, double minimum)
{
    while ((text = strpbrk(text, G_CSET_DIGITS)) != NULL) {
        const char *end = end_of_number(text);
        Reading reading;

        if (read_number(text, end, '.', &reading) && reading.value >= minimum)
            add_number(figures, reading.value);
        text = end;
    }
}

static int
compare_numbers(const void *first, const void *second)
{
    return (*(const double *)first > *(const double *)second) -
           (*(const double *)first < *(const double *)second);
}

Figures *
figures_new(const AskdbQuery *result, const char *question)
{
    Figures *figures = g_new(Figures, 1);

    figures->known = g_array_new(FALSE, FALSE, sizeof(double));
    for (guint i = 0; i < result->values->len; i++) {
        const Value *value = &g_array_index(result->values, Value, i);

        if (value->type == ASKDB_VALUE_TEXT)
            add_text(figures, value->text, 0);
        else if (value_is_number(value))
            add_number(figures, value->number);
    }
    /* The one row of a count, and the rows of a cut result, are what gets mistaken for it. */
    if (askdb_query_row_count(result) > 1 && result->truncation == NULL)
        add_number(figures, (double)askdb_query_row_count(result));
    add_text(figures, question, 0);
    add_text(figures, result->sql, MIN_SQL_FIGURE);
    g_array_sort(figures->known, compare_numbers);
    return figures;
}

void
figures_free(Figures *figures)
{
    g_array_unref(figures->known);
    g_free(figures);
}

static int
compare_reading(const void *key, const void *number)
{
    const Reading *reading = key;
    const double gap = reading->value - *(const double *)number;

    if (fabs(gap) <= reading->tolerance + reading->value * RELATIVE_NOISE)
        return 0;
    return gap < 0 ? -1 : 1;
}

static gboolean
is_known(const Figures *figures, Reading reading)
{
    return figures->known->len > 0 && bsearch(&reading, figures->known->data, figures->known->len,
                                              sizeof(double), compare_reading) != NULL;
}

static gboolean
is_traced(const Figures *figures, const char *text, const char *start, const char *end)
{
    Reading reading;

    /* The number of an item in a list. */
    if ((start == text || start[-1] == '\n') && end - start <= 2 && g_str_has_prefix(end, ". "))
        return TRUE;
    /* 1,234 is read the English way only, or a thousandfold slip would pass. */
    if (!read_number(start, end, '.', &reading) && !read_number(start, end, ',', &reading))
        return FALSE;
    return is_known(figures, reading) ||
           (*end == '%' &&
            is_known(figures, (Reading){reading.value / 100, reading.tolerance / 100}));
}

size_t
figures_find_untraced(const Figures *figures, const char *text, size_t start, gboolean is_growing)
{
    for (const char *at = text + start; (at = strpbrk(at, G_CSET_DIGITS)) != NULL;) {
        const char *end = end_of_number(at);
        const gboolean may_go_on = end[*end == '.' || *end == ','] == '\0';

        if ((is_growing && may_go_on) || !is_traced(figures, text, at, end))
            return (size_t)(at - text);
        at = end;
    }
    return start + strlen(text + start);
}
