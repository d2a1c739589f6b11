/* unknown_value.c: a filter that names a text which its column does not hold.
 *
 * The engine decides what is equal, under the column's own collation. */
#include "checks/checker.h"

#include "base/text.h"
#include "catalog/profile_text.h"

#define MAX_FILTERS 100
#define MAX_OTHER_COLUMNS 30
/* A column with no more values than this has them listed. */
#define MAX_LISTED_VALUES 6
#define MIN_PART_BYTES 3

typedef struct {
    Comparison comparison;
    const Expr *stored;
    const Expr *wrapper; /* lower(), upper() or trim() around the column; or NULL */
    const char *text;    /* without a pattern's wildcards at its ends */
    const char *table;   /* as SQL */
    const char *column;
} Filter;

static gboolean
is_known(const Checker *checker, const Filter *filter)
{
    const Column *column = filter->stored->column;
    const Expr *test = filter->comparison.test;
    const char *literal = filter->comparison.literal->name;
    const char *value = column->profile.values;
    int shown;

    if (test->first->next == test->last && *filter->comparison.relation != '<' && was_met(test))
        return TRUE;
    if (filter->wrapper != NULL)
        return FALSE;
    for (guint i = 0; i < column->profile.value_count; i++, value += strlen(value) + 1) {
        if (g_str_equal(value, literal))
            return TRUE;
    }
    shown = find_shown(checker, filter->stored);
    for (size_t row = 0; shown >= 0 && row < askdb_query_row_count(checker->result); row++) {
        if (g_strcmp0(result_value(checker->result, row, (size_t)shown)->text, literal) == 0)
            return TRUE;
    }
    return g_ptr_array_find_with_equal_func(column->enum_values, literal, g_str_equal, NULL);
}

static const char *
sql_of_literal(Checker *checker, const Expr *literal)
{
    /* In a probe, a text in double quotes could name a column. */
    return literal->is_quoted && checker->traits->takes_names_as_text
               ? sql_of_string(checker, literal->name)
               : sql_of_span(checker, (Span){literal->token, literal->token});
}

static gboolean
is_absent(Checker *checker, const Filter *filter)
{
    const Expr *wrapper = filter->wrapper;

    return rows_are_absent(probe_tables(checker, "SELECT 1 FROM %s WHERE %s(%s) %s %s LIMIT 1",
                                        filter->table, wrapper ? wrapper->name : "", filter->column,
                                        *filter->comparison.relation == 'l' ? "LIKE" : "=",
                                        sql_of_literal(checker, filter->comparison.literal)));
}

static void
add_texts(GPtrArray *texts, const AskdbQuery *rows)
{
    for (size_t row = 0; rows != NULL && row < askdb_query_row_count(rows); row++) {
        const Value *value = result_value(rows, row, 0);

        if (value->type == ASKDB_VALUE_TEXT && !text_may_be_secret(value->text))
            g_ptr_array_add(texts, (char *)value->text);
    }
}

static const char *
sql_of_folded(Checker *checker, const char *sql)
{
    return outline_printf(checker->outline, "%s(%s)", checker->traits->lower, sql);
}

/* Returns whether @texts are all that the column holds. */
static gboolean
read_candidates(Checker *checker, const Filter *filter, GPtrArray *texts)
{
    const Column *column = filter->stored->column;
    const AskdbQuery *rows;
    const char *pattern;

    if (column->enum_values->len > 0) {
        g_ptr_array_extend(texts, column->enum_values, NULL, NULL);
        return TRUE;
    }
    rows = probe_tables(checker, "SELECT DISTINCT %s FROM %s WHERE %s IS NOT NULL LIMIT %d",
                        filter->column, filter->table, filter->column, MAX_PROBED_ROWS + 1);
    add_texts(texts, rows);
    if (rows == NULL || rows->truncation == NULL)
        return rows != NULL && texts->len == askdb_query_row_count(rows);
    pattern = sql_of_string(checker, outline_printf(checker->outline, "%%%s%%", filter->text));
    add_texts(texts,
              probe_tables(checker, "SELECT DISTINCT %s FROM %s WHERE %s LIKE %s LIMIT 20",
                           filter->column, filter->table, sql_of_folded(checker, filter->column),
                           sql_of_folded(checker, pattern)));
    return FALSE;
}

/* As UK is for United Kingdom, and USA for United States. */
static gboolean
abbreviates(const char *capitals, const char *name)
{
    size_t count = 0;

    if (capitals[strspn(capitals, G_CSET_A_2_Z)] != '\0')
        return FALSE;
    for (const char *at = name; *at != '\0'; at++) {
        if (g_ascii_isupper(*at) && (at == name || at[-1] == ' ') && capitals[count++] != *at)
            return FALSE;
    }
    return count >= 2 && strlen(capitals) <= count + 1;
}

/* Another case or a slip; failing that, with @takes_part, the shortest that contains it or is
 * its long or short form. */
static const char *
find_near(const Filter *filter, GPtrArray *texts, gboolean takes_part)
{
    const char *near = texts->len > 0 && text_has_word(filter->text)
                           ? name_nearest(filter->text, (const char *const *)texts->pdata)
                           : NULL;

    /* One letter is all the difference between two short codes. */
    if (near != NULL &&
        (strlen(filter->text) > MIN_PART_BYTES || name_distance(near, filter->text) == 0))
        return near;
    near = NULL;
    FOR_EACH_POINTER (const char, text, texts) {
        const gboolean contains = strlen(filter->text) >= MIN_PART_BYTES &&
                                  text_contains_ignoring_case(text, filter->text);

        if (takes_part &&
            (contains || abbreviates(text, filter->text) || abbreviates(filter->text, text)) &&
            (near == NULL || strlen(text) < strlen(near)))
            near = text;
    }
    return near;
}

static const Column *
find_column_in_profiles(const Table *table, const char *text)
{
    FOR_EACH_POINTER (const Column, column, table->columns) {
        const char *value = column->profile.values;

        for (guint i = 0; i < column->profile.value_count; i++, value += strlen(value) + 1) {
            if (g_ascii_strcasecmp(value, text) == 0 && may_quote(table, column))
                return column;
        }
    }
    return NULL;
}

static const Column *
probe_for_column(Checker *checker, const Table *table, const Filter *filter)
{
    g_autoptr(GString) cases = g_string_new(NULL);
    const char *text = sql_of_folded(checker, sql_of_string(checker, filter->text));
    guint count = 0;
    double place;

    for (guint i = 0; i < table->columns->len && count < MAX_OTHER_COLUMNS; i++) {
        const Column *column = table->columns->pdata[i];

        if (column == filter->stored->column || column->profile.is_complete ||
            type_class(checker->traits, column->type) != TYPE_TEXT || !may_quote(table, column))
            continue;
        g_string_append_printf(cases, " WHEN %s = %s THEN %u",
                               sql_of_folded(checker, sql_of_name(checker, column->name)), text,
                               i + 1);
        count++;
    }
    place = count == 0 ? 0
                       : rows_number(probe_tables(checker, "SELECT max(CASE%s ELSE 0 END) FROM %s",
                                                  cases->str, sql_of_table(checker, table)),
                                     0);
    return place >= 1 && place <= table->columns->len ? table->columns->pdata[(guint)place - 1]
                                                      : NULL;
}

/* In its own table, and then in the others of its block. */
static const char *
find_elsewhere(Checker *checker, const Filter *filter)
{
    const GPtrArray *inputs = filter->comparison.test->block->inputs;

    for (guint i = 0; i <= inputs->len; i++) {
        const Table *table =
            (i == 0 ? filter->stored->input : (Input *)inputs->pdata[i - 1])->table;
        const Column *column = table ? find_column_in_profiles(table, filter->text) : NULL;

        if (table != NULL && column == NULL)
            column = probe_for_column(checker, table, filter);
        if (column != NULL && column != filter->stored->column)
            return outline_printf(checker->outline, " It is a value of %s.%s.", table->name,
                                  column->name);
    }
    return "";
}

static const char *
list_values(Checker *checker, const GPtrArray *texts)
{
    g_autoptr(GString) list = g_string_new(NULL);

    FOR_EACH_POINTER (const char, text, texts)
        g_string_append_printf(list, "%s%s", list->len > 0 ? ", " : "", show_text(checker, text));
    return outline_printf(checker->outline, " It holds only %s.", list->str);
}

static void
explain(Checker *checker, const Filter *filter)
{
    const char *literal = filter->comparison.literal->name;
    const gboolean is_search = strchr(literal, '%') != NULL && *filter->comparison.relation == 'l';
    /* To exclude what is not there, or to search in vain, is a fault only if it was a slip. */
    const gboolean needs_near = is_search || *filter->comparison.relation == '<';
    g_autoptr(GPtrArray) texts = g_ptr_array_new_null_terminated(16, NULL, TRUE);
    const gboolean has_all = may_quote(filter->stored->input->table, filter->stored->column) &&
                             read_candidates(checker, filter, texts);
    const char *near = find_near(filter, texts, is_search || !needs_near);
    const char *elsewhere = "";
    const char *here = "";

    if ((needs_near && near == NULL) || (has_all && texts->len == 0))
        return;
    if (!needs_near && (near == NULL || name_distance(near, filter->text) > 0))
        elsewhere = find_elsewhere(checker, filter);
    if (near != NULL)
        here = outline_printf(checker->outline, " The nearest is %s.", show_text(checker, near));
    else if (*elsewhere == '\0' && has_all && texts->len <= MAX_LISTED_VALUES)
        here = list_values(checker, texts);
    checker_warn(
        checker, filter->comparison.literal, "%s has no value %s%s%s.%s%s",
        show_column(checker, filter->stored), is_search ? "like " : "", show_text(checker, literal),
        filter->wrapper ? outline_printf(checker->outline, " under %s()", filter->wrapper->name)
                        : "",
        elsewhere, here);
}

static gboolean
read_filter(Checker *checker, const Expr *literal, Filter *filter)
{
    const Expr *subject;
    TypeClass class;
    char shape[MAX_DATE_BYTES];

    if (literal->kind != EXPR_STRING || literal->token == NULL || text_is_blank(literal->name) ||
        !expr_comparison(literal, &filter->comparison) ||
        literal->parent != filter->comparison.test ||
        list_has(RANGES, filter->comparison.relation) ||
        text_read_date_shape(literal->name, shape) ||
        is_blamed(checker, filter->comparison.subject))
        return FALSE;
    subject = expr_origin(filter->comparison.subject);
    if (expr_is(subject, "lower upper trim btrim") && subject->first == subject->last)
        filter->wrapper = subject;
    filter->stored = expr_stored(filter->wrapper ? subject->first : subject);
    if (filter->stored == NULL)
        return FALSE;
    class = type_class(checker->traits, filter->stored->column->type);
    return class == TYPE_TEXT || filter->stored->column->enum_values->len > 0 ||
           (text_has_word(literal->name) && class != TYPE_DATE && class != TYPE_TIMESTAMP &&
            checker->traits->has_loose_types);
}

void
check_unknown_value(Checker *checker)
{
    guint count = 0;

    FOR_EACH_POINTER (const Expr, literal, checker->outline->exprs) {
        Filter filter = {0};

        if (count == MAX_FILTERS || checker->probes_left == 0 || checker->warnings_left == 0 ||
            checker->seconds_left <= 0)
            return;
        if (!read_filter(checker, literal, &filter))
            continue;
        count++;
        if (is_known(checker, &filter))
            continue;
        filter.text = literal->name;
        if (*filter.comparison.relation == 'l')
            filter.text = g_strstrip(
                g_strdelimit(outline_keep(checker->outline, g_strdup(literal->name)), "%", ' '));
        filter.table = sql_of_table(checker, filter.stored->input->table);
        filter.column = sql_of_name(checker, filter.stored->column->name);
        if (is_absent(checker, &filter))
            explain(checker, &filter);
    }
}
