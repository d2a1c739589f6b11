/* option_files.c: read my.cnf as the mysql and mariadb programs do.
 *
 * The library's own reader is not used: it passes over ssl-mode, lets a file override the URL,
 * and would turn on several statements or LOCAL INFILE if a file said so. */
#include "db/conventions.h"
#include "db/mysql/options.h"

#include <glob.h>
#include <sys/stat.h>

#define GROUPS "CLIENT CLIENT-SERVER CLIENT-MARIADB MYSQL MARIADB-CLIENT"
#define MAX_FILE_BYTES 1000000
#define MAX_FILES 100

typedef struct {
    GHashTable *values;
    int files_left; /* a file can include itself */
} Reader;

static void read_file(Reader *reader, const char *path);

static void
cut_comment(char *line)
{
    char quote = '\0';

    for (char *at = line; *at != '\0'; at++) {
        if (quote != '\0' && *at == '\\' && at[1] != '\0') {
            at++;
        } else if (*at == quote) {
            quote = '\0';
        } else if (quote == '\0' && (*at == '"' || *at == '\'')) {
            quote = *at;
        } else if (quote == '\0' && *at == '#') {
            *at = '\0';
            return;
        }
    }
}

static char *
read_value(const char *text)
{
    const char *end = text + strlen(text);
    GString *value = g_string_new(NULL);

    if (end - text >= 2 && (*text == '"' || *text == '\'') && end[-1] == *text) {
        text++;
        end--;
    }
    for (; text < end; text++) {
        if (*text != '\\' || text + 1 == end || strchr("bnrts\"'\\", text[1]) == NULL)
            g_string_append_c(value, *text);
        else if (*++text == 's')
            g_string_append_c(value, ' ');
        else
            g_string_append_c(value, unescape_letter(*text));
    }
    return g_string_free(value, FALSE);
}

static void
read_option(Reader *reader, char *line)
{
    char *equals;
    g_autofree char *key = NULL;
    const char *name;

    cut_comment(line);
    equals = strchr(line, '=');
    if (equals != NULL)
        *equals = '\0';
    key = option_key(g_strstrip(line));
    name = g_str_has_prefix(key, "loose") ? key + strlen("loose") : key;
    if (equals != NULL)
        g_hash_table_insert(reader->values, g_strdup(name), read_value(g_strstrip(equals + 1)));
    else if (g_str_has_prefix(name, "skip"))
        g_hash_table_insert(reader->values, g_strdup(name + strlen("skip")), g_strdup("0"));
    else if (g_str_has_prefix(name, "disable"))
        g_hash_table_insert(reader->values, g_strdup(name + strlen("disable")), g_strdup("0"));
    else if (!g_str_equal(name, "password")) /* alone, it makes the client ask for one */
        g_hash_table_insert(reader->values, g_strdup(name), g_strdup("1"));
}

/* NOLINTBEGIN(misc-no-recursion): MAX_FILES bounds it */
static void
read_folder(Reader *reader, const char *folder)
{
    g_autofree char *pattern = g_build_filename(folder, "*.cnf", NULL);
    glob_t found = {0};

    glob(pattern, 0, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++)
        read_file(reader, found.gl_pathv[i]);
    globfree(&found);
}

static void
read_file(Reader *reader, const char *path)
{
    g_autofree char *text = NULL;
    g_auto(GStrv) lines = NULL;
    gboolean is_ours = FALSE;
    struct stat status;

    /* Like the client, trust no file that anyone may write. */
    if (reader->files_left-- <= 0 || stat(path, &status) != 0 || !S_ISREG(status.st_mode) ||
        (status.st_mode & S_IWOTH) || status.st_size > MAX_FILE_BYTES ||
        !g_file_get_contents(path, &text, NULL, NULL))
        return;
    lines = g_strsplit(text, "\n", -1);
    for (char **next = lines; *next != NULL; next++) {
        char *line = g_strstrip(*next);

        if (g_str_has_prefix(line, "!includedir"))
            read_folder(reader, g_strchug(line + strlen("!includedir")));
        else if (g_str_has_prefix(line, "!include"))
            read_file(reader, g_strchug(line + strlen("!include")));
        else if (*line == '[')
            is_ours = word_is_one_of(line + 1, strcspn(line + 1, "] "), GROUPS);
        else if (is_ours && g_ascii_isalpha(*line))
            read_option(reader, line);
    }
}
/* NOLINTEND(misc-no-recursion) */

void
my_read_option_files(GHashTable *values)
{
    const char *const places[][2] = {
        {"/etc", "my.cnf"},
        {"/etc/mysql", "my.cnf"},
        {g_getenv("MYSQL_HOME"), "my.cnf"},
        {g_getenv("MARIADB_HOME"), "my.cnf"},
        {g_get_home_dir(), ".my.cnf"},
    };
    Reader reader = {values, MAX_FILES};

    for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
        g_autofree char *path =
            places[i][0] ? g_build_filename(places[i][0], places[i][1], NULL) : NULL;

        if (path != NULL)
            read_file(&reader, path);
    }
}
