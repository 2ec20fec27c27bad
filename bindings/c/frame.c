/* The tick, and what the host reads after it. */
#include "bindings/c/handle.h"

#include <math.h>

static dr_time time_to_add(director_match *handle, double dt) {
    dr_debugger *debugger = &handle->debugger;
    if (!debugger->paused)
        return dr_nanoseconds(dt * debugger->speed);
    if (debugger->steps_allowed == 0 || handle->rehearsal)
        return 0;
    debugger->steps_allowed--;
    return handle->context.step;
}

/* A step at a time, so that nothing runs after the one that reaches a breakpoint. */
static director_status tick_until_break(director_match *handle, dr_time elapsed) {
    dr_context *context = &handle->context;
    director_key earlier = context->stopped_at;
    director_status status = DIRECTOR_OK;
    context->stopped_at = 0;
    for (int i = 0; i < DR_MAX_STEPS && status == DIRECTOR_OK && !context->stopped_at; i++) {
        dr_time piece = elapsed < context->step ? elapsed : context->step;
        if (i > 0 && piece == 0)
            break;
        status = dr_submit(handle, &(dr_input){DR_INPUT_TICK, .on = i > 0, .with.elapsed = piece});
        elapsed -= piece;
    }
    if (context->stopped_at)
        handle->debugger = (dr_debugger){true, 0, handle->debugger.speed};
    else
        context->stopped_at = earlier;
    return status;
}

void dr_tell_observer(director_match *handle) {
    handle->busy = true;
    if (handle->observer.ticked)
        handle->observer.ticked(handle->observer.user, handle);
    handle->busy = false;
}

director_status director_tick(director_match *match, double dt) {
    director_status status = dr_admit(match);
    if (status != DIRECTOR_OK)
        return status;
    if (!(dt >= 0) || isinf(dt))
        return dr_fail(match, DIRECTOR_INVALID_ARGUMENT, "dt must be finite and not negative");
    dr_time elapsed = time_to_add(match, dt);
    status = match->context.breakpoints.count
                 ? tick_until_break(match, elapsed)
                 : dr_submit(match, &(dr_input){DR_INPUT_TICK, .with.elapsed = elapsed});
    if (match->observer.ticked && !match->rehearsal)
        dr_tell_observer(match);
    return status;
}

size_t director_command_count(const director_match *match) {
    return match ? match->outbox.list.count : 0;
}

const director_command *director_command_at(const director_match *match, size_t index) {
    return index < director_command_count(match) ? &match->outbox.list.items[index] : NULL;
}

double director_time(const director_match *match) {
    return match ? dr_seconds(match->match->clock.now) : 0;
}

double director_dropped_time(const director_match *match) {
    return match ? dr_seconds(match->match->clock.dropped) : 0;
}

const char *director_phase(const director_match *match) {
    return match ? dr_match_name(match->match, dr_tempo_name(&match->match->tempo)) : "";
}

double director_intensity(const director_match *match) {
    return match ? dr_team_intensity(match->match) : 0;
}

double director_player_intensity(const director_match *match, director_player_id player) {
    const dr_player *found = match ? dr_players_find(&match->match->players, player) : NULL;
    return found ? found->intensity : 0;
}

bool director_get_player(const director_match *match, director_player_id player, double pose[4]) {
    const dr_player *found = match ? dr_players_find(&match->match->players, player) : NULL;
    if (found && pose) {
        pose[0] = found->position.x;
        pose[1] = found->position.y;
        pose[2] = found->position.z;
        pose[3] = found->facing;
    }
    return found != NULL;
}

size_t director_alive(const director_match *match, const char *name) {
    director_key key = match && name ? dr_find_name(&match->context.names, name) : 0;
    return match && (key || !name) ? dr_count_alive(match->match, key) : 0;
}

director_level *director_get_level(const director_match *match) {
    return match ? dr_world_level(match->match->world) : NULL;
}

uint8_t director_get_cell(const director_match *match, int32_t x, int32_t y, int32_t floor) {
    return match ? dr_world_flags(match->match->world, (dr_cell){x, y, floor}) : 0;
}
