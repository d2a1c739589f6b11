/* engine.h: what a database engine provides. Shared code never asks which one it has. */
#pragma once

#include "base/result.h"
#include "db/schema.h"
#include "sql/dialect.h"

/* Each engine defines this for itself. One thread uses a connection at a time. */
typedef void Connection;

typedef struct {
    const char *scheme; /* of its URLs */
    const Dialect *dialect;
    /* A cheap read whose one value changes whenever the schema does. */
    const char *fingerprint_sql;
    /* Opens read-only or fails. @url is the setting as the user wrote it. */
    Connection *(*open)(const char *url, const AskdbCancel *cancel, GError **error);
    /* Refuses all but one statement that reads. Reaching a size limit cuts the result;
     * reaching the time limit, or @cancel, stops the statement in the engine. */
    AskdbQuery *(*query)(Connection *connection, const char *sql, const QueryLimits *limits,
                         const AskdbCancel *cancel, GError **error);
    Schema *(*read_schema)(Connection *connection, const AskdbCancel *cancel, GError **error);
    void (*close)(Connection *connection);
} Engine;

extern const Engine SQLITE_ENGINE;

/* By the scheme of @url, without SQLAlchemy's "+driver". A bare path is SQLite's. */
const Engine *engine_for_url(const char *url, GError **error);
