/* The one kind of record by which anything outside changes a match. A match is a pure function of
 * its config, its inputs, and the host's answers to vetoes, checks and host functions. */
#ifndef DR_INPUT_H
#define DR_INPUT_H

#include "core/match/match.h"
#include "core/space/grid/cells.h"

typedef enum dr_input_type {
    /* The core applies these. */
    DR_INPUT_TICK,       /* elapsed; on: it continues the last tick, whose commands stay */
    DR_INPUT_PLAYER,     /* player, position, number: facing */
    DR_INPUT_ALIVE,      /* player, on */
    DR_INPUT_VIEW,       /* player, view */
    DR_INPUT_LEAVE,      /* player */
    DR_INPUT_FACT,       /* player or DIRECTOR_WORLD, name, value */
    DR_INPUT_AGENT_FACT, /* agent, name, value */
    DR_INPUT_EVENT,      /* name, player, agent, number: amount, on: it has a position */
    DR_INPUT_POSITIONS,  /* positions */
    DR_INPUT_KILLED,     /* agent, player */
    DR_INPUT_REMOVED,    /* agent */
    DR_INPUT_FAILED,     /* agent */
    DR_INPUT_ANSWER,     /* answer, position: a correction, number: a radius */
    DR_INPUT_ADOPT,      /* name: the kind, position */
    DR_INPUT_CHANGE, /* name, player or DIRECTOR_NOBODY, value: the encoded data of a dr_change */
    DR_INPUT_CELL,   /* cell */
    DR_INPUT_ENABLE, /* name, on */
    DR_INPUT_LEVEL,  /* level, kept */
    /* These need the scripting side. */
    DR_INPUT_LOAD,    /* rules */
    DR_INPUT_EVAL,    /* value: the line */
    DR_INPUT_TRY,     /* the same, but a definition is left for a later DR_INPUT_DEFINE */
    DR_INPUT_DEFINE,  /* value: a line that is loaded with the rules */
    DR_INPUT_SET,     /* name, value */
    DR_INPUT_MEMORY,  /* value: all of director.memory */
    DR_INPUT_PROFILE, /* value: a table of profiles by name */
    DR_INPUT_RESUME,  /* value: the bytes of a save, whose director.memory is ignored */
    DR_INPUT_RESTORE  /* value: the bytes of a save */
} dr_input_type;

typedef struct dr_cell_change {
    dr_cell cell;
    uint8_t flags;
} dr_cell_change;

/* What it points to is borrowed for the length of the call. */
typedef struct dr_input {
    dr_input_type type;
    director_key name;
    bool on;
    director_player_id player;
    director_agent_id agent;
    dr_point position;
    double number;
    union {
        dr_time elapsed;
        director_value value;
        dr_cell_change change;
        struct {
            uint64_t check;
            int32_t verdict;
        } answer;
        const director_view *view;
        const director_positions *positions;
        director_level *level;
        const struct director_rules *rules;
    } with;
    const director_value *kept; /* a list of agents; may be NULL */
} dr_input;

/* It keeps only the fields that the verdict uses. */
static inline dr_input dr_input_of_answer(uint64_t check, const director_answer *answer) {
    dr_input input = {DR_INPUT_ANSWER, .with.answer = {check, (int32_t)answer->verdict}};
    if (answer->verdict == DIRECTOR_CORRECT)
        input.position = (dr_point){answer->x, answer->y, answer->z};
    if (answer->verdict == DIRECTOR_REFUSE_AROUND)
        input.number = answer->radius;
    return input;
}

static inline director_answer dr_answer_of_input(const dr_input *input) {
    return (director_answer){sizeof(director_answer), (director_verdict)input->with.answer.verdict,
                             input->position.x,       input->position.y,
                             input->position.z,       input->number};
}

/* A dry run checks inputs without applying them. This tracks the changes that they would have made
 * and that later checks depend on. */
typedef struct dr_dry_run {
    director_player_id players[DR_MAX_PLAYERS];
    uint32_t facts[DR_MAX_PLAYERS + 1]; /* new ones, by player and then the world */
    uint32_t player_count, events, adopted;
    director_agent_id agent; /* the last to be given a new fact */
    uint32_t agent_facts;    /* new ones, of that agent */
} dr_dry_run;

typedef struct dr_check {
    dr_dry_run *dry_run; /* NULL when the input is about to be applied */
    char *message;
    size_t capacity;
} dr_check;

void dr_dry_run_begin(dr_dry_run *dry_run, const dr_match *match);
/* Changes nothing in the match. Inputs for the scripting side always pass. */
director_status dr_input_check(const dr_match *match, const dr_input *input, const dr_check *check);
/* For an input that has passed. Only running out of memory can stop it. */
void dr_input_apply(dr_match *match, const dr_input *input);

#endif
