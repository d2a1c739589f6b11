#include "checks/keys.h"

/* NOLINTBEGIN(misc-no-recursion): each call spends steps, and goes to an inner query. */

#define STEPS_PER_CLOSURE 2000

gboolean
fixed_has(const Fixed *fixed, const Expr *expr)
{
    expr = expr_plain(expr);
    if (!outline_spend(fixed->outline, 1 + fixed->values->len))
        return FALSE;
    if ((expr->inputs & ~fixed->rows) == 0 && !expr->has_aggregate && !expr->has_unknown &&
        !expr->is_window && (expr->kind != EXPR_OTHER || expr->span.first != NULL))
        return TRUE;
    FOR_EACH_POINTER (const Expr, value, fixed->values) {
        if (expr_same(value, expr))
            return TRUE;
    }
    if (expr->first == NULL || expr->is_aggregate || expr->is_window || expr->query != NULL)
        return FALSE;
    FOR_EACH_OPERAND (operand, expr) {
        if (!fixed_has(fixed, operand))
            return FALSE;
    }
    return TRUE;
}

static gboolean
has_column(const Fixed *fixed, const Input *input, const char *name)
{
    FOR_EACH_POINTER (const Expr, value, fixed->values) {
        if (value->input == input && g_ascii_strcasecmp(value->column->name, name) == 0)
            return TRUE;
    }
    return FALSE;
}

static gboolean
has_table_key(const Fixed *fixed, const Input *input)
{
    guint parts = 0;
    guint found = 0;

    outline_spend(fixed->outline, input->table->columns->len);
    FOR_EACH_POINTER (const Column, column, input->table->columns) {
        parts += column->is_primary_key != FALSE;
        found += column->is_primary_key && has_column(fixed, input, column->name);
    }
    FOR_EACH_POINTER (const GPtrArray, key, input->table->unique_keys) {
        if (parts > 0 && found == parts)
            break;
        parts = key->len;
        found = 0;
        FOR_EACH_POINTER (const char, name, key)
            found += has_column(fixed, input, name) != FALSE;
    }
    return parts > 0 && found == parts;
}

static gboolean
has_row(const Fixed *fixed, const Input *input)
{
    g_autoptr(GPtrArray) inner = NULL;

    if (input->query == NULL)
        return input->table != NULL && has_table_key(fixed, input);
    inner = g_ptr_array_new();
    FOR_EACH_POINTER (const Expr, value, fixed->values) {
        if (value->input == input)
            g_ptr_array_add(inner, value->field->value);
    }
    return block_is_unique(fixed->outline, input->query, inner);
}

static gboolean
follow_equalities(Fixed *fixed)
{
    const guint before = fixed->values->len;

    FOR_EACH_ITEM (const Condition, condition, fixed->block->conditions) {
        const Expr *test = condition->test;
        gboolean has_left;

        if (test->kind != EXPR_OPERATOR || !g_str_equal(test->name, "="))
            continue;
        has_left = fixed_has(fixed, test->first);
        if (has_left != fixed_has(fixed, test->last))
            g_ptr_array_add(fixed->values, (Expr *)expr_plain(has_left ? test->last : test->first));
    }
    return fixed->values->len > before;
}

Fixed
fixed_from(Outline *outline, const Block *block, InputSet rows, const GPtrArray *values)
{
    Fixed fixed = {outline, block, rows, g_ptr_array_new()};
    gboolean has_grown = TRUE;

    for (guint i = 0; values != NULL && i < values->len; i++)
        g_ptr_array_add(fixed.values, (Expr *)expr_plain(values->pdata[i]));
    while (has_grown && outline_spend(outline, STEPS_PER_CLOSURE)) {
        has_grown = follow_equalities(&fixed);
        FOR_EACH_POINTER (const Input, input, block->inputs) {
            if ((fixed.rows & input->bit) == 0 && has_row(&fixed, input)) {
                fixed.rows |= input->bit;
                has_grown = TRUE;
            }
        }
    }
    return fixed;
}

void
fixed_clear(Fixed *fixed)
{
    g_clear_pointer(&fixed->values, g_ptr_array_unref);
}

gboolean
fixed_has_all_rows(const Fixed *fixed)
{
    FOR_EACH_POINTER (const Input, input, fixed->block->inputs) {
        if ((fixed->rows & input->bit) == 0)
            return FALSE;
    }
    return TRUE;
}

gboolean
block_is_unique(Outline *outline, const Block *block, const GPtrArray *values)
{
    g_auto(Fixed) fixed = fixed_from(outline, block, 0, values);
    gboolean has_fields = block->is_distinct;
    gboolean has_groups = block->is_aggregated;

    if (block->is_unusual)
        return FALSE;
    FOR_EACH_ITEM (const Field, field, block->fields)
        has_fields = has_fields && fixed_has(&fixed, field->value);
    FOR_EACH_POINTER (const Expr, key, block->groups)
        has_groups = has_groups && fixed_has(&fixed, key);
    return has_fields || has_groups || block_limit(block) == 1 ||
           (block->arms[0] == NULL && fixed_has_all_rows(&fixed));
}

gboolean
table_has_key(const Table *table, const Column *column)
{
    guint parts = 0;

    FOR_EACH_POINTER (const GPtrArray, key, table->unique_keys) {
        if (key->len == 1 && g_ascii_strcasecmp(key->pdata[0], column->name) == 0)
            return TRUE;
    }
    FOR_EACH_POINTER (const Column, other, table->columns)
        parts += other->is_primary_key != FALSE;
    return column->is_primary_key && parts == 1;
}

gboolean
foreign_key_targets(const ForeignKey *key, const Table *target)
{
    return g_ascii_strcasecmp(key->target, target->name) == 0 &&
           (key->target_schema == NULL || names_may_match(key->target_schema, target->schema));
}

gboolean
table_refers_to(const Table *table, const Table *target)
{
    FOR_EACH_POINTER (const ForeignKey, key, table->foreign_keys) {
        if (foreign_key_targets(key, target))
            return TRUE;
    }
    return FALSE;
}

/* NOLINTEND(misc-no-recursion) */
