/* quoted_name_as_text.c: a name in double quotes that the engine took for a string.
 *
 * Many people quote strings that way on purpose, so it is a fault only where a column belongs. */
#include "checks/checker.h"

#include "base/text.h"

/* Shorter texts, such as "%Y" and "M", are a slip away from too many names. */
#define MIN_SLIP_BYTES 4

static const char *
find_near_column(Checker *checker, const Expr *text)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(16, NULL, TRUE);

    FOR_EACH_POINTER (const Input, input, text->block->inputs) {
        for (guint i = 0; input->fields != NULL && i < input->fields->len; i++) {
            const Field *field = &g_array_index(input->fields, Field, i);

            if (field->name != NULL && (field->has_alias || expr_stored(field->value) != NULL))
                g_ptr_array_add(names, (char *)field->name);
        }
        for (guint i = 0; input->table != NULL && i < input->table->columns->len; i++) {
            const Column *column = input->table->columns->pdata[i];

            if (column->hidden_source == NULL)
                g_ptr_array_add(names, column->name);
        }
    }
    return names->len > 0 && outline_spend(checker->outline, names->len * 20)
               ? name_nearest(text->name, (const char *const *)names->pdata)
               : NULL;
}

static gboolean
is_literal(const Expr *expr)
{
    return expr->kind == EXPR_NULL || expr->kind == EXPR_NUMBER || expr->kind == EXPR_STRING;
}

static gboolean
is_arm(const Block *block)
{
    return block->outer != NULL && block->outer->arms[0] != NULL;
}

/* Where a constant makes no sense. */
static gboolean
takes_only_a_column(const Expr *text)
{
    const Expr *parent = text->parent;

    /* In a UNION it may be a label. */
    if (parent == NULL && text->clause == CLAUSE_SELECT)
        return text->block->inputs->len > 0 && !is_arm(text->block);
    if (parent == NULL || expr_is(parent, "+ - * /"))
        return TRUE;
    if (text != parent->first)
        return FALSE;
    return parent->is_aggregate || expr_is_named(parent, "is null") ||
           expr_is_named(parent, "is not null") ||
           (parent->kind == EXPR_OPERATOR && !expr_is(parent, "||") && parent->last != text &&
            is_literal(parent->last));
}

/* A value that is compared with a column, or a label. */
static gboolean
takes_a_value(const Expr *text)
{
    const Expr *parent = text->parent;

    if (parent == NULL)
        return is_arm(text->block);
    return parent->kind == EXPR_CASE || expr_is(parent, "if iif") ||
           (expr_is(parent, "coalesce ifnull nullif replace") && text != parent->first) ||
           (parent->kind == EXPR_OPERATOR && !expr_is(parent, "||")) || parent->query != NULL;
}

void
check_quoted_name_as_text(Checker *checker)
{
    FOR_EACH_POINTER (const Expr, text, checker->outline->exprs) {
        gboolean is_misplaced;
        const char *near;

        if (!text->is_quoted)
            continue;
        is_misplaced = takes_only_a_column(text);
        if (!is_misplaced && (takes_a_value(text) || strlen(text->name) < MIN_SLIP_BYTES))
            continue;
        near = find_near_column(checker, text);
        if (near != NULL && g_ascii_strcasecmp(near, text->name) == 0)
            checker_warn(
                checker, text,
                "Double quotes make a string here, so %s is that text in every row, and not the "
                "column %s.",
                show_expr(checker, text), sql_of_name(checker, near));
        else if (checker->traits->takes_names_as_text && (is_misplaced || near != NULL))
            checker_warn(checker, text,
                         "No column is named %s, so it was read as that text in every row.%s",
                         show_expr(checker, text),
                         near ? outline_printf(checker->outline, " The nearest column is %s.",
                                               sql_of_name(checker, near))
                              : "");
    }
}
