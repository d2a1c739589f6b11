/* A value's first letters rule most out, and the rest are compared with the question's mentions of
 * about their length. Those letters are noted during the first search, so a process that asks one
 * question builds no index. */
#include "catalog/values.h"

#include "catalog/values_mentions.h"
#include "catalog/words.h"

#define MAX_MATCHES 8
#define MAX_MATCHES_A_MENTION 3
/* Below these lengths, one edit turns too many words into others. */
#define MIN_TYPO_LETTERS 7
#define MIN_TYPO_LETTERS_OF_NAME 5
#define MIN_TYPO_CHARACTERS_UNSPACED 4
/* Shorter codes are words too, as "IT" and "IN" are, so they must be written as they are stored. */
#define MIN_LETTERS_IN_ANY_CASE 3
#define MAX_ENDING_LETTERS 3

typedef struct {
    ValueMatch match;
    const Mention *mention;
    guint score;
} Hit;

typedef struct {
    const Schema *schema;
    Mentions mentions;
    GHashTable *name_verdicts; /* from a Mention to whether it names a table or a column */
    GArray *hits;
    Sieve sieve;
} Search;

static gboolean
are_same(const gunichar *first, const gunichar *second, guint length)
{
    return memcmp(first, second, length * sizeof *first) == 0;
}

/* One letter added, dropped, changed or swapped. Another digit is another thing, not a typo. */
static gboolean
is_one_typo_apart(const Mention *mention, const Spelling *value)
{
    const gboolean is_shorter = mention->length < value->length;
    const gunichar *longer = is_shorter ? value->letters : mention->letters;
    const gunichar *shorter = is_shorter ? mention->letters : value->letters;
    const guint length = MIN(mention->length, value->length);
    guint at = 0;

    while (at < length && longer[at] == shorter[at])
        at++;
    if (mention->length != value->length)
        return are_same(longer + at + 1, shorter + at, length - at) &&
               !g_unichar_isdigit(longer[at]);
    if (at == length)
        return FALSE;
    return (are_same(longer + at + 1, shorter + at + 1, length - at - 1) ||
            (longer[at] == shorter[at + 1] && longer[at + 1] == shorter[at] &&
             are_same(longer + at + 2, shorter + at + 2, length - at - 2))) &&
           !g_unichar_isdigit(longer[at]) && !g_unichar_isdigit(shorter[at]);
}

static gboolean
may_have_typo(const Mention *mention, const Spelling *value, gboolean is_category)
{
    /* A place's name is often given without its last character, which says "city" or the like. */
    if (is_unspaced(mention->letters[0]))
        return mention->rare_letters > 1 &&
               (MIN(mention->length, value->length) >= MIN_TYPO_CHARACTERS_UNSPACED ||
                (mention->length < value->length &&
                 are_same(mention->letters, value->letters, mention->length)));
    if (mention->is_name || mention->is_quoted || is_category)
        return mention->rare_letters >= MIN_TYPO_LETTERS_OF_NAME - 1 &&
               value->length >= MIN_TYPO_LETTERS_OF_NAME;
    return mention->rare_letters >= MIN_TYPO_LETTERS - 1 && value->length >= MIN_TYPO_LETTERS;
}

/* As "teas" does to Tea, and "Asian" to Asia. */
static gboolean
adds_ending(const Mention *mention, const Spelling *value)
{
    static const char *const ENDINGS[] = {"s", "es", "n", "an", "ian", "ing", NULL};
    char ending[MAX_ENDING_LETTERS + 1] = "";

    if (mention->length <= value->length || value->length < MIN_LETTERS_IN_ANY_CASE ||
        mention->rare_letters < mention->length ||
        !are_same(mention->letters, value->letters, value->length))
        return FALSE;
    for (guint i = value->length; i < mention->length; i++)
        ending[i - value->length] = (char)MIN(mention->letters[i], 0x7F);
    return g_strv_contains(ENDINGS, ending) &&
           (value->length > MIN_LETTERS_IN_ANY_CASE || *ending == 's');
}

static gboolean
is_written_as(const Mention *mention, const char *value)
{
    return strlen(value) == mention->text_bytes &&
           memcmp(value, mention->text, mention->text_bytes) == 0;
}

/* In the singular or the plural. */
static gboolean
spells_name(const Mention *mention, const char *name)
{
    Spelling spelling;
    guint length = mention->length;

    if (!spelling_read(&spelling, name, strlen(name)))
        return FALSE;
    length -= mention->letters[length - 1] == 's';
    spelling.length -= spelling.letters[spelling.length - 1] == 's';
    return length == spelling.length && are_same(mention->letters, spelling.letters, length);
}

static gboolean
schema_has_name(const Schema *schema, const Mention *mention)
{
    for (guint i = 0; i < schema->tables->len; i++) {
        const Table *table = schema->tables->pdata[i];

        if (spells_name(mention, table->name))
            return TRUE;
        for (guint j = 0; j < table->columns->len; j++) {
            if (spells_name(mention, ((Column *)table->columns->pdata[j])->name))
                return TRUE;
        }
    }
    return FALSE;
}

static gboolean
is_schema_name(const Search *search, const Mention *mention)
{
    void *verdict = NULL;

    if (!g_hash_table_lookup_extended(search->name_verdicts, mention, NULL, &verdict)) {
        verdict = schema_has_name(search->schema, mention) ? (void *)mention : NULL;
        g_hash_table_insert(search->name_verdicts, (void *)mention, verdict);
    }
    return verdict != NULL;
}

/* Whether the question means the value, and does not merely use the same words. */
static gboolean
is_meant(const Search *search, const Mention *mention, const ValueMatch *match,
         gboolean is_category)
{
    const gboolean is_plain_word =
        mention->length >= MIN_LETTERS_IN_ANY_CASE ||
        (mention->length > 1 &&
         (mention->letters[0] >= 0x80 || g_unichar_isdigit(mention->letters[1])));

    if (mention->is_quoted || (mention->is_name && is_written_as(mention, match->value)))
        return TRUE;
    return mention->rare_letters > 0 && is_plain_word &&
           ((is_category && match->is_exact) || !is_schema_name(search, mention));
}

static gboolean
is_named_in_question(const Search *search, const char *name)
{
    const size_t length = MIN((size_t)g_utf8_strlen(name, -1) + 1, MAX_VALUE_CHARACTERS);

    /* A plural and some underscores may lie between the two lengths. */
    FOR_EACH_MENTION (mention, &search->mentions, length > 4 ? length - 4 : 1, length) {
        if (spells_name(mention, name))
            return TRUE;
    }
    return FALSE;
}

/* Length counts most, so that a mention comes before the words in it. */
static guint
score(const Search *search, const Mention *mention, const ValueMatch *match, gboolean is_category)
{
    return 8 * mention->length + (match->is_exact ? 24 : 0) + (mention->is_quoted ? 24 : 0) +
           (mention->is_name ? 8 : 0) + (is_category ? 2 : 0) +
           (is_named_in_question(search, match->table->name) ? 3 : 0) +
           (is_named_in_question(search, match->column->name) ? 3 : 0);
}

static gboolean
is_near(const Mention *mention, const Spelling *value, gboolean is_category)
{
    if ((is_category || mention->is_name) && adds_ending(mention, value))
        return TRUE;
    return mention->length <= value->length + 1 && is_one_typo_apart(mention, value) &&
           may_have_typo(mention, value, is_category);
}

static void
look_up(const Search *search, ValueMatch match, gboolean is_category)
{
    Spelling value;

    if (!spelling_read(&value, match.value, strlen(match.value)))
        return;
    FOR_EACH_MENTION (mention, &search->mentions, MAX(value.length, 2) - 1,
                      MIN(value.length + MAX_ENDING_LETTERS, MAX_VALUE_CHARACTERS)) {
        /* People seldom get the first letter wrong, and other words often differ only there. */
        if (mention->letters[0] != value.letters[0])
            continue;
        match.is_exact = mention->length == value.length &&
                         are_same(mention->letters, value.letters, value.length);
        if ((match.is_exact || is_near(mention, &value, is_category)) &&
            is_meant(search, mention, &match, is_category))
            g_array_append_vals(search->hits,
                                &(Hit){match, mention, score(search, mention, &match, is_category)},
                                1);
    }
}

static void
search_column(const Search *search, const Table *table, const Column *column)
{
    const gboolean is_category = profile_is_category(&column->profile);
    const Beginning *beginnings = profile_beginnings(&column->profile);
    const char *value = column->profile.values;

    for (guint i = 0; i < column->enum_values->len; i++)
        look_up(search, (ValueMatch){table, column, column->enum_values->pdata[i]}, TRUE);
    for (guint i = 0; i < column->profile.value_count; value += beginnings[i++].bytes) {
        if (sieve_passes(&search->sieve, &beginnings[i]))
            look_up(search, (ValueMatch){table, column, value}, is_category);
    }
}

static int
compare_hits(const void *first, const void *second)
{
    return (int)((const Hit *)second)->score - (int)((const Hit *)first)->score;
}

/* Whether the better hits in @chosen already account for the words of @hit. */
static gboolean
is_explained(const GPtrArray *chosen, const Hit *hit)
{
    const Mention *mention = hit->mention;
    guint alike = 0;

    for (guint i = 0; i < chosen->len; i++) {
        const Hit *better = chosen->pdata[i];
        const guint start = better->mention->start;
        const guint end = start + better->mention->length;
        const gboolean overlaps = mention->start < end && start < mention->start + mention->length;
        const gboolean is_within =
            start <= mention->start && mention->start + mention->length <= end;

        if ((better->match.column == hit->match.column &&
             g_str_equal(better->match.value, hit->match.value)) ||
            (better->match.is_exact &&
             (hit->match.is_exact ? is_within && better->mention != mention : overlaps)) ||
            (is_within && better->mention->length > mention->length + 2))
            return TRUE;
        alike += better->mention == mention;
    }
    return alike >= MAX_MATCHES_A_MENTION;
}

GArray *
values_match(const Schema *schema, const char *question)
{
    g_autoptr(GHashTable) name_verdicts = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) hits = g_array_new(FALSE, FALSE, sizeof(Hit));
    g_autoptr(GPtrArray) chosen = g_ptr_array_new();
    GArray *matches = g_array_new(FALSE, FALSE, sizeof(ValueMatch));
    Search search = {schema, .name_verdicts = name_verdicts, .hits = hits};

    mentions_read(&search.mentions, question);
    sieve_fill(&search.sieve, &search.mentions);
    for (guint i = 0; i < schema->tables->len; i++) {
        const Table *table = schema->tables->pdata[i];

        for (guint j = 0; j < table->columns->len; j++) {
            const Column *column = table->columns->pdata[j];

            if (column->hidden_source == NULL)
                search_column(&search, table, column);
        }
    }
    g_array_sort(hits, compare_hits);
    for (guint i = 0; i < hits->len && matches->len < MAX_MATCHES; i++) {
        Hit *hit = &g_array_index(hits, Hit, i);

        if (!is_explained(chosen, hit)) {
            g_ptr_array_add(chosen, hit);
            g_array_append_val(matches, hit->match);
        }
    }
    mentions_clear(&search.mentions);
    return matches;
}
