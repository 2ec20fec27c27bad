/* A scripted game with one player, for tests of rules. */
#ifndef STOCK_HOST_H
#define STOCK_HOST_H

#include "tests/unit/support/testing.h"

enum { MAX_SEEN = 4096 };

typedef struct seen_command {
    director_command command; /* read only its numbers */
    char name[32], phase[32]; /* a spawn's kind or the phase entered; the phase it came in */
    bool gone;
} seen_command;

typedef struct host {
    director_match *match;
    double x, y;
    bool restless; /* the player paces on the spot, and so is never idle */
    bool deadly;   /* walkers die as they appear */
    char phase[32];
    seen_command seen[MAX_SEEN];
    size_t seen_count;
} host;

/* Each fails the test if the rules do not load, or if a rule fails later. */
host *host_example(const char *name, uint64_t seed);
/* The script can use `stock`. */
host *host_script(const char *script);
void host_close(host *game);

void host_level(host *game, const char *text, double x, double y);
void host_fact(host *game, const char *name, double value);
void host_eval(host *game, const char *code);
director_agent_id host_adopt(host *game, const char *kind, double distance);
void host_tick(host *game, double dt);
void host_run(host *game, double seconds);
/* Forces a phase and runs two seconds of it. */
void host_enter(host *game, const char *phase);
/* Spawns of a kind so far; with a phase, only those that came in it. */
size_t host_spawns(const host *game, const char *kind, const char *phase);

#endif
