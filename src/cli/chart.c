/* chart.c: a bar ends its line, since blocks are double-width in some East Asian terminals.
 * Lines are of Braille cells, which never are. */
#include "cli/chart.h"

#include "cli/terminal.h"

#include <jansson.h>
#include <math.h>

#define USUAL_WIDTH 80
#define MIN_WIDTH 30
#define MAX_WIDTH 100
#define MAX_LABEL_WIDTH 28
#define MAX_BARS 40
#define MAX_PANELS 4
#define PANEL_LINES 8
#define DOTS_ACROSS 2
#define DOTS_DOWN 4
#define FIRST_BRAILLE 0x2800

typedef struct {
    const json_t *values;
    const char *mark;
    const char *place, *bin_end, *amount, *series; /* fields; some may be NULL */
    gboolean is_timed;
    size_t width;
    GString *text;
} Chart;

static const char *
channel_member(const json_t *spec, const char *channel, const char *member)
{
    const json_t *encoding = json_object_get(spec, "encoding");

    return json_string_value(json_object_get(json_object_get(encoding, channel), member));
}

static double
number_at(const Chart *chart, size_t index, const char *field)
{
    const json_t *value = json_object_get(json_array_get(chart->values, index), field);

    return json_is_number(value) ? json_number_value(value) : NAN;
}

static const char *
string_at(const Chart *chart, size_t index, const char *field)
{
    return json_string_value(json_object_get(json_array_get(chart->values, index), field));
}

static char *
format_number(double number)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    const gboolean is_plain = fabs(number) >= 100 && fabs(number) < 1e15;

    if (isnan(number))
        return g_strdup("NULL");
    return g_strdup(g_ascii_formatd(digits, sizeof digits, is_plain ? "%.15g" : "%.4g",
                                    is_plain ? round(number * 100) / 100 : number));
}

/* Inert, and at most @width cells wide. */
static char *
fit(const char *untrusted, size_t width)
{
    GString *text = g_string_new(NULL);

    append_inert(text, untrusted ? untrusted : "", FALSE);
    if (display_width(text->str) <= width)
        return g_string_free(text, FALSE);
    while (text->len > 0 && display_width(text->str) + strlen("..") > width)
        g_string_truncate(text, (gsize)(g_utf8_prev_char(text->str + text->len) - text->str));
    return g_string_free(g_string_append(text, ".."), FALSE);
}

static char *
name_at(const Chart *chart, size_t index)
{
    g_autofree char *start = NULL;
    g_autofree char *end = NULL;

    if (string_at(chart, index, chart->place) != NULL)
        return fit(string_at(chart, index, chart->place), MIN(MAX_LABEL_WIDTH, chart->width / 3));
    start = format_number(number_at(chart, index, chart->place));
    end = format_number(number_at(chart, index, chart->bin_end));
    return chart->bin_end ? g_strconcat(start, " to ", end, NULL) : g_steal_pointer(&start);
}

static void
append_spaces(GString *text, size_t count)
{
    g_string_append_printf(text, "%*s", (int)count, "");
}

static void
append_note(const Chart *chart, Style style, const char *untrusted)
{
    g_autofree char *line = fit(untrusted, chart->width);

    append_styled(chart->text, OUT, style, line);
    g_string_append_c(chart->text, '\n');
}

/* A negative amount is drawn in another shade. */
static void
append_bar(GString *text, double cells)
{
    static const char *const EIGHTHS[] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
    const size_t eighths =
        isfinite(cells) && cells != 0 ? (size_t)MAX(round(fabs(cells) * 8), 1) : 0;
    g_autoptr(GString) bar = g_string_new(eighths > 0 ? " " : "");

    for (size_t i = 0; i < (cells < 0 ? (eighths + 7) / 8 : eighths / 8); i++)
        g_string_append(bar, cells < 0 ? "░" : "█");
    append_styled(text, OUT, STYLE_SQL,
                  g_string_append(bar, cells < 0 ? "" : EIGHTHS[eighths % 8])->str);
}

enum {
    BAR_NAME,
    BAR_SERIES,
    BAR_AMOUNT,
    BAR_TEXTS
};

static void
describe_bar(const Chart *chart, size_t index, double total, GPtrArray *texts)
{
    const double amount = number_at(chart, index, chart->amount);
    const gboolean is_repeated = index > 0 && chart->series != NULL &&
                                 g_strcmp0(string_at(chart, index, chart->place),
                                           string_at(chart, index - 1, chart->place)) == 0;
    g_autofree char *number = format_number(amount);

    g_ptr_array_add(texts, is_repeated ? g_strdup("") : name_at(chart, index));
    g_ptr_array_add(texts, fit(string_at(chart, index, chart->series), chart->width / 5));
    g_ptr_array_add(texts, g_str_equal(chart->mark, "arc") && total > 0
                               ? g_strdup_printf("%s %3.0f%%", number, amount / total * 100)
                               : g_steal_pointer(&number));
}

static void
draw_bars(const Chart *chart)
{
    const size_t count = MIN(json_array_size(chart->values), MAX_BARS);
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    size_t widths[BAR_TEXTS] = {0};
    double longest = 0;
    double total = 0;
    size_t room;

    for (size_t i = 0; i < count; i++) {
        longest = fmax(longest, fabs(number_at(chart, i, chart->amount)));
        total += fmax(number_at(chart, i, chart->amount), 0);
    }
    for (size_t i = 0; i < count; i++)
        describe_bar(chart, i, total, texts);
    for (guint i = 0; i < texts->len; i++)
        widths[i % BAR_TEXTS] = MAX(widths[i % BAR_TEXTS], display_width(texts->pdata[i]));
    room = chart->width - MIN(chart->width - 1, widths[0] + widths[1] + widths[2] + BAR_TEXTS + 1);
    for (size_t i = 0; i < count; i++) {
        char **line = (char **)texts->pdata + i * BAR_TEXTS;

        for (int part = BAR_NAME; part <= BAR_SERIES && widths[part] > 0; part++)
            append_spaces(g_string_append(chart->text, line[part]),
                          widths[part] - display_width(line[part]) + 1);
        g_string_append_printf(chart->text, "%*s", (int)widths[BAR_AMOUNT], line[BAR_AMOUNT]);
        append_bar(chart->text, number_at(chart, i, chart->amount) / longest * (double)room);
        g_string_append_c(chart->text, '\n');
    }
    if (count < json_array_size(chart->values))
        append_note(chart, STYLE_DIM, "(more bars do not fit)");
}

typedef struct {
    double low, high;
} Range;

static void
widen(Range *range, double number)
{
    *range = (Range){fmin(range->low, number), fmax(range->high, number)};
}

static double
fraction_of(Range range, double number)
{
    return range.high > range.low ? (number / 2 - range.low / 2) / (range.high / 2 - range.low / 2)
                                  : 0.5;
}

/* "2025-03" is completed from the end of a whole time. */
static double
read_time(const char *text)
{
    char whole[] = "0001-01-01T00:00:00Z";
    g_autoptr(GDateTime) time = NULL;

    memcpy(whole, text, MIN(strlen(text), strlen(whole)));
    time = g_date_time_new_from_iso8601(whole, NULL);
    return time ? (double)g_date_time_to_unix(time) : NAN;
}

/* Points of one name follow each other. */
static double *
find_places(const Chart *chart)
{
    double *places = g_new0(double, json_array_size(chart->values));

    for (size_t i = 0; i < json_array_size(chart->values); i++) {
        const char *name = string_at(chart, i, chart->place);

        if (name == NULL || chart->is_timed)
            places[i] = name ? read_time(name) : number_at(chart, i, chart->place);
        else if (i > 0)
            places[i] =
                places[i - 1] + (g_strcmp0(name, string_at(chart, i - 1, chart->place)) != 0);
    }
    return places;
}

typedef struct {
    Range across, up;
    size_t columns;
    guint8 cells[PANEL_LINES][MAX_WIDTH];
} Panel;

static void
plot_stroke(Panel *panel, const double *from, const double *to)
{
    static const guint8 BITS[DOTS_DOWN][DOTS_ACROSS] = {{1, 8}, {2, 16}, {4, 32}, {64, 128}};
    const int steps = (int)fmax(fabs(to[0] - from[0]), fabs(to[1] - from[1])) + 1;

    for (int step = 0; step <= steps; step++) {
        const size_t x = (size_t)round(from[0] + (to[0] - from[0]) * step / steps);
        const size_t y = (size_t)round(from[1] + (to[1] - from[1]) * step / steps);

        panel->cells[y / DOTS_DOWN][x / DOTS_ACROSS] |= BITS[y % DOTS_DOWN][x % DOTS_ACROSS];
    }
}

static void
plot_series(const Chart *chart, Panel *panel, const double *places, const char *series)
{
    double last[2] = {NAN, NAN};

    memset(panel->cells, 0, sizeof panel->cells);
    for (size_t i = 0; i < json_array_size(chart->values); i++) {
        const double amount = number_at(chart, i, chart->amount);
        const double dot[2] = {
            fraction_of(panel->across, places[i]) * (double)(panel->columns * DOTS_ACROSS - 1),
            (1 - fraction_of(panel->up, amount)) * (PANEL_LINES * DOTS_DOWN - 1)};
        const gboolean is_known = !isnan(amount) && !isnan(places[i]);

        if (g_strcmp0(string_at(chart, i, chart->series), series) != 0)
            continue;
        if (is_known)
            plot_stroke(panel, isnan(last[0]) || g_str_equal(chart->mark, "point") ? dot : last,
                        dot);
        last[0] = is_known ? dot[0] : NAN;
        last[1] = dot[1];
    }
}

static void
append_panel(const Chart *chart, const Panel *panel, const char *top, const char *bottom,
             int margin)
{
    for (size_t line = 0; line < PANEL_LINES; line++) {
        g_autoptr(GString) dots = g_string_new(NULL);

        for (size_t column = 0; column < panel->columns; column++)
            g_string_append_unichar(dots, panel->cells[line][column]
                                              ? FIRST_BRAILLE + panel->cells[line][column]
                                              : ' ');
        g_string_append_printf(chart->text, "%*s |", margin,
                               line == 0                 ? top
                               : line + 1 == PANEL_LINES ? bottom
                                                         : "");
        append_styled(chart->text, OUT, STYLE_SQL, g_strchomp(dots->str));
        g_string_append_c(chart->text, '\n');
    }
}

/* Each series gets a panel of its own, on one scale, so that no colour is needed. */
static void
draw_lines(const Chart *chart)
{
    g_autofree double *places = find_places(chart);
    g_autoptr(GPtrArray) series = g_ptr_array_new();
    g_autoptr(GPtrArray) labels = g_ptr_array_new_with_free_func(g_free);
    Panel panel = {{NAN, NAN}, {NAN, NAN}};
    size_t margin;

    for (size_t i = 0; i < json_array_size(chart->values); i++) {
        const char *name = string_at(chart, i, chart->series);

        widen(&panel.across, places[i]);
        widen(&panel.up, number_at(chart, i, chart->amount));
        if (series->len == 0 ||
            (name && !g_ptr_array_find_with_equal_func(series, name, g_str_equal, NULL)))
            g_ptr_array_add(series, (char *)name);
    }
    g_ptr_array_add(labels, format_number(panel.up.high));
    g_ptr_array_add(labels, format_number(panel.up.low));
    g_ptr_array_add(labels, name_at(chart, 0));
    g_ptr_array_add(labels, name_at(chart, json_array_size(chart->values) - 1));
    margin = MAX(strlen(labels->pdata[0]), strlen(labels->pdata[1]));
    panel.columns = chart->width - margin - 3;
    for (guint i = 0; i < MIN(series->len, MAX_PANELS); i++) {
        if (series->pdata[i] != NULL)
            append_note(chart, STYLE_PLAIN, series->pdata[i]);
        plot_series(chart, &panel, places, series->pdata[i]);
        append_panel(chart, &panel, labels->pdata[0], labels->pdata[1], (int)margin);
    }
    append_spaces(chart->text, margin + 2);
    append_spaces(g_string_append(chart->text, labels->pdata[2]),
                  panel.columns - MIN(panel.columns - 1, display_width(labels->pdata[2]) +
                                                             display_width(labels->pdata[3])));
    g_string_append_printf(chart->text, "%s\n", (char *)labels->pdata[3]);
    if (series->len > MAX_PANELS)
        append_note(chart, STYLE_DIM, "(more series do not fit)");
}

static void
draw(const json_t *spec, GString *text)
{
    const char *mark = json_string_value(json_object_get(json_object_get(spec, "mark"), "type"));
    const gboolean is_pie = g_strcmp0(mark, "arc") == 0;
    const gboolean is_sideways = g_strcmp0(channel_member(spec, "y", "type"), "quantitative") != 0;
    const char *place = is_pie ? "color" : is_sideways ? "y" : "x";
    const char *amount = is_pie ? "theta" : is_sideways ? "x" : "y";
    const char *caveat = json_string_value(json_object_get(spec, "title"));
    const Chart chart = {
        .values = json_object_get(json_object_get(spec, "data"), "values"),
        .mark = mark,
        .place = channel_member(spec, place, "field"),
        .bin_end = channel_member(spec, "x2", "field"),
        .amount = channel_member(spec, amount, "field"),
        .series = is_pie ? NULL : channel_member(spec, "color", "field"),
        .is_timed = g_strcmp0(channel_member(spec, place, "type"), "temporal") == 0,
        .width = terminal_width(OUT) > 0 ? CLAMP(terminal_width(OUT), MIN_WIDTH, MAX_WIDTH)
                                         : USUAL_WIDTH,
        .text = text,
    };
    g_autofree char *heading = NULL;

    if (mark == NULL || json_array_size(chart.values) == 0)
        return;
    heading = g_strjoin(" by ", channel_member(spec, amount, "title"),
                        channel_member(spec, place, "title"), NULL);
    append_note(&chart, STYLE_BOLD, heading);
    if (is_pie || g_str_equal(mark, "bar"))
        draw_bars(&chart);
    else
        draw_lines(&chart);
    if (caveat != NULL)
        append_note(&chart, STYLE_DIM, caveat);
}

void
print_chart(const char *spec)
{
    json_t *parsed = spec ? json_loads(spec, JSON_DECODE_INT_AS_REAL, NULL) : NULL;
    g_autoptr(GString) text = g_string_new(NULL);

    draw(parsed, text);
    json_decref(parsed);
    write_raw(OUT, text->str);
}
