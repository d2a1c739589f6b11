/* fan_out.c: a join that repeats the rows under SUM, AVG or COUNT.
 *
 * An aggregate measures the rows of the inputs that its value comes from. Unless keys show that
 * each of those is met once in a group, a probe counts how often it is. */
#include "checks/checker.h"

#include "catalog/words.h"
#include "checks/grain.h"

#define COUNTING_WORDS "n no nr num number of count cnt total"

typedef struct {
    double rows;     /* that the aggregate takes */
    double measured; /* different ones among them, within groups */
    double groups;
    double spread; /* between the most and the least repeated of one group */
} Repeats;

/* 1 for a row that adds to the aggregate. */
static const char *
sql_of_weight(Checker *checker, const Expr *aggregate)
{
    g_autoptr(GString) test = g_string_new("1 = 1");

    FOR_EACH_OPERAND (operand, aggregate) {
        const gboolean is_chosen = operand->kind == EXPR_CASE || expr_is(operand, "if iif");

        g_string_append_printf(test, " AND (%s)%s", sql_of(checker, operand),
                               operand->is_condition                           ? ""
                               : is_chosen && !expr_is(aggregate, "avg count") ? " <> 0"
                                                                               : " IS NOT NULL");
    }
    return outline_printf(checker->outline, "CASE WHEN %s THEN 1 ELSE 0 END", test->str);
}

static gboolean
count_repeats(Checker *checker, const Expr *aggregate, const Grain *grain, Repeats *repeats)
{
    const Block *block = aggregate->block;
    g_autoptr(GString) fields = g_string_new(NULL);
    g_autoptr(GString) names = g_string_new(NULL);
    g_autoptr(GString) keys = g_string_new(NULL);
    const AskdbQuery *rows;

    FOR_EACH_POINTER (const char, key, grain->keys)
        g_string_append_printf(keys, "%s%s", keys->len > 0 ? ", " : "", key);
    for (guint i = 0; i < block->groups->len; i++) {
        const char *key = sql_of(checker, block->groups->pdata[i]);

        g_string_append_printf(fields, ", %s AS askdb_group%u", key, i);
        g_string_append_printf(names, "%s askdb_group%u", i > 0 ? "," : " GROUP BY", i);
        g_string_append_printf(keys, ", askdb_group%u", i);
    }
    rows =
        probe_in(checker, block,
                 "SELECT sum(askdb_rows), sum(askdb_measured), count(*), max(askdb_spread) FROM "
                 "(SELECT sum(askdb_n) AS askdb_rows, count(*) AS askdb_measured, max(askdb_n) - "
                 "min(askdb_n) AS askdb_spread FROM (SELECT sum(%s) AS askdb_n%s%s GROUP BY %s) AS "
                 "askdb_each WHERE askdb_n > 0%s) AS askdb_groups",
                 sql_of_weight(checker, aggregate), fields->str, sql_of_rows(checker, block),
                 keys->str, names->str);
    *repeats = (Repeats){rows_number(rows, 0), rows_number(rows, 1), rows_number(rows, 2),
                         rows_number(rows, 3)};
    return rows != NULL;
}

static gboolean
is_distorted(const Expr *aggregate, const Repeats *repeats)
{
    if (expr_is(aggregate, "avg avgif"))
        return repeats->spread > 0;
    /* With one row in each group, COUNT of its key can only be meant to count the joined rows. */
    return repeats->rows > repeats->measured &&
           (!expr_is(aggregate, "count") || repeats->measured > repeats->groups);
}

static void
warn_of_repeats(Checker *checker, const Expr *aggregate, const Grain *grain, const Repeats *repeats)
{
    const double times = repeats->rows / repeats->measured;
    char figure[G_ASCII_DTOSTR_BUF_SIZE];

    g_ascii_formatd(figure, sizeof figure, times < 1.1 ? "%.3f" : "%.1f", times);
    checker_warn(
        checker, aggregate,
        "Joining %s repeats each row of %s %s times on average (%.0f rows for %.0f), so %s is %s.",
        grain->repeaters, grain->measured->title, figure, repeats->rows, repeats->measured,
        show_expr(checker, aggregate),
        expr_is(aggregate, "avg avgif") ? "weighted by the repeats" : "inflated");
}

/* COUNT of any other column is a way to count the joined rows. */
static gboolean
counts_a_key(const GPtrArray *values)
{
    const Expr *stored = values->len == 1 ? expr_stored(values->pdata[0]) : NULL;

    return stored != NULL && column_may_be_key(stored->input->table, stored->column);
}

static void
check_values(Checker *checker, const Expr *aggregate)
{
    g_autoptr(GPtrArray) values = g_ptr_array_new();
    g_auto(Grain) grain = {0};
    Repeats repeats;

    grain_find_values(aggregate->first, values);
    if ((expr_is(aggregate, "count") && !counts_a_key(values)) ||
        !grain_of_values(checker, aggregate->block, values, &grain))
        return;
    if (count_repeats(checker, aggregate, &grain, &repeats)) {
        if (is_distorted(aggregate, &repeats) && grain_is_sure(checker, &grain))
            warn_of_repeats(checker, aggregate, &grain, &repeats);
    } else if (expr_is(aggregate, "sum total") && grain.has_children) {
        checker_warn(
            checker, aggregate,
            "By its keys, joining %s can repeat each row of %s, so %s may be inflated. The "
            "repeats were not counted.",
            grain.repeaters, grain.measured->title, show_expr(checker, aggregate));
    }
}

/* The inputs whose row no other input's fixes; none if one of them fixes all. */
static InputSet
find_branches(Checker *checker, const Block *block)
{
    InputSet fixed_by_others = 0;
    InputSet branches = 0;

    FOR_EACH_POINTER (const Input, input, block->inputs) {
        g_auto(Fixed) fixed = fixed_from(checker->outline, block, input->bit, block->groups);

        if (fixed_has_all_rows(&fixed) || input->table == NULL || input->is_crossed ||
            input->table->foreign_keys->len + grain_has_key(input->table) == 0)
            return 0;
        FOR_EACH_POINTER (const Input, other, block->inputs) {
            /* Pairs within one table are counted on purpose. */
            if (other != input && other->table == input->table)
                return 0;
        }
        fixed_by_others |= fixed.rows & ~input->bit;
        branches |= input->bit;
    }
    return branches & ~fixed_by_others;
}

/* COUNT(*) over two branches of one parent counts the rows of neither. */
static void
check_rows(Checker *checker, const Expr *aggregate)
{
    const Block *block = aggregate->block;
    const InputSet branches = block->inputs->len > 2 ? find_branches(checker, block) : 0;
    const Input *first = NULL;
    const Input *last = NULL;
    Repeats repeats = {0};

    FOR_EACH_POINTER (const Input, input, block->inputs) {
        g_auto(Grain) grain = {0};

        if ((input->bit & branches) == 0)
            continue;
        if (!grain_of_input(checker, input, &grain) ||
            !count_repeats(checker, aggregate, &grain, &repeats) ||
            repeats.rows <= repeats.measured || !grain_is_sure(checker, &grain))
            return;
        first = first ? first : input;
        last = input;
    }
    if (first != last && first != NULL)
        checker_warn(
            checker, aggregate,
            "The joins pair rows of %s with several of %s, and the other way round, so %s counts "
            "pairs: %.0f for %.0f rows of %s.",
            first->title, last->title, show_expr(checker, aggregate), repeats.rows,
            repeats.measured, last->title);
}

/* The stems of its words, but for those that only say that it is a count. */
static char *
subject_of(const char *name)
{
    g_autoptr(GPtrArray) words = words_split(name);
    GString *subject = g_string_new(NULL);

    FOR_EACH_POINTER (const char, word, words) {
        g_autofree char *root = list_has(COUNTING_WORDS, word) ? NULL : words_root(word);

        g_string_append(subject, root ? root : "");
    }
    return g_string_free(subject, FALSE);
}

/* COUNT(*) AS customer_count says what it means to count. */
static void
check_named_rows(Checker *checker, const Expr *aggregate)
{
    const Block *block = aggregate->block;
    const int place = block->inputs->len > 1 ? block_find_field(block, aggregate) : -1;
    const char *name = place >= 0 ? g_array_index(block->fields, Field, place).name : NULL;
    g_autofree char *counted = name ? subject_of(name) : NULL;
    const Input *named = NULL;
    g_auto(Grain) grain = {0};
    Repeats repeats;

    FOR_EACH_POINTER (const Input, input, block->inputs) {
        g_autofree char *held = counted && input->table ? subject_of(input->title) : NULL;

        if (held == NULL || !g_str_equal(held, counted))
            continue;
        if (named != NULL)
            return;
        named = input;
    }
    if (named != NULL && grain_of_input(checker, named, &grain) &&
        count_repeats(checker, aggregate, &grain, &repeats) && repeats.rows > repeats.measured &&
        grain_is_sure(checker, &grain))
        warn_of_repeats(checker, aggregate, &grain, &repeats);
}

static gboolean
is_repeated(const Checker *checker, const Expr *aggregate)
{
    FOR_EACH_POINTER (const Expr, blamed, checker->blamed) {
        if (expr_same(blamed, aggregate))
            return TRUE;
    }
    return FALSE;
}

void
check_fan_out(Checker *checker)
{
    const guint blamed_before = checker->blamed->len;

    FOR_EACH_POINTER (const Expr, expr, checker->outline->exprs) {
        if (!expr->is_aggregate || expr->is_distinct || expr->has_unknown ||
            expr->block->is_unusual || !expr_is(expr, "sum total avg count sumif avgif") ||
            checker->warnings_left == 0 || is_repeated(checker, expr))
            continue;
        if (expr->first != NULL && expr->first->kind != EXPR_NUMBER && !expr->first->is_condition) {
            check_values(checker, expr);
        } else if (expr_is(expr, "count")) {
            check_named_rows(checker, expr);
            if (!is_blamed(checker, expr))
                check_rows(checker, expr);
        }
        g_array_set_size(checker->edits, 0);
    }
    /* The figure could be many times too large, and silence would pass for a clean check. */
    if (checker->has_probes && checker->lacked_time && checker->blamed->len == blamed_before)
        warnings_add(checker->result->warnings, "checks_skipped",
                     "A join may repeat the rows under a sum, an average or a count. Counting the "
                     "repeats takes more than probe_seconds or the cost gate allows.");
}
