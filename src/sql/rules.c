#include "sql/rules.h"

const Rules SQLITE_RULES = {.has_authorizer = TRUE};
const Rules POSTGRES_RULES = {0};
const Rules MYSQL_RULES = {0};
const Rules CLICKHOUSE_RULES = {0};
