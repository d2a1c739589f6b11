#include "agent/catalog_tools.h"

#include "agent/catalog_tools_rows.h"
#include "base/text.h"
#include "catalog/layout.h"
#include "catalog/nearest.h"

#define MAX_FOUND_TABLES 8
#define MAX_ARGUMENT_CHARACTERS 500
#define MAX_NAME_CHARACTERS 200

static char *
lay_out(const Run *run, const GPtrArray *tables, Detail most)
{
    const Detail allowed = run->sight > SIGHT_SCHEMA ? DETAIL_SAMPLES : DETAIL_NOTES;

    return layout_tables(run->schema, tables, run->dialect, MIN(most, allowed));
}

/* The names of @tables from @first on, until @text is @max_bytes long. */
static void
append_names(GString *text, const Run *run, const GPtrArray *tables, guint first, size_t max_bytes)
{
    guint i = first;

    for (; i < tables->len && (i == first || text->len < max_bytes); i++)
        append_table_name(g_string_append(text, i > first ? ", " : ""), run->dialect,
                          tables->pdata[i]);
    if (i < tables->len)
        g_string_append_printf(text, " and %u more", tables->len - i);
    g_string_append_c(text, '.');
}

static const Table *
find_table(const Run *run, const char *given, GError **error)
{
    g_autofree char *name = text_clip_line(given, MAX_NAME_CHARACTERS);
    g_autoptr(GPtrArray) tables = tables_named(run->schema, name);
    g_autoptr(GString) names = g_string_new(NULL);
    Nearest nearest = {0};

    if (tables->len == 1)
        return tables->pdata[0];
    if (tables->len == 0)
        nearest = nearest_tables(run->schema, name);
    for (size_t i = 0; i < nearest.count; i++)
        g_ptr_array_add(tables, (Table *)nearest.best[i].table);
    append_names(names, run, tables, 0, MAX_ARGUMENT_CHARACTERS);
    fail(error, ERROR_QUERY, NULL, "there is %s table \"%s\"",
         nearest.count > 0 ? "no" : "more than one", name);
    error_set_hint(error, "%s %s", nearest.count > 0 ? "The nearest are" : "Choose among",
                   names->str);
    return NULL;
}

static const Column *
find_column(const Run *run, const Table *table, const char *given, GError **error)
{
    g_autofree char *name = text_clip_line(given, MAX_NAME_CHARACTERS);
    g_autoptr(GString) names = g_string_new(NULL);
    const Column *found = column_named(table, name);

    if (found != NULL)
        return found;
    for (guint i = 0; i < table->columns->len && names->len < MAX_ARGUMENT_CHARACTERS; i++) {
        const Column *column = table->columns->pdata[i];

        if (column->hidden_source == NULL)
            sql_append_name(g_string_append(names, names->len > 0 ? ", " : ""), run->dialect,
                            column->name);
    }
    fail(error, ERROR_QUERY, NULL, "table \"%s\" has no column \"%s\"", table->name, name);
    error_set_hint(error, "Its columns include %s.", names->str);
    return NULL;
}

static void
append_matches(GString *text, const Run *run, const GArray *matches)
{
    for (guint i = 0; i < matches->len; i++) {
        const ValueMatch *match = &g_array_index(matches, ValueMatch, i);
        g_autofree char *value = text_clip_line(match->value, MAX_NAME_CHARACTERS);

        append_table_name(g_string_append(text, i > 0 ? ", " : "Stored values: "), run->dialect,
                          match->table);
        sql_append_name(g_string_append_c(text, '.'), run->dialect, match->column->name);
        sql_append_string(g_string_append(text, " = "), run->dialect, value);
    }
    g_string_append(text, matches->len > 0 ? "\n" : "");
}

/* As many of @tables as fit are laid out, and the rest are named. */
static void
append_found(GString *text, const Run *run, const GPtrArray *tables)
{
    const size_t room = run_observation_bytes(run) * 7 / 8;
    g_autoptr(GPtrArray) one = g_ptr_array_new();
    guint count = 0;

    for (; count < tables->len; count++) {
        g_autofree char *layout = NULL;

        g_ptr_array_set_size(one, 0);
        g_ptr_array_add(one, tables->pdata[count]);
        layout = lay_out(run, one, DETAIL_SAMPLES);
        if (text->len + strlen(layout) > room)
            break;
        g_string_append_c(g_string_append(text, layout), '\n');
    }
    if (count < tables->len)
        append_names(g_string_append(text, "See explore_schema for "), run, tables, count,
                     SIZE_MAX);
}

static char *
search_schema(const Run *run, const char *given, GError **error)
{
    g_autofree char *words = text_clip_line(given, MAX_ARGUMENT_CHARACTERS);
    g_autoptr(GArray) matches = executor_match_values(run->askdb->executor, run->schema, words);
    g_autoptr(GPtrArray) favoured = g_ptr_array_new();
    g_autoptr(GPtrArray) tables = NULL;
    GString *text;

    for (guint i = 0; i < matches->len; i++)
        g_ptr_array_add(favoured, (Table *)g_array_index(matches, ValueMatch, i).table);
    tables = finder_rank(run->askdb->finder, run->schema, words, favoured, MAX_FOUND_TABLES,
                         run->caller, error);
    if (tables == NULL)
        return NULL;
    if (tables->len == 0)
        return g_strdup("No table matches. Try other words.");
    text = g_string_new(NULL);
    append_matches(text, run, matches);
    append_found(text, run, tables);
    return g_strchomp(g_string_free(text, FALSE));
}

static char *
list_tables(const Run *run)
{
    const GPtrArray *tables = run->schema->tables;
    GString *text = g_string_new(NULL);

    g_string_printf(text, "%u table%s: ", tables->len, text_plural(tables->len));
    append_names(text, run, tables, 0, run_observation_bytes(run) * 7 / 8);
    return g_string_free(text, FALSE);
}

static char *
describe_table(const Run *run, const Table *table)
{
    const size_t room = run_observation_bytes(run) * 7 / 8;
    g_autoptr(GPtrArray) alone = g_ptr_array_new();
    g_autoptr(GPtrArray) referrers = layout_find_referrers(run->schema, table, run->dialect);
    GString *text = g_string_new(NULL);

    g_ptr_array_add(alone, (Table *)table);
    for (int detail = DETAIL_SAMPLES;
         detail >= DETAIL_NAMES && (text->len == 0 || text->len > room); detail--) {
        g_autofree char *layout = lay_out(run, alone, (Detail)detail);

        g_string_assign(text, layout);
    }
    if (referrers->len > 0)
        append_names(g_string_append(text, "\nReferenced by "), run, referrers, 0, room);
    return g_string_free(text, FALSE);
}

/* "No" is an answer, and not a failure. */
static char *
check_table(const Run *run, const char *given)
{
    g_autoptr(GError) cause = NULL;
    const Table *table = find_table(run, given, &cause);
    GString *text;

    if (cause != NULL)
        return g_strdup_printf("No: %s. %s", cause->message, error_hint(cause));
    text = g_string_new("Yes: ");
    append_table_name(text, run->dialect, table);
    return g_string_free(g_string_append_c(text, '.'), FALSE);
}

char *
run_look_up(Run *run, const char *tool, const json_t *arguments, char **edit, GError **error)
{
    const char *name = member_string(arguments, "table");
    const Table *table;
    const Column *column;

    if (g_str_equal(tool, TOOL_SEARCH_SCHEMA))
        return search_schema(run, member_string(arguments, "query"), error);
    if (g_str_equal(tool, TOOL_CHECK_TABLE_EXISTS))
        return check_table(run, name);
    if (text_is_blank(name))
        return list_tables(run);
    table = find_table(run, name, error);
    if (table == NULL)
        return NULL;
    if (g_str_equal(tool, TOOL_EXPLORE_SCHEMA))
        return describe_table(run, table);
    if (g_str_equal(tool, TOOL_GET_SAMPLE_ROWS))
        return run_sample_rows(run, table, edit, error);
    column = find_column(run, table, member_string(arguments, "column"), error);
    return column ? run_column_stats(run, table, column, edit, error) : NULL;
}
