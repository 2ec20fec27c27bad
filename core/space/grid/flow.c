/* Dijkstra's search over the level. No step is shorter than a cell, so nodes are sorted only into
 * bands one cell deep; those that come by links wait in a heap. */
#include "core/space/grid/flow.h"

#include "core/space/level_index.h"

#include <math.h>
#include <string.h>

enum { BANDS = 3 };

typedef struct spread {
    dr_grid_level *level;
    dr_memory *memory;
    DR_ARRAY(dr_open_node) bands[BANDS];
    dr_frontier linked;
    int32_t offsets[DR_DIRECTIONS];
    uint8_t region;
    uint8_t *open; /* on a flat level, by cell: the directions of its passable neighbours */
    dr_gait gait;
    double diagonal;
    double leaving; /* the cost of the node whose links are being taken */
} spread;

dr_gait dr_flow_gait(const dr_terrain *terrain) {
    dr_gait gait = dr_gait_of(terrain, &terrain->level->player, 1);
    gait.opens_links = true;
    return gait;
}

static unsigned neighbours_inside(const dr_grid *grid, dr_cell cell) {
    return (cell.x + 1 < grid->width ? 0xFF : 0x7C) & (cell.x > 0 ? 0xFF : 0xC7) &
           (cell.y + 1 < grid->height ? 0xFF : 0xF1) & (cell.y > 0 ? 0xFF : 0x1F);
}

/* A level's player is one cell wide and has no height. */
unsigned dr_flow_steps(const dr_gait *gait, dr_cell cell) {
    const dr_grid_level *level = gait->terrain->level;
    const dr_grid *grid = &level->grid;
    double base = grid->origin.z + cell.floor * grid->floor_height;
    unsigned inside = neighbours_inside(grid, cell), open = 0;
    uint32_t index = dr_grid_index(grid, cell);
    dr_range here = {base + level->heights[index], HUGE_VAL}, around[DR_DIRECTIONS];
    dr_range span = {here.low, here.low};
    for (unsigned way = 0; way < DR_DIRECTIONS; way++) {
        uint32_t other = index + (uint32_t)(dr_step_y[way] * grid->width + dr_step_x[way]);
        around[way] = (dr_range){NAN};
        if (!(inside >> way & 1) || !dr_gait_passes(gait, level->cells[other]))
            continue;
        double ground = base + level->heights[other];
        open |= 1U << way;
        around[way] = (dr_range){ground, HUGE_VAL};
        span = (dr_range){dr_lesser(span.low, ground), dr_greater(span.high, ground)};
    }
    bool is_gentle = span.high - span.low <= dr_lesser(gait->climb, gait->drop);
    return is_gentle ? dr_steps_onward(open, DR_NO_DIRECTION) : dr_gait_steps(gait, here, around);
}

/* Slides along a row. What lay ahead of one cell lies beside the next, and then behind. */
static void list_open_neighbours(const dr_grid_level *level, int32_t row, uint8_t *open) {
    uint32_t width = (uint32_t)level->grid.width, first = (uint32_t)row * width;
    int32_t y = row % level->grid.height;
    uint32_t before = y > 0 ? first - width : first;
    uint32_t after = y + 1 < level->grid.height ? first + width : first;
    unsigned inside = (before < first ? 0xFF : 0x1F) & (after > first ? 0xFF : 0xF1);
    unsigned around = 0, here = 0;
    for (uint32_t x = 0; x <= width; x++) {
        unsigned behind = here;
        here = around & 1;
        around = (around & 0x06) << 1 | (around & 0xC0) >> 1 | behind << 4;
        if (x < width)
            around |= (unsigned)dr_level_is_passable(level, first + x) |
                      (unsigned)dr_level_is_passable(level, after + x) << 1 |
                      (unsigned)dr_level_is_passable(level, before + x) << 7;
        if (x > 0)
            open[first + x - 1] = (uint8_t)(around & inside);
    }
}

/* Nodes carry their cost in full, so that rounding to a float does not add up along a walk. */
static inline bool keeps_walk(const spread *flow, dr_open_node node) {
    dr_grid_level *level = flow->level;
    if (level->walked) {
        if (level->walked[node.index] <= node.cost)
            return false;
        level->walked[node.index] = node.cost;
        return true;
    }
    uint8_t *region = &level->regions[node.index];
    if (*region & DR_REGION_MASK && level->depths[node.index] <= (float)node.cost)
        return false;
    *region |= flow->region;
    level->depths[node.index] = (float)node.cost;
    return true;
}

static inline void flow_offer(spread *flow, dr_open_node node) {
    if (!keeps_walk(flow, node))
        return;
    if (node.arrival == DR_NO_DIRECTION) {
        dr_frontier_push(&flow->linked, flow->memory, node);
        return;
    }
    size_t band = (size_t)((int64_t)node.cost % BANDS);
    if (DR_RESERVE(flow->memory, flow->bands[band], (size_t)flow->bands[band].count + 1))
        flow->bands[band].items[flow->bands[band].count++] = node;
}

static void flow_leap(void *user, dr_cell to, double length) {
    spread *flow = user;
    length = flow->level->walked ? dr_exact_length(length) : length;
    flow_offer(flow, (dr_open_node){flow->leaving + length, dr_grid_index(&flow->level->grid, to),
                                    DR_NO_DIRECTION});
}

static void leave(spread *flow, dr_open_node node) {
    dr_grid_level *level = flow->level;
    if (level->walked ? level->walked[node.index] < node.cost
                      : level->depths[node.index] < (float)node.cost)
        return;
    if (level->walked && node.cost > level->farthest.cost)
        level->farthest = node;
    unsigned steps = level->walked
                         ? dr_flow_steps(&flow->gait, dr_grid_cell(&level->grid, node.index))
                         : dr_steps_onward(flow->open[node.index], node.arrival);
    for (; steps; steps &= steps - 1) {
        unsigned direction = dr_first_direction(steps);
        dr_open_node next = {node.cost + (direction & 1 ? flow->diagonal : 1),
                             node.index + (uint32_t)flow->offsets[direction], direction};
        if (!level->walked || next.cost < level->walked[next.index])
            flow_offer(flow, next);
    }
    if (!(level->regions[node.index] & DR_LINK_END))
        return;
    flow->leaving = node.cost;
    dr_gait_leaps(&flow->gait, dr_grid_cell(&level->grid, node.index), flow_leap, flow);
}

static void drain(spread *flow) {
    for (uint64_t depth = 0; !flow->memory->failed; depth++) {
        if (!flow->bands[0].count && !flow->bands[1].count && !flow->bands[2].count) {
            if (!flow->linked.count)
                return;
            depth = (uint64_t)flow->linked.items[0].cost;
        }
        size_t band = (size_t)(depth % BANDS);
        while (flow->bands[band].count)
            leave(flow, flow->bands[band].items[--flow->bands[band].count]);
        while (flow->linked.count && (uint64_t)flow->linked.items[0].cost <= depth)
            leave(flow, dr_frontier_pop(&flow->linked));
    }
}

bool dr_next_start(const dr_grid_level *level, uint32_t *cursor, uint32_t *index) {
    dr_labelled starts = dr_markers_labelled(&level->base, "start");
    while (*cursor < starts.count) {
        const director_marker *marker = &level->base.markers.items[starts.items[(*cursor)++].index];
        dr_cell cell;
        if (strcmp(marker->tag, "start") == 0 &&
            dr_grid_nearest(&level->grid, dr_marker_position(marker), dr_level_is_passable, level,
                            &cell)) {
            *index = dr_grid_index(&level->grid, cell);
            return true;
        }
    }
    return false;
}

static void spread_from_starts(spread *flow) {
    dr_grid_level *level = flow->level;
    flow->region = DR_START_REGION;
    level->base.has_start = false;
    for (uint32_t cursor = 0, index; dr_next_start(level, &cursor, &index);) {
        flow_offer(flow, (dr_open_node){0, index, DR_NO_DIRECTION});
        level->regions[index] |= DR_START_REGION;
        level->base.has_start = true;
    }
    drain(flow);
}

static void spread_through_the_rest(spread *flow) {
    const dr_grid_level *level = flow->level;
    uint32_t count = dr_grid_count(&level->grid);
    for (uint32_t index = 0; index < count && !flow->memory->failed; index++) {
        if (level->regions[index] & DR_REGION_MASK || !dr_level_is_passable(level, index))
            continue;
        flow->region = flow->region == DR_REGION_MASK ? DR_START_REGION + 1 : flow->region + 1;
        flow_offer(flow, (dr_open_node){0, index, DR_NO_DIRECTION});
        drain(flow);
    }
}

static double greatest_flow(dr_grid_level *level) {
    uint32_t count = level->base.has_start ? dr_grid_count(&level->grid) : 0;
    dr_open_node *farthest = &level->farthest;
    double greatest = 0;
    if (!level->walked || count == 0) {
        for (uint32_t index = 0; index < count; index++)
            greatest = dr_greater(greatest, dr_level_flow(level, index));
        return greatest;
    }
    if (level->walked[farthest->index] != farthest->cost) {
        farthest->cost = -1;
        for (uint32_t index = 0; index < count; index++)
            if (level->walked[index] > farthest->cost && level->walked[index] < HUGE_VAL)
                *farthest = (dr_open_node){level->walked[index], index};
    }
    return dr_level_flow(level, farthest->index);
}

static void measure_length(dr_grid_level *level) {
    dr_labelled exits = dr_markers_labelled(&level->base, "exit");
    level->base.has_exit = false;
    for (uint32_t i = 0; i < exits.count; i++) {
        const director_marker *marker = &level->base.markers.items[exits.items[i].index];
        if (strcmp(marker->tag, "exit") != 0)
            continue;
        double flow = dr_level_flow_near(level, dr_marker_position(marker));
        if (flow >= 0 && (!level->base.has_exit || flow < level->base.flow_length))
            level->base.flow_length = flow;
        level->base.has_exit |= flow >= 0;
    }
    if (!level->base.has_exit)
        level->base.flow_length = greatest_flow(level);
}

void dr_level_resume_flow(dr_grid_level *level, dr_memory *memory, dr_frontier *sources) {
    dr_terrain terrain = {.level = level};
    spread flow = {.level = level,
                   .memory = memory,
                   .linked = *sources,
                   .gait = dr_flow_gait(&terrain),
                   .diagonal = level->walked ? dr_exact_step(1) : DR_DIAGONAL};
    *sources = (dr_frontier){0};
    for (unsigned direction = 0; direction < DR_DIRECTIONS; direction++)
        flow.offsets[direction] = dr_step_y[direction] * level->grid.width + dr_step_x[direction];
    if (!level->walked && !(flow.open = dr_resize(memory, NULL, 0, level->base.location_count)))
        return;
    for (int32_t row = 0; flow.open && row < level->grid.height * level->grid.floors; row++)
        list_open_neighbours(level, row, flow.open);
    spread_from_starts(&flow);
    if (level->is_simple)
        spread_through_the_rest(&flow);
    measure_length(level);
    for (int band = 0; band < BANDS; band++)
        DR_RELEASE(flow.memory, flow.bands[band]);
    DR_RELEASE(flow.memory, flow.linked);
    dr_free(memory, flow.open, level->base.location_count);
    level->is_half_measured = memory->failed;
}

void dr_level_measure_flow(dr_grid_level *level, dr_memory *memory) {
    for (uint32_t i = 0; level->walked && i < level->base.location_count; i++)
        level->walked[i] = HUGE_VAL;
    level->farthest = (dr_open_node){-1};
    dr_level_resume_flow(level, memory, &(dr_frontier){0});
}
