/* placing.c: look for a value of the question in the column that holds it, as it is spelt there. */
#include "catalog/words.h"
#include "checks/keys.h"
#include "fit/subject.h"

/* As billing_country and shipping_country: that one lacks a value of the other's is an answer. */
static gboolean
are_of_one_kind(const Column *one, const Column *other)
{
    g_autoptr(GPtrArray) first = roots_of(one->name);
    g_autoptr(GPtrArray) second = roots_of(other->name);
    const char *kind = first->len > 0 ? first->pdata[first->len - 1] : "name";

    return !g_str_equal(kind, "name") && second->len > 0 &&
           g_str_equal(kind, second->pdata[second->len - 1]);
}

/* In @own if it is there. NULL if it is in no table, or in several others. */
static const ValueMatch *
find_home(const Fit *fit, const Column *own, const char *text)
{
    const ValueMatch *home = NULL;
    gboolean has_rival = FALSE;

    FOR_EACH_ITEM (const ValueMatch, match, fit->values) {
        if (!match->is_exact || g_ascii_strcasecmp(match->value, text) != 0)
            continue;
        if (match->column == own)
            return match;
        has_rival |=
            (home != NULL && home->table != match->table) || are_of_one_kind(own, match->column);
        home = home ? home : match;
    }
    return has_rival ? NULL : home;
}

static gboolean
is_name_column(const Column *column)
{
    g_autoptr(GPtrArray) roots = roots_of(column->name);

    return has_root(roots, "name") || has_root(roots, "titl");
}

static gboolean
follows_in_chinese(const Fit *fit, const char *value)
{
    g_autofree char *letters = squash(value);
    g_autofree char *called = g_strconcat("叫", letters, NULL);
    g_autofree char *named = g_strconcat("名为", letters, NULL);

    return strstr(fit->grounds, called) != NULL || strstr(fit->grounds, named) != NULL;
}

/* "Customers named Berlin" and "the city Jordan" say where to look: finding none is the answer. */
static gboolean
is_placed_by_question(const Fit *fit, const Expr *subject, const ValueMatch *home)
{
    const Phrasing *phrasing = fit->phrasing;
    g_autoptr(GPtrArray) words = words_split(home->value);
    const gboolean leaves_names = is_name_column(subject->column) && !is_name_column(home->column);

    for (int i = 1; words->len > 0 && (guint)i < phrasing->terms->len; i++) {
        const gboolean is_called = phrasing_has_at(phrasing, i - 1, "named|called|titled");
        const Term *lead =
            phrasing_term(phrasing, i - 1 - (is_called || phrasing_has_at(phrasing, i - 1, "is")));

        if (!g_str_equal(phrasing_term(phrasing, i)->text, words->pdata[0]))
            continue;
        if (is_called && leaves_names)
            return TRUE;
        if (name_has(home->table->name, lead) || name_has(home->column->name, lead))
            continue;
        if (name_has(subject->column->name, lead) ||
            (is_called && is_name_column(subject->column) &&
             name_has(subject->input->table->name, lead)))
            return TRUE;
    }
    return leaves_names && follows_in_chinese(fit, home->value);
}

/* Where the table is not in the query, the correction of names will join it. */
static const char *
write_column(Mender *mender, const Expr *subject, const ValueMatch *home)
{
    GString *text;

    if (subject->input->table == home->table)
        return text_of_column(mender, subject->input, home->column->name);
    FOR_EACH_POINTER (const Input, input, subject->block->inputs) {
        if (input->table == home->table)
            return text_of_column(mender, input, home->column->name);
    }
    text = g_string_new(text_of_table(mender, home->table));
    sql_append_name(g_string_append_c(text, '.'), mender->outline->tokens->dialect,
                    home->column->name);
    return outline_keep(mender->outline, g_string_free(text, FALSE));
}

void
place_values(const Fit *fit, Mender *mender)
{
    FOR_EACH_POINTER (const Expr, expr, mender->outline->exprs) {
        const Expr *subject =
            expr->kind == EXPR_STRING && expr_is(expr->parent, "= <>") ? expr_sibling(expr) : NULL;
        const ValueMatch *home = subject && subject->column && subject->token && expr->token &&
                                         surely_lacks(subject->column, expr->name)
                                     ? find_home(fit, subject->column, expr->name)
                                     : NULL;
        const char *column;
        const char *value;

        if (home == NULL || is_placed_by_question(fit, subject, home))
            continue;
        column = home->column == subject->column ? text_of_span(mender, subject->span)
                                                 : write_column(mender, subject, home);
        value = text_of_string(mender, home->value);
        mender_replace(mender, subject->span, column);
        mender_replace(mender, expr->span, value);
        mender_note(mender, text_of_span(mender, expr->parent->span),
                    outline_printf(mender->outline, "%s %s %s", column, expr->parent->name, value));
    }
}

/* Whether @key picks a row of @table, and the row's name would say the same. It would not for a key
 * to its own table, as a manager's is, or for one of two, as a sender's is. */
static gboolean
identifies(const Expr *key, const Table *table)
{
    const ForeignKey *reference = find_reference(key);

    if (reference == NULL)
        return key->column == sole_key(table);
    FOR_EACH_POINTER (const ForeignKey, other, key->input->table->foreign_keys) {
        if (foreign_key_targets(other, table) != (other == reference))
            return FALSE;
    }
    return key->input->table != table;
}

/* NULL unless there is just one. */
static const ValueMatch *
find_unused_name(const Fitting *fitting, const Expr *key)
{
    const ValueMatch *found = NULL;

    FOR_EACH_ITEM (const ValueMatch, match, fitting->fit->values) {
        if (!is_unused_value(fitting, match) || !identifies(key, match->table))
            continue;
        if (found != NULL && !g_str_equal(found->value, match->value))
            return NULL;
        if (found == NULL || g_ascii_strcasecmp(match->column->name, "name") == 0)
            found = match;
    }
    return found;
}

/* The question gives a name, and the model has made up its key: customer_id = 1 for Ana Silva. */
void
replace_guessed_key(const Fit *fit, Mender *mender)
{
    FOR_EACH_POINTER (const Expr, expr, mender->outline->exprs) {
        const Expr *key =
            is_literal(expr) && expr_is(expr->parent, "= <>") ? expr_sibling(expr) : NULL;
        const ValueMatch *name = key && key->column && key->token && expr->token
                                     ? find_unused_name(&(Fitting){fit, mender->outline}, key)
                                     : NULL;
        g_autofree char *guess = name ? squash(expr->name) : NULL;

        if (name == NULL || phrasing_has_root(fit->phrasing, guess, FALSE))
            continue;
        mender_correct(mender, expr->parent->span, expr->parent->span,
                       outline_printf(mender->outline, "%s %s %s", write_column(mender, key, name),
                                      expr->parent->name, text_of_string(mender, name->value)));
        return;
    }
}
