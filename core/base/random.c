#include "core/base/random.h"

#include <string.h>

#define GOLDEN_RATIO UINT64_C(0x9E3779B97F4A7C15)

uint64_t dr_hash(uint64_t hash, const void *bytes, size_t length) {
    const uint8_t *at = bytes;
    hash = dr_mix(hash + GOLDEN_RATIO + length);
    for (; length >= 8; length -= 8, at += 8) {
        uint64_t word = (uint64_t)at[0] | (uint64_t)at[1] << 8 | (uint64_t)at[2] << 16 |
                        (uint64_t)at[3] << 24 | (uint64_t)at[4] << 32 | (uint64_t)at[5] << 40 |
                        (uint64_t)at[6] << 48 | (uint64_t)at[7] << 56;
        hash = dr_mix(hash + GOLDEN_RATIO + word);
    }
    uint64_t tail = 0;
    for (size_t i = 0; i < length; i++)
        tail |= (uint64_t)at[i] << (8 * i);
    return dr_mix(hash + GOLDEN_RATIO + tail);
}

dr_random dr_random_stream(uint64_t seed, const char *purpose, const char *name) {
    return (dr_random){dr_hash(dr_hash(seed, purpose, strlen(purpose)), name, strlen(name))};
}

uint64_t dr_random_bits(dr_random *random) {
    random->state += GOLDEN_RATIO;
    return dr_mix(random->state);
}

double dr_random_unit(dr_random *random) {
    return (double)(dr_random_bits(random) >> 11) * 0x1p-53;
}

uint64_t dr_random_below(dr_random *random, uint64_t bound) {
    uint64_t uneven = (0 - bound) % bound;
    uint64_t bits = dr_random_bits(random);
    while (bits < uneven)
        bits = dr_random_bits(random);
    return bits % bound;
}

double dr_range_at(dr_range range, double draw) {
    return range.low < range.high ? range.low + (range.high - range.low) * draw : range.low;
}

double dr_random_between(dr_random *random, dr_range range) {
    return range.low < range.high ? dr_range_at(range, dr_random_unit(random)) : range.low;
}

uint32_t dr_random_whole(dr_random *random, dr_range range) {
    uint32_t low = (uint32_t)range.low, high = (uint32_t)range.high;
    return low >= high ? low : low + (uint32_t)dr_random_below(random, (uint64_t)high - low + 1);
}

dr_permutation dr_permutation_of(uint64_t seed, int bits) {
    dr_permutation order = {(UINT64_C(1) << bits) - 1, .fold = bits / 2 + 1};
    dr_random random = {seed};
    for (int round = 0; round < 3; round++)
        order.keys[round] = dr_random_bits(&random);
    return order;
}
