/* reactor.h: one thread that moves the bytes of every HTTP transfer in the process. So questions
 * share their connections and the trusted certificates, and one that waits holds neither.
 *
 * The thread starts with the first transfer, and ends when there has been none for a while. */
#pragma once

#include <askdb.h>
#include <curl/curl.h>
#include <glib.h>

typedef struct Job Job;

/* @curl is the reactor's, and its other callbacks run there, until reactor_finish(). It watches
 * @cancel, so that a thousand callers need not each wake up to look. */
Job *reactor_start(CURL *curl, const AskdbCancel *cancel);
/* Puts what has come of the body in @bytes, after waiting for some until @deadline, if that is not
 * 0. Returns whether more may come. */
gboolean reactor_receive(Job *job, GString *bytes, gint64 deadline);
/* Stops the transfer if it still runs, and frees @job. */
CURLcode reactor_finish(Job *job);
