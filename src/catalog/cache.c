#include "catalog/cache.h"

#include "base/cache.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

/* Raise it when the fields change, or what an engine puts in them. */
#define FORMAT "3"
#define MAX_FILE_BYTES 256000000
#define MAX_FILE_SECONDS (30L * 24 * 3600)
#define NAME_CHARACTERS 32
#define SEAL_LINE "askdb " ASKDB_VERSION " catalog " FORMAT " %08x\n"
/* The checksum's eight digits take the place of four characters. */
#define SEAL_BYTES (sizeof SEAL_LINE - 1 + 4)

static char *
path_of(const char *identity, const char *kind)
{
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, identity, -1);
    g_autofree char *name = g_strdup_printf("catalog/%.*s.%s", NAME_CHARACTERS, digest, kind);

    return cache_path(name);
}

/* A file's first line. Its checksum is against accidents, and its permissions against people. */
static char *
seal_of(const char *content, size_t length)
{
    g_autoptr(GBytes) bytes = g_bytes_new_static(content, length);

    return g_strdup_printf(SEAL_LINE, g_bytes_hash(bytes));
}

static GString *
read_sealed(int descriptor)
{
    g_autoptr(GString) content = g_string_new(NULL);
    g_autofree char *expected = NULL;
    char seal[SEAL_BYTES];
    struct stat file;

    if (fstat(descriptor, &file) != 0 || file.st_uid != geteuid() ||
        (file.st_mode & (S_IRWXG | S_IRWXO)) != 0 || file.st_size < (off_t)SEAL_BYTES ||
        file.st_size > MAX_FILE_BYTES)
        return NULL;
    g_string_set_size(content, (size_t)file.st_size - SEAL_BYTES);
    if (read(descriptor, seal, SEAL_BYTES) != SEAL_BYTES ||
        read(descriptor, content->str, content->len) != (ssize_t)content->len)
        return NULL;
    expected = seal_of(content->str, content->len);
    return memcmp(seal, expected, SEAL_BYTES) == 0 ? g_steal_pointer(&content) : NULL;
}

GString *
catalog_cache_read(const char *identity, const char *kind)
{
    g_autofree char *path = path_of(identity, kind);
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    GString *content;

    if (descriptor < 0)
        return NULL;
    content = read_sealed(descriptor);
    close(descriptor);
    /* It may hold values that are hidden by now, and would pass its permissions on. */
    if (content == NULL)
        unlink(path);
    return content;
}

void
catalog_cache_write(const char *identity, const char *kind, const GString *content)
{
    g_autofree char *path = path_of(identity, kind);
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *seal = seal_of(content->str, content->len);
    g_autoptr(GString) sealed =
        g_string_append_len(g_string_new(seal), content->str, (gssize)content->len);

    /* On a full disk, what was to be replaced must still go. */
    if (cache_make_folder(folder, NULL) &&
        !g_file_set_contents_full(path, sealed->str, (gssize)sealed->len,
                                  G_FILE_SET_CONTENTS_CONSISTENT, 0600, NULL))
        unlink(path);
}

void
catalog_cache_remove(const char *identity, const char *kind)
{
    g_autofree char *path = path_of(identity, kind);

    unlink(path);
}

void
catalog_cache_prune(void)
{
    g_autofree char *folder = cache_path("catalog");
    g_autoptr(GDir) files = g_dir_open(folder, 0, NULL);

    for (const char *name; files != NULL && (name = g_dir_read_name(files)) != NULL;) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        struct stat file;

        if (lstat(path, &file) == 0 && file.st_mtime < time(NULL) - MAX_FILE_SECONDS)
            unlink(path);
    }
}
