/* links.c: the tables and columns that a question names, and the keys between them. */
#include "catalog/words.h"
#include "fit/subject.h"

#define FILLERS "of the in is a an by to for and or at on has ref other yn tbl dim fct"
/* As roots. Alone, each says what to compute, and not from which column. */
#define OPERATIONS "number averag total count highest lowest first last most order max min no all"
#define MAX_COLUMNS_A_WORD 3
#define MAX_LINKED_TABLES 6
/* Past this many, some name has nearly any word. */
#define MAX_COMPARED_TABLES 500

GPtrArray *
roots_of(const char *name)
{
    g_autoptr(GPtrArray) words = words_split(name);
    GPtrArray *roots = g_ptr_array_new_with_free_func(g_free);

    FOR_EACH_POINTER (const char, word, words) {
        if (!list_has(FILLERS, word))
            g_ptr_array_add(roots, words_root(word));
    }
    return roots;
}

gboolean
has_root(GPtrArray *roots, const char *root)
{
    return g_ptr_array_find_with_equal_func(roots, root, g_str_equal, NULL);
}

gboolean
name_has(const char *name, const Term *term)
{
    g_autoptr(GPtrArray) roots = roots_of(name);

    FOR_EACH_POINTER (const char, root, roots) {
        if (g_str_equal(root, term->root) ||
            (strlen(root) >= MIN_PREFIX_BYTES && g_str_has_prefix(term->text, root)) ||
            (strlen(term->root) >= MIN_PREFIX_BYTES && g_str_has_prefix(root, term->root)))
            return TRUE;
    }
    return FALSE;
}

GPtrArray *
own_roots_of(const Table *table, const Column *column)
{
    g_autoptr(GPtrArray) of_table = roots_of(table->name);
    GPtrArray *roots = roots_of(column->name);

    for (guint i = roots->len; i-- > 0 && roots->len > 1;) {
        if (has_root(of_table, roots->pdata[i]))
            g_ptr_array_remove_index(roots, i);
    }
    return roots;
}

guint
count_mentioned(const Fit *fit, const GPtrArray *roots, gboolean must_be_shown)
{
    guint count = 0;

    FOR_EACH_POINTER (const char, root, roots)
        count += phrasing_has_root(fit->phrasing, root, must_be_shown);
    return count;
}

gboolean
mentions_column(const Fit *fit, const Expr *stored, gboolean must_be_shown)
{
    g_autoptr(GPtrArray) roots = own_roots_of(stored->input->table, stored->column);

    return count_mentioned(fit, roots, must_be_shown) > 0;
}

/* A word of a column's name after it, as in "order dates", makes it the name of something else. */
static gboolean
continues_name(const Fit *fit, int at)
{
    const char *root = phrasing_term(fit->phrasing, at)->root;

    FOR_EACH_ITEM (const Link, link, fit->columns) {
        g_autoptr(GPtrArray) roots = roots_of(link->column->name);

        if (has_root(roots, root))
            return TRUE;
    }
    return phrasing_has_at(fit->phrasing, at, "type|types|kind|kinds");
}

/* So does any noun after a singular, as in "customer payments". */
static gboolean
qualifies_next(const Phrasing *phrasing, int at)
{
    const Term *next = phrasing_term(phrasing, at + 1);

    return !g_str_has_suffix(phrasing_term(phrasing, at)->text, "s") && term_has_meaning(next) &&
           !g_str_has_suffix(next->text, "ed");
}

const Table *
table_named_at(const Fit *fit, int at)
{
    const Table *longest = NULL;
    guint most = 0;

    FOR_EACH_POINTER (const Table, table, fit->tables) {
        g_autoptr(GPtrArray) roots = roots_of(table->name);
        guint count = 0;

        while (
            count < roots->len &&
            g_str_equal(roots->pdata[count], phrasing_term(fit->phrasing, at + (int)count)->root))
            count++;
        if (count == roots->len && count > most) {
            longest = table;
            most = count;
        }
    }
    at += (int)most;
    return continues_name(fit, at) || qualifies_next(fit->phrasing, at - 1) ? NULL : longest;
}

static gboolean
has_table(const Fit *fit, const Table *table)
{
    return g_ptr_array_find(fit->tables, table, NULL);
}

static void
add_table(Fit *fit, const Table *table)
{
    if (!has_table(fit, table) && fit->tables->len < MAX_LINKED_TABLES)
        g_ptr_array_add(fit->tables, (Table *)table);
}

static void
link_tables(Fit *fit, GPtrArray *spent_roots)
{
    FOR_EACH_POINTER (const Table, table, fit->schema->tables) {
        g_autoptr(GPtrArray) roots = roots_of(table->name);

        if (roots->len > 0 && count_mentioned(fit, roots, FALSE) == roots->len) {
            add_table(fit, table);
            g_ptr_array_extend_and_steal(spent_roots, g_steal_pointer(&roots));
        }
    }
    FOR_EACH_ITEM (const ValueMatch, match, fit->values) {
        gboolean is_at_hand = FALSE;

        FOR_EACH_ITEM (const ValueMatch, other, fit->values)
            is_at_hand |= g_str_equal(other->value, match->value) && has_table(fit, other->table);
        if (!is_at_hand)
            add_table(fit, match->table);
    }
}

typedef struct {
    Link link;
    GPtrArray *roots;
    guint mentioned;
} Contender;

static void
contender_clear(void *item)
{
    g_ptr_array_unref(((Contender *)item)->roots);
}

gboolean
is_reference(const Table *table, const Column *column)
{
    FOR_EACH_POINTER (const ForeignKey, key, table->foreign_keys) {
        if (names_may_match(key->columns->pdata[0], column->name))
            return TRUE;
    }
    return FALSE;
}

static GArray *
find_contenders(const Fit *fit)
{
    GArray *contenders = g_array_new(FALSE, FALSE, sizeof(Contender));

    g_array_set_clear_func(contenders, contender_clear);
    FOR_EACH_POINTER (const Table, table, fit->schema->tables) {
        FOR_EACH_POINTER (const Column, column, table->columns) {
            g_autoptr(GPtrArray) roots = own_roots_of(table, column);
            const guint mentioned = column->hidden_source ? 0 : count_mentioned(fit, roots, FALSE);
            const Link link = {table, column, mentioned == roots->len};

            if (mentioned > 0 && (link.is_whole || !is_reference(table, column)))
                g_array_append_vals(contenders,
                                    &(Contender){link, g_steal_pointer(&roots), mentioned}, 1);
        }
    }
    return contenders;
}

/* More words count most, then a table that is named, then fewer words left over. 0 is no match. */
static double
rate(const Fit *fit, const Contender *contender, const char *root, gboolean is_spent)
{
    const gboolean is_at_hand = has_table(fit, contender->link.table);

    if (!has_root(contender->roots, root) ||
        (list_has(OPERATIONS, root) && contender->mentioned < 2) ||
        (is_spent && !(is_at_hand && contender->link.is_whole)))
        return 0;
    return 4 * contender->mentioned + 2 * is_at_hand +
           (double)contender->mentioned / contender->roots->len;
}

static void
add_link(Fit *fit, const Link *link)
{
    FOR_EACH_ITEM (const Link, earlier, fit->columns) {
        if (earlier->column == link->column)
            return;
    }
    add_table(fit, link->table);
    g_array_append_vals(fit->columns, link, 1);
}

static void
link_word(Fit *fit, const GArray *contenders, const char *root, gboolean is_spent)
{
    g_autoptr(GPtrArray) best = g_ptr_array_new();
    double best_rating = 0;

    FOR_EACH_ITEM (const Contender, contender, contenders) {
        const double rating = rate(fit, contender, root, is_spent);

        if (rating > best_rating)
            g_ptr_array_set_size(best, 0);
        best_rating = MAX(best_rating, rating);
        if (rating > 0 && rating == best_rating)
            g_ptr_array_add(best, (Link *)&contender->link);
    }
    if (best->len > MAX_COLUMNS_A_WORD ||
        (best->len > 1 && !has_table(fit, ((const Link *)best->pdata[0])->table)))
        return;
    FOR_EACH_POINTER (const Link, link, best)
        add_link(fit, link);
}

void
find_links(Fit *fit)
{
    g_autoptr(GPtrArray) spent_roots = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) contenders = NULL;

    if (fit->schema->tables->len > MAX_COMPARED_TABLES)
        return;
    link_tables(fit, spent_roots);
    contenders = find_contenders(fit);
    FOR_EACH_ITEM (const Term, term, fit->phrasing->terms) {
        const char *root = g_str_equal(term->text, "ids") ? "id" : term->root;

        link_word(fit, contenders, root, has_root(spent_roots, root));
    }
}
