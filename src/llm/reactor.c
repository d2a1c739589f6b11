#include "llm/reactor.h"

#include "base/cancel.h"

#include <signal.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#define IDLE_SECONDS 60
#define MAX_KEPT_CONNECTIONS 256L
/* Past this, a transfer waits for its reader. */
#define MAX_UNREAD_BYTES 4000000
#define EVENTS_A_ROUND 64

/* The thread's own. */
typedef struct {
    CURLM *multi;
    int epoll;
    GPtrArray *fed; /* the jobs that got bytes in this round */
    gint64 timer;   /* when libcurl wants to be called, or 0 */
    gint64 next_look;
    GQueue running;
} Loop;

struct Job {
    CURL *curl;
    const AskdbCancel *cancel;
    pthread_cond_t has_news;
    GString *unread;
    CURLcode code;
    Loop *loop; /* once it is added */
    GList link; /* among the running */
    gboolean is_paused;
    gboolean is_queued;
    gboolean is_unwanted;
    gboolean is_done;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static GQueue attention = G_QUEUE_INIT; /* jobs to add, resume or remove */
static int bell = -1;                   /* wakes the thread; -1 while there is none */

static void
ask_attention(Job *job)
{
    if (job->is_queued || job->is_done)
        return;
    job->is_queued = TRUE;
    g_queue_push_tail(&attention, job);
    if (attention.length == 1)
        eventfd_write(bell, 1);
}

static size_t
take_bytes(const char *bytes, size_t size G_GNUC_UNUSED, size_t length, void *data)
{
    Job *job = data;

    pthread_mutex_lock(&lock);
    if (!g_ptr_array_find(job->loop->fed, job, NULL))
        g_ptr_array_add(job->loop->fed, job);
    job->is_paused = job->unread->len > MAX_UNREAD_BYTES;
    if (job->is_paused)
        length = CURL_WRITEFUNC_PAUSE;
    else
        g_string_append_len(job->unread, bytes, (gssize)length);
    pthread_mutex_unlock(&lock);
    return length;
}

static int
watch_socket(CURL *curl G_GNUC_UNUSED, curl_socket_t socket, int wanted, void *data,
             void *own G_GNUC_UNUSED)
{
    const Loop *loop = data;
    struct epoll_event event = {(wanted & CURL_POLL_IN ? EPOLLIN : 0) |
                                    (wanted & CURL_POLL_OUT ? EPOLLOUT : 0),
                                {.fd = socket}};

    if (wanted == CURL_POLL_REMOVE)
        epoll_ctl(loop->epoll, EPOLL_CTL_DEL, socket, NULL);
    else if (epoll_ctl(loop->epoll, EPOLL_CTL_ADD, socket, &event) != 0)
        epoll_ctl(loop->epoll, EPOLL_CTL_MOD, socket, &event);
    return 0;
}

static int
set_timer(CURLM *multi G_GNUC_UNUSED, long milliseconds, void *data)
{
    ((Loop *)data)->timer = milliseconds < 0 ? 0 : deadline_after((double)milliseconds / 1000);
    return 0;
}

static void
end_job(Loop *loop, Job *job, CURLcode code)
{
    if (job->loop != NULL) {
        curl_multi_remove_handle(loop->multi, job->curl);
        g_queue_unlink(&loop->running, &job->link);
        g_ptr_array_remove_fast(loop->fed, job);
    }
    pthread_mutex_lock(&lock);
    if (job->is_queued)
        g_queue_remove(&attention, job);
    job->code = code;
    job->is_done = TRUE;
    pthread_cond_signal(&job->has_news);
    pthread_mutex_unlock(&lock);
}

/* Returns whether there was a job that wanted it. */
static gboolean
attend(Loop *loop)
{
    gboolean is_unwanted = FALSE;
    Job *job;

    pthread_mutex_lock(&lock);
    job = g_queue_pop_head(&attention);
    if (job != NULL) {
        job->is_queued = FALSE;
        is_unwanted = job->is_unwanted;
    }
    pthread_mutex_unlock(&lock);
    if (job == NULL)
        return FALSE;
    if (is_unwanted) {
        end_job(loop, job, CURLE_ABORTED_BY_CALLBACK);
    } else if (job->loop != NULL) {
        curl_easy_pause(job->curl, CURLPAUSE_CONT);
    } else {
        job->loop = loop;
        job->link.data = job;
        g_queue_push_tail_link(&loop->running, &job->link);
        curl_multi_add_handle(loop->multi, job->curl);
    }
    return TRUE;
}

static void
collect_finished(Loop *loop)
{
    int queued;

    for (const CURLMsg *message; (message = curl_multi_info_read(loop->multi, &queued)) != NULL;) {
        char *job = NULL;

        curl_easy_getinfo(message->easy_handle, CURLINFO_PRIVATE, &job);
        end_job(loop, (Job *)job, message->data.result);
    }
}

static void
end_cancelled(Loop *loop)
{
    for (GList *link = loop->running.head; link != NULL;) {
        Job *job = link->data;

        link = link->next;
        if (askdb_cancel_is_requested(job->cancel))
            end_job(loop, job, CURLE_ABORTED_BY_CALLBACK);
    }
    loop->next_look = deadline_after(CANCEL_POLL_MS / 1000.0);
}

static int
milliseconds_to_wait(const Loop *loop)
{
    gint64 wake = loop->running.length > 0 ? loop->next_look : deadline_after(IDLE_SECONDS);

    if (loop->timer > 0)
        wake = MIN(wake, loop->timer);
    wake -= g_get_monotonic_time();
    return (int)((MAX(wake, 0) + 999) / 1000);
}

/* Returns whether anything happened. */
static gboolean
take_round(Loop *loop, int own_bell)
{
    struct epoll_event events[EVENTS_A_ROUND];
    const gboolean was_busy = loop->running.length > 0 || loop->timer > 0;
    const int count = epoll_wait(loop->epoll, events, EVENTS_A_ROUND, milliseconds_to_wait(loop));
    eventfd_t rings;
    int running;

    for (int i = 0; i < count; i++) {
        if (events[i].data.fd == own_bell)
            eventfd_read(own_bell, &rings);
        else
            curl_multi_socket_action(loop->multi, events[i].data.fd, 0, &running);
    }
    collect_finished(loop);
    while (attend(loop))
        continue;
    if (loop->timer > 0 && loop->timer <= g_get_monotonic_time()) {
        loop->timer = 0;
        curl_multi_socket_action(loop->multi, CURL_SOCKET_TIMEOUT, 0, &running);
        collect_finished(loop);
    }
    if (loop->next_look <= g_get_monotonic_time())
        end_cancelled(loop);
    /* Only now, so that a reader hears of its last bytes and of their end at once. */
    while (loop->fed->len > 0)
        pthread_cond_signal(&((Job *)g_ptr_array_steal_index_fast(loop->fed, 0))->has_news);
    return was_busy || count != 0 || loop->running.length > 0;
}

static gboolean
retire(void)
{
    gboolean may_retire;

    pthread_mutex_lock(&lock);
    may_retire = attention.length == 0;
    if (may_retire) {
        close(bell);
        bell = -1;
    }
    pthread_mutex_unlock(&lock);
    return may_retire;
}

static void *
live(void *data G_GNUC_UNUSED)
{
    Loop loop = {curl_multi_init(), epoll_create1(EPOLL_CLOEXEC), g_ptr_array_new()};
    int own_bell;

    pthread_mutex_lock(&lock);
    own_bell = bell;
    pthread_mutex_unlock(&lock);
    epoll_ctl(loop.epoll, EPOLL_CTL_ADD, own_bell,
              &(struct epoll_event){EPOLLIN, {.fd = own_bell}});
    curl_multi_setopt(loop.multi, CURLMOPT_SOCKETFUNCTION, watch_socket);
    curl_multi_setopt(loop.multi, CURLMOPT_SOCKETDATA, &loop);
    curl_multi_setopt(loop.multi, CURLMOPT_TIMERFUNCTION, set_timer);
    curl_multi_setopt(loop.multi, CURLMOPT_TIMERDATA, &loop);
    curl_multi_setopt(loop.multi, CURLMOPT_MAXCONNECTS, MAX_KEPT_CONNECTIONS);
    while (take_round(&loop, own_bell) || !retire())
        continue;
    curl_multi_cleanup(loop.multi);
    close(loop.epoll);
    g_ptr_array_unref(loop.fed);
    return NULL;
}

/* It takes no signal, which must interrupt the program's own waits. */
static gboolean
start_thread(void)
{
    sigset_t all;
    sigset_t before;
    pthread_t thread;

    bell = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    if (bell >= 0 && pthread_create(&thread, NULL, live, NULL) == 0) {
        pthread_detach(thread);
    } else if (bell >= 0) {
        close(bell);
        bell = -1;
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return bell >= 0;
}

/* A forked child has no such thread. */
static void
forget_thread(void)
{
    pthread_mutex_init(&lock, NULL);
    g_queue_init(&attention);
    bell = -1;
}

static void
prepare_for_fork(void)
{
    pthread_atfork(NULL, NULL, forget_thread);
}

Job *
reactor_start(CURL *curl, const AskdbCancel *cancel)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    Job *job = g_new(Job, 1);

    pthread_once(&once, prepare_for_fork);
    *job = (Job){curl, cancel, PTHREAD_COND_INITIALIZER, g_string_new(NULL), CURLE_FAILED_INIT};
    curl_easy_setopt(curl, CURLOPT_PRIVATE, job);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, take_bytes);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, job);
    /* Otherwise stopping a transfer waits for its name look-up, and so would all the others. */
    curl_easy_setopt(curl, CURLOPT_QUICK_EXIT, 1L);
    pthread_mutex_lock(&lock);
    job->is_done = bell < 0 && !start_thread();
    ask_attention(job);
    pthread_mutex_unlock(&lock);
    return job;
}

gboolean
reactor_receive(Job *job, GString *bytes, gint64 deadline)
{
    GString emptied = *g_string_truncate(bytes, 0);
    gboolean is_done;

    pthread_mutex_lock(&lock);
    if (job->unread->len == 0 && !job->is_done && deadline == 0)
        pthread_cond_wait(&job->has_news, &lock);
    else if (job->unread->len == 0 && !job->is_done)
        wait_until(&job->has_news, &lock, deadline);
    *bytes = *job->unread;
    *job->unread = emptied;
    if (job->is_paused)
        ask_attention(job);
    job->is_paused = FALSE;
    is_done = job->is_done;
    pthread_mutex_unlock(&lock);
    return !is_done;
}

CURLcode
reactor_finish(Job *job)
{
    CURLcode code;

    pthread_mutex_lock(&lock);
    job->is_unwanted = TRUE;
    ask_attention(job);
    while (!job->is_done)
        pthread_cond_wait(&job->has_news, &lock);
    code = job->code;
    pthread_mutex_unlock(&lock);
    pthread_cond_destroy(&job->has_news);
    g_string_free(job->unread, TRUE);
    g_free(job);
    return code;
}
