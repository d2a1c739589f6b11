/* files.c: traces, .env files and case files. */
#include "base/dotenv.h"
#include "base/error.h"
#include "eval/cases.h"
#include "fuzz.h"

#include <sys/mman.h>
#include <unistd.h>

static AskdbConfig *config;
static int memory_file;

/* One file in memory, under a name for each form: a disk would take most of the time. */
static void
prepare(void)
{
    static const char *const NAMES[] = {"trace.jsonl", "cases.csv", "cases.yaml"};
    g_autofree char *place = NULL;

    config = askdb_config_new();
    memory_file = memfd_create("input", 0);
    place = g_strdup_printf("/proc/self/fd/%d", memory_file);
    for (size_t i = 0; i < G_N_ELEMENTS(NAMES); i++) {
        unlink(NAMES[i]);
        g_assert_no_errno(symlink(place, NAMES[i]));
    }
}

typedef struct {
    GString *lines;
    gboolean has_ended;
} Replayed;

static void
take_event(const AskdbEvent *event, void *data)
{
    Replayed *replayed = data;
    g_autofree char *json = askdb_event_json(event);

    json_decref(parse_json(json));
    g_assert_null(strchr(json, '\n'));
    g_string_append_printf(replayed->lines, "%s\n", json);
    replayed->has_ended |= askdb_event_kind(event) == ASKDB_EVENT_END;
}

/* NULL for what is no trace. */
static char *
replay(const char *bytes, size_t size)
{
    g_autoptr(GString) lines = g_string_new(NULL);
    g_autoptr(AskdbError) error = NULL;
    Replayed replayed = {lines};

    overwrite_file(memory_file, bytes, size);
    if (!askdb_replay(config, "trace.jsonl", take_event, &replayed, &error)) {
        assert_error(error->cause);
        return NULL;
    }
    g_assert_true(replayed.has_ended);
    return g_strdup(lines->str);
}

/* What is replayed is a trace too. */
static void
read_trace(const char *bytes, size_t size)
{
    g_autofree char *events = replay(bytes, size);
    g_autofree char *again = events ? replay(events, strlen(events)) : NULL;

    g_assert_true((events == NULL) == (again == NULL));
}

const Target TRACE_TARGET = {"trace", .take_bytes = read_trace, .prepare = prepare};

static void
append_assignment(GString *text, const char *name, const char *value)
{
    g_string_append_printf(text, "%s=\"", name);
    for (; *value != '\0'; value++)
        g_string_append_c(g_string_append(text, strchr("\"\\", *value) ? "\\" : ""), *value);
    g_string_append(text, "\"\n");
}

static void
read_dotenv(const char *bytes, size_t size)
{
    g_autoptr(GArray) assignments = dotenv_parse(bytes);
    guint line = 0;

    for (guint i = 0; i < assignments->len; i++) {
        const Assignment *assignment = &g_array_index(assignments, Assignment, i);
        g_autoptr(GString) written = g_string_new(NULL);
        g_autoptr(GArray) again = NULL;

        g_assert_true(assignment->line > line && assignment->line <= size);
        line = assignment->line;
        if (assignment->value == NULL)
            continue;
        append_assignment(written, assignment->name, assignment->value);
        again = dotenv_parse(written->str);
        g_assert_cmpuint(again->len, ==, 1);
        g_assert_cmpstr(g_array_index(again, Assignment, 0).name, ==, assignment->name);
        g_assert_cmpstr(g_array_index(again, Assignment, 0).value, ==, assignment->value);
    }
}

const Target DOTENV_TARGET = {"dotenv", .take_bytes = read_dotenv};

static void
check_suite(const char *path)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Suite) suite = suite_read(path, FALSE, &error);

    if (suite == NULL) {
        assert_error(error);
        g_assert_nonnull(strstr(error->message, path));
    }
    for (guint i = 0; suite != NULL && i < suite->dialogues->len; i++) {
        const GPtrArray *turns = ((const Dialogue *)suite->dialogues->pdata[i])->turns;

        for (guint turn = 0; turn < turns->len; turn++) {
            g_autoptr(json_t) described = case_describe(turns->pdata[turn]);

            g_assert_cmpstr(member_text(described, "question"), !=, "");
        }
    }
}

/* A file that starts as JSON is read as JSON, under either name. */
static void
read_cases(const char *bytes, size_t size)
{
    overwrite_file(memory_file, bytes, size);
    check_suite("cases.csv");
    check_suite("cases.yaml");
}

const Target CASES_TARGET = {"cases", .take_bytes = read_cases, .prepare = prepare};
