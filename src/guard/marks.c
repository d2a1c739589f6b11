/* marks.c: decide for each table whether it may be read, and which of its columns are hidden.
 *
 * A column is hidden by a rule, or because its values come from a hidden one: through a view, a
 * generated column, a foreign key or a partition. */
#include "guard/trial.h"

static void
hide(const Guard *guard, Entry *entry, Column *column, const char *source)
{
    if (source == NULL || column->hidden_source != NULL ||
        policy_exempts(guard->policy, entry->table, column))
        return;
    column->hidden_source = source;
    entry->has_hidden = TRUE;
}

static void
hide_all(const Guard *guard, Entry *entry, const char *source)
{
    for (guint i = 0; i < entry->table->columns->len; i++) {
        Column *column = entry->table->columns->pdata[i];

        hide(guard, entry, column, source ? source : column->name);
    }
}

static const char *
source_of(const Table *table, const char *name)
{
    const Column *column = table_find_column(table, name);

    return column ? column->hidden_source : NULL;
}

static gboolean
has_other_columns(const Table *table, const Table *other)
{
    for (guint i = 0; i < table->columns->len; i++) {
        const Column *column = table->columns->pdata[i];

        if (!column->is_outside_star && table_find_column(other, column->name) == NULL)
            return TRUE;
    }
    return FALSE;
}

/* An index's inner tables and word lists keep the same values under other names. A table that
 * inherits has other columns too, but also all of its parent's. */
static gboolean
recasts_values(const Table *table, const Table *parent)
{
    return has_other_columns(table, parent) &&
           (table->kind == TABLE_PART || has_other_columns(parent, table));
}

static void /* NOLINTNEXTLINE(misc-no-recursion) */
follow_parent(const Trial *trial, Entry *entry)
{
    Table *table = entry->table;
    g_autoptr(GPtrArray) parents = find_tables(trial, table->parent_schema, table->parent);

    for (guint i = 0; i < parents->len; i++) {
        const Entry *parent = parents->pdata[i];

        if (table->kind == TABLE_PART && parent->standing == STANDING_ALLOWED)
            entry->standing =
                entry->standing == STANDING_DENIED ? STANDING_DENIED : STANDING_ALLOWED;
        if (parent->refusal != NULL && entry->refusal == NULL)
            entry->refusal = g_strdup_printf("it holds rows of \"%s\"", table->parent);
        if (parent->has_hidden && recasts_values(table, parent->table))
            hide_all(trial->guard, entry, NULL);
        for (guint j = 0; parent->has_hidden && j < table->columns->len; j++) {
            Column *column = table->columns->pdata[j];

            hide(trial->guard, entry, column, source_of(parent->table, column->name));
        }
    }
}

/* Only a table's own rules count, since keys can run in a circle. */
static void
follow_key(const Guard *guard, Entry *entry, const ForeignKey *key)
{
    const GPtrArray *targets = g_hash_table_lookup(guard->tables, name_key(key->target, -1).text);

    for (guint i = 0; targets != NULL && i < targets->len; i++) {
        const Table *target = ((Entry *)targets->pdata[i])->table;

        for (guint j = 0;
             names_may_match(target->schema, key->target_schema) && j < key->columns->len; j++) {
            const Column *far = table_find_column(target, key->target_columns->pdata[j]);
            Column *near = (Column *)table_find_column(entry->table, key->columns->pdata[j]);

            if (far != NULL && near != NULL && policy_hides(guard->policy, target, far) &&
                !policy_exempts(guard->policy, target, far))
                hide(guard, entry, near, far->name);
        }
    }
}

static const char *
find_hidden_in(const Guard *guard, const Table *table, const char *expression)
{
    for (Token token = lex_code(guard->dialect, expression); token.kind != TOKEN_END;
         token = lex_code(guard->dialect, token.end)) {
        g_autofree char *name = token_is_name(token) ? token_name(token) : NULL;

        for (guint i = 0; name != NULL && i < table->columns->len; i++) {
            const Column *column = table->columns->pdata[i];

            if (column->hidden_source != NULL && name_mentions(name, column->name))
                return column->hidden_source;
        }
    }
    return NULL;
}

static void
follow_expressions(const Guard *guard, Entry *entry)
{
    const Table *table = entry->table;

    for (gboolean has_grown = entry->has_hidden; has_grown;) {
        has_grown = FALSE;
        for (guint i = 0; i < table->columns->len; i++) {
            Column *column = table->columns->pdata[i];
            const char *source = NULL;

            if (column->hidden_source != NULL)
                continue;
            if (column->expression != NULL)
                source = find_hidden_in(guard, table, column->expression);
            /* A full-text table's own name stands for all of its columns. */
            else if (column->is_outside_star && names_may_match(column->name, table->name))
                source = column->name;
            hide(guard, entry, column, source);
            entry->computes_from_hidden |= source != NULL;
            has_grown |= column->hidden_source != NULL;
        }
    }
}

/* The query of a definition that may be a whole CREATE VIEW. */
static const char *
find_view_query(const Dialect *dialect, const char *definition, gboolean *renames)
{
    Token token = lex_code(dialect, definition);
    int depth = 0;

    if (!token_is_word(token, "CREATE"))
        return definition;
    for (; token.kind != TOKEN_END && (depth > 0 || !token_is_word(token, "AS"));
         token = lex_code(dialect, token.end)) {
        depth += token_is_symbol(token, '(') - token_is_symbol(token, ')');
        *renames |= depth > 0;
    }
    return token.end;
}

static void
apply_to_view(const Guard *guard, Entry *entry, const Mask *mask, gboolean renames)
{
    const GPtrArray *columns = entry->table->columns;

    for (guint i = 0; mask->columns != NULL && i < mask->columns->len; i++) {
        const MaskedColumn *masked = &g_array_index(mask->columns, MaskedColumn, i);
        gboolean is_placed = mask->width == columns->len;

        for (guint j = 0; j < columns->len; j++) {
            Column *column = columns->pdata[j];
            const gboolean is_named = !renames && names_may_match(column->name, masked->name);

            if (is_named || (mask->width == columns->len && j == masked->position))
                hide(guard, entry, column, masked->source);
            is_placed |= is_named;
        }
        if (!is_placed)
            hide_all(guard, entry, masked->source);
    }
}

static void /* NOLINTNEXTLINE(misc-no-recursion) */
follow_view(Trial *trial, Entry *entry)
{
    const Guard *guard = trial->guard;
    g_auto(Lineage) lineage = {0};
    g_autoptr(GError) cause = NULL;
    gboolean renames = FALSE;

    if (entry->table->definition == NULL) {
        if (guard->hides_any)
            hide_all(guard, entry, NULL);
    } else if (judge_query(trial,
                           find_view_query(guard->dialect, entry->table->definition, &renames),
                           &lineage, &cause)) {
        apply_to_view(guard, entry, &lineage.mask, renames);
        entry->computes_from_hidden = lineage.handles_hidden && !trial->is_stored;
    } else if (entry->refusal == NULL) {
        entry->refusal = g_str_has_prefix(cause->message, "cannot ")
                             ? g_strconcat("it would ", cause->message + strlen("cannot "), NULL)
                             : g_strconcat("its query cannot be read: ", cause->message, NULL);
    }
}

void /* NOLINTNEXTLINE(misc-no-recursion) */
settle_entry(const Guard *guard, Entry *entry, int depth)
{
    Table *table = entry->table;
    g_auto(Trial) trial = {guard, depth + 1, TRUE, table->kind == TABLE_MATERIALIZED_VIEW};

    if (entry->is_settled)
        return;
    entry->is_settled = TRUE;
    entry->standing = entry->secrets ? STANDING_ALLOWED : policy_standing(guard->policy, table);
    if (entry->standing == STANDING_DENIED)
        entry->refusal = g_strdup("deny_tables or deny_schemas lists it");
    else if (entry->secrets ? entry->secrets->columns == NULL
                            : !check_schema(&trial, table->schema, table->name, NULL))
        entry->refusal = g_strdup("it holds credentials, or values from elsewhere");
    else if (depth >= MAX_DEFINITION_DEPTH)
        entry->refusal = g_strdup_printf("views nest more than %d deep", MAX_DEFINITION_DEPTH);
    if (entry->refusal != NULL)
        return;
    for (guint i = 0; i < table->columns->len; i++) {
        Column *column = table->columns->pdata[i];

        if (entry->secrets ? list_has(entry->secrets->columns, column->name)
                           : policy_hides(guard->policy, table, column))
            hide(guard, entry, column, column->name);
    }
    for (guint i = 0; i < table->foreign_keys->len; i++)
        follow_key(guard, entry, table->foreign_keys->pdata[i]);
    if (table->parent != NULL)
        follow_parent(&trial, entry);
    if (table_is_view(table))
        follow_view(&trial, entry);
    follow_expressions(guard, entry);
}
