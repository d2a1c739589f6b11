/* spans.c: which tokens a part of the tree covers. The tree says only where each part starts.
 *
 * A span that is wrong makes a probe fail to parse, which costs one check. */
#include "checks/bind.h"

#define SET_WORDS "UNION INTERSECT EXCEPT"
#define TAIL_WORDS "LIMIT OFFSET FETCH"
/* As in NOT IN ( and <> ALL (. */
#define MAX_TOKENS_BEFORE_SUBQUERY 3

const Token *
span_token(const Outline *outline, const Node *node)
{
    const char *location = node_text(node, "location");
    const Token *first = outline->tokens->first;
    guint low = 0;
    guint high = outline->tokens->count;
    const char *at;

    if (location == NULL || *location == '-')
        return NULL;
    if (outline->tree->offsets != NULL)
        return tree_token(outline->tree, node);
    at = outline->tokens->sql + g_ascii_strtoll(location, NULL, 10);
    while (low + 1 < high) {
        const guint middle = (low + high) / 2;

        *(first[middle].start <= at ? &low : &high) = middle;
    }
    return first + low;
}

const Token *
span_name_end(const Token *first)
{
    while (token_is_symbol(first[1], '.') && first[2].kind != TOKEN_END)
        first += 2;
    return first;
}

Span
span_with_brackets(Span span)
{
    while (span.first != NULL && token_is_symbol(span.first[-1], '(') &&
           span.first - 1 + span.first[-1].span == span.last + 1)
        span = (Span){span.first - 1, span.last + 1};
    return span;
}

const Token *
span_type_end(const Token *first)
{
    const Token *last = span_name_end(first);

    while (last[1].span > 0 || token_is_one_of(last[1], "PRECISION VARYING WITH WITHOUT TIME ZONE"))
        last += 1 + last[1].span;
    return last;
}

static const Token *
call_end(const Token *name)
{
    const Token *last = span_name_end(name);

    for (;;) {
        if (last[1].span > 0)
            last += 1 + last[1].span;
        else if (tokens_match(last + 1, "OVER ?") || tokens_match(last + 1, "WITHIN GROUP"))
            last += 2;
        else if (tokens_match(last + 1, "OVER (") || tokens_match(last + 1, "FILTER ("))
            last++;
        else
            return last;
    }
}

/* The last token that belongs to @expr itself, given that its operands end at @last. */
static const Token *
own_end(const Expr *expr, const Token *last)
{
    const Token *at = expr->token;

    if (expr->kind == EXPR_COLUMN)
        return span_name_end(at);
    if (expr->kind == EXPR_CALL || token_is_word(*at, "CAST"))
        return call_end(at);
    if (expr->kind == EXPR_CASE)
        return last + token_is_word(last[1], "END");
    if (expr->kind == EXPR_NUMBER)
        return at + token_is_symbol(*at, '-');
    if (token_is_word(*at, "COLLATE"))
        return at + 1;
    if (token_is_word(*at, "IS") && at == last)
        return at + 1 + token_is_word(at[1], "NOT");
    if (expr->kind != EXPR_SUBQUERY && !token_is_one_of(*at, "IN ARRAY ROW") &&
        !tokens_match(at, "NOT IN"))
        return at + MAX(at->span, 0);
    for (int i = 0; i <= MAX_TOKENS_BEFORE_SUBQUERY; i++) {
        if (at[i].span > 0)
            return at + i + at[i].span;
    }
    return at;
}

static void
widen(Span *span, Span part)
{
    if (part.first == NULL)
        return;
    span->first = span->first && span->first < part.first ? span->first : part.first;
    span->last = span->last && span->last > part.last ? span->last : part.last;
}

void
span_close_expr(Expr *expr)
{
    widen(&expr->span, (Span){expr->token, expr->token});
    FOR_EACH_OPERAND (operand, expr)
        widen(&expr->span, operand->span);
    if (expr->token != NULL)
        widen(&expr->span, (Span){expr->token, own_end(expr, expr->span.last)});
    expr->span = span_with_brackets(expr->span);
}

static gboolean
starts_tail(const Token *at)
{
    return tokens_match(at, "ORDER BY") || token_is_one_of(*at, TAIL_WORDS);
}

static gboolean
ends_level(const Token *at)
{
    return at->kind == TOKEN_END || at->span < 0 || token_is_symbol(*at, ';');
}

static gboolean
starts_clause(const Token *at)
{
    return token_is_one_of(*at, "WHERE HAVING WINDOW") || tokens_match(at, "GROUP BY") ||
           starts_tail(at);
}

void
span_find_clauses(Block *block, const Token *in_list, gboolean has_tail)
{
    const Token *at = in_list;
    const Token *first_clause = NULL;

    while (at->kind != TOKEN_END && !token_is_word(*at, "SELECT"))
        at += MIN(at[-1].span, 0) - 1;
    if (at->kind == TOKEN_END)
        return;
    block->span.first = at;
    for (at++; !ends_level(at); at += at->span + 1) {
        if (at->kind != TOKEN_WORD || token_is_field(at))
            continue;
        if (token_is_one_of(*at, SET_WORDS) || (!has_tail && starts_tail(at)))
            break;
        if (block->from.first == NULL && token_is_word(*at, "FROM") && at[1].starts_source)
            block->from.first = at + 1;
        else if (first_clause == NULL && starts_clause(at))
            first_clause = at;
    }
    block->span.last = at - 1;
    block->from.last = first_clause ? first_clause - 1 : at - 1;
    block->list_last = block->from.first ? block->from.first - 2 : block->from.last;
}

void
span_join_arms(Block *block, gboolean has_tail)
{
    const Span left = span_with_brackets(block->arms[0]->span);
    const Token *last = span_with_brackets(block->arms[1]->span).last;

    if (left.first == NULL || last == NULL)
        return;
    while (has_tail && !ends_level(last + 1))
        last += 1 + last[1].span;
    block->span = (Span){left.first, last};
}
