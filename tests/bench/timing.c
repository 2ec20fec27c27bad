#include "tests/bench/timing.h"

#include <stdlib.h>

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
        long long first = wall_nanoseconds(), last = first;
        for (int reading = 0; reading < READINGS; reading++)
            last = wall_nanoseconds();
        samples[i] = (double)(last - first) / READINGS;
    }
    return quantile(samples, SAMPLES, 0.5);
}

double thread_microseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}
