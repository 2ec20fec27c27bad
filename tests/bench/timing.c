#include "tests/bench/timing.h"

#include <stdlib.h>
#include <time.h>

static long long read_clock(clockid_t which) {
    struct timespec now;
    clock_gettime(which, &now);
    return now.tv_sec * 1000000000LL + now.tv_nsec;
}

/* Reading the thread's clock is a system call. So this follows the wall clock, and asks the other
 * only after a gap long enough for the thread to have been set aside. */
double running_nanoseconds(void) {
    enum { SUSPECT_GAP = 30000 };
    static long long last, idle;
    long long now = read_clock(CLOCK_MONOTONIC);
    if (now - last > SUSPECT_GAP) {
        long long running = read_clock(CLOCK_THREAD_CPUTIME_ID);
        now = read_clock(CLOCK_MONOTONIC);
        idle = now - running;
    }
    last = now;
    return (double)(now - idle);
}

static int compare(const void *first, const void *second) {
    double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

double quantile(double *values, size_t count, double share) {
    qsort(values, count, sizeof *values, compare);
    size_t index = (size_t)(share * (double)count);
    return values[index < count ? index : count - 1];
}

/* The clock may tick more coarsely than it can be read, so each sample is a mean. */
double clock_overhead(void) {
    enum { SAMPLES = 101, READINGS = 100 };
    double samples[SAMPLES];
    for (int i = 0; i < SAMPLES; i++) {
        double first = running_nanoseconds(), last = first;
        for (int reading = 0; reading < READINGS; reading++)
            last = running_nanoseconds();
        samples[i] = (last - first) / READINGS;
    }
    return quantile(samples, SAMPLES, 0.5);
}
