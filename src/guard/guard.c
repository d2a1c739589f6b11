#include "guard/trial.h"

#include "sql/statement.h"

static void
entry_free(void *entry)
{
    g_free(((Entry *)entry)->refusal);
    g_free(entry);
}

static GHashTable *
index_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                 (GDestroyNotify)g_ptr_array_unref);
}

/* TRUE for the first item of that name. */
static gboolean
index_add(GHashTable *index, const char *name, void *item)
{
    const NameKey key = name_key(name, -1);
    GPtrArray *items = g_hash_table_lookup(index, key.text);

    if (items == NULL)
        g_hash_table_insert(index, g_strdup(key.text), items = g_ptr_array_new());
    g_ptr_array_add(items, item);
    return items->len == 1;
}

static void
add_table(Guard *guard, Table *table, const SecretTables *secrets)
{
    Entry *entry = g_new(Entry, 1);

    *entry = (Entry){.table = table, .secrets = secrets};
    g_ptr_array_add(guard->entries, entry);
    index_add(guard->tables, table->name, entry);
    for (guint i = 0; secrets == NULL && !guard->hides_any && i < table->columns->len; i++)
        guard->hides_any = policy_hides(guard->policy, table, table->columns->pdata[i]) &&
                           !policy_exempts(guard->policy, table, table->columns->pdata[i]);
}

static void
add_secret_tables(Guard *guard, const SecretTables *secrets)
{
    g_auto(GStrv) names = g_strsplit(secrets->names, " ", -1);
    g_autofree char *known = g_strjoin(" ", secrets->columns, secrets->plain_columns, NULL);
    g_auto(GStrv) columns = g_strsplit(known, " ", -1);

    for (char **name = names; *name != NULL; name++) {
        Table *table = schema_add_unlisted_table(guard->schema, secrets->schema, *name);

        for (char **column = columns; *column != NULL; column++)
            table_add_column(table, *column, "");
        add_table(guard, table, secrets);
    }
}

/* The listed tables are the first entries. */
static void
unlist_unreadable(Guard *guard)
{
    GPtrArray *tables = guard->schema->tables;
    const guint count = tables->len;

    g_free(g_ptr_array_steal(tables, NULL));
    for (guint i = 0; i < count; i++) {
        const Entry *entry = guard->entries->pdata[i];

        g_ptr_array_add(entry->refusal == NULL && entry->standing == STANDING_ALLOWED
                            ? tables
                            : guard->schema->unlisted,
                        entry->table);
    }
    guard->unlisted_count = count - tables->len;
}

Guard *
guard_new(Schema *schema, const Dialect *dialect, const Policy *policy)
{
    Guard *guard = g_new(Guard, 1);

    *guard = (Guard){schema,
                     dialect,
                     dialect->rules,
                     policy,
                     g_ptr_array_new_with_free_func(entry_free),
                     index_new(),
                     index_new(),
                     g_ptr_array_new()};
    for (guint i = 0; i < schema->tables->len; i++)
        add_table(guard, schema->tables->pdata[i], NULL);
    for (guint i = 0; i < schema->unlisted->len; i++)
        add_table(guard, schema->unlisted->pdata[i], NULL);
    for (const SecretTables *secrets = guard->rules->secret_tables;
         secrets != NULL && secrets->names != NULL; secrets++)
        add_secret_tables(guard, secrets);
    for (guint i = 0; i < schema->routines->len; i++) {
        Routine *routine = schema->routines->pdata[i];

        if (index_add(guard->routines, routine->name, routine) && !is_word_byte(*routine->name))
            g_ptr_array_add(guard->operators, routine->name);
    }
    for (guint i = 0; i < guard->entries->len; i++)
        settle_entry(guard, guard->entries->pdata[i], 0);
    unlist_unreadable(guard);
    return guard;
}

void
guard_free(Guard *guard)
{
    g_ptr_array_unref(guard->entries);
    g_hash_table_unref(guard->tables);
    g_hash_table_unref(guard->routines);
    g_ptr_array_unref(guard->operators);
    g_free(guard);
}

/* @unread is why the engine's own parser gave no @tree: a syntax error, which is passed on. */
static gboolean
judge_form(const Trial *trial, const Tokens *tokens, const Tree *tree, GError **unread,
           GError **error)
{
    /* A view's query is the server's own text, and is a read by construction. */
    if (trial->is_in_view)
        return TRUE;
    if (tree != NULL)
        return inspect_tree(tree, error);
    if (*unread == NULL && !trial->guard->rules->has_authorizer)
        return screen_statement(tokens, error);
    /* A write is refused as one, whatever columns it names and however it is misspelt. */
    if (sql_changes_data(tokens->dialect, tokens->sql))
        return refuse_statement(tokens, NULL, error);
    /* The parser's word for its full stack. */
    if (*unread != NULL && g_str_has_prefix((*unread)->message, "memory exhausted"))
        return fail(error, ERROR_REFUSED, "Split long chains of operators.",
                    "cannot run a statement whose parts are nested so deep");
    return *unread == NULL || fail_with(error, unread);
}

/* As against DESCRIBE t, which EXPLAIN t also means. */
static gboolean
holds_query(const Tokens *tokens)
{
    const Token *at = tokens->first;

    while (at->kind != TOKEN_END && !token_is_one_of(*at, "SELECT TABLE VALUES"))
        at++;
    return at->kind != TOKEN_END;
}

gboolean /* NOLINTNEXTLINE(misc-no-recursion) */
judge_query(Trial *trial, const char *sql, Lineage *lineage, GError **error)
{
    const Rules *rules = trial->guard->rules;
    g_autoptr(Tokens) tokens = tokens_read(trial->guard->dialect, sql, error);
    g_autoptr(GError) unread = NULL;
    g_autoptr(Tree) tree = tokens && rules->has_own_tree ? tree_parse(tokens, &unread) : NULL;

    if (tokens == NULL)
        return FALSE;
    if (error_is(unread, ERROR_REFUSED))
        return fail_with(error, &unread);
    if (!judge_form(trial, tokens, tree, &unread, error) ||
        !(tree ? judge_calls_in_tree(trial, tree, error)
               : judge_calls_in_tokens(trial, tokens, error)) ||
        !judge_columns(trial, tokens, tree, lineage, error))
        return FALSE;
    if (!token_is_one_of(*tokens->first, "EXPLAIN DESCRIBE DESC"))
        return TRUE;
    mask_clear(&lineage->mask);
    return !rules->plans_quote_values || !lineage->reads_computed || !holds_query(tokens) ||
           fail(error, ERROR_REFUSED, "Explain a query of the tables themselves.",
                "cannot show a plan that could quote a hidden value from a view");
}

gboolean
guard_check(const Guard *guard, const char *sql, Verdict *verdict, GError **error)
{
    g_auto(Trial) trial = {guard};
    g_auto(Lineage) lineage = {0};

    if (!judge_query(&trial, sql, &lineage, error))
        return FALSE;
    if (lineage.use != NULL && lineage.is_guess)
        return fail(error, ERROR_REFUSED,
                    "Check its syntax, and name the columns that you need instead of using *.",
                    "cannot tell whether the statement reads hidden column \"%s\"", lineage.use);
    if (lineage.use != NULL)
        return fail(error, ERROR_REFUSED,
                    "Name the other columns that you need: a hidden one cannot be selected, "
                    "compared, sorted or joined on, nor be under a * with DISTINCT or UNION. If it "
                    "holds no secret, list it in show_columns.",
                    "cannot run a statement that uses hidden column \"%s\"", lineage.use);
    *verdict = (Verdict){lineage.mask, lineage.handles_hidden};
    lineage.mask.columns = NULL;
    return TRUE;
}

guint
guard_count_unlisted(const Guard *guard)
{
    return guard->unlisted_count;
}

GPtrArray *
guard_list_unsafe_views(const Guard *guard)
{
    GPtrArray *sentences = g_ptr_array_new_with_free_func(g_free);

    for (guint i = 0; i < guard->entries->len; i++) {
        const Entry *entry = guard->entries->pdata[i];

        if (!table_is_view(entry->table) || entry->standing != STANDING_ALLOWED)
            continue;
        if (entry->refusal != NULL)
            g_ptr_array_add(sentences, g_strdup_printf("View \"%s\" is left out: %s.",
                                                       entry->table->name, entry->refusal));
        else if (entry->table->definition == NULL && guard->hides_any && entry->has_hidden)
            g_ptr_array_add(sentences,
                            g_strdup_printf("The columns of view \"%s\" are hidden, since "
                                            "this account may not read its query.",
                                            entry->table->name));
    }
    return sentences;
}
