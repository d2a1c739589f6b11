#include "agent/suggestions.h"

#include "base/text.h"
#include "catalog/words.h"

typedef enum {
    SHAPE_BY_PARENT,
    SHAPE_BY_MONTH,
    SHAPE_BY_CATEGORY,
    SHAPE_COUNT,
} Shape;

static const char *const TEMPLATES[][2] = {
    [SHAPE_BY_PARENT] = {"Which {other} have the most {table}?", "哪些 {other} 的 {table} 最多？"},
    [SHAPE_BY_MONTH] = {"How many {table} are there for each month of {other}?",
                        "按 {other} 统计，每个月有多少 {table}？"},
    [SHAPE_BY_CATEGORY] = {"How many {table} are there for each {other}?",
                           "每种 {other} 各有多少 {table}？"},
    [SHAPE_COUNT] = {"How many {table} are there?", "一共有多少 {table}？"},
};

/* When a row was last touched says nothing of the business. */
static gboolean
is_date(const Column *column)
{
    static const char *const UPKEEP[] = {" update",  " modif",  " changed",
                                         " deleted", " synced", NULL};
    g_autofree char *words = words_space(column->name);
    g_autofree char *spaced = g_strconcat(" ", words, NULL);

    return text_contains_any(column->type, (const char *[]){"date", "timestamp", NULL}) &&
           !text_contains_any(spaced, UPKEEP);
}

static gboolean
is_category(const Column *column)
{
    static const char *const NAMES[] = {"status",  "type",    "kind",  "category",
                                        "country", "region",  "state", "gender",
                                        "channel", "segment", NULL};
    g_autofree char *name = words_space(column->name);
    const char *last_word = strrchr(name, ' ');

    return column->enum_values->len > 0 || g_strv_contains(NAMES, last_word ? last_word + 1 : name);
}

/* The name that completes a question of @shape about @table, or NULL. */
static const char *
find_other(const Schema *schema, const Table *table, Shape shape)
{
    for (guint i = 0; shape == SHAPE_BY_PARENT && i < table->foreign_keys->len; i++) {
        const Table *parent =
            schema_find_table(schema, ((const ForeignKey *)table->foreign_keys->pdata[i])->target);

        if (parent != NULL && parent != table)
            return parent->name;
    }
    for (guint i = 0; i < table->columns->len; i++) {
        const Column *column = table->columns->pdata[i];

        if (column->hidden_source == NULL && ((shape == SHAPE_BY_MONTH && is_date(column)) ||
                                              (shape == SHAPE_BY_CATEGORY && is_category(column))))
            return column->name;
    }
    return shape == SHAPE_COUNT ? "" : NULL;
}

static char *
plural_of(const char *name)
{
    g_autofree char *words = words_space(name);
    const size_t length = strlen(words);

    if (g_str_has_suffix(words, "ss") || g_str_has_suffix(words, "ch") ||
        g_str_has_suffix(words, "sh") || g_str_has_suffix(words, "x"))
        return g_strconcat(words, "es", NULL);
    if (length < 2 || !g_ascii_isalpha(words[length - 1]) || words[length - 1] == 's')
        return g_steal_pointer(&words);
    if (words[length - 1] == 'y' && strchr("aeou", words[length - 2]) == NULL)
        return g_strdup_printf("%.*sies", (int)length - 1, words);
    return g_strconcat(words, "s", NULL);
}

static char *
word_question(const Table *table, const char *other, Shape shape, gboolean in_chinese)
{
    g_autofree char *subject = in_chinese ? g_strdup(table->name) : plural_of(table->name);
    g_autofree char *object = in_chinese                 ? g_strdup(other)
                              : shape == SHAPE_BY_PARENT ? plural_of(other)
                                                         : words_space(other);

    return text_fill(TEMPLATES[shape][in_chinese != FALSE],
                     (const char *[]){"table", subject, "other", object, NULL});
}

/* Large tables with several columns of their own are what a business is about. */
static gint64
weight_of(const Table *table)
{
    const gint64 own_columns = (gint64)table->columns->len - table->foreign_keys->len;

    return table_is_view(table)
               ? 0
               : MIN(own_columns, 6) * g_bit_storage((gulong)MAX(table->row_estimate, 1));
}

static int
compare_weights(const void *first, const void *second)
{
    return (int)(weight_of(*(const Table *const *)second) -
                 weight_of(*(const Table *const *)first));
}

void
suggest_questions(const Schema *schema, gboolean in_chinese, guint limit, GPtrArray *questions)
{
    g_autoptr(GPtrArray) tables = g_ptr_array_new();

    g_ptr_array_extend(tables, schema->tables, NULL, NULL);
    g_ptr_array_sort(tables, compare_weights);
    for (Shape shape = 0; shape <= SHAPE_COUNT && questions->len < limit; shape++) {
        for (guint i = 0; i < tables->len; i++) {
            /* Each shape starts at another of the weightiest tables. */
            const Table *table = tables->pdata[(i + shape / 2) % tables->len];
            const char *other = find_other(schema, table, shape);

            if (other != NULL) {
                g_ptr_array_add(questions, word_question(table, other, shape, in_chinese));
                break;
            }
        }
    }
}
