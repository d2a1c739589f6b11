/* identity.c: which file a connection reads, and whether that file has changed. */
#include "db/sqlite/connection.h"

#include <sys/stat.h>

char *
sqlite_identify(const Connection *handle)
{
    const SqliteConnection *connection = handle;
    const char *path = sqlite3_db_filename(connection->db, "main");

    return g_strconcat("sqlite\n", connection->is_demo ? connection->name : path, NULL);
}

/* A file that was replaced stays open, and would give its old rows for ever. */
gboolean
sqlite_is_usable(Connection *handle)
{
    const SqliteConnection *connection = handle;
    int has_moved = 0;

    sqlite3_file_control(connection->db, "main", SQLITE_FCNTL_HAS_MOVED, &has_moved);
    return !has_moved;
}

guint64
sqlite_file_number(const SqliteConnection *connection)
{
    struct stat file;

    return !connection->is_demo && stat(sqlite3_db_filename(connection->db, "main"), &file) == 0
               ? file.st_ino
               : 0;
}

static void
append_file_state(GString *version, const char *path)
{
    struct stat file;

    if (stat(path, &file) == 0 && file.st_size > 0)
        g_string_append_printf(version, "%ju %jd %jd.%ld %jd.%ld;", (uintmax_t)file.st_ino,
                               (intmax_t)file.st_size, (intmax_t)file.st_mtim.tv_sec,
                               file.st_mtim.tv_nsec, (intmax_t)file.st_ctim.tv_sec,
                               file.st_ctim.tv_nsec);
}

char *
sqlite_data_version(const Connection *handle)
{
    const SqliteConnection *connection = handle;
    const char *path = sqlite3_db_filename(connection->db, "main");
    g_autoptr(GString) version = g_string_new(sqlite3_libversion());

    /* The shop is part of the program. */
    if (connection->is_demo) {
        g_autoptr(GBytes) shop = g_bytes_new_static(embedded_demo, embedded_demo_size);

        return g_strdup_printf("%s %u", version->str, g_bytes_hash(shop));
    }
    append_file_state(g_string_append_c(version, ' '), path);
    append_file_state(version, sqlite3_filename_wal(path));
    /* The path may by now lead to another file than the one that is open. */
    return sqlite_is_usable((Connection *)handle) ? g_strdup(version->str) : NULL;
}
