/* notes.c: what the model is told with one question, and with no other: stored values, verified
 * examples, and the filters that a follow-up inherits. */
#include "agent/run.h"
#include "base/text.h"
#include "catalog/layout.h"
#include "sql/tokens.h"

#define MAX_EXAMPLES 3

static void
favour(Run *run, const Table *table)
{
    if (table != NULL && !g_ptr_array_find(run->favoured, table, NULL))
        g_ptr_array_add(run->favoured, (void *)table);
}

static void
favour_tables_of(Run *run, const Tokens *tokens)
{
    for (guint i = 0; tokens != NULL && i < tokens->count; i++) {
        const Token *at = tokens->first + i;
        g_autofree char *name = NULL;

        if (!at->starts_source || !token_is_name(*at))
            continue;
        name = token_name(tokens_match(at, "? . ?") ? at[2] : *at);
        favour(run, schema_find_table(run->schema, name));
    }
}

static void
note_values(Run *run)
{
    GArray *matches = executor_match_values(run->askdb->executor, run->schema, run->question);

    run->values = matches;
    if (matches->len > 0)
        g_string_append(run->notes, "Stored values that the question may mean:\n");
    for (guint i = 0; i < matches->len; i++) {
        const ValueMatch *match = &g_array_index(matches, ValueMatch, i);

        append_table_name(run->notes, run->dialect, match->table);
        sql_append_name(g_string_append_c(run->notes, '.'), run->dialect, match->column->name);
        sql_append_string(g_string_append(run->notes, " = "), run->dialect, match->value);
        g_string_append_c(run->notes, '\n');
        favour(run, match->table);
    }
}

/* One that the guard refuses would show the model what it may not read. */
static void
note_examples(Run *run)
{
    g_autoptr(GPtrArray) examples =
        knowledge_find_examples(run->knowledge, run->question, MAX_EXAMPLES);

    for (guint i = 0; i < examples->len; i++) {
        const VerifiedQuery *example = examples->pdata[i];
        g_autofree char *sql = g_strchomp(g_strdup(example->sql));
        g_autoptr(Tokens) tokens = NULL;

        if (!executor_check(run->askdb->executor, sql, run->caller->cancel, NULL))
            continue;
        g_string_append_printf(run->notes, "A verified query for another question, \"%s\":\n%s\n",
                               example->question, sql);
        tokens = tokens_read(run->dialect, sql, NULL);
        favour_tables_of(run, tokens);
    }
}

static gboolean
ends_condition(Token token)
{
    return token.kind == TOKEN_END || token_is_symbol(token, ')') || token_is_symbol(token, ';') ||
           token_is_one_of(token, "GROUP HAVING WINDOW ORDER LIMIT FETCH UNION EXCEPT INTERSECT");
}

static void
note_filters(Run *run, const Tokens *tokens)
{
    for (guint i = 0; tokens != NULL && i < tokens->count; i++) {
        const Token *first = tokens->first + i + 1;
        const Token *end = first;

        /* After a bracket, it belongs to an aggregate's FILTER. */
        if (!token_is_word(first[-1], "WHERE") || token_is_symbol(first[-2], '('))
            continue;
        while (!ends_condition(*end))
            end += MAX(end->span, 0) + 1;
        if (end > first)
            g_string_append_printf(run->notes,
                                   "Active filter, unless this question changes it: %.*s\n",
                                   (int)(end[-1].end - first->start), first->start);
        i = (guint)(end - tokens->first);
    }
}

static const char *
last_sql(const AskdbConversation *conversation)
{
    const char *sql = NULL;

    for (guint i = conversation->turns->len; sql == NULL && i-- > 0;)
        sql = memory_last_sql(((const Turn *)conversation->turns->pdata[i])->memory);
    return sql;
}

void
run_write_notes(Run *run)
{
    const char *earlier_sql = last_sql(run->conversation);
    g_autoptr(Tokens) earlier = earlier_sql ? tokens_read(run->dialect, earlier_sql, NULL) : NULL;

    for (guint i = 0; i < run->metrics->len; i++) {
        for (char **name = ((const Metric *)run->metrics->pdata[i])->tables; name && *name; name++)
            favour(run, schema_find_table(run->schema, *name));
    }
    note_values(run);
    note_examples(run);
    favour_tables_of(run, earlier);
    if (run->is_follow_up)
        note_filters(run, earlier);
    if (run->remarks->len > 0)
        g_string_append_printf(run->notes, "Asked what was meant, the user added: %s\n",
                               run->remarks->str);
    if (run->notes->len > 0)
        g_string_append_c(run->notes, '\n');
}
