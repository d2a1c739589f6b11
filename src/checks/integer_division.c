/* integer_division.c: a quotient of integers that loses its fraction. */
#include "checks/checker.h"

#define PROBED_ROWS 1000
#define STEPS_PER_OPERAND 100

/* Whether a value is an integer. An operation is as sure as its least sure operand. */
typedef enum {
    WHOLE_NEVER,
    WHOLE_MAYBE,
    WHOLE_SURELY,
} Whole;

static Whole
type_wholeness(const Checker *checker, const char *type)
{
    const TypeClass class = type_class(checker->traits, type);

    if (class == TYPE_INTEGER)
        return WHOLE_SURELY;
    return class == TYPE_LOOSE || (class == TYPE_TEXT && checker->traits->has_loose_types)
               ? WHOLE_MAYBE
               : WHOLE_NEVER;
}

static Whole /* NOLINTNEXTLINE(misc-no-recursion): each call spends steps. */
wholeness(const Checker *checker, const Expr *expr)
{
    Whole least = WHOLE_SURELY;

    expr = expr_origin(expr);
    if (!outline_spend(checker->outline, STEPS_PER_OPERAND))
        return WHOLE_NEVER;
    if (expr->kind == EXPR_NUMBER)
        return strpbrk(expr->name, ".eE") ? WHOLE_NEVER : WHOLE_SURELY;
    if (expr->column != NULL || expr->kind == EXPR_CAST)
        return type_wholeness(checker, expr->column ? expr->column->type : expr->name);
    if (expr->kind == EXPR_NULL ||
        expr_is(expr, COMPARISONS " in like between and or not count length char_length "
                                  "row_number rank dense_rank unixepoch") ||
        expr_is_named(expr, "is null") || expr_is_named(expr, "is not null"))
        return WHOLE_SURELY;
    if (expr_is(expr, "value") && expr->query != NULL && expr->query->fields->len == 1)
        return wholeness(checker, g_array_index(expr->query->fields, Field, 0).value);
    if (expr->block->arms[0] != NULL)
        return WHOLE_MAYBE;
    if (expr->kind != EXPR_CASE &&
        !expr_is(expr, "+ - * / % sum min max abs coalesce ifnull nullif iif lag lead"))
        return WHOLE_NEVER;
    /* PostgreSQL sums large integers as decimals. */
    if (expr_is(expr, "sum") && !checker->traits->has_loose_types)
        least = WHOLE_MAYBE;
    FOR_EACH_OPERAND (operand, expr) {
        const Whole own = operand->is_condition ? WHOLE_SURELY : wholeness(checker, operand);

        least = MIN(least, own);
    }
    return least;
}

static gboolean
is_grouped_by(const Checker *checker, const Expr *division)
{
    FOR_EACH_POINTER (const Block, block, checker->outline->blocks) {
        FOR_EACH_POINTER (const Expr, key, block->groups) {
            for (const Expr *at = division; at != NULL; at = at->parent) {
                if (expr_same(expr_origin(key), at))
                    return TRUE;
            }
        }
    }
    return FALSE;
}

static gboolean
has_remainder_beside(const Checker *checker, const Expr *division)
{
    FOR_EACH_POINTER (const Expr, expr, checker->outline->exprs) {
        if (expr_is(expr, "% mod") && expr->first != NULL && expr_same(expr->last, division->last))
            return TRUE;
    }
    return FALSE;
}

/* Whole units of a constant: decades, quarters, buckets, hours beside minutes, a middle row. */
static gboolean
counts_whole_units(const Checker *checker, const Expr *division)
{
    const Expr *dividend = division->first;
    const Expr *sibling = expr_sibling(division);
    const gboolean has_constant = sibling != NULL && sibling->kind == EXPR_NUMBER;

    if (division->last->kind != EXPR_NUMBER)
        return FALSE;
    /* Of comparisons with a whole number, only these two change when the fraction goes. */
    if (division->clause != CLAUSE_SELECT)
        return !expr_is(division->parent, "> <=") || division->next == NULL;
    return (expr_is(dividend, "+ -") && dividend->last->kind == EXPR_NUMBER) ||
           (has_constant && expr_is(division->parent, "+ - % =")) ||
           (has_constant && expr_is(division->parent, "*") && expr_same(sibling, division->last)) ||
           is_grouped_by(checker, division) || has_remainder_beside(checker, division);
}

static gboolean
is_meant(const Checker *checker, const Expr *division)
{
    const Expr *parent = division->parent;

    return division->clause == CLAUSE_ON || division->clause == CLAUSE_GROUP ||
           division->clause == CLAUSE_LIMIT || expr_is(parent, "floor trunc substr substring") ||
           (parent != NULL && parent->kind == EXPR_CAST &&
            type_class(checker->traits, parent->name) == TYPE_INTEGER) ||
           counts_whole_units(checker, division);
}

static gboolean
shows_no_integer(const Checker *checker, const Expr *division)
{
    const int shown = find_shown(checker, division);

    for (size_t row = 0; shown >= 0 && row < askdb_query_row_count(checker->result); row++) {
        if (result_value(checker->result, row, (size_t)shown)->type == ASKDB_VALUE_INTEGER)
            return FALSE;
    }
    return shown >= 0;
}

/* Its last two columns are the dividend and the divisor. */
static const AskdbQuery *
probe_operands(Checker *checker, const Expr *division)
{
    const Block *block = division->block;
    const Condition *condition = expr_condition(division);
    const char *operands =
        outline_printf(checker->outline, "(%s) + 0 AS askdb_dividend, (%s) + 0 AS askdb_divisor",
                       sql_of(checker, division->first), sql_of(checker, division->last));

    if (condition == NULL && !expr_is_in_aggregate(division)) {
        /* HAVING may have dropped just the groups that were truncated. */
        if (division->clause == CLAUSE_HAVING)
            edit_replace(checker, block->having->span, "1 = 1");
        return probe_block(checker, block, outline_printf(checker->outline, ", %s", operands));
    }
    if (condition != NULL)
        edit_replace(checker, condition->test->span, "1 = 1");
    return probe_in(checker, block, "SELECT %s%s LIMIT %d", operands, sql_of_rows(checker, block),
                    PROBED_ROWS);
}

/* NULL if no row loses anything. */
static const char *
find_loss(Checker *checker, const AskdbQuery *rows)
{
    for (size_t row = 0; row < askdb_query_row_count(rows); row++) {
        const Value *dividend = result_value(rows, row, rows->columns->len - 2);
        const Value *divisor = result_value(rows, row, rows->columns->len - 1);
        char exact[G_ASCII_DTOSTR_BUF_SIZE];
        gint64 top;
        gint64 bottom;

        if (dividend->type != ASKDB_VALUE_INTEGER || divisor->type != ASKDB_VALUE_INTEGER)
            continue;
        top = g_ascii_strtoll(dividend->text, NULL, 10);
        bottom = g_ascii_strtoll(divisor->text, NULL, 10);
        if (bottom == 0 || bottom == -1 || top % bottom == 0)
            continue;
        g_ascii_formatd(exact, sizeof exact, top / bottom == 0 ? "%.3g" : "%.2f",
                        (double)top / (double)bottom);
        return outline_printf(checker->outline, ": %s / %s gives %" G_GINT64_FORMAT ", not %s",
                              dividend->text, divisor->text, top / bottom, exact);
    }
    return NULL;
}

void
check_integer_division(Checker *checker)
{
    FOR_EACH_POINTER (const Expr, division, checker->outline->exprs) {
        const AskdbQuery *rows;
        const char *loss;
        Whole whole;

        if (!checker->traits->truncates_division || !expr_is(division, "/") ||
            division->first == division->last || is_blamed(checker, division->parent))
            continue;
        whole = wholeness(checker, division);
        if (whole == WHOLE_NEVER ||
            !outline_spend(checker->outline, checker->outline->exprs->len) ||
            is_meant(checker, division) || shows_no_integer(checker, division))
            continue;
        rows = probe_operands(checker, division);
        loss = rows ? find_loss(checker, rows) : whole == WHOLE_SURELY ? "" : NULL;
        if (loss != NULL)
            checker_warn(checker, division, "%s divides integers, which drops the fraction%s.",
                         show_expr(checker, division), loss);
    }
}
