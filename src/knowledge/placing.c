#include "knowledge/placing.h"

#include "knowledge/contents.h"

typedef struct {
    GString *content;
    const VerifiedQuery *query;
} Edit;

static size_t
offset_of(const Edit *edit, size_t position)
{
    const char *text = edit->content->str;
    const char *start = skip_byte_order_mark(text);

    return (size_t)(g_utf8_offset_to_pointer(start, (glong)position) - text);
}

/* A block of text ends after its blank lines, which stay where they are. */
static size_t
end_of_value(const Edit *edit, const Entry *entry)
{
    size_t end = offset_of(edit, entry->value_end);

    while (end > 0 && g_ascii_isspace(edit->content->str[end - 1]))
        end--;
    return end;
}

static size_t
end_of_line(const Edit *edit, size_t offset)
{
    return offset + strcspn(edit->content->str + offset, "\r\n");
}

static void
replace_span(const Edit *edit, size_t start, size_t end, GString *text)
{
    const char *line_end = edit->content->str + end_of_line(edit, 0);

    if (*line_end == '\r')
        g_string_replace(text, "\n", line_end[1] == '\n' ? "\r\n" : "\r", 0);
    g_string_erase(edit->content, (gssize)start, (gssize)(end - start));
    g_string_insert(edit->content, (gssize)start, text->str);
}

/* YAML takes the others for line breaks, or refuses them, unless they are escaped. */
static gboolean
is_literal(gunichar character)
{
    return !g_unichar_iscntrl(character) && character != 0x2028 && character != 0x2029 &&
           character != 0xFEFF && character != 0xFFFE && character != 0xFFFF;
}

static gboolean
fits_block(const char *text)
{
    while (*text == '\n' || *text == '\t' || is_literal(g_utf8_get_char(text)))
        text = g_utf8_next_char(text);
    return *text == '\0';
}

static void
append_quoted(GString *yaml, const char *text)
{
    g_string_append_c(yaml, '"');
    for (; *text != '\0'; text = g_utf8_next_char(text)) {
        const gunichar character = g_utf8_get_char(text);

        if (character == '"' || character == '\\')
            g_string_append_c(yaml, '\\');
        if (is_literal(character))
            g_string_append_unichar(yaml, character);
        else
            g_string_append_printf(yaml, "\\u%04x", character);
    }
    g_string_append_c(yaml, '"');
}

/* @comment goes on its first line. */
static void
append_sql(GString *text, const char *sql, int key_column, const char *comment)
{
    g_auto(GStrv) lines = g_strsplit(sql, "\n", -1);

    if (!fits_block(sql)) {
        append_quoted(text, sql);
        g_string_append(text, comment);
        return;
    }
    g_string_append_printf(text, "|%s", comment);
    for (char **line = lines; *line != NULL; line++)
        g_string_append_printf(text, "\n%*s%s", **line ? key_column + 2 : 0, "", *line);
}

static void
append_block_item(GString *text, const VerifiedQuery *query, int dash_column)
{
    g_string_append_printf(text, "\n%*s- name: ", dash_column, "");
    append_quoted(text, query->name);
    g_string_append_printf(text, "\n%*s  question: ", dash_column, "");
    append_quoted(text, query->question);
    g_string_append_printf(text, "\n%*s  sql: ", dash_column, "");
    append_sql(text, query->sql, dash_column + 2, "");
}

static void
append_flow_item(GString *text, const VerifiedQuery *query)
{
    g_string_append(text, "{\"name\": ");
    append_quoted(text, query->name);
    g_string_append(text, ", \"question\": ");
    append_quoted(text, query->question);
    g_string_append(text, ", \"sql\": ");
    append_quoted(text, query->sql);
    g_string_append_c(text, '}');
}

static void
replace_sql(const Edit *edit, const Entry *item, const Entry *sql)
{
    const char *content = edit->content->str;
    const size_t start = offset_of(edit, sql->value_start);
    const size_t end = end_of_value(edit, sql);
    const size_t rest = strchr("|>", content[start]) != NULL
                            ? start + strspn(content + start, "|>+-0123456789")
                            : end;
    g_autofree char *comment = g_strndup(content + rest, end_of_line(edit, rest) - rest);
    g_autoptr(GString) text = g_string_new(NULL);

    if (item->is_flow)
        append_quoted(text, edit->query->sql);
    else
        append_sql(text, edit->query->sql, (int)sql->column, comment);
    replace_span(edit, start, item->is_flow ? end : end_of_line(edit, end), text);
}

static int
find_dash_column(const Edit *edit, const Entry *list)
{
    const char *dash = edit->content->str + offset_of(edit, list->value_start);
    const char *line = dash;

    while (line > edit->content->str && line[-1] != '\n' && line[-1] != '\r')
        line--;
    return (int)strspn(line, " ");
}

/* Takes its place just inside the opening bracket of @collection. */
static void
insert_in_brackets(const Edit *edit, const Entry *collection, GString *text)
{
    const size_t inside = offset_of(edit, collection->value_start) + 1;

    if (collection->children->len > 0)
        g_string_append(text, ", ");
    replace_span(edit, inside, inside, text);
}

static void
add_to_section(const Edit *edit, const Entry *root, const Entry *section)
{
    g_autoptr(GString) text = g_string_new(NULL);
    const gboolean is_empty = section->children->len == 0;
    size_t end = end_of_value(edit, section);

    if (root->is_flow || (section->is_flow && !is_empty)) {
        append_flow_item(text, edit->query);
        insert_in_brackets(edit, section, text);
        return;
    }
    append_block_item(text, edit->query,
                      is_empty ? (int)section->column + 2 : find_dash_column(edit, section));
    replace_span(edit, end_of_line(edit, end), end_of_line(edit, end), text);
    /* "[]" and "null" make way. */
    if (is_empty && section->value_end > section->value_start) {
        size_t start = offset_of(edit, section->value_start);

        start -= edit->content->str[start - 1] == ' ';
        replace_span(edit, start, end, g_string_truncate(text, 0));
    }
}

static void
add_section(const Edit *edit, const Entry *root)
{
    const GString *content = edit->content;
    const int column = root->children->len ? (int)((Entry *)root->children->pdata[0])->column : 0;
    /* Before the mark that ends a document, if there is one. */
    const char *mark = g_strrstr(content->str, "\n...");
    const size_t end = mark ? (size_t)(mark + 1 - content->str) : content->len;
    g_autoptr(GString) text = g_string_new(NULL);

    if (root->is_flow) {
        append_flow_item(g_string_append(text, "\"" VERIFIED_SECTION "\": ["), edit->query);
        insert_in_brackets(edit, root, g_string_append_c(text, ']'));
        return;
    }
    if (end > 0)
        g_string_append(text, strchr("\r\n", content->str[end - 1]) ? "\n" : "\n\n");
    g_string_append_printf(text, "%*s" VERIFIED_SECTION ":", column, "");
    append_block_item(text, edit->query, column + 2);
    replace_span(edit, end, end, g_string_append_c(text, '\n'));
}

static const Entry *
find_item(const Entry *section, const char *key)
{
    const guint count = section != NULL && section->kind == ENTRY_LIST ? section->children->len : 0;

    /* Of two with one question, the later is in force. */
    for (guint i = count; i-- > 0;) {
        const char *question = entry_text(section->children->pdata[i], "question");
        g_autofree char *other = verified_key(question ? question : "");

        if (g_str_equal(key, other))
            return section->children->pdata[i];
    }
    return NULL;
}

void
place_verified(GString *content, const Entry *root, const VerifiedQuery *query)
{
    const Edit edit = {content, query};
    g_autofree char *key = verified_key(query->question);
    const Entry *section = entry_find(root, VERIFIED_SECTION);
    const Entry *item = find_item(section, key);
    const Entry *sql = entry_find(item, "sql");

    if (item != NULL && sql != NULL)
        replace_sql(&edit, item, sql);
    else if (section != NULL)
        add_to_section(&edit, root, section);
    else
        add_section(&edit, root);
}
