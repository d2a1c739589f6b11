/* output_file.c: the files of --chart and --output. */
#include "cli/cli.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define SQLITE_SIGNATURE "SQLite format 3"

/* Told by its content, since the data and the store can each be named in many ways. */
AskdbError *
output_file_check(Flag flag, const char *path)
{
    FILE *file = path && g_file_test(path, G_FILE_TEST_IS_REGULAR) ? fopen(path, "re") : NULL;
    char start[sizeof SQLITE_SIGNATURE];
    gboolean is_database;

    if (file == NULL)
        return NULL;
    is_database = fread(start, sizeof start, 1, file) == 1 &&
                  memcmp(start, SQLITE_SIGNATURE, sizeof start) == 0;
    (void)fclose(file);
    if (!is_database)
        return NULL;
    return usage_error("Give it another name.", "--%s would replace \"%s\", which is a database",
                       FLAGS[flag].name, path);
}

AskdbError *
output_file_failure(Flag flag, const char *path, const char *code)
{
    g_autofree char *message =
        g_strdup_printf("could not write \"%s\": %s", path, g_strerror(errno));
    g_autofree char *hint = g_strdup_printf(
        "Give --%s a file in a folder that you can write to, and that has room.", FLAGS[flag].name);

    return askdb_error_new(code, message, hint);
}

/* Where the disk has no room for @size, this sets errno and the file keeps its content. */
static gboolean
resize(int descriptor, off_t size)
{
    struct stat before;
    int cause;

    if (fstat(descriptor, &before) != 0 || !S_ISREG(before.st_mode))
        return TRUE;
    cause = posix_fallocate(descriptor, 0, size);
    if (ftruncate(descriptor, cause == 0 ? size : before.st_size) != 0)
        return FALSE;
    errno = cause;
    return cause == 0;
}

/* In place, as a shell does: a rename would replace a link, a pipe or /dev/stdout. */
AskdbError *
output_file_write(Flag flag, const char *path, const char *text)
{
    const int descriptor = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, DEFFILEMODE);
    const gboolean is_written = descriptor >= 0 && resize(descriptor, (off_t)strlen(text)) &&
                                dprintf(descriptor, "%s", text) >= 0;

    return descriptor >= 0 && close(descriptor) == 0 && is_written
               ? NULL
               : output_file_failure(flag, path, "failed");
}
