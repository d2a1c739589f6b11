#include "server/connect/folders.h"

#include "base/cache.h"
#include "db/engine.h"
#include "db/url.h"
#include "record/trace_files.h"
#include "store/location.h"

#include <stdlib.h>

GStrv
folders_read(const AskdbConfig *config, GError **error)
{
    g_auto(GStrv) folders = config_list(config, SETTING_ALLOW_DB_FOLDERS);

    for (char **folder = folders; *folder != NULL; folder++) {
        g_autofree char *path = url_file_path(*folder, NULL);
        g_autofree char *real = realpath(path, NULL);

        if (real == NULL || !g_file_test(real, G_FILE_TEST_IS_DIR)) {
            fail(error, ERROR_CONFIG, "Create it, or take it off the list.",
                 "item %td of allow_db_folders is not a folder", folder - folders + 1);
            return NULL;
        }
        g_free(*folder);
        *folder = g_steal_pointer(&real);
    }
    return g_steal_pointer(&folders);
}

static gboolean
is_under(const char *real_path, const char *real_folder)
{
    return g_str_has_prefix(real_path, real_folder) &&
           (real_path[strlen(real_folder)] == '/' || g_str_equal(real_folder, "/"));
}

/* Takes @folder. */
static gboolean
is_under_own(const char *real_path, char *folder)
{
    g_autofree char *real_folder = realpath(folder, NULL);

    g_free(folder);
    return real_folder != NULL && is_under(real_path, real_folder);
}

gboolean
file_is_named_by(const char *path, const char *url)
{
    g_autofree char *named =
        url && engine_reads_file(engine_for_url(url, NULL)) ? url_file_path(url, NULL) : NULL;

    return named != NULL && files_are_same(path, named);
}

static gboolean
is_own(const AskdbConfig *config, const char *real_path)
{
    g_autofree char *usual_store = state_path("store.db");

    return is_under_own(real_path, state_path("")) || is_under_own(real_path, cache_path("")) ||
           is_under_own(real_path, trace_folder(config)) ||
           file_is_named_by(real_path, config_text(config, SETTING_STORE)) ||
           file_is_named_by(real_path, usual_store);
}

char *
folders_judge(const AskdbConfig *config, const char *const *folders, const char *path,
              GError **error)
{
    g_autofree char *real = realpath(path, NULL);
    gboolean is_allowed = real != NULL && folders == NULL;

    for (size_t i = 0; real != NULL && folders != NULL && folders[i] != NULL; i++)
        is_allowed = is_allowed || is_under(real, folders[i]);
    /* The path is not quoted: a mistyped URL is taken for one, password and all. */
    if (!is_allowed && folders == NULL)
        fail(error, ERROR_CONFIG, "Give a database's URL, a path on the server, or \"demo\".",
             "the server has no such file");
    else if (!is_allowed)
        fail(error, ERROR_REFUSED, "Check the path. The operator can add to allow_db_folders.",
             "there is no such file in the folders that the operator allows");
    else if (is_own(config, real))
        fail(error, ERROR_REFUSED, "Name a database of your own.",
             "cannot open one of the server's own files");
    else
        return g_steal_pointer(&real);
    return NULL;
}
