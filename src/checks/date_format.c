/* date_format.c: a date that is written in another form than the one it is compared with. */
#include "checks/dates.h"

#include "catalog/profile_text.h"

static gboolean
may_hold_text_dates(const Checker *checker, const Expr *stored)
{
    const Profile *profile = &stored->column->profile;

    return (checker->traits->has_loose_types ||
            type_class(checker->traits, stored->column->type) == TYPE_TEXT) &&
           (profile->texts == 0 || profile->date_shape != NULL || profile->numbers > 0);
}

static gboolean
fits_any(const Comparison *comparison, const char *literal, const GArray *values)
{
    FOR_EACH_ITEM (const Value, value, values) {
        if (date_fits(comparison->relation, literal, value->text))
            return TRUE;
    }
    return FALSE;
}

static void
warn_of_order(Checker *checker, const Expr *use, const Dates *dates)
{
    checker_warn(checker, use,
                 "%s holds dates as text such as %s, which does not sort in the order of time.",
                 show_column(checker, expr_stored(use)), show_text(checker, dates->example));
}

static void
check_text_dates(Checker *checker, const Comparison *comparison, const char *literal)
{
    const Expr *stored = expr_stored(comparison->subject);
    const TypeClass class = type_class(checker->traits, stored->column->type);
    const gboolean is_number =
        text_is_number(literal) && !g_str_equal(comparison->relation, "like");
    g_autoptr(GArray) values = NULL;
    const Dates dates = dates_of_column(checker, stored, &values);
    char shape[MAX_DATE_BYTES];

    /* Long numbers are dates only if the query takes them for such. */
    if (dates.example == NULL || (dates.is_epoch && !text_read_date_shape(literal, shape)))
        return;
    /* Beside a column that is not declared as text, SQLite reads '2024' as a number. */
    if (dates.is_epoch || (is_number && class != TYPE_TEXT) ||
        !fits_any(comparison, literal, values))
        checker_warn(checker, comparison->subject,
                     "%s holds dates such as %s. %s has another form, so the comparison picks the "
                     "wrong rows.",
                     show_column(checker, stored),
                     dates.is_epoch ? dates.example : show_text(checker, dates.example),
                     show_expr(checker, comparison->literal));
    else if (dates.is_unsortable && list_has(RANGES, comparison->relation))
        warn_of_order(checker, comparison->subject, &dates);
}

static void
check_typed_dates(Checker *checker, const Comparison *comparison, TypeClass class)
{
    const Expr *stored = expr_stored(comparison->subject);
    const char *literal = comparison->literal->name;
    const char *name = sql_of_name(checker, stored->column->name);
    char shape[MAX_DATE_BYTES];
    const gboolean is_whole = date_is_year_first(literal) ? text_read_date_shape(literal, shape) &&
                                                                strlen(shape) >= DAY_BYTES
                                                          : strspn(literal, DIGITS) >= 6;

    if (checker->traits->takes_bad_dates && !is_whole && !g_str_equal(literal, "0"))
        checker_warn(checker, comparison->subject,
                     "%s is a date, and %s is not written as one, such as '2024-12-31'.",
                     show_column(checker, stored), show_expr(checker, comparison->literal));
    else if (class == TYPE_TIMESTAMP && g_str_equal(comparison->relation, "=") &&
             date_common_shape(literal, "9999-99-99") == DAY_BYTES && literal[DAY_BYTES] == '\0' &&
             rows_exist(probe_tables(
                 checker,
                 "SELECT 1 FROM %s WHERE %s > '%s 00:00:00' AND %s <= '%s 23:59:59' "
                 "LIMIT 1",
                 sql_of_table(checker, stored->input->table), name, literal, name, literal)))
        checker_warn(
            checker, comparison->subject,
            "%s holds times of day, so %s matches only midnight, and misses later rows of that "
            "day.",
            show_column(checker, stored), show_expr(checker, comparison->literal));
}

/* A whole date, or beside text, a year, a month or a day without separators. */
static gboolean
may_be_date(const char *literal, TypeClass class)
{
    char shape[MAX_DATE_BYTES];

    return text_read_date_shape(literal, shape) ||
           (class == TYPE_TEXT && !text_has_word(literal) &&
            (date_is_year_first(literal) || strspn(literal, DIGITS) == 8));
}

static void
check_column(Checker *checker, const Comparison *comparison)
{
    const Expr *stored = expr_stored(comparison->subject);
    const TypeClass class = type_class(checker->traits, stored->column->type);
    const gboolean is_typed = class == TYPE_DATE || class == TYPE_TIMESTAMP;
    const gboolean is_pattern = g_str_equal(comparison->relation, "like");
    const char *written = comparison->literal->name;
    const char *literal =
        is_pattern ? outline_printf(checker->outline, "%.*s", (int)strcspn(written, "%_"), written)
                   : written;

    if (strpbrk(literal, DIGITS) == NULL || (is_pattern && was_met(comparison->test)))
        return;
    if (is_typed && !checker->traits->has_loose_types) {
        if (!is_pattern)
            check_typed_dates(checker, comparison, class);
    } else if ((is_typed || may_be_date(literal, class)) && may_hold_text_dates(checker, stored) &&
               !(expr_is(comparison->test, "=") && was_met(comparison->test))) {
        check_text_dates(checker, comparison, literal);
    }
}

/* NULL if a part of @format has no fixed width. */
static const char *
shape_of_format(Checker *checker, const char *format)
{
    g_autoptr(GString) shape = g_string_new(NULL);

    for (const char *at = format; *at != '\0'; at++) {
        if (*at != '%')
            g_string_append_c(shape, *at);
        else if (*++at != '\0' && strchr("YmdHMSWw", *at))
            g_string_append(shape, *at == 'Y' ? "2024" : *at == 'w' ? "1" : "01");
        else
            return NULL;
    }
    return outline_printf(checker->outline, "%s", shape->str);
}

static void
check_formatted(Checker *checker, const Comparison *comparison, const Expr *call)
{
    const char *literal = comparison->literal->name;
    const char *example = expr_is(call, "date") ? "2024-01-01"
                          : call->first->kind == EXPR_STRING
                              ? shape_of_format(checker, call->first->name)
                              : NULL;

    if (comparison->literal->kind == EXPR_NUMBER && !g_str_equal(comparison->relation, "like"))
        checker_warn(
            checker, comparison->subject,
            "%s gives text, which never equals a number and is greater than any, so comparing it "
            "with %s gives the same answer for every row.",
            show_expr(checker, call), literal);
    else if (example != NULL && *literal != '\0' && !g_str_equal(comparison->relation, "like") &&
             !date_fits(comparison->relation, literal, example))
        checker_warn(checker, comparison->subject,
                     "%s gives text such as %s, and %s has another form.", show_expr(checker, call),
                     show_text(checker, example), show_text(checker, literal));
}

/* A call that gives a date, or a part of one, as text. */
static gboolean
formats_date(const Checker *checker, const Expr *call)
{
    const Expr *cut = expr_is(call, "substr substring") ? expr_stored(call->first) : NULL;
    const TypeClass class = cut ? type_class(checker->traits, cut->column->type) : TYPE_OTHER;

    return (expr_is(call, "strftime date") && call->first != NULL) || class == TYPE_DATE ||
           class == TYPE_TIMESTAMP || (cut != NULL && cut->column->profile.date_shape != NULL);
}

static gboolean
starts_with_nothing(const AskdbQuery *result)
{
    for (size_t i = 0; rows_exist(result) && i < result->columns->len; i++) {
        const Value *value = result_value(result, 0, i);

        if (value->text == NULL || (value_is_number(value) && value->number == 0))
            return TRUE;
    }
    return !rows_exist(result);
}

static gboolean
shows_no_odd_date(const Checker *checker, const Expr *stored)
{
    const int shown = rows_exist(checker->result) ? find_shown(checker, stored) : -1;
    const char *text = shown >= 0 ? result_value(checker->result, 0, (size_t)shown)->text : NULL;
    char shape[MAX_DATE_BYTES];

    return text != NULL && (date_is_year_first(text) || !text_read_date_shape(text, shape));
}

static void
check_order(Checker *checker, const Expr *use, const Expr *stored)
{
    const TypeClass class = type_class(checker->traits, stored->column->type);
    g_autoptr(GArray) values = NULL;
    Dates dates;

    if ((class != TYPE_TEXT && class != TYPE_DATE && class != TYPE_TIMESTAMP) ||
        !may_hold_text_dates(checker, stored) || shows_no_odd_date(checker, stored))
        return;
    dates = dates_of_column(checker, stored, &values);
    if (dates.is_unsortable)
        warn_of_order(checker, use, &dates);
}

/* SQLite's date functions read ISO dates and Julian days, which have a fraction. */
static void
check_argument(Checker *checker, const Expr *use, const Expr *stored)
{
    g_autoptr(GArray) values = NULL;
    Dates dates;

    if (!starts_with_nothing(checker->result) || !may_hold_text_dates(checker, stored))
        return;
    dates = dates_of_column(checker, stored, &values);
    if (dates.example != NULL && date_common_shape(dates.example, "9999-99-99") < DAY_BYTES &&
        !(dates.is_epoch && strchr(dates.example, '.') != NULL))
        checker_warn(
            checker, use, "%s holds dates such as %s, which %s() cannot read as it stands.",
            show_column(checker, stored), show_text(checker, dates.example), use->parent->name);
}

void
check_date_format(Checker *checker)
{
    FOR_EACH_POINTER (const Expr, expr, checker->outline->exprs) {
        const Expr *stored = expr_stored(expr);
        Comparison comparison;
        const Expr *origin;

        if (stored != NULL && expr_is_ordered(expr))
            check_order(checker, expr, stored);
        else if (stored != NULL && checker->traits->has_loose_types &&
                 expr_is(expr->parent, "strftime date datetime julianday") && expr->next == NULL)
            check_argument(checker, expr, stored);
        if (!expr_comparison(expr, &comparison) || is_blamed(checker, comparison.subject))
            continue;
        origin = expr_origin(comparison.subject);
        if (expr_stored(origin) != NULL &&
            (expr->parent == comparison.test || !checker->traits->has_loose_types))
            check_column(checker, &comparison);
        else if (checker->traits->has_loose_types && formats_date(checker, origin) &&
                 expr->parent == comparison.test)
            check_formatted(checker, &comparison, origin);
    }
}
