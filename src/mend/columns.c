/* columns.c: the one column that an unknown or ambiguous name can mean. */
#include "checks/bind.h"
#include "mend/mender.h"

typedef struct {
    const Input *input;
    const Column *column;
    gboolean has_rival;
} Reading;

static Span
name_span(const Expr *column)
{
    return (Span){column->token, span_name_end(column->token)};
}

/* NULL without one. */
static const char *
qualifier_of(Mender *mender, const Expr *column)
{
    const Span span = name_span(column);

    return span.first == span.last ? NULL
                                   : outline_keep(mender->outline, token_name(span.last[-2]));
}

static const Input *
find_input(const Block *block, const char *qualifier)
{
    const Input *by_table = NULL;
    guint tables = 0;

    FOR_EACH_POINTER (const Input, input, block->inputs) {
        if (names_may_match(input->name, qualifier))
            return input;
        if (input->table != NULL && names_are_alike(input->table->name, qualifier) && tables++ == 0)
            by_table = input;
    }
    return tables == 1 ? by_table : NULL;
}

/* Then it makes no difference which of the two is read. */
static gboolean
are_equated(const Reading *one, const Reading *other)
{
    if (one->input->outer_by != NULL || other->input->outer_by != NULL)
        return FALSE;
    FOR_EACH_ITEM (const Condition, condition, one->input->block->conditions) {
        const Expr *test = condition->test;

        if (expr_is(test, "=") && test->inputs == (one->input->bit | other->input->bit) &&
            ((test->first->column == one->column && test->last->column == other->column) ||
             (test->first->column == other->column && test->last->column == one->column)))
            return TRUE;
    }
    return FALSE;
}

static void
offer(Reading *reading, const Input *input, const Column *column)
{
    if (reading->column == NULL)
        *reading = (Reading){input, column, column->hidden_source != NULL};
    else
        reading->has_rival |= input == NULL || !are_equated(reading, &(Reading){input, column});
}

static void
offer_alike(Reading *reading, const Input *input, const Table *table, const char *name,
            Likeness least)
{
    FOR_EACH_POINTER (const Column, column, table->columns) {
        if (column_likeness(name, table, column) >= least)
            offer(reading, input, column);
    }
}

/* @named is the input that the statement gives the column to, if it does. */
static Reading
read_among(const Block *block, const Input *named, const char *name, Likeness least_of_named,
           Likeness least_of_others)
{
    Reading reading = {0};

    FOR_EACH_POINTER (const Input, input, block->inputs) {
        if (input->table != NULL)
            offer_alike(&reading, input, input->table, name,
                        named == NULL || input == named ? least_of_named : least_of_others);
    }
    return reading;
}

static gboolean
has_alike(const Table *table, const char *name, Likeness least)
{
    Reading reading = {0};

    offer_alike(&reading, NULL, table, name, least);
    return reading.column != NULL;
}

static gboolean
rename_column(Mender *mender, const Expr *column, const Reading *reading)
{
    const char *text = text_of_column(mender, reading->input, reading->column->name);
    const char *written = text_of_span(mender, name_span(column));

    mender_replace(mender, name_span(column), text);
    mender_note(
        mender, written,
        outline_printf(mender->outline, "%s.%s", reading->input->title, reading->column->name));
    return TRUE;
}

typedef struct {
    const char *name;
    const char *table; /* NULL for any */
} Wanted;

static gboolean
has_wanted(const Table *table, const void *data)
{
    const Wanted *wanted = data;

    if (wanted->table != NULL)
        return names_are_alike(table->name, wanted->table) &&
               has_alike(table, wanted->name, LIKENESS_IN_TABLE);
    return has_alike(table, wanted->name, LIKENESS_EVERYWHERE);
}

static gboolean
join_for(Mender *mender, const Expr *column, const char *table)
{
    Route route;

    return route_find(mender, column->block, ~(InputSet)0, has_wanted,
                      &(Wanted){column->name, table}, &route) &&
           mend_by_joining(mender, column, &route);
}

static gboolean
names_table(const Schema *schema, const char *name)
{
    FOR_EACH_POINTER (const Table, table, schema->tables) {
        if (names_are_alike(table->name, name))
            return TRUE;
    }
    return FALSE;
}

static gboolean
reads_queries(const Block *block)
{
    FOR_EACH_POINTER (const Input, input, block->inputs) {
        if (input->table == NULL)
            return TRUE;
    }
    return FALSE;
}

/* a.x = b.x is not mended to b.x = b.x, which every row meets. */
static gboolean
compares_with_itself(const Expr *column, const Reading *reading)
{
    const Expr *other = expr_is(column->parent, COMPARISONS) ? expr_sibling(column) : NULL;

    return other != NULL && other->input == reading->input && other->column == reading->column;
}

/* customer_id is not the id of customer_orders, while there are customers. */
static gboolean
is_of_another_table(const Schema *schema, const char *name, const Reading *reading)
{
    if (strlen(name) <= strlen(reading->column->name) ||
        column_likeness(name, reading->input->table, reading->column) != LIKENESS_IN_TABLE)
        return FALSE;
    FOR_EACH_POINTER (const Table, table, schema->tables) {
        if (has_alike(table, name, LIKENESS_EVERYWHERE))
            return TRUE;
    }
    return FALSE;
}

/* In a subquery, the name may also be meant for a table of the query around it. */
static gboolean
has_alike_in_scope(const Block *block, const char *name)
{
    for (; block != NULL; block = block->outer) {
        if (read_among(block, NULL, name, LIKENESS_PARTLY, LIKENESS_PARTLY).column != NULL)
            return TRUE;
    }
    return FALSE;
}

gboolean
mend_unknown_column(Mender *mender, const Expr *column)
{
    const Block *block = column->block;
    const char *qualifier = qualifier_of(mender, column);
    const Input *named = qualifier ? find_input(block, qualifier) : NULL;
    Reading reading = {0};

    for (const Block *outer = block->outer; qualifier && !named && outer; outer = outer->outer) {
        if (find_input(outer, qualifier) != NULL)
            return FALSE;
    }
    if (named ? named->table == NULL : reads_queries(block))
        return FALSE;
    if (named == NULL && qualifier != NULL && names_table(mender->outline->schema, qualifier))
        return join_for(mender, column, qualifier);
    if (named != NULL)
        offer_alike(&reading, named, named->table, column->name, LIKENESS_EVERYWHERE);
    if (reading.column == NULL)
        reading = read_among(block, named, column->name, LIKENESS_IN_TABLE, LIKENESS_EVERYWHERE);
    /* c.name is not another table's name while c has first_name and last_name. */
    if (named != NULL && reading.input != named &&
        has_alike(named->table, column->name, LIKENESS_PARTLY))
        return FALSE;
    if (reading.column != NULL)
        return !reading.has_rival && !compares_with_itself(column, &reading) &&
               !is_of_another_table(mender->outline->schema, column->name, &reading) &&
               rename_column(mender, column, &reading);
    return !has_alike_in_scope(block, column->name) && join_for(mender, column, NULL);
}

gboolean
mend_ambiguous_column(Mender *mender, const Expr *column)
{
    const Block *block = column->input->block;
    Reading reading = {0};
    guint count = 0;

    if (block->merged->len > 0 || qualifier_of(mender, column) != NULL)
        return FALSE;
    FOR_EACH_POINTER (const Input, input, block->inputs) {
        const Column *found = input->table ? table_find_column(input->table, column->name) : NULL;

        if (found != NULL)
            offer(&reading, input, found);
        count += found != NULL;
    }
    if (count < 2 || reading.has_rival)
        return FALSE;
    mender_replace(mender, name_span(column),
                   text_of_column(mender, reading.input, reading.column->name));
    return TRUE;
}
