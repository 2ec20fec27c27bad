/* A match with a script, driven through the public API, that remembers what it was told. */
#ifndef STAGE_H
#define STAGE_H

#include "tests/unit/support/testing.h"

enum { STAGE_COMMANDS = 8192 };

/* A command with its strings kept; those that do not apply are empty. */
typedef struct staged_command {
    director_command_type type;
    double time, x, y, z;
    director_agent_id id;
    uint32_t slot;
    char name[64]; /* the kind, the phase entered, or the signal */
    char queue[64], reason[32];
} staged_command;

typedef struct stage {
    director_match *match;
    staged_command commands[STAGE_COMMANDS];
    size_t count;
    char log[16384]; /* each entry as "file:line: message\n" */
} stage;

/* With player 1 at the origin of the open plane. `config` may be NULL. */
stage *stage_open_with(director_config *config, const char *script);
stage *stage_open(const char *script);
void stage_close(stage *set);
/* Loads the script as "rules.lua". */
director_status stage_load(stage *set, const char *script);
/* Gives the match a text level and puts player 1 at a position. */
void stage_level(stage *set, const char *text, double x, double y);
void stage_tick(stage *set, double dt);
/* A step at a time. */
void stage_run(stage *set, double seconds);

/* Commands of a type, and with that name unless it is NULL. */
size_t stage_count(const stage *set, director_command_type type, const char *name);
/* Fails the test if there are not that many. */
const staged_command *stage_nth(const stage *set, director_command_type type, const char *name,
                                size_t index);
/* The names of the commands of a type so far, separated by spaces. Valid until the next call. */
const char *stage_names(const stage *set, director_command_type type);
void stage_kill_all(stage *set);

/* These fail the test if the call does. */
const char *stage_eval(stage *set, const char *code);
const char *stage_why(stage *set, const char *name);
const director_value *stage_query(stage *set, const char *topic);
uint64_t stage_hash(stage *set);

#define assert_ok(set, call) check_ok((set)->match, call, __FILE__, __LINE__)
void check_ok(const director_match *match, director_status status, const char *file, int line);

#endif
