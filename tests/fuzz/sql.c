/* sql.c: the lexer, the rewrite with its tree, and finding SQL in a model's reply. */
#include "fuzz.h"
#include "sql/equivalents.h"
#include "sql/extract.h"
#include "sql/rewrite.h"
#include "sql/statement.h"
#include "sql/tree.h"

#include <pg_query.h>
#include <sqlite3.h>

static sqlite3 *empty_database;

static void
prepare_lexer(void)
{
    g_assert_cmpint(sqlite3_open(":memory:", &empty_database), ==, SQLITE_OK);
}

static void
check_tokens_cover(const Dialect *dialect, const char *text)
{
    const char *blanks = dialect->syntax->skips_byte_order_marks ? " \t\r\n\f\ufeff" : " \t\r\n\f";
    Token token = {TOKEN_SYMBOL, text, text};

    while (token.kind != TOKEN_END) {
        const char *gap = token.end;
        g_autofree char *name = NULL;

        token = lex_token(dialect, gap);
        for (; gap < token.start; gap++)
            g_assert_true(*gap != '\0' && strchr(blanks, *gap) != NULL);
        g_assert_true((token.kind == TOKEN_END) == (token.end == token.start));
        name = token_name(token);
        assert_text(name);
    }
    g_assert_true(token.end == text + strlen(text));
}

static void
check_quoting(const Dialect *dialect, const char *text)
{
    g_autoptr(GString) sql = g_string_new(NULL);
    Token tokens[2];

    sql_append_name(sql, dialect, text);
    sql_append_string(g_string_append_c(sql, ' '), dialect, text);
    tokens[0] = lex_token(dialect, sql->str);
    tokens[1] = lex_token(dialect, tokens[0].end);
    g_assert_true(token_is_name(tokens[0]));
    g_assert_true(tokens[1].kind == TOKEN_STRING && *tokens[1].end == '\0');
    for (size_t i = 0; i < G_N_ELEMENTS(tokens) && strchr(text, '\\') == NULL; i++) {
        g_autofree char *name = token_name(tokens[i]);

        g_assert_cmpstr(name, ==, text);
    }
}

static Token
find_statement_end(const Dialect *dialect, const char *sql)
{
    Token token = lex_code(dialect, sql);

    while (token.kind != TOKEN_END && !token_is_symbol(token, ';'))
        token = lex_code(dialect, token.end);
    return token;
}

/* An engine that saw a statement end elsewhere could run what the guard took for a string. */
static void
check_ends_agree(const char *text)
{
    g_autofree char *sql = g_strconcat("SELECT ", text, NULL);
    PgQuerySplitResult split = pg_query_split_with_parser(sql);
    sqlite3_stmt *statement = NULL;
    const char *rest = NULL;

    if (split.error == NULL)
        g_assert_cmpint(find_statement_end(dialect_at(1), sql).start - sql, ==,
                        split.stmts[0]->stmt_len);
    pg_query_free_split_result(split);
    /* Placeholders, such as $a(;), are refused. */
    if (sqlite3_prepare_v2(empty_database, sql, -1, &statement, &rest) == SQLITE_OK &&
        sqlite3_bind_parameter_count(statement) == 0)
        g_assert_cmpstr(find_statement_end(dialect_at(0), sql).end, ==, rest);
    sqlite3_finalize(statement);
}

static void
lex(const char *text)
{
    for (size_t i = 0; i < DIALECT_COUNT; i++) {
        g_autofree char *normal = sql_normalize(dialect_at(i), text);

        check_tokens_cover(dialect_at(i), text);
        check_quoting(dialect_at(i), text);
        assert_text(normal);
    }
    check_ends_agree(text);
}

const Target LEXER_TARGET = {"lexer", lex, .prepare = prepare_lexer};

static void
check_offsets(const Tokens *tokens)
{
    g_autoptr(GArray) offsets = g_array_new(FALSE, FALSE, sizeof(gsize));
    g_autofree char *rewritten =
        (tokens->dialect->rules->has_own_tree ? sql_backport : sql_rewrite)(tokens, offsets);

    assert_text(rewritten);
    g_assert_cmpuint(offsets->len, ==, tokens->count);
    for (guint i = 1; i < offsets->len; i++)
        g_assert_cmpuint(g_array_index(offsets, gsize, i - 1), <=,
                         g_array_index(offsets, gsize, i));
}

static void
check_same_node(const Node *node, json_t *json) /* NOLINT(misc-no-recursion) */
{
    size_t index = 0;

    if (json_is_string(json))
        g_assert_cmpstr(node->text, ==, json_string_value(json));
    g_assert_cmpuint(node_count(node), ==, json_object_size(json) + json_array_size(json));
    FOR_EACH_CHILD (child, node) {
        check_same_node(child, json_is_array(json) ? json_array_get(json, index++)
                                                   : json_object_get(json, child->key));
    }
}

/* Jansson must read libpg_query's output as our own reader does. */
static void
check_nodes(const Tree *tree)
{
    const PgQueryParseResult parsed = pg_query_parse(tree->tokens->sql);
    g_autoptr(json_t) json = json_loads(parsed.parse_tree, 0, NULL);

    if (json != NULL)
        check_same_node(tree->root, json);
    pg_query_free_parse_result(parsed);
}

static void
check_locations(const Tree *tree)
{
    for (const Node *node = tree->root; node < tree->root + tree->root->size; node++) {
        if (node_text(node, "location") != NULL) {
            const ptrdiff_t index = tree_token(tree, node) - tree->tokens->first;

            g_assert_true(index >= -1 && index < (ptrdiff_t)tree->tokens->count);
        }
    }
}

static void
rewrite_for(const Dialect *dialect, const char *sql)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Tokens) tokens = tokens_read(dialect, sql, &error);
    g_autoptr(Tree) tree = tokens ? tree_parse(tokens, &error) : NULL;
    g_autofree char *translated = sql_translate_calls(dialect, sql);
    g_autofree char *advice = sql_suggest_equivalents(dialect, sql);

    assert_text(translated);
    assert_text(advice);
    if (tokens != NULL)
        check_offsets(tokens);
    if (tree == NULL)
        assert_error(error);
    else if (tree->offsets != NULL)
        check_locations(tree);
    else
        check_nodes(tree);
}

static void
rewrite(const char *sql)
{
    for (size_t i = 0; i < DIALECT_COUNT; i++)
        rewrite_for(dialect_at(i), sql);
}

const Target REWRITE_TARGET = {"rewrite", rewrite};

/* A lost clause makes a wrong answer. */
static void
check_fenced_query_is_whole(const Dialect *dialect, const char *text)
{
    g_autofree char *query = g_strstrip(g_strconcat("SELECT ", text, NULL));
    g_autofree char *reply =
        g_strconcat("Here it is:\n```sql\n", query, "\n```\nThat's all.", NULL);
    g_autofree char *found = sql_extract(dialect, reply, NULL);
    Token token = lex_token(dialect, query);

    while (token.kind != TOKEN_END && token.kind != TOKEN_UNCLOSED)
        token = lex_token(dialect, token.end);
    if (token.kind == TOKEN_END && strstr(text, "```") == NULL)
        g_assert_cmpstr(found, ==, query);
}

static void
extract(const char *reply)
{
    for (size_t i = 0; i < DIALECT_COUNT; i++) {
        g_autofree char *sql = sql_extract(dialect_at(i), reply, NULL);

        assert_text(sql);
        /* Nothing is made up. Only JSON has escapes to undo. */
        if (sql != NULL)
            g_assert_true(*sql != '\0' && (strstr(reply, sql) != NULL || strchr(reply, '\\')));
        check_fenced_query_is_whole(dialect_at(i), reply);
    }
}

const Target EXTRACT_TARGET = {"extract", extract};
