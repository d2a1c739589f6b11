/* sql.c: the `sql` command: a person's own statement, under the same guard and limits. */
#include "cli/cli.h"
#include "cli/grid.h"
#include "cli/status.h"
#include "cli/terminal.h"

ExitStatus
command_sql(const Invocation *invocation, Askdb *askdb)
{
    g_autoptr(AskdbError) error = NULL;
    g_autoptr(AskdbQuery) query = NULL;
    g_autoptr(GString) rows = g_string_new(NULL);

    status_show("Running the query", 0, 0);
    query = askdb_run_sql(askdb, invocation->operand, invocation->cancel, &error);
    status_hide();
    if (query == NULL)
        return report_failure(invocation, error);
    if (invocation->format == FORMAT_JSON) {
        g_autofree char *json = askdb_query_json(query);

        write_json_line(g_strconcat("{\"query\":", json, ",\"error\":null}", NULL));
        return EXIT_ANSWERED;
    }
    append_query_rows(rows, query, invocation->format, G_MAXSIZE);
    write_paged(rows);
    if (askdb_query_truncation(query) != NULL && output_problem() == 0)
        print_warning(askdb_query_truncation(query));
    print_query_warnings(query);
    return EXIT_ANSWERED;
}
