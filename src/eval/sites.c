#include "eval/sites.h"

#include "db/url.h"

#define PLACEHOLDER "{db}"
#define PLACE_HINT                                                                                 \
    "Give --db-dir, which holds NAME/NAME.sqlite, or a --db with " PLACEHOLDER " for the name."

static void
close_site(Site *site)
{
    g_clear_pointer(&site->askdb, askdb_close);
    g_clear_pointer(&site->scorer, executor_free);
}

static void
site_free(Site *site)
{
    close_site(site);
    askdb_config_free(site->config);
    g_clear_error(&site->absence);
    pthread_mutex_destroy(&site->lock);
    g_free(site);
}

static char *
locate(const char *name, const char *given, const char *db_dir)
{
    g_autofree char *scheme = url_scheme(given);
    g_autofree char *file = g_strconcat(name, ".sqlite", NULL);
    g_autofree char *escaped = scheme ? g_uri_escape_string(name, NULL, TRUE) : g_strdup(name);
    GString *location;

    if (db_dir != NULL)
        return g_build_filename(db_dir, name, file, NULL);
    location = g_string_new(given);
    g_string_replace(location, PLACEHOLDER, escaped, 0);
    return g_string_free(location, FALSE);
}

static gboolean
add_site(GHashTable *sites, const char *name, const AskdbConfig *config, const char *db_dir,
         GError **error)
{
    const char *given = config_text(config, SETTING_DB);
    g_autofree char *location = *name != '\0' ? locate(name, given ? given : "", db_dir) : NULL;
    Site *site = g_new0(Site, 1);

    site->config = config_copy(config);
    site->place = g_hash_table_size(sites);
    pthread_mutex_init(&site->lock, NULL);
    g_hash_table_insert(sites, (char *)name, site);
    /* A metrics file that merely lies in the working directory is about some other database. */
    if (location != NULL && db_dir != NULL &&
        config_source(config, SETTING_METRICS) == SOURCE_FOUND_FILE)
        config_set(site->config, SETTING_METRICS, NULL, SOURCE_USER, NULL);
    return location == NULL ||
           config_set(site->config, SETTING_DB, location,
                      db_dir ? SOURCE_USER : config_source(config, SETTING_DB), error);
}

static const char *
name_of(const Dialogue *dialogue)
{
    const Case *first = dialogue->turns->pdata[0];

    return first->database ? first->database : "";
}

Site *
sites_find(GHashTable *sites, const Dialogue *dialogue)
{
    return g_hash_table_lookup(sites, name_of(dialogue));
}

GHashTable *
sites_plan(const Suite *suite, const AskdbConfig *config, const char *db_dir, GError **error)
{
    g_autoptr(GHashTable) sites =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)site_free);
    const char *given = config_text(config, SETTING_DB);
    const gboolean can_tell_apart = db_dir != NULL || (given && strstr(given, PLACEHOLDER));

    if (db_dir != NULL && !g_file_test(db_dir, G_FILE_TEST_IS_DIR)) {
        fail(error, ERROR_CONFIG, PLACE_HINT, "\"%s\" is not a folder", db_dir);
        return NULL;
    }
    for (guint i = 0; i < suite->dialogues->len; i++) {
        const Dialogue *dialogue = suite->dialogues->pdata[i];
        const char *name = name_of(dialogue);

        if (!dialogue->is_chosen)
            continue;
        if (*name == '\0' && can_tell_apart) {
            fail(error, ERROR_CONFIG, "Add its \"db_id\", or name one database with --db.",
                 "%s:%zu: this case names no database", suite->path,
                 ((const Case *)dialogue->turns->pdata[0])->line);
            return NULL;
        }
        if (!g_hash_table_contains(sites, name) && !add_site(sites, name, config, db_dir, error))
            return NULL;
        sites_find(sites, dialogue)->waiting++;
    }
    if (!can_tell_apart && !g_hash_table_contains(sites, "") && given == NULL) {
        fail(error, ERROR_CONFIG, PLACE_HINT, "it is not known where the cases' databases are");
        return NULL;
    }
    if (!can_tell_apart && g_hash_table_size(sites) > 1) {
        fail(error, ERROR_CONFIG, PLACE_HINT,
             "the cases are about %u databases, and --db names one", g_hash_table_size(sites));
        return NULL;
    }
    return g_steal_pointer(&sites);
}

/* The rules on tables, schemas and functions stay: they say what askdb may touch at all. */
static Executor *
open_scorer(const AskdbConfig *config, const AskdbCancel *cancel, GError **error)
{
    static const struct {
        Setting setting;
        const char *value;
    } CHANGES[] = {{SETTING_HIDE_PRESET, "none"},
                   {SETTING_HIDE_COLUMNS, NULL},
                   {SETTING_METRICS, NULL},
                   {SETTING_DBT, NULL},
                   {SETTING_MAX_RESULT_BYTES, G_STRINGIFY(MAX_COMPARED_BYTES)}};
    g_autoptr(AskdbConfig) open = config_copy(config);

    for (size_t i = 0; i < G_N_ELEMENTS(CHANGES); i++)
        config_set(open, CHANGES[i].setting, CHANGES[i].value, SOURCE_USER, NULL);
    return executor_open(open, cancel, error);
}

static gboolean
open_site(Site *site, const AskdbCancel *cancel, GError **error)
{
    g_autoptr(AskdbError) problem = NULL;
    g_autoptr(Schema) schema = NULL;

    site->askdb = askdb_open(site->config, cancel, &problem);
    if (site->askdb == NULL)
        return fail_with(error, &problem->cause);
    schema = executor_schema(site->askdb->executor, cancel, error);
    site->scorer = schema ? open_scorer(site->config, cancel, error) : NULL;
    if (site->scorer == NULL)
        close_site(site);
    return site->scorer != NULL;
}

gboolean
site_enter(Site *site, const AskdbCancel *cancel, GError **error)
{
    gboolean is_open;

    pthread_mutex_lock(&site->lock);
    if (error_is(site->absence, ERROR_CONNECTION))
        g_clear_error(&site->absence);
    is_open = site->scorer || (site->absence == NULL && open_site(site, cancel, &site->absence));
    if (!is_open)
        g_propagate_error(error, g_error_copy(site->absence));
    pthread_mutex_unlock(&site->lock);
    return is_open;
}

void
site_leave(Site *site)
{
    pthread_mutex_lock(&site->lock);
    if (--site->waiting == 0)
        close_site(site);
    pthread_mutex_unlock(&site->lock);
}
