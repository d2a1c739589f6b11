#include "base/yaml_entries.h"

#include "base/error.h"
#include "base/text.h"

#include <yaml.h>

/* libyaml's own loader has no such limit, and takes quadratic time over nested brackets. */
#define MAX_DEPTH 16

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(yaml_parser_t, yaml_parser_delete)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(yaml_event_t, yaml_event_delete)

typedef struct {
    Entry *root;
    Entry *open[MAX_DEPTH];
    size_t depth;
    Entry *named; /* awaits its value */
} Reader;

static Entry *
entry_new(EntryKind kind, size_t line)
{
    Entry *entry = g_new(Entry, 1);

    *entry =
        (Entry){kind, NULL, NULL, g_ptr_array_new_with_free_func((GDestroyNotify)entry_free), line};
    return entry;
}

void
entry_free(Entry *entry)
{
    g_free(entry->name);
    g_free(entry->text);
    g_ptr_array_unref(entry->children);
    g_free(entry);
}

static char *
read_scalar(const yaml_event_t *event)
{
    static const char *const NULLS[] = {"", "~", "null", "Null", "NULL", NULL};
    const char *text = (const char *)event->data.scalar.value;

    return event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE && g_strv_contains(NULLS, text)
               ? NULL
               : g_strdup(text);
}

static gboolean
fail_unnamed(GError **error)
{
    return fail(error, ERROR_CONFIG, YAML_SHAPE_HINT, "expected a setting's name and a colon");
}

static gboolean
read_node(Reader *reader, const yaml_event_t *event, GError **error)
{
    const gboolean is_scalar = event->type == YAML_SCALAR_EVENT;
    Entry *entry = g_steal_pointer(&reader->named);

    if (reader->depth == 0) {
        if (event->type == YAML_MAPPING_START_EVENT)
            reader->open[reader->depth++] = reader->root;
        return reader->depth > 0 || (is_scalar && event->data.scalar.length == 0) ||
               fail_unnamed(error);
    }
    if (entry == NULL) {
        const Entry *parent = reader->open[reader->depth - 1];

        entry = entry_new(ENTRY_TEXT, event->start_mark.line + 1);
        g_ptr_array_add(parent->children, entry);
        if (parent->kind == ENTRY_MAP) {
            entry->name = g_strdup(is_scalar ? (const char *)event->data.scalar.value : "");
            reader->named = entry;
            return is_scalar || fail_unnamed(error);
        }
    }
    if (is_scalar) {
        entry->text = read_scalar(event);
        return TRUE;
    }
    if (reader->depth == MAX_DEPTH)
        return fail(error, ERROR_CONFIG, YAML_SHAPE_HINT, "nested more than %d deep", MAX_DEPTH);
    entry->kind = event->type == YAML_MAPPING_START_EVENT ? ENTRY_MAP : ENTRY_LIST;
    reader->open[reader->depth++] = entry;
    return TRUE;
}

static gboolean
read_event(Reader *reader, const yaml_event_t *event, GError **error)
{
    switch (event->type) {
    case YAML_SCALAR_EVENT:
    case YAML_MAPPING_START_EVENT:
    case YAML_SEQUENCE_START_EVENT:
        return read_node(reader, event, error);
    case YAML_MAPPING_END_EVENT:
    case YAML_SEQUENCE_END_EVENT:
        reader->depth--;
        return TRUE;
    case YAML_ALIAS_EVENT:
        return fail(error, ERROR_CONFIG, "Write the value out, in quotes if it starts with *.",
                    "cannot follow a YAML alias");
    default:
        return TRUE;
    }
}

static const char *
hint_for(const yaml_parser_t *parser)
{
    if (parser->error == YAML_READER_ERROR)
        return "Save the file as UTF-8.";
    return YAML_SHAPE_HINT " Indent with spaces, and quote a value that starts with a sign such "
                           "as * or @.";
}

Entry *
yaml_read_entries(const GString *content, GError **error)
{
    g_auto(yaml_parser_t) parser = {0};
    g_autoptr(Entry) root = entry_new(ENTRY_MAP, 1);
    Reader reader = {root};

    yaml_parser_initialize(&parser);
    yaml_parser_set_input_string(&parser, (const unsigned char *)content->str, content->len);
    for (;;) {
        g_auto(yaml_event_t) event = {0};

        if (!yaml_parser_parse(&parser, &event)) {
            fail(error, ERROR_CONFIG, hint_for(&parser), "%zu: %s", parser.problem_mark.line + 1,
                 parser.problem);
            return NULL;
        }
        if (event.type == YAML_STREAM_END_EVENT)
            return g_steal_pointer(&root);
        if (!read_event(&reader, &event, error)) {
            g_prefix_error(error, "%zu: ", event.start_mark.line + 1);
            return NULL;
        }
    }
}

const Entry *
entry_find(const Entry *map, const char *name)
{
    for (guint i = 0; map != NULL && map->kind == ENTRY_MAP && i < map->children->len; i++) {
        const Entry *child = map->children->pdata[i];

        if (name_distance(child->name, name) == 0)
            return child;
    }
    return NULL;
}

const char *
entry_text(const Entry *map, const char *name)
{
    const Entry *entry = entry_find(map, name);

    return entry == NULL || text_is_blank(entry->text) ? NULL : entry->text;
}

gboolean
entry_blame(const Entry *entry, GError **error)
{
    g_prefix_error(error, "%zu: ", entry->line);
    return FALSE;
}
