#include "llm/local/hub.h"

#include "base/cache.h"
#include "base/cancel.h"
#include "base/json.h"
#include "base/text.h"

#include <glib/gstdio.h>

#define DEFAULT_ENDPOINT "https://huggingface.co"
#define WEIGHTS "model.safetensors"
#define WEIGHTS_INDEX WEIGHTS ".index.json"
/* Tries in a row that bring no new bytes. */
#define MAX_FRUITLESS_TRIES 3
#define RETRY_WAIT_SECONDS 0.5

typedef struct {
    const Caller *caller;
    const char *endpoint;
    const char *repository;
    const char *folder;
} Source;

typedef struct {
    const Caller *caller;
    const char *label;
    const char *part_path;
    const char *tag_path; /* holds the ETag of the partial file's version */
    FILE *part;
    gint64 done;
    gint64 total;
    gint64 next_report;
} Download;

char *
hub_endpoint(GError **error)
{
    const char *given = g_getenv("HF_ENDPOINT");
    g_autofree char *endpoint = g_strdup(text_is_empty(given) ? DEFAULT_ENDPOINT : given);
    g_autofree char *origin = http_origin(endpoint);

    if (origin == NULL) {
        fail(error, ERROR_CONFIG, "Give the mirror's address, or unset it.",
             "HF_ENDPOINT is not an http or https URL");
        return NULL;
    }
    if (g_str_has_suffix(endpoint, "/"))
        endpoint[strlen(endpoint) - 1] = '\0';
    return g_steal_pointer(&endpoint);
}

static gint64
size_of(const char *path)
{
    GStatBuf status;

    return g_stat(path, &status) == 0 ? status.st_size : 0;
}

/* Anything but 206 is the whole file, whatever was asked for. */
static gboolean
open_part(Download *download, const Exchange *exchange, GError **error)
{
    const char *length = exchange_header(exchange, "content-length");
    const char *tag = exchange_header(exchange, "etag");

    download->part = fopen(download->part_path, exchange->status == 206 ? "abe" : "wbe");
    download->done = size_of(download->part_path);
    download->total = length ? download->done + g_ascii_strtoll(length, NULL, 10) : 0;
    return (download->part != NULL &&
            g_file_set_contents(download->tag_path, tag ? tag : "", -1, NULL)) ||
           cache_fail(download->part_path, error);
}

static gboolean
take_bytes(Exchange *exchange, const char *bytes, size_t size, GError **error)
{
    Download *download = exchange->data;

    if (download->part == NULL && !open_part(download, exchange, error))
        return FALSE;
    if (fwrite(bytes, 1, size, download->part) != size)
        return cache_fail(download->part_path, error);
    download->done += (gint64)size;
    if (g_get_monotonic_time() >= download->next_report || download->done == download->total) {
        event_send_progress(download->caller, download->label, download->done, download->total);
        download->next_report = deadline_after(PROGRESS_INTERVAL_SECONDS);
    }
    return TRUE;
}

static gboolean
check_status(const Source *source, const char *file, long status, GError **error)
{
    if (status / 100 == 2)
        return TRUE;
    if (status == 401 || status == 403 || status == 404)
        return fail(error, ERROR_NOT_OFFERED,
                    "Check the name; a gated model needs HF_TOKEN. For a model of Ollama's "
                    "library, add its tag, as in user/model:latest.",
                    "the hub does not offer %s of \"%s\" (HTTP %ld)", file, source->repository,
                    status);
    return fail(error, ERROR_PROVIDER_AWAY, "Try again later.", "the hub answered HTTP %ld",
                status);
}

static gboolean
fetch_rest(const Source *source, const char *file, Download *download, GError **error)
{
    g_autofree char *url =
        g_strdup_printf("%s/%s/resolve/main/%s", source->endpoint, source->repository, file);
    const gint64 offset = size_of(download->part_path);
    const char *token = g_getenv("HF_TOKEN");
    g_autofree char *range = g_strdup_printf("Range: bytes=%" G_GINT64_FORMAT "-", offset);
    g_autofree char *tag = NULL;
    g_autofree char *condition = NULL;
    const char *headers[3] = {NULL};
    g_auto(Exchange) exchange = {url,
                                 text_is_empty(token) ? NULL : token,
                                 headers,
                                 .is_download = TRUE,
                                 .on_body = take_bytes,
                                 .data = download};
    gboolean is_fetched;

    if (offset > 0)
        headers[0] = range;
    /* So that the rest of a newer file is never joined to the start of an older one. */
    if (g_file_get_contents(download->tag_path, &tag, NULL, NULL) && *tag != '\0')
        headers[1] = condition = g_strconcat("If-Range: ", tag, NULL);
    is_fetched = http_send(source->caller, &exchange, error);
    if (download->part != NULL && fclose(g_steal_pointer(&download->part)) != 0 && is_fetched)
        return cache_fail(download->part_path, error);
    if (exchange.status == 416)
        g_unlink(download->part_path);
    return is_fetched && check_status(source, file, exchange.status, error);
}

static gboolean
fetch(const Source *source, const char *file, GError **error)
{
    g_autofree char *path = g_build_filename(source->folder, file, NULL);
    g_autofree char *part_path = g_strconcat(path, ".part", NULL);
    g_autofree char *tag_path = g_strconcat(path, ".etag", NULL);
    g_autofree char *label = g_strdup_printf("Downloading %s", file);
    Download download = {source->caller, label, part_path, tag_path};
    gint64 furthest = size_of(part_path);

    if (g_file_test(path, G_FILE_TEST_EXISTS))
        return TRUE;
    for (int fruitless = 0;;) {
        g_autoptr(GError) cause = NULL;

        if (fetch_rest(source, file, &download, &cause))
            return g_rename(part_path, path) == 0 || cache_fail(path, error);
        fruitless = size_of(part_path) > furthest ? 0 : fruitless + 1;
        furthest = MAX(furthest, size_of(part_path));
        if (!error_is(cause, ERROR_PROVIDER_AWAY))
            return fail_with(error, &cause);
        if (fruitless == MAX_FRUITLESS_TRIES) {
            g_prefix_error(&cause, "could not download %s: ", source->repository);
            error_set_hint(&cause, "Check the network and run it again; the download resumes.");
            return fail_with(error, &cause);
        }
        if (!cancel_sleep(download.caller->cancel, RETRY_WAIT_SECONDS, error))
            return FALSE;
    }
}

/* Sets @is_found, and fails only for another reason than the file's absence. */
static gboolean
fetch_if_offered(const Source *source, const char *file, gboolean *is_found, GError **error)
{
    g_autoptr(GError) cause = NULL;

    *is_found = fetch(source, file, &cause);
    return *is_found || error_is(cause, ERROR_NOT_OFFERED) || fail_with(error, &cause);
}

static gboolean
fetch_shards(const Source *source, GError **error)
{
    g_autofree char *path = g_build_filename(source->folder, WEIGHTS_INDEX, NULL);
    g_autoptr(json_t) index = json_load_file(path, 0, NULL);
    json_t *shards = json_object_get(index, "weight_map");

    for (void *entry = json_object_iter(shards); entry;
         entry = json_object_iter_next(shards, entry)) {
        const char *file = json_string_value(json_object_iter_value(entry));

        /* The name becomes a path here. */
        if (file == NULL || strchr(file, '/') != NULL || !g_str_has_suffix(file, ".safetensors"))
            return fail(error, ERROR_CONFIG, "Choose another model.",
                        "\"%s\" lists weights that are not plain safetensors files",
                        source->repository);
        if (!fetch(source, file, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean
fetch_pooling(const Source *source, GError **error)
{
    g_autofree char *folder = g_build_filename(source->folder, POOLING_FOLDER, NULL);
    gboolean is_found = FALSE;

    return fetch_if_offered(source, MODULES_FILE, &is_found, error) &&
           (!is_found || (cache_make_folder(folder, error) && fetch(source, POOLING_FILE, error)));
}

gboolean
hub_download_model(const Caller *caller, const char *repository, const char *folder, GError **error)
{
    g_autofree char *endpoint = hub_endpoint(error);
    const Source source = {caller, endpoint, repository, folder};
    gboolean is_found = FALSE;

    if (endpoint == NULL || !cache_make_folder(folder, error) ||
        !fetch(&source, "config.json", error) || !fetch(&source, "tokenizer.json", error) ||
        !fetch(&source, "tokenizer_config.json", error) ||
        !fetch_if_offered(&source, "special_tokens_map.json", &is_found, error) ||
        !fetch_pooling(&source, error) || !fetch_if_offered(&source, WEIGHTS, &is_found, error))
        return FALSE;
    return is_found || (fetch(&source, WEIGHTS_INDEX, error) && fetch_shards(&source, error));
}
