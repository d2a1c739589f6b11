/* chart_choice.c: which chart fits a result, and which columns go on its axes. */
#include "base/text.h"
#include "report/plot.h"

#include <math.h>

#define MAX_UNASKED_SLICES 6
#define MIN_COLUMNS_OF_LISTING 6
#define MIN_LINE_POINTS 3
#define DAYS_A_WEEK 7
#define MIN_ROWS_TO_SPREAD 10
/* Measures share an axis only if none dwarfs another. */
#define MAX_SCALE_RATIO 8
#define CHART_WORDS "chart charts graph graphs plot diagram"

static ChartType
type_of_word(const Word *word)
{
    static const char *const WORDS[] = {
        [CHART_BAR] = "bar bars column barchart 柱 条",
        [CHART_LINE] = "line lines linechart 线",
        [CHART_AREA] = "area 积",
        [CHART_PIE] = "pie donut doughnut piechart 饼 环",
        [CHART_SCATTER] = "scatter scatterplot scattergram 散",
        [CHART_HISTOGRAM] = "histogram 方",
    };

    for (size_t type = 0; type < G_N_ELEMENTS(WORDS); type++) {
        if (WORDS[type] != NULL && word_is(word, WORDS[type]))
            return (ChartType)type;
    }
    return CHART_AUTOMATIC;
}

/* "Product line", "sales area" and "apple pie" ask for nothing. The last request wins. */
static ChartType
find_request(const Words *words)
{
    ChartType request = CHART_AUTOMATIC;

    for (int i = 0; i < (int)words->len; i++) {
        const Word *word = word_at(words, i);
        const Word *next = word_at(words, i + 1 + word_is(word_at(words, i + 1), "- 状 形 点"));
        const int article = i - 1 - word_is(word_at(words, i - 1), "a an any the");
        const Word *lead = word_at(words, article);
        const gboolean is_denied = word_is(lead, "no not without of");
        const ChartType type = type_of_word(word);

        if (word_is(word, CHART_WORDS) && word_is(lead, "no without"))
            request = CHART_NONE;
        if (type == CHART_AUTOMATIC || (is_denied && !word_is(word_at(words, article - 1), "form")))
            continue;
        if (word_is(next, CHART_WORDS " 图") ||
            word_is(word, "barchart linechart piechart scatterplot scattergram histogram") ||
            (word_is(lead, "as") && (next->kind != WORD_LETTERS || next->cues != 0)))
            request = type;
    }
    return request;
}

static gboolean
is_sorted(const Shape *shape, guint column)
{
    gboolean rises = FALSE;
    gboolean falls = FALSE;

    for (guint row = 1; row < shape->rows; row++) {
        rises |= shape_number(shape, row, column) > shape_number(shape, row - 1, column);
        falls |= shape_number(shape, row, column) < shape_number(shape, row - 1, column);
    }
    return rises != falls;
}

/* The one that the question names, or else that the rows are sorted by, or else the first. */
static guint
find_main_measure(const Shape *shape, const Words *question)
{
    guint best = NO_COLUMN;
    int best_score = -1;

    for (guint column = 0; column < shape->width; column++) {
        const Words *name = shape->columns[column].name;
        int score;

        if (shape->columns[column].role != COLUMN_MEASURE)
            continue;
        score = shape->timeline == NULL && is_sorted(shape, column);
        for (int i = 0; i < (int)name->len && score < 2; i++)
            score += word_at(name, i)->cues == 0 && words_hold(question, word_at(name, i)) ? 2 : 0;
        if (score > best_score) {
            best = column;
            best_score = score;
        }
    }
    return best;
}

static double
size_of(const Shape *shape, guint column)
{
    const Summary *summary = &shape->columns[column].summary;

    return MAX(fabs(shape_number(shape, summary->lowest, column)),
               fabs(shape_number(shape, summary->highest, column)));
}

static void
add_like_measures(Plot *plot)
{
    const Shape *shape = plot->shape;
    const guint main = plot->measures[0];

    for (guint column = 0; column < shape->width && plot->measure_count < MAX_PLOTTED_MEASURES;
         column++) {
        const ColumnShape *other = &shape->columns[column];

        if (other->role == COLUMN_MEASURE && column != main &&
            other->is_whole == shape->columns[main].is_whole &&
            other->is_additive == shape->columns[main].is_additive &&
            fabs(log(size_of(shape, column) / size_of(shape, main))) <= log(MAX_SCALE_RATIO))
            plot->measures[plot->measure_count++] = column;
    }
}

/* Whether no two rows have the same values in both columns. */
static gboolean
is_grid(const Shape *shape, guint first, guint second)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (guint row = 0; row < shape->rows; row++) {
        const char *one = result_value(shape->result, row, first)->text;
        const char *two = result_value(shape->result, row, second)->text;
        const Date *dates = shape->columns[first].dates;

        if (!g_hash_table_add(seen, g_strdup_printf("%d\x1f%s\x1f%s", dates ? dates[row].year : 0,
                                                    one ? one : "", two ? two : "")))
            return FALSE;
    }
    return TRUE;
}

/* A second column that, with @x, names each row, and has few values. */
static guint
find_series(const Shape *shape, guint x)
{
    if (shape_count_distinct(shape, x) == shape->rows)
        return NO_COLUMN;
    for (guint column = 0; column < MIN(shape->width, MAX_SUMMARIES); column++) {
        const ColumnShape *other = &shape->columns[column];
        const guint values =
            other->role == COLUMN_MEASURE ? 0 : shape_count_distinct(shape, column);

        if (column != x && values > 1 && values <= MAX_SERIES && values < shape->rows &&
            !(other->role == COLUMN_PERIOD && x == shape->period) && is_grid(shape, x, column))
            return column;
    }
    return NO_COLUMN;
}

/* The text column that tells most rows apart. */
static guint
find_names(const Shape *shape)
{
    guint best = shape->label;
    guint most = 0;

    for (guint column = 0; column < MIN(shape->width, MAX_SUMMARIES); column++) {
        const guint values =
            shape->columns[column].role == COLUMN_LABEL ? shape_count_distinct(shape, column) : 0;

        if (values > most + most / 2) {
            best = column;
            most = values;
        }
    }
    return best;
}

static void
choose_axis(Plot *plot, ChartType wanted)
{
    const Shape *shape = plot->shape;
    const gboolean has_periods = shape->period != NO_COLUMN;

    plot->x = shape->period;
    plot->series = has_periods && shape->timeline == NULL ? find_series(shape, plot->x) : NO_COLUMN;
    if (shape->timeline != NULL || plot->series != NO_COLUMN ||
        (has_periods && (wanted == CHART_LINE || wanted == CHART_AREA)))
        return;
    plot->x = find_names(shape);
    plot->series = plot->x == NO_COLUMN ? NO_COLUMN : find_series(shape, plot->x);
}

static gboolean
asks_about(const char *question, const char *words)
{
    g_auto(GStrv) parts = g_strsplit(words, " ", -1);

    return text_contains_any(question, (const char *const *)parts);
}

static gboolean
is_sorted_by_time(const Shape *shape)
{
    for (guint i = 0; i < shape->timeline_length; i++) {
        if (shape->timeline[i] != i && shape->timeline[i] != shape->rows - 1 - i)
            return FALSE;
    }
    return TRUE;
}

static gboolean
is_series(const Plot *plot)
{
    const Shape *shape = plot->shape;

    /* The five best months are a ranking. */
    if (plot->x == NO_COLUMN ||
        (text_contains_ignoring_case(shape->result->sql, "limit") && !is_sorted_by_time(shape)))
        return FALSE;
    return (plot->x == shape->period ||
            ((shape->columns[plot->x].cues & CUE_STEP) && shape->rows > DAYS_A_WEEK)) &&
           MAX(shape->timeline_length, shape_count_distinct(shape, plot->x)) >= MIN_LINE_POINTS;
}

/* Whole records, of which the first bars of some column would tell nothing. */
static gboolean
is_listing(const Shape *shape)
{
    return shape->rows > MAX_BARS && shape->width >= MIN_COLUMNS_OF_LISTING &&
           !text_contains_any(shape->result->sql, (const char *[]){"group by", "order by", NULL});
}

static ChartType
fit_type(const Plot *plot, const char *question)
{
    const Shape *shape = plot->shape;
    const ColumnShape *measure = &shape->columns[plot->measures[0]];
    const ColumnShape *x = plot->x == NO_COLUMN ? NULL : &shape->columns[plot->x];
    const gboolean has_two =
        shape_find(shape, COLUMN_MEASURE, shape_find(shape, COLUMN_MEASURE, 0) + 1) != NO_COLUMN;
    const gboolean is_nameless = x == NULL || (x->is_id && shape->rows > MAX_BARS);

    if (is_series(plot))
        return asks_about(askdb_query_column_name(shape->result, plot->measures[0]),
                          "cumul running 累计")
                   ? CHART_AREA
                   : CHART_LINE;
    if (is_listing(shape))
        return CHART_NONE;
    if (has_two && shape->rows >= 3 &&
        (is_nameless || asks_about(question, "correlat relationship 关系 相关")))
        return CHART_SCATTER;
    if (is_nameless || (shape->rows > MAX_BARS && x->role == COLUMN_LABEL &&
                        asks_about(question, "distribut 分布")))
        return shape->rows >= MIN_ROWS_TO_SPREAD ? CHART_HISTOGRAM : CHART_NONE;
    if (x->role == COLUMN_KEY && !x->is_id && shape->rows > MAX_BARS && plot->series == NO_COLUMN)
        return CHART_LINE;
    if (shape->rows <= MAX_UNASKED_SLICES && plot->series == NO_COLUMN &&
        !shape->result->truncation &&
        (measure->is_additive || fabs(measure->summary.total - 100) < 1 ||
         fabs(measure->summary.total - 1) < 0.01) &&
        !text_contains_ignoring_case(shape->result->sql, "limit") &&
        asks_about(question, "share proportion composition 占比 比例 构成"))
        return CHART_PIE;
    return CHART_BAR;
}

static void
arrange_scatter(Plot *plot)
{
    const guint first = shape_find(plot->shape, COLUMN_MEASURE, 0);
    const guint second = shape_find(plot->shape, COLUMN_MEASURE, first + 1);

    if (second != NO_COLUMN) {
        plot->x = first;
        plot->measures[0] = second;
        plot->series = NO_COLUMN;
    }
}

/* Rows that are counted already are drawn as they are. */
static void
arrange_histogram(Plot *plot)
{
    const Shape *shape = plot->shape;

    if (plot->x != NO_COLUMN && shape->rows <= MAX_BARS * 2 && !shape->columns[plot->x].is_id &&
        text_contains_ignoring_case(shape->result->sql, "count(") &&
        (shape->columns[plot->x].role == COLUMN_KEY || shape->rows <= MAX_BARS))
        plot->type = CHART_BAR;
    else
        plot->series = NO_COLUMN;
}

static void
arrange(Plot *plot)
{
    const Shape *shape = plot->shape;

    if (plot->type == CHART_PIE &&
        shape_number(shape, shape->columns[plot->measures[0]].summary.lowest, plot->measures[0]) <
            0) {
        plot->type = CHART_BAR;
        plot->was_negative_pie = TRUE;
    }
    if (plot->type == CHART_SCATTER)
        arrange_scatter(plot);
    else if (plot->type == CHART_HISTOGRAM)
        arrange_histogram(plot);
    else if (plot->type != CHART_PIE && plot->type != CHART_AREA && plot->series == NO_COLUMN &&
             plot->x != NO_COLUMN)
        add_like_measures(plot);
    if (plot->type == CHART_BAR || plot->type == CHART_GROUPED_BAR)
        plot->type =
            plot->series != NO_COLUMN || plot->measure_count > 1 ? CHART_GROUPED_BAR : CHART_BAR;
}

void
plot_choose(Plot *plot, const char *question, ChartType wanted)
{
    const Shape *shape = plot->shape;
    g_autoptr(GArray) words = words_of_prose(question);

    wanted = wanted != CHART_AUTOMATIC ? wanted : find_request(words);
    plot->measures[0] = find_main_measure(shape, words);
    plot->measure_count = plot->measures[0] != NO_COLUMN;
    plot->type = CHART_NONE;
    if (wanted == CHART_NONE || shape->rows == 0 ||
        (wanted == CHART_AUTOMATIC && (shape->rows < 2 || plot->measure_count == 0)))
        return;
    if (plot->measure_count == 0) {
        plot->x = shape->label;
        plot->series = NO_COLUMN;
        if (plot->x != NO_COLUMN)
            plot->type =
                wanted == CHART_HISTOGRAM || wanted == CHART_GROUPED_BAR ? CHART_BAR : wanted;
        return;
    }
    choose_axis(plot, wanted);
    plot->type = wanted != CHART_AUTOMATIC ? wanted : fit_type(plot, question);
    arrange(plot);
}
