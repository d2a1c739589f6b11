/* bind_expr.c: turn the tree's many kinds of expression into a few. */
#include "checks/bind.h"

#define AGGREGATES                                                                                 \
    "count sum avg min max group_concat string_agg any_value stddev* var_pop var_samp variance "   \
    "bit_and bit_or bit_xor"
#define STEPS_PER_EXPR 50

/* NOLINTBEGIN(misc-no-recursion): the tree's depth is limited. */

Expr *
expr_new(Site site, ExprKind kind, const char *name)
{
    Expr *expr = g_new(Expr, 1);

    *expr = (Expr){kind, name, .block = site.block, .clause = site.clause};
    g_ptr_array_add(site.outline->exprs, expr);
    outline_spend(site.outline, STEPS_PER_EXPR);
    return expr;
}

void
expr_add(Expr *parent, Expr *operand)
{
    if (operand == NULL)
        return;
    *(parent->last ? &parent->last->next : &parent->first) = operand;
    parent->last = operand;
    operand->parent = parent;
    parent->inputs |= operand->inputs;
    parent->has_aggregate |= operand->has_aggregate;
    parent->has_unknown |= operand->has_unknown;
}

static const char *
lower(Site site, const char *name)
{
    return outline_keep(site.outline, g_ascii_strdown(name ? name : "", -1));
}

/* Only the key of a node's kind starts with a capital. */
static gboolean
holds_expr(const Node *item)
{
    const Node *node = node_first(item);

    return node != NULL && g_ascii_isupper(*node->key) && !list_has("List String", node->key);
}

/* Adds every expression in @node, however it is nested. */
static void
add_operands(Site site, Expr *expr, const Node *node, gboolean is_condition)
{
    if (holds_expr(node)) {
        expr_add(expr, bind_expr(site, node));
        expr->last->is_condition = is_condition;
        return;
    }
    FOR_EACH_CHILD (child, node)
        add_operands(site, expr, child, is_condition);
}

static void
read_constant(Site site, Expr *expr, const Node *node)
{
    const Token *number = expr->token ? expr->token + token_is_symbol(*expr->token, '-') : NULL;

    if (node_get(node, "sval") != NULL) {
        const char *text = node_text(node_get(node, "sval"), "sval");

        expr->kind = EXPR_STRING;
        expr->name = text ? text : "";
        expr->is_quoted = expr->token != NULL && *expr->token->start == '"';
    } else if (node_get(node, "isnull") != NULL) {
        expr->kind = EXPR_NULL;
    } else if (number != NULL && number->kind == TOKEN_NUMBER) {
        expr->kind = EXPR_NUMBER;
        expr->name = outline_printf(site.outline, "%s%.*s", number > expr->token ? "-" : "",
                                    (int)(number->end - number->start), number->start);
    }
}

static void
read_operator(Site site, Expr *expr, const Node *node)
{
    static const struct {
        const char *kind;
        const char *symbol;
        const char *name;
    } NAMES[] = {
        {"AEXPR_IN", "=", "in"},         {"AEXPR_IN", "<>", "not in"},
        {"AEXPR_LIKE", "~~", "like"},    {"AEXPR_LIKE", "!~~", "not like"},
        {"AEXPR_ILIKE", "~~*", "ilike"}, {"AEXPR_BETWEEN", "BETWEEN", "between"},
        {"AEXPR_NULLIF", "=", "nullif"}, {"AEXPR_NOT_BETWEEN", "NOT BETWEEN", "not between"},
    };
    const char *kind = node_text(node, "kind");
    const char *symbol = node_name_part(node_get(node, "name"), 0);

    expr->name = g_str_equal(kind, "AEXPR_OP") ? symbol : "";
    for (size_t i = 0; i < G_N_ELEMENTS(NAMES) && *expr->name == '\0'; i++) {
        if (g_str_equal(kind, NAMES[i].kind) && g_str_equal(symbol, NAMES[i].symbol))
            expr->name = NAMES[i].name;
    }
    expr->kind = g_str_equal(expr->name, "nullif") ? EXPR_CALL : EXPR_OPERATOR;
    add_operands(site, expr, node_get(node, "lexpr"), FALSE);
    add_operands(site, expr, node_get(node, "rexpr"), FALSE);
}

static void
read_logic(Site site, Expr *expr, const Node *node)
{
    const char letter = *node_text(node, "boolop");

    expr->kind = EXPR_OPERATOR;
    expr->name = letter == 'A' ? "and" : letter == 'O' ? "or" : "not";
    add_operands(site, expr, node_get(node, "args"), FALSE);
}

static void
read_null_test(Site site, Expr *expr, const Node *node)
{
    expr->kind = EXPR_OPERATOR;
    expr->name =
        g_str_equal(node_text(node, "nulltesttype"), "IS_NULL") ? "is null" : "is not null";
    add_operands(site, expr, node_get(node, "arg"), FALSE);
}

static void
read_call(Site site, Expr *expr, const Node *node)
{
    const guint count = node_count(node_get(node, "args"));

    expr->kind = EXPR_CALL;
    expr->name = lower(site, node_name_part(node_get(node, "funcname"), 0));
    expr->is_distinct = node_get(node, "agg_distinct") != NULL;
    expr->is_window = node_get(node, "over") != NULL;
    /* With more arguments, SQLite's min and max compare them. */
    expr->is_aggregate = !expr->is_window && !(count > 1 && list_has("min max", expr->name)) &&
                         (list_matches(AGGREGATES, expr->name) ||
                          list_matches(site.outline->traits->other_aggregates, expr->name));
    expr->has_aggregate = expr->is_aggregate;
    site.block->is_aggregated |= expr->is_aggregate;
    add_operands(site, expr, node_get(node, "args"), FALSE);
    if (count > 1 && list_has("if iif", expr->name))
        expr->first->is_condition = TRUE;
    if (count > 1 && list_has("sumif avgif countif", expr->name))
        expr->last->is_condition = TRUE;
    add_operands(site, expr, node_get(node, "agg_filter"), TRUE);
    add_operands(site, expr, node_get(node, "agg_order"), TRUE);
    add_operands(site, expr, node_get(node, "over"), TRUE);
}

static void
read_coalesce(Site site, Expr *expr, const Node *node)
{
    expr->kind = EXPR_CALL;
    expr->name = "coalesce";
    add_operands(site, expr, node_get(node, "args"), FALSE);
}

static void
read_cast(Site site, Expr *expr, const Node *node)
{
    const Node *type = node_get(node, "typeName");
    const Token *written = span_token(site.outline, type);

    expr->kind = EXPR_CAST;
    expr->name = lower(site, node_name_part(node_get(type, "names"), 0));
    expr->span = (Span){written, written ? span_type_end(written) : NULL};
    add_operands(site, expr, node_get(node, "arg"), FALSE);
}

/* In CASE x WHEN 1, the condition becomes x = 1, with a copy of x. */
static void
read_case(Site site, Expr *expr, const Node *node)
{
    const Node *subject = node_get(node, "arg");
    const gboolean is_plain = node_get(subject, "ColumnRef") != NULL;

    expr->kind = EXPR_CASE;
    add_operands(site, expr, is_plain ? NULL : subject, TRUE);
    FOR_EACH_CHILD (item, node_get(node, "args")) {
        Expr *test = is_plain ? expr_new(site, EXPR_OPERATOR, "=") : expr;

        add_operands(site, test, is_plain ? subject : NULL, FALSE);
        add_operands(site, test, node_get(node_first(item), "expr"), !is_plain);
        if (is_plain) {
            test->is_condition = TRUE;
            expr_add(expr, test);
        }
        add_operands(site, expr, node_get(node_first(item), "result"), FALSE);
    }
    add_operands(site, expr, node_get(node, "defresult"), FALSE);
}

static void
read_subquery(Site site, Expr *expr, const Node *node)
{
    const char *type = node_text(node, "subLinkType");
    const char *symbol = node_name_part(node_get(node, "operName"), 0);

    expr->kind = EXPR_SUBQUERY;
    if (g_str_equal(type, "EXPR_SUBLINK"))
        expr->name = "value";
    else if (g_str_equal(type, "EXISTS_SUBLINK"))
        expr->name = "exists";
    else if (g_str_equal(type, "ANY_SUBLINK") && (symbol == NULL || g_str_equal(symbol, "=")))
        expr->name = "in";
    else
        expr->name =
            g_str_equal(type, "ALL_SUBLINK") && g_strcmp0(symbol, "<>") == 0 ? "not in" : "other";
    add_operands(site, expr, node_get(node, "testexpr"), FALSE);
    expr->query = bind_block(site.outline, site.block, node_first(node_get(node, "subselect")));
    expr->inputs |= expr->query->outer_inputs;
}

static void
read_column(Site site, Expr *expr, const Node *node)
{
    bind_column(site, expr, node_get(node, "fields"));
}

static void
read_other(Site site, Expr *expr, const Node *node)
{
    if (expr->token != NULL && token_is_name(*expr->token) && expr->token[1].span > 0)
        expr->kind = EXPR_CALL;
    FOR_EACH_CHILD (child, node)
        add_operands(site, expr, child, FALSE);
}

/* A key of a window's or an aggregate's own ORDER BY. */
static void
read_sort_key(Site site, Expr *expr, const Node *node)
{
    expr->kind = EXPR_OPERATOR;
    expr->name = "sort";
    add_operands(site, expr, node_get(node, "node"), FALSE);
}

static const struct {
    const char *key;
    void (*read)(Site site, Expr *expr, const Node *node);
} READERS[] = {
    {"ColumnRef", read_column}, {"A_Const", read_constant},      {"A_Expr", read_operator},
    {"FuncCall", read_call},    {"BoolExpr", read_logic},        {"NullTest", read_null_test},
    {"TypeCast", read_cast},    {"CoalesceExpr", read_coalesce}, {"CaseExpr", read_case},
    {"SubLink", read_subquery}, {"SortBy", read_sort_key},       {NULL, read_other},
};

/* The tree has NOT (x IN (…)) for x NOT IN (…). */
static Expr *
fold_negation(Expr *expr)
{
    Expr *inner = expr->first;

    if (expr->kind != EXPR_OPERATOR || !g_str_equal(expr->name, "not") ||
        inner->kind == EXPR_STRING || inner->kind == EXPR_COLUMN || !g_str_equal(inner->name, "in"))
        return expr;
    inner->name = "not in";
    inner->span = expr->span;
    inner->parent = NULL;
    *expr = (Expr){EXPR_OTHER, "", .block = expr->block};
    return inner;
}

Expr *
bind_expr(Site site, const Node *item)
{
    const Node *node = node_first(item);
    Expr *expr = node ? expr_new(site, EXPR_OTHER, "") : NULL;
    size_t i = 0;

    if (expr == NULL)
        return NULL;
    expr->token = span_token(site.outline, node);
    while (READERS[i].key != NULL && !g_str_equal(READERS[i].key, node->key))
        i++;
    READERS[i].read(site, expr, node);
    span_close_expr(expr);
    return fold_negation(expr);
}

/* NOLINTEND(misc-no-recursion) */
