#include "base/dotenv.h"

#include "base/error.h"
#include "base/typed.h"

#define NAME_CHARACTERS G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_"

static void
assignment_clear(void *item)
{
    Assignment *assignment = item;

    g_free(assignment->name);
    g_free(assignment->value);
}

static gboolean
is_end_of_line(const char *at)
{
    return strchr("#\r\n", *typed_skip_spaces(at)) != NULL;
}

/* Returns the closing quote, which may be on a later line. After a flaw it returns @opening, so
 * that a forgotten quote does not swallow the lines below it. */
static const char *
read_quoted(const char *opening, Assignment *assignment)
{
    g_autoptr(GString) value = g_string_new(NULL);
    const char *at = opening + 1;

    for (; *at != *opening && *at != '\0'; at++) {
        if (*opening == '"' && at[0] == '\\' && (at[1] == '"' || at[1] == '\\'))
            at++;
        g_string_append_c(value, *at);
    }
    if (*at == '\0' || !is_end_of_line(at + 1)) {
        assignment->flaw =
            *at == '\0' || strpbrk(value->str, "\r\n") ? FLAW_OPEN_QUOTE : FLAW_TEXT_AFTER_QUOTE;
        return opening;
    }
    assignment->value = g_strdup(value->str);
    assignment->is_literal = *opening == '\'';
    return at;
}

/* A "#" starts a comment only after a blank, so a password may hold one. */
static char *
read_bare(const char *start)
{
    const char *end = start;

    while (strchr("\r\n", *end) == NULL && !(*end == '#' && g_ascii_isspace(end[-1])))
        end++;
    return typed_unquote(g_strndup(start, (gsize)(end - start)));
}

/* As sh, cmd and PowerShell start an assignment. */
static const char *
skip_command(const char *line)
{
    static const char *const COMMANDS[] = {"export ", "export\t", "set ", "$env:"};

    for (size_t i = 0; i < G_N_ELEMENTS(COMMANDS); i++) {
        if (g_ascii_strncasecmp(line, COMMANDS[i], strlen(COMMANDS[i])) == 0)
            return typed_skip_spaces(line + strlen(COMMANDS[i]));
    }
    return line;
}

/* A name alone only exports it. But to pass over a value could leave a column unhidden. */
static void
note_other_form(const char *text, guint line, GArray *assignments)
{
    const char *name = g_strstr_len(text, (gssize)strcspn(text, "#\r\n"), VARIABLE_PREFIX);
    const size_t length = name ? strspn(name, NAME_CHARACTERS) : 0;
    Assignment assignment = {.line = line, .flaw = FLAW_OTHER_FORM};

    if (name == NULL || is_end_of_line(name + length) ||
        (name != text && *typed_skip_spaces(name + length) != '='))
        return;
    assignment.name = g_strndup(name, length);
    g_array_append_val(assignments, assignment);
}

/* Returns a place in the last line that it read. */
static const char *
read_line(const char *text, guint line, GArray *assignments)
{
    const char *name = skip_command(text);
    const size_t length = strspn(name, NAME_CHARACTERS);
    const char *at = typed_skip_spaces(name + length);
    Assignment assignment = {.line = line};

    if (strchr("#;/", *text) != NULL)
        return text;
    if (length == 0 || !(*at == '=' || (*at == ':' && g_ascii_isspace(at[1])))) {
        note_other_form(text, line, assignments);
        return text;
    }
    at = typed_skip_spaces(at + 1);
    assignment.name = g_strndup(name, length);
    if (*at == '"' || *at == '\'')
        at = read_quoted(at, &assignment);
    else
        assignment.value = read_bare(at);
    g_array_append_val(assignments, assignment);
    return at;
}

GArray *
dotenv_parse(const char *text)
{
    GArray *assignments = g_array_new(FALSE, FALSE, sizeof(Assignment));
    guint line = 1;

    g_array_set_clear_func(assignments, assignment_clear);
    for (const char *at = text; *at != '\0';) {
        const char *start = at;

        /* A byte-order mark is among the spaces. */
        at = read_line(typed_skip_spaces(at), line, assignments);
        at += strcspn(at, "\r\n");
        at += strspn(at, "\r\n");
        for (; start < at; start++)
            line += *start == '\n' || (*start == '\r' && start[1] != '\n');
    }
    return assignments;
}

gboolean
assignment_check(const Assignment *assignment, GError **error)
{
    switch (assignment->flaw) {
    case FLAW_OPEN_QUOTE:
        return fail(error, ERROR_CONFIG, "Close the quote.", "%s has an open quote",
                    assignment->name);
    case FLAW_TEXT_AFTER_QUOTE:
        return fail(error, ERROR_CONFIG,
                    "Put one pair of quotes around the whole value, and a # before a comment.",
                    "%s has text after its closing quote", assignment->name);
    case FLAW_OTHER_FORM:
        return fail(error, ERROR_CONFIG, "Write NAME=value alone on its line, with a plain \"=\".",
                    "cannot read the line that sets %s", assignment->name);
    default:
        return TRUE;
    }
}
