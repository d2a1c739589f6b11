/* dbt_manifest.c: reduce manifest.json to facts about tables.
 *
 * A manifest runs to tens of megabytes, so its facts are cached until the file changes. */
#include "base/cache.h"
#include "base/text.h"
#include "knowledge/dbt.h"

#include <sys/stat.h>

static const json_t *
find_node(const json_t *manifest, const char *id)
{
    const json_t *node = id ? json_object_get(json_object_get(manifest, "nodes"), id) : NULL;

    return node || id == NULL ? node : json_object_get(json_object_get(manifest, "sources"), id);
}

/* NULL for a node that is no table or view. */
static char *
name_relation(const json_t *node)
{
    static const char *const KINDS[] = {"model", "seed", "snapshot", "source", NULL};
    const char *kind = member_string(node, "resource_type");
    const char *schema = member_string(node, "schema");
    const char *name = member_string(node, g_strcmp0(kind, "source") == 0 ? "identifier" : "alias");

    if (kind == NULL || name == NULL || !g_strv_contains(KINDS, kind) ||
        g_strcmp0(member_string(json_object_get(node, "config"), "materialized"), "ephemeral") == 0)
        return NULL;
    return schema ? g_strconcat(schema, ".", name, NULL) : g_strdup(name);
}

/* A project may quote a column's name in the way of its engine. */
static json_t *
column_name(const char *written)
{
    const size_t length = written ? strlen(written) : 0;

    if (length > 2 && strchr("\"`", written[0]) != NULL && written[length - 1] == written[0])
        return json_stringn(written + 1, length - 2);
    return json_string(written);
}

static void
add_description(json_t *facts, const char *table, const char *column, const json_t *described)
{
    const char *description = member_string(described, "description");

    if (!text_is_blank(description))
        json_array_append_new(facts, json_pack("{ss so* ss}", "table", table, "column",
                                               column_name(column), "description", description));
}

static void
add_relation(json_t *facts, const json_t *node)
{
    g_autofree char *table = name_relation(node);
    const char *name;
    json_t *column;

    if (table == NULL)
        return;
    add_description(facts, table, NULL, node);
    json_object_foreach(json_object_get(node, "columns"), name, column)
        add_description(facts, table, name, column);
}

/* A fact with a member missing fails to pack, and is left out. */
static json_t *
read_test(const json_t *manifest, const json_t *node)
{
    const json_t *test = json_object_get(node, "test_metadata");
    const json_t *arguments = json_object_get(test, "kwargs");
    const char *kind = member_string(test, "name");
    const char *column = member_string(arguments, "column_name");
    /* A relationship depends on its target, then on the node that it tests. */
    const json_t *inputs = json_object_get(json_object_get(node, "depends_on"), "nodes");
    const char *first = json_string_value(json_array_get(inputs, 0));
    const char *last = json_string_value(json_array_get(inputs, json_array_size(inputs) - 1));
    const char *attached = member_string(node, "attached_node");
    const char *own = attached ? attached : last;
    g_autofree char *table = name_relation(find_node(manifest, own));
    g_autofree char *target =
        name_relation(find_node(manifest, g_strcmp0(first, own) != 0 ? first : last));

    if (g_strcmp0(kind, "relationships") == 0)
        return json_pack("{ss so ss so}", "table", table, "column", column_name(column), "target",
                         target, "field", column_name(member_string(arguments, "field")));
    /* What holds for some rows is no key, and no list of all values. */
    if (kind == NULL || member_string(json_object_get(node, "config"), "where") != NULL)
        return NULL;
    if (g_str_equal(kind, "unique"))
        return json_pack("{ss s[o]}", "table", table, "key", column_name(column));
    if (g_str_equal(kind, "accepted_values"))
        return json_pack("{ss so sO}", "table", table, "column", column_name(column), "values",
                         json_object_get(arguments, "values"));
    return NULL;
}

static json_t *
extract_facts(const char *path, GError **error)
{
    g_autoptr(json_t) manifest = dbt_read_json(path, error);
    g_autofree char *shown = g_filename_display_name(path);
    const char *id;
    json_t *facts;
    json_t *node;

    if (manifest == NULL)
        return NULL;
    if (!json_is_object(json_object_get(manifest, "nodes"))) {
        fail(error, ERROR_CONFIG, "Pass the project's folder, or its target/manifest.json.",
             "\"%s\" is not a dbt manifest", shown);
        return NULL;
    }
    facts = json_array();
    json_object_foreach(json_object_get(manifest, "nodes"), id, node)
    {
        add_relation(facts, node);
        json_array_append_new(facts, read_test(manifest, node));
    }
    json_object_foreach(json_object_get(manifest, "sources"), id, node) add_relation(facts, node);
    return facts;
}

/* NULL for what is not a plain file. */
static char *
stamp_of(const char *path)
{
    struct stat status;

    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return NULL;
    return g_strdup_printf(ASKDB_VERSION " %ju %jd %jd.%ld", (uintmax_t)status.st_ino,
                           (intmax_t)status.st_size, (intmax_t)status.st_ctim.tv_sec,
                           status.st_ctim.tv_nsec);
}

/* Without a cache askdb is only slower. */
static void
keep_facts(const char *folder, const char *path, const char *stamp, json_t *facts)
{
    g_autoptr(json_t) cached = json_pack("{ss sO}", "stamp", stamp, "facts", facts);
    g_autofree char *text = dump_json(cached);

    if (cache_make_folder(folder, NULL))
        g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0600, NULL);
}

json_t *
dbt_read_facts(const char *manifest_path, GError **error)
{
    g_autofree char *stamp = stamp_of(manifest_path);
    g_autofree char *full_path = g_canonicalize_filename(manifest_path, NULL);
    g_autofree char *name = g_compute_checksum_for_string(G_CHECKSUM_SHA256, full_path, -1);
    g_autofree char *folder = cache_path("dbt");
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autoptr(json_t) cached = dbt_read_json(path, NULL);
    json_t *facts = json_object_get(cached, "facts");

    if (stamp != NULL && g_strcmp0(stamp, member_string(cached, "stamp")) == 0 &&
        json_is_array(facts))
        return json_incref(facts);
    facts = extract_facts(manifest_path, error);
    if (facts != NULL && stamp != NULL)
        keep_facts(folder, path, stamp, facts);
    return facts;
}
