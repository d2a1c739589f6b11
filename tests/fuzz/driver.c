/* driver.c: libFuzzer's entry points. It leaves flags with two dashes alone.
 *
 * --target=NAME chooses the target. --variants=N makes the short pass, which mutates each seed
 * without regard to coverage. So every commit and every machine tries the same inputs, and CI
 * cannot come upon an old fault by chance. */
#include "fuzz.h"

#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

#define MAX_MUTATIONS 4
#define ROOM_BYTES 200

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const char *bytes, size_t size);
size_t LLVMFuzzerMutate(char *bytes, size_t size, size_t max_size);

static const Target *chosen;
static guint64 variants;

static const char *
flag_value(char **arguments, const char *flag)
{
    for (; *arguments != NULL; arguments++) {
        if (g_str_has_prefix(*arguments, flag))
            return *arguments + strlen(flag);
    }
    return "";
}

int
LLVMFuzzerInitialize(int *argc G_GNUC_UNUSED, char ***argv)
{
    /* By default GLib ends with SIGTRAP, for which libFuzzer would not save the input. */
    g_assert_true(signal(SIGTRAP, (void (*)(int))abort) != SIG_ERR);
    chosen = target_prepare(flag_value(*argv, "--target="));
    variants = g_ascii_strtoull(flag_value(*argv, "--variants="), NULL, 10);
    return 0;
}

/* libFuzzer would save only the seed of a variant that fails. */
static void
run_variants(const char *bytes, size_t size)
{
    g_autofree char *variant = g_malloc(size + ROOM_BYTES);
    const int file = open("last-input", O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    size_t length = size;

    for (guint i = 0; i < variants; i++) {
        if (i % MAX_MUTATIONS == 0)
            memcpy(variant, bytes, length = size);
        if (i > 0)
            length = LLVMFuzzerMutate(variant, length, size + ROOM_BYTES);
        overwrite_file(file, variant, length);
        target_run(chosen, variant, length);
    }
    close(file);
}

int
LLVMFuzzerTestOneInput(const char *bytes, size_t size)
{
    if (variants > 0 && size > 0)
        run_variants(bytes, size);
    else
        target_run(chosen, bytes, size);
    return 0;
}
