/* arguments.c: from the command line to an invocation. */
#include "cli/commands.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#define MAX_LIMIT 100000000
/* More than the library takes, so that it is the one to refuse. */
#define MAX_READ_BYTES 2000000

typedef struct {
    char *values[FLAG_COUNT];
    gboolean is_on[FLAG_COUNT]; /* of those that take no value */
} Flags;

static void
flags_clear(Flags *flags)
{
    for (Flag flag = 0; flag < FLAG_COUNT; flag++)
        g_free(flags->values[flag]);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Flags, flags_clear)

void
invocation_clear(Invocation *invocation)
{
    g_free(invocation->operand);
    g_free(invocation->conversation);
    g_free(invocation->search);
    g_free(invocation->chart_file);
    g_free(invocation->earlier_run);
    g_free(invocation->eval.cases);
    g_free(invocation->eval.db_dir);
    g_free(invocation->eval.databases);
    g_free(invocation->eval.only);
    g_free(invocation->eval.scoring);
    g_free(invocation->eval.predictions);
    g_free(invocation->eval.judge_model);
    g_free(invocation->eval.output);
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
unknown_flag(const char *argument)
{
    /* What follows "=" may be a key. */
    g_autofree char *flag = g_strndup(argument, strcspn(argument, "="));
    g_autofree char *hint = NULL;

    for (Flag known = 0; known < FLAG_COUNT && hint == NULL; known++) {
        if (is_slip_of(flag + strspn(flag, "-"), FLAGS[known].name))
            hint = g_strdup_printf("Did you mean --%s?", FLAGS[known].name);
    }
    return usage_error(hint ? hint : HELP_HINT, "unknown flag \"%s\"", flag);
}

/* Leaves the program's name and the operands in @arguments. Values are read as file
 * names, which GLib passes on untouched whatever the locale. */
static AskdbError *
read_flags(Flags *flags, char ***arguments)
{
    GOptionEntry entries[FLAG_COUNT + 1] = {{0}};
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_autoptr(GError) error = NULL;

    for (Flag flag = 0; flag < FLAG_COUNT; flag++) {
        const FlagUsage *usage = &FLAGS[flag];

        entries[flag] = (GOptionEntry){
            usage->name, usage->letter, 0, usage->value ? G_OPTION_ARG_FILENAME : G_OPTION_ARG_NONE,
            usage->value ? (void *)&flags->values[flag] : &flags->is_on[flag]};
    }
    g_option_context_add_main_entries(context, entries, NULL);
    g_option_context_set_help_enabled(context, FALSE);
    g_option_context_set_ignore_unknown_options(context, TRUE);
    if (!g_option_context_parse_strv(context, arguments, &error))
        return usage_error(HELP_HINT, "%s", error->message);
    for (char **left = *arguments + 1; *left != NULL; left++) {
        if ((*left)[0] == '-' && (*left)[1] != '\0')
            return unknown_flag(*left);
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
    if (flags->is_on[FLAG_HELP] || flags->is_on[FLAG_VERSION])
        invocation->command = flags->is_on[FLAG_HELP] ? COMMAND_HELP : COMMAND_VERSION;
    else if (is_named)
        return NULL;
    else if (flags->is_on[FLAG_INTERACTIVE] ||
             (!operands[0] && isatty(STDIN_FILENO) && isatty(STDOUT_FILENO)))
        invocation->command = COMMAND_CHAT;
    else if (words[0] != NULL)
        return check_not_mistyped(words);
    return NULL;
}

/* An unset shell variable must not quietly select another database. */
static AskdbError *
fail_empty(Flag flag)
{
    return usage_error("Give it a value, or leave it out.", "--%s is empty", FLAGS[flag].name);
}

static AskdbError *
read_count(const Flags *flags, Flag flag, guint64 least, guint64 most, size_t *count)
{
    g_autofree char *hint = NULL;
    guint64 number = 0;

    if (flags->values[flag] == NULL ||
        g_ascii_string_to_unsigned(flags->values[flag], 10, least, most, &number, NULL)) {
        *count = number;
        return NULL;
    }
    hint = g_strdup_printf(
        "Give a whole number from %" G_GUINT64_FORMAT " to %" G_GUINT64_FORMAT ".", least, most);
    return usage_error(hint, "--%s cannot be \"%s\"", FLAGS[flag].name, flags->values[flag]);
}

static AskdbError *
read_output_flags(Invocation *invocation, const Flags *flags)
{
    static const char *const FORMATS[] = {
        [FORMAT_TABLE] = "table", [FORMAT_CSV] = "csv", [FORMAT_MARKDOWN] = "markdown"};
    const gboolean is_listing =
        invocation->command == COMMAND_TABLES || invocation->command == COMMAND_HISTORY;
    Format format = FORMAT_TABLE;

    while (flags->values[FLAG_FORMAT] != NULL && format < G_N_ELEMENTS(FORMATS) &&
           g_ascii_strcasecmp(flags->values[FLAG_FORMAT], FORMATS[format]) != 0)
        format++;
    if (format == G_N_ELEMENTS(FORMATS))
        return usage_error("Use table, csv or markdown; for JSON, use --json.",
                           "unknown format \"%s\"", flags->values[FLAG_FORMAT]);
    if (flags->is_on[FLAG_JSON] && flags->is_on[FLAG_EVENTS])
        return usage_error("Choose one. The last event holds the whole answer.",
                           "cannot print both --json and --events");
    if (!flags->is_on[FLAG_JSON] && !flags->is_on[FLAG_EVENTS])
        invocation->format = format;
    if (flags->values[FLAG_LIMIT] != NULL && !is_listing)
        return usage_error("To cut a result, use --max-rows.",
                           "--limit is only for \"tables\" and \"history\"");
    if (invocation->search != NULL && !is_listing)
        return usage_error(HELP_HINT, "--search is only for \"tables\" and \"history\"");
    return read_count(flags, FLAG_LIMIT, 1, MAX_LIMIT, &invocation->limit);
}

static void
take_plain_flags(Invocation *invocation, const Flags *flags)
{
    invocation->search = g_strdup(flags->values[FLAG_SEARCH]);
    invocation->conversation = g_strdup(flags->values[FLAG_CONVERSATION]);
    invocation->chart_file = g_strdup(flags->values[FLAG_CHART]);
    invocation->earlier_run = g_strdup(flags->values[FLAG_COMPARE]);
    invocation->wants_rerun = flags->is_on[FLAG_RERUN];
    invocation->is_verbose = flags->is_on[FLAG_VERBOSE];
}

static AskdbError *
check_eval_flags(const Invocation *invocation, const Flags *flags)
{
    const gboolean has_cases = flags->values[FLAG_CASES] || flags->values[FLAG_PUBLIC];

    for (Flag flag = FIRST_EVAL_FLAG; flag <= LAST_EVAL_FLAG; flag++) {
        if (invocation->command != COMMAND_EVAL && (flags->values[flag] || flags->is_on[flag]))
            return usage_error(HELP_HINT, "--%s is only for \"eval\"", FLAGS[flag].name);
        if (g_strcmp0(flags->values[flag], "") == 0)
            return fail_empty(flag);
    }
    if (flags->values[FLAG_CASES] != NULL && flags->values[FLAG_PUBLIC] != NULL)
        return usage_error("Run one after the other.", "cannot take both --cases and --public");
    if (invocation->command == COMMAND_EVAL && !has_cases && invocation->operand == NULL)
        return usage_error("Give --cases FILE, or --public FILE --db-dir DIR. To compare two runs: "
                           "--compare BEFORE.json AFTER.json",
                           "no cases were named");
    if (invocation->operand != NULL && has_cases)
        return usage_error("Give the earlier run alone, or leave out the cases.",
                           "cannot both run cases and compare two other runs");
    if (flags->values[FLAG_SEED] != NULL && flags->values[FLAG_SAMPLE] == NULL)
        return usage_error("Add --sample N.", "--seed is only for a sample");
    return NULL;
}

static AskdbError *
read_eval_flags(Invocation *invocation, const Flags *flags)
{
    EvalOptions *eval = &invocation->eval;
    AskdbError *error = check_eval_flags(invocation, flags);
    char *const *values = flags->values;

    *eval = (EvalOptions){
        .cases = g_strdup(values[FLAG_CASES] ? values[FLAG_CASES] : values[FLAG_PUBLIC]),
        .db_dir = g_strdup(values[FLAG_DB_DIR]),
        .databases = g_strdup(values[FLAG_DATABASES]),
        .only = g_strdup(values[FLAG_ONLY]),
        .scoring = g_strdup(values[FLAG_SCORING]),
        .predictions = g_strdup(values[FLAG_PREDICTIONS]),
        .judge_model = g_strdup(values[FLAG_JUDGE_MODEL]),
        .output = g_strdup(values[FLAG_OUTPUT]),
        .omits_evidence = flags->is_on[FLAG_NO_EVIDENCE],
        .is_dry_run = flags->is_on[FLAG_DRY_RUN],
        .has_judge = flags->is_on[FLAG_JUDGE] || values[FLAG_JUDGE_MODEL] != NULL,
        .resumes = flags->is_on[FLAG_RESUME],
    };
    error = error ? error : read_count(flags, FLAG_SAMPLE, 1, MAX_LIMIT, &eval->sample);
    error = error ? error : read_count(flags, FLAG_SEED, 0, G_MAXUINT32, &eval->seed);
    return error ? error
                 : read_count(flags, FLAG_CONCURRENCY, 1, MAX_EVAL_CONCURRENCY, &eval->concurrency);
}

static AskdbError *
read_settings(Invocation *invocation, const Flags *flags)
{
    AskdbError *error = NULL;

    invocation->config = askdb_config_new();
    for (Flag flag = 0; flag < FLAG_COUNT && error == NULL; flag++) {
        if (!FLAGS[flag].is_setting || flags->values[flag] == NULL)
            continue;
        if (*g_strstrip(flags->values[flag]) == '\0')
            return fail_empty(flag);
        askdb_config_set(invocation->config, FLAGS[flag].name, flags->values[flag], &error);
    }
    if (error == NULL && flags->is_on[FLAG_APPROVE])
        askdb_config_set(invocation->config, "approve", "true", &error);
    if (error == NULL && flags->is_on[FLAG_NO_TRACE])
        askdb_config_set(invocation->config, "trace", "false", &error);
    if (error == NULL && flags->values[FLAG_MAX_TURNS] != NULL)
        askdb_config_set(invocation->config, "max_tool_calls", flags->values[FLAG_MAX_TURNS],
                         &error);
    if (error == NULL)
        askdb_config_load(invocation->config, flags->values[FLAG_CONFIG], &error);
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
    error = read_flags(&flags, &words);
    take_plain_flags(invocation, &flags);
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
    error = error ? error : read_eval_flags(invocation, &flags);
    error = error ? error : output_file_check(FLAG_CHART, invocation->chart_file);
    error = error ? error : output_file_check(FLAG_OUTPUT, invocation->eval.output);
    error = error ? error : read_settings(invocation, &flags);
    return error ? error : read_operand_from_input(invocation);
}
