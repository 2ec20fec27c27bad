/* One way in which a match might go on, played by bots from a snapshot. */
#ifndef CLI_LAB_FUTURE_H
#define CLI_LAB_FUTURE_H

#include "bindings/tools/session/setup.h"

#include <stdatomic.h>

/* Intensity is read now, and at the end of each of this many equal parts of the time ahead. */
enum { CLI_FUTURE_PARTS = 60 };

typedef struct cli_future {
    double intensity[CLI_FUTURE_PARTS + 1]; /* 0 with nobody alive; NaN once the run has ended */
    double mean_intensity;                  /* over the time with somebody alive */
    double next_peak;                       /* seconds from now; infinite if none began */
    double deaths;
    bool wiped, ended;
    bool played;      /* to its end */
    char error[1024]; /* why it was not; or else the first new error in a rule; or "" */
} cli_future;

/* Safe on any thread. It stops early once `abandoned` is set. `varied` is for bots that stand in
 * for unknown players: see dr_sim_vary_bots. */
void cli_play_future(cli_future *future, const cli_setup *setup, bool varied, double seconds,
                     const char *peak, const atomic_bool *abandoned);

#endif
