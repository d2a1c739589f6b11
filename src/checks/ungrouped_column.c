/* ungrouped_column.c: a column beside an aggregate that has several values in one group. */
#include "checks/checker.h"

#define MAX_PROBED_COLUMNS 8

typedef struct {
    Fixed fixed;
    GPtrArray *bare; /* of Expr */
} Search;

static void /* NOLINTNEXTLINE(misc-no-recursion): the tree's depth is limited. */
find_bare(Search *search, const Expr *expr)
{
    if (expr->is_aggregate || expr->kind == EXPR_ALIAS || expr->inputs == 0 ||
        search->bare->len == MAX_PROBED_COLUMNS || fixed_has(&search->fixed, expr))
        return;
    if (expr->kind == EXPR_COLUMN) {
        FOR_EACH_POINTER (const Expr, known, search->bare) {
            if (expr_same(known, expr))
                return;
        }
        if (expr_origin(expr)->column == NULL || expr_stored(expr) != NULL)
            g_ptr_array_add(search->bare, (Expr *)expr);
    }
    FOR_EACH_OPERAND (operand, expr)
        find_bare(search, operand);
}

/* Months sort rightly by any of their days. */
static gboolean
is_grouped_in_part(const Block *block, const Expr *column)
{
    FOR_EACH_POINTER (const Expr, key, block->groups) {
        FOR_EACH_OPERAND (operand, expr_plain(key)) {
            if (expr_same(operand, column))
                return TRUE;
        }
    }
    return FALSE;
}

static gboolean
has_one_extreme(const Checker *checker, const Block *block)
{
    const Expr *extreme = NULL;

    FOR_EACH_POINTER (const Expr, expr, checker->outline->exprs) {
        if (expr->block != block || !expr->is_aggregate || !expr_is(expr, "min max"))
            continue;
        if (extreme != NULL && !expr_same(extreme, expr))
            return FALSE;
        extreme = expr;
    }
    return extreme != NULL;
}

/* Only the groups that the query returns count. */
static void
confirm(Checker *checker, const Block *block, const GPtrArray *bare)
{
    g_autoptr(GString) more = g_string_new(NULL);
    const AskdbQuery *rows;

    for (guint i = 0; i < bare->len; i++)
        g_string_append_printf(more, ", count(DISTINCT %s) AS askdb_count%u",
                               sql_of(checker, bare->pdata[i]), i);
    rows = probe_block(checker, block, more->str);
    for (guint i = 0; rows != NULL && i < bare->len; i++) {
        double most = 0;

        for (size_t row = 0; row < askdb_query_row_count(rows); row++)
            most = MAX(most, result_value(rows, row, rows->columns->len - bare->len + i)->number);
        if (most > 1) {
            checker_warn(
                checker, bare->pdata[i],
                "%s is neither grouped nor aggregated. It has %.0f different values %s, and one of "
                "them is taken arbitrarily.",
                show_expr(checker, bare->pdata[i]), most,
                block->groups->len > 0 ? "within one group" : "among the aggregated rows");
            return;
        }
    }
}

static void
check_block(Checker *checker, const Block *block)
{
    g_auto(Fixed) fixed = fixed_from(checker->outline, block, 0, block->groups);
    g_autoptr(GPtrArray) bare = g_ptr_array_new();
    Search search = {fixed, bare};

    FOR_EACH_ITEM (const Field, field, block->fields)
        find_bare(&search, field->value);
    FOR_EACH_ITEM (const SortKey, key, block->order) {
        if (!is_grouped_in_part(block, key->value))
            find_bare(&search, key->value);
    }
    if (block->having != NULL)
        find_bare(&search, block->having);
    if (bare->len > 0 && !(checker->traits->follows_extreme_row && has_one_extreme(checker, block)))
        confirm(checker, block, bare);
}

/* EXISTS takes no value from its query. */
static gboolean
is_only_tested(const Block *block)
{
    const Token *opener = block->span.first - 1;

    return token_is_symbol(*opener, '(') && token_is_word(opener[-1], "EXISTS");
}

void
check_ungrouped_column(Checker *checker)
{
    FOR_EACH_POINTER (const Block, block, checker->outline->blocks) {
        if (checker->traits->takes_bare_columns && block->is_aggregated && !block->is_unusual &&
            !is_only_tested(block))
            check_block(checker, block);
    }
}
