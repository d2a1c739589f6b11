#include "llm/local/server.h"

#include "base/cache.h"
#include "base/cancel.h"
#include "llm/local/ollama.h"

#include <fcntl.h>
#include <glib-unix.h>
#include <poll.h>

#define START_TIMEOUT_SECONDS 60
#define START_POLL_SECONDS 0.05
/* A descriptor that the server inherits and never uses: it closes when the server dies. */
#define LIFELINE_FD 9

char *
ollama_find_program(GError **error)
{
    g_autofree char *cached = cache_path("ollama/bin/ollama");
    char *found = g_find_program_in_path("ollama");

    found = found ? found : g_find_program_in_path(cached);
    if (found == NULL)
        fail(error, ERROR_CONFIG,
             "Install it from https://ollama.com/download, or run \"make demo\" in askdb's "
             "source. For a hosted model, set its key instead, such as OPENAI_API_KEY.",
             "the local model needs Ollama, which is not installed");
    return found;
}

gboolean
ollama_can_start_at(const Model *model)
{
    return http_is_loopback(model->origin) && g_str_has_prefix(model->origin, "http://");
}

/* So that Ctrl-C in the terminal, and closing it, leave the server alone. */
static void
leave_session(void *data G_GNUC_UNUSED)
{
    setsid();
}

static gboolean
spawn(const Model *model, const char *program, const char *log_path, int lifeline, GError **error)
{
    g_autoptr(FILE) log = fopen(log_path, "we");
    g_auto(GStrv) environment = g_get_environ();
    g_autofree char *pid_path = cache_path("ollama.pid");
    g_autofree char *pid_text = NULL;
    g_autoptr(GError) cause = NULL;
    GPid pid = 0;

    if (log == NULL)
        return cache_fail(log_path, error);
    environment = g_environ_setenv(environment, "OLLAMA_HOST", model->origin, TRUE);
    environment = g_environ_setenv(environment, "OLLAMA_NO_CLOUD", "1", TRUE);
    if (!g_spawn_async_with_pipes_and_fds(
            NULL, (const char *[]){program, "serve", NULL}, (const char *const *)environment,
            G_SPAWN_DEFAULT, leave_session, NULL, -1, fileno(log), fileno(log), &lifeline,
            &(int){LIFELINE_FD}, 1, &pid, NULL, NULL, NULL, &cause))
        return fail(error, ERROR_CONFIG, "Install Ollama again.", "could not start Ollama: %s",
                    cause->message);
    pid_text = g_strdup_printf("%d\n", pid);
    return g_file_set_contents(pid_path, pid_text, -1, NULL) || cache_fail(pid_path, error);
}

static gboolean
is_answering(const Model *model, const Caller *caller)
{
    g_autofree char *version = ollama_version(model, caller, NULL);

    return version != NULL;
}

static gboolean
wait_until_ready(const Model *model, const Caller *caller, int lifeline, const char *log_path,
                 GError **error)
{
    const gint64 deadline = deadline_after(START_TIMEOUT_SECONDS);

    while (!is_answering(model, caller)) {
        const gboolean has_died = poll(&(struct pollfd){lifeline, POLLIN, 0}, 1, 0) > 0;

        if (has_died || g_get_monotonic_time() > deadline) {
            fail(error, ERROR_PROVIDER_AWAY, NULL, "Ollama %s",
                 has_died ? "stopped as soon as it was started"
                          : "was started but does not answer");
            error_set_hint(error, "Its log says why: %s", log_path);
            return FALSE;
        }
        if (!cancel_sleep(caller->cancel, START_POLL_SECONDS, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean
start(const Model *model, const Caller *caller, const char *program, GError **error)
{
    g_autofree char *log_path = cache_path("ollama.log");
    int lifeline[2];
    gboolean is_running;

    event_send_progress(caller, "Starting Ollama", 0, 0);
    if (!g_unix_open_pipe(lifeline, FD_CLOEXEC, NULL))
        return fail(error, ERROR_FAILED, "Raise the limit on open files.",
                    "could not start Ollama");
    is_running = spawn(model, program, log_path, lifeline[1], error);
    close(lifeline[1]);
    is_running = is_running && wait_until_ready(model, caller, lifeline[0], log_path, error);
    close(lifeline[0]);
    return is_running;
}

gboolean
ollama_ensure_running(const Model *model, const Caller *caller, GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autofree char *version = ollama_version(model, caller, &cause);
    g_autofree char *program = NULL;
    g_autoptr(FILE) lock = NULL;

    if (version != NULL)
        return TRUE;
    if (!error_is(cause, ERROR_PROVIDER_AWAY) || !ollama_can_start_at(model))
        return fail_with(error, &cause);
    program = ollama_find_program(error);
    lock = program ? cache_lock("server", caller, error) : NULL;
    return lock != NULL && (is_answering(model, caller) || start(model, caller, program, error));
}
