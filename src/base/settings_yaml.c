#include "base/settings_yaml.h"

#include "base/error.h"
#include "base/settings_database.h"
#include "base/text.h"
#include "base/typed.h"

static gboolean
read_list(AskdbConfig *config, Setting setting, const Entry *list, SettingSource source,
          GError **error)
{
    g_autoptr(GPtrArray) items = g_ptr_array_new_with_free_func(g_free);

    for (guint i = 0; i < list->children->len; i++) {
        const Entry *item = list->children->pdata[i];

        if (item->kind != ENTRY_TEXT)
            return fail(error, ERROR_CONFIG, "Write it as in [first, second], with no colon.",
                        "\"%s\" takes a list of plain names", setting_name(setting));
        if (item->plain_lines > 0 && strstr(item->text, "，") != NULL)
            typed_split(item->text, items);
        else if (!text_is_blank(item->text))
            g_ptr_array_add(items, g_strdup(item->text));
    }
    g_ptr_array_add(items, NULL);
    return config_fill_list(config, setting, (char **)items->pdata, source, error);
}

/* Without a plain dash and a space before each, YAML joins the lines into one name. */
static gboolean
check_items_are_apart(const Entry *entry, GError **error)
{
    g_autoptr(GPtrArray) items = g_ptr_array_new_with_free_func(g_free);

    if (entry->plain_lines == 0)
        return TRUE;
    typed_split(entry->text, items);
    return items->len == 0 ||
           (items->len >= entry->plain_lines &&
            g_utf8_strchr("-–—•", -1, g_utf8_get_char(entry->text)) == NULL) ||
           fail(error, ERROR_CONFIG, "Start each line with a plain dash and a space.",
                "cannot tell the items of \"%s\" apart", entry->name);
}

static gboolean
read_entry(AskdbConfig *config, const SettingsFile *file, const Entry *entry, gboolean *is_seen,
           GError **error)
{
    Setting setting = 0;

    if (!setting_find(entry->name, &setting, error))
        return FALSE;
    if (setting_is_secret(setting)) {
        fail(error, ERROR_CONFIG, NULL, "cannot take a key from a settings file");
        error_set_hint(error, "Files like this one get shared. Set %s in the environment or .env.",
                       setting_variable(setting));
        return FALSE;
    }
    if (is_seen[setting])
        return fail(error, ERROR_CONFIG, "Keep one of the two lines.", "\"%s\" is set twice",
                    entry->name);
    is_seen[setting] = TRUE;
    if (entry->kind == ENTRY_LIST && setting_is_list(setting))
        return read_list(config, setting, entry, file->source, error);
    if (entry->kind != ENTRY_TEXT)
        return fail(error, ERROR_CONFIG, YAML_SHAPE_HINT, "\"%s\" takes %s", setting_name(setting),
                    setting_is_list(setting) ? "a list of plain names" : "one plain value");
    if (setting_is_list(setting) && !check_items_are_apart(entry, error))
        return FALSE;
    if (database_takes_template(config, setting) && entry->text != NULL)
        return database_set_from_template(config, setting, entry->text, file->source,
                                          file->variables, error);
    return config_fill(config, setting, entry->text, file->source, error);
}

gboolean
settings_read_file(AskdbConfig *config, const SettingsFile *file, GError **error)
{
    gboolean is_seen[SETTING_COUNT] = {FALSE};

    for (guint i = 0; i < file->root->children->len; i++) {
        const Entry *entry = file->root->children->pdata[i];

        if (!sections_claim(file, entry) && !read_entry(config, file, entry, is_seen, error))
            return entry_blame(entry, error);
    }
    return settings_read_sections(config, file, error);
}
