/* ranking.c: price = (SELECT MAX(price) …) gives neither the top five, nor the top among some. */
#include "fit/subject.h"

#define MAX_RANKED_ROWS 100

/* The 3 of "the top 3" and of "the 3 towns with the most people"; or 0. */
static int
find_row_count(const Phrasing *phrasing)
{
    for (int i = 0; (guint)i < phrasing->terms->len; i++) {
        const double number = term_number(phrasing_term(phrasing, i));

        if (number >= 2 && number <= MAX_RANKED_ROWS && number == (int)number &&
            phrasing_has_at(phrasing, i - 1, "top|the|which"))
            return (int)number;
    }
    return 0;
}

/* The MIN or MAX, where @test holds a column against its own extreme in the whole table. */
static const Expr *
find_extreme(const Expr *test)
{
    const Block *inner = expr_is(test, "= <= >=") ? test->last->query : NULL;
    const Expr *extreme;

    if (inner == NULL || test->clause != CLAUSE_WHERE || test->first->column == NULL ||
        !is_plain_block(inner) || inner->inputs->len > 1 || inner->where != NULL ||
        inner->groups->len > 0 || inner->is_correlated)
        return NULL;
    extreme = g_array_index(inner->fields, Field, 0).value;
    return extreme->is_aggregate && extreme->first != NULL &&
                   extreme->first->column == test->first->column &&
                   ((expr_is(extreme, "max") && !expr_is(test, "<=")) ||
                    (expr_is(extreme, "min") && !expr_is(test, ">=")))
               ? extreme
               : NULL;
}

static gboolean
has_other_filter(const Block *block)
{
    FOR_EACH_ITEM (const Condition, condition, block->conditions) {
        if (expr_is(condition->test, "=") && is_literal(condition->test->last))
            return TRUE;
    }
    return FALSE;
}

void
rank_rows(const Fit *fit, Mender *mender)
{
    const Block *top = mender->outline->top;
    const int count = find_row_count(fit->phrasing);

    if (!is_plain_block(top) || top->is_aggregated || top->is_distinct || top->order->len > 0 ||
        !phrasing_has(fit->phrasing, SUPERLATIVES) ||
        (count == 0 && !(has_other_filter(top) && top->inputs->len == 1)))
        return;
    FOR_EACH_ITEM (const Condition, condition, top->conditions) {
        const Expr *test = condition->test;
        const Expr *extreme = find_extreme(test);
        const char *column = extreme ? text_of_span(mender, test->first->span) : NULL;
        const char *order;

        if (extreme == NULL)
            continue;
        order = outline_printf(
            mender->outline, " ORDER BY %s%s%s", column, expr_is(extreme, "max") ? " DESC" : "",
            top->limit ? "" : outline_printf(mender->outline, " LIMIT %d", MAX(count, 1)));
        mender_replace(mender, test->span,
                       outline_printf(mender->outline, "%s IS NOT NULL", column));
        mender_insert(mender, top->where->span.last->end, order);
        mender_note(mender, text_of_span(mender, test->span), order + 1);
        return;
    }
}
