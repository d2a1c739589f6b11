/* url.h: the parts of a database server's URL, as people paste it.
 *
 * GUri is not used, because passwords come with #, @, / and % unescaped. */
#pragma once

#include <glib.h>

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
    GArray *options; /* of UrlOption, other than user and password */
} Url;

/* NULL for text that is no URL. */
char *url_scheme(const char *text);

/* No error quotes any of @text, since a mistyped URL has its password anywhere. */
Url *url_parse(const char *text, GError **error);
void url_free(Url *url);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Url, url_free)
