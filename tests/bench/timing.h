/* Clocks that leave out the time in which the system ran something else. */
#ifndef BENCH_TIMING_H
#define BENCH_TIMING_H

#include <stddef.h>

/* The processor time of this thread, cheap enough to read around a single frame. */
double running_nanoseconds(void);
/* What an empty interval seems to take. */
double clock_overhead(void);
/* Sorts the values, and gives the one that `share` of them lie below. */
double quantile(double *values, size_t count, double share);

#endif
