/* inspect.c: tell from the engine's own tree whether text is one statement that only reads. */
#include "guard/trial.h"

static const struct {
    const char *key;
    const char *verb;
} WRITES[] = {{"InsertStmt", "INSERT"},
              {"UpdateStmt", "UPDATE"},
              {"DeleteStmt", "DELETE"},
              {"MergeStmt", "MERGE"},
              {"intoClause", "SELECT INTO"}};

static gboolean
inspect_explain(const Tree *tree, const Node *explain, GError **error)
{
    FOR_EACH_CHILD (option, node_get(explain, "options")) {
        if (g_strcmp0(node_text(node_first(option), "defname"), "analyze") == 0)
            return fail(error, ERROR_REFUSED, "Use EXPLAIN alone.",
                        "cannot run EXPLAIN ANALYZE, which executes its statement");
    }
    return node_get(node_get(explain, "query"), "SelectStmt") != NULL ||
           refuse_statement(tree->tokens, "EXPLAIN on anything but a query", error);
}

gboolean
inspect_tree(const Tree *tree, GError **error)
{
    const guint count = node_count(tree->statements);
    const Node *statement = node_first(node_get(node_first(tree->statements), "stmt"));

    if (count != 1)
        return refuse_statement(tree->tokens,
                                count ? "more than one statement" : "text that holds no statement",
                                error);
    for (size_t i = 0; i < G_N_ELEMENTS(WRITES); i++) {
        if (node_find(tree->root, WRITES[i].key) != NULL)
            return fail(error, ERROR_REFUSED_WRITE, READ_ONLY_HINT,
                        "cannot run %s on a read-only connection", WRITES[i].verb);
    }
    if (node_find(statement, "lockingClause") != NULL)
        return fail(error, ERROR_REFUSED, "Remove FOR UPDATE or FOR SHARE.",
                    "cannot run a statement that locks rows");
    if (g_str_equal(statement->key, "ExplainStmt"))
        return inspect_explain(tree, statement, error);
    return g_str_equal(statement->key, "SelectStmt") ||
           g_str_equal(statement->key, "VariableShowStmt") ||
           refuse_statement(tree->tokens, NULL, error);
}
