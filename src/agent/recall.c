/* recall.c: show the model the earlier questions: the latest whole, and older ones in brief. */
#include "agent/prompts.h"
#include "agent/run.h"
#include "base/text.h"

/* Past this, history costs more than it tells, however large the context. */
#define MAX_HISTORY_TOKENS 12000
#define BRIEF_SHARE 4
#define BRIEF_CHARACTERS 200
#define BRIEF_HEADING "\n\nEarlier in this conversation, in brief:\n"

static void
add_filled(GPtrArray *messages, const Run *run, const char *template, const json_t *memory)
{
    const char *digest = member_string(memory, "digest");
    g_autofree char *text = text_fill(
        template, (const char *[]){"dialect", run->dialect->name, "notes", "", "question",
                                   member_string(memory, "question"), "digest", digest, NULL});

    g_ptr_array_add(messages, message_new(ROLE_USER, text));
}

static void
retell_with_tools(GPtrArray *messages, const json_t *memory)
{
    const json_t *statements = json_object_get(memory, "sql");
    const char *digest = member_string(memory, "digest");
    const char *text = member_string(memory, "text");

    g_ptr_array_add(messages, message_new(ROLE_USER, member_string(memory, "question")));
    for (size_t i = 0; i < json_array_size(statements); i++) {
        const gboolean has_digest = digest != NULL && i + 1 == json_array_size(statements);
        Message *asker = message_new(ROLE_ASSISTANT, NULL);
        const ToolCall *call =
            add_sql_call(asker, json_string_value(json_array_get(statements, i)));

        g_ptr_array_add(messages, asker);
        g_ptr_array_add(messages, message_new_tool_result(call, has_digest ? digest : "It ran."));
    }
    g_ptr_array_add(messages, message_new(ROLE_ASSISTANT, text ? text : WITHHELD_ANSWER));
}

static void
retell_directly(GPtrArray *messages, const Run *run, const json_t *memory)
{
    const char *sql = memory_last_sql(memory);

    add_filled(messages, run, embedded_direct_question, memory);
    if (sql != NULL)
        g_ptr_array_add(messages, message_new(ROLE_ASSISTANT, sql));
    if (member_string(memory, "digest") != NULL)
        add_filled(messages, run, embedded_direct_prose, memory);
    if (member_string(memory, "text") != NULL)
        g_ptr_array_add(messages, message_new(ROLE_ASSISTANT, member_string(memory, "text")));
}

/* askdb's own clarifying question is left out: the turn after it has the question and the choice.
 */
static gboolean
is_shown(const json_t *memory)
{
    return member_string(memory, "asked_metric") == NULL;
}

static GPtrArray *
messages_of(const Run *run, guint index)
{
    Turn *turn = run->conversation->turns->pdata[index];

    if (turn->messages != NULL)
        return turn->messages;
    turn->messages = message_list_new();
    if (is_shown(turn->memory) && run->tools != NULL)
        retell_with_tools(turn->messages, turn->memory);
    else if (is_shown(turn->memory))
        retell_directly(turn->messages, run, turn->memory);
    return turn->messages;
}

/* The oldest turn from which the rest fit, among those that are not folded yet. */
static guint
first_that_fits(const Run *run, size_t max_tokens)
{
    guint first = run->conversation->turns->len;

    for (size_t tokens = 0; first > run->conversation->folded; first--) {
        tokens += messages_estimate_tokens(messages_of(run, first - 1));
        if (tokens > max_tokens)
            break;
    }
    return first;
}

/* Each fold changes the start of the prompt and so empties the provider's cache. Folding more
 * than is needed makes that rare. */
static void
fold(const Run *run, size_t max_tokens)
{
    AskdbConversation *conversation = run->conversation;
    const size_t room = max_tokens - max_tokens / BRIEF_SHARE;
    guint needed;

    if (conversation->folded == 0 && first_that_fits(run, max_tokens) == 0)
        return;
    needed = first_that_fits(run, room);
    if (needed > conversation->folded)
        conversation->folded =
            MAX(needed, MIN(first_that_fits(run, room / 2), conversation->turns->len - 1));
}

static char *
brief_of(const json_t *memory)
{
    const char *parts[] = {member_string(memory, "question"), memory_last_sql(memory),
                           member_string(memory, "text")};
    GString *line = g_string_new(NULL);

    for (size_t i = 0; is_shown(memory) && i < G_N_ELEMENTS(parts); i++) {
        g_autofree char *part = parts[i] ? text_clip_line(parts[i], BRIEF_CHARACTERS) : NULL;

        if (part != NULL)
            g_string_append_printf(line, "%s%s", i == 0 ? "- " : " => ", part);
    }
    return g_string_free(g_string_append(line, line->len > 0 ? "\n" : ""), FALSE);
}

/* Returns whether every folded turn is in it. */
static gboolean
append_briefs(GString *system, const AskdbConversation *conversation, size_t max_tokens)
{
    g_autoptr(GString) briefs = g_string_new(NULL);
    guint left = conversation->folded;

    for (; left > 0; left--) {
        g_autofree char *line =
            brief_of(((const Turn *)conversation->turns->pdata[left - 1])->memory);

        if (estimate_tokens(strlen(BRIEF_HEADING) + briefs->len + strlen(line)) > max_tokens)
            break;
        g_string_prepend(briefs, line);
    }
    if (briefs->len > 0)
        g_string_append_printf(system, BRIEF_HEADING "%s", briefs->str);
    return left == 0;
}

void
run_recall(Run *run, size_t max_tokens, GString *system, GPtrArray *messages)
{
    const AskdbConversation *conversation = run->conversation;

    max_tokens = MIN(max_tokens, MAX_HISTORY_TOKENS);
    fold(run, max_tokens);
    if (!append_briefs(system, conversation, max_tokens / BRIEF_SHARE) ||
        conversation->has_lost_turns)
        warnings_add(run->answer->warnings, "history_cut",
                     "The oldest questions of this conversation no longer fit the model's context, "
                     "and were left out.");
    for (guint i = conversation->folded; i < conversation->turns->len; i++)
        g_ptr_array_extend(messages, messages_of(run, i), NULL, NULL);
}

const char *
memory_last_sql(const json_t *memory)
{
    const json_t *statements = json_object_get(memory, "sql");

    return json_string_value(json_array_get(statements, json_array_size(statements) - 1));
}
