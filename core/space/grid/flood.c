/* Canonical Dijkstra (Sturtevant and Rabin, 2016): rays fill cells in tight loops, and only the
 * corners where a shortest walk may turn wait in a queue.
 *
 * A cell of the window holds how much of the walk is left on arriving there, in fixed point, so one
 * comparison tests for a wall, for a shorter way and for the end of the walk. Lengths are rounded
 * up, so nothing is reached that should not be.
 *
 * Rays are right only where every way can be walked back and all open cells are alike. A gait that
 * is not plain is flooded one step at a time, backward from the start, through the same queue. */
#include "core/space/grid/flood.h"

#include <string.h>

/* What is left is always even, and 2 or more; the low bit marks the end of a link. */
enum { UNREACHED = 0, LINK_END = 1, WALL = INT32_MAX - 1 };
enum {
    CHUNK = 16,
    CELLS_PER_WORK = 8,
    WORK_PER_RAY = 6,
    WORK_PER_TURNING = 12,
    WORK_PER_STEPPING = 8,
    WORK_BETWEEN_PAUSES = 512
};
enum { WIDEST_HALF = 511, MOST_FLOODED_CELLS = 1 << 21, MOST_COPIED_CELLS = 1 << 16 };
enum { ROOM_UNKNOWN, NO_ROOM, HAS_ROOM };
/* In a turning, beside the directions. ENTER_LAYER arrives at a cell that was not loaded yet. */
enum { TAKE_LINKS = 1 << DR_DIRECTIONS, EVERY_WAY = 2 * TAKE_LINKS - 1, ENTER_LAYER };

typedef struct dr_turning {
    int32_t at, left;
    uint32_t ways;
    uint32_t next; /* in its band, counted from 1 */
} turning;

typedef struct filling {
    dr_flood *flood;
    const dr_terrain *terrain;
    dr_memory *memory;
    int32_t straight, diagonal; /* the cost of a step */
    int32_t offsets[DR_DIRECTIONS];
    bool failed;
    const dr_gait *gait; /* reversed; NULL for a plain one */
    int32_t leaping;     /* what is left where the current leaps begin */
} filling;

static int32_t place_of(const dr_flood *flood, dr_cell cell) {
    return flood->layers[cell.floor] + (cell.y - flood->window.low.y + 1) * flood->stride +
           (cell.x - flood->window.low.x + 1);
}

static dr_cell cell_at(const dr_flood *flood, int32_t at) {
    int32_t within = at % flood->layer_size, floor = 0;
    while (flood->layers[floor] != at - within)
        floor++;
    return (dr_cell){flood->window.low.x + within % flood->stride - 1,
                     flood->window.low.y + within / flood->stride - 1, floor};
}

static int32_t unreached(uint32_t flags) {
    return -(int32_t)(flags & DIRECTOR_CELL_BLOCKED) & WALL;
}

/* Chunks of a fixed length are what compilers turn into vector code. */
static void flood_load_row(int32_t *restrict row, const uint8_t *restrict flags, int32_t width) {
    for (int32_t x = 0; width >= CHUNK && x < width; x += CHUNK) {
        ptrdiff_t first = x + CHUNK <= width ? x : width - CHUNK;
        for (ptrdiff_t i = 0; i < CHUNK; i++)
            row[first + i] = unreached(flags[first + i]);
    }
    for (int32_t x = 0; width < CHUNK && x < width; x++)
        row[x] = unreached(flags[x]);
}

static void load_changes_and_links(const filling *fill, int32_t *row, uint32_t first,
                                   uint32_t width) {
    const dr_terrain *terrain = fill->terrain;
    for (uint32_t i = dr_terrain_find(terrain, first);
         i < terrain->changes.count && terrain->changes.items[i] >> DR_CELL_BITS < first + width;
         i++)
        row[(terrain->changes.items[i] >> DR_CELL_BITS) - first] =
            unreached(terrain->changes.items[i]);
    const dr_link_edge *edges = terrain->level->edges.items;
    for (uint32_t i = dr_level_first_edge(terrain->level, first);
         i < terrain->level->edges.count && edges[i].from < first + width; i++)
        if (row[edges[i].from - first] != WALL)
            row[edges[i].from - first] = LINK_END;
}

/* Whether a body has the same room on every cell of a floor that it can be on. */
static bool has_even_rooms(const dr_gait *gait) {
    const dr_grid *grid = &gait->terrain->level->grid;
    return !grid->heights && (gait->height <= 0 || grid->floors == 1);
}

/* The cells of a flood of this width on every floor, wherever on the grid it starts. */
static size_t most_flooded_cells(const dr_grid *grid, int32_t half) {
    dr_box window = dr_box_overlap((dr_box){{0}, {2 * half, 2 * half}}, dr_grid_box(grid));
    return (size_t)(window.high.x + 3) * (size_t)(window.high.y + 3) * (size_t)grid->floors;
}

/* A large flood takes all the room that it or its like can need, since growing would copy it in one
 * frame. What an earlier flood left is not worth copying. */
static bool add_flood_layer(filling *fill, int32_t floor) {
    dr_flood *flood = fill->flood;
    size_t count = (size_t)flood->cells.count + (size_t)flood->layer_size, room = count;
    if (count > MOST_COPIED_CELLS)
        room = most_flooded_cells(&fill->terrain->level->grid, flood->plan.half);
    if (count > MOST_COPIED_CELLS && flood->cells.count == 0 && room > flood->cells.capacity) {
        DR_RELEASE(fill->memory, flood->cells);
        DR_RELEASE(fill->memory, flood->room_states);
        DR_RELEASE(fill->memory, flood->rooms);
    }
    if (!DR_RESERVE(fill->memory, flood->cells, room) ||
        (fill->gait && !DR_RESERVE(fill->memory, flood->room_states, room)) ||
        (fill->gait && !has_even_rooms(fill->gait) &&
         !DR_RESERVE(fill->memory, flood->rooms, room)))
        return false;
    flood->layers[floor] = (int32_t)flood->cells.count;
    flood->cells.count = (uint32_t)count;
    return true;
}

/* Every cell is left open, since only the gait knows. The border is where it cannot rest. */
static void load_unknown_row(dr_flood *flood, int32_t at, bool is_border) {
    uint8_t *states = flood->room_states.items + at;
    memset(flood->cells.items + at, 0, (size_t)flood->stride * sizeof *flood->cells.items);
    memset(states, is_border ? NO_ROOM : ROOM_UNKNOWN, (size_t)flood->stride);
    states[0] = states[flood->stride - 1] = NO_ROOM;
}

/* A layer has a border of wall, so rays need no test for the edge. */
static void load_plain_row(const filling *fill, int32_t at, dr_cell first, bool is_border) {
    const dr_grid_level *level = fill->terrain->level;
    int32_t *row = fill->flood->cells.items + at + 1, width = fill->flood->stride - 2;
    row[-1] = row[width] = WALL;
    if (is_border) {
        for (int32_t x = 0; x < width; x++)
            row[x] = WALL;
        return;
    }
    uint32_t index = dr_grid_index(&level->grid, first);
    flood_load_row(row, level->cells + index, width);
    if (fill->terrain->changes.count || level->edges.count)
        load_changes_and_links(fill, row, index, (uint32_t)width);
}

/* Up to the end of a layer. */
static void load_rows(filling *fill, int64_t work) {
    dr_flood *flood = fill->flood;
    const dr_box *window = &flood->window;
    for (dr_cell first = cell_at(flood, flood->loaded + 1);
         first.y <= window->high.y + 1 && flood->work < work; first.y++) {
        bool is_border = first.y < window->low.y || first.y > window->high.y;
        if (fill->gait)
            load_unknown_row(flood, flood->loaded, is_border);
        else
            load_plain_row(fill, flood->loaded, first, is_border);
        flood->loaded += flood->stride;
        /* The later floors of a tall flood no longer fit in the processor's cache. */
        int64_t row_work = 1 + flood->stride / CELLS_PER_WORK;
        flood->work += flood->loaded > 2 * flood->layer_size ? 2 * row_work : row_work;
    }
}

static void add_turning(filling *fill, int32_t at, int32_t left, uint32_t ways) {
    dr_flood *flood = fill->flood;
    uint32_t slot = flood->spare;
    if (slot) {
        flood->spare = flood->turnings.items[slot - 1].next;
    } else if (DR_RESERVE(fill->memory, flood->turnings, (size_t)flood->turnings.count + 1)) {
        slot = ++flood->turnings.count;
    } else {
        fill->failed = true;
        return;
    }
    uint32_t *band = &flood->bands.items[left >> flood->shift];
    flood->turnings.items[slot - 1] = (turning){at, left, ways, *band};
    *band = slot;
    flood->waiting++;
    flood->work += WORK_PER_TURNING;
}

/* Whether that is the best way yet to a cell. */
static inline bool arrive(filling *fill, int32_t *cells, int32_t at, int32_t left) {
    int32_t before = cells[at];
    if (left <= before)
        return false;
    cells[at] = left | (before & LINK_END);
    if (before & LINK_END)
        add_turning(fill, at, left, TAKE_LINKS);
    return true;
}

static void cast_straight(filling *fill, int32_t at, int32_t left, unsigned direction) {
    int32_t *cells = fill->flood->cells.items, cost = fill->straight, steps = 0;
    int32_t ahead = fill->offsets[direction], side = fill->offsets[(direction + 2) % DR_DIRECTIONS];
    unsigned walls = (cells[at + side] == WALL) + 2U * (cells[at - side] == WALL);
    for (; arrive(fill, cells, at += ahead, left -= cost); steps++) {
        unsigned behind = walls;
        walls = (cells[at + side] == WALL) + 2U * (cells[at - side] == WALL);
        unsigned opened = behind & ~walls;
        if (opened)
            add_turning(fill, at, left,
                        dr_turn_all((opened & 1 ? 0x06 : 0) | (opened & 2 ? 0xC0 : 0), direction));
    }
    fill->flood->work += WORK_PER_RAY + steps;
}

static void cast_diagonal(filling *fill, int32_t at, int32_t left, unsigned direction) {
    int32_t *cells = fill->flood->cells.items;
    unsigned before = direction - 1, after = (direction + 1) % DR_DIRECTIONS;
    int64_t pause = fill->flood->work + WORK_BETWEEN_PAUSES;
    while (cells[at + fill->offsets[before]] != WALL && cells[at + fill->offsets[after]] != WALL &&
           arrive(fill, cells, at += fill->offsets[direction], left -= fill->diagonal)) {
        cast_straight(fill, at, left, before);
        cast_straight(fill, at, left, after);
        if (fill->flood->work >= pause) {
            add_turning(fill, at, left, 1U << direction);
            return;
        }
    }
}

static void flood_enter(filling *fill, dr_cell cell, int32_t left) {
    dr_flood *flood = fill->flood;
    if (left <= 0 || !dr_box_contains(&flood->window, cell))
        return;
    if (flood->layers[cell.floor] < 0 && !add_flood_layer(fill, cell.floor))
        fill->failed = true;
    else if (flood->layers[cell.floor] >= flood->loaded)
        add_turning(fill, place_of(flood, cell), left, ENTER_LAYER);
    else if (arrive(fill, flood->cells.items, place_of(flood, cell), left))
        add_turning(fill, place_of(flood, cell), left, EVERY_WAY & ~TAKE_LINKS);
}

/* Rounds up to an even number. */
static int32_t fixed_cost(const filling *fill, double cells) {
    double halves = cells * (1 << (fill->flood->shift - 1));
    return halves < 1 << 29 ? -2 * dr_whole_cells(-halves) : WALL;
}

static void take_links(filling *fill, turning from) {
    const dr_grid_level *level = fill->terrain->level;
    uint32_t count, index = dr_grid_index(&level->grid, cell_at(fill->flood, from.at));
    const dr_link_edge *edges = dr_level_edges(level, index, &count);
    for (uint32_t i = 0; i < count; i++)
        flood_enter(fill, dr_grid_cell(&level->grid, edges[i].to),
                    from.left - fixed_cost(fill, edges[i].length));
    fill->flood->work += (int64_t)WORK_PER_TURNING * count;
}

static dr_range known_room(filling *fill, int32_t at, dr_cell cell) {
    dr_flood *flood = fill->flood;
    uint8_t *state = &flood->room_states.items[at];
    bool is_even = has_even_rooms(fill->gait);
    if (*state == ROOM_UNKNOWN) {
        dr_range room = dr_gait_room(fill->gait, cell);
        flood->work += dr_gait_work(fill->gait);
        *state = isnan(room.low) ? NO_ROOM : HAS_ROOM;
        if (!is_even)
            flood->rooms.items[at] = room;
    }
    if (*state == NO_ROOM)
        return (dr_range){NAN};
    return is_even ? (dr_range){dr_grid_ground_z(&fill->terrain->level->grid, cell), HUGE_VAL}
                   : flood->rooms.items[at];
}

static void flood_leap(void *user, dr_cell to, double length) {
    filling *fill = user;
    /* Cells outside the window may change while the flood lasts, so they must not be counted. */
    if (!dr_box_contains(&fill->flood->window, to))
        return;
    flood_enter(fill, to, fill->leaping - fixed_cost(fill, length));
    fill->flood->work += WORK_PER_TURNING;
}

static void take_steps(filling *fill, turning from) {
    dr_cell cell = cell_at(fill->flood, from.at);
    dr_range around[DR_DIRECTIONS];
    for (unsigned direction = 0; direction < DR_DIRECTIONS; direction++)
        around[direction] =
            known_room(fill, from.at + fill->offsets[direction], dr_step(cell, direction));
    unsigned steps = dr_gait_steps(fill->gait, known_room(fill, from.at, cell), around);
    for (; steps; steps &= steps - 1) {
        unsigned direction = dr_first_direction(steps);
        int32_t at = from.at + fill->offsets[direction];
        int32_t left = from.left - (direction & 1 ? fill->diagonal : fill->straight);
        if (arrive(fill, fill->flood->cells.items, at, left))
            add_turning(fill, at, left, EVERY_WAY);
    }
    fill->leaping = from.left;
    dr_gait_leaps(fill->gait, cell, flood_leap, fill);
    fill->flood->work += WORK_PER_STEPPING;
}

static void flood_leave(filling *fill, turning from) {
    if (from.ways == ENTER_LAYER) {
        flood_enter(fill, cell_at(fill->flood, from.at), from.left);
        return;
    }
    if ((fill->flood->cells.items[from.at] & ~LINK_END) != from.left)
        return;
    if (fill->gait || from.ways == TAKE_LINKS) {
        (fill->gait ? take_steps : take_links)(fill, from);
        return;
    }
    for (unsigned ways = from.ways; ways; ways &= ways - 1) {
        unsigned direction = dr_first_direction(ways);
        (direction & 1 ? cast_diagonal : cast_straight)(fill, from.at, from.left, direction);
    }
}

/* Each piece of work here adds to the count, so a count names one state of the flood. */
static void flood_spread(filling *fill, int64_t work) {
    dr_flood *flood = fill->flood;
    while (flood->waiting && flood->work < work && !fill->failed) {
        uint32_t *band = &flood->bands.items[flood->band], slot = *band;
        if (flood->loaded < (int32_t)flood->cells.count) {
            load_rows(fill, work);
            continue;
        }
        flood->work++;
        if (!slot) {
            flood->band--;
            continue;
        }
        turning from = flood->turnings.items[slot - 1];
        *band = from.next;
        flood->turnings.items[slot - 1].next = flood->spare;
        flood->spare = slot;
        flood->waiting--;
        flood_leave(fill, from);
    }
}

static void clear(dr_flood *flood, const dr_grid *grid, const dr_flood_plan *plan) {
    dr_box window = dr_box_around(plan->start, plan->half, DR_MAX_FLOORS);
    flood->plan = *plan;
    flood->window = window = dr_box_overlap(window, dr_grid_box(grid));
    flood->stride = window.high.x - window.low.x + 3;
    flood->layer_size = flood->stride * (window.high.y - window.low.y + 3);
    flood->cells.count = flood->turnings.count = flood->waiting = flood->spare = 0;
    flood->work = flood->loaded = 0;
    for (flood->shift = 28; (plan->walk + 1) * (1 << flood->shift) > 1 << 30;)
        flood->shift--;
    for (int floor = 0; floor < DR_MAX_FLOORS; floor++)
        flood->layers[floor] = -1;
}

static void flood_start(filling *fill) {
    dr_flood *flood = fill->flood;
    int32_t left = 2 * dr_whole_cells(flood->plan.walk * (1 << (flood->shift - 1))) + 2;
    flood->band = (uint32_t)left >> flood->shift;
    fill->failed = !DR_RESERVE(fill->memory, flood->bands, (size_t)flood->band + 1);
    if (fill->failed)
        return;
    memset(flood->bands.items, 0, (flood->band + 1) * sizeof *flood->bands.items);
    flood->work += flood->band / (2 * CELLS_PER_WORK);
    flood_enter(fill, flood->plan.start, left);
}

int32_t dr_flood_widest(const dr_grid *grid) {
    int32_t half = (int32_t)sqrt((double)MOST_FLOODED_CELLS / grid->floors) / 2;
    return half < WIDEST_HALF ? half : WIDEST_HALF;
}

void dr_flood_fill(dr_flood *flood, const dr_gait *gait, dr_memory *memory,
                   const dr_flood_plan *plan, int64_t work) {
    bool is_new = !dr_same_plan(&flood->plan, plan);
    if (is_new)
        clear(flood, &gait->terrain->level->grid, plan);
    else if (flood->work >= work || !flood->waiting)
        return;
    dr_gait back = dr_gait_reversed(*gait);
    filling fill = {flood, gait->terrain, memory, .gait = plan->gait ? &back : NULL};
    fill.straight = fixed_cost(&fill, 1);
    fill.diagonal = fixed_cost(&fill, DR_DIAGONAL);
    for (unsigned direction = 0; direction < DR_DIRECTIONS; direction++)
        fill.offsets[direction] = dr_step_y[direction] * flood->stride + dr_step_x[direction];
    if (is_new)
        flood_start(&fill);
    flood_spread(&fill, work);
    if (fill.failed)
        flood->plan = (dr_flood_plan){0};
}

double dr_flood_left(const dr_flood *flood, dr_cell cell) {
    if (!flood->plan.half || !dr_box_contains(&flood->window, cell) ||
        flood->layers[cell.floor] < 0 || place_of(flood, cell) >= flood->loaded)
        return -1;
    int32_t left = flood->cells.items[place_of(flood, cell)];
    return left == WALL ? -1 : (double)((left & ~LINK_END) - 2) / (1 << flood->shift);
}

void dr_flood_release(dr_flood *flood, dr_memory *memory) {
    DR_RELEASE(memory, flood->cells);
    DR_RELEASE(memory, flood->room_states);
    DR_RELEASE(memory, flood->rooms);
    DR_RELEASE(memory, flood->turnings);
    DR_RELEASE(memory, flood->bands);
}
