/* A level that is a navigation mesh with solid triangles. It keeps the parts as they were given,
 * which are its encoded form, and derives the rest from them.
 *
 * The parts that have one tile and one name are a section. A revised level shares the sections that
 * it keeps with the earlier one, and joins polygons anew only where sections came or went. */
#ifndef DR_MESH_LEVEL_H
#define DR_MESH_LEVEL_H

#include "core/space/box_tree.h"
#include "core/space/change.h"
#include "core/space/mesh/vectors.h"
#include "core/space/mesh/wide_tree.h"

#include <director/mesh_types.h>

#define DR_NO_INDEX UINT32_MAX

/* One director_geometry, in world units, with only the vertices that its faces use. */
typedef struct dr_mesh_part {
    director_geometry given; /* dr_points and uint32_t indices, in its section's arena */
    bool solid;
} dr_mesh_part;

typedef struct dr_polygon {
    director_polygon shown;
    uint32_t part, section; /* in a section's own list: its own part, and 0 */
    uint32_t first_portal, portal_count, first_wall, wall_count;
    double area_before; /* of all the polygons that come before it */
} dr_polygon;

/* A way out of a polygon: a stretch of its edge, or the end of a link. A link has a portal at each
 * end, even if it is one-way, since searches also run backward. */
typedef struct dr_portal {
    dr_point right, left; /* as one leaves. For a link: its end here, and its other end */
    uint32_t from, to;    /* polygons */
    uint32_t link;        /* DR_NO_INDEX for an edge */
    bool against;         /* it leads from the link's `to` to its `from` */
    double rise;          /* the step up to the other polygon */
} dr_portal;

/* A stretch of a polygon's edge that has no neighbour. */
typedef struct dr_wall {
    dr_point a, b;
} dr_wall;

typedef struct dr_triangle {
    uint32_t part, corners[3]; /* among the section's parts, and among the part's vertices */
} dr_triangle;

/* It never changes once the level that made it is finished. */
typedef struct dr_mesh_section {
    dr_references references;
    dr_memory memory; /* only frees it: it is built with its first level's */
    dr_arena arena;
    const char *tile, *name;
    DR_ARRAY(dr_mesh_part) parts;
    uint32_t given_polygons, given_triangles;

    DR_ARRAY(dr_polygon) polygons;   /* in the order of their tree, with no portals */
    DR_ARRAY(dr_triangle) triangles; /* in the order of their tree */
    dr_box_tree polygon_tree;
    dr_wide_tree triangle_tree;
    dr_aabb solid_box;
    uint32_t dropped_faces, split_faces;
    double low[3], high[3];
    uint64_t hash;
} dr_mesh_section;

/* A section as one level has it. */
typedef struct dr_placed_section {
    dr_mesh_section *section; /* holds a reference */
    uint32_t first_part, first_polygon, first_triangle;
    /* These two are for a draft that keeps it from the earlier level. */
    uint32_t earlier;   /* its index there; otherwise DR_NO_INDEX */
    const bool *closed; /* of its parts now */
} dr_placed_section;

typedef struct dr_mesh_level {
    director_level base;
    director_mesh_summary summary;
    DR_ARRAY(dr_placed_section) sections;
    DR_ARRAY(director_mesh_link) links;
    uint32_t given_parts;
    uint32_t given_polygons, given_triangles; /* counted as triangles, against the limits */
    DR_ARRAY(uint32_t) section_table; /* a draft's hash table of the sections that it made */

    DR_ARRAY(const dr_mesh_part *) parts; /* section by section */
    DR_ARRAY(dr_polygon) polygons;        /* in the order of their tree */
    DR_ARRAY(dr_portal) portals;
    DR_ARRAY(dr_wall) walls;
    DR_ARRAY(director_island) islands;
    dr_box_tree polygon_tree; /* the sections' trees, grafted onto a tree of the sections */
    /* The solids that have no tile and no name, or NULL; and a tree of the other sections'. */
    const dr_placed_section *main_solids;
    DR_ARRAY(dr_tree_item) solid_sections;
    dr_wide_tree solid_tree;
    bool has_missed_joins;      /* a limit stopped polygons from being joined */
    bool *closed;               /* as a match starts: each part, and then each link */
    bool has_shortcuts;         /* some link is shorter than the straight line */
    struct dr_flow_field *flow; /* from the starts; NULL with none */
    dr_body player;
} dr_mesh_level;

/* A level with its parts and links open or closed. */
typedef struct dr_mesh {
    const dr_mesh_level *level;
    const bool *closed; /* as dr_mesh_level's; NULL has everything open */
} dr_mesh;

extern const dr_level_type dr_mesh_level_type;
extern const dr_change_type dr_mesh_changes[];

/* NULL for no level, or one of another kind. */
static inline const dr_mesh_level *dr_mesh_level_of(const director_level *level) {
    return level && level->type == &dr_mesh_level_type ? (const dr_mesh_level *)level : NULL;
}

static inline double dr_metres(const dr_mesh_level *level, double metres) {
    return metres * level->summary.space.units_per_metre;
}

/* By how much the boxes of solids are grown, to cover the rounding of a ray to floats. */
static inline float dr_ray_spare(const dr_mesh_level *level) {
    return (float)dr_metres(level, 1e-4);
}

static inline const dr_point *dr_corners(const dr_polygon *polygon) {
    return (const dr_point *)polygon->shown.corners;
}

static inline void dr_triangle_corners(const dr_mesh_section *section, dr_triangle triangle,
                                       dr_point corners[3]) {
    const dr_point *vertices = section->parts.items[triangle.part].given.vertices;
    for (int i = 0; i < 3; i++)
        corners[i] = vertices[triangle.corners[i]];
}

/* mesh_draft.c */
bool dr_mesh_draft_begin(dr_draft *draft, const director_mesh_space *settings);
void dr_mesh_draft_add(dr_draft *draft, const director_geometry *geometry, bool solid);
void dr_mesh_draft_add_link(dr_draft *draft, const director_mesh_link *link);

/* sections.c */
/* The section of a draft that takes new parts with these labels; NULL when out of memory. */
dr_mesh_section *dr_mesh_section_for(dr_mesh_level *level, const char *tile, const char *name);
/* Gives a draft a section of its earlier level, with its parts open or closed as in `earlier`. */
void dr_mesh_keep_section(dr_mesh_level *level, const dr_mesh *earlier, uint32_t index);
/* Makes the level's parts, polygons and trees out of its sections'. */
void dr_mesh_assemble(dr_mesh_level *level);
void dr_mesh_release_sections(dr_mesh_level *level);
/* Writes the corners of the level's nth solid triangle, which it must have. */
void dr_mesh_triangle(const dr_mesh_level *level, uint32_t index, dr_point corners[3]);

/* mesh_codec.c */
uint64_t dr_mesh_section_hash(const dr_mesh_section *section, dr_memory *memory);
uint64_t dr_mesh_hash(const dr_mesh_level *level, dr_memory *memory);
void dr_mesh_write(const director_level *base, dr_buffer *out);
/* Builds a level from a table that may be anyone's. On failure NULL, and the draft says why. */
director_level *dr_mesh_read(dr_draft *draft, const director_value *table,
                             const director_allocator *allocator);
/* Adds the parts and links of an encoded level. `name` and `tile` replace theirs, unless NULL. */
void dr_mesh_read_contents(dr_draft *draft, const director_value *table, const char *name,
                           const char *tile);

/* faces.c: makes a new section's polygons, its triangles and their trees. */
void dr_mesh_derive_faces(dr_mesh_level *level, dr_mesh_section *section);
/* Whether a face's outline crosses itself in plan. */
bool dr_face_crosses_itself(const dr_point *corners, uint32_t count);
/* portals.c: makes the portals and the walls. `earlier` may be NULL. */
void dr_mesh_derive_portals(dr_mesh_level *level, const dr_mesh_level *earlier);
/* islands.c */
void dr_mesh_derive_islands(dr_mesh_level *level);

/* mesh_flow.c and flow_field.c. Flow is negative where there is none. `earlier` may be NULL, and
 * `polygon` DR_NO_INDEX. */
void dr_mesh_derive_flow(dr_mesh_level *level, const dr_mesh_level *earlier);
double dr_mesh_flow(const dr_mesh_level *level, dr_point point, uint32_t polygon);
double dr_mesh_flow_near(const dr_mesh_level *level, dr_point point);

/* As dr_level_type's. */
dr_space *dr_mesh_open(dr_memory *memory, director_level *level);

#endif
