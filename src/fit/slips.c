/* slips.c: conditions that no row can meet as they are written, and that have one likely meaning.
 * The user is told of each. */
#include "catalog/words.h"
#include "checks/keys.h"
#include "fit/subject.h"

#define YES_WORDS "y yes t true 1"
#define NO_WORDS "n no f false 0"

static gboolean
is_spelt(const char *text, const char *words)
{
    g_autofree char *lower = g_ascii_strdown(text, -1);

    return list_has(words, lower);
}

/* 'Yes', where the column says 'T' or 'F'. */
static gboolean
respell_flag(const Fit *fit, Mender *mender, const Expr *test)
{
    const Column *column = test->first->column;
    const char *first = column->profile.values;
    const char *second = column->profile.value_count == 2 ? first + strlen(first) + 1 : NULL;
    const char *given =
        test->last->kind == EXPR_OTHER ? text_of_span(mender, test->last->span) : test->last->name;
    const char *same = is_spelt(given, YES_WORDS) ? YES_WORDS : NO_WORDS;
    const char *opposite = is_spelt(given, YES_WORDS) ? NO_WORDS : YES_WORDS;

    if (second == NULL || !fit->may_quote || !is_spelt(given, same) || !surely_lacks(column, given))
        return FALSE;
    if (!(is_spelt(first, same) && is_spelt(second, opposite)) &&
        !(is_spelt(second, same) && is_spelt(first, opposite)))
        return FALSE;
    mender_correct(mender, test->span, test->last->span,
                   text_of_string(mender, is_spelt(first, same) ? first : second));
    return TRUE;
}

/* The model filled in the column's own name for a value: kind = 'Kind'. But refund =
 * 'refunded' is a value that no row has yet, and is_active = 'active' asks for a yes. */
static gboolean
is_placeholder(const Fit *fit, const Expr *test)
{
    g_autoptr(GPtrArray) own = words_split(test->first->column->name);
    g_autoptr(GPtrArray) given = words_split(test->last->name);
    const Profile *profile = &test->first->column->profile;

    if (own->len == 0 || !has_root(given, own->pdata[own->len - 1]) ||
        (profile->value_count > 0 && is_spelt(profile->values, YES_WORDS " " NO_WORDS)))
        return FALSE;
    FOR_EACH_POINTER (const char, word, given) {
        if (!has_root(own, word))
            return FALSE;
    }
    FOR_EACH_ITEM (const Term, term, fit->phrasing->terms) {
        if (term->is_name)
            return FALSE;
    }
    return test->last->kind == EXPR_STRING && surely_lacks(test->first->column, test->last->name);
}

static gboolean
mend_condition(const Fit *fit, Mender *mender, const Expr *test)
{
    if (!expr_is(test, "= <>") || test->first->column == NULL || test->span.first == NULL ||
        test->first->column->hidden_source != NULL || test->last->token == NULL ||
        test->last->first != NULL || test->last->kind == EXPR_COLUMN || test->last->query != NULL)
        return FALSE;
    if (respell_flag(fit, mender, test))
        return TRUE;
    if (!expr_is(test, "=") || !is_placeholder(fit, test) || !mender_remove_condition(mender, test))
        return FALSE;
    mender_note(mender, text_of_span(mender, test->span), "");
    return TRUE;
}

void
mend_slips(const Fit *fit, Mender *mender)
{
    FOR_EACH_POINTER (const Block, block, mender->outline->blocks) {
        FOR_EACH_ITEM (const Condition, condition, block->conditions) {
            if (mend_condition(fit, mender, condition->test))
                return;
        }
    }
}

/* Orders contain products, and not letters. */
static gboolean
contains_rows(const Fit *fit, int at)
{
    const Term *next = phrasing_term(
        fit->phrasing, at + 1 + phrasing_has_at(fit->phrasing, at + 1, "a|an|the|any"));

    FOR_EACH_POINTER (const Table, table, fit->tables) {
        if (!next->is_name && names_are_alike(table->name, next->text))
            return TRUE;
    }
    return FALSE;
}

void
widen_pattern(const Fit *fit, Mender *mender)
{
    const int at = phrasing_find(fit->phrasing, 0, "contain|contains|containing|substring");

    if (at < 0 || contains_rows(fit, at) ||
        phrasing_has(fit->phrasing,
                     "start|starts|starting|begin|begins|beginning|end|ends|ending|prefix|suffix"))
        return;
    FOR_EACH_POINTER (const Expr, test, mender->outline->exprs) {
        const char *pattern =
            expr_is(test, "like") && test->last->kind == EXPR_STRING ? test->last->name : "%";
        const gboolean is_open[] = {g_str_has_prefix(pattern, "%"), g_str_has_suffix(pattern, "%")};

        if ((is_open[0] && is_open[1]) || test->first->next != test->last ||
            test->span.first == NULL)
            continue;
        mender_correct(
            mender, test->span, test->last->span,
            text_of_string(mender, outline_printf(mender->outline, "%s%s%s", is_open[0] ? "" : "%",
                                                  pattern, is_open[1] ? "" : "%")));
        return;
    }
}

/* As order_items.order_id = customers.id. */
static gboolean
leads_elsewhere(const Expr *reference, const Expr *key)
{
    const ForeignKey *declared = find_reference(reference);

    return declared != NULL && !foreign_key_targets(declared, key->input->table) &&
           key->column == sole_key(key->input->table) && find_reference(key) == NULL &&
           !names_may_match(reference->column->name, key->column->name);
}

void
join_skipped_table(G_GNUC_UNUSED const Fit *fit, Mender *mender)
{
    FOR_EACH_POINTER (const Expr, test, mender->outline->exprs) {
        if (is_join_condition(test) && test->span.first != NULL && test->first->column != NULL &&
            test->last->column != NULL &&
            (leads_elsewhere(test->first, test->last) ||
             leads_elsewhere(test->last, test->first)) &&
            mend_join_condition(mender, test))
            return;
    }
}
