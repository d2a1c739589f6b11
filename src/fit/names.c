/* names.c: a table or a column that the question names and the statement leaves out, and a table
 * that it joins for nothing. */
#include "base/text.h"
#include "checks/keys.h"
#include "fit/subject.h"

static void
add_roots(GHashTable *roots, const char *name)
{
    g_autoptr(GPtrArray) own = roots_of(name);

    FOR_EACH_POINTER (const char, root, own)
        g_hash_table_add(roots, g_strdup(root));
}

static GHashTable *
collect_roots(const Outline *outline)
{
    GHashTable *roots = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    FOR_EACH_POINTER (const Expr, expr, outline->exprs) {
        if (expr->kind == EXPR_COLUMN || expr->kind == EXPR_STRING)
            add_roots(roots, expr->column ? expr->column->name : expr->name);
    }
    FOR_EACH_POINTER (const Block, block, outline->blocks) {
        FOR_EACH_POINTER (const Input, input, block->inputs)
            add_roots(roots, input->title);
    }
    return roots;
}

static gboolean
has_all(GHashTable *used, const GPtrArray *roots)
{
    FOR_EACH_POINTER (const char, root, roots) {
        if (!g_hash_table_contains(used, root))
            return FALSE;
    }
    return TRUE;
}

static gboolean
reads_table(const Outline *outline, const Table *table)
{
    FOR_EACH_POINTER (const Block, block, outline->blocks) {
        FOR_EACH_POINTER (const Input, input, block->inputs) {
            if (input->table == table)
                return TRUE;
        }
    }
    return FALSE;
}

/* As in "orderline": counting its rows counts lines. */
static gboolean
is_in_table_name(const Table *table, const GPtrArray *roots)
{
    return roots->len == 1 && text_contains_ignoring_case(table->name, roots->pdata[0]);
}

static void
check_missing_columns(Fitting *fitting, GHashTable *used)
{
    FOR_EACH_ITEM (const Link, link, fitting->fit->columns) {
        g_autoptr(GPtrArray) roots = own_roots_of(link->table, link->column);
        const char *name = link->column->name;

        if (!link->is_whole || has_all(used, roots) || is_reference(link->table, link->column) ||
            (is_in_table_name(link->table, roots) && reads_table(fitting->outline, link->table)))
            continue;
        add_misfit(
            fitting,
            reads_table(fitting->outline, link->table)
                ? outline_printf(fitting->outline,
                                 "The question names %s, and the query does not use it.", name)
                : NULL,
            outline_printf(fitting->outline, "The query must use %s.%s.", link->table->name, name));
    }
}

/* In a list of things to show, a column that is only joined on or sorted by is still missing. */
static void
check_unshown_columns(Fitting *fitting)
{
    const Fit *fit = fitting->fit;
    const Block *top = fitting->outline->top;
    g_autoptr(GHashTable) shown = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    if (fit->phrasing->least_items < 2 || top->arms[0] != NULL || top->lacks_fields)
        return;
    FOR_EACH_POINTER (const Expr, expr, fitting->outline->exprs) {
        if (expr->block == top && expr->clause == CLAUSE_SELECT && expr->column != NULL &&
            !expr_is(expr->parent, "count"))
            add_roots(shown, expr->column->name);
    }
    FOR_EACH_ITEM (const Link, link, fit->columns) {
        g_autoptr(GPtrArray) roots = own_roots_of(link->table, link->column);

        if (link->is_whole && count_mentioned(fit, roots, TRUE) == roots->len &&
            !is_in_table_name(link->table, roots) && !is_reference(link->table, link->column) &&
            !has_all(shown, roots))
            add_misfit(fitting, NULL,
                       outline_printf(fitting->outline, "Also select %s.", link->column->name));
    }
}

/* A table's rows can be counted through another that refers to it, so this is faint. */
static void
check_missing_tables(Fitting *fitting, GHashTable *used)
{
    FOR_EACH_POINTER (const Table, table, fitting->fit->tables) {
        g_autoptr(GPtrArray) roots = roots_of(table->name);
        gboolean is_referred_to = FALSE;

        FOR_EACH_POINTER (const Block, block, fitting->outline->blocks) {
            FOR_EACH_POINTER (const Input, input, block->inputs)
                is_referred_to |= input->table != NULL && table_refers_to(input->table, table);
        }
        if (count_mentioned(fitting->fit, roots, FALSE) < roots->len || has_all(used, roots) ||
            is_referred_to)
            continue;
        add_misfit(
            fitting, NULL,
            outline_printf(fitting->outline, "The query must use the table %s.", table->name));
    }
}

/* Whether it only stands at the end of a join. */
static gboolean
is_idle(const Outline *outline, const Input *input)
{
    guint joins = 0;

    FOR_EACH_POINTER (const Expr, expr, outline->exprs) {
        if (expr->input == input && (expr->clause != CLAUSE_ON || ++joins > 1))
            return FALSE;
        if (expr->block == input->block && expr_is(expr, "count") && expr->first == NULL &&
            input->block->groups->len > 0)
            return FALSE;
    }
    return joins == 1;
}

static void
check_idle_tables(Fitting *fitting)
{
    FOR_EACH_POINTER (const Block, block, fitting->outline->blocks) {
        FOR_EACH_POINTER (const Input, input, block->inputs) {
            g_autoptr(GPtrArray) roots = roots_of(input->title);

            if (input->table != NULL && count_mentioned(fitting->fit, roots, FALSE) == 0 &&
                is_idle(fitting->outline, input))
                add_misfit(fitting, NULL, "Join only the tables that are needed.");
        }
    }
}

void
check_names(Fitting *fitting)
{
    g_autoptr(GHashTable) used = collect_roots(fitting->outline);

    check_missing_columns(fitting, used);
    check_unshown_columns(fitting);
    check_missing_tables(fitting, used);
    check_idle_tables(fitting);
}
