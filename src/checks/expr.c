#include "checks/expr.h"

/* NOLINTBEGIN(misc-no-recursion): the tree's depth is limited. */

static gboolean
has_own_name(const Expr *expr)
{
    return expr != NULL &&
           (expr->kind == EXPR_OPERATOR || expr->kind == EXPR_CALL || expr->kind == EXPR_SUBQUERY);
}

gboolean
expr_is(const Expr *expr, const char *names)
{
    return has_own_name(expr) && list_has(names, expr->name);
}

gboolean
expr_is_named(const Expr *expr, const char *name)
{
    return has_own_name(expr) && g_str_equal(expr->name, name);
}

const Expr *
expr_plain(const Expr *expr)
{
    return expr != NULL && expr->kind == EXPR_ALIAS ? expr->field->value : expr;
}

const Expr *
expr_origin(const Expr *expr)
{
    while (expr != NULL && expr->field != NULL)
        expr = expr->field->value;
    return expr;
}

const Expr *
expr_stored(const Expr *expr)
{
    const Expr *origin = expr_origin(expr);

    return origin && origin->column && origin->column->hidden_source == NULL ? origin : NULL;
}

gboolean
expr_same(const Expr *first, const Expr *second)
{
    first = expr_plain(first);
    second = expr_plain(second);
    if (first == second)
        return TRUE;
    if (first->kind != second->kind || first->input != second->input ||
        first->column != second->column || first->field != second->field ||
        first->query != second->query || first->is_distinct != second->is_distinct ||
        (first->input == NULL && !g_str_equal(first->name, second->name)) ||
        (first->kind == EXPR_OTHER && first->first == NULL))
        return FALSE;
    for (first = first->first, second = second->first; first != NULL && second != NULL;
         first = first->next, second = second->next) {
        if (!expr_same(first, second))
            return FALSE;
    }
    return first == second;
}

gboolean
expr_is_within(const Expr *expr, const Expr *ancestor)
{
    while (expr != NULL && expr != ancestor)
        expr = expr->parent;
    return expr != NULL;
}

gboolean
expr_is_in_aggregate(const Expr *expr)
{
    do
        expr = expr->parent;
    while (expr != NULL && !expr->is_aggregate);
    return expr != NULL;
}

const Expr *
expr_sibling(const Expr *expr)
{
    const Expr *parent = expr->parent;

    if (parent == NULL || parent->first->next != parent->last)
        return NULL;
    return expr == parent->first ? parent->last : parent->first;
}

const Condition *
expr_condition(const Expr *expr)
{
    if (expr->clause != CLAUSE_ON && expr->clause != CLAUSE_WHERE)
        return NULL;
    FOR_EACH_ITEM (const Condition, condition, expr->block->conditions) {
        if (expr_is_within(expr, condition->test))
            return condition;
    }
    return NULL;
}

gboolean
expr_is_ordered(const Expr *expr)
{
    const Expr *parent = expr->parent;

    if (parent == NULL)
        return expr->clause == CLAUSE_ORDER;
    return expr_is(parent, "sort") || (expr_is(parent, "min max") && expr == parent->first &&
                                       (parent->is_aggregate || parent->is_window));
}

static const char *
mirrored(const char *relation)
{
    if (*relation == '=' || g_str_equal(relation, "<>"))
        return relation;
    return *relation == '<' ? (relation[1] ? ">=" : ">") : (relation[1] ? "<=" : "<");
}

static gboolean
is_conversion(const Expr *expr)
{
    return expr != NULL &&
           (expr->kind == EXPR_CAST || (expr_is(expr, "date todate") && expr->first == expr->last));
}

gboolean
expr_comparison(const Expr *literal, Comparison *comparison)
{
    const Expr *side = is_conversion(literal->parent) ? literal->parent : literal;
    const Expr *test = side->parent;
    const char *relation = NULL;

    if ((literal->kind != EXPR_STRING && literal->kind != EXPR_NUMBER) || test == NULL ||
        test->kind != EXPR_OPERATOR || test->first == test->last)
        return FALSE;
    if (expr_is(test, COMPARISONS))
        relation = side == test->first ? mirrored(test->name) : test->name;
    else if (side == test->first)
        return FALSE;
    else if (expr_is(test, "in") || expr_is_named(test, "not in"))
        relation = *test->name == 'i' ? "=" : "<>";
    else if (expr_is(test, "between") || expr_is_named(test, "not between"))
        relation = side == test->last ? "<=" : ">=";
    else if (expr_is(test, "like"))
        relation = "like";
    *comparison =
        (Comparison){test, side == test->first ? test->last : test->first, literal, relation};
    return relation != NULL;
}

static gboolean
is_filtered(const Expr *expr)
{
    FOR_EACH_ITEM (const Condition, condition, expr->block->conditions) {
        const Expr *test = condition->test;

        if ((condition->filtered & expr->inputs) != 0 && test->first != NULL &&
            (expr_is(test, COMPARISONS " in like between") || expr_is_named(test, "is not null")) &&
            (expr_same(test->first, expr) ||
             (expr_is(test, COMPARISONS) && expr_same(test->last, expr))))
            return TRUE;
    }
    return FALSE;
}

/* Only a column of text knows that its table ended. */
static gboolean
was_read_whole(const Table *table, const Column *column)
{
    FOR_EACH_POINTER (const Column, other, table->columns) {
        if (other->profile.is_complete)
            return column->profile.rows > 0;
    }
    return FALSE;
}

gboolean
expr_is_never_null(const Expr *expr)
{
    const Column *column;

    expr = expr_plain(expr);
    column = expr->column;
    if (expr->kind == EXPR_STRING || expr->kind == EXPR_NUMBER || expr_is(expr, "count") ||
        is_filtered(expr))
        return TRUE;
    if (expr_is(expr, "coalesce ifnull") && expr->last != NULL)
        return expr_is_never_null(expr->last);
    if (expr_is(expr, "sum avg min max") && expr->first != NULL && expr->first == expr->last)
        return expr->block->groups->len > 0 && expr_is_never_null(expr->first);
    if (expr->input == NULL || expr->input->outer_by != NULL)
        return FALSE;
    if (column == NULL)
        return expr_is_never_null(expr->field->value);
    return column->is_primary_key ||
           (column->profile.nulls == 0 && was_read_whole(expr->input->table, column));
}

int
block_find_field(const Block *block, const Expr *expr)
{
    for (guint i = 0; i < block->fields->len; i++) {
        if (expr_same(g_array_index(block->fields, Field, i).value, expr))
            return (int)i;
    }
    return -1;
}

gint64
block_limit(const Block *block)
{
    return block->limit != NULL && block->limit->kind == EXPR_NUMBER
               ? MAX(g_ascii_strtoll(block->limit->name, NULL, 10), 0)
               : 0;
}

TypeClass
type_class(const Traits *traits, const char *type)
{
    static const struct {
        const char *part;
        TypeClass class;
    } PARTS[] = {
        {"[", TYPE_OTHER},
        {"array(", TYPE_OTHER},
        {"map(", TYPE_OTHER},
        {"tuple(", TYPE_OTHER},
        {"range", TYPE_OTHER},
        {"enum", TYPE_OTHER},
        {"set(", TYPE_OTHER},
        {"interval", TYPE_OTHER},
        {"point", TYPE_OTHER},
        {"int", TYPE_INTEGER},
        {"char", TYPE_TEXT},
        {"text", TYPE_TEXT},
        {"clob", TYPE_TEXT},
        {"string", TYPE_TEXT},
        {"timestamp", TYPE_TIMESTAMP},
        {"datetime", TYPE_TIMESTAMP},
        {"date", TYPE_DATE},
        {"real", TYPE_OTHER},
        {"floa", TYPE_OTHER},
        {"doub", TYPE_OTHER},
        {"blob", TYPE_OTHER},
    };
    g_autofree char *lower = g_ascii_strdown(type, -1);

    for (size_t i = 0; i < G_N_ELEMENTS(PARTS); i++) {
        if (strstr(lower, PARTS[i].part) != NULL)
            return PARTS[i].class;
    }
    return traits->has_loose_types ? TYPE_LOOSE : TYPE_OTHER;
}

/* NOLINTEND(misc-no-recursion) */
