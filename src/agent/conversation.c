#include "agent/conversation.h"

#include "base/text.h"
#include "catalog/words.h"
#include "store/history.h"
#include "store/readings.h"

#define MAX_ID_BYTES 200
#define MAX_TITLE_CHARACTERS 120
/* More than any prompt holds, even in brief. */
#define MAX_TURNS 200

static void
turn_free(void *item)
{
    Turn *turn = item;

    json_decref(turn->memory);
    g_clear_pointer(&turn->messages, g_ptr_array_unref);
    g_free(turn);
}

AskdbConversation *
askdb_conversation_new(const char *id)
{
    AskdbConversation *conversation = g_new0(AskdbConversation, 1);

    conversation->id = text_is_empty(id) ? g_uuid_string_random() : g_utf8_make_valid(id, -1);
    conversation->turns = g_ptr_array_new_with_free_func(turn_free);
    conversation->readings = json_object();
    return conversation;
}

AskdbConversation *
askdb_conversation_open(const AskdbStore *store, const char *id, AskdbError **error)
{
    g_autoptr(GError) cause = NULL;
    AskdbConversation *conversation;

    if (id != NULL && strlen(id) > MAX_ID_BYTES) {
        fail(&cause, ERROR_CONFIG, "Use a shorter one.",
             "the conversation's id is longer than %d bytes", MAX_ID_BYTES);
        error_export(cause, error);
        return NULL;
    }
    conversation = askdb_conversation_new(id);
    conversation->store = store_share(store, store->owner);
    return conversation;
}

const char *
askdb_conversation_id(const AskdbConversation *conversation)
{
    return conversation->id;
}

void
askdb_conversation_free(AskdbConversation *conversation)
{
    if (conversation == NULL)
        return;
    g_free(conversation->id);
    askdb_store_close(conversation->store);
    g_ptr_array_unref(conversation->turns);
    json_decref(conversation->readings);
    g_free(conversation);
}

static void
append_turn(AskdbConversation *conversation, Turn turn)
{
    g_ptr_array_add(conversation->turns, g_memdup2(&turn, sizeof turn));
    if (conversation->turns->len > MAX_TURNS) {
        g_ptr_array_remove_index(conversation->turns, 0);
        conversation->folded -= conversation->folded > 0;
        conversation->has_lost_turns = TRUE;
    }
}

static gboolean
has_turn(const AskdbConversation *conversation, gint64 number)
{
    for (guint i = conversation->turns->len; i-- > 0;) {
        if (((const Turn *)conversation->turns->pdata[i])->number == number)
            return TRUE;
    }
    return FALSE;
}

static gboolean
read_new_turns(AskdbConversation *conversation, GError **error)
{
    g_autoptr(AskdbQuery) rows = history_read_memories(conversation->store, conversation->id,
                                                       conversation->synced, MAX_TURNS + 1, error);

    for (size_t row = rows ? askdb_query_row_count(rows) : 0; row-- > 0;) {
        conversation->synced = (gint64)result_value(rows, row, 0)->number;
        if (!has_turn(conversation, conversation->synced))
            append_turn(conversation,
                        (Turn){conversation->synced,
                               json_loads(result_value(rows, row, 1)->text, 0, NULL)});
    }
    return rows != NULL;
}

gboolean
conversation_sync(AskdbConversation *conversation, const char *rules, gboolean *has_dropped,
                  GError **error)
{
    *has_dropped = FALSE;
    if (conversation->store != NULL && !read_new_turns(conversation, error))
        return FALSE;
    for (guint i = conversation->turns->len; i-- > 0;) {
        const Turn *turn = conversation->turns->pdata[i];

        if (g_strcmp0(member_string(turn->memory, "rules"), rules) != 0) {
            g_ptr_array_remove_index(conversation->turns, i);
            conversation->folded -= i < conversation->folded;
            *has_dropped = TRUE;
        }
    }
    return TRUE;
}

static gint64
moment_of(const void *turn)
{
    return member_integer(((const Turn *)turn)->memory, "at");
}

gboolean
conversation_merge(AskdbConversation *conversation, const json_t *memories, GError **error)
{
    GPtrArray *turns = conversation->turns;

    if (!read_new_turns(conversation, error))
        return FALSE;
    for (size_t i = 0; i < json_array_size(memories); i++) {
        Turn turn = {0, json_array_get(memories, i)};
        guint place = turns->len;

        while (place > 0 && moment_of(turns->pdata[place - 1]) > moment_of(&turn))
            place--;
        if (moment_of(&turn) == 0 ||
            (place > 0 && moment_of(turns->pdata[place - 1]) == moment_of(&turn)))
            continue;
        json_incref(turn.memory);
        g_ptr_array_insert(turns, (gint)place, g_memdup2(&turn, sizeof turn));
    }
    return TRUE;
}

const json_t *
conversation_last_memory(const AskdbConversation *conversation)
{
    const GPtrArray *turns = conversation->turns;

    return turns->len > 0 ? ((const Turn *)turns->pdata[turns->len - 1])->memory : NULL;
}

static char *
searchable_text(const AskdbAnswer *answer)
{
    g_autoptr(GString) text = g_string_new(answer->question);

    g_string_append_printf(text, "\n%s", answer->text->str);
    for (guint i = 0; i < answer->queries->len; i++)
        g_string_append_printf(text, "\n%s", askdb_query_sql(answer->queries->pdata[i]));
    return words_fold(text->str);
}

static gint64
save(const AskdbConversation *conversation, const char *database, const AskdbAnswer *answer,
     const json_t *memory, GError **error)
{
    g_autofree char *title = text_clip_line(answer->question, MAX_TITLE_CHARACTERS);
    g_autofree char *folded = searchable_text(answer);
    g_autofree char *memory_json = memory ? dump_json(memory) : NULL;
    g_autofree char *answer_json = askdb_answer_json(answer);

    return history_add(
        conversation->store,
        &(StoredTurn){conversation->id, title, database, folded, memory_json, answer_json}, error);
}

gboolean
conversation_add(AskdbConversation *conversation, const char *database, const AskdbAnswer *answer,
                 json_t *memory, GPtrArray *messages, GError **error)
{
    /* Another machine's clock may be ahead. */
    const gint64 earliest = member_integer(conversation_last_memory(conversation), "at") + 1;
    const gint64 now = g_get_real_time();
    gint64 number;

    if (memory != NULL)
        json_object_set_new(memory, "at", json_integer(MAX(now, earliest)));
    number = conversation->store ? save(conversation, database, answer, memory, error) : 0;
    conversation->has_just_failed = memory == NULL;
    if (memory != NULL)
        append_turn(conversation, (Turn){MAX(number, 0), json_incref(memory),
                                         messages ? g_ptr_array_ref(messages) : NULL});
    return number >= 0;
}

char *
conversation_find_reading(const AskdbConversation *conversation, const char *database,
                          const char *metric, GError **error)
{
    return conversation->store ? readings_find(conversation->store, database, metric, error)
                               : g_strdup(member_string(conversation->readings, metric));
}

gboolean
conversation_keep_reading(AskdbConversation *conversation, const char *database, const char *metric,
                          const char *label, GError **error)
{
    if (conversation->store != NULL)
        return readings_remember(conversation->store, database, metric, label, error);
    json_object_set_new(conversation->readings, metric, json_string(label));
    return TRUE;
}
