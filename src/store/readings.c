#include "store/readings.h"

gboolean
readings_remember(const AskdbStore *store, const char *database, const char *metric,
                  const char *reading, GError **error)
{
    const Statement upsert = {
        "INSERT INTO askdb_readings (owner, database_name, metric, reading) VALUES ($1, $2, $3, "
        "$4) "
        "ON CONFLICT (owner, database_name, metric) DO UPDATE SET reading = excluded.reading",
        {store->owner, database, metric, reading}};
    g_autoptr(AskdbQuery) result = store_write(store, &upsert, 1, error);

    return result != NULL;
}

char *
readings_find(const AskdbStore *store, const char *database, const char *metric, GError **error)
{
    const Statement find = {"SELECT reading FROM askdb_readings WHERE owner = $1 AND database_name "
                            "= $2 AND metric = $3",
                            {store->owner, database, metric}};
    g_autoptr(AskdbQuery) found = store_read(store, &find, error);

    return found != NULL && !result_is_empty(found) ? g_strdup(result_value(found, 0, 0)->text)
                                                    : NULL;
}

AskdbQuery *
readings_list(const AskdbStore *store, GError **error)
{
    const Statement list = {"SELECT database_name AS database, metric, reading FROM askdb_readings "
                            "WHERE owner = $1 ORDER BY 1, 2",
                            {store->owner}};

    return store_read(store, &list, error);
}

gssize
readings_forget(const AskdbStore *store, const char *metric, GError **error)
{
    const Statement forget = {
        "DELETE FROM askdb_readings WHERE owner = $1 "
        "AND ($2 = '' OR lower(replace(metric, '_', ' ')) = lower(replace($2, '_', ' '))) "
        "RETURNING metric",
        {store->owner, metric ? metric : ""}};

    return store_erase(store, &forget, 1, error);
}
