/* last_day_dropped.c: a range of times that ends with a date, and so at that day's midnight. */
#include "checks/dates.h"

/* FALSE unless @text is a date, or that day's midnight. */
static gboolean
read_midnight(const char *text, GDate *date)
{
    GDateYear year;
    GDateMonth month;
    GDateDay day;

    if (date_common_shape(text, "9999-99-99") < DAY_BYTES ||
        text[DAY_BYTES + strspn(text + DAY_BYTES, " T0:.")] != '\0')
        return FALSE;
    year = (GDateYear)g_ascii_strtoull(text, NULL, 10);
    month = (GDateMonth)g_ascii_strtoull(text + strlen("9999-"), NULL, 10);
    day = (GDateDay)g_ascii_strtoull(text + strlen("9999-99-"), NULL, 10);
    if (!g_date_valid_dmy(day, month, year))
        return FALSE;
    g_date_clear(date, 1);
    g_date_set_dmy(date, day, month, year);
    return TRUE;
}

/* From one first of a month to another, the end is meant to be left out. */
static gboolean
is_end_exclusive(const Expr *test, const GDate *end)
{
    const Expr *low = test->first->next;
    GDate start;

    low = low->first != NULL ? low->first : low;
    return !expr_is(test, COMPARISONS) && low->kind == EXPR_STRING &&
           read_midnight(low->name, &start) && g_date_compare(&start, end) < 0 &&
           g_date_get_day(&start) == 1 && g_date_get_day(end) == 1;
}

static gboolean
may_hold_times(const Checker *checker, const Column *column)
{
    const TypeClass class = type_class(checker->traits, column->type);

    if (column->profile.date_shape != NULL)
        return strlen(column->profile.date_shape) > DAY_BYTES;
    return class == TYPE_TIMESTAMP || class == TYPE_TEXT ||
           (checker->traits->has_loose_types && (class == TYPE_DATE || class == TYPE_LOOSE));
}

static const char *
sql_of_lost(Checker *checker, const char *subject, const Expr *end, const GDate *day,
            gboolean is_text)
{
    GDate next = *day;

    g_date_add_days(&next, 1);
    return outline_printf(checker->outline, "(%s > %s AND %s < '%04d-%02d-%02d%s')", subject,
                          sql_of(checker, end), subject, g_date_get_year(&next),
                          g_date_get_month(&next), g_date_get_day(&next),
                          is_text ? "" : " 00:00:00");
}

/* Among the rows that the other conditions keep, where the query lets that be asked. */
static const AskdbQuery *
count_lost(Checker *checker, const Comparison *comparison, const Expr *end, const GDate *day)
{
    const Expr *stored = expr_stored(comparison->subject);
    const Block *block = comparison->test->block;
    const Condition *condition = expr_condition(comparison->test);
    const gboolean is_text = checker->traits->has_loose_types ||
                             type_class(checker->traits, stored->column->type) == TYPE_TEXT;

    if (condition == NULL || condition->test != comparison->test || condition->filtered == 0 ||
        block->is_correlated)
        return probe_tables(
            checker, "SELECT count(*) FROM %s WHERE %s",
            sql_of_table(checker, stored->input->table),
            sql_of_lost(checker, sql_of_name(checker, stored->column->name), end, day, is_text));
    edit_replace(checker, comparison->test->span,
                 sql_of_lost(checker, sql_of(checker, comparison->subject), end, day, is_text));
    return probe_in(checker, block, "SELECT count(*)%s", sql_of_rows(checker, block));
}

static void
check_end(Checker *checker, const Comparison *comparison, const Expr *literal, const Expr *end)
{
    const Expr *stored = expr_stored(comparison->subject);
    const AskdbQuery *rows;
    GDate day;
    double lost;

    if (stored == NULL || !read_midnight(literal->name, &day) ||
        !may_hold_times(checker, stored->column) || is_blamed(checker, comparison->subject) ||
        is_end_exclusive(comparison->test, &day))
        return;
    rows = count_lost(checker, comparison, end, &day);
    lost = rows_number(rows, 0);
    if (lost > 0 ||
        (rows == NULL && type_class(checker->traits, stored->column->type) == TYPE_TIMESTAMP))
        checker_warn(
            checker, comparison->subject,
            "%s holds times of day, so a range that ends at %s leaves out %s on that day.",
            show_column(checker, stored), show_text(checker, literal->name),
            rows ? outline_printf(checker->outline, "%.0f row%s", lost, lost == 1 ? "" : "s")
                 : "what happened");
}

void
check_last_day_dropped(Checker *checker)
{
    FOR_EACH_POINTER (const Expr, literal, checker->outline->exprs) {
        Comparison comparison;

        if (literal->kind == EXPR_STRING && expr_comparison(literal, &comparison) &&
            g_str_equal(comparison.relation, "<="))
            check_end(checker, &comparison, literal,
                      literal->parent == comparison.test ? literal : literal->parent);
    }
}
