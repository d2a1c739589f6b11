/* arguments.c: from the command line to an invocation. */
#include "cli/commands.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#define MAX_LIMIT 100000000
/* More than the library takes, so that it is the one to refuse. */
#define MAX_READ_BYTES 2000000

/* Flags that set the library's setting of the same name. */
static const char *const SETTING_FLAGS[] = {
    "db",    "provider", "model",      "base-url", "mode", "max-rows", "timeout",
    "store", "max-cost", "model-sees", "metrics",  "dbt",  "port",     "listen"};

typedef struct {
    char *settings[G_N_ELEMENTS(SETTING_FLAGS)];
    char *config;
    char *format;
    char *limit;
    char *max_turns;
    gboolean approve;
    gboolean no_trace;
    gboolean json;
    gboolean events;
    gboolean interactive;
    gboolean help;
    gboolean version;
} Flags;

static void
flags_clear(Flags *flags)
{
    for (size_t i = 0; i < G_N_ELEMENTS(flags->settings); i++)
        g_free(flags->settings[i]);
    g_free(flags->config);
    g_free(flags->format);
    g_free(flags->limit);
    g_free(flags->max_turns);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Flags, flags_clear)

void
invocation_clear(Invocation *invocation)
{
    g_free(invocation->operand);
    g_free(invocation->conversation);
    g_free(invocation->search);
    g_free(invocation->chart_file);
    askdb_config_free(invocation->config);
}

AskdbError *
usage_error(const char *hint, const char *format, ...)
{
    g_autofree char *message = NULL;
    va_list arguments;

    va_start(arguments, format);
    message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return askdb_error_new("config", message, hint);
}

static AskdbError *
unknown_flag(const char *argument, const GArray *entries)
{
    /* What follows "=" may be a key. */
    g_autofree char *flag = g_strndup(argument, strcspn(argument, "="));
    g_autofree char *hint = NULL;

    for (guint i = 0; i < entries->len && hint == NULL; i++) {
        const char *name = g_array_index(entries, GOptionEntry, i).long_name;

        if (is_slip_of(flag + strspn(flag, "-"), name))
            hint = g_strdup_printf("Did you mean --%s?", name);
    }
    return usage_error(hint ? hint : HELP_HINT, "unknown flag \"%s\"", flag);
}

/* Leaves the program's name and the operands in @arguments. Values are read as file
 * names, which GLib passes on untouched whatever the locale. */
static AskdbError *
read_flags(Invocation *invocation, Flags *flags, char ***arguments)
{
    const GOptionEntry own[] = {
        {"config", 0, 0, G_OPTION_ARG_FILENAME, &flags->config},
        {"format", 0, 0, G_OPTION_ARG_FILENAME, &flags->format},
        {"limit", 0, 0, G_OPTION_ARG_FILENAME, &flags->limit},
        {"search", 0, 0, G_OPTION_ARG_FILENAME, &invocation->search},
        {"conversation", 0, 0, G_OPTION_ARG_FILENAME, &invocation->conversation},
        {"chart", 0, 0, G_OPTION_ARG_FILENAME, &invocation->chart_file},
        {"max-turns", 0, 0, G_OPTION_ARG_FILENAME, &flags->max_turns},
        {"rerun", 0, 0, G_OPTION_ARG_NONE, &invocation->wants_rerun},
        {"no-trace", 0, 0, G_OPTION_ARG_NONE, &flags->no_trace},
        {"approve", 0, 0, G_OPTION_ARG_NONE, &flags->approve},
        {"json", 0, 0, G_OPTION_ARG_NONE, &flags->json},
        {"events", 0, 0, G_OPTION_ARG_NONE, &flags->events},
        {"verbose", 'v', 0, G_OPTION_ARG_NONE, &invocation->is_verbose},
        {"interactive", 'i', 0, G_OPTION_ARG_NONE, &flags->interactive},
        {"help", 'h', 0, G_OPTION_ARG_NONE, &flags->help},
        {"version", 0, 0, G_OPTION_ARG_NONE, &flags->version},
    };
    g_autoptr(GArray) entries = g_array_new(TRUE, TRUE, sizeof(GOptionEntry));
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_autoptr(GError) error = NULL;

    g_array_append_vals(entries, own, G_N_ELEMENTS(own));
    for (size_t i = 0; i < G_N_ELEMENTS(SETTING_FLAGS); i++)
        g_array_append_vals(
            entries,
            &(GOptionEntry){SETTING_FLAGS[i], 0, 0, G_OPTION_ARG_FILENAME, &flags->settings[i]}, 1);
    g_option_context_add_main_entries(context, (GOptionEntry *)entries->data, NULL);
    g_option_context_set_help_enabled(context, FALSE);
    g_option_context_set_ignore_unknown_options(context, TRUE);
    if (!g_option_context_parse_strv(context, arguments, &error))
        return usage_error(HELP_HINT, "%s", error->message);
    for (char **left = *arguments + 1; *left != NULL; left++) {
        if ((*left)[0] == '-' && (*left)[1] != '\0')
            return unknown_flag(*left, entries);
    }
    return NULL;
}

/* @words came before "--", and @rest after it, where nothing is a command. */
static AskdbError *
read_command(Invocation *invocation, const Flags *flags, char **words, char **rest)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_auto(GStrv) operands = NULL;
    const gboolean is_named = words[0] != NULL && command_find(words[0], &invocation->command);

    g_strv_builder_addv(builder, (const char **)words + is_named);
    g_strv_builder_addv(builder, (const char **)rest);
    operands = g_strv_builder_end(builder);
    invocation->operand = operands[0] ? g_strchug(g_strjoinv(" ", operands)) : NULL;
    if (flags->help || flags->version)
        invocation->command = flags->help ? COMMAND_HELP : COMMAND_VERSION;
    else if (is_named)
        return NULL;
    else if (flags->interactive || (!operands[0] && isatty(STDIN_FILENO) && isatty(STDOUT_FILENO)))
        invocation->command = COMMAND_CHAT;
    else if (words[0] != NULL)
        return check_not_mistyped(words);
    return NULL;
}

static AskdbError *
read_output_flags(Invocation *invocation, const Flags *flags)
{
    static const char *const FORMATS[] = {
        [FORMAT_TABLE] = "table", [FORMAT_CSV] = "csv", [FORMAT_MARKDOWN] = "markdown"};
    const gboolean is_listing =
        invocation->command == COMMAND_TABLES || invocation->command == COMMAND_HISTORY;
    Format format = FORMAT_TABLE;
    guint64 limit = 0;

    while (flags->format != NULL && format < G_N_ELEMENTS(FORMATS) &&
           g_ascii_strcasecmp(flags->format, FORMATS[format]) != 0)
        format++;
    if (format == G_N_ELEMENTS(FORMATS))
        return usage_error("Use table, csv or markdown; for JSON, use --json.",
                           "unknown format \"%s\"", flags->format);
    if (flags->json && flags->events)
        return usage_error("Choose one. The last event holds the whole answer.",
                           "cannot print both --json and --events");
    if (!flags->json && !flags->events)
        invocation->format = format;
    if (flags->limit != NULL && !is_listing)
        return usage_error("To cut a result, use --max-rows.",
                           "--limit is only for \"tables\" and \"history\"");
    if (invocation->search != NULL && !is_listing)
        return usage_error(HELP_HINT, "--search is only for \"tables\" and \"history\"");
    if (flags->limit != NULL &&
        !g_ascii_string_to_unsigned(flags->limit, 10, 1, MAX_LIMIT, &limit, NULL))
        return usage_error("Give a whole number, 1 or more.", "--limit cannot be \"%s\"",
                           flags->limit);
    invocation->limit = limit;
    return NULL;
}

static AskdbError *
read_settings(Invocation *invocation, const Flags *flags)
{
    AskdbError *error = NULL;

    invocation->config = askdb_config_new();
    for (size_t i = 0; i < G_N_ELEMENTS(SETTING_FLAGS) && error == NULL; i++) {
        /* An unset shell variable must not quietly select another database. */
        if (flags->settings[i] != NULL && *g_strstrip(flags->settings[i]) == '\0')
            return usage_error("Give it a value, or leave it out.", "--%s is empty",
                               SETTING_FLAGS[i]);
        askdb_config_set(invocation->config, SETTING_FLAGS[i], flags->settings[i], &error);
    }
    if (error == NULL && flags->approve)
        askdb_config_set(invocation->config, "approve", "true", &error);
    if (error == NULL && flags->no_trace)
        askdb_config_set(invocation->config, "trace", "false", &error);
    if (error == NULL && flags->max_turns != NULL)
        askdb_config_set(invocation->config, "max_tool_calls", flags->max_turns, &error);
    if (error == NULL)
        askdb_config_load(invocation->config, flags->config, &error);
    return error;
}

static AskdbError *
read_operand_from_input(Invocation *invocation)
{
    size_t length;

    if (g_strcmp0(invocation->operand, "-") != 0)
        return NULL;
    g_free(invocation->operand);
    invocation->operand = g_malloc0(MAX_READ_BYTES + 1);
    length = fread(invocation->operand, 1, MAX_READ_BYTES, stdin);
    if (ferror(stdin))
        return askdb_error_new(errno == EINTR ? "cancelled" : "config",
                               "could not read standard input",
                               "Give the text as an argument instead.");
    if (strlen(invocation->operand) < length)
        return usage_error("Save it as UTF-8.", "standard input is not UTF-8 text");
    return NULL;
}

AskdbError *
read_arguments(Invocation *invocation, char **arguments)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_auto(GStrv) words = NULL;
    g_auto(Flags) flags = {0};
    g_autoptr(AskdbError) command_error = NULL;
    AskdbError *error;

    for (; *arguments != NULL && !g_str_equal(*arguments, "--"); arguments++) {
        /* No flag has a blank in its name, so "-- a comment" can start a statement. */
        const gboolean is_text =
            **arguments == '-' && strcspn(*arguments, " \n") < strcspn(*arguments, "=");
        g_autofree char *word = g_strconcat(is_text ? " " : "", *arguments, NULL);

        g_strv_builder_add(builder, word);
    }
    words = g_strv_builder_end(builder);
    /* Looked for by hand, since GLib forgets the flags of a line that it rejects. */
    if (g_strv_contains((const char *const *)words, "--json"))
        invocation->format = FORMAT_JSON;
    else if (g_strv_contains((const char *const *)words, "--events"))
        invocation->format = FORMAT_EVENTS;
    error = read_flags(invocation, &flags, &words);
    command_error = read_command(invocation, &flags, words + 1, arguments + (*arguments != NULL));
    if (error != NULL || command_error != NULL) {
        /* It may hold an unknown flag's value, and that may be a key. */
        g_clear_pointer(&invocation->operand, g_free);
        return error ? error : g_steal_pointer(&command_error);
    }
    if (invocation->command == COMMAND_HELP || invocation->command == COMMAND_VERSION)
        return NULL;
    error = read_output_flags(invocation, &flags);
    error = error ? error : check_operand(invocation);
    error = error ? error : read_settings(invocation, &flags);
    return error ? error : read_operand_from_input(invocation);
}
