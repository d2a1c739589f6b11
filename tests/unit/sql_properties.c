#include "db/sqlite/connection.h"
#include "random_text.h"
#include "sql/equivalents.h"
#include "sql/extract.h"
#include "sql/statement.h"

#define ROUNDS 20000

static const char *const PIECES[] = {"SELECT", "WITH",   "DELETE", " AS ", "x",  "é",  "1.5", "e-3",
                                     " ",      " ",      "\n",     "'",    "\"", "`",  "```", "[",
                                     "]",      ";",      "(",      ")",    "--", "/*", "*/",  "*",
                                     "{",      " FROM ", ".",      ":",    NULL};

static void
test_tokens_cover_the_text(void)
{
    g_autoptr(GRand) generator = g_rand_new_with_seed(SEED);

    for (int round = 0; round < ROUNDS; round++) {
        g_autofree char *text = random_text(generator, PIECES, 20);
        const char *at = text;
        Token token;

        do {
            token = lex_token(&SQLITE_DIALECT, at);
            g_assert_true(token.start == at + strspn(at, " \n"));
            g_assert_true(token.end > token.start || token.kind == TOKEN_END);
            at = token.end;
        } while (token.kind != TOKEN_END);
        g_assert_true(at == text + strlen(text));
    }
}

/* SQLite's own reading of where a statement ends is the oracle. */
static void
test_semicolons_agree_with_sqlite(void)
{
    g_autoptr(GRand) generator = g_rand_new_with_seed(SEED);

    for (int round = 0; round < ROUNDS; round++) {
        g_autofree char *body = random_text(generator, PIECES, 20);
        g_autofree char *text = g_strconcat(body, "\n;", NULL);
        Token last = lex_token(&SQLITE_DIALECT, text);

        while (*last.end != '\0')
            last = lex_token(&SQLITE_DIALECT, last.end);
        g_assert_cmpint(token_is_symbol(last, ';'), ==, sqlite3_complete(text));
    }
}

static void
test_quoting_round_trips(void)
{
    g_autoptr(GRand) generator = g_rand_new_with_seed(SEED);

    for (int round = 0; round < ROUNDS; round++) {
        g_autofree char *name = random_text(generator, PIECES, 6);
        g_autoptr(GString) sql = g_string_new(NULL);
        g_autofree char *read = NULL;
        Token token;

        sql_append_name(sql, &SQLITE_DIALECT, name);
        token = lex_token(&SQLITE_DIALECT, sql->str);
        read = token_name(token);
        g_assert_true(token_is_name(token) && *token.end == '\0');
        g_assert_cmpstr(read, ==, name);
    }
}

static void
test_extraction_never_invents(void)
{
    g_autoptr(GRand) generator = g_rand_new_with_seed(SEED);

    for (int round = 0; round < ROUNDS; round++) {
        g_autofree char *text = random_text(generator, PIECES, 30);
        g_autofree char *sql = sql_extract(&SQLITE_DIALECT, text, NULL);

        g_assert_true(sql == NULL || (*sql != '\0' && strstr(text, sql) != NULL));
    }
}

static void
test_extraction_keeps_any_literal_whole(void)
{
    static const char *const FRAMES[][2] = {{"", ""},
                                            {"```sql\n", "\n```\nThat's all."},
                                            {"Here's the query:\n", "\n\nIt finds the rows."}};
    g_autoptr(GRand) generator = g_rand_new_with_seed(SEED);

    for (int round = 0; round < ROUNDS; round++) {
        const char *const *frame = FRAMES[(size_t)round % G_N_ELEMENTS(FRAMES)];
        g_autofree char *value = random_text(generator, PIECES, 10);
        g_autoptr(GString) sql = g_string_new("SELECT a FROM t\nWHERE b = ");
        g_autofree char *text = NULL;
        g_autofree char *found = NULL;

        sql_append_string(sql, &SQLITE_DIALECT, value);
        g_string_append(sql, "\n  AND c > 1");
        text = g_strconcat(frame[0], sql->str, frame[1], NULL);
        found = sql_extract(&SQLITE_DIALECT, text, NULL);
        g_assert_cmpstr(found, ==, sql->str);
    }
}

static void
test_advice_is_given_only_for_what_is_there(void)
{
    static const char *const PARTS[] = {" EXTRACT", " YEAR", " FROM", "(", ")",
                                        ",",        " x",    "'",     NULL};
    g_autoptr(GRand) generator = g_rand_new_with_seed(SEED);

    for (int round = 0; round < ROUNDS; round++) {
        g_autofree char *text = random_text(generator, PARTS, 12);
        g_autofree char *advice = sql_suggest_equivalents(&SQLITE_DIALECT, text);

        g_assert_true(*advice == '\0' || (strstr(text, "YEAR") && strchr(text, ')')));
    }
}

int
main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/sql/tokens-cover-the-text", test_tokens_cover_the_text);
    g_test_add_func("/sql/semicolons-agree-with-sqlite", test_semicolons_agree_with_sqlite);
    g_test_add_func("/sql/quoting-round-trips", test_quoting_round_trips);
    g_test_add_func("/sql/extraction-never-invents", test_extraction_never_invents);
    g_test_add_func("/sql/extraction-keeps-literals", test_extraction_keeps_any_literal_whole);
    g_test_add_func("/sql/advice", test_advice_is_given_only_for_what_is_there);
    return g_test_run();
}
