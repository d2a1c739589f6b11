/* plan.c: count the rows that a plan handles, for the cost gate.
 *
 * A plan tells which joins have no keys and how many granules are read, but not how many rows a
 * step keeps. Those guesses are low, since a refused report is worse than an accident that the
 * time limit ends. */

#include "base/error.h"
#include "base/json.h"
#include "base/text.h"
#include "db/clickhouse/connection.h"
#include "db/databases.h"
#include "db/subqueries.h"
#include "sql/lexer.h"
#include "sql/names.h"

#include <math.h>

#define EXPLAIN "EXPLAIN json = 1, actions = 1 "
#define SIZES_SQL                                                                                  \
    "SELECT concat(database, '.', name) AS n, total_rows FROM system.tables WHERE n IN (''"
#define GRANULE_ROWS 8192
#define SHARE_OF_OTHER_FILTER (1.0 / 3)

typedef struct {
    ChConnection *connection;
    const QueryLimits *limits;
    gint64 deadline;
    const AskdbCancel *cancel;
} Gate;

typedef struct {
    json_t *sizes; /* rows by table name; null for one that is not looked up yet */
    Estimate estimate;
} Tally;

static gboolean
is_step(const json_t *node, const char *types)
{
    return list_has(types, member_text(node, "Node Type"));
}

/* Whether something must equal a constant. The name of a column starts with __table. */
static gboolean
has_lookup(const char *condition)
{
    for (const char *at = condition; (at = strstr(at, "equals(")) != NULL; at++) {
        if (g_strstr_len(at, (gssize)strcspn(at, ")"), ", __table") == NULL)
            return TRUE;
    }
    return text_contains_any(condition, (const char *[]){"in(", "like(", NULL});
}

static double
share_kept(const char *condition)
{
    /* The server adds the second kind itself, for a join on keys. */
    if (*condition == '\0' || g_str_has_prefix(condition, "__applyFilter("))
        return 1;
    return has_lookup(condition) ? SHARE_OF_EQUALITY : SHARE_OF_OTHER_FILTER;
}

/* Only a MergeTree table has a size in the plan. Any other source counts as one row. */
static double
visit_source(Tally *tally, const json_t *node, double wanted)
{
    const char *table = member_text(node, "Description");
    const json_t *filter =
        json_object_get(json_object_get(node, "Prewhere info"), "Prewhere filter");
    const json_t *size = json_object_get(tally->sizes, table);
    double rows = MAX(json_number_value(json_object_get(node, "Granules")) * GRANULE_ROWS, 1);

    if (size == NULL)
        json_object_set_new(tally->sizes, table, json_null());
    else if (json_is_number(size))
        rows = MIN(rows, json_number_value(size));
    tally->estimate.rows_read += rows;
    tally->estimate.rows_handled += MIN(rows, wanted);
    return MAX(rows * share_kept(member_text(filter, "Prewhere filter column")), 1);
}

static double
wanted_of_inputs(const json_t *node, double wanted)
{
    if (is_step(node, "Limit"))
        return MIN(wanted, json_number_value(json_object_get(node, "Limit")) +
                               json_number_value(json_object_get(node, "Offset")));
    return is_step(node, "Aggregating Sorting Window") ? INFINITY : wanted;
}

/* An outer join without keys keeps its type. A semi-join ends at its first match. */
static gboolean
makes_every_pair(const json_t *node)
{
    if (is_step(node, "Join") && list_has("CROSS COMMA", member_text(node, "Type")))
        return TRUE;
    return g_str_equal(member_text(node, "Strictness"), "ALL") &&
           (is_step(node, "BlockNestedLoopJoin") ||
            g_str_equal(member_text(node, "Constant expression value"), "true"));
}

/* Gives the rows that the step yields, of which no more than @wanted are asked for. */
static double
visit(Tally *tally, const json_t *node, double wanted) /* NOLINT(misc-no-recursion) */
{
    const json_t *inputs = json_object_get(node, "Plans");
    double pairs = 1;
    double largest = 0;
    double sum = 0;

    if (json_array_size(inputs) == 0)
        return visit_source(tally, node, wanted);
    for (size_t i = 0; i < json_array_size(inputs); i++) {
        const double rows = visit(tally, json_array_get(inputs, i), wanted_of_inputs(node, wanted));

        pairs *= rows;
        largest = MAX(largest, rows);
        sum += rows;
    }
    if (makes_every_pair(node)) {
        tally->estimate.rows_handled += MIN(pairs, wanted);
        tally->estimate.reason = pairs > largest ? REASON_CROSS " on keys" : tally->estimate.reason;
        return pairs;
    }
    if (is_step(node, "Aggregating MergingAggregated Distinct"))
        return 1;
    if (is_step(node, "Limit"))
        return MIN(largest, wanted_of_inputs(node, INFINITY));
    return MAX((is_step(node, "Union") ? sum : largest) *
                   share_kept(member_text(node, "Filter Column")),
               1);
}

static gboolean
passes(const Gate *gate, const json_t *plan, json_t *sizes, GError **error)
{
    Tally tally = {sizes};

    visit(&tally, json_object_get(json_array_get(plan, 0), "Plan"), INFINITY);
    return cost_check(&tally.estimate, gate->limits, error);
}

static AskdbQuery *
ask(const Gate *gate, const char *sql, GError **error)
{
    QueryLimits limits = CATALOG_LIMITS;

    limits.timeout_seconds = gate->limits->timeout_seconds;
    return ch_fetch(gate->connection, sql, &limits, gate->deadline, gate->cancel, error);
}

static gboolean
read_sizes(const Gate *gate, json_t *sizes, GError **error)
{
    g_autoptr(GString) sql = g_string_new(SIZES_SQL);
    g_autoptr(AskdbQuery) rows = NULL;

    for (void *item = json_object_iter(sizes); item; item = json_object_iter_next(sizes, item))
        sql_append_string(g_string_append(sql, ", "), ch_dialect(gate->connection),
                          json_object_iter_key(item));
    rows = ask(gate, g_string_append(sql, ") AND total_rows IS NOT NULL")->str, error);
    for (size_t row = 0; rows != NULL && row < askdb_query_row_count(rows); row++)
        json_object_set_new(sizes, cell_text(rows, row, 0),
                            json_real(askdb_query_value_number(rows, row, 1)));
    return rows != NULL;
}

static gboolean
check_plan(const Gate *gate, const char *sql, GError **error)
{
    g_autofree char *request = g_strconcat(EXPLAIN, sql, NULL);
    g_autoptr(GError) cause = NULL;
    g_autoptr(AskdbQuery) reply = ask(gate, request, &cause);
    g_autoptr(json_t) sizes = json_object();
    g_autoptr(json_t) plan =
        reply ? json_loads(cell_text(reply, 0, 0), JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, NULL)
              : NULL;

    /* A small table fills only part of its granule, which only a doubtful plan is worth asking. */
    if (plan != NULL && !passes(gate, plan, sizes, NULL) && read_sizes(gate, sizes, &cause))
        return passes(gate, plan, sizes, error);
    /* A statement without a plan runs, and gives its own error if it has one. */
    return cause == NULL || error_is(cause, ERROR_QUERY) || error_is(cause, ERROR_REFUSED) ||
           error_is(cause, ERROR_REFUSED_WRITE) || fail_with(error, &cause);
}

gboolean
ch_check_plan(ChConnection *connection, const char *sql, const QueryLimits *limits, gint64 deadline,
              const AskdbCancel *cancel, GError **error)
{
    const Gate gate = {connection, limits, deadline, cancel};
    const Token first = lex_code(ch_dialect(connection), sql);
    g_autoptr(GPtrArray) subqueries = NULL;

    if (connection->major_version < CH_MODERN_VERSION || isinf(limits->max_cost) ||
        !(token_is_one_of(first, "SELECT WITH FROM") || token_is_symbol(first, '(')))
        return TRUE;
    subqueries = subqueries_list(ch_dialect(connection), sql);
    for (guint i = 0; i < subqueries->len; i++) {
        if (!check_plan(&gate, subqueries->pdata[i], error))
            return FALSE;
    }
    return check_plan(&gate, sql, error);
}
