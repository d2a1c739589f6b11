/* routines.c: judge a function by its body, as the catalog gives it.
 *
 * A body is the database owner's work, not the model's. It is read for what it plainly does. */
#include "guard/trial.h"

static gboolean
starts_query(const Token *at)
{
    return token_is_one_of(*at, "SELECT PERFORM") || tokens_match(at, "TABLE ?") ||
           tokens_match(at, "WITH RECURSIVE") || tokens_match(at, "WITH ? AS") ||
           tokens_match(at, "WITH ? (");
}

/* Copies the query at @at without its INTO clause, and returns the token after it. */
static const Token *
copy_query(const Token *at, GString *sql)
{
    int depth = 0;

    for (; !tokens_match(at, "$") && (depth > 0 || (at->span >= 0 && !token_is_word(*at, "LOOP")));
         at++) {
        depth += (at->span > 0) - (at->span < 0);
        if (token_is_word(*at, "PERFORM") && sql->len == 0) {
            g_string_append(sql, "SELECT");
        } else if (tokens_match(at, "INTO ?")) {
            at += tokens_match(at, "INTO STRICT ?") ? 2 : 1;
            while (tokens_match(at + 1, ", ?") || tokens_match(at + 1, ". ?"))
                at += 2;
            g_string_append_c(sql, ' ');
        } else {
            const char *start = sql->len > 0 ? at[-1].end : at->start;

            g_string_append_len(sql, start, at->end - start);
        }
    }
    return at;
}

/* @is_test is for the query of EXISTS, whose columns go nowhere. */
static gboolean
judge_inner_query(const Trial *trial, const char *sql, gboolean is_test, GError **error)
{
    g_autoptr(Tokens) tokens = tokens_read(trial->guard->dialect, sql, error);
    g_auto(Lineage) lineage = {0};

    if (tokens == NULL || !judge_columns(trial, tokens, NULL, &lineage, error))
        return FALSE;
    if (lineage.use == NULL && lineage.mask.columns != NULL && !is_test)
        lineage.use = g_array_index(lineage.mask.columns, MaskedColumn, 0).source;
    return lineage.use == NULL ||
           fail(error, ERROR_REFUSED, NULL, "cannot read hidden column \"%s\"", lineage.use);
}

static gboolean
judge_queries(const Trial *trial, const Tokens *tokens, GError **error)
{
    const Token *statement = tokens->first;

    for (const Token *at = tokens->first; at->kind != TOKEN_END;) {
        g_autoptr(GString) sql = NULL;
        const Token *end;
        const gboolean is_test = starts_query(at) && tokens_match(at - 2, "EXISTS (");

        if (token_is_symbol(*at, ';'))
            statement = at + 1;
        if (!starts_query(at) && !at->starts_source) {
            at++;
            continue;
        }
        /* PL/pgSQL's RETURN x FROM t is a query too. */
        sql = g_string_new(NULL);
        end = copy_query(starts_query(at) ? at : statement, sql);
        at = MAX(end, at + 1);
        if (!judge_inner_query(trial, sql->str, is_test, error))
            return FALSE;
    }
    return TRUE;
}

/* @is_fragment is for a string that the body may run: only what it names counts. */
static gboolean /* NOLINTNEXTLINE(misc-no-recursion) */
judge_body(Trial *trial, const char *body, gboolean is_fragment, gboolean *is_dynamic,
           GError **error)
{
    g_autoptr(Tokens) tokens = tokens_read(trial->guard->dialect, body, error);
    const gboolean is_wrapped = tokens != NULL && token_is_word(*tokens->first, "CREATE");

    if (tokens == NULL || (!is_fragment && !screen_body(tokens, is_dynamic, error)) ||
        !judge_calls_in_tokens(trial, tokens, error) || !judge_queries(trial, tokens, error))
        return FALSE;
    for (const Token *at = tokens->first; !is_fragment && at->kind != TOKEN_END; at++) {
        const gboolean is_inner_body = is_wrapped && token_is_word(at[-1], "AS");
        g_autofree char *text =
            at->kind == TOKEN_STRING && (is_inner_body || *is_dynamic) ? token_name(*at) : NULL;

        if (text != NULL && !judge_body(trial, text, !is_inner_body, is_dynamic, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean
judge_unseen(const Trial *trial, const Routine *routine, GError **error)
{
    if (routine->is_stable || trial->trusts_opaque || trial->is_stored ||
        (routine->is_built_in &&
         list_matches(trial->guard->rules->harmless_functions, routine->name)))
        return TRUE;
    return fail(error, ERROR_REFUSED, LIST_FUNCTION_HINT, "cannot call %s(): %s", routine->name,
                routine->is_built_in
                    ? "it is volatile, and not known to be harmless"
                    : "its body cannot be judged, and it is not declared stable or immutable");
}

/* The innermost cause is the one to tell. */
static gboolean
blame(const Routine *routine, const GError *cause, GError **error)
{
    const char *inner = strstr(cause->message, "body would ");

    if (inner != NULL || !g_str_has_prefix(cause->message, "cannot "))
        return fail(error, ERROR_REFUSED, LIST_FUNCTION_HINT, "cannot call %s(): %s%s",
                    routine->name, inner ? "its " : "", inner ? inner : cause->message);
    return fail(error, ERROR_REFUSED, LIST_FUNCTION_HINT, "cannot call %s(): its body would %s",
                routine->name, cause->message + strlen("cannot "));
}

gboolean /* NOLINTNEXTLINE(misc-no-recursion) */
judge_routine(Trial *trial, const Routine *routine, GError **error)
{
    g_autoptr(GError) cause = NULL;
    gboolean is_dynamic = FALSE;
    Trial inner;

    if (routine->body == NULL)
        return judge_unseen(trial, routine, error);
    if (trial->depth == MAX_DEFINITION_DEPTH)
        return fail(error, ERROR_REFUSED, LIST_FUNCTION_HINT,
                    "cannot follow calls more than %d deep", MAX_DEFINITION_DEPTH);
    if (trial->judged == NULL)
        trial->judged = g_hash_table_new(NULL, NULL);
    if (!g_hash_table_add(trial->judged, (Routine *)routine))
        return TRUE;
    inner = *trial;
    inner.depth++;
    if (!judge_body(&inner, routine->body, FALSE, &is_dynamic, &cause))
        blame(routine, cause, error);
    else if (!is_dynamic || judge_unseen(trial, routine, error)) {
        /* A pass on trust is no pass for a later, direct call. */
        if (trial->trusts_opaque && trial->depth == 0)
            g_hash_table_remove_all(trial->judged);
        return TRUE;
    }
    g_hash_table_remove(trial->judged, routine);
    return FALSE;
}
