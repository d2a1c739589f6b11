#include "catalog/profile.h"

#include "base/text.h"
#include "catalog/hidden.h"
#include "catalog/layout.h"
#include "catalog/profile_text.h"

/* Enough of a longer text to see whether it speaks of a secret. */
#define READ_CHARACTERS 200
/* Samples come from so few rows that they, and so the prompt, stay the same as a table grows. */
#define SAMPLED_ROWS 100
#define SAMPLE_CHARACTERS 28
#define FEW_SAMPLES 2
/* A column with no more values than this, each of them repeated, is shown whole. */
#define MAX_SAMPLES 8
#define MAX_CATEGORIES 300

typedef struct {
    Column *column;
    const AskdbQuery *rows;
    size_t index;
    gboolean is_holder; /* other columns say what its values are */
} Source;

GPtrArray *
profile_columns(const Table *table)
{
    GPtrArray *columns = g_ptr_array_new();

    /* In a table named api_keys, a column named value is the key. */
    if (name_may_be_secret(table->name) || text_contains_ignoring_case(table->name, "tokens"))
        return columns;
    for (guint i = 0; i < table->columns->len; i++) {
        Column *column = table->columns->pdata[i];

        if (column->is_stored && column->hidden_source == NULL && !name_may_be_secret(column->name))
            g_ptr_array_add(columns, column);
    }
    return columns;
}

char *
profile_sql(const Table *table, const GPtrArray *columns, const Dialect *dialect, guint rows)
{
    /* A column of another type may hold numbers, which a substring would turn into text. */
    static const char *const TEXT_TYPES[] = {"CHAR", "TEXT", "CLOB", "STRING", NULL};
    g_autoptr(GString) name = g_string_new(NULL);
    GString *sql = g_string_new("SELECT ");

    for (guint i = 0; i < columns->len; i++) {
        const Column *column = columns->pdata[i];

        g_string_truncate(name, 0);
        sql_append_name(name, dialect, column->name);
        g_string_append(sql, i > 0 ? ", " : "");
        if (!column->can_sample)
            g_string_append_printf(sql, "(%s IS NULL)", name->str);
        else if (text_contains_any(column->type, TEXT_TYPES))
            g_string_append_printf(sql, "%s(%s, 1, %d)", dialect->substring, name->str,
                                   READ_CHARACTERS);
        else
            g_string_append_printf(sql, "CASE WHEN length(%s) > %d THEN %s(%s, 1, %d) ELSE %s END",
                                   name->str, READ_CHARACTERS, dialect->substring, name->str,
                                   READ_CHARACTERS, name->str);
    }
    append_table_name(g_string_append(sql, " FROM "), dialect, table);
    g_string_append_printf(sql, " LIMIT %u", rows);
    return g_string_free(sql, FALSE);
}

/* NULL for anything but text that is not blank. */
static const char *
text_at(const Source *source, size_t row)
{
    const Value *value = result_value(source->rows, row, source->index);

    return value->type == ASKDB_VALUE_TEXT && !text_is_blank(value->text) ? value->text : NULL;
}

/* A table of settings names its secrets in rows. */
static gboolean
may_be_secret(const Source *source, size_t row)
{
    for (size_t i = 0; source->is_holder && i < source->rows->columns->len; i++) {
        const Value *value = result_value(source->rows, row, i);

        if (value->type == ASKDB_VALUE_TEXT && name_may_be_secret(value->text))
            return TRUE;
    }
    return text_may_be_secret(result_value(source->rows, row, source->index)->text);
}

static void
take_samples(const Source *source)
{
    const size_t row_count = MIN(askdb_query_row_count(source->rows), SAMPLED_ROWS);
    const char *distinct[MAX_SAMPLES + 2] = {NULL};
    size_t count = 0;
    size_t seen = 0;

    for (size_t row = 0; row < row_count && count <= MAX_SAMPLES; row++) {
        const Value *value = result_value(source->rows, row, source->index);
        const char *text = value_is_number(value) ? value->text : text_at(source, row);

        seen += text != NULL;
        if (text != NULL && !g_strv_contains(distinct, text) && !may_be_secret(source, row))
            distinct[count++] = text;
    }
    if (count > MAX_SAMPLES || seen < 2 * count)
        count = MIN(count, FEW_SAMPLES);
    for (size_t i = 0; i < count; i++)
        g_ptr_array_add(source->column->samples, text_clip_line(distinct[i], SAMPLE_CHARACTERS));
}

/* Numbers and dates are kept only as a few categories: by the thousand they match any question. */
static gboolean
is_worth_keeping(const Profile *profile, const char *text)
{
    return g_utf8_strlen(text, -1) <= MAX_VALUE_CHARACTERS &&
           (profile->value_count < MAX_CATEGORIES || text_has_word(text));
}

/* Returns the bytes that it kept. */
static size_t
take_values(const Source *source, size_t max_bytes)
{
    Profile *profile = &source->column->profile;
    g_autoptr(GHashTable) kept = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GString) values = g_string_new(NULL);

    for (size_t row = 0; row < profile->rows; row++) {
        const char *text = text_at(source, row);

        if (text == NULL || g_hash_table_contains(kept, text))
            continue;
        if (values->len < max_bytes && is_worth_keeping(profile, text) &&
            !may_be_secret(source, row)) {
            g_hash_table_add(kept, (char *)text);
            g_string_append_len(values, text, (gssize)strlen(text) + 1);
            profile->value_count++;
        } else {
            profile->is_complete = FALSE;
        }
    }
    profile->values = g_memdup2(values->str, values->len + 1);
    return values->len;
}

/* That of the first date, if nine in ten texts share it. */
static char *
find_date_shape(const Source *source)
{
    const Profile *profile = &source->column->profile;
    char first[MAX_DATE_BYTES] = "";
    char shape[MAX_DATE_BYTES];
    guint others = 0;

    for (size_t row = 0; row < profile->rows && others <= profile->texts / 10; row++) {
        const char *text = text_at(source, row);

        if (text != NULL && *first == '\0')
            others += !text_read_date_shape(text, first);
        else if (text != NULL)
            others += !text_read_date_shape(text, shape) || !g_str_equal(shape, first);
    }
    return *first != '\0' && others <= profile->texts / 10 ? g_strdup(first) : NULL;
}

static void
count_kinds(const Source *source)
{
    Profile *profile = &source->column->profile;

    for (size_t row = 0; row < profile->rows; row++) {
        const Value *value = result_value(source->rows, row, source->index);
        const char *text = text_at(source, row);

        profile->nulls += source->column->can_sample ? value->text == NULL : value->number != 0;
        profile->texts += text != NULL;
        profile->numbers += text != NULL && text_is_number(text);
    }
}

void
profile_take(const GPtrArray *columns, const AskdbQuery *rows, gboolean is_whole, size_t max_bytes)
{
    static const char *const HOLDERS[] = {"val", "data", "content", "setting", NULL};
    guint texts_left = 0;

    for (guint i = 0; i < columns->len; i++)
        texts_left += ((Column *)columns->pdata[i])->can_sample != FALSE;
    for (guint i = 0; i < columns->len; i++) {
        Column *column = columns->pdata[i];
        const Source source = {column, rows, i, text_contains_any(column->name, HOLDERS)};
        Profile *profile = &column->profile;
        size_t bytes;

        g_ptr_array_set_size(column->samples, 0);
        g_free(profile->date_shape);
        g_free(profile->values);
        g_free(profile->beginnings);
        *profile = (Profile){(guint)askdb_query_row_count(rows)};
        count_kinds(&source);
        if (!column->can_sample)
            continue;
        take_samples(&source);
        profile->date_shape = find_date_shape(&source);
        profile->is_complete = is_whole && profile->nulls + profile->texts == profile->rows;
        bytes = take_values(&source, max_bytes / MAX(texts_left, 1));
        max_bytes -= MIN(max_bytes, bytes);
        texts_left--;
    }
}

size_t
profile_bytes(const Table *table)
{
    size_t total = 0;

    for (guint i = 0; i < table->columns->len; i++) {
        FOR_EACH_VALUE (value, &((Column *)table->columns->pdata[i])->profile)
            total += strlen(value) + 1;
    }
    return total;
}

gboolean
profile_has_value(const Profile *profile, const char *text)
{
    FOR_EACH_VALUE (value, profile) {
        if (g_str_equal(value, text))
            return TRUE;
    }
    return FALSE;
}

gboolean
profile_is_category(const Profile *profile)
{
    return profile->value_count < MAX_CATEGORIES && profile->texts >= 2 * profile->value_count;
}
