#include "server/state/state.h"

struct State {
    const AskdbStore *store;
};

static char *
moment_after(double seconds)
{
    return g_strdup_printf("%" G_GINT64_FORMAT,
                           g_get_real_time() + (gint64)(seconds * G_TIME_SPAN_SECOND));
}

State *
state_new(const Server *server, GError **error G_GNUC_UNUSED)
{
    State *state = g_new(State, 1);

    state->store = server->store;
    return state;
}

void
state_free(State *state)
{
    g_free(state);
}

gboolean
state_check(State *state, GError **error)
{
    g_autoptr(AskdbQuery) result = store_read(state->store, &(Statement){"SELECT 1"}, error);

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
set(State *state, const char *group, const char *key, const char *value, double seconds,
    GError **error)
{
    g_autofree char *end = moment_after(seconds);
    const Statement upsert = {
        "INSERT INTO askdb_state (name, group_name, value, expires_at) VALUES ($1, $2, $3, $4) "
        "ON CONFLICT (name) DO UPDATE SET value = excluded.value, expires_at = excluded.expires_at",
        {key, group, value, end}};
    g_autoptr(AskdbQuery) result = store_write(state->store, &upsert, 1, error);

    return result != NULL;
}

gboolean
state_set(State *state, const char *key, const char *value, double seconds, GError **error)
{
    return set(state, NULL, key, value, seconds, error);
}

gboolean
state_set_in(State *state, const char *group, const char *name, const char *value, double seconds,
             GError **error)
{
    g_autofree char *key = g_strconcat(group, " ", name, NULL);

    return set(state, group, key, value, seconds, error);
}

char *
state_get(State *state, const char *key, GError **error)
{
    g_autofree char *now = moment_after(0);

    return only_value(
        store_read(state->store,
                   &(Statement){"SELECT value FROM askdb_state WHERE name = $1 AND expires_at > $2",
                                {key, now}},
                   error));
}

char *
state_take(State *state, const char *key, GError **error)
{
    g_autofree char *now = moment_after(0);

    return only_value(store_write(
        state->store,
        &(Statement){"DELETE FROM askdb_state WHERE name = $1 AND expires_at > $2 RETURNING value",
                     {key, now}},
        1, error));
}

gint64
state_add(State *state, const char *key, gint64 amount, double seconds, GError **error)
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
        only_value(store_write(state->store, statements, G_N_ELEMENTS(statements), error));

    return sum ? g_ascii_strtoll(sum, NULL, 10) : -1;
}

json_t *
state_list(State *state, const char *group, GError **error)
{
    g_autofree char *now = moment_after(0);
    g_autoptr(AskdbQuery) rows = store_read(
        state->store,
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
