#include "base/yaml_entries.h"

#include "base/error.h"
#include "base/text.h"

#include <yaml.h>

/* libyaml's own loader has no such limit, and takes quadratic time over nested brackets. */
#define MAX_DEPTH 16
/* Aliases of aliases grow exponentially. */
#define MAX_COPIED_BYTES (16 << 20)
#define BYTES_OF_AN_ENTRY 128

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(yaml_parser_t, yaml_parser_delete)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(yaml_event_t, yaml_event_delete)

typedef struct {
    Entry *root;
    const char *shape_hint;
    GHashTable *anchors; /* of Entry, by name; NULL where aliases are refused */
    size_t copied_bytes;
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
fail_unnamed(const Reader *reader, GError **error)
{
    return fail(error, ERROR_CONFIG, reader->shape_hint, "expected a %s and a colon",
                reader->anchors != NULL ? "key" : "setting's name");
}

static gboolean
fail_too_deep(const Reader *reader, GError **error)
{
    return fail(error, ERROR_CONFIG, reader->shape_hint, "nested more than %d deep", MAX_DEPTH);
}

/* NOLINTBEGIN(misc-no-recursion): MAX_DEPTH bounds it. */
static gboolean
copy_value(Reader *reader, Entry *copy, const Entry *original, size_t depth, GError **error)
{
    reader->copied_bytes += BYTES_OF_AN_ENTRY + (original->text ? strlen(original->text) : 0) +
                            (original->name ? strlen(original->name) : 0);
    if (reader->copied_bytes > MAX_COPIED_BYTES)
        return fail(error, ERROR_CONFIG, "Use fewer aliases inside other aliases.",
                    "YAML aliases expand to more than %d MB", MAX_COPIED_BYTES >> 20);
    if (depth > MAX_DEPTH)
        return fail_too_deep(reader, error);
    copy->kind = original->kind;
    copy->text = g_strdup(original->text);
    for (guint i = 0; i < original->children->len; i++) {
        const Entry *child = original->children->pdata[i];
        Entry *twin = entry_new(ENTRY_TEXT, child->line);

        twin->name = g_strdup(child->name);
        g_ptr_array_add(copy->children, twin);
        if (!copy_value(reader, twin, child, depth + 1, error))
            return FALSE;
    }
    return TRUE;
}
/* NOLINTEND(misc-no-recursion) */

static gboolean
follow_alias(Reader *reader, Entry *entry, const char *anchor, GError **error)
{
    const Entry *original = reader->anchors ? g_hash_table_lookup(reader->anchors, anchor) : NULL;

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
    if (reader->anchors != NULL && anchor != NULL)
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
        entry->text = read_scalar(event);
        note_anchor(reader, event->data.scalar.anchor, entry);
        return TRUE;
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

static gboolean
read_node(Reader *reader, const yaml_event_t *event, GError **error)
{
    const gboolean is_scalar = event->type == YAML_SCALAR_EVENT;
    Entry *entry = g_steal_pointer(&reader->named);

    if (reader->depth == 0) {
        if (event->type == YAML_MAPPING_START_EVENT)
            return read_value(reader, reader->root, event, error);
        return (is_scalar && event->data.scalar.length == 0) || fail_unnamed(reader, error);
    }
    if (entry == NULL) {
        const Entry *parent = reader->open[reader->depth - 1];

        entry = entry_new(ENTRY_TEXT, event->start_mark.line + 1);
        entry->column = event->start_mark.column;
        g_ptr_array_add(parent->children, entry);
        if (parent->kind == ENTRY_MAP) {
            entry->name = g_strdup(is_scalar ? (const char *)event->data.scalar.value : "");
            reader->named = entry;
            return is_scalar || fail_unnamed(reader, error);
        }
    }
    return read_value(reader, entry, event, error);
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

/* Characters that look right and are not. @line counts from 1; the one above it is read too. */
static const char *
hint_for_look_alike(const GString *content, size_t line)
{
    const char *start = content->str;
    g_autofree char *text = NULL;
    size_t length;

    for (size_t i = 2; i < line && strchr(start, '\n') != NULL; i++)
        start = strchr(start, '\n') + 1;
    length = strcspn(start, "\n");
    if (line > 1 && start[length] != '\0')
        length += 1 + strcspn(start + length + 1, "\n");
    text = g_strndup(start, length);
    if (strstr(text, "\u00A0") != NULL || strstr(text, "\u3000") != NULL)
        return "There is a no-break or full-width space here. Type plain spaces.";
    if (strchr(text, '\t') != NULL)
        return "There is a tab here. Indent with spaces.";
    if (strstr(text, "```") != NULL)
        return "Remove the lines of backticks.";
    return strstr(text, "：") ? "After a key, type a plain colon and a space, not \"：\"." : NULL;
}

static void
fail_to_parse(const Reader *reader, const yaml_parser_t *parser, const GString *content,
              GError **error)
{
    /* In a long document an open quote or bracket is noticed far below the mistake. */
    const gboolean began_earlier = reader->anchors != NULL && parser->context != NULL &&
                                   strstr(parser->context, "block") == NULL &&
                                   parser->context_mark.line < parser->problem_mark.line &&
                                   strstr(parser->problem, "tab") == NULL;
    size_t line = 1 + (began_earlier ? parser->context_mark.line : parser->problem_mark.line);
    const char *look_alike = reader->anchors ? hint_for_look_alike(content, line) : NULL;

    if (parser->error != YAML_READER_ERROR) {
        fail(error, ERROR_CONFIG, NULL, "%zu: %s", line, parser->problem);
        error_set_hint(error,
                       "%s Indent with spaces, and quote a value that holds \": \" or starts with "
                       "a sign such as * or @.",
                       reader->shape_hint);
        if (look_alike != NULL)
            error_set_hint(error, "%s", look_alike);
        return;
    }
    for (size_t i = 0; i < MIN(parser->problem_offset, content->len); i++)
        line += content->str[i] == '\n';
    fail(error, ERROR_CONFIG, "Save the file as UTF-8.", "%zu: %s", line, parser->problem);
}

static Entry *
read_stream(Reader *reader, const GString *content, GError **error)
{
    g_auto(yaml_parser_t) parser = {0};
    g_autoptr(Entry) root = entry_new(ENTRY_MAP, 1);

    reader->root = root;
    yaml_parser_initialize(&parser);
    yaml_parser_set_input_string(&parser, (const unsigned char *)content->str, content->len);
    for (;;) {
        g_auto(yaml_event_t) event = {0};

        if (!yaml_parser_parse(&parser, &event)) {
            fail_to_parse(reader, &parser, content, error);
            return NULL;
        }
        if (event.type == YAML_STREAM_END_EVENT)
            return g_steal_pointer(&root);
        if (!read_event(reader, &event, error)) {
            g_prefix_error(error, "%zu: ", event.start_mark.line + 1);
            return NULL;
        }
    }
}

Entry *
yaml_read_entries(const GString *content, GError **error)
{
    return read_stream(&(Reader){.shape_hint = YAML_SHAPE_HINT}, content, error);
}

Entry *
yaml_read_document(const GString *content, const char *shape_hint, GError **error)
{
    g_autoptr(GHashTable) anchors = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    return read_stream(&(Reader){.shape_hint = shape_hint, .anchors = anchors}, content, error);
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
