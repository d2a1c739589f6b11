#include "report/statistics.h"

#include "base/json.h"
#include "base/text.h"
#include "report/wording.h"

#include <math.h>

#define MAX_SHARES 50
#define MAX_OUTLIERS 20
#define MAX_LABEL_CHARACTERS 40

typedef struct {
    guint from, to; /* rows */
    double amount;  /* NAN if there is no such change */
    double percent; /* NAN too from 0 */
} Change;

static gboolean
is_cut(const Shape *shape)
{
    return shape->result->truncation != NULL;
}

/* To the latest period, from the first or from the one before. */
static Change
find_change(const Shape *shape, guint column, gboolean is_from_first)
{
    const guint length = shape->timeline_length;
    Change change = {.amount = NAN, .percent = NAN};
    double start;

    if (length < 2)
        return change;
    change.from = shape->timeline[is_from_first ? 0 : length - 2];
    change.to = shape->timeline[length - 1];
    start = shape_number(shape, change.from, column);
    change.amount = shape_number(shape, change.to, column) - start;
    change.percent = start != 0 ? change.amount / fabs(start) * 100 : NAN;
    return change;
}

static gboolean
has_shares(const Shape *shape, guint column)
{
    const Summary *summary = &shape->columns[column].summary;

    return shape->columns[column].is_additive && !is_cut(shape) && summary->total > 0 &&
           shape_number(shape, summary->lowest, column) >= 0;
}

/* Two decimals, or four digits of a small number: a model copies all that it is shown. */
static void
append_short(GString *text, const char *lead, double number)
{
    const double scale = number != 0 ? pow(10, CLAMP(3 - floor(log10(fabs(number))), 2, 15)) : 1;

    word_real(g_string_append(text, lead),
              fabs(number) < 1e15 ? round(number * scale) / scale : number);
}

static void
append_cell(GString *text, const char *lead, const Shape *shape, guint row, guint column)
{
    const char *label =
        shape->label == NO_COLUMN ? NULL : result_value(shape->result, row, shape->label)->text;
    g_autofree char *clipped = label ? text_clip(label, MAX_LABEL_CHARACTERS) : NULL;

    word_value(g_string_append(text, lead), result_value(shape->result, row, column));
    if (clipped != NULL)
        emit_string(g_string_append(text, " at "), clipped);
}

static void
append_change(GString *text, const char *lead, Change change)
{
    if (!isfinite(change.amount))
        return;
    append_short(g_string_append(text, lead), change.amount > 0 ? " +" : " ", change.amount);
    if (isfinite(change.percent)) {
        word_real(g_string_append(text, change.amount > 0 ? " (+" : " ("),
                  round(change.percent * 10) / 10);
        g_string_append(text, "%)");
    }
}

void
statistics_append_text(GString *text, const Shape *shape, guint column)
{
    const Summary *summary = &shape->columns[column].summary;
    guint outliers = 0;

    append_cell(text, "min ", shape, summary->lowest, column);
    append_cell(text, ", max ", shape, summary->highest, column);
    if (has_shares(shape, column) && shape->label != NO_COLUMN) {
        word_real(g_string_append(text, " ("),
                  round(shape_number(shape, summary->highest, column) / summary->total * 1000) /
                      10);
        g_string_append(text, "% of the sum)");
    }
    /* Past this a double's sum may have lost digits. */
    if (shape->columns[column].is_additive && fabs(summary->total) < 1e15)
        word_real(g_string_append(text, ", sum "), summary->total);
    append_short(text, ", mean ", summary->mean);
    append_short(text, ", median ", summary->median);
    append_change(text, ", first to last period", find_change(shape, column, TRUE));
    if (shape->timeline_length > 2)
        append_change(text, ", latest step", find_change(shape, column, FALSE));
    for (guint row = 0; row < shape->rows; row++) {
        if (shape_is_outlier(shape, row, column) && outliers++ < MAX_OUTLIERS_TOLD)
            append_cell(text, outliers == 1 ? "; outliers: " : ", ", shape, row, column);
    }
    if (outliers > MAX_OUTLIERS_TOLD)
        g_string_append(text, " and more");
}

static void
emit_number(GString *json, double number)
{
    if (isfinite(number))
        emit_double(json, number);
    else
        g_string_append(json, "null");
}

static void
emit_number_member(GString *json, const char *key, double number)
{
    emit_key(json, key);
    emit_number(json, number);
}

static void
emit_extreme(GString *json, const char *key, const Shape *shape, guint row, guint column)
{
    emit_key(json, key);
    emit_number_member(g_string_append_c(json, '{'), "value", shape_number(shape, row, column));
    emit_integer_member(json, "row", row);
    g_string_append_c(json, '}');
}

static void
emit_change(GString *json, const char *key, Change change)
{
    emit_key(json, key);
    if (!isfinite(change.amount)) {
        g_string_append(json, "null");
        return;
    }
    emit_integer_member(g_string_append_c(json, '{'), "from_row", change.from);
    emit_integer_member(json, "to_row", change.to);
    emit_number_member(json, "amount", change.amount);
    emit_number_member(json, "percent", change.percent);
    g_string_append_c(json, '}');
}

static void
emit_measure(GString *json, const Shape *shape, guint query, guint column)
{
    const Summary *summary = &shape->columns[column].summary;
    const gboolean lists_shares = has_shares(shape, column) && shape->rows <= MAX_SHARES;

    emit_separator(json);
    emit_integer_member(g_string_append_c(json, '{'), "query", query);
    emit_integer_member(json, "column", column);
    emit_string_member(json, "name", askdb_query_column_name(shape->result, column));
    g_string_append_printf(json, ",\"partial\":%s", is_cut(shape) ? "true" : "false");
    emit_integer_member(json, "count", summary->count);
    emit_number_member(json, "total", shape->columns[column].is_additive ? summary->total : NAN);
    emit_number_member(json, "mean", summary->mean);
    emit_number_member(json, "median", summary->median);
    emit_extreme(json, "min", shape, summary->lowest, column);
    emit_extreme(json, "max", shape, summary->highest, column);
    g_string_append(json, lists_shares ? ",\"shares\":[" : ",\"shares\":null");
    for (guint row = 0; lists_shares && row < shape->rows; row++) {
        emit_separator(json);
        emit_number(json, round(shape_number(shape, row, column) / summary->total * 1e6) / 1e6);
    }
    g_string_append(json, lists_shares ? "]" : "");
    emit_change(json, "change", find_change(shape, column, TRUE));
    emit_change(json, "latest_change", find_change(shape, column, FALSE));
    g_string_append(json, ",\"outlier_rows\":[");
    for (guint row = 0, count = 0; row < shape->rows && count < MAX_OUTLIERS; row++) {
        if (shape_is_outlier(shape, row, column))
            g_string_append_printf(json, "%s%u", count++ > 0 ? "," : "", row);
    }
    g_string_append(json, "]}");
}

char *
statistics_json(const GPtrArray *queries)
{
    GString *json = g_string_new("[");

    for (guint query = 0; query < queries->len; query++) {
        const Shape *shape = shape_for(queries->pdata[query]);
        guint count = 0;

        for (guint column = 0; shape->rows > 1 && column < shape->width; column++) {
            if (shape->columns[column].role == COLUMN_MEASURE && count++ < MAX_SUMMARIES)
                emit_measure(json, shape, query, column);
        }
    }
    return g_string_free(g_string_append_c(json, ']'), FALSE);
}
