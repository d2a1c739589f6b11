#include "checks/grain.h"

#define STEPS_PER_QUERY 20000

void
grain_clear(Grain *grain)
{
    g_clear_pointer(&grain->keys, g_ptr_array_unref);
    g_clear_pointer(&grain->guesses, g_ptr_array_unref);
}

gboolean
grain_has_key(const Table *table)
{
    FOR_EACH_POINTER (const Column, column, table->columns) {
        if (column->is_primary_key)
            return TRUE;
    }
    return FALSE;
}

gboolean
column_may_be_key(const Table *table, const Column *column)
{
    return table_has_key(table, column) ||
           (!grain_has_key(table) && column == table->columns->pdata[0] &&
            table->foreign_keys->len == 0);
}

static gboolean
add_table_keys(Checker *checker, const Input *input, GPtrArray *keys, Grain *grain)
{
    const Table *table = input->table;
    const guint before = keys->len;

    FOR_EACH_POINTER (const Column, column, table->columns) {
        if (column->is_primary_key && column->hidden_source != NULL)
            return FALSE;
        if (column->is_primary_key)
            g_ptr_array_add(keys, (char *)sql_of_column(checker, input, column->name));
    }
    if (keys->len > before || table->columns->len == 0)
        return keys->len > before;
    if (checker->traits->row_id != NULL && table->kind == TABLE_STORED) {
        g_ptr_array_add(keys, (char *)sql_of_column(checker, input, checker->traits->row_id));
        return TRUE;
    }
    g_ptr_array_add(grain->guesses, (Table *)table);
    g_ptr_array_add(
        keys, (char *)sql_of_column(checker, input, ((Column *)table->columns->pdata[0])->name));
    return ((Column *)table->columns->pdata[0])->hidden_source == NULL;
}

/* Of a query that groups its rows, or keeps distinct ones. */
static gboolean
add_field_keys(Checker *checker, const Input *input, GPtrArray *keys)
{
    g_autoptr(GPtrArray) values = g_ptr_array_new();

    FOR_EACH_ITEM (const Field, field, input->fields) {
        if (field->name == NULL || (field->value->has_aggregate && input->query->groups->len > 0))
            continue;
        g_ptr_array_add(values, field->value);
        g_ptr_array_add(keys, (char *)sql_of_column(checker, input, field->name));
    }
    return values->len > 0 && block_is_unique(checker->outline, input->query, values);
}

static gboolean
is_in_foreign_key(const Table *table, const Column *column)
{
    FOR_EACH_POINTER (const ForeignKey, key, table->foreign_keys) {
        if (g_ptr_array_find_with_equal_func(key->columns, column->name, g_str_equal, NULL))
            return TRUE;
    }
    return FALSE;
}

/* Whether it meets a fixed row by a foreign key, and so may have several rows for it. That row is
 * its parent, or another child of the same parent. */
static gboolean
is_child(const Fixed *fixed, const Input *input)
{
    FOR_EACH_ITEM (const Condition, condition, fixed->block->conditions) {
        const Expr *test = condition->test;
        const Expr *own;
        const Expr *other;

        if (!expr_is(test, "=") || (test->first->input != input && test->last->input != input))
            continue;
        own = test->first->input == input ? test->first : test->last;
        other = own == test->first ? test->last : test->first;
        if (input->table == NULL || other->column == NULL || (other->inputs & fixed->rows) == 0)
            continue;
        if ((own->column != NULL && is_in_foreign_key(input->table, own->column)) ||
            (table_has_key(other->input->table, other->column) &&
             table_refers_to(input->table, other->input->table)))
            return TRUE;
    }
    return FALSE;
}

/* NULL for none. */
static const char *
name_repeaters(const Fixed *fixed, gboolean only_children)
{
    const char *names = NULL;

    FOR_EACH_POINTER (const Input, input, fixed->block->inputs) {
        if ((fixed->rows & input->bit) == 0 && (!only_children || is_child(fixed, input)))
            names = names ? outline_printf(fixed->outline, "%s and %s", names, input->title)
                          : input->title;
    }
    return names;
}

static void
blame(const Fixed *fixed, const Input *measured, Grain *grain)
{
    const char *children = name_repeaters(fixed, TRUE);

    grain->measured = measured;
    grain->has_children = children != NULL;
    grain->repeaters = children ? children : name_repeaters(fixed, FALSE);
}

/* NOLINTBEGIN(misc-no-recursion): each call spends steps, and goes to an inner query. */

void
grain_find_values(const Expr *expr, GPtrArray *columns)
{
    expr = expr_plain(expr);
    if (expr->is_condition || expr->query != NULL ||
        (expr->kind == EXPR_OPERATOR && !expr_is(expr, "+ - * /")))
        return;
    if (expr->kind == EXPR_COLUMN && expr->inputs != 0)
        g_ptr_array_add(columns, (Expr *)expr);
    FOR_EACH_OPERAND (operand, expr)
        grain_find_values(operand, columns);
}

static gboolean add_keys(Checker *checker, const Block *block, const GPtrArray *columns,
                         GPtrArray *keys, Grain *grain);

static gboolean
passes_rows_on(const Block *query)
{
    return !query->is_aggregated && !query->is_distinct && !query->is_unusual &&
           query->arms[0] == NULL;
}

static gboolean
add_inner_keys(Checker *checker, const Input *input, const GPtrArray *columns, GPtrArray *keys,
               Grain *grain)
{
    g_autoptr(GPtrArray) inner_columns = g_ptr_array_new();
    g_autoptr(GPtrArray) inner_keys = g_ptr_array_new();

    FOR_EACH_POINTER (const Expr, column, columns) {
        if (column->input == input)
            grain_find_values(column->field->value, inner_columns);
    }
    if (!add_keys(checker, input->query, inner_columns, inner_keys, grain))
        return FALSE;
    FOR_EACH_POINTER (const char, key, inner_keys) {
        const char *name = outline_printf(checker->outline, "askdb_key%u", checker->edits->len);

        edit_append(checker, input->query->list_last,
                    outline_printf(checker->outline, ", %s AS %s", key, name));
        g_ptr_array_add(keys, (char *)sql_of_column(checker, input, name));
    }
    return TRUE;
}

static gboolean
add_keys(Checker *checker, const Block *block, const GPtrArray *columns, GPtrArray *keys,
         Grain *grain)
{
    g_auto(Fixed) fixed = {0};
    InputSet measured = 0;

    FOR_EACH_POINTER (const Expr, column, columns)
        measured |= column->inputs;
    if (measured == 0 || !outline_spend(checker->outline, STEPS_PER_QUERY))
        return FALSE;
    fixed = fixed_from(checker->outline, block, measured, block->groups);
    FOR_EACH_POINTER (const Input, input, block->inputs) {
        if ((input->bit & measured) == 0)
            continue;
        if (!(input->table != NULL           ? add_table_keys(checker, input, keys, grain)
              : passes_rows_on(input->query) ? add_inner_keys(checker, input, columns, keys, grain)
                                             : add_field_keys(checker, input, keys)))
            return FALSE;
        if (grain->repeaters == NULL)
            blame(&fixed, input, grain);
    }
    return TRUE;
}

/* NOLINTEND(misc-no-recursion) */

gboolean
grain_of_values(Checker *checker, const Block *block, const GPtrArray *columns, Grain *grain)
{
    *grain = (Grain){g_ptr_array_new(), g_ptr_array_new()};
    if (block->inputs->len == 1 && ((Input *)block->inputs->pdata[0])->query == NULL)
        return FALSE;
    return add_keys(checker, block, columns, grain->keys, grain) && grain->repeaters != NULL;
}

gboolean
grain_of_input(Checker *checker, const Input *input, Grain *grain)
{
    g_auto(Fixed) fixed =
        fixed_from(checker->outline, input->block, input->bit, input->block->groups);

    *grain = (Grain){g_ptr_array_new(), g_ptr_array_new()};
    blame(&fixed, input, grain);
    return grain->repeaters != NULL && add_table_keys(checker, input, grain->keys, grain);
}

gboolean
grain_is_sure(Checker *checker, const Grain *grain)
{
    FOR_EACH_POINTER (const Table, table, grain->guesses) {
        const AskdbQuery *counts =
            probe_tables(checker, "SELECT count(*), count(DISTINCT %s) FROM %s",
                         sql_of_name(checker, ((Column *)table->columns->pdata[0])->name),
                         sql_of_table(checker, table));

        if (counts == NULL || rows_number(counts, 0) != rows_number(counts, 1))
            return FALSE;
    }
    return TRUE;
}
