#include "knowledge/fields.h"

#include "base/text.h"
#include "base/typed.h"

#define MAX_KEYS 16
#define MAX_SHOWN_CHARACTERS 40
#define MERGE_KEY "<<"
/* The user's own notes, which askdb never reads. */
#define FREE_KEY "meta"

gboolean
fail_at(const Entry *entry, GError **error, const char *hint, const char *format, ...)
{
    g_autofree char *message = NULL;
    va_list arguments;

    va_start(arguments, format);
    message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return fail(error, ERROR_CONFIG, hint, "%zu: %s", entry->line, message);
}

gboolean
entry_is_empty(const Entry *entry)
{
    return entry == NULL || (entry->children->len == 0 && text_is_blank(entry->text));
}

/* Whether @written is the first word of @key, but for case and separators. */
static gboolean
is_key(const char *written, const char *key)
{
    for (;; written++, key++) {
        written += strspn(written, " _-");
        key += *key == '_';
        if (*key == '\0' || *key == ' ')
            return *written == '\0';
        if (g_ascii_tolower(*written) != *key)
            return FALSE;
    }
}

static gboolean
fail_unknown(const Entry *entry, const Shape *shape, GError **error)
{
    g_autofree char *shown = text_clip_line(entry->name, MAX_SHOWN_CHARACTERS);
    g_autoptr(GString) known = g_string_new(NULL);
    g_autofree char *meant = NULL;
    guint least = G_MAXUINT;

    for (const char *const *key = shape->keys; *key != NULL; key++) {
        g_auto(GStrv) words = g_strsplit(*key, " ", -1);
        const char *nearest = name_nearest(entry->name, (const char *const *)words);

        g_string_append_printf(known, "%s%s", known->len > 0 ? ", " : "", words[0]);
        if (nearest != NULL && name_distance(entry->name, nearest) < least) {
            least = name_distance(entry->name, nearest);
            g_free(meant);
            meant = g_strdup(words[0]);
        }
    }
    fail_at(entry, error, NULL, "unknown key \"%s\" in %s", shown, shape->noun);
    if (meant != NULL)
        error_set_hint(error, "Did you mean \"%s\"?", meant);
    else
        error_set_hint(error,
                       "The keys here are %s. Check its indentation, and put notes of your own "
                       "under \"" FREE_KEY "\".",
                       known->str);
    return FALSE;
}

/* NOLINTBEGIN(misc-no-recursion): the YAML reader bounds the depth. */
static gboolean
merge_fields(const Entry *merged, const Shape *shape, const Entry **found, GError **error)
{
    const Entry *inherited[MAX_KEYS] = {NULL};

    for (guint i = 0; merged->kind == ENTRY_LIST && i < merged->children->len; i++) {
        if (!merge_fields(merged->children->pdata[i], shape, found, error))
            return FALSE;
    }
    if (merged->kind != ENTRY_LIST && !fields_find(merged, shape, inherited, error))
        return FALSE;
    for (size_t i = 0; shape->keys[i] != NULL; i++)
        found[i] = found[i] ? found[i] : inherited[i];
    return TRUE;
}

gboolean
fields_find(const Entry *map, const Shape *shape, const Entry **found, GError **error)
{
    const Entry *merged = NULL;

    if (map->kind != ENTRY_MAP && !entry_is_empty(map)) {
        fail_at(map, error, NULL, "expected the keys of %s", shape->noun);
        error_set_hint(error, "Write it as in %s.", shape->example);
        return FALSE;
    }
    for (guint i = 0; i < map->children->len; i++) {
        const Entry *entry = map->children->pdata[i];
        size_t key = 0;

        while (shape->keys[key] != NULL && !is_key(entry->name, shape->keys[key]))
            key++;
        if (shape->keys[key] != NULL && found[key] != NULL)
            return fail_at(entry, error, "Make one of the two, or start a new item with a dash.",
                           "\"%s\" is set twice, first on line %zu", entry->name, found[key]->line);
        if (shape->keys[key] != NULL)
            found[key] = entry;
        else if (g_str_equal(entry->name, MERGE_KEY))
            merged = entry;
        else if (!is_key(entry->name, FREE_KEY))
            return fail_unknown(entry, shape, error);
    }
    return merged == NULL || merge_fields(merged, shape, found, error);
}
/* NOLINTEND(misc-no-recursion) */

gboolean
field_text(const Entry *entry, size_t max_characters, char **text, GError **error)
{
    *text = NULL;
    if (entry_is_empty(entry))
        return TRUE;
    if (entry->kind != ENTRY_TEXT)
        return fail_at(entry, error,
                       "Put it in quotes if it holds a colon or starts with a bracket.",
                       "expected plain text, not a %s", entry->kind == ENTRY_MAP ? "map" : "list");
    if ((size_t)g_utf8_strlen(entry->text, -1) > max_characters)
        return fail_at(entry, error, "Shorten it.", "this text is longer than %zu characters",
                       max_characters);
    *text = typed_trim(g_strdup(entry->text));
    if (**text == '\0')
        g_clear_pointer(text, g_free);
    return TRUE;
}

gboolean
field_names(const Entry *entry, GStrv *names, GError **error)
{
    const gboolean is_list = entry != NULL && entry->kind == ENTRY_LIST;
    const guint count = is_list ? entry->children->len : 1;
    char **next = *names = g_new0(char *, count + 1);

    for (guint i = 0; i < count; i++) {
        if (!field_text(is_list ? entry->children->pdata[i] : entry, MAX_NAME_CHARACTERS, next,
                        error))
            return FALSE;
        next += *next != NULL;
    }
    return TRUE;
}

gboolean
field_require(const Entry *item, const char *value, const Shape *shape, const char *key,
              GError **error)
{
    if (value != NULL)
        return TRUE;
    fail_at(item, error, NULL, "%s has no \"%s\"", shape->noun, key);
    error_set_hint(error, "Add it, as in %s.", shape->example);
    return FALSE;
}

gboolean
field_name(const Entry *item, const Entry *name, const Shape *shape, char **text, GError **error)
{
    g_autofree char *key = g_strndup(shape->keys[0], strcspn(shape->keys[0], " "));
    const Entry heading = {ENTRY_TEXT, NULL, item->name, item->children, item->line};

    return field_text(name         ? name
                      : item->name ? &heading
                                   : NULL,
                      MAX_NAME_CHARACTERS, text, error) &&
           field_require(item, *text, shape, key, error);
}

GPtrArray *
field_items(const Entry *section, const char *own_key)
{
    GPtrArray *items = g_ptr_array_new();

    if (entry_is_empty(section))
        return items;
    if (section->kind == ENTRY_TEXT || (own_key != NULL && entry_text(section, own_key) != NULL))
        g_ptr_array_add(items, (void *)section);
    else
        g_ptr_array_extend(items, section->children, NULL, NULL);
    return items;
}
