#include "knowledge/starting.h"

#include "base/error.h"
#include "base/file.h"

#include <errno.h>
#include <unistd.h>

#define MAX_LISTED_TABLES 50
#define MAX_LISTED_COLUMNS 30
#define EXAMPLE_TABLE                                                                              \
    "#   orders:\n#     description: One row an order.\n#     columns:\n"                          \
    "#       total: With tax, before refunds.\n"

extern const char embedded_starting_metrics[];

/* Any other name could end the comment that it stands in, or need quotes. */
static gboolean
is_plain(const char *name)
{
    const char *at = name;

    while (g_unichar_isalnum(g_utf8_get_char(at)) || *at == '_' || (*at == ' ' && at > name))
        at = g_utf8_next_char(at);
    return at > name && *at == '\0';
}

static void
append_table(GString *text, const Table *table)
{
    if (!is_plain(table->name) || (table->needs_schema && !is_plain(table->schema)))
        return;
    g_string_append_printf(text, "#   %s%s%s:\n#     description:\n#     columns:\n",
                           table->needs_schema ? table->schema : "", table->needs_schema ? "." : "",
                           table->name);
    for (guint i = 0; i < MIN(table->columns->len, MAX_LISTED_COLUMNS); i++) {
        const Column *column = table->columns->pdata[i];

        if (column->hidden_source == NULL && is_plain(column->name))
            g_string_append_printf(text, "#       %s:\n", column->name);
    }
}

gboolean
knowledge_write_starting(const char *path, const Schema *schema, GError **error)
{
    g_autoptr(GString) text = g_string_new(embedded_starting_metrics);
    g_autofree char *shown = g_filename_display_name(path);
    g_autoptr(FILE) file = fopen(path, "wxe");

    if (file == NULL && errno == EEXIST)
        return fail(error, ERROR_CONFIG, "Edit it, or name another file with --metrics.",
                    "\"%s\" exists already", shown);
    if (schema == NULL)
        g_string_append(text, EXAMPLE_TABLE);
    for (guint i = 0; schema != NULL && i < MIN(schema->tables->len, MAX_LISTED_TABLES); i++)
        append_table(text, schema->tables->pdata[i]);
    if (file != NULL && fputs(text->str, file) >= 0 && fflush(file) == 0)
        return TRUE;
    fail(error, ERROR_CONFIG, "Check that its folder exists, and that you can write to it.",
         "could not write \"%s\": %s", shown, g_strerror(errno));
    if (file != NULL)
        unlink(path);
    return FALSE;
}
