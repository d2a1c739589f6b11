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

/* count(t.*) and count(t) ask only whether a row is there. Gives the argument's fields, or NULL. */
static const Node *
find_counted_row(const Walk *walk, const Node *call)
{
    const Node *arguments = node_get(call, "args");
    const Node *fields = node_get(node_get(node_first(arguments), "ColumnRef"), "fields");

    if (fields == NULL || node_count(arguments) > 1 || !is_count(call) ||
        node_get(call, "agg_distinct") != NULL)
        return NULL;
    return node_name_part(fields, 0) == NULL ||
                   (walk->rules->has_row_values && node_count(fields) == 1)
               ? fields
               : NULL;
}

/* Notes what a call uses besides its arguments. Returns those if they need no tracing. */
static const Node *
trace_call(Walk *walk, const Scope *scope, const Node *call)
{
    const Node *counted = find_counted_row(walk, call);
    const Node *window = node_get(call, "over");

    /* Outside PostgreSQL, f(*) passes every column. */
    if (node_get(call, "agg_star") != NULL && !is_count(call) && !walk->rules->has_own_tree)
        scope_use_column(walk, scope, NULL);
    if (node_get(window, "name") != NULL || node_get(window, "refname") != NULL)
        walk_use(walk, scope->window_source);
    if (node_name_part(counted, 0) != NULL)
        scope_use_column_name(walk, scope, node_name_part(counted, 0));
    return counted ? node_get(call, "args") : NULL;
}

const char *
trace_expression(Walk *walk, const Scope *scope, const Node *node)
{
    const guint earlier_uses = walk->use_count;
    const Node *skipped = NULL;

    for (const Node *at = node; at != NULL && at < node + node->size && walk->failure == NULL;) {
        const gboolean is_passed = at->size == 1 || at == skipped;
        const Node *next = at + at->size;

        if (!is_passed && g_str_equal(at->key, "ColumnRef")) {
            scope_use_column(walk, scope, node_get(at, "fields"));
        } else if (!is_passed && g_str_equal(at->key, "SubLink")) {
            trace_sublink(walk, scope, at);
        } else if (!is_passed) {
            skipped = g_str_equal(at->key, "FuncCall") ? trace_call(walk, scope, at) : skipped;
            next = at + 1;
        }
        at = next;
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
        const guint hidden = relation_count_hidden(result);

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
        const gboolean is_row = g_str_equal(node->key, "RowExpr");

        FOR_EACH_CHILD (item, node_get(node, is_row ? "args" : "content")) {
            /* Within a row, an alias does not come first. */
            if (is_row && node_get(item, "ColumnRef") != NULL)
                trace_expression(walk, scope, item);
            else
                trace_key(walk, scope, result, item);
        }
    } else if (position > 0 && position <= result->outputs->len && !result->is_uncertain) {
        walk_use(walk, relation_at(result, (guint)position - 1)->source);
    } else if (node_find(value, "ColumnRef") == NULL &&
               (node_find(value, "ival") != NULL || node_find(value, "fval") != NULL)) {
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

/* Adds the right side of a set operation to @result, its left. */
static void
merge_sides(Walk *walk, const Node *select, Relation *result, const Relation *right)
{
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
}

Relation *
trace_select(Walk *walk, const Scope *outer, const Node *select)
{
    g_auto(Scope) scope = {outer, g_array_new(FALSE, FALSE, sizeof(Source))};
    Relation *result;

    trace_with(walk, &scope, node_get(select, "withClause"));
    if (node_get(select, "larg") != NULL) {
        const Source whole = {.relation = result =
                                  trace_select(walk, &scope, node_get(select, "larg"))};

        note_first_rows(walk, outer, select, result);
        merge_sides(walk, select, result, trace_select(walk, &scope, node_get(select, "rarg")));
        g_array_append_val(scope.sources, whole);
    } else {
        trace_from(walk, &scope, node_get(select, "fromClause"));
        /* Only a view may use one, and so needs to know which results depend on it. */
        if (walk->trial->is_in_view)
            scope.window_source = trace_expression(walk, &scope, node_get(select, "windowClause"));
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

GHashTable *
find_sure_columns(const Trial *trial, const Tree *tree)
{
    g_autoptr(GPtrArray) relations = g_ptr_array_new_with_free_func(relation_free);
    Walk walk = {trial,     trial->guard->rules,    NULL, g_hash_table_new(NULL, NULL),
                 relations, .steps_left = MAX_STEPS};

    trace_select(&walk, NULL, node_find(tree->root, "SelectStmt"));
    g_clear_error(&walk.failure);
    return walk.sure_columns;
}

gboolean
trace_lineage(const Trial *trial, const Tree *tree, GHashTable *suspects, Lineage *lineage,
              GError **error)
{
    g_autoptr(GPtrArray) relations = g_ptr_array_new_with_free_func(relation_free);
    Walk walk = {trial, trial->guard->rules, suspects, NULL, relations, .steps_left = MAX_STEPS};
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
