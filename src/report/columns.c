/* columns.c: the order in which a sentence's figures are looked for in a result's columns.
 *
 * The costly searches stop after a few, so in a wide result those that it names come first. */
#include "report/sentence.h"

static gboolean
is_named(GHashTable *stems, const Words *name)
{
    gboolean has_subject = FALSE;

    for (int i = 0; i < (int)name->len; i++) {
        const Word *word = word_at(name, i);

        if (word->kind == WORD_MARK || (word->cues != 0 && name->len > 1))
            continue;
        /* NOLINTNEXTLINE(*int-to-ptr) */
        if (!g_hash_table_contains(stems, GUINT_TO_POINTER(word->stem)))
            return FALSE;
        has_subject = TRUE;
    }
    return has_subject;
}

static guint *
order_of(const Shape *shape, GHashTable *stems)
{
    guint *order = g_new(guint, shape->width);
    guint count = 0;

    for (int is_wanted = TRUE; is_wanted >= FALSE; is_wanted--) {
        for (guint column = 0; column < shape->width; column++) {
            if (is_named(stems, shape->columns[column].name) == is_wanted)
                order[count++] = column;
        }
    }
    return order;
}

GPtrArray *
order_columns(const Sentence *sentence)
{
    GPtrArray *orders = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) stems = g_hash_table_new(NULL, NULL);

    for (int i = 0; i < (int)sentence->words->len; i++) /* NOLINTNEXTLINE(*int-to-ptr) */
        g_hash_table_add(stems, GUINT_TO_POINTER(word_at(sentence->words, i)->stem));
    for (guint query = 0; query < sentence->evidence->shapes->len; query++)
        g_ptr_array_add(orders, order_of(shape_of(sentence, query), stems));
    return orders;
}

guint
column_at(const Sentence *sentence, guint query, guint index)
{
    return ((const guint *)sentence->column_orders->pdata[query])[index];
}

guint
measure_at(const Sentence *sentence, guint query, guint index)
{
    const Shape *shape = shape_of(sentence, query);

    for (guint i = 0; i < shape->width; i++) {
        if (shape->columns[column_at(sentence, query, i)].role == COLUMN_MEASURE && index-- == 0)
            return column_at(sentence, query, i);
    }
    return NO_COLUMN;
}
