/* Repairs flow as Ramalingam and Reps repair shortest paths. It first clears each cell whose walk
 * no neighbour explains any longer, and then searches on from the edge of what it has cleared. */
#include "core/space/grid/flow.h"

#include <string.h>

/* Past this share of the level, measuring afresh is quicker. */
enum { MOST_REPAIRED_SHARE = 8 };

typedef struct clearing {
    dr_grid_level *level;
    dr_memory *memory;
    dr_gait gait, backward;
    DR_ARRAY(uint32_t) suspects, cleared;
    dr_frontier sources;
    double walked;     /* of the cell whose links are being looked at */
    bool is_explained; /* by one of them */
} clearing;

static void touch_cell(dr_flow_repair *repair, uint32_t index) {
    if (DR_RESERVE(repair->memory, repair->touched, (size_t)repair->touched.count + 1))
        repair->touched.items[repair->touched.count++] = index;
}

dr_flow_repair dr_flow_repair_begin(dr_grid_level *level, dr_memory *memory) {
    dr_flow_repair repair = {level, memory};
    for (uint32_t cursor = 0, index; dr_next_start(level, &cursor, &index);) {
        level->regions[index] &= DR_LINK_END;
        touch_cell(&repair, index);
    }
    return repair;
}

void dr_flow_repair_note(dr_flow_repair *repair, dr_box box) {
    const dr_grid *grid = &repair->level->grid;
    box = (dr_box){dr_box_around(box.low, 1, 0).low, dr_box_around(box.high, 1, 0).high};
    box = dr_box_overlap(box, dr_grid_box(grid));
    for (dr_cell cell = box.low; cell.y <= box.high.y; cell.y++)
        for (cell.x = box.low.x; cell.x <= box.high.x; cell.x++)
            touch_cell(repair, dr_grid_index(grid, cell));
}

/* Only a shorter walk explains another, or two cells could explain each other. */
static bool leads_within(double before, double length, double walked) {
    return before < walked && before + length <= walked;
}

static void explain_by_link(void *user, dr_cell from, double length) {
    clearing *job = user;
    double before = job->level->walked[dr_grid_index(&job->level->grid, from)];
    job->is_explained |= leads_within(before, dr_exact_length(length), job->walked);
}

static bool is_walk_explained(clearing *job, uint32_t index) {
    const dr_grid_level *level = job->level;
    dr_cell cell = dr_grid_cell(&level->grid, index);
    job->walked = level->walked[index];
    job->is_explained = level->regions[index] & DR_START_REGION;
    for (unsigned way = 0; !job->is_explained && way < DR_DIRECTIONS; way++) {
        dr_cell from = dr_step(cell, way + DR_DIRECTIONS / 2);
        job->is_explained = dr_grid_contains(&level->grid, from) &&
                            leads_within(level->walked[dr_grid_index(&level->grid, from)],
                                         dr_exact_step(way), job->walked) &&
                            dr_flow_steps(&job->gait, from) >> way & 1;
    }
    if (level->regions[index] & DR_LINK_END && dr_gait_passes(&job->gait, level->cells[index]))
        dr_gait_leaps(&job->backward, cell, explain_by_link, job);
    return job->is_explained;
}

/* Every cell that has flow and is a step or a link away, whether or not that can be taken. */
static void each_neighbour(clearing *job, uint32_t index,
                           void (*take)(clearing *job, uint32_t other, double length)) {
    const dr_grid_level *level = job->level;
    dr_cell cell = dr_grid_cell(&level->grid, index);
    for (unsigned way = 0; way < DR_DIRECTIONS; way++) {
        dr_cell other = dr_step(cell, way);
        if (dr_grid_contains(&level->grid, other) &&
            level->walked[dr_grid_index(&level->grid, other)] < HUGE_VAL)
            take(job, dr_grid_index(&level->grid, other), dr_exact_step(way));
    }
    uint32_t count = 0;
    const dr_link_edge *edges =
        level->regions[index] & DR_LINK_END ? dr_level_edges(level, index, &count) : NULL;
    for (uint32_t i = 0; i < count; i++)
        if (level->walked[edges[i].to] < HUGE_VAL)
            take(job, edges[i].to, dr_exact_length(edges[i].length));
}

static void suspect_cell(clearing *job, uint32_t index, double length) {
    if (job->walked + length <= job->level->walked[index] &&
        DR_RESERVE(job->memory, job->suspects, (size_t)job->suspects.count + 1))
        job->suspects.items[job->suspects.count++] = index;
}

static void add_source(clearing *job, uint32_t index, double length) {
    (void)length;
    dr_frontier_push(&job->sources, job->memory,
                     (dr_open_node){job->level->walked[index], index, DR_NO_DIRECTION});
}

static void examine_cell(clearing *job, uint32_t index) {
    if (job->level->walked[index] == HUGE_VAL || is_walk_explained(job, index) ||
        !DR_RESERVE(job->memory, job->cleared, (size_t)job->cleared.count + 1))
        return;
    job->cleared.items[job->cleared.count++] = index;
    job->level->walked[index] = HUGE_VAL;
    each_neighbour(job, index, suspect_cell);
}

/* False if it gave up. */
static bool clear_unexplained(clearing *job, const dr_flow_repair *repair) {
    uint32_t most = job->level->base.location_count / MOST_REPAIRED_SHARE + 256;
    if (repair->touched.count > most)
        return false;
    for (uint32_t i = 0; i < repair->touched.count; i++)
        examine_cell(job, repair->touched.items[i]);
    for (uint32_t i = 0; i < job->suspects.count && job->cleared.count <= most; i++)
        examine_cell(job, job->suspects.items[i]);
    return job->cleared.count <= most;
}

static void gather_sources(clearing *job, const dr_flow_repair *repair) {
    for (uint32_t i = 0; i < job->cleared.count; i++)
        each_neighbour(job, job->cleared.items[i], add_source);
    for (uint32_t i = 0; i < repair->touched.count; i++) {
        uint32_t index = repair->touched.items[i];
        if (job->level->walked[index] < HUGE_VAL)
            add_source(job, index, 0);
        if (job->level->regions[index] & DR_LINK_END)
            each_neighbour(job, index, add_source);
    }
}

void dr_flow_repair_finish(dr_flow_repair *repair) {
    dr_grid_level *level = repair->level;
    dr_terrain terrain = {.level = level};
    clearing job = {level, repair->memory, dr_flow_gait(&terrain)};
    job.backward = dr_gait_reversed(job.gait);
    for (uint32_t cursor = 0, index; dr_next_start(level, &cursor, &index);)
        level->regions[index] |= DR_START_REGION;
    if (!level->is_half_measured && clear_unexplained(&job, repair)) {
        gather_sources(&job, repair);
        dr_level_resume_flow(level, job.memory, &job.sources);
    } else {
        dr_level_measure_flow(level, job.memory);
    }
    DR_RELEASE(job.memory, job.suspects);
    DR_RELEASE(job.memory, job.cleared);
    DR_RELEASE(job.memory, repair->touched);
}

/* ---- A grid that has moved ---- */

/* Of a cell of the earlier level. */
static void touch_if_kept(dr_flow_repair *repair, uint32_t earlier_index) {
    const dr_grid_level *level = repair->level;
    dr_cell cell = dr_grid_cell(&level->grid, earlier_index);
    cell = (dr_cell){cell.x - level->shift.x, cell.y - level->shift.y, cell.floor};
    if (dr_grid_contains(&level->grid, cell))
        touch_cell(repair, dr_grid_index(&level->grid, cell));
}

static void carry_row_over(dr_flow_repair *repair, const dr_grid_level *earlier, dr_cell first) {
    dr_grid_level *level = repair->level;
    const dr_grid *grid = &level->grid;
    dr_cell shift = level->shift,
            from = {shift.x > 0 ? shift.x : 0, first.y + shift.y, first.floor};
    int32_t kept = dr_grid_contains(grid, from) ? grid->width - abs(shift.x) : 0;
    double *walked = level->walked + dr_grid_index(grid, first);
    first.x = kept > 0 ? from.x - shift.x : 0;
    for (int32_t x = 0; x < first.x; x++)
        walked[x] = HUGE_VAL;
    for (int32_t x = kept > 0 ? first.x + kept : 0; x < grid->width; x++)
        walked[x] = HUGE_VAL;
    if (kept <= 0)
        return;
    uint32_t index = dr_grid_index(grid, first), old = dr_grid_index(grid, from);
    memcpy(walked + first.x, earlier->walked + old, (size_t)kept * sizeof *walked);
    if (memcmp(level->cells + index, earlier->cells + old, (size_t)kept) == 0)
        return;
    for (dr_cell cell = first; cell.x < first.x + kept; cell.x++)
        if (level->cells[index++] != earlier->cells[old++])
            dr_flow_repair_note(repair, (dr_box){cell, cell});
}

/* The sides past which cells were cut off. */
static void touch_cut_sides(dr_flow_repair *repair, int32_t floor) {
    const dr_grid *grid = &repair->level->grid;
    dr_cell shift = repair->level->shift;
    dr_cell corner = {shift.x > 0 ? 0 : grid->width - 1, shift.y > 0 ? 0 : grid->height - 1};
    for (int32_t y = 0; shift.x && y < grid->height; y++)
        touch_cell(repair, dr_grid_index(grid, (dr_cell){corner.x, y, floor}));
    for (int32_t x = 0; shift.y && x < grid->width; x++)
        touch_cell(repair, dr_grid_index(grid, (dr_cell){x, corner.y, floor}));
}

void dr_flow_carry_over(dr_grid_level *level, const dr_grid_level *earlier) {
    dr_flow_repair repair = {level, &level->base.memory};
    level->farthest = earlier->farthest;
    level->is_half_measured = earlier->is_half_measured;
    for (int32_t floor = 0; floor < level->grid.floors; floor++) {
        for (int32_t y = 0; y < level->grid.height; y++)
            carry_row_over(&repair, earlier, (dr_cell){0, y, floor});
        touch_cut_sides(&repair, floor);
    }
    for (uint32_t cursor = 0, index; dr_next_start(earlier, &cursor, &index);)
        touch_if_kept(&repair, index);
    for (uint32_t i = 0; level->edges.count < earlier->edges.count && i < earlier->edges.count; i++)
        touch_if_kept(&repair, earlier->edges.items[i].from);
    dr_flow_repair_finish(&repair);
}
