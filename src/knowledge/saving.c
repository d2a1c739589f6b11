/* saving.c: add a verified query to the user's file: whole or not at all, one writer at a time. */
#include "base/text.h"
#include "base/typed.h"
#include "catalog/words.h"
#include "knowledge/contents.h"
#include "knowledge/placing.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAX_NAME_WORDS 8
#define MAX_NAME_CHARACTERS 60
#define NEW_FILE_MODE 0666

static char *
make_name(const Knowledge *saved, const char *question)
{
    g_autofree char *spaced = words_space(question);
    g_auto(GStrv) words = g_strsplit(spaced, " ", MAX_NAME_WORDS + 1);
    g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree char *joined = NULL;
    g_autofree char *base = NULL;
    char *name;

    if (g_strv_length(words) > MAX_NAME_WORDS)
        g_clear_pointer(&words[MAX_NAME_WORDS], g_free);
    joined = g_strjoinv("_", words);
    base = text_clip(*joined != '\0' ? joined : "query", MAX_NAME_CHARACTERS);
    for (guint i = 0; i < saved->verified->len; i++)
        g_hash_table_add(taken, ((Verified *)saved->verified->pdata[i])->query.name);
    name = g_strdup(base);
    for (guint number = 2; g_hash_table_contains(taken, name); number++) {
        g_free(name);
        name = g_strdup_printf("%s_%u", base, number);
    }
    return name;
}

static gboolean
reads_back(const GString *content, const VerifiedQuery *query, const Knowledge *before, guint added)
{
    g_autoptr(Knowledge) after = knowledge_new(before->path);
    g_autoptr(Entry) root = metrics_file_read(after, content, NULL);
    const VerifiedQuery *saved = knowledge_find_verified(after, query->question);

    return root != NULL && saved != NULL && g_str_equal(saved->sql, query->sql) &&
           after->verified->len == before->verified->len + added &&
           after->metrics->len == before->metrics->len;
}

/* Fills in @query's name. */
static gboolean
edit_content(const char *path, GString *content, VerifiedQuery *query, GError **error)
{
    g_autoptr(Knowledge) before = knowledge_new(path);
    g_autoptr(Entry) root = metrics_file_read(before, content, error);
    g_autofree char *shown = g_filename_display_name(path);
    const VerifiedQuery *old = knowledge_find_verified(before, query->question);

    if (root == NULL)
        return FALSE;
    if (!g_utf8_validate_len(content->str, content->len, NULL))
        return fail(error, ERROR_CONFIG, "Save it as UTF-8.", "cannot add to \"%s\" in UTF-16",
                    shown);
    query->name = old != NULL ? g_strdup(old->name) : make_name(before, query->question);
    place_verified(content, root, query);
    if (content->len > MAX_METRICS_FILE_BYTES)
        return fail(error, ERROR_CONFIG, "Remove the queries that nobody asks.",
                    "cannot make \"%s\" larger than %d MiB", shown, MAX_METRICS_FILE_BYTES >> 20);
    return reads_back(content, query, before, old == NULL) ||
           fail(error, ERROR_CONFIG,
                "Make \"" VERIFIED_SECTION
                "\" a plain list, with a dash before each query, or add this "
                "one by hand.",
                "cannot add to \"%s\" without disturbing it", shown);
}

static gboolean
fail_to_write(const char *path, const char *cause, GError **error)
{
    g_autofree char *shown = g_filename_display_name(path);

    return fail(error, ERROR_CONFIG, "Check its permissions, or name another with --metrics.",
                "could not write \"%s\": %s", shown, cause);
}

/* The new file has this process's umask, owner and group. Only root can give back the owner. */
static void
keep_rights(const char *path, const struct stat *before)
{
    const gboolean has_group = chown(path, before->st_uid, before->st_gid) == 0 ||
                               chown(path, (uid_t)-1, before->st_gid) == 0;

    chmod(path, before->st_mode & ACCESSPERMS & (has_group ? ACCESSPERMS : ~S_IWGRP));
}

static gboolean
rewrite_file(const char *path, const char *real_path, VerifiedQuery *query, GError **error)
{
    struct stat status = {.st_mode = NEW_FILE_MODE};
    const gboolean exists = stat(real_path, &status) == 0;
    g_autoptr(GError) cause = NULL;
    g_autoptr(GString) content = NULL;

    if (exists && (!S_ISREG(status.st_mode) || access(real_path, W_OK) != 0))
        return fail_to_write(path, "it is read-only", error);
    content = exists ? read_limited_file(path, MAX_METRICS_FILE_BYTES, "Try again.", error)
                     : g_string_new(NULL);
    if (content == NULL || !edit_content(path, content, query, error))
        return FALSE;
    if (!g_file_set_contents_full(real_path, content->str, (gssize)content->len,
                                  G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE,
                                  (int)(status.st_mode & ACCESSPERMS), &cause))
        return fail_to_write(path, cause->message, error);
    if (exists)
        keep_rights(real_path, &status);
    return TRUE;
}

const char *
knowledge_save_verified(Knowledge *knowledge, const char *question, const char *sql, GError **error)
{
    g_autofree char *own_question = typed_trim(g_utf8_make_valid(question, -1));
    g_autofree char *own_sql = typed_trim(g_utf8_make_valid(sql, -1));
    VerifiedQuery query = {NULL, own_question, own_sql};
    /* A link stays a link. */
    g_autofree char *target = realpath(knowledge->path, NULL);
    const char *real_path = target ? target : knowledge->path;
    g_autofree char *folder = g_path_get_dirname(real_path);
    /* The folder is locked, because the file is replaced by another. */
    const int lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    const gboolean is_saved = lock >= 0 && flock(lock, LOCK_EX) == 0
                                  ? rewrite_file(knowledge->path, real_path, &query, error)
                                  : fail_to_write(knowledge->path, g_strerror(errno), error);

    if (is_saved)
        knowledge_add_verified(knowledge, query.name, query.question, query.sql);
    if (lock >= 0)
        close(lock);
    g_free(query.name);
    return is_saved ? knowledge->path : NULL;
}
