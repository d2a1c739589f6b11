#include "eval/progress.h"

#include "base/error.h"
#include "base/file.h"
#include "store/location.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/file.h>

#define FORMAT_VERSION 1
#define KEPT_SECONDS (30L * 24 * 3600)
#define SUFFIX ".jsonl"

struct Progress {
    json_t *header;
    char *folder;
    char *path;
    FILE *file; /* locked, once it is open */
};

Progress *
progress_new(const json_t *conditions, const json_t *places)
{
    Progress *progress = g_new0(Progress, 1);
    g_autofree char *text = dump_json(conditions);
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);

    progress->header = json_pack("{si sO sO}", "format", FORMAT_VERSION, "conditions", conditions,
                                 "places", places);
    progress->folder = state_path("eval");
    progress->path = g_strdup_printf("%s/%.32s" SUFFIX, progress->folder, digest);
    return progress;
}

void
progress_free(Progress *progress)
{
    g_clear_pointer(&progress->file, fclose);
    json_decref(progress->header);
    g_free(progress->folder);
    g_free(progress->path);
    g_free(progress);
}

static gboolean
fail_to_write(const Progress *progress, GError **error)
{
    return fail(error, ERROR_FAILED, "Make room there, or set XDG_STATE_HOME.",
                "could not write \"%s\": %s", progress->path, g_strerror(errno));
}

static gboolean
open_file(Progress *progress, GError **error)
{
    const int fd = g_mkdir_with_parents(progress->folder, 0700) == 0
                       ? open(progress->path, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0600)
                       : -1;

    if (fd < 0)
        return fail_to_write(progress, error);
    if (flock(fd, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        close(fd);
        return fail(error, ERROR_CONFIG, "Wait for it to end.",
                    "the same evaluation is running now");
    }
    progress->file = fdopen(fd, "a+");
    return TRUE;
}

/* Takes @value. */
static gboolean
append_line(const Progress *progress, json_t *value, GError **error)
{
    g_autoptr(json_t) owned = value;
    g_autofree char *line = dump_json(owned);

    return (fprintf(progress->file, "%s\n", line) > 0 && fflush(progress->file) == 0) ||
           fail_to_write(progress, error);
}

/* The files of other runs, with those that are too old removed. */
static GPtrArray *
list_files(const Progress *progress)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) folder = g_dir_open(progress->folder, 0, NULL);

    for (const char *name; folder != NULL && (name = g_dir_read_name(folder)) != NULL;) {
        g_autofree char *path = g_build_filename(progress->folder, name, NULL);
        GStatBuf status;

        if (!g_str_has_suffix(name, SUFFIX) || g_str_equal(path, progress->path) ||
            g_stat(path, &status) != 0)
            continue;
        if (time(NULL) - status.st_mtime > KEPT_SECONDS)
            g_unlink(path);
        else
            g_ptr_array_add(paths, g_steal_pointer(&path));
    }
    return paths;
}

static gboolean
shares_a_place(const json_t *header, const json_t *other)
{
    const char *key;
    json_t *place;

    json_object_foreach(json_object_get(header, "places"), key, place)
    {
        if (json_equal(place, json_object_get(json_object_get(other, "places"), key)))
            return TRUE;
    }
    return FALSE;
}

static GPtrArray *
list_differences(const json_t *header, const json_t *other)
{
    json_t *ours = json_object_get(header, "conditions");
    json_t *theirs = json_object_get(other, "conditions");
    g_autoptr(json_t) both = json_copy(ours);
    GPtrArray *names = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    const char *name;
    json_t *value;

    json_object_update(both, theirs);
    json_object_foreach(both, name, value)
    {
        if (!json_equal(json_object_get(ours, name), json_object_get(theirs, name)))
            g_ptr_array_add(names, g_strdup(name));
    }
    return names;
}

/* Names how the nearest run of the same files differs. */
static gboolean
check_no_other_was_meant(const Progress *progress, GError **error)
{
    g_autoptr(GPtrArray) paths = list_files(progress);
    g_autofree char *differences = NULL;
    guint fewest = G_MAXUINT;

    for (guint i = 0; i < paths->len; i++) {
        g_autoptr(json_t) other = json_load_file(paths->pdata[i], JSON_DISABLE_EOF_CHECK, NULL);
        g_autoptr(GPtrArray) names = list_differences(progress->header, other);

        if (shares_a_place(progress->header, other) && names->len < fewest) {
            fewest = names->len;
            g_free(differences);
            differences = g_strjoinv(", ", (char **)names->pdata);
        }
    }
    return differences == NULL ||
           fail(error, ERROR_CONFIG,
                "Run it as it was run before, or leave out --resume to start afresh.",
                "cannot resume: the progress that was kept differs in %s", differences);
}

static json_t *
read_results(FILE *file)
{
    json_t *by_id = json_object();
    char *line = NULL;
    size_t size = 0;

    while (getline(&line, &size, file) > 0) {
        g_autoptr(json_t) entry = json_loads(line, 0, NULL);

        if (member_string(entry, "dialogue") != NULL)
            json_object_set(by_id, member_string(entry, "dialogue"),
                            json_object_get(entry, "results"));
    }
    free(line);
    return by_id;
}

gboolean
progress_resume(Progress *progress, const Suite *suite, GError **error)
{
    g_autoptr(json_t) by_id = NULL;

    if (!g_file_test(progress->path, G_FILE_TEST_EXISTS))
        return check_no_other_was_meant(progress, error);
    if (!open_file(progress, error))
        return FALSE;
    by_id = read_results(progress->file);
    for (guint i = 0; i < suite->dialogues->len; i++) {
        const Dialogue *dialogue = suite->dialogues->pdata[i];
        const json_t *results = json_object_get(by_id, dialogue->id);

        for (guint turn = 0;
             json_array_size(results) == dialogue->turns->len && turn < dialogue->turns->len;
             turn++)
            ((Case *)dialogue->turns->pdata[turn])->result =
                json_incref(json_array_get(results, turn));
    }
    /* Ends a line that was cut short. */
    return fputc('\n', progress->file) != EOF || fail_to_write(progress, error);
}

static gboolean
start_afresh(Progress *progress, GError **error)
{
    g_ptr_array_unref(list_files(progress));
    return open_file(progress, error) &&
           (ftruncate(fileno(progress->file), 0) == 0 || fail_to_write(progress, error)) &&
           append_line(progress, json_incref(progress->header), error);
}

gboolean
progress_keep(Progress *progress, const Dialogue *dialogue, GError **error)
{
    json_t *results;

    if (progress->file == NULL && !start_afresh(progress, error))
        return FALSE;
    results = json_array();
    for (guint i = 0; i < dialogue->turns->len; i++)
        json_array_append(results, ((const Case *)dialogue->turns->pdata[i])->result);
    return append_line(progress, json_pack("{ss so}", "dialogue", dialogue->id, "results", results),
                       error);
}
