#include "core/match/level_change.h"

#include "core/space/grid/streaming.h"
#include "core/space/mesh/mesh_level.h"
#include "core/space/spots/spots_level.h"

#include <string.h>

/* The first is what a level that names no space has. */
static const struct space_kind {
    const char *name, *described;
    const dr_level_type *level_type;
    const dr_change_type *changes;
    director_level *(*read)(dr_draft *, const director_value *, const director_allocator *);
} space_kinds[] = {
    {"grid", "a grid", &dr_grid_level_type, dr_grid_changes, dr_grid_read},
    {"spots", "made of spots", &dr_spots_level_type, dr_spots_changes, dr_spots_read},
    {"mesh", "a mesh", &dr_mesh_level_type, dr_mesh_changes, dr_mesh_read},
};

director_level *dr_level_read(dr_draft *draft, const director_value *table,
                              const director_allocator *allocator) {
    const char *name = director_as_string(director_field(table, "space"), space_kinds[0].name);
    for (size_t i = 0; i < DR_COUNT_OF(space_kinds); i++)
        if (strcmp(space_kinds[i].name, name) == 0)
            return space_kinds[i].read(draft, table, allocator);
    dr_draft_fail(draft, DIRECTOR_BAD_DATA, "the level is of an unknown kind");
    return NULL;
}

/* Fails the draft unless the match's level takes a change of that name. */
static const dr_change_type *find_change(const dr_match *match, const char *name, dr_draft *draft) {
    const director_level *level = match->space->level;
    const char *needed = NULL;
    for (const struct space_kind *kind = space_kinds; kind < space_kinds + DR_COUNT_OF(space_kinds);
         kind++) {
        const dr_change_type *type = kind->changes;
        while (type->name && strcmp(type->name, name) != 0)
            type++;
        if (type->name && level && level->type == kind->level_type)
            return type;
        needed = type->name && !needed ? kind->described : needed;
    }
    if (needed)
        dr_draft_fail(draft, DIRECTOR_NOT_FOUND, "this needs a level that is %s, and %s", needed,
                      level ? "the match's is not" : "the match has no level");
    dr_draft_fail(draft, DIRECTOR_BAD_DATA, "\"%s\" is not a change that this version knows", name);
    return NULL;
}

/* NULL on failure, which the change's draft explains. */
static const dr_change_type *read_change(const dr_match *match, const dr_input *input,
                                         dr_arena *arena, dr_change *change) {
    const dr_player *player = dr_players_find(&match->players, input->player);
    *change = (dr_change){dr_decode(arena, input->with.value.as.string, input->with.value.count),
                          input->player, player ? player->position : (dr_point){0}};
    if (change->data)
        return find_change(match, dr_match_name(match, input->name), &change->draft);
    director_status status = arena->memory->failed ? DIRECTOR_OUT_OF_MEMORY : DIRECTOR_BAD_DATA;
    dr_draft_fail(&change->draft, status, "%s", director_status_text(status));
    return NULL;
}

director_status dr_level_change_check(const dr_match *match, const dr_input *input,
                                      const dr_check *check) {
    dr_arena arena = {dr_match_memory(match)};
    dr_change change;
    const dr_change_type *type = read_change(match, input, &arena, &change);
    if (type && type->check)
        type->check(match->space, &change);
    dr_arena_release(&arena);
    if (change.draft.status != DIRECTOR_OK)
        dr_format(check->message, check->capacity, "%s", change.draft.message);
    return change.draft.status;
}

/* The team's flow moves as the flow under its leader does. Otherwise a shortcut behind them would
 * stall progress, and a longer way would count as travel. */
static void carry_flow_over(dr_players *players, const double *old, const dr_space *revised) {
    double lead = -1, shift = 0;
    for (uint32_t i = 0; i < players->list.count; i++) {
        dr_player *player = &players->list.items[i];
        double before = old[i];
        double after = dr_space_flow(revised, player->position);
        if (before < 0 || after < 0)
            continue;
        if (player->alive && before > lead) {
            lead = before;
            shift = after - before;
        }
        if (after != before) {
            player->flow = after;
            player->leapt_at = 0;
        }
    }
    if (!revised->level->has_start)
        dr_players_forget_flow(players);
    else if (players->furthest >= 0)
        players->furthest = fmax(players->furthest + shift, 0);
}

static bool take_revision(dr_match *match, dr_draft *draft) {
    director_level *level = dr_draft_finish(draft);
    dr_space *space = level ? level->type->open(dr_match_memory(match), level) : NULL;
    dr_level_release(level);
    if (!space) {
        dr_match_memory(match)->failed = true;
        return false;
    }
    dr_match_use_space(match, space);
    return true;
}

void dr_level_change_apply(dr_match *match, const dr_input *input) {
    dr_arena arena = {dr_match_memory(match)};
    dr_change change;
    const dr_change_type *type = read_change(match, input, &arena, &change);
    double flows[DR_MAX_PLAYERS] = {0};
    for (uint32_t i = 0; type && type->may_move_flow && i < match->players.list.count; i++)
        flows[i] = dr_space_flow(match->space, match->players.list.items[i].position);
    if (type)
        type->apply(match->space, &change);
    dr_arena_release(&arena);
    if (change.draft.level || change.draft.status != DIRECTOR_OK)
        change.has_moved_flow = take_revision(match, &change.draft);
    if (change.has_moved_flow)
        carry_flow_over(&match->players, flows, match->space);
}

static void read_revised_level(dr_match *match, dr_visitor *visitor) {
    dr_memory *memory = dr_match_memory(match);
    director_value table = director_nil();
    dr_draft draft = {0};
    dr_visit_value(visitor, "revised_level", &table);
    if (table.type == DIRECTOR_NIL)
        return;
    director_level *level = dr_level_read(&draft, &table, &memory->allocator);
    dr_space *space = level ? level->type->open(memory, level) : NULL;
    dr_level_release(level);
    if (space)
        dr_match_use_space(match, space);
    else if (level || draft.status == DIRECTOR_OUT_OF_MEMORY)
        memory->failed = true;
    else
        dr_visit_fail(visitor, "revised_level", "is not a level");
}

/* A hash already covers the level, by the level's own hash. */
void dr_revised_level_visit(dr_match *match, dr_visitor *visitor) {
    if (visitor->reading)
        read_revised_level(match, visitor);
    else if (match->space->level != match->given_level && !visitor->hashing)
        dr_level_write(match->space->level, visitor->out, "revised_level");
}
