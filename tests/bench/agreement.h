/* Checks that what is timed is the work it claims to be. Each ends the program if it is not. */
#ifndef BENCH_AGREEMENT_H
#define BENCH_AGREEMENT_H

#include "tests/bench/race.h"

/* Plays an untimed minute, and puts every spawn to the tests' own statement of the guarantees. */
void require_fair_spawns(const contender *director, scene setting);
/* Their random numbers differ, so they need only spawn, pace and signal about as much. */
void require_agreement(const lane *ours, const lane *baseline);
/* The crowd was there throughout, with about one kill and one spawn a second. */
void require_full_match(const lane *played);

#endif
