/* history.c: the public face of the store. */
#include "store/history.h"

#include "catalog/words.h"
#include "record/trace_files.h"
#include "store/readings.h"

static AskdbQuery *
export_result(AskdbQuery *result, GError **cause, AskdbError **error)
{
    if (result == NULL)
        error_export(*cause, error);
    return result;
}

static bool
fail_unknown_conversation(const char *id, AskdbError **error)
{
    g_autoptr(GError) cause = NULL;

    fail(&cause, ERROR_CONFIG, "\"askdb history\" lists them.", "there is no conversation \"%s\"",
         id);
    return error_export(cause, error);
}

AskdbStore *
askdb_store_open(const AskdbConfig *config, AskdbError **error)
{
    g_autoptr(GError) cause = NULL;
    AskdbStore *store = store_open(config, &cause);

    if (store == NULL)
        error_export(cause, error);
    else
        store->trace_folder = trace_folder(config);
    return store;
}

AskdbQuery *
askdb_store_conversations(const AskdbStore *store, const char *search, size_t limit,
                          AskdbError **error)
{
    g_autofree char *valid = g_utf8_make_valid(search ? search : "", -1);
    g_autofree char *folded = words_fold(valid);
    g_auto(GStrv) words = g_regex_split_simple("\\s+", g_strstrip(folded), 0, 0);
    g_autoptr(GError) cause = NULL;

    if (g_strv_length(words) > MAX_SEARCH_WORDS)
        fail(&cause, ERROR_CONFIG, "Keep the rarest ones.", "cannot search for more than %d words",
             MAX_SEARCH_WORDS);
    return export_result(cause ? NULL : history_list(store, words, limit, &cause), &cause, error);
}

AskdbQuery *
askdb_store_turns(const AskdbStore *store, const char *conversation, AskdbError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(AskdbQuery) turns = history_read_answers(store, conversation, &cause);

    if (turns != NULL && result_is_empty(turns)) {
        fail_unknown_conversation(conversation, error);
        return NULL;
    }
    return export_result(g_steal_pointer(&turns), &cause, error);
}

bool
askdb_store_delete(const AskdbStore *store, const char *conversation, AskdbError **error)
{
    g_autoptr(GError) cause = NULL;
    const gssize count = history_delete(store, conversation ? conversation : "", &cause);

    if (count > 0)
        traces_delete(store->trace_folder, store->owner, conversation);
    if (count == 0)
        return fail_unknown_conversation(conversation ? conversation : "", error);
    return count > 0 || error_export(cause, error);
}

bool
askdb_store_clear(const AskdbStore *store, AskdbError **error)
{
    g_autoptr(GError) cause = NULL;

    traces_delete(store->trace_folder, store->owner, NULL);
    return history_delete(store, NULL, &cause) >= 0 || error_export(cause, error);
}

AskdbQuery *
askdb_store_readings(const AskdbStore *store, AskdbError **error)
{
    g_autoptr(GError) cause = NULL;

    return export_result(readings_list(store, &cause), &cause, error);
}

bool
askdb_store_forget(const AskdbStore *store, const char *metric, AskdbError **error)
{
    g_autofree char *valid = metric ? g_utf8_make_valid(metric, -1) : NULL;
    g_autoptr(GError) cause = NULL;

    if (readings_forget(store, valid, &cause) == 0 && metric != NULL)
        fail(&cause, ERROR_CONFIG, "\"askdb history readings\" lists them.",
             "no reading of \"%s\" is remembered", valid);
    return cause == NULL || error_export(cause, error);
}
