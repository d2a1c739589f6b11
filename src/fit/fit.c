#include "catalog/words.h"
#include "fit/subject.h"

#define TIME_WORDS                                                                                 \
    "today|yesterday|tomorrow|ago|month|months|monthly|week|weeks|weekly|daily|yearly|quarter|"    \
    "quarters|quarterly|days|day|hour|hours|this year|last year|next year|per year|by year|"       \
    "each year|which year|past|january|february|march|april|june|july|august|september|october|"   \
    "november|december|in may|trend|over time|so far|to date"

char *
squash(const char *text)
{
    g_autofree char *folded = words_fold(text);
    GString *letters = g_string_new(NULL);

    for (const char *at = folded; *at != '\0'; at = g_utf8_next_char(at)) {
        if (g_unichar_isalnum(g_utf8_get_char(at)))
            g_string_append_unichar(letters, g_utf8_get_char(at));
    }
    return g_string_free(letters, FALSE);
}

gboolean
is_literal(const Expr *expr)
{
    return expr != NULL && (expr->kind == EXPR_STRING || expr->kind == EXPR_NUMBER);
}

Fit *
fit_new(const FitSubject *subject)
{
    g_autofree char *grounds = g_strconcat(subject->question, subject->context, NULL);
    Fit *fit = g_new(Fit, 1);

    *fit = (Fit){subject->schema,
                 subject->dialect,
                 phrasing_new(subject->question),
                 squash(grounds),
                 g_array_copy((GArray *)subject->values),
                 g_ptr_array_new(),
                 g_array_new(FALSE, FALSE, sizeof(Link)),
                 subject->is_whole,
                 subject->may_quote,
                 subject->has_rules};
    fit->is_whole = fit->is_whole && fit->phrasing->terms->len < MAX_TERMS;
    find_links(fit);
    return fit;
}

void
fit_free(Fit *fit)
{
    phrasing_free(fit->phrasing);
    g_free(fit->grounds);
    g_array_unref(fit->values);
    g_ptr_array_unref(fit->tables);
    g_array_unref(fit->columns);
    g_free(fit);
}

gboolean
fit_has_tables(const Fit *fit)
{
    return fit->is_whole && fit->tables->len > 0;
}

static gboolean
has_dates(const Fit *fit, const Table *table)
{
    FOR_EACH_POINTER (const Column, column, table->columns) {
        const TypeClass type = type_class(fit->dialect->traits, column->type);

        if (type == TYPE_DATE || type == TYPE_TIMESTAMP || column->profile.date_shape != NULL)
            return TRUE;
    }
    return FALSE;
}

/* A year needs no date function where it has a column of its own. */
gboolean
fit_concerns_time(const Fit *fit)
{
    gboolean has_year = FALSE;

    FOR_EACH_ITEM (const Term, term, fit->phrasing->terms)
        has_year |=
            strlen(term->text) == 4 && term_number(term) >= 1900 && term_number(term) < 2100;
    FOR_EACH_POINTER (const Table, table,
                      fit->tables->len > 0 ? fit->tables : fit->schema->tables) {
        if (has_year && has_dates(fit, table))
            return TRUE;
    }
    return phrasing_has(fit->phrasing, TIME_WORDS);
}

static void
misfit_clear(void *item)
{
    g_free(((Misfit *)item)->finding);
    g_free(((Misfit *)item)->advice);
}

void
add_misfit(Fitting *fitting, const char *finding, const char *advice)
{
    FOR_EACH_ITEM (const Misfit, earlier, fitting->misfits) {
        if (g_str_equal(earlier->advice, advice))
            return;
    }
    g_array_append_vals(fitting->misfits, &(Misfit){g_strdup(finding), g_strdup(advice)}, 1);
}

GArray *
fit_check(const Fit *fit, const char *sql)
{
    g_auto(Draft) draft = draft_read(fit->schema, fit->dialect, sql, MAX_FITTED_TOKENS);
    Fitting fitting = {fit, draft.outline, g_array_new(FALSE, FALSE, sizeof(Misfit))};

    g_array_set_clear_func(fitting.misfits, misfit_clear);
    if (draft.outline == NULL)
        return fitting.misfits;
    check_filters(&fitting);
    if (fit->is_whole) {
        check_operations(&fitting);
        check_names(&fitting);
    }
    return fitting.misfits;
}
