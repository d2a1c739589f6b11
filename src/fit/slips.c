/* slips.c: conditions that no row can meet as they are written, and that have one likely meaning.
 * The user is told of each. */
#include "fit/subject.h"

#define YES_WORDS "y yes t true 1"
#define NO_WORDS "n no f false 0"

static gboolean
is_spelt(const char *text, const char *words)
{
    g_autofree char *lower = g_ascii_strdown(text, -1);

    return list_has(words, lower);
}

static void
replace(Mender *mender, const Expr *test, Span part, const char *text)
{
    mender_replace(mender, part, text);
    mender_note(mender, text_of_span(mender, test->span),
                outline_printf(mender->outline, "%.*s%s%.*s",
                               (int)(part.first->start - test->span.first->start),
                               test->span.first->start, text,
                               (int)(test->span.last->end - part.last->end), part.last->end));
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
    replace(mender, test, test->last->span,
            text_of_string(mender, is_spelt(first, same) ? first : second));
    return TRUE;
}

static gboolean
drop_condition(Mender *mender, const Expr *test)
{
    Span span = test->span;

    if (test->clause != CLAUSE_WHERE)
        return FALSE;
    if (test == test->block->where || token_is_word(span.first[-1], "AND"))
        span.first--;
    else if (token_is_word(span.last[1], "AND"))
        span.last++;
    else
        return FALSE;
    mender_replace(mender, span, "");
    mender_note(mender, text_of_span(mender, test->span), "");
    return TRUE;
}

/* The model filled in the column's own name for a value: kind = 'Kind'. But refund_status =
 * 'refunded' is a value that no row has yet, and is_active = 'active' asks for a yes. */
static gboolean
is_placeholder(const Fit *fit, const Expr *test)
{
    g_autoptr(GPtrArray) own = roots_of(test->first->column->name);
    g_autoptr(GPtrArray) given = roots_of(test->last->name);
    const Profile *profile = &test->first->column->profile;

    if (own->len == 0 || !has_root(given, own->pdata[own->len - 1]) ||
        (profile->value_count > 0 && is_spelt(profile->values, YES_WORDS " " NO_WORDS)))
        return FALSE;
    FOR_EACH_POINTER(const char, root, given)
    {
        if (!has_root(own, root))
            return FALSE;
    }
    FOR_EACH_ITEM(const Term, term, fit->phrasing->terms)
    {
        if (term->is_name)
            return FALSE;
    }
    return test->last->kind == EXPR_STRING && surely_lacks(test->first->column, test->last->name);
}

static gboolean
is_under_not_in(const Outline *outline, const Block *block)
{
    FOR_EACH_POINTER(const Expr, expr, outline->exprs)
    {
        if (expr->query == block && expr_is_named(expr, "not in"))
            return TRUE;
    }
    return FALSE;
}

static const Token *
find_inner_join(const Input *input)
{
    const Token *keyword = input->span.first ? input->span.first - 1 : NULL;

    return keyword && token_is_word(*keyword, "JOIN") && input->outer_by == NULL &&
                   !token_is_one_of(keyword[-1], "CROSS NATURAL")
               ? keyword
               : NULL;
}

/* "Those without…", as a key that IS NULL: after NOT IN, or after a join that is not an outer one.
 */
static gboolean
mend_absence(Mender *mender, const Expr *test)
{
    const Expr *key = test->first;
    const Block *block = test->block;

    if (!expr_is_never_null(key) || key->input->block != block ||
        !(key->column->is_primary_key || is_reference(key->input->table, key->column)))
        return FALSE;
    if (is_under_not_in(mender->outline, block))
        return drop_condition(mender, test);
    if (find_inner_join(key->input) == NULL || test->clause != CLAUSE_WHERE ||
        mender->outline->traits->fills_outer_rows)
        return FALSE;
    FOR_EACH_POINTER(const Input, input, block->inputs)
    {
        const Token *keyword = find_inner_join(input);

        if (keyword == NULL ||
            (input->bit < key->input->bit && block->conditions->len > block->inputs->len))
            continue;
        mender_replace(mender, (Span){keyword - token_is_word(keyword[-1], "INNER"), keyword},
                       "LEFT JOIN");
        mender_note(mender, outline_printf(mender->outline, "JOIN %s", input->title),
                    outline_printf(mender->outline, "LEFT JOIN %s", input->title));
    }
    return TRUE;
}

static gboolean
mend_condition(const Fit *fit, Mender *mender, const Expr *test)
{
    if (test->first == NULL || test->first->column == NULL || test->span.first == NULL ||
        test->first->column->hidden_source != NULL)
        return FALSE;
    if (expr_is_named(test, "is null"))
        return phrasing_has(fit->phrasing, NEGATIONS) && mend_absence(mender, test);
    if (!expr_is(test, "= <>") || test->last->token == NULL || test->last->first != NULL ||
        test->last->kind == EXPR_COLUMN || test->last->query != NULL)
        return FALSE;
    return respell_flag(fit, mender, test) ||
           (expr_is(test, "=") && is_placeholder(fit, test) && drop_condition(mender, test));
}

void
mend_slips(const Fit *fit, Mender *mender)
{
    FOR_EACH_POINTER(const Block, block, mender->outline->blocks)
    {
        /* One a block, since two conditions could not both take the AND between them. */
        FOR_EACH_ITEM(const Condition, condition, block->conditions)
        {
            if (mend_condition(fit, mender, condition->test))
                break;
        }
    }
}
