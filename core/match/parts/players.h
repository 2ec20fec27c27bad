/* The players: where they are, their facts, and how far the team has come. */
#ifndef DR_PLAYERS_H
#define DR_PLAYERS_H

#include "core/match/parts/facts.h"
#include "core/match/parts/history.h"
#include "core/placement/placement.h"

typedef struct dr_player {
    director_player_id id;
    dr_point position;
    double facing;
    director_view view;
    bool alive;
    bool is_new; /* no tick has seen it yet */
    dr_time joined_at, died_at;
    uint64_t arrival; /* tells a player from an earlier one with the same id; not saved */
    dr_facts facts;
    dr_history history;

    dr_point stride; /* how far it moved in this step; zero after a teleport; not saved */
    dr_point rested; /* its position at `moved_at` */
    dr_time moved_at;
    double heading_x, heading_y; /* a unit vector, or zero before the first move */
    double flow;                 /* the last known; negative if none yet */
    /* When its flow leapt past the team's, or 0; and the flow that will count if it stays there. */
    dr_time leapt_at;
    double leapt_to;

    double intensity;
    dr_time raised_at;

    double nearest; /* to a hostile agent, while nearest_version is the agents' */
    int64_t nearest_work;
    uint64_t nearest_version;
} dr_player;

typedef struct dr_players {
    DR_ARRAY(dr_player) list; /* in order of id */
    uint32_t living;
    uint64_t roster_version; /* changes when someone joins or leaves */
    dr_facts defaults;
    double furthest; /* the greatest flow reached on this level; negative if none yet */
    double gained;   /* by how much that grew in this step */
    bool teleported; /* someone did, in this step */
} dr_players;

typedef struct dr_tracking {
    double stillness; /* world units in a step, up to which a player has not moved */
    double leap;      /* world units in a step, beyond which a player has teleported */
    bool is_first_step;
} dr_tracking;

void dr_players_close(dr_players *players, dr_memory *memory);

static inline dr_player *dr_players_find(const dr_players *players, director_player_id id) {
    for (uint32_t i = 0; i < players->list.count; i++)
        if (players->list.items[i].id == id)
            return &players->list.items[i];
    return NULL;
}

static inline void dr_player_move(dr_player *player, dr_point position, double facing) {
    player->position = position;
    player->facing = facing;
    player->nearest_version = 0;
}

/* There is room. NULL when out of memory. */
dr_player *dr_players_add(dr_players *players, dr_memory *memory, director_player_id id,
                          dr_point position, dr_time now);
void dr_players_remove(dr_players *players, dr_memory *memory, dr_player *player);
void dr_players_set_alive(dr_players *players, dr_player *player, bool alive, dr_time now);

/* Once a step: notices who has moved, and measures flow. */
void dr_players_track(dr_players *players, const dr_space *space, dr_tracking tracking,
                      dr_time now);
void dr_players_forget_flow(dr_players *players);
/* The id of the player behind a viewer. */
director_player_id dr_players_living_id(const dr_players *players, uint32_t viewer);
/* Fills one viewer for each living player, in order, and gives their number. */
uint32_t dr_players_viewers(const dr_players *players, dr_time now, dr_viewer *viewers);

/* A player's own fields, which no fact may be named after. Ends with NULL. */
extern const char *const dr_reserved_fields[];
bool dr_is_reserved_field(const char *name);

void dr_players_visit(dr_players *players, dr_memory *memory, dr_time now, dr_visitor *visitor);
void dr_view_visit(director_view *view, dr_visitor *visitor);
void dr_visit_player_id(dr_visitor *visitor, const char *field, director_player_id *id);

#endif
