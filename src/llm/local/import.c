#include "llm/local/import.h"

#include "base/cancel.h"
#include "llm/faults.h"
#include "llm/local/hub.h"
#include "llm/local/ollama.h"
#include "llm/route.h"

#include <errno.h>
#include <sys/stat.h>

/* Smaller quantizations lose more accuracy than they gain in speed. */
#define QUANTIZATION "q8_0"
#define READ_BYTES 1048576

static int
compare_names(const void *first, const void *second)
{
    return strcmp(*(char *const *)first, *(char *const *)second);
}

static gboolean
is_embedding_model(const char *folder)
{
    g_autofree char *path = g_build_filename(folder, POOLING_FILE, NULL);

    return g_file_test(path, G_FILE_TEST_EXISTS);
}

GPtrArray *
import_list_files(const char *folder)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);

    for (const char *name; listing != NULL && (name = g_dir_read_name(listing)) != NULL;) {
        if (g_utf8_validate(name, -1, NULL) &&
            (g_str_has_suffix(name, ".safetensors") || g_str_has_suffix(name, ".gguf") ||
             g_str_has_suffix(name, ".json") || g_str_equal(name, "tokenizer.model")))
            g_ptr_array_add(names, g_strdup(name));
    }
    if (is_embedding_model(folder))
        g_ptr_array_add(names, g_strdup(POOLING_FILE));
    g_ptr_array_sort(names, compare_names);
    return names;
}

static char *
digest_of(FILE *file, gint64 size, const char *name, const Caller *caller, GError **error)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    g_autofree guchar *buffer = g_malloc(READ_BYTES);
    g_autofree char *label = g_strdup_printf("Reading %s", name);
    gint64 next_report = deadline_after(PROGRESS_INTERVAL_SECONDS);

    for (size_t length; (length = fread(buffer, 1, READ_BYTES, file)) > 0;) {
        g_checksum_update(checksum, buffer, (gssize)length);
        if (!cancel_check(caller->cancel, error))
            return NULL;
        if (g_get_monotonic_time() >= next_report) {
            event_send_progress(caller, label, ftello(file), size);
            next_report = deadline_after(PROGRESS_INTERVAL_SECONDS);
        }
    }
    rewind(file);
    return g_strconcat("sha256:", g_checksum_get_string(checksum), NULL);
}

static gboolean
send_blob(const Model *model, const Caller *caller, FILE *file, gint64 size, const char *digest,
          GError **error)
{
    g_autofree char *path = g_strconcat("/api/blobs/", digest, NULL);
    g_autofree char *url = model_url(model, path);
    g_auto(Exchange) inquiry = {url, .is_head = TRUE};
    g_auto(Exchange) upload = {url, .upload = file, .upload_size = size,
                               .progress = size > READ_BYTES * 16L ? "Handing it to Ollama" : NULL};

    /* Ollama resets the connection on a large blob that it already has. */
    if (!http_send(caller, &inquiry, error))
        return FALSE;
    return exchange_succeeded(&inquiry) ||
           (http_send(caller, &upload, error) &&
            (exchange_succeeded(&upload) || fault_from_reply(model, &upload, error)));
}

static gboolean
send_file(const Model *model, const Caller *caller, const char *folder, const char *name,
          json_t *digests, GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autoptr(FILE) file = fopen(path, "rbe");
    g_autofree char *digest = NULL;
    struct stat status;

    if (file == NULL || fstat(fileno(file), &status) != 0)
        return fail(error, ERROR_CONFIG, "Check its permissions.", "could not read \"%s\": %s",
                    path, g_strerror(errno));
    digest = digest_of(file, status.st_size, name, caller, error);
    if (digest == NULL)
        return FALSE;
    json_object_set_new(digests, name, json_string(digest));
    return send_blob(model, caller, file, status.st_size, digest, error);
}

static guint
count_with_suffix(const GPtrArray *names, const char *suffix)
{
    guint count = 0;

    for (guint i = 0; i < names->len; i++)
        count += g_str_has_suffix(names->pdata[i], suffix) ? 1 : 0;
    return count;
}

gboolean
import_folder(const Model *model, const Caller *caller, const char *folder, const char *name,
              GError **error)
{
    g_autoptr(GPtrArray) files = import_list_files(folder);
    g_autoptr(json_t) digests = json_object();
    g_autoptr(GError) cause = NULL;
    const gboolean is_gguf = count_with_suffix(files, ".safetensors") == 0;

    if (is_gguf && count_with_suffix(files, ".gguf") != 1)
        return fail(
            error, ERROR_CONFIG,
            "Give a folder with a model's safetensors and JSON files, or with one GGUF file.",
            "folder \"%s\" does not hold one model", folder);
    for (guint i = 0; i < files->len; i++) {
        if (g_str_has_suffix(files->pdata[i], ".gguf") == is_gguf &&
            !send_file(model, caller, folder, files->pdata[i], digests, error))
            return FALSE;
    }
    if (ollama_run_job(model, caller, "/api/create",
                       json_pack("{ss sO ss*}", "model", name, "files", digests, "quantize",
                                 is_gguf || is_embedding_model(folder) ? NULL : QUANTIZATION),
                       "Converting the model", &cause))
        return TRUE;
    if (error_is(cause, ERROR_NOT_SERVED)) {
        g_prefix_error(&cause, "Ollama could not import \"%s\": ", folder);
        error_set_hint(&cause,
                       "Check the free disk space, or choose a model that Ollama supports.");
    }
    return fail_with(error, &cause);
}
