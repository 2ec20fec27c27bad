/* Levels made of a navigation mesh, and of solid triangles that block sight. Part of
 * <director/director.h>. */
#ifndef DIRECTOR_MESH_H
#define DIRECTOR_MESH_H

#include <director/level.h>
#include <director/mesh_types.h>

#ifdef __cplusplus
extern "C" {
#endif

DIRECTOR_API void director_mesh_space_init(director_mesh_space *space, size_t size);
DIRECTOR_API void director_geometry_init(director_geometry *geometry, size_t size);
DIRECTOR_API void director_mesh_link_init(director_mesh_link *link, size_t size);

/* ---- Building. Everything given is copied. ---- */

/* As director_level_begin. `space` may be NULL. The builder takes markers and zones too. */
DIRECTOR_API director_status director_level_begin_mesh(const director_mesh_space *space,
                                                       director_level_builder **builder,
                                                       char *message, size_t capacity);
/* Adds ground to walk on. Faces are joined wherever their edges run together, so they need not
 * share vertices or parts. Concave faces are split, and those that cover no ground are left out. */
DIRECTOR_API director_status director_level_add_polygons(director_level_builder *builder,
                                                         const director_geometry *geometry);
/* Adds faces that block sight from both sides, take up room, and give spawns their real ground. */
DIRECTOR_API director_status director_level_add_solids(director_level_builder *builder,
                                                       const director_geometry *geometry);
DIRECTOR_API director_status director_level_add_mesh_link(director_level_builder *builder,
                                                          const director_mesh_link *link);

/* ---- Reading. Pointers last as long as the level. A level of another kind, or an index past the
 * end, gives NULL or false. director_level_sees and director_level_flow_at work on a mesh too. ----
 */

DIRECTOR_API const director_mesh_summary *director_level_mesh(const director_level *level);
/* Polygons and triangles are not in the order in which they were given. */
DIRECTOR_API const director_polygon *director_level_polygon(const director_level *level,
                                                            size_t index);
/* Writes x, y, z for each corner of a solid triangle. */
DIRECTOR_API bool director_level_triangle(const director_level *level, size_t index,
                                          double corners[9]);
DIRECTOR_API const director_mesh_link *director_level_mesh_link(const director_level *level,
                                                                size_t index);
/* The largest is first. */
DIRECTOR_API const director_island *director_level_island(const director_level *level,
                                                          size_t index);
/* The polygon that a point belongs to: the one that it stands on or beside, or else is over. Writes
 * the ground there, unless `ground` is NULL. */
DIRECTOR_API const director_polygon *
director_level_polygon_at(const director_level *level, const double at[3], double ground[3]);

/* ---- Baked levels: a level of any kind as bytes, the same on every platform. ---- */

/* Sets `*length` to the size of the baked level, and writes it to `bytes` if `capacity` is enough.
 * Otherwise it gives DIRECTOR_OVER_LIMIT, unless `bytes` is NULL. */
DIRECTOR_API director_status director_level_to_bytes(const director_level *level, void *bytes,
                                                     size_t capacity, size_t *length);
/* Whether bytes begin as a baked level does. */
DIRECTOR_API bool director_looks_like_baked_level(const void *bytes, size_t length);
/* `allocator` may be NULL. */
DIRECTOR_API director_status director_level_from_bytes(const void *bytes, size_t length,
                                                       const director_allocator *allocator,
                                                       director_level **level, char *message,
                                                       size_t capacity);

/* ---- A match's own mesh. These calls despawn nobody. ---- */

/* Opens or closes the polygons, solids and links of that name. DIRECTOR_NOT_FOUND if there are
 * none. */
DIRECTOR_API director_status director_set_area(director_match *match, const char *name, bool open);
/* Replaces the polygons, solids and links of a tile with those of `contents`, a mesh level built
 * for the purpose. NULL removes the tile. It builds only that tile, and repairs the flow that
 * changes. director_get_level then gives a new level, as in <director/streaming.h>. */
DIRECTOR_API director_status director_set_tile(director_match *match, const char *tile,
                                               const director_level *contents);
/* The same for everything of one name, such as a bridge that has partly fallen. */
DIRECTOR_API director_status director_reshape_area(director_match *match, const char *name,
                                                   const director_level *contents);

#ifdef __cplusplus
}
#endif

#endif
