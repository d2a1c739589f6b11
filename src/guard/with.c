/* with.c: follow hidden columns through the queries of WITH, recursive ones too. */
#include "guard/scope.h"

/* NOLINTBEGIN(misc-no-recursion): bounded by MAX_TREE_DEPTH */

static NamedQuery *
named_query_at(const Scope *scope, guint index)
{
    return scope != NULL && scope->named_queries != NULL && index < scope->named_queries->len
               ? &g_array_index(scope->named_queries, NamedQuery, index)
               : NULL;
}

static const Node *
body_of(const NamedQuery *named)
{
    return node_get(node_get(named->node, "ctequery"), "SelectStmt");
}

/* SEARCH and CYCLE add columns, made of those that they name. */
static gboolean
adds_columns(const NamedQuery *named)
{
    return node_get(named->node, "search_clause") || node_get(named->node, "cycle_clause");
}

static void
trace_named_query(Walk *walk, const Scope *scope, NamedQuery *named)
{
    Relation *relation = relation_rename(walk, trace_select(walk, scope, body_of(named)),
                                         node_get(named->node, "aliascolnames"));
    const guint foreseen = named->first_rows ? relation_count_hidden(named->first_rows) : 0;
    /* Without a UNION it cannot be recursive, so its own name within it was a table's. */
    const gboolean is_recursive = named->reads_itself && node_get(body_of(named), "larg") != NULL;
    const guint count = relation_count_hidden(relation);

    if ((named->is_read_ahead && count > 0) || (is_recursive && count > foreseen)) {
        walk->lost_track = relation_find_hidden(walk, relation);
        walk_use(walk, walk->lost_track);
    }
    relation->is_uncertain |= adds_columns(named);
    named->relation = relation;
}

void
trace_with(Walk *walk, Scope *scope, const Node *with)
{
    if (with == NULL)
        return;
    scope->is_recursive = node_get(with, "recursive") != NULL;
    scope->named_queries = g_array_new(FALSE, FALSE, sizeof(NamedQuery));
    FOR_EACH_CHILD (item, node_get(with, "ctes")) {
        const NamedQuery named = {node_text(node_first(item), "ctename"), node_first(item)};

        g_array_append_val(scope->named_queries, named);
    }
    for (guint i = 0; i < scope->named_queries->len; i++)
        trace_named_query(walk, scope, named_query_at(scope, i));
}

/* NOLINTEND(misc-no-recursion) */

void
note_first_rows(Walk *walk, const Scope *outer, const Node *select, const Relation *rows)
{
    NamedQuery *named;

    for (guint i = 0; (named = named_query_at(outer, i)) != NULL && walk_spend(walk, 4); i++) {
        if (outer->is_recursive && body_of(named) == select && !named->reads_itself &&
            !adds_columns(named))
            named->first_rows = relation_rename(walk, rows, node_get(named->node, "aliascolnames"));
    }
}

/* What is known of @named, which @is_current if it is the one being traced; or NULL. */
static const Relation *
read_named_query(NamedQuery *named, gboolean is_current)
{
    if (named->relation != NULL)
        return named->relation;
    named->reads_itself |= is_current;
    named->is_read_ahead |= !is_current;
    return named->first_rows;
}

/* TRUE if one of @scope's own queries is spelt as @name is. */
static gboolean
add_own_queries(Walk *walk, const Scope *scope, const char *name, Relation *relation)
{
    const gboolean sees_all = scope->is_recursive || !walk->rules->has_ordered_with;
    NamedQuery *named;
    guint untraced = 0;

    for (guint i = 0; (named = named_query_at(scope, i)) != NULL && walk_spend(walk, 16); i++) {
        const gboolean is_exact = g_str_equal(named->name, name);
        const Relation *rows;

        untraced += named->relation == NULL;
        if ((untraced > 0 && !sees_all) ||
            !(is_exact || (!walk->rules->has_own_tree && names_may_match(named->name, name))))
            continue;
        rows = read_named_query(named, untraced == 1);
        relation->is_uncertain |= rows == NULL || relation->outputs->len > 0;
        if (rows != NULL)
            relation_extend(walk, relation, rows, FALSE);
        if (is_exact && (rows != NULL || walk->rules->has_own_tree))
            return TRUE;
    }
    return FALSE;
}

gboolean
add_named_queries(Walk *walk, const Scope *scope, const char *name, Relation *relation)
{
    gboolean may_be_table = FALSE;

    for (; scope != NULL; scope = scope->outer) {
        if (add_own_queries(walk, scope, name, relation))
            return !may_be_table;
        /* Under an inner WITH, MariaDB loses sight of an outer one, and reads the table. */
        may_be_table |= scope->named_queries != NULL && !walk->rules->has_own_tree;
    }
    return FALSE;
}
