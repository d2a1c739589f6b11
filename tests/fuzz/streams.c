/* streams.c: what arrives in pieces must read the same wherever it is cut. */
#include "base/error.h"
#include "db/clickhouse/rows.h"
#include "fuzz.h"
#include "llm/model.h"

static const Protocol *const PROTOCOLS[] = {&ANTHROPIC_MESSAGES, &CHAT_COMPLETIONS, &GEMINI_CONTENT,
                                            &OLLAMA_CHAT, &OPENAI_RESPONSES};

static Model *model;

static void
prepare_model(void)
{
    AskdbConfig *config = config_of((const char *[]){"provider", "openai-compatible", "model", "m",
                                                     "base_url", "http://model.invalid", NULL});

    model = model_new(config, NULL);
    g_assert_nonnull(model);
    askdb_config_free(config);
}

/* With a @seed of 0 there is one piece. */
static size_t
next_piece(guint32 *seed, size_t left)
{
    return *seed == 0 ? left : draw_length(seed, left);
}

static gboolean
collect(const char *message, void *messages, GError **error G_GNUC_UNUSED)
{
    g_ptr_array_add(messages, g_strdup(message));
    return TRUE;
}

static GStrv
cut_messages(Framing framing, const char *bytes, size_t size, guint32 seed)
{
    GPtrArray *messages = g_ptr_array_new();
    g_autoptr(StreamReader) reader = stream_reader_new(framing, collect, messages);

    for (size_t at = 0, length = 0; at < size; at += length) {
        length = next_piece(&seed, size - at);
        g_assert_true(stream_reader_feed(reader, bytes + at, length, NULL));
    }
    g_assert_true(stream_reader_finish(reader, NULL));
    g_ptr_array_add(messages, NULL);
    return (GStrv)g_ptr_array_free(messages, FALSE);
}

/* Server-sent events may end their lines in three ways, and start with a byte-order mark. */
static void
check_line_ends(const char *bytes, size_t size, GStrv messages)
{
    static const char *const FORMS[][2] = {{"", "\r\n"}, {"", "\r"}, {"\ufeff", "\n"}};

    if (memchr(bytes, '\r', size) != NULL || g_str_has_prefix(bytes, "\ufeff"))
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(FORMS); i++) {
        g_autoptr(GString) stream = g_string_new(FORMS[i][0]);
        g_auto(GStrv) again = NULL;

        for (size_t at = 0; at < size; at++)
            g_string_append_len(stream, bytes[at] == '\n' ? FORMS[i][1] : bytes + at,
                                bytes[at] == '\n' ? -1 : 1);
        again = cut_messages(FRAMING_EVENTS, stream->str, stream->len, seed_of(bytes, size));
        g_assert_cmpstrv(again, messages);
    }
}

static void
check_event(const AskdbEvent *event, void *data G_GNUC_UNUSED)
{
    assert_text(event->text);
}

/* Whatever was read can be sent back as the next request's history. */
static void
read_reply(const Protocol *protocol, GStrv messages)
{
    const Caller caller = {check_event};
    g_autoptr(Reply) reply = reply_new(&caller, NULL, NULL);
    g_autoptr(Message) system = message_new(ROLE_SYSTEM, "Answer.");
    g_autoptr(GPtrArray) history = g_ptr_array_new();
    g_autoptr(GError) error = NULL;
    g_autoptr(json_t) request = NULL;

    model->protocol = protocol;
    for (; *messages != NULL && !reply->is_complete; messages++) {
        if (!protocol->read_message(model, *messages, reply, &error)) {
            assert_error(error);
            return;
        }
    }
    reply_end(reply);
    assert_text(reply->message->text->str);
    g_assert_true(reply->usage.input_tokens >= 0 && reply->usage.output_tokens >= 0 &&
                  reply->usage.cached_tokens >= 0);
    g_ptr_array_add(history, system);
    g_ptr_array_add(history, reply->message);
    request = protocol->write_request(model, &(ModelRequest){history});
    g_assert_nonnull(request);
}

static void
read_events(const char *bytes, size_t size)
{
    for (Framing framing = FRAMING_EVENTS; framing <= FRAMING_LINES; framing++) {
        g_auto(GStrv) whole = cut_messages(framing, bytes, size, 0);
        g_auto(GStrv) pieces = cut_messages(framing, bytes, size, seed_of(bytes, size));

        g_assert_cmpstrv(pieces, whole);
        if (framing == FRAMING_EVENTS)
            check_line_ends(bytes, size, whole);
        for (size_t i = 0; i < G_N_ELEMENTS(PROTOCOLS); i++) {
            if (PROTOCOLS[i]->framing == framing)
                read_reply(PROTOCOLS[i], whole);
        }
    }
}

const Target EVENTS_TARGET = {"events", .take_bytes = read_events, .prepare = prepare_model};

static char *
strip_thinking(const char *text, guint32 seed)
{
    const Caller caller = {check_event};
    g_autoptr(Reply) reply = reply_new(&caller, NULL, NULL);

    for (size_t left = strlen(text), length = 0; left > 0; text += length, left -= length) {
        g_autofree char *piece = NULL;

        length = (size_t)(g_utf8_find_next_char(text + next_piece(&seed, left) - 1, NULL) - text);
        piece = g_strndup(text, length);
        reply_add_text(reply, piece);
    }
    reply_end(reply);
    return g_strdup(reply->message->text->str);
}

static void
read_thinking(const char *text)
{
    g_autofree char *whole = strip_thinking(text, 0);
    g_autofree char *pieces = strip_thinking(text, seed_of(text, strlen(text)));

    g_assert_cmpstr(pieces, ==, whole);
    g_assert_nonnull(strstr(text, whole));
}

const Target THINKING_TARGET = {"thinking", read_thinking};

static char *
describe_rows(const char *bytes, size_t size, guint32 seed)
{
    const QueryLimits limits = {.max_rows = 20, .max_bytes = 1000000};
    ChRows *rows = ch_rows_new("SELECT", &limits);
    GString *json = g_string_new(NULL);

    for (size_t at = 0, length = 0; at < size; at += length) {
        length = next_piece(&seed, size - at);
        ch_rows_feed(rows, bytes + at, length);
    }
    if (rows->kinds->len > 0 && ch_rows_are_sound(rows)) {
        result_append_json(json, rows->result);
        json_decref(parse_json(json->str));
    }
    g_string_append(json, ch_rows_error(rows) ? ch_rows_error(rows) : "");
    ch_rows_free(rows);
    return g_string_free(json, FALSE);
}

static void
read_rows(const char *bytes, size_t size)
{
    g_autofree char *whole = describe_rows(bytes, size, 0);
    g_autofree char *pieces = describe_rows(bytes, size, seed_of(bytes, size));

    g_assert_cmpstr(pieces, ==, whole);
}

const Target CLICKHOUSE_TARGET = {"clickhouse", .take_bytes = read_rows};
