#include "bindings/tools/lab/future.h"

#include "bindings/tools/sim/ending.h"
#include "bindings/tools/sim/take_over.h"

#include <math.h>
#include <string.h>

#define SLACK 1e-6

typedef struct outlook {
    cli_future *future;
    const char *peak;
    double start, seconds, now;
    double living, intensity_seconds;
    size_t points;
} outlook;

/* Before the bots report back, as the director's step saw the match. */
static void observe(void *user, const director_match *match) {
    outlook *self = user;
    cli_future *future = self->future;
    double now = director_time(match) - self->start;
    bool anyone = director_players_alive(match) > 0;
    double intensity = anyone ? director_intensity(match) : 0;
    self->living += anyone ? now - self->now : 0;
    self->intensity_seconds += intensity * (now - self->now);
    self->now = now;
    while (self->points <= CLI_FUTURE_PARTS &&
           self->seconds * (double)self->points / CLI_FUTURE_PARTS <= now + SLACK)
        future->intensity[self->points++] = intensity;
    for (size_t i = 0; now > 0 && i < director_command_count(match); i++) {
        const director_command *command = director_command_at(match, i);
        if (command->type == DIRECTOR_PHASE && strcmp(command->to, self->peak) == 0)
            future->next_peak = fmin(future->next_peak, now);
    }
}

static void note_error(void *user, const director_log_entry *entry) {
    cli_future *future = ((outlook *)user)->future;
    if (entry->severity == DIRECTOR_LOG_ERROR && !future->error[0])
        dr_format(future->error, sizeof future->error, "%s:%d: %s", entry->file ? entry->file : "",
                  entry->line, entry->message);
}

static void play(outlook *self, cli_game *game, const atomic_bool *abandoned) {
    cli_future *future = self->future;
    const dr_sim_totals before = *dr_sim_get_totals(game->sim);
    director_status status = DIRECTOR_OK;
    self->start = director_time(game->match);
    observe(self, game->match);
    director_observe(game->match,
                     &(director_observer){sizeof(director_observer), note_error, observe, self});
    while (self->points <= CLI_FUTURE_PARTS && status == DIRECTOR_OK && !*abandoned &&
           !dr_sim_ending(game->sim))
        status = dr_sim_tick(game->sim);
    director_observe(game->match, NULL);
    if (status != DIRECTOR_OK)
        dr_format(future->error, sizeof future->error, "%s", dr_sim_message(game->sim));
    future->played = status == DIRECTOR_OK && !*abandoned;
    future->ended = dr_sim_ending(game->sim) != NULL;
    future->mean_intensity = self->living > 0 ? self->intensity_seconds / self->living : 0;
    future->deaths = (double)(dr_sim_get_totals(game->sim)->deaths - before.deaths);
    future->wiped = dr_sim_get_totals(game->sim)->wipes > before.wipes;
}

void cli_play_future(cli_future *future, const cli_setup *setup, bool varied, double seconds,
                     const char *peak, const atomic_bool *abandoned) {
    cli_game game;
    *future = (cli_future){.next_peak = INFINITY};
    for (size_t i = 0; i <= CLI_FUTURE_PARTS; i++)
        future->intensity[i] = NAN;
    bool opened = cli_game_open(&game, setup) && cli_game_add_bots(&game, setup);
    if (opened && varied)
        dr_sim_vary_bots(game.sim);
    if (opened)
        play(&(outlook){future, peak, .seconds = seconds}, &game, abandoned);
    else
        dr_format(future->error, sizeof future->error, "%s", game.message);
    cli_game_close(&game);
}
