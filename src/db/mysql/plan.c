/* plan.c: count the rows that a plan handles, for the cost gate.
 *
 * EXPLAIN's table is read, the one form that every version has. It lists each SELECT's tables in
 * the order of their loops. Where it is silent the guess is low, since a refused report is worse
 * than an accident that the time limit ends. */
#include "base/error.h"
#include "base/text.h"
#include "db/conventions.h"
#include "db/databases.h"
#include "db/mysql/connection.h"
#include "db/mysql/plan_text.h"
#include "db/subqueries.h"

#include <math.h>

#define LARGEST_TABLE_SQL                                                                          \
    "SELECT MAX(TABLE_ROWS) FROM information_schema.TABLES "                                       \
    "WHERE TABLE_SCHEMA = IFNULL(DATABASE(), TABLE_SCHEMA)"
#define SUBQUERY_TABLE "<derived"
#define UNCONDITIONAL_JOIN "hash join (no condition)"
#define TREE_INDENT 4
/* What MySQL, and MariaDB, report as the percentage that passes a filter without statistics. */
#define MYSQL_GUESS 10
#define MARIADB_GUESS 100
#define SHARE_BEFORE_MATCH 0.01

typedef struct {
    AskdbQuery *steps;
    AskdbQuery *tree;      /* MySQL's other form, if a hash join needs it; or NULL */
    double *subquery_rows; /* for each step that reads a subquery's table; 0 where unknown */
    Clues clues;
    double largest_table; /* 0 until it is asked for */
} Plan;

/* One SELECT, run once. */
typedef struct {
    size_t end; /* the step after its last */
    double yielded;
    Estimate work;
    gboolean streams; /* it can stop early */
} Block;

static void
plan_clear(Plan *plan)
{
    g_clear_pointer(&plan->steps, askdb_query_free);
    g_clear_pointer(&plan->tree, askdb_query_free);
    g_clear_pointer(&plan->subquery_rows, g_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Plan, plan_clear)

static const char *
field(const Plan *plan, size_t step, const char *name)
{
    for (size_t column = 0; column < askdb_query_column_count(plan->steps); column++) {
        if (g_str_equal(askdb_query_column_name(plan->steps, column), name))
            return cell_text(plan->steps, step, column);
    }
    return "";
}

static double
number(const Plan *plan, size_t step, const char *name)
{
    return g_ascii_strtod(field(plan, step, name), NULL);
}

static gboolean
notes(const Plan *plan, size_t step, const char *text)
{
    return strstr(field(plan, step, "Extra"), text) != NULL;
}

/* Where the tree describes the later table of the join on @line: first for an inner join, and for
 * a left join in its hashed input. */
static const char *
later_input(const char *line)
{
    const size_t depth = strspn(line, " ");
    g_autofree char *hashed = g_strdup_printf("\n%*s-> Hash\n", (int)depth + TREE_INDENT, "");

    if (g_str_has_prefix(line + depth, "-> Inner " UNCONDITIONAL_JOIN))
        return line;
    return g_str_has_prefix(line + depth, "-> Left " UNCONDITIONAL_JOIN) ? strstr(line, hashed)
                                                                         : NULL;
}

static gboolean
is_unconditional(const Plan *plan, const char *alias)
{
    g_autofree char *named = g_strconcat(" on ", alias, " ", NULL);
    const char *line = plan->tree ? cell_text(plan->tree, 0, 0) : "";

    while (*line != '\0') {
        const char *input = later_input(line);
        const char *table = input ? strstr(input, " on ") : NULL;

        if (table != NULL && g_str_has_prefix(table, named))
            return TRUE;
        line += strcspn(line, "\n");
        line += *line == '\n';
    }
    return FALSE;
}

/* Whether the table is read once, and matched with the earlier ones by equality or by ranges. */
static gboolean
is_matched(const Plan *plan, size_t step)
{
    return g_str_has_prefix(field(plan, step, "type"), "hash_") ||
           notes(plan, step, "Range checked") ||
           (notes(plan, step, "hash join") && notes(plan, step, "Using where") &&
            !is_unconditional(plan, field(plan, step, "table")));
}

static gboolean
is_looked_up(const Plan *plan, size_t step)
{
    const char *ref = field(plan, step, "ref");

    return strchr(ref, '.') != NULL || strstr(ref, "func") != NULL;
}

static double
share_kept(const Plan *plan, size_t step)
{
    const double percent = number(plan, step, "filtered");

    if (plan->clues.has_lookup && notes(plan, step, "Using where") &&
        *field(plan, step, "key") == '\0' && (percent == MYSQL_GUESS || percent == MARIADB_GUESS))
        return SHARE_OF_EQUALITY;
    return percent > 0 ? percent / 100 : 1;
}

static void
take_step(const Plan *plan, size_t step, Block *block)
{
    const gboolean is_subquery = *field(plan, step, "table") == '<';
    const double rows =
        MAX(is_subquery ? plan->subquery_rows[step] : number(plan, step, "rows"), 1);
    const double before = block->yielded;
    const gboolean needs_one = notes(plan, step, "FirstMatch") || notes(plan, step, "Not exists");

    block->streams &= !notes(plan, step, "Using temporary");
    if (is_subquery && (rows == 1 || is_matched(plan, step) || is_looked_up(plan, step))) {
        estimate_add(&block->work, before, block->work.reason);
    } else if (is_matched(plan, step)) {
        estimate_add(&block->work, before + rows, block->work.reason);
        block->work.rows_read += rows;
        block->yielded = needs_one ? before : MAX(before, rows * share_kept(plan, step));
    } else if (is_looked_up(plan, step)) {
        const double each = needs_one ? 1 : rows;

        estimate_add(&block->work, before * each,
                     each > 1 && before > 1 ? REASON_SHARED_VALUES : block->work.reason);
        block->work.rows_read +=
            MAX(MIN(MIN(before, block->work.rows_read) * each, plan->largest_table), each);
        block->yielded = MAX(before * each * share_kept(plan, step), 1);
    } else {
        const char *reason = notes(plan, step, "Using where") ? REASON_ALL_PAIRS : REASON_CROSS;

        estimate_add(&block->work, before * rows, before > 1 ? reason : NULL);
        block->work.rows_read += is_subquery ? 0 : rows;
        block->yielded = needs_one ? before : before * MAX(rows * share_kept(plan, step), 1);
    }
}

static Block
read_block(const Plan *plan, size_t first)
{
    Block block = {first, .yielded = 1, .streams = TRUE};

    while (block.end < askdb_query_row_count(plan->steps) &&
           g_str_equal(field(plan, block.end, "id"), field(plan, first, "id")))
        take_step(plan, block.end++, &block);
    return block;
}

/* The rows that the SELECTs with these @numbers yield, of those listed after @step. */
static double
add_up_selects(const Plan *plan, size_t step, const GArray *numbers)
{
    double rows = 0;

    for (guint i = 0; i < numbers->len; i++) {
        size_t first = step + 1;

        while (first < askdb_query_row_count(plan->steps) &&
               number(plan, first, "id") != g_array_index(numbers, guint, i))
            first++;
        rows += read_block(plan, first).yielded;
    }
    return rows;
}

/* The plan gives a subquery that groups the rows of its input, so only plain ones are believed.
 * Each is listed after the SELECT that reads it. */
static gboolean
size_subqueries(MyConnection *connection, Plan *plan, GError **error)
{
    g_autoptr(AskdbQuery) warnings = NULL;

    plan->subquery_rows = g_new0(double, askdb_query_row_count(plan->steps));
    for (size_t step = askdb_query_row_count(plan->steps); step-- > 0;) {
        const char *table = field(plan, step, "table");
        g_autoptr(GArray) selects = NULL;

        /* A filter on it, as on a rank, may keep any share. */
        if (!g_str_has_prefix(table, SUBQUERY_TABLE) || notes(plan, step, "Using where"))
            continue;
        if (warnings == NULL)
            warnings = my_read_warnings(connection, error);
        if (warnings == NULL)
            return FALSE;
        selects = my_find_plain_selects(
            my_dialect(connection), cell_text(warnings, askdb_query_row_count(warnings) - 1, 2),
            (guint)g_ascii_strtoull(table + strlen(SUBQUERY_TABLE), NULL, 10));
        plan->subquery_rows[step] =
            MIN(add_up_selects(plan, step, selects), number(plan, step, "rows"));
    }
    return TRUE;
}

/* A subquery's LIMIT shows only as the size of its table. A sum's is given as 1 or 2. */
static double
rows_wanted(const Plan *plan, size_t first)
{
    g_autofree char *table = g_strdup_printf(SUBQUERY_TABLE "%s>", field(plan, first, "id"));

    for (size_t step = 0; step < first; step++) {
        if (g_str_equal(field(plan, step, "table"), table) && !is_looked_up(plan, step) &&
            number(plan, step, "rows") > 2)
            return number(plan, step, "rows");
    }
    return first == 0 ? plan->clues.outer_limit : INFINITY;
}

static Estimate
estimate_of(const Plan *plan)
{
    Estimate whole = {0};
    double outer_rows = 1;

    for (size_t first = 0; first < askdb_query_row_count(plan->steps);) {
        const Block block = read_block(plan, first);
        const char *kind = field(plan, first, "select_type");
        const double share = block.streams ? MIN(rows_wanted(plan, first) / block.yielded, 1) : 1;

        if (g_str_has_prefix(kind, "DEPENDENT") && outer_rows > 1)
            estimate_add(&whole,
                         outer_rows * block.work.rows_handled *
                             (plan->clues.has_test ? SHARE_BEFORE_MATCH : 1),
                         REASON_REPEATED_SUBQUERY);
        else
            estimate_add(&whole, share * block.work.rows_handled, block.work.reason);
        if (!text_contains_any(kind, (const char *[]){"DEPENDENT", "SUBQUERY", "MATERIAL", NULL}))
            outer_rows = share * block.yielded;
        whole.rows_read += block.work.rows_read;
        first = block.end;
    }
    return whole;
}

static AskdbQuery *
explain(MyConnection *connection, const char *form, const char *sql, GError **error)
{
    g_autofree char *request = g_strconcat("EXPLAIN ", form, " ", sql, NULL);

    return my_read(connection, request, error);
}

static gboolean
has_note(const Plan *plan, const char *text)
{
    for (size_t step = 0; step < askdb_query_row_count(plan->steps); step++) {
        if (notes(plan, step, text))
            return TRUE;
    }
    return FALSE;
}

static gboolean
read_plan(MyConnection *connection, const char *sql, Plan *plan, GError **error)
{
    plan_clear(plan);
    plan->steps =
        explain(connection, connection->is_mariadb ? "EXTENDED" : "FORMAT=TRADITIONAL", sql, error);
    if (plan->steps == NULL || !size_subqueries(connection, plan, error))
        return FALSE;
    if (connection->is_mariadb || !has_note(plan, "hash join"))
        return TRUE;
    plan->tree = explain(connection, "FORMAT=TREE", sql, error);
    return plan->tree != NULL;
}

static gboolean
passes(const Plan *plan, const QueryLimits *limits, GError **error)
{
    const Estimate estimate = estimate_of(plan);

    return cost_check(&estimate, limits, error);
}

static gboolean
check_plan(MyConnection *connection, const char *sql, const QueryLimits *limits, GError **error)
{
    g_auto(Plan) plan = {.clues = my_read_clues(my_dialect(connection), sql)};
    g_autoptr(AskdbQuery) largest = NULL;

    if (!read_plan(connection, sql, &plan, error))
        return FALSE;
    if (passes(&plan, limits, NULL))
        return TRUE;
    /* Lookups read no more rows than a table has, and a plan does not say how many that is. */
    largest = my_read(connection, LARGEST_TABLE_SQL, error);
    if (largest == NULL)
        return FALSE;
    plan.largest_table = g_ascii_strtod(cell_text(largest, 0, 0), NULL);
    /* Unless told to hash, MariaDB compares every pair of rows for a join without an index. */
    if (connection->is_mariadb && has_note(&plan, "BNL join") &&
        !(my_execute(connection, "SET join_cache_level = 4", error) &&
          read_plan(connection, sql, &plan, error)))
        return FALSE;
    return passes(&plan, limits, error);
}

/* An account without SHOW VIEW may read a view, but gets no plan for it. */
static gboolean
check_if_planned(MyConnection *connection, const char *sql, const QueryLimits *limits,
                 GError **error)
{
    g_autoptr(GError) cause = NULL;

    return check_plan(connection, sql, limits, &cause) || error_is(cause, ERROR_QUERY) ||
           fail_with(error, &cause);
}

gboolean
my_check_plan(MyConnection *connection, const char *sql, const QueryLimits *limits, GError **error)
{
    g_autoptr(GPtrArray) subqueries = subqueries_list(my_dialect(connection), sql);

    for (guint i = 0; i < subqueries->len; i++) {
        if (!check_if_planned(connection, subqueries->pdata[i], limits, error))
            return FALSE;
    }
    return check_if_planned(connection, sql, limits, error);
}
