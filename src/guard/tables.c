/* tables.c: which tables a name may mean, and whether they may be read. */
#include "guard/trial.h"

static void
keep_if_any(GPtrArray *entries, gboolean (*is_kept)(const Table *, const char *), const char *name)
{
    guint kept = 0;

    for (guint i = 0; i < entries->len; i++) {
        if (is_kept(((Entry *)entries->pdata[i])->table, name))
            entries->pdata[kept++] = entries->pdata[i];
    }
    if (kept > 0)
        g_ptr_array_set_size(entries, (gint)kept);
}

static gboolean
is_in_schema(const Table *table, const char *schema)
{
    return schema ? names_may_match(table->schema, schema) : !table->needs_schema;
}

static gboolean
is_spelt(const Table *table, const char *name)
{
    return g_str_equal(table->name, name);
}

static GPtrArray * /* NOLINTNEXTLINE(misc-no-recursion) */
find_by_key(const Trial *trial, const char *schema, const char *key)
{
    GPtrArray *all = g_hash_table_lookup(trial->guard->tables, key);
    GPtrArray *entries = all ? g_ptr_array_copy(all, NULL, NULL) : NULL;

    /* A definition has a search path of its own. */
    if (entries != NULL && (schema != NULL || trial->depth == 0))
        keep_if_any(entries, is_in_schema, schema);
    for (guint i = 0; entries != NULL && i < entries->len; i++)
        settle_entry(trial->guard, entries->pdata[i], trial->depth);
    return entries;
}

GPtrArray * /* NOLINTNEXTLINE(misc-no-recursion) */
find_tables(const Trial *trial, const char *schema, const char *name)
{
    GPtrArray *entries = find_by_key(trial, schema, name_key(name, -1).text);

    if (entries == NULL)
        return g_ptr_array_new();
    if (schema != NULL && !is_in_schema(((Entry *)entries->pdata[0])->table, schema))
        g_ptr_array_set_size(entries, 0);
    if (trial->guard->rules->names_keep_case)
        keep_if_any(entries, is_spelt, name);
    return entries;
}

GPtrArray * /* NOLINTNEXTLINE(misc-no-recursion) */
find_tables_at(const Trial *trial, const Token *at)
{
    g_autofree char *schema = NULL;
    NameKey key;

    if (!token_is_name(*at) &&
        !(at->kind == TOKEN_STRING && trial->guard->rules->takes_strings_as_names))
        return NULL;
    key = token_key(*at);
    if (!g_hash_table_contains(trial->guard->tables, key.text))
        return NULL;
    schema = token_is_symbol(at[-1], '.') ? token_name(at[-2]) : NULL;
    return find_by_key(trial, schema, key.text);
}

static gboolean
is_off_list(const Trial *trial, const Entry *entry)
{
    return entry->standing == STANDING_UNLISTED && !trial->is_in_view;
}

gboolean
entry_is_guarded(const Trial *trial, const Entry *entry)
{
    return entry->refusal != NULL || entry->has_hidden || entry->computes_from_hidden ||
           is_off_list(trial, entry);
}

gboolean
check_entry(const Trial *trial, const Entry *entry, GError **error)
{
    return (entry->refusal == NULL && !is_off_list(trial, entry)) ||
           fail(error, ERROR_REFUSED, "Use the tables that \"askdb tables\" lists.",
                "cannot read %s \"%s\": %s", table_is_view(entry->table) ? "view" : "table",
                entry->table->name,
                entry->refusal ? entry->refusal : "allow_tables and allow_schemas do not list it");
}

gboolean
check_schema(const Trial *trial, const char *schema, const char *name, GError **error)
{
    const Guard *guard = trial->guard;
    const NameKey schema_key = name_key(schema, -1);
    g_autofree char *whole = NULL;

    if (!list_has(guard->rules->private_schemas, schema_key.text))
        return TRUE;
    whole = g_strconcat(schema_key.text, ".", name_key(name, -1).text, NULL);
    if (list_matches(guard->rules->public_tables, whole) ||
        (policy_names_schema(guard->policy, schema) &&
         policy_standing(guard->policy, &(Table){.schema = (char *)schema, .name = (char *)name}) ==
             STANDING_ALLOWED))
        return TRUE;
    return fail(error, ERROR_REFUSED, "Use information_schema, or the tables that are listed.",
                "cannot read \"%s\": its schema holds credentials and other sessions' data", whole);
}
