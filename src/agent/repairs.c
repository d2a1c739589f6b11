/* repairs.c: tell the repair of a doubted result from a further step, and from another question. */
#include "agent/run.h"
#include "catalog/words.h"
#include "sql/tokens.h"

/* The share of a statement's names that its repair keeps. */
#define MIN_LIKENESS 0.5

static GHashTable *
collect(const Run *run, const char *sql, gboolean wants_strings)
{
    GHashTable *found = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);

    for (Token token = lex_code(run->dialect, sql); token.kind != TOKEN_END;
         token = lex_code(run->dialect, token.end)) {
        if (wants_strings ? token.kind == TOKEN_STRING : token_is_name(token)) {
            char *text = token_name(token);

            g_hash_table_insert(found, words_fold(text), text);
        }
    }
    return found;
}

/* The names, or the strings, that @sql has and @other lacks. */
static GPtrArray *
lacking_in(const Run *run, const char *sql, const char *other, gboolean wants_strings, guint *count)
{
    g_autoptr(GHashTable) own = collect(run, sql, wants_strings);
    g_autoptr(GHashTable) others = collect(run, other, wants_strings);
    GPtrArray *lacking = g_ptr_array_new_with_free_func(g_free);
    GHashTableIter iterator;
    void *key;
    void *text;

    for (g_hash_table_iter_init(&iterator, own); g_hash_table_iter_next(&iterator, &key, &text);) {
        if (!g_hash_table_contains(others, key))
            g_ptr_array_add(lacking, g_strdup(text));
    }
    if (count != NULL)
        *count = g_hash_table_size(own);
    return lacking;
}

static gboolean
question_names_any(const Run *run, const GPtrArray *values)
{
    g_autofree char *question = words_fold(run->question);

    for (guint i = 0; i < values->len; i++) {
        g_autofree char *value = words_fold(values->pdata[i]);

        if (strlen(value) > 1 && strstr(question, value) != NULL)
            return TRUE;
    }
    return FALSE;
}

/* The same statement for another value of the question is the other side of a comparison. */
static gboolean
is_other_side(const Run *run, const AskdbQuery *doubted, const AskdbQuery *result)
{
    g_autoptr(GPtrArray) lost = lacking_in(run, doubted->sql, result->sql, TRUE, NULL);
    g_autoptr(GPtrArray) gained = lacking_in(run, result->sql, doubted->sql, TRUE, NULL);

    return run->tools != NULL && run_report_type(run) == REPORT_COMPARISON &&
           question_names_any(run, lost) && question_names_any(run, gained);
}

static gboolean
has_warning(const AskdbQuery *result, const char *code)
{
    for (size_t i = 0; askdb_query_warning_code(result, i) != NULL; i++) {
        if (g_str_equal(askdb_query_warning_code(result, i), code))
            return TRUE;
    }
    return FALSE;
}

static gboolean
reads_table(const Tokens *tokens, const char *name)
{
    for (const Token *at = tokens->first; at < tokens->first + tokens->count; at++) {
        g_autofree char *own = at->starts_source && token_is_name(*at)
                                   ? token_name(tokens_match(at, "? . ?") ? at[2] : *at)
                                   : NULL;

        if (own != NULL && g_ascii_strcasecmp(own, name) == 0)
            return TRUE;
    }
    return FALSE;
}

static gboolean
calls_function(const Tokens *tokens, const char *name)
{
    for (const Token *at = tokens->first; at < tokens->first + tokens->count; at++) {
        if (token_is_word(*at, name) && token_is_symbol(at[1], '('))
            return TRUE;
    }
    return FALSE;
}

/* A repair that drops a join keeps few names, but works out the same thing from one of the tables.
 */
static gboolean
is_rewrite(const Run *run, const AskdbQuery *doubted, const AskdbQuery *result)
{
    static const char *const AGGREGATES[] = {"SUM", "AVG", "COUNT", "MIN", "MAX"};
    g_autoptr(Tokens) old = tokens_read(run->dialect, doubted->sql, NULL);
    g_autoptr(Tokens) new = tokens_read(run->dialect, result->sql, NULL);
    g_autoptr(GHashTable) names = collect(run, result->sql, FALSE);
    gboolean aggregates = FALSE;
    GHashTableIter iterator;
    void *name;

    if (old == NULL || new == NULL || doubted->columns->len != result->columns->len ||
        has_warning(doubted, "unknown_value"))
        return FALSE;
    for (size_t i = 0; i < G_N_ELEMENTS(AGGREGATES); i++)
        aggregates |= calls_function(old, AGGREGATES[i]) && calls_function(new, AGGREGATES[i]);
    for (g_hash_table_iter_init(&iterator, names);
         aggregates && g_hash_table_iter_next(&iterator, NULL, &name);) {
        if (reads_table(old, name) && reads_table(new, name))
            return TRUE;
    }
    return FALSE;
}

AskdbQuery *
run_find_replaced(const Run *run, const AskdbQuery *result)
{
    AskdbQuery *best = NULL;
    double best_likeness = run->tools ? MIN_LIKENESS : 0;

    for (guint i = 0; i < run->seen_doubts; i++) {
        AskdbQuery *doubted = run->doubted->pdata[i];
        guint names;
        g_autoptr(GPtrArray) lost = lacking_in(run, doubted->sql, result->sql, FALSE, &names);
        const double least = is_rewrite(run, doubted, result) ? MIN_LIKENESS : 0;
        const double likeness = MAX(1 - (double)lost->len / MAX(names, 1), least);

        if (likeness >= best_likeness && !is_other_side(run, doubted, result)) {
            best = doubted;
            best_likeness = likeness;
        }
    }
    return best;
}

gboolean
run_asks_for_lost_value(const Run *run, const AskdbQuery *doubted, const AskdbQuery *repair)
{
    g_autoptr(GPtrArray) lost = lacking_in(run, doubted->sql, repair->sql, TRUE, NULL);

    return question_names_any(run, lost);
}

gboolean
run_keeps_filters(const Run *run, const AskdbQuery *doubted, const AskdbQuery *repair)
{
    g_autoptr(GPtrArray) lost = lacking_in(run, doubted->sql, repair->sql, TRUE, NULL);
    g_autoptr(GPtrArray) gained = lacking_in(run, repair->sql, doubted->sql, TRUE, NULL);
    g_autofree char *old = NULL;
    g_autofree char *new = NULL;

    if (!has_warning(doubted, "unknown_value") || lost->len == 0)
        return TRUE;
    if (gained->len == 0)
        return FALSE;
    g_ptr_array_add(lost, NULL);
    g_ptr_array_add(gained, NULL);
    old = g_strjoinv("', '", (char **)lost->pdata);
    new = g_strjoinv("', '", (char **)gained->pdata);
    g_ptr_array_add(run->answer->assumptions,
                    g_strdup_printf(has_unspaced(run->question)
                                        ? "数据中没有 '%s'，已改用 '%s'。"
                                        : "No row holds '%s', so '%s' was used instead.",
                                    old, new));
    return TRUE;
}
