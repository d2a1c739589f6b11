/* routes.c: the one way in which declared keys lead from a query's tables to another. */
#include "checks/keys.h"
#include "mend/mender.h"

typedef struct {
    Outline *outline;
    const Block *block;
    InputSet starts;
    Goal is_goal;
    const void *data;
    guint length; /* of the routes that are sought */
    guint found;
    Route *best;
} Search;

gboolean
is_table(const Table *table, const void *wanted)
{
    return table == wanted;
}

static const Table *
table_before(const Route *route, guint hop)
{
    return hop == 0 ? route->start->table : route->hops[hop - 1].to;
}

/* A table that is joined again would need an alias, and a reason. */
static gboolean
is_taken(const Search *search, const Route *route, const Table *table, gboolean is_last)
{
    FOR_EACH_POINTER (const Input, input, search->block->inputs) {
        if ((input->table == table || names_may_match(input->name, table->name)) &&
            (!is_last || (input->bit & search->starts) != 0))
            return TRUE;
    }
    for (guint i = 0; i < route->length; i++) {
        if (route->hops[i].to == table)
            return TRUE;
    }
    return FALSE;
}

/* NOLINTBEGIN(misc-no-recursion): MAX_HOPS deep. */

static void extend(Search *search, Route route);

static void
take_keys(Search *search, Route route, const Table *to, gboolean is_to_parent)
{
    const Table *from = table_before(&route, route.length);
    const gboolean is_last = route.length + 1 == search->length;

    FOR_EACH_POINTER (const ForeignKey, key, (is_to_parent ? from : to)->foreign_keys) {
        Route longer = route;

        if (!outline_spend(search->outline, 1) ||
            !foreign_key_targets(key, is_to_parent ? to : from) ||
            is_taken(search, &route, to, is_last))
            continue;
        longer.hops[longer.length++] = (Hop){key, to, is_to_parent};
        if (!is_last)
            extend(search, longer);
        else if (search->is_goal(to, search->data) && search->found++ == 0)
            *search->best = longer;
    }
}

static void
extend(Search *search, Route route)
{
    /* Two tables with one parent are not related by it: each row would meet all of the other's. */
    const gboolean may_descend = route.length == 0 || !route.hops[route.length - 1].is_to_parent;

    FOR_EACH_POINTER (const Table, table, search->outline->schema->tables) {
        if (!outline_spend(search->outline, 1))
            return;
        take_keys(search, route, table, TRUE);
        if (may_descend)
            take_keys(search, route, table, FALSE);
    }
}

/* NOLINTEND(misc-no-recursion) */

static gboolean
hides_any(const Table *table, const GPtrArray *names)
{
    FOR_EACH_POINTER (const char, name, names) {
        const Column *column = table_find_column(table, name);

        if (column == NULL || column->hidden_source != NULL)
            return TRUE;
    }
    return FALSE;
}

/* The guard would refuse the join, and name the column to the model. */
static gboolean
has_hidden_key(const Route *route)
{
    for (guint i = 0; i < route->length; i++) {
        const Hop *hop = &route->hops[i];
        const Table *from = table_before(route, i);

        if (hides_any(hop->is_to_parent ? from : hop->to, hop->key->columns) ||
            hides_any(hop->is_to_parent ? hop->to : from, hop->key->target_columns))
            return TRUE;
    }
    return FALSE;
}

gboolean
route_find(Mender *mender, const Block *block, InputSet starts, Goal is_goal, const void *data,
           Route *route)
{
    Search search = {mender->outline, block, starts, is_goal, data, .best = route};

    while (search.found == 0 && search.length++ < MAX_HOPS) {
        FOR_EACH_POINTER (const Input, input, block->inputs) {
            if ((input->bit & starts) != 0 && input->table != NULL)
                extend(&search, (Route){input});
        }
    }
    return search.found == 1 && !has_hidden_key(route) && outline_spend(mender->outline, 0);
}

static void
append_column(GString *text, Mender *mender, const Input *input, const Table *table,
              const char *name)
{
    const Dialect *dialect = mender->outline->tokens->dialect;

    if (input != NULL) {
        g_string_append(text, text_of_column(mender, input, name));
        return;
    }
    sql_append_name(text, dialect, table->name);
    sql_append_name(g_string_append_c(text, '.'), dialect, name);
}

const char *
route_condition(Mender *mender, const Route *route, guint hop, const Input *reached)
{
    const Hop *step = &route->hops[hop];
    const GPtrArray *near = step->is_to_parent ? step->key->columns : step->key->target_columns;
    const GPtrArray *far = step->is_to_parent ? step->key->target_columns : step->key->columns;
    GString *text = g_string_new(NULL);

    for (guint i = 0; i < near->len; i++) {
        append_column(g_string_append(text, i > 0 ? " AND " : ""), mender,
                      hop == 0 ? route->start : NULL, table_before(route, hop), near->pdata[i]);
        append_column(g_string_append(text, " = "), mender, reached, step->to, far->pdata[i]);
    }
    return outline_keep(mender->outline, g_string_free(text, FALSE));
}

const char *
route_joins(Mender *mender, const Route *route, guint count, const char *keyword)
{
    GString *text = g_string_new(NULL);

    for (guint i = 0; i < count; i++) {
        g_string_append_printf(text, " %s %s ON %s", keyword,
                               text_of_table(mender, route->hops[i].to),
                               route_condition(mender, route, i, NULL));
        mender_note(mender, NULL, route->hops[i].to->name);
    }
    return outline_keep(mender->outline, g_string_free(text, FALSE));
}
