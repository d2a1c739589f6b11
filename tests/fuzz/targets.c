/* targets.c: the list of targets, and what they share. */
#include "base/error.h"
#include "fuzz.h"

#include <unistd.h>

#define MAX_SMALL_LENGTH 12

static const Target *const TARGETS[] = {
    &LEXER_TARGET,   &REWRITE_TARGET, &EXTRACT_TARGET,  &GUARD_TARGET,      &SECRETS_TARGET,
    &MEND_TARGET,    &EVENTS_TARGET,  &THINKING_TARGET, &CLICKHOUSE_TARGET, &URL_TARGET,
    &FIGURES_TARGET, &TRACE_TARGET,   &DOTENV_TARGET,   &CASES_TARGET,      &MCP_TARGET,
};

const Target *
target_prepare(const char *name)
{
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
    for (size_t i = 0; i < G_N_ELEMENTS(TARGETS); i++) {
        if (!g_str_equal(name, TARGETS[i]->name))
            continue;
        if (TARGETS[i]->prepare != NULL)
            TARGETS[i]->prepare();
        return TARGETS[i];
    }
    g_error("there is no target \"%s\"; scripts/fuzz.sh lists them", name);
}

void
target_run(const Target *target, const char *bytes, size_t size)
{
    /* Each copy has no spare room, so that a read past its end is seen. */
    if (target->take_text != NULL) {
        g_autofree char *valid = g_utf8_make_valid(bytes, (gssize)size);
        g_autofree char *text = g_strdup(valid);

        target->take_text(text);
    } else {
        g_autofree char *copy = memcpy(g_malloc0(size + 1), bytes, size);

        target->take_bytes(copy, size);
    }
}

guint32
seed_of(const char *bytes, size_t size)
{
    g_autoptr(GBytes) input = g_bytes_new_static(bytes, size);

    return g_bytes_hash(input);
}

size_t
draw_length(guint32 *seed, size_t left)
{
    *seed = *seed * 1664525 + 1013904223;
    return 1 + (*seed >> 8) % (*seed >> 30 == 0 ? left : MIN(left, MAX_SMALL_LENGTH));
}

char *
input_part(const char *text, guint index)
{
    for (; index > 0 && *text != '\0'; index--) {
        text += strcspn(text, PART_END);
        text += *text != '\0';
    }
    return g_strndup(text, strcspn(text, PART_END));
}

void
overwrite_file(int file, const char *bytes, size_t size)
{
    g_assert_cmpint(pwrite(file, bytes, size, 0), ==, size);
    g_assert_no_errno(ftruncate(file, (off_t)size));
}

json_t *
parse_json(const char *text)
{
    json_error_t problem;
    json_t *json = json_loads(
        text, JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, &problem);

    if (json == NULL && json_error_code(&problem) != json_error_stack_overflow)
        g_error("%s: %s", problem.text, text);
    return json;
}

void
assert_text(const char *text)
{
    g_assert_true(text == NULL || g_utf8_validate(text, -1, NULL));
}

void
assert_error(const GError *error)
{
    g_assert_nonnull(error);
    g_assert_cmpstr(error->message, !=, "");
    assert_text(error->message);
    assert_text(error_hint(error));
}
