#include "checks/checker.h"

#include "base/text.h"
#include "catalog/hidden.h"

#define MAX_SHOWN_CHARACTERS 60

void
checker_warn(Checker *checker, const Expr *blamed, const char *format, ...)
{
    const guint before = checker->result->warnings->len;
    g_autofree char *message = NULL;
    va_list arguments;

    if (blamed != NULL)
        g_ptr_array_add(checker->blamed, (Expr *)blamed);
    /* Past the limit on steps, what keys would have cleared is not known. */
    if (checker->warnings_left == 0 || !outline_spend(checker->outline, 0))
        return;
    va_start(arguments, format);
    message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    warnings_add(checker->result->warnings, checker->code, "%s", message);
    checker->warnings_left -= checker->result->warnings->len - before;
}

gboolean
is_blamed(const Checker *checker, const Expr *expr)
{
    return g_ptr_array_find(checker->blamed, expr, NULL);
}

static gboolean
is_total(const Block *block)
{
    return block->is_aggregated && block->groups->len == 0;
}

/* NOLINTBEGIN(misc-no-recursion): each block is visited once. */

static void mark_block(Block *block);

/* A total has a row even when no row went into it. */
static void
mark_feeder(const Block *block)
{
    if (block != NULL && !block->has_rows && !is_total(block))
        mark_block((Block *)block);
}

static void
mark_block(Block *block)
{
    block->has_rows = TRUE;
    FOR_EACH_POINTER (const Input, input, block->inputs)
        mark_feeder(input->outer_by ? NULL : input->query);
    FOR_EACH_ITEM (const Condition, condition, block->conditions) {
        const Expr *test = expr_is(condition->test, "=") ? condition->test->last : condition->test;

        if (condition->filtered != 0 && expr_is(test, "in exists value"))
            mark_feeder(test->query);
    }
}

/* NOLINTEND(misc-no-recursion) */

static gboolean
shows_all_fields(const Checker *checker)
{
    const Block *top = checker->outline->top;

    return !top->lacks_fields && top->merged->len == 0 &&
           top->fields->len == checker->result->columns->len;
}

void
mark_blocks_with_rows(const Checker *checker)
{
    const Block *top = checker->outline->top;

    if (askdb_query_row_count(checker->result) == 0)
        return;
    mark_feeder(top);
    for (guint i = 0; is_total(top) && shows_all_fields(checker) && i < top->fields->len; i++) {
        const Value *value = result_value(checker->result, 0, i);

        if (g_array_index(top->fields, Field, i).value->is_aggregate && value_is_number(value) &&
            value->number != 0 && !top->has_rows)
            mark_block((Block *)top);
    }
}

gboolean
was_met(const Expr *test)
{
    const Condition *condition = test->block->has_rows ? expr_condition(test) : NULL;

    return condition != NULL && condition->test == test && condition->filtered != 0;
}

int
find_shown(const Checker *checker, const Expr *expr)
{
    const GArray *fields = checker->outline->top->fields;

    for (guint i = 0; shows_all_fields(checker) && i < fields->len; i++) {
        if (!outline_spend(checker->outline, 1))
            break;
        if (expr_same(expr_origin(g_array_index(fields, Field, i).value), expr_origin(expr)))
            return (int)i;
    }
    return -1;
}

const char *
show_expr(Checker *checker, const Expr *expr)
{
    Span span = expr->kind == EXPR_ALIAS && expr->token && expr->token->kind == TOKEN_NUMBER
                    ? expr_plain(expr)->span
                    : expr->span;
    g_autoptr(GString) text = g_string_new(NULL);

    if (span.first == NULL)
        return outline_keep(checker->outline,
                            text_clip_line(expr_plain(expr)->name, MAX_SHOWN_CHARACTERS));
    while (expr->query == NULL && span.first + span.first->span == span.last &&
           span.first->span > 0)
        span = (Span){span.first + 1, span.last - 1};
    for (const Token *at = span.first;
         at <= span.last && text->len <= (gsize)MAX_SHOWN_CHARACTERS * 4; at++) {
        if (at > span.first && at[-1].end < at->start)
            g_string_append_c(text, ' ');
        g_string_append_len(text, at->start, at->end - at->start);
    }
    return outline_keep(checker->outline, text_clip_line(text->str, MAX_SHOWN_CHARACTERS));
}

const char *
show_column(Checker *checker, const Expr *stored)
{
    return outline_printf(checker->outline, "%s.%s", stored->input->table->name,
                          stored->column->name);
}

const char *
show_text(Checker *checker, const char *text)
{
    g_autofree char *clipped = text_clip_line(text, MAX_SHOWN_CHARACTERS);

    return sql_of_string(checker, clipped);
}

gboolean
may_quote(const Table *table, const Column *column)
{
    return column->hidden_source == NULL && !name_may_be_secret(table->name) &&
           !name_may_be_secret(column->name);
}
