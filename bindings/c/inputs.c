/* The calls by which the host tells of its world. Each makes one input record. */
#include "bindings/c/submit.h"
#include "core/base/sized.h"

static const director_event default_event = {sizeof default_event, .player = DIRECTOR_NOBODY,
                                             .amount = 1};
static const director_view default_view = {sizeof default_view};
static const director_positions default_positions = {sizeof default_positions,
                                                     .id_stride = sizeof(director_agent_id)};

void director_event_init(director_event *event, size_t size) {
    dr_sized_init(event, size, &default_event, sizeof default_event);
}

void director_answer_init(director_answer *answer, size_t size) {
    dr_sized_init(answer, size, &(director_answer){0}, sizeof *answer);
}

void director_view_init(director_view *view, size_t size) {
    dr_sized_init(view, size, &default_view, sizeof default_view);
}

void director_positions_init(director_positions *positions, size_t size) {
    dr_sized_init(positions, size, &default_positions, sizeof default_positions);
}

director_status director_resolve(director_match *match, const char *name, director_key *key) {
    return key ? dr_key_for(match, "a key", name, key) : DIRECTOR_INVALID_ARGUMENT;
}

static director_status submit(director_match *handle, const dr_input *input) {
    director_status status = dr_admit(handle);
    return status == DIRECTOR_OK ? dr_submit(handle, input) : status;
}

static director_status submit_named(director_match *handle, const char *what, const char *name,
                                    dr_input *input) {
    director_status status = dr_key_for(handle, what, name, &input->name);
    return status == DIRECTOR_OK ? dr_submit(handle, input) : status;
}

static director_status submit_keyed(director_match *handle, const dr_input *input) {
    if (handle && (input->name == 0 || input->name > handle->context.names.by_key.count))
        return dr_fail(handle, DIRECTOR_INVALID_ARGUMENT,
                       "key %u did not come from director_resolve on this match",
                       (unsigned)input->name);
    return submit(handle, input);
}

static director_status refuse_struct(director_match *handle, const char *type) {
    return handle ? dr_fail(handle, DIRECTOR_INVALID_ARGUMENT,
                            "the struct is null, or was not given to director_%s_init", type)
                  : DIRECTOR_INVALID_ARGUMENT;
}

/* Hosts send every player and fact in every frame, so the usual cases skip the input record. */
static bool takes_inputs(const director_match *handle) {
    return handle && !handle->busy && !handle->dry_run;
}

director_status director_set_player(director_match *match, director_player_id player, double x,
                                    double y, double z, double facing) {
    dr_player *known = takes_inputs(match) && !match->recorder
                           ? dr_players_find(&match->match->players, player)
                           : NULL;
    if (known && dr_point_is_valid((dr_point){x, y, z}) && isfinite(facing)) {
        dr_player_move(known, (dr_point){x, y, z}, facing);
        return DIRECTOR_OK;
    }
    return submit(match, &(dr_input){DR_INPUT_PLAYER, .player = player, .position = {x, y, z},
                                     .number = facing});
}

director_status director_set_alive(director_match *match, director_player_id player, bool alive) {
    return submit(match, &(dr_input){DR_INPUT_ALIVE, .player = player, .on = alive});
}

director_status director_set_view(director_match *match, director_player_id player,
                                  const director_view *view) {
    director_view ours = default_view;
    if (view && !dr_sized_read(&ours, sizeof ours, view))
        return refuse_struct(match, "view");
    return submit(match, &(dr_input){DR_INPUT_VIEW, .player = player, .with.view = &ours});
}

director_status director_remove_player(director_match *match, director_player_id player) {
    return submit(match, &(dr_input){DR_INPUT_LEAVE, .player = player});
}

director_status director_set_fact(director_match *match, director_player_id player,
                                  const char *name, director_value value) {
    director_key key = 0;
    director_status status = dr_key_for(match, "a fact", name, &key);
    return status == DIRECTOR_OK ? director_set_fact_by_key(match, player, key, value) : status;
}

static bool is_old_news(const director_match *handle, director_player_id id, director_key key,
                        const director_value *value) {
    if (!takes_inputs(handle))
        return false;
    if (id == DIRECTOR_WORLD)
        return dr_facts_hold(&handle->match->facts, key, value);
    const dr_player *player = dr_players_find(&handle->match->players, id);
    return player && dr_facts_hold(&player->facts, key, value);
}

director_status director_set_fact_by_key(director_match *match, director_player_id player,
                                         director_key key, director_value value) {
    if (is_old_news(match, player, key, &value))
        return DIRECTOR_OK;
    return submit_keyed(match,
                        &(dr_input){DR_INPUT_FACT, key, .player = player, .with.value = value});
}

director_status director_post(director_match *match, const director_event *event) {
    director_event ours = default_event;
    if (!dr_sized_read(&ours, sizeof ours, event))
        return refuse_struct(match, "event");
    dr_input input = {DR_INPUT_EVENT, ours.key,   ours.has_position,
                      ours.player,    ours.agent, {ours.x, ours.y, ours.z},
                      ours.amount};
    return ours.key ? submit_keyed(match, &input)
                    : submit_named(match, "an event", ours.name, &input);
}

director_status director_post_event(director_match *match, const char *name,
                                    director_player_id player, double amount) {
    return submit_named(match, "an event", name,
                        &(dr_input){DR_INPUT_EVENT, .player = player, .number = amount});
}

director_status director_move_agents(director_match *match, const director_positions *positions) {
    director_positions ours = default_positions;
    if (!dr_sized_read(&ours, sizeof ours, positions))
        return refuse_struct(match, "positions");
    if (ours.stride == 0)
        ours.stride = ours.floats ? sizeof(float) : sizeof(double);
    if (ours.id_stride == 0)
        ours.id_stride = sizeof(director_agent_id);
    return submit(match, &(dr_input){DR_INPUT_POSITIONS, .with.positions = &ours});
}

director_status director_move_agent(director_match *match, director_agent_id agent, double x,
                                    double y, double z) {
    if (match && agent == 0)
        return dr_fail(match, DIRECTOR_NOT_FOUND, "agent id 0 was never issued");
    return director_move_agents(
        match, &(director_positions){sizeof(director_positions), 1, &agent, 0, &x, &y, &z});
}

static bool changes_agent_fact(const dr_population *population, const dr_input *input) {
    int32_t index = dr_agents_find(&population->agents, input->agent);
    return index != DR_NO_AGENT &&
           !dr_facts_hold(dr_agent_facts(population, index), input->name, &input->with.value);
}

director_status director_set_agent_facts(director_match *match, const char *name,
                                         const director_agent_id *agents,
                                         const director_value *values, size_t count) {
    dr_input input = {DR_INPUT_AGENT_FACT};
    director_status status = dr_key_for(match, "a fact", name, &input.name);
    if (status != DIRECTOR_OK)
        return status;
    if (count && !(agents && values))
        return dr_fail(match, DIRECTOR_INVALID_ARGUMENT, "facts need agents and values");
    dr_check check = {match->dry_run, match->message, sizeof match->message};
    /* The first pass only checks, so that a refused call changes nothing. */
    for (int pass = 0; pass < (match->dry_run ? 1 : 2); pass++) {
        for (size_t i = 0; i < count && status == DIRECTOR_OK; i++) {
            input.agent = agents[i];
            input.with.value = values[i];
            if (pass == 0 && input.agent)
                status = dr_input_check(match->match, &input, &check);
            else if (pass == 1 && input.agent &&
                     changes_agent_fact(&match->match->population, &input))
                status = dr_submit(match, &input);
        }
    }
    return status;
}

director_status director_set_agent_fact(director_match *match, director_agent_id agent,
                                        const char *name, director_value value) {
    if (!match)
        return DIRECTOR_INVALID_ARGUMENT;
    if (agent == 0)
        return dr_fail(match, DIRECTOR_NOT_FOUND, "agent id 0 was never issued");
    return director_set_agent_facts(match, name, &agent, &value, 1);
}

director_status director_agent_killed(director_match *match, director_agent_id agent,
                                      director_player_id by) {
    return submit(match, &(dr_input){DR_INPUT_KILLED, .agent = agent, .player = by});
}

director_status director_agent_removed(director_match *match, director_agent_id agent) {
    return submit(match, &(dr_input){DR_INPUT_REMOVED, .agent = agent});
}

director_status director_agent_failed(director_match *match, director_agent_id agent) {
    return submit(match, &(dr_input){DR_INPUT_FAILED, .agent = agent});
}

director_status director_answer_check(director_match *match, uint64_t check,
                                      const director_answer *answer) {
    director_answer ours = {0};
    if (!dr_sized_read(&ours, sizeof ours, answer))
        return refuse_struct(match, "answer");
    dr_input input = dr_input_of_answer(check, &ours);
    return submit(match, &input);
}

director_status director_adopt(director_match *match, const char *kind, double x, double y,
                               double z, director_agent_id *agent, uint32_t *slot) {
    if (!agent)
        return match ? dr_fail(match, DIRECTOR_INVALID_ARGUMENT, "there is nowhere to put the id")
                     : DIRECTOR_INVALID_ARGUMENT;
    *agent = 0;
    director_status status =
        submit_named(match, "a kind", kind, &(dr_input){DR_INPUT_ADOPT, .position = {x, y, z}});
    if (status != DIRECTOR_OK || match->dry_run)
        return status;
    const dr_agents *agents = &match->match->population.agents;
    *agent = agents->issued;
    if (slot)
        *slot = agents->details[dr_agents_find(agents, *agent)].slot;
    return DIRECTOR_OK;
}

director_status director_set_level(director_match *match, director_level *level) {
    return submit(match, &(dr_input){DR_INPUT_LEVEL, .with.level = level});
}

director_status director_set_cell(director_match *match, int32_t x, int32_t y, int32_t floor,
                                  uint8_t flags) {
    return submit(match, &(dr_input){DR_INPUT_CELL, .with.change = {{x, y, floor}, flags}});
}

director_status director_enable(director_match *match, const char *rule, bool on) {
    return submit_named(match, "a rule", rule, &(dr_input){DR_INPUT_ENABLE, .on = on});
}
