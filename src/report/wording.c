#include "report/wording.h"

#include "base/text.h"
#include "report/shape.h"

#include <float.h>
#include <math.h>

#define SIGNIFICANT_DIGITS 11
#define MIN_DECIMALS 2
#define MAX_WORDED_COLUMNS 6
#define MAX_WORDED_CHARACTERS 80
#define MAX_LISTED 10

typedef struct {
    const char *no_rows, *no_value;
    const char *one_row, *rows, *first_row; /* each leads to a list */
    const char *comma, *semicolon, *colon, *more, *stop, *gap;
    const char *extremes, *series, *grouped;
} Phrases;

static const Phrases ENGLISH = {
    "The query returned no rows: the result is empty.",
    "The query found no value: the result is empty (NULL).",
    "The result is ",
    "{count} row{s} came back",
    ", starting with ",
    ", ",
    "; ",
    ": ",
    " and more",
    ".",
    " ",
    "For {measure}, the highest is {one} ({one_name}), and the lowest is {two} ({two_name}).",
    "Over that time {measure} went from {one} in {one_name} to {two} in {two_name}.",
    "These are the values of {items} for each {group}.",
};

static const Phrases CHINESE = {
    "查询没有返回任何行，结果为空。",
    "查询没有找到任何值，结果为空（NULL）。",
    "结果是 ",
    "共返回 {count} 行",
    "，首行是 ",
    "，",
    "；",
    "：",
    " 等",
    "。",
    "",
    "{measure} 最高为 {one}（{one_name}），最低为 {two}（{two_name}）。",
    "{measure} 从 {one_name} 的 {one} 变为 {two_name} 的 {two}。",
    "各 {group} 的 {items} 如下。",
};

void
word_real(GString *text, double number)
{
    const int magnitude = number != 0 && isfinite(number) ? (int)floor(log10(fabs(number))) : 0;
    g_autofree char *format =
        g_strdup_printf("%%.%df", MAX(SIGNIFICANT_DIGITS - 1 - magnitude, MIN_DECIMALS));
    char digits[2 * DBL_MAX_10_EXP];
    char *end;

    g_ascii_formatd(digits, sizeof digits, format, number);
    for (end = digits + strlen(digits); end[-1] == '0';)
        end--;
    g_string_append_len(text, digits, end - digits - (end[-1] == '.'));
}

gboolean
result_has_no_values(const AskdbQuery *result)
{
    if (askdb_query_row_count(result) > (result->truncation ? 0 : 1))
        return FALSE;
    for (guint i = 0; i < result->values->len; i++) {
        if (g_array_index(result->values, Value, i).type != ASKDB_VALUE_NULL)
            return FALSE;
    }
    return TRUE;
}

/* An English question may name something in Chinese, and Japanese has these characters too. */
gboolean
is_worded_in_chinese(const char *question)
{
    g_autoptr(GArray) words = words_of_prose(question);
    int balance = 0;

    for (int i = 0; i < (int)words->len; i++) {
        const Word *word = word_at(words, i);

        if (word->kind == WORD_HAN &&
            g_unichar_get_script(g_utf8_get_char(word->key)) != G_UNICODE_SCRIPT_HAN)
            return FALSE;
        balance += word->kind == WORD_HAN    ? 1
                   : word->cues & CUE_FILLER ? -3
                                             : -(word->kind == WORD_LETTERS);
    }
    return balance > 0;
}

static char *
clip(const char *text)
{
    return text_clip_line(text ? text : "NULL", MAX_WORDED_CHARACTERS);
}

void
word_value(GString *text, const Value *value)
{
    g_autofree char *shown = clip(value->text);

    if (value->type == ASKDB_VALUE_REAL && isfinite(value->number))
        word_real(text, value->number);
    else
        g_string_append(text, shown);
}

static char *
word_cell(const Shape *shape, guint row, guint column)
{
    GString *text = g_string_new(NULL);

    word_value(text, result_value(shape->result, row, column));
    return g_string_free(text, FALSE);
}

static void
append_filled(GString *text, const char *template, const char *const *pairs)
{
    g_autofree char *filled = text_fill(template, pairs);

    g_string_append(text, filled);
}

static void
word_first_row(GString *text, const Shape *shape, const Phrases *phrases)
{
    for (guint column = 0; column < MIN(shape->width, MAX_WORDED_COLUMNS); column++) {
        g_autofree char *name = clip(askdb_query_column_name(shape->result, column));

        g_string_append_printf(text, "%s%s = ", column > 0 ? phrases->comma : "", name);
        word_value(text, result_value(shape->result, 0, column));
    }
    g_string_append(text, shape->width > MAX_WORDED_COLUMNS ? phrases->more : "");
}

static void
word_two_rows(GString *text, const Shape *shape, const char *template, guint column, guint first,
              guint second)
{
    g_autofree char *measure = clip(askdb_query_column_name(shape->result, column));
    g_autofree char *one = word_cell(shape, first, column);
    g_autofree char *two = word_cell(shape, second, column);
    g_autofree char *one_name = word_cell(shape, first, shape->label);
    g_autofree char *two_name = word_cell(shape, second, shape->label);

    append_filled(text, template,
                  (const char *[]){"measure", measure, "one", one, "two", two, "one_name", one_name,
                                   "two_name", two_name, NULL});
}

static void
word_highlights(GString *text, const Shape *shape, const Phrases *phrases)
{
    const guint column = shape_find(shape, COLUMN_MEASURE, 0);
    const Summary *summary = column == NO_COLUMN ? NULL : &shape->columns[column].summary;

    /* A month's name alone does not tell the periods apart when the year has its own column. */
    if (summary == NULL || summary->lowest == summary->highest || shape->label == NO_COLUMN ||
        shape->result->truncation != NULL ||
        shape_count_distinct(shape, shape->label) * 10 < shape->rows * 8)
        return;
    if (shape->timeline_length > 2)
        word_two_rows(g_string_append(text, phrases->gap), shape, phrases->series, column,
                      shape->timeline[0], shape->timeline[shape->timeline_length - 1]);
    word_two_rows(g_string_append(text, phrases->gap), shape, phrases->extremes, column,
                  summary->highest, summary->lowest);
}

/* Of two text columns, the one whose values repeat: the Y of "X for each Y". */
static guint
find_group_column(const Shape *shape)
{
    guint counts[2];

    if (shape->width != 2 || shape->columns[0].role != COLUMN_LABEL ||
        shape->columns[1].role != COLUMN_LABEL)
        return NO_COLUMN;
    counts[0] = shape_count_distinct(shape, 0);
    counts[1] = shape_count_distinct(shape, 1);
    return MIN(counts[0], counts[1]) == shape->rows ? NO_COLUMN : counts[1] < counts[0];
}

/* The values of @column in the rows whose @group column is as in row @first; or in all. */
static void
word_list(GString *text, const Shape *shape, const Phrases *phrases, guint column, guint group,
          guint first)
{
    guint count = 0;

    for (guint row = first; row < shape->rows && count <= MAX_LISTED; row++) {
        if (group != NO_COLUMN && g_strcmp0(result_value(shape->result, row, group)->text,
                                            result_value(shape->result, first, group)->text) != 0)
            continue;
        if (++count > MAX_LISTED)
            g_string_append(text, phrases->more);
        else
            word_value(g_string_append(text, count > 1 ? phrases->comma : ""),
                       result_value(shape->result, row, column));
    }
}

static void
word_groups(GString *text, const Shape *shape, const Phrases *phrases, guint group)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree char *group_name = clip(askdb_query_column_name(shape->result, group));
    g_autofree char *items_name = clip(askdb_query_column_name(shape->result, 1 - group));

    append_filled(text, phrases->grouped,
                  (const char *[]){"group", group_name, "items", items_name, NULL});
    for (guint row = 0; row < shape->rows; row++) {
        const char *name = result_value(shape->result, row, group)->text;

        if (!g_hash_table_add(seen, (char *)(name ? name : "NULL")))
            continue;
        g_string_append(text, row > 0 ? phrases->semicolon : phrases->gap);
        if (g_hash_table_size(seen) > MAX_LISTED) {
            g_string_append(text, phrases->more + 1);
            break;
        }
        word_value(text, result_value(shape->result, row, group));
        word_list(g_string_append(text, phrases->colon), shape, phrases, 1 - group, group, row);
    }
}

char *
word_result(const AskdbQuery *result, const char *question)
{
    const Phrases *phrases = is_worded_in_chinese(question) ? &CHINESE : &ENGLISH;
    const Shape *shape = shape_for(result);
    g_autofree char *count = g_strdup_printf("%u", shape->rows);
    const guint group = find_group_column(shape);
    GString *text;

    if (result_has_no_values(result) && result->truncation == NULL)
        return g_strdup(shape->rows == 0 ? phrases->no_rows : phrases->no_value);
    text = g_string_new(NULL);
    if (shape->rows == 1 && result->truncation == NULL) {
        word_first_row(g_string_append(text, phrases->one_row), shape, phrases);
    } else if (group != NO_COLUMN) {
        word_groups(text, shape, phrases, group);
    } else {
        append_filled(text, phrases->rows,
                      (const char *[]){"count", count, "s", text_plural(shape->rows), NULL});
        if (shape->width == 1 && shape->columns[0].role == COLUMN_LABEL)
            word_list(g_string_append(text, phrases->colon), shape, phrases, 0, NO_COLUMN, 0);
        else if (shape->rows > 0)
            word_first_row(g_string_append(text, phrases->first_row), shape, phrases);
    }
    word_highlights(g_string_append(text, phrases->stop), shape, phrases);
    return g_string_free(text, FALSE);
}

char *
word_cut(const AskdbQuery *result, const char *question)
{
    return is_worded_in_chinese(question)
               ? g_strdup_printf("结果在 %zu 行处被截断，实际还有更多行。",
                                 askdb_query_row_count(result))
               : g_strdup(result->truncation);
}
