/* guard.c: the guard's verdict in each dialect, and what SQLite then lets out. */
#include "guard/guard.h"
#include "base/error.h"
#include "base/result.h"
#include "fuzz.h"
#include "sql/statement.h"
#include "sql/tree.h"

#include <glib/gstdio.h>
#include <sqlite3.h>

/* A statement may read the clock or draw a number, so only a difference that stays counts. */
#define REPEATS 30

static Guard *guards[DIALECT_COUNT];
static Askdb *twins[2];

static void
prepare_guards(void)
{
    static AskdbConfig *config;
    static Policy *policy;
    static Schema *schemas[DIALECT_COUNT];

    config = config_of((const char *[]){"hide_columns", "email", "deny_tables", "refunds", NULL});
    policy = policy_new(config);
    for (size_t i = 0; i < DIALECT_COUNT; i++) {
        schemas[i] = read_demo_schema();
        guards[i] = guard_new(schemas[i], dialect_at(i), policy);
    }
}

/* By PostgreSQL's own grammar. */
static void
check_is_one_read(const Dialect *dialect, const char *sql)
{
    static const char *const WRITES[] = {"InsertStmt", "UpdateStmt", "DeleteStmt",
                                         "MergeStmt",  "intoClause", "lockingClause"};
    g_autoptr(Tokens) tokens = tokens_read(dialect, sql, NULL);
    g_autoptr(Tree) tree = tree_parse(tokens, NULL);

    g_assert_nonnull(tree);
    g_assert_cmpuint(node_count(tree->statements), ==, 1);
    for (size_t i = 0; i < G_N_ELEMENTS(WRITES); i++)
        g_assert_null(node_find(tree->root, WRITES[i]));
}

static void
judge(const char *sql)
{
    for (size_t i = 0; i < DIALECT_COUNT; i++) {
        g_auto(Verdict) verdict = {0};
        g_autoptr(GError) error = NULL;

        if (!guard_check(guards[i], sql, &verdict, &error))
            assert_error(error);
        else if (dialect_at(i)->rules->has_own_tree)
            check_is_one_read(dialect_at(i), sql);
        else if (!dialect_at(i)->rules->has_authorizer)
            g_assert_null(sql_find_unsafe_verb(dialect_at(i), sql));
    }
}

const Target GUARD_TARGET = {"guard", judge, .prepare = prepare_guards};

/* The twins differ in their hidden values alone: in their order, their equality and their NULLs. */
static void
prepare_twins(void)
{
    static const char *const PATHS[] = {"left.db", "right.db"};
    static const char *const EMAILS[][3] = {{"a", "b", NULL}, {"Zoë", "Ann", "Ann"}};

    for (size_t i = 0; i < G_N_ELEMENTS(twins); i++) {
        char *script = sqlite3_mprintf(
            "CREATE TABLE customers (id INTEGER PRIMARY KEY, name TEXT, email TEXT, city TEXT);"
            "CREATE TABLE orders (id INTEGER PRIMARY KEY, customer_id REFERENCES customers,"
            "  ordered_at DATETIME, status TEXT, total REAL);"
            "CREATE TABLE invited (email TEXT);"
            "CREATE VIEW contacts AS SELECT id, name, lower(email) AS address FROM customers;"
            "INSERT INTO customers VALUES (1, 'Ann', %Q, 'Oslo'), (2, 'Bo', %Q, 'Oslo'),"
            "  (3, 'Zoë', %Q, NULL);"
            "INSERT INTO orders VALUES (1, 1, '2025-01-31 10:00', 'paid', 9.5),"
            "  (2, 1, '2025-02-01 11:00', 'open', 20), (3, 2, '2025-02-02 12:00', 'paid', 1);"
            "INSERT INTO invited VALUES ('a'), ('b');",
            EMAILS[i][0], EMAILS[i][1], EMAILS[i][2]);
        sqlite3 *database = NULL;

        (void)g_remove(PATHS[i]);
        sqlite3_open(PATHS[i], &database);
        g_assert_cmpint(sqlite3_exec(database, script, NULL, NULL, NULL), ==, SQLITE_OK);
        sqlite3_close(database);
        sqlite3_free(script);
        twins[i] = open_shop(PATHS[i]);
    }
}

/* All that the user is shown, apart from the time that it took. */
static char *
observe(Askdb *shop, const char *sql)
{
    g_autoptr(AskdbError) error = NULL;
    g_autoptr(AskdbQuery) result = askdb_run_sql(shop, sql, NULL, &error);
    GString *json = g_string_new(NULL);

    if (result == NULL) {
        error_append_json(json, error->cause);
    } else {
        result->duration_ms = 0;
        result_append_json(json, result);
    }
    assert_text(json->str);
    return g_string_free(json, FALSE);
}

static void
compare_twins(const char *sql)
{
    g_autofree char *left = observe(twins[0], sql);
    g_autofree char *right = observe(twins[1], sql);

    json_decref(parse_json(left));
    for (int i = 0; !g_str_equal(left, right); i++) {
        g_autofree char *again = observe(twins[i % 2], sql);

        if (!g_str_equal(again, i % 2 ? right : left))
            return;
        if (i == REPEATS)
            g_error("hidden values show:\n%s\n%s", left, right);
    }
}

const Target SECRETS_TARGET = {"secrets", compare_twins, .prepare = prepare_twins};
