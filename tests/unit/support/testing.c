#include "tests/unit/support/testing.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

void check_contains(const char *text, const char *part, const char *file, int line) {
    if (text && strstr(text, part))
        return;
    print_error("expected to find: %s\nin: %s\n", part, text ? text : "(null)");
    _fail(file, line);
}

void check_near(double actual, double expected, double within, const char *file, int line) {
    if (fabs(actual - expected) <= within)
        return;
    print_error("expected %.17g within %g, got %.17g\n", expected, within, actual);
    _fail(file, line);
}

enum { HEADER = 16 };

static void *resize(void *user, void *block, size_t old_size, size_t new_size) {
    test_heap *heap = user;
    size_t *header = block ? (size_t *)((char *)block - HEADER) : NULL;
    if (old_size != (header ? *header : 0))
        abort();
    if (new_size == 0) {
        heap->bytes -= old_size;
        free(header);
        return NULL;
    }
    heap->allocations++;
    if (heap->allocations >= heap->refuse_from &&
        heap->allocations - heap->refuse_from < heap->refuse_count) {
        heap->refused++;
        return NULL;
    }
    header = realloc(header, new_size + HEADER);
    if (!header)
        abort();
    *header = new_size;
    heap->bytes += new_size - old_size;
    if (heap->bytes > heap->peak_bytes)
        heap->peak_bytes = heap->bytes;
    return (char *)header + HEADER;
}

director_allocator test_allocator(test_heap *heap) {
    return (director_allocator){resize, heap};
}
