#include "knowledge/marks.h"

#include "knowledge/lexicon.h"

#define WITH "with "
#define WITHOUT "without "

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

static void
add_pair(GHashTable *marks, const char *first, const char *second)
{
    g_hash_table_add(marks, g_strconcat(first, " ", second, NULL));
}

/* Reads "including", "not including" or "before deducting" at @start, with the word that it
 * applies to: the next one, or else the last. Returns the index of its own last word. */
static guint
add_side(GHashTable *marks, const GArray *senses, guint start)
{
    gboolean is_in = sense_at(senses, start)->role == ROLE_WITH;
    guint end = start;
    guint object;

    if (sense_at(senses, start + 1)->role == ROLE_WITHOUT)
        end++;
    if (sense_at(senses, start - 1)->role == ROLE_NOT)
        is_in = !is_in;
    object = end + 1;
    if (!has_content(sense_at(senses, object))) {
        for (object = start - 1; sense_at(senses, object)->role == ROLE_FILLER ||
                                 sense_at(senses, object)->role == ROLE_NOT;)
            object--;
        while (has_content(sense_at(senses, object - 1)) && start - object < 3 &&
               sense_at(senses, object)->role != ROLE_TELLING)
            object--;
    }
    if (has_content(sense_at(senses, object)) && sense_at(senses, object)->role != ROLE_NUMBER)
        g_hash_table_add(marks,
                         g_strconcat(is_in ? WITH : WITHOUT, sense_at(senses, object)->text, NULL));
    return end;
}

static gboolean
tells_alone(const Sense *sense, const MarkRules *rules)
{
    return sense->role == ROLE_TELLING && strlen(sense->text) > 1 &&
           !g_hash_table_contains(rules->subject, sense->text);
}

static gboolean
tells_together(const Sense *first, const Sense *second, const MarkRules *rules)
{
    g_autofree char *pair = g_strconcat(first->text, " ", second->text, NULL);

    if (g_hash_table_contains(rules->subject, pair))
        return FALSE;
    if (first->role == ROLE_TIME_UNIT || second->role == ROLE_TIME_UNIT)
        return rules->has_windows && second->role == ROLE_TIME_UNIT;
    /* "The number of" and "total" go with anything that is asked for. */
    if (g_str_equal(first->text, "total") || g_str_equal(second->text, "total"))
        return FALSE;
    return second->role != ROLE_NUMBER &&
           (first->role == ROLE_CHARACTER) == (second->role == ROLE_CHARACTER);
}

static void
add_word(GHashTable *marks, const GArray *senses, guint index, const MarkRules *rules)
{
    const Sense *here = sense_at(senses, index);
    const gboolean has_of = sense_at(senses, index + 1)->role == ROLE_OF;
    const Sense *next = sense_at(senses, index + 1 + has_of);
    /* "The number of orders" is "the order count". */
    const Sense *first = has_of ? next : here;
    const Sense *second = has_of ? here : next;

    if (rules == NULL || tells_alone(here, rules))
        g_hash_table_add(marks, g_strdup(here->text));
    if (has_content(next) && (rules == NULL || tells_together(first, second, rules)))
        add_pair(marks, first->text, second->text);
    if (g_str_equal(here->text, "count") &&
        (rules != NULL ? has_of || has_content(sense_at(senses, index - 1))
                       : sense_at(senses, index - 1)->role == ROLE_BASIS))
        add_pair(marks, "by", here->text);
}

static void
add_marks(GHashTable *marks, const char *text, const MarkRules *rules)
{
    g_autoptr(GArray) senses = senses_of(text);

    for (guint i = 0; i < senses->len; i++) {
        const Sense *here = sense_at(senses, i);

        if (here->role == ROLE_CONTRAST) {
            i = find_pause(senses, i);
        } else if (is_side(here)) {
            if (rules == NULL || !rules->skips_left_out)
                i = add_side(marks, senses, i);
            /* What is counted in or out tells nothing without the side that it is on. */
            while (rules != NULL && has_content(sense_at(senses, i + 1)))
                i++;
        } else if (has_content(here)) {
            add_word(marks, senses, i, rules);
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

char *
mark_opposite(const char *mark)
{
    if (g_str_has_prefix(mark, WITH))
        return g_strconcat(WITHOUT, mark + strlen(WITH), NULL);
    return g_str_has_prefix(mark, WITHOUT) ? g_strconcat(WITH, mark + strlen(WITHOUT), NULL) : NULL;
}
