/* showing.c: show what the question asks for, by name, and once. */
#include "checks/keys.h"
#include "fit/subject.h"

static gboolean
is_shown_or_tested(const Outline *outline, const Link *link)
{
    g_autoptr(GPtrArray) wanted = own_roots_of(link->table, link->column);

    FOR_EACH_POINTER (const Expr, expr, outline->exprs) {
        g_autoptr(GPtrArray) roots = NULL;

        if (expr->column == NULL || expr->clause == CLAUSE_ON || expr->clause == CLAUSE_GROUP ||
            expr->clause == CLAUSE_ORDER || expr_is(expr->parent, "count"))
            continue;
        roots = own_roots_of(expr->input->table, expr->column);
        if (expr->column == link->column ||
            (roots->len == wanted->len && roots->len > 0 && has_root(roots, wanted->pdata[0]) &&
             has_root(roots, wanted->pdata[wanted->len - 1])))
            return TRUE;
    }
    return FALSE;
}

/* The input of @table, if a plain column of it is shown. */
static const Input *
find_shown_input(const Block *block, const Table *table)
{
    FOR_EACH_ITEM (const Field, field, block->fields) {
        if (field->value->column != NULL && field->value->input->table == table)
            return field->value->input;
    }
    return NULL;
}

/* FALSE unless a plain column can be shown too. */
static gboolean
takes_column(const Block *block)
{
    return is_plain_block(block) && (!block->is_aggregated || last_group_key(block) != NULL);
}

static void
add_group_key(Mender *mender, const Block *block, const char *column)
{
    if (last_group_key(block) != NULL)
        mender_insert(mender, last_group_key(block)->span.last->end,
                      outline_printf(mender->outline, ", %s", column));
}

static gboolean
add_field(const Fit *fit, Mender *mender, const Link *link)
{
    const Block *top = mender->outline->top;
    g_autoptr(GPtrArray) roots = own_roots_of(link->table, link->column);
    const Input *input = find_shown_input(top, link->table);
    const char *column;

    if (input == NULL || count_mentioned(fit, roots, TRUE) < roots->len ||
        is_shown_or_tested(mender->outline, link))
        return FALSE;
    /* Only a key is sure not to be meant for a sum. */
    if (!link->column->is_primary_key &&
        (top->is_aggregated ||
         phrasing_shows(fit->phrasing, "average|mean|total|sum|many|" SUPERLATIVES)))
        return FALSE;
    column = text_of_column(mender, input, link->column->name);
    mender_correct(
        mender, (Span){top->span.first, top->list_last}, (Span){top->list_last, top->list_last},
        outline_printf(mender->outline, "%s, %s",
                       text_of_span(mender, (Span){top->list_last, top->list_last}), column));
    add_group_key(mender, top, column);
    return TRUE;
}

/* "The name and the id", where the statement gives the name. */
void
add_missing_field(const Fit *fit, Mender *mender)
{
    const Block *top = mender->outline->top;

    /* In "Who reports to Ana?", the verb names a column and asks for none. */
    if (phrasing_has_at(fit->phrasing, 0, "who") && fit->phrasing->least_items < 2)
        return;
    if (!takes_column(top) || count_asked_fields(fit, top) >= fit->phrasing->least_items)
        return;
    FOR_EACH_ITEM (const Link, link, fit->columns) {
        if (link->is_whole && add_field(fit, mender, link))
            return;
    }
    /* Every table has an id, so the word is linked to none. */
    FOR_EACH_POINTER (const Input, input, top->inputs) {
        if (sole_key(input->table) != NULL &&
            add_field(fit, mender, &(Link){input->table, sole_key(input->table)}))
            return;
    }
}

/* Its one column that is called name or title, with or without the table's own name. Beside a
 * last name, a title is a job's. */
static const Column *
find_label(const Table *table)
{
    const Column *label = NULL;
    guint count = 0;

    FOR_EACH_POINTER (const Column, column, table->columns) {
        g_autoptr(GPtrArray) roots = own_roots_of(table, column);

        if (has_root(roots, "last") && has_root(roots, "name"))
            return NULL;
        if (roots->len == 1 && list_has("name titl", roots->pdata[0]) &&
            column->hidden_source == NULL) {
            label = column;
            count++;
        }
    }
    return count == 1 ? label : NULL;
}

/* The input of which @field picks a row. */
static const Input *
find_identified(const Block *block, const Expr *field)
{
    const ForeignKey *reference = find_reference(field);

    FOR_EACH_POINTER (const Input, input, block->inputs) {
        if (reference ? foreign_key_targets(reference, input->table)
                      : input == field->input && field->column == sole_key(input->table))
            return input;
    }
    return NULL;
}

static gboolean
names_whole_column(const Fit *fit, const Column *column)
{
    g_autoptr(GPtrArray) roots = roots_of(column->name);

    return count_mentioned(fit, roots, FALSE) == roots->len;
}

/* "For each shop" wants the shop's name, and not its number. */
void
show_name_for_key(const Fit *fit, Mender *mender)
{
    const Block *top = mender->outline->top;
    const Expr *key = NULL;
    const Input *input;
    const char *label;

    if (!takes_column(top) || top->is_distinct ||
        phrasing_has(fit->phrasing, "id|ids|identifier|identifiers|key|keys|code|codes"))
        return;
    FOR_EACH_ITEM (const Field, field, top->fields) {
        if (field->value->has_aggregate)
            continue;
        if (key != NULL || field->has_alias || field->value->column == NULL ||
            field->value->token == NULL)
            return;
        key = field->value;
    }
    input = key ? find_identified(top, key) : NULL;
    if (input == NULL || find_label(input->table) == NULL || names_whole_column(fit, key->column) ||
        (inputs_fixed_by(mender->outline, top, key->input->bit) & input->bit) == 0)
        return;
    label = text_of_column(mender, input, find_label(input->table)->name);
    mender_correct(mender, key->span, key->span, label);
    /* GROUP BY 1 would now merge namesakes. */
    if (top->groups->len > 0)
        spell_out_aliases(mender, top);
    add_group_key(mender, top, label);
}

/* Two orders with one total are still two. */
static gboolean
is_identifying(const Outline *outline, const Expr *field)
{
    return type_class(outline->traits, field->column->type) == TYPE_TEXT ||
           table_has_key(field->input->table, field->column) || find_reference(field) != NULL;
}

/* "Which customers bought tea" lists none of them once for each purchase. */
void
show_each_once(const Fit *fit, Mender *mender)
{
    const Block *top = mender->outline->top;
    const InputSet shown = shown_inputs(top);
    gboolean names_row = FALSE;

    if (!is_plain_block(top) || top->is_aggregated || top->is_distinct || top->order->len > 0 ||
        top->limit != NULL || shown == 0 || (shown & (shown - 1)) != 0 ||
        phrasing_has(fit->phrasing, "each|every|per") ||
        fixes_all_inputs(mender->outline, top, shown))
        return;
    FOR_EACH_ITEM (const Field, field, top->fields) {
        if (field->value->column == NULL || field->value->token == NULL)
            return;
        names_row |= is_identifying(mender->outline, field->value);
    }
    if (names_row)
        make_distinct(mender, top);
}
