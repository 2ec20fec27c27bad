/* A space is one match's view of its level: where things can stand, and how they walk between
 * places. Placement asks it the questions in dr_space_type, in world points, and knows nothing else
 * of it. To add a kind of space, implement dr_space_type and dr_level_type.
 *
 * Work is counted, never timed. A unit is about what it takes to read one cell along a ray. A cache
 * may make a call faster, but must not change its result or the work that it counts, since a
 * restored match has no caches. */
#ifndef DR_SPACE_H
#define DR_SPACE_H

#include "core/space/level.h"
#include "core/space/occupants.h"
#include "core/space/sight.h"

typedef struct dr_space dr_space;

/* A place where the space could put something: on a grid, the centre of a cell. */
typedef struct dr_location {
    dr_point position; /* on the ground */
    uint64_t key;      /* the space's own name for it, unique on its floor */
    int32_t floor;
    uint8_t flags; /* DIRECTOR_CELL_ flags; outside the level is blocked */
} dr_location;

typedef enum dr_order {
    DR_SHUFFLED,     /* each location comes up once, even if `centre` moves between calls */
    DR_NEAREST_FIRST /* on the floor of `centre` */
} dr_order;

/* Which candidates to give, and in what order. */
typedef struct dr_sampling {
    dr_order order;
    const dr_location *centre;
    uint64_t seed;

    /* Shuffled. Some candidates may lie a little beyond `radius`. */
    double radius;           /* world units */
    const dr_bounds *within; /* narrows the candidates; may be NULL */
    bool exhaustive;         /* otherwise a large area gives only a sample */
    bool on_one_floor;       /* that of `centre` */

    /* Nearest first. */
    double spacings; /* how far to go */

    uint64_t cursor; /* no candidate before this one will be asked for */
} dr_sampling;

/* The last walk to a target that was costly to find. The later members of a batch lie near its
 * first, so a short walk to that place usually proves theirs. */
typedef struct dr_known_way {
    dr_location from;
    double length; /* as the space measures it; HUGE_VAL for none */
} dr_known_way;

/* One pass of a search. It lasts until the next, and all that it points to must last as long. */
typedef struct dr_pass {
    const dr_sampling *sampling;
    int32_t size; /* of the thing to place, in spacings */
    const dr_occupants *occupants;
    /* The player whom a candidate must be able to walk to, or NULL. Every candidate whose walk is
     * asked about lies within `radius` of that player. */
    const dr_point *target;
    double radius, walk; /* world units */
    bool dry_run;        /* nothing that is saved may change */
    dr_body body;        /* of the thing to place, as dr_body_in gives it */
    double shore;        /* world units: how near to the target a swimmer must be able to come */
    director_player_id player; /* who the target is */
    bool walks_at_size;        /* its walk must be wide enough for `size` too */
    double nearest;      /* a candidate that is nearer than this to the target will be refused */
    dr_known_way *known; /* for this target and body; the space keeps it up to date */
} dr_pass;

/* Whether a walk to the target is worth trying by way of the known one. */
static inline bool dr_is_near_known_way(const dr_pass *pass, const dr_location *location) {
    return pass->known->length < HUGE_VAL &&
           4 * dr_distance_squared(location->position, pass->known->from.position) <
               dr_distance_squared(location->position, *pass->target);
}

/* Gives whether there is a way, which is when `length` is finite. */
static inline bool dr_note_way(const dr_pass *pass, const dr_location *from, double length) {
    if (length < HUGE_VAL && !pass->dry_run)
        *pass->known = (dr_known_way){*from, length};
    return length < HUGE_VAL;
}

typedef enum dr_occupancy { DR_MAY_BE_TAKEN, DR_FREE, DR_TAKEN } dr_occupancy;

typedef struct dr_candidate {
    dr_location at;
    uint64_t next;     /* the cursor that resumes after this candidate */
    uint32_t work;     /* of drawing it, counted only if it is used */
    bool missed;       /* the draw hit no location, so `at` and `occupancy` are not set */
    uint8_t occupancy; /* a dr_occupancy, where the space knows it for free */
} dr_candidate;

enum { DR_CANDIDATE_BATCH = 16 };

typedef struct dr_work {
    int64_t done;
    int64_t allowed; /* a space may raise it, to leave room for using something costly */
} dr_work;

/* What is known of a candidate's walk to the target. */
typedef enum dr_way {
    DR_HAS_WAY,
    DR_NO_WAY,
    DR_WAY_UNKNOWN,
    DR_WAY_PENDING, /* the flood has not come so far yet */
    DR_WAY_UNLIKELY /* the flood found none, but the target has moved since it began */
} dr_way;

/* About the most work that a quick try at one walk takes. */
enum { DR_QUICK_WORK = 6000 };
/* The share of `walk` that a target may move from where a flood began, before that is of no use. */
#define DR_MOST_DRIFT 0.3

/* Who is moving. */
typedef dr_body dr_mover;

typedef struct dr_route {
    dr_memory *memory;
    DR_ARRAY(director_waypoint) waypoints;
    int64_t work; /* of the search; above its budget if that ran out */
} dr_route;

/* A function that takes `work` adds to it. */
typedef struct dr_space_type {
    void (*close)(dr_space *space);
    /* What the match has changed, and what it has paid for. */
    void (*visit)(dr_space *space, dr_visitor *visitor);

    /* The location that a point belongs to. `height`, which may be NULL, is set to the point's own
     * height if the level can explain that, and otherwise to the ground's. */
    dr_location (*locate)(const dr_space *space, dr_point point, double *height);
    /* World units on foot from the start; negative if there is no way. */
    double (*flow)(const dr_space *space, const dr_location *location);
    /* The same at a point, or at the nearest place beside it that has any. */
    double (*flow_near)(const dr_space *space, dr_point point);
    /* A location's own tags, separated by commas. NULL for a space that has none. */
    const char *(*tags)(const dr_space *space, const dr_location *location);

    /* ---- Placement. All but the first two answer for the current pass. ---- */

    /* Holds every candidate of a sampling whose `within` is NULL. */
    dr_bounds (*extent)(const dr_space *space, const dr_sampling *sampling);
    void (*begin_pass)(dr_space *space, const dr_pass *pass, dr_work *work);
    /* Fills at most DR_CANDIDATE_BATCH candidates from a cursor that starts at 0, and gives their
     * number, which is 0 at the end. */
    uint32_t (*candidates)(const dr_space *space, uint64_t cursor, dr_candidate *batch);
    /* Whether the thing is clear of walls, ceilings and ground that it may not spawn on. A flyer's
     * location has been lifted to its altitude. */
    bool (*fits)(const dr_space *space, const dr_location *location, int64_t *work);
    bool (*is_taken)(const dr_space *space, const dr_location *location, int64_t *work);
    /* A quick test by lower bounds. False proves that the walk to the target is too long. */
    bool (*may_reach)(const dr_space *space, const dr_location *location);
    /* A quick try, for a location that passed that test. It may leave the way unknown, except in a
     * dry run, where it takes as long as it needs. */
    dr_way (*find_way)(dr_space *space, const dr_location *location, int64_t *work);
    /* A space has one flood, which finds longer ways a little in each step. What it is for and the
     * work put into it are saved. It ends when the ground that it covers changes.
     *
     * Replaces it with one that can answer for a location that has just had its quick try. */
    void (*begin_flood)(dr_space *space, const dr_location *location);
    /* Fills it until it has an answer, or for about `allowed` work. The way is unknown if the flood
     * is for something else. A way leads to where the flood began, and on to the target. */
    dr_way (*ask_flood)(dr_space *space, const dr_location *location, int64_t allowed,
                        int64_t *work);
    /* After a restore: fills it as far as has been paid for, if it is for a body that walks `size`
     * spacings wide. Otherwise the first `ask_flood` would, in the middle of play. */
    void (*refill_flood)(dr_space *space, const dr_body *body, int32_t size);
    /* Whether a location is on the same side of the walls as the sampling's centre. */
    bool (*is_beside_centre)(const dr_space *space, const dr_location *location, int64_t *work);

    /* Sets reached[i] for each occupant that may be able to walk to `target`, and leaves the rest
     * as they are. It errs toward reached, and its cost is bounded whatever the level's size. Gives
     * its work. */
    int64_t (*mark_reached)(const dr_space *space, dr_point target, const dr_occupants *occupants,
                            bool *reached);

    /* ---- Navigation, as <director/navigation.h> describes it. ---- */

    /* NaN if there is no place to stand near the point. */
    dr_point (*ground)(const dr_space *space, const dr_mover *mover, dr_point point);
    bool (*can_walk_straight)(const dr_space *space, const dr_mover *mover, dr_point from,
                              dr_point to);
    /* Whether the route leads all the way. */
    bool (*find_route)(const dr_space *space, const dr_mover *mover, dr_point from, dr_point to,
                       int64_t budget, dr_route *route);

    /* For a search that met no location at all. May be NULL. */
    const char *advice_when_empty;
} dr_space_type;

/* Each kind of space puts this at the start of its own struct. */
struct dr_space {
    const dr_space_type *type;
    dr_memory *memory;
    director_level *level; /* holds a reference; NULL on the open plane */
    double spacing;        /* world units between neighbouring locations: a grid's cell size */
    dr_sight sight;
    DR_ARRAY(struct dr_near_zone) near_zones; /* scratch for placement */
    bool has_heights;      /* it is three-dimensional, so bodies and eyes have their usual sizes */
    const dr_body *player; /* what the level says that players can do; may be NULL */
    int64_t locating_work, flow_work; /* about what `locate` and `flow` take */
};

/* A zone that matters to the current pass. */
typedef struct dr_near_zone {
    const dr_zone *zone;
    unsigned roles;
} dr_near_zone;

/* Accepts NULL. */
void dr_space_close(dr_space *space);

static inline void dr_space_visit(dr_space *space, dr_visitor *visitor) {
    space->type->visit(space, visitor);
}

static inline dr_location dr_space_locate(const dr_space *space, dr_point point) {
    return space->type->locate(space, point, NULL);
}

/* Why a body may not spawn on ground with these flags: DIRECTOR_CELL_BLOCKED, _NO_SPAWN, or _WATER
 * if it needs water or needs none. 0 if it may. */
static inline uint8_t dr_ground_objection(const dr_body *body, uint8_t flags) {
    if (!(flags & DIRECTOR_CELL_WATER) && body->moves != DIRECTOR_MOVES_SWIM)
        return flags & DIRECTOR_CELL_BLOCKED ? DIRECTOR_CELL_BLOCKED
                                             : flags & DIRECTOR_CELL_NO_SPAWN;
    bool is_deep_water =
        (flags & ~DIRECTOR_CELL_NO_SPAWN) == (DIRECTOR_CELL_WATER | DIRECTOR_CELL_BLOCKED);
    bool floats = body->moves & (DIRECTOR_MOVES_SWIM | DIRECTOR_MOVES_FLY);
    if (flags & DIRECTOR_CELL_BLOCKED && !(is_deep_water && floats))
        return DIRECTOR_CELL_BLOCKED;
    return floats && flags & DIRECTOR_CELL_WATER ? flags & DIRECTOR_CELL_NO_SPAWN
                                                 : DIRECTOR_CELL_WATER;
}

/* A kind's body as it is in this space. */
static inline dr_body dr_body_in(const dr_space *space, const dr_body *given) {
    return space->has_heights ? *given : dr_body_as_asked(*given);
}

/* The room that a kind with that body and `size` takes up at a position. */
dr_figure dr_figure_in(const dr_space *space, const dr_body *given, uint32_t size,
                       dr_point position);

/* A body's radius, or that of a kind's `size` if that is more. */
static inline double dr_radius_at_size(const dr_space *space, const dr_body *body, int32_t size) {
    return size > 1 ? fmax(body->radius, size * space->spacing / 2) : body->radius;
}

/* Whether an occupant is within a quarter of a spacing. Placement keeps bodies apart, so this is
 * for things that have no radius. */
bool dr_meets_an_occupant(const dr_space *space, const dr_pass *pass, dr_point point,
                          int64_t *work);

/* World units at a point, or at the nearest place beside it that has any; negative if none. */
double dr_space_flow(const dr_space *space, dr_point point);
/* 0 with no start. */
double dr_space_flow_length(const dr_space *space);
/* 0 for the open plane. */
uint64_t dr_space_level_hash(const dr_space *space);

/* Markers and zones in the level's order; NULL past the end. */
const director_marker *dr_space_marker(const dr_space *space, uint32_t index);
const director_zone *dr_space_zone(const dr_space *space, uint32_t index);

#endif
