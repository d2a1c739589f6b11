/* in_store.c: expiring values in a table of the store. */
#include "server/state/keeper.h"
#include "store/store.h"

static char *
moment_after(double seconds)
{
    return g_strdup_printf("%" G_GINT64_FORMAT,
                           g_get_real_time() + (gint64)(seconds * G_TIME_SPAN_SECOND));
}

static gboolean
check(void *store, GError **error)
{
    g_autoptr(AskdbQuery) result = store_read(store, &(Statement){"SELECT 1"}, error);

    return result != NULL;
}

static char *
only_value(AskdbQuery *taken)
{
    g_autoptr(AskdbQuery) result = taken;

    return result != NULL && !result_is_empty(result) ? g_strdup(result_value(result, 0, 0)->text)
                                                      : NULL;
}

static gboolean
set(void *store, const char *group, const char *key, const char *value, double seconds,
    GError **error)
{
    g_autofree char *end = moment_after(seconds);
    const Statement upsert = {
        "INSERT INTO askdb_state (name, group_name, value, expires_at) VALUES ($1, $2, $3, $4) "
        "ON CONFLICT (name) DO UPDATE SET value = excluded.value, expires_at = excluded.expires_at",
        {key, group, value, end}};
    g_autoptr(AskdbQuery) result = store_write(store, &upsert, 1, error);

    return result != NULL;
}

static char *
get(void *store, const char *key, GError **error)
{
    g_autofree char *now = moment_after(0);

    return only_value(
        store_read(store,
                   &(Statement){"SELECT value FROM askdb_state WHERE name = $1 AND expires_at > $2",
                                {key, now}},
                   error));
}

static char *
take(void *store, const char *key, GError **error)
{
    g_autofree char *now = moment_after(0);

    return only_value(store_write(
        store,
        &(Statement){"DELETE FROM askdb_state WHERE name = $1 AND expires_at > $2 RETURNING value",
                     {key, now}},
        1, error));
}

static gint64
add(void *store, const char *key, gint64 amount, double seconds, GError **error)
{
    g_autofree char *now = moment_after(0);
    g_autofree char *end = moment_after(seconds);
    g_autofree char *added = g_strdup_printf("%" G_GINT64_FORMAT, amount);
    const Statement statements[] = {
        {"DELETE FROM askdb_state WHERE name = $1 AND expires_at <= $2", {key, now}},
        {"INSERT INTO askdb_state AS s (name, value, expires_at) VALUES ($1, $2, $3) ON CONFLICT "
         "(name) DO UPDATE "
         "SET value = CAST(CAST(s.value AS BIGINT) + CAST(excluded.value AS BIGINT) AS TEXT) "
         "RETURNING value",
         {key, added, end}},
    };
    g_autofree char *sum =
        only_value(store_write(store, statements, G_N_ELEMENTS(statements), error));

    return sum ? g_ascii_strtoll(sum, NULL, 10) : -1;
}

static json_t *
list(void *store, const char *group, GError **error)
{
    g_autofree char *now = moment_after(0);
    g_autoptr(AskdbQuery) rows = store_read(
        store,
        &(Statement){
            "SELECT name, value FROM askdb_state WHERE group_name = $1 AND expires_at > $2",
            {group, now}},
        error);
    json_t *values = rows ? json_object() : NULL;

    for (size_t row = 0; rows != NULL && row < askdb_query_row_count(rows); row++)
        json_object_set_new(values, result_value(rows, row, 0)->text + strlen(group) + 1,
                            json_string(result_value(rows, row, 1)->text));
    return values;
}

static void
sweep(void *store)
{
    g_autofree char *now = moment_after(0);

    askdb_query_free(store_write(
        store, &(Statement){"DELETE FROM askdb_state WHERE expires_at <= $1", {now}}, 1, NULL));
}

const Keeper STORE_KEEPER = {check, set, get, take, add, list, sweep};
