#include "knowledge/lexicon.h"

#include "catalog/words.h"
#include "knowledge/phrases.h"

#include <pthread.h>

typedef struct {
    Role role;
    const char *words; /* with a bar between them */
    const char *sense; /* what they all mean, or NULL when each means itself */
} Group;

static const Group GROUPS[] = {
    {ROLE_SILENT,
     "a|an|the|their|its|our|his|her|your|any|all|also|only|just|了|过|所有|还|也|只|仅"},
    {ROLE_FILLER,
     "in|on|at|to|for|from|with|and|or|but|as|if|is|are|was|were|be|been|do|does|did|has|have|had|"
     "what|whom|how|when|where|while|whereas|this|these|those|there|it|they|them|we|us|you|i|me|my|"
     "many|much|each|every|per|some|other|another|instead|than|then|so|over|under|into|within|"
     "during|between|about|least|most|more|either|both|same|different|differ|differently|may|might|"
     "can|could|should|would|will|must|please|show|list|give|get|got|go|goes|make|made|take|taken|"
     "mean|meant|ask|confirm|clarify|check|question|say|unless|whether|careful|note|usually|often|"
     "sometimes|always|people|anyone|everyone|metric|divide|disagree|ambiguous|unclear|well|"
     "指标|为准|可能|需要|需|确认|询问|追问|问题|注意|说明|不同|通常|有时|如果|若|请|多少|哪些|"
     "什么|"
     "我们|他们|一个|至少|以上|以内|其中|以及|或者|"
     "是|在|内|有|和|与|或|为|则|而|都|要|被|把|将|对|从|到|于|及|等|该|这|那|各|每|个|算|指|即"},
    {ROLE_OWNER,
     "s|team|department|report|figure|definition|define|measure|calculate|compute|treat|"
     "consider|way|view|统计|计算|计数|口径|定义|团队|部门|部|报表"},
    {ROLE_RELATIVE, "who|whose|that|which"},
    {ROLE_BASIS,
     "by|go by|goes by|based on|according to|in terms of|use|using|"
     "按|按照|根据|依据|基于|采用|使用|以",
     "by"},
    {ROLE_OF, "of"},
    {ROLE_WITH, "include|inclusive of|before|plus|gross of|含|包含|包括|计入|算上|加上", "with"},
    {ROLE_WITHOUT,
     "exclude|exclusive of|except|without|after|net of|minus|less|subtract|deduct|ignore|remove|"
     "leave out|left out|not count|never count|扣|扣除|扣掉|减去|排除|剔除|去除|去掉|不算|不计|"
     "不计入|除外",
     "without"},
    {ROLE_NOT, "not|no|never|不|未|没有", "not"},
    {ROLE_CONTRAST, "instead of|rather than|not by|as opposed to|而不是|而非|不是|不按|不要按"},
    {ROLE_TIME_UNIT, "day|daily|天|日", "day"},
    {ROLE_TIME_UNIT, "week|weekly|周|星期", "week"},
    {ROLE_TIME_UNIT, "month|monthly|月|个月", "month"},
    {ROLE_TIME_UNIT, "quarter|quarterly|季度", "quarter"},
    {ROLE_TIME_UNIT, "year|yearly|annual|年", "year"},
    {ROLE_TIME_UNIT, "hour|小时", "hour"},
    {ROLE_COMMON, "first|earliest|首|首次|首笔|第一|第一次|第一笔", "first"},
    {ROLE_COMMON, "last|latest|past|previous|recent|近|最近|过去|最后|最后一次", "last"},
    {ROLE_COMMON, "date|time|日期|时间", "date"},
    {ROLE_COMMON, "period|期间|周期|当期|期内", "period"},
    {ROLE_COMMON, "total|sum|总|总额|总和|合计|之和", "total"},
    {ROLE_COMMON, "number|count|数|数量|笔数|个数|次数|人数", "count"},
    {ROLE_COMMON, "order|purchase|buy|bought|单|订单|下单|下过单|购买", "order"},
    {ROLE_COMMON, "customer|client|buyer|客户|顾客", "customer"},
    {ROLE_COMMON, "user|用户", "user"},
    {ROLE_COMMON, "account|账户|账号", "account"},
    {ROLE_COMMON, "product|商品|产品", "product"},
    {ROLE_COMMON, "one|two|new|next|top|average|rate|share|row|record|item|data|status|平均|数据"},
    {ROLE_TELLING, "amount|value|money|金额", "amount"},
    {ROLE_TELLING, "sign up|signup|register|registration|注册", "signup"},
    {ROLE_TELLING, "log in|login|logged in|sign in|登录", "login"},
    {ROLE_TELLING, "pay|paid|payment|支付|付款|付费", "pay"},
    {ROLE_TELLING, "ship|shipment|发货", "ship"},
    {ROLE_TELLING, "cancel|cancellation|取消", "cancel"},
    {ROLE_TELLING, "refund|退款", "refund"},
    {ROLE_TELLING, "invoice|发票|开票", "invoice"},
    {ROLE_TELLING, "tax|vat|税", "tax"},
    /* A tax may be added or deducted, so "before" does not say which side it is on. */
    {ROLE_TELLING, "before tax|pre tax|pretax|税前", "pretax"},
    {ROLE_TELLING, "after tax|post tax|税后", "posttax"},
    {ROLE_TELLING, "net|净|净额", "net"},
    {ROLE_TELLING, "gross|毛", "gross"},
    {ROLE_TELLING, "finance|财务", "finance"},
};

static Phrases *lexicon;

static void
build_lexicon(void)
{
    lexicon = phrases_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(GROUPS); i++) {
        g_auto(GStrv) words = g_strsplit(GROUPS[i].words, "|", -1);

        for (char **word = words; *word != NULL; word++) {
            g_autofree char *key = phrase_key(*word);

            phrases_set(lexicon, key, (void *)&GROUPS[i]);
        }
    }
}

static Role
role_of_unknown(const char *term)
{
    if (g_str_equal(term, TERM_PAUSE))
        return ROLE_PAUSE;
    if (g_ascii_isdigit(*term))
        return ROLE_NUMBER;
    return is_unspaced(g_utf8_get_char(term)) ? ROLE_CHARACTER : ROLE_TELLING;
}

static void
sense_clear(void *sense)
{
    g_free(((Sense *)sense)->text);
}

GArray *
senses_of(const char *text)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    g_autoptr(GPtrArray) terms = terms_of(text);
    GArray *senses = g_array_new(FALSE, FALSE, sizeof(Sense));

    pthread_once(&once, build_lexicon);
    g_array_set_clear_func(senses, sense_clear);
    for (guint i = 0, length = 1; i < terms->len; i += length, length = 1) {
        const Group *group = phrases_find_longest(lexicon, terms, i, &length);
        Sense sense = {NULL, group ? group->role : role_of_unknown(terms->pdata[i]), group != NULL};

        if (sense.role == ROLE_SILENT)
            continue;
        if (group != NULL && group->sense != NULL)
            sense.text = g_strdup(group->sense);
        else
            sense.text = g_strconcat(terms->pdata[i], length > 1 ? terms->pdata[i + 1] : "", NULL);
        g_array_append_val(senses, sense);
    }
    return senses;
}

gboolean
text_has_role(const char *text, Role role)
{
    g_autoptr(GArray) senses = senses_of(text);

    for (guint i = 0; i < senses->len; i++) {
        if (g_array_index(senses, Sense, i).role == role)
            return TRUE;
    }
    return FALSE;
}
