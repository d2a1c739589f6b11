#include "llm/route.h"

#include "base/text.h"

#define DEPLOYMENTS "/deployments/"
#define COMMON_VERSION "/v1"

static gboolean
cut_suffix(char *text, const char *suffix)
{
    const gboolean has_suffix = g_str_has_suffix(text, suffix);

    if (has_suffix)
        text[strlen(text) - strlen(suffix)] = '\0';
    return has_suffix;
}

/* The base URL up to the end of its path. */
static char *
read_base(const Model *model)
{
    char *base = g_strndup(model->base_url, strcspn(model->base_url, "?#"));

    while (cut_suffix(base, "/"))
        ;
    return base;
}

static const char *
path_of(const char *url)
{
    const char *authority = strstr(url, "://") + strlen("://");

    return authority + strcspn(authority, "/?#");
}

/* Cuts a last segment such as /v1 or /v1beta. */
static gboolean
cut_version(char *base)
{
    char *last = strrchr(path_of(base), '/');
    const gboolean is_version = last != NULL && last[1] == 'v' && g_ascii_isdigit(last[2]);

    if (is_version)
        *last = '\0';
    return is_version;
}

static void
add_root(Model *model, const char *base, const char *path, const char *query)
{
    g_autofree char *root = g_strconcat(base, path, query, NULL);

    if (!g_ptr_array_find_with_equal_func(model->roots, root, g_str_equal, NULL))
        g_ptr_array_add(model->roots, g_steal_pointer(&root));
}

/* Azure's older form has the deployment in the path, and a dated version in the query. */
static gboolean
plan_deployment(Model *model, char *base, const char *given_query)
{
    char *deployment = strstr(path_of(base), DEPLOYMENTS);
    g_autofree char *version =
        g_uri_escape_string(model->api_version ? model->api_version : "", NULL, FALSE);
    g_autofree char *query = *given_query == '\0' && g_ascii_isdigit(*version)
                                 ? g_strconcat("?api-version=", version, NULL)
                                 : g_strdup(given_query);
    const gboolean is_chat = model->protocol == &CHAT_COMPLETIONS;

    if (deployment == NULL && strstr(query, "api-version=2") == NULL)
        return FALSE;
    if (is_chat && deployment != NULL)
        add_root(model, base, "", query);
    if (deployment != NULL)
        *deployment = '\0';
    cut_suffix(base, "/openai");
    if (is_chat && deployment == NULL)
        add_root(model, base, "/openai" DEPLOYMENTS "{model}", query);
    add_root(model, base, model->provider->version_path, "");
    return TRUE;
}

static void
plan(Model *model, const Protocol *protocol)
{
    const Provider *provider = model->provider;
    const char *version_path = provider->version_path ? provider->version_path : COMMON_VERSION;
    const char *rest = model->base_url + strcspn(model->base_url, "?#");
    g_autofree char *query = g_strndup(rest, strcspn(rest, "#"));
    g_autofree char *base = read_base(model);
    /* People paste the whole endpoint as often as its base. */
    const gboolean is_endpoint = cut_suffix(base, protocol->path);
    g_autofree char *stem = NULL;
    gboolean has_version;

    cut_suffix(base, CHAT_COMPLETIONS.path);
    stem = g_strdup(base);
    has_version = cut_version(stem);
    model->protocol = protocol;
    g_ptr_array_set_size(model->roots, 0);
    if (protocol == &OLLAMA_CHAT) {
        /* Ollama's own routes stand beside its /v1, not under it. */
        add_root(model, stem, "", query);
        return;
    }
    if (is_endpoint && *query != '\0')
        add_root(model, base, "", query);
    if (provider->has_deployments && !has_version && plan_deployment(model, base, query))
        return;
    if (is_endpoint || has_version || provider->version_path == NULL ||
        (*path_of(base) != '\0' && !provider->sdk_adds_version))
        add_root(model, base, "", query);
    if (g_str_has_prefix(version_path, "/openai/"))
        cut_suffix(stem, "/openai");
    add_root(model, stem, version_path, query);
    if (route_is_provider_s_own(model) || has_version)
        return;
    add_root(model, base, "", query);
    add_root(model, base, COMMON_VERSION, query);
}

void
route_start(Model *model)
{
    g_autofree char *base = read_base(model);
    const Protocol *protocol = model->provider->protocol;

    /* Whoever pastes the endpoint of OpenAI's other protocol means that one. */
    if (protocol == &OPENAI_RESPONSES && g_str_has_suffix(base, CHAT_COMPLETIONS.path))
        protocol = &CHAT_COMPLETIONS;
    else if (protocol == &CHAT_COMPLETIONS && g_str_has_suffix(base, OPENAI_RESPONSES.path))
        protocol = &OPENAI_RESPONSES;
    model->roots = g_ptr_array_new_with_free_func(g_free);
    plan(model, protocol);
}

gboolean
route_change_protocol(Model *model, const Protocol *protocol)
{
    if (model->has_changed_protocol || model->protocol == protocol)
        return FALSE;
    model->has_changed_protocol = TRUE;
    plan(model, protocol);
    return TRUE;
}

gboolean
route_is_missing(const Exchange *exchange)
{
    const char *path = path_of(exchange->url);
    g_autofree char *bare = g_strndup(path, strcspn(path, "?"));

    return exchange->status == 405 || exchange->status == 501 ||
           (exchange->status == 404 &&
            (strstr(exchange->body->str, bare) != NULL ||
             !text_contains_any(exchange->body->str,
                                (const char *[]){"model", "deployment", NULL})));
}

gboolean
route_try_next(Model *model)
{
    if (model->roots->len < 2)
        return FALSE;
    g_ptr_array_remove_index(model->roots, 0);
    return TRUE;
}

char *
model_url(const Model *model, const char *path)
{
    const char *root = model->roots->pdata[0];
    const size_t length = strcspn(root, "?");
    const char *name = model->name ? model->name : "";
    /* Gemini lists its models under this prefix. */
    g_autofree char *escaped = g_uri_escape_string(
        name + (g_str_has_prefix(name, "models/") ? strlen("models/") : 0), NULL, FALSE);
    g_autofree char *url = g_strdup_printf("%.*s%s%s", (int)length, root, path, root + length);

    if (root[length] != '\0' && strchr(path, '?') != NULL)
        url[length + strlen(path)] = '&';
    return text_fill(url, (const char *[]){"model", escaped, NULL});
}

gboolean
route_is_provider_s_own(const Model *model)
{
    return g_strcmp0(model->origin, model->provider->base_url) == 0;
}

void
route_replace_deployment(Model *model)
{
    for (guint i = 0; i < model->roots->len; i++) {
        char *root = model->roots->pdata[i];
        const char *found = strstr(path_of(root), DEPLOYMENTS);

        if (found != NULL) {
            const char *name = found + strlen(DEPLOYMENTS);

            model->roots->pdata[i] = g_strdup_printf("%.*s{model}%s", (int)(name - root), root,
                                                     name + strcspn(name, "/?"));
            g_free(root);
        }
    }
}

char *
route_deployment(const char *url)
{
    const char *found = strstr(path_of(url), DEPLOYMENTS);
    const char *name = found ? found + strlen(DEPLOYMENTS) : "";
    const size_t length = strcspn(name, "/?#");

    return length > 0 ? g_strndup(name, length) : NULL;
}
