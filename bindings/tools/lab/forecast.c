#include "bindings/tools/lab/forecast.h"

#include "bindings/tools/lab/future.h"
#include "bindings/tools/lab/gauge.h"
#include "bindings/tools/lab/skill_guess.h"
#include "bindings/tools/session/snapshot.h"
#include "bindings/tools/sim/ending.h"

#include <math.h>
#include <stdlib.h>

/* Nine is the fewest of which the extremes make an 80% band. */
enum { FEWEST_FUTURES = 9, MOST_FUTURES = 1000, LONGEST_SECONDS = 3600 };

typedef struct job {
    uv_work_t work;
    cli_future future;
} job;

struct cli_forecast {
    cli_forecast_options options;
    cli_snapshot snapshot;
    char peak[CLI_MAX_MEASURE_NAME];
    double time;
    uint64_t seed; /* from the save, so that no two moments share their luck */
    dr_sim_config bots;
    bool guesses_skill; /* the players are unknown, and the futures wait for the trials */
    cli_skill_guess guess;
    uv_work_t trials[CLI_SKILL_TRIALS];
    size_t trials_done;
    size_t count, done;
    atomic_bool abandoned;
    job jobs[];
};

/* The futures share out what is not known of the players' skill. */
static double skill_in(const cli_forecast *forecast, size_t future) {
    if (!forecast->guesses_skill)
        return forecast->bots.skill;
    return cli_skill_guess_quantile(&forecast->guess,
                                    (double)(future + 1) / (double)(forecast->count + 1));
}

static void play(uv_work_t *work) {
    const cli_forecast *forecast = work->data;
    job *own = (job *)work;
    cli_setup setup = forecast->snapshot.setup;
    setup.config.seed = dr_mix(forecast->seed + (uint64_t)(own - forecast->jobs));
    if (forecast->guesses_skill)
        setup.bots.skill = skill_in(forecast, (size_t)(own - forecast->jobs));
    if (!forecast->abandoned)
        cli_play_future(&own->future, &setup, forecast->guesses_skill, forecast->options.seconds,
                        forecast->peak, &forecast->abandoned);
}

static void free_if_over(cli_forecast *forecast) {
    if (!forecast->abandoned || !cli_forecast_is_done(forecast))
        return;
    cli_skill_guess_close(&forecast->guess);
    cli_snapshot_close(&forecast->snapshot);
    free(forecast);
}

static void after_play(uv_work_t *work, int status) {
    (void)status;
    cli_forecast *forecast = work->data;
    forecast->done++;
    free_if_over(forecast);
}

static void start_futures(cli_forecast *forecast, uv_loop_t *loop) {
    for (size_t i = 0; i < forecast->count; i++) {
        forecast->jobs[i].work.data = forecast;
        uv_queue_work(loop, &forecast->jobs[i].work, play, after_play);
    }
}

static void try_skill(uv_work_t *work) {
    cli_forecast *forecast = work->data;
    if (!forecast->abandoned)
        cli_skill_guess_play(&forecast->guess, (size_t)(work - forecast->trials),
                             &forecast->snapshot.setup, &forecast->abandoned);
}

static void after_trial(uv_work_t *work, int status) {
    (void)status;
    cli_forecast *forecast = work->data;
    if (++forecast->trials_done < forecast->guess.trial_count)
        return;
    cli_skill_guess_finish(&forecast->guess);
    start_futures(forecast, work->loop);
}

static bool check(cli_forecast_options options, char *message, size_t capacity) {
    if (!(options.seconds >= 1 && options.seconds <= LONGEST_SECONDS))
        dr_format(message, capacity, "seconds must be 1 to %d", LONGEST_SECONDS);
    else if (!(options.futures >= FEWEST_FUTURES && options.futures <= MOST_FUTURES))
        dr_format(message, capacity, "futures must be %d to %d", FEWEST_FUTURES, MOST_FUTURES);
    else if (!(options.skill <= 1))
        dr_format(message, capacity, "skill must be 0 to 1");
    else
        return true;
    return false;
}

/* What would fail every future fails here, once. */
static bool try_out(cli_forecast *forecast, char *message, size_t capacity) {
    cli_game game;
    const cli_setup *setup = &forecast->snapshot.setup;
    bool sound = cli_game_open(&game, setup) && cli_game_add_bots(&game, setup);
    dr_format(message, capacity, "%s", game.message);
    if (sound) {
        (void)cli_choose_peak(game.match, NULL, NULL, forecast->peak);
        forecast->time = director_time(game.match);
        forecast->bots = dr_sim_config_in_use(game.sim);
        forecast->guesses_skill = !setup->saved->bots && setup->bots.skill < 0;
    }
    if (forecast->guesses_skill)
        cli_skill_guess_open(&forecast->guess, &game);
    if (sound && dr_sim_ending(game.sim)) {
        dr_format(message, capacity, "the run has ended, on \"%s\"", dr_sim_ending(game.sim));
        sound = false;
    }
    cli_game_close(&game);
    return sound;
}

cli_forecast *cli_forecast_start(cli_loop *loop, cli_connection *connection,
                                 cli_forecast_options options, char *message, size_t capacity) {
    if (!check(options, message, capacity))
        return NULL;
    size_t count = (size_t)options.futures;
    cli_forecast *forecast = calloc(1, sizeof *forecast + count * sizeof(job));
    dr_format(message, capacity, "out of memory");
    if (!forecast)
        return NULL;
    forecast->options = options;
    bool copied = cli_snapshot_through(&forecast->snapshot, connection);
    dr_format(message, capacity, "%s", forecast->snapshot.setup.message);
    forecast->snapshot.setup.bots.skill = options.skill;
    if (!copied || !try_out(forecast, message, capacity)) {
        cli_forecast_close(forecast);
        return NULL;
    }
    const dr_buffer *save = &forecast->snapshot.saved.save;
    forecast->seed = dr_hash(0, save->bytes, save->length);
    forecast->count = count;
    for (size_t i = 0; i < forecast->guess.trial_count; i++) {
        forecast->trials[i].data = forecast;
        uv_queue_work(&loop->uv, &forecast->trials[i], try_skill, after_trial);
    }
    if (forecast->guess.trial_count == 0)
        start_futures(forecast, &loop->uv);
    return forecast;
}

bool cli_forecast_is_done(const cli_forecast *forecast) {
    return forecast->done == forecast->count;
}

void cli_forecast_close(cli_forecast *forecast) {
    if (!forecast)
        return;
    forecast->abandoned = true;
    free_if_over(forecast);
}

/* ---- Summing up ---- */

/* One number from each future that has it. */
typedef struct spread {
    double values[MOST_FUTURES];
    size_t count;
} spread;

static void gather(spread *all, const cli_forecast *forecast, size_t offset) {
    all->count = 0;
    for (const job *one = forecast->jobs; one < forecast->jobs + forecast->count; one++) {
        double value = *(const double *)((const char *)&one->future + offset);
        if (one->future.played && !isnan(value))
            all->values[all->count++] = value;
    }
    cli_sort_numbers(all->values, all->count);
}

/* One more future falls below the k-th of n with a chance of k / (n + 1). Ranks chosen so give a
 * band that holds what it claims, where the usual quantiles give one that is too narrow. */
static double bound(const spread *all, double share) {
    double rank = fmin(fmax(share * (double)(all->count + 1), 1), (double)all->count) - 1;
    double below = all->values[(size_t)(rank + 1e-9)];
    double above = all->values[(size_t)ceil(rank - 1e-9)];
    return isinf(above) ? above : below + (rank - floor(rank + 1e-9)) * (above - below);
}

/* A bound that lies beyond the time ahead is left out. */
static void put_band(dr_buffer *out, const spread *all) {
    static const struct {
        const char *name;
        double share;
    } bounds[] = {{"low", 0.1}, {"lower", 0.25}, {"median", 0.5}, {"upper", 0.75}, {"high", 0.9}};
    for (size_t i = 0; all->count > 0 && i < DR_COUNT_OF(bounds); i++)
        cli_put_figure(out, bounds[i].name, bound(all, bounds[i].share));
}

static void put_spread(dr_buffer *out, const char *key, const cli_forecast *forecast,
                       size_t offset) {
    spread all;
    gather(&all, forecast, offset);
    dr_begin_table(out, key);
    put_band(out, &all);
    dr_end(out);
}

static void put_intensities(dr_buffer *out, const cli_forecast *forecast) {
    spread all;
    dr_begin_list(out, "intensity");
    for (size_t i = 0; i <= CLI_FUTURE_PARTS; i++) {
        gather(&all, forecast, offsetof(cli_future, intensity) + i * sizeof(double));
        if (all.count == 0)
            break;
        dr_begin_table(out, NULL);
        cli_put_figure(out, "after", forecast->options.seconds * (double)i / CLI_FUTURE_PARTS);
        put_band(out, &all);
        dr_end(out);
    }
    dr_end(out);
}

/* With Wilson's 95% interval, which stays honest at none and at all. */
static void put_chance(dr_buffer *out, const char *key, double times, double of) {
    const double z = 1.959964;
    double centre = (times + z * z / 2) / (of + z * z);
    double margin = z * sqrt(times * (of - times) / of + z * z / 4) / (of + z * z);
    dr_begin_table(out, key);
    cli_put_figure(out, "chance", times / of);
    cli_put_figure(out, "low", centre - margin);
    cli_put_figure(out, "high", centre + margin);
    dr_end(out);
}

static void put_chances(dr_buffer *out, const cli_forecast *forecast) {
    double played = 0, wiped = 0, ended = 0, peaked = 0, troubled = 0;
    const char *error = NULL;
    for (const job *one = forecast->jobs; one < forecast->jobs + forecast->count; one++) {
        const cli_future *future = &one->future;
        played += future->played;
        wiped += future->played && future->wiped;
        ended += future->played && future->ended;
        peaked += future->played && isfinite(future->next_peak);
        troubled += future->error[0] != '\0';
        error = error || !future->error[0] ? error : future->error;
    }
    dr_put_number(out, "played", played);
    put_chance(out, "wipe", wiped, played);
    put_chance(out, "ending", ended, played);
    put_chance(out, "peak", peaked, played);
    dr_put_optional(out, "error", error);
    dr_put_number(out, "errors", troubled);
}

static void put_skill(dr_buffer *out, const cli_forecast *forecast) {
    char text[96];
    if (forecast->guesses_skill)
        dr_format(text, sizeof text, "%.2f to %.2f, %s", skill_in(forecast, 0),
                  skill_in(forecast, forecast->count - 1),
                  forecast->guess.is_judged ? "judged from the play so far"
                                            : "with nothing yet to judge it by");
    else
        dr_format(text, sizeof text, "%g", forecast->bots.skill);
    dr_put_string(out, "skill", text);
}

void cli_forecast_put(const cli_forecast *forecast, dr_buffer *out) {
    dr_begin_table(out, NULL);
    dr_put_integer(out, "done", (int64_t)forecast->done);
    dr_put_integer(out, "futures", (int64_t)forecast->count);
    if (cli_forecast_is_done(forecast)) {
        dr_put_number(out, "time", forecast->time);
        dr_put_number(out, "seconds", forecast->options.seconds);
        dr_put_integer(out, "players", forecast->bots.players);
        put_skill(out, forecast);
        dr_put_string(out, "peak_phase", forecast->peak);
        put_intensities(out, forecast);
        put_spread(out, "mean_intensity", forecast, offsetof(cli_future, mean_intensity));
        put_spread(out, "next_peak", forecast, offsetof(cli_future, next_peak));
        put_spread(out, "deaths", forecast, offsetof(cli_future, deaths));
        put_chances(out, forecast);
    }
    dr_end(out);
}
