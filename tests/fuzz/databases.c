/* databases.c: each engine's dialect without its server, and the demo shop. */
#include "db/clickhouse/connection.h"
#include "db/mysql/connection.h"
#include "fuzz.h"

const Dialect *
dialect_at(size_t index)
{
    const Dialect *const dialects[DIALECT_COUNT] = {
        SQLITE_ENGINE.dialect(NULL),
        POSTGRES_ENGINE.dialect(NULL),
        MYSQL_ENGINE.dialect(&(MyConnection){.is_mariadb = TRUE}),
        CLICKHOUSE_ENGINE.dialect(&(ChConnection){.major_version = CH_MODERN_VERSION}),
    };

    return dialects[index];
}

AskdbConfig *
config_of(const char *const *pairs)
{
    AskdbConfig *config = askdb_config_new();

    for (; *pairs != NULL; pairs += 2)
        g_assert_true(askdb_config_set(config, pairs[0], pairs[1], NULL));
    return config;
}

Askdb *
open_shop(const char *database)
{
    AskdbConfig *config =
        config_of((const char *[]){"db", database, "hide_columns", "email", "store", "off",
                                   "timeout", "0.5", "max_rows", "20", NULL});
    Askdb *shop = askdb_open(config, NULL, NULL);

    g_assert_nonnull(shop);
    askdb_config_free(config);
    return shop;
}

Schema *
read_demo_schema(void)
{
    Connection *connection = SQLITE_ENGINE.open("demo", NULL, NULL);
    Schema *schema = SQLITE_ENGINE.read_schema(connection, &(SchemaScope){0}, NULL, NULL);

    g_assert_nonnull(schema);
    SQLITE_ENGINE.close(connection);
    return schema;
}
