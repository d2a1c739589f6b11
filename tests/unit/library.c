/* The public interface. test_library.py runs each case against the model that it scripts. */
#include <askdb.h>
#include <glib.h>
#include <math.h>
#include <pthread.h>

#define THREADS 8
#define QUESTIONS_A_THREAD 5

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Askdb, askdb_close)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AskdbAnswer, askdb_answer_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AskdbCancel, askdb_cancel_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AskdbConfig, askdb_config_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AskdbError, askdb_error_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AskdbQuery, askdb_query_free)

static Askdb *
open_demo(void)
{
    g_autoptr(AskdbConfig) config = askdb_config_new();
    Askdb *askdb;

    g_assert_true(askdb_config_set(config, "api_key", "secret", NULL));
    g_assert_null(askdb_config_get(config, "api_key"));
    g_assert_true(askdb_config_load(config, NULL, NULL));
    askdb = askdb_open(config, NULL, NULL);
    g_assert_nonnull(askdb);
    return askdb;
}

static void
test_results(void)
{
    Askdb *askdb = open_demo();
    g_autoptr(AskdbError) error = NULL;
    g_autoptr(AskdbQuery) query = askdb_run_sql(askdb, "SELECT 0.1 + 0.2, 'a', NULL", NULL, NULL);

    g_assert_null(askdb_run_sql(askdb, "DROP TABLE orders", NULL, &error));
    askdb_close(askdb);
    g_assert_cmpstr(askdb_error_code(error), ==, "refused");
    g_assert_false(askdb_error_is_temporary(error));
    g_assert_cmpstr(askdb_query_value_text(query, 0, 0), ==, "0.3");
    g_assert_cmpfloat(askdb_query_value_number(query, 0, 0), ==, 0.1 + 0.2);
    g_assert_true(isnan(askdb_query_value_number(query, 0, 1)));
    g_assert_cmpint(askdb_query_value_type(query, 0, 2), ==, ASKDB_VALUE_NULL);
}

static void
tell_rate(AskdbToolCall *call, void *count)
{
    ++*(int *)count;
    if (g_str_equal(askdb_tool_call_arguments(call), "{\"currency\":\"EUR\"}"))
        askdb_tool_call_reply(call, "1.1");
    else
        askdb_tool_call_fail(call, askdb_tool_call_string(call, "currency"));
}

static void
note_observation(const AskdbEvent *event, void *notes)
{
    const AskdbError *error = askdb_event_error(event);

    if (askdb_event_kind(event) == ASKDB_EVENT_OBSERVATION)
        g_string_append_printf(notes, "[%s]",
                               error ? askdb_error_message(error) : askdb_event_text(event));
}

static void
test_tool(void)
{
    g_autoptr(Askdb) askdb = open_demo();
    g_autoptr(GString) notes = g_string_new(NULL);
    g_autoptr(AskdbAnswer) answer = NULL;
    int count = 0;

    g_assert_true(askdb_add_tool(askdb, "rate", "A rate.",
                                 "{\"type\":\"object\",\"required\":[\"currency\"]}", tell_rate,
                                 &count, NULL));
    answer = askdb_ask(askdb, NULL, "The rate?", note_observation, notes, NULL);
    g_assert_cmpstr(
        notes->str, ==,
        "[argument \"currency\" of rate is missing or invalid][tool \"rate\" failed: XXX][1.1]");
    g_assert_cmpint(count, ==, 2);
    g_assert_cmpstr(askdb_answer_text(answer), ==, "It is 1.1.");
    g_assert_null(askdb_answer_warning_code(answer, 0));
}

static void
test_bad_tools(void)
{
    g_autoptr(Askdb) askdb = open_demo();

    g_assert_false(askdb_add_tool(askdb, "execute_sql", "Mine.", NULL, tell_rate, NULL, NULL));
    g_assert_false(askdb_add_tool(askdb, "two words", "Mine.", NULL, tell_rate, NULL, NULL));
    g_assert_false(askdb_add_tool(askdb, "rate", "Mine.", "[", tell_rate, NULL, NULL));
    g_assert_false(askdb_add_tool(askdb, "rate", "Mine.", NULL, NULL, NULL, NULL));
}

static void
cancel_at_rows(const AskdbEvent *event, void *cancel)
{
    if (askdb_event_kind(event) == ASKDB_EVENT_ROWS)
        askdb_cancel_request(cancel);
}

static void
test_cancel_from_handler(void)
{
    g_autoptr(Askdb) askdb = open_demo();
    g_autoptr(AskdbCancel) cancel = askdb_cancel_new();
    g_autoptr(AskdbAnswer) answer = askdb_ask(askdb, NULL, "One?", cancel_at_rows, cancel, cancel);

    g_assert_cmpint(askdb_answer_status(answer), ==, ASKDB_STATUS_FAILED);
    g_assert_cmpstr(askdb_error_code(askdb_answer_error(answer)), ==, "cancelled");
    g_assert_cmpuint(askdb_answer_query_count(answer), ==, 1);
}

static void *
cancel_soon(void *cancel)
{
    g_usleep(G_USEC_PER_SEC / 2);
    askdb_cancel_request(cancel);
    return NULL;
}

static void
test_cancel_from_thread(void)
{
    g_autoptr(Askdb) askdb = open_demo();
    g_autoptr(AskdbCancel) cancel = askdb_cancel_new();
    g_autoptr(AskdbAnswer) answer = NULL;
    g_autoptr(AskdbQuery) afterwards = NULL;
    pthread_t thread;

    pthread_create(&thread, NULL, cancel_soon, cancel);
    answer = askdb_ask(askdb, NULL, "For ever?", NULL, NULL, cancel);
    pthread_join(thread, NULL);
    g_assert_cmpstr(askdb_error_code(askdb_answer_error(answer)), ==, "cancelled");
    askdb_cancel_reset(cancel);
    afterwards = askdb_run_sql(askdb, "SELECT 1", cancel, NULL);
    g_assert_nonnull(afterwards);
}

static void *
ask_repeatedly(void *askdb)
{
    for (int i = 0; i < QUESTIONS_A_THREAD; i++) {
        g_autoptr(AskdbAnswer) answer = askdb_ask(askdb, NULL, "How many?", NULL, NULL, NULL);

        g_assert_cmpstr(askdb_answer_text(answer), ==, "400.");
        g_assert_cmpstr(askdb_query_value_text(askdb_answer_query(answer, 0), 0, 0), ==, "400");
        g_assert_null(askdb_run_sql(askdb, "SELECT nmae FROM customers", NULL, NULL));
    }
    return NULL;
}

static void
test_threads(void)
{
    g_autoptr(Askdb) askdb = open_demo();
    pthread_t threads[THREADS];

    for (int i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, ask_repeatedly, askdb);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
}

int
main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/library/results", test_results);
    g_test_add_func("/library/tool", test_tool);
    g_test_add_func("/library/bad-tools", test_bad_tools);
    g_test_add_func("/library/cancel-from-handler", test_cancel_from_handler);
    g_test_add_func("/library/cancel-from-thread", test_cancel_from_thread);
    g_test_add_func("/library/threads", test_threads);
    return g_test_run();
}
