/* http.h: one HTTP exchange that can be cancelled, over libcurl. Connections stay open between
 * exchanges, for any caller to use. */
#pragma once

#include "base/event.h"
#include "base/file.h"

typedef struct Exchange Exchange;
struct Exchange {
    const char *url;
    const char *bearer;         /* optional */
    const char *const *headers; /* optional */
    const char *json;           /* POST this, */
    FILE *upload;               /* or this, */
    gint64 upload_size;
    gboolean is_head;       /* or HEAD; otherwise GET */
    gboolean is_download;   /* follows redirects, and gives up when no bytes come */
    double timeout_seconds; /* 0 for none */
    const char *progress;   /* reported with the bytes uploaded */
    /* Takes a successful reply's body as it comes. Any other body goes to `body`. */
    gboolean (*on_body)(Exchange *exchange, const char *bytes, size_t size, GError **error);
    void *data;

    long status;
    GHashTable *reply_headers; /* by lower-case name */
    GString *body;
    gboolean is_complete;  /* set by on_body: whatever follows does not matter */
    gboolean is_timed_out; /* another try would cost as long again */
};

void exchange_clear(Exchange *exchange);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Exchange, exchange_clear)
gboolean exchange_succeeded(const Exchange *exchange);
const char *exchange_header(const Exchange *exchange, const char *name);

/* TRUE when a whole reply came, whatever its status. */
gboolean http_send(const Caller *caller, Exchange *exchange, GError **error);
/* Scheme, host and port: all of a URL that is sure to hold no secret. */
char *http_origin(const char *url);
gboolean http_is_loopback(const char *url);
/* The wait that a reply asks for, in seconds, or a negative number. */
double http_retry_after(const Exchange *exchange);
