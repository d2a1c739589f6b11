/* sql.c: the `sql` command: a person's own statement, under the same guard and limits. */
#include "cli/cli.h"
#include "cli/grid.h"
#include "cli/status.h"
#include "cli/terminal.h"

#include <stdio.h>

/* More than the library takes, so that it is the one to refuse. */
#define MAX_READ_BYTES 2000000

static char *
read_statement(const Invocation *invocation, AskdbError **error)
{
    g_autofree char *text = NULL;
    size_t length;

    if (!g_str_equal(invocation->operand, "-"))
        return g_strdup(invocation->operand);
    text = g_malloc0(MAX_READ_BYTES + 1);
    length = fread(text, 1, MAX_READ_BYTES, stdin);
    if (strlen(text) == length)
        return g_steal_pointer(&text);
    *error = usage_error("Save it as UTF-8.", "standard input is not UTF-8 text");
    return NULL;
}

ExitStatus
command_sql(const Invocation *invocation, Askdb *askdb)
{
    g_autoptr(AskdbError) error = NULL;
    g_autofree char *sql = read_statement(invocation, &error);
    g_autoptr(AskdbQuery) query = NULL;
    g_autoptr(GString) rows = g_string_new(NULL);

    status_show("Running the query", 0, 0);
    query = sql ? askdb_run_sql(askdb, sql, invocation->cancel, &error) : NULL;
    status_hide();
    if (query == NULL)
        return report_failure(invocation, error);
    if (invocation->format == FORMAT_JSON) {
        g_autofree char *json = askdb_query_json(query);

        write_json_line(g_strconcat("{\"query\":", json, ",\"error\":null}", NULL));
        return EXIT_ANSWERED;
    }
    append_query_rows(rows, query, invocation->format);
    write_paged(rows);
    if (askdb_query_truncation(query) != NULL && output_problem() == 0) {
        say(ERR, STYLE_WARNING, "warning: ", "");
        say(ERR, STYLE_PLAIN, askdb_query_truncation(query), "\n");
    }
    return EXIT_ANSWERED;
}
