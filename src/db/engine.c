#include "db/engine.h"

#include "base/error.h"

static const Engine *const ENGINES[] = {&SQLITE_ENGINE};

const Engine *
engine_for_url(const char *url, GError **error)
{
    g_autofree char *scheme = NULL;

    if (strstr(url, "://") == NULL)
        return &SQLITE_ENGINE;
    scheme = g_ascii_strdown(url, (gssize)strcspn(url, "+:"));
    for (size_t i = 0; i < G_N_ELEMENTS(ENGINES); i++) {
        if (g_str_equal(ENGINES[i]->scheme, scheme))
            return ENGINES[i];
    }
    /* The rest of the URL may hold a password. */
    fail(error, ERROR_CONFIG, "This version reads SQLite: give a file's path, or \"demo\".",
         "cannot open a \"%s\" database", scheme);
    return NULL;
}
