/* filters.c: a value that the statement filters on and the question lacks, and the reverse. */
#include "base/text.h"
#include "catalog/words.h"
#include "fit/subject.h"

#include <math.h>

#define MAX_SHOWN_CHARACTERS 40
#define MIN_SHARED_BYTES 4

static gboolean
statement_has_text(const Fitting *fitting, const char *text)
{
    g_autofree char *wanted = squash(text);
    g_autofree char *sql = squash(fitting->outline->tokens->sql);

    wanted[MIN(strlen(wanted), MIN_SHARED_BYTES)] = '\0';
    return strstr(sql, wanted) != NULL;
}

/* Two letters are inside many a name, as "US" is inside customers. */
static gboolean
statement_has_name(const Fitting *fitting, const char *name)
{
    g_autoptr(GPtrArray) words =
        strlen(name) <= 2 ? words_split(fitting->outline->tokens->sql) : NULL;

    return words ? has_root(words, name) : statement_has_text(fitting, name);
}

/* "French" may have become 'France', "the States" 'USA', and 德国 'Germany'. */
static gboolean
has_unused_name(const Fitting *fitting)
{
    FOR_EACH_ITEM (const Term, term, fitting->fit->phrasing->terms) {
        if ((term->is_name || !g_str_is_ascii(term->text)) &&
            !statement_has_name(fitting, term->text))
            return TRUE;
    }
    return FALSE;
}

/* "More than 2" and "at least 3" are one condition. */
static gboolean
is_near(double first, double second)
{
    return fabs(first - second) <= 1;
}

static gboolean
has_number(const Phrasing *phrasing, double number)
{
    FOR_EACH_ITEM (const Term, term, phrasing->terms) {
        if (is_near(term_number(term), number))
            return TRUE;
    }
    return phrasing_has(phrasing, "hundred|thousand|million|billion|percent|half|dozen") ||
           (number <= 2 && phrasing_has(phrasing, "single|once|twice|multiple|both|several"));
}

static gboolean
is_flag(const Column *column)
{
    return column->profile.value_count <= MAX_FLAG_VALUES;
}

gboolean
is_grounded(const Fitting *fitting, const Comparison *comparison)
{
    const Fit *fit = fitting->fit;
    const Expr *literal = comparison->literal;
    const Expr *stored = expr_stored(comparison->subject);
    g_autofree char *text = squash(literal->name);
    g_autoptr(GPtrArray) roots = roots_of(literal->name);
    char *end = NULL;
    const double number = g_ascii_strtod(literal->name, &end);
    const gboolean is_number = end > literal->name && *end == '\0';

    if (*text == '\0' || (strlen(text) > 2 && strstr(fit->grounds, text) != NULL) ||
        count_mentioned(fit, roots, FALSE) > 0 || (is_number && has_number(fit->phrasing, number)))
        return TRUE;
    if (g_ascii_isdigit(*text) && (fit_concerns_time(fit) || !fit->is_whole))
        return TRUE;
    if (stored == NULL)
        return !is_number || number <= 1;
    if (mentions_column(fit, stored, FALSE) && (is_number ? number <= 1 : is_flag(stored->column)))
        return TRUE;
    FOR_EACH_ITEM (const Term, term, fit->phrasing->terms) {
        /* 'F' for "female". */
        if (strlen(text) == 1 && *term->text == *text && !is_number &&
            list_has("female male true false yes", term->root))
            return TRUE;
    }
    return !is_number && has_unused_name(fitting);
}

static void
report_unasked(Fitting *fitting, const Expr *subject, const Expr *literal)
{
    g_autofree char *value = text_clip_line(literal->name, MAX_SHOWN_CHARACTERS);
    const Expr *stored = expr_stored(subject);

    add_misfit(fitting,
               outline_printf(fitting->outline,
                              "The query filters on %s%s%s, which the question does not name.",
                              stored ? stored->column->name : "", stored && *value ? " with " : "",
                              value),
               "Filter only on values that the question names.");
}

static gboolean
is_truth_value(const Expr *expr)
{
    return expr->kind == EXPR_OTHER && expr->token != NULL && expr_is(expr->parent, "= <>") &&
           token_is_one_of(*expr->token, "TRUE FALSE");
}

static void
check_unasked(Fitting *fitting)
{
    FOR_EACH_POINTER (const Expr, expr, fitting->outline->exprs) {
        const Expr *flag = is_truth_value(expr) ? expr_stored(expr_sibling(expr)) : NULL;
        Comparison comparison;

        if (is_literal(expr) && expr_comparison(expr, &comparison) &&
            !is_grounded(fitting, &comparison))
            report_unasked(fitting, comparison.subject, expr);
        else if (flag != NULL && fitting->fit->is_whole &&
                 !mentions_column(fitting->fit, flag, FALSE))
            report_unasked(fitting, flag, expr);
    }
}

/* Without an outer join, a key that IS NULL finds no missing partner: it finds nothing. */
static void
check_null_keys(Fitting *fitting)
{
    FOR_EACH_POINTER (const Expr, expr, fitting->outline->exprs) {
        if (expr_is_named(expr, "is null") && expr->first->column != NULL &&
            expr->first->input->outer_by == NULL && expr_is_never_null(expr->first))
            add_misfit(
                fitting,
                outline_printf(fitting->outline,
                               "The query looks for rows in which %s is NULL, and it never is.",
                               expr->first->column->name),
                "Use NOT IN with a subquery that has no WHERE.");
    }
}

gboolean
statement_has_number(const Outline *outline, const Term *term)
{
    FOR_EACH_POINTER (const Expr, expr, outline->exprs) {
        if (expr->kind == EXPR_NUMBER &&
            is_near(g_ascii_strtod(expr->name, NULL), term_number(term)))
            return TRUE;
    }
    return strstr(outline->tokens->sql, term->text) != NULL;
}

static void
report_missing(Fitting *fitting, const char *what, const char *advice)
{
    g_autofree char *shown = text_clip_line(what, MAX_SHOWN_CHARACTERS);

    add_misfit(fitting,
               outline_printf(fitting->outline,
                              "The question names \"%s\", and the query does not use it.", shown),
               advice);
}

static void
check_missing_numbers(Fitting *fitting)
{
    const Phrasing *phrasing = fitting->fit->phrasing;

    for (int i = 0; (guint)i < phrasing->terms->len; i++) {
        const Term *term = phrasing_term(phrasing, i);
        const gboolean is_bound =
            phrasing_has_at(phrasing, i - 1, "than|least|most|top|exactly|only|over|under");

        if (isnan(term_number(term)) || !(g_ascii_isdigit(*term->text) || is_bound) ||
            phrasing_has_at(phrasing, i - 2, "at least one|at least 1") ||
            phrasing_has_at(phrasing, i + 1, "hundred|thousand|million|billion|percent") ||
            statement_has_number(fitting->outline, term))
            continue;
        report_missing(fitting, term->text,
                       outline_printf(fitting->outline, "The query must use the number %g.",
                                      term_number(term)));
    }
}

static gboolean
is_named_as_value(const Fit *fit, const char *value)
{
    g_autofree char *wanted = squash(value);

    FOR_EACH_ITEM (const Term, term, fit->phrasing->terms) {
        if (term->is_name && g_str_has_prefix(wanted, term->text))
            return TRUE;
    }
    return FALSE;
}

gboolean
is_unused_value(const Fitting *fitting, const ValueMatch *match)
{
    return match->is_exact && is_named_as_value(fitting->fit, match->value) &&
           !statement_has_text(fitting, match->value);
}

static gboolean
is_stored_in(const Fit *fit, const char *value, const Column *column)
{
    FOR_EACH_ITEM (const ValueMatch, match, fit->values) {
        if (match->column == column && g_str_equal(match->value, value))
            return TRUE;
    }
    return FALSE;
}

static gboolean
is_sought_elsewhere(const Fitting *fitting, const char *value)
{
    FOR_EACH_POINTER (const Expr, expr, fitting->outline->exprs) {
        Comparison comparison;

        if (expr->kind == EXPR_STRING && g_ascii_strcasecmp(expr->name, value) == 0 &&
            expr_comparison(expr, &comparison) && comparison.subject->column != NULL &&
            !is_stored_in(fitting->fit, value, comparison.subject->column))
            return TRUE;
    }
    return FALSE;
}

/* Only a value that the question writes as a name: many a common word is also stored somewhere. */
static void
check_missing_values(Fitting *fitting)
{
    const char *previous = "";

    FOR_EACH_ITEM (const ValueMatch, match, fitting->fit->values) {
        g_autoptr(GString) advice = g_string_new(NULL);

        if (!match->is_exact || !is_named_as_value(fitting->fit, match->value) ||
            g_str_equal(previous, match->value))
            continue;
        previous = match->value;
        g_string_printf(advice, "The query must filter on %s.%s = ", match->table->name,
                        match->column->name);
        sql_append_string(advice, fitting->fit->dialect, match->value);
        g_string_append_c(advice, '.');
        if (!statement_has_text(fitting, match->value))
            report_missing(fitting, match->value, advice->str);
        else if (is_sought_elsewhere(fitting, match->value))
            add_misfit(fitting, NULL, advice->str);
    }
}

void
check_filters(Fitting *fitting)
{
    check_unasked(fitting);
    check_null_keys(fitting);
    check_missing_numbers(fitting);
    check_missing_values(fitting);
}
