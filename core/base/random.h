/* Seeded random streams, and the hash that names them. */
#ifndef DR_RANDOM_H
#define DR_RANDOM_H

#include <stddef.h>
#include <stdint.h>

/* SplitMix64: one word of state, so a stream is cheap to keep and to save. */
typedef struct dr_random {
    uint64_t state;
} dr_random;

/* A value drawn evenly between two bounds, which may be equal. */
typedef struct dr_range {
    double low, high;
} dr_range;

/* Scrambles a word; different words give different results. */
static inline uint64_t dr_mix(uint64_t word) {
    word = (word ^ (word >> 30)) * UINT64_C(0xBF58476D1CE4E5B9);
    word = (word ^ (word >> 27)) * UINT64_C(0x94D049BB133111EB);
    return word ^ (word >> 31);
}

/* Continues a hash over more bytes. The same on every platform; not cryptographic. */
uint64_t dr_hash(uint64_t hash, const void *bytes, size_t length);

/* A stream depends only on the seed and its two names, so adding one disturbs no other. */
dr_random dr_random_stream(uint64_t seed, const char *purpose, const char *name);
uint64_t dr_random_bits(dr_random *random);
/* 0 up to but not including 1. */
double dr_random_unit(dr_random *random);
/* 0 up to but not including `bound`, which is above 0. */
uint64_t dr_random_below(dr_random *random, uint64_t bound);
/* The value that a draw from 0 to 1 stands for. Timers keep the draw rather than the value, so that
 * an edited range takes effect at once. */
double dr_range_at(dr_range range, double draw);
/* Equal bounds draw nothing from the stream. */
double dr_random_between(dr_random *random, dr_range range);
uint32_t dr_random_whole(dr_random *random, dr_range range);

/* A seeded shuffle of the numbers from 0 to `mask`, which needs no table. */
typedef struct dr_permutation {
    uint64_t mask; /* a power of two, less one */
    uint64_t keys[3];
    int fold;
} dr_permutation;

/* Of the numbers that fit in `bits`, which is below 64. */
dr_permutation dr_permutation_of(uint64_t seed, int bits);

static inline uint64_t dr_permute(const dr_permutation *order, uint64_t number) {
    for (int round = 0; round < 3; round++) {
        number = ((number ^ order->keys[round] >> 32) * (order->keys[round] | 1)) & order->mask;
        number ^= number >> order->fold;
    }
    return number;
}

#endif
