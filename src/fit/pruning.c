/* pruning.c: take out what a small model adds by habit.
 *
 * A filter or a join may stand for a word that matches no name, as sex = 'F' does for "women". So
 * one goes only if the rest of the statement accounts for every word of the question. */
#include "fit/subject.h"

#include <math.h>

/* As roots. A filter on such a column is good practice, asked for or not. */
#define HOUSEKEEPING "delet remov cancel void activ archiv test valid enabl status state current"
#define IDLE_WORDS                                                                                 \
    "name|names|named|id|ids|given|across|along|well|together|information|" SUPERLATIVES

/* What is to go. */
typedef struct {
    const Expr *test;
    const Input *input;
} Cut;

static gboolean
is_accounted_for(const Outline *outline, const Term *term, Cut cut)
{
    FOR_EACH_POINTER (const Expr, expr, outline->exprs) {
        if ((expr->kind == EXPR_COLUMN || is_literal(expr)) && expr->clause != CLAUSE_ON &&
            !expr_is_within(expr, cut.test) && (expr->input == NULL || expr->input != cut.input) &&
            name_has(expr->name, term))
            return TRUE;
    }
    FOR_EACH_POINTER (const Block, block, outline->blocks) {
        FOR_EACH_POINTER (const Input, input, block->inputs) {
            if (input != cut.input && name_has(input->title, term))
                return TRUE;
        }
    }
    return FALSE;
}

/* A common word says something as a name, as in "the US", or as a word of the table that is to go,
 * as "ordered" is of order_items. */
static gboolean
says_something(const Phrasing *phrasing, int at, Cut cut)
{
    const Term *term = phrasing_term(phrasing, at);

    if (phrasing_has_at(phrasing, at, IDLE_WORDS))
        return FALSE;
    return term_has_meaning(term) || term->is_name || phrasing_has_at(phrasing, at - 1, "the us") ||
           (cut.input != NULL && name_has(cut.input->title, term));
}

static gboolean
may_be_meant(const Fit *fit, const Outline *outline, Cut cut)
{
    const Phrasing *phrasing = fit->phrasing;

    for (int i = 0; (guint)i < phrasing->terms->len; i++) {
        const Term *term = phrasing_term(phrasing, i);

        if (!isnan(term_number(term))
                ? !statement_has_number(outline, term)
                : says_something(phrasing, i, cut) && !is_accounted_for(outline, term, cut))
            return TRUE;
    }
    return fit->has_rules || phrasing_has(phrasing, NEGATIONS);
}

/* As a verified example does. */
static gboolean
context_names(const Fit *fit, const char *name)
{
    g_autofree char *letters = squash(name);

    return strstr(fit->grounds, letters) != NULL;
}

static gboolean
is_unasked(const Fit *fit, Outline *outline, const Expr *test)
{
    const Column *column =
        expr_is(test, "= in") && test->query == NULL ? test->first->column : NULL;
    g_autoptr(GPtrArray) roots = column ? roots_of(column->name) : NULL;
    Comparison comparison;

    if (column == NULL || column->hidden_source != NULL || context_names(fit, column->name) ||
        mentions_column(fit, test->first, FALSE))
        return FALSE;
    FOR_EACH_POINTER (const char, root, roots) {
        if (list_has(HOUSEKEEPING, root))
            return FALSE;
    }
    for (const Expr *value = test->first->next; value != NULL; value = value->next) {
        g_autofree char *letters = is_literal(value) ? squash(value->name) : NULL;

        /* A grade of A is a word that no root stands for. */
        if (letters == NULL || phrasing_has(fit->phrasing, letters) ||
            !expr_comparison(value, &comparison) ||
            is_grounded(&(Fitting){fit, outline}, &comparison))
            return FALSE;
    }
    return !may_be_meant(fit, outline, (Cut){test});
}

static gboolean
is_always_true(const Expr *test)
{
    return expr_is_named(test, "is not null") && test->first->column != NULL &&
           test->first->column->is_primary_key && test->first->column->profile.nulls == 0 &&
           test->first->input->outer_by == NULL;
}

void
drop_unasked_filter(const Fit *fit, Mender *mender)
{
    FOR_EACH_POINTER (const Block, block, mender->outline->blocks) {
        FOR_EACH_ITEM (const Condition, condition, block->conditions) {
            const Expr *test = condition->test;

            if (is_always_true(test) && mender_remove_condition(mender, test))
                return;
            if (is_unasked(fit, mender->outline, test) && mender_remove_condition(mender, test)) {
                mender_note(mender, text_of_span(mender, test->span), "");
                return;
            }
        }
    }
}

static gboolean
is_only_counted(const Expr *column)
{
    return expr_is(column->parent, "count") && !column->parent->is_distinct &&
           column->token != NULL && column->input->outer_by == NULL && expr_is_never_null(column);
}

/* The condition that joins @input, if nothing else reads it. */
static const Expr *
find_sole_use(const Outline *outline, const Input *input)
{
    const Expr *join = NULL;

    FOR_EACH_POINTER (const Expr, expr, outline->exprs) {
        if (expr->input != input || is_only_counted(expr))
            continue;
        if (join != NULL || !is_join_condition(expr->parent) || expr->parent->parent != NULL ||
            expr->block != input->block)
            return NULL;
        join = expr->parent;
    }
    return join;
}

static gboolean
remove_join(Mender *mender, const Input *input, const Expr *test)
{
    const Input *joined = find_joined(test);
    const Token *keyword = joined->span.first - 1;

    if (!token_is_word(*keyword, "JOIN") || !token_is_word(test->span.first[-1], "ON") ||
        token_is_one_of(keyword[-1], "RIGHT FULL SEMI ANTI ANY ASOF") ||
        token_is_one_of(keyword[-2], "RIGHT FULL"))
        return FALSE;
    if (joined == input) {
        while (token_is_one_of(keyword[-1], "INNER LEFT OUTER"))
            keyword--;
        mender_remove(mender, (Span){keyword, test->span.last});
    } else if (input->bit == 1 && joined->bit == 2 && joined->outer_by == NULL &&
               input->span.first == input->block->from.first) {
        mender_remove(mender, (Span){input->span.first, keyword});
        mender_remove(mender, (Span){test->span.first - 1, test->span.last});
    } else {
        return FALSE;
    }
    return TRUE;
}

/* "The top customers" does not say by what, so the rows that a join brings may be the measure. */
static gboolean
ranks_by_unnamed_count(const Fit *fit, const Block *block)
{
    return block->groups->len > 0 && block->order->len > 0 &&
           expr_is(expr_plain(g_array_index(block->order, SortKey, 0).value), "count") &&
           !phrasing_has(fit->phrasing, "many|number|numbers|count|amount|most|least|fewest");
}

void
drop_idle_join(const Fit *fit, Mender *mender)
{
    const Block *top = mender->outline->top;

    if (!is_plain_block(top) || ranks_by_unnamed_count(fit, top))
        return;
    FOR_EACH_POINTER (const Input, input, top->inputs) {
        const Expr *test = find_sole_use(mender->outline, input);
        g_autoptr(GPtrArray) roots = roots_of(input->title);

        if (test == NULL || count_mentioned(fit, roots, FALSE) == roots->len ||
            context_names(fit, input->title) ||
            may_be_meant(fit, mender->outline, (Cut){test, input}) ||
            !remove_join(mender, input, test))
            continue;
        FOR_EACH_POINTER (const Expr, expr, mender->outline->exprs) {
            if (expr->input == input && is_only_counted(expr))
                mender_replace(mender, expr->parent->span, "COUNT(*)");
        }
        mender_note(mender, outline_printf(mender->outline, "JOIN %s", input->title), "");
        return;
    }
}

void
drop_stray_grouping(const Fit *fit, Mender *mender)
{
    const Block *top = mender->outline->top;
    Span clause;

    if (!is_plain_block(top) || !has_stray_grouping(fit, top) || top->having != NULL ||
        top->order->len > 0)
        return;
    FOR_EACH_POINTER (const Expr, key, top->groups) {
        if (key->token == NULL || key->column == NULL || mentions_column(fit, key, FALSE))
            return;
    }
    clause = (Span){((const Expr *)top->groups->pdata[0])->span.first - 2, top->span.last};
    mender_remove(mender, clause);
    mender_note(mender, text_of_span(mender, clause), "");
}

void
drop_unasked_negation(const Fit *fit, Mender *mender)
{
    const Token *negation = find_unasked_negation(fit, mender->outline);

    if (negation == NULL || may_be_meant(fit, mender->outline, (Cut){0}))
        return;
    mender_remove(mender, (Span){negation, negation});
    mender_note(mender, text_of_span(mender, (Span){negation, negation + 1}),
                text_of_span(mender, (Span){negation + 1, negation + 1}));
}
