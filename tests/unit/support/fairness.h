/* A slow, plain statement of the active area's guarantees. It shares no code with the search, and
 * reads the level through the public API alone. */
#ifndef FAIRNESS_H
#define FAIRNESS_H

#include <director/director.h>

enum { FAIR_MAX_PLAYERS = 8 };

/* A living player. A zeroed view sees all around. */
typedef struct fair_player {
    double x, y, z, facing;
    director_view view;
} fair_player;

/* An agent, or a spot for one. */
typedef struct fair_body {
    double x, y, z;
    int size;
} fair_body;

/* Open one, then write the public fields to mirror the match. */
typedef struct fair_scene {
    double min, radius, sight, walk;
    fair_player players[FAIR_MAX_PLAYERS];
    int player_count;
    const fair_body *agents;
    size_t agent_count;

    const director_level *level;
    director_grid grid;
    uint8_t *cells;
    struct fair_walks *walks;
} fair_scene;

/* With the default area. The level must outlive the scene. */
void fair_open(fair_scene *scene, const director_level *level);
void fair_close(fair_scene *scene);
uint8_t fair_cell(const fair_scene *scene, int x, int y, int floor);
void fair_set_cell(fair_scene *scene, int x, int y, int floor, uint8_t flags);
fair_body fair_centre(const fair_scene *scene, int x, int y, int floor, int size);

/* The guarantee that a spawn there would break, or NULL. */
const char *fair_fault(fair_scene *scene, fair_body spot);
/* Whether a spot keeps every guarantee with room to spare, so that a search must accept it. */
bool fair_beyond_doubt(fair_scene *scene, fair_body spot);
/* World units on foot from a player to a cell; HUGE_VAL past `walk`. */
double fair_walk(fair_scene *scene, int player, int x, int y, int floor);

#endif
