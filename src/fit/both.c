/* both.c: "in both 2024 and 2025" asks for what has a row of each, and no one row has both. */
#include "checks/keys.h"
#include "fit/subject.h"

static gboolean
tests_column(const Expr *test)
{
    return expr_is(test, COMPARISONS) && test->first->column != NULL && is_literal(test->last);
}

/* Of one column: two values, or "below one and above a higher one". */
static gboolean
exclude_each_other(const Expr *one, const Expr *other)
{
    double gap;

    if (!tests_column(one) || !tests_column(other) || !expr_same(one->first, other->first))
        return FALSE;
    if (expr_is(one, "=") && expr_is(other, "="))
        return !g_str_equal(one->last->name, other->last->name);
    gap = g_ascii_strtod(other->last->name, NULL) - g_ascii_strtod(one->last->name, NULL);
    if (gap == 0 && expr_is(one, "<= >=") && expr_is(other, "<= >="))
        return FALSE;
    return one->last->kind == EXPR_NUMBER && other->last->kind == EXPR_NUMBER &&
           ((expr_is(one, "< <=") && expr_is(other, "> >=") && gap >= 0) ||
            (expr_is(one, "> >=") && expr_is(other, "< <=") && gap <= 0));
}

/* The tokens that give way to one test or the other. */
typedef struct {
    Span span;
    const Expr *subject;
    const char *tests[2];
} Fork;

static gboolean
find_fork(Mender *mender, const Expr *test, const Expr *next, Fork *fork)
{
    const gboolean is_or = expr_is(test, "or") && test->first->next == test->last;
    const Expr *one = is_or ? test->first : test;
    const Expr *other = is_or ? test->last : next;

    if (test->span.first == NULL || (next != NULL && next->span.first == NULL))
        return FALSE;
    if (expr_is(test, "in") && test->query == NULL && test->first->column != NULL &&
        is_literal(test->first->next) && test->first->next->next == test->last &&
        is_literal(test->last)) {
        const char *column = text_of_span(mender, test->first->span);

        *fork = (Fork){test->span, test->first};
        for (int i = 0; i < 2; i++)
            fork->tests[i] = outline_printf(
                mender->outline, "%s = %s", column,
                text_of_span(mender, (i == 0 ? test->first->next : test->last)->span));
        return TRUE;
    }
    if (other == NULL || !exclude_each_other(one, other) ||
        (!is_or && one->span.last + 2 != other->span.first))
        return FALSE;
    *fork = (Fork){is_or ? test->span : (Span){one->span.first, other->span.last},
                   one->first,
                   {text_of_span(mender, one->span), text_of_span(mender, other->span)}};
    return TRUE;
}

static gboolean
repeats(const Column *column)
{
    return !column->is_primary_key && column->profile.is_complete &&
           column->profile.value_count < column->profile.texts;
}

static gboolean
fixes_row_of(Outline *outline, const Block *block, InputSet rows, const Expr *subject)
{
    g_auto(Fixed) fixed = fixed_from(outline, block, rows, NULL);

    return (fixed.rows & subject->input->bit) != 0;
}

/* What has one value of @subject cannot have both: then each of them is meant. */
static gboolean
may_have_both(Outline *outline, const Block *block, const Expr *subject)
{
    InputSet shown_rows = 0;

    FOR_EACH_ITEM(const Field, field, block->fields)
    {
        if (field->value->column == NULL || expr_same(field->value, subject))
            return FALSE;
        shown_rows |= repeats(field->value->column) ? 0 : field->value->input->bit;
    }
    return !fixes_row_of(outline, block, shown_rows, subject);
}

static const char *
write_arm(Mender *mender, const Block *block, const Fork *fork, int side)
{
    const char *start = block->span.first->start;

    return outline_printf(mender->outline, "%.*s%s%.*s", (int)(fork->span.first->start - start),
                          start, fork->tests[side],
                          (int)(block->span.last->end - fork->span.last->end),
                          fork->span.last->end);
}

void
intersect_both(const Fit *fit, Mender *mender)
{
    const Block *block = mender->outline->top;
    const GArray *conditions = block->conditions;
    Fork fork;

    if (!phrasing_has(fit->phrasing, SHARING) || phrasing_has(fit->phrasing, "or|either") ||
        block->arms[0] != NULL || block->is_aggregated || block->is_unusual ||
        block->order->len > 0 || block->limit != NULL || block->named_queries->len > 0)
        return;
    for (guint i = 0; i < conditions->len; i++) {
        const Expr *test = g_array_index(conditions, Condition, i).test;
        const Expr *next =
            i + 1 < conditions->len ? g_array_index(conditions, Condition, i + 1).test : NULL;

        if (test->clause != CLAUSE_WHERE || !find_fork(mender, test, next, &fork))
            continue;
        if (!may_have_both(mender->outline, block, fork.subject))
            return;
        mender_replace(mender, block->span,
                       outline_printf(mender->outline, "%s\nINTERSECT\n%s",
                                      write_arm(mender, block, &fork, 0),
                                      write_arm(mender, block, &fork, 1)));
        mender_note(
            mender, text_of_span(mender, fork.span),
            outline_printf(mender->outline, "%s INTERSECT %s", fork.tests[0], fork.tests[1]));
        return;
    }
}
