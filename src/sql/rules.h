/* rules.h: what the guard must know about each engine's SQL. */
#pragma once

#include <glib.h>

typedef struct {
    gboolean has_authorizer; /* the engine itself reports every action of a statement */
} Rules;

extern const Rules SQLITE_RULES;
extern const Rules POSTGRES_RULES;
extern const Rules MYSQL_RULES;
extern const Rules CLICKHOUSE_RULES;
