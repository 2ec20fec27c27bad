#include "core/match/input.h"
#include "core/match/level_change.h"
#include "core/match/positions.h"
#include "core/space/grid/grid_space.h"
#include "core/space/spots/spots_level.h"

static void move_player(dr_match *match, dr_player *player, const dr_input *input) {
    bool joins = !player;
    if (joins)
        player = dr_players_add(&match->players, dr_match_memory(match), input->player,
                                input->position, match->clock.now);
    if (!player)
        return;
    player->is_new = player->is_new || joins;
    dr_player_move(player, input->position, input->number);
}

static void set_alive(dr_match *match, dr_player *player, bool alive) {
    if (player->alive == alive)
        return;
    dr_players_set_alive(&match->players, player, alive, match->clock.now);
    if (!alive && !player->is_new)
        dr_match_post(match, (dr_event){.name = dr_intern(&match->context->names, "death"),
                                        .player = player->id,
                                        .amount = 1});
}

static void set_fact(dr_match *match, dr_player *player, const dr_input *input) {
    dr_facts_set(player ? &player->facts : &match->facts, dr_match_memory(match),
                 player ? &match->players.defaults : &match->default_facts, input->name,
                 &input->with.value, match->clock.now, player ? player->joined_at : 0);
}

static void remove_leaver(dr_match *match, dr_player *player) {
    dr_spots_forget_walks(match->space, player->id);
    dr_players_remove(&match->players, dr_match_memory(match), player);
}

static void apply_to_player(dr_match *match, const dr_input *input) {
    dr_player *player = dr_players_find(&match->players, input->player);
    if (input->type == DR_INPUT_PLAYER)
        move_player(match, player, input);
    else if (input->type == DR_INPUT_FACT)
        set_fact(match, player, input);
    else if (input->type == DR_INPUT_ALIVE)
        set_alive(match, player, input->on);
    else if (input->type == DR_INPUT_VIEW)
        player->view = *input->with.view;
    else
        remove_leaver(match, player);
}

static void post_departure(dr_match *match, const char *name, director_agent_id agent,
                           director_player_id player) {
    dr_match_post(match, (dr_event){.name = dr_intern(&match->context->names, name),
                                    .player = player,
                                    .agent = agent,
                                    .amount = 1,
                                    .is_departure = true});
}

/* The event is posted first, since it takes its kind and position from the agent. */
static void apply_to_agent(dr_match *match, const dr_input *input) {
    dr_population *population = &match->population;
    int32_t index = dr_agents_find(&population->agents, input->agent);
    if (index == DR_NO_AGENT)
        return;
    if (input->type == DR_INPUT_KILLED) {
        post_departure(match, "kill", input->agent, input->player);
        dr_report_killed(population, &match->services, index);
    } else if (input->type == DR_INPUT_REMOVED) {
        post_departure(match, "removed", input->agent, DIRECTOR_NOBODY);
        dr_agents_remove(&population->agents, index);
    } else {
        dr_report_failed(population, &match->services, index);
    }
}

static void set_agent_fact(dr_match *match, const dr_input *input) {
    dr_population *population = &match->population;
    int32_t index = dr_agents_find(&population->agents, input->agent);
    if (index == DR_NO_AGENT)
        return;
    dr_agent *agent = &population->agents.details[index];
    dr_attachment *attachment =
        dr_attach(&population->attachments, dr_match_memory(match), &agent->attachment);
    if (attachment)
        dr_facts_set(&attachment->facts, dr_match_memory(match), &population->default_facts,
                     input->name, &input->with.value, match->clock.now, agent->born_at);
}

static void post(dr_match *match, const dr_input *input) {
    dr_match_post(match, (dr_event){.name = input->name,
                                    .player = input->player,
                                    .agent = input->agent,
                                    .amount = input->number,
                                    .has_position = input->on,
                                    .position = input->on ? input->position : (dr_point){0}});
}

static void apply_answer(dr_match *match, const dr_input *input) {
    director_answer answer = dr_answer_of_input(input);
    dr_host_answers(&match->scopes.spawn, (int64_t)input->with.answer.check, &answer);
}

void dr_input_apply(dr_match *match, const dr_input *input) {
    switch (input->type) {
    case DR_INPUT_TICK:
        dr_match_tick(match, input->with.elapsed);
        break;
    case DR_INPUT_PLAYER:
    case DR_INPUT_ALIVE:
    case DR_INPUT_VIEW:
    case DR_INPUT_LEAVE:
    case DR_INPUT_FACT:
        apply_to_player(match, input);
        break;
    case DR_INPUT_AGENT_FACT:
        set_agent_fact(match, input);
        break;
    case DR_INPUT_EVENT:
        post(match, input);
        break;
    case DR_INPUT_POSITIONS:
        dr_positions_apply(input->with.positions, &match->population.agents);
        break;
    case DR_INPUT_KILLED:
    case DR_INPUT_REMOVED:
    case DR_INPUT_FAILED:
        apply_to_agent(match, input);
        break;
    case DR_INPUT_ANSWER:
        apply_answer(match, input);
        break;
    case DR_INPUT_ADOPT:
        dr_adopt(&match->population, &match->services,
                 DR_FIND(match->population.kinds, input->name), input->position);
        break;
    case DR_INPUT_CHANGE:
        dr_level_change_apply(match, input);
        break;
    case DR_INPUT_CELL:
        dr_grid_change(match->space, input->with.change.cell, input->with.change.flags);
        break;
    case DR_INPUT_ENABLE:
        dr_rule_switch(DR_FIND(match->rules, input->name), input->on, true);
        break;
    case DR_INPUT_LEVEL:
        dr_match_set_level(match, input->with.level, input->kept);
        break;
    default:
        break;
    }
}
