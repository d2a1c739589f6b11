/* pruning.c: take out what a small model adds by habit.
 *
 * A filter or a join may stand for a word that matches no name, as sex = 'F' does for "women". So
 * one goes only if the rest of the statement accounts for every word of the question. */
#include "catalog/words.h"
#include "fit/subject.h"

#include <math.h>

#define MIN_PREFIX_BYTES 5
/* As roots. A filter on such a column is good practice, asked for or not. */
#define HOUSEKEEPING "delet activ archiv test valid enabl status state current"
#define IDLE_WORDS                                                                                 \
    "name|names|named|id|ids|given|across|along|well|together|information|" SUPERLATIVES

/* What is to go. */
typedef struct {
    const Expr *test;
    const Input *input;
} Cut;

static gboolean
name_has(const char *name, const Term *term)
{
    g_autoptr(GPtrArray) roots = roots_of(name);

    FOR_EACH_POINTER (const char, root, roots) {
        if (g_str_equal(root, term->root) ||
            (strlen(root) >= MIN_PREFIX_BYTES && g_str_has_prefix(term->text, root)) ||
            (strlen(term->root) >= MIN_PREFIX_BYTES && g_str_has_prefix(root, term->root)))
            return TRUE;
    }
    return FALSE;
}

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

static gboolean
has_meaning(const Term *term)
{
    g_autoptr(GArray) words = words_of_question(term->text);

    FOR_EACH_ITEM (const QuestionWord, word, words) {
        if (word->role == WORD_PLAIN)
            return TRUE;
    }
    return FALSE;
}

static gboolean
may_be_meant(const Fit *fit, const Outline *outline, Cut cut)
{
    const Phrasing *phrasing = fit->phrasing;

    for (int i = 0; (guint)i < phrasing->terms->len; i++) {
        const Term *term = phrasing_term(phrasing, i);

        if (!isnan(term_number(term))
                ? !statement_has_number(outline, term)
                : has_meaning(term) && !phrasing_has_at(phrasing, i, IDLE_WORDS) &&
                      !is_accounted_for(outline, term, cut))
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
        if (!expr_comparison(value, &comparison) ||
            is_grounded(&(Fitting){fit, outline}, &comparison))
            return FALSE;
    }
    return !may_be_meant(fit, outline, (Cut){test});
}

static gboolean
is_always_true(const Expr *test)
{
    return expr_is_named(test, "is not null") && test->first->column != NULL &&
           test->first->column->is_primary_key && test->first->input->outer_by == NULL;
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

void
drop_idle_join(const Fit *fit, Mender *mender)
{
    const Block *top = mender->outline->top;

    FOR_EACH_POINTER (const Input, input, top->inputs) {
        const Expr *test = is_plain_block(top) ? find_sole_use(mender->outline, input) : NULL;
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
