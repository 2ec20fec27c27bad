/* Levels: the grid on which the director places things. Part of <director/director.h>.
 *
 * Calls that have no match to hold their error write it to `message`, cut to `capacity` bytes.
 * `message` may be NULL. */
#ifndef DIRECTOR_LEVEL_H
#define DIRECTOR_LEVEL_H

#include <director/level_types.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The largest grid: cells along a side, floors, and cells in all. */
#define DIRECTOR_MAX_GRID_SIDE 8192
#define DIRECTOR_MAX_GRID_FLOORS 64
#define DIRECTOR_MAX_GRID_CELLS 33554432

DIRECTOR_API void director_grid_init(director_grid *grid, size_t size);
DIRECTOR_API void director_marker_init(director_marker *marker, size_t size);
DIRECTOR_API void director_zone_init(director_zone *zone, size_t size);
DIRECTOR_API void director_link_init(director_link *link, size_t size);

/* ---- Building. Everything given is copied. ---- */

typedef struct director_level_builder director_level_builder;

DIRECTOR_API director_status director_level_begin(const director_grid *grid,
                                                  director_level_builder **builder, char *message,
                                                  size_t capacity);
/* The first failure sticks, and director_level_finish gives it again with its message. */
DIRECTOR_API director_status director_level_add_marker(director_level_builder *builder,
                                                       const director_marker *marker);
DIRECTOR_API director_status director_level_add_zone(director_level_builder *builder,
                                                     const director_zone *zone);
DIRECTOR_API director_status director_level_add_link(director_level_builder *builder,
                                                     const director_link *link);
/* Computes flow. Frees the builder whether or not it succeeds. */
DIRECTOR_API director_status director_level_finish(director_level_builder *builder,
                                                   director_level **level, char *message,
                                                   size_t capacity);
DIRECTOR_API void director_level_discard(director_level_builder *builder);

/* Reads the text format of docs/designers/levels.md. `name` is for messages. `placing` gives the
 * cell size, origin, floor height and allocator, and may be NULL. */
DIRECTOR_API director_status director_level_from_text(const char *name, const char *text,
                                                      size_t length, const director_grid *placing,
                                                      director_level **level, char *message,
                                                      size_t capacity);

/* A level that a recording was played on, counted from 0, as it was when it came into play. A level
 * of spots comes with every spot that it was ever given. Walks are not part of a level, so
 * DIRECTOR_WALKS_GIVEN becomes DIRECTOR_WALKS_STRAIGHT. `allocator` may be NULL. */
DIRECTOR_API director_status director_level_from_recording(const void *bytes, size_t length,
                                                           size_t index,
                                                           const director_allocator *allocator,
                                                           director_level **level, char *message,
                                                           size_t capacity);
/* The same for a file of any length, which is read a little at a time. It cannot be a pipe. */
DIRECTOR_API director_status director_level_from_recording_file(const char *path, size_t index,
                                                                const director_allocator *allocator,
                                                                director_level **level,
                                                                char *message, size_t capacity);

/* A new level has one reference. Both calls are safe from any thread and accept NULL. */
DIRECTOR_API director_level *director_level_retain(director_level *level);
DIRECTOR_API void director_level_release(director_level *level);

/* ---- Reading. Pointers last as long as the level; an index past the end gives NULL. What is about
 * cells gives NULL, false, -1 or DIRECTOR_INVALID_ARGUMENT for a level that is not a grid. ---- */

DIRECTOR_API const director_grid *director_level_grid(const director_level *level);
DIRECTOR_API const director_marker *director_level_marker(const director_level *level,
                                                          size_t index);
DIRECTOR_API const director_zone *director_level_zone(const director_level *level, size_t index);
DIRECTOR_API const director_link *director_level_link(const director_level *level, size_t index);
/* Equal for levels with equal contents. */
DIRECTOR_API uint64_t director_level_hash(const director_level *level);
/* World units on foot from the start, doors open; negative with no start or no way. */
DIRECTOR_API double director_level_flow(const director_level *level, int32_t x, int32_t y,
                                        int32_t floor);
/* The same at a point: in the cell under it or, failing that, the nearest within two cells. */
DIRECTOR_API double director_level_flow_at(const director_level *level, double x, double y,
                                           double z);
/* The flow at the nearest exit; negative if no exit can be reached from a start. */
DIRECTOR_API double director_level_length(const director_level *level);
/* Writes the x, y and floor of the cell under a point, and gives whether the grid has that cell. A
 * height below or above every floor belongs to the nearest. */
DIRECTOR_API bool director_level_cell_at(const director_level *level, double x, double y, double z,
                                         int32_t cell[3]);
/* Whether nothing opaque lies between two points, each given as x, y, z, with doors as the level
 * has them. It allocates nothing. */
DIRECTOR_API bool director_level_sees(const director_level *level, const double from[3],
                                      const double to[3]);
/* World units on foot between two cells, each given as x, y, floor, with doors as the level has
 * them. DIRECTOR_NOT_FOUND when there is no way. */
DIRECTOR_API director_status director_level_distance(const director_level *level,
                                                     const int32_t from[3], const int32_t to[3],
                                                     double *distance);

#ifdef __cplusplus
}
#endif

#endif
