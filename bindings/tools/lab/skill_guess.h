/* How skilled the players of a match are, from nothing but its save. The damage that they have
 * taken for each kill is set against that of bots of every skill, in trials as long as their play.
 */
#ifndef CLI_LAB_SKILL_GUESS_H
#define CLI_LAB_SKILL_GUESS_H

#include "bindings/tools/lab/calibration.h"
#include "bindings/tools/session/setup.h"

#include <stdatomic.h>

enum { CLI_SKILL_TRIALS = 12 };

typedef struct cli_skill_guess {
    dr_memory memory;
    dr_arena arena;
    director_value tweaks, campaign; /* for a trial that starts a match of its own */
    uint32_t players;
    double seconds;
    bool from_the_start, counts_kills;
    double observed;
    size_t trial_count; /* 0 if the match shows nothing of skill */
    cli_reading_set trials[CLI_SKILL_TRIALS];
    bool is_judged;
    cli_calibration skill; /* until it is judged, any, with the rules' own as the likeliest */
} cli_skill_guess;

/* Takes a game in which bots have just taken over. The struct must be zeroed, and stay where it is.
 */
void cli_skill_guess_open(cli_skill_guess *guess, const cli_game *game);
/* Takes the game's snapshot. Each trial may be on a thread of its own. */
void cli_skill_guess_play(cli_skill_guess *guess, size_t trial, const cli_setup *snapshot,
                          const atomic_bool *abandoned);
/* Call it after the last trial. */
void cli_skill_guess_finish(cli_skill_guess *guess);
/* The skill that the players are below with this chance. */
double cli_skill_guess_quantile(const cli_skill_guess *guess, double share);
/* Accepts one that is only zeroed. */
void cli_skill_guess_close(cli_skill_guess *guess);

#endif
