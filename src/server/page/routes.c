/* routes.c: the web page and the page at /docs, from files that are built into the program. */
#include "server/routes.h"

#include "server/page/pack.h"

/* With Trusted Types, the browser itself refuses any string that is given to it as markup. */
#define CONTENT_POLICY                                                                             \
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "                \
    "img-src 'self' data:; font-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors " \
    "'none'; "                                                                                     \
    "require-trusted-types-for 'script'; trusted-types 'none'"
#define HTML "text/html; charset=utf-8"
#define ASK_AGAIN "no-cache"
#define KEEP_FOREVER "public, max-age=31536000, immutable"

extern const char embedded_docs_page[];
extern const char embedded_docs_script[];
extern const char embedded_docs_style[];
extern const char embedded_missing_page[];
extern const char embedded_page_openapi[];

static void
add_policies(Request *request, const char *caching)
{
    respond_header(request, "Content-Security-Policy", CONTENT_POLICY);
    respond_header(request, "Referrer-Policy", "no-referrer");
    respond_header(request, "Cache-Control", caching);
}

static void
respond_file(Request *request, const char *type, const char *text)
{
    add_policies(request, ASK_AGAIN);
    respond_bytes(request, HTTP_OK, type, g_bytes_new_static(text, strlen(text)));
}

static void
respond_packed(Request *request, const PackedFile *file)
{
    const char *accepted = request_header(request, "accept-encoding");
    const gboolean takes_gzip =
        accepted != NULL && g_regex_match_simple("\\bgzip\\b(?!\\s*;\\s*q=0(\\.0*)?\\s*(,|$))",
                                                 accepted, G_REGEX_CASELESS, 0);

    add_policies(request, file->is_immutable ? KEEP_FOREVER : ASK_AGAIN);
    respond_header(request, "Vary", "Accept-Encoding");
    if (takes_gzip)
        respond_header(request, "Content-Encoding", "gzip");
    respond_bytes(request, HTTP_OK, file->type,
                  takes_gzip ? g_bytes_new_static(file->gzip, file->gzip_size)
                             : pack_inflate(file));
}

static void
get_home(Request *request)
{
    PackedFile file;

    if (pack_find("index.html", &file))
        respond_packed(request, &file);
    else
        respond_file(request, HTML, embedded_missing_page);
}

static void
get_asset(Request *request)
{
    g_autofree char *path = g_strconcat("assets/", request_text(request, "name"), NULL);
    PackedFile file;

    if (pack_find(path, &file))
        respond_packed(request, &file);
    else
        respond_problem(request, HTTP_NOT_FOUND, "not_found",
                        "Reload the page: askdb may have been updated.",
                        "the web page has no such file");
}

static void
get_docs(Request *request)
{
    respond_file(request, HTML, embedded_docs_page);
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
                      {"getConversationPage", get_home},
                      {"getAsset", get_asset},
                      {"getDocs", get_docs},
                      {"getDocsScript", get_script},
                      {"getDocsStyle", get_style},
                      {0}},
};
