#include "cli/status.h"

#include "cli/terminal.h"

#include <pthread.h>

#define FRAME_NANOSECONDS 100000000
#define BAR_CELLS 20
#define MIN_LOGGED_BYTES 10000000

static struct {
    pthread_mutex_t lock;
    pthread_cond_t hidden;
    pthread_t painter;
    gboolean is_shown;
    char label[200];
    gint64 since;
    gint64 done;
    gint64 total;
} status = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER};

static void
append_amount(GString *line)
{
    g_autofree char *done = g_format_size((guint64)status.done);
    g_autofree char *total = g_format_size((guint64)status.total);

    g_string_append(line, " [");
    for (int cell = 0; cell < BAR_CELLS; cell++)
        g_string_append_c(line, cell < status.done * BAR_CELLS / status.total ? '#' : '.');
    g_string_append_printf(line, "] %d%% %s / %s", (int)(status.done * 100 / status.total), done,
                           total);
}

static void
paint(guint frame)
{
    static const char *const SPINNER[] = {"⠋", "⠙", "⠹", "⠸", "⠼", "⠴", "⠦", "⠧", "⠇", "⠏"};
    const gint64 seconds = (g_get_monotonic_time() - status.since) / G_USEC_PER_SEC;
    g_autoptr(GString) line = g_string_new(NULL);

    /* With wrapping off, a long line stays one line and can be erased. */
    g_string_printf(line, "\r\033[K\033[?7l%s ", SPINNER[frame % G_N_ELEMENTS(SPINNER)]);
    append_inert(line, status.label, FALSE);
    if (status.total > 0)
        append_amount(line);
    else if (seconds > 0)
        g_string_append_printf(line, " (%d s)", (int)seconds);
    write_raw(ERR, g_string_append(line, "\033[?7h")->str);
}

static void *
keep_painting(void *data G_GNUC_UNUSED)
{
    guint frame = 0;

    pthread_mutex_lock(&status.lock);
    /* It waits before the first frame, so that quick work does not flicker. */
    while (status.is_shown) {
        const gint64 wake = g_get_real_time() * 1000 + FRAME_NANOSECONDS;

        pthread_cond_timedwait(&status.hidden, &status.lock,
                               &(struct timespec){wake / 1000000000, wake % 1000000000});
        if (status.is_shown)
            paint(frame++);
    }
    pthread_mutex_unlock(&status.lock);
    if (frame > 0)
        write_raw(ERR, "\r\033[K");
    return NULL;
}

static void
log_tenth(gboolean is_new, gint64 done_before)
{
    g_autoptr(GString) line = g_string_new(status.label);

    if (status.total < MIN_LOGGED_BYTES ||
        (!is_new && status.done * 10 / status.total == done_before * 10 / status.total))
        return;
    append_amount(line);
    say(ERR, STYLE_PLAIN, line->str, "\n");
}

void
status_show(const char *text, gint64 done, gint64 total)
{
    gboolean is_new;
    gint64 done_before;

    pthread_mutex_lock(&status.lock);
    is_new = strncmp(status.label, text, sizeof status.label - 1) != 0;
    done_before = status.done;
    if (is_new || !status.is_shown)
        status.since = g_get_monotonic_time();
    g_strlcpy(status.label, text, sizeof status.label);
    status.total = CLAMP(total, 0, G_MAXINT64 / 100);
    status.done = CLAMP(done, 0, status.total);
    if (!terminal_is_live(ERR))
        log_tenth(is_new, done_before);
    else if (!status.is_shown)
        status.is_shown = pthread_create(&status.painter, NULL, keep_painting, NULL) == 0;
    pthread_mutex_unlock(&status.lock);
}

void
status_hide(void)
{
    gboolean was_shown;

    pthread_mutex_lock(&status.lock);
    was_shown = status.is_shown;
    status.is_shown = FALSE;
    pthread_cond_signal(&status.hidden);
    pthread_mutex_unlock(&status.lock);
    if (was_shown)
        pthread_join(status.painter, NULL);
}
