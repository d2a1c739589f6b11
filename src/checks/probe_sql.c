/* probe_sql.c: a probe quotes the statement's own text, so that it means the same to the engine. */
#include "checks/checker.h"

#include "catalog/layout.h"

typedef struct {
    Span span;
    const char *text;
    gboolean keeps_span;
} Edit;

void
edits_init(Checker *checker)
{
    checker->edits = g_array_new(FALSE, FALSE, sizeof(Edit));
}

void
edit_replace(Checker *checker, Span span, const char *text)
{
    g_array_append_vals(checker->edits, &(Edit){span, text}, 1);
}

void
edit_append(Checker *checker, const Token *token, const char *text)
{
    g_array_append_vals(checker->edits, &(Edit){{token, token}, text, TRUE}, 1);
}

static const Edit *
find_replacement(const Checker *checker, const Token *at, const Token *last)
{
    FOR_EACH_ITEM (const Edit, edit, checker->edits) {
        if (!edit->keeps_span && edit->span.first == at && edit->span.last <= last)
            return edit;
    }
    return NULL;
}

static void
append_span(const Checker *checker, GString *sql, Span span)
{
    for (const Token *at = span.first; at != NULL && at <= span.last; at++) {
        const Edit *replacement = find_replacement(checker, at, span.last);

        if (at > span.first && (at[-1].end < at->start || replacement != NULL))
            g_string_append_c(sql, ' ');
        if (replacement != NULL) {
            g_string_append_c(g_string_append(sql, replacement->text), ' ');
            at = replacement->span.last;
        } else {
            g_string_append_len(sql, at->start, at->end - at->start);
        }
        FOR_EACH_ITEM (const Edit, edit, checker->edits) {
            if (edit->keeps_span && edit->span.first == at)
                g_string_append_c(g_string_append(sql, edit->text), ' ');
        }
    }
}

static const char *
keep(Checker *checker, GString *sql)
{
    outline_spend(checker->outline, (guint)sql->len);
    return outline_keep(checker->outline, g_string_free(sql, FALSE));
}

const char *
sql_of_span(Checker *checker, Span span)
{
    GString *sql = g_string_new(NULL);

    append_span(checker, sql, span);
    return keep(checker, sql);
}

/* NOLINTBEGIN(misc-no-recursion): the tree's depth is limited. */

static void
replace_aliases(Checker *checker, const Expr *expr)
{
    FOR_EACH_OPERAND (operand, expr) {
        if (operand->kind == EXPR_ALIAS && outline_spend(checker->outline, checker->edits->len))
            edit_replace(checker, operand->span,
                         outline_printf(checker->outline, "(%s)", sql_of(checker, operand)));
        replace_aliases(checker, operand);
    }
}

const char *
sql_of(Checker *checker, const Expr *expr)
{
    g_autoptr(GArray) edits = g_steal_pointer(&checker->edits);
    const char *sql;

    /* What follows a list's last token is no part of its last field. */
    edits_init(checker);
    FOR_EACH_ITEM (const Edit, edit, edits) {
        if (!edit->keeps_span)
            g_array_append_vals(checker->edits, edit, 1);
    }
    expr = expr_plain(expr);
    replace_aliases(checker, expr);
    sql = expr->span.first == NULL && expr->input != NULL
              ? sql_of_column(checker, expr->input, expr->column ? expr->column->name : expr->name)
              : sql_of_span(checker, expr->span);
    g_array_unref(checker->edits);
    checker->edits = g_steal_pointer(&edits);
    return sql;
}

static void
append_named_queries(const Checker *checker, GString *sql, const Block *block, guint count,
                     gboolean *is_recursive)
{
    if (block->outer != NULL)
        append_named_queries(checker, sql, block->outer, block->outer_named_count, is_recursive);
    *is_recursive |= block->is_recursive && count > 0;
    for (guint i = 0; i < count; i++) {
        g_string_append(sql, sql->len > 0 ? ", " : "");
        append_span(checker, sql, ((NamedQuery *)block->named_queries->pdata[i])->span);
    }
}

/* NOLINTEND(misc-no-recursion) */

const char *
sql_of_with(Checker *checker, const Block *block)
{
    GString *sql = g_string_new(NULL);
    gboolean is_recursive = FALSE;

    append_named_queries(checker, sql, block, block->named_queries->len, &is_recursive);
    if (sql->len > 0)
        g_string_append_c(g_string_prepend(sql, is_recursive ? "WITH RECURSIVE " : "WITH "), ' ');
    return keep(checker, sql);
}

const char *
sql_of_name(Checker *checker, const char *name)
{
    GString *sql = g_string_new(NULL);

    sql_append_name(sql, checker->outline->tokens->dialect, name);
    return keep(checker, sql);
}

const char *
sql_of_string(Checker *checker, const char *text)
{
    GString *sql = g_string_new(NULL);

    sql_append_string(sql, checker->outline->tokens->dialect, text);
    return keep(checker, sql);
}

const char *
sql_of_table(Checker *checker, const Table *table)
{
    GString *sql = g_string_new(NULL);

    append_table_name(sql, checker->outline->tokens->dialect, table);
    return keep(checker, sql);
}

const char *
sql_of_column(Checker *checker, const Input *input, const char *name)
{
    const Token *naming = input->naming;

    return naming ? outline_printf(checker->outline, "%.*s.%s", (int)(naming->end - naming->start),
                                   naming->start, sql_of_name(checker, name))
                  : sql_of_name(checker, name);
}

const char *
sql_of_rows(Checker *checker, const Block *block)
{
    return outline_printf(checker->outline, "%s%s%s%s", block->from.first ? " FROM " : "",
                          sql_of_span(checker, block->from), block->where ? " WHERE " : "",
                          block->where ? sql_of(checker, block->where) : "");
}
