/* plan.c: count the rows that a plan handles, for the cost gate.
 *
 * EXPLAIN's table is read, the one form that every version has. It lists each SELECT's tables in
 * the order of their loops. Where it is silent the guess is low, since a refused report is worse
 * than an accident that the time limit ends. */
#include "base/error.h"
#include "base/text.h"
#include "db/databases.h"
#include "db/mysql/connection.h"
#include "db/wire.h"

#include <math.h>

#define LARGEST_TABLE_SQL                                                                          \
    "SELECT MAX(TABLE_ROWS) FROM information_schema.TABLES "                                       \
    "WHERE TABLE_SCHEMA = IFNULL(DATABASE(), TABLE_SCHEMA)"
#define AGGREGATES                                                                                 \
    "COUNT SUM AVG MIN MAX GROUP_CONCAT JSON_ARRAYAGG JSON_OBJECTAGG STD STDDEV STDDEV_POP "       \
    "STDDEV_SAMP VARIANCE VAR_POP VAR_SAMP BIT_AND BIT_OR BIT_XOR"
#define UNCONDITIONAL_JOIN "hash join (no condition)"
#define TREE_INDENT 4
/* What MySQL, and MariaDB, report as the percentage that passes a filter without statistics. */
#define MYSQL_GUESS 10
#define MARIADB_GUESS 100
#define SHARE_BEFORE_MATCH 0.01

typedef struct {
    AskdbQuery *steps;
    AskdbQuery *tree;     /* MySQL's other form, if a hash join needs it; or NULL */
    double outer_limit;   /* the rows after which the outermost SELECT stops */
    gboolean has_lookup;  /* the statement compares something with a constant */
    gboolean has_test;    /* it has an IN or EXISTS subquery, which ends at its first match */
    double largest_table; /* 0 until it is asked for */
} Plan;

/* One SELECT, run once. */
typedef struct {
    size_t end; /* the step after its last */
    double yielded;
    double handled;
    double read;
    double largest_step;
    const char *reason;
    gboolean streams; /* it can stop early */
} Block;

static void
plan_clear(Plan *plan)
{
    g_clear_pointer(&plan->steps, askdb_query_free);
    g_clear_pointer(&plan->tree, askdb_query_free);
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

    if (plan->has_lookup && notes(plan, step, "Using where") && *field(plan, step, "key") == '\0' &&
        (percent == MYSQL_GUESS || percent == MARIADB_GUESS))
        return SHARE_OF_EQUALITY;
    return percent > 0 ? percent / 100 : 1;
}

static void
count(Block *block, double rows, const char *reason)
{
    block->handled += rows;
    if (rows > block->largest_step) {
        block->largest_step = rows;
        block->reason = reason;
    }
}

static void
take_step(const Plan *plan, size_t step, Block *block)
{
    const double rows = MAX(number(plan, step, "rows"), 1);
    const double before = block->yielded;
    const gboolean needs_one = notes(plan, step, "FirstMatch") || notes(plan, step, "Not exists");

    block->streams &= !notes(plan, step, "Using temporary");
    /* A subquery that was not merged sums or groups, and its estimate is that of its input. */
    if (*field(plan, step, "table") == '<') {
        count(block, before, block->reason);
    } else if (is_matched(plan, step)) {
        count(block, before + rows, block->reason);
        block->read += rows;
        block->yielded = needs_one ? before : MAX(before, rows * share_kept(plan, step));
    } else if (is_looked_up(plan, step)) {
        const double each = needs_one ? 1 : rows;

        count(block, before * each,
              each > 1 && before > 1 ? "a join on values that many rows share" : block->reason);
        block->read += MAX(MIN(MIN(before, block->read) * each, plan->largest_table), each);
        block->yielded = MAX(before * each * share_kept(plan, step), 1);
    } else {
        const char *reason = notes(plan, step, "Using where") ? REASON_ALL_PAIRS : REASON_CROSS;

        count(block, before * rows, before > 1 ? reason : NULL);
        block->read += rows;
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

/* A subquery's LIMIT shows only as the size of its table. A sum's is given as 1 or 2. */
static double
rows_wanted(const Plan *plan, size_t first)
{
    g_autofree char *table = g_strdup_printf("<derived%s>", field(plan, first, "id"));

    for (size_t step = 0; step < first; step++) {
        if (g_str_equal(field(plan, step, "table"), table) && !is_looked_up(plan, step) &&
            number(plan, step, "rows") > 2)
            return number(plan, step, "rows");
    }
    return first == 0 ? plan->outer_limit : INFINITY;
}

static Estimate
estimate_of(const Plan *plan)
{
    Block whole = {0};
    double outer_rows = 1;

    for (size_t first = 0; first < askdb_query_row_count(plan->steps);) {
        const Block block = read_block(plan, first);
        const char *kind = field(plan, first, "select_type");
        const double share = block.streams ? MIN(rows_wanted(plan, first) / block.yielded, 1) : 1;

        if (g_str_has_prefix(kind, "DEPENDENT") && outer_rows > 1)
            count(&whole, outer_rows * block.handled * (plan->has_test ? SHARE_BEFORE_MATCH : 1),
                  REASON_REPEATED_SUBQUERY);
        else
            count(&whole, share * block.handled, block.reason);
        if (!text_contains_any(kind, (const char *[]){"DEPENDENT", "SUBQUERY", "MATERIAL", NULL}))
            outer_rows = share * block.yielded;
        whole.read += block.read;
        first = block.end;
    }
    return (Estimate){whole.read, whole.handled, whole.reason};
}

/* The n of LIMIT n, or the sum of LIMIT m, n and of LIMIT n OFFSET m. */
static double
read_limit(const Dialect *dialect, Token limit)
{
    const Token first = lex_code(dialect, limit.end);
    const Token second = lex_code(dialect, lex_code(dialect, first.end).end);

    return first.kind == TOKEN_NUMBER
               ? g_ascii_strtod(first.start, NULL) + g_ascii_strtod(second.start, NULL)
               : INFINITY;
}

/* What the plan leaves out. */
static void
read_statement(Plan *plan, const Dialect *dialect, const char *sql)
{
    gboolean needs_all = FALSE;
    int open_subqueries = 0; /* with the brackets inside them */
    Token next;

    plan->outer_limit = INFINITY;
    for (Token token = lex_code(dialect, sql); token.kind != TOKEN_END; token = next) {
        next = lex_code(dialect, token.end);
        plan->has_lookup |= (token_is_symbol(token, '=') || token_is_word(token, "LIKE")) &&
                            (next.kind == TOKEN_STRING || next.kind == TOKEN_NUMBER);
        plan->has_test |= token_is_one_of(token, "IN EXISTS") &&
                          token_is_word(lex_code(dialect, next.end), "SELECT");
        if (open_subqueries > 0)
            open_subqueries += token_is_symbol(token, '(') - token_is_symbol(token, ')');
        else if (token_is_symbol(token, '(') && token_is_one_of(next, "SELECT WITH"))
            open_subqueries = 1;
        else if (token_is_word(token, "LIMIT"))
            plan->outer_limit = read_limit(dialect, token);
        else
            needs_all |= token_is_one_of(token, "GROUP OVER") ||
                         (token_is_one_of(token, AGGREGATES) && token_is_symbol(next, '('));
    }
    if (needs_all)
        plan->outer_limit = INFINITY;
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
    if (plan->steps == NULL || connection->is_mariadb || !has_note(plan, "hash join"))
        return plan->steps != NULL;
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
    g_auto(Plan) plan = {NULL};
    g_autoptr(AskdbQuery) largest = NULL;

    read_statement(&plan, my_dialect(connection), sql);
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

gboolean
my_check_plan(MyConnection *connection, const char *sql, const QueryLimits *limits, GError **error)
{
    g_autoptr(GError) cause = NULL;

    /* An account without SHOW VIEW may read a view, but gets no plan for it. */
    return check_plan(connection, sql, limits, &cause) || error_is(cause, ERROR_QUERY) ||
           fail_with(error, &cause);
}
