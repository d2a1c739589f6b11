#include "agent/intent.h"

#include "base/text.h"
#include "catalog/words.h"

/* Longer Chinese that starts with 按 ("by") has a subject of its own. */
#define MAX_FRAGMENT_CHARACTERS 8
/* Past this many, some name has nearly any word. */
#define MAX_COMPARED_TABLES 500

static const char *const COURTESIES[] = {"please", "can",  "could", "would", "will", "you",
                                         "i",      "we",   "want",  "need",  "to",   "now",
                                         "just",   "then", "and",   "also",  "ok",   NULL};
static const char *const VERBS[] = {"delete",   "remove", "drop",   "erase",    "purge",  "wipe",
                                    "truncate", "update", "change", "set",      "rename", "modify",
                                    "alter",    "mark",   "cancel", "increase", "raise",  "lower",
                                    "insert",   "add",    NULL};
static const char *const AFTER_NOUNS[] = {"in", "of", "rate", "rates", "per", "up", NULL};
static const char *const BEFORE_VALUES[] = {"to", "by", "=", NULL};
static const char *const CHINESE_VERBS[] = {"删除", "删掉", "清空", "插入",
                                            "修改", "改成", "改为", NULL};

/* "Change in revenue", "drop rate" and "add up" ask for figures, and "set rate to 5" does not. */
static gboolean
is_used_as_noun(char **verb)
{
    return verb[1] != NULL && g_strv_contains(AFTER_NOUNS, verb[1]) &&
           !(verb[2] != NULL && verb[3] != NULL && g_strv_contains(BEFORE_VALUES, verb[2]) &&
             g_str_has_prefix(verb[1], "rate") && g_ascii_isdigit(*verb[3]));
}

gboolean
question_orders_change(const char *question)
{
    g_autofree char *folded = g_ascii_strdown(question, -1);
    g_auto(GStrv) words = g_strsplit_set(folded, " ,\t\n", -1);
    char **word = words;

    while (*word != NULL && (**word == '\0' || g_strv_contains(COURTESIES, *word)))
        word++;
    return (*word != NULL && g_strv_contains(VERBS, *word) && !is_used_as_noun(word)) ||
           text_contains_any(question, CHINESE_VERBS);
}

/* Its words in lower case, each between spaces, so that a phrase is found with strstr(). */
static char *
spaced_words(const char *text)
{
    g_autofree char *folded = words_fold(text);
    GString *words = g_string_new(" ");

    for (const char *at = folded; *at != '\0'; at = g_utf8_next_char(at)) {
        if (g_unichar_isalnum(g_utf8_get_char(at)))
            g_string_append_unichar(words, g_utf8_get_char(at));
        else if (words->str[words->len - 1] != ' ')
            g_string_append_c(words, ' ');
    }
    return g_string_free(g_string_append(words, words->str[words->len - 1] == ' ' ? "" : " "),
                         FALSE);
}

/* @phrases is a list with "|" between its items. An item that starts with "^" must come first.
 * Chinese is found also inside a word. */
static gboolean
has_phrase(const char *text, const char *phrases)
{
    g_autofree char *words = spaced_words(text);
    g_auto(GStrv) items = g_strsplit(phrases, "|", -1);

    for (char **item = items; *item != NULL; item++) {
        const gboolean must_lead = **item == '^';
        const char *edge = g_ascii_isalpha((*item)[must_lead]) ? " " : "";
        g_autofree char *phrase =
            g_strconcat(must_lead ? " " : edge, *item + must_lead, edge, NULL);

        if (must_lead ? g_str_has_prefix(words, phrase) : strstr(words, phrase) != NULL)
            return TRUE;
    }
    return FALSE;
}

static gboolean
asks_for_something(const char *question)
{
    return has_phrase(question, "how many|how much|which|what|who|list|多少|哪|什么|谁|列出");
}

/* In "List the customers and sort them", the question has said who they are. */
static gboolean
points_back(const char *question)
{
    static const char *const PRONOUNS[] = {"those", "these", "them", NULL};
    g_autofree char *spaced = spaced_words(question);
    g_auto(GStrv) words = g_strsplit(spaced + 1, " ", -1);

    for (guint i = 0; words[i] != NULL && !(i > 0 && g_str_equal(words[i], "and")); i++) {
        if (g_strv_contains(PRONOUNS, words[i]))
            return i == 0 || !g_str_equal(words[i - 1], "than");
    }
    return FALSE;
}

/* A whole question that is taken for a follow-up inherits filters that it never had, while the
 * model reads a missed follow-up from the history. So an opening such as "by" is not enough. */
gboolean
question_follows_on(const char *question)
{
    if (points_back(question) ||
        has_phrase(question,
                   "^and|^but|what about|how about|^the same|^same|the same for|do the same|"
                   "of that|that by|that for|that down|it by|it down|^那|^再|^换|^改|这些|那些|"
                   "^它们|^他们|^其中|上面|刚才|^同样"))
        return TRUE;
    if (asks_for_something(question))
        return FALSE;
    return has_phrase(
               question,
               "^now|^also|^then|^only|^just|^by|^per|^for each|^without|^except|"
               "^excluding|^exclude|^including|^include|^sort|^split|^break|instead|^只|呢") ||
           (has_phrase(question, "^按") && g_utf8_strlen(question, -1) <= MAX_FRAGMENT_CHARACTERS);
}

gboolean
question_stands_alone(const char *question)
{
    return has_phrase(
        question,
        "^how|^what|^which|^who|^when|^where|^why|^list|^show|^give|^find|"
        "^tell|^compare|^are there|^is there|how many|how much|多少|哪|什么|谁|列出|查询|显示");
}

gboolean
question_is_terse_request(const char *question)
{
    return strchr(question, '?') != NULL || strstr(question, "？") != NULL ||
           has_phrase(question,
                      "^top|^total|^average|^number of|^count the|^count of|^sum of|^can you|"
                      "^could you|per|for each|by month|by year|never mind|^cancel|^forget|"
                      "^hello|^hi|排名|每个|各|算了|你好");
}

gboolean
reply_narrows_question(const char *reply)
{
    return has_phrase(reply,
                      "^and|^but|^also|what about|how about|^only in|^only for|^just in|^just for|"
                      "of those|of these|of them|^那|呢");
}

gboolean
reply_is_undecided(const char *reply)
{
    static const char *const ASSENTS[] = {"",    "yes", "no",   "ok", "okay", "sure", "either",
                                          "any", "好",  "好的", "是", "是的", "对",   NULL};
    g_autofree char *words = g_strstrip(spaced_words(reply));

    if (has_phrase(reply, "between"))
        return FALSE;
    return g_strv_contains(ASSENTS, words) ||
           has_phrase(reply,
                      "^not|^不是|^不要|^what s the difference|^what is the difference|what do you "
                      "mean|什么区别|什么意思|"
                      "don t know|do not know|not sure|no idea|whatever|whichever|you choose|"
                      "you decide|up to you|不知道|不确定|不清楚|随便|都行|都可以");
}

gboolean
question_wants_data(const char *question)
{
    return has_phrase(question, "how many|how much|number of|count|total|sum|average|mean|median|"
                                "most|least|top|best|worst|highest|lowest|largest|smallest|oldest|"
                                "newest|latest|list|show|which|all|each|every|per|"
                                "多少|几|哪|总|平均|最|列出|每|各|统计|查");
}

gboolean
question_is_about_schema(const char *question)
{
    return has_phrase(
               question,
               "schema|tables|columns|fields|which table|what table|which column|what column|"
               "foreign key|foreign keys|primary key|this database|relationship between|"
               "哪些表|什么表|哪张表|哪个表|字段|表结构|主键|外键|什么关系|如何关联|怎么关联") ||
           (has_phrase(question, "^how are|^how is|^how do|^how does") &&
            has_phrase(question, "related|relate|linked|link|connected|connect|joined|join"));
}

static gboolean
shares_word(GPtrArray *stems, const char *name)
{
    g_autoptr(GPtrArray) words = words_stem(name);

    for (guint i = 0; i < words->len; i++) {
        if (g_ptr_array_find_with_equal_func(stems, words->pdata[i], g_str_equal, NULL))
            return TRUE;
    }
    return FALSE;
}

gboolean
question_names_schema(const Schema *schema, const char *question)
{
    g_autoptr(GPtrArray) stems = words_stem(question);

    for (guint i = 0; stems->len > 0 && i < schema->tables->len; i++) {
        const Table *table = schema->tables->pdata[i];

        if (i == MAX_COMPARED_TABLES || shares_word(stems, table->name))
            return TRUE;
        for (guint j = 0; j < table->columns->len; j++) {
            if (shares_word(stems, ((const Column *)table->columns->pdata[j])->name))
                return TRUE;
        }
    }
    return FALSE;
}

guint
reply_number(const char *reply)
{
    static const char *const FILLERS[] = {"the",    "option", "number", "no", "choice",
                                          "please", "use",    "",       NULL};
    static const char *const PLACES[][5] = {{"first", "1st", "one", "一", NULL},
                                            {"second", "2nd", "two", "二", NULL},
                                            {"third", "3rd", "three", "三", NULL},
                                            {"fourth", "4th", "four", "四", NULL},
                                            {"fifth", "5th", "five", "五", NULL}};
    g_autofree char *spaced = spaced_words(reply);
    g_autoptr(GString) bare = g_string_new(spaced);
    g_auto(GStrv) words = NULL;
    guint64 number = 0;

    for (const char *const *filler = (const char *[]){"选项", "选", "第", "个", "种", "项", NULL};
         *filler; filler++)
        g_string_replace(bare, *filler, " ", 0);
    words = g_strsplit(bare->str, " ", -1);
    for (char **word = words; *word != NULL; word++) {
        if (g_strv_contains(FILLERS, *word) || (number > 0 && g_str_equal(*word, "one")))
            continue;
        if (number > 0)
            return 0;
        for (guint i = 0; i < G_N_ELEMENTS(PLACES); i++)
            number = g_strv_contains(PLACES[i], *word) ? i + 1 : number;
        if (number == 0 && !g_ascii_string_to_unsigned(*word, 10, 1, G_MAXUINT, &number, NULL))
            return 0;
    }
    return (guint)number;
}
