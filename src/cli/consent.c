#include "cli/consent.h"

#include "cli/editor.h"
#include "cli/terminal.h"

#include <glib/gstdio.h>
#include <stdlib.h>

#define QUESTION "Run it? [y]es, [n]o, [e]dit: "

static const char *
editor_command(void)
{
    const char *visual = g_getenv("VISUAL");
    const char *chosen = visual && *visual != '\0' ? visual : g_getenv("EDITOR");

    return chosen && *chosen != '\0' ? chosen : NULL;
}

/* NULL when the editor fails. */
static char *
edit_in_file(const char *sql)
{
    g_autofree char *path = NULL;
    g_autofree char *quoted = NULL;
    g_autofree char *command = NULL;
    char *edited = NULL;
    const int fd = g_file_open_tmp("askdb-XXXXXX.sql", &path, NULL);

    if (fd < 0)
        return NULL;
    write_raw(fd, sql);
    write_raw(fd, "\n");
    close(fd);
    quoted = g_shell_quote(path);
    command = g_strconcat(editor_command(), " ", quoted, " >&2", NULL);
    if (system(command) == 0) /* NOLINT(cert-env33-c): EDITOR is a shell command. */
        g_file_get_contents(path, &edited, NULL, NULL);
    g_unlink(path);
    return edited ? g_strstrip(edited) : NULL;
}

static gboolean
is_reply(const char *reply, const char *word)
{
    return *reply != '\0' && g_ascii_strncasecmp(reply, word, strlen(reply)) == 0;
}

/* Returns the statement that may run, or NULL. */
static char *
negotiate(const Invocation *invocation, const char *proposed)
{
    g_autofree char *sql = g_strdup(proposed);

    while (!askdb_cancel_is_requested(invocation->cancel)) {
        g_autofree char *reply = NULL;
        char *edited;

        say(ERR, STYLE_SQL, sql, "\n");
        reply = read_plain_line(QUESTION);
        if (reply == NULL || is_reply(reply, "no"))
            return NULL;
        if (is_reply(reply, "yes"))
            return g_steal_pointer(&sql);
        if (!is_reply(reply, "edit"))
            continue;
        if (!isatty(STDIN_FILENO) || editor_command() == NULL)
            return read_plain_line("Type the statement to run: ");
        /* Leaving an editor is no yes, so its text is offered again. */
        edited = edit_in_file(sql);
        if (edited == NULL) {
            say(ERR, STYLE_WARNING, "The editor failed, so nothing was changed.", "\n");
            continue;
        }
        g_free(sql);
        sql = edited;
    }
    return NULL;
}

void
ask_consent(const Invocation *invocation, const AskdbEvent *event)
{
    g_autofree char *sql = NULL;

    if (askdb_event_error(event) != NULL)
        print_error(askdb_event_error(event));
    sql = negotiate(invocation, askdb_event_text(event));
    write_raw(ERR, isatty(STDIN_FILENO) ? "\n" : "");
    if (sql != NULL)
        askdb_event_approve(event, sql);
}
