/* A world that changes while a match runs. Part of <director/director.h>.
 *
 * The calls on cells change one match's grid and despawn nobody. Those that compute flow give the
 * match a level of its own, which uses its allocator, and which a save holds whole. The next such
 * call may alter or free that level, unless it has been retained. */
#ifndef DIRECTOR_STREAMING_H
#define DIRECTOR_STREAMING_H

#include <director/types.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A rectangle of cells on one floor. Its arrays go row by row. */
typedef struct director_patch {
    size_t size;
    int32_t x, y, floor;    /* its first cell */
    uint32_t width, height; /* cells */
    const uint8_t *cells;   /* DIRECTOR_CELL_ flags; default NULL, as they are */
    const float *heights;   /* as director_grid's; default NULL, as they are */
} director_patch;

DIRECTOR_API void director_patch_init(director_patch *patch, size_t size);

/* Replaces a rectangle that lies within the grid. It computes flow only if it changes a height, or
 * more than 4,096 cells and a sixteenth of the grid. On a grid with heights, its time follows the
 * cells that change and those whose flow does. */
DIRECTOR_API director_status director_set_cells(director_match *match, const director_patch *patch);
/* Moves the grid's origin by whole cells, and builds it again. Ground that the grid still covers
 * stays as it is, and new cells are walls until they are set. Markers and zones stay where they are
 * in the world. A link with an end that leaves the grid is dropped. */
DIRECTOR_API director_status director_move_grid(director_match *match, int32_t x, int32_t y);
/* Computes flow with the cells as they are now. The team's flow moves as the flow under its leader
 * does, and rules whose mark has been passed do not fire again. */
DIRECTOR_API director_status director_recompute_flow(director_match *match);
/* The level as it was set, before any of those calls; or NULL. No reference is added. */
DIRECTOR_API director_level *director_get_original_level(const director_match *match);

/* As director_set_level, but these agents stay. Move them to their places on the new level before
 * the next tick. An agent that is gone is ignored. */
DIRECTOR_API director_status director_set_level_keeping(director_match *match,
                                                        director_level *level,
                                                        const director_agent_id *agents,
                                                        size_t count);

#ifdef __cplusplus
}
#endif

#endif
