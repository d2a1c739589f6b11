#include "cli/document.h"

#include "cli/grid.h"
#include "cli/markdown.h"
#include "cli/terminal.h"

Document
document_start(gboolean is_markdown)
{
    return (Document){g_string_new(NULL), is_markdown, g_ptr_array_new_with_free_func(g_free)};
}

void
document_clear(Document *document)
{
    g_string_free(document->text, TRUE);
    g_ptr_array_unref(document->cells);
}

static GString *
start_block(const Document *document)
{
    return g_string_append(document->text, document->text->len > 0 ? "\n" : "");
}

/* Each line starts with words of ours, so the text cannot open a list or a quotation. */
static void G_GNUC_PRINTF(3, 0)
    append_line(const Document *document, Style style, const char *format, va_list arguments)
{
    g_autofree char *untrusted = g_strdup_vprintf(format, arguments);
    g_autoptr(GString) inert = g_string_new(NULL);

    g_strdelimit(untrusted, "\r\n", ' ');
    if (document->is_markdown)
        append_markdown_text(inert, untrusted, TRUE);
    else
        append_inert(inert, untrusted, FALSE);
    append_styled(document->text, OUT, document->is_markdown ? STYLE_PLAIN : style, inert->str);
    g_string_append_c(document->text, '\n');
}

void
document_heading(Document *document, int level, const char *format, ...)
{
    va_list arguments;

    start_block(document);
    if (document->is_markdown)
        g_string_append_printf(document->text, "%.*s ", level, "######");
    va_start(arguments, format);
    append_line(document, STYLE_BOLD, format, arguments);
    va_end(arguments);
}

void
document_paragraph(Document *document, const char *format, ...)
{
    va_list arguments;

    start_block(document);
    va_start(arguments, format);
    append_line(document, STYLE_PLAIN, format, arguments);
    va_end(arguments);
}

void
document_item(Document *document, const char *format, ...)
{
    va_list arguments;

    g_string_append(document->text, "  ");
    va_start(arguments, format);
    append_line(document, STYLE_PLAIN, format, arguments);
    va_end(arguments);
}

void
document_sql(Document *document, const char *label, const char *sql)
{
    g_autoptr(GString) inert = g_string_new(NULL);

    if (sql == NULL)
        return;
    g_string_append(start_block(document), label);
    if (document->is_markdown) {
        append_markdown_sql(g_string_append(document->text, ":\n\n"), sql);
        return;
    }
    append_inert(inert, sql, TRUE);
    append_styled(g_string_append(document->text, ": "), OUT, STYLE_SQL, inert->str);
    g_string_append_c(document->text, '\n');
}

void
document_cell(Document *document, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_ptr_array_add(document->cells, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

void
document_headings(Document *document, const char *const *headings)
{
    for (; *headings != NULL; headings++)
        document_cell(document, "%s", *headings);
}

void
document_end_table(Document *document, size_t columns, size_t text_columns)
{
    const size_t count = document->cells->len;
    g_autofree Cell *cells = g_new(Cell, count);

    g_assert(columns > 0);
    for (size_t i = 0; i < count; i++)
        cells[i] = (Cell){document->cells->pdata[i], i >= columns && i % columns >= text_columns};
    if (count > columns)
        append_grid(start_block(document), &(Grid){columns, count / columns - 1, cells},
                    document->is_markdown ? FORMAT_MARKDOWN : FORMAT_TABLE);
    g_ptr_array_set_size(document->cells, 0);
}
