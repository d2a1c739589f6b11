/* text_number.c: numbers that are stored as text, and so sort letter by letter. */
#include "checks/checker.h"

#include "catalog/profile_text.h"

/* The rest may be such as 'n/a'. */
#define MIN_PERCENT_NUMBERS 80

static gboolean
may_hold_numbers(const Checker *checker, const Expr *stored)
{
    const Column *column = stored->column;
    const int shown = find_shown(checker, stored);
    const Value *first = shown >= 0 && rows_exist(checker->result)
                             ? result_value(checker->result, 0, (size_t)shown)
                             : NULL;

    if (*column->type == '\0' ? !checker->traits->has_loose_types
                              : type_class(checker->traits, column->type) != TYPE_TEXT)
        return FALSE;
    if (column->profile.texts > 0)
        return (guint64)column->profile.numbers * 100 >=
               (guint64)column->profile.texts * MIN_PERCENT_NUMBERS;
    for (size_t row = 0; first != NULL && row < askdb_query_row_count(checker->result); row++) {
        const Value *value = result_value(checker->result, row, (size_t)shown);

        if (value->type == ASKDB_VALUE_TEXT && text_is_number(value->text))
            return TRUE;
    }
    return first == NULL || first->text == NULL || *first->text == '\0' ||
           list_has("null n/a na none unknown -", name_key(first->text, -1).text);
}

static int
compare_numbers(const void *left, const void *right)
{
    const double first = ((const Value *)left)->number;
    const double second = ((const Value *)right)->number;

    return (first > second) - (first < second);
}

/* From the least to the greatest. None if it holds other text, or codes such as '0042'. */
static GArray *
read_numbers(Checker *checker, const Expr *stored)
{
    g_autoptr(GArray) values = sample_column(checker, stored);
    GArray *numbers = g_array_new(FALSE, FALSE, sizeof(Value));
    gboolean has_codes = FALSE;

    FOR_EACH_ITEM (const Value, value, values) {
        if (value->type != ASKDB_VALUE_TEXT || !text_is_number(value->text))
            continue;
        has_codes |=
            *value->text == '+' || (*value->text == '0' && g_ascii_isdigit(value->text[1]));
        g_array_append_vals(numbers, &(Value){value->text, g_ascii_strtod(value->text, NULL)}, 1);
    }
    if (has_codes || (stored->column->profile.texts == 0 &&
                      numbers->len * 100 < values->len * MIN_PERCENT_NUMBERS))
        g_array_set_size(numbers, 0);
    g_array_sort(numbers, compare_numbers);
    return numbers;
}

static gboolean
warn_if_reversed(Checker *checker, const Expr *use, const Value *first, const Value *second)
{
    const Value *less = first->number < second->number ? first : second;
    const Value *more = less == first ? second : first;

    if (less->number == more->number || strcmp(less->text, more->text) < 0)
        return FALSE;
    checker_warn(checker, use, "%s holds numbers as text, and as text %s is greater than %s.",
                 show_column(checker, expr_stored(use)), show_text(checker, less->text),
                 show_text(checker, more->text));
    return TRUE;
}

/* @literal is what it is compared with; with NULL, its values are compared with each other. */
static void
check_use(Checker *checker, const Expr *use, const Expr *literal)
{
    const Expr *stored = expr_stored(use);
    g_autoptr(GArray) numbers = NULL;

    if (stored == NULL || is_blamed(checker, use) || !may_hold_numbers(checker, stored))
        return;
    numbers = read_numbers(checker, stored);
    for (guint i = literal ? 0 : 1; i < numbers->len; i++) {
        const Value other = literal ? (Value){literal->name, g_ascii_strtod(literal->name, NULL)}
                                    : g_array_index(numbers, Value, i - 1);

        if (warn_if_reversed(checker, use, &g_array_index(numbers, Value, i), &other))
            return;
    }
}

/* Such as price > (SELECT min(price) …). */
static gboolean
is_compared_with_text(const Checker *checker, const Expr *expr)
{
    const Expr *other = expr_is(expr->parent, RANGES) ? expr_stored(expr_sibling(expr)) : NULL;

    return other != NULL && expr == expr->parent->first &&
           type_class(checker->traits, other->column->type) == TYPE_TEXT;
}

void
check_text_number(Checker *checker)
{
    FOR_EACH_POINTER (const Expr, expr, checker->outline->exprs) {
        Comparison comparison;

        if (expr_is_ordered(expr) || is_compared_with_text(checker, expr))
            check_use(checker, expr, NULL);
        else if (expr_comparison(expr, &comparison) && list_has(RANGES, comparison.relation) &&
                 expr->parent == comparison.test && text_is_number(expr->name) &&
                 (expr->kind == EXPR_STRING || !checker->traits->compares_as_numbers))
            check_use(checker, comparison.subject, expr);
    }
}
