/* tables.c: the `tables` command. */
#include "cli/cli.h"
#include "cli/grid.h"
#include "cli/status.h"
#include "cli/terminal.h"
#include "cli/view.h"

#define INDENT "  "

static void
append_table(GString *text, const AskdbTables *tables, size_t table, size_t room)
{
    const size_t count = askdb_tables_column_count(tables, table);
    g_autoptr(GString) part = g_string_new(NULL);
    size_t used = 0;

    if (askdb_tables_needs_schema(tables, table)) {
        append_inert(part, askdb_tables_schema(tables, table), FALSE);
        g_string_append_c(part, '.');
    }
    append_inert(part, askdb_tables_name(tables, table), FALSE);
    append_styled(text, OUT, STYLE_BOLD, part->str);
    append_styled(text, OUT, STYLE_DIM, askdb_tables_is_view(tables, table) ? " (view)" : "");
    for (size_t column = 0; column < count; column++) {
        const char *type = askdb_tables_column_type(tables, table, column);
        size_t name_end;
        gboolean starts_line;

        append_inert(g_string_truncate(part, 0), askdb_tables_column_name(tables, table, column),
                     FALSE);
        name_end = part->len;
        append_inert(g_string_append(part, *type != '\0' ? " " : ""), type, FALSE);
        if (askdb_tables_column_is_hidden(tables, table, column))
            g_string_append(part, " (hidden)");
        g_string_append(part, column + 1 < count ? "," : "");
        starts_line = column == 0 || (room > 0 && used + 1 + display_width(part->str) > room);
        used = (starts_line ? strlen(INDENT) : used + 1) + display_width(part->str);
        g_string_append(text, starts_line ? "\n" INDENT : " ");
        g_string_append_len(text, part->str, (gssize)name_end);
        append_styled(text, OUT, STYLE_DIM, part->str + name_end);
    }
    g_string_append_c(text, '\n');
}

static void
append_column_rows(GString *text, const AskdbTables *tables, Format format)
{
    const Cell headings[] = {{"schema"}, {"table"}, {"column"}, {"type"}};
    g_autoptr(GArray) cells = g_array_new(FALSE, FALSE, sizeof(Cell));
    const guint width = G_N_ELEMENTS(headings);

    g_array_append_vals(cells, headings, width);
    for (size_t table = 0; table < askdb_tables_count(tables); table++) {
        for (size_t column = 0; column < askdb_tables_column_count(tables, table); column++) {
            const Cell row[] = {{askdb_tables_schema(tables, table)},
                                {askdb_tables_name(tables, table)},
                                {askdb_tables_column_name(tables, table, column)},
                                {askdb_tables_column_type(tables, table, column)}};

            g_array_append_vals(cells, row, width);
        }
    }
    append_grid(text, &(Grid){width, cells->len / width - 1, (const Cell *)cells->data}, format);
}

static AskdbTables *
find_tables(const Invocation *invocation, Askdb *askdb, AskdbError **error)
{
    View view = {invocation};
    AskdbTables *tables;

    if (invocation->search == NULL)
        return askdb_list_tables(askdb, invocation->limit, invocation->cancel, error);
    tables = askdb_search_tables_with_events(askdb, invocation->search, invocation->limit,
                                             view_show_event, &view, invocation->cancel, error);
    status_hide();
    return tables;
}

ExitStatus
command_tables(const Invocation *invocation, Askdb *askdb)
{
    g_autoptr(AskdbError) error = NULL;
    g_autoptr(AskdbTables) tables = find_tables(invocation, askdb, &error);
    g_autoptr(GString) text = g_string_new(NULL);
    const size_t room = terminal_width(OUT);

    if (tables == NULL)
        return report_failure(invocation, error);
    if (invocation->format == FORMAT_JSON) {
        write_json_line(askdb_tables_json(tables));
        return EXIT_ANSWERED;
    }
    if (askdb_tables_count(tables) == 0)
        say(ERR, STYLE_PLAIN, "No table matches. Try other words, or leave out --search.", "\n");
    if (invocation->format == FORMAT_TABLE) {
        for (size_t table = 0; table < askdb_tables_count(tables); table++)
            append_table(text, tables, table, room);
    } else {
        append_column_rows(text, tables, invocation->format);
    }
    write_paged(text);
    return EXIT_ANSWERED;
}
