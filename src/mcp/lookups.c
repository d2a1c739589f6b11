#include "mcp/lookups.h"

#include "base/text.h"
#include "catalog/layout.h"
#include "catalog/nearest.h"
#include "knowledge/contents.h"

#define DEFAULT_TABLES 10
#define DEFAULT_METRICS 100
#define MAX_EXAMPLES 5

static void
open_array(GString *json, const char *key)
{
    emit_key(json, key);
    g_string_append_c(json, '[');
}

static void
open_item(GString *json)
{
    emit_separator(json);
    g_string_append_c(json, '{');
}

static void
emit_strings(GString *json, const char *key, const char *const *strings)
{
    open_array(json, key);
    for (; strings != NULL && *strings != NULL; strings++) {
        emit_separator(json);
        emit_string(json, *strings);
    }
    g_string_append_c(json, ']');
}

static guint
read_limit(const json_t *arguments, guint otherwise)
{
    const double limit = json_number_value(json_object_get(arguments, "limit"));

    return limit > 0 ? (guint)limit : otherwise;
}

static char *
name_in_sql(const McpHost *host, const Table *table)
{
    GString *name = g_string_new(NULL);

    append_table_name(name, executor_dialect(host->askdb->executor), table);
    return g_string_free(name, FALSE);
}

/* It has samples only where model_sees allows them. */
static Schema *
read_schema(const McpHost *host, GError **error)
{
    return executor_sampled_schema(host->askdb->executor, &(Caller){.cancel = host->cancel}, error);
}

static void
emit_table_members(GString *json, const McpHost *host, const Table *table)
{
    g_autofree char *quoted = name_in_sql(host, table);

    emit_string_member(json, "schema", table->schema);
    emit_string_member(json, "name", table->name);
    emit_string_member(json, "sql_name", quoted);
    emit_string_member(json, "kind", table_is_view(table) ? "view" : "table");
    if (table->comment != NULL)
        emit_string_member(json, "description", table->comment);
    open_array(json, "columns");
    for (guint i = 0; i < table->columns->len; i++) {
        const Column *column = table->columns->pdata[i];

        if (column->hidden_source != NULL)
            continue;
        open_item(json);
        emit_string_member(json, "name", column->name);
        emit_string_member(json, "type", column->type);
        g_string_append_c(json, '}');
    }
    g_string_append_c(json, ']');
}

static void
emit_matches(GString *json, const GArray *matches)
{
    open_array(json, "values");
    for (guint i = 0; i < matches->len; i++) {
        const ValueMatch *match = &g_array_index(matches, ValueMatch, i);

        open_item(json);
        emit_string_member(json, "table", match->table->name);
        emit_string_member(json, "column", match->column->name);
        emit_string_member(json, "value", match->value);
        g_string_append_c(json, '}');
    }
    g_string_append_c(json, ']');
}

gboolean
look_up_tables(GString *json, const McpHost *host, const json_t *arguments, GError **error)
{
    const Askdb *askdb = host->askdb;
    const char *words = member_text(arguments, "query");
    const guint limit = read_limit(arguments, DEFAULT_TABLES);
    g_autoptr(Schema) schema = read_schema(host, error);
    g_autoptr(GArray) matches =
        schema ? executor_match_values(askdb->executor, schema, words) : NULL;
    g_autoptr(GPtrArray) favoured = g_ptr_array_new();
    g_autoptr(GPtrArray) tables = NULL;

    if (schema == NULL)
        return FALSE;
    for (guint i = 0; i < matches->len; i++)
        g_ptr_array_add(favoured, (Table *)g_array_index(matches, ValueMatch, i).table);
    tables = text_is_blank(words) ? g_ptr_array_ref(schema->tables)
                                  : finder_rank(askdb->finder, schema, words, favoured, limit,
                                                &(Caller){.cancel = host->cancel}, error);
    if (tables == NULL)
        return FALSE;
    open_item(json);
    emit_string_member(json, "dialect", executor_dialect(askdb->executor)->name);
    emit_integer_member(json, "table_count", schema->tables->len);
    open_array(json, "tables");
    for (guint i = 0; i < MIN(tables->len, limit); i++) {
        open_item(json);
        emit_table_members(json, host, tables->pdata[i]);
        g_string_append_c(json, '}');
    }
    emit_matches(g_string_append_c(json, ']'), matches);
    g_string_append_c(json, '}');
    return TRUE;
}

/* @named holds none, or several that tie. */
static gboolean
fail_to_find(const McpHost *host, const Schema *schema, const char *name, GPtrArray *named,
             GError **error)
{
    const gboolean is_unknown = named->len == 0;
    const Nearest nearest = is_unknown ? nearest_tables(schema, name) : (Nearest){0};
    g_autoptr(GString) hint = g_string_new("Use search_schema");

    for (size_t i = 0; i < nearest.count; i++)
        g_ptr_array_add(named, (Table *)nearest.best[i].table);
    for (guint i = 0; i < MIN(named->len, DEFAULT_TABLES); i++)
        append_table_name(g_string_append(hint, i > 0 ? ", " : ", or choose among "),
                          executor_dialect(host->askdb->executor), named->pdata[i]);
    return fail(error, ERROR_QUERY, g_string_append_c(hint, '.')->str, "there is %s table \"%s\"",
                is_unknown ? "no" : "more than one", name);
}

gboolean
look_up_table(GString *json, const McpHost *host, const json_t *arguments, GError **error)
{
    const Dialect *dialect = executor_dialect(host->askdb->executor);
    const char *name = member_text(arguments, "table");
    const gboolean has_samples = !config_is(host->askdb->config, SETTING_MODEL_SEES, "schema");
    g_autoptr(Schema) schema = read_schema(host, error);
    g_autoptr(GPtrArray) named = schema ? tables_named(schema, name) : NULL;
    g_autoptr(GPtrArray) referrers = NULL;
    g_autofree char *definition = NULL;

    if (schema == NULL)
        return FALSE;
    if (named->len != 1)
        return fail_to_find(host, schema, name, named, error);
    definition = layout_tables(schema, named, dialect, has_samples ? DETAIL_SAMPLES : DETAIL_NOTES);
    referrers = layout_find_referrers(schema, named->pdata[0], dialect);
    open_item(json);
    emit_string_member(json, "dialect", dialect->name);
    emit_table_members(json, host, named->pdata[0]);
    emit_string_member(json, "definition", definition);
    open_array(json, "referenced_by");
    for (guint i = 0; i < referrers->len; i++) {
        g_autofree char *referrer = name_in_sql(host, referrers->pdata[i]);

        emit_separator(json);
        emit_string(json, referrer);
    }
    g_string_append(json, "]}");
    return TRUE;
}

static void
emit_metric(GString *json, const Metric *metric)
{
    open_item(json);
    emit_string_member(json, "name", metric->name);
    emit_string_member(json, "display_name", metric->display_name);
    emit_strings(json, "aliases", (const char *const *)metric->aliases);
    emit_string_member(json, "definition", metric->definition);
    emit_string_member(json, "caution", metric->caution);
    emit_string_member(json, "sql_hint", metric->sql_hint);
    emit_strings(json, "tables", (const char *const *)metric->tables);
    open_array(json, "readings");
    for (guint i = 0; i < metric->readings->len; i++) {
        const Reading *reading = metric->readings->pdata[i];

        open_item(json);
        emit_string_member(json, "label", reading->label);
        emit_string_member(json, "definition", reading->definition);
        emit_string_member(json, "sql_hint", reading->sql_hint);
        g_string_append_c(json, '}');
    }
    g_string_append(json, "]}");
}

/* One that the guard refuses would show the model what it may not read. */
static void
emit_examples(GString *json, const McpHost *host, const char *question)
{
    Executor *executor = host->askdb->executor;
    g_autoptr(GPtrArray) examples =
        knowledge_find_examples(executor_knowledge(executor), question, MAX_EXAMPLES);

    open_array(json, "verified_queries");
    for (guint i = 0; i < examples->len; i++) {
        const VerifiedQuery *example = examples->pdata[i];

        if (!executor_check(executor, example->sql, host->cancel, NULL))
            continue;
        open_item(json);
        emit_string_member(json, "question", example->question);
        emit_string_member(json, "sql", example->sql);
        g_string_append_c(json, '}');
    }
    g_string_append_c(json, ']');
}

gboolean
look_up_metrics(GString *json, const McpHost *host, const json_t *arguments,
                GError **error G_GNUC_UNUSED)
{
    const Knowledge *knowledge = executor_knowledge(host->askdb->executor);
    const char *question = member_text(arguments, "query");
    g_autoptr(GPtrArray) metrics = text_is_blank(question)
                                       ? g_ptr_array_ref(knowledge->metrics)
                                       : knowledge_match_metrics(knowledge, question);

    open_item(json);
    emit_integer_member(json, "metric_count", knowledge->metrics->len);
    open_array(json, "metrics");
    for (guint i = 0; i < MIN(metrics->len, read_limit(arguments, DEFAULT_METRICS)); i++) {
        knowledge_prepare_metric(knowledge, metrics->pdata[i]);
        emit_metric(json, metrics->pdata[i]);
    }
    emit_strings(g_string_append_c(json, ']'), "rules", knowledge_rules(knowledge));
    emit_examples(json, host, question);
    g_string_append_c(json, '}');
    return TRUE;
}
