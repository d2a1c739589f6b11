/* passes.c: correct a statement one step at a time, and read it again after each. */
#include "fit/subject.h"

/* A statement that needs more is not one that a model nearly got right. */
#define MAX_STEPS 16

typedef enum {
    NEEDS_QUESTION = 1 << 0, /* the whole of it, in words that can be matched */
    NEEDS_NAMES = 1 << 1,    /* every one of the statement's, known to the schema */
    NEEDS_BOTH = NEEDS_QUESTION | NEEDS_NAMES,
} Needs;

static const struct {
    void (*run)(const Fit *fit, Mender *mender);
    Needs needs;
} PASSES[] = {
    {add_missing_field, NEEDS_BOTH},
    {shape_fields, NEEDS_QUESTION},
    {place_values},
    {mend_slips},
    {widen_pattern},
    {mend_null_key},
    {join_skipped_table, NEEDS_NAMES},
    {replace_guessed_key, NEEDS_BOTH},
    {drop_unasked_filter, NEEDS_BOTH},
    {drop_unasked_negation, NEEDS_BOTH},
    {show_name_for_key, NEEDS_BOTH},
    {drop_idle_join, NEEDS_BOTH},
    {count_listed_rows, NEEDS_BOTH},
    {drop_stray_grouping, NEEDS_BOTH},
    {count_named_table, NEEDS_BOTH},
    {join_counted_table, NEEDS_BOTH},
    {filter_groups, NEEDS_BOTH},
    {rank_rows, NEEDS_BOTH},
    {exclude_by_key, NEEDS_BOTH},
    {intersect_both},
    {show_each_once, NEEDS_BOTH},
};

static gboolean
knows_all_names(const Outline *outline)
{
    FOR_EACH_POINTER (const Expr, expr, outline->exprs) {
        if (expr->has_unknown || expr->block->has_unknown)
            return FALSE;
    }
    return TRUE;
}

/* FALSE once no pass has anything to correct. */
static gboolean
take_step(const Fit *fit, Mending *mending)
{
    g_autofree char *sql = g_strdup(mending->sql);
    g_auto(Draft) draft = draft_read(fit->schema, fit->dialect, sql, MAX_FITTED_TOKENS);
    g_autoptr(GArray) edits = edit_list_new();
    Mender mender = {draft.outline, edits, mending};
    guint met;

    if (draft.outline == NULL)
        return FALSE;
    met = (fit->is_whole ? NEEDS_QUESTION : 0) | (knows_all_names(draft.outline) ? NEEDS_NAMES : 0);
    for (size_t i = 0; i < G_N_ELEMENTS(PASSES) && edits->len == 0; i++) {
        if ((PASSES[i].needs & ~met) == 0)
            PASSES[i].run(fit, &mender);
    }
    g_free(mending->sql);
    mending->sql = mender_apply(&mender);
    return !g_str_equal(mending->sql, sql);
}

void
fit_shape(const Fit *fit, Mending *mending)
{
    int steps = 0;

    while (steps < MAX_STEPS && take_step(fit, mending))
        steps++;
}
