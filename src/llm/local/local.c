/* local.c: decide what --model means for the local provider, and get it into Ollama. */
#include "llm/local/local.h"

#include "base/cache.h"
#include "base/text.h"
#include "llm/local/hub.h"
#include "llm/local/import.h"
#include "llm/local/ollama.h"
#include "llm/local/server.h"

#include <glib/gstdio.h>

#define DEFAULT_MODEL "Qwen/Qwen3-4B-GGUF:Q4_K_M"
#define FALLBACK_MODEL "HuggingFaceTB/SmolLM2-1.7B-Instruct"
/* Exists once the hub has refused the default model. */
#define FALLBACK_MARKER "default-model-refused"
#define NAME_CHARACTERS G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "._-"

typedef enum {
    ORIGIN_PULL,   /* Ollama fetches it */
    ORIGIN_HUB,    /* we fetch safetensors, and import them */
    ORIGIN_FOLDER, /* we import them */
} Origin;

typedef struct {
    Origin origin;
    char *given; /* what the user calls it */
    char *name;  /* what Ollama calls it */
} Wanted;

static void
wanted_clear(Wanted *wanted)
{
    g_free(wanted->given);
    g_free(wanted->name);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Wanted, wanted_clear)

static char *
imported_name(const char *path, const char *identity)
{
    g_autofree char *base = g_path_get_basename(path);
    g_autofree char *readable =
        g_strcanon(g_ascii_strdown(base, (gssize)MIN(strlen(base), 60)), NAME_CHARACTERS, '_');
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, identity, -1);

    return g_strdup_printf("askdb/%s%s:%.12s", g_ascii_isalnum(*readable) ? "" : "_", readable,
                           hash);
}

/* Changes when a file does, so that a retrained model is imported again. */
static char *
folder_identity(const char *folder)
{
    g_autoptr(GPtrArray) files = import_list_files(folder);
    GString *identity = g_string_new(folder);

    for (guint i = 0; i < files->len; i++) {
        g_autofree char *path = g_build_filename(folder, files->pdata[i], NULL);
        GStatBuf status = {0};

        g_stat(path, &status);
        g_string_append_printf(identity, " %s %ld %ld", path, status.st_size, status.st_mtime);
    }
    return g_string_free(identity, FALSE);
}

/* Whether @name is "owner/repository", up to any ":tag". */
static gboolean
is_repository(const char *name)
{
    const char *slash = name + strspn(name, NAME_CHARACTERS);

    return g_ascii_isalnum(*name) && *slash == '/' && g_ascii_isalnum(slash[1]) &&
           strchr(":", slash[1 + strspn(slash + 1, NAME_CHARACTERS)]) != NULL;
}

static gboolean
is_gguf_repository(const char *name)
{
    return is_repository(name) && text_contains_ignoring_case(name, "gguf");
}

static gboolean
identify(const char *given, Wanted *wanted, GError **error)
{
    wanted->given = g_strdup(given);
    if (g_file_test(given, G_FILE_TEST_IS_DIR)) {
        g_autofree char *folder = g_canonicalize_filename(given, NULL);
        g_autofree char *identity = folder_identity(folder);

        *wanted = (Wanted){ORIGIN_FOLDER, wanted->given, imported_name(folder, identity)};
    } else if (strchr("./~", *given) != NULL) {
        return fail(error, ERROR_CONFIG, "Give the folder that holds the model's files.",
                    "\"%s\" is not a folder", given);
    } else if (is_gguf_repository(given)) {
        g_autofree char *endpoint = hub_endpoint(error);
        g_autofree char *origin = endpoint ? http_origin(endpoint) : NULL;

        if (origin == NULL)
            return FALSE;
        wanted->name = g_strconcat(strstr(origin, "://") + strlen("://"), "/", given, NULL);
    } else if (is_repository(given) && strchr(given, ':') == NULL) {
        *wanted = (Wanted){ORIGIN_HUB, wanted->given, imported_name(given, given)};
    } else {
        wanted->name = g_strdup(given);
    }
    return TRUE;
}

static gboolean
pull(const Model *model, const Caller *caller, const Wanted *wanted, GError **error)
{
    static const char *const NETWORK_MARKERS[] = {
        "dial tcp", "timeout", "connection re", "EOF", "max retries", ": 5", ": 429", "tls:", NULL};
    const char *endpoint = g_getenv("HF_ENDPOINT");
    const gboolean is_plain_mirror = endpoint != NULL && g_str_has_prefix(endpoint, "http://") &&
                                     is_gguf_repository(wanted->given);
    g_autofree char *label = g_strdup_printf("Downloading %s", wanted->given);
    g_autofree char *name = g_strconcat(is_plain_mirror ? "http://" : "", wanted->name, NULL);
    g_autoptr(GError) cause = NULL;

    if (ollama_run_job(model, caller, "/api/pull",
                       json_pack("{ss sb}", "model", name, "insecure", is_plain_mirror), label,
                       &cause))
        return TRUE;
    if (!error_is(cause, ERROR_NOT_SERVED))
        return fail_with(error, &cause);
    if (text_contains_any(cause->message, NETWORK_MARKERS))
        return fail(error, ERROR_PROVIDER_AWAY,
                    "Check the network and run it again; the download resumes.",
                    "could not download %s: %s", wanted->given, cause->message);
    if (text_contains_any(cause->message, (const char *[]){"manifest", "model name", NULL}))
        return fail(error, ERROR_NOT_OFFERED,
                    "--model takes an Ollama name, a Hugging Face repository or a folder.",
                    "model \"%s\" is not offered: %s", wanted->given, cause->message);
    return fail(error, ERROR_NOT_SERVED, "Check the free disk space, and run it again.",
                "could not download %s: %s", wanted->given, cause->message);
}

static void
remove_folder(const char *folder)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);

    for (const char *name; listing != NULL && (name = g_dir_read_name(listing)) != NULL;) {
        g_autofree char *path = g_build_filename(folder, name, NULL);

        g_unlink(path);
    }
    g_rmdir(folder);
}

static gboolean
fetch_from_hub(const Model *model, const Caller *caller, const Wanted *wanted, GError **error)
{
    g_autofree char *downloads = cache_path("downloads");
    g_autofree char *folder = g_build_filename(downloads, wanted->given, NULL);
    g_autofree char *pooling = g_build_filename(folder, POOLING_FOLDER, NULL);

    if (!hub_download_model(caller, wanted->given, folder, error) ||
        !import_folder(model, caller, folder, wanted->name, error))
        return FALSE;
    /* Ollama has its own copy now. */
    remove_folder(pooling);
    remove_folder(folder);
    return TRUE;
}

static gboolean
fetch(const Model *model, const Caller *caller, const Wanted *wanted, GError **error)
{
    g_autofree char *notice = g_strdup_printf(
        "Setting up the local model %s. This happens once, and can take minutes.", wanted->given);

    event_send_text(caller, ASKDB_EVENT_NOTICE, notice);
    switch (wanted->origin) {
    case ORIGIN_HUB:
        return fetch_from_hub(model, caller, wanted, error);
    case ORIGIN_FOLDER:
        return import_folder(model, caller, wanted->given, wanted->name, error);
    default:
        return pull(model, caller, wanted, error);
    }
}

/* A name that Ollama already knows means that model, whatever else it could mean. */
static gboolean
find(Model *model, const Caller *caller, const Wanted *wanted, gboolean *is_found, GError **error)
{
    return ollama_adopt(model, caller, wanted->name, is_found, error) &&
           (*is_found || wanted->origin != ORIGIN_HUB ||
            ollama_adopt(model, caller, wanted->given, is_found, error));
}

static gboolean
obtain(Model *model, const Caller *caller, const char *given, GError **error)
{
    g_auto(Wanted) wanted = {0};
    g_autoptr(FILE) lock = NULL;
    gboolean is_found = FALSE;

    if (!identify(given, &wanted, error) || !find(model, caller, &wanted, &is_found, error))
        return FALSE;
    if (is_found)
        return TRUE;
    lock = cache_lock("model", caller, error);
    if (lock == NULL || !find(model, caller, &wanted, &is_found, error))
        return FALSE;
    if (!is_found &&
        !(fetch(model, caller, &wanted, error) && find(model, caller, &wanted, &is_found, error)))
        return FALSE;
    return is_found || fail(error, ERROR_NOT_SERVED, "Look in Ollama's log.",
                            "Ollama took model \"%s\" but does not list it", wanted.given);
}

static const char *
default_model(void)
{
    g_autofree char *marker = cache_path(FALLBACK_MARKER);

    return g_file_test(marker, G_FILE_TEST_EXISTS) ? FALLBACK_MODEL : DEFAULT_MODEL;
}

static gboolean
obtain_default(Model *model, const Caller *caller, GError **error)
{
    const char *given = default_model();
    g_autofree char *marker = cache_path(FALLBACK_MARKER);
    g_autofree char *notice = NULL;
    g_autoptr(GError) cause = NULL;

    if (obtain(model, caller, given, &cause))
        return TRUE;
    if (!g_str_equal(given, DEFAULT_MODEL) || !error_is(cause, ERROR_NOT_OFFERED))
        return fail_with(error, &cause);
    notice = g_strdup_printf("The hub refused " DEFAULT_MODEL ", so askdb uses " FALLBACK_MODEL
                             " from now on. That model is much weaker: read its SQL before you "
                             "trust an answer. To try the default again, delete %s.",
                             marker);
    event_send_text(caller, ASKDB_EVENT_NOTICE, notice);
    return (g_file_set_contents(marker, "", 0, NULL) || cache_fail(marker, error)) &&
           obtain(model, caller, FALLBACK_MODEL, error);
}

gboolean
local_prepare(Model *model, const Caller *caller, GError **error)
{
    return ollama_ensure_running(model, caller, error) &&
           (model->name ? obtain(model, caller, model->name, error)
                        : obtain_default(model, caller, error));
}

char *
local_diagnose(Model *model, const Caller *caller, GError **error)
{
    const gboolean is_fallback = !model->name && g_str_equal(default_model(), FALLBACK_MODEL);
    const char *remark =
        is_fallback ? ", a much weaker model than the default, which the hub refused" : "";
    g_auto(Wanted) wanted = {0};
    g_autoptr(GError) cause = NULL;
    g_autofree char *version = ollama_version(model, caller, &cause);
    g_autofree char *program = NULL;
    gboolean is_found = FALSE;

    if (!identify(model->name ? model->name : default_model(), &wanted, error))
        return NULL;
    if (version != NULL) {
        if (!find(model, caller, &wanted, &is_found, error))
            return NULL;
        return g_strdup_printf("Ollama %s at %s %s %s%s", version, model->origin,
                               is_found ? "has" : "will, at the first question, fetch",
                               wanted.given, remark);
    }
    if (!error_is(cause, ERROR_PROVIDER_AWAY) || !ollama_can_start_at(model)) {
        fail_with(error, &cause);
        return NULL;
    }
    program = ollama_find_program(error);
    return program ? g_strdup_printf("the first question will start %s, and use %s%s", program,
                                     wanted.given, remark)
                   : NULL;
}
