/* calls.c: serve one tool call, and word what came of it for the model. */
#include "agent/catalog_tools.h"
#include "agent/run.h"
#include "base/text.h"
#include "sql/extract.h"
#include "sql/statement.h"

/* The second is answered from memory with a warning, and the third ends the run. */
#define MAX_SAME_CALLS 2

typedef struct {
    guint count;
    char *edit;      /* what the user ran in its place, or NULL */
    char *reply;     /* or, */
    GError *failure; /* if it failed */
} Served;

static void
served_free(void *item)
{
    Served *served = item;

    g_free(served->edit);
    g_free(served->reply);
    g_clear_error(&served->failure);
    g_free(served);
}

/* Models put the right SQL under another key, in a fence, or outside any object. */
static json_t *
read_arguments(const Run *run, const ToolCall *call)
{
    const char *text = call->arguments->str;
    g_autoptr(json_t) arguments =
        json_loads(text_is_blank(text) ? "{}" : text, JSON_DECODE_ANY, NULL);
    const char *given = member_string(arguments, "sql");
    g_autofree char *sql = NULL;

    if (!g_str_equal(call->name, TOOL_EXECUTE_SQL))
        return g_steal_pointer(&arguments);
    if (given == NULL)
        sql = sql_extract_from_json(run->dialect, arguments);
    else if (g_str_has_prefix(given + strspn(given, " \r\n"), "```"))
        sql = sql_extract(run->dialect, given, NULL);
    if (sql != NULL && json_object_set_new(arguments, "sql", json_string(sql)) != 0)
        return json_pack("{ss}", "sql", sql);
    return g_steal_pointer(&arguments);
}

static Served *
find_served(Run *run, const ToolCall *call, const json_t *arguments, const char *sql)
{
    g_autofree char *normal = sql         ? sql_normalize(run->dialect, sql)
                              : arguments ? dump_json(arguments)
                                          : g_strdup(call->arguments->str);
    g_autofree char *key = g_strconcat(call->name, " ", normal, NULL);
    Served *served;

    if (run->served == NULL)
        run->served = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, served_free);
    served = g_hash_table_lookup(run->served, key);
    if (served == NULL) {
        served = g_new0(Served, 1);
        g_hash_table_insert(run->served, g_steal_pointer(&key), served);
    }
    return served;
}

static char *
perform(Run *run, const char *tool, const json_t *arguments, char **edit, GError **error)
{
    g_autofree char *reply = NULL;

    if (!toolbox_check_call(run->askdb->toolbox, tool, arguments, error))
        return NULL;
    if (g_str_equal(tool, TOOL_EXECUTE_SQL))
        return run_execute_sql(run, arguments, edit, error);
    if (g_str_equal(tool, TOOL_ASK_CLARIFICATION)) {
        run_clarify(run, member_string(arguments, "question"),
                    json_object_get(arguments, "options"));
        return g_strdup("The user was asked.");
    }
    if (g_str_equal(tool, TOOL_DECLINE)) {
        run_decline(run, member_string(arguments, "reason"));
        return g_strdup("The user was told.");
    }
    reply = toolbox_is_lookup(run->askdb->toolbox, tool)
                ? run_look_up(run, tool, arguments, edit, error)
                : toolbox_run(run->askdb->toolbox, tool, arguments, error);
    return reply ? text_clip(reply, run_observation_bytes(run)) : NULL;
}

static gboolean
can_be_repaired(const GError *failure)
{
    return error_is(failure, ERROR_QUERY) || error_is(failure, ERROR_REFUSED) ||
           error_is(failure, ERROR_REFUSED_WRITE) || error_is(failure, ERROR_TIMEOUT) ||
           error_is(failure, ERROR_COST) || error_is(failure, ERROR_MODEL_SLIP) ||
           error_is(failure, ERROR_FAILED);
}

static char *
describe(const Run *run, const Served *served, const ToolCall *call, const char *sql)
{
    const char *lead = served->count > 1 ? "You have sent exactly this before. " : "";
    g_autofree char *quoted = text_clip(sql ? sql : call->arguments->str, MAX_QUOTED_CHARACTERS);
    g_autofree char *edit =
        served->edit ? g_strdup_printf("The user changed your SQL to:\n%s\n", served->edit) : NULL;
    g_autofree char *message = NULL;
    gboolean is_withheld;

    if (served->failure == NULL)
        return g_strconcat(lead, edit ? edit : "", served->reply, NULL);
    is_withheld = run->sight < SIGHT_RESULTS && error_may_quote_values(served->failure);
    message = text_clip(served->failure->message, MAX_QUOTED_CHARACTERS);
    return g_strdup_printf("%s%sThis %s failed:\n%s\nError: %s\nHint: %s", lead, edit ? edit : "",
                           sql ? "SQL" : "call", edit ? served->edit : quoted,
                           is_withheld ? "the message is withheld, since it could quote a value"
                                       : message,
                           is_withheld ? "Check casts, divisions and the arguments of functions."
                                       : error_hint(served->failure));
}

static void
observe(const Run *run, const ToolCall *call, const char *text, GError *failure)
{
    event_send(run->caller, &(AskdbEvent){ASKDB_EVENT_OBSERVATION, text, call->name, call->id,
                                          .error = failure ? &(AskdbError){failure} : NULL});
}

static gboolean
admit(Run *run, Served *served, GError **error)
{
    run->is_repeating = ++served->count > 1;
    if (served->count > MAX_SAME_CALLS)
        return fail(error, ERROR_REPEATED, "Put the question another way, or use a stronger model.",
                    "the model kept repeating the same call");
    return budget_allow_call(&run->budget, error);
}

/* Not for a look-up, which gives no result, and neither is a setback nor mends one. */
static void
count_outcome(Run *run, const Served *served)
{
    if (served->failure != NULL)
        run_set_back(run, g_error_copy(served->failure));
    else if (served->count == 1)
        run->successes++;
}

char *
run_serve_call(Run *run, const ToolCall *call, GError **error)
{
    g_autoptr(json_t) arguments = read_arguments(run, call);
    const char *sql =
        g_str_equal(call->name, TOOL_EXECUTE_SQL) ? member_string(arguments, "sql") : NULL;
    Served *served = find_served(run, call, arguments, sql);
    g_autoptr(GError) cause = NULL;
    char *observation;

    event_send(run->caller,
               &(AskdbEvent){ASKDB_EVENT_TOOL_CALL, call->arguments->str, call->name, call->id});
    if (admit(run, served, &cause) && served->count == 1)
        served->reply = perform(run, call->name, arguments, &served->edit, &cause);
    if (cause != NULL && !can_be_repaired(cause)) {
        observe(run, call, cause->message, cause);
        fail_with(error, &cause);
        return NULL;
    }
    if (cause != NULL)
        served->failure = g_steal_pointer(&cause);
    if (!toolbox_is_lookup(run->askdb->toolbox, call->name))
        count_outcome(run, served);
    observation = describe(run, served, call, sql);
    observe(run, call, observation, served->failure);
    return observation;
}

ToolCall *
add_sql_call(Message *message, const char *sql)
{
    ToolCall *call = message_add_call(message, NULL, TOOL_EXECUTE_SQL);

    emit_string_member(g_string_append_c(call->arguments, '{'), "sql", sql);
    g_string_append_c(call->arguments, '}');
    return call;
}

char *
run_serve_sql(Run *run, const char *sql, GError **error)
{
    g_autoptr(Message) holder = message_new(ROLE_ASSISTANT, NULL);

    return run_serve_call(run, add_sql_call(holder, sql), error);
}

void
run_set_back(Run *run, GError *cause)
{
    g_clear_error(&run->setback);
    run->setback = cause;
    run->setback_count++;
    run->is_partly_served = FALSE;
    if (run->refused_write == NULL && error_is(cause, ERROR_REFUSED_WRITE))
        run->refused_write = g_error_copy(cause);
}

gboolean
run_begin_repair(Run *run, GError **error)
{
    if (!budget_allow_repair(&run->budget, error))
        return FALSE;
    event_send(run->caller, &(AskdbEvent){ASKDB_EVENT_RETRY, run->setback->message,
                                          .attempt = (gint64)run->budget.repairs_since_result});
    return TRUE;
}
