/* subqueries.c: a subquery with more rows than its place can take, or with a NULL under NOT IN. */
#include "checks/checker.h"

#define MAX_COUNTED_VALUES 100

static gboolean
gives_one_value(Checker *checker, const Block *query)
{
    g_auto(Fixed) fixed = fixed_from(checker->outline, query, 0, NULL);

    /* With ORDER BY alone, the first row is the one that is meant. */
    return query->fields->len != 1 || (query->order->len > 0 && query->limit == NULL) ||
           fixed_has(&fixed, g_array_index(query->fields, Field, 0).value) ||
           block_is_unique(checker->outline, query, NULL);
}

/* For one that depends on the outer row, the count for some row that has several. */
static double
count_values(Checker *checker, const Expr *subquery)
{
    const Block *block = subquery->block;
    const Condition *condition = expr_condition(subquery);
    const char *count = outline_printf(checker->outline,
                                       "SELECT count(*) FROM (SELECT DISTINCT * FROM %s LIMIT %d)",
                                       sql_of(checker, subquery), MAX_COUNTED_VALUES);

    if (!subquery->query->is_correlated)
        return rows_number(block->is_correlated ? NULL : probe_in(checker, block, "%s", count), 0);
    if (condition != NULL && subquery->clause == CLAUSE_WHERE)
        edit_replace(checker, condition->test->span, "1 = 1");
    return rows_number(
        probe_in(checker, block,
                 "SELECT * FROM (SELECT (%s) AS askdb_n%s) WHERE askdb_n > 1 LIMIT 1", count,
                 sql_of_rows(checker, block)),
        0);
}

void
check_many_row_subquery(Checker *checker)
{
    FOR_EACH_POINTER (const Expr, expr, checker->outline->exprs) {
        double count;

        if (!checker->traits->takes_first_row || expr->query == NULL || !expr_is(expr, "value") ||
            gives_one_value(checker, expr->query))
            continue;
        count = count_values(checker, expr);
        if (count > 1)
            checker_warn(
                checker, expr,
                "The subquery %s gives %s%.0f different values%s, and only the first is used.",
                show_expr(checker, expr), count >= MAX_COUNTED_VALUES ? "at least " : "", count,
                expr->query->is_correlated ? " for some rows" : "");
    }
}

/* NOLINTBEGIN(misc-no-recursion): the tree's depth is limited. */

static gboolean
may_give_null(const Block *query)
{
    if (query->arms[0] != NULL)
        return may_give_null(query->arms[0]) || may_give_null(query->arms[1]);
    return query->fields->len == 1 &&
           !expr_is_never_null(g_array_index(query->fields, Field, 0).value);
}

/* NOLINTEND(misc-no-recursion) */

static gboolean
gives_null(Checker *checker, const Block *query)
{
    const Block *first = query;
    const Field *field;
    const char *name = "askdb_value";

    while (first->arms[0] != NULL)
        first = first->arms[0];
    if (first->fields->len != 1)
        return FALSE;
    field = &g_array_index(first->fields, Field, 0);
    if (field->name != NULL)
        name = sql_of_name(checker, field->name);
    else
        edit_append(checker, first->list_last, " AS askdb_value");
    return rows_exist(probe_in(checker, query,
                               "SELECT 1 FROM (%s) AS askdb_set WHERE %s IS NULL LIMIT 1",
                               sql_of_span(checker, query->span), name));
}

static gboolean
lists_null(const Expr *test)
{
    FOR_EACH_OPERAND (item, test) {
        if (item->kind == EXPR_NULL)
            return TRUE;
    }
    return FALSE;
}

void
check_not_in_null(Checker *checker)
{
    FOR_EACH_POINTER (const Expr, test, checker->outline->exprs) {
        if (checker->traits->skips_null_in_sets || !expr_is_named(test, "not in") || was_met(test))
            continue;
        if (test->query ? may_give_null(test->query) && gives_null(checker, test->query)
                        : lists_null(test))
            checker_warn(checker, test, "The %s of %s holds a NULL, so NOT IN is true for no row.",
                         test->query ? "subquery" : "list", show_expr(checker, test));
    }
}
