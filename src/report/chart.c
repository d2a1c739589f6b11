#include "report/chart.h"

#include "base/json.h"
#include "base/text.h"
#include "report/plot.h"

#include <math.h>

#define SCHEMA "https://vega.github.io/schema/vega-lite/v6.json"
#define MAX_TITLE_CHARACTERS 60
/* More than this do not fit side by side under their bars. */
#define MAX_UPRIGHT_CHARACTERS 60
#define MAX_MARKED_POINTS 60

static const struct {
    const char *name;
    const char *mark;
} TYPES[] = {
    [CHART_NONE] = {"none"},
    [CHART_BAR] = {"bar", "bar"},
    [CHART_GROUPED_BAR] = {"grouped_bar", "bar"},
    [CHART_LINE] = {"line", "line"},
    [CHART_AREA] = {"area", "area"},
    [CHART_PIE] = {"pie", "arc"},
    [CHART_SCATTER] = {"scatter", "point"},
    [CHART_HISTOGRAM] = {"histogram", "bar"},
};

typedef enum {
    FIELD_X,
    FIELD_Y,
    FIELD_SERIES,
    FIELD_BIN_END,
    FIELD_COUNT
} Field;

typedef struct {
    const Plot *plot;
    GString *json;
    GPtrArray *titles; /* by Field */
    GPtrArray *keys;
} Writer;

ChartType
chart_type_named(const char *name)
{
    for (size_t type = CHART_NONE; type < G_N_ELEMENTS(TYPES); type++) {
        if (g_strcmp0(name, TYPES[type].name) == 0)
            return (ChartType)type;
    }
    return CHART_AUTOMATIC;
}

/* Vega keeps fields and titles in JavaScript objects, which have members of their own. */
static gboolean
is_object_member(const char *name)
{
    static const char *const MEMBERS[] = {
        "constructor",    "toString",      "toLocaleString",       "valueOf",
        "hasOwnProperty", "isPrototypeOf", "propertyIsEnumerable", NULL};

    return g_str_has_prefix(name, "__") || g_strv_contains(MEMBERS, name);
}

/* It also reads dots, brackets and quotes in a field as a path, and pastes titles into expressions.
 */
static void
name_field(Writer *writer, const char *name)
{
    g_autofree char *title = g_strdelimit(text_clip_line(name, MAX_TITLE_CHARACTERS), "\\", '/');
    GString *key = g_string_new(NULL);

    for (const char *at = title; *at != '\0'; at = g_utf8_next_char(at)) {
        const gunichar character = g_utf8_get_char(at);

        g_string_append_unichar(key,
                                g_unichar_isalnum(character) || character == ' ' ? character : '_');
    }
    if (key->len == 0 || is_object_member(key->str))
        g_string_prepend(key, "field_");
    while (g_ptr_array_find_with_equal_func(writer->keys, key->str, g_str_equal, NULL))
        g_string_append_c(key, '_');
    g_ptr_array_add(writer->keys, g_string_free(key, FALSE));
    g_ptr_array_add(writer->titles, g_strconcat(title, is_object_member(title) ? " " : "", NULL));
}

static const char *
column_name(const Plot *plot, guint column, const char *otherwise)
{
    return column == NO_COLUMN ? otherwise : askdb_query_column_name(plot->shape->result, column);
}

static void
name_fields(Writer *writer)
{
    const Plot *plot = writer->plot;
    const gboolean is_of_columns = plot->x == NO_COLUMN && plot->shape->rows == 1;
    const gboolean is_histogram = plot->type == CHART_HISTOGRAM;

    name_field(writer, column_name(plot, is_histogram ? plot->measures[0] : plot->x,
                                   is_of_columns ? "measure" : "row"));
    if (is_histogram || plot->measure_count == 0)
        name_field(writer, "rows");
    else
        name_field(writer, plot->measure_count > 1 || is_of_columns
                               ? "value"
                               : column_name(plot, plot->measures[0], NULL));
    name_field(writer, column_name(plot, plot->series, "measure"));
    name_field(writer, "bin_end");
}

static void
write_number(const Writer *writer, Field field, double number)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];

    emit_key(writer->json, writer->keys->pdata[field]);
    g_string_append(writer->json, isfinite(number) && fabs(number) < 1e308
                                      ? g_ascii_formatd(digits, sizeof digits, "%.15g", number)
                                      : "null");
}

static void
write_data(const Writer *writer)
{
    const Plot *plot = writer->plot;
    GString *json = g_string_append(writer->json, ",\"data\":{\"values\":[");

    for (guint i = 0; i < plot->points->len; i++) {
        const Point *point = &g_array_index(plot->points, Point, i);

        g_string_append(json, i > 0 ? ",{" : "{");
        if (point->name != NULL)
            emit_string_member(json, writer->keys->pdata[FIELD_X], point->name);
        else
            write_number(writer, FIELD_X, point->x);
        if (plot->type == CHART_HISTOGRAM)
            write_number(writer, FIELD_BIN_END, point->x + plot->bin_width);
        if (point->series != NULL)
            emit_string_member(json, writer->keys->pdata[FIELD_SERIES], point->series);
        write_number(writer, FIELD_Y, point->y);
        g_string_append_c(json, '}');
    }
    g_string_append(json, "]}");
}

/* @rest is JSON members, each after a comma. */
static void
write_channel(const Writer *writer, const char *channel, Field field, const char *type,
              const char *rest)
{
    emit_key(writer->json, channel);
    emit_string_member(g_string_append_c(writer->json, '{'), "field", writer->keys->pdata[field]);
    if (type != NULL) {
        emit_string_member(writer->json, "type", type);
        emit_string_member(writer->json, "title", writer->titles->pdata[field]);
    }
    g_string_append_printf(writer->json, "%s}", rest);
}

static gboolean
is_crowded(const Plot *plot)
{
    const char *before = NULL;
    glong characters = 0;

    for (guint i = 0; plot->axis <= AXIS_STEPS && i < plot->points->len; i++) {
        const char *name = g_array_index(plot->points, Point, i).name;

        characters += name != before ? g_utf8_strlen(name, -1) + 1 : 0;
        before = name;
    }
    return characters > MAX_UPRIGHT_CHARACTERS;
}

static gboolean
is_whole(const Plot *plot)
{
    for (guint i = 0; i < plot->points->len; i++) {
        if (fmod(g_array_index(plot->points, Point, i).y, 1) > 0)
            return FALSE;
    }
    return TRUE;
}

static void
write_place(const Writer *writer, const char *channel)
{
    const Plot *plot = writer->plot;

    switch (plot->axis) {
    case AXIS_NAMES:
    case AXIS_STEPS:
        write_channel(writer, channel, FIELD_X, plot->axis == AXIS_NAMES ? "nominal" : "ordinal",
                      is_crowded(plot) && *channel == 'x'
                          ? ",\"sort\":null,\"axis\":{\"labelAngle\":-45,\"labelOverlap\":true}"
                          : ",\"sort\":null,\"axis\":{\"labelAngle\":0}");
        break;
    case AXIS_MONTHS:
        write_channel(writer, channel, FIELD_X, "temporal", ",\"timeUnit\":\"utcyearmonth\"");
        break;
    case AXIS_DAYS:
        write_channel(writer, channel, FIELD_X, "temporal", ",\"timeUnit\":\"utcyearmonthdate\"");
        break;
    case AXIS_TIMES:
        write_channel(writer, channel, FIELD_X, "temporal", ",\"scale\":{\"type\":\"utc\"}");
        break;
    case AXIS_NUMBERS:
        write_channel(writer, channel, FIELD_X, "quantitative",
                      plot->type == CHART_HISTOGRAM ? ",\"bin\":{\"binned\":true}"
                                                    : ",\"scale\":{\"zero\":false}");
        break;
    }
}

static void
write_encoding(const Writer *writer)
{
    const Plot *plot = writer->plot;
    const gboolean has_series = g_array_index(plot->points, Point, 0).series != NULL;
    const gboolean is_sideways = (plot->type == CHART_BAR || plot->type == CHART_GROUPED_BAR) &&
                                 plot->axis == AXIS_NAMES && is_crowded(plot);
    g_autofree char *amount =
        g_strconcat(is_whole(plot) ? ",\"axis\":{\"tickMinStep\":1}" : "",
                    plot->type == CHART_SCATTER ? ",\"scale\":{\"zero\":false}" : "",
                    plot->type == CHART_AREA && has_series &&
                            !plot->shape->columns[plot->measures[0]].is_additive
                        ? ",\"stack\":null"
                        : "",
                    NULL);

    g_string_append(writer->json, is_sideways || plot->type == CHART_PIE ? "" : ",\"height\":280");
    g_string_append(writer->json,
                    plot->type == CHART_PIE ? ",\"encoding\":{" : ",\"width\":520,\"encoding\":{");
    if (plot->type == CHART_PIE) {
        write_channel(writer, "theta", FIELD_Y, "quantitative", "");
        write_channel(writer, "order", FIELD_Y, "quantitative", ",\"sort\":\"descending\"");
        write_channel(writer, "color", FIELD_X, "nominal",
                      plot->points->len > MAX_SERIES
                          ? ",\"sort\":null,\"scale\":{\"scheme\":\"tableau20\"}"
                          : ",\"sort\":null");
    } else {
        write_place(writer, is_sideways ? "y" : "x");
        write_channel(writer, is_sideways ? "x" : "y", FIELD_Y, "quantitative", amount);
    }
    if (plot->type == CHART_HISTOGRAM)
        write_channel(writer, "x2", FIELD_BIN_END, NULL, "");
    if (has_series)
        write_channel(writer, "color", FIELD_SERIES, "nominal", "");
    if (has_series && plot->type == CHART_GROUPED_BAR)
        write_channel(writer, is_sideways ? "yOffset" : "xOffset", FIELD_SERIES, "nominal", "");
    g_string_append_c(writer->json, '}');
}

/* The title says only what the picture would otherwise hide. */
static void
write_caveats(const Writer *writer)
{
    const Plot *plot = writer->plot;
    g_autoptr(GString) text = g_string_new(NULL);

    if (plot->left_out > 0)
        g_string_append_printf(text, "Showing %u of %u values. ", plot->points->len,
                               plot->points->len + plot->left_out);
    if (plot->shape->result->truncation != NULL)
        g_string_append_printf(text, "The result was cut after %u rows. ", plot->shape->rows);
    if (plot->was_negative_pie)
        g_string_append(text, "A pie cannot show negative values.");
    if (text->len > 0)
        emit_string_member(writer->json, "title", g_strchomp(text->str));
}

static char *
write_spec(const Plot *plot)
{
    g_autoptr(GPtrArray) titles = g_ptr_array_new_full(FIELD_COUNT, g_free);
    g_autoptr(GPtrArray) keys = g_ptr_array_new_full(FIELD_COUNT, g_free);
    Writer writer = {plot, g_string_new("{"), titles, keys};
    GString *json = writer.json;

    name_fields(&writer);
    emit_string_member(json, "$schema", SCHEMA);
    write_caveats(&writer);
    emit_string_member(g_string_append(json, ",\"usermeta\":{"), "type", TYPES[plot->type].name);
    emit_string_member(json, "x", titles->pdata[FIELD_X]);
    emit_string_member(json, "y", titles->pdata[FIELD_Y]);
    g_string_append_printf(
        json, "},\"mark\":{\"type\":\"%s\",\"tooltip\":true%s}", TYPES[plot->type].mark,
        plot->type == CHART_LINE && plot->points->len <= MAX_MARKED_POINTS ? ",\"point\":true"
        : plot->type == CHART_AREA                                         ? ",\"opacity\":0.7"
                                                                           : "");
    write_encoding(&writer);
    write_data(&writer);
    return g_string_free(g_string_append_c(json, '}'), FALSE);
}

char *
chart_of_result(const AskdbQuery *result, const char *question, ChartType type)
{
    const Shape *shape = shape_for(result);
    g_auto(Plot) plot = {shape};

    plot_choose(&plot, question ? question : "", type);
    if (plot.type == CHART_NONE)
        return NULL;
    plot_fill(&plot);
    return plot.points->len > 0 ? write_spec(&plot) : NULL;
}

char *
chart_of_queries(const GPtrArray *queries, const char *question)
{
    char *spec = NULL;

    for (guint i = queries->len; spec == NULL && i-- > 0;)
        spec = chart_of_result(queries->pdata[i], question, CHART_AUTOMATIC);
    return spec;
}
