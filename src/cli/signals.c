#include "cli/signals.h"

#include <signal.h>
#include <time.h>
#include <unistd.h>

/* Ctrl-C again after this long means that the first one was not enough. */
#define INSIST_SECONDS 2
/* For the server to confirm, after a signal to exit. */
#define GRACE_SECONDS 5

/* Never freed, since a signal can come at any time. */
static AskdbCancel *interruption;
static volatile sig_atomic_t exit_signal;

static void
interrupt(int signal_number G_GNUC_UNUSED)
{
    static time_t first;

    if (!askdb_cancel_is_requested(interruption))
        first = time(NULL);
    else if (time(NULL) - first >= INSIST_SECONDS)
        _exit(EXIT_INTERRUPTED);
    askdb_cancel_request(interruption);
}

static void
terminate(int signal_number)
{
    if (exit_signal == 0)
        alarm(GRACE_SECONDS);
    exit_signal = signal_number;
    askdb_cancel_request(interruption);
}

/* Without SA_RESTART, so that a wait for input ends too. */
static void
handle(int signal_number, void (*handler)(int))
{
    sigaction(signal_number, &(struct sigaction){.sa_handler = handler}, NULL);
}

AskdbCancel *
signals_catch(void)
{
    struct sigaction hangup;

    interruption = askdb_cancel_new();
    handle(SIGINT, interrupt);
    handle(SIGTERM, terminate);
    handle(SIGPIPE, SIG_IGN);
    /* A write past "ulimit -f" then fails as on a full disk. */
    handle(SIGXFSZ, SIG_IGN);
    /* As under nohup. */
    if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN)
        handle(SIGHUP, terminate);
    return interruption;
}

void
signals_stop_gently(void)
{
    handle(SIGTERM, interrupt);
}

gboolean
signals_want_exit(void)
{
    return exit_signal != 0;
}

void
signals_pass_on(void)
{
    if (exit_signal != 0) {
        handle(exit_signal, SIG_DFL);
        (void)raise(exit_signal);
    }
}
