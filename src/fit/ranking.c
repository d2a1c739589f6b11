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

static void
take_first_rows(Mender *mender, const Expr *test, const Expr *extreme, int count)
{
    const Block *top = test->block;
    const char *column = text_of_span(mender, test->first->span);
    const char *order = outline_printf(
        mender->outline, " ORDER BY %s%s%s", column, expr_is(extreme, "max") ? " DESC" : "",
        top->limit ? "" : outline_printf(mender->outline, " LIMIT %d", count));

    mender_replace(mender, test->span, outline_printf(mender->outline, "%s IS NOT NULL", column));
    mender_insert(mender, top->where->span.last->end, order);
    mender_note(mender, text_of_span(mender, test->span), order + 1);
}

/* Unlike LIMIT 1, this keeps ties, and changes nothing where the statement found rows. */
static void
filter_extreme(Mender *mender, const Expr *test, const Expr *extreme)
{
    g_autoptr(GString) filters = g_string_new(NULL);

    FOR_EACH_ITEM (const Condition, condition, test->block->conditions) {
        if (condition->test->span.first == NULL)
            return;
        if (condition->test != test)
            g_string_append_printf(filters, "%s%s", filters->len > 0 ? " AND " : "",
                                   text_of_span(mender, condition->test->span));
    }
    mender_correct(mender, test->span, test->last->span,
                   outline_printf(mender->outline, "(SELECT %s(%s) FROM %s WHERE %s)",
                                  expr_is(extreme, "max") ? "MAX" : "MIN",
                                  text_of_span(mender, test->first->span),
                                  text_of_span(mender, test->block->from), filters->str));
}

void
rank_rows(const Fit *fit, Mender *mender)
{
    const Block *top = mender->outline->top;
    const int count = find_row_count(fit->phrasing);

    if (!is_plain_block(top) || top->is_aggregated || top->is_distinct || top->order->len > 0 ||
        !phrasing_has(fit->phrasing, SUPERLATIVES))
        return;
    FOR_EACH_ITEM (const Condition, condition, top->conditions) {
        const Expr *extreme = find_extreme(condition->test);

        if (extreme == NULL)
            continue;
        if (count > 0)
            take_first_rows(mender, condition->test, extreme, count);
        else if (has_other_filter(top) && top->inputs->len == 1 &&
                 !phrasing_has(fit->phrasing, "overall"))
            filter_extreme(mender, condition->test, extreme);
        return;
    }
}
