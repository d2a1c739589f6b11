/* cases_csv.c: cases as rows under their headings, from Defog or from a spreadsheet. */
#include "base/error.h"
#include "base/text.h"
#include "base/typed.h"
#include "eval/cases.h"

#define MAX_COLUMNS 1000
#define MAX_HEADINGS_LINE 20
/* A longer one names no field, and would be copied for every row. */
#define MAX_HEADING_BYTES 64
#define QUOTING_HINT                                                                               \
    "Put a cell in double quotes if it holds a separator, and double the quotes inside it."

typedef struct {
    const char *at;
    size_t line;
    char separator;
} CsvReader;

static gboolean
is_line_end(const char *at)
{
    return *at == '\n' || (*at == '\r' && at[1] != '\n');
}

static gboolean
read_quoted(CsvReader *reader, GString *cell, GError **error)
{
    const size_t first_line = reader->line;

    for (reader->at++; *reader->at != '"' || *++reader->at == '"'; reader->at++) {
        if (*reader->at == '\0')
            return fail(error, ERROR_CONFIG, QUOTING_HINT, "%zu: a quote is never closed",
                        first_line);
        reader->line += is_line_end(reader->at);
        g_string_append_c(cell, *reader->at);
    }
    return TRUE;
}

static GPtrArray *
read_row(CsvReader *reader, GError **error)
{
    g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);

    for (gboolean has_more = TRUE; has_more; reader->at += has_more) {
        g_autoptr(GString) cell = g_string_new(NULL);
        size_t length;

        reader->at += strspn(reader->at, " ");
        if (*reader->at == '"' && !read_quoted(reader, cell, error))
            return NULL;
        if (cells->len == MAX_COLUMNS) {
            fail(error, ERROR_CONFIG, QUOTING_HINT, "%zu: a row has more than %d cells",
                 reader->line, MAX_COLUMNS);
            return NULL;
        }
        /* Text after a closing quote is the cell's too, as in spreadsheets and in Defog's files. */
        length = strcspn(reader->at, (char[]){reader->separator, '\r', '\n', '\0'});
        g_string_append_len(cell, reader->at, (gssize)length);
        g_ptr_array_add(cells, g_strdup(typed_trim(cell->str)));
        reader->at += length;
        has_more = *reader->at == reader->separator;
    }
    reader->at += *reader->at == '\r';
    reader->at += *reader->at == '\n';
    reader->line++;
    return g_steal_pointer(&cells);
}

/* The first row with a cell that says "question", under any of the usual separators. */
static GPtrArray *
read_headings(CsvReader *reader, GError **error)
{
    for (const char *separator = ",;\t|"; *separator != '\0'; separator++) {
        CsvReader trial = {reader->at, reader->line, *separator};

        while (*trial.at != '\0' && trial.line <= MAX_HEADINGS_LINE) {
            g_autoptr(GPtrArray) row = read_row(&trial, NULL);

            if (row == NULL)
                break;
            for (guint i = 0; i < row->len; i++) {
                g_autofree char *written = row->pdata[i];

                row->pdata[i] = field_key(strlen(written) <= MAX_HEADING_BYTES ? written : "");
            }
            if (row->len > 1 &&
                g_ptr_array_find_with_equal_func(row, "question", g_str_equal, NULL)) {
                *reader = trial;
                return g_steal_pointer(&row);
            }
        }
    }
    fail(error, ERROR_CONFIG, "Start with a row of headings, as in \"id,question,expected_sql\".",
         "1: there is no heading \"question\" in the first %d lines", MAX_HEADINGS_LINE);
    return NULL;
}

static gboolean
add_row(Suite *suite, const GPtrArray *headings, const GPtrArray *row, size_t line, GError **error)
{
    g_autoptr(json_t) record = json_object();

    for (guint i = 0; i < row->len; i++) {
        if (text_is_blank(row->pdata[i]))
            continue;
        if (i >= headings->len)
            return fail(error, ERROR_CONFIG, QUOTING_HINT,
                        "%zu: this row has more cells than there are headings", line);
        if (json_object_get(record, headings->pdata[i]) != NULL &&
            !text_is_empty(headings->pdata[i]))
            return fail(error, ERROR_CONFIG, "Give each column a heading of its own.",
                        "%zu: two cells stand under one heading", line);
        json_object_set_new(record, headings->pdata[i], json_string(row->pdata[i]));
    }
    return json_object_size(record) == 0 || suite_add(suite, record, line, error);
}

gboolean
suite_read_csv(Suite *suite, const GString *content, GError **error)
{
    CsvReader reader = {content->str, 1};
    g_autoptr(GPtrArray) headings = read_headings(&reader, error);

    while (headings != NULL && *reader.at != '\0') {
        const size_t line = reader.line;
        g_autoptr(GPtrArray) row = read_row(&reader, error);

        if (row == NULL || !add_row(suite, headings, row, line, error))
            return FALSE;
    }
    return headings != NULL;
}
