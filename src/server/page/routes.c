/* routes.c: the page at /docs, from files that are built into the program. */
#include "server/routes.h"

/* With Trusted Types, the browser itself refuses any string that is given to it as markup. */
#define CONTENT_POLICY                                                                             \
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; " \
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "                                \
    "require-trusted-types-for 'script'; trusted-types 'none'"

extern const char embedded_docs_page[];
extern const char embedded_docs_script[];
extern const char embedded_docs_style[];
extern const char embedded_page_openapi[];

static void
respond_file(Request *request, const char *type, const char *text)
{
    respond_header(request, "Content-Security-Policy", CONTENT_POLICY);
    respond_header(request, "Referrer-Policy", "no-referrer");
    respond_header(request, "Cache-Control", "no-cache");
    respond_bytes(request, HTTP_OK, type, g_bytes_new_static(text, strlen(text)));
}

static void
get_home(Request *request)
{
    respond_header(request, "Location", "/docs");
    respond_empty(request, HTTP_FOUND);
}

static void
get_docs(Request *request)
{
    respond_file(request, "text/html; charset=utf-8", embedded_docs_page);
}

static void
get_script(Request *request)
{
    respond_file(request, "text/javascript; charset=utf-8", embedded_docs_script);
}

static void
get_style(Request *request)
{
    respond_file(request, "text/css; charset=utf-8", embedded_docs_style);
}

const RouteSet PAGE_ROUTES = {
    embedded_page_openapi,
    (const Handler[]){{"getHome", get_home},
                      {"getDocs", get_docs},
                      {"getDocsScript", get_script},
                      {"getDocsStyle", get_style},
                      {0}},
};
