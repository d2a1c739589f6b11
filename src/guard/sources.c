/* sources.c: turn WITH and FROM into the sources of a scope. */
#include "guard/scope.h"

/* NOLINTBEGIN(misc-no-recursion): bounded by MAX_TREE_DEPTH */

void
trace_with(Walk *walk, Scope *scope, const Node *with)
{
    const Node *list = node_get(with, "ctes");
    guint index = 0;

    if (list == NULL)
        return;
    scope->named_queries = g_array_new(FALSE, FALSE, sizeof(NamedQuery));
    FOR_EACH_CHILD (item, list) {
        const NamedQuery named = {node_text(node_first(item), "ctename")};

        g_array_append_val(scope->named_queries, named);
    }
    FOR_EACH_CHILD (item, list) {
        const Node *select = node_get(node_get(node_first(item), "ctequery"), "SelectStmt");
        const Relation *relation = relation_rename(walk, trace_select(walk, scope, select),
                                                   node_get(node_first(item), "aliascolnames"));
        NamedQuery *named = &g_array_index(scope->named_queries, NamedQuery, index++);
        const char *hidden = relation_find_hidden(walk, relation);

        /* Without a UNION it cannot be recursive, so its own name within it was a table's. */
        if (named->was_read_early && hidden != NULL &&
            (named->was_read_early > 1 || node_get(select, "larg") != NULL)) {
            walk_use(walk, hidden);
            walk->lost_track = hidden;
        }
        named->relation = relation;
    }
}

/* Adds the queries that @name may mean. TRUE if it surely means no table. */
static gboolean
add_named_queries(Walk *walk, const Scope *scope, const char *name, Relation *relation)
{
    for (; scope != NULL; scope = scope->outer) {
        guint pending = 0;

        for (guint i = 0; scope->named_queries != NULL && i < scope->named_queries->len; i++) {
            NamedQuery *named = &g_array_index(scope->named_queries, NamedQuery, i);

            pending += named->relation == NULL;
            if (!walk_spend(walk, 16))
                return TRUE;
            if (!names_may_match(named->name, name))
                continue;
            if (named->relation == NULL) {
                named->was_read_early = MAX(named->was_read_early, (int)pending);
                relation->is_uncertain = TRUE;
                continue;
            }
            relation->is_uncertain |= relation->outputs->len > 0;
            relation_extend(walk, relation, named->relation, FALSE);
            if (g_str_equal(named->name, name))
                return TRUE;
        }
    }
    return FALSE;
}

static Relation *
trace_table(Walk *walk, const Scope *scope, const Node *range)
{
    const char *schema = node_text(range, "schemaname");
    const char *name = node_text(range, "relname");
    Relation *relation = relation_new(walk);
    g_autoptr(GPtrArray) entries = NULL;

    if ((schema == NULL && add_named_queries(walk, scope, name, relation)) || !walk_spend(walk, 16))
        return relation;
    entries = find_tables(walk->trial, schema, name);
    relation->is_uncertain |= entries->len == 0;
    if (schema != NULL)
        check_schema(walk->trial, schema, name, &walk->failure);
    for (guint i = 0; i < entries->len && walk->failure == NULL; i++) {
        const Entry *entry = entries->pdata[i];

        check_entry(walk->trial, entry, &walk->failure);
        walk->passes_hidden |= entry->computes_from_hidden;
        relation_add_table(walk, relation, entry);
    }
    return relation;
}

/* What is traced once every source is known, since some engines let it look ahead. */
typedef struct {
    const Node *node;
    Relation *result; /* of a function; or NULL */
} Pending;

static void
add_source(Walk *walk, Scope *scope, const Node *node, Source source)
{
    const Node *alias = node_get(node, "alias");

    source.alias = node_text(alias, "aliasname");
    if (node_get(alias, "colnames") != NULL)
        source.relation = relation_rename(walk, source.relation, node_get(alias, "colnames"));
    g_array_append_val(scope->sources, source);
}

static void
use_shared_columns(Walk *walk, const Relation *side, const Relation *other)
{
    for (guint i = 0; i < side->outputs->len; i++) {
        const Output *output = relation_at(side, i);

        if (output->source != NULL && relation_may_have(walk, other, output->name))
            walk_use(walk, output->source);
    }
}

static Relation *
join_sources(Walk *walk, const Scope *scope, guint first, guint end)
{
    Relation *joined = relation_new(walk);

    for (guint i = first; i < end; i++)
        relation_extend(walk, joined, scope_source(scope, i)->relation, FALSE);
    return joined;
}

static void trace_item(Walk *walk, Scope *scope, const Node *item, GArray *pending);

static void
trace_join(Walk *walk, Scope *scope, const Node *join, GArray *pending)
{
    const guint first = scope->sources->len;
    const Pending condition = {node_get(join, "quals")};
    guint middle;

    trace_item(walk, scope, node_get(join, "larg"), pending);
    middle = scope->sources->len;
    trace_item(walk, scope, node_get(join, "rarg"), pending);
    g_array_append_val(pending, condition);
    scope->merges_columns |= node_get(join, "usingClause") || node_get(join, "isNatural");
    FOR_EACH_CHILD (name, node_get(join, "usingClause"))
        scope_use_name(walk, scope, node_string(name));
    if (node_get(join, "isNatural") != NULL) {
        /* From the first source, since SQLite ranks a comma with JOIN. */
        const Relation *left = join_sources(walk, scope, 0, middle);
        const Relation *right = join_sources(walk, scope, middle, scope->sources->len);

        use_shared_columns(walk, left, right);
        use_shared_columns(walk, right, left);
    }
    if (node_get(join, "alias") != NULL) {
        Relation *joined = join_sources(walk, scope, first, scope->sources->len);

        joined->is_uncertain = scope->merges_columns = TRUE;
        add_source(walk, scope, join, (Source){.relation = joined, .is_outside_star = TRUE});
    }
}

static void
trace_item(Walk *walk, Scope *scope, const Node *item, GArray *pending)
{
    const Node *node = node_first(item);
    Pending later = {node};

    if (g_str_equal(node->key, "JoinExpr")) {
        trace_join(walk, scope, node, pending);
    } else if (g_str_equal(node->key, "RangeVar")) {
        add_source(walk, scope, node,
                   (Source){NULL, node_text(node, "relname"), trace_table(walk, scope, node)});
    } else if (g_str_equal(node->key, "RangeSubselect")) {
        const Node *select = node_get(node_get(node, "subquery"), "SelectStmt");

        add_source(walk, scope, node, (Source){.relation = trace_select(walk, scope, select)});
    } else if (g_str_equal(node->key, "RangeTableSample")) {
        trace_item(walk, scope, node_get(node, "relation"), pending);
        g_array_append_val(pending, later);
    } else {
        Relation *unknown = relation_new(walk);

        unknown->is_uncertain = TRUE;
        add_source(walk, scope, node,
                   (Source){NULL, node_name_part(node_find(node, "funcname"), 0), unknown});
        later.result = scope_source(scope, scope->sources->len - 1)->relation;
        g_array_append_val(pending, later);
    }
}

void
trace_from(Walk *walk, Scope *scope, const Node *from)
{
    g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(Pending));

    FOR_EACH_CHILD (item, from)
        trace_item(walk, scope, item, pending);
    for (guint i = 0; i < pending->len; i++) {
        const Pending *later = &g_array_index(pending, Pending, i);
        const char *source = trace_expression(walk, scope, later->node);

        if (source == NULL || later->result == NULL)
            continue;
        relation_add(later->result, NULL, source);
        for (guint j = 0; j < later->result->outputs->len; j++)
            relation_at(later->result, j)->source = source;
    }
}

/* NOLINTEND(misc-no-recursion) */
