/* cases_json.c: a JSON list of cases, or one a line. They are parsed one by one, since Jansson
 * keeps no line numbers. */
#include "base/error.h"
#include "eval/cases.h"

#define SYNTAX_HINT "Write a list of objects, as in [{\"question\": \"…\", \"gold_sql\": \"…\"}]."
#define SPACE " \t\r\n"

typedef struct {
    const char *at;
    size_t line;
} Cursor;

/* Past @bytes, and any space after them. */
static void
advance(Cursor *cursor, size_t bytes)
{
    const char *end = cursor->at + bytes + strspn(cursor->at + bytes, SPACE);

    for (; cursor->at < end; cursor->at++)
        cursor->line += *cursor->at == '\n';
}

static gboolean
take(Cursor *cursor, char symbol)
{
    const gboolean is_next = *cursor->at == symbol;

    advance(cursor, is_next ? 1 : 0);
    return is_next;
}

gboolean
suite_read_json(Suite *suite, const GString *content, GError **error)
{
    Cursor cursor = {content->str, 1};
    gboolean is_list;

    advance(&cursor, 0);
    is_list = take(&cursor, '[');
    while (*cursor.at != (is_list ? ']' : '\0')) {
        json_error_t problem;
        g_autoptr(json_t) record =
            json_loadb(cursor.at, content->len - (size_t)(cursor.at - content->str),
                       JSON_DISABLE_EOF_CHECK | JSON_DECODE_ANY | JSON_REJECT_DUPLICATES, &problem);

        if (record == NULL && json_error_code(&problem) == json_error_stack_overflow)
            return fail(error, ERROR_CONFIG, SYNTAX_HINT, "%zu: nested more than %d deep",
                        cursor.line, JSON_PARSER_MAX_DEPTH);
        if (record == NULL)
            return fail(error, ERROR_CONFIG, SYNTAX_HINT, "%zu: %s",
                        cursor.line + (size_t)MAX(problem.line, 1) - 1, problem.text);
        /* The user's own file, written as JSON, which is YAML too. */
        if (!is_list && suite->case_count == 0 && json_object_get(record, "cases") != NULL)
            return suite_read_yaml(suite, content, error);
        if (!suite_add(suite, record, cursor.line, error))
            return FALSE;
        advance(&cursor, (size_t)problem.position);
        if (!take(&cursor, ',') && is_list && *cursor.at != ']')
            return fail(error, ERROR_CONFIG, SYNTAX_HINT, "%zu: expected \",\" or \"]\"",
                        cursor.line);
    }
    advance(&cursor, is_list ? 1 : 0);
    return *cursor.at == '\0' ||
           fail(error, ERROR_CONFIG, SYNTAX_HINT, "%zu: there is text after the list", cursor.line);
}
