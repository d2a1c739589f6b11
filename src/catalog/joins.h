/* joins.h: which tables join which. A table is known by its place in the schema's list.
 * Never changed once made, so any thread. */
#pragma once

#include "db/schema.h"

/* A longer path seldom means anything. */
#define MAX_BRIDGE_TABLES 2

typedef struct Joins Joins;

/* Borrows @schema. A column such as customer_id joins the table that it names even without a
 * declared key. A hidden column joins nothing. */
Joins *joins_new(const Schema *schema);
void joins_free(Joins *joins);

/* FALSE for a table of another schema. */
gboolean joins_find_place(const Joins *joins, const Table *table, guint *place);
/* The places, as guint, of the tables that the one at @place refers to or that refer to it. */
const GArray *joins_neighbours(const Joins *joins, guint place);
/* The tables between @next and the nearest of @chosen, starting beside @next. */
GPtrArray *joins_bridge(const Joins *joins, const GPtrArray *chosen, const Table *next);
