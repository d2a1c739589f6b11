/* lineage.c: follow hidden columns through a query's tree.
 *
 * A star may carry a hidden column to the result, where it is dropped. Anything else that depends
 * on one is a use: naming it, renaming it, or comparing, sorting or merging rows that hold it. So
 * in a statement that is allowed, a hidden value travels only under its own name. */
#include "guard/scope.h"

/* About a tenth of a second. */
#define MAX_STEPS 20000000

/* NOLINTBEGIN(misc-no-recursion): bounded by MAX_TREE_DEPTH */

static void
trace_sublink(Walk *walk, const Scope *scope, const Node *link)
{
    const Relation *rows = trace_select(walk, scope, node_first(node_get(link, "subselect")));

    trace_expression(walk, scope, node_get(link, "testexpr"));
    if (g_strcmp0(node_text(link, "subLinkType"), "EXISTS_SUBLINK") != 0)
        walk_use(walk, relation_find_hidden(walk, rows));
}

static gboolean
is_count(const Node *call)
{
    const Node *name = node_get(call, "funcname");

    return node_count(name) == 1 && g_ascii_strcasecmp(node_name_part(name, 0), "count") == 0;
}

/* count(t.*) asks only whether a row is there. */
static gboolean
counts_rows(const Node *call)
{
    const Node *arguments = node_get(call, "args");
    const Node *fields = node_get(node_get(node_first(arguments), "ColumnRef"), "fields");

    return fields != NULL && node_name_part(fields, 0) == NULL && node_count(arguments) == 1 &&
           is_count(call) && node_get(call, "agg_distinct") == NULL;
}

const char *
trace_expression(Walk *walk, const Scope *scope, const Node *node)
{
    const guint earlier_uses = walk->use_count;
    const Node *skipped = NULL;

    for (const Node *at = node; at != NULL && at < node + node->size && walk->failure == NULL;) {
        gboolean is_traced = TRUE;

        if (at->size == 1 || at == skipped) {
            is_traced = TRUE;
        } else if (g_str_equal(at->key, "ColumnRef")) {
            scope_use_column(walk, scope, node_get(at, "fields"));
        } else if (g_str_equal(at->key, "SubLink")) {
            trace_sublink(walk, scope, at);
        } else {
            is_traced = FALSE;
        }
        if (!is_traced && g_str_equal(at->key, "FuncCall")) {
            skipped = counts_rows(at) ? node_get(at, "args") : skipped;
            /* Outside PostgreSQL, f(*) passes every column. */
            if (node_get(at, "agg_star") != NULL && !is_count(at) && !walk->rules->has_own_tree)
                scope_use_column(walk, scope, NULL);
        }
        at += is_traced ? at->size : 1;
    }
    return walk->use_count > earlier_uses ? walk->use : NULL;
}

static const char *
name_of(const Node *value)
{
    const Node *node = node_first(value);

    if (g_str_equal(node->key, "TypeCast"))
        return name_of(node_get(node, "arg"));
    return node_name_part(
        node_get(node, g_str_equal(node->key, "FuncCall") ? "funcname" : "fields"), 0);
}

static void
trace_targets(Walk *walk, const Scope *scope, const Node *targets, Relation *result)
{
    FOR_EACH_CHILD (item, targets) {
        const Node *value = node_get(node_first(item), "val");
        const Node *fields = node_get(node_get(value, "ColumnRef"), "fields");
        const char *alias = node_text(node_first(item), "name");

        if (fields != NULL && node_name_part(fields, 0) == NULL) {
            scope_expand_star(walk, scope, fields, result);
            continue;
        }
        /* (x).* is as wide as x. */
        result->is_uncertain |=
            node_get(value, "A_Indirection") != NULL && node_find(value, "A_Star") != NULL;
        relation_add(result, alias ? alias : name_of(value), trace_expression(walk, scope, value));
    }
}

/* Outside PostgreSQL, an item of the list can use the aliases of the others. */
static Relation *
trace_list(Walk *walk, Scope *scope, const Node *targets)
{
    const guint earlier_uses = walk->use_count;
    Relation *result = relation_new(walk);
    Source aliases = {.relation = result, .is_outside_star = TRUE};
    guint known = 0;

    trace_targets(walk, scope, targets, result);
    if (walk->rules->has_own_tree)
        return result;
    g_array_append_val(scope->sources, aliases);
    while (walk->trial->is_in_view && walk->use_count > earlier_uses && walk->failure == NULL) {
        guint hidden = 0;

        for (guint i = 0; i < result->outputs->len; i++)
            hidden += relation_at(result, i)->source != NULL;
        if (hidden == known)
            break;
        known = hidden;
        result = relation_new(walk);
        trace_targets(walk, scope, targets, result);
        scope_source(scope, scope->sources->len - 1)->relation = result;
    }
    return result;
}

static gboolean
is_plain_output(const Relation *result, const Node *value)
{
    const Node *fields = node_get(node_get(value, "ColumnRef"), "fields");
    const char *name = node_count(fields) == 1 ? node_name_part(fields, 0) : NULL;

    for (guint i = 0; name != NULL && i < result->outputs->len; i++) {
        if (g_strcmp0(relation_at(result, i)->name, name) == 0)
            return relation_at(result, i)->source == NULL;
    }
    return FALSE;
}

/* An item of ORDER BY, GROUP BY or DISTINCT ON, which can also name a column of the result. */
static void
trace_key(Walk *walk, const Scope *scope, const Relation *result, const Node *value)
{
    const Node *node = node_first(value);
    const char *number = node_text(node_get(node_get(value, "A_Const"), "ival"), "ival");
    const guint64 position = number ? g_ascii_strtoull(number, NULL, 10) : 0;

    if (node == NULL || !walk_spend(walk, result->outputs->len)) {
        walk_use(walk, relation_find_hidden(walk, result));
    } else if (g_str_equal(node->key, "SortBy")) {
        trace_key(walk, scope, result, node_get(node, "node"));
    } else if (g_str_equal(node->key, "GroupingSet") || g_str_equal(node->key, "RowExpr")) {
        FOR_EACH_CHILD (item, node_get(node, *node->key == 'G' ? "content" : "args"))
            trace_key(walk, scope, result, item);
    } else if (position > 0 && position <= result->outputs->len && !result->is_uncertain) {
        walk_use(walk, relation_at(result, (guint)position - 1)->source);
    } else if (node_find(value, "ColumnRef") == NULL && node_find(value, "A_Const") != NULL) {
        /* +6, 6 COLLATE x and likely(6) are positions too. */
        walk_use(walk, relation_find_hidden(walk, result));
        trace_expression(walk, scope, value);
    } else if (is_plain_output(result, value)) {
        /* An alias comes before a table's row, but not always before a column. */
        scope_use_plain_name(walk, scope, node_name_part(node_get(node, "fields"), 0));
    } else {
        trace_expression(walk, scope, value);
    }
}

static Relation *
trace_set_operation(Walk *walk, const Scope *scope, const Node *select)
{
    Relation *result = trace_select(walk, scope, node_get(select, "larg"));
    const Relation *right = trace_select(walk, scope, node_get(select, "rarg"));
    const char *left_hidden = relation_find_hidden(walk, result);
    const char *hidden = left_hidden ? left_hidden : relation_find_hidden(walk, right);
    const gboolean is_aligned = !result->is_uncertain && !right->is_uncertain &&
                                result->outputs->len == right->outputs->len;

    if (!is_aligned || node_get(select, "all") == NULL ||
        g_strcmp0(node_text(select, "op"), "SETOP_UNION") != 0)
        walk_use(walk, hidden);
    for (guint i = 0; hidden != NULL && i < result->outputs->len; i++) {
        Output *output = relation_at(result, i);
        const char *source = is_aligned ? relation_at(right, i)->source : hidden;

        if ((output->source == NULL) != (source == NULL))
            walk_use(walk, source ? source : output->source);
        output->source = output->source ? output->source : source;
    }
    if (!is_aligned && hidden != NULL)
        relation_add(result, NULL, hidden);
    result->is_uncertain = !is_aligned;
    return result;
}

Relation *
trace_select(Walk *walk, const Scope *outer, const Node *select)
{
    g_auto(Scope) scope = {outer, g_array_new(FALSE, FALSE, sizeof(Source))};
    Relation *result;

    trace_with(walk, &scope, node_get(select, "withClause"));
    if (node_get(select, "larg") != NULL) {
        const Source whole = {.relation = result = trace_set_operation(walk, &scope, select)};

        g_array_append_val(scope.sources, whole);
    } else {
        trace_from(walk, &scope, node_get(select, "fromClause"));
        result = trace_list(walk, &scope, node_get(select, "targetList"));
    }
    FOR_EACH_CHILD (clause, select) {
        if (list_has("sortClause groupClause distinctClause", clause->key)) {
            FOR_EACH_CHILD (item, clause)
                trace_key(walk, &scope, result, item);
        } else if (g_str_equal(clause->key, "valuesLists")) {
            relation_add(result, NULL, trace_expression(walk, &scope, clause));
            result->is_uncertain = TRUE;
        } else if (!list_has("targetList fromClause withClause larg rarg", clause->key)) {
            trace_expression(walk, &scope, clause);
        }
    }
    return result;
}

/* NOLINTEND(misc-no-recursion) */

gboolean
trace_lineage(const Trial *trial, const Tree *tree, GHashTable *suspects, Lineage *lineage,
              GError **error)
{
    g_autoptr(GPtrArray) relations = g_ptr_array_new_with_free_func(relation_free);
    Walk walk = {trial, trial->guard->rules, suspects, relations, .steps_left = MAX_STEPS};
    const Relation *result = trace_select(&walk, NULL, node_find(tree->root, "SelectStmt"));

    if (walk.failure != NULL)
        return fail_with(error, &walk.failure);
    lineage->use = walk.use;
    lineage->handles_hidden = walk.use != NULL || walk.passes_hidden;
    lineage->mask.width = result->is_uncertain || walk.lost_track ? 0 : result->outputs->len;
    for (guint i = 0; i < result->outputs->len; i++) {
        if (relation_at(result, i)->source != NULL)
            mask_add(&lineage->mask, i, relation_at(result, i)->name,
                     relation_at(result, i)->source);
    }
    if (walk.lost_track != NULL)
        mask_add(&lineage->mask, 0, NULL, walk.lost_track);
    return TRUE;
}
