#include "bindings/tools/lab/skill_guess.h"

#include "bindings/tools/sim/ending.h"
#include "bindings/tools/sim/take_over.h"
#include "core/base/codec.h"

#include <director/memory.h>

#include <math.h>

/* Bots replay a match up to this long from its start. Of a longer one, the last so many seconds are
 * set against the next, since a game may grow harder as it goes. */
#define LONGEST_TRIAL_SECONDS 300.0

/* NULL if the game has never posted it. */
static const director_value *posted_lately(const cli_game *game, const char *event,
                                           double seconds) {
    const director_value span = director_number(seconds), *history = NULL;
    (void)director_query(game->match, "history", &span, &history);
    return director_field(director_field(history, "events"), event);
}

static double damage_for_each_kill(const cli_skill_guess *guess, const cli_game *game,
                                   double seconds) {
    double kills =
        director_as_number(director_field(posted_lately(game, "kill", seconds), "count"), 0);
    const director_value *damage = posted_lately(game, dr_sim_damage_event(game->sim), seconds);
    return director_as_number(director_field(damage, "sum"), 0) / (guess->counts_kills * kills + 1);
}

static void copy_setting_up(cli_skill_guess *guess, director_match *match) {
    const director_value *answer = NULL;
    if (director_query(match, "diff", NULL, &answer) == DIRECTOR_OK)
        (void)dr_copy_value(&guess->arena, answer, &guess->tweaks);
    if (director_get_memory(match, NULL, &answer) == DIRECTOR_OK)
        (void)dr_copy_value(&guess->arena, answer, &guess->campaign);
}

/* No damage at all may mean a flawless fight, or a game that does not report it. */
static bool shows_skill(const cli_skill_guess *guess, const cli_game *game) {
    return posted_lately(game, dr_sim_damage_event(game->sim), guess->seconds) ||
           (guess->counts_kills && !posted_lately(game, "death", guess->seconds) &&
            !dr_sim_is_anyone_hurt(game->sim));
}

void cli_skill_guess_open(cli_skill_guess *guess, const cli_game *game) {
    dr_sim_config bots = dr_sim_config_in_use(game->sim);
    guess->memory = dr_memory_from(NULL);
    guess->arena.memory = &guess->memory;
    guess->skill = (cli_calibration){bots.skill, {0, 1}};
    guess->players = bots.players;
    guess->seconds = fmin(director_time(game->match), LONGEST_TRIAL_SECONDS);
    guess->from_the_start = guess->seconds == director_time(game->match);
    guess->counts_kills = posted_lately(game, "kill", guess->seconds) != NULL;
    if (!shows_skill(guess, game))
        return;
    guess->observed = damage_for_each_kill(guess, game, guess->seconds);
    guess->trial_count = CLI_SKILL_TRIALS;
    copy_setting_up(guess, game->match);
}

/* A tweak that fails so early in a match is left out. */
static void set_up_alike(const cli_skill_guess *guess, director_match *match) {
    const director_value *tweak = NULL;
    if (guess->campaign.count > 0)
        (void)director_set_memory(match, NULL, &guess->campaign);
    for (size_t i = 0; (tweak = director_item(director_field(&guess->tweaks, "tweaks"), i)); i++) {
        const char *name = director_as_string(director_field(tweak, "name"), NULL);
        const director_value *value = director_field(tweak, "value");
        if (!name)
            (void)director_eval(match, director_as_string(director_field(tweak, "code"), ""), NULL);
        else if (value)
            (void)director_set(match, name, *value);
        else
            (void)director_enable(match, name,
                                  director_as_boolean(director_field(tweak, "on"), true));
    }
}

/* NaN if it could not be played. */
static double play_trial(const cli_skill_guess *guess, cli_game *game, const cli_setup *setup,
                         const atomic_bool *abandoned) {
    if (guess->from_the_start)
        set_up_alike(guess, game->match);
    if (!cli_game_add_bots(game, setup))
        return NAN;
    double start = director_time(game->match), played = 0;
    while (played < guess->seconds && !dr_sim_ending(game->sim)) {
        if (*abandoned || dr_sim_tick(game->sim) != DIRECTOR_OK)
            return NAN;
        played = director_time(game->match) - start;
    }
    return damage_for_each_kill(guess, game, played);
}

void cli_skill_guess_play(cli_skill_guess *guess, size_t trial, const cli_setup *snapshot,
                          const atomic_bool *abandoned) {
    cli_game game;
    cli_setup setup = *snapshot;
    cli_reading_set *reading = &guess->trials[trial];
    setup.config.seed = dr_mix(~(uint64_t)trial);
    setup.bots.players = guess->players;
    setup.bots.skill = reading->setting = (double)trial / (CLI_SKILL_TRIALS - 1);
    setup.saved = guess->from_the_start ? NULL : setup.saved;
    reading->features[0] =
        cli_game_open(&game, &setup) ? play_trial(guess, &game, &setup, abandoned) : NAN;
    cli_game_close(&game);
}

void cli_skill_guess_finish(cli_skill_guess *guess) {
    cli_calibration found =
        cli_calibrate(guess->trials, guess->trial_count, (dr_range){0, 1}, &guess->observed, 1);
    guess->is_judged = !isnan(found.best);
    if (guess->is_judged)
        guess->skill = found;
}

/* Of the triangular distribution over the likely skills, with its peak at the likeliest. */
double cli_skill_guess_quantile(const cli_skill_guess *guess, double share) {
    dr_range likely = guess->skill.likely;
    double width = likely.high - likely.low, below = guess->skill.best - likely.low;
    return share * width <= below ? likely.low + sqrt(share * width * below)
                                  : likely.high - sqrt((1 - share) * width * (width - below));
}

void cli_skill_guess_close(cli_skill_guess *guess) {
    dr_arena_release(&guess->arena);
}
