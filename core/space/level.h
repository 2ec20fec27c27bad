/* What every level has, whatever its kind of space: markers, zones, flow and a hash. A level is
 * reference-counted, and never changes while it is shared. Each kind of space puts this at the
 * start of its own struct. */
#ifndef DR_LEVEL_H
#define DR_LEVEL_H

#include "core/space/box_tree.h"

#ifdef _MSC_VER
typedef volatile long dr_references;
#else
typedef _Atomic long dr_references;
#endif

enum { DR_MAX_MARKERS = 1 << 20, DR_MAX_ZONES = 1 << 16, DR_MAX_ZONE_POINTS = 4096 };

/* A rectangle of ground in world units, on a range of floors. Both ends are included. */
typedef struct dr_bounds {
    double low_x, low_y, high_x, high_y;
    int32_t low_floor, high_floor;
} dr_bounds;

#define DR_NO_BOUNDS ((dr_bounds){HUGE_VAL, HUGE_VAL, -HUGE_VAL, -HUGE_VAL, INT32_MAX, INT32_MIN})

typedef struct dr_zone {
    director_zone shape;
    dr_bounds bounds;                      /* holds every location that is in the zone */
    const director_value *forbid, *favour; /* its properties of those names, or NULL */
} dr_zone;

/* A tag or a name, and the index of the marker or zone that has it. */
typedef struct dr_label {
    const char *text;
    uint32_t index;
} dr_label;

/* Of a level's markers, or of its zones. See level_index.h. */
typedef struct dr_level_index {
    DR_ARRAY(dr_label) labels;
    DR_ARRAY(dr_tree_item) boxes;
    dr_box_tree tree;
} dr_level_index;

typedef struct dr_level_type {
    size_t size; /* of the struct that begins with the director_level */
    /* Moves the edges of a zone's bounds to where the space's locations are. */
    dr_bounds (*snap)(const director_level *level, dr_bounds bounds);
    /* Works out flow and whatever else follows from the finished parts. It may set the hash, which
     * is otherwise that of what `write` gives. `earlier` is the draft's. */
    void (*derive)(director_level *level, const director_level *earlier);
    /* Appends every field of the level to the open table. */
    void (*write)(const director_level *level, dr_buffer *out);
    void (*release)(director_level *level);
    /* A match's view of the level. NULL when out of memory. */
    struct dr_space *(*open)(dr_memory *memory, director_level *level);
} dr_level_type;

struct director_level {
    const dr_level_type *type;
    dr_references references;
    dr_memory memory;
    dr_arena arena;
    int32_t floors;
    uint32_t location_count;
    DR_ARRAY(director_marker) markers;
    DR_ARRAY(dr_zone) zones;
    dr_level_index marker_index, zone_index;
    bool has_zone_rules; /* some zone forbids or favours */
    bool has_favoured_zones;
    bool has_start;
    bool has_exit_marker;
    bool has_exit;      /* one that can be reached from a start */
    double flow_length; /* world units: at the exit, or with no exit the greatest there is */
    uint64_t hash;
};

/* Atomically. Gives the new count. */
long dr_add_references(dr_references *references, long change);

/* Both accept NULL. */
director_level *dr_level_retain(director_level *level);
void dr_level_release(director_level *level);
/* Whether anyone but the caller holds a reference. */
bool dr_level_is_shared(director_level *level);

/* Appends the whole level as one table. */
void dr_level_write(const director_level *level, dr_buffer *out, const char *key);

static inline bool dr_zone_has_heights(const director_zone *zone) {
    return zone->low_z != 0 || zone->high_z != 0;
}

/* By the even-odd rule. Like a cell, a zone owns its low edges and not its high ones. */
bool dr_zone_holds(const dr_zone *zone, dr_point point, int32_t floor);

/* Whether it has a start and an exit, and no way between them. Accepts NULL. */
static inline bool dr_level_is_cut(const director_level *level) {
    return level && level->has_start && level->has_exit_marker && !level->has_exit;
}

static inline dr_point dr_marker_position(const director_marker *marker) {
    return (dr_point){marker->x, marker->y, marker->z};
}

static inline bool dr_bounds_contain(const dr_bounds *bounds, dr_point point, int32_t floor) {
    return point.x >= bounds->low_x && point.x <= bounds->high_x && point.y >= bounds->low_y &&
           point.y <= bounds->high_y && floor >= bounds->low_floor && floor <= bounds->high_floor;
}

static inline bool dr_bounds_are_empty(const dr_bounds *bounds) {
    return bounds->low_x > bounds->high_x || bounds->low_y > bounds->high_y ||
           bounds->low_floor > bounds->high_floor;
}

static inline bool dr_bounds_overlap(const dr_bounds *a, const dr_bounds *b) {
    return a->low_x <= b->high_x && b->low_x <= a->high_x && a->low_y <= b->high_y &&
           b->low_y <= a->high_y && a->low_floor <= b->high_floor && b->low_floor <= a->high_floor;
}

/* The least bounds that hold both. */
dr_bounds dr_bounds_join(dr_bounds a, dr_bounds b);

#endif
