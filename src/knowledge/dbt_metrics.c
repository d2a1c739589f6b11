/* dbt_metrics.c: word each metric of semantic_manifest.json as a definition and a hint.
 *
 * The hint guides a model. It is not the statement that MetricFlow would compile. */
#include "base/text.h"
#include "knowledge/dbt.h"

/* The metrics that one hint spells out: its own, those that it is made of, and theirs. */
#define MAX_PARTS 16

/* Each table maps a name to JSON of the manifest. */
typedef struct {
    GHashTable *metrics;
    GHashTable *measures;
    GHashTable *model_of_measure;
    GHashTable *model_of_entity; /* the one in which it identifies a row */
} Semantics;

typedef struct {
    const Semantics *semantics;
    GString *text;
    GPtrArray *parts; /* of metrics' JSON */
    GPtrArray *tables;
} Hint;

static const json_t *
look_up(GHashTable *table, const char *name)
{
    return name ? g_hash_table_lookup(table, name) : NULL;
}

static void
index_item(GHashTable *table, const json_t *item, const json_t *value)
{
    if (member_string(item, "name") != NULL)
        g_hash_table_insert(table, (void *)member_string(item, "name"), (void *)value);
}

static const char *
expression_of(const json_t *item)
{
    return member_text(item, member_string(item, "expr") ? "expr" : "name");
}

static char *
table_of(const json_t *model)
{
    const json_t *relation = json_object_get(model, "node_relation");

    return g_strconcat(member_text(relation, "schema_name"), ".", member_text(relation, "alias"),
                       NULL);
}

static const json_t *
find_item(const json_t *model, const char *list, const char *name)
{
    const json_t *items = json_object_get(model, list);

    for (size_t i = 0; i < json_array_size(items); i++) {
        if (g_str_equal(member_text(json_array_get(items, i), "name"), name))
            return json_array_get(items, i);
    }
    return NULL;
}

static const char *
use_table(Hint *hint, const json_t *model)
{
    const char *name = member_text(json_object_get(model, "node_relation"), "alias");

    if (!g_ptr_array_find_with_equal_func(hint->tables, name, g_str_equal, NULL))
        g_ptr_array_add(hint->tables, g_strdup(name));
    return name;
}

/* @reference is as in "customer__region": an entity, and a dimension of its model. */
static void
append_dimension(Hint *hint, const char *reference, const json_t *own_model)
{
    g_auto(GStrv) path = g_strsplit(reference, "__", -1);
    const guint length = g_strv_length(path);
    const json_t *other =
        look_up(hint->semantics->model_of_entity, length > 1 ? path[length - 2] : NULL);
    const json_t *model = other ? other : own_model;
    const char *name = length > 0 ? path[length - 1] : "";
    const json_t *item;

    if (g_str_equal(name, "metric_time") && model != NULL)
        name = member_text(json_object_get(model, "defaults"), "agg_time_dimension");
    item = find_item(model, "dimensions", name);
    g_string_append(hint->text, item ? expression_of(item) : name);
    if (other != NULL && other != own_model)
        g_string_append_printf(hint->text, " /* of %s */", use_table(hint, other));
}

static void
append_condition(Hint *hint, const char *template, const json_t *model)
{
    for (const char *at = template; *at != '\0';) {
        const char *open = strstr(at, "{{");
        const char *close = open ? strstr(open, "}}") : NULL;
        const char *quote = open ? strpbrk(open, "'\"") : NULL;
        g_autofree char *reference = NULL;

        if (close == NULL || quote == NULL || quote > close) {
            g_string_append(hint->text, at);
            return;
        }
        reference = g_strndup(quote + 1, strcspn(quote + 1, "'\"}"));
        g_string_append_len(hint->text, at, open - at);
        append_dimension(hint, reference, model);
        at = close + 2;
    }
}

/* Returns the word that goes before a further condition. */
static const char *
append_filters(Hint *hint, const json_t *filtered, const json_t *model, const char *joint)
{
    const json_t *filters = json_object_get(json_object_get(filtered, "filter"), "where_filters");

    for (size_t i = 0; i < json_array_size(filters); i++) {
        g_autofree char *template =
            g_strstrip(g_strdup(member_text(json_array_get(filters, i), "where_sql_template")));

        g_string_append_printf(hint->text, " %s (", joint);
        append_condition(hint, template, model);
        g_string_append_c(hint->text, ')');
        joint = "AND";
    }
    return joint;
}

static void
append_span(Hint *hint, const char *before, const json_t *span, const char *after)
{
    if (json_is_object(span))
        g_string_append_printf(hint->text, "%s %.0f %s(s)%s", before,
                               json_number_value(json_object_get(span, "count")),
                               member_text(span, "granularity"), after);
}

static void
append_measure(Hint *hint, const json_t *metric, const json_t *input)
{
    const json_t *measure = look_up(hint->semantics->measures, member_string(input, "name"));
    const json_t *model = look_up(hint->semantics->model_of_measure, member_string(input, "name"));
    const char *function = member_text(measure, "agg");
    const json_t *snapshot = json_object_get(measure, "non_additive_dimension");
    const json_t *rank = json_object_get(json_object_get(measure, "agg_params"), "percentile");
    g_autofree char *capitals = g_ascii_strup(function, -1);

    if (measure == NULL)
        return;
    if (g_str_equal(function, "count_distinct"))
        g_string_append_printf(hint->text, "COUNT(DISTINCT %s)", expression_of(measure));
    else if (g_str_equal(function, "sum_boolean"))
        g_string_append_printf(hint->text, "SUM(CASE WHEN %s THEN 1 ELSE 0 END)",
                               expression_of(measure));
    else if (json_is_number(rank))
        g_string_append_printf(hint->text, "percentile %.0f of %s", 100 * json_number_value(rank),
                               expression_of(measure));
    else
        g_string_append_printf(hint->text, "%s(%s)",
                               g_str_equal(function, "average") ? "AVG" : capitals,
                               expression_of(measure));
    g_string_append_printf(hint->text, " FROM %s", use_table(hint, model));
    append_filters(hint, metric, model, append_filters(hint, input, model, "WHERE"));
    if (json_is_object(snapshot))
        g_string_append_printf(hint->text, ", of the rows with the %s %s only",
                               member_text(snapshot, "window_choice"),
                               member_text(snapshot, "name"));
    g_string_append(hint->text, ", dated by ");
    append_dimension(hint,
                     member_string(measure, "agg_time_dimension")
                         ? member_string(measure, "agg_time_dimension")
                         : "metric_time",
                     model);
}

static void
append_input(Hint *hint, const json_t *input)
{
    const json_t *part = look_up(hint->semantics->metrics, member_string(input, "name"));

    g_string_append(hint->text, member_text(input, "name"));
    append_filters(hint, input, NULL, "WHERE");
    append_span(hint, " as of", json_object_get(input, "offset_window"), " before");
    if (member_string(input, "offset_to_grain") != NULL)
        g_string_append_printf(hint->text, " at the start of the %s",
                               member_text(input, "offset_to_grain"));
    if (part != NULL && hint->parts->len < MAX_PARTS && !g_ptr_array_find(hint->parts, part, NULL))
        g_ptr_array_add(hint->parts, (void *)part);
}

static void
append_accumulation(Hint *hint, const json_t *parameters)
{
    const json_t *own = json_object_get(parameters, "cumulative_type_params");
    const json_t *given = json_is_object(own) ? own : parameters;

    g_string_append(hint->text, ", accumulated");
    append_span(hint, " over the last", json_object_get(given, "window"), "");
    if (member_string(given, "grain_to_date") != NULL)
        g_string_append_printf(hint->text, " since the start of the %s",
                               member_text(given, "grain_to_date"));
}

static void
append_formula(Hint *hint, const json_t *metric)
{
    const json_t *parameters = json_object_get(metric, "type_params");
    const json_t *inputs = json_object_get(parameters, "metrics");

    if (json_is_object(json_object_get(parameters, "measure"))) {
        append_measure(hint, metric, json_object_get(parameters, "measure"));
        if (g_str_equal(member_text(metric, "type"), "cumulative"))
            append_accumulation(hint, parameters);
        return;
    }
    if (json_is_object(json_object_get(parameters, "numerator"))) {
        append_input(hint, json_object_get(parameters, "numerator"));
        g_string_append(hint->text, " / ");
        append_input(hint, json_object_get(parameters, "denominator"));
    }
    g_string_append(hint->text, member_text(parameters, "expr"));
    for (size_t i = 0; i < json_array_size(inputs); i++) {
        const json_t *input = json_array_get(inputs, i);

        g_string_append(hint->text, i == 0 ? ", from " : " and ");
        if (member_string(input, "alias") != NULL)
            g_string_append_printf(hint->text, "%s = ", member_text(input, "alias"));
        append_input(hint, input);
    }
    if (hint->text->len > 0)
        append_filters(hint, metric, NULL, "WHERE");
}

static void
add_metric(Knowledge *knowledge, const Semantics *semantics, const json_t *source)
{
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    Hint hint = {semantics, g_string_new(NULL), parts, g_ptr_array_new()};
    Metric *metric = knowledge_add_metric(knowledge, 0);
    const char *label = member_text(source, "label");
    const char *description = member_text(source, "description");

    g_ptr_array_add(parts, (void *)source);
    for (guint i = 0; i < parts->len; i++) {
        if (i > 0)
            g_string_append_printf(hint.text, "; %s is ", member_text(parts->pdata[i], "name"));
        append_formula(&hint, parts->pdata[i]);
    }
    g_ptr_array_add(hint.tables, NULL);
    metric->name = g_strdup(member_text(source, "name"));
    metric->display_name = text_is_blank(label) ? NULL : g_strdup(label);
    metric->aliases = g_new0(char *, 1);
    metric->definition = g_strstrip(
        g_strdup(text_is_blank(description) ? "A metric of the dbt project." : description));
    metric->sql_hint = g_string_free(hint.text, hint.text->len == 0);
    metric->tables = (GStrv)g_ptr_array_free(hint.tables, FALSE);
}

static gboolean
identifies_row(const json_t *entity)
{
    return g_str_equal(member_text(entity, "type"), "primary") ||
           g_str_equal(member_text(entity, "type"), "unique");
}

static void
index_model(const Semantics *semantics, const json_t *model)
{
    const json_t *measures = json_object_get(model, "measures");
    const json_t *entities = json_object_get(model, "entities");

    for (size_t i = 0; i < json_array_size(measures); i++) {
        index_item(semantics->measures, json_array_get(measures, i), json_array_get(measures, i));
        index_item(semantics->model_of_measure, json_array_get(measures, i), model);
    }
    for (size_t i = 0; i < json_array_size(entities); i++) {
        if (g_str_equal(member_text(json_array_get(entities, i), "type"), "primary"))
            index_item(semantics->model_of_entity, json_array_get(entities, i), model);
    }
}

static void
add_entities(Knowledge *knowledge, const Semantics *semantics, const json_t *model)
{
    const json_t *entities = json_object_get(model, "entities");
    g_autofree char *table = table_of(model);
    TableNote *note = knowledge_add_table(knowledge, table, 0);

    for (size_t i = 0; i < json_array_size(entities); i++) {
        const json_t *entity = json_array_get(entities, i);
        const char *name = member_text(entity, "name");
        const json_t *owner = look_up(semantics->model_of_entity, name);
        g_autofree char *target = table_of(owner);

        if (identifies_row(entity))
            g_ptr_array_add(note->keys, g_strdupv((char *[]){(char *)expression_of(entity), NULL}));
        if (owner != NULL && owner != model)
            dbt_add_join(knowledge, table, expression_of(entity), target,
                         expression_of(find_item(owner, "entities", name)));
    }
}

void
dbt_add_semantics(Knowledge *knowledge, const json_t *semantic_manifest)
{
    const json_t *models = json_object_get(semantic_manifest, "semantic_models");
    const json_t *metrics = json_object_get(semantic_manifest, "metrics");
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) measures = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) model_of_measure = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) model_of_entity = g_hash_table_new(g_str_hash, g_str_equal);
    const Semantics semantics = {by_name, measures, model_of_measure, model_of_entity};

    for (size_t i = 0; i < json_array_size(models); i++)
        index_model(&semantics, json_array_get(models, i));
    for (size_t i = 0; i < json_array_size(models); i++)
        add_entities(knowledge, &semantics, json_array_get(models, i));
    for (size_t i = 0; i < json_array_size(metrics); i++)
        index_item(by_name, json_array_get(metrics, i), json_array_get(metrics, i));
    for (size_t i = 0; i < json_array_size(metrics); i++) {
        const char *name = member_string(json_array_get(metrics, i), "name");
        g_autofree char *key = phrase_key(name ? name : "");

        if (name != NULL && phrases_get(knowledge->names, key) == NULL)
            add_metric(knowledge, &semantics, json_array_get(metrics, i));
    }
}
