/* top_rows.c: what ORDER BY with LIMIT picks: a NULL for the best, or one of several equals.
 *
 * Both checks need the query's sort keys and a few more rows. The statement's own run fetches them
 * where the engine has them at hand anyway. Elsewhere one probe runs the query again. */
#include "base/error.h"
#include "checks/checker.h"

#define EXTRA_ROWS 20

static const SortKey *
first_key(const Block *block)
{
    return &g_array_index(block->order, SortKey, 0);
}

static gboolean
is_ranking(const Block *block)
{
    const gint64 limit = block_limit(block);

    return limit > 0 && limit <= MAX_PROBED_ROWS - EXTRA_ROWS && block->order->len > 0 &&
           block->order->len <= MAX_SORT_KEYS && !block->is_unusual &&
           !expr_is(first_key(block)->value, "random rand newid");
}

/* Whether LIMIT may have left rows out. */
static gboolean
picks_top_rows(const Checker *checker, const Block *block)
{
    return is_ranking(block) &&
           (block != checker->outline->top ||
            askdb_query_row_count(checker->result) == (size_t)block_limit(block));
}

/* Another column would change what DISTINCT or UNION keeps, so there the keys must be fields. */
static Ranking
rank(Checker *checker, const Block *block)
{
    const gboolean can_add = !block->is_distinct && block->arms[0] == NULL;
    g_autoptr(GString) more = g_string_new(NULL);
    Ranking ranking = {.key_count = block->order->len};
    const AskdbQuery *rows;

    if (block == checker->outline->top && checker->ranking.rows != NULL)
        return checker->ranking;
    for (guint i = 0; i < ranking.key_count; i++) {
        const Expr *key = g_array_index(block->order, SortKey, i).value;
        const int place = block_find_field(block, key);

        if (key->has_unknown || (!can_add && (place < 0 || block->merged->len > 0)))
            return ranking;
        ranking.keys[i] = (size_t)place;
        if (can_add)
            g_string_append_printf(more, ", %s AS askdb_key%u", sql_of(checker, key), i);
    }
    edit_replace(checker, block->limit->span,
                 outline_printf(checker->outline, "%d", (int)block_limit(block) + EXTRA_ROWS));
    rows = probe_block(checker, block, more->str);
    if (!rows_exist(rows) || (!can_add && rows->columns->len != block->fields->len))
        return ranking;
    ranking.rows = rows;
    ranking.field_count = rows->columns->len - (can_add ? ranking.key_count : 0);
    for (size_t i = 0; can_add && i < ranking.key_count; i++)
        ranking.keys[i] = ranking.field_count + i;
    return ranking;
}

static gboolean
starts_with_null(Checker *checker, const Block *block)
{
    const Expr *key = first_key(block)->value;
    const int shown = block == checker->outline->top ? find_shown(checker, key) : -1;
    Ranking ranking;

    if (shown >= 0)
        return result_value(checker->result, 0, (size_t)shown)->text == NULL;
    ranking = rank(checker, block);
    return ranking.rows != NULL &&
           askdb_query_row_count(ranking.rows) > (size_t)block_limit(block) &&
           result_value(ranking.rows, 0, ranking.keys[0])->text == NULL;
}

void
check_null_sorts_first(Checker *checker)
{
    FOR_EACH_POINTER (const Block, block, checker->outline->blocks) {
        const SortKey *key = picks_top_rows(checker, block) ? first_key(block) : NULL;

        if (key != NULL && !key->places_nulls &&
            (key->is_descending ? checker->traits->sorts_null_highest
                                : checker->traits->sorts_null_lowest) &&
            !expr_is_never_null(key->value) && starts_with_null(checker, block))
            checker_warn(
                checker, key->value,
                "NULL sorts first here, so LIMIT %s starts with a row that has no %s, and not with "
                "the %s one.",
                block->limit->name, show_expr(checker, key->value),
                key->is_descending ? "highest" : "lowest");
    }
}

/* Whether rows that tie cannot exist, or cannot differ. */
static gboolean
is_order_total(Checker *checker, const Block *block)
{
    g_autoptr(GPtrArray) keys = g_ptr_array_new();
    g_auto(Fixed) fixed = {0};
    Block unlimited = *block;
    gboolean has_fields = TRUE;

    FOR_EACH_ITEM (const SortKey, key, block->order)
        g_ptr_array_add(keys, (Expr *)key->value);
    fixed = fixed_from(checker->outline, block, 0, keys);
    FOR_EACH_ITEM (const Field, field, block->fields)
        has_fields = has_fields && fixed_has(&fixed, field->value);
    unlimited.limit = NULL;
    return has_fields || block_is_unique(checker->outline, &unlimited, keys);
}

static gboolean
is_same_value(const AskdbQuery *rows, size_t first, size_t second, size_t column)
{
    return g_strcmp0(result_value(rows, first, column)->text,
                     result_value(rows, second, column)->text) == 0;
}

static gboolean
is_tie(const Ranking *ranking, size_t first, size_t second)
{
    for (size_t i = 0; i < ranking->key_count; i++) {
        if (!is_same_value(ranking->rows, first, second, ranking->keys[i]))
            return FALSE;
    }
    return TRUE;
}

/* How many rows past the limit tie with the last; 0 if they all look like it anyway. */
static size_t
count_cut_ties(const Ranking *ranking, size_t limit)
{
    gboolean differs = FALSE;
    size_t row = limit;

    for (; row < askdb_query_row_count(ranking->rows) && is_tie(ranking, limit - 1, row); row++) {
        for (size_t column = 0; column < ranking->field_count; column++)
            differs |= !is_same_value(ranking->rows, limit - 1, row, column);
    }
    return differs ? row - limit : 0;
}

void
check_limit_cuts_tie(Checker *checker)
{
    FOR_EACH_POINTER (const Block, block, checker->outline->blocks) {
        const size_t limit = (size_t)block_limit(block);
        Ranking ranking;
        const Value *value;
        size_t count;

        if (!picks_top_rows(checker, block) || is_blamed(checker, first_key(block)->value) ||
            is_order_total(checker, block))
            continue;
        ranking = rank(checker, block);
        count = ranking.rows ? count_cut_ties(&ranking, limit) : 0;
        if (count == 0)
            continue;
        value = result_value(ranking.rows, limit - 1, ranking.keys[0]);
        checker_warn(
            checker, NULL,
            "LIMIT %zu cuts a tie: %s%zu more row%s the same %s%s as the last one kept, so which "
            "are kept is arbitrary.",
            limit, count == EXTRA_ROWS ? "at least " : "", count, count == 1 ? " has" : "s have",
            show_expr(checker, first_key(block)->value),
            value_is_number(value) ? outline_printf(checker->outline, " (%s)", value->text) : "");
    }
}

/* To sort by an aggregate, the engine works out every group, whatever the LIMIT. With another key
 * it may stop early, and one more row could cost a whole scan. */
static gboolean
has_next_rows_at_hand(Checker *checker, const Block *block)
{
    FOR_EACH_ITEM (const SortKey, key, block->order) {
        if (key->value->has_unknown)
            return FALSE;
    }
    /* ClickHouse's row of totals follows the others. */
    for (const Token *at = block->from.last; at != NULL && at->kind != TOKEN_END; at++) {
        if (tokens_match(at, "WITH TOTALS"))
            return FALSE;
    }
    return is_ranking(block) && block->groups->len > 0 && !block->is_distinct &&
           expr_plain(first_key(block)->value)->has_aggregate && block->limit->span.first != NULL &&
           tokens_match(block->limit->span.first - 1, "LIMIT") &&
           tokens_match(block->limit->span.first + 1, "$") && !is_order_total(checker, block);
}

static gboolean
has_star(const Block *block)
{
    FOR_EACH_ITEM (const Field, field, block->fields) {
        if (field->value->span.first == NULL)
            return TRUE;
    }
    return block->lacks_fields;
}

/* The statement's own text is kept, since engines name columns after it. The keys that it does not
 * show follow its fields, in their order, and get SIZE_MAX in @ranking. */
static char *
write_longer(Checker *checker, const Block *block, Ranking *ranking, size_t *added)
{
    const char *written = checker->outline->tokens->sql;
    const char *list_end = block->list_last->end;
    const Token *limit = block->limit->span.first;
    const gboolean knows_places = !has_star(block);
    GString *sql = g_string_new_len(written, list_end - written);

    for (guint i = 0; i < ranking->key_count; i++) {
        const Expr *key = g_array_index(block->order, SortKey, i).value;
        const int place = knows_places ? block_find_field(block, key) : -1;

        ranking->keys[i] = place < 0 ? SIZE_MAX : (size_t)place;
        if (place < 0)
            g_string_append_printf(sql, ", %s AS askdb_key%zu ", sql_of(checker, key), (*added)++);
    }
    g_string_append_len(sql, list_end, limit->start - list_end);
    g_string_append_printf(sql, "%d%s", (int)block_limit(block) + EXTRA_ROWS, limit->end);
    return g_string_free(sql, FALSE);
}

/* Any other failure may be the longer statement's alone, and its message would quote that. */
static gboolean
would_fail_again(const GError *cause)
{
    return error_is(cause, ERROR_TIMEOUT) || error_is(cause, ERROR_CANCELLED) ||
           error_is(cause, ERROR_CONNECTION);
}

gboolean
run_past_limit(Checker *checker, size_t max_rows, GError **error)
{
    const Block *block = checker->outline->top;
    const size_t limit = (size_t)block_limit(block);
    Ranking ranking = {.key_count = block->order->len};
    g_autoptr(GError) cause = NULL;
    g_autofree char *sql = NULL;
    AskdbQuery *rows;
    size_t added = 0;

    if (limit + EXTRA_ROWS > max_rows || !has_next_rows_at_hand(checker, block))
        return FALSE;
    sql = write_longer(checker, block, &ranking, &added);
    ranking.rows = rows = executor_run(checker->executor, sql, checker->cancel, &cause);
    if (rows == NULL)
        return would_fail_again(cause) && !fail_with(error, &cause);
    g_hash_table_insert(checker->probes, g_steal_pointer(&sql), rows);
    if (rows->truncation != NULL || rows->columns->len <= added)
        return FALSE;
    ranking.field_count = rows->columns->len - added;
    for (size_t i = 0, next = ranking.field_count; i < ranking.key_count; i++) {
        if (ranking.keys[i] == SIZE_MAX)
            ranking.keys[i] = next++;
        else if (ranking.field_count != block->fields->len)
            return FALSE;
    }
    checker->ranking = ranking;
    /* Which of the tied rows an engine keeps can depend on the LIMIT. */
    if (count_cut_ties(&ranking, limit) > 0 && probe_may_repeat(checker, rows))
        return FALSE;
    checker->result =
        result_copy_part(rows, checker->outline->tokens->sql, limit, ranking.field_count);
    return TRUE;
}
