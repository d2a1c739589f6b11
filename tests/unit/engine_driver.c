/* engine_driver.c: an engine with no guard in front of it, for the tests of the second barrier.
 *
 * Usage: engine_driver URL. Each line of input is "schema", "fingerprint", "access" or a
 * statement, and is answered by a line of JSON. */
#include "base/error.h"
#include "base/json.h"
#include "db/pool.h"

#include <stdio.h>

static const QueryLimits LIMITS = {1000, 16000000, 30, 0};
static const SchemaScope SCOPE = {(const char *const[]){NULL}, (const char *const[]){NULL}};

static json_t *
list_json(const GPtrArray *items, json_t *(*item_json)(const void *item))
{
    json_t *list = json_array();

    for (guint i = 0; i < items->len; i++)
        json_array_append_new(list, item_json(items->pdata[i]));
    return list;
}

static json_t *
text_json(const void *text)
{
    return json_string(text);
}

static json_t *
names_json(const void *names)
{
    return list_json(names, text_json);
}

static json_t *
column_json(const void *item)
{
    const Column *column = item;

    return json_pack("{ss ss ss? ss? so sb sb sb}", "name", column->name, "type", column->type,
                     "comment", column->comment, "expression", column->expression, "enum_values",
                     names_json(column->enum_values), "is_primary_key", column->is_primary_key,
                     "is_outside_star", column->is_outside_star, "can_sample", column->can_sample);
}

static json_t *
foreign_key_json(const void *item)
{
    const ForeignKey *key = item;

    return json_pack("[o s s o]", names_json(key->columns), key->target_schema, key->target,
                     names_json(key->target_columns));
}

static json_t *
table_json(const void *item)
{
    static const char *const KINDS[] = {"stored", "view", "materialized view", "part"};
    const Table *table = item;

    return json_pack("{ss ss ss sb ss? ss? ss? ss? sI so so so}", "schema", table->schema, "name",
                     table->name, "kind", KINDS[table->kind], "needs_schema", table->needs_schema,
                     "comment", table->comment, "definition", table->definition, "parent_schema",
                     table->parent_schema, "parent", table->parent, "row_estimate",
                     (json_int_t)table->row_estimate, "columns",
                     list_json(table->columns, column_json), "foreign_keys",
                     list_json(table->foreign_keys, foreign_key_json), "unique_keys",
                     list_json(table->unique_keys, names_json));
}

static json_t *
routine_json(const void *item)
{
    static const char *const KINDS[] = {"opaque", "sql", "procedural"};
    const Routine *routine = item;

    return json_pack("{ss ss ss ss? sb sb}", "schema", routine->schema, "name", routine->name,
                     "body_kind", KINDS[routine->body_kind], "body", routine->body, "is_stable",
                     routine->is_stable, "is_built_in", routine->is_built_in);
}

static json_t *
schema_json(const Schema *schema)
{
    return json_pack("{ss ss? so so so so}", "version", schema->version, "time_zone",
                     schema->time_zone, "tables", list_json(schema->tables, table_json), "unlisted",
                     list_json(schema->unlisted, table_json), "routines",
                     list_json(schema->routines, routine_json), "unread",
                     names_json(schema->unread));
}

static json_t *
describe(const Engine *engine, Connection *connection, const char *request, GError **error)
{
    g_autoptr(Schema) schema = engine->read_schema(connection, &SCOPE, NULL, error);
    g_auto(Access) access = {NULL};

    if (schema == NULL || g_str_equal(request, "schema"))
        return schema ? schema_json(schema) : NULL;
    if (!engine->read_access(connection, schema, &access, NULL, error))
        return NULL;
    return json_pack("{ss ss? ss}", "account", access.account, "write_right", access.write_right,
                     "grants", access.grants);
}

static char *
answer(const Engine *engine, Connection *connection, const char *request, GError **error)
{
    g_autoptr(json_t) json = NULL;

    if (g_str_equal(request, "schema") || g_str_equal(request, "access")) {
        json = describe(engine, connection, request, error);
    } else if (g_str_equal(request, "fingerprint")) {
        g_autofree char *text = engine->fingerprint(connection, &SCOPE, NULL, error);

        json = text ? json_pack("{ss}", "fingerprint", text) : NULL;
    } else {
        g_autoptr(AskdbQuery) result = engine->query(connection, request, &LIMITS, NULL, error);

        return result ? askdb_query_json(result) : NULL;
    }
    return json ? dump_json(json) : NULL;
}

static void
print_error(const GError *error)
{
    static const char *const FAULTS[] = {"other",     "table",     "column", "function",
                                         "ambiguous", "aggregate", "syntax", "type"};
    g_autoptr(GString) json = g_string_new("{\"error\":");
    const char *name = NULL;

    error_append_json(json, error);
    emit_string_member(json, "fault", FAULTS[error_fault(error, &name)]);
    emit_string_member(json, "name", name);
    printf("%s,\"is_write\":%s}\n", json->str,
           error_is(error, ERROR_REFUSED_WRITE) ? "true" : "false");
}

int
main(int count, char **arguments)
{
    g_autoptr(GError) problem = NULL;
    Pool *pool = pool_open(arguments[count - 1], 1, 0, NULL, &problem);
    char *line = NULL;
    size_t size = 0;

    if (pool == NULL) {
        print_error(problem);
        return 1;
    }
    while (getline(&line, &size, stdin) > 0) {
        g_autoptr(GError) error = NULL;
        Connection *connection = pool_take(pool, NULL, &error);
        g_autofree char *json =
            connection ? answer(pool_engine(pool), connection, g_strchomp(line), &error) : NULL;

        if (connection != NULL)
            pool_give_back(pool, connection);
        if (json != NULL)
            puts(json);
        else
            print_error(error);
        (void)fflush(stdout);
    }
    free(line);
    pool_free(pool);
    return 0;
}
