/* Building a grid level. */
#include "core/base/random.h"
#include "core/space/grid/flow.h"
#include "core/space/grid/grid_space.h"
#include "core/space/grid/steps.h"

#include <string.h>

static bool is_scale(double number) {
    return number >= 1e-6 && number <= 1e7;
}

static void check_grid(dr_draft *draft, const dr_grid *grid) {
    if (grid->width < 1 || grid->height < 1 || grid->floors < 1)
        dr_draft_fail(draft, DIRECTOR_INVALID_ARGUMENT,
                      "a level's width, height and floors must each be 1 or more");
    else if (grid->width > DR_MAX_SIDE || grid->height > DR_MAX_SIDE)
        dr_draft_fail(draft, DIRECTOR_OVER_LIMIT,
                      "the level is %d x %d cells; the limit is %d a side", grid->width,
                      grid->height, DR_MAX_SIDE);
    else if (grid->floors > DR_MAX_FLOORS)
        dr_draft_fail(draft, DIRECTOR_OVER_LIMIT, "the level has %d floors; the limit is %d",
                      grid->floors, DR_MAX_FLOORS);
    else if ((int64_t)grid->width * grid->height * grid->floors > DR_MAX_CELLS)
        dr_draft_fail(draft, DIRECTOR_OVER_LIMIT,
                      "the level is %d x %d x %d cells; the limit is %d in all", grid->width,
                      grid->height, grid->floors, DR_MAX_CELLS);
    else if (!is_scale(grid->cell_size))
        dr_draft_fail(draft, DIRECTOR_INVALID_ARGUMENT, "cell_size must be from 1e-6 to 1e7");
    else if (grid->floor_height != 0 && !is_scale(grid->floor_height) &&
             grid->floor_height != 3 * grid->cell_size)
        dr_draft_fail(draft, DIRECTOR_INVALID_ARGUMENT, "floor_height must be from 1e-6 to 1e7");
    else if (!dr_point_is_valid(grid->origin))
        dr_draft_fail(draft, DIRECTOR_INVALID_ARGUMENT, "the origin must be within 1e9 of zero");
}

float *dr_grid_draft_add_heights(dr_draft *draft) {
    dr_grid_level *level = dr_grid_draft_level(draft);
    if (!dr_draft_is_sound(draft))
        return NULL;
    if (!level->heights)
        level->heights =
            dr_allocate(&level->base.memory, level->base.location_count * sizeof(float));
    level->grid.heights = level->heights;
    return dr_draft_is_sound(draft) ? level->heights : NULL;
}

void dr_grid_draft_check_heights(dr_draft *draft) {
    const dr_grid *grid = dr_draft_is_sound(draft) ? &dr_grid_draft_level(draft)->grid : NULL;
    for (uint32_t i = 0; grid && grid->heights && i < dr_grid_count(grid); i++) {
        dr_cell cell = dr_grid_cell(grid, i), below = {cell.x, cell.y, cell.floor - 1};
        const char *fault = NULL;
        if (!(fabsf(grid->heights[i]) <= DR_MAX_COORDINATE))
            fault = "must be a number within 1e9 of zero";
        else if (cell.floor > 0 && dr_grid_ground_z(grid, cell) < dr_grid_ground_z(grid, below))
            fault = "puts its ground below that of the floor beneath";
        if (!fault)
            continue;
        dr_draft_fail(draft, DIRECTOR_INVALID_ARGUMENT, "the height of cell (%d, %d, floor %d) %s",
                      cell.x, cell.y, cell.floor, fault);
        return;
    }
}

void dr_grid_draft_set_player(dr_draft *draft, double climb, double drop) {
    if (isnan(climb) || isnan(drop))
        dr_draft_fail(draft, DIRECTOR_INVALID_ARGUMENT,
                      "player_climb and player_drop must be numbers");
    if (!dr_draft_is_sound(draft))
        return;
    dr_body *player = &dr_grid_draft_level(draft)->player;
    player->climb = climb < 0 ? player->climb : climb;
    player->drop = drop < 0 ? player->drop : drop;
}

static void add_edges(dr_grid_level *level, dr_cell from, dr_cell to, double length) {
    if (!DR_RESERVE(&level->base.memory, level->edges, (size_t)level->edges.count + 2))
        return;
    uint32_t near_end = dr_grid_index(&level->grid, from),
             far_end = dr_grid_index(&level->grid, to);
    uint32_t link = level->links.count - 1;
    level->edges.items[level->edges.count++] =
        (dr_link_edge){near_end, far_end, length, link, true};
    level->edges.items[level->edges.count++] =
        (dr_link_edge){far_end, near_end, length, link, false};
    if (length < level->link_ratio * dr_open_walk(from, to))
        level->link_ratio = length / dr_open_walk(from, to);
}

/* Between two floors that touch it is not quite 0, which would be measured again when it is read.
 */
static double straight_line(const dr_grid *grid, dr_cell from, dr_cell to) {
    double x = (to.x - from.x) * grid->cell_size, y = (to.y - from.y) * grid->cell_size;
    double z = grid->heights ? dr_grid_ground_z(grid, to) - dr_grid_ground_z(grid, from)
                             : (to.floor - from.floor) * grid->floor_height;
    return fmax(sqrt(x * x + y * y + z * z), from.floor == to.floor ? 0 : 1e-12 * grid->cell_size);
}

void dr_grid_draft_add_link(dr_draft *draft, const director_link *link) {
    dr_grid_level *level = dr_grid_draft_level(draft);
    if (!dr_draft_is_sound(draft) ||
        !dr_draft_has_room(draft, level->links.count, DR_MAX_LINKS, "links"))
        return;
    dr_cell from = {(int32_t)link->from_x, (int32_t)link->from_y, (int32_t)link->from_floor};
    dr_cell to = {(int32_t)link->to_x, (int32_t)link->to_y, (int32_t)link->to_floor};
    if (!dr_grid_contains(&level->grid, from) || !dr_grid_contains(&level->grid, to))
        dr_draft_fail(draft, DIRECTOR_INVALID_ARGUMENT,
                      "the link from (%d, %d, floor %d) to (%d, %d, floor %d) leaves the grid",
                      from.x, from.y, from.floor, to.x, to.y, to.floor);
    if (!dr_draft_is_sound(draft))
        return;
    double length = link->length == 0 ? straight_line(&level->grid, from, to) : link->length;
    if (!(length >= 0 && length / level->grid.cell_size <= 1e9))
        dr_draft_fail(draft, DIRECTOR_INVALID_ARGUMENT,
                      "the link from (%d, %d, floor %d) must be from 0 to 1e9 cells long", from.x,
                      from.y, from.floor);
    if (link->users > DIRECTOR_FOR_AGENTS)
        dr_draft_fail(
            draft, DIRECTOR_INVALID_ARGUMENT,
            "the link from (%d, %d, floor %d) has `users` %u, which is not a director_link_users",
            from.x, from.y, from.floor, link->users);
    const char *name = link->name && *link->name
                           ? dr_arena_copy(&level->base.arena, link->name, strlen(link->name))
                           : "";
    if (link->closed && name && !*name)
        dr_draft_fail(
            draft, DIRECTOR_INVALID_ARGUMENT,
            "the link from (%d, %d, floor %d) is closed, so it needs a name to open it by", from.x,
            from.y, from.floor);
    director_link *added = DR_PUSH(&level->base.memory, level->links);
    if (!dr_draft_is_sound(draft))
        return;
    *added = *link;
    added->size = sizeof *added;
    added->length = length;
    added->name = name;
    level->is_simple &= !link->one_way && !link->users && !(link->name && *link->name);
    add_edges(level, from, to, length / level->grid.cell_size);
}

/* A total order, so that every qsort gives the same result. */
static int compare_edges(const void *left, const void *right) {
    const dr_link_edge *a = left, *b = right;
    if (a->from != b->from)
        return a->from < b->from ? -1 : 1;
    if (a->to != b->to)
        return a->to < b->to ? -1 : 1;
    if (a->length != b->length)
        return a->length < b->length ? -1 : 1;
    return a->link != b->link ? (a->link < b->link ? -1 : 1) : a->forward - b->forward;
}

static director_grid describe_grid(const dr_grid_level *level) {
    const dr_grid *grid = &level->grid;
    return (director_grid){.size = sizeof(director_grid),
                           .width = (uint32_t)grid->width,
                           .height = (uint32_t)grid->height,
                           .floors = (uint32_t)grid->floors,
                           .cells = level->cells,
                           .cell_size = grid->cell_size,
                           .origin_x = grid->origin.x,
                           .origin_y = grid->origin.y,
                           .origin_z = grid->origin.z,
                           .floor_height = grid->floor_height,
                           .allocator = level->base.memory.allocator,
                           .heights = grid->heights,
                           .player_climb = level->player.climb,
                           .player_drop = level->player.drop};
}

void dr_level_count_cell(dr_grid_level *level, uint32_t index, int sign) {
    float height = level->heights[index] + 0.0F; /* which turns -0 into 0 */
    uint32_t bits;
    memcpy(&bits, &height, sizeof bits);
    uint64_t cell = (uint64_t)bits << 32 | index << DR_CELL_BITS | level->cells[index];
    level->digest += (uint64_t)sign * dr_mix(cell + 1);
    level->cells_by_flags[level->cells[index]] += (uint32_t)sign;
}

void dr_level_total_cells(dr_grid_level *level) {
    level->flags_used = 0;
    for (unsigned flags = 0; flags <= DR_CELL_FLAGS; flags++)
        level->flags_used |= (uint8_t)(level->cells_by_flags[flags] ? flags : 0);
    level->base.hash = level->digest | 1;
}

static void derive_from_cells(dr_grid_level *level) {
    director_level *base = &level->base;
    for (uint32_t i = 0; i < base->location_count; i++)
        level->flags_used |= level->cells[i] = dr_cell_with_implied(level->cells[i]);
    for (uint32_t i = 0; i < level->edges.count; i++)
        level->regions[level->edges.items[i].from] = DR_LINK_END;
    if (level->heights) {
        level->digest = dr_grid_outline_hash(level, &base->memory);
        for (uint32_t i = 0; i < base->location_count; i++)
            dr_level_count_cell(level, i, 1);
        dr_level_total_cells(level);
    }
}

/* A grid's draft has an earlier level only if both have heights. */
static void derive_grid(director_level *base, const director_level *earlier) {
    dr_grid_level *level = (dr_grid_level *)base;
    level->regions = dr_allocate(&base->memory, base->location_count);
    if (level->heights)
        level->walked = dr_resize(&base->memory, NULL, 0, base->location_count * sizeof(double));
    else
        level->depths = dr_allocate(&base->memory, base->location_count * sizeof *level->depths);
    if (base->memory.failed)
        return;
    level->description = describe_grid(level);
    level->is_simple &= !level->heights;
    if (level->edges.count)
        qsort(level->edges.items, level->edges.count, sizeof(dr_link_edge), compare_edges);
    derive_from_cells(level);
    if (earlier)
        dr_flow_carry_over(level, dr_grid_level_of(earlier));
    else
        dr_level_measure_flow(level, &base->memory);
}

static dr_bounds snap_to_cells(const director_level *level, dr_bounds bounds) {
    const dr_grid *grid = &dr_grid_level_of(level)->grid;
    return dr_grid_bounds(grid, dr_grid_box_at(grid, bounds));
}

static void release_grid(director_level *base) {
    dr_grid_level *level = (dr_grid_level *)base;
    dr_free(&base->memory, level->cells, base->location_count);
    dr_free(&base->memory, level->heights, base->location_count * sizeof *level->heights);
    dr_free(&base->memory, level->regions, base->location_count);
    dr_free(&base->memory, level->depths, base->location_count * sizeof *level->depths);
    dr_free(&base->memory, level->walked, base->location_count * sizeof *level->walked);
    DR_RELEASE(&base->memory, level->links);
    DR_RELEASE(&base->memory, level->edges);
}

const dr_level_type dr_grid_level_type = {sizeof(dr_grid_level), snap_to_cells, derive_grid,
                                          dr_grid_write,         release_grid,  dr_grid_open};

bool dr_grid_draft_begin(dr_draft *draft, const dr_grid *grid,
                         const director_allocator *allocator) {
    *draft = (dr_draft){0};
    check_grid(draft, grid);
    if (!dr_draft_begin(draft, &dr_grid_level_type, allocator))
        return false;
    dr_grid_level *level = dr_grid_draft_level(draft);
    level->base.floors = grid->floors;
    level->base.location_count = dr_grid_count(grid);
    level->grid = *grid;
    if (grid->floor_height == 0)
        level->grid.floor_height = 3 * grid->cell_size;
    level->grid.heights = NULL;
    level->player = (dr_body){
        .climb = grid->cell_size, .drop = HUGE_VAL, .opens_doors = true, .is_player = true};
    level->link_ratio = 1;
    level->is_simple = true;
    level->cells = dr_allocate(&level->base.memory, dr_grid_count(grid));
    return dr_draft_is_sound(draft);
}
