/* A complete host. Its game: a player stands in a field, and walkers come to bite and be shot. */
#include <director/director.h>

#include <math.h>
#include <stdio.h>
#include <string.h>

static const char rules[] =
    "director.kind('walker', { limit = 8 })\n"
    "director.queue('horde', { kinds = { walker = 1 }, cap = { build_up = 5, peak = 8 } })\n"
    "director.intensity_rule('hurt', { on = 'damage',\n"
    "  run = function(player, event) return event.amount end })\n";

enum { PLAYER = 1, POOL = 8 };
typedef struct walker {
    director_agent_id id; /* 0 while the slot is free */
    double x, y;
} walker;

/* Tells the director what happened to one walker in this frame. */
static void advance(director_match *match, walker *enemy, double dt) {
    double distance = hypot(enemy->x, enemy->y);
    if (distance > 1) {
        enemy->x -= enemy->x / distance * 4 * dt;
        enemy->y -= enemy->y / distance * 4 * dt;
        director_move_agent(match, enemy->id, enemy->x, enemy->y, 0);
    } else {
        director_post_event(match, "damage", PLAYER, 8);
        director_agent_killed(match, enemy->id, PLAYER);
        enemy->id = 0;
    }
}

static void apply(const director_command *command, walker pool[POOL]) {
    if (command->type == DIRECTOR_SPAWN)
        pool[command->slot] = (walker){command->id, command->x, command->y};
    else if (command->type == DIRECTOR_DESPAWN)
        pool[command->slot].id = 0;
    else if (command->type == DIRECTOR_PHASE)
        printf("%6.1f s  %s (%s)\n", command->time, command->to, command->reason);
}

int main(void) {
    director_match *match;
    if (director_create(NULL, &match) != DIRECTOR_OK)
        return 1;
    if (director_load_script(match, "rules.lua", rules, strlen(rules)) != DIRECTOR_OK) {
        fprintf(stderr, "%s\n", director_message(match));
        director_destroy(match);
        return 1;
    }

    walker pool[POOL] = {0};
    const double dt = 1.0 / 60;
    while (director_time(match) < 180) {
        director_set_player(match, PLAYER, 0, 0, 0, 0);
        for (int slot = 0; slot < POOL; slot++)
            if (pool[slot].id)
                advance(match, &pool[slot], dt);
        director_tick(match, dt);
        for (size_t i = 0; i < director_command_count(match); i++)
            apply(director_command_at(match, i), pool);
    }
    director_destroy(match);
    return 0;
}
