/* model.h: which model answers, where it is, and one call to it. */
#pragma once

#include "base/settings.h"
#include "llm/http.h"
#include "llm/reply.h"
#include "llm/stream.h"

#define NO_SETTING SETTING_COUNT
#define SMALL_MODEL_PARAMETERS 3500000000

typedef struct Model Model;

typedef struct {
    const GPtrArray *messages; /* of Message; the first is the system's */
    const json_t *tools;       /* an array of {name, description, parameters}, or NULL */
    int max_tokens;            /* for servers where a small model could run on and on */
    gboolean wants_variety;    /* the most likely reply has been seen, and failed */
    TextWatcher watcher;
    void *watcher_data;
    gboolean ends_with_statement; /* what follows the first one is not wanted */
} ModelRequest;

/* A wire protocol. */
typedef struct {
    const char *path; /* under the base URL; {model} stands for the name */
    Framing framing;
    json_t *(*write_request)(const Model *model, const ModelRequest *request);
    gboolean (*read_message)(const Model *model, const char *message, Reply *reply, GError **error);
    gboolean signs_history;   /* its reasoning is valid only after the very same messages */
    gboolean ends_by_closing; /* it has no end marker after its finish reason */
} Protocol;

typedef struct {
    const char *name;
    const Protocol *protocol;
    const char *default_model;
    Setting key;
    Setting other_key; /* which never chooses the provider */
    Setting base_url_variable;
    const char *base_url;
    const char *version_path;        /* that the routes stand under; NULL where servers differ */
    const char *key_header;          /* NULL for a bearer token */
    const char *header;              /* that every request needs */
    const char *refuses_temperature; /* a pattern of its models' names */
    gboolean is_other_key_a_token;   /* and so a bearer token */
    gboolean prefers_other_key;      /* when both are set */
    gboolean is_key_optional;
    gboolean sdk_adds_version;     /* so its base URLs are written without that path */
    gboolean may_be_compatible;    /* at another address, it may offer only Chat Completions */
    gboolean has_deployments;      /* which stand in for models, as on Azure */
    gboolean wants_reasoning_back; /* on every turn, also an empty one */
    gboolean lists_some_models;    /* its list comes in pages, and leaves out aliases */
    gboolean sends_usage_unasked;
    gboolean is_ollama;
    /* Optional: makes the model ready, and learns what it can do. */
    gboolean (*prepare)(Model *model, const Caller *caller, GError **error);
    /* Says how things stand, changing nothing. */
    char *(*diagnose)(Model *model, const Caller *caller, GError **error);
} Provider;

/* Members of a request that it can do without, and that some servers reject. */
typedef enum {
    EXTRA_STREAM_OPTIONS = 1 << 0,
    EXTRA_TEMPERATURE = 1 << 1,
    EXTRA_CACHE_CONTROL = 1 << 2,
    EXTRA_CACHE_KEY = 1 << 3,
    EXTRA_INCLUDE = 1 << 4,
} Extra;

struct Model {
    const Provider *provider;
    const Protocol *protocol;
    char *name;     /* NULL leaves the choice to the server */
    char *base_url; /* may hold a password, so messages use `origin` */
    char *origin;
    char *api_version; /* Azure's, or NULL */
    GPtrArray *roots;  /* the ways to read the base URL that are left, likeliest first */
    gboolean has_changed_protocol;
    char *key;
    const char *key_variable;
    GStrv headers; /* with the key */
    gboolean is_key_withheld;
    Extra extras;
    double temperature; /* with EXTRA_TEMPERATURE */
    gboolean can_use_tools;
    gboolean is_small; /* under SMALL_MODEL_PARAMETERS, by its server or its name */
    size_t context_tokens;
    double timeout_seconds;
};

extern const Protocol ANTHROPIC_MESSAGES;
extern const Protocol CHAT_COMPLETIONS;
extern const Protocol GEMINI_CONTENT;
extern const Protocol OLLAMA_CHAT;
extern const Protocol OPENAI_RESPONSES;

/* Reads the settings and reaches nothing. One thread uses a model at a time. */
Model *model_new(const AskdbConfig *config, GError **error);
void model_free(Model *model);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Model, model_free)

/* Returns only a reply whose stream ended properly, trying again where that may help. */
Reply *model_call(Model *model, const Caller *caller, const ModelRequest *request, GError **error);

/* Sets "temperature" in @object, if the user gave one and the model takes it. */
static inline void
model_write_temperature(const Model *model, json_t *object)
{
    if (model->extras & EXTRA_TEMPERATURE)
        json_object_set_new(object, "temperature", json_real(model->temperature));
}
