#include "base/dotenv.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define BLANKS " \t"
#define NAME_CHARACTERS G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_"

static void
assignment_clear(void *item)
{
    Assignment *assignment = item;

    g_free(assignment->name);
    g_free(assignment->value);
}

/* Leaves @cursor at the closing quote, which may be on a later line. */
static char *
read_quoted(const char **cursor)
{
    const char quote = **cursor;
    g_autoptr(GString) value = g_string_new(NULL);
    const char *at = *cursor + 1;

    for (; *at != quote; at++) {
        if (*at == '\0')
            return NULL;
        if (quote == '"' && at[0] == '\\' && (at[1] == '"' || at[1] == '\\'))
            at++;
        g_string_append_c(value, *at);
    }
    *cursor = at;
    return g_strdup(value->str);
}

/* A "#" starts a comment only after a blank, so a password may hold one. */
static char *
read_bare(const char *start)
{
    const char *end = start;

    while (strchr("\r\n", *end) == NULL && !(*end == '#' && g_ascii_isspace(end[-1])))
        end++;
    return g_strchomp(g_strndup(start, (gsize)(end - start)));
}

static void
read_line(const char **cursor, guint line, GArray *assignments)
{
    const char *name = *cursor + strspn(*cursor, BLANKS);
    const char *at;
    size_t length;
    Assignment assignment = {.line = line};

    if (g_str_has_prefix(name, "export ") || g_str_has_prefix(name, "export\t"))
        name += strlen("export") + strspn(name + strlen("export"), BLANKS);
    length = strspn(name, NAME_CHARACTERS);
    at = name + length + strspn(name + length, BLANKS);
    if (length == 0 || *at != '=')
        return;
    at += 1 + strspn(at + 1, BLANKS);
    assignment.name = g_strndup(name, length);
    assignment.value = *at == '"' || *at == '\'' ? read_quoted(&at) : read_bare(at);
    g_array_append_val(assignments, assignment);
    *cursor = at;
}

GArray *
dotenv_parse(const char *text)
{
    GArray *assignments = g_array_new(FALSE, FALSE, sizeof(Assignment));
    const char *at = text + (g_str_has_prefix(text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0);
    guint line = 1;

    g_array_set_clear_func(assignments, assignment_clear);
    while (*at != '\0') {
        const char *start = at;

        read_line(&at, line, assignments);
        at += strcspn(at, "\r\n");
        at += strspn(at, "\r\n");
        for (; start < at; start++)
            line += *start == '\n' || (*start == '\r' && start[1] != '\n');
    }
    return assignments;
}
