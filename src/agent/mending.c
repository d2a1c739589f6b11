/* mending.c: when a statement fails on a name, try askdb's own correction before the model's, and
 * tell the user what was corrected. */
#include "agent/run.h"
#include "report/wording.h"

static gboolean
may_be_mended(const GError *failure)
{
    const char *name = NULL;
    const QueryFault fault = error_fault(failure, &name);

    return fault == FAULT_UNKNOWN_TABLE || fault == FAULT_UNKNOWN_COLUMN ||
           fault == FAULT_AMBIGUOUS_COLUMN || fault == FAULT_UNKNOWN_FUNCTION ||
           fault == FAULT_SYNTAX || fault == FAULT_AGGREGATE;
}

Mending *
run_mend(const Run *run, const char *sql, const GError *failure)
{
    Mending *mending = may_be_mended(failure) && run->schema != NULL &&
                               config_is(run->askdb->config, SETTING_MEND, "true")
                           ? mend_statement(run->schema, run->dialect, sql)
                           : NULL;

    if (mending != NULL) {
        g_autofree char *reason =
            g_strconcat(failure->message, "; corrected from the schema", NULL);

        if (run->fit != NULL)
            fit_shape(run->fit, mending);
        event_send(run->caller, &(AskdbEvent){ASKDB_EVENT_RETRY, reason, .attempt = 1});
    }
    return mending;
}

void
run_note_mending(Run *run, const AskdbQuery *result, const Mending *mending)
{
    const gboolean is_chinese = is_worded_in_chinese(run->question);
    const char *earlier = g_hash_table_lookup(run->corrections, result);
    GString *list;

    if (mending->corrections->len == 0)
        return;
    list = g_string_new(earlier);
    for (guint i = 0; i < mending->corrections->len; i++) {
        const Correction *correction = &g_array_index(mending->corrections, Correction, i);

        g_string_append(list, list->len == 0 ? "" : is_chinese ? "；" : "; ");
        if (correction->written == NULL)
            g_string_append_printf(list, is_chinese ? "连接了 %s" : "%s was joined",
                                   correction->meant);
        else if (*correction->meant == '\0')
            g_string_append_printf(list, is_chinese ? "去掉了 %s" : "%s was left out",
                                   correction->written);
        else
            g_string_append_printf(list, is_chinese ? "%s 改为 %s" : "%s became %s",
                                   correction->written, correction->meant);
    }
    g_hash_table_insert(run->corrections, (void *)result, g_string_free(list, FALSE));
}

void
run_state_corrections(const Run *run)
{
    for (guint i = 0; i < run->answer->queries->len; i++) {
        const char *list = g_hash_table_lookup(run->corrections, run->answer->queries->pdata[i]);

        if (list != NULL)
            g_ptr_array_add(run->answer->assumptions,
                            g_strdup_printf(is_worded_in_chinese(run->question)
                                                ? "模型的 SQL 已更正：%s。"
                                                : "The model's SQL was corrected: %s.",
                                            list));
    }
}
