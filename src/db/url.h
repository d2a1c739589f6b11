/* url.h: the parts of a database server's URL, as people paste it.
 *
 * GUri is not used, because passwords come with #, @, / and % unescaped. */
#pragma once

#include <glib.h>

/* The server adds these options to the URL of a guest, who is someone other than its operator. An
 * engine then connects only to the given addresses, takes nothing from this process's variables,
 * files or account, and refuses options that name another place or a key. */
#define URL_GUEST "askdb_guest"
#define URL_ADDRESSES "askdb_addresses"

typedef struct {
    char *name; /* as written */
    char *value;
} UrlOption;

/* Parts are percent-decoded, and NULL when absent or empty. */
typedef struct {
    char *scheme; /* in lower case, without "jdbc:" or "+driver" */
    char *driver; /* what followed "+" */
    char *user;
    char *password;
    char *host; /* without brackets; several are joined by commas */
    char *port; /* digits; with several hosts, one for each, which may be empty */
    char *database;
    char *guest;     /* tells one guest from another */
    char *addresses; /* numeric, one for each host */
    GArray *options; /* of UrlOption, other than those above */
} Url;

/* NULL for text that is no URL. */
char *url_scheme(const char *text);

/* No error quotes any of @text, since a mistyped URL has its password anywhere. */
Url *url_parse(const char *text, GError **error);
void url_free(Url *url);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Url, url_free)
/* Text that url_parse() reads back as @url, whose hosts must be plain names or addresses. */
char *url_format(const Url *url);

/* The value of URL_GUEST, or NULL. */
char *url_guest(const char *text);

/* The file of a sqlite: URL or a bare path. @options, unless NULL, gets what follows its "?". */
char *url_file_path(const char *text, const char **options);

/* In lower case and without - or _, so that ssl-ca, ssl_ca and sslCa are one option. */
char *option_key(const char *name);
/* For an option that a guest may not use. Returns FALSE. */
gboolean option_refuse(const UrlOption *option, GError **error);
