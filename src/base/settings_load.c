/* settings_load.c: gather settings from the environment, .env, the settings file and other
 * tools' variables, in that order of precedence. The process's own environment is never changed. */
#include "base/dotenv.h"
#include "base/error.h"
#include "base/file.h"
#include "base/setting_value.h"
#include "base/settings_database.h"
#include "base/settings_yaml.h"
#include "base/text.h"

#define MAX_FILE_BYTES (1 << 20)
#define MAX_FILE_VALUES 10000
#define DOTENV_FILE ".env"
#define METRICS_FILE "metrics.yaml"
#define SETTINGS_FILE "askdb.yaml"
#define SECTIONS_FILE "config.yaml"

static const YamlForm FORM = {YAML_SHAPE_HINT, MAX_FILE_VALUES};

static GString *
read_file(const char *path, GError **error)
{
    return read_limited_file(path, MAX_FILE_BYTES, "Check the path.", error);
}

/* @setting is SETTING_COUNT for another program's variable. Scripts keep ASKDB_ names of their
 * own, so only a slip of a real one is an error. */
static gboolean
find_variable(const char *name, Setting *setting, GError **error)
{
    Setting nearest;

    for (*setting = 0; *setting < SETTING_COUNT; ++*setting) {
        if (g_str_equal(name, setting_variable(*setting)))
            return TRUE;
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
fill(AskdbConfig *config, Setting setting, const char *value, SettingSource source, GError **error)
{
    if (config_fill(config, setting, value, source, error))
        return TRUE;
    g_prefix_error(error, "%s: ", setting_variable(setting));
    return FALSE;
}

static gboolean
read_environment(AskdbConfig *config, char **environment, GError **error)
{
    for (; *environment != NULL; environment++) {
        const size_t length = strcspn(*environment, "=");
        g_autofree char *name = g_strndup(*environment, length);
        Setting setting = SETTING_COUNT;

        if ((*environment)[length] == '=' && !find_variable(name, &setting, error))
            return FALSE;
        if (setting != SETTING_COUNT &&
            !fill(config, setting, *environment + length + 1, SOURCE_USER, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean
read_assignment(AskdbConfig *config, const Assignment *assignment, const Variables *variables,
                GError **error)
{
    g_autofree char *name = g_ascii_strup(assignment->name, -1);
    const char *value = assignment->value;
    Setting setting;

    if (!find_variable(name, &setting, error))
        return FALSE;
    if (setting == SETTING_COUNT || config_has(config, setting))
        return TRUE;
    if (!assignment_check(assignment, error))
        return FALSE;
    if (assignment->is_literal || !g_str_has_prefix(name, VARIABLE_PREFIX) ||
        strstr(value, "${") == NULL)
        return fill(config, setting, value, variables->found_source, error);
    if (database_takes_template(config, setting))
        return database_set_from_template(config, setting, value, variables->found_source,
                                          variables, error);
    return fail(error, ERROR_CONFIG,
                "Write the value out, or put it in single quotes if that is its text.",
                "%s cannot use ${NAME}", name);
}

static gboolean
read_dotenv(AskdbConfig *config, SettingSource source, Variables *variables, GError **error)
{
    g_autoptr(GString) content = read_file(DOTENV_FILE, error);

    if (content == NULL)
        return FALSE;
    if (strlen(content->str) != content->len)
        return fail(error, ERROR_CONFIG, "Save it as UTF-8.", DOTENV_FILE " is not UTF-8 text");
    variables_add_found(variables, content->str, source);
    /* Backwards, because the last assignment wins and filling keeps the first. */
    for (guint i = variables->found->len; i-- > 0;) {
        const Assignment *assignment = &g_array_index(variables->found, Assignment, i);

        if (!read_assignment(config, assignment, variables, error)) {
            g_prefix_error(error, DOTENV_FILE ":%u: ", assignment->line);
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
    root = yaml_read_entries(content, &FORM, error);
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
has_sections_file(AskdbConfig *config)
{
    g_autoptr(GString) content =
        g_file_test(SECTIONS_FILE, G_FILE_TEST_IS_REGULAR) ? read_file(SECTIONS_FILE, NULL) : NULL;
    g_autoptr(GError) cause = NULL;
    g_autoptr(Entry) root = content ? yaml_read_entries(content, &FORM, &cause) : NULL;

    if (cause != NULL && text_contains_ignoring_case(content->str, "llm:") &&
        text_contains_ignoring_case(content->str, "database:"))
        config_add_notice(config, "./" SECTIONS_FILE " is not read, because of line %s. %s",
                          cause->message, error_hint(cause));
    return sections_are_certain(root);
}

/* Under the other ending, or the one that an editor adds. */
static void
note_misnamed_files(AskdbConfig *config)
{
    static const char *const NAMES[][2] = {
        {"askdb.yml", SETTINGS_FILE},      {SETTINGS_FILE ".txt", SETTINGS_FILE},
        {"metrics.yml", METRICS_FILE},     {METRICS_FILE ".txt", METRICS_FILE},
        {DOTENV_FILE ".txt", DOTENV_FILE},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(NAMES); i++) {
        if (g_file_test(NAMES[i][0], G_FILE_TEST_IS_REGULAR) &&
            !g_file_test(NAMES[i][1], G_FILE_TEST_EXISTS) &&
            !config_is(config, SETTING_METRICS, NAMES[i][0]))
            config_add_notice(config, "./%s is not read. If it is for askdb, rename it to %s.",
                              NAMES[i][0], NAMES[i][1]);
    }
}

static gboolean
read_found_file(AskdbConfig *config, SettingSource source, const Variables *variables,
                GError **error)
{
    if (g_file_test(SETTINGS_FILE, G_FILE_TEST_IS_REGULAR))
        return read_settings_file(config, SETTINGS_FILE, source, variables, error);
    if (!has_sections_file(config))
        return TRUE;
    config_add_notice(config, "Reading settings from ./" SECTIONS_FILE ".");
    return read_settings_file(config, SECTIONS_FILE, source, variables, error);
}

static gboolean
load(AskdbConfig *config, const char *file, GError **error)
{
    /* Naming the folder is how a user says that its files are their own. */
    const SettingSource folder =
        file != NULL && files_are_same(file, ".") ? SOURCE_USER : SOURCE_FOUND_FILE;
    g_auto(Variables) variables = {g_get_environ()};

    if (file != NULL && folder != SOURCE_USER && g_file_test(file, G_FILE_TEST_IS_DIR))
        return fail(error, ERROR_CONFIG,
                    "Name the file, such as its " SETTINGS_FILE ". To use a folder's files, go "
                    "there and give \"--config .\".",
                    "\"%s\" is a folder, not a settings file", file);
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

    if (!load(config, file, &cause))
        return error_export(cause, error);
    if (file == NULL)
        note_misnamed_files(config);
    return true;
}
