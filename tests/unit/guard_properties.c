#include "guard/guard.h"
#include "random_text.h"
#include "sql/lexer.h"

#include <pg_query.h>

#define ROUNDS 20000

static gboolean
is_never_keyword(const char *word G_GNUC_UNUSED, size_t length G_GNUC_UNUSED)
{
    return FALSE;
}

static const Equivalent NO_EQUIVALENTS[] = {{NULL}};

static const Dialect DIALECTS[] = {
    {"PostgreSQL", &POSTGRES_SYNTAX, &POSTGRES_RULES, .is_keyword = is_never_keyword,
     .equivalents = NO_EQUIVALENTS},
    {"SQLite", &SQLITE_SYNTAX, &SQLITE_RULES, .is_keyword = is_never_keyword},
    {"MySQL", &MYSQL_SYNTAX, &MYSQL_RULES, .is_keyword = is_never_keyword},
    {"ClickHouse", &CLICKHOUSE_SYNTAX, &CLICKHOUSE_RULES, .is_keyword = is_never_keyword},
};

static const char *const QUOTING[] = {"'",   "'",  "\"", "`",  "\\", "E",      "$",
                                      "$a$", "--", "/*", "*/", "#",  "\n",     "\r",
                                      " ",   "x",  "é",  ",",  "''", "E''\n'", NULL};

/* PostgreSQL's own parser is the oracle: it sees a second statement exactly when we do. */
static void
test_semicolons_agree_with_postgres(void)
{
    g_autoptr(GRand) generator = g_rand_new_with_seed(SEED);
    int compared = 0;

    for (int round = 0; round < 5 * ROUNDS; round++) {
        g_autofree char *before = random_text(generator, QUOTING, 6);
        g_autofree char *after = random_text(generator, QUOTING, 4);
        g_autofree char *text = g_strconcat("SELECT ", before, "; SELECT ", after, NULL);
        PgQuerySplitResult split = pg_query_split_with_parser(text);
        Token token = lex_code(DIALECTS, text);

        while (token.kind != TOKEN_END && !token_is_symbol(token, ';'))
            token = lex_code(DIALECTS, token.end);
        if (split.error == NULL && (split.n_stmts == 2) != (token.kind != TOKEN_END))
            g_error("%s", text);
        compared += split.error == NULL;
        pg_query_free_split_result(split);
    }
    g_assert_cmpint(compared, >, ROUNDS / 10);
}

static void
test_quoted_text_stays_one_token(void)
{
    g_autoptr(GRand) generator = g_rand_new_with_seed(SEED);

    for (int round = 0; round < ROUNDS; round++) {
        const Dialect *dialect = &DIALECTS[(size_t)round % G_N_ELEMENTS(DIALECTS)];
        g_autofree char *text = random_text(generator, QUOTING, 8);
        g_autoptr(GString) sql = g_string_new(NULL);
        Token name;
        Token string;

        sql_append_name(sql, dialect, text);
        sql_append_string(g_string_append_c(sql, ' '), dialect, text);
        name = lex_token(dialect, sql->str);
        string = lex_token(dialect, name.end);
        g_assert_true(token_is_name(name) && string.kind == TOKEN_STRING && *string.end == '\0');
    }
}

/* Whatever surrounds it, a statement that ends by selecting the hidden column is not allowed. */
static void
check_jumble(const Guard *guard, GRand *generator, int *allowed)
{
    static const char *const WORDS[] = {
        "SELECT ", " FROM ", "t ",     "v ",        "a ",    "* ",       "( ",        ") ",
        ", ",      ". ",     "AS ",    "IN ",       "JOIN ", "NATURAL ", "WITH ",     "UNION ",
        "ALL ",    "1 ",     "'t' ",   "f( ",       "[a] ",  "[1] ",     "ORDER BY ", "LIMIT ",
        "ON ",     "USING ", "TABLE ", "INTERVAL ", "DAY ",  "= ",       "WHERE ",    "VALUES ",
        "EXISTS ", "NOT ",   "t.* ",   NULL};
    g_autofree char *head = random_text(generator, WORDS, 3);
    g_autofree char *tail = random_text(generator, WORDS, 9);
    g_autofree char *harmless = g_strconcat("SELECT ", head, " FROM t ", tail, NULL);
    g_autofree char *telling = g_strconcat(harmless, " UNION SELECT ssn FROM t", NULL);
    g_auto(Verdict) verdict = {0};

    *allowed += guard_check(guard, harmless, &verdict, NULL);
    verdict_clear(&verdict);
    if (guard_check(guard, telling, &verdict, NULL))
        g_error("%s", telling);
}

static Schema *
new_schema(void)
{
    Schema *schema = schema_new("");
    Table *table = schema_add_table(schema, "main", "t");

    table_add_column(table, "a", "");
    table_add_column(table, "ssn", "");
    return schema;
}

static void
test_jumbled_words_hide_no_use(void)
{
    g_autoptr(GRand) generator = g_rand_new_with_seed(SEED);
    AskdbConfig *config = askdb_config_new();
    Policy *policy = policy_new(config);

    for (size_t i = 0; i < G_N_ELEMENTS(DIALECTS); i++) {
        g_autoptr(Schema) schema = new_schema();
        Guard *guard = guard_new(schema, &DIALECTS[i], policy);
        int allowed = 0;

        for (int round = 0; round < ROUNDS / 2; round++)
            check_jumble(guard, generator, &allowed);
        g_assert_cmpint(allowed, >, ROUNDS / 100);
        guard_free(guard);
    }
    policy_free(policy);
    askdb_config_free(config);
}

/* The clauses that the rewrite leaves out never take the hidden column with them. */
static void
test_newer_clauses_hide_no_use(void)
{
    static const char *const WORDS[] = {"a ",
                                        "'x' ",
                                        ": ",
                                        ", ",
                                        "+ ",
                                        "VALUE ",
                                        "LIKE ",
                                        "PASSING ",
                                        "DEFAULT ",
                                        "FORMAT JSON ",
                                        "NULL ",
                                        "IS JSON ",
                                        "AT LOCAL ",
                                        "WITH UNIQUE ",
                                        "ERROR ON ERROR ",
                                        "RETURNING text ",
                                        "COLUMNS (b int) ",
                                        "1_0 ",
                                        "SELECT ",
                                        NULL};
    g_autoptr(GRand) generator = g_rand_new_with_seed(SEED);
    g_autoptr(Schema) schema = new_schema();
    AskdbConfig *config = askdb_config_new();
    Policy *policy = policy_new(config);
    Guard *guard = guard_new(schema, DIALECTS, policy);
    int allowed = 0;

    for (int round = 0; round < ROUNDS / 2; round++) {
        g_autofree char *head = random_text(generator, WORDS, 3);
        g_autofree char *tail = random_text(generator, WORDS, 3);
        g_autofree char *harmless =
            g_strdup_printf("SELECT json_array(%s(a) %s) FROM t", head, tail);
        g_autofree char *telling =
            g_strdup_printf("SELECT json_array(%s(ssn) %s) FROM t", head, tail);
        g_auto(Verdict) verdict = {0};

        allowed += guard_check(guard, harmless, &verdict, NULL);
        if (guard_check(guard, telling, &verdict, NULL))
            g_error("%s", telling);
    }
    g_assert_cmpint(allowed, >, ROUNDS / 100);
    guard_free(guard);
    policy_free(policy);
    askdb_config_free(config);
}

int
main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/guard/semicolons-agree-with-postgres", test_semicolons_agree_with_postgres);
    g_test_add_func("/guard/quoted-text-stays-one-token", test_quoted_text_stays_one_token);
    g_test_add_func("/guard/jumbled-words-hide-no-use", test_jumbled_words_hide_no_use);
    g_test_add_func("/guard/newer-clauses-hide-no-use", test_newer_clauses_hide_no_use);
    return g_test_run();
}
