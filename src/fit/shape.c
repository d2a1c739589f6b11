/* shape.c: drop the fields that were not asked for. */
#include "fit/subject.h"

#define MAX_SHAPED_FIELDS 64
#define WANTS_MORE "information|info|details|everything|full|compare|trend|chart|plot|rank|ranking"

static gboolean
is_sort_key(const Block *block, const Expr *value)
{
    FOR_EACH_ITEM (const SortKey, key, block->order) {
        if (expr_same(key->value, value))
            return TRUE;
    }
    return FALSE;
}

static gboolean
is_group_key(const Block *block, const Expr *value)
{
    FOR_EACH_POINTER (const Expr, key, block->groups) {
        if (expr_same(key, value))
            return TRUE;
    }
    return FALSE;
}

/* Beside MIN or MAX, SQLite takes such a column from the row that has the extreme. */
static gboolean
shows_bare_column(const Block *block)
{
    FOR_EACH_ITEM (const Field, field, block->fields) {
        if (!field->value->has_aggregate && !is_group_key(block, field->value))
            return TRUE;
    }
    return FALSE;
}

static gboolean
is_key_beside_label(const Fit *fit, const Block *block, const Expr *stored)
{
    FOR_EACH_ITEM (const Field, field, block->fields) {
        if (field->value->column != NULL && field->value->input == stored->input &&
            mentions_column(fit, field->value, TRUE))
            return stored->column == sole_key(stored->input->table);
    }
    return FALSE;
}

typedef enum {
    FIELD_ASKED,
    FIELD_NEEDED, /* to read the others, or it may be asked for in other words */
    FIELD_SPARE,
} Standing;

/* A ranking of several rows keeps its measure, for the reader and for the chart. */
static Standing
judge_figure(const Fit *fit, const Block *block, const Expr *value)
{
    const gboolean is_asked = phrasing_shows(
        fit->phrasing, "how|number|numbers|count|counts|total|sum|amount|average|mean|frequency|"
                       "times|each|per|" SUPERLATIVES);
    const Expr *stored = value->first ? expr_stored(value->first) : NULL;

    if (is_asked || (stored && !expr_is(value, "count") && mentions_column(fit, stored, TRUE)))
        return FIELD_NEEDED;
    if (expr_is(value, "min max") && !is_sort_key(block, value) && shows_bare_column(block))
        return FIELD_NEEDED;
    return (block_limit(block) == 1 && is_sort_key(block, value)) ||
                   (block->having != NULL && block->limit == NULL)
               ? FIELD_SPARE
               : FIELD_NEEDED;
}

static Standing
judge_field(const Fit *fit, const Block *block, const Expr *value)
{
    const Expr *stored = expr_stored(value);

    if (value->is_aggregate)
        return judge_figure(fit, block, value);
    if (stored == NULL)
        return FIELD_NEEDED;
    if (mentions_column(fit, stored, TRUE))
        return FIELD_ASKED;
    /* "The largest city" may want the city, or its size. */
    if (phrasing_shows(fit->phrasing, SUPERLATIVES) && !is_sort_key(block, value))
        return FIELD_NEEDED;
    if (is_sort_key(block, value))
        return block_limit(block) > 1 ? FIELD_NEEDED : FIELD_SPARE;
    return is_group_key(block, value) && phrasing_has(fit->phrasing, GROUPINGS) &&
                   !is_key_beside_label(fit, block, stored)
               ? FIELD_NEEDED
               : FIELD_SPARE;
}

/* The tokens of each field, with its alias. FALSE where a star hides some. */
static gboolean
split_list(const Block *block, Span *spans)
{
    const Token *first = block->span.first + 1 + block->is_distinct;
    guint count = 0;

    for (const Token *at = first; at <= block->list_last + 1; at += MAX(at->span, 0) + 1) {
        if (at <= block->list_last && !token_is_symbol(*at, ','))
            continue;
        if (count == block->fields->len || token_is_symbol(at[-1], '*'))
            return FALSE;
        spans[count++] = (Span){first, at - 1};
        first = at + 1;
    }
    return count == block->fields->len;
}

void
spell_out_aliases(Mender *mender, const Block *block)
{
    FOR_EACH_POINTER (const Expr, expr, mender->outline->exprs) {
        const char *text;

        if (expr->kind != EXPR_ALIAS || expr->block != block || expr->token == NULL)
            continue;
        text = text_of_span(mender, expr->field->value->span);
        if (expr->parent != NULL && expr->field->value->kind == EXPR_OPERATOR)
            text = outline_printf(mender->outline, "(%s)", text);
        mender_replace(mender, (Span){expr->token, expr->token}, text);
    }
}

/* A question that names none of the fields gives no grounds to drop a column: only a figure. */
static void
drop_spare_fields(const Fit *fit, Mender *mender, const Block *block)
{
    Standing standings[MAX_SHAPED_FIELDS];
    Span spans[MAX_SHAPED_FIELDS];
    g_autoptr(GString) list = g_string_new(NULL);
    g_autoptr(GPtrArray) dropped = g_ptr_array_new();
    gboolean has_asked = FALSE;
    guint kept = 0;

    if (block->fields->len > MAX_SHAPED_FIELDS || !split_list(block, spans))
        return;
    for (guint i = 0; i < block->fields->len; i++) {
        standings[i] = judge_field(fit, block, g_array_index(block->fields, Field, i).value);
        has_asked |= standings[i] == FIELD_ASKED;
    }
    for (guint i = 0; i < block->fields->len; i++) {
        const Expr *value = g_array_index(block->fields, Field, i).value;

        if (standings[i] == FIELD_SPARE &&
            (has_asked || value->is_aggregate || is_sort_key(block, value)))
            g_ptr_array_add(dropped, &spans[i]);
        else
            g_string_append_printf(list, "%s%s", kept++ > 0 ? ", " : "",
                                   text_of_span(mender, spans[i]));
    }
    if (kept == block->fields->len || kept < fit->phrasing->most_items)
        return;
    /* DISTINCT goes too: the first row needs none, and it would now merge other rows. */
    mender_replace(mender, (Span){block->span.first + 1, block->list_last},
                   outline_printf(mender->outline, "%s", list->str));
    spell_out_aliases(mender, block);
    FOR_EACH_POINTER (const Span, span, dropped)
        mender_note(mender,
                    outline_printf(mender->outline, "the column %s", text_of_span(mender, *span)),
                    "");
}

void
make_distinct(Mender *mender, const Block *block)
{
    if (token_is_word(*block->span.first, "SELECT") &&
        !token_is_word(block->span.first[1], "ALL")) {
        mender_insert(mender, block->span.first->end, " DISTINCT");
        mender_note(mender, "SELECT", "SELECT DISTINCT");
    }
}

void
shape_fields(const Fit *fit, Mender *mender)
{
    const Block *block = mender->outline->top;

    if (block->arms[0] != NULL || block->is_unusual || block->lacks_fields ||
        (block->is_distinct && (block_limit(block) != 1 || block->has_offset)))
        return;
    if (!phrasing_has(fit->phrasing, WANTS_MORE))
        drop_spare_fields(fit, mender, block);
    if (!block->is_aggregated && !block->is_distinct && block->order->len == 0 &&
        phrasing_shows(fit->phrasing, "distinct|different|unique") &&
        !phrasing_has(fit->phrasing, "different from|different than|different to"))
        make_distinct(mender, block);
}

guint
count_asked_fields(const Fit *fit, const Block *block)
{
    guint count = 0;

    FOR_EACH_ITEM (const Field, field, block->fields)
        count += judge_field(fit, block, field->value) != FIELD_SPARE;
    return count;
}
