/* absence.c: "those without…" are the rows that no other row points at. A small model writes a key
 * that IS NULL, or a value that differs, and neither says so. */
#include "fit/subject.h"

#define LACKS                                                                                      \
    "do not|does not|did not|have not|has not|not having|don t|doesn t|didn t|haven t|hasn "       \
    "t|never|without|no|except"
#define ENDS_LACK "who|that|which|where|and|but|or|other|,|."

static const Token *
find_inner_join(const Input *input)
{
    const Token *keyword = input->span.first ? input->span.first - 1 : NULL;

    return keyword && token_is_word(*keyword, "JOIN") && input->outer_by == NULL &&
                   !token_is_one_of(keyword[-1], "CROSS NATURAL")
               ? keyword
               : NULL;
}

static void
make_joins_outer(Mender *mender, const Input *absent)
{
    const Block *block = absent->block;

    FOR_EACH_POINTER (const Input, input, block->inputs) {
        const Token *keyword = find_inner_join(input);

        if (keyword == NULL ||
            (input->bit < absent->bit && block->conditions->len > block->inputs->len))
            continue;
        mender_replace(mender, (Span){keyword - token_is_word(keyword[-1], "INNER"), keyword},
                       "LEFT JOIN");
        mender_note(mender, outline_printf(mender->outline, "JOIN %s", input->title),
                    outline_printf(mender->outline, "LEFT JOIN %s", input->title));
    }
}

static gboolean
tests_null_key(const Expr *test)
{
    const Expr *key = test->first;

    return expr_is_named(test, "is null") && test->clause == CLAUSE_WHERE &&
           test->span.first != NULL && key->column != NULL && key->column->hidden_source == NULL &&
           key->input->block == test->block && expr_is_never_null(key) &&
           (key->column->is_primary_key || is_reference(key->input->table, key->column));
}

/* Whether the block also joins on @key, or gives it. Any other reference that IS NULL says what the
 * row itself lacks, as in "orders without a courier". */
static gboolean
links_rows(const Outline *outline, const Expr *key)
{
    FOR_EACH_POINTER (const Expr, expr, outline->exprs) {
        if (expr->input == key->input && expr->column == key->column &&
            (expr->clause == CLAUSE_ON || expr->clause == CLAUSE_SELECT))
            return TRUE;
    }
    return key->column->is_primary_key;
}

/* After NOT IN, or after a join that is not an outer one. */
void
mend_null_key(const Fit *fit, Mender *mender)
{
    FOR_EACH_POINTER (const Block, block, mender->outline->blocks) {
        FOR_EACH_ITEM (const Condition, condition, block->conditions) {
            const Expr *test = condition->test;

            if (!tests_null_key(test) || !links_rows(mender->outline, test->first) ||
                !phrasing_has(fit->phrasing, NEGATIONS))
                continue;
            if (expr_is_named(find_membership(mender->outline, block), "not in")) {
                if (mender_remove_condition(mender, test))
                    mender_note(mender, text_of_span(mender, test->span), "");
            } else if (find_inner_join(test->first->input) != NULL &&
                       !mender->outline->traits->fills_outer_rows) {
                make_joins_outer(mender, test->first->input);
            }
            return;
        }
    }
}

/* In "orders that have not been paid" and "anything except tea", the lack is each order's own. */
static gboolean
is_lack_of_rows(const Phrasing *phrasing, int start, const Table *table)
{
    const int before = start - 1 - phrasing_has_at(phrasing, start - 1, "that|which");

    return phrasing_has_at(phrasing, before, "anything|something|everything") ||
           names_are_alike(table->name, phrasing_term(phrasing, before)->text);
}

/* Whether @test compares a column with what the question says that the rows lack. */
static gboolean
tests_what_is_lacked(const Fit *fit, const Expr *test)
{
    const Phrasing *phrasing = fit->phrasing;
    g_autoptr(GPtrArray) roots = NULL;

    if (!expr_is(test, "= <>") || test->span.first == NULL || test->first->column == NULL ||
        !is_literal(test->last))
        return FALSE;
    roots = roots_of(test->last->name);
    for (int start = phrasing_find(phrasing, 0, LACKS); start >= 0;
         start = phrasing_find(phrasing, start + 1, LACKS)) {
        /* The value may hold the word itself, as 'no show' does. */
        if (has_root(roots, phrasing_term(phrasing, start)->root) ||
            is_lack_of_rows(phrasing, start, test->first->input->table))
            continue;
        for (int at = start + 1;
             (guint)at < phrasing->terms->len && !phrasing_has_at(phrasing, at, ENDS_LACK); at++) {
            if (has_root(roots, phrasing_term(phrasing, at)->root))
                return TRUE;
        }
    }
    return FALSE;
}

/* The one condition in WHERE on other inputs than @own. NULL if anything else reads those. */
static const Expr *
find_foreign_test(const Outline *outline, const Block *block, const Input *own)
{
    const Expr *found = NULL;

    FOR_EACH_ITEM (const Condition, condition, block->conditions) {
        if (condition->test->clause == CLAUSE_ON && !is_join_condition(condition->test))
            return NULL;
        if (condition->test->clause == CLAUSE_WHERE && (condition->test->inputs & ~own->bit) != 0)
            found = condition->test;
    }
    FOR_EACH_POINTER (const Expr, expr, outline->exprs) {
        if (found != NULL && expr->input != NULL && expr->input->block == block &&
            expr->input != own && expr->clause != CLAUSE_ON && !expr_is_within(expr, found))
            return NULL;
    }
    return found;
}

/* Whether the statement says "not" already, in one way or another. */
static gboolean
has_negation(const Outline *outline)
{
    return has_token(outline, "NOT NULL EXCEPT ! < > 0 FALSE " NO_STRINGS);
}

static void
exclude_from(const Fit *fit, Mender *mender, const Block *block, const Input *own)
{
    const Expr *test = find_foreign_test(mender->outline, block, own);
    const Column *key = sole_key(own->table);
    const Token *own_end = own->naming ? MAX(own->naming, own->span.last) : own->span.last;

    if (test == NULL || key == NULL || !tests_what_is_lacked(fit, test) ||
        (expr_is(test, "=") && has_negation(mender->outline)) ||
        (inputs_fixed_by(mender->outline, block, own->bit) & test->inputs) != 0)
        return;
    mender_replace(mender, block->from, text_of_span(mender, (Span){own->span.first, own_end}));
    mender_correct(mender, test->span, test->span,
                   outline_printf(mender->outline, "%s NOT IN (SELECT %s FROM %s WHERE %s = %s)",
                                  text_of_column(mender, own, key->name),
                                  text_of_column(mender, own, key->name),
                                  text_of_span(mender, block->from),
                                  text_of_span(mender, test->first->span),
                                  text_of_span(mender, test->last->span)));
}

/* id IN (SELECT owner_id … WHERE kind <> 'a') */
static void
turn_membership(const Fit *fit, Mender *mender, const Expr *membership)
{
    const Block *inner = membership->query;
    const Expr *field = g_array_index(inner->fields, Field, 0).value;
    const Expr *test = inner->where;

    if (!expr_is(test, "<>") || !tests_what_is_lacked(fit, test) || inner->is_aggregated ||
        field->column == NULL || find_reference(field) == NULL || field->span.first == NULL ||
        field->column == sole_key(field->input->table) || membership->first->span.last == NULL)
        return;
    mender_insert(mender, membership->first->span.last->end, " NOT");
    /* One NULL among them, and NOT IN holds for no row. */
    mender_insert(
        mender, test->span.last->end,
        outline_printf(mender->outline, " AND %s IS NOT NULL", text_of_span(mender, field->span)));
    mender_replace(mender, (Span){test->first->span.last + 1, test->last->span.first - 1}, "=");
    mender_note(mender,
                outline_printf(mender->outline, "IN (… %s)", text_of_span(mender, test->span)),
                outline_printf(mender->outline, "NOT IN (… %s = %s)",
                               text_of_span(mender, test->first->span),
                               text_of_span(mender, test->last->span)));
}

/* One who has never bought tea is not one who has bought something other than tea. */
void
exclude_by_key(const Fit *fit, Mender *mender)
{
    const Block *top = mender->outline->top;

    if (!is_plain_block(top) || top->groups->len > 0)
        return;
    FOR_EACH_POINTER (const Input, input, top->inputs) {
        if (input->bit == shown_inputs(top))
            exclude_from(fit, mender, top, input);
    }
    FOR_EACH_ITEM (const Condition, condition, top->conditions) {
        const Expr *test = condition->test;

        if (mender->edits->len == 0 && expr_is(test, "in") && test->query != NULL &&
            is_plain_block(test->query))
            turn_membership(fit, mender, test);
    }
}
