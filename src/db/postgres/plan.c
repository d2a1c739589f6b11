/* plan.c: count the rows that a plan handles, for the cost gate.
 *
 * The planner's costs depend on the server's settings, so only their ratios are used: they tell
 * how much of its input a LIMIT or an EXISTS takes, and how often a subquery runs. */
#include "base/error.h"
#include "base/json.h"
#include "db/cost.h"
#include "db/postgres/connection.h"

/* The size of a table that was never analysed is a guess from its columns' declared widths, and
 * can be ten times too low. A join multiplies such errors. */
#define DOUBT_FACTOR 100
/* With the default settings, for a row of average width and a filter. */
#define COST_OF_SCANNED_ROW 0.025
/* Without statistics the planner guesses that an equality holds for one pair in 200. */
#define PAIRS_FOR_ONE_MATCH 199

extern const char embedded_postgres_sizes[];

typedef struct {
    json_t *sizes;   /* rows by "schema.table", for those that were looked up */
    json_t *touched; /* the same, of rows that scans go through */
    Estimate estimate;
} Tally;

/* How a node is run. */
typedef struct {
    double runs;        /* fewer than one when only a part of its rows is asked for */
    double processes;   /* that share a parallel scan */
    const char *reason; /* that it is repeated */
} Demand;

static double visit(Tally *tally, const json_t *node, Demand demand);

static double
number(const json_t *node, const char *key)
{
    return json_number_value(json_object_get(node, key));
}

static gboolean
has(const json_t *node, const char *key)
{
    return json_object_get(node, key) != NULL;
}

static gboolean
says(const json_t *node, const char *key, const char *text)
{
    return g_strcmp0(member_string(node, key), text) == 0;
}

static gboolean
is_type(const json_t *node, const char *type)
{
    return says(node, "Node Type", type);
}

static const json_t *
child_of(const json_t *node, size_t index)
{
    return json_array_get(json_object_get(node, "Plans"), index);
}

static gboolean
is_subquery(const json_t *node)
{
    return says(node, "Parent Relationship", "SubPlan");
}

static gboolean
is_input(const json_t *node)
{
    return !is_subquery(node) && !says(node, "Parent Relationship", "InitPlan");
}

/* What a node costs beyond its inputs: its own work, and its subqueries'. */
static double
own_cost(const json_t *node)
{
    double cost = number(node, "Total Cost");
    const json_t *child;

    for (size_t i = 0; (child = child_of(node, i)) != NULL; i++)
        cost -= is_subquery(child) ? 0 : number(child, "Total Cost");
    return MAX(cost, 0);
}

static gboolean
has_subquery(const json_t *node)
{
    const json_t *child;

    for (size_t i = 0; (child = child_of(node, i)) != NULL; i++) {
        if (is_subquery(child))
            return TRUE;
    }
    return FALSE;
}

static char *
scanned_table(const json_t *node)
{
    const char *schema = member_string(node, "Schema");
    const char *name = member_string(node, "Relation Name");

    return schema && name ? g_strconcat(schema, ".", name, NULL) : NULL;
}

/* Gives the rows that it yields. A plan has only those, and not those that are put to a filter. */
static double
visit_scan(Tally *tally, const json_t *node, Demand demand)
{
    g_autofree char *table = scanned_table(node);
    const double sharers =
        json_is_true(json_object_get(node, "Parallel Aware")) ? demand.processes : 1;
    const double size = table ? number(tally->sizes, table) : 0;
    double rows = number(node, "Plan Rows");

    if (is_type(node, "Seq Scan") && size > 0)
        rows = MAX(rows, size / sharers);
    else if (has(node, "Filter") && !has(node, "Index Name") && !has(node, "Recheck Cond") &&
             !has_subquery(node))
        rows = MAX(rows, own_cost(node) / COST_OF_SCANNED_ROW);
    estimate_add(&tally->estimate, demand.runs * rows, demand.reason);
    if (table != NULL) {
        const double touched = number(tally->touched, table);
        const double all = MIN(touched + demand.runs * rows, MAX(size, rows * sharers));

        tally->estimate.rows_read += MAX(all - touched, 0);
        json_object_set_new(tally->touched, table, json_real(MAX(all, touched)));
    } else if (is_type(node, "Function Scan")) {
        tally->estimate.rows_read += MIN(demand.runs, 1) * rows;
    }
    return has(node, "Filter") ? number(node, "Plan Rows") : rows;
}

/* The part of @input that is run, going by how much of its cost @node includes. */
static double
share_taken(const json_t *node, const json_t *input)
{
    const double start = number(input, "Startup Cost");
    const double total = number(input, "Total Cost");

    return total > start ? CLAMP((number(node, "Total Cost") - start) / (total - start), 0, 1) : 1;
}

static Demand
demand_on_input(const json_t *node, const json_t *input, Demand demand)
{
    if (is_type(node, "Limit")) {
        demand.runs *= share_taken(node, input);
    } else if (is_type(node, "Materialize") || is_type(node, "Memoize")) {
        demand.runs = MIN(demand.runs, demand.processes);
    } else if (has(node, "Workers Planned")) {
        demand.processes = number(node, "Workers Planned") + 1;
        demand.runs *= demand.processes;
    }
    /* A sort or a sum takes all of its input for its first row. */
    if (!is_type(node, "Limit") && number(node, "Startup Cost") >= number(input, "Total Cost"))
        demand.runs = MAX(demand.runs, demand.processes);
    return demand;
}

/* The server makes no join of NOT IN, so a list too large for memory is read for every row. */
static const char *
why_repeated(const json_t *node)
{
    const char *filter = member_string(node, "Filter");

    return filter && (strstr(filter, "(NOT (SubPlan ") || strstr(filter, "(NOT (ANY "))
               ? "a NOT IN over many rows, which NOT EXISTS does far faster"
               : REASON_REPEATED_SUBQUERY;
}

static void
visit_subqueries(Tally *tally, const json_t *node, Demand demand) /* NOLINT(misc-no-recursion) */
{
    double cost_of_all = 0;
    const json_t *child;

    for (size_t i = 0; (child = child_of(node, i)) != NULL; i++)
        cost_of_all += is_subquery(child) ? number(child, "Total Cost") : 0;
    for (size_t i = 0; (child = child_of(node, i)) != NULL; i++) {
        if (is_subquery(child) && cost_of_all > 0)
            visit(tally, child,
                  (Demand){demand.runs * own_cost(node) / cost_of_all, 1, why_repeated(node)});
        else if (!is_input(child))
            visit(tally, child, (Demand){MIN(demand.runs, 1) * share_taken(node, child), 1, NULL});
    }
}

/* Gives the rows that the node yields. For a join on keys that is no more than its larger input:
 * the planner's guess, on subqueries and on tables never analysed, can be a million times that. */
static double
visit(Tally *tally, const json_t *node, Demand demand) /* NOLINT(misc-no-recursion) */
{
    const gboolean is_join = has(node, "Join Type");
    const gboolean is_loop = is_type(node, "Nested Loop");
    double rows = number(node, "Plan Rows");
    double planned = is_join;  /* input rows, or pairs of them */
    double believed = is_join; /* the same, as corrected */
    double largest = 0;
    const json_t *input;

    visit_subqueries(tally, node, demand);
    for (size_t i = 0; (input = child_of(node, i)) != NULL; i++) {
        Demand on_input = demand_on_input(node, input, demand);
        double yielded;

        if (!is_input(input))
            continue;
        if (is_loop && says(input, "Parent Relationship", "Inner")) {
            on_input.runs = demand.runs * believed;
            on_input.reason = has(node, "Join Filter") ? REASON_ALL_PAIRS : REASON_CROSS;
        }
        yielded = visit(tally, input, on_input);
        planned =
            is_join ? planned * number(input, "Plan Rows") : planned + number(input, "Plan Rows");
        believed = is_join ? believed * yielded : believed + yielded;
        largest = MAX(largest, yielded);
    }
    if (largest == 0)
        return visit_scan(tally, node, demand);
    if (is_join && rows * PAIRS_FOR_ONE_MATCH <= planned)
        rows = MIN(rows, largest);
    else
        rows = MAX(rows * believed / planned, 1);
    if (is_join && !is_loop)
        estimate_add(&tally->estimate, demand.runs * rows,
                     rows > largest ? REASON_SHARED_VALUES : demand.reason);
    else if (is_type(node, "Materialize") || is_type(node, "Memoize") ||
             is_type(node, "ProjectSet"))
        estimate_add(&tally->estimate, demand.runs * rows, demand.reason);
    return rows;
}

static Estimate
weigh(const json_t *plan, json_t *sizes, json_t *touched)
{
    Tally tally = {sizes, touched};

    json_object_clear(touched);
    visit(&tally, json_object_get(json_array_get(plan, 0), "Plan"), (Demand){1, 1, NULL});
    return tally.estimate;
}

static gboolean
read_sizes(PostgresConnection *connection, const json_t *tables, json_t *sizes, GError **error)
{
    g_autofree char *names = dump_json(tables);
    g_autoptr(PGresult) reply = NULL;

    postgres_send(connection, embedded_postgres_sizes, (const char *[]){names, NULL});
    reply = postgres_receive(connection, error);
    for (int row = 0; row < PQntuples(reply); row++)
        json_object_set_new(sizes, PQgetvalue(reply, row, 0),
                            json_real(g_ascii_strtod(PQgetvalue(reply, row, 1), NULL)));
    return reply != NULL;
}

gboolean
postgres_check_plan(PostgresConnection *connection, const QueryLimits *limits, GError **error)
{
    g_autoptr(PGresult) reply = postgres_receive(connection, error);
    g_autoptr(json_t) sizes = json_object();
    g_autoptr(json_t) touched = json_object();
    g_autofree char *text = NULL;
    g_autoptr(json_t) plan = NULL;
    Estimate estimate;

    if (reply == NULL)
        return FALSE;
    text = g_utf8_make_valid(PQntuples(reply) > 0 ? PQgetvalue(reply, 0, 0) : "", -1);
    plan = json_loads(text, JSON_DECODE_INT_AS_REAL, NULL);
    if (plan == NULL)
        return fail(error, ERROR_COST, "Nest fewer subqueries and joins.",
                    "cannot run a plan that is too deep to be read");
    estimate = weigh(plan, sizes, touched);
    /* The tables' sizes take a round trip, which only a doubtful plan is worth. */
    if (estimate.rows_handled * DOUBT_FACTOR <= cost_limit(&estimate, limits))
        return TRUE;
    if (!read_sizes(connection, touched, sizes, error))
        return FALSE;
    estimate = weigh(plan, sizes, touched);
    return cost_check(&estimate, limits, error);
}
