#include "report/sufficiency.h"

#include "base/text.h"
#include "report/figures.h"
#include "report/shape.h"

#define MIN_TREND_POINTS 3

static const char *const NAMES[] = {"fact", "ranking", "comparison", "trend", "alert"};

/* The first that fits a question wins. Each phrase must start a word. */
static const struct {
    ReportType type;
    const char *phrases;
} SIGNS[] = {
    {REPORT_ALERT, "anomal|unusual|outlier|abnormal|alert|spike|suspicious|at risk|running low|"
                   "threshold|异常|预警|告警"},
    {REPORT_TREND, "trend |trends |trended |over time |evolve|evolution|趋势|走势"},
    {REPORT_COMPARISON, "compare|comparison|versus |vs |difference between|对比|比较|相比"},
    {REPORT_RANKING, "top |bottom |rank|排名|排行"},
    {REPORT_TREND,
     "by month|per month|each month|monthly|by year|per year|each year|by week|weekly|"
     "by day|daily|by quarter|quarterly|over the years|每月|每年|每天|按月"},
    {REPORT_RANKING, "most |least |highest|lowest|best|worst|largest|biggest|smallest|fewest|最"},
};
#define PLAIN_TREND_SIGN 1

const char *
report_type_name(ReportType type)
{
    return NAMES[type];
}

static gboolean
has_sign(const char *question, size_t sign)
{
    g_autofree char *text = g_strdelimit(g_strconcat(question, " ", NULL), ".,?", ' ');

    for (char *at = text; *at != '\0'; at++)
        *at = g_ascii_tolower(*at);
    for (const char *phrase = SIGNS[sign].phrases; *phrase != '\0'; phrase += *phrase == '|') {
        const size_t length = strcspn(phrase, "|");

        for (const char *at = text; (at = strchr(at, *phrase)) != NULL; at++) {
            if ((at == text || !g_ascii_isalpha(*at) || !g_ascii_isalpha(at[-1])) &&
                strncmp(at, phrase, length) == 0)
                return TRUE;
        }
        phrase += length;
    }
    return FALSE;
}

static gboolean
is_series(const AskdbQuery *result)
{
    const Shape *shape = shape_for(result);

    return shape->timeline_length >= MIN_TREND_POINTS &&
           shape_find(shape, COLUMN_MEASURE, 0) != NO_COLUMN;
}

ReportType
report_type_of(const char *question, const char *declared, const GPtrArray *queries)
{
    const AskdbQuery *last = queries->len > 0 ? queries->pdata[queries->len - 1] : NULL;
    const gboolean has_rows = last == NULL || askdb_query_row_count(last) > 1;

    for (size_t type = 0; declared != NULL && type < G_N_ELEMENTS(NAMES); type++) {
        if (g_ascii_strcasecmp(declared, NAMES[type]) == 0)
            return (ReportType)type;
    }
    for (size_t sign = 0; sign < G_N_ELEMENTS(SIGNS); sign++) {
        /* "The average per month" and "the highest price" are single facts. */
        if ((has_rows || sign < G_N_ELEMENTS(SIGNS) - 2) && has_sign(question, sign))
            return SIGNS[sign].type;
    }
    return last != NULL && is_series(last) ? REPORT_TREND : REPORT_FACT;
}

/* The N of "top N" or "the N largest", or 0. */
static guint
rows_asked_for(const char *question)
{
    g_autoptr(GArray) words = words_of_prose(question);
    g_autoptr(GArray) figures = figures_read(question, words, FALSE);

    for (guint i = 0; i < figures->len; i++) {
        const Figure *figure = &g_array_index(figures, Figure, i);

        if (figure->kind == FIGURE_NUMBER && figure->unit == UNIT_NONE &&
            figure->reading.value < 1000 &&
            (word_is(word_at(words, figure->first - 1), "top bottom 前") ||
             (word_at(words, figure->last + 1)->cues & (CUE_HIGHEST | CUE_LOWEST))))
            return (guint)figure->reading.value;
    }
    return 0;
}

/* Fewer rows than were asked for may be all that there are, unless a LIMIT stopped them. */
static char *
find_ranking_gap(const char *question, const AskdbQuery *result)
{
    const guint wanted = rows_asked_for(question);
    const size_t rows = askdb_query_row_count(result);
    g_autoptr(GArray) words = NULL;
    int last;

    if (rows >= wanted)
        return NULL;
    words = words_of_prose(result->sql);
    last = (int)words->len - 1 - word_is(word_at(words, (int)words->len - 1), ";");
    /* "Which of the top 5 …" rightly ends in one row. */
    for (int i = 0; i < last; i++) {
        if (word_at(words, i)->kind == WORD_DIGITS &&
            g_ascii_strtoull(word_at(words, i)->key, NULL, 10) == wanted)
            return NULL;
    }
    if (!word_is(word_at(words, last - 1), "limit") ||
        g_ascii_strtoull(word_at(words, last)->key, NULL, 10) != rows)
        return NULL;
    return g_strdup_printf("The question asks for %u rows, and the query's LIMIT allows only %zu.",
                           wanted, rows);
}

static gboolean
is_one_number(const AskdbQuery *result)
{
    return result->values->len == 1 && value_is_number(result_value(result, 0, 0));
}

static char *
find_trend_gap(const char *question, const AskdbQuery *result)
{
    const Shape *shape = shape_for(result);

    if (!has_sign(question, PLAIN_TREND_SIGN) || shape->rows >= MIN_TREND_POINTS)
        return NULL;
    /* Two periods may be all that there are; a wide row may hold one in each column. */
    if (shape->rows == 2 || shape->width > 2 || shape_find(shape, COLUMN_MEASURE, 0) == NO_COLUMN ||
        (shape->width == 2 && shape->period == NO_COLUMN))
        return NULL;
    return g_strdup_printf("A trend needs at least %d periods, and the result has one. Group by a "
                           "shorter period, such as the month.",
                           MIN_TREND_POINTS);
}

/* A year that the question names and no statement or row does. */
static int
find_missing_year(const char *question, const AskdbQuery *result)
{
    g_autoptr(GArray) words = words_of_prose(question);
    g_autoptr(GArray) figures = figures_read(question, words, FALSE);
    gboolean has_one = FALSE;
    int missing = 0;

    for (guint i = 0; i < figures->len; i++) {
        const int year = g_array_index(figures, Figure, i).date.year;
        g_autofree char *digits = g_strdup_printf("%d", year);

        if (year >= 1900 && strstr(result->sql, digits) != NULL)
            has_one = TRUE;
        else if (year >= 1900)
            missing = year;
    }
    return has_one ? missing : 0;
}

static char *
find_comparison_gap(const char *question, const AskdbQuery *result)
{
    const Shape *shape = shape_for(result);
    const guint measure = shape_find(shape, COLUMN_MEASURE, 0);
    const int year = find_missing_year(question, result);

    /* One figure may be the difference itself, which takes arithmetic or a second SELECT. */
    if (shape->rows > 1 || measure == NO_COLUMN ||
        shape_find(shape, COLUMN_MEASURE, measure + 1) != NO_COLUMN ||
        text_contains_any(result->sql, (const char *[]){"case", "filter", "(select", " - ", ")-",
                                                        "/", "with ", "over", "if(", NULL}))
        return NULL;
    /* With nothing to join two sides, 比较 means "rather". */
    if (strstr(question, "比较") != NULL &&
        !text_contains_any(question, (const char *[]){"和", "与", "跟", "及", "、", "各", NULL}))
        return NULL;
    if (year != 0)
        return g_strdup_printf("The comparison lacks a side: no query covers %d.", year);
    return is_one_number(result) || shape->label != NO_COLUMN
               ? g_strdup("A comparison needs a figure for each side, and the result has one.")
               : NULL;
}

char *
report_find_gap(ReportType type, const char *question, const GPtrArray *queries)
{
    const AskdbQuery *only = queries->len == 1 ? queries->pdata[0] : NULL;

    /* An empty result stays empty, a cut one has more than enough, and several make their sides. */
    if (only == NULL || only->values->len == 0 || only->truncation != NULL)
        return NULL;
    if (type == REPORT_RANKING)
        return find_ranking_gap(question, only);
    if (type == REPORT_TREND)
        return find_trend_gap(question, only);
    return type == REPORT_COMPARISON ? find_comparison_gap(question, only) : NULL;
}
