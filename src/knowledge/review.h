/* review.h: find what is wrong in the user's file, given the database as it is today. */
#pragma once

#include "db/schema.h"
#include "knowledge/knowledge.h"
#include "sql/dialect.h"

typedef struct {
    const Schema *schema;
    const Dialect *dialect;
    /* Runs a statement through the executor, which lies in a layer above. */
    gboolean (*run)(const char *sql, void *data, GError **error);
    /* Called in the order of the file. @place is as in "metrics.yaml:12". */
    void (*report)(const char *place, GError *problem, void *data);
    void *data;
} Reviewer;

/* Fails only when the review could not be made. */
gboolean knowledge_review(const Knowledge *knowledge, const Reviewer *reviewer, GError **error);
