/* schema_choice.c: how much of the schema the model reads. All of it where it fits, since pruning
 * costs accuracy; otherwise the tables that the question is about, and those that join them. */
#include "agent/run.h"
#include "catalog/layout.h"
#include "llm/faults.h"

#define DEFAULT_SCHEMA_TOKENS 16000
#define MAX_RANKED_TABLES 20
#define MAX_NAME_TOKENS 2500
#define MIN_TOKENS_A_COLUMN 2
#define TOKENS_A_CLOSING 40

static Detail
most_detail(const Run *run)
{
    return run->sight > SIGHT_SCHEMA && run->fit == NULL ? DETAIL_SAMPLES : DETAIL_NOTES;
}

/* Spares a huge schema the work of being laid out. */
static gboolean
may_fit(const Schema *schema, size_t max_tokens)
{
    size_t columns = 0;

    for (guint i = 0; i < schema->tables->len; i++)
        columns += ((const Table *)schema->tables->pdata[i])->columns->len;
    return columns * MIN_TOKENS_A_COLUMN <= max_tokens;
}

static char *
lay_out_whole(const Run *run, size_t max_tokens)
{
    for (int detail = (int)most_detail(run); detail >= DETAIL_NAMES; detail--) {
        g_autofree char *layout = layout_schema(run->schema, run->dialect, (Detail)detail);

        if (estimate_tokens(strlen(layout)) <= max_tokens)
            return g_steal_pointer(&layout);
    }
    return NULL;
}

static int
compare_sizes(const void *first, const void *second)
{
    const gint64 one = (*(const Table *const *)first)->row_estimate;
    const gint64 other = (*(const Table *const *)second)->row_estimate;

    return (one < other) - (one > other);
}

/* A question that points at no table gets the largest. */
static GPtrArray *
rank_tables(const Run *run, GError **error)
{
    GPtrArray *ranked = finder_rank(run->askdb->finder, run->schema, run->question, run->favoured,
                                    MAX_RANKED_TABLES, run->caller, error);

    if (ranked == NULL)
        return NULL;
    for (guint i = run->is_follow_up ? run->favoured->len : 0; i-- > 0;) {
        g_ptr_array_remove(ranked, run->favoured->pdata[i]);
        g_ptr_array_insert(ranked, 0, run->favoured->pdata[i]);
    }
    if (ranked->len == 0) {
        g_ptr_array_extend(ranked, run->schema->tables, NULL, NULL);
        g_ptr_array_sort(ranked, compare_sizes);
        g_ptr_array_set_size(ranked, (int)MIN(ranked->len, MAX_RANKED_TABLES));
    }
    return ranked;
}

/* Of some tables' layout, with a line's end after each. */
typedef struct {
    size_t bytes[DETAIL_SAMPLES + 1];
    Detail detail; /* the most that fits */
} Size;

/* Whether @tables still fit, with no less than @least. Only then are they added to @size. */
static gboolean
grow(const Run *run, Size *size, const GPtrArray *tables, Detail least, size_t max_tokens)
{
    Size larger = *size;
    gboolean fits = FALSE;

    for (Detail detail = least; detail <= most_detail(run); detail++) {
        g_autofree char *layout = layout_tables(run->schema, tables, run->dialect, detail);

        larger.bytes[detail] += strlen(layout) + 1;
        if (estimate_tokens(larger.bytes[detail] - 1) <= max_tokens) {
            larger.detail = detail;
            fits = TRUE;
        }
    }
    if (fits)
        *size = larger;
    return fits;
}

/* Fills @chosen, and returns its layout; NULL if not one table fits. */
static char *
choose(const Run *run, const GPtrArray *ranked, GPtrArray *chosen, size_t max_tokens)
{
    Size size = {0};

    for (guint i = 0; i < ranked->len; i++) {
        g_autoptr(GPtrArray) added = NULL;

        if (g_ptr_array_find(chosen, ranked->pdata[i], NULL))
            continue;
        added = finder_connect(run->askdb->finder, run->schema, chosen, ranked->pdata[i]);
        g_ptr_array_add(added, ranked->pdata[i]);
        /* The best few tables matter more than the notes on them. */
        if (grow(run, &size, added, i < MAX_RANKED_TABLES / 4 ? DETAIL_NAMES : most_detail(run),
                 max_tokens))
            g_ptr_array_extend(chosen, added, NULL, NULL);
    }
    return chosen->len > 0 ? layout_tables(run->schema, chosen, run->dialect, size.detail) : NULL;
}

static void
append_other_names(GString *text, const Run *run, GPtrArray *chosen, size_t max_tokens)
{
    const GPtrArray *tables = run->schema->tables;
    g_autoptr(GString) names = g_string_new(NULL);

    for (guint i = 0; i < tables->len && estimate_tokens(names->len) <= max_tokens; i++) {
        if (!g_ptr_array_find(chosen, tables->pdata[i], NULL))
            append_table_name(g_string_append(names, names->len > 0 ? ", " : ": "), run->dialect,
                              tables->pdata[i]);
    }
    g_string_append_printf(text, "\n\nThere are %u more tables%s.%s", tables->len - chosen->len,
                           estimate_tokens(names->len) <= max_tokens ? names->str : "",
                           run->tools ? " Find them with search_schema." : "");
}

char *
run_lay_out_schema(const Run *run, size_t room, GError **error)
{
    const size_t wanted = config_count(run->askdb->config, SETTING_SCHEMA_TOKENS);
    const size_t budget = MIN(room, wanted > 0 ? wanted : DEFAULT_SCHEMA_TOKENS);
    /* A part of the schema also leaves room for earlier questions. */
    const size_t share = MIN(budget, room - room / 3);
    const size_t table_tokens = share - MIN(share, TOKENS_A_CLOSING);
    g_autofree char *layout = may_fit(run->schema, budget) ? lay_out_whole(run, budget) : NULL;
    g_autoptr(GPtrArray) chosen = g_ptr_array_new();
    g_autoptr(GPtrArray) ranked = NULL;
    GString *text;

    if (layout != NULL)
        return g_steal_pointer(&layout);
    ranked = rank_tables(run, error);
    if (ranked == NULL)
        return NULL;
    layout = choose(run, ranked, chosen, table_tokens);
    if (layout == NULL) {
        g_autofree char *excess =
            g_strdup_printf("not one table fits in the %zu tokens that the schema may take", share);

        fault_context(excess, error);
        return NULL;
    }
    text = g_string_new(layout);
    append_other_names(text, run, chosen,
                       MIN(table_tokens - estimate_tokens(text->len), MAX_NAME_TOKENS));
    return g_string_free(text, FALSE);
}
