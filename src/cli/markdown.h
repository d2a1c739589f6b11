/* markdown.h: untrusted text in a Markdown page. */
#pragma once

#include <glib.h>

/* Text that cannot become a link, an image or HTML. */
void append_markdown_text(GString *text, const char *untrusted, gboolean is_cell);
/* A code block that nothing in @sql can close. */
void append_markdown_sql(GString *text, const char *sql);
