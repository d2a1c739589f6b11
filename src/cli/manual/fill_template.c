/* fill_template.c: write the table of commands and flags into the man page, or into a shell's
 * completions. The build runs it as: fill_template TEMPLATE OUTPUT */
#include "cli/usage.h"

#include <stdio.h>

/* @text as the rest of a line of roff. */
static void
append_roff(GString *page, const char *text)
{
    g_autoptr(GString) escaped = g_string_new(text);

    g_string_replace(escaped, "\\", "\\e", 0);
    g_string_replace(escaped, "-", "\\-", 0);
    g_string_replace(escaped, "\"", "\\(dq", 0);
    g_string_replace(escaped, "'", "\\(aq", 0);
    g_string_append_printf(page, "\\&%s", escaped->str);
}

static void
append_man_entry(GString *page, const char *term, const char *value, const char *help)
{
    append_roff(g_string_append(page, ".TP\n\\fB"), term);
    append_roff(g_string_append(page, value ? "\\fR \\fI" : ""), value ? value : "");
    append_roff(g_string_append(page, "\\fR\n"), help);
    g_string_append_c(page, '\n');
}

static void
write_man_commands(GString *page)
{
    for (const CommandUsage *command = COMMANDS; command < COMMANDS + COMMAND_COUNT; command++)
        append_man_entry(page, command->name, command->operand, command->help);
}

static void
write_man_flags(GString *page)
{
    for (const FlagUsage *flag = FLAGS; flag < FLAGS + FLAG_COUNT; flag++) {
        g_autofree char *term = flag->letter
                                    ? g_strdup_printf("-%c, --%s", flag->letter, flag->name)
                                    : g_strconcat("--", flag->name, NULL);

        if (flag->section != NULL)
            g_string_append_printf(page, ".SS %s\n", flag->section);
        append_man_entry(page, term, flag->value, flag->help);
    }
}

static void
write_man_examples(GString *page)
{
    for (const char *const *example = USAGE_EXAMPLES; *example != NULL; example++) {
        append_roff(page, *example);
        g_string_append_c(page, '\n');
    }
}

static void
write_man_settings(GString *page)
{
    append_roff(page, USAGE_SETTINGS);
}

static void
write_man_statuses(GString *page)
{
    g_auto(GStrv) statuses = g_strsplit(USAGE_EXIT_STATUS, "; ", -1);

    for (char **status = statuses; *status != NULL; status++) {
        g_auto(GStrv) parts = g_strsplit(*status, " ", 2);

        append_man_entry(page, parts[0], NULL, parts[1]);
    }
}

static void
write_version(GString *text)
{
    g_string_append(text, ASKDB_VERSION);
}

static void
write_purpose(GString *text)
{
    g_string_append(text, USAGE_PURPOSE);
}

static void
write_command_names(GString *script)
{
    for (Command command = 0; command < COMMAND_COUNT; command++)
        g_string_append_printf(script, "%s%s", command > 0 ? " " : "", COMMANDS[command].name);
}

/* What comes before a semicolon, for a menu. */
static char *
shorten(const char *help)
{
    return g_strndup(help, strcspn(help, ";"));
}

/* All three shells read this quoting alike. */
static void G_GNUC_PRINTF(2, 3) append_quoted(GString *script, const char *format, ...)
{
    g_autofree char *text = NULL;
    g_autofree char *quoted = NULL;
    va_list arguments;

    va_start(arguments, format);
    text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    quoted = g_shell_quote(text);
    g_string_append(script, quoted);
}

static void
append_commands_of(GString *script, Flag flag, gboolean is_served, const char *separator)
{
    const char *before = "";

    for (Command command = 0; command < COMMAND_COUNT; command++) {
        if (flag_serves(flag, command) == is_served) {
            g_string_append_printf(script, "%s%s", before, COMMANDS[command].name);
            before = separator;
        }
    }
}

static void
append_bash_offer(GString *script, const char *words, Paths paths)
{
    static const char *const ACTIONS[] = {"", " paths=file", " paths=directory"};

    g_string_append_printf(script, "words='%s'%s", words ? words : "", ACTIONS[paths]);
}

static void
write_bash_values(GString *script)
{
    for (const FlagUsage *flag = FLAGS; flag < FLAGS + FLAG_COUNT; flag++) {
        if (flag->value == NULL)
            continue;
        g_string_append_printf(script, "    --%s) ", flag->name);
        append_bash_offer(script, flag->words, flag->paths);
        g_string_append(script, " ;;\n");
    }
}

static void
write_bash_commands(GString *script)
{
    for (Command command = 0; command < COMMAND_COUNT; command++) {
        g_string_append_printf(script, "    %s) ", COMMANDS[command].name);
        append_bash_offer(script, COMMANDS[command].words, COMMANDS[command].paths);
        g_string_append(script, " flags='");
        for (Flag flag = 0; flag < FLAG_COUNT; flag++) {
            if (flag_serves(flag, command))
                g_string_append_printf(script, " --%s", FLAGS[flag].name);
        }
        g_string_append(script, "' ;;\n");
    }
}

static char *
zsh_action(const char *words, Paths paths)
{
    static const char *const ACTIONS[] = {" ", "_files", "_files -/"};

    if (words == NULL)
        return g_strdup(ACTIONS[paths]);
    return paths == PATHS_NONE ? g_strdup_printf("(%s)", words)
                               : g_strdup_printf("{compadd %s; %s}", words, ACTIONS[paths]);
}

static void
write_zsh_commands(GString *script)
{
    for (const CommandUsage *command = COMMANDS; command < COMMANDS + COMMAND_COUNT; command++) {
        g_autofree char *help = shorten(command->help);
        g_autofree char *action = zsh_action(command->words, command->paths);

        append_quoted(g_string_append(script, "menu+=("), "%s:%s", command->name, help);
        g_string_append_printf(script, ") actions[%s]=", command->name);
        append_quoted(script, "%s", action);
        g_string_append_c(script, '\n');
    }
}

static void
write_zsh_flags(GString *script)
{
    for (Flag flag = 0; flag < FLAG_COUNT; flag++) {
        const FlagUsage *usage = &FLAGS[flag];
        g_autofree char *help = shorten(usage->help);
        g_autofree char *action = zsh_action(usage->words, usage->paths);

        append_commands_of(g_string_append(script, "[[ $command == ("), flag, TRUE, "|");
        g_string_append(script, ") ]] && flags+=(");
        if (usage->value != NULL)
            append_quoted(script, "--%s=[%s]:%s:%s", usage->name, help, usage->value, action);
        else
            append_quoted(script, "--%s[%s]", usage->name, help);
        if (usage->letter != '\0')
            append_quoted(g_string_append_c(script, ' '), "-%c[%s]", usage->letter, help);
        g_string_append(script, ")\n");
    }
}

static void
append_fish_offer(GString *script, const char *words, Paths paths)
{
    if (words != NULL)
        g_string_append_printf(script, " -a '%s'", words);
    g_string_append(script, paths == PATHS_FILES     ? " -F"
                            : paths == PATHS_FOLDERS ? " -f -a '(__fish_complete_directories)'"
                                                     : " -f");
}

static void
write_fish_commands(GString *script)
{
    for (const CommandUsage *command = COMMANDS; command < COMMANDS + COMMAND_COUNT; command++) {
        g_autofree char *help = shorten(command->help);

        g_string_append_printf(script, "complete -c askdb -n __askdb_lacks_command -a %s -d ",
                               command->name);
        append_quoted(script, "%s", help);
        g_string_append_printf(script, "\ncomplete -c askdb -n '__fish_seen_subcommand_from %s'",
                               command->name);
        append_fish_offer(script, command->words, command->paths);
        g_string_append_c(script, '\n');
    }
}

static void
write_fish_flags(GString *script)
{
    for (Flag flag = 0; flag < FLAG_COUNT; flag++) {
        const FlagUsage *usage = &FLAGS[flag];
        /* A line without a command asks a question. */
        const gboolean is_for_asking = flag_serves(flag, COMMAND_ASK);
        g_autofree char *help = shorten(usage->help);

        g_string_append_printf(script, "complete -c askdb -l %s", usage->name);
        if (usage->letter != '\0')
            g_string_append_printf(script, " -s %c", usage->letter);
        if (usage->commands != 0) {
            g_string_append_printf(script, " -n '%s__fish_seen_subcommand_from ",
                                   is_for_asking ? "not " : "");
            append_commands_of(script, flag, !is_for_asking, " ");
            g_string_append_c(script, '\'');
        }
        if (usage->value != NULL)
            append_fish_offer(g_string_append(script, " -r"), usage->words, usage->paths);
        append_quoted(g_string_append(script, " -d "), "%s", help);
        g_string_append_c(script, '\n');
    }
}

static const struct {
    const char *mark;
    void (*write)(GString *text);
} PARTS[] = {
    {"@VERSION@", write_version},
    {"@PURPOSE@", write_purpose},
    {"@COMMAND_NAMES@", write_command_names},
    {"@MAN_COMMANDS@\n", write_man_commands},
    {"@MAN_FLAGS@\n", write_man_flags},
    {"@MAN_EXAMPLES@\n", write_man_examples},
    {"@MAN_SETTINGS@", write_man_settings},
    {"@MAN_STATUSES@\n", write_man_statuses},
    {"@BASH_VALUES@\n", write_bash_values},
    {"@BASH_COMMANDS@\n", write_bash_commands},
    {"@ZSH_COMMANDS@\n", write_zsh_commands},
    {"@ZSH_FLAGS@\n", write_zsh_flags},
    {"@FISH_COMMANDS@\n", write_fish_commands},
    {"@FISH_FLAGS@\n", write_fish_flags},
};

int
main(int count, char **arguments)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *template = NULL;
    g_autoptr(GString) text = NULL;

    if (count == 3 && g_file_get_contents(arguments[1], &template, NULL, &error)) {
        text = g_string_new(template);
        for (size_t i = 0; i < G_N_ELEMENTS(PARTS); i++) {
            g_autoptr(GString) part = g_string_new(NULL);

            PARTS[i].write(part);
            g_string_replace(text, PARTS[i].mark, part->str, 0);
        }
        if (g_file_set_contents(arguments[2], text->str, -1, &error))
            return 0;
    }
    (void)fprintf(stderr, "%s\n", error ? error->message : "usage: fill_template TEMPLATE OUTPUT");
    return 1;
}
