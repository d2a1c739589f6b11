/* bind_inputs.c: what WITH and FROM name, and how they are joined. */
#include "checks/bind.h"

/* NOLINTBEGIN(misc-no-recursion): the tree's depth is limited. */

/* From its name to the bracket that closes its query. */
static Span
named_query_span(const Token *name)
{
    const Token *at = name;

    while (at != NULL && at->kind != TOKEN_END &&
           !(at->span > 0 && token_is_one_of(at[-1], "AS MATERIALIZED")))
        at += MAX(at->span, 0) + 1;
    return at && at->span > 0 ? (Span){name, at + at->span} : (Span){0};
}

void
bind_with(Outline *outline, Block *block, const Node *with)
{
    block->is_recursive = node_get(with, "recursive") != NULL;
    FOR_EACH_CHILD (item, node_get(with, "ctes")) {
        const Node *node = node_first(item);
        NamedQuery *named = outline_keep(outline, g_new(NamedQuery, 1));

        *named = (NamedQuery){node_text(node, "ctename"), NULL, node_get(node, "aliascolnames"),
                              named_query_span(span_token(outline, node))};
        if (block->is_recursive)
            g_ptr_array_add(block->named_queries, named);
        named->query = bind_block(outline, block, node_first(node_get(node, "ctequery")));
        if (!block->is_recursive)
            g_ptr_array_add(block->named_queries, named);
    }
}

static const NamedQuery *
find_named_query(const Block *block, const char *name)
{
    for (; block != NULL; block = block->outer) {
        FOR_EACH_POINTER (const NamedQuery, named, block->named_queries) {
            if (g_ascii_strcasecmp(named->name, name) == 0)
                return named;
        }
    }
    return NULL;
}

static const Table *
find_table(Outline *outline, const char *schema, const char *name)
{
    const Table *match = NULL;

    outline_spend(outline, outline->schema->tables->len);
    FOR_EACH_POINTER (const Table, table, outline->schema->tables) {
        if ((*table->name | 0x20) == (*name | 0x20) && g_ascii_strcasecmp(table->name, name) == 0 &&
            (schema ? names_may_match(table->schema, schema) : !table->needs_schema) &&
            (match == NULL || g_str_equal(table->name, name)))
            match = table;
    }
    return match;
}

static void
rename_fields(Input *input, const Node *names)
{
    guint index = 0;

    FOR_EACH_CHILD (name, names) {
        if (input->fields != NULL && index < input->fields->len)
            g_array_index(input->fields, Field, index++).name = node_string(name);
        input->table = NULL;
    }
}

static void
read_query(Input *input, const Block *query)
{
    input->query = query;
    input->fields = query ? g_array_copy(query->fields) : NULL;
}

static void
read_name(Outline *outline, Input *input, const Node *node)
{
    const char *schema = node_text(node, "schemaname");
    const Token *first = span_token(outline, node);
    const NamedQuery *named;

    input->name = input->title = node_text(node, "relname");
    input->span = (Span){first, first ? span_name_end(first) : NULL};
    input->naming = input->span.last;
    named = schema ? NULL : find_named_query(input->block, input->name);
    if (named != NULL) {
        read_query(input, named->query);
        rename_fields(input, named->renames);
    } else {
        input->table = find_table(outline, schema, input->name);
        input->title = input->table ? input->table->name : input->name;
    }
}

static void
read_subquery(Outline *outline, Block *block, Input *input, const Node *node)
{
    const Block *query = bind_block(outline, block, node_first(node_get(node, "subquery")));
    const Token *closer = query->span.last ? query->span.last + 1 : NULL;

    read_query(input, query);
    if (closer != NULL && closer->span < 0)
        input->span = span_with_brackets((Span){closer + closer->span, closer});
    input->is_crossed = query->is_correlated;
}

static void
read_alias(Input *input, const Node *alias)
{
    const Token *at = input->span.last ? input->span.last + 1 : NULL;

    if (alias == NULL)
        return;
    at = at ? at + token_is_word(*at, "AS") : NULL;
    input->name = node_text(alias, "aliasname");
    /* The rewrite names a subquery that has no name. */
    input->naming =
        at && token_is_name(*at) && names_may_match(token_key(*at).text, input->name) ? at : NULL;
    if (input->title == NULL && input->naming != NULL)
        input->title = input->name;
    rename_fields(input, node_get(alias, "colnames"));
}

static InputSet
add_input(Outline *outline, Block *block, const Node *node)
{
    Input *input = outline_keep(outline, g_new(Input, 1));

    if (block->inputs->len == MAX_INPUTS) {
        outline->steps_left = 0;
        return 0;
    }
    *input = (Input){block, (InputSet)1 << block->inputs->len, ""};
    if (g_str_equal(node->key, "RangeVar"))
        read_name(outline, input, node);
    else if (g_str_equal(node->key, "RangeSubselect"))
        read_subquery(outline, block, input, node);
    read_alias(input, node_get(node, "alias"));
    input->title = input->title ? input->title : "the subquery";
    input->is_crossed |= input->span.first != NULL && input->span.first[-1].kind != TOKEN_END &&
                         tokens_match(input->span.first - 2, "CROSS JOIN");
    block->has_unknown |= input->table == NULL && (!input->query || input->query->lacks_fields);
    g_ptr_array_add(block->inputs, input);
    return input->bit;
}

typedef struct {
    Site site;
    InputSet left;
    InputSet right;
    InputSet filtered;
} Join;

static void
join_by_name(const Join *join, const char *name)
{
    Expr *right = bind_named_column(join->site, join->right, name);
    Expr *left = right ? bind_named_column(join->site, join->left, name) : NULL;
    Expr *test;

    if (left == NULL)
        return;
    test = expr_new(join->site, EXPR_OPERATOR, "=");
    expr_add(test, left);
    expr_add(test, right);
    bind_conditions(join->site.block, test, join->filtered);
    g_ptr_array_add(join->site.block->merged, right);
}

static void
join_naturally(const Join *join, const Input *input)
{
    g_autoptr(GPtrArray) columns = bind_all_columns(join->site, input);

    FOR_EACH_POINTER (const Expr, column, columns)
        join_by_name(join, column->name);
}

static InputSet bind_source(Outline *outline, Block *block, const Node *item);

static InputSet
bind_join(Outline *outline, Block *block, const Node *node)
{
    const char kind = node_text(node, "jointype")[strlen("JOIN_")];
    const InputSet left = bind_source(outline, block, node_get(node, "larg"));
    const InputSet right = bind_source(outline, block, node_get(node, "rarg"));
    const InputSet optional = (strchr("LF", kind) ? right : 0) | (strchr("RF", kind) ? left : 0);
    const Join join = {{outline, block, CLAUSE_ON}, left, right, kind == 'I' ? left | right : 0};
    const Expr *test = bind_expr(join.site, node_get(node, "quals"));
    const gboolean is_always = test != NULL && test->inputs == 0 && test->span.first != NULL &&
                               token_is_word(test->span.first[-1], "ON");

    FOR_EACH_ITEM (Condition, earlier, block->conditions)
        earlier->filtered &= ~optional;
    FOR_EACH_POINTER (Input, input, block->inputs) {
        if ((input->bit & optional) != 0)
            input->outer_by = kind == 'L' ? "LEFT JOIN" : kind == 'R' ? "RIGHT JOIN" : "FULL JOIN";
        input->is_crossed |= (input->bit & right) != 0 && is_always;
        if ((input->bit & right) != 0 && node_get(node, "isNatural") != NULL)
            join_naturally(&join, input);
    }
    FOR_EACH_CHILD (name, node_get(node, "usingClause"))
        join_by_name(&join, node_string(name));
    bind_conditions(block, test, join.filtered);
    return left | right;
}

static InputSet
bind_source(Outline *outline, Block *block, const Node *item)
{
    const Node *node = node_first(item);

    return g_str_equal(node->key, "JoinExpr") ? bind_join(outline, block, node)
                                              : add_input(outline, block, node);
}

void
bind_from(Outline *outline, Block *block, const Node *from)
{
    FOR_EACH_CHILD (item, from)
        bind_source(outline, block, item);
}

/* NOLINTEND(misc-no-recursion) */
