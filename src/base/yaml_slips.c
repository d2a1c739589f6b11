#include "base/yaml_slips.h"

#include "base/error.h"

#define SPACE_HINT "There is a no-break or full-width space here. Type plain spaces."
#define QUOTE_HINT "There is a curly quote here. Type straight ones around a value."

static const struct {
    const char *sign;
    const char *remedy;
} LOOK_ALIKES[] = {
    {"\u00A0", SPACE_HINT},
    {"\u3000", SPACE_HINT},
    {"\t", "There is a tab here. Indent with spaces."},
    {"```", "Remove the lines of backticks."},
    {": “", QUOTE_HINT},
    {": ‘", QUOTE_HINT},
    {"：", "After a key, type a plain colon and a space, not \"：\"."},
};

const char *
slip_of_look_alike(const GString *content, size_t line)
{
    const char *start = content->str;
    size_t length;

    for (size_t i = 2; i < line && strchr(start, '\n') != NULL; i++)
        start = strchr(start, '\n') + 1;
    length = strcspn(start, "\n");
    if (line > 1 && start[length] != '\0')
        length += 1 + strcspn(start + length + 1, "\n");
    for (size_t i = 0; i < G_N_ELEMENTS(LOOK_ALIKES); i++) {
        if (g_strstr_len(start, (gssize)length, LOOK_ALIKES[i].sign) != NULL)
            return LOOK_ALIKES[i].remedy;
    }
    return NULL;
}

static void
fail_to_decode(const yaml_parser_t *parser, const GString *content, GError **error)
{
    size_t line = 1;

    for (size_t i = 0; i < MIN(parser->problem_offset, content->len); i++)
        line += content->str[i] == '\n';
    fail(error, ERROR_CONFIG, "Save the file as plain text, in UTF-8.", "%zu: %s", line,
         parser->problem);
}

void
slip_of_syntax(const yaml_parser_t *parser, const GString *content, const char *shape_hint,
               GError **error)
{
    /* An open quote or bracket is noticed far below the mistake. */
    const gboolean began_earlier = parser->context != NULL &&
                                   strstr(parser->context, "block") == NULL &&
                                   parser->context_mark.line < parser->problem_mark.line &&
                                   strstr(parser->problem, "tab") == NULL;
    const size_t line = 1 + (began_earlier ? parser->context_mark.line : parser->problem_mark.line);
    const char *remedy = slip_of_look_alike(content, line);

    if (parser->error == YAML_READER_ERROR) {
        fail_to_decode(parser, content, error);
        return;
    }
    if (strstr(parser->problem, "escape") != NULL || strstr(parser->problem, "hex") != NULL)
        remedy = "Put a value that holds a backslash in single quotes.";
    fail(error, ERROR_CONFIG, remedy, "%zu: %s", line, parser->problem);
    if (remedy == NULL)
        error_set_hint(error,
                       "%s Indent with spaces, and quote a value that holds \": \" or starts with "
                       "a sign such as * or @.",
                       shape_hint);
}

/* As in "Where is order #12?" and "The # of orders". */
gboolean
slip_check_comment(const char *text, const char *rest, GError **error)
{
    const gboolean goes_on = g_str_has_prefix(rest, " #") &&
                             (g_ascii_isdigit(rest[2]) || g_str_has_prefix(rest + 2, " of "));

    return !goes_on || *text == '\0' || !g_ascii_isalpha(text[strlen(text) - 1]) ||
           fail(error, ERROR_CONFIG,
                "Put the whole value in quotes. If it is a comment, put two spaces before it.",
                "\"#\" starts a comment here, which would cut the text short");
}
