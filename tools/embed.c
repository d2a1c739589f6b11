/* embed.c: turn a file into a C array at build time.
 *
 * Usage: embed SYMBOL INPUT OUTPUT. A .sql input is run, and the database that
 * it builds is embedded instead, so that opening the demo costs nothing. */
#include <glib.h>
#include <sqlite3.h>
#include <stdlib.h>

/* roll(salt, id, n) keeps no state, so the rows do not depend on the query plan. */
static void
roll(sqlite3_context *context, int count G_GNUC_UNUSED, sqlite3_value **arguments)
{
    g_autofree char *key =
        g_strdup_printf("%s %d", sqlite3_value_text(arguments[0]), sqlite3_value_int(arguments[1]));
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_MD5, key, -1);
    guint64 number = g_ascii_strtoull(hash + 24, NULL, 16);

    sqlite3_result_int(context, (int)(number % (guint64)sqlite3_value_int(arguments[2])));
}

static GBytes *
build_database(const char *script)
{
    sqlite3 *db = NULL;
    sqlite3_int64 size = 0;
    unsigned char *image = NULL;

    sqlite3_open(":memory:", &db);
    sqlite3_create_function(db, "roll", 3, SQLITE_UTF8 | SQLITE_DETERMINISTIC, NULL, roll, NULL,
                            NULL);
    if (sqlite3_exec(db, script, NULL, NULL, NULL) == SQLITE_OK)
        image = sqlite3_serialize(db, "main", &size, 0);
    else
        g_printerr("embed: %s\n", sqlite3_errmsg(db));
    sqlite3_close(db);
    return image ? g_bytes_new_with_free_func(image, (gsize)size, sqlite3_free, image) : NULL;
}

static char *
as_c_source(const char *symbol, GBytes *content)
{
    gsize size = 0;
    const guchar *bytes = g_bytes_get_data(content, &size);
    GString *source = g_string_new("#include <stddef.h>\n");

    g_string_append_printf(source, "const size_t %s_size = %zu;\nconst char %s[] =\n\"", symbol,
                           size, symbol);
    for (gsize i = 0; i < size; i++)
        g_string_append_printf(source, "\\%o%s", bytes[i], i % 32 == 31 ? "\"\n\"" : "");
    g_string_append(source, "\";\n");
    return g_string_free(source, FALSE);
}

int
main(int argc, char **argv)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) content = NULL;
    g_autofree char *input = NULL;
    g_autofree char *source = NULL;
    gsize size = 0;

    if (argc != 4) {
        g_printerr("usage: embed SYMBOL INPUT OUTPUT\n");
        return EXIT_FAILURE;
    }
    if (!g_file_get_contents(argv[2], &input, &size, &error)) {
        g_printerr("embed: %s\n", error->message);
        return EXIT_FAILURE;
    }
    content = g_str_has_suffix(argv[2], ".sql") ? build_database(input) : g_bytes_new(input, size);
    if (content == NULL)
        return EXIT_FAILURE;
    source = as_c_source(argv[1], content);
    if (!g_file_set_contents(argv[3], source, -1, &error)) {
        g_printerr("embed: %s\n", error->message);
        return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
