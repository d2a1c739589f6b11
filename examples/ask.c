/* Ask the demo shop a question, print each step, and give the model a tool of our own.
 *
 *     cc ask.c $(pkg-config --cflags --libs askdb) -o ask
 *     ./ask "How many orders were cancelled?" */
#include <askdb.h>
#include <stdio.h>

static void
print_event(const AskdbEvent *event, void *user_data)
{
    (void)user_data;
    if (askdb_event_kind(event) == ASKDB_EVENT_ROWS)
        printf("%s\n(%zu rows)\n", askdb_event_text(event),
               askdb_query_row_count(askdb_event_query(event)));
    if (askdb_event_kind(event) == ASKDB_EVENT_END)
        printf("%s\n", askdb_answer_text(askdb_event_answer(event)));
    if (askdb_event_kind(event) == ASKDB_EVENT_ERROR)
        printf("error: %s\n", askdb_event_text(event));
}

static void
tell_fiscal_year(AskdbToolCall *call, void *user_data)
{
    askdb_tool_call_reply(call, user_data);
}

int
main(int argc, char **argv)
{
    AskdbConfig *config = askdb_config_new();
    AskdbError *error = NULL;
    AskdbAnswer *answer = NULL;
    Askdb *askdb = NULL;
    bool is_answered;

    if (askdb_config_set(config, "db", "demo", &error) && askdb_config_load(config, NULL, &error))
        askdb = askdb_open(config, NULL, &error);
    if (askdb != NULL && askdb_add_tool(askdb, "fiscal_year", "When the fiscal year starts.", NULL,
                                        tell_fiscal_year, "On 1 April.", &error))
        answer = askdb_ask(askdb, NULL, argc > 1 ? argv[1] : "", print_event, NULL, NULL);
    else
        printf("error: %s\n%s\n", askdb_error_message(error), askdb_error_hint(error));
    is_answered = answer != NULL && askdb_answer_status(answer) == ASKDB_STATUS_ANSWERED;

    askdb_answer_free(answer);
    askdb_close(askdb);
    askdb_error_free(error);
    askdb_config_free(config);
    return is_answered ? 0 : 1;
}
