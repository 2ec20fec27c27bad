/* A level that is a grid of cells, with its links and its flow. */
#ifndef DR_GRID_LEVEL_H
#define DR_GRID_LEVEL_H

#include "core/space/body.h"
#include "core/space/draft.h"
#include "core/space/frontier.h"
#include "core/space/grid/cells.h"

#include <director/level_types.h>

enum {
    DR_MAX_SIDE = 8192,
    DR_MAX_FLOORS = 64,
    DR_MAX_CELLS = 1 << 25,
    DR_MAX_LINKS = 1 << 16,
    DR_CELL_BITS = 6,
    DR_CELL_FLAGS = (1 << DR_CELL_BITS) - 1
};

/* A byte of dr_grid_level.regions. Cells that can be walked between, doors open, have the same
 * region. Numbers are reused, so only a difference proves anything. Walls have region 0. On a
 * level with heights, only the cells where flow starts have a region. */
enum { DR_REGION_MASK = 127, DR_START_REGION = 1, DR_LINK_END = 128 };

/* One way along a link. Every link has two, even one that can be taken only forward. */
typedef struct dr_link_edge {
    uint32_t from, to; /* cell indices */
    double length;     /* cells */
    uint32_t link;     /* its place in `links` */
    bool forward;
} dr_link_edge;

typedef struct dr_grid_level {
    director_level base;
    dr_grid grid;
    uint8_t *cells, *regions;
    float *heights;     /* what grid.heights points to */
    dr_body player;     /* whose walk the flow measures */
    uint8_t flags_used; /* by any cell */
    /* Every way can be walked back, by players and agents alike: it is flat, and no link is
     * one-way, named, closed or for some only. Regions and depths prove things only on such a
     * level. */
    bool is_simple;
    /* Cells on foot, doors open: from the start in its region, elsewhere from one of the region's
     * own cells. The difference between two cells' depths is a lower bound on the walk. */
    float *depths;
    /* A level with heights has these in place of `depths`, so that it can be revised in place. */
    double *walked;        /* cells from the start; HUGE_VAL where there is no way */
    dr_open_node farthest; /* no walk is longer; it is exact if its cell still has that cost */
    bool is_half_measured; /* memory ran out while `walked` was being repaired */
    uint32_t cells_by_flags[DR_CELL_FLAGS + 1];
    uint64_t digest; /* the hash of all but the cells, plus a hash of each cell */
    dr_cell shift;   /* for a draft with an earlier level: where its first cell lay in that one */
    DR_ARRAY(director_link) links;
    DR_ARRAY(dr_link_edge) edges; /* in order of `from` */
    double link_ratio; /* the least of 1 and each link's length over the open walk it replaces */
    director_grid description; /* for hosts */
} dr_grid_level;

extern const dr_level_type dr_grid_level_type;

/* NULL for no level, or one of another kind. */
static inline const dr_grid_level *dr_grid_level_of(const director_level *level) {
    return level && level->type == &dr_grid_level_type ? (const dr_grid_level *)level : NULL;
}

/* ---- Building ---- */

/* Starts a level of open cells, which the caller may then write. False on failure. */
bool dr_grid_draft_begin(dr_draft *draft, const dr_grid *grid, const director_allocator *allocator);
/* Gives the level heights of 0, which the caller may then write. NULL on failure. */
float *dr_grid_draft_add_heights(dr_draft *draft);
/* World units; a negative one keeps its default. */
void dr_grid_draft_set_player(dr_draft *draft, double climb, double drop);
void dr_grid_draft_add_link(dr_draft *draft, const director_link *link);

static inline dr_grid_level *dr_grid_draft_level(const dr_draft *draft) {
    return (dr_grid_level *)draft->level;
}

/* A cell with no floor cannot be walked on. */
static inline uint8_t dr_cell_with_implied(uint8_t flags) {
    return flags & DIRECTOR_CELL_NO_FLOOR ? flags | DIRECTOR_CELL_BLOCKED : flags;
}

/* Fails the draft unless its heights are finite and its floors in order. Call it once they are
 * written, before anything is added that lies on them. */
void dr_grid_draft_check_heights(dr_draft *draft);

/* For a level with heights: adds a cell to its digest and its counts, or with -1 takes it out. */
void dr_level_count_cell(dr_grid_level *level, uint32_t index, int sign);
/* Sets `flags_used` and the hash from those. */
void dr_level_total_cells(dr_grid_level *level);

/* ---- The codec's form ---- */

void dr_grid_write(const director_level *base, dr_buffer *out);
/* The hash of a level with heights, but for its cells. */
uint64_t dr_grid_outline_hash(const dr_grid_level *level, dr_memory *memory);
/* The hash that a level would have without its water. Release 1.0 read the same files with none,
 * and its saves name the level by that hash. 0 for a level that is not a grid. */
uint64_t dr_grid_dry_hash(const director_level *base, dr_memory *memory);
/* Builds a level from a table that may be anyone's. On failure NULL, and the draft says why. */
director_level *dr_grid_read(dr_draft *draft, const director_value *table,
                             const director_allocator *allocator);

/* ---- Reading ---- */

/* World units; negative if the cell has no flow. */
static inline double dr_level_flow(const dr_grid_level *level, uint32_t index) {
    if (level->walked)
        return level->walked[index] < HUGE_VAL ? (float)level->walked[index] * level->grid.cell_size
                                               : -1;
    bool flows = (level->regions[index] & DR_REGION_MASK) == DR_START_REGION;
    return flows ? level->depths[index] * level->grid.cell_size : -1;
}

/* As dr_space_flow. */
double dr_level_flow_near(const dr_grid_level *level, dr_point point);

/* The place in `edges` of the first that leaves from a cell or a later one. */
uint32_t dr_level_first_edge(const dr_grid_level *level, uint32_t index);
/* The edges that leave a cell marked DR_LINK_END. */
const dr_link_edge *dr_level_edges(const dr_grid_level *level, uint32_t index, uint32_t *count);

#endif
