#include "query/hints.h"

#include "base/error.h"
#include "catalog/layout.h"
#include "catalog/nearest.h"
#include "sql/equivalents.h"
#include "sql/lexer.h"

#define MAX_TOKENS_READ 4000
#define MAX_LISTED_COLUMNS 30
#define MAX_LISTED_TABLES 4
#define MAX_LISTED_LABELS 30

typedef struct {
    const Schema *schema;
    const Dialect *dialect;
    GPtrArray *tables;  /* those that the statement names */
    GPtrArray *aliases; /* what it calls each */
    GString *text;
} Hint;

/* Scopes are not told apart: a hint can afford to be wrong where a guard cannot. */
static void
find_tables(Hint *hint, const char *sql)
{
    Token before = {TOKEN_END, sql, sql};
    Token token = lex_code(hint->dialect, sql);

    for (int count = 0; token.kind != TOKEN_END && count < MAX_TOKENS_READ; count++) {
        const Token next = lex_code(hint->dialect, token.end);
        const gboolean is_source =
            token_is_name(token) && !token_is_symbol(next, '.') &&
            (token_is_word(before, "FROM") || token_is_word(before, "JOIN") ||
             token_is_symbol(before, ',') || token_is_symbol(before, '.'));
        g_autofree char *name = is_source ? token_name(token) : NULL;
        const Table *table = name ? schema_find_table(hint->schema, name) : NULL;

        if (table != NULL) {
            const Token alias =
                token_is_word(next, "AS") ? lex_code(hint->dialect, next.end) : next;
            const gboolean is_alias =
                token_is_name(alias) &&
                !hint->dialect->is_keyword(alias.start, (size_t)(alias.end - alias.start));

            g_ptr_array_add(hint->tables, (Table *)table);
            g_ptr_array_add(hint->aliases, is_alias ? token_name(alias) : g_strdup(table->name));
        }
        before = token;
        token = next;
    }
}

static const char *
alias_of(const Hint *hint, const Table *table)
{
    guint index = 0;

    return g_ptr_array_find(hint->tables, table, &index) ? hint->aliases->pdata[index]
                                                         : table->name;
}

static void
append_column(Hint *hint, const Table *table, const char *column)
{
    sql_append_name(hint->text, hint->dialect, alias_of(hint, table));
    sql_append_name(g_string_append_c(hint->text, '.'), hint->dialect, column);
}

/* Writes the JOIN of @joined, if a key of @from points at @to. */
static gboolean
append_join(Hint *hint, const Table *joined, const Table *from, const Table *to)
{
    for (guint i = 0; i < from->foreign_keys->len; i++) {
        const ForeignKey *key = from->foreign_keys->pdata[i];

        if (g_ascii_strcasecmp(key->target, to->name) != 0 || table_hides_any(from, key->columns) ||
            table_hides_any(to, key->target_columns))
            continue;
        append_table_name(g_string_append(hint->text, " (needs JOIN "), hint->dialect, joined);
        for (guint j = 0; j < key->columns->len; j++) {
            g_string_append(hint->text, j == 0 ? " ON " : " AND ");
            append_column(hint, from, key->columns->pdata[j]);
            g_string_append(hint->text, " = ");
            append_column(hint, to, key->target_columns->pdata[j]);
        }
        g_string_append_c(hint->text, ')');
        return TRUE;
    }
    return FALSE;
}

static void
append_reachable_column(Hint *hint, const Table *table, const Column *column)
{
    append_column(hint, table, column->name);
    if (g_ptr_array_find(hint->tables, table, NULL))
        return;
    for (guint i = 0; i < hint->tables->len; i++) {
        const Table *used = hint->tables->pdata[i];

        if (append_join(hint, table, used, table) || append_join(hint, table, table, used))
            return;
    }
    g_string_append(hint->text, " (needs a JOIN)");
}

static void
append_columns_of(Hint *hint, const Table *table)
{
    guint count = 0;

    append_table_name(g_string_append(hint->text, " Table "), hint->dialect, table);
    for (guint i = 0; i < table->columns->len; i++) {
        const Column *column = table->columns->pdata[i];

        if (column->hidden_source == NULL && count++ < MAX_LISTED_COLUMNS)
            sql_append_name(g_string_append(hint->text, count == 1 ? " has: " : ", "),
                            hint->dialect, column->name);
    }
    g_string_append(hint->text, count > MAX_LISTED_COLUMNS ? " and more." : ".");
}

/* The tables that "alias.column", or a lone "column", was sought in. */
static void
append_sought_tables(Hint *hint, const char *name, const char *bare)
{
    g_autofree char *qualifier = bare > name ? g_strndup(name, (gsize)(bare - name - 1)) : NULL;

    for (guint i = 0; i < MIN(hint->tables->len, MAX_LISTED_TABLES); i++) {
        if (qualifier == NULL || g_ascii_strcasecmp(hint->aliases->pdata[i], qualifier) == 0)
            append_columns_of(hint, hint->tables->pdata[i]);
    }
}

static void
explain_unknown_column(Hint *hint, const char *name, const char *bare)
{
    const Nearest nearest = nearest_columns(hint->schema, bare, hint->tables);

    /* Far misses beside a near one only mislead. */
    for (size_t i = 0;
         i < nearest.count && nearest.best[i].distance <= nearest.best[0].distance + 1; i++) {
        g_string_append(hint->text, i == 0 ? "Did you mean " : " or ");
        append_reachable_column(hint, nearest.best[i].table, nearest.best[i].column);
    }
    g_string_append(hint->text, nearest.count > 0 ? "?" : "Every column is hidden.");
    append_sought_tables(hint, name, bare);
}

static void
explain_unknown_table(Hint *hint, const char *bare)
{
    const Nearest nearest = nearest_tables(hint->schema, bare);

    for (size_t i = 0; i < nearest.count; i++) {
        g_string_append(hint->text, i == 0 ? "The nearest real tables are " : ", ");
        append_table_name(hint->text, hint->dialect, nearest.best[i].table);
    }
    g_string_append_c(hint->text, '.');
    append_columns_of(hint, nearest.best[0].table);
}

static void
explain_ambiguous_column(Hint *hint, const char *bare)
{
    const char *lead = ": ";

    g_string_append(hint->text, "Say which table is meant");
    for (guint i = 0; i < hint->tables->len; i++) {
        const Column *column = table_find_column(hint->tables->pdata[i], bare);

        if (column != NULL) {
            sql_append_name(g_string_append(hint->text, lead), hint->dialect,
                            hint->aliases->pdata[i]);
            sql_append_name(g_string_append_c(hint->text, '.'), hint->dialect, column->name);
            lead = " or ";
        }
    }
    g_string_append_c(hint->text, '.');
}

static void
append_labels(Hint *hint, const Table *table, const Column *column)
{
    const GPtrArray *labels = column->enum_values;

    append_column(hint, table, column->name);
    for (guint i = 0; i < MIN(labels->len, MAX_LISTED_LABELS); i++)
        sql_append_string(g_string_append(hint->text, i == 0 ? " is one of " : ", "), hint->dialect,
                          labels->pdata[i]);
    g_string_append(hint->text, labels->len > MAX_LISTED_LABELS ? " and more." : ".");
}

/* A label that an enum lacks is an error in some engines, which then name only the type. */
static gboolean
explain_unknown_label(Hint *hint, const char *message)
{
    for (guint i = 0; i < hint->tables->len; i++) {
        const Table *table = hint->tables->pdata[i];

        for (guint j = 0; j < table->columns->len; j++) {
            const Column *column = table->columns->pdata[j];
            g_autofree char *naming = column->enum_values->len > 0 && !column->hidden_source
                                          ? g_strconcat("enum ", column->type, ":", NULL)
                                          : NULL;

            if (naming != NULL && strstr(message, naming) != NULL) {
                append_labels(hint, table, column);
                return TRUE;
            }
        }
    }
    return FALSE;
}

void
hint_for_fault(GError **error, const Schema *schema, const Dialect *dialect, const char *sql)
{
    g_autoptr(GPtrArray) tables = g_ptr_array_new();
    g_autoptr(GPtrArray) aliases = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GString) text = g_string_new(NULL);
    Hint hint = {schema, dialect, tables, aliases, text};
    const char *name = NULL;
    const QueryFault fault = error_fault(*error, &name);
    const char *dot = name ? strrchr(name, '.') : NULL;
    const char *bare = dot ? dot + 1 : name;
    g_autofree char *equivalents = sql_suggest_equivalents(dialect, sql);

    /* EXTRACT(YEAR, x) is reported as an unknown column. */
    if (*equivalents != '\0' &&
        (fault == FAULT_SYNTAX || fault == FAULT_UNKNOWN_FUNCTION ||
         (fault == FAULT_UNKNOWN_COLUMN && strstr(equivalents, "EXTRACT") != NULL))) {
        error_set_hint(error, "%s", equivalents);
        return;
    }
    if (schema->tables->len == 0 && bare != NULL) {
        error_set_hint(
            error, "The database has no tables that may be read. Check that it is the right one.");
        return;
    }
    find_tables(&hint, sql);
    switch (fault) {
    case FAULT_UNKNOWN_TABLE:
        explain_unknown_table(&hint, bare);
        break;
    case FAULT_UNKNOWN_COLUMN:
        explain_unknown_column(&hint, name, bare);
        break;
    case FAULT_AMBIGUOUS_COLUMN:
        explain_ambiguous_column(&hint, bare);
        break;
    case FAULT_UNKNOWN_FUNCTION:
        g_string_printf(text, "Use a function that %s has. %s", dialect->name, dialect->idioms);
        break;
    case FAULT_SYNTAX:
        g_string_printf(text, "Use %s's syntax, and put names with spaces in %s. %s", dialect->name,
                        dialect->syntax->name_quote == '"' ? "double quotes" : "backticks",
                        dialect->idioms);
        if (dialect->rules->has_own_tree)
            g_string_append(text, " askdb may not know a form that is newer than version 15.");
        break;
    case FAULT_AGGREGATE:
        g_string_assign(text, "Filter on an aggregate in HAVING, after GROUP BY. To aggregate an "
                              "aggregate, or filter on a window function, use a subquery.");
        break;
    case FAULT_TYPE:
        if (!explain_unknown_label(&hint, (*error)->message))
            return;
        break;
    case FAULT_OTHER:
        return;
    }
    error_set_hint(error, "%s", text->str);
}
