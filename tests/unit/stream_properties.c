#include "llm/reply.h"
#include "llm/stream.h"
#include "random_text.h"

#define ROUNDS 10000

static gboolean
collect(const char *message, void *collected, GError **error G_GNUC_UNUSED)
{
    g_string_append_printf(collected, "[%s]", message);
    return TRUE;
}

/* With no @generator, in one piece. */
static size_t
next_piece(GRand *generator, const char *rest)
{
    const size_t wanted = generator ? (size_t)g_rand_int_range(generator, 1, 6) : G_MAXSIZE;

    return MIN(wanted, strlen(rest));
}

static char *
read_stream(const char *text, Framing framing, GRand *generator)
{
    GString *collected = g_string_new(NULL);
    g_autoptr(StreamReader) reader = stream_reader_new(framing, collect, collected);

    for (size_t size; (size = next_piece(generator, text)) > 0; text += size)
        g_assert_true(stream_reader_feed(reader, text, size, NULL));
    g_assert_true(stream_reader_finish(reader, NULL));
    return g_string_free(collected, FALSE);
}

static void
test_events(void)
{
    g_autofree char *read = read_stream(": hi\n\nevent: x\r\ndata: a\r\ndata:b\r\n\r\n\ndata:  c",
                                        FRAMING_EVENTS, NULL);
    g_autofree char *with_returns = read_stream("\ufeffdata: a\r\rdata: b", FRAMING_EVENTS, NULL);

    g_assert_cmpstr(read, ==, "[a\nb][ c]");
    g_assert_cmpstr(with_returns, ==, "[a][b]");
}

static void
test_splits_do_not_matter(void)
{
    static const char *const PIECES[] = {"data:", "data: ", ":", "\n", "\r\n",
                                         "\n\n",  "é",      "{", NULL};
    g_autoptr(GRand) generator = g_rand_new_with_seed(SEED);

    for (int round = 0; round < ROUNDS; round++) {
        const Framing framing = round % 2 ? FRAMING_EVENTS : FRAMING_LINES;
        g_autofree char *text = random_text(generator, PIECES, 30);
        g_autofree char *whole = read_stream(text, framing, NULL);
        g_autofree char *split = read_stream(text, framing, generator);

        g_assert_cmpstr(split, ==, whole);
    }
}

static void
test_the_limit_is_exact(void)
{
    g_autofree char *line = g_strnfill(MAX_STREAM_MESSAGE_BYTES, 'x');
    g_autoptr(StreamReader) reader = stream_reader_new(FRAMING_LINES, collect, NULL);

    g_assert_true(stream_reader_feed(reader, line, MAX_STREAM_MESSAGE_BYTES, NULL));
    g_assert_false(stream_reader_feed(reader, "x", 1, NULL));
}

static void
test_reasoning_is_removed_wherever_it_is_split(void)
{
    static const char *const PIECES[] = {"<", "</", "</thin", "<thin", " ", "\n", "a", ">", NULL};
    static const char *const FRAMES[][2] = {
        {"<think>", "</think>"}, {"\f\n<think>", "</think>\n"}, {"", "</think>"}};
    g_autoptr(GRand) generator = g_rand_new_with_seed(SEED);
    const Caller caller = {0};

    for (int round = 0; round < ROUNDS; round++) {
        const char *const *frame = FRAMES[(size_t)round % G_N_ELEMENTS(FRAMES)];
        g_autofree char *thought = random_text(generator, PIECES, 8);
        g_autofree char *answer = random_text(generator, PIECES, 8);
        g_autofree char *text = g_strconcat(frame[0], thought, frame[1], answer, NULL);
        g_autoptr(Reply) reply = reply_new(&caller, NULL, NULL);
        const char *rest = text;

        for (size_t size; (size = next_piece(generator, rest)) > 0; rest += size) {
            g_autofree char *piece = g_strndup(rest, size);

            reply_add_text(reply, piece);
        }
        reply_end(reply);
        g_assert_cmpstr(reply->message->text->str, ==, g_strstrip(answer));
    }
}

int
main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/stream/events", test_events);
    g_test_add_func("/stream/splits-do-not-matter", test_splits_do_not_matter);
    g_test_add_func("/stream/limit", test_the_limit_is_exact);
    g_test_add_func("/stream/reasoning", test_reasoning_is_removed_wherever_it_is_split);
    return g_test_run();
}
