/* metrics_properties.c: any text is read or refused with its line, and saving disturbs nothing. */
#include "knowledge/contents.h"
#include "random_text.h"

#define ROUNDS 1500
#define SAVING_ROUNDS 12
#define SAVERS 4

static const char *const YAML_PIECES[] = {"metrics:\n",
                                          "tables:\n",
                                          "joins:\n",
                                          "rules: ",
                                          "verified_queries:\n",
                                          "- ",
                                          "  ",
                                          "\n",
                                          "\r\n",
                                          "name: a\n",
                                          "definition: ",
                                          "caution: ",
                                          "readings: ",
                                          "columns: ",
                                          "from: a.b\n",
                                          "to: ",
                                          "<<: ",
                                          "&x ",
                                          "*x",
                                          "[",
                                          "]",
                                          "{",
                                          "}",
                                          ", ",
                                          ": ",
                                          "|\n",
                                          "\"",
                                          "#",
                                          "\t",
                                          "新",
                                          "\xff",
                                          "---\n",
                                          "a",
                                          NULL};

static const char *const WORDS[] = {
    "by ",  "not ",  "excluding ",   "including ", "of ", "first ", "order ", "count ",
    "30 ",  "days ", "rather than ", ". ",         ", ",  ";",      "按",     "不",
    "扣除", "退款",  "的",           "。",         "甲",  "乙",     "é",      "¨",
    "ﬁ",    "-",     "s ",           "\n",         NULL};

static const char *const SQL_PIECES[] = {
    "SELECT ",      "\n",           "  ",           "\t",   "'", "\"", "\\",   ": ",
    " #",           "- ",           "---",          "新",   "😀", "\r", "\x1b", "\xc2\x85",
    "\xe2\x80\xa8", "\xef\xbb\xbf", "\xef\xbf\xbf", "\x7f", "|", NULL};

/* Each comment, and each line with "keep", must survive. */
static const char *const LAYOUTS[] = {
    "",
    "# keep",
    ("\xef\xbb\xbf# keep 新\r\nrules: [keep]\r\nverified_queries:\r\n- question: Old 新\r\n  sql: "
     "x "
     "# keep\r\n"),
    "verified_queries: # keep\n# keep\nrules: [keep]\n",
    "verified_queries: []  # keep\nrules: [keep]",
    "verified_queries: null\n",
    "---\n  rules: [keep]\n",
    "rules: [keep]\n...\n",
    ("Verified-Queries:\n    -   sql: >-  # keep\n          x\n\n        question: old 新?\n\n    "
     "# "
     "keep\nrules: [keep]\n"),
    "verified_queries:\n  - question: keep\n    sql: |\n      keep\n      # keep\n\n\n# keep\n",
    "verified_queries:\n  - {question: Old 新, sql: x} # keep\n",
    "verified_queries: [{question: keep, sql: keep}]\n",
    "{\"rules\": [\"keep\"]}\n",
    "{}",
};

static void
test_any_text_is_read_or_blamed(void)
{
    g_autoptr(GRand) generator = g_rand_new_with_seed(SEED);

    for (int round = 0; round < ROUNDS; round++) {
        g_autofree char *text = random_text(generator, YAML_PIECES, 16);
        g_autoptr(GString) content = g_string_new(text);
        g_autoptr(Knowledge) knowledge = knowledge_new("m");
        g_autoptr(GError) error = NULL;
        g_autoptr(Entry) root = metrics_file_read(knowledge, content, &error);

        g_assert_true((root == NULL) == (error != NULL));
        if (error != NULL) {
            g_assert_true(g_str_has_prefix(error->message, "m:"));
            g_assert_cmpint(g_ascii_digit_value(error->message[2]), >, 0);
            g_assert_nonnull(error_hint(error));
        }
    }
}

static void
test_any_caution_gives_readings(void)
{
    g_autoptr(GRand) generator = g_rand_new_with_seed(SEED);

    for (int round = 0; round < ROUNDS; round++) {
        g_autoptr(Knowledge) knowledge = knowledge_new("m");
        g_autofree char *question = random_text(generator, WORDS, 10);
        Metric *metric = knowledge_add_metric(knowledge, 1);
        g_autoptr(GPtrArray) named = NULL;

        metric->name = g_strdup("m");
        metric->aliases = g_new0(char *, 1);
        metric->tables = g_new0(char *, 1);
        metric->definition = random_text(generator, WORDS, 12);
        metric->caution = random_text(generator, WORDS, 20);
        metric_complete_readings(metric);
        named = metric_match_readings(metric, question);
        g_assert_cmpuint(metric->readings->len, >=, 2);
        g_assert_cmpuint(named->len, <=, metric->readings->len);
    }
}

static guint
count_in(const char *text, const char *part)
{
    g_autoptr(GString) copy = g_string_new(text);

    return g_string_replace(copy, part, "", 0);
}

static Knowledge *
read_saved(char **text)
{
    Knowledge *knowledge = knowledge_new("saved.yaml");
    g_autoptr(GString) content = read_limited_file("saved.yaml", G_MAXINT, "", NULL);
    g_autoptr(Entry) root = metrics_file_read(knowledge, content, NULL);

    g_assert_nonnull(root);
    *text = g_strdup(content->str);
    return knowledge;
}

static void
assert_saves(const char *layout, const char *question, const char *sql)
{
    g_autoptr(Knowledge) knowledge = knowledge_new("saved.yaml");
    g_autoptr(Knowledge) saved = NULL;
    g_autoptr(GError) error = NULL;
    g_autofree char *text = NULL;

    knowledge_save_verified(knowledge, question, sql, &error);
    if (error != NULL)
        g_error("%s, with %s in:\n%s", error->message, g_strescape(sql, NULL), layout);
    saved = read_saved(&text);
    g_assert_cmpstr(knowledge_find_verified(saved, question)->sql, ==, sql);
    g_assert_cmpuint(saved->verified->len, ==, g_hash_table_size(saved->verified_by_key));
    g_assert_cmpuint(count_in(text, "keep"), ==, count_in(layout, "keep"));
    g_assert_cmpuint(count_in(text, "\r\n"), ==, strchr(layout, '\r') ? count_in(text, "\n") : 0);
}

static void
test_saving_keeps_the_rest(void)
{
    g_autoptr(GRand) generator = g_rand_new_with_seed(SEED);

    for (size_t i = 0; i < G_N_ELEMENTS(LAYOUTS); i++) {
        g_assert_true(g_file_set_contents("saved.yaml", LAYOUTS[i], -1, NULL));
        for (int round = 0; round < SAVING_ROUNDS; round++) {
            g_autofree char *middle = random_text(generator, SQL_PIECES, 6);
            g_autofree char *sql = g_strconcat("(", middle, ")", NULL);

            assert_saves(LAYOUTS[i], round % 3 == 0 ? "OLD 新" : round % 3 == 1 ? sql : "b", sql);
        }
    }
}

/* Each has a Knowledge of its own, as a process would, so only the file's lock is between them. */
static void *
save_several(void *number)
{
    g_autoptr(Knowledge) knowledge = knowledge_new("saved.yaml");

    for (int round = 0; round < SAVING_ROUNDS; round++) {
        g_autofree char *question = g_strdup_printf("%d of %d", round, GPOINTER_TO_INT(number));

        g_assert_nonnull(knowledge_save_verified(knowledge, question, "SELECT 1", NULL));
    }
    return NULL;
}

static void
test_savers_lose_nothing(void)
{
    pthread_t savers[SAVERS];
    g_autoptr(Knowledge) saved = NULL;
    g_autofree char *text = NULL;

    g_assert_true(g_file_set_contents("saved.yaml", "", -1, NULL));
    for (int i = 0; i < SAVERS; i++)
        pthread_create(&savers[i], NULL, save_several, GINT_TO_POINTER(i));
    for (int i = 0; i < SAVERS; i++)
        pthread_join(savers[i], NULL);
    saved = read_saved(&text);
    g_assert_cmpuint(saved->verified->len, ==, (guint)(SAVERS * SAVING_ROUNDS));
}

int
main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/metrics/any-text", test_any_text_is_read_or_blamed);
    g_test_add_func("/metrics/any-caution", test_any_caution_gives_readings);
    g_test_add_func("/metrics/saving", test_saving_keeps_the_rest);
    g_test_add_func("/metrics/savers", test_savers_lose_nothing);
    return g_test_run();
}
