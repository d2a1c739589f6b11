/* settings_sections.c: the llm, database and safety sections of QueryAgent's config.yaml.
 *
 * That tool has settings which askdb lacks. They are named in a notice; only a slip of a
 * name that askdb does use is an error. */
#include "base/error.h"
#include "base/settings_database.h"
#include "base/settings_yaml.h"
#include "base/text.h"

#define DEFAULT_TIMEOUT "10"
#define DEFAULT_MAX_ROWS "200"
#define PASSWORD_VARIABLE "QUERYAGENT_DB_PASSWORD"
#define MAX_NOTICE_CHARACTERS 300

typedef struct {
    const char *name;
    const char *const *members;
} Section;

static const Section SECTIONS[] = {
    {"llm", (const char *const[]){"backend", "model", "base_url", "temperature", NULL}},
    {"database", (const char *const[]){"type", "path", "host", "port", "user", "password",
                                       "database", "secure", NULL}},
    {"safety", (const char *const[]){"timeout_s", "max_rows", NULL}},
};
#define METRICS_PATH "metrics_path"
static const char *const KEY_NAMES[] = {"key", "secret", "token", NULL};

static const Section *
find_section(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(SECTIONS); i++) {
        if (g_ascii_strcasecmp(name, SECTIONS[i].name) == 0)
            return &SECTIONS[i];
    }
    return NULL;
}

gboolean
sections_claim(const SettingsFile *file, const Entry *entry)
{
    if (find_section(entry->name) != NULL || name_distance(entry->name, METRICS_PATH) == 0)
        return TRUE;
    return file->has_sections && setting_is_quotable(entry->name) &&
           setting_nearest(entry->name) == SETTING_COUNT;
}

gboolean
sections_are_certain(const Entry *root)
{
    return entry_text(entry_find(root, "llm"), "backend") != NULL &&
           entry_text(entry_find(root, "database"), "type") != NULL;
}

static void
list_unused(GString *unused, const char *section, const Entry *entry)
{
    if ((entry->text != NULL && g_ascii_strcasecmp(entry->text, "false") != 0) ||
        entry->children->len > 0)
        g_string_append_printf(unused, "%s%s%s%s", unused->len > 0 ? ", " : "", section,
                               *section ? "." : "", entry->name);
}

static gboolean
names_a_key(const char *name)
{
    g_autofree char *folded = g_ascii_strdown(name, -1);

    for (const char *const *word = KEY_NAMES; *word != NULL; word++) {
        if (g_str_has_suffix(folded, *word))
            return TRUE;
    }
    return FALSE;
}

static gboolean
check_member(const Section *section, const Entry *map, const Entry *member, GString *unused,
             GError **error)
{
    const char *nearest = name_nearest(member->name, section->members);

    if (!setting_is_quotable(member->name))
        return fail(error, ERROR_CONFIG, "Put a space after each name's colon.",
                    "expected a setting's name and a colon");
    if (g_str_equal(section->name, "llm") && names_a_key(member->name))
        return fail(error, ERROR_CONFIG,
                    "Files like this one get shared. Set ANTHROPIC_API_KEY or OPENAI_API_KEY in "
                    "the environment or .env.",
                    "cannot take a key from a settings file");
    if (nearest == NULL) {
        list_unused(unused, section->name, member);
        return TRUE;
    }
    if (name_distance(member->name, nearest) > 0) {
        fail(error, ERROR_CONFIG, NULL, "unknown setting \"%s.%s\"", section->name, member->name);
        error_set_hint(error, "Did you mean \"%s\"?", nearest);
        return FALSE;
    }
    if (entry_find(map, nearest) != member)
        return fail(error, ERROR_CONFIG, "Keep one of the two lines.", "\"%s.%s\" is set twice",
                    section->name, nearest);
    return member->kind == ENTRY_TEXT ||
           fail(error, ERROR_CONFIG, "Put it in quotes if it starts with a bracket.",
                "\"%s.%s\" takes one plain value", section->name, nearest);
}

static gboolean
check_entry(const Entry *root, const Entry *entry, GString *unused, GError **error)
{
    const Section *section = find_section(entry->name);

    if (section == NULL) {
        if (name_distance(entry->name, METRICS_PATH) > 0)
            list_unused(unused, "", entry);
        return TRUE;
    }
    if (entry_find(root, section->name) != entry) {
        fail(error, ERROR_CONFIG, "Keep one of the two.", "\"%s\" is set twice", section->name);
        return entry_blame(entry, error);
    }
    if (entry->kind == ENTRY_LIST || entry->text != NULL) {
        fail(error, ERROR_CONFIG, NULL, "\"%s\" takes indented settings", section->name);
        error_set_hint(error,
                       "Put \"%s:\" and the like on the lines under it, or use askdb's own "
                       "names, such as \"db\" and \"model\".",
                       section->members[0]);
        return entry_blame(entry, error);
    }
    for (guint i = 0; i < entry->children->len; i++) {
        if (!check_member(section, entry, entry->children->pdata[i], unused, error))
            return entry_blame(entry->children->pdata[i], error);
    }
    return TRUE;
}

static gboolean
fill(AskdbConfig *config, Setting setting, const SettingsFile *file, const char *section,
     const char *name, GError **error)
{
    const Entry *entry = entry_find(entry_find(file->root, section), name);

    return entry == NULL || config_fill(config, setting, entry->text, file->source, error) ||
           entry_blame(entry, error);
}

static gboolean
read_llm(AskdbConfig *config, const SettingsFile *file, GError **error)
{
    const char *backend = entry_text(entry_find(file->root, "llm"), "backend");

    if (!fill(config, SETTING_PROVIDER, file, "llm", "backend", error))
        return FALSE;
    /* With another provider chosen, this one's model and address mean nothing. */
    if (backend != NULL && name_distance(backend, config_text(config, SETTING_PROVIDER)) > 0)
        return TRUE;
    return fill(config, SETTING_MODEL, file, "llm", "model", error) &&
           fill(config, SETTING_BASE_URL, file, "llm", "base_url", error) &&
           fill(config, SETTING_TEMPERATURE, file, "llm", "temperature", error);
}

static gboolean
read_database(AskdbConfig *config, const SettingsFile *file, GError **error)
{
    const Entry *section = entry_find(file->root, "database");
    const char *secure = entry_text(section, "secure");
    DatabaseParts parts = {
        {entry_text(section, "type"), file->source, "database.type"},
        {entry_text(section, "path"), file->source, "database.path"},
        {entry_text(section, "host"), file->source, "database.host"},
        {entry_text(section, "port"), file->source, "database.port"},
        {entry_text(section, "user"), file->source, "database.user"},
        {entry_text(section, "password"), file->source, "database.password"},
        {entry_text(section, "database"), file->source, "database.database"},
        secure != NULL && setting_is_true(secure),
    };

    if (section == NULL || section->children->len == 0)
        return TRUE;
    if (config_text(config, SETTING_DB) == NULL &&
        !((parts.password.text != NULL ||
           variables_find(file->variables, PASSWORD_VARIABLE, &parts.password, error)) &&
          database_set_from_parts(config, &parts, error)))
        return entry_blame(section, error);
    return config_fill(config, SETTING_TIMEOUT, DEFAULT_TIMEOUT, file->source, error) &&
           config_fill(config, SETTING_MAX_ROWS, DEFAULT_MAX_ROWS, file->source, error);
}

gboolean
settings_read_sections(AskdbConfig *config, const SettingsFile *file, GError **error)
{
    g_autoptr(GString) unused = g_string_new(NULL);
    g_autofree char *shown = NULL;

    for (guint i = 0; i < file->root->children->len; i++) {
        const Entry *entry = file->root->children->pdata[i];

        if (sections_claim(file, entry) && !check_entry(file->root, entry, unused, error))
            return FALSE;
    }
    shown = text_clip(unused->str, MAX_NOTICE_CHARACTERS);
    if (unused->len > 0)
        config_add_notice(config, "This version does not use %s in %s.", shown, file->name);
    return read_llm(config, file, error) &&
           config_fill(config, SETTING_METRICS, entry_text(file->root, METRICS_PATH), file->source,
                       error) &&
           fill(config, SETTING_TIMEOUT, file, "safety", "timeout_s", error) &&
           fill(config, SETTING_MAX_ROWS, file, "safety", "max_rows", error) &&
           read_database(config, file, error);
}
