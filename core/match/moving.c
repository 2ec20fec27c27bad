#include "core/match/moving.h"

#include "core/space/grid/grid_space.h"

#include <assert.h>

bool dr_match_move(dr_match *match, dr_context *context) {
    assert(!match->started && !match->given_level);
    dr_memory *memory = &context->memory;
    match->context = match->problems.context = context;
    match->declarations.memory = match->commands.payloads.memory = memory;
    match->problems.text.memory = match->problems.notices.text.memory = memory;
    dr_match_use_space(match, dr_grid_open_plane(memory, context->units_per_metre));
    return match->space != NULL;
}
