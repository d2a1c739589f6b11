#include "db/mysql/plan_text.h"

#include "sql/lexer.h"

#include <math.h>

#define AGGREGATES                                                                                 \
    "COUNT SUM AVG MIN MAX GROUP_CONCAT JSON_ARRAYAGG JSON_OBJECTAGG STD STDDEV STDDEV_POP "       \
    "STDDEV_SAMP VARIANCE VAR_POP VAR_SAMP BIT_AND BIT_OR BIT_XOR"
#define SELECT_MARK "/* select#"

static gboolean
starts_grouping(Token token, Token next)
{
    return token_is_word(token, "GROUP") ||
           (token_is_one_of(token, AGGREGATES) && token_is_symbol(next, '('));
}

/* The n of LIMIT n, or the sum of LIMIT m, n and of LIMIT n OFFSET m. */
static double
read_limit(const Dialect *dialect, Token limit)
{
    const Token first = lex_code(dialect, limit.end);
    const Token second = lex_code(dialect, lex_code(dialect, first.end).end);

    return first.kind == TOKEN_NUMBER
               ? g_ascii_strtod(first.start, NULL) + g_ascii_strtod(second.start, NULL)
               : INFINITY;
}

Clues
my_read_clues(const Dialect *dialect, const char *sql)
{
    Clues clues = {INFINITY};
    gboolean needs_all = FALSE;
    int open_subqueries = 0; /* with the brackets inside them */
    Token next;

    for (Token token = lex_code(dialect, sql); token.kind != TOKEN_END; token = next) {
        next = lex_code(dialect, token.end);
        clues.has_lookup |= (token_is_symbol(token, '=') || token_is_word(token, "LIKE")) &&
                            (next.kind == TOKEN_STRING || next.kind == TOKEN_NUMBER);
        clues.has_test |= token_is_one_of(token, "IN EXISTS") &&
                          token_is_word(lex_code(dialect, next.end), "SELECT");
        if (open_subqueries > 0)
            open_subqueries += token_is_symbol(token, '(') - token_is_symbol(token, ')');
        else if (token_is_symbol(token, '(') && token_is_one_of(next, "SELECT WITH"))
            open_subqueries = 1;
        else if (token_is_word(token, "LIMIT"))
            clues.outer_limit = read_limit(dialect, token);
        else
            needs_all |= token_is_word(token, "OVER") || starts_grouping(token, next);
    }
    if (needs_all)
        clues.outer_limit = INFINITY;
    return clues;
}

GArray *
my_find_plain_selects(const Dialect *dialect, const char *rewritten, guint number)
{
    g_autofree char *mark = g_strdup_printf(SELECT_MARK "%u */", number);
    const char *start = strstr(rewritten, mark);
    GArray *numbers = g_array_new(FALSE, FALSE, sizeof(guint));
    Token token = lex_token(dialect, start ? start : "");

    for (int depth = 0; token.kind != TOKEN_END && depth >= 0;) {
        const Token next = lex_token(dialect, token.end);

        if (starts_grouping(token, next) || token_is_one_of(token, "DISTINCT EXCEPT INTERSECT") ||
            (token_is_word(token, "UNION") && !token_is_word(next, "ALL")))
            return g_array_set_size(numbers, 0);
        if (depth == 0 && g_str_has_prefix(token.start, SELECT_MARK)) {
            number = (guint)g_ascii_strtoull(token.start + strlen(SELECT_MARK), NULL, 10);
            g_array_append_val(numbers, number);
        }
        depth += token_is_symbol(token, '(') - token_is_symbol(token, ')');
        token = next;
    }
    return numbers;
}
