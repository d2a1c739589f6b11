/* reach.c: find what guarded tables and hidden columns a statement can reach.
 *
 * Without the engine's own tree, tokens raise the suspicion. A tree from the rewrite can clear it,
 * but is another grammar's reading, so it counts only if it accounts for every suspect token. */
#include "guard/trial.h"

/* The words that can stand before and after the star that means every column. */
#define STAR_LEADS "SELECT DISTINCT ALL BY WITH TIES RETURNING"
#define STAR_FOLLOWERS                                                                             \
    "FROM INTO AS EXCEPT APPLY REPLACE LIKE ILIKE WHERE PREWHERE GROUP HAVING WINDOW QUALIFY "     \
    "ORDER LIMIT OFFSET FETCH UNION INTERSECT SETTINGS FORMAT"

/* What a tree took a token for. */
enum {
    SEEN_AS_NOTHING,
    SEEN_AS_COLUMN,
    SEEN_AS_TABLE
};

typedef struct {
    const Trial *trial;
    const Tokens *tokens;
    guint8 *is_guarded;   /* for each token: it may name a guarded table, or a private schema */
    GHashTable *entries;  /* those tables */
    GHashTable *suspects; /* the key of each of their hidden columns, to its source */
    const char *any_source;
    gboolean computes_from_hidden;
} Reach;

static void
reach_clear(Reach *reach)
{
    g_free(reach->is_guarded);
    g_clear_pointer(&reach->entries, g_hash_table_unref);
    g_clear_pointer(&reach->suspects, g_hash_table_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reach, reach_clear)

static void
mark_guarded(Reach *reach, const Token *at)
{
    if (reach->is_guarded == NULL) {
        reach->is_guarded = g_new0(guint8, reach->tokens->count);
        reach->entries = g_hash_table_new(NULL, NULL);
        reach->suspects = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    }
    reach->is_guarded[at - reach->tokens->first] = TRUE;
}

static void
add_entry(Reach *reach, Entry *entry)
{
    const char *key_aliases = reach->trial->guard->rules->key_aliases;

    if (!g_hash_table_add(reach->entries, entry))
        return;
    reach->computes_from_hidden |= entry->computes_from_hidden;
    for (guint i = 0; i < entry->table->columns->len; i++) {
        const Column *column = entry->table->columns->pdata[i];
        g_auto(GStrv) aliases = NULL;

        if (column->hidden_source == NULL)
            continue;
        reach->any_source = column->hidden_source;
        g_hash_table_insert(reach->suspects, g_strdup(name_key(column->name, -1).text),
                            (char *)column->hidden_source);
        aliases = column->is_primary_key && key_aliases ? g_strsplit(key_aliases, " ", -1) : NULL;
        for (char **alias = aliases; alias != NULL && *alias != NULL; alias++)
            g_hash_table_insert(reach->suspects, g_strdup(*alias), (char *)column->hidden_source);
    }
}

static gboolean
check_qualifier(const Trial *trial, const Token *at, GError **error)
{
    g_autofree char *name = NULL;

    if (!token_is_symbol(at[1], '.') || !token_is_name(*at) ||
        !list_has(trial->guard->rules->private_schemas, token_key(*at).text))
        return TRUE;
    name = token_name(at[2]);
    return check_schema(trial, token_key(*at).text, name, error);
}

static void /* NOLINTNEXTLINE(misc-no-recursion) */
find_guarded(Reach *reach)
{
    for (const Token *at = reach->tokens->first; at->kind != TOKEN_END; at++) {
        g_autoptr(GPtrArray) entries = find_tables_at(reach->trial, at);

        /* Unicode escapes can spell any name. */
        if (tokens_match(at, "U & ?") || !check_qualifier(reach->trial, at, NULL))
            mark_guarded(reach, at);
        for (guint i = 0; entries != NULL && i < entries->len; i++) {
            if (entry_is_guarded(reach->trial, entries->pdata[i])) {
                mark_guarded(reach, at);
                add_entry(reach, entries->pdata[i]);
            }
        }
    }
}

/* The source of the hidden column that @token may name, or NULL. */
static const char *
find_suspect(const Reach *reach, Token token)
{
    g_autofree char *name = token.kind == TOKEN_WORD ? NULL : token_name(token);
    g_auto(GStrv) parts = name ? g_strsplit(name, ".", -1) : NULL;
    const char *source = name ? NULL : g_hash_table_lookup(reach->suspects, token_key(token).text);

    for (char **part = parts; source == NULL && part != NULL && *part != NULL; part++)
        source = g_hash_table_lookup(reach->suspects, name_key(*part, -1).text);
    return source;
}

static gboolean
is_star_word(const Reach *reach, const Token *at)
{
    const gboolean can_be_operator =
        !at->starts_source && (at[-1].kind != TOKEN_SYMBOL || at[-1].span < 0) &&
        !token_is_one_of(at[-1], "SHOW SELECT WHERE ON AND OR AS") && !token_is_symbol(at[1], '.');

    return token_is_name(*at) && (token_is_symbol(at[1], '(') || can_be_operator) &&
           list_has(reach->trial->guard->rules->star_words, token_key(*at).text);
}

static guint8 *
find_sightings(const Tree *tree)
{
    guint8 *sightings = g_new0(guint8, tree->tokens->count + TOKEN_MARGIN);

    for (const Node *node = tree->root; node < tree->root + tree->root->size; node++) {
        const gboolean is_column = node->size > 1 && g_str_equal(node->key, "ColumnRef");
        const Token *at = is_column || (node->size > 1 && g_str_equal(node->key, "RangeVar"))
                              ? tree_token(tree, node)
                              : NULL;

        for (; at != NULL && at >= tree->tokens->first;
             at = token_is_symbol(at[1], '.') ? at + 2 : NULL) {
            guint8 *sighting = &sightings[at - tree->tokens->first];

            *sighting = *sighting == SEEN_AS_COLUMN || is_column ? SEEN_AS_COLUMN : SEEN_AS_TABLE;
        }
    }
    return sightings;
}

static gboolean
accounts_for_suspects(const Reach *reach, const Tree *tree)
{
    g_autofree guint8 *sightings = find_sightings(tree);

    for (guint i = 0; i < reach->tokens->count; i++) {
        const Token *at = reach->tokens->first + i;

        if (is_star_word(reach, at))
            return FALSE;
        if (!token_is_name(*at) || sightings[i] == SEEN_AS_COLUMN ||
            (token_is_word(at[-1], "AS") && !token_is_symbol(at[1], '(')))
            continue;
        /* A query's own name, in WITH. */
        if (sightings[i] == SEEN_AS_NOTHING && reach->is_guarded[i] &&
            !(tokens_match(at + 1, "AS (") && (token_is_one_of(at[-1], "WITH RECURSIVE") ||
                                               (at[-2].span < 0 && !at->starts_source))))
            return FALSE;
        if (find_suspect(reach, *at) != NULL && !reach->is_guarded[i])
            return FALSE;
    }
    return TRUE;
}

/* Not count(*), and not a product, which has a value on both sides. */
static gboolean
is_star(const Token *at)
{
    const gboolean is_product =
        (at[-1].kind == TOKEN_NUMBER && !token_is_word(at[-2], "TOP")) ||
        at[1].kind == TOKEN_NUMBER ||
        ((token_is_name(at[-1]) || at[-1].span < 0) && !token_is_one_of(at[-1], STAR_LEADS) &&
         (token_is_name(at[1]) || at[1].span > 0) && !token_is_one_of(at[1], STAR_FOLLOWERS)) ||
        (token_is_name(at[1]) && token_is_symbol(at[2], '.') && !token_is_word(at[1], "FROM"));

    return token_is_symbol(*at, '*') && !tokens_match(at - 2, "COUNT ( * )") && !is_product;
}

static gboolean
reaches_unnamed(const Reach *reach, const Token *at)
{
    const gboolean is_guarded = reach->is_guarded[at - reach->tokens->first];

    return is_star(at) || is_star_word(reach, at) || token_is_word(*at, "NATURAL") ||
           (token_is_word(*at, "TABLE") && !token_is_one_of(at[-1], "CREATE DESCRIBE DESC")) ||
           (token_is_word(*at, "FROM") && (at[-1].kind == TOKEN_END || at[-1].span > 0)) ||
           (is_guarded &&
            (reach->trial->guard->rules->has_row_values || token_is_symbol(at[1], '(') ||
             token_is_word(at[-1], "IN") || tokens_match(at - 3, "IN ? .") ||
             (token_is_symbol(at[1], ')') && !at->starts_source &&
              reach->trial->guard->rules->takes_table_in_brackets &&
              (at[-1].span > 0 || at[-3].span > 0))));
}

/* Without a tree, whatever could reach a hidden column does. */
static gboolean /* NOLINTNEXTLINE(misc-no-recursion) */
judge_by_tokens(const Reach *reach, Lineage *lineage, GError **error)
{
    const Trial *trial = reach->trial;

    for (const Token *at = reach->tokens->first; at->kind != TOKEN_END; at++) {
        g_autoptr(GPtrArray) entries = find_tables_at(trial, at);
        const char *source = token_is_name(*at) || (at->kind == TOKEN_STRING &&
                                                    trial->guard->rules->takes_strings_as_names)
                                 ? find_suspect(reach, *at)
                                 : NULL;

        if (!check_qualifier(trial, at, error))
            return FALSE;
        for (guint i = 0; entries != NULL && i < entries->len; i++) {
            if (!check_entry(trial, entries->pdata[i], error))
                return FALSE;
        }
        if (source != NULL || (lineage->use == NULL && reaches_unnamed(reach, at))) {
            lineage->use = source ? source : reach->any_source;
            lineage->is_guess = source == NULL;
        }
    }
    if (lineage->use != NULL)
        mask_add(&lineage->mask, 0, NULL, lineage->use);
    lineage->handles_hidden = lineage->use != NULL;
    return TRUE;
}

static gboolean /* NOLINTNEXTLINE(misc-no-recursion) */
names_guarded_table(const Trial *trial, const Node *range)
{
    const char *schema = node_text(range, "schemaname");
    const char *name = node_text(range, "relname");
    g_autoptr(GPtrArray) entries = find_tables(trial, schema, name);
    gboolean is_guarded = schema != NULL && !check_schema(trial, schema, name, NULL);

    for (guint i = 0; i < entries->len; i++)
        is_guarded |= entry_is_guarded(trial, entries->pdata[i]);
    return is_guarded;
}

/* The engine's own tree has each name as the engine reads it: unescaped, and cut to length. */
static gboolean /* NOLINTNEXTLINE(misc-no-recursion) */
judge_by_own_tree(const Trial *trial, const Tree *tree, Lineage *lineage, GError **error)
{
    for (const Node *node = tree->root; node < tree->root + tree->root->size; node++) {
        if (node->size > 1 && g_str_equal(node->key, "RangeVar") &&
            names_guarded_table(trial, node))
            return trace_lineage(trial, tree, NULL, lineage, error);
    }
    return TRUE;
}

gboolean /* NOLINTNEXTLINE(misc-no-recursion) */
judge_columns(const Trial *trial, const Tokens *tokens, const Tree *tree, Lineage *lineage,
              GError **error)
{
    g_auto(Reach) reach = {trial, tokens};
    g_autoptr(Tree) own = NULL;
    gboolean is_allowed;

    if (tree != NULL)
        return judge_by_own_tree(trial, tree, lineage, error);
    find_guarded(&reach);
    if (reach.is_guarded == NULL)
        return TRUE;
    tree = own = tree_parse(tokens, NULL);
    if (tree != NULL && node_count(tree->statements) == 1 && node_find(tree->root, "SelectStmt") &&
        (trial->guard->rules->has_own_tree || accounts_for_suspects(&reach, tree)))
        is_allowed = trace_lineage(trial, tree, reach.suspects, lineage, error);
    else
        is_allowed = judge_by_tokens(&reach, lineage, error);
    lineage->handles_hidden |= reach.computes_from_hidden;
    lineage->reads_computed = reach.computes_from_hidden;
    return is_allowed;
}
