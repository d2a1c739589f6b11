#include "report/shape.h"

#include <math.h>

/* Tukey's "far out": the usual 1.5 marks the head of every ranking. */
#define FENCE_SPREADS 3
#define MIN_ROWS_FOR_OUTLIERS 8
#define WORDS_ENDING_IN_ID "paid unpaid prepaid valid invalid void bid grid mid aid liquid hybrid"

double
shape_number(const Shape *shape, guint row, guint column)
{
    const Value *value = result_value(shape->result, row, column);

    return value_is_number(value) && isfinite(value->number) ? value->number : NAN;
}

/* The words of the outermost GROUP BY, if that is the statement's last. */
static Words *
read_grouping(const char *sql)
{
    const char *clause = NULL;
    Words *words = words_new();
    int depth = 0;

    for (const char *at = sql; (at = strcasestr(at, "group by")) != NULL; at++)
        clause = at + strlen("group by");
    if (clause != NULL)
        words_cut(words, clause, strlen(clause));
    for (int i = 0; i < (int)words->len; i++) {
        depth += word_is(word_at(words, i), "(") - word_is(word_at(words, i), ")");
        if (depth < 0 || word_is(word_at(words, i), "having order limit window union"))
            g_array_set_size(words, depth < 0 ? 0 : (guint)i);
    }
    return words;
}

/* "GROUP BY id, price" also names measures, so only the first two items count. */
static gboolean
is_grouped_by(const Words *grouping, const char *name, guint column)
{
    g_autoptr(GString) item = g_string_new(NULL);
    g_autofree char *position = g_strdup_printf("%u", column + 1);

    for (int i = 0; column < 2 && grouping->len > 0 && i <= (int)grouping->len; i++) {
        const Word *word = word_at(grouping, i);

        if (word->kind == WORD_NONE || word_is(word, ", ;")) {
            if (g_ascii_strcasecmp(item->str, name) == 0 || g_str_equal(item->str, position))
                return TRUE;
            g_string_truncate(item, 0);
        } else if (word_is(word, ".")) {
            g_string_truncate(item, 0);
        } else if (!word_is(word, "\" ` [ ]")) {
            g_string_append(item, word->key);
        }
    }
    return FALSE;
}

static gboolean
is_named_as_id(const ColumnShape *column)
{
    const Word *last = word_at(column->name, (int)column->name->len - 1);

    if (column->cues & (CUE_COUNT | CUE_RATE))
        return FALSE;
    /* A "number" alone is a count. PostgreSQL folds CustomerId into one word. */
    return ((last->cues & CUE_ID) && (column->name->len > 1 || !word_is(last, "number no"))) ||
           (g_str_has_suffix(last->key, "id") && !word_is(last, WORDS_ENDING_IN_ID));
}

/* A year, a month or a quarter that is held as a number, or as its digits. */
static gboolean
read_numbered_period(const Value *value, Cues name, gboolean may_be_year, Date *date)
{
    char *end = NULL;
    const double number = g_ascii_strtod(value->text, &end);
    const int whole = number >= 1 && number < 3000 && *end == '\0' ? (int)number : 0;

    *date = (Date){0};
    if (whole == 0 || whole != number || (name & (CUE_COUNT | CUE_RATE)))
        return FALSE;
    if (((name & CUE_YEAR) && whole >= 1000) || (may_be_year && whole >= 1900 && whole <= 2100))
        date->year = whole;
    else if ((name & CUE_MONTH) && whole <= 12)
        date->month = date->last_month = whole;
    else if ((name & CUE_QUARTER) && whole <= 4)
        *date = (Date){0, whole * 3 - 2, whole * 3};
    return date->year > 0 || date->month > 0;
}

static Date *
read_dates(const Shape *shape, guint index, gboolean is_grouping, Words *scratch)
{
    const ColumnShape *column = &shape->columns[index];
    /* In "orders_per_month" and "sales_this_year" the period is not what the column holds. */
    const gboolean is_of_period =
        column->name->len > 2 || (column->cues & (CUE_LEVEL | CUE_TOP | CUE_FILLER));
    const Cues name = is_of_period && !is_grouping ? 0 : column->cues;
    g_autofree Date *dates = g_new0(Date, shape->rows);

    for (guint row = 0; row < shape->rows; row++) {
        const Value *value = result_value(shape->result, row, index);
        const gboolean is_text = value->type == ASKDB_VALUE_TEXT;
        const gboolean may_be_year =
            !column->is_id && (is_text || is_grouping || (column->cues & CUE_YEAR));

        if (value->text != NULL && !read_numbered_period(value, name, may_be_year, &dates[row]) &&
            !(is_text && date_parse(value->text, scratch, &dates[row])))
            return NULL;
    }
    return g_steal_pointer(&dates);
}

static int
compare_numbers(const void *first, const void *second)
{
    return (*(const double *)first > *(const double *)second) -
           (*(const double *)first < *(const double *)second);
}

static double
quantile(const double *sorted, guint count, double fraction)
{
    const double place = (count - 1) * fraction;
    const double weight = place - floor(place);

    return sorted[(guint)place] * (1 - weight) + sorted[(guint)ceil(place)] * weight;
}

static Summary
summarise(const Shape *shape, guint column)
{
    g_autofree double *sorted = g_new(double, shape->rows);
    Summary summary = {.lower_fence = -INFINITY, .upper_fence = INFINITY};
    long double total = 0;
    double spread;

    for (guint row = 0; row < shape->rows; row++) {
        const double number = shape_number(shape, row, column);

        if (isnan(number))
            continue;
        if (summary.count == 0 || number < shape_number(shape, summary.lowest, column))
            summary.lowest = row;
        if (summary.count == 0 || number > shape_number(shape, summary.highest, column))
            summary.highest = row;
        sorted[summary.count++] = number;
        total += number;
    }
    if (summary.count == 0)
        return summary;
    qsort(sorted, summary.count, sizeof *sorted, compare_numbers);
    summary.total = (double)total;
    summary.mean = (double)(total / summary.count);
    summary.median = quantile(sorted, summary.count, 0.5);
    spread = quantile(sorted, summary.count, 0.75) - quantile(sorted, summary.count, 0.25);
    /* Where most values are the same, one that is a little off is no outlier. */
    spread = spread > 0 ? spread : MAX(fabs(summary.median), 1);
    if (summary.count >= MIN_ROWS_FOR_OUTLIERS) {
        summary.lower_fence = quantile(sorted, summary.count, 0.25) - FENCE_SPREADS * spread;
        summary.upper_fence = quantile(sorted, summary.count, 0.75) + FENCE_SPREADS * spread;
    }
    return summary;
}

gboolean
shape_is_outlier(const Shape *shape, guint row, guint column)
{
    const Summary *summary = &shape->columns[column].summary;

    return shape_number(shape, row, column) < summary->lower_fence ||
           shape_number(shape, row, column) > summary->upper_fence;
}

static void
pick_told(Shape *shape, guint index)
{
    ColumnShape *column = &shape->columns[index];
    guint *told = column->told;

    column->told_count = 2;
    for (guint row = 0; row < shape->rows; row++) {
        const double number = shape_number(shape, row, index);

        if (isnan(number))
            continue;
        told[0] = shape_number(shape, told[0], index) <= number ? told[0] : row;
        told[1] = shape_number(shape, told[1], index) >= number ? told[1] : row;
        if (column->role == COLUMN_MEASURE && column->told_count < G_N_ELEMENTS(column->told) &&
            shape_is_outlier(shape, row, index))
            told[column->told_count++] = row;
    }
}

static void
classify(Shape *shape, guint index, const Words *grouping, Words *scratch)
{
    ColumnShape *column = &shape->columns[index];
    const char *name = askdb_query_column_name(shape->result, index);
    const gboolean is_grouping = shape->width > 1 && is_grouped_by(grouping, name, index);
    guint numbers = 0;
    guint others = 0;

    column->name = words_of_name(name);
    column->cues = words_cues(column->name, 0, (int)column->name->len);
    column->is_whole = TRUE;
    for (guint row = 0; row < shape->rows; row++) {
        const Value *value = result_value(shape->result, row, index);
        const double number = shape_number(shape, row, index);

        numbers += !isnan(number);
        others += value->text != NULL && !value_is_number(value);
        column->is_whole &= isnan(number) || number == floor(number);
    }
    if (numbers + others == 0)
        return;
    column->is_id = column->is_whole && is_named_as_id(column);
    column->dates = read_dates(shape, index, is_grouping, scratch);
    if (column->dates != NULL) {
        column->role = COLUMN_PERIOD;
    } else if (others > 0) {
        column->role = COLUMN_LABEL;
    } else if (column->is_id || (is_grouping && (index == 0 || column->is_whole)) ||
               (column->is_whole && column->name->len == 1 && (column->cues & CUE_STEP))) {
        column->role = COLUMN_KEY;
    } else {
        column->role = COLUMN_MEASURE;
        column->summary = summarise(shape, index);
        column->is_additive = isfinite(column->summary.total) && !(column->cues & CUE_RATE) &&
                              (!(column->cues & CUE_LEVEL) || (column->cues & CUE_COUNT));
    }
    if (column->role == COLUMN_MEASURE || column->role == COLUMN_KEY)
        pick_told(shape, index);
}

static gboolean
lacks(const Shape *shape, guint column, gboolean is_year)
{
    for (guint row = 0; row < shape->rows; row++) {
        const Date *date = &shape->columns[column].dates[row];

        if (is_year ? date->year != 0 : date->month != 0)
            return FALSE;
    }
    return TRUE;
}

/* A year and a month in two columns are one period, which the month's column then holds. */
static void
choose_period(Shape *shape)
{
    const guint first = shape_find(shape, COLUMN_PERIOD, 0);
    const guint second = first == NO_COLUMN ? first : shape_find(shape, COLUMN_PERIOD, first + 1);
    guint year;
    guint month;

    shape->period = first;
    if (second == NO_COLUMN)
        return;
    year = lacks(shape, first, FALSE) ? first : second;
    month = first + second - year;
    if (!lacks(shape, year, FALSE) || !lacks(shape, month, TRUE))
        return;
    for (guint row = 0; row < shape->rows; row++)
        shape->columns[month].dates[row].year = shape->columns[year].dates[row].year;
    shape->period = month;
}

typedef struct {
    double position; /* first, for compare_numbers() */
    guint row;
} Moment;

static void
order_timeline(Shape *shape)
{
    g_autofree Moment *moments = g_new(Moment, shape->rows);
    guint count = 0;

    for (guint row = 0; row < shape->rows; row++) {
        if (result_value(shape->result, row, shape->period)->text != NULL)
            moments[count++] =
                (Moment){date_position(&shape->columns[shape->period].dates[row]), row};
    }
    qsort(moments, count, sizeof *moments, compare_numbers);
    for (guint i = 1; i < count; i++) {
        if (moments[i].position == moments[i - 1].position)
            return;
    }
    shape->timeline = g_new(guint, count);
    for (; shape->timeline_length < count; shape->timeline_length++)
        shape->timeline[shape->timeline_length] = moments[shape->timeline_length].row;
}

static Shape *
shape_new(const AskdbQuery *result)
{
    Shape *shape = g_new0(Shape, 1);
    g_autoptr(GArray) grouping = read_grouping(result->sql);
    g_autoptr(GArray) scratch = words_new();
    guint key;

    shape->result = result;
    shape->width = result->columns->len;
    shape->rows = shape->width > 0 ? (guint)askdb_query_row_count(result) : 0;
    shape->columns = g_new0(ColumnShape, shape->width);
    for (guint column = 0; column < shape->width; column++)
        classify(shape, column, grouping, scratch);
    choose_period(shape);
    key = shape_find(shape, COLUMN_KEY, 0);
    shape->label = shape_find(shape, COLUMN_LABEL, 0);
    /* The dates of a list of things are no series. */
    if (shape->period != NO_COLUMN && shape->label == NO_COLUMN && key == NO_COLUMN)
        order_timeline(shape);
    if (shape->label == NO_COLUMN)
        shape->label = key != NO_COLUMN ? key : shape->period;
    return shape;
}

static void
shape_free(void *data)
{
    Shape *shape = data;

    for (guint column = 0; column < shape->width; column++) {
        g_array_unref(shape->columns[column].name);
        g_free(shape->columns[column].dates);
    }
    g_free(shape->columns);
    g_free(shape->timeline);
    g_free(shape);
}

const Shape *
shape_for(const AskdbQuery *result)
{
    AskdbQuery *keeper = (AskdbQuery *)result;

    if (g_atomic_pointer_get(&keeper->shape) == NULL) {
        Shape *shape = shape_new(result);

        if (g_atomic_pointer_compare_and_exchange(&keeper->shape, NULL, shape))
            keeper->free_shape = shape_free;
        else
            shape_free(shape);
    }
    return g_atomic_pointer_get(&keeper->shape);
}

guint
shape_find(const Shape *shape, ColumnRole role, guint start)
{
    for (guint column = start; column < shape->width; column++) {
        if (shape->columns[column].role == role)
            return column;
    }
    return NO_COLUMN;
}

guint
shape_count_distinct(const Shape *shape, guint column)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    gboolean has_null = FALSE;

    for (guint row = 0; row < shape->rows; row++) {
        const char *text = result_value(shape->result, row, column)->text;

        has_null |= text == NULL;
        if (text != NULL)
            g_hash_table_add(seen, (char *)text);
    }
    return g_hash_table_size(seen) + (guint)has_null;
}
