/* document.h: headings, paragraphs, tables and SQL, for a terminal or as Markdown. All the text
 * that it takes may be someone else's, and stays text. */
#pragma once

#include "cli/cli.h"

typedef struct {
    GString *text;
    gboolean is_markdown;
    GPtrArray *cells; /* of the table that is being filled */
} Document;

Document document_start(gboolean is_markdown);
void document_clear(Document *document);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Document, document_clear)

void document_heading(Document *document, int level, const char *format, ...) G_GNUC_PRINTF(3, 4);
void document_paragraph(Document *document, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* A line right under the last, in a terminal alone. */
void document_item(Document *document, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Nothing is added for NULL @sql. */
void document_sql(Document *document, const char *label, const char *sql);

/* Cells come row after row, the headings first. */
void document_cell(Document *document, const char *format, ...) G_GNUC_PRINTF(2, 3);
void document_headings(Document *document, const char *const *headings);
/* All but the first @text_columns are set to the right. */
void document_end_table(Document *document, size_t columns, size_t text_columns);
