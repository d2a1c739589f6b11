/* outer_join_cancelled.c: a condition that no row without a match can meet. */
#include "checks/checker.h"

/* Each gives NULL for NULL. */
#define STRICT_NAMES                                                                               \
    "+ - * / % lower upper trim btrim length substr substring abs round date datetime strftime "   \
    "julianday year month day extract date_part date_trunc to_char date_format datediff"

/* NOLINTBEGIN(misc-no-recursion): the tree's depth is limited. */

static gboolean
is_null_without(const Expr *expr, const Input *input)
{
    expr = expr_plain(expr);
    if (expr->kind != EXPR_CAST && !expr_is(expr, STRICT_NAMES))
        return expr->input == input;
    FOR_EACH_OPERAND (operand, expr) {
        if (is_null_without(operand, input))
            return TRUE;
    }
    return FALSE;
}

/* Where a missing row is filled with 0 and '', only a test that those fail rejects it. */
static gboolean
rejects_filling(const Expr *test, const Input *input)
{
    const Expr *value = test->first ? test->first->next : NULL;

    if (!expr_is(test, "= > >= in between") || value == NULL || test->first->input != input)
        return FALSE;
    for (; value != NULL; value = value->next) {
        const gboolean is_above =
            value->kind == EXPR_STRING
                ? *value->name != '\0' && !g_str_has_prefix(value->name, "1970")
                : value->kind == EXPR_NUMBER && g_ascii_strtod(value->name, NULL) > 0;

        if (!is_above)
            return FALSE;
    }
    return TRUE;
}

/* IS NOT NULL is left out: nobody writes it and expects the unmatched rows. */
static gboolean
rejects(const Checker *checker, const Expr *test, const Input *input)
{
    const gboolean is_either = expr_is(test, "or");

    if (is_either || expr_is(test, "and")) {
        FOR_EACH_OPERAND (part, test) {
            if (rejects(checker, part, input) != is_either)
                return !is_either;
        }
        return is_either;
    }
    if (checker->traits->fills_outer_rows)
        return rejects_filling(test, input);
    if (expr_is(test, "not"))
        return !expr_is(test->first, "and or") && rejects(checker, test->first, input);
    if (expr_is(test, COMPARISONS))
        return is_null_without(test->first, input) || is_null_without(test->last, input);
    if (expr_is(test, "in like ilike between") || expr_is_named(test, "not in") ||
        expr_is_named(test, "not like") || expr_is_named(test, "not between"))
        return is_null_without(test->first, input);
    return test->input == input;
}

/* NOLINTEND(misc-no-recursion) */

static const Expr *
find_join_column(const Input *input)
{
    FOR_EACH_ITEM (const Condition, condition, input->block->conditions) {
        const Expr *test = condition->test;

        if ((condition->filtered & input->bit) == 0 && expr_is(test, "=") &&
            (test->first->input == input || test->last->input == input))
            return test->first->input == input ? test->first : test->last;
    }
    return NULL;
}

/* People look a row up by its key with LEFT JOIN out of habit. If every row finds one, the two
 * kinds of join are the same. */
static gboolean
always_matches(Checker *checker, const Input *input)
{
    const Expr *key = find_join_column(input);

    return key != NULL && key->column != NULL && table_has_key(input->table, key->column) &&
           rows_are_absent(
               probe_in(checker, input->block, "SELECT 1 FROM %s WHERE %s IS NULL LIMIT 1",
                        sql_of_span(checker, input->block->from), sql_of(checker, key)));
}

static void
check_input(Checker *checker, const Input *input)
{
    FOR_EACH_ITEM (const Condition, condition, input->block->conditions) {
        const Expr *test = condition->test;

        if ((condition->filtered & test->inputs & input->bit) == 0 ||
            !rejects(checker, test, input))
            continue;
        if (test->clause == CLAUSE_ON || !always_matches(checker, input))
            checker_warn(
                checker, test,
                "%s %s removes every row that has no match in %s, so the %s acts as an inner join.",
                test->clause == CLAUSE_ON ? "The inner join on" : "WHERE",
                show_expr(checker, test->span.first ? test : test->first), input->title,
                input->outer_by);
        return;
    }
}

void
check_outer_join_cancelled(Checker *checker)
{
    FOR_EACH_POINTER (const Block, block, checker->outline->blocks) {
        FOR_EACH_POINTER (const Input, input, block->inputs) {
            if (input->outer_by != NULL)
                check_input(checker, input);
        }
    }
}
