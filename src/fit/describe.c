/* describe.c: tell the model what its question names, and how those tables join. */
#include "catalog/layout.h"
#include "catalog/profile.h"
#include "checks/keys.h"
#include "fit/subject.h"

/* How a table was reached, in a search that starts from those which are joined already. */
typedef struct {
    const Table *table;
    guint from; /* the place of the step before; its own for a start */
} Step;

static void
append_column(GString *text, const Fit *fit, const Table *table, const char *name)
{
    append_table_name(text, fit->dialect, table);
    sql_append_name(g_string_append_c(text, '.'), fit->dialect, name);
}

static gboolean
can_join(const Table *child, const ForeignKey *key, const Table *parent)
{
    const Column *other = foreign_key_targets(key, parent) && key->columns->len == 1
                              ? table_find_column(parent, key->target_columns->pdata[0])
                              : NULL;
    const Column *own = other ? table_find_column(child, key->columns->pdata[0]) : NULL;

    return own != NULL && own->hidden_source == NULL && other->hidden_source == NULL;
}

static gboolean
refers_to(const Table *child, const Table *parent)
{
    FOR_EACH_POINTER (const ForeignKey, key, child->foreign_keys) {
        if (can_join(child, key, parent))
            return TRUE;
    }
    return FALSE;
}

/* Of two keys to one table, such as a sender and a receiver, the question says which. */
static void
append_keys(GString *text, const Fit *fit, const Table *child, const Table *parent)
{
    FOR_EACH_POINTER (const ForeignKey, key, child->foreign_keys) {
        if (!can_join(child, key, parent))
            continue;
        append_column(g_string_append(text, text->len > 0 ? " or else " : ", "), fit, child,
                      key->columns->pdata[0]);
        append_column(g_string_append(text, " = "), fit, parent, key->target_columns->pdata[0]);
    }
}

static void
extend(const Fit *fit, GArray *steps, guint from, GHashTable *reached)
{
    const Table *near = g_array_index(steps, Step, from).table;

    FOR_EACH_POINTER (const Table, far, fit->schema->tables) {
        if ((refers_to(near, far) || refers_to(far, near)) &&
            g_hash_table_add(reached, (Table *)far))
            g_array_append_vals(steps, &(Step){far, from}, 1);
    }
}

/* Adds @wanted to @joined, after the tables on the shortest way to it. */
static void
join_up(const Fit *fit, GPtrArray *joined, const Table *wanted, GString *joins)
{
    g_autoptr(GArray) steps = g_array_new(FALSE, FALSE, sizeof(Step));
    g_autoptr(GHashTable) reached = g_hash_table_new(NULL, NULL);
    const guint starts = joined->len;
    const gssize end = (gssize)joins->len;
    guint at = 0;

    for (guint i = 0; i < starts; i++) {
        g_array_append_vals(steps, &(Step){joined->pdata[i], i}, 1);
        g_hash_table_add(reached, joined->pdata[i]);
    }
    for (; at < steps->len && g_array_index(steps, Step, at).table != wanted; at++)
        extend(fit, steps, at, reached);
    if (at == steps->len) {
        g_ptr_array_add(joined, (Table *)wanted);
        return;
    }
    for (; at >= starts; at = g_array_index(steps, Step, at).from) {
        const Step *step = &g_array_index(steps, Step, at);
        const Table *near = g_array_index(steps, Step, step->from).table;
        g_autoptr(GString) join = g_string_new(NULL);

        append_keys(join, fit, near, step->table);
        append_keys(join, fit, step->table, near);
        g_string_insert(joins, end, join->str);
        g_ptr_array_insert(joined, (int)starts, (Table *)step->table);
    }
}

/* A model cannot guess how yes and no are spelt. Longer lists end up in its filters. */
static void
append_flag_values(GString *text, const Fit *fit, const Column *column)
{
    const char *lead = " (";

    if (!fit->may_quote || !column->profile.is_complete ||
        column->profile.value_count > MAX_FLAG_VALUES || column->profile.rows < 3 * MAX_FLAG_VALUES)
        return;
    FOR_EACH_VALUE (value, &column->profile) {
        sql_append_string(g_string_append(text, lead), fit->dialect, value);
        lead = " or ";
    }
    g_string_append(text, column->profile.value_count > 0 ? ")" : "");
}

static void
append_line(GString *text, const char *heading, const GString *items)
{
    if (items->len > 0)
        g_string_append_printf(text, "%s:%s\n", heading, items->str + 1);
}

static void
append_table(GString *text, const Fit *fit, const Table *table)
{
    const char *lead = " (";

    append_table_name(g_string_append(text, "CREATE TABLE "), fit->dialect, table);
    FOR_EACH_POINTER (const Column, column, table->columns) {
        if (column->hidden_source != NULL)
            continue;
        sql_append_name(g_string_append(text, lead), fit->dialect, column->name);
        lead = ", ";
        FOR_EACH_ITEM (const Link, link, fit->columns) {
            if (link->column == column)
                append_flag_values(text, fit, column);
        }
    }
    g_string_append(text, ");\n");
}

char *
fit_describe_links(const Fit *fit, gboolean as_tables)
{
    g_autoptr(GPtrArray) joined = g_ptr_array_new();
    g_autoptr(GString) tables = g_string_new(NULL);
    g_autoptr(GString) columns = g_string_new(NULL);
    g_autoptr(GString) joins = g_string_new(NULL);
    GString *text = g_string_new(NULL);

    FOR_EACH_POINTER (const Table, table, fit->tables)
        join_up(fit, joined, table, joins);
    FOR_EACH_POINTER (const Table, table, joined)
        append_table_name(g_string_append(tables, ", "), fit->dialect, table);
    FOR_EACH_ITEM (const Link, link, fit->columns) {
        append_column(g_string_append(columns, ", "), fit, link->table, link->column->name);
        append_flag_values(columns, fit, link->column);
    }
    if (as_tables) {
        FOR_EACH_POINTER (const Table, table, joined)
            append_table(text, fit, table);
    } else {
        append_line(text, "Tables", tables);
        append_line(text, "Columns", columns);
    }
    append_line(text, "Joins", joins);
    return g_string_free(g_string_append(text, text->len > 0 ? "\n" : ""), FALSE);
}
