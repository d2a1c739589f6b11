/* mend.c: make one correction, read the statement again, and go on until it has no unknown name. */
#include "mend/mender.h"
#include "sql/equivalents.h"

/* A statement that needs more is not one that a model nearly got right. */
#define MAX_STEPS 16
#define MAX_MENDED_TOKENS 4000

typedef enum {
    STEP_STUCK,
    STEP_EDITED,
    STEP_SOUND,
} Step;

static void
correction_clear(void *item)
{
    Correction *correction = item;

    g_free(correction->written);
    g_free(correction->meant);
}

Mending *
mending_new(const char *sql)
{
    Mending *mending = g_new(Mending, 1);

    *mending = (Mending){g_strdup(sql), g_array_new(FALSE, FALSE, sizeof(Correction))};
    g_array_set_clear_func(mending->corrections, correction_clear);
    return mending;
}

void
mending_free(Mending *mending)
{
    g_free(mending->sql);
    g_array_unref(mending->corrections);
    g_free(mending);
}

/* Columns that carry the old name follow in later steps. */
static gboolean
mend_table(Mender *mender, const Input *input)
{
    const Table *meant = NULL;

    FOR_EACH_POINTER (const Table, table, mender->outline->schema->tables) {
        if (!names_are_alike(table->name, input->title))
            continue;
        if (meant != NULL)
            return FALSE;
        meant = table;
    }
    /* One with a schema before it may mean a table that is not listed. */
    if (meant == NULL || input->span.first != input->span.last)
        return FALSE;
    mender_replace(mender, input->span, text_of_table(mender, meant));
    mender_note(mender, input->title, text_of_table(mender, meant));
    return TRUE;
}

/* Where names keep their case, the engine has not found what the outline has. */
static gboolean
respell(Mender *mender, const Token *token, const char *real)
{
    const Dialect *dialect = mender->outline->tokens->dialect;
    g_autoptr(GString) spelling = g_string_new(NULL);
    g_autofree char *written = token_name(*token);

    sql_append_name(spelling, dialect, real);
    if (!dialect->rules->names_keep_case || !token_is_name(*token) ||
        g_ascii_strcasecmp(written, real) != 0 ||
        (g_str_equal(written, real) &&
         (token->kind == TOKEN_QUOTED_NAME || g_str_equal(spelling->str, real))))
        return FALSE;
    mender_replace(mender, (Span){token, token},
                   outline_printf(mender->outline, "%s", spelling->str));
    return TRUE;
}

static gboolean
respell_names(Mender *mender)
{
    FOR_EACH_POINTER (const Block, block, mender->outline->blocks) {
        FOR_EACH_POINTER (const Input, input, block->inputs) {
            if (input->table != NULL && input->span.last != NULL)
                respell(mender, input->span.last, input->table->name);
        }
    }
    FOR_EACH_POINTER (const Expr, expr, mender->outline->exprs) {
        const gboolean is_qualified = expr->token != NULL && tokens_match(expr->token, "? . ? !.");

        if (expr->column == NULL || expr->token == NULL)
            continue;
        if (is_qualified && expr->input->naming == expr->input->span.last)
            respell(mender, expr->token, expr->input->title);
        respell(mender, expr->token + (is_qualified ? 2 : 0), expr->column->name);
    }
    return mender->edits->len > 0;
}

static gboolean
is_unknown_column(const Mender *mender, const Expr *expr)
{
    return expr->kind == EXPR_COLUMN && expr->input == NULL &&
           !list_has(mender->outline->tokens->dialect->rules->key_aliases,
                     name_key(expr->name, -1).text);
}

static Step
take_step(Mender *mender)
{
    Step step = STEP_SOUND;

    FOR_EACH_POINTER (const Block, block, mender->outline->blocks) {
        FOR_EACH_POINTER (const Input, input, block->inputs) {
            if (input->table == NULL && input->query == NULL && input->span.first != NULL)
                return mend_table(mender, input) ? STEP_EDITED : STEP_STUCK;
        }
    }
    /* One name's join may settle another, so an obstacle counts only when nothing else is left. */
    FOR_EACH_POINTER (const Expr, expr, mender->outline->exprs) {
        if (!is_unknown_column(mender, expr))
            continue;
        if (expr->token != NULL && !expr->block->has_unknown &&
            (is_join_condition(expr->parent) ? mend_join_condition(mender, expr->parent)
                                             : mend_unknown_column(mender, expr)))
            return STEP_EDITED;
        step = STEP_STUCK;
    }
    if (step == STEP_STUCK)
        return step;
    FOR_EACH_POINTER (const Expr, expr, mender->outline->exprs) {
        if (expr->column != NULL && expr->token != NULL)
            mend_ambiguous_column(mender, expr);
    }
    FOR_EACH_POINTER (const Block, block, mender->outline->blocks) {
        if (mender->edits->len == 0)
            mend_grouping(mender, block);
    }
    return mender->edits->len > 0 || respell_names(mender) ? STEP_EDITED : STEP_SOUND;
}

static Step
mend_once(const Schema *schema, const Dialect *dialect, Mending *mending)
{
    g_autofree char *sql = g_strdup(mending->sql);
    g_auto(Draft) draft = draft_read(schema, dialect, sql, MAX_MENDED_TOKENS);
    g_autoptr(GArray) edits = edit_list_new();
    Mender mender = {draft.outline, edits, mending};
    const Step step = draft.outline ? take_step(&mender) : STEP_STUCK;

    if (step == STEP_EDITED) {
        g_free(mending->sql);
        mending->sql = mender_apply(&mender);
    }
    return step;
}

/* Where dates are text, YEAR(d) becomes strftime(), which gives nonsense unless d is in ISO form.
 */
static gboolean
misreads_dates(const Schema *schema, const Dialect *dialect, const char *sql)
{
    g_auto(Draft) draft = draft_read(schema, dialect, sql, MAX_MENDED_TOKENS);

    if (draft.outline == NULL)
        return TRUE;
    FOR_EACH_POINTER (const Expr, expr, draft.outline->exprs) {
        const Expr *stored = expr_is(expr, "strftime") ? expr_stored(expr->last) : NULL;
        const Profile *profile = stored ? &stored->column->profile : NULL;

        if (profile != NULL && profile->rows > profile->nulls &&
            (profile->date_shape == NULL || !g_str_has_prefix(profile->date_shape, "9999-99-99")))
            return TRUE;
    }
    return FALSE;
}

Mending *
mend_statement(const Schema *schema, const Dialect *dialect, const char *sql)
{
    g_autofree char *translated = sql_translate_calls(dialect, sql);
    g_autoptr(Mending) mending = mending_new(translated);
    Step step = STEP_EDITED;

    for (int count = 0; step == STEP_EDITED && count < MAX_STEPS; count++)
        step = mend_once(schema, dialect, mending);
    if (step != STEP_SOUND || g_str_equal(mending->sql, sql) ||
        (!g_str_equal(translated, sql) && misreads_dates(schema, dialect, mending->sql)))
        return NULL;
    return g_steal_pointer(&mending);
}
