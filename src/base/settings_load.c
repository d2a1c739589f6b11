/* settings_load.c: gather settings from the environment, .env, the settings file and other
 * tools' variables, in that order of precedence. The process's own environment is never changed. */
#include "base/dotenv.h"
#include "base/error.h"
#include "base/file.h"
#include "base/settings_database.h"
#include "base/settings_yaml.h"
#include "base/text.h"

#include <errno.h>
#include <sys/stat.h>

#define MAX_FILE_BYTES 1000000
#define VARIABLE_PREFIX "ASKDB_"
#define DOTENV_FILE ".env"
#define METRICS_FILE "metrics.yaml"
#define SETTINGS_FILE "askdb.yaml"
#define SECTIONS_FILE "config.yaml"

static GString *
read_file(const char *path, GError **error)
{
    g_autoptr(FILE) file = fopen(path, "rbe");
    g_autoptr(GString) content = g_string_sized_new(MAX_FILE_BYTES + 1);

    if (file != NULL)
        g_string_set_size(content, fread(content->str, 1, MAX_FILE_BYTES + 1, file));
    if (file == NULL || ferror(file)) {
        fail(error, ERROR_CONFIG, "Check the path and its permissions.",
             "could not read \"%s\": %s", path, g_strerror(errno));
        return NULL;
    }
    if (content->len > MAX_FILE_BYTES) {
        fail(error, ERROR_CONFIG, "Check that it is a settings file.",
             "\"%s\" is larger than %d bytes", path, MAX_FILE_BYTES);
        return NULL;
    }
    return g_steal_pointer(&content);
}

/* Scripts keep ASKDB_ names of their own, so only a slip of a real one is an error. */
static gboolean
read_variable(AskdbConfig *config, const char *name, const char *value, SettingSource source,
              GError **error)
{
    Setting nearest;

    for (Setting setting = 0; setting < SETTING_COUNT; setting++) {
        if (!g_str_equal(name, setting_variable(setting)))
            continue;
        if (value == NULL)
            return fail(error, ERROR_CONFIG, "Close the quote.", "%s has an open quote", name);
        if (config_fill(config, setting, value, source, error))
            return TRUE;
        g_prefix_error(error, "%s: ", name);
        return FALSE;
    }
    if (!g_str_has_prefix(name, VARIABLE_PREFIX) || !g_str_is_ascii(name))
        return TRUE;
    nearest = setting_nearest(name + strlen(VARIABLE_PREFIX));
    if (nearest == SETTING_COUNT)
        return TRUE;
    fail(error, ERROR_CONFIG, NULL, "unknown variable \"%s\"", name);
    error_set_hint(error, "Did you mean %s?", setting_variable(nearest));
    return FALSE;
}

static gboolean
read_environment(AskdbConfig *config, char **environment, GError **error)
{
    for (; *environment != NULL; environment++) {
        const size_t length = strcspn(*environment, "=");
        g_autofree char *name = g_strndup(*environment, length);

        if ((*environment)[length] == '=' &&
            !read_variable(config, name, *environment + length + 1, SOURCE_USER, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean
read_dotenv(AskdbConfig *config, SettingSource source, Variables *variables, GError **error)
{
    g_autoptr(GString) content = read_file(DOTENV_FILE, error);

    if (content == NULL)
        return FALSE;
    if (strlen(content->str) != content->len)
        return fail(error, ERROR_CONFIG, "Save it as UTF-8.", DOTENV_FILE " is not UTF-8 text");
    variables->found = dotenv_parse(content->str);
    variables->found_source = source;
    /* Backwards, because the last assignment wins and filling keeps the first. */
    for (guint i = variables->found->len; i-- > 0;) {
        const Assignment *entry = &g_array_index(variables->found, Assignment, i);
        g_autofree char *name = g_ascii_strup(entry->name, -1);

        if (!read_variable(config, name, entry->value, source, error)) {
            g_prefix_error(error, DOTENV_FILE ":%u: ", entry->line);
            return FALSE;
        }
    }
    return TRUE;
}

static gboolean
read_settings_file(AskdbConfig *config, const char *path, SettingSource source,
                   const Variables *variables, GError **error)
{
    g_autoptr(GString) content = read_file(path, error);
    g_autofree char *shown = g_filename_display_name(path);
    g_autoptr(Entry) root = NULL;

    if (content == NULL)
        return FALSE;
    root = yaml_read_entries(content, error);
    if (root != NULL &&
        settings_read_file(
            config, &(SettingsFile){root, shown, source, variables, sections_are_certain(root)},
            error))
        return TRUE;
    g_prefix_error(error, "%s:", shown);
    return FALSE;
}

/* Many programs have a config.yaml, so only one in QueryAgent's form is taken. */
static gboolean
has_sections_file(void)
{
    g_autoptr(GString) content =
        g_file_test(SECTIONS_FILE, G_FILE_TEST_IS_REGULAR) ? read_file(SECTIONS_FILE, NULL) : NULL;
    g_autoptr(Entry) root = content ? yaml_read_entries(content, NULL) : NULL;

    return sections_are_certain(root);
}

static gboolean
read_found_file(AskdbConfig *config, SettingSource source, const Variables *variables,
                GError **error)
{
    if (g_file_test(SETTINGS_FILE, G_FILE_TEST_IS_REGULAR))
        return read_settings_file(config, SETTINGS_FILE, source, variables, error);
    if (!has_sections_file())
        return TRUE;
    config_add_notice(config, "Reading settings from ./" SECTIONS_FILE ".");
    return read_settings_file(config, SECTIONS_FILE, source, variables, error);
}

/* Naming it is how a user says that its files are their own. */
static gboolean
is_working_folder(const char *path)
{
    struct stat named;
    struct stat here;

    return path != NULL && stat(path, &named) == 0 && stat(".", &here) == 0 &&
           named.st_dev == here.st_dev && named.st_ino == here.st_ino;
}

static gboolean
load(AskdbConfig *config, const char *file, GError **error)
{
    const SettingSource folder = is_working_folder(file) ? SOURCE_USER : SOURCE_FOUND_FILE;
    g_auto(Variables) variables = {g_get_environ()};

    if (!read_environment(config, variables.own, error))
        return FALSE;
    /* A folder named .env is a Python environment. */
    if (g_file_test(DOTENV_FILE, G_FILE_TEST_IS_REGULAR) &&
        !read_dotenv(config, folder, &variables, error))
        return FALSE;
    return (file != NULL && folder != SOURCE_USER
                ? read_settings_file(config, file, SOURCE_USER, &variables, error)
                : read_found_file(config, folder, &variables, error)) &&
           (!g_file_test(METRICS_FILE, G_FILE_TEST_IS_REGULAR) ||
            config_fill(config, SETTING_METRICS, METRICS_FILE, SOURCE_FOUND_FILE, error)) &&
           database_fill_from_variables(config, &variables, error) &&
           database_check_client_password(config, &variables, error);
}

bool
askdb_config_load(AskdbConfig *config, const char *file, AskdbError **error)
{
    g_autoptr(GError) cause = NULL;

    return load(config, file, &cause) || error_export(cause, error);
}
