/* calls.c: find the functions and operators that text calls, and judge each by its name.
 *
 * Argument types are not resolved, so every function of that name must pass. */
#include "guard/trial.h"

/* Extensions overload these, and most statements use them on ordinary values. */
#define COMMON_OPERATORS "= <> < > <= >= + - * / % || ~~ !~~ ~~* !~~* ~ !~ -> ->>"
#define OPERATOR_BYTES "+-*/<>=~!@#%^&|`?"

static gboolean
refuse_call(const char *name, const char *reason, GError **error)
{
    return fail(error, ERROR_REFUSED, LIST_FUNCTION_HINT, "cannot call %s(): it %s", name, reason);
}

static gboolean /* NOLINTNEXTLINE(misc-no-recursion) */
judge_call(Trial *trial, const char *schema, const char *key, GError **error)
{
    const Guard *guard = trial->guard;
    const GPtrArray *routines = g_hash_table_lookup(guard->routines, key);

    for (const UnsafeFunctions *unsafe = guard->rules->unsafe_functions;
         unsafe != NULL && unsafe->names != NULL; unsafe++) {
        /* A user's own function may start as ours do, and its body then speaks for it. */
        const gboolean is_own = routines != NULL && routines->len == 1 &&
                                ((Routine *)routines->pdata[0])->body != NULL &&
                                !list_has(unsafe->names, key) && guard->rules->has_own_tree;
        const gboolean matters = !trial->is_stored || (unsafe->reads_unseen && guard->hides_any);

        if (matters && !is_own && list_matches(unsafe->names, key) &&
            !policy_allows_function(guard->policy, schema, key))
            return refuse_call(key, unsafe->reason, error);
    }
    for (guint i = 0; routines != NULL && i < routines->len; i++) {
        const Routine *routine = routines->pdata[i];

        if ((schema == NULL || names_may_match(schema, routine->schema)) &&
            !policy_allows_function(guard->policy, routine->schema, routine->name) &&
            !judge_routine(trial, routine, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean /* NOLINTNEXTLINE(misc-no-recursion) */
judge_operator(Trial *trial, const char *symbol, GError **error)
{
    const gboolean trusted_before = trial->trusts_opaque;
    gboolean is_allowed;

    if (trial->guard->operators->len == 0 || symbol == NULL)
        return TRUE;
    trial->trusts_opaque |= list_has(COMMON_OPERATORS, symbol);
    is_allowed = judge_call(trial, NULL, name_key(symbol, -1).text, error);
    trial->trusts_opaque = trusted_before;
    return is_allowed;
}

/* Whether x.@name can only be a column: a table here has it, and no function's value is an x. */
static gboolean
is_surely_column(const Trial *trial, const Tokens *tokens, const char *name)
{
    gboolean is_column = FALSE;

    for (const Token *at = tokens->first; at->kind != TOKEN_END; at++) {
        g_autoptr(GPtrArray) entries = find_tables_at(trial, at);

        if (at->starts_source &&
            (tokens_match(at, "? (") || tokens_match(at, "? . ? (") ||
             tokens_match(at, "ROWS FROM")) &&
            !token_is_word(*at, "LATERAL"))
            return FALSE;
        for (guint i = 0; entries != NULL && i < entries->len; i++)
            is_column |= table_find_column(((Entry *)entries->pdata[i])->table, name) != NULL;
    }
    return is_column;
}

/* PostgreSQL reads x.f as f(x) when x has no such column. This is for text without a tree. */
static gboolean /* NOLINTNEXTLINE(misc-no-recursion) */
judge_field(Trial *trial, const Tokens *tokens, const char *name, GError **error)
{
    const NameKey key = name_key(name, -1);
    g_autoptr(GError) cause = NULL;

    if (judge_call(trial, NULL, key.text, &cause) || is_surely_column(trial, tokens, name))
        return TRUE;
    return fail_with(error, &cause);
}

static gboolean /* NOLINTNEXTLINE(misc-no-recursion) */
judge_node(Trial *trial, const Node *node, GError **error)
{
    if (g_str_equal(node->key, "funcname"))
        return judge_call(trial, node_name_part(node, 1),
                          name_key(node_name_part(node, 0), -1).text, error);
    if (g_str_equal(node->key, "name") || g_str_equal(node->key, "operName") ||
        g_str_equal(node->key, "useOp"))
        return judge_operator(trial, node_name_part(node, 0), error);
    FOR_EACH_CHILD (item, g_str_equal(node->key, "indirection") ? node : NULL) {
        if (node_string(item) != NULL &&
            !judge_call(trial, NULL, name_key(node_string(item), -1).text, error))
            return FALSE;
    }
    return TRUE;
}

/* Each x.f that is not surely a column. Built-in functions take only a function's value so. */
static gboolean /* NOLINTNEXTLINE(misc-no-recursion) */
judge_fields(Trial *trial, const Tree *tree, GError **error)
{
    const gboolean has_function_source = node_find(tree->root, "RangeFunction") != NULL;
    g_autoptr(GHashTable) columns = NULL;

    for (const Node *node = tree->root; node < tree->root + tree->root->size; node++) {
        const char *name =
            node->size > 1 && g_str_equal(node->key, "fields") && node_count(node) > 1
                ? node_name_part(node, 0)
                : NULL;

        if (name == NULL ||
            !(has_function_source ||
              g_hash_table_contains(trial->guard->routines, name_key(name, -1).text)))
            continue;
        if (columns == NULL)
            columns = find_sure_columns(trial, tree);
        if (!g_hash_table_contains(columns, node) &&
            !judge_call(trial, NULL, name_key(name, -1).text, error))
            return FALSE;
    }
    return TRUE;
}

gboolean /* NOLINTNEXTLINE(misc-no-recursion) */
judge_calls_in_tree(Trial *trial, const Tree *tree, GError **error)
{
    for (const Node *node = tree->root; node < tree->root + tree->root->size; node++) {
        if (node->size > 1 && *node->key != '\0' && !judge_node(trial, node, error))
            return FALSE;
    }
    return judge_fields(trial, tree, error);
}

/* By tokens, because a comment ends an operator, though it starts with the same bytes. */
static size_t
run_length(const Token *first)
{
    const char *end = first->start;

    for (const Token *at = first;
         at->kind == TOKEN_SYMBOL && at->start == end && strchr(OPERATOR_BYTES, *end) != NULL; at++)
        end = at->end;
    return (size_t)(end - first->start);
}

/* Any operator within the run of symbols that starts at @at. */
static gboolean /* NOLINTNEXTLINE(misc-no-recursion) */
judge_symbols(Trial *trial, const Token *at, GError **error)
{
    const GPtrArray *operators = trial->guard->operators;
    const size_t length = at[-1].end == at->start && strchr(OPERATOR_BYTES, *at[-1].start) != NULL
                              ? 0
                              : run_length(at);

    for (guint i = 0; length > 0 && i < operators->len; i++) {
        if (g_strstr_len(at->start, (gssize)length, operators->pdata[i]) != NULL &&
            !judge_operator(trial, operators->pdata[i], error))
            return FALSE;
    }
    return TRUE;
}

/* Its first argument must plainly name a table that holds nothing guarded. */
static gboolean
judge_lookup(const Trial *trial, const Token *call, const char *key, GError **error)
{
    const Token *argument = call + (tokens_match(call + 2, "? . ?") ? 4 : 2);
    g_autofree char *name = token_name(*argument);
    const GPtrArray *all = g_hash_table_lookup(trial->guard->tables, name_key(name, -1).text);
    gboolean is_plain = all != NULL && argument->kind == TOKEN_STRING &&
                        token_is_symbol(argument[1], ',') && strchr(name, '\\') == NULL;

    for (guint i = 0; is_plain && i < all->len; i++) {
        settle_entry(trial->guard, all->pdata[i], trial->depth);
        is_plain = !entry_is_guarded(trial, all->pdata[i]);
    }
    return is_plain || policy_allows_function(trial->guard->policy, NULL, key) ||
           refuse_call(key, "must be given, as a string, a table without hidden columns", error);
}

static gboolean /* NOLINTNEXTLINE(misc-no-recursion) */
judge_named_call(Trial *trial, const Token *at, GError **error)
{
    const Guard *guard = trial->guard;
    const Rules *rules = guard->rules;
    const NameKey key = token_key(*at);

    if (!judge_call(trial, NULL, key.text, error))
        return FALSE;
    if (list_matches(rules->lookup_functions, key.text))
        return judge_lookup(trial, at, key.text, error);
    /* in(x, t) is IN as a function, which reads the table t. */
    if (rules->takes_table_in_brackets && g_str_equal(key.text, "in") &&
        (at->kind == TOKEN_QUOTED_NAME || (at[-1].kind == TOKEN_SYMBOL && at[-1].span >= 0) ||
         token_is_one_of(at[-1], "SELECT WHERE PREWHERE HAVING AND OR ON WHEN THEN ELSE BY")))
        return refuse_call(key.text, "is written as an operator here: x IN (…)", error);
    if (rules->table_functions != NULL &&
        (at->starts_source || token_is_one_of(at[-1], "DESCRIBE DESC TABLE")) &&
        !list_has(rules->table_functions, key.text) &&
        !token_is_one_of(*at, "DESCRIBE DESC TABLE") &&
        !g_hash_table_contains(guard->tables, key.text) &&
        !policy_allows_function(guard->policy, NULL, key.text))
        return refuse_call(key.text, "is a table function that is not known to be harmless", error);
    return TRUE;
}

gboolean /* NOLINTNEXTLINE(misc-no-recursion) */
judge_calls_in_tokens(Trial *trial, const Tokens *tokens, GError **error)
{
    const Rules *rules = trial->guard->rules;

    for (const Token *at = tokens->first; at->kind != TOKEN_END; at++) {
        const gboolean is_named_bare =
            rules->call_words != NULL &&
            token_is_one_of(at[at[-1].span > 0 ? -2 : -1], rules->call_words);
        gboolean is_allowed = TRUE;

        if (at->kind == TOKEN_SYMBOL) {
            is_allowed = judge_symbols(trial, at, error);
        } else if (token_is_name(*at) && (token_is_symbol(at[1], '(') || is_named_bare)) {
            is_allowed = judge_named_call(trial, at, error);
        } else if (token_is_name(*at) && rules->has_row_values && token_is_symbol(at[-1], '.')) {
            g_autofree char *name = token_name(*at);

            is_allowed = at[-2].span < 0 ? judge_call(trial, NULL, token_key(*at).text, error)
                                         : judge_field(trial, tokens, name, error);
        }
        if (!is_allowed)
            return FALSE;
    }
    return TRUE;
}
