/* Short intervals. They are timed by the wall clock, which is cheap to read, and repeated so that a
 * median can leave out the moments when the system ran something else. */
#ifndef BENCH_TIMING_H
#define BENCH_TIMING_H

#include <stddef.h>
#include <time.h>

static inline long long wall_nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000LL + now.tv_nsec;
}

/* Sorts the values, and gives the one that `share` of them lie below. */
double quantile(double *values, size_t count, double share);
/* Nanoseconds that an empty interval seems to take. */
double clock_overhead(void);
/* For long intervals: the processor time of this thread. */
double thread_microseconds(void);

#endif
