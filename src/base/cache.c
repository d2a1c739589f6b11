#include "base/cache.h"

#include "base/cancel.h"

#include <errno.h>
#include <sys/file.h>

#define LOCK_RETRY_SECONDS 0.2

char *
cache_path(const char *name)
{
    return g_build_filename(g_get_user_cache_dir(), "askdb", name, NULL);
}

gboolean
cache_fail(const char *path, GError **error)
{
    return fail(error, ERROR_FAILED,
                "Free some space there, or point XDG_CACHE_HOME at a folder that you can write to.",
                "could not write \"%s\": %s", path, g_strerror(errno));
}

gboolean
cache_make_folder(const char *path, GError **error)
{
    return g_mkdir_with_parents(path, 0700) == 0 || cache_fail(path, error);
}

FILE *
cache_lock(const char *name, const Caller *caller, GError **error)
{
    g_autofree char *folder = cache_path("locks");
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autoptr(FILE) file = NULL;

    if (!cache_make_folder(folder, error))
        return NULL;
    file = fopen(path, "ae");
    while (file != NULL && flock(fileno(file), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        event_send_progress(caller, "Waiting for another askdb to set up the local model", 0, 0);
        if (!cancel_sleep(caller->cancel, LOCK_RETRY_SECONDS, error))
            return NULL;
    }
    if (file == NULL)
        cache_fail(path, error);
    return g_steal_pointer(&file);
}
