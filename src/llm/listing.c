#include "llm/listing.h"

#include "base/text.h"
#include "llm/faults.h"
#include "llm/route.h"

#define TIMEOUT_SECONDS 15
#define MAX_LISTED_MODELS 12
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
fetch(const Model *model, const Caller *caller, const char *path, json_t **body, GError **error)
{
    g_autofree char *url = model_url(model, path);
    g_auto(Exchange) exchange = {url, .headers = (const char *const *)model->headers,
                                 .timeout_seconds = TIMEOUT_SECONDS};

    if (!http_send(caller, &exchange, error))
        return FALSE;
    if (fault_is_about_access(&exchange))
        return fault_from_reply(model, &exchange, error);
    *body = exchange_succeeded(&exchange) ? json_loads(exchange.body->str, 0, NULL) : NULL;
    return TRUE;
}

/* Ollama lists a name with the tag that a request may leave out. */
static gboolean
is_model(const char *name, const char *wanted)
{
    return g_str_has_prefix(name, wanted) &&
           (name[strlen(wanted)] == '\0' || g_str_equal(name + strlen(wanted), ":latest"));
}

static int
compare_nearness(const void *first, const void *second, void *wanted)
{
    return (int)name_distance(*(const char *const *)first, wanted) -
           (int)name_distance(*(const char *const *)second, wanted);
}

/* A long list is mostly of models for speech and pictures, so the nearest names come first. */
static char *
join_nearest(GPtrArray *names, const char *wanted)
{
    if (wanted != NULL && names->len > MAX_LISTED_MODELS)
        g_ptr_array_sort_with_data(names, compare_nearness, (void *)wanted);
    g_ptr_array_set_size(names, (int)MIN(names->len, MAX_LISTED_MODELS));
    g_ptr_array_add(names, NULL);
    return g_strjoinv(", ", (char **)names->pdata);
}

static char *
find_in_list(const Model *model, const Caller *caller, const json_t *models, GError **error)
{
    const char *wanted = without_prefix(model->name);
    const char *found = NULL;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_autoptr(json_t) described = NULL;
    g_autofree char *others = NULL;

    for (size_t i = 0; i < json_array_size(models); i++) {
        const char *name = name_of(json_array_get(models, i));

        if (name != NULL && found == NULL && (wanted == NULL || is_model(name, wanted)))
            found = name;
        else if (name != NULL)
            g_ptr_array_add(names, (void *)name);
    }
    others = join_nearest(names, wanted);
    if (found == NULL && model->provider->lists_some_models &&
        !fetch(model, caller, "/models/{model}", &described, error))
        return NULL;
    if (found != NULL || name_of(described) != NULL)
        return g_strdup_printf("%s serves %s%s%s", model->origin, found ? found : wanted,
                               *others ? ", and also " : "", others);
    fail(error, ERROR_CONFIG, NULL, "%s does not list model \"%s\"", model->origin,
         wanted ? wanted : "");
    error_set_hint(error, "Choose one with --model, such as: %s.", others);
    return NULL;
}

char *
listing_diagnose(Model *model, const Caller *caller, GError **error)
{
    g_autoptr(json_t) body = NULL;
    const json_t *models;

    do {
        if (!fetch(model, caller, "/models", &body, error))
            return NULL;
    } while (body == NULL && route_try_next(model));
    if (model->provider->has_deployments)
        return g_strdup_printf("%s answers; it lists no deployments, so %s was not checked",
                               model->origin, model->name);
    models = json_object_get(body, json_object_get(body, "data") ? "data" : "models");
    if (json_array_size(models) == 0)
        return g_strdup_printf("%s answers but lists no models, so the model was not checked",
                               model->origin);
    return find_in_list(model, caller, models, error);
}
