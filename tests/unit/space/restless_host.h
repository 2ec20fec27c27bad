/* A game that keeps the director guessing: players wander, part and die, doors swing and agents
 * fall. It uses the public API alone, and fails the test at the first unfair spawn. */
#ifndef RESTLESS_HOST_H
#define RESTLESS_HOST_H

#include <director/director.h>

typedef struct restless_game {
    uint64_t seed;
    int players;               /* 1 to 4 */
    double area[4];            /* min, radius, sight and walk, in cells */
    uint32_t placement_budget; /* units a step */
    int most_steps, most_spawns;
} restless_game;

/* How many spawns it checked. */
int play_restlessly(director_level *level, const restless_game *game);

#endif
