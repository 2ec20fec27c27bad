/* The size of a thing, and the ways in which it can move. */
#ifndef DR_BODY_H
#define DR_BODY_H

#include "core/base/geometry.h"
#include "core/base/random.h"

#include <string.h>

/* Metres. The first two apply only in a space that has heights. */
#define DR_USUAL_RADIUS 0.4
#define DR_USUAL_HEIGHT 1.8
#define DR_USUAL_STEP 0.5
#define DR_USUAL_EYE 1.6

/* An upright cylinder, in world units. Zeroed is a point that walks on level ground. */
typedef struct dr_body {
    double radius, height;
    double climb, drop; /* the steps that it can take up and down */
    dr_range altitude;  /* of a flyer's feet above the ground */
    uint32_t moves;     /* DIRECTOR_MOVES_ flags; 0 walks */
    bool opens_doors;
    bool is_player;
    bool has_usual_radius, has_usual_height; /* the rules gave none, so in a flat space it is 0 */
} dr_body;

static inline bool dr_body_walks(const dr_body *body) {
    return !body->moves || body->moves & DIRECTOR_MOVES_WALK;
}

/* With only the room that the rules ask for. That is all that it needs on a flat level, or when it
 * was given a place, as an item by a wall is. */
static inline dr_body dr_body_as_asked(dr_body body) {
    body.radius = body.has_usual_radius ? 0 : body.radius;
    body.height = body.has_usual_height ? 0 : body.height;
    return body;
}

/* Equal for bodies that can go the same ways. */
static inline uint64_t dr_body_key(const dr_body *body) {
    const double numbers[] = {body->radius, body->height, body->climb, body->drop};
    uint64_t key = 4 * (uint64_t)body->moves + 2U * body->opens_doors + body->is_player;
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        uint64_t bits;
        memcpy(&bits, &numbers[i], sizeof bits);
        key = dr_mix(key) ^ bits;
    }
    return dr_mix(key);
}

/* The room that a thing takes up where it is: an upright cylinder, in world units. */
typedef struct dr_figure {
    dr_point feet;
    double radius, height;
    double half_width; /* along x and y, which for a square thing is less than `radius` */
} dr_figure;

#endif
