/* Times every frame of several matches, which take turns of ten seconds of play. */
#ifndef BENCH_RACE_H
#define BENCH_RACE_H

#include "tests/bench/game.h"

/* The crowd has arrived after this many frames, which are not timed. */
enum { WARM_UP_FRAMES = 60 * FRAMES_A_SECOND };

typedef struct lane {
    const contender *director;
    scene scene;
    double mean, median, tail, worst; /* microseconds a frame; the tail is the 99.9th percentile */
    outcome outcome;
} lane;

/* A match is the same in each run, so a frame's time is the median of its times in the runs. */
void race(lane *lanes, size_t count, int seconds, int runs);

#endif
