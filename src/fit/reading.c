#include "catalog/profile.h"
#include "checks/keys.h"
#include "fit/subject.h"

gboolean
is_plain_block(const Block *block)
{
    FOR_EACH_POINTER (const Input, input, block->inputs) {
        if (input->table == NULL || input->span.first == NULL)
            return FALSE;
    }
    return block->arms[0] == NULL && block->inputs->len > 0 && !block->is_unusual &&
           !block->lacks_fields && block->merged->len == 0 && block->named_queries->len == 0;
}

InputSet
shown_inputs(const Block *block)
{
    InputSet inputs = 0;

    FOR_EACH_ITEM (const Field, field, block->fields)
        inputs |= field->value->inputs;
    return inputs;
}

InputSet
inputs_fixed_by(Outline *outline, const Block *block, InputSet rows)
{
    g_auto(Fixed) fixed = fixed_from(outline, block, rows, NULL);

    return fixed.rows;
}

gboolean
fixes_all_inputs(Outline *outline, const Block *block, InputSet rows)
{
    g_auto(Fixed) fixed = fixed_from(outline, block, rows, NULL);

    return fixed_has_all_rows(&fixed);
}

const Column *
sole_key(const Table *table)
{
    FOR_EACH_POINTER (const Column, column, table->columns) {
        if (column->is_primary_key)
            return table_has_key(table, column) && column->hidden_source == NULL ? column : NULL;
    }
    return NULL;
}

const ForeignKey *
find_reference(const Expr *column)
{
    FOR_EACH_POINTER (const ForeignKey, key, column->input->table->foreign_keys) {
        if (key->columns->len == 1 && names_may_match(key->columns->pdata[0], column->column->name))
            return key;
    }
    return NULL;
}

const Expr *
find_membership(const Outline *outline, const Block *block)
{
    FOR_EACH_POINTER (const Expr, expr, outline->exprs) {
        if (expr->query == block && (expr_is(expr, "in") || expr_is_named(expr, "not in")))
            return expr;
    }
    return NULL;
}

gboolean
has_token(const Outline *outline, const char *words)
{
    for (const Token *at = outline->tokens->first; at->kind != TOKEN_END; at++) {
        g_autofree char *text = g_ascii_strup(at->start, at->end - at->start);

        if (list_has(words, text))
            return TRUE;
    }
    return FALSE;
}

gboolean
surely_lacks(const Column *column, const char *text)
{
    return column->profile.is_complete && !profile_has_value(&column->profile, text);
}
