/* variants.c: the short pass. It mutates each seed without regard to coverage, so every commit and
 * every machine tries the same inputs, and CI cannot come upon an old fault by chance. */
#include "fuzz.h"

#include <fcntl.h>
#include <unistd.h>

#define MAX_MUTATIONS 4
#define ROOM_BYTES 200
/* libFuzzer would save the seed. */
#define LAST_TRIED "last-input"

size_t LLVMFuzzerMutate(char *bytes, size_t size, size_t max_size);

void
run_variants(const Target *target, const char *bytes, size_t size, guint count)
{
    g_autofree char *variant = g_malloc(size + ROOM_BYTES);
    const int file = open(LAST_TRIED, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    size_t length = size;

    for (guint i = 0; i < count; i++) {
        if (i % MAX_MUTATIONS == 0)
            memcpy(variant, bytes, length = size);
        if (i > 0)
            length = LLVMFuzzerMutate(variant, length, size + ROOM_BYTES);
        overwrite_file(file, variant, length);
        target_run(target, variant, length);
    }
    close(file);
}
