#include "bindings/tools/sim/terrain.h"

enum { MOST_PIECES = 1024 };

static bool level_has_heights(const director_level *level) {
    const director_grid *grid = director_level_grid(level);
    if (!grid || grid->heights)
        return level != NULL;
    size_t layer = (size_t)grid->width * grid->height;
    for (size_t i = layer; i < layer * grid->floors; i++)
        if (grid->cells[i] & DIRECTOR_CELL_NO_FLOOR)
            return true;
    return false;
}

void dr_sim_follow_level(sim_terrain *terrain) {
    director_level *level = director_level_retain(director_get_level(terrain->match));
    director_level_release(terrain->level);
    terrain->level = level;
    terrain->spacing = level ? director_spacing(terrain->match) : 0;
    terrain->has_heights = level_has_heights(level);
}

void dr_sim_release_terrain(sim_terrain *terrain) {
    director_level_release(terrain->level);
    director_route_destroy(terrain->found);
}

dr_point dr_sim_nearest_open(const sim_terrain *terrain, dr_point point) {
    double ground[3] = {point.x, point.y, point.z};
    director_ground(terrain->match, NULL, ground, ground);
    return (dr_point){ground[0], ground[1], ground[2]};
}

/* On a mesh the ground may be a little to the side, as on a slope or along an edge. A walker that
 * kept its height there would sink into the hill. */
double dr_sim_ground_z(const sim_terrain *terrain, dr_point point) {
    director_mover anywhere = {sizeof anywhere, .moves = DIRECTOR_MOVES_FLY};
    double ground[3], aside = director_level_mesh(terrain->level) ? terrain->spacing : 0;
    bool is_under =
        director_ground(terrain->match, &anywhere, SIM_XYZ(point), ground) == DIRECTOR_OK &&
        fabs(ground[0] - point.x) <= aside && fabs(ground[1] - point.y) <= aside;
    return is_under ? ground[2] : point.z;
}

director_mover dr_sim_player(void) {
    director_mover mover;
    director_mover_init(&mover, sizeof mover);
    mover.is_player = true;
    return mover;
}

/* Bots measure their progress in waypoints, and look for doors at them. A mesh's route has one only
 * at each polygon, so it is filled in to have one for each spacing, and one inside each door. */
static void fill_in_leg(sim_terrain *terrain, sim_route *route, const director_waypoint *next) {
    dr_point from = sim_waypoint(route, route->count - 1), to = {next->x, next->y, next->z};
    dr_point middle = {(from.x + to.x) / 2, (from.y + to.y) / 2, (from.z + to.z) / 2};
    double pieces = fmin(round(dr_distance(from, to) / terrain->spacing), MOST_PIECES);
    if (pieces < 2 && sim_flags(terrain, middle) & DIRECTOR_CELL_DOOR)
        pieces = 2;
    for (uint32_t i = 1; i < pieces && DR_PUSH(terrain->memory, *route); i++) {
        double share = i / pieces;
        route->items[route->count - 1] =
            (director_waypoint){from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share,
                                from.z + (to.z - from.z) * share};
    }
}

bool dr_sim_find_route(sim_terrain *terrain, sim_search search, sim_route *route) {
    if (!terrain->found)
        terrain->found = director_route_create(&terrain->memory->allocator);
    director_mover mover = search.mover ? *search.mover : dr_sim_player();
    mover.opens_doors |= search.through_doors;
    director_status status = director_find_route(terrain->match, &mover, SIM_XYZ(search.from),
                                                 SIM_XYZ(search.to), search.budget, terrain->found);
    terrain->memory->failed |= !terrain->found || status == DIRECTOR_OUT_OF_MEMORY;
    const director_waypoint *waypoint;
    route->count = 0;
    for (size_t i = 0; (waypoint = director_route_at(terrain->found, i)) != NULL; i++) {
        if (route->count > 0 && waypoint->link == 0 && director_level_mesh(terrain->level))
            fill_in_leg(terrain, route, waypoint);
        if (DR_PUSH(terrain->memory, *route))
            route->items[route->count - 1] = *waypoint;
    }
    return status == DIRECTOR_OK;
}
