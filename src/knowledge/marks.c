#include "knowledge/marks.h"

#include "knowledge/lexicon.h"

#define WITH "with "
#define WITHOUT "without "
#define MAX_RUN 4

GHashTable *
marks_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

/* Past either end there is a pause. */
static const Sense *
sense_at(const GArray *senses, guint index)
{
    static const Sense EDGE = {"", ROLE_PAUSE};

    return index < senses->len ? &g_array_index(senses, Sense, index) : &EDGE;
}

static gboolean
has_content(const Sense *sense)
{
    return sense->role <= ROLE_TIME_UNIT;
}

static gboolean
is_side(const Sense *sense)
{
    return sense->role == ROLE_WITH || sense->role == ROLE_WITHOUT;
}

static guint
find_pause(const GArray *senses, guint index)
{
    while (sense_at(senses, index)->role != ROLE_PAUSE)
        index++;
    return index;
}

/* How many words of content stand side by side from @start, going by @step. */
static guint
measure_run(const GArray *senses, guint start, int step)
{
    guint length = 0;

    while (length < MAX_RUN && has_content(sense_at(senses, start + length * step)))
        length++;
    return length;
}

static void
add_pair(GHashTable *marks, const char *first, const char *second)
{
    g_hash_table_add(marks, g_strconcat(first, " ", second, NULL));
}

/* Reads "including", "not including" or "before deducting" at @start, with the words that it
 * applies to: the next ones, or else the last. Returns the index of its own last word. */
static guint
add_side(GHashTable *marks, const GArray *senses, guint start, guint max_words)
{
    const gboolean is_in = (sense_at(senses, start)->role == ROLE_WITH) !=
                           (sense_at(senses, start - 1)->role == ROLE_NOT);
    const guint end = start + (sense_at(senses, start + 1)->role == ROLE_WITHOUT);
    guint object = end + 1;
    guint length = measure_run(senses, object, 1);

    if (length == 0) {
        object = start;
        while (sense_at(senses, object - 1)->role == ROLE_FILLER ||
               sense_at(senses, object - 1)->role == ROLE_NOT)
            object--;
        length = measure_run(senses, object - 1, -1);
        object -= length;
    }
    for (guint i = object; i < object + MIN(length, max_words); i++) {
        if (sense_at(senses, i)->role != ROLE_NUMBER)
            g_hash_table_add(marks,
                             g_strconcat(is_in ? WITH : WITHOUT, sense_at(senses, i)->text, NULL));
    }
    return end;
}

/* One word, or two characters. */
static void
add_owner(GHashTable *marks, const GArray *senses, guint index)
{
    const Sense *here = sense_at(senses, index);
    const Sense *next = sense_at(senses, index + 1);

    if (here->role == ROLE_TELLING)
        add_pair(marks, "whose", here->text);
    else if (here->role == ROLE_CHARACTER && next->role == ROLE_CHARACTER)
        g_hash_table_add(marks, g_strconcat("whose ", here->text, next->text, NULL));
}

static gboolean
is_count(const Sense *sense)
{
    return g_str_equal(sense->text, "count");
}

/* The length of the "Growth" in "Growth goes by", at the start of a clause; or 0. Such a word
 * is no mark alone: a question about growth does not mean that team's reading. */
static guint
measure_owner(const GArray *senses, guint start)
{
    guint end = start;
    guint before = start - 1;
    const Sense *after;

    before -= sense_at(senses, before)->role == ROLE_FILLER;
    if (sense_at(senses, before)->role != ROLE_PAUSE)
        return 0;
    while (end - start < MAX_RUN && sense_at(senses, end)->role <= ROLE_CHARACTER &&
           !sense_at(senses, end)->is_known)
        end++;
    after = sense_at(senses, end);
    return after->role == ROLE_OWNER || after->role == ROLE_BASIS || is_side(after) ||
                   is_count(after)
               ? end - start
               : 0;
}

static gboolean
is_everyday(const Sense *sense, const MarkRules *rules)
{
    return g_hash_table_contains(rules->names, sense->text) ||
           g_hash_table_contains(rules->tables, sense->text);
}

static gboolean
tells_together(const Sense *first, const Sense *second, const MarkRules *rules)
{
    g_autofree char *pair = g_strconcat(first->text, " ", second->text, NULL);

    if (is_everyday(&(Sense){pair}, rules))
        return FALSE;
    if (first->role == ROLE_TIME_UNIT || second->role == ROLE_TIME_UNIT)
        return rules->has_windows && second->role == ROLE_TIME_UNIT;
    /* "Total" and "the number of" go with anything that is asked for. */
    if (g_str_equal(first->text, "total") || g_str_equal(second->text, "total") ||
        is_count(first) || (is_count(second) && g_hash_table_contains(rules->names, first->text)))
        return FALSE;
    return (!rules->skips_unknown || (first->is_known && second->is_known)) &&
           second->role != ROLE_NUMBER &&
           (first->role == ROLE_CHARACTER) == (second->role == ROLE_CHARACTER);
}

static void
add_neighbours(GHashTable *marks, const GArray *senses, guint index, const MarkRules *rules)
{
    const gboolean has_of = sense_at(senses, index + 1)->role == ROLE_OF;
    /* "The number of orders" is "the order count". */
    const Sense *first = sense_at(senses, has_of ? index + 2 : index);
    const Sense *second = sense_at(senses, has_of ? index : index + 1);

    if (has_content(first) && has_content(second) &&
        (rules == NULL || tells_together(first, second, rules)))
        add_pair(marks, first->text, second->text);
}

static void
add_any_word(GHashTable *marks, const GArray *senses, guint index)
{
    const Sense *here = sense_at(senses, index);
    const Sense *after = sense_at(senses, index + 1 + (here->role == ROLE_CHARACTER));
    const gboolean is_basis = sense_at(senses, index - 1)->role == ROLE_BASIS;

    g_hash_table_add(marks, g_strdup(here->text));
    if (is_basis && !has_content(after))
        add_pair(marks, "by", here->text);
    if ((is_basis && !has_content(after)) || after->role == ROLE_OWNER || is_count(after))
        add_owner(marks, senses, index);
}

static void
add_telling_word(GHashTable *marks, const GArray *senses, guint index, const MarkRules *rules)
{
    const Sense *here = sense_at(senses, index);
    const Role next = sense_at(senses, index + 1)->role;

    if (here->role == ROLE_TELLING && strlen(here->text) > 1 &&
        (here->is_known || !rules->skips_unknown)) {
        if (is_everyday(here, rules) || next == ROLE_RELATIVE)
            add_pair(marks, "by", here->text);
        else
            g_hash_table_add(marks, g_strdup(here->text));
    }
    if (is_count(here) && (next == ROLE_OF || sense_at(senses, index - 1)->role == ROLE_BASIS ||
                           sense_at(senses, index - 2)->role == ROLE_BASIS))
        add_pair(marks, "by", here->text);
}

/* Without @rules, all of them. */
static void
add_marks(GHashTable *marks, const char *text, const MarkRules *rules)
{
    g_autoptr(GArray) senses = senses_of(text);

    for (guint i = 0; i < senses->len; i++) {
        const Sense *here = sense_at(senses, i);
        const guint owner_length = rules ? measure_owner(senses, i) : 0;

        if (here->role == ROLE_CONTRAST) {
            i = find_pause(senses, i);
        } else if (is_side(here)) {
            if (rules == NULL || !rules->skips_sides)
                i = add_side(marks, senses, i, rules ? 1 : MAX_RUN);
            /* What is counted in or out tells nothing without the side that it is on. */
            while (rules != NULL && has_content(sense_at(senses, i + 1)))
                i++;
        } else if (owner_length > 0) {
            add_owner(marks, senses, i);
            i += owner_length - 1;
        } else if (has_content(here)) {
            add_neighbours(marks, senses, i, rules);
            if (rules == NULL)
                add_any_word(marks, senses, i);
            else
                add_telling_word(marks, senses, i, rules);
        }
    }
}

void
marks_add_all(GHashTable *marks, const char *text)
{
    add_marks(marks, text, NULL);
}

void
marks_add_telling(GHashTable *marks, const char *text, const MarkRules *rules)
{
    add_marks(marks, text, rules);
}

gboolean
mark_is_limit(const char *mark)
{
    return g_str_has_prefix(mark, WITH) || g_str_has_prefix(mark, WITHOUT) ||
           g_ascii_isdigit(*mark);
}

char *
mark_opposite(const char *mark)
{
    if (g_str_has_prefix(mark, WITH))
        return g_strconcat(WITHOUT, mark + strlen(WITH), NULL);
    return g_str_has_prefix(mark, WITHOUT) ? g_strconcat(WITH, mark + strlen(WITHOUT), NULL) : NULL;
}
