#include "agent/intent.h"

#include "base/text.h"

static const char *const COURTESIES[] = {"please", "can",  "could", "would", "will", "you",
                                         "i",      "we",   "want",  "need",  "to",   "now",
                                         "just",   "then", "and",   "also",  "ok",   NULL};
static const char *const VERBS[] = {"delete",   "remove", "drop",   "erase",    "purge",  "wipe",
                                    "truncate", "update", "change", "set",      "rename", "modify",
                                    "alter",    "mark",   "cancel", "increase", "raise",  "lower",
                                    "insert",   "add",    NULL};
static const char *const CHINESE_VERBS[] = {"删除", "删掉", "清空", "插入",
                                            "修改", "改成", "改为", NULL};

gboolean
question_orders_change(const char *question)
{
    g_autofree char *folded = g_ascii_strdown(question, -1);
    g_auto(GStrv) words = g_strsplit_set(folded, " ,\t\n", -1);
    char **word = words;

    while (*word != NULL && (**word == '\0' || g_strv_contains(COURTESIES, *word)))
        word++;
    return (*word != NULL && g_strv_contains(VERBS, *word)) ||
           text_contains_any(question, CHINESE_VERBS);
}
