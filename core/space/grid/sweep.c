#include "core/space/grid/sweep.h"

#include <math.h>

static int bits_for(int32_t count) {
    int bits = 0;
    while (bits < 30 && 1 << bits < count)
        bits++;
    return bits;
}

dr_shuffle dr_shuffle_begin(dr_box box, dr_cell span, uint64_t seed) {
    dr_shuffle shuffle = {box, bits_for(span.x), bits_for(span.y)};
    shuffle.order = dr_permutation_of(seed, shuffle.x_bits + shuffle.y_bits + bits_for(span.floor));
    return shuffle;
}

/* A spiral's cursor holds an offset (major, minor) with 0 <= minor <= major, and one of its eight
 * reflections. Offsets are in order of their length, then of `major`. */
enum { REFLECTIONS = 8, SIDE = 1 << 16 };

static int64_t major_of(uint64_t cursor) {
    return (int64_t)(cursor / REFLECTIONS / SIDE % SIDE);
}

static int64_t minor_of(uint64_t cursor) {
    return (int64_t)(cursor / REFLECTIONS % SIDE);
}

bool dr_spiral_offset(uint64_t cursor, uint64_t seed, dr_cell *offset) {
    int32_t major = (int32_t)major_of(cursor), minor = (int32_t)minor_of(cursor);
    uint64_t reflection = (cursor ^ seed) % REFLECTIONS;
    bool back = reflection & 1, up = reflection & 2, swapped = reflection & 4;
    int32_t x = back ? -major : major, y = up ? -minor : minor;
    *offset = swapped ? (dr_cell){y, x} : (dr_cell){x, y};
    return !(back && major == 0) && !(up && minor == 0) && !(swapped && major == minor);
}

uint64_t dr_spiral_next(uint64_t cursor, int64_t *work) {
    if (cursor % REFLECTIONS < REFLECTIONS - 1)
        return cursor + 1;
    int64_t last = major_of(cursor), squared = last * last + minor_of(cursor) * minor_of(cursor);
    int64_t least = INT64_MAX, next = 0, minor = (int64_t)sqrt((double)squared / 2) + 2;
    for (int64_t major = minor - 2; minor > 0 || major * major < least; major++) {
        int64_t wanted = squared + (major <= last) - major * major;
        minor += 2;
        while (minor > 0 && (minor - 1) * (minor - 1) >= wanted)
            minor--;
        if (minor <= major && major * major + minor * minor < least) {
            least = major * major + minor * minor;
            next = major * SIDE + minor;
        }
        *work += 3;
    }
    return (uint64_t)next * REFLECTIONS;
}

bool dr_nearest_cell(dr_cell *cell, double cells, bool (*test)(void *user, dr_cell cell),
                     void *user) {
    dr_cell centre = *cell;
    double least = HUGE_VAL;
    for (int32_t ring = 0; ring <= cells && (double)ring * ring < least; ring++) {
        for (int32_t y = -ring; y <= ring; y++) {
            for (int32_t x = -ring; x <= ring; x += y == ring || y == -ring ? 1 : 2 * ring) {
                double squared = (double)x * x + (double)y * y;
                dr_cell other = {centre.x + x, centre.y + y, centre.floor};
                if (squared < least && squared <= cells * cells && test(user, other)) {
                    least = squared;
                    *cell = other;
                }
            }
        }
    }
    return least < HUGE_VAL;
}
