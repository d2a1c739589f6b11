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
    FOR_EACH_POINTER(const Expr, expr, mender->outline->exprs)
    {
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

/* COUNT(*) could then mean the rows of either table. */
static gboolean
counts_all_rows(const Block *block)
{
    FOR_EACH_ITEM(const Field, field, block->fields)
    {
        if (expr_is(field->value, "count") && field->value->first == NULL)
            return block->groups->len == 0;
    }
    return FALSE;
}

/* Showing a parent's column must not lose the rows that have no parent. */
static gboolean
must_keep_rows(const Block *block, const Route *route)
{
    const Table *child = route->start->table;
    gboolean may_lack_parent = route->start->outer_by != NULL;

    if (block->where != NULL && block->where->has_unknown)
        return FALSE;
    for (guint i = 0; i < route->length && !repeats_rows(route); child = route->hops[i++].to) {
        const Column *key = table_find_column(child, route->hops[i].key->columns->pdata[0]);

        may_lack_parent |= key == NULL || key->profile.nulls > 0 || key->profile.rows == 0 ||
                           child->coverage.has_more;
    }
    return may_lack_parent;
}

gboolean
mend_by_joining(Mender *mender, const Expr *column, const Route *route)
{
    const Block *block = column->block;

    if (block->from.first == NULL || block->is_unusual || has_bare_star(block) ||
        (repeats_rows(route) && counts_all_rows(block)))
        return FALSE;
    pin_names(mender, block, route, route->length);
    mender_insert(mender, block->from.last->end,
                  route_joins(mender, route, route->length,
                              must_keep_rows(block, route) ? "LEFT JOIN" : "JOIN"));
    return TRUE;
}

gboolean
is_join_condition(const Expr *test)
{
    return test != NULL && test->clause == CLAUSE_ON && expr_is(test, "=") &&
           test->first->kind == EXPR_COLUMN && test->last->kind == EXPR_COLUMN;
}

/* The input whose ON holds @test. */
static const Input *
find_joined(const Expr *test)
{
    const Input *joined = NULL;

    FOR_EACH_POINTER(const Input, input, test->block->inputs)
    {
        if (input->span.first != NULL && input->span.first < test->span.first)
            joined = input;
    }
    return joined;
}

static gboolean
is_table(const Table *table, const void *wanted)
{
    return table == wanted;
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
    if (route.length > 1 && joined->outer_by != NULL && !token_is_word(*keyword, "LEFT"))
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
