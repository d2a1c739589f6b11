#include "db/grants.h"

#include "base/text.h"
#include "db/conventions.h"
#include "db/databases.h"

#define MAX_RIGHT_CHARACTERS 200
/* By their first word. Any other right counts as a write, since servers keep adding them. */
#define READING_RIGHTS "USAGE NONE SELECT SHOW SHOW_ROUTINE PROCESS DICTGET"

static char *
text_between(Token first, Token next)
{
    return g_strchomp(g_strndup(first.start, (gsize)(next.start - first.start)));
}

/* The next comma, ON or TO outside a list of columns, or the end. */
static Token
end_of_item(Token token, const Dialect *dialect, gboolean stops_at_comma)
{
    for (int depth = 0; token.kind != TOKEN_END; token = lex_code(dialect, token.end)) {
        if (depth == 0 &&
            (token_is_one_of(token, "ON TO") || (stops_at_comma && token_is_symbol(token, ','))))
            break;
        depth += token_is_symbol(token, '(') - token_is_symbol(token, ')');
    }
    return token;
}

static gboolean
only_reads(Token right, const Dialect *dialect)
{
    return token_is_one_of(right, READING_RIGHTS) ||
           token_is_one_of(lex_code(dialect, right.end), "MONITOR CLIENT");
}

static char *
find_write_right(const char *grant, const Dialect *dialect)
{
    Token before = lex_code(dialect, grant);

    if (!token_is_word(before, "GRANT"))
        return NULL;
    do {
        const Token right = lex_code(dialect, before.end);
        const Token on = end_of_item(right, dialect, FALSE);

        before = end_of_item(right, dialect, TRUE);
        if (token_is_word(on, "ON") && !only_reads(right, dialect)) {
            const Token target = lex_code(dialect, on.end);
            g_autofree char *name = text_between(right, before);
            g_autofree char *place = text_between(target, end_of_item(target, dialect, TRUE));
            g_autofree char *phrase = g_strdup_printf("holds %s on %s", name, place);

            return text_clip_line(phrase, MAX_RIGHT_CHARACTERS);
        }
        /* ClickHouse can list several rights, each with its own ON. */
        if (token_is_word(before, "ON"))
            before = end_of_item(lex_code(dialect, before.end), dialect, TRUE);
    } while (token_is_symbol(before, ','));
    return NULL;
}

char *
grants_find_write_right(const AskdbQuery *grants, const Dialect *dialect)
{
    char *right = NULL;

    for (size_t row = 0; right == NULL && row < askdb_query_row_count(grants); row++)
        right = find_write_right(cell_text(grants, row, 0), dialect);
    return right;
}

char *
grant_roles(const char *grant, const Dialect *dialect)
{
    const Token verb = lex_code(dialect, grant);
    const Token first = lex_code(dialect, verb.end);
    const Token end = end_of_item(first, dialect, FALSE);

    return token_is_word(verb, "GRANT") && token_is_word(end, "TO") ? text_between(first, end)
                                                                    : NULL;
}

static void
append_grant(GString *sql, const char *rights, const char *database, const char *wildcards,
             const Dialect *dialect)
{
    g_autofree char *printable = text_clip_line(database, strlen(database));
    g_autoptr(GString) pattern = g_string_new(NULL);

    if (!g_str_equal(printable, database)) {
        g_string_append(sql, "-- Left out: a database whose name holds a control character.\n");
        return;
    }
    for (const char *at = database; *at != '\0'; at++)
        g_string_append_printf(pattern, strchr(wildcards, *at) ? "\\%c" : "%c", *at);
    g_string_append_printf(sql, "GRANT %s ON ", rights);
    sql_append_name(sql, dialect, pattern->str);
    g_string_append(sql, ".* TO " READER ";\n");
}

void
grants_append(GString *sql, const char *rights, const Schema *schema, const char *current,
              const char *wildcards, const Dialect *dialect)
{
    g_autoptr(GHashTable) granted = g_hash_table_new(g_str_hash, g_str_equal);

    for (guint i = 0; i < schema->tables->len; i++) {
        const Table *table = schema->tables->pdata[i];

        if (g_hash_table_add(granted, table->schema))
            append_grant(sql, rights, table->schema, wildcards, dialect);
    }
    if (schema->tables->len == 0 && current != NULL)
        append_grant(sql, rights, current, wildcards, dialect);
}
