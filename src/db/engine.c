#include "db/engine.h"

#include "base/error.h"
#include "db/url.h"

#include <math.h>

static const Engine *const ENGINES[] = {
    &SQLITE_ENGINE,
#ifdef HAVE_POSTGRES
    &POSTGRES_ENGINE,
#endif
#ifdef HAVE_MYSQL
    &MYSQL_ENGINE,
#endif
#ifdef HAVE_CLICKHOUSE
    &CLICKHOUSE_ENGINE,
#endif
};

const QueryLimits CATALOG_LIMITS = {10000000, 1000000000, 120, INFINITY};

void
access_clear(Access *access)
{
    g_free(access->account);
    g_free(access->write_right);
    g_free(access->grants);
}

const Engine *
engine_for_url(const char *url, GError **error)
{
    g_autofree char *scheme = url_scheme(url);
    g_autoptr(GString) known = g_string_new(NULL);

    if (scheme == NULL)
        return &SQLITE_ENGINE;
    for (size_t i = 0; i < G_N_ELEMENTS(ENGINES); i++) {
        if (g_strv_contains(ENGINES[i]->schemes, scheme))
            return ENGINES[i];
        g_string_append_printf(known, "%s://, ", ENGINES[i]->schemes[0]);
    }
    /* The rest of the URL may hold a password. */
    fail(error, ERROR_CONFIG, NULL, "cannot open a \"%s\" database", scheme);
    error_set_hint(error, "This build takes %sa file's path, or \"demo\".", known->str);
    return NULL;
}

gboolean
engine_reads_file(const Engine *engine)
{
    return engine != NULL && engine->usual_ports[0] == 0;
}

gboolean
engine_fail_late(double timeout_seconds, GError **error)
{
    return fail(error, ERROR_TIMEOUT,
                "Check that every join has a condition, filter earlier, or raise --timeout.",
                "the statement was stopped at the time limit of %g s", timeout_seconds);
}

gboolean
engine_fail_placeholders(GError **error)
{
    return fail(error, ERROR_QUERY, "Write the values into the statement.",
                "cannot run a statement with placeholders");
}
