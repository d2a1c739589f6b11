/* bind_names.c: what a column's name means where it stands. */
#include "checks/bind.h"

/* Case is ignored, until there is a match to improve on. */
static gboolean
is_better(const char *name, const char *wanted, gboolean has_match)
{
    return name != NULL && (*name | 0x20) == (*wanted | 0x20) &&
           (has_match ? strcmp(name, wanted) : g_ascii_strcasecmp(name, wanted)) == 0;
}

static const Field *
find_field(const GArray *fields, const char *name)
{
    const Field *match = NULL;

    FOR_EACH_ITEM (const Field, field, fields) {
        if (is_better(field->name, name, match != NULL) &&
            (match == NULL || !g_str_equal(match->name, name)))
            match = field;
    }
    return match;
}

static void
attach(Expr *expr, const Input *input)
{
    expr->input = input;
    if (input->block == expr->block)
        expr->inputs = input->bit;
    for (Block *block = expr->block; block != input->block; block = block->outer) {
        block->is_correlated = TRUE;
        block->outer_inputs |= block->outer == input->block ? input->bit : 0;
    }
}

static gboolean
find_in_input(Outline *outline, Expr *expr, const Input *input)
{
    if (input->table != NULL && outline_spend(outline, input->table->columns->len)) {
        FOR_EACH_POINTER (const Column, column, input->table->columns) {
            if (is_better(column->name, expr->name, expr->column != NULL))
                expr->column = column;
        }
    } else if (input->fields != NULL && outline_spend(outline, input->fields->len)) {
        expr->field = find_field(input->fields, expr->name);
    }
    if (expr->column != NULL || expr->field != NULL)
        attach(expr, input);
    return expr->input != NULL;
}

static void
become_alias(Expr *expr, const Field *field)
{
    expr->kind = EXPR_ALIAS;
    expr->field = field;
    expr->input = NULL;
    expr->column = NULL;
    expr->inputs = field->value->inputs;
    expr->has_aggregate = field->value->has_aggregate;
    expr->has_unknown = field->value->has_unknown;
}

/* TRUE when the search ends in @block, with or without a meaning. */
static gboolean
find_in_block(Site site, Expr *expr, const Block *block, const char *qualifier)
{
    const Field *field;

    FOR_EACH_POINTER (const Input, input, block->inputs) {
        if (qualifier != NULL && g_ascii_strcasecmp(input->name, qualifier) != 0)
            continue;
        if (find_in_input(site.outline, expr, input) || qualifier != NULL)
            return TRUE;
    }
    if (qualifier != NULL || block->has_unknown)
        return qualifier == NULL;
    /* While its list is read, its fields still move. */
    field = block == site.block && site.clause > CLAUSE_ON ? find_field(block->fields, expr->name)
                                                           : NULL;
    if (field != NULL)
        become_alias(expr, field);
    return field != NULL;
}

static gboolean
is_read_as_text(Outline *outline, const Expr *expr)
{
    if (!outline->traits->takes_names_as_text || expr->token == NULL ||
        *expr->token->start != '"' ||
        list_has(outline->tokens->dialect->rules->key_aliases, name_key(expr->name, -1).text))
        return FALSE;
    /* SQLite also finds aliases from ON, and from subqueries. */
    for (const Token *at = outline->tokens->first; at->kind != TOKEN_END; at++) {
        if (expr->clause != CLAUSE_SELECT && token_is_word(*at, "AS") &&
            (expr->clause == CLAUSE_ON || expr->block->outer != NULL) && token_is_name(at[1]) &&
            g_str_equal(token_key(at[1]).text, name_key(expr->name, -1).text))
            return FALSE;
    }
    return outline_spend(outline, outline->tokens->count);
}

void
bind_column(Site site, Expr *expr, const Node *names)
{
    const char *qualifier = node_name_part(names, 1);
    const Block *block = site.block;

    if (node_name_part(names, 0) == NULL)
        return;
    expr->kind = EXPR_COLUMN;
    expr->name = node_name_part(names, 0);
    while (block != NULL && !find_in_block(site, expr, block, qualifier))
        block = block->outer;
    if (block == NULL && qualifier == NULL && is_read_as_text(site.outline, expr)) {
        expr->kind = EXPR_STRING;
        expr->is_quoted = TRUE;
    }
    expr->has_unknown |= expr->kind == EXPR_COLUMN && expr->input == NULL;
}

void
bind_field_key(Expr *key)
{
    const GArray *fields = key->block->fields;
    const gint64 number = key->kind == EXPR_NUMBER ? g_ascii_strtoll(key->name, NULL, 10) : 0;
    /* In GROUP BY, a column comes before a field of the same name. */
    const gboolean is_bare = key->kind == EXPR_COLUMN && key->clause == CLAUSE_ORDER &&
                             key->token != NULL && span_name_end(key->token) == key->token;
    const Field *field = is_bare ? find_field(fields, key->name) : NULL;

    if (number >= 1 && number <= fields->len && !key->block->lacks_fields)
        field = &g_array_index(fields, Field, number - 1);
    else
        key->has_unknown |= key->kind == EXPR_NUMBER;
    if (field != NULL)
        become_alias(key, field);
}

GPtrArray *
bind_all_columns(Site site, const Input *input)
{
    const guint count = input->table    ? input->table->columns->len
                        : input->fields ? input->fields->len
                                        : 0;
    GPtrArray *columns = g_ptr_array_sized_new(count);

    for (guint i = 0; i < count && outline_spend(site.outline, 1); i++) {
        const Column *column = input->table ? input->table->columns->pdata[i] : NULL;
        const Field *field = column ? NULL : &g_array_index(input->fields, Field, i);
        const char *name = column ? column->name : field->name;
        Expr *expr;

        if (column != NULL && column->is_outside_star)
            continue;
        expr = expr_new(site, EXPR_COLUMN, name ? name : "");
        expr->column = column;
        expr->field = field;
        attach(expr, input);
        g_ptr_array_add(columns, expr);
    }
    return columns;
}

Expr *
bind_named_column(Site site, InputSet among, const char *name)
{
    Expr *expr = expr_new(site, EXPR_COLUMN, name);

    FOR_EACH_POINTER (const Input, input, site.block->inputs) {
        if ((input->bit & among) != 0 && find_in_input(site.outline, expr, input))
            return expr;
    }
    return NULL;
}
