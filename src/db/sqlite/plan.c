/* plan.c: count the rows that a statement's loops may go through, for the cost gate.
 *
 * SQLite's plan shows how loops nest, but no filters, limits or numbers of rows. So the count is
 * of the worst case, and is certain only for a plain join of tables with no condition at all. */
#include "db/sqlite/connection.h"
#include "sql/lexer.h"

/* For a recursive query or a virtual table. */
#define UNKNOWN_ROWS 1000
#define RANGE_SHARE 0.25

typedef struct {
    int id;
    int parent;
    char *detail;
} Step;

typedef struct {
    SqliteConnection *connection;
    GArray *steps;
    guint next;
    GHashTable *sources; /* every name, with those that it may be an alias of */
    GHashTable *sizes;   /* of the tables and subqueries met so far */
    gboolean counts_rows;
    gboolean is_certain;
    Estimate estimate;
} Planner;

static char *
folded_name(Token token)
{
    g_autofree char *name = token_name(token);

    return g_ascii_strdown(name, -1);
}

static void
read_aliases(Planner *planner, const char *sql)
{
    Token before = {TOKEN_END};

    for (Token token = lex_code(&SQLITE_DIALECT, sql); token.kind != TOKEN_END;
         token = lex_code(&SQLITE_DIALECT, token.end)) {
        if (token_is_word(token, "WHERE") || token_is_word(token, "ON") ||
            token_is_word(token, "LIMIT"))
            planner->is_certain = FALSE;
        if (token_is_word(token, "AS"))
            continue;
        if (token_is_name(token)) {
            g_autofree char *alias = folded_name(token);
            GPtrArray *names = g_hash_table_lookup(planner->sources, alias);

            if (names == NULL) {
                names = g_ptr_array_new_with_free_func(g_free);
                g_hash_table_insert(planner->sources, g_steal_pointer(&alias), names);
            }
            if (token_is_name(before))
                g_ptr_array_add(names, folded_name(before));
        }
        before = token;
    }
}

/* Those of the views that are named, which may name further ones. */
static void
read_aliases_of_views(Planner *planner)
{
    SqliteConnection *connection = planner->connection;
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    guint seen_before;

    if (connection->views == NULL)
        sqlite3_prepare_v2(connection->db,
                           "SELECT lower(name), sql FROM sqlite_master WHERE type = 'view'", -1,
                           &connection->views, NULL);
    do {
        seen_before = g_hash_table_size(seen);
        while (connection->views != NULL && sqlite3_step(connection->views) == SQLITE_ROW) {
            const char *name = (const char *)sqlite3_column_text(connection->views, 0);

            if (g_hash_table_contains(planner->sources, name) &&
                g_hash_table_add(seen, g_strdup(name)))
                read_aliases(planner, (const char *)sqlite3_column_text(connection->views, 1));
        }
        sqlite3_reset(connection->views);
    } while (g_hash_table_size(seen) > seen_before);
}

static void
note_size(Planner *planner, const char *name, double rows)
{
    g_hash_table_insert(planner->sizes, g_ascii_strdown(name, -1), g_memdup2(&rows, sizeof rows));
}

/* Negative for a name that is neither a table nor a subquery. */
static double
size_of(Planner *planner, const char *name)
{
    const double *known = g_hash_table_lookup(planner->sizes, name);
    const double rows =
        known ? *known
              : (double)sqlite_size_for_plan(planner->connection, name, planner->counts_rows);

    if (known == NULL) {
        note_size(planner, name, rows);
        planner->estimate.rows_read += MAX(rows, 0);
    }
    return rows;
}

/* An alias can stand for several tables in different subqueries: the largest counts. */
static double
size_behind(Planner *planner, const char *alias)
{
    const GPtrArray *names = g_hash_table_lookup(planner->sources, alias);
    double rows = size_of(planner, alias);

    for (guint i = 0; names != NULL && i < names->len; i++) {
        const double candidate = size_of(planner, names->pdata[i]);

        rows = MAX(rows, candidate);
    }
    return rows;
}

/* From "SCAN name …" or "SEARCH name USING …". */
static double
size_of_source(Planner *planner, const char *detail)
{
    const char *start = strchr(detail, ' ') + 1;
    const char *end =
        strstr(start, " USING ") ? strstr(start, " USING ") : strstr(start, " LEFT-JOIN");
    g_autofree char *name = g_ascii_strdown(start, end ? end - start : -1);
    const char *bare = name + (g_str_has_prefix(name, "main.") ? strlen("main.") : 0);
    const double rows = strstr(start, " VIRTUAL TABLE ") ? -1 : size_behind(planner, bare);

    planner->is_certain &= rows >= 0;
    return rows >= 0 ? rows : UNKNOWN_ROWS;
}

/* The rows of one pass through a loop. */
static double
rows_of_loop(Planner *planner, const char *detail)
{
    if (strstr(detail, "CONSTANT ROW") != NULL)
        return MAX(g_ascii_strtod(detail + strlen("SCAN "), NULL), 1);
    if (g_str_has_prefix(detail, "SCAN "))
        return size_of_source(planner, detail);
    planner->is_certain = FALSE;
    if (strstr(detail, "=?") != NULL || strchr(detail, '?') == NULL)
        return 1;
    return RANGE_SHARE * size_of_source(planner, detail);
}

/* Goes through the steps under @parent, whose loops nest in order. Gives the rows they yield. */
static double /* NOLINTNEXTLINE(misc-no-recursion): SQLite limits a plan's depth. */
visit(Planner *planner, int parent, double runs, const char *reason)
{
    double rows = 1;
    double rows_of_parts = 0;

    while (planner->next < planner->steps->len &&
           g_array_index(planner->steps, Step, planner->next).parent == parent) {
        const Step *step = &g_array_index(planner->steps, Step, planner->next++);
        const char *detail = step->detail;

        if (g_str_has_prefix(detail, "SCAN ") || g_str_has_prefix(detail, "SEARCH ")) {
            const double pass = rows_of_loop(planner, detail);

            reason = rows > 1 && pass > 1 ? REASON_CROSS " on keys" : reason;
            rows *= pass;
            estimate_add(&planner->estimate, runs * rows, reason);
            continue;
        }
        planner->is_certain &= g_str_has_prefix(detail, "USE TEMP ");
        if (g_str_has_prefix(detail, "CORRELATED ")) {
            visit(planner, step->id, runs * rows, REASON_REPEATED_SUBQUERY);
        } else if (g_str_has_prefix(detail, "MATERIALIZE ") ||
                   g_str_has_prefix(detail, "CO-ROUTINE ")) {
            note_size(planner, strchr(detail, ' ') + 1, visit(planner, step->id, runs, reason));
        } else if (strstr(detail, " SUBQUERY ") != NULL) {
            visit(planner, step->id, 1, NULL);
        } else {
            rows_of_parts += visit(planner, step->id, runs, reason);
        }
    }
    return MAX(rows, rows_of_parts);
}

static void
step_clear(void *item)
{
    g_free(((Step *)item)->detail);
}

static GArray *
read_steps(sqlite3 *db, const char *sql)
{
    GArray *steps = g_array_new(FALSE, FALSE, sizeof(Step));
    g_autofree char *explain = g_strconcat("EXPLAIN QUERY PLAN ", sql, NULL);
    g_autoptr(sqlite3_stmt) plan = NULL;

    g_array_set_clear_func(steps, step_clear);
    sqlite3_prepare_v2(db, explain, -1, &plan, NULL);
    while (plan != NULL && sqlite3_step(plan) == SQLITE_ROW) {
        const Step step = {sqlite3_column_int(plan, 0), sqlite3_column_int(plan, 1),
                           g_strdup((const char *)sqlite3_column_text(plan, 3))};

        g_array_append_val(steps, step);
    }
    return steps;
}

Estimate
sqlite_estimate(SqliteConnection *connection, const char *sql, const QueryLimits *limits,
                gboolean *is_certain)
{
    g_autoptr(GArray) steps = read_steps(connection->db, sql);
    g_autoptr(GHashTable) sources =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) sizes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    Planner planner = {connection, steps, 0, sources, sizes, .is_certain = TRUE};

    read_aliases(&planner, sql);
    read_aliases_of_views(&planner);
    visit(&planner, 0, 1, NULL);
    /* Gaps between keys and old statistics make tables look larger than they are. */
    if (!cost_check(&planner.estimate, limits, NULL)) {
        g_hash_table_remove_all(sizes);
        planner = (Planner){connection, steps, 0, sources, sizes, TRUE, planner.is_certain};
        visit(&planner, 0, 1, NULL);
    }
    *is_certain = planner.is_certain;
    return planner.estimate;
}
