/* search.c: how the table search's time and memory grow from 1,000 tables to 10,000.
 *
 * The tables are copies of the retrieval pools', all in one schema, and each refers to one table
 * of tenants. The questions are the tuning set's. Times are this thread's processor time.
 *
 * Usage: build/bench/search_bench ../shared/data/retrieval */
#include "catalog/search.h"
#include "base/file.h"
#include "base/json.h"
#include "catalog/vectors.h"
#include "clock.h"

#include <glib/gstdio.h>
#include <malloc.h>

#define DIMENSIONS 384 /* MiniLM's */
#define LIMIT 15
#define QUESTIONS 500
#define BUILDS 5
#define MAX_SEARCH_MILLISECONDS 5
/* Of what a table costs among 10,000 to what it costs among 1,000. */
#define MAX_GROWTH 1.5

/* These two replace llm/embedding.c: the model's call is not what is measured, and comparing
 * vectors takes as long whatever they hold. */
const char *
embedder_identity(G_GNUC_UNUSED const Embedder *embedder)
{
    return "noise";
}

GArray *
embedder_embed(G_GNUC_UNUSED Embedder *embedder, G_GNUC_UNUSED const char *const *texts,
               guint count, G_GNUC_UNUSED GError **error)
{
    GArray *numbers = g_array_new(FALSE, FALSE, sizeof(float));

    for (guint i = 0; i < count * DIMENSIONS; i++)
        g_array_append_vals(numbers, &(float){(float)g_random_double_range(-1, 1)}, 1);
    return numbers;
}

static double
megabytes(void)
{
    const struct mallinfo2 heap = mallinfo2();

    return (double)(heap.uordblks + heap.hblkhd) / 1e6;
}

static gboolean
read_lines(const char *folder, const char *name, json_t *values)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autoptr(FILE) file = fopen(path, "re");

    for (json_t *value; file != NULL && (value = json_loadf(file, JSON_DISABLE_EOF_CHECK, NULL));)
        json_array_append_new(values, value);
    return file != NULL;
}

static void
add_copy(Schema *schema, const json_t *original, size_t copy)
{
    const json_t *columns = json_object_get(original, "columns");
    const json_t *keys = json_object_get(original, "foreign_keys");
    g_autofree char *prefix = g_strdup_printf("%s_%zu_", member_string(original, "schema"), copy);
    g_autofree char *name = g_strconcat(prefix, member_string(original, "table"), NULL);
    Table *table = schema_add_table(schema, "public", name);

    table->comment = schema_text(member_string(original, "label"));
    for (size_t i = 0; i < json_array_size(columns); i++) {
        const json_t *column = json_array_get(columns, i);

        table_add_column(table, member_string(column, "name"), "text")->comment =
            schema_text(member_string(column, "label"));
    }
    table_add_column(table, "tenant_id", "integer");
    for (size_t i = 0; i < json_array_size(keys); i++) {
        const json_t *key = json_array_get(keys, i);
        g_autofree char *target = g_strconcat(prefix, member_string(key, "table"), NULL);

        foreign_key_add_pair(table_add_foreign_key(table, "public", target),
                             member_string(key, "column"), member_string(key, "to"));
    }
}

static Schema *
make_schema(const json_t *pool, size_t count)
{
    Schema *schema = schema_new("bench");

    table_add_column(schema_add_table(schema, "public", "tenants"), "id", "integer");
    for (size_t i = 0; i + 1 < count; i++)
        add_copy(schema, json_array_get(pool, i % json_array_size(pool)),
                 i / json_array_size(pool));
    return schema;
}

typedef struct {
    double milliseconds; /* the least of several */
    double megabytes;
} Cost;

/* As a warm start builds it: the vectors come from the cache. */
static Cost
measure_index(const Schema *schema)
{
    Cost cost = {G_MAXDOUBLE};

    for (int i = 0; i < BUILDS; i++) {
        const Cost before = {processor_microseconds() / 1e3, megabytes()};
        Search *search = search_new(schema);
        Vectors *vectors = vectors_new(schema, NULL, DIMENSIONS, &(Caller){0}, NULL);

        cost = (Cost){MIN(cost.milliseconds, processor_microseconds() / 1e3 - before.milliseconds),
                      MAX(cost.megabytes, megabytes() - before.megabytes)};
        vectors_free(vectors);
        search_free(search);
    }
    return cost;
}

static int
compare_times(const void *first, const void *second)
{
    return (*(const double *)first > *(const double *)second) -
           (*(const double *)first < *(const double *)second);
}

/* Returns the 95th percentile. @vectors may be NULL. */
static double
measure_searches(const Search *search, const Vectors *vectors, const json_t *questions)
{
    double times[QUESTIONS];

    for (size_t i = 0; i < QUESTIONS; i++) {
        const char *text = member_string(json_array_get(questions, i), "question");
        g_autoptr(GArray) asked = embedder_embed(NULL, &text, 1, NULL);
        const double start = processor_microseconds() / 1e3;
        g_autofree float *cosines = vectors ? vectors_compare(vectors, (float *)asked->data) : NULL;

        g_ptr_array_unref(search_rank(search, &(Evidence){text, NULL, cosines}, LIMIT));
        times[i] = processor_microseconds() / 1e3 - start;
    }
    qsort(times, QUESTIONS, sizeof *times, compare_times);
    g_print("  a search %s: median %.2f ms, 95th percentile %.2f ms\n",
            vectors ? "with vectors" : "on words and keys", times[QUESTIONS / 2],
            times[QUESTIONS * 95 / 100]);
    return times[QUESTIONS * 95 / 100];
}

/* Returns what the index costs for each table. */
static Cost
measure(const json_t *pool, const json_t *questions, size_t count, double *search_time)
{
    g_autoptr(Schema) schema = make_schema(pool, count);
    Search *search = search_new(schema);
    Vectors *vectors = vectors_new(schema, NULL, DIMENSIONS, &(Caller){0}, NULL);
    const Cost cost = measure_index(schema);

    g_print("%zu tables\n  the index, with vectors: %.0f ms, %.1f MB\n", count, cost.milliseconds,
            cost.megabytes);
    measure_searches(search, NULL, questions);
    *search_time = measure_searches(search, vectors, questions);
    vectors_free(vectors);
    search_free(search);
    return (Cost){cost.milliseconds / (double)count, cost.megabytes / (double)count};
}

static void
remove_tree(const char *path) /* NOLINT(misc-no-recursion): it is three deep */
{
    g_autoptr(GDir) listing = g_dir_open(path, 0, NULL);

    for (const char *name; listing != NULL && (name = g_dir_read_name(listing)) != NULL;) {
        g_autofree char *inner = g_build_filename(path, name, NULL);

        remove_tree(inner);
    }
    g_remove(path);
}

int
main(int argc, char **argv)
{
    g_autoptr(json_t) pool = json_array();
    g_autoptr(json_t) questions = json_array();
    g_autofree char *cache = NULL;
    double search_time;
    Cost small;
    Cost large;

    if (argc != 2 || !read_lines(argv[1], "spider_tables.jsonl", pool) ||
        !read_lines(argv[1], "bird_tables.jsonl", pool) ||
        !read_lines(argv[1], "spider_tuning.jsonl", questions)) {
        g_printerr("Skipped: give the folder of the retrieval pools.\n");
        return 0;
    }
    cache = g_dir_make_tmp("askdb-bench-XXXXXX", NULL);
    g_setenv("XDG_CACHE_HOME", cache, TRUE);
    small = measure(pool, questions, 1000, &search_time);
    large = measure(pool, questions, 10000, &search_time);
    remove_tree(cache);
    g_print("At 10,000, a table costs %.2f times the time and %.2f times the memory.\n",
            large.milliseconds / small.milliseconds, large.megabytes / small.megabytes);
    return search_time > MAX_SEARCH_MILLISECONDS ||
           large.milliseconds > MAX_GROWTH * small.milliseconds ||
           large.megabytes > MAX_GROWTH * small.megabytes;
}
