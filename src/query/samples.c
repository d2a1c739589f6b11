#include "query/samples.h"

#include "base/text.h"
#include "catalog/hidden.h"
#include "catalog/layout.h"

#include <math.h>

#define SAMPLED_ROWS 100
#define MAX_CHARACTERS 28
/* Enough of a longer text to see whether it speaks of a secret. */
#define READ_CHARACTERS 200
#define FEW_SAMPLES 2
/* A column with no more values than this, each of them repeated, is shown whole. */
#define MAX_CATEGORIES 8

const QueryLimits SAMPLE_LIMITS = {SAMPLED_ROWS, 4000000, 2, INFINITY};

static gboolean
is_sampled(const Column *column)
{
    return column->can_sample && column->hidden_source == NULL && !name_may_be_secret(column->name);
}

char *
samples_sql(const Table *table, const Dialect *dialect)
{
    g_autoptr(GString) sql = g_string_new(NULL);

    /* In a table named api_keys, a column named value is the key. */
    if (name_may_be_secret(table->name) || text_contains_ignoring_case(table->name, "tokens"))
        return NULL;
    for (guint i = 0; i < table->columns->len; i++) {
        const Column *column = table->columns->pdata[i];

        if (is_sampled(column)) {
            g_string_append_printf(sql, "%s %s(", sql->len == 0 ? "SELECT" : ",",
                                   dialect->substring);
            sql_append_name(sql, dialect, column->name);
            g_string_append_printf(sql, ", 1, %d)", READ_CHARACTERS);
        }
    }
    if (sql->len == 0)
        return NULL;
    append_table_name(g_string_append(sql, " FROM "), dialect, table);
    return g_strdup_printf("%s LIMIT %d", sql->str, SAMPLED_ROWS);
}

/* A table of settings names its secrets in rows, and a document or a URL within itself. */
static gboolean
may_be_secret(const Column *column, const AskdbQuery *rows, size_t row, const char *text)
{
    static const char *const HOLDERS[] = {"val", "data", "content", "setting", NULL};
    const char *authority = strstr(text, "://");

    if ((authority != NULL && strchr(authority, '@') != NULL) ||
        (strpbrk(text, ":=") != NULL && name_may_be_secret(text)))
        return TRUE;
    for (size_t i = 0; text_contains_any(column->name, HOLDERS) && i < rows->columns->len; i++) {
        const Value *value = result_value(rows, row, i);

        if (value->type == ASKDB_VALUE_TEXT && name_may_be_secret(value->text))
            return TRUE;
    }
    return FALSE;
}

static void
take_column(Column *column, const AskdbQuery *rows, size_t index)
{
    const char *distinct[MAX_CATEGORIES + 2] = {NULL};
    size_t count = 0;
    size_t seen = 0;

    for (size_t row = 0; row < askdb_query_row_count(rows) && count <= MAX_CATEGORIES; row++) {
        const Value *value = result_value(rows, row, index);

        if (value->type != ASKDB_VALUE_TEXT || text_is_blank(value->text))
            continue;
        seen++;
        if (!g_strv_contains(distinct, value->text) &&
            !may_be_secret(column, rows, row, value->text))
            distinct[count++] = value->text;
    }
    if (count > MAX_CATEGORIES || seen < 2 * count)
        count = MIN(count, FEW_SAMPLES);
    for (size_t i = 0; i < count; i++)
        g_ptr_array_add(column->samples, text_clip_line(distinct[i], MAX_CHARACTERS));
}

void
samples_take(Table *table, const AskdbQuery *rows)
{
    size_t index = 0;

    for (guint i = 0; i < table->columns->len; i++) {
        if (is_sampled(table->columns->pdata[i]))
            take_column(table->columns->pdata[i], rows, index++);
    }
}
