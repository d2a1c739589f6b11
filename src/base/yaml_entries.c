#include "base/yaml_entries.h"

#include "base/error.h"
#include "base/file.h"
#include "base/text.h"
#include "base/typed.h"
#include "base/yaml_slips.h"

/* libyaml's own loader has no such limit, and takes quadratic time over nested brackets. */
#define MAX_DEPTH 16
/* Aliases of aliases grow exponentially. */
#define MAX_COPIED_BYTES (16 << 20)
#define BYTES_OF_AN_ENTRY 128

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(yaml_parser_t, yaml_parser_delete)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(yaml_event_t, yaml_event_delete)

typedef struct {
    Entry *root;
    const GString *content;
    const YamlForm *form;
    GHashTable *anchors; /* of Entry, by name */
    size_t value_count;
    size_t copied_bytes;
    Entry *open[MAX_DEPTH];
    size_t depth;
    Entry *named;   /* awaits its value */
    const char *at; /* in @content, if that is UTF-8, after @position characters */
    size_t position;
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

static Entry *
add_child(Reader *reader, const Entry *parent, size_t line, GError **error)
{
    if (++reader->value_count > reader->form->max_values) {
        fail(error, ERROR_CONFIG, "Check that it is the right file, or make it smaller.",
             "the file has more than %zu values", reader->form->max_values);
        return NULL;
    }
    g_ptr_array_add(parent->children, entry_new(ENTRY_TEXT, line));
    return parent->children->pdata[parent->children->len - 1];
}

/* Positions only grow, so the file is walked once. */
static const char *
text_from(Reader *reader, size_t position)
{
    if (reader->at == NULL)
        return "";
    reader->at = g_utf8_offset_to_pointer(reader->at, (glong)(position - reader->position));
    reader->position = position;
    return reader->at;
}

static gboolean
read_scalar(Reader *reader, Entry *entry, const yaml_event_t *event, GError **error)
{
    static const char *const NULLS[] = {"", "~", "null", "Null", "NULL", NULL};
    const char *text = (const char *)event->data.scalar.value;

    if (strlen(text) < event->data.scalar.length)
        return fail(error, ERROR_CONFIG, "Put a value that holds a backslash in single quotes.",
                    "\\0 would cut the text short");
    if (event->data.scalar.style != YAML_PLAIN_SCALAR_STYLE) {
        entry->text = g_strdup(text);
        return TRUE;
    }
    if (g_strv_contains(NULLS, text))
        return TRUE;
    entry->text = typed_unquote(g_strdup(text));
    entry->plain_lines = (guint)(event->end_mark.line - event->start_mark.line) + 1;
    return slip_check_comment(text, text_from(reader, event->end_mark.index), error);
}

static gboolean
fail_unnamed(const Reader *reader, const yaml_event_t *event, GError **error)
{
    const char *remedy = slip_of_look_alike(reader->content, event->start_mark.line + 1);

    return fail(error, ERROR_CONFIG, remedy ? remedy : reader->form->shape_hint,
                "expected a key and a colon");
}

static gboolean
fail_too_deep(const Reader *reader, GError **error)
{
    return fail(error, ERROR_CONFIG, reader->form->shape_hint, "nested more than %d deep",
                MAX_DEPTH);
}

/* NOLINTBEGIN(misc-no-recursion): MAX_DEPTH bounds it. */
static gboolean
copy_value(Reader *reader, Entry *copy, const Entry *original, size_t depth, GError **error)
{
    reader->copied_bytes += BYTES_OF_AN_ENTRY + (original->text ? strlen(original->text) : 0) +
                            (original->name ? strlen(original->name) : 0);
    if (reader->copied_bytes > MAX_COPIED_BYTES)
        return fail(error, ERROR_CONFIG, "Use fewer aliases inside other aliases.",
                    "YAML aliases expand to more than %d MiB", MAX_COPIED_BYTES >> 20);
    if (original->kind != ENTRY_TEXT && depth == MAX_DEPTH)
        return fail_too_deep(reader, error);
    copy->kind = original->kind;
    copy->text = g_strdup(original->text);
    for (guint i = 0; i < original->children->len; i++) {
        const Entry *child = original->children->pdata[i];
        Entry *twin = add_child(reader, copy, child->line, error);

        if (twin == NULL)
            return FALSE;
        twin->name = g_strdup(child->name);
        if (!copy_value(reader, twin, child, depth + 1, error))
            return FALSE;
    }
    return TRUE;
}
/* NOLINTEND(misc-no-recursion) */

static gboolean
follow_alias(Reader *reader, Entry *entry, const char *anchor, GError **error)
{
    const Entry *original = g_hash_table_lookup(reader->anchors, anchor);

    for (size_t i = 0; i < reader->depth; i++) {
        if (reader->open[i] == original)
            original = NULL;
    }
    if (original == NULL)
        return fail(error, ERROR_CONFIG, "Write the value out, in quotes if it starts with *.",
                    "cannot follow a YAML alias");
    return copy_value(reader, entry, original, reader->depth, error);
}

static void
note_anchor(Reader *reader, const yaml_char_t *anchor, Entry *entry)
{
    if (anchor != NULL)
        g_hash_table_insert(reader->anchors, g_strdup((const char *)anchor), entry);
}

static gboolean
read_value(Reader *reader, Entry *entry, const yaml_event_t *event, GError **error)
{
    const gboolean is_map = event->type == YAML_MAPPING_START_EVENT;

    entry->value_start = event->start_mark.index;
    entry->value_end = event->end_mark.index;
    if (event->type == YAML_ALIAS_EVENT)
        return follow_alias(reader, entry, (const char *)event->data.alias.anchor, error);
    if (event->type == YAML_SCALAR_EVENT) {
        note_anchor(reader, event->data.scalar.anchor, entry);
        return read_scalar(reader, entry, event, error);
    }
    if (reader->depth == MAX_DEPTH)
        return fail_too_deep(reader, error);
    entry->kind = is_map ? ENTRY_MAP : ENTRY_LIST;
    entry->is_flow = is_map ? event->data.mapping_start.style == YAML_FLOW_MAPPING_STYLE
                            : event->data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE;
    note_anchor(reader,
                is_map ? event->data.mapping_start.anchor : event->data.sequence_start.anchor,
                entry);
    reader->open[reader->depth++] = entry;
    return TRUE;
}

/* To YAML, a line that is indented with no-break spaces has a key that starts with them. */
static gboolean
read_key(Reader *reader, Entry *entry, const yaml_event_t *event, GError **error)
{
    const char *key =
        event->type == YAML_SCALAR_EVENT ? (const char *)event->data.scalar.value : NULL;

    if (key == NULL || (*key != ' ' && typed_skip_spaces(key) != key))
        return fail_unnamed(reader, event, error);
    entry->name = g_strdup(key);
    if (event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE)
        typed_unquote(entry->name);
    reader->named = entry;
    return TRUE;
}

static gboolean
read_node(Reader *reader, const yaml_event_t *event, GError **error)
{
    const Entry *parent = reader->depth > 0 ? reader->open[reader->depth - 1] : NULL;
    Entry *entry = g_steal_pointer(&reader->named);

    if (parent == NULL && event->type == YAML_MAPPING_START_EVENT)
        return read_value(reader, reader->root, event, error);
    if (parent == NULL)
        return (event->type == YAML_SCALAR_EVENT && event->data.scalar.length == 0) ||
               fail_unnamed(reader, event, error);
    if (entry != NULL)
        return read_value(reader, entry, event, error);
    entry = add_child(reader, parent, event->start_mark.line + 1, error);
    if (entry == NULL)
        return FALSE;
    entry->column = event->start_mark.column;
    return (parent->kind == ENTRY_MAP ? read_key : read_value)(reader, entry, event, error);
}

/* The end of a block is reported after the comments that follow it, so its last child says. */
static void
close_collection(Entry *entry, const yaml_event_t *event)
{
    const GPtrArray *children = entry->children;

    entry->value_end = entry->is_flow || children->len == 0
                           ? event->end_mark.index
                           : ((const Entry *)children->pdata[children->len - 1])->value_end;
}

static gboolean
read_event(Reader *reader, const yaml_event_t *event, GError **error)
{
    switch (event->type) {
    case YAML_STREAM_START_EVENT:
        if (event->data.stream_start.encoding == YAML_UTF8_ENCODING)
            reader->at = skip_byte_order_mark(reader->content->str);
        return TRUE;
    case YAML_ALIAS_EVENT:
    case YAML_SCALAR_EVENT:
    case YAML_MAPPING_START_EVENT:
    case YAML_SEQUENCE_START_EVENT:
        return read_node(reader, event, error);
    case YAML_MAPPING_END_EVENT:
    case YAML_SEQUENCE_END_EVENT:
        if (reader->depth > 0)
            close_collection(reader->open[--reader->depth], event);
        return TRUE;
    default:
        return TRUE;
    }
}

Entry *
yaml_read_entries(const GString *content, const YamlForm *form, GError **error)
{
    g_autoptr(GHashTable) anchors = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(Entry) root = entry_new(ENTRY_MAP, 1);
    g_auto(yaml_parser_t) parser = {0};
    Reader reader = {root, content, form, anchors};

    yaml_parser_initialize(&parser);
    yaml_parser_set_input_string(&parser, (const unsigned char *)content->str, content->len);
    for (;;) {
        g_auto(yaml_event_t) event = {0};

        if (!yaml_parser_parse(&parser, &event)) {
            slip_of_syntax(&parser, content, form->shape_hint, error);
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
