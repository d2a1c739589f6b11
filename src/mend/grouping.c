/* grouping.c: an aggregate in WHERE, or in ORDER BY without groups, can only mean groups of the
 * columns that are shown. */
#include "mend/mender.h"

const Expr *
last_group_key(const Block *block)
{
    const Expr *key = block->groups->len > 0 ? block->groups->pdata[block->groups->len - 1] : NULL;

    return key != NULL && key->span.last != NULL ? key : NULL;
}

/* NULL unless each field is an aggregate or a column, and one is a column. */
static const char *
write_group_by(Mender *mender, const Block *block)
{
    g_autoptr(GString) text = g_string_new(NULL);

    FOR_EACH_ITEM (const Field, field, block->fields) {
        if (field->value->has_aggregate)
            continue;
        if (field->value->column == NULL || field->value->token == NULL)
            return NULL;
        g_string_append_printf(text, "%s%s", text->len > 0 ? ", " : "GROUP BY ",
                               text_of_span(mender, field->value->span));
    }
    return text->len > 0 ? outline_printf(mender->outline, "%s", text->str) : NULL;
}

/* price > AVG(price) means the average of all rows, which takes a subquery. */
static gboolean
reads_single_rows(const Outline *outline, const Expr *test)
{
    FOR_EACH_POINTER (const Expr, expr, outline->exprs) {
        if (expr->kind == EXPR_COLUMN && expr->block == test->block && expr_is_within(expr, test) &&
            !expr_is_in_aggregate(expr))
            return TRUE;
    }
    return FALSE;
}

/* FALSE where one condition is about both rows and groups. */
static gboolean
split_where(Mender *mender, const Block *block, GString *where, GString *having)
{
    FOR_EACH_ITEM (const Condition, condition, block->conditions) {
        const Expr *test = condition->test;
        GString *clause = test->has_aggregate ? having : where;

        if (test->clause != CLAUSE_WHERE)
            continue;
        if (test->span.first == NULL ||
            (test->has_aggregate && reads_single_rows(mender->outline, test)))
            return FALSE;
        g_string_append(clause, clause->len > 0 ? " AND " : clause == where ? "WHERE " : "HAVING ");
        g_string_append(clause, text_of_span(mender, test->span));
    }
    return TRUE;
}

static gboolean
move_to_having(Mender *mender, const Block *block)
{
    const Span whole = {block->where->span.first - 1, block->where->span.last};
    const Expr *last_key = last_group_key(block);
    const char *groups = last_key ? "" : write_group_by(mender, block);
    g_autoptr(GString) where = g_string_new(NULL);
    g_autoptr(GString) having = g_string_new(NULL);
    const char *text;

    if (groups == NULL || block->having != NULL || !token_is_word(*whole.first, "WHERE") ||
        (last_key == NULL && block->groups->len > 0) || !split_where(mender, block, where, having))
        return FALSE;
    text = outline_printf(mender->outline, "%s %s", groups, having->str);
    mender_note(mender, text_of_span(mender, whole), text + (last_key != NULL));
    if (last_key != NULL)
        mender_insert(mender, last_key->span.last->end, text);
    mender_replace(mender, whole,
                   outline_printf(mender->outline, "%s%s%s", where->str,
                                  where->len > 0 && !last_key ? " " : "", last_key ? "" : text));
    return TRUE;
}

static gboolean
group_for_order(Mender *mender, const Block *block)
{
    const Expr *key = g_array_index(block->order, SortKey, 0).value;
    const Token *last = block->where ? block->where->span.last : block->from.last;
    const char *groups = write_group_by(mender, block);
    const char *written;

    FOR_EACH_ITEM (const Field, field, block->fields) {
        if (field->value->has_aggregate)
            return FALSE;
    }
    if (!key->has_aggregate || key->span.first == NULL || groups == NULL || last == NULL ||
        block->having != NULL)
        return FALSE;
    written = outline_printf(mender->outline, "ORDER BY %s", text_of_span(mender, key->span));
    mender_insert(mender, last->end, outline_printf(mender->outline, " %s", groups));
    mender_note(mender, written, outline_printf(mender->outline, "%s %s", groups, written));
    return TRUE;
}

gboolean
mend_grouping(Mender *mender, const Block *block)
{
    if (block->arms[0] != NULL || block->is_unusual || block->lacks_fields)
        return FALSE;
    if (block->where != NULL && block->where->has_aggregate)
        return block->where->span.first != NULL && move_to_having(mender, block);
    return block->groups->len == 0 && block->order->len > 0 && group_for_order(mender, block);
}
