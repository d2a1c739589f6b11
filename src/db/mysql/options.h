/* options.h: where and how to connect, from the URL, the option files and the environment. */
#pragma once

#include <glib.h>

typedef enum {
    TLS_DISABLED,
    TLS_PREFERRED,
    TLS_REQUIRED,
    TLS_VERIFY_CA,
    TLS_VERIFY_IDENTITY,
} TlsMode;

typedef struct {
    GHashTable *values; /* by option_key() of the client's own name */
    const char *host;   /* NULL when the socket is used */
    const char *socket;
    char *address; /* of the host, where it must not be looked up; or NULL */
    gboolean is_guest;
    unsigned port;
    char *place; /* for messages */
    TlsMode tls;
    double connect_seconds;
} MyOptions;

MyOptions *my_options_read(const char *text, GError **error);
void my_options_free(MyOptions *options);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MyOptions, my_options_free)

/* NULL when absent or empty. */
const char *my_option(const MyOptions *options, const char *key);

/* option_files.c: adds what the client's groups say in my.cnf and ~/.my.cnf. */
void my_read_option_files(GHashTable *values);
