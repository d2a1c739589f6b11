/* unrelated_join.c: a join without a condition, or on columns that do not belong together. */
#include "checks/checker.h"

#include "base/text.h"

/* Of foreign keys that lead to further ones. */
#define MAX_KEY_HOPS 4

typedef struct {
    const Table *table;
    const Column *column;
} Place;

/* Adds @place, and every column that its foreign keys lead to. */
static void /* NOLINTNEXTLINE(misc-no-recursion): the hops are counted. */
follow_keys(Outline *outline, Place place, GArray *places, guint hops)
{
    g_array_append_val(places, place);
    FOR_EACH_POINTER (const ForeignKey, key, place.table->foreign_keys) {
        for (guint i = 0; hops < MAX_KEY_HOPS && i < key->columns->len; i++) {
            if (g_ascii_strcasecmp(key->columns->pdata[i], place.column->name) != 0 ||
                !outline_spend(outline, outline->schema->tables->len))
                continue;
            FOR_EACH_POINTER (const Table, table, outline->schema->tables) {
                const Column *column = foreign_key_targets(key, table)
                                           ? table_find_column(table, key->target_columns->pdata[i])
                                           : NULL;

                if (column != NULL)
                    follow_keys(outline, (Place){table, column}, places, hops + 1);
            }
        }
    }
}

static GArray *
find_places(Outline *outline, const Expr *stored)
{
    GArray *places = g_array_new(FALSE, FALSE, sizeof(Place));

    follow_keys(outline, (Place){stored->input->table, stored->column}, places, 0);
    return places;
}

static gboolean
share_a_key(Outline *outline, const Expr *left, const Expr *right)
{
    g_autoptr(GArray) firsts = find_places(outline, left);
    g_autoptr(GArray) seconds = find_places(outline, right);

    FOR_EACH_ITEM (const Place, first, firsts) {
        FOR_EACH_ITEM (const Place, second, seconds) {
            if (first->column == second->column)
                return TRUE;
        }
    }
    return FALSE;
}

/* The table whose rows the column names, if declared keys tell. A table that has no part in any
 * foreign key may well share its key with another. */
static const Table *
find_identified(Outline *outline, const Expr *stored)
{
    g_autoptr(GArray) places = find_places(outline, stored);
    const Table *own = stored->input->table;

    if (places->len > 1)
        return g_array_index(places, Place, places->len - 1).table;
    if (!stored->column->is_primary_key || !table_has_key(own, stored->column))
        return NULL;
    FOR_EACH_POINTER (const Table, table, outline->schema->tables) {
        if (table_refers_to(table, own))
            return own;
    }
    return own->foreign_keys->len > 0 ? own : NULL;
}

/* As user_id does for users, in a table that shares its key and does not declare it. */
static gboolean
is_named_after(const Column *column, const Table *table)
{
    g_autofree char *stem = g_strndup(table->name, MAX(strlen(table->name), 4) - 1);

    return text_contains_ignoring_case(column->name, stem);
}

static gboolean
keys_disagree(Checker *checker, const Expr *test, const Expr *left, const Expr *right)
{
    const Table *first = find_identified(checker->outline, left);
    const Table *second = first ? find_identified(checker->outline, right) : NULL;

    if (second == NULL || first == second ||
        (is_named_after(left->column, second) && !is_named_after(left->column, first)) ||
        (is_named_after(right->column, first) && !is_named_after(right->column, second)) ||
        (names_may_match(left->column->name, right->column->name) &&
         !names_may_match(left->column->name, "id")))
        return FALSE;
    checker_warn(
        checker, test,
        "%s identifies a row of %s, and %s one of %s, so where they are equal it is by chance.",
        show_column(checker, left), first->name, show_column(checker, right), second->name);
    return TRUE;
}

static const char *
sql_of_values(Checker *checker, const Expr *stored)
{
    const char *name = sql_of_name(checker, stored->column->name);

    return outline_printf(checker->outline, "SELECT %s FROM %s WHERE %s IS NOT NULL", name,
                          sql_of_table(checker, stored->input->table), name);
}

static gboolean
share_no_value(Checker *checker, const Expr *left, const Expr *right)
{
    return rows_are_absent(probe_tables(
               checker, "%s AND %s IN (%s) LIMIT 1", sql_of_values(checker, left),
               sql_of_name(checker, left->column->name), sql_of_values(checker, right))) &&
           rows_exist(probe_tables(checker, "%s LIMIT 1", sql_of_values(checker, left))) &&
           rows_exist(probe_tables(checker, "%s LIMIT 1", sql_of_values(checker, right)));
}

/* FALSE unless @test equates columns of two inputs, or is an IN between columns. */
static gboolean
read_pair(const Expr *test, const Expr **left, const Expr **right)
{
    const gboolean is_set = test->query != NULL && test->query->fields->len == 1 &&
                            (expr_is(test, "in") || expr_is_named(test, "not in"));

    if (!is_set && !(expr_is(test, "=") && test->first->input != test->last->input))
        return FALSE;
    *left = expr_stored(test->first);
    *right = expr_stored(is_set ? g_array_index(test->query->fields, Field, 0).value : test->last);
    return *left != NULL && *right != NULL;
}

/* Then @test is a filter on rows that are rightly joined. */
static gboolean
is_joined_otherwise(Checker *checker, const Expr *test)
{
    FOR_EACH_ITEM (const Condition, other, test->block->conditions) {
        const Expr *left;
        const Expr *right;

        if (other->test != test && test->query == NULL && other->test->inputs == test->inputs &&
            outline_spend(checker->outline, 100) && read_pair(other->test, &left, &right) &&
            share_a_key(checker->outline, left, right))
            return TRUE;
    }
    return FALSE;
}

static void
check_pair(Checker *checker, const Expr *test)
{
    const Expr *left;
    const Expr *right;

    if (!read_pair(test, &left, &right) || share_a_key(checker->outline, left, right) ||
        is_joined_otherwise(checker, test) || keys_disagree(checker, test, left, right))
        return;
    if (test->query == NULL && !was_met(test) && share_no_value(checker, left, right))
        checker_warn(checker, test,
                     "%s and %s share no key and no value, so the join matches nothing.",
                     show_column(checker, left), show_column(checker, right));
}

static InputSet
find_connected(const Block *block, InputSet inputs)
{
    for (InputSet before = 0; before != inputs;) {
        before = inputs;
        FOR_EACH_ITEM (const Condition, condition, block->conditions)
            inputs |= (condition->test->inputs & inputs) != 0 ? condition->test->inputs : 0;
    }
    return inputs;
}

/* Whether the inputs in @part, under their own conditions, give more than one row. */
static gboolean
has_several_rows(Checker *checker, const Block *block, InputSet part)
{
    g_autoptr(GString) sql = g_string_new(NULL);
    const char *keyword = " WHERE";
    gboolean is_plain = TRUE;
    const AskdbQuery *rows;

    FOR_EACH_POINTER (const Input, input, block->inputs) {
        if ((input->bit & part) == 0)
            continue;
        is_plain &= input->table != NULL && input->table->row_estimate != 1;
        g_string_append_printf(sql, "%s%s", sql->len > 0 ? ", " : "",
                               sql_of_span(checker, input->span));
        if (input->naming != NULL && input->naming != input->span.last)
            g_string_append_printf(sql, " AS %s",
                                   sql_of_span(checker, (Span){input->naming, input->naming}));
    }
    FOR_EACH_ITEM (const Condition, condition, block->conditions) {
        const Expr *test = condition->test;

        if ((test->inputs & part) == 0)
            continue;
        is_plain = FALSE;
        g_string_append_printf(sql, "%s (%s)", keyword,
                               test->span.first ? sql_of(checker, test)
                                                : outline_printf(checker->outline, "%s = %s",
                                                                 sql_of(checker, test->first),
                                                                 sql_of(checker, test->last)));
        keyword = " AND";
    }
    rows = probe_in(checker, block, "SELECT 1 FROM %s LIMIT 2", sql->str);
    return rows ? askdb_query_row_count(rows) > 1 : is_plain;
}

static gboolean
may_lack_condition(const Block *block)
{
    FOR_EACH_ITEM (const Condition, condition, block->conditions) {
        if (condition->test->has_unknown)
            return FALSE;
    }
    return block->inputs->len > 1 && !block->has_unknown;
}

static void
check_connection(Checker *checker, const Block *block)
{
    g_auto(Fixed) fixed = {0};
    const Input *earlier = NULL;
    InputSet seen = 0;

    if (!may_lack_condition(block) ||
        find_connected(block, 1) == ~(InputSet)0 >> (MAX_INPUTS - block->inputs->len))
        return;
    fixed = fixed_from(checker->outline, block, 0, NULL);
    FOR_EACH_POINTER (const Input, input, block->inputs) {
        const InputSet part = (seen & input->bit) == 0 ? find_connected(block, input->bit) : 0;

        seen |= part;
        if ((part & ~fixed.rows) == 0 || input->is_crossed ||
            !has_several_rows(checker, block, part))
            continue;
        if (earlier != NULL)
            checker_warn(
                checker, NULL,
                "No condition links %s to %s, so each row of one is paired with every row of the "
                "other.",
                input->title, earlier->title);
        earlier = earlier ? earlier : input;
    }
}

void
check_unrelated_join(Checker *checker)
{
    FOR_EACH_POINTER (const Block, block, checker->outline->blocks) {
        FOR_EACH_ITEM (const Condition, condition, block->conditions)
            check_pair(checker, condition->test);
        check_connection(checker, block);
    }
}
