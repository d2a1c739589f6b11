#include "db/clickhouse/rows.h"

#include "db/conventions.h"

#define MAX_ERROR_BYTES 65536
#define MAX_HEADING_BYTES 16000000

typedef struct {
    const char *prefix;
    AskdbValueType type;
    gboolean is_literal; /* such as ['a\'b'], whose escapes belong to it */
    gboolean is_padded;
} Kind;

static const Kind KINDS[] = {
    {"Interval", ASKDB_VALUE_TEXT},
    {"Int", ASKDB_VALUE_INTEGER},
    {"UInt", ASKDB_VALUE_INTEGER},
    {"Float", ASKDB_VALUE_REAL},
    {"BFloat", ASKDB_VALUE_REAL},
    {"Decimal", ASKDB_VALUE_DECIMAL},
    {"Bool", ASKDB_VALUE_BOOLEAN},
    {"Array", ASKDB_VALUE_TEXT, .is_literal = TRUE},
    {"Tuple", ASKDB_VALUE_TEXT, .is_literal = TRUE},
    {"Map", ASKDB_VALUE_TEXT, .is_literal = TRUE},
    {"Nested", ASKDB_VALUE_TEXT, .is_literal = TRUE},
    {"FixedString", ASKDB_VALUE_TEXT, .is_padded = TRUE},
    {"", ASKDB_VALUE_TEXT},
};

const char *
ch_inner_type(const char *type)
{
    if (g_str_has_prefix(type, "SimpleAggregateFunction(") && strstr(type, ", ") != NULL)
        type = strstr(type, ", ") + strlen(", ");
    while (g_str_has_prefix(type, "Nullable(") || g_str_has_prefix(type, "LowCardinality("))
        type = strchr(type, '(') + 1;
    return type;
}

ChRows *
ch_rows_new(const char *sql, const QueryLimits *limits)
{
    ChRows *rows = g_new(ChRows, 1);

    *rows = (ChRows){.result = result_new(sql),
                     .limits = limits,
                     .line = g_string_new(NULL),
                     .kinds = g_array_new(FALSE, FALSE, sizeof(Kind)),
                     .rest = g_string_new(NULL)};
    return rows;
}

void
ch_rows_free(ChRows *rows)
{
    askdb_query_free(rows->result);
    g_string_free(rows->line, TRUE);
    g_strfreev(rows->names);
    g_array_unref(rows->kinds);
    g_string_free(rows->rest, TRUE);
    g_free(rows->suspect);
    g_free(rows);
}

/* In place; returns the new length. */
static size_t
unescape(char *text, size_t length)
{
    size_t kept = 0;

    for (size_t i = 0; i < length; i++) {
        if (text[i] == '\\' && i + 1 < length)
            text[kept++] = unescape_letter(text[++i]);
        else
            text[kept++] = text[i];
    }
    return kept;
}

static const char *
find_error(const char *text)
{
    for (const char *at = text; (at = strstr(at, "Code: ")) != NULL; at++) {
        const char *digits = at + strlen("Code: ");
        const char *after = digits + strspn(digits, G_CSET_DIGITS);

        if (after > digits &&
            (g_str_has_prefix(after, ", e.displayText() = ") || g_str_has_prefix(after, ". DB::")))
            return at;
    }
    return NULL;
}

static gboolean
take_types(ChRows *rows, char **types)
{
    if (*types == NULL || g_strv_length(types) != g_strv_length(rows->names))
        return FALSE;
    for (size_t i = 0; types[i] != NULL; i++) {
        const Kind *kind = KINDS;

        if (!g_ascii_isupper(*types[i]) || find_error(types[i]) != NULL)
            return FALSE;
        types[i][unescape(types[i], strlen(types[i]))] = '\0';
        rows->names[i][unescape(rows->names[i], strlen(rows->names[i]))] = '\0';
        while (!g_str_has_prefix(ch_inner_type(types[i]), kind->prefix))
            kind++;
        g_array_append_val(rows->kinds, *kind);
        result_add_column(rows->result, rows->names[i], types[i]);
    }
    return TRUE;
}

static gboolean
is_null(const char *field, size_t length)
{
    return length == strlen("\\N") && memcmp(field, "\\N", length) == 0;
}

static gboolean
fits(const Kind *kind, const char *field, size_t length)
{
    if (kind->type == ASKDB_VALUE_TEXT || is_null(field, length))
        return TRUE;
    return length > 0 && memchr(field, ' ', length) == NULL;
}

static size_t
field_length(const char *field, const char *end)
{
    const char *tab = memchr(field, '\t', (size_t)(end - field));

    return (size_t)((tab ? tab : end) - field);
}

static gboolean
is_row(const ChRows *rows)
{
    const char *end = rows->line->str + rows->line->len;
    const char *field = rows->line->str;

    for (guint i = 0; i < rows->kinds->len; i++) {
        const size_t length = field <= end ? field_length(field, end) : 0;

        if (field > end || !fits(&g_array_index(rows->kinds, Kind, i), field, length))
            return FALSE;
        field += length + 1;
    }
    return field > end;
}

/* A String holds any bytes, so each value says for itself whether it is text. */
static void
add_value(AskdbQuery *result, const Kind *kind, char *field, size_t length)
{
    size_t shown;

    if (is_null(field, length)) {
        result_add_text(result, ASKDB_VALUE_NULL, NULL, 0);
        return;
    }
    shown = length = kind->is_literal ? length : unescape(field, length);
    while (kind->is_padded && shown > 0 && field[shown - 1] == '\0')
        shown--;
    if (kind->is_literal || g_utf8_validate_len(field, shown, NULL))
        result_add_text(result, kind->type, field, shown);
    else
        result_add_hex(result, field, length);
}

static gboolean
take_row(ChRows *rows)
{
    GString *line = rows->line;
    char *field = line->str;

    /* An empty line that is no row comes before the row of WITH TOTALS. */
    if (!is_row(rows))
        return line->len == 0;
    if (!result_admit_row(rows->result, line->len, rows->limits))
        return TRUE;
    if (find_error(line->str) != NULL) {
        g_free(rows->suspect);
        rows->suspect = g_strdup(line->str);
        rows->bytes_since_suspect = 0;
    } else {
        rows->bytes_since_suspect += line->len + 1;
    }
    for (guint i = 0; i < rows->kinds->len; i++) {
        const size_t length = field_length(field, line->str + line->len);

        add_value(rows->result, &g_array_index(rows->kinds, Kind, i), field, length);
        field += length + 1;
    }
    return TRUE;
}

static gboolean
take_line(ChRows *rows)
{
    g_auto(GStrv) fields = NULL;

    /* Data has its carriage returns escaped, and the frame around an error does not. */
    if (memchr(rows->line->str, '\r', rows->line->len) != NULL)
        return FALSE;
    if (rows->kinds->len > 0)
        return take_row(rows);
    fields = g_strsplit(rows->line->str, "\t", -1);
    if (rows->names != NULL)
        return take_types(rows, fields);
    rows->names = g_steal_pointer(&fields);
    return !g_str_has_prefix(rows->line->str, "Code: ");
}

static gboolean
is_taking(const ChRows *rows)
{
    return !rows->is_broken && rows->result->truncation == NULL;
}

/* A line without end must not fill the memory. An escape at most doubles a byte. */
static void
check_length(ChRows *rows)
{
    if (rows->kinds->len == 0)
        rows->is_broken = rows->line->len > MAX_HEADING_BYTES;
    else if (rows->line->len / 2 > rows->limits->max_bytes + MAX_ERROR_BYTES)
        result_admit_row(rows->result, rows->line->len, rows->limits);
}

gboolean
ch_rows_feed(ChRows *rows, const char *bytes, size_t length)
{
    const char *end = bytes + length;

    while (bytes < end && is_taking(rows)) {
        const char *newline = memchr(bytes, '\n', (size_t)(end - bytes));

        g_string_append_len(rows->line, bytes, (newline ? newline : end) - bytes);
        bytes = newline ? newline + 1 : end;
        if (newline == NULL) {
            check_length(rows);
        } else if (take_line(rows)) {
            g_string_truncate(rows->line, 0);
        } else {
            rows->is_broken = TRUE;
            g_string_append_printf(rows->rest, "%s\n", rows->line->str);
        }
    }
    g_string_append_len(rows->rest, bytes, end - bytes);
    if (rows->bytes_since_suspect + rows->rest->len > MAX_ERROR_BYTES && !rows->is_broken)
        g_clear_pointer(&rows->suspect, g_free);
    return rows->rest->len <= MAX_ERROR_BYTES;
}

gboolean
ch_rows_are_sound(const ChRows *rows)
{
    return !rows->is_broken && (rows->result->truncation != NULL || rows->line->len == 0);
}

const char *
ch_rows_error(const ChRows *rows)
{
    const char *found = find_error(rows->rest->str);

    if (found == NULL)
        found = find_error(rows->line->str);
    return found == NULL && rows->suspect != NULL ? find_error(rows->suspect) : found;
}
