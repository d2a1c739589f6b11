/* date_format.c: a date that is written in another form than the one it is compared with. */
#include "checks/checker.h"

#include "catalog/profile_text.h"

#define DIGITS "0123456789"
#define DAY_BYTES 10
#define MIN_PERCENT_DATES 90
/* Seconds since 1970 have had this many digits since 1973. */
#define MIN_EPOCH_DIGITS 9

/* What a column's values show of its dates. */
typedef struct {
    const char *example; /* NULL if it holds none */
    gboolean is_epoch;
    gboolean is_unsortable;
} Dates;

static char
shape_of(char letter)
{
    return g_ascii_isdigit(letter) ? '9' : letter;
}

/* For how many bytes they have the same digits' places and separators. */
static size_t
common_shape(const char *first, const char *second)
{
    size_t length = 0;

    while (first[length] != '\0' && shape_of(first[length]) == shape_of(second[length]))
        length++;
    return length;
}

static gboolean
is_year_first(const char *date)
{
    return strspn(date, DIGITS) == 4;
}

/* With the month first, the dates of one year still sort rightly. */
static gboolean
spoils_order(const char *date, const char *example)
{
    const size_t length = strcspn(date, " T");

    if (is_year_first(date))
        return FALSE;
    return g_ascii_strtoull(date, NULL, 10) > 12 || length != strcspn(example, " T") ||
           strncmp(date + length - 2, example + length - 2, 2) != 0;
}

static Dates
read_dates(Checker *checker, const Expr *stored, GArray **values)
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

static gboolean
may_hold_text_dates(const Checker *checker, const Expr *stored)
{
    const Profile *profile = &stored->column->profile;

    return (checker->traits->has_loose_types ||
            type_class(checker->traits, stored->column->type) == TYPE_TEXT) &&
           (profile->texts == 0 || profile->date_shape != NULL || profile->numbers > 0);
}

/* A stored value's shape fits if the literal has all of it, or for a range, its start. */
static gboolean
fits(const Comparison *comparison, const char *literal, const char *value)
{
    const char *relation = comparison->relation;
    const size_t common = common_shape(literal, value);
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

static gboolean
fits_any(const Comparison *comparison, const char *literal, const GArray *values)
{
    FOR_EACH_ITEM (const Value, value, values) {
        if (fits(comparison, literal, value->text))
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
    const Dates dates = read_dates(checker, stored, &values);
    char shape[MAX_DATE_BYTES];

    /* Long numbers are dates only if the query takes them for such. */
    if (dates.example == NULL || (dates.is_epoch && !text_read_date_shape(literal, shape)))
        return;
    /* Beside a column that is not declared as text, SQLite reads '2024' as a number. */
    if (dates.is_epoch || (is_number && class != TYPE_TEXT) ||
        !fits_any(comparison, literal, values))
        checker_warn(checker, comparison->subject,
                     "%s holds dates such as %s, so comparing it with %s does not compare dates.",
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
    const gboolean is_whole =
        is_year_first(literal) ? text_read_date_shape(literal, shape) && strlen(shape) >= DAY_BYTES
                               : strspn(literal, DIGITS) >= 6;

    if (checker->traits->takes_bad_dates && !is_whole && !g_str_equal(literal, "0"))
        checker_warn(checker, comparison->subject,
                     "%s is a date, and %s is not written as one, such as '2024-12-31'.",
                     show_column(checker, stored), show_expr(checker, comparison->literal));
    else if (class == TYPE_TIMESTAMP && g_str_equal(comparison->relation, "=") &&
             common_shape(literal, "9999-99-99") == DAY_BYTES && literal[DAY_BYTES] == '\0' &&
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
            (is_year_first(literal) || strspn(literal, DIGITS) == 8));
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
             !fits(comparison, literal, example))
        checker_warn(checker, comparison->subject,
                     "%s gives text such as %s, and %s has another form.", show_expr(checker, call),
                     show_text(checker, example), show_text(checker, literal));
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

    return text != NULL && (is_year_first(text) || !text_read_date_shape(text, shape));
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
    dates = read_dates(checker, stored, &values);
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
    dates = read_dates(checker, stored, &values);
    if (dates.example != NULL && common_shape(dates.example, "9999-99-99") < DAY_BYTES &&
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
        else if (checker->traits->has_loose_types && expr_is(origin, "strftime date") &&
                 origin->first != NULL && expr->parent == comparison.test)
            check_formatted(checker, &comparison, origin);
    }
}
