#include "tests/bench/race.h"

#include "tests/bench/require.h"
#include "tests/bench/timing.h"

enum { TURN_FRAMES = 10 * FRAMES_A_SECOND };

typedef struct runner {
    lane *lane;
    game world;
    void *director;
    double *times; /* nanoseconds, by frame and then by run */
} runner;

static double play_frame(runner *one) {
    game_advance(&one->world);
    double started = running_nanoseconds();
    one->lane->director->frame(one->director, &one->world);
    double ended = running_nanoseconds();
    game_obey(&one->world);
    return ended - started;
}

static void start(runner *one) {
    game_open(&one->world, one->lane->scene);
    one->director = one->lane->director->open(&one->world);
    for (int i = 0; i < WARM_UP_FRAMES; i++)
        play_frame(one);
    one->world.outcome = (outcome){0};
}

static void finish(runner *one) {
    one->lane->outcome = one->world.outcome;
    one->lane->director->close(one->director);
    game_close(&one->world);
}

static void summarise(lane *result, double *times, size_t frames, size_t runs) {
    double overhead = clock_overhead(), total = 0;
    for (size_t frame = 0; frame < frames; frame++) {
        times[frame] = (quantile(times + frame * runs, runs, 0.5) - overhead) / 1000;
        total += times[frame];
    }
    result->mean = total / (double)frames;
    result->median = quantile(times, frames, 0.5);
    result->tail = quantile(times, frames, 0.999);
    result->worst = times[frames - 1];
}

void race(lane *lanes, size_t count, int seconds, int runs) {
    size_t frames = (size_t)seconds * FRAMES_A_SECOND, stride = (size_t)runs;
    runner *runners = zeroed(count, sizeof *runners), *end = runners + count;
    for (size_t i = 0; i < count; i++)
        runners[i] = (runner){&lanes[i], .times = zeroed(frames * stride, sizeof(double))};
    for (size_t run = 0; run < stride; run++) {
        for (runner *one = runners; one < end; one++)
            start(one);
        for (size_t turn = 0; turn < frames; turn += TURN_FRAMES)
            for (runner *one = runners; one < end; one++)
                for (size_t frame = turn; frame < turn + TURN_FRAMES && frame < frames; frame++)
                    one->times[frame * stride + run] = play_frame(one);
        for (runner *one = runners; one < end; one++)
            finish(one);
    }
    for (runner *one = runners; one < end; one++) {
        summarise(one->lane, one->times, frames, stride);
        free(one->times);
    }
    free(runners);
}
