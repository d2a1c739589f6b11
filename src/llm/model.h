/* model.h: which model answers, where it is, and one call to it. */
#pragma once

#include "base/settings.h"
#include "llm/http.h"
#include "llm/reply.h"
#include "llm/stream.h"

typedef struct Model Model;

typedef struct {
    const GPtrArray *messages; /* of Message */
    const json_t *tools;       /* an array of {name, description, parameters}, or NULL */
    int max_tokens;            /* for servers where a small model could run on and on */
    gboolean wants_variety;    /* the most likely reply has been seen, and failed */
    TextWatcher watcher;
    void *watcher_data;
} ModelRequest;

/* A wire protocol. */
typedef struct {
    const char *path; /* under the base URL */
    Framing framing;
    json_t *(*write_request)(const Model *model, const ModelRequest *request);
    gboolean (*read_message)(const Model *model, const char *message, Reply *reply, GError **error);
} Protocol;

typedef struct {
    const char *name;
    const Protocol *protocol; /* NULL for one that this version cannot speak */
    const char *base_url;
    const char *default_model;
    Setting key;                   /* SETTING_COUNT when it takes none */
    gboolean wants_reasoning_back; /* on every turn, also an empty one */
    /* Optional: makes the model ready, and learns what it can do. */
    gboolean (*prepare)(Model *model, Http *http, GError **error);
    /* Says how things stand, changing nothing. */
    char *(*diagnose)(Model *model, Http *http, GError **error);
} Provider;

struct Model {
    const Provider *provider;
    const Protocol *protocol;
    char *name;     /* NULL leaves the choice to the server */
    char *base_url; /* may hold a password, so messages use `origin` */
    char *origin;
    char *key;
    const char *key_variable;
    gboolean is_key_withheld;
    gboolean omits_stream_options;
    gboolean can_use_tools;
    size_t context_tokens;
    double timeout_seconds;
};

extern const Protocol CHAT_COMPLETIONS;
extern const Protocol OLLAMA_CHAT;

/* Reads the settings and reaches nothing. One thread uses a model at a time. */
Model *model_new(const AskdbConfig *config, GError **error);
void model_free(Model *model);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Model, model_free)
/* @path goes before the base URL's query, if it has one. */
char *model_url(const Model *model, const char *path);

/* Returns only a reply whose stream ended properly, trying again where that may help. */
Reply *model_call(Model *model, Http *http, const ModelRequest *request, GError **error);
