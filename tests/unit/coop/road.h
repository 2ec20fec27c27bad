/* A straight road to stage co-op scenes on. Flow there is very nearly x. */
#ifndef ROAD_H
#define ROAD_H

#include "tests/unit/support/stage.h"

enum { ROAD_LENGTH = 600, ROAD_WIDTH = 9 };
#define ROAD_MIDDLE 4.5

/* Rows of cells that a test may draw on, and then a legend. */
typedef struct road {
    char rows[ROAD_WIDTH][ROAD_LENGTH + 1];
    char legend[128];
} road;

/* Open floor from a start at one end to an exit at the other. Valid until the next call. */
road *road_draw(void);
/* Fills the road's whole width, from one column up to and with another. */
void road_fill(road *drawing, int from, int to, char cell);
/* With player 1 at x. A NULL drawing is the plain road. */
stage *road_open(const char *script, const road *drawing, double x);

void road_stand(stage *set, director_player_id player, double x);
void road_walk(stage *set, director_player_id player, double to, double speed);
/* The same for player 1, killing everything as soon as it appears. */
void road_sweep(stage *set, double to, double speed);
/* Stands still, killing everything as soon as it appears. */
void road_hold(stage *set, double seconds);
/* Blocks or opens a whole column. */
void road_gate(stage *set, int x, uint8_t flags);

size_t road_spawns(const stage *set, const char *kind);
const staged_command *road_spawn(const stage *set, const char *kind, size_t index);
size_t road_spawns_between(const stage *set, double from_x, double to_x);
size_t road_queued(const stage *set, const char *queue);
size_t road_despawns(const stage *set, const char *reason);
/* Hostile agents within 40 of a player. */
int road_near(stage *set, director_player_id player);

#endif
