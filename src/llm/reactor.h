/* reactor.h: one thread that moves the bytes of every HTTP transfer in the process. So questions
 * share their connections and the trusted certificates, and one that waits holds neither.
 *
 * The thread starts with the first transfer, and ends when there has been none for a while. */
#pragma once

#include <curl/curl.h>
#include <glib.h>

typedef struct Job Job;

/* @curl is the reactor's, and its other callbacks run there, until reactor_finish(). */
Job *reactor_start(CURL *curl);
/* Puts what has come of the body in @bytes, after waiting up to @milliseconds for some. Returns
 * whether more may come. */
gboolean reactor_receive(Job *job, GString *bytes, int milliseconds);
/* Stops the transfer if it still runs, and frees @job. */
CURLcode reactor_finish(Job *job);
