/* joins.c: add the join that a column needs, and put right a join on a column that is not there. */
#include "mend/mender.h"

static gboolean
is_inside(const Block *inner, const Block *outer)
{
    while (inner != NULL && inner != outer)
        inner = inner->outer;
    return inner != NULL;
}

static gboolean
brings_column(const Route *route, guint count, const char *name)
{
    for (guint i = 0; i < count; i++) {
        if (table_find_column(route->hops[i].to, name) != NULL)
            return TRUE;
    }
    return FALSE;
}

/* Names keep their meaning beside the columns of the first @count tables of @route. */
static void
pin_names(Mender *mender, const Block *block, const Route *route, guint count)
{
    FOR_EACH_POINTER (const Expr, expr, mender->outline->exprs) {
        if (expr->kind == EXPR_COLUMN && expr->input != NULL && expr->token != NULL &&
            !token_is_symbol(expr->token[1], '.') && is_inside(expr->block, block) &&
            is_inside(block, expr->input->block) && brings_column(route, count, expr->name))
            mender_replace(mender, (Span){expr->token, expr->token},
                           text_of_column(mender, expr->input,
                                          expr->column ? expr->column->name : expr->name));
    }
}

/* It would give the new tables' columns too. */
static gboolean
has_bare_star(const Block *block)
{
    for (const Token *at = block->span.first; at <= block->list_last; at += MAX(at->span, 0) + 1) {
        if (token_is_symbol(*at, '*') &&
            (token_is_symbol(at[-1], ',') || token_is_one_of(at[-1], "SELECT DISTINCT ALL")))
            return TRUE;
    }
    return FALSE;
}

static gboolean
repeats_rows(const Route *route)
{
    for (guint i = 0; i < route->length; i++) {
        if (!route->hops[i].is_to_parent)
            return TRUE;
    }
    return FALSE;
}

/* With its rows repeated, a sum would grow, and one count could mean the rows of either table. */
static gboolean
totals_own_rows(const Outline *outline, const Block *block)
{
    FOR_EACH_POINTER (const Expr, expr, outline->exprs) {
        if (expr->block == block && expr->is_aggregate && !expr->is_distinct &&
            !expr->has_unknown &&
            (expr_is(expr, "count") ? block->groups->len == 0 : !expr_is(expr, "min max")))
            return TRUE;
    }
    return FALSE;
}

/* Outside ORDER BY, an engine prefers a column to an alias of the same name. */
static gboolean
shadows_alias(const Outline *outline, const Block *block, const Route *route)
{
    FOR_EACH_POINTER (const Expr, expr, outline->exprs) {
        if (expr->kind == EXPR_ALIAS && expr->block == block && expr->clause != CLAUSE_ORDER &&
            expr->token != NULL && token_is_name(*expr->token) && expr->field->name != NULL &&
            brings_column(route, route->length, expr->field->name))
            return TRUE;
    }
    return FALSE;
}

/* Whether WHERE removes the rows in which the unknown @column is NULL. */
static gboolean
is_required(const Expr *column)
{
    FOR_EACH_ITEM (const Condition, condition, column->block->conditions) {
        const Expr *test = condition->test;

        if (test->clause == CLAUSE_WHERE && expr_is(test, COMPARISONS " in like between") &&
            test->first != NULL && expr_same(test->first, column))
            return TRUE;
    }
    return FALSE;
}

static gboolean
may_lack_parent(const Table *child, const ForeignKey *key)
{
    FOR_EACH_POINTER (const char, name, key->columns) {
        const Profile *profile = &table_find_column(child, name)->profile;

        if (profile->nulls > 0 || profile->rows == 0)
            return TRUE;
    }
    return child->coverage.has_more;
}

/* Rows without a partner stay where a parent's column is shown, and where WHERE may want them, as
 * with OR or IS NULL. */
static gboolean
must_keep_rows(const Expr *column, const Route *route)
{
    const Table *child = route->start->table;
    gboolean may_lose_rows = route->start->outer_by != NULL;

    if (is_required(column))
        return FALSE;
    if (repeats_rows(route))
        return may_lose_rows || column->clause == CLAUSE_WHERE;
    for (guint i = 0; i < route->length; child = route->hops[i++].to)
        may_lose_rows |= may_lack_parent(child, route->hops[i].key);
    return may_lose_rows;
}

gboolean
mend_by_joining(Mender *mender, const Expr *column, const Route *route)
{
    const Block *block = column->block;

    if (block->from.first == NULL || block->is_unusual || has_bare_star(block) ||
        shadows_alias(mender->outline, block, route) ||
        (repeats_rows(route) && totals_own_rows(mender->outline, block)))
        return FALSE;
    pin_names(mender, block, route, route->length);
    mender_insert(mender, block->from.last->end,
                  route_joins(mender, route, route->length,
                              must_keep_rows(column, route) ? "LEFT JOIN" : "JOIN"));
    return TRUE;
}

gboolean
is_join_condition(const Expr *test)
{
    return test != NULL && test->clause == CLAUSE_ON && expr_is(test, "=") &&
           test->first->kind == EXPR_COLUMN && test->last->kind == EXPR_COLUMN;
}

const Input *
find_joined(const Expr *test)
{
    const Input *joined = NULL;

    FOR_EACH_POINTER (const Input, input, test->block->inputs) {
        if (input->span.first != NULL && input->span.first < test->span.first)
            joined = input;
    }
    return joined;
}

/* A key that the model did name must be on the route: billing_id is not mended to shipping_id. */
static gboolean
keeps_known_side(const Expr *test, const Route *route, const Input *joined)
{
    const Expr *known = test->first->input ? test->first : test->last;
    const gboolean is_far = known->input == joined;
    const Hop *hop = &route->hops[is_far ? route->length - 1 : 0];
    const GPtrArray *names =
        hop->is_to_parent == is_far ? hop->key->target_columns : hop->key->columns;

    if (known->column == NULL || known->column->is_primary_key)
        return TRUE;
    return (is_far || known->input == route->start) &&
           names_may_match(names->pdata[0], known->column->name);
}

gboolean
mend_join_condition(Mender *mender, const Expr *test)
{
    const Input *joined = find_joined(test);
    const Token *keyword = joined ? joined->span.first - 1 : NULL;
    const char *condition;
    Route route;

    if (joined == NULL || joined->table == NULL || test->parent != NULL ||
        !token_is_word(*keyword, "JOIN") ||
        !route_find(mender, test->block, joined->bit - 1, is_table, joined->table, &route) ||
        !keeps_known_side(test, &route, joined) || (route.length > 1 && has_bare_star(test->block)))
        return FALSE;
    while (token_is_one_of(keyword[-1], "INNER LEFT OUTER"))
        keyword--;
    /* A table put in between would take the word before it for its own join. */
    if (route.length > 1 && (token_is_one_of(keyword[-1], "RIGHT FULL CROSS SEMI ANTI ANY ASOF") ||
                             (joined->outer_by != NULL && !token_is_word(*keyword, "LEFT"))))
        return FALSE;
    condition = route_condition(mender, &route, route.length - 1, joined);
    mender_replace(mender, test->span, condition);
    mender_note(mender, text_of_span(mender, test->span), condition);
    pin_names(mender, test->block, &route, route.length - 1);
    mender_insert(
        mender, keyword[-1].end,
        route_joins(mender, &route, route.length - 1, joined->outer_by ? "LEFT JOIN" : "JOIN"));
    return TRUE;
}
