/* help.c: the table of commands and flags, as --help prints it. */
#include "cli/cli.h"
#include "cli/terminal.h"

#define HELP_COLUMN 26
#define HELP_WIDTH 86

/* After @head, @text fills the columns from @indent on. */
static void
append_entry(GString *help, const char *head, size_t indent, const char *text)
{
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    size_t line_start = help->len;

    g_string_append_printf(help, "%-*s%s", (int)indent, head, words[0]);
    for (char **word = words + 1; *word != NULL; word++) {
        if (help->len - line_start + 1 + strlen(*word) <= HELP_WIDTH) {
            g_string_append_printf(help, " %s", *word);
            continue;
        }
        line_start = help->len + 1;
        g_string_append_printf(help, "\n%*s%s", (int)indent, "", *word);
    }
    g_string_append_c(help, '\n');
}

void
print_help(void)
{
    g_autoptr(GString) help = g_string_new(NULL);

    g_string_printf(help, "askdb: %s.\n\nUsage:\n", USAGE_PURPOSE);
    for (const CommandUsage *command = COMMANDS; command < COMMANDS + COMMAND_COUNT; command++) {
        g_autofree char *head = g_strjoin(" ", "  askdb", command->name, command->operand, NULL);

        append_entry(help, head, HELP_COLUMN, command->help);
    }
    g_string_append(help, "\nExamples:\n");
    for (const char *const *example = USAGE_EXAMPLES; *example != NULL; example++)
        g_string_append_printf(help, "  %s\n", *example);
    for (const FlagUsage *flag = FLAGS; flag < FLAGS + FLAG_COUNT; flag++) {
        const char letter[] = {'-', flag->letter, ',', ' ', '\0'};
        g_autofree char *head =
            g_strconcat("  ", flag->letter ? letter : "", "--", flag->name, " ", flag->value, NULL);

        if (flag->section != NULL)
            g_string_append_printf(help, "\n%s:\n", flag->section);
        append_entry(help, head, HELP_COLUMN, flag->help);
    }
    append_entry(g_string_append_c(help, '\n'), "", 0, USAGE_SETTINGS);
    append_entry(g_string_append_c(help, '\n'), "Exit status: ", 0, USAGE_EXIT_STATUS);
    write_raw(OUT, help->str);
}
