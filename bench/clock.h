/* clock.h: the processor time of this thread, which other programs on the machine do not add to. */
#pragma once

#include <time.h>

static inline double
processor_microseconds(void)
{
    struct timespec now;

    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}
