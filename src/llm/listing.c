#include "llm/listing.h"

#include "llm/faults.h"
#include "llm/route.h"

#define TIMEOUT_SECONDS 15
#define MAX_LISTED_MODELS 20
#define GEMINI_PREFIX "models/"

static const char *
without_prefix(const char *name)
{
    return name && g_str_has_prefix(name, GEMINI_PREFIX) ? name + strlen(GEMINI_PREFIX) : name;
}

static const char *
name_of(const json_t *entry)
{
    const char *id = member_string(entry, "id");

    return without_prefix(id ? id : member_string(entry, "name"));
}

/* Leaves @body NULL for a server that has no such route. */
static gboolean
fetch(const Model *model, Http *http, const char *path, json_t **body, GError **error)
{
    g_autofree char *url = model_url(model, path);
    g_auto(Exchange) exchange = {url, .headers = (const char *const *)model->headers,
                                 .timeout_seconds = TIMEOUT_SECONDS};

    if (!http_send(http, &exchange, error))
        return FALSE;
    if (fault_is_about_access(&exchange))
        return fault_from_reply(model, &exchange, error);
    *body = exchange_succeeded(&exchange) ? json_loads(exchange.body->str, 0, NULL) : NULL;
    return TRUE;
}

static char *
find_in_list(const Model *model, Http *http, const json_t *models, GError **error)
{
    g_autoptr(GString) names = g_string_new(NULL);
    g_autoptr(json_t) described = NULL;

    for (size_t i = 0; i < json_array_size(models); i++) {
        const char *name = name_of(json_array_get(models, i));

        if (name != NULL && (model->name == NULL || g_str_equal(name, without_prefix(model->name))))
            return g_strdup_printf("%s serves %s", model->origin, name);
        if (name != NULL && i < MAX_LISTED_MODELS)
            g_string_append_printf(names, "%s%s", names->len > 0 ? ", " : "", name);
    }
    if (model->provider->lists_some_models &&
        !fetch(model, http, "/models/{model}", &described, error))
        return NULL;
    if (name_of(described) != NULL)
        return g_strdup_printf("%s serves %s", model->origin, model->name);
    fail(error, ERROR_CONFIG, NULL, "%s does not list model \"%s\"", model->origin,
         model->name ? model->name : "");
    error_set_hint(error, "Choose one with --model, such as: %s.", names->str);
    return NULL;
}

char *
listing_diagnose(Model *model, Http *http, GError **error)
{
    g_autoptr(json_t) body = NULL;
    const json_t *models;

    do {
        if (!fetch(model, http, "/models", &body, error))
            return NULL;
    } while (body == NULL && route_try_next(model));
    if (model->provider->has_deployments)
        return g_strdup_printf("%s answers; it lists no deployments, so %s was not checked",
                               model->origin, model->name);
    models = json_object_get(body, json_object_get(body, "data") ? "data" : "models");
    if (json_array_size(models) == 0)
        return g_strdup_printf("%s answers but lists no models, so the model was not checked",
                               model->origin);
    return find_in_list(model, http, models, error);
}
