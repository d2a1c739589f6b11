#include "store/history.h"

/* Sets a title apart in a turn's folded text. */
#define TITLE_MARK "\x1f"

gint64
history_add(const AskdbStore *store, const StoredTurn *turn, GError **error)
{
    g_autofree char *now = store_now();
    const Statement statements[] = {
        {"INSERT INTO askdb_conversations (owner, id, title, updated_at) VALUES ($1, $2, $3, $4) "
         "ON CONFLICT (owner, id) DO UPDATE SET updated_at = excluded.updated_at",
         {store->owner, turn->conversation, turn->title, now}},
        {"INSERT INTO askdb_turns (owner, conversation, asked_at, database_name, folded_text, "
         "memory, answer) VALUES ($1, $2, $3, $4, $5, $6, $7) RETURNING id",
         {store->owner, turn->conversation, now, turn->database, turn->folded_text, turn->memory,
          turn->answer}},
    };
    g_autoptr(AskdbQuery) added = store_write(store, statements, G_N_ELEMENTS(statements), error);

    return added ? (gint64)result_value(added, 0, 0)->number : -1;
}

AskdbQuery *
history_read_memories(const AskdbStore *store, const char *conversation, gint64 after, size_t limit,
                      GError **error)
{
    g_autofree char *first = g_strdup_printf("%" G_GINT64_FORMAT, after);
    g_autofree char *most = g_strdup_printf("%zu", limit);

    return store_read(
        store,
        &(Statement){"SELECT id, memory FROM askdb_turns WHERE owner = $1 AND conversation = $2 "
                     "AND id > $3 AND memory IS NOT NULL ORDER BY id DESC LIMIT $4",
                     {store->owner, conversation, first, most}},
        error);
}

AskdbQuery *
history_read_answers(const AskdbStore *store, const char *conversation, GError **error)
{
    return store_read(store,
                      &(Statement){"SELECT id AS turn, asked_at, database_name AS database, answer "
                                   "FROM askdb_turns WHERE owner = $1 AND conversation = $2 "
                                   "ORDER BY id",
                                   {store->owner, conversation}},
                      error);
}

AskdbQuery *
history_read_turn(const AskdbStore *store, const char *conversation, gint64 position,
                  GError **error)
{
    g_autofree char *skipped = g_strdup_printf("%" G_GINT64_FORMAT, MAX(position - 1, 0));
    g_autofree char *sql = g_strdup_printf(
        "SELECT answer, database_name, memory, asked_at, (SELECT max(asked_at) FROM askdb_turns "
        "WHERE owner = $1 AND conversation = $2 AND id < t.id) FROM askdb_turns t "
        "WHERE id = (SELECT id FROM askdb_turns WHERE owner = $1 AND conversation = $2 "
        "ORDER BY id %s LIMIT 1 OFFSET $3)",
        position > 0 ? "ASC" : "DESC");

    return store_read(store, &(Statement){sql, {store->owner, conversation, skipped}}, error);
}

AskdbQuery *
history_read_heading(const AskdbStore *store, const char *conversation, GError **error)
{
    const Statement find = {
        "SELECT title, updated_at FROM askdb_conversations WHERE owner = $1 AND id = $2",
        {store->owner, conversation}};

    return store_read(store, &find, error);
}

gboolean
history_rename(const AskdbStore *store, const char *conversation, const char *title,
               const char *folded_title, const char *folded_old_title, GError **error)
{
    g_autofree char *old = g_strconcat(TITLE_MARK, folded_old_title, TITLE_MARK, NULL);
    g_autofree char *new = g_strconcat(TITLE_MARK, folded_title, TITLE_MARK, NULL);
    const Statement statements[] = {
        {"UPDATE askdb_conversations SET title = $3 WHERE owner = $1 AND id = $2",
         {store->owner, conversation, title}},
        {"UPDATE askdb_turns SET folded_text = replace(folded_text, $3, '') || $4 WHERE id = "
         "(SELECT min(id) FROM askdb_turns WHERE owner = $1 AND conversation = $2)",
         {store->owner, conversation, old, new}},
    };
    g_autoptr(AskdbQuery) done = store_write(store, statements, G_N_ELEMENTS(statements), error);

    return done != NULL;
}

static char *
pattern_around(const char *word)
{
    GString *pattern = g_string_new("%");

    for (; *word != '\0'; word++) {
        if (strchr("%_!", *word) != NULL)
            g_string_append_c(pattern, '!');
        g_string_append_c(pattern, *word);
    }
    return g_string_free(g_string_append_c(pattern, '%'), FALSE);
}

AskdbQuery *
history_list(const AskdbStore *store, char **words, size_t limit, GError **error)
{
    g_autofree char *most = g_strdup_printf("%zu", limit > 0 ? limit : G_MAXINT);
    g_autoptr(GPtrArray) patterns = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GString) turns =
        g_string_new("FROM askdb_turns t WHERE t.owner = c.owner AND t.conversation = c.id");
    g_autoptr(GString) sql = g_string_new(NULL);
    Statement statement = {NULL, {store->owner, most}};

    g_string_printf(sql,
                    "SELECT id, updated_at, (SELECT count(*) %s) AS questions, title "
                    "FROM askdb_conversations c WHERE owner = $1",
                    turns->str);
    for (guint i = 0; words[i] != NULL; i++) {
        g_ptr_array_add(patterns, pattern_around(words[i]));
        statement.parameters[i + 2] = patterns->pdata[i];
        g_string_append_printf(turns, " AND t.folded_text LIKE $%u ESCAPE '!'", i + 3);
    }
    if (patterns->len > 0)
        g_string_append_printf(sql, " AND EXISTS (SELECT 1 %s)", turns->str);
    statement.sql = g_string_append(sql, " ORDER BY updated_at DESC LIMIT $2")->str;
    return store_read(store, &statement, error);
}

gssize
history_delete(const AskdbStore *store, const char *conversation, GError **error)
{
    const Statement one[] = {
        {"DELETE FROM askdb_turns WHERE owner = $1 AND conversation = $2",
         {store->owner, conversation}},
        {"DELETE FROM askdb_conversations WHERE owner = $1 AND id = $2 RETURNING id",
         {store->owner, conversation}},
    };
    const Statement all[] = {
        {"DELETE FROM askdb_turns WHERE owner = $1", {store->owner}},
        {"DELETE FROM askdb_conversations WHERE owner = $1 RETURNING id", {store->owner}},
    };

    return store_erase(store, conversation ? one : all, G_N_ELEMENTS(one), error);
}
