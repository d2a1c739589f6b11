/* sources.c: turn FROM into the sources of a scope. */
#include "guard/scope.h"

/* NOLINTBEGIN(misc-no-recursion): bounded by MAX_TREE_DEPTH */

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

/* A join's condition or a function. Outside PostgreSQL it is traced once every source is known,
 * since some engines let it look ahead. */
typedef struct {
    const Node *node;
    const char *source; /* the hidden column that it uses, once traced */
    Relation *result;   /* of a function; or NULL */
} Pending;

/* What PostgreSQL lets a part of FROM see: the sources so far, from @first on. */
static Scope
narrow(const Walk *walk, const Scope *scope, guint first)
{
    Scope narrowed = *scope;

    narrowed.first_visible = walk->rules->has_own_tree ? first : 0;
    return narrowed;
}

static Pending
start_tracing(Walk *walk, const Scope *scope, guint first_visible, const Node *node)
{
    const Scope visible = narrow(walk, scope, first_visible);

    return walk->rules->has_own_tree ? (Pending){NULL, trace_expression(walk, &visible, node)}
                                     : (Pending){node};
}

/* A function's every column depends on its arguments. */
static void
finish_tracing(Walk *walk, const Scope *scope, const Pending *pending)
{
    const char *source =
        pending->node ? trace_expression(walk, scope, pending->node) : pending->source;

    if (source == NULL || pending->result == NULL)
        return;
    relation_add(pending->result, NULL, source);
    for (guint i = 0; i < pending->result->outputs->len; i++)
        relation_at(pending->result, i)->source = source;
}

static void
trace_or_defer(Walk *walk, const Scope *scope, Pending part, GArray *deferred)
{
    if (part.node != NULL)
        g_array_append_val(deferred, part);
    else
        finish_tracing(walk, scope, &part);
}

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

/* In PostgreSQL, a join's alias takes the place of the names within it. */
static void
name_join(Walk *walk, Scope *scope, const Node *join, guint first)
{
    const gboolean covers = walk->rules->has_own_tree;
    Relation *joined = join_sources(walk, scope, first, scope->sources->len);

    joined->is_uncertain = scope->merges_columns = TRUE;
    if (covers)
        g_array_set_size(scope->sources, first);
    add_source(walk, scope, join, (Source){.relation = joined, .is_outside_star = !covers});
}

static void
trace_using(Walk *walk, Scope *scope, const Node *join, guint first)
{
    const Scope visible = narrow(walk, scope, first);
    const Source shared = {node_text(node_get(join, "join_using_alias"), "aliasname"), NULL,
                           relation_new(walk), TRUE};

    FOR_EACH_CHILD (name, node_get(join, "usingClause")) {
        scope_use_name(walk, &visible, node_string(name));
        relation_add(shared.relation, node_string(name), NULL);
    }
    if (shared.alias != NULL)
        g_array_append_val(scope->sources, shared);
}

static void trace_item(Walk *walk, Scope *scope, const Node *item, GArray *deferred);

static void
trace_join(Walk *walk, Scope *scope, const Node *join, GArray *deferred)
{
    const guint first = scope->sources->len;
    guint middle;

    trace_item(walk, scope, node_get(join, "larg"), deferred);
    middle = scope->sources->len;
    trace_item(walk, scope, node_get(join, "rarg"), deferred);
    trace_or_defer(walk, scope, start_tracing(walk, scope, first, node_get(join, "quals")),
                   deferred);
    scope->merges_columns |= node_get(join, "usingClause") || node_get(join, "isNatural");
    if (node_get(join, "usingClause") != NULL)
        trace_using(walk, scope, join, first);
    if (node_get(join, "isNatural") != NULL) {
        /* From the first source, since SQLite ranks a comma with JOIN. */
        const Relation *left = join_sources(walk, scope, 0, middle);
        const Relation *right = join_sources(walk, scope, middle, scope->sources->len);

        use_shared_columns(walk, left, right);
        use_shared_columns(walk, right, left);
    }
    if (node_get(join, "alias") != NULL)
        name_join(walk, scope, join, first);
}

static void
trace_function(Walk *walk, Scope *scope, const Node *node, GArray *deferred)
{
    const char *name = node_name_part(node_find(node, "funcname"), 0);
    Pending arguments = start_tracing(walk, scope, 0, node);
    Relation *unknown = relation_new(walk);

    unknown->is_uncertain = TRUE;
    /* The name is a guess, and PostgreSQL's must be sure. */
    add_source(walk, scope, node, (Source){NULL, walk->rules->has_own_tree ? NULL : name, unknown});
    arguments.result = scope_source(scope, scope->sources->len - 1)->relation;
    trace_or_defer(walk, scope, arguments, deferred);
}

static void
trace_item(Walk *walk, Scope *scope, const Node *item, GArray *deferred)
{
    const Node *node = node_first(item);
    const guint count = scope->sources->len;

    if (g_str_equal(node->key, "JoinExpr")) {
        trace_join(walk, scope, node, deferred);
    } else if (g_str_equal(node->key, "RangeVar")) {
        add_source(walk, scope, node,
                   (Source){NULL, node_text(node, "relname"), trace_table(walk, scope, node)});
    } else if (g_str_equal(node->key, "RangeSubselect")) {
        const Scope visible = narrow(walk, scope, node_get(node, "lateral") ? 0 : count);
        const Node *select = node_get(node_get(node, "subquery"), "SelectStmt");

        add_source(walk, scope, node, (Source){.relation = trace_select(walk, &visible, select)});
    } else if (g_str_equal(node->key, "RangeTableSample")) {
        trace_or_defer(walk, scope, start_tracing(walk, scope, count, node), deferred);
        trace_item(walk, scope, node_get(node, "relation"), deferred);
    } else {
        trace_function(walk, scope, node, deferred);
    }
}

void
trace_from(Walk *walk, Scope *scope, const Node *from)
{
    g_autoptr(GArray) deferred = g_array_new(FALSE, FALSE, sizeof(Pending));

    FOR_EACH_CHILD (item, from)
        trace_item(walk, scope, item, deferred);
    for (guint i = 0; i < deferred->len; i++)
        finish_tracing(walk, scope, &g_array_index(deferred, Pending, i));
}

/* NOLINTEND(misc-no-recursion) */
