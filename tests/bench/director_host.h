/* The reference match on Director's public API, with every limit at its default. */
#ifndef BENCH_DIRECTOR_HOST_H
#define BENCH_DIRECTOR_HOST_H

#include "tests/bench/game.h"

typedef struct director_host {
    director_match *match;
    director_key health, ammo, pinned;
    director_positions positions;
} director_host;

/* `allocator` may be NULL. */
void director_host_open(director_host *host, const game *world,
                        const director_allocator *allocator);
void director_host_frame(director_host *host, game *world);
/* Runs the game and the director together, untimed. */
void director_host_play(director_host *host, game *world, int frames);

extern const contender our_director;

#endif
