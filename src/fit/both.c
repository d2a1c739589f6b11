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
    gboolean is_impossible; /* as it is written, with AND */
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
                   {text_of_span(mender, one->span), text_of_span(mender, other->span)},
                   !is_or};
    return TRUE;
}

static gboolean
repeats(const Expr *field)
{
    const Column *column = field->column;

    return !table_has_key(field->input->table, column) &&
           (find_reference(field) != NULL ||
            (column->profile.is_complete && column->profile.value_count < column->profile.texts));
}

/* What COUNT(DISTINCT …) counts, if that is all that @block gives; or NULL. */
static const Expr *
find_counted(const Block *block)
{
    const Expr *field =
        block->fields->len == 1 ? g_array_index(block->fields, Field, 0).value : NULL;

    return field != NULL && expr_is(field, "count") && field->is_distinct &&
                   field->first == field->last && block->groups->len == 0 && block->having == NULL
               ? field->first
               : NULL;
}

/* What has one value of @subject cannot have both. */
static gboolean
may_have_both(Outline *outline, const Block *block, const Expr *subject)
{
    InputSet shown_rows = 0;

    FOR_EACH_ITEM (const Field, field, block->fields) {
        const Expr *value = find_counted(block) ? find_counted(block) : field->value;

        if (value->column == NULL || expr_same(value, subject))
            return FALSE;
        shown_rows |= repeats(value) ? 0 : value->input->bit;
    }
    return (inputs_fixed_by(outline, block, shown_rows) & subject->input->bit) == 0;
}

static const char *
write_arm(Mender *mender, const Block *block, const Fork *fork, int side)
{
    const Expr *counted = find_counted(block);
    const char *rest = block->list_last->end;

    return outline_printf(
        mender->outline, "SELECT %s%.*s%s%.*s",
        text_of_span(mender,
                     counted ? counted->span : (Span){block->span.first + 1, block->list_last}),
        (int)(fork->span.first->start - rest), rest, fork->tests[side],
        (int)(block->span.last->end - fork->span.last->end), fork->span.last->end);
}

static void
intersect_arms(Mender *mender, const Block *block, const Fork *fork)
{
    const char *arms =
        outline_printf(mender->outline, "%s\nINTERSECT\n%s", write_arm(mender, block, fork, 0),
                       write_arm(mender, block, fork, 1));

    mender_replace(
        mender, block->span,
        find_counted(block)
            ? outline_printf(mender->outline, "SELECT COUNT(*) FROM (%s) AS counted", arms)
            : arms);
    mender_note(mender, text_of_span(mender, fork->span),
                outline_printf(mender->outline, "%s INTERSECT %s", fork->tests[0], fork->tests[1]));
}

static void
fork_block(const Fit *fit, Mender *mender, const Block *block)
{
    const GArray *conditions = block->conditions;
    Fork fork;

    if (block->arms[0] != NULL || (block->is_aggregated && find_counted(block) == NULL) ||
        block->is_unusual || block->order->len > 0 || block->limit != NULL ||
        block->named_queries->len > 0)
        return;
    for (guint i = 0; i < conditions->len; i++) {
        const Expr *test = g_array_index(conditions, Condition, i).test;
        const Expr *next =
            i + 1 < conditions->len ? g_array_index(conditions, Condition, i + 1).test : NULL;

        if (test->clause != CLAUSE_WHERE || !find_fork(mender, test, next, &fork))
            continue;
        if ((phrasing_has(fit->phrasing, SHARING) || (fork.is_impossible && fit->is_whole)) &&
            may_have_both(mender->outline, block, fork.subject))
            intersect_arms(mender, block, &fork);
        return;
    }
}

/* As in "both the status and the channel". */
static gboolean
is_both_of_fields(const Phrasing *phrasing, const Block *block)
{
    const int at = phrasing_find(phrasing, 0, "both") + 1;
    const Term *next = phrasing_term(phrasing, at + phrasing_has_at(phrasing, at, "the|their"));

    FOR_EACH_ITEM (const Field, field, block->fields) {
        if (at > 0 && block->fields->len > 1 && field->value->column != NULL &&
            name_has(field->value->column->name, next))
            return TRUE;
    }
    return FALSE;
}

void
intersect_both(const Fit *fit, Mender *mender)
{
    if (phrasing_has(fit->phrasing, "or|either") ||
        is_both_of_fields(fit->phrasing, mender->outline->top))
        return;
    FOR_EACH_POINTER (const Block, block, mender->outline->blocks) {
        if (mender->edits->len == 0 &&
            (block == mender->outline->top || find_membership(mender->outline, block) != NULL))
            fork_block(fit, mender, block);
    }
}
