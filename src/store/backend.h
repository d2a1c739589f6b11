/* backend.h: what the store needs of the database that it lives in. One thread at a time. */
#pragma once

#include "base/error.h"
#include "base/result.h"

#define MAX_PARAMETERS 10

/* SQL that every back end takes, with $1 and so on for text. A NULL is SQL's NULL. */
typedef struct {
    const char *sql;
    const char *parameters[MAX_PARAMETERS];
} Statement;

typedef struct {
    const Statement *statements;
    size_t count;
    AskdbQuery *result; /* of the last; the caller frees it, even if the transaction failed */
} Write;

typedef struct {
    const char *serial;      /* the type of a key that counts up and is never used again */
    const char *begin_alone; /* starts a transaction that keeps out every other writer */
    const char *list_tables; /* gives a row for each table that would be the store's neighbour */
    const char *scrub;       /* removes what a deletion left on disk; or NULL */

    void *(*open)(const char *location, GError **error);
    /* Called for each connection, once the database is known to be a store, or empty. */
    gboolean (*adopt)(void *connection, GError **error);
    gboolean (*is_usable)(void *connection); /* optional */
    /* Every value of the result is text, or an integer. */
    AskdbQuery *(*run)(void *connection, const Statement *statement, GError **error);
    /* Several statements, without parameters or results. */
    gboolean (*run_script)(void *connection, const char *script, GError **error);
    /* Runs @writes in one transaction. */
    gboolean (*commit)(void *connection, Write *const *writes, size_t count, GError **error);
    void (*close)(void *connection);
} Backend;

extern const Backend SQLITE_BACKEND;
extern const Backend POSTGRES_BACKEND;

/* migrate.c: brings an empty database, or a store of an earlier format, to today's. */
gboolean store_migrate(const Backend *backend, void *connection, const char *name, GError **error);
