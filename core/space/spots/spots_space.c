#include "core/space/spots/spots_parts.h"

static void close_spots(dr_space *base) {
    dr_spots_space *space = (dr_spots_space *)base;
    dr_memory *memory = base->memory;
    while (space->walks.count)
        dr_spots_forget_walks(base, space->walks.items[0].player);
    DR_RELEASE(memory, space->walks);
    dr_spot_set_clear(&space->set);
    DR_RELEASE(memory, space->flood.trails.frontier);
    DR_RELEASE(memory, space->flood.trails.marks);
    if (space->scratch) {
        DR_RELEASE(memory, space->scratch->band.spots);
        DR_RELEASE(memory, space->scratch->trails.frontier);
        DR_RELEASE(memory, space->scratch->trails.marks);
    }
    dr_free(memory, space->scratch, sizeof *space->scratch);
    dr_free(memory, space, sizeof *space);
}

dr_location dr_spot_location(const dr_spots_space *space, const director_spot *spot) {
    return (dr_location){dr_spot_position(spot), dr_spot_index(space, spot) + 1,
                         .flags = spot->water ? DIRECTOR_CELL_WATER : 0};
}

/* Between the spots is ground that can be walked on and where nothing spawns. */
static dr_location locate_spot(const dr_space *base, dr_point point, double *height) {
    const dr_spots_space *space = (const dr_spots_space *)base;
    const director_spot *spot = dr_spot_set_nearest(&space->set, point, base->spacing / 2, NULL);
    if (height)
        *height = point.z;
    return spot ? dr_spot_location(space, spot)
                : (dr_location){point, .flags = DIRECTOR_CELL_NO_SPAWN};
}

static double flow_of_spot(const dr_space *base, const dr_location *location) {
    const director_spot *spot = dr_spot_at(base, location);
    return spot && spot->flow >= 0 && base->level->has_start ? spot->flow : -1;
}

static bool spot_has_flow(const director_spot *spot) {
    return spot->flow >= 0;
}

double dr_spots_flow_near(const director_level *level, const dr_spot_set *set, dr_point point) {
    double reach = DR_SPOT_REACH * dr_spots_level_of(level)->settings.spacing;
    const director_spot *spot = dr_spot_set_nearest(set, point, reach, spot_has_flow);
    return spot ? spot->flow : -1;
}

static double flow_of_nearest_spot(const dr_space *base, dr_point point) {
    return dr_spots_flow_near(base->level, dr_spots_of(base), point);
}

static const char *tags_of_spot(const dr_space *base, const dr_location *location) {
    return location->key ? dr_spot_at(base, location)->tags : "";
}

/* Spots say nothing of the ground between them, so no agent can be shown to be cut off. */
static int64_t mark_all_reached(const dr_space *base, dr_point target,
                                const dr_occupants *occupants, bool *reached) {
    (void)base, (void)target;
    for (uint32_t i = 0; i < occupants->count; i++)
        reached[i] = true;
    return 0;
}

static dr_point ground_at_spot(const dr_space *base, const dr_mover *mover, dr_point point) {
    (void)mover;
    const director_spot *spot = dr_nearest_spot((const dr_spots_space *)base, point);
    return spot ? dr_spot_position(spot) : (dr_point){NAN, NAN, NAN};
}

static bool nothing_hides(const void *occluders, dr_point from, dr_point to, int64_t *work) {
    (void)occluders, (void)from, (void)to;
    ++*work;
    return true;
}

static const dr_space_type spots_space_type = {
    .close = close_spots,
    .visit = dr_spots_visit,
    .locate = locate_spot,
    .flow = flow_of_spot,
    .flow_near = flow_of_nearest_spot,
    .tags = tags_of_spot,
    .extent = dr_spots_extent,
    .begin_pass = dr_spots_begin_pass,
    .candidates = dr_spots_candidates,
    .fits = dr_spots_fits,
    .is_taken = dr_spots_is_taken,
    .may_reach = dr_spots_may_reach,
    .find_way = dr_spots_find_way,
    .begin_flood = dr_spots_begin_flood,
    .ask_flood = dr_spots_ask_flood,
    .refill_flood = dr_spots_refill_flood,
    .is_beside_centre = dr_spots_is_beside_centre,
    .mark_reached = mark_all_reached,
    .ground = ground_at_spot,
    .can_walk_straight = dr_spots_can_walk_straight,
    .find_route = dr_spots_find_route,
    .advice_when_empty = "the game has given no spots there",
};

dr_space *dr_spots_open(dr_memory *memory, director_level *level) {
    const dr_spots_level *given = dr_spots_level_of(level);
    dr_spots_space *space = dr_allocate(memory, sizeof *space);
    if (!space)
        return NULL;
    space->base = (dr_space){&spots_space_type,
                             memory,
                             dr_level_retain(level),
                             given->settings.spacing,
                             {nothing_hides}};
    space->base.has_heights = true;
    space->base.locating_work = 60;
    space->set = (dr_spot_set){memory, {given->set.squares.side}};
    space->scratch = dr_allocate(memory, sizeof *space->scratch);
    if (space->scratch && dr_spot_set_copy(&space->set, &given->set)) {
        dr_spots_prepare_trails(space);
        return &space->base;
    }
    dr_space_close(&space->base);
    return NULL;
}

const dr_spot_set *dr_spots_of(const dr_space *space) {
    return space->type == &spots_space_type ? &((const dr_spots_space *)space)->set : NULL;
}
