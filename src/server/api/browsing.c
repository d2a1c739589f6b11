/* browsing.c: what there is to ask about: tables, metrics and suggested questions. No row is read.
 */
#include "agent/agent.h"
#include "agent/suggestions.h"
#include "base/text.h"
#include "knowledge/contents.h"
#include "server/api/handlers.h"

#define DEFAULT_SUGGESTIONS 6

/* On NULL it has replied, as it had if @session is NULL. */
static Schema *
read_schema(Request *request, const Session *session)
{
    g_autoptr(GError) cause = NULL;
    Schema *schema =
        session ? executor_schema(session->askdb->executor, request->cancel, &cause) : NULL;

    if (cause != NULL)
        respond_error(request, cause);
    return schema;
}

static json_t *
list_of_strv(char **strings)
{
    json_t *list = json_array();

    for (; strings != NULL && *strings != NULL; strings++)
        json_array_append_new(list, json_string(*strings));
    return list;
}

/* A hidden column's comment and choices could tell what it holds. */
static json_t *
describe_column(const Column *column)
{
    const gboolean is_hidden = column->hidden_source != NULL;

    return json_pack("{ss ss ss? sb sb so}", "name", column->name, "type",
                     is_hidden && column->enum_values->len > 0 ? "enum" : column->type, "comment",
                     is_hidden ? NULL : column->comment, "primary_key", column->is_primary_key,
                     "hidden", is_hidden, "values",
                     is_hidden ? json_array() : texts_to_json(column->enum_values));
}

static char *
table_key(const char *schema, const char *name)
{
    g_autofree char *folded = g_ascii_strdown(name, -1);

    return g_strdup_printf("%zu %s%s", strlen(schema), schema, folded);
}

static GHashTable *
index_tables(const Schema *schema)
{
    GHashTable *shown = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (guint i = 0; i < schema->tables->len; i++) {
        const Table *table = schema->tables->pdata[i];

        g_hash_table_add(shown, table_key(table->schema, table->name));
    }
    return shown;
}

/* A key to a table that is not @shown would give its name away. */
static json_t *
describe_foreign_keys(const Table *table, GHashTable *shown)
{
    json_t *keys = json_array();

    for (guint i = 0; i < table->foreign_keys->len; i++) {
        const ForeignKey *key = table->foreign_keys->pdata[i];
        g_autofree char *target = table_key(key->target_schema, key->target);

        if (g_hash_table_contains(shown, target))
            json_array_append_new(
                keys, json_pack("{so ss ss so}", "columns", texts_to_json(key->columns),
                                "target_schema", key->target_schema, "target", key->target,
                                "target_columns", texts_to_json(key->target_columns)));
    }
    return keys;
}

static void
emit_table(GString *json, const Table *table, GHashTable *shown)
{
    json_t *columns = json_array();
    json_t *unique_keys = json_array();
    g_autoptr(json_t) described = NULL;
    g_autofree char *text = NULL;

    for (guint i = 0; i < table->columns->len; i++)
        json_array_append_new(columns, describe_column(table->columns->pdata[i]));
    for (guint i = 0; i < table->unique_keys->len; i++)
        json_array_append_new(unique_keys, texts_to_json(table->unique_keys->pdata[i]));
    described = json_pack(
        "{ss ss ss sb ss? so? so so so}", "schema", table->schema, "name", table->name, "kind",
        table_is_view(table) ? "view" : "table", "needs_schema", table->needs_schema, "comment",
        table->comment, "row_estimate",
        table->row_estimate < 0 ? NULL : json_integer(table->row_estimate), "columns", columns,
        "unique_keys", unique_keys, "foreign_keys", describe_foreign_keys(table, shown));
    text = dump_json(described);
    emit_separator(json);
    g_string_append(json, text);
}

static void
respond_tables(Request *request, const Askdb *askdb, const Schema *schema, const GPtrArray *tables)
{
    const gint64 limit = parameter_integer(request, "limit", tables->len);
    g_autoptr(GHashTable) shown = index_tables(schema);
    GString *json = g_string_new("{");

    emit_string_member(json, "database", askdb_database_name(askdb));
    emit_string_member(json, "dialect", executor_dialect(askdb->executor)->name);
    emit_integer_member(json, "total", schema->tables->len);
    g_string_append(json, ",\"tables\":[");
    for (guint i = 0; i < tables->len && i < limit; i++)
        emit_table(json, tables->pdata[i], shown);
    respond_object(request, g_string_append_c(json, ']'));
}

void
api_get_schema(Request *request)
{
    const char *search = request_text(request, "search");
    g_autoptr(Session) session = session_take(request, request_text(request, "session_id"));
    g_autoptr(Schema) schema = read_schema(request, session);
    g_autoptr(GPtrArray) ranked = NULL;
    g_autoptr(GError) cause = NULL;

    if (schema == NULL)
        return;
    if (search != NULL && !text_is_blank(search))
        ranked = finder_rank(session->askdb->finder, schema, search, NULL,
                             (size_t)parameter_integer(request, "limit", 0),
                             &(Caller){.cancel = request->cancel}, &cause);
    if (cause != NULL)
        respond_error(request, cause);
    else
        respond_tables(request, session->askdb, schema, ranked ? ranked : schema->tables);
}

static json_t *
describe_metric(const Metric *metric)
{
    json_t *readings = json_array();

    for (guint i = 0; i < metric->readings->len; i++) {
        const Reading *reading = metric->readings->pdata[i];

        json_array_append_new(readings,
                              json_pack("{ss ss? ss?}", "label", reading->label, "definition",
                                        reading->definition, "sql_hint", reading->sql_hint));
    }
    return json_pack("{ss ss? so ss ss? ss? so so}", "name", metric->name, "display_name",
                     metric->display_name, "aliases", list_of_strv(metric->aliases), "definition",
                     metric->definition, "caution", metric->caution, "sql_hint", metric->sql_hint,
                     "tables", list_of_strv(metric->tables), "readings", readings);
}

void
api_list_metrics(Request *request)
{
    g_autoptr(Session) session = session_take(request, request_text(request, "session_id"));
    const Knowledge *knowledge;
    json_t *metrics;

    if (session == NULL)
        return;
    knowledge = executor_knowledge(session->askdb->executor);
    metrics = json_array();
    for (guint i = 0; i < knowledge->metrics->len; i++) {
        knowledge_prepare_metric(knowledge, knowledge->metrics->pdata[i]);
        json_array_append_new(metrics, describe_metric(knowledge->metrics->pdata[i]));
    }
    respond_json(request, HTTP_OK, json_pack("{so}", "metrics", metrics));
}

static void
add_verified_questions(Knowledge *knowledge, guint limit, GPtrArray *questions)
{
    pthread_mutex_lock(&knowledge->lock);
    for (guint i = 0; i < knowledge->verified->len && questions->len < limit; i++) {
        const Verified *verified = knowledge->verified->pdata[i];

        if (g_hash_table_lookup(knowledge->verified_by_key, verified->key) == verified)
            g_ptr_array_add(questions, g_strdup(verified->query.question));
    }
    pthread_mutex_unlock(&knowledge->lock);
}

void
api_suggest_questions(Request *request)
{
    const guint limit = (guint)parameter_integer(request, "limit", DEFAULT_SUGGESTIONS);
    g_autoptr(Session) session = session_take(request, request_text(request, "session_id"));
    g_autoptr(Schema) schema = read_schema(request, session);
    g_autoptr(GPtrArray) questions = g_ptr_array_new_with_free_func(g_free);
    Knowledge *knowledge;
    json_t *suggestions;
    guint verified;

    if (schema == NULL)
        return;
    knowledge = executor_knowledge(session->askdb->executor);
    add_verified_questions(knowledge, limit, questions);
    verified = questions->len;
    suggest_questions(schema, g_strcmp0(request_text(request, "language"), "zh") == 0, limit,
                      questions);
    suggestions = json_array();
    for (guint i = 0; i < questions->len; i++) {
        const gboolean is_verified =
            knowledge_find_verified(knowledge, questions->pdata[i]) != NULL;

        /* One from the schema that was verified since is in the list already. */
        if (i < verified || !is_verified)
            json_array_append_new(suggestions, json_pack("{ss sb}", "question", questions->pdata[i],
                                                         "verified", is_verified));
    }
    respond_json(request, HTTP_OK, json_pack("{so}", "suggestions", suggestions));
}

void
api_get_settings(Request *request)
{
    respond_json(request, HTTP_OK,
                 json_pack("{ss sb}", "version", askdb_version(), "show_sql",
                           config_is(request->server->config, SETTING_SHOW_SQL, "true")));
}
