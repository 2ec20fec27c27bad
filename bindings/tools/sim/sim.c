#include "bindings/tools/sim/blame.h"
#include "bindings/tools/sim/game.h"

#include <stdlib.h>

#define LONGEST_STEP 0.1

dr_sim_config dr_sim_defaults(void) {
    return (dr_sim_config){.seed = 1, .skill = -1};
}

director_status dr_sim_fail(dr_sim *sim, director_status status, const char *format, ...) {
    va_list list;
    va_start(list, format);
    dr_format_list(sim->message, sizeof sim->message, format, list);
    va_end(list);
    return sim->status = status;
}

void dr_sim_note(dr_sim *sim, director_status status) {
    if (status != DIRECTOR_OK && sim->status == DIRECTOR_OK)
        dr_sim_fail(sim, status, "%s", director_message(sim->match));
}

void dr_sim_begin(dr_sim *sim) {
    sim->status = DIRECTOR_OK;
    sim->memory.failed = false;
}

director_status dr_sim_end(dr_sim *sim) {
    return sim->memory.failed ? dr_sim_fail(sim, DIRECTOR_OUT_OF_MEMORY, "out of memory")
                              : sim->status;
}

static void release_ledger(dr_sim *sim, sim_ledger *ledger) {
    DR_RELEASE(&sim->memory, ledger->facts);
    DR_RELEASE(&sim->memory, ledger->timers);
}

static void release_bot(dr_sim *sim, sim_bot *bot) {
    release_ledger(sim, &bot->ledger);
    DR_RELEASE(&sim->memory, bot->walker.route);
}

void dr_sim_release_state(dr_sim *sim, sim_state *state) {
    SIM_EACH(sim_bot, bot, state->bots) {
        release_bot(sim, bot);
    }
    SIM_EACH(sim_agent, agent, state->agents) {
        dr_sim_forget_agent(sim, agent);
    }
    release_ledger(sim, &state->world);
    DR_RELEASE(&sim->memory, state->bots);
    DR_RELEASE(&sim->memory, state->agents);
    DR_RELEASE(&sim->memory, state->quest.visited);
    DR_RELEASE(&sim->memory, state->quest.trail);
}

static bool answer(void *user, const director_value *arguments, size_t count,
                   director_value *result) {
    (void)arguments;
    (void)count;
    *result = *(const director_value *)user;
    return true;
}

/* Stands in for the engine's own functions, or with a null `function` stops doing so. */
static void register_answers(dr_sim *sim, director_function function) {
    for (size_t i = 0; sim->settings && i < sim->settings->host.count; i++) {
        const director_value *pair = &sim->settings->host.as.items[2 * i];
        dr_sim_note(
            sim, director_set_function(sim->match, pair[0].as.string, function, (void *)&pair[1]));
    }
}

static void release_settings(dr_sim *sim, sim_settings *settings) {
    if (!settings)
        return;
    dr_arena_release(&settings->arena);
    dr_free(&sim->memory, settings, sizeof *settings);
}

static bool add_bot(dr_sim *sim) {
    director_player_id id = 1;
    while (sim_find_bot(sim, id))
        id++;
    sim_bot *bot = DR_PUSH(&sim->memory, sim->state.bots);
    if (!bot)
        return false;
    char name[16];
    dr_format(name, sizeof name, "%u", sim->state.bots.count);
    const sim_bot *leader = &sim->state.bots.items[0];
    bot->id = id;
    bot->random = dr_random_stream(sim->config.seed, "bot", name);
    bot->walker.at = bot == leader ? dr_sim_start(sim) : leader->walker.at;
    bot->walker.heading_x = 1;
    bot->progress = leader->progress;
    bot->landmark = -1;
    dr_sim_report_bot(sim, bot);
    dr_sim_restore_health(sim, bot);
    return true;
}

void dr_sim_drop_bot(dr_sim *sim) {
    release_bot(sim, &sim->state.bots.items[--sim->state.bots.count]);
}

static void match_bots_to_players(dr_sim *sim) {
    uint32_t players = dr_sim_config_in_use(sim).players;
    while (sim->state.bots.count < players && add_bot(sim))
        continue;
    while (sim->state.bots.count > players) {
        const sim_bot *last = &sim->state.bots.items[sim->state.bots.count - 1];
        dr_sim_note(sim, director_remove_player(sim->match, last->id));
        dr_sim_drop_bot(sim);
    }
}

static bool read_settings(dr_sim *sim) {
    const director_value *declared = NULL;
    dr_sim_note(sim, director_query(sim->match, "settings", NULL, &declared));
    sim_settings *settings = sim->status ? NULL : dr_allocate(&sim->memory, sizeof *settings);
    if (!settings)
        return false;
    settings->arena.memory = &sim->memory;
    char cause[sizeof sim->message] = "";
    if (!dr_sim_read_settings(settings, declared, &sim->names, cause, sizeof cause) ||
        sim->memory.failed) {
        dr_sim_blame(sim->match, settings->file ? settings->file : "", settings->line, cause,
                     sim->message, sizeof sim->message);
        sim->status = DIRECTOR_SCRIPT_ERROR;
        release_settings(sim, settings);
        return false;
    }
    register_answers(sim, NULL);
    release_settings(sim, sim->settings);
    sim->settings = settings;
    register_answers(sim, answer);
    return true;
}

/* A host that sets no view records none, so only a view that is or was given is sent. */
static void send_views(dr_sim *sim) {
    for (uint32_t i = 0; i < sim->state.bots.count; i++) {
        const director_view *view = &sim->settings->bots[i].view;
        uint64_t bit = UINT64_C(1) << i;
        if (view->size || (sim->views_sent & bit))
            dr_sim_note(sim, director_set_view(sim->match, sim->state.bots.items[i].id,
                                               view->size ? view : NULL));
        sim->views_sent = view->size ? sim->views_sent | bit : sim->views_sent & ~bit;
    }
}

director_status dr_sim_refresh(dr_sim *sim) {
    dr_sim_begin(sim);
    if (!read_settings(sim))
        return dr_sim_end(sim);
    SIM_EACH(sim_agent, agent, sim->state.agents) {
        agent->kind = dr_sim_find_kind(sim, agent->kind_name);
    }
    dr_sim_survey(sim);
    match_bots_to_players(sim);
    send_views(sim);
    return dr_sim_end(sim);
}

static director_status start(dr_sim *sim) {
    const dr_sim_config *config = &sim->config;
    if (config->players > DR_SIM_MAX_BOTS || !(config->skill <= 1) ||
        !(config->tick_rate >= 0 && isfinite(config->tick_rate)))
        return dr_sim_fail(sim, DIRECTOR_INVALID_ARGUMENT,
                           "players, skill or tick rate is out of range");
    sim->state.time = director_time(sim->match);
    sim->state.random = dr_random_stream(config->seed, "simulator", "world");
    dr_sim_follow_level(&sim->terrain);
    if (dr_sim_refresh(sim) != DIRECTOR_OK)
        return sim->status;
    dr_sim_begin_quest(sim);
    dr_sim_happen(sim, "start", NULL, NULL);
    return dr_sim_end(sim);
}

director_status dr_sim_create(director_match *match, const dr_sim_config *config, dr_sim **result,
                              char *message, size_t capacity) {
    dr_sim *sim = *result = calloc(1, sizeof *sim);
    if (!sim) {
        dr_format(message, capacity, "out of memory");
        return DIRECTOR_OUT_OF_MEMORY;
    }
    sim->match = match;
    sim->config = config ? *config : dr_sim_defaults();
    sim->memory = dr_memory_from(NULL);
    sim->saved.memory = &sim->memory;
    sim->terrain = (sim_terrain){.memory = &sim->memory, .match = match};
    dr_names_open(&sim->names, &sim->memory);
    director_status status = start(sim);
    if (status != DIRECTOR_OK) {
        dr_format(message, capacity, "%s", sim->message);
        dr_sim_destroy(sim);
        *result = NULL;
    }
    return status;
}

void dr_sim_destroy(dr_sim *sim) {
    if (!sim)
        return;
    register_answers(sim, NULL);
    dr_sim_release_state(sim, &sim->state);
    release_settings(sim, sim->settings);
    dr_sim_release_terrain(&sim->terrain);
    DR_RELEASE(&sim->memory, sim->circuit);
    DR_RELEASE(&sim->memory, sim->landmarks);
    dr_buffer_release(&sim->saved);
    dr_names_close(&sim->names);
    free(sim);
}

const char *dr_sim_message(const dr_sim *sim) {
    return sim->message;
}

dr_sim_config dr_sim_config_in_use(const dr_sim *sim) {
    dr_sim_config config = sim->config;
    config.players = config.players ? config.players : sim->settings->players;
    config.skill = config.skill >= 0 ? config.skill : sim->settings->skill;
    config.tick_rate = config.tick_rate > 0 ? config.tick_rate : 1 / sim->settings->step;
    return config;
}

const dr_sim_totals *dr_sim_get_totals(const dr_sim *sim) {
    return &sim->state.totals;
}

const char *dr_sim_ending(const dr_sim *sim) {
    return sim->state.ending ? dr_name(&sim->names, sim->state.ending) : NULL;
}

uint64_t dr_sim_leaks(const dr_sim *sim) {
    return sim->state.leaks;
}

void dr_sim_notice_new_level(dr_sim *sim) {
    if (director_get_level(sim->match) == sim->terrain.level)
        return;
    dr_sim_follow_level(&sim->terrain);
    dr_sim_survey(sim);
    dr_sim_begin_quest(sim);
}

static void step(dr_sim *sim, double dt) {
    dr_sim_step_reactions(sim);
    dr_sim_step_quest(sim, dt);
    SIM_EACH(sim_bot, bot, sim->state.bots) {
        dr_sim_step_bot(sim, bot, dt);
    }
    dr_sim_step_towers(sim, dt);
    dr_sim_step_agents(sim, dt);
}

director_status dr_sim_tick(dr_sim *sim) {
    double dt = 1 / dr_sim_config_in_use(sim).tick_rate;
    dr_sim_begin(sim);
    dr_sim_notice_new_level(sim);
    double before = sim->state.time = director_time(sim->match);
    dr_sim_note(sim, director_tick(sim->match, dt));
    for (size_t i = 0; i < director_command_count(sim->match); i++)
        dr_sim_obey(sim, director_command_at(sim->match, i));
    double elapsed = director_time(sim->match) - before;
    int steps = (int)ceil(elapsed / LONGEST_STEP - 1e-6);
    for (int i = 1; i <= steps; i++) {
        sim->state.time = before + elapsed * i / steps;
        step(sim, elapsed / steps);
    }
    return dr_sim_end(sim);
}

director_status dr_sim_move_bot(dr_sim *sim, director_player_id id, double x, double y, double z) {
    dr_sim_begin(sim);
    sim_bot *bot = sim_find_bot(sim, id);
    if (!bot)
        return dr_sim_fail(sim, DIRECTOR_NOT_FOUND, "there is no bot %lld", (long long)id);
    if (!(fabs(x) < 1e9 && fabs(y) < 1e9 && fabs(z) < 1e9))
        return dr_sim_fail(sim, DIRECTOR_INVALID_ARGUMENT, "a position lies within 1e9 of zero");
    dr_sim_notice_new_level(sim);
    dr_sim_teleport(&bot->walker, dr_sim_nearest_open(&sim->terrain, (dr_point){x, y, z}));
    dr_sim_resume_quest(sim, bot->walker.at);
    dr_sim_report_bot(sim, bot);
    return dr_sim_end(sim);
}
