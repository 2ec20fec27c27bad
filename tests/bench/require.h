/* A benchmark that has gone wrong has no figures worth printing. */
#ifndef BENCH_REQUIRE_H
#define BENCH_REQUIRE_H

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static inline void require(bool holds, const char *otherwise) {
    if (holds)
        return;
    (void)fprintf(stderr, "benchmark: %s\n", otherwise);
    exit(1);
}

static inline void *zeroed(size_t count, size_t size) {
    void *block = calloc(count ? count : 1, size);
    require(block != NULL, "out of memory");
    return block;
}

#endif
