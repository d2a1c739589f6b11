/* operations.c: the question asks to count, average, rank, sort or exclude, and the statement does
 * not. A word that is part of a column's name, as in average_price, asks for nothing. */
#include "checks/keys.h"
#include "fit/subject.h"

#include <math.h>

#define PERIODS                                                                                    \
    "per day|per week|per month|per quarter|per year|by day|by week|by month|by quarter|by "       \
    "year|each month|each year"

typedef struct {
    const char *phrases;
    const char *words; /* one of which the statement must have */
    const char *what;
    const char *advice;
} Operation;

static const Operation OPERATIONS[] = {
    {"average|mean|avg", "AVG /", "an average", "Use AVG."},
    {SUPERLATIVES, "LIMIT MAX MIN FETCH OVER ALL", "the top or the bottom",
     "Use ORDER BY with LIMIT."},
    {"ascending|descending|alphabetical|alphabetically|sorted|ordered by|order of|sort", "ORDER",
     "an order", "Use ORDER BY."},
    {NEGATIONS, "NOT EXCEPT ! < LEFT 0 FALSE", "rows to be left out",
     "Use NOT IN with a subquery."},
};

static gboolean
has_name_with(const Fitting *fitting, const char *root)
{
    FOR_EACH_POINTER (const Expr, expr, fitting->outline->exprs) {
        g_autoptr(GPtrArray) roots = expr->column ? roots_of(expr->name) : NULL;

        if (roots != NULL && has_root(roots, root))
            return TRUE;
    }
    return FALSE;
}

/* The place of the first of @phrases that asks for something, or -1. */
static int
find_request(const Fitting *fitting, const char *phrases)
{
    const Phrasing *phrasing = fitting->fit->phrasing;
    int at = phrasing_find(phrasing, 0, phrases);

    while (at >= 0 && (phrasing_has_at(phrasing, at - 1, "at least|at most") ||
                       phrasing_has_at(phrasing, at - 1, "or not|or no|for no|means no") ||
                       has_name_with(fitting, phrasing_term(phrasing, at)->root)))
        at = phrasing_find(phrasing, at + 1, phrases);
    return at;
}

static void
report_lacking(Fitting *fitting, const char *what, const char *advice)
{
    add_misfit(fitting,
               outline_printf(fitting->outline,
                              "The question asks for %s, which the query does not work out.", what),
               advice);
}

static const Block *
first_select(const Block *block)
{
    while (block->arms[0] != NULL)
        block = block->arms[0];
    return block;
}

static gboolean
shows_a_number(const Fitting *fitting)
{
    FOR_EACH_ITEM (const Field, field, first_select(fitting->outline->top)->fields) {
        const Expr *stored = expr_stored(field->value);

        if (stored == NULL ||
            (!stored->column->is_primary_key &&
             type_class(fitting->outline->traits, stored->column->type) != TYPE_TEXT))
            return TRUE;
    }
    return FALSE;
}

static void
check_counting(Fitting *fitting)
{
    const Phrasing *phrasing = fitting->fit->phrasing;
    const int at = find_request(fitting, "how many|count the|the number of|total number of");

    if (at < 0 || !phrasing_term(phrasing, at)->is_shown ||
        phrasing_has_at(phrasing, at - 1, "by|with|has|have|of"))
        return;
    if (!shows_a_number(fitting))
        report_lacking(fitting, "a count", "Use COUNT.");
    else if (phrasing_shows(phrasing, "many different|many distinct|many unique|of different|"
                                      "of distinct|of unique") &&
             !has_token(fitting->outline, "DISTINCT GROUP"))
        add_misfit(fitting, NULL, "Use COUNT(DISTINCT column).");
}

/* "The most orders", where orders is a table, ranks by a count. */
static gboolean
names_rows_at(const Fit *fit, int at)
{
    at += phrasing_has_at(fit->phrasing, at, "number of|amount of") ? 2 : 0;
    FOR_EACH_POINTER (const Table, table, fit->tables) {
        g_autoptr(GPtrArray) roots = roots_of(table->name);

        if (roots->len > 0 && g_str_equal(roots->pdata[0], phrasing_term(fit->phrasing, at)->root))
            return TRUE;
    }
    return FALSE;
}

static void
check_group_sizes(Fitting *fitting)
{
    const Phrasing *phrasing = fitting->fit->phrasing;

    for (int i = 0; (guint)i < phrasing->terms->len && !has_token(fitting->outline, "COUNT SUM");
         i++) {
        const double number = term_number(phrasing_term(phrasing, i));

        if (phrasing_has_at(phrasing, i, "most common|most frequent|least common|most popular") ||
            (phrasing_has_at(phrasing, i, "most|fewest|largest|greatest|least|highest|smallest") &&
             !phrasing_has_at(phrasing, i - 1, "at") && names_rows_at(fitting->fit, i + 1)))
            add_misfit(fitting, NULL, "Use GROUP BY, then ORDER BY COUNT(*) with LIMIT.");
        else if (!isnan(number) && names_rows_at(fitting->fit, i + 1) &&
                 phrasing_has_at(phrasing, i - 1, "than|least|most|exactly") &&
                 !phrasing_has_at(phrasing, i - 1, "least one|least 1"))
            report_lacking(fitting, "a count to be compared", "Use GROUP BY with HAVING COUNT(*).");
    }
}

static void
check_direction(Fitting *fitting)
{
    const Phrasing *phrasing = fitting->fit->phrasing;
    const GArray *order = fitting->outline->top->order;
    const gboolean wants_down = phrasing_has(phrasing, "descending|decreasing|reverse|reversed");
    const gboolean wants_up = phrasing_has(phrasing, "ascending|increasing");

    if (order->len > 0 && wants_up != wants_down &&
        g_array_index(order, SortKey, 0).is_descending != wants_down)
        report_lacking(fitting, "the opposite order",
                       wants_down ? "Sort with DESC." : "Sort with ASC.");
}

gboolean
has_stray_grouping(const Fit *fit, const Block *block)
{
    FOR_EACH_ITEM (const Field, field, block->fields) {
        if (!field->value->has_aggregate)
            return FALSE;
    }
    return block->groups->len > 0 && block->limit == NULL &&
           !phrasing_has(fit->phrasing, GROUPINGS);
}

static void
check_grouping(Fitting *fitting)
{
    const Block *top = fitting->outline->top;

    if (has_stray_grouping(fitting->fit, top))
        add_misfit(fitting,
                   "The question asks for one figure, and the query gives one for each group.",
                   "Do not use GROUP BY.");
    if (!top->is_aggregated || top->groups->len > 0 || fitting->outline->blocks->len > 1)
        return;
    if (phrasing_has(fitting->fit->phrasing, PERIODS) &&
        !phrasing_has(fitting->fit->phrasing, "average|mean"))
        report_lacking(fitting, "a figure for each period", "Use GROUP BY.");
    else if (phrasing_has(fitting->fit->phrasing, "for each|in each|of each|from each|does each"))
        add_misfit(fitting, NULL, "Use GROUP BY.");
}

static void
check_lone_rows(Fitting *fitting)
{
    const Block *top = fitting->outline->top;

    FOR_EACH_POINTER (const Expr, key, top->groups) {
        const Expr *stored = expr_stored(key);

        if (top->inputs->len == 1 && stored != NULL && has_token(fitting->outline, "COUNT") &&
            fitting->outline->blocks->len == 1 &&
            table_has_key(stored->input->table, stored->column))
            add_misfit(fitting, "The query groups by a key, so every count is 1.",
                       "Join the table whose rows are counted.");
    }
}

/* No one row has two values in a column. */
static void
check_both(Fitting *fitting)
{
    const Phrasing *phrasing = fitting->fit->phrasing;

    if (phrasing_has(phrasing, SHARING) && phrasing_has(phrasing, "and") &&
        !phrasing_has(phrasing, SUPERLATIVES) &&
        !has_token(fitting->outline, "HAVING INTERSECT EXISTS") &&
        has_token(fitting->outline, "WHERE UNION EXCEPT"))
        add_misfit(fitting, NULL,
                   "Write one SELECT for each condition, with INTERSECT between them.");
}

/* "Whose orders are all paid" is written as "with none that is not". */
static gboolean
has_condition_on_all(const Phrasing *phrasing)
{
    int at = phrasing_find(phrasing, 0, "all|every");

    while (at >= 0 && phrasing_term(phrasing, at)->is_shown)
        at = phrasing_find(phrasing, at + 1, "all|every");
    return at >= 0;
}

const Token *
find_unasked_negation(const Fit *fit, const Outline *outline)
{
    const Token *found = NULL;

    for (const Token *at = outline->tokens->first; at->kind != TOKEN_END; at++) {
        if (!token_is_word(*at, "NOT") || token_is_word(at[1], "NULL"))
            continue;
        if (found != NULL ||
            !(tokens_match(at, "NOT EXISTS") || tokens_match(at, "NOT IN ( SELECT")))
            return NULL;
        found = at;
    }
    if (phrasing_has(fit->phrasing,
                     NEGATIONS "|but|only|none|zero|0|less than one|less than 1|" SUPERLATIVES))
        return NULL;
    return has_condition_on_all(fit->phrasing) ? NULL : found;
}

/* "Or more" and "his or her" offer no choice. */
static gboolean
offers_choice(const Phrasing *phrasing)
{
    const int at = phrasing_find(phrasing, 0, "or");

    return at >= 0 && !phrasing_term(phrasing, at)->is_shown &&
           !phrasing_has_at(phrasing, at + 1,
                            "more|less|fewer|after|before|later|earlier|above|below|higher|lower|"
                            "older|younger|equal|not|her|she");
}

static void
check_connectives(Fitting *fitting)
{
    if (find_unasked_negation(fitting->fit, fitting->outline) != NULL)
        add_misfit(fitting, NULL, "Use JOIN.");
    if (offers_choice(fitting->fit->phrasing) && has_token(fitting->outline, "AND INTERSECT") &&
        !has_token(fitting->outline, "OR IN UNION"))
        add_misfit(fitting, NULL, "Combine the conditions with OR.");
}

/* "The number of seats" is no count where number_of_seats is a column. */
static void
check_counted_numbers(Fitting *fitting)
{
    FOR_EACH_POINTER (const Expr, expr, fitting->outline->exprs) {
        const Expr *stored =
            expr_is(expr, "count") && !expr->is_distinct ? expr_stored(expr->first) : NULL;
        g_autoptr(GPtrArray) roots = stored ? roots_of(stored->column->name) : NULL;

        if (roots != NULL && roots->len > 1 && list_has("number num", roots->pdata[0]))
            add_misfit(fitting, NULL,
                       outline_printf(fitting->outline, "Use %s as it is, without COUNT.",
                                      stored->column->name));
    }
}

static void
check_width(Fitting *fitting)
{
    const Phrasing *phrasing = fitting->fit->phrasing;
    const Block *top = fitting->outline->top;

    if (top->lacks_fields)
        return;
    if (top->fields->len < phrasing->least_items)
        add_misfit(fitting, "The question asks for more columns than the query gives.",
                   outline_printf(fitting->outline, "Select %u columns.", phrasing->least_items));
    else if (top->fields->len > phrasing->most_items + 1 &&
             !phrasing_has(phrasing, "information|info|everything|all details|full|data"))
        add_misfit(fitting, NULL, "Select only the columns that are asked for.");
}

/* As returned_on IS NULL does for "not returned". */
static gboolean
tests_named_null(const Fitting *fitting)
{
    FOR_EACH_POINTER (const Expr, expr, fitting->outline->exprs) {
        const Expr *stored = expr_is_named(expr, "is null") ? expr_stored(expr->first) : NULL;

        if (stored != NULL && stored->column->profile.nulls > 0 &&
            mentions_column(fitting->fit, stored, FALSE))
            return TRUE;
    }
    return FALSE;
}

void
check_operations(Fitting *fitting)
{
    for (size_t i = 0; i < G_N_ELEMENTS(OPERATIONS); i++) {
        const Operation *operation = &OPERATIONS[i];
        const int at = find_request(fitting, operation->phrases);
        /* "From the oldest to the youngest" is an order, and a flag can say "not". */
        const gboolean is_met_otherwise =
            (strstr(operation->words, "LIMIT") && has_token(fitting->outline, "ORDER") &&
             phrasing_has(fitting->fit->phrasing, "to|order|sorted|sort|first")) ||
            (strstr(operation->words, "EXCEPT") &&
             (has_token(fitting->outline, NO_STRINGS) || tests_named_null(fitting)));

        if (at >= 0 && !has_token(fitting->outline, operation->words) && !is_met_otherwise)
            report_lacking(fitting, operation->what, operation->advice);
    }
    check_counting(fitting);
    check_group_sizes(fitting);
    check_direction(fitting);
    check_grouping(fitting);
    check_lone_rows(fitting);
    check_both(fitting);
    check_connectives(fitting);
    check_counted_numbers(fitting);
    check_width(fitting);
}
