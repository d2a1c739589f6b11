#include "base/file.h"

#include "base/error.h"

#include <errno.h>
#include <sys/stat.h>

#define READ_BYTES 65536

GString *
read_limited_file(const char *path, size_t max_bytes, const char *remedy, GError **error)
{
    g_autofree char *shown = g_filename_display_name(path);
    g_autoptr(GString) content = g_string_new(NULL);
    g_autoptr(FILE) file = fopen(path, "rbe");
    struct stat status = {0};

    if (file != NULL && fstat(fileno(file), &status) == 0 && (size_t)status.st_size <= max_bytes) {
        while (content->len <= max_bytes && !feof(file) && !ferror(file)) {
            const size_t length = content->len;

            g_string_set_size(content, length + READ_BYTES);
            g_string_set_size(content, length + fread(content->str + length, 1, READ_BYTES, file));
        }
    }
    if (file == NULL || ferror(file)) {
        fail(error, ERROR_CONFIG,
             errno == ENOENT   ? remedy
             : errno == EISDIR ? "Name a file inside that folder."
                               : "Check the path and its permissions.",
             "could not read \"%s\": %s", shown, g_strerror(errno));
        return NULL;
    }
    if (MAX(content->len, (size_t)status.st_size) > max_bytes) {
        fail(error, ERROR_CONFIG, "Check that it is the right file, or make it smaller.",
             "\"%s\" is larger than %zu MiB", shown, max_bytes >> 20);
        return NULL;
    }
    return g_steal_pointer(&content);
}

gboolean
files_are_same(const char *first, const char *second)
{
    struct stat one;
    struct stat other;

    return stat(first, &one) == 0 && stat(second, &other) == 0 && one.st_dev == other.st_dev &&
           one.st_ino == other.st_ino;
}
