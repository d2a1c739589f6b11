/* counting.c: make a statement count, or compare, what the question says. */
#include "checks/keys.h"
#include "fit/subject.h"

#include <math.h>

#define MAX_WORDS_TO_BOUND 8

/* For a question that asks for one count and nothing else, the place of what is counted; or -1. */
static int
find_counted(const Phrasing *phrasing)
{
    int at = phrasing_find(phrasing, 0, "how many|number of");

    if (at < 0 || !phrasing_term(phrasing, at)->is_shown || phrasing->most_items > 1 ||
        phrasing_has(phrasing, "each|per|every|by|average|" SUPERLATIVES))
        return -1;
    /* "The phone number of" is no count. */
    if (phrasing_has_at(phrasing, at, "number") &&
        !phrasing_has_at(phrasing, at - 1, "overall|exact") &&
        term_has_meaning(phrasing_term(phrasing, at - 1)))
        return -1;
    at += 2;
    return at + phrasing_has_at(phrasing, at, "different|distinct|unique|the");
}

static const Expr *
first_field(const Block *block)
{
    return g_array_index(block->fields, Field, 0).value;
}

/* It lists the things, or gives a row for each group that passes. */
void
count_listed_rows(const Fit *fit, Mender *mender)
{
    const Block *top = mender->outline->top;
    const Expr *field = top->fields->len == 1 ? first_field(top) : NULL;

    if (find_counted(fit->phrasing) < 0 || field == NULL || !is_plain_block(top) ||
        top->limit != NULL || field->span.first == NULL)
        return;
    if (top->having != NULL && top->groups->len > 0 && (field->column || expr_is(field, "count"))) {
        mender_replace(mender, top->span,
                       outline_printf(mender->outline, "SELECT COUNT(*) FROM (%s) AS counted",
                                      text_of_span(mender, top->span)));
        mender_note(mender, "a row for each group", "a count of the groups");
    } else if (top->is_distinct && !top->is_aggregated && top->order->len == 0 &&
               phrasing_has(fit->phrasing, "different|distinct|unique")) {
        const Span list = {top->span.first + 1, top->list_last};

        mender_correct(mender, list, list,
                       outline_printf(mender->outline, "COUNT(DISTINCT %s)",
                                      text_of_span(mender, field->span)));
    }
}

/* The one column of @block's inputs that picks a row of @table, if a row can come twice. */
static const char *
write_repeated_key(Mender *mender, const Block *block, const Table *table)
{
    const char *found = NULL;
    guint count = 0;

    FOR_EACH_POINTER (const Input, input, block->inputs) {
        if (input->table == table)
            return sole_key(table) && !fixes_all_inputs(mender->outline, block, input->bit)
                       ? text_of_column(mender, input, sole_key(table)->name)
                       : NULL;
        FOR_EACH_POINTER (const ForeignKey, key, input->table->foreign_keys) {
            const Column *column = table_find_column(input->table, key->columns->pdata[0]);

            if (key->columns->len == 1 && foreign_key_targets(key, table) && column != NULL &&
                column->hidden_source == NULL && !table_has_key(input->table, column) &&
                count++ == 0)
                found = text_of_column(mender, input, column->name);
        }
    }
    return count == 1 ? found : NULL;
}

/* "How many customers have ordered" is no count of orders. */
void
count_named_table(const Fit *fit, Mender *mender)
{
    const Block *top = mender->outline->top;
    const int at = find_counted(fit->phrasing);
    const Table *table = at >= 0 ? table_named_at(fit, at) : NULL;
    const Expr *count = top->fields->len == 1 ? first_field(top) : NULL;
    const char *key;

    if (table == NULL || count == NULL || !is_plain_block(top) || top->groups->len > 0 ||
        top->having != NULL || !expr_is(count, "count") || count->is_distinct || count->is_window ||
        (count->first != NULL && !expr_is_never_null(count->first)) ||
        !token_is_symbol(count->span.first[1], '(') ||
        count->span.first + 1 + count->span.first[1].span != count->span.last)
        return;
    key = write_repeated_key(mender, top, table);
    if (key != NULL)
        mender_correct(mender, count->span, count->span,
                       outline_printf(mender->outline, "COUNT(DISTINCT %s)", key));
}

/* As in "the most orders", "more than two orders" and "the number of orders". */
static const Table *
find_counted_table(const Fit *fit)
{
    const Phrasing *phrasing = fit->phrasing;

    for (int i = 0; (guint)i < phrasing->terms->len; i++) {
        const gboolean counts = phrasing_has_at(phrasing, i, "most|fewest|least|many") ||
                                phrasing_has_at(phrasing, i - 1, "number of|amount of") ||
                                (!isnan(term_number(phrasing_term(phrasing, i))) &&
                                 phrasing_has_at(phrasing, i - 1, "than|least|most|exactly"));

        if (counts && table_named_at(fit, i + 1) != NULL)
            return table_named_at(fit, i + 1);
    }
    return NULL;
}

/* It groups the customers, to count orders that it does not read. */
void
join_counted_table(const Fit *fit, Mender *mender)
{
    const Block *top = mender->outline->top;
    const Table *counted = find_counted_table(fit);
    const Input *input = top->inputs->len == 1 ? top->inputs->pdata[0] : NULL;
    Route route;

    if (counted == NULL || input == NULL || !is_plain_block(top) || top->groups->len == 0 ||
        mender->outline->blocks->len > 1 || input->table == counted ||
        !route_find(mender, top, input->bit, is_table, counted, &route) ||
        route.hops[0].is_to_parent)
        return;
    FOR_EACH_POINTER (const Expr, expr, mender->outline->exprs) {
        if (expr_is(expr, "count") && !expr->is_distinct) {
            mend_by_joining(mender, expr, &route);
            return;
        }
    }
}

/* In "orders with a total amount over 50", the total is that of one row. */
static gboolean
is_said_of_rows(const Phrasing *phrasing, int at, const Table *table)
{
    int before = at - 1;

    while (phrasing_has_at(phrasing, before, "a|an|the|with|whose|that|which|has|have|having"))
        before--;
    return before < at - 1 && names_are_alike(table->name, phrasing_term(phrasing, before)->text);
}

/* AVG for "an average price above 5", where @test is price > 5; or NULL. */
static const char *
find_bounded_total(const Fit *fit, const Expr *test)
{
    const Phrasing *phrasing = fit->phrasing;
    g_autoptr(GPtrArray) roots = roots_of(test->first->column->name);

    for (int i = 0; (guint)i < phrasing->terms->len; i++) {
        if (!phrasing_has_at(phrasing, i, "average|mean|total") ||
            has_root(roots, phrasing_term(phrasing, i)->root) ||
            !has_root(roots, phrasing_term(phrasing, i + 1)->root) ||
            is_said_of_rows(phrasing, i, test->first->input->table))
            continue;
        for (int at = i + 2;
             at < i + MAX_WORDS_TO_BOUND &&
             !phrasing_has_at(phrasing, at, ",|.|and|of|for|with|where|whose|that|among");
             at++) {
            if (term_number(phrasing_term(phrasing, at)) == g_ascii_strtod(test->last->name, NULL))
                return phrasing_has_at(phrasing, i, "total") ? "SUM" : "AVG";
        }
    }
    return NULL;
}

/* A bound on a group's average is no bound on its rows. */
void
filter_groups(const Fit *fit, Mender *mender)
{
    const Block *top = mender->outline->top;
    const Expr *last_key = last_group_key(top);

    if (last_key == NULL || top->having != NULL || !is_plain_block(top))
        return;
    FOR_EACH_ITEM (const Condition, condition, top->conditions) {
        const Expr *test = condition->test;
        const char *total =
            expr_is(test, RANGES) && test->first->column && test->last->kind == EXPR_NUMBER
                ? find_bounded_total(fit, test)
                : NULL;
        const char *having;

        if (total == NULL || !mender_remove_condition(mender, test))
            continue;
        having = outline_printf(mender->outline, " HAVING %s(%s) %s %s", total,
                                text_of_span(mender, test->first->span), test->name,
                                text_of_span(mender, test->last->span));
        mender_insert(mender, last_key->span.last->end, having);
        mender_note(mender, text_of_span(mender, test->span), having + 1);
        return;
    }
}
