#include "cli/commands.h"

gboolean
is_slip_of(const char *typed, const char *name)
{
    size_t same = 0;

    while (name[same] != '\0' && g_ascii_tolower(typed[same]) == name[same])
        same++;
    typed += same;
    name += same;
    if (same == 0 || *typed == '\0' || *name == '\0')
        return same > 0 && strlen(typed) + strlen(name) <= 1;
    return g_str_equal(typed + 1, name + 1) || g_str_equal(typed + 1, name) ||
           g_str_equal(typed, name + 1) ||
           (typed[0] == name[1] && typed[1] == name[0] && g_str_equal(typed + 2, name + 2));
}

gboolean
command_find(const char *word, Command *found)
{
    for (Command command = 0; command < COMMAND_COUNT; command++) {
        if (g_str_equal(word, COMMANDS[command].name)) {
            *found = command;
            return TRUE;
        }
    }
    return FALSE;
}

static gboolean
is_one_word(const char *text)
{
    return *text != '\0' &&
           text[strspn(text, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_-")] == '\0';
}

AskdbError *
check_not_mistyped(char **words)
{
    if (!is_one_word(words[0]))
        return NULL;
    for (size_t i = 0; i < COMMAND_COUNT; i++) {
        g_autofree char *hint =
            g_strdup_printf("Did you mean \"%s\"? If it is a question, start with \"askdb ask\".",
                            COMMANDS[i].name);

        if (is_slip_of(words[0], COMMANDS[i].name))
            return usage_error(hint, "unknown command \"%s\"", words[0]);
    }
    if (words[1] == NULL || (words[2] == NULL && strchr(words[1], ' ') != NULL))
        return usage_error(HELP_HINT " If it is a question, start with \"askdb ask\".",
                           "unknown command \"%s\"", words[0]);
    return NULL;
}

AskdbError *
check_operand(const Invocation *invocation)
{
    const Command command = invocation->command;

    if (invocation->operand == NULL && command == COMMAND_ASK)
        return usage_error(HELP_HINT " Try: askdb --db demo \"How many orders were cancelled?\"",
                           "no question was given");
    if (invocation->operand == NULL && command == COMMAND_SQL)
        return usage_error("Give it in quotes, or \"-\" to read standard input.",
                           "no statement was given");
    if (invocation->operand != NULL && command == COMMAND_EVAL && invocation->earlier_run == NULL)
        return usage_error("Name the file with --cases or --public.",
                           "\"eval\" takes an argument only with --compare");
    if (invocation->operand != NULL && COMMANDS[command].operand == NULL)
        return usage_error("Name the database with --db.", "\"%s\" takes no argument",
                           COMMANDS[command].name);
    if (invocation->wants_rerun && command != COMMAND_REPLAY)
        return usage_error("Try: askdb replay --rerun", "--rerun is only for \"replay\"");
    if (invocation->chart_file != NULL && command != COMMAND_ASK && command != COMMAND_CHAT)
        return usage_error(HELP_HINT, "--chart is only for \"ask\" and \"chat\"");
    if (invocation->format == FORMAT_EVENTS && command != COMMAND_ASK && command != COMMAND_CHAT &&
        (command != COMMAND_REPLAY || invocation->wants_rerun))
        return usage_error("Use --json.", "\"%s\" has no events", COMMANDS[command].name);
    return NULL;
}
