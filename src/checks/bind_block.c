/* bind_block.c: the clauses of one SELECT. */
#include "checks/bind.h"

/* NOLINTBEGIN(misc-no-recursion): the tree's depth is limited. */

static Block *
block_new(Outline *outline, Block *outer)
{
    Block *block = g_new(Block, 1);

    *block = (Block){outer,
                     .named_queries = g_ptr_array_new(),
                     .outer_named_count = outer ? outer->named_queries->len : 0,
                     .inputs = g_ptr_array_new(),
                     .merged = g_ptr_array_new(),
                     .fields = g_array_new(FALSE, FALSE, sizeof(Field)),
                     .conditions = g_array_new(FALSE, FALSE, sizeof(Condition)),
                     .groups = g_ptr_array_new(),
                     .order = g_array_new(FALSE, FALSE, sizeof(SortKey))};
    g_ptr_array_add(outline->blocks, block);
    return block;
}

void
bind_conditions(Block *block, const Expr *test, InputSet filtered)
{
    if (test != NULL && test->kind == EXPR_OPERATOR && g_str_equal(test->name, "and")) {
        FOR_EACH_OPERAND (part, test)
            bind_conditions(block, part, filtered);
    } else if (test != NULL) {
        g_array_append_vals(block->conditions, &(Condition){test, filtered}, 1);
    }
}

static gboolean
is_merged(const Block *block, const Expr *column)
{
    FOR_EACH_POINTER (const Expr, merged, block->merged) {
        if (merged->input == column->input && merged->column == column->column &&
            merged->field == column->field)
            return TRUE;
    }
    return FALSE;
}

static void
expand_star(Site site, const char *qualifier)
{
    site.block->lacks_fields |= site.block->has_unknown;
    FOR_EACH_POINTER (const Input, input, site.block->inputs) {
        g_autoptr(GPtrArray) columns = NULL;

        if (qualifier != NULL && g_ascii_strcasecmp(input->name, qualifier) != 0)
            continue;
        columns = bind_all_columns(site, input);
        FOR_EACH_POINTER (Expr, column, columns) {
            if (qualifier != NULL || !is_merged(site.block, column))
                g_array_append_vals(site.block->fields, &(Field){column->name, column}, 1);
        }
    }
}

static void
bind_field(Site site, const Node *target)
{
    const Node *names = node_get(node_get(node_get(target, "val"), "ColumnRef"), "fields");
    Field field = {node_text(target, "name")};

    if (names != NULL && node_name_part(names, 0) == NULL) {
        expand_star(site, node_name_part(names, 1));
        return;
    }
    field.value = bind_expr(site, node_get(target, "val"));
    field.has_alias = field.name != NULL;
    if (field.name == NULL && field.value->kind == EXPR_COLUMN)
        field.name = field.value->name;
    g_array_append_val(site.block->fields, field);
}

static void
bind_groups(Site site, const Node *list)
{
    FOR_EACH_CHILD (item, list) {
        Expr *key = bind_expr(site, item);

        bind_field_key(key);
        g_ptr_array_add(site.block->groups, key);
        site.block->is_aggregated = TRUE;
        site.block->is_unusual |= node_get(item, "GroupingSet") != NULL ||
                                  (key->kind == EXPR_CALL && list_has("rollup cube", key->name));
    }
}

static void
bind_select(Outline *outline, Block *block, const Node *select, gboolean has_tail)
{
    const Node *targets = node_get(select, "targetList");
    const Token *in_list = span_token(outline, node_first(node_first(targets)));
    const Node *distinct = node_get(select, "distinctClause");

    if (in_list != NULL)
        span_find_clauses(block, in_list - 1, has_tail);
    block->is_distinct = distinct != NULL;
    block->lacks_fields = targets == NULL;
    block->is_unusual = block->span.first == NULL || node_first(node_first(distinct)) != NULL;
    bind_from(outline, block, node_get(select, "fromClause"));
    FOR_EACH_CHILD (item, targets)
        bind_field((Site){outline, block, CLAUSE_SELECT}, node_first(item));
    block->where = bind_expr((Site){outline, block, CLAUSE_WHERE}, node_get(select, "whereClause"));
    bind_conditions(block, block->where, ~(InputSet)0);
    bind_groups((Site){outline, block, CLAUSE_GROUP}, node_get(select, "groupClause"));
    block->having =
        bind_expr((Site){outline, block, CLAUSE_HAVING}, node_get(select, "havingClause"));
}

/* Its fields have the left arm's names, and no one source. */
static void
bind_arms(Outline *outline, Block *block, const Node *select, gboolean has_tail)
{
    block->arms[0] = bind_block(outline, block, node_get(select, "larg"));
    block->arms[1] = bind_block(outline, block, node_get(select, "rarg"));
    block->is_distinct = node_get(select, "all") == NULL;
    block->lacks_fields = block->arms[0]->lacks_fields;
    span_join_arms(block, has_tail);
    FOR_EACH_ITEM (const Field, field, block->arms[0]->fields) {
        Expr *value = expr_new((Site){outline, block, CLAUSE_SELECT}, EXPR_OTHER, "");

        g_array_append_vals(block->fields, &(Field){field->name, value}, 1);
    }
}

static void
bind_order(Site site, const Node *list)
{
    FOR_EACH_CHILD (item, list) {
        const Node *sort = node_first(item);
        Expr *value = bind_expr(site, node_get(sort, "node"));
        const SortKey key = {value, g_strcmp0(node_text(sort, "sortby_dir"), "SORTBY_DESC") == 0,
                             g_strcmp0(node_text(sort, "sortby_nulls"), "SORTBY_NULLS_DEFAULT") !=
                                 0};

        bind_field_key(value);
        g_array_append_val(site.block->order, key);
    }
}

Block *
bind_block(Outline *outline, Block *outer, const Node *select)
{
    Block *block = block_new(outline, outer);
    const Node *order = node_get(select, "sortClause");
    const Node *limit = node_get(select, "limitCount");

    block->has_offset = node_get(select, "limitOffset") != NULL;
    bind_with(outline, block, node_get(select, "withClause"));
    if (node_get(select, "larg") != NULL)
        bind_arms(outline, block, select, order || limit || block->has_offset);
    else
        bind_select(outline, block, select, order || limit || block->has_offset);
    bind_order((Site){outline, block, CLAUSE_ORDER}, order);
    block->limit = bind_expr((Site){outline, block, CLAUSE_LIMIT}, limit);
    block->is_unusual |= g_strcmp0(node_text(select, "limitOption"), "LIMIT_OPTION_WITH_TIES") == 0;
    return block;
}

/* NOLINTEND(misc-no-recursion) */
