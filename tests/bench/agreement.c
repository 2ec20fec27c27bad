#include "tests/bench/agreement.h"

#include "tests/bench/require.h"
#include "tests/unit/support/fairness.h"

#include <math.h>

static void require_of(const contender *director, bool holds, const char *otherwise) {
    char message[256];
    (void)snprintf(message, sizeof message, "%s: %s", director->name, otherwise);
    require(holds, message);
}

static void judge_orders(const contender *director, const game *world, fair_scene *judge,
                         fair_body *bodies) {
    for (int i = 0; i < PLAYERS; i++)
        judge->players[i] = (fair_player){world->players[i].body.x, world->players[i].body.y};
    for (size_t i = 0; i < world->agent_count; i++)
        bodies[i] = (fair_body){world->agents[i].x, world->agents[i].y, 0, 1};
    judge->agents = bodies;
    judge->agent_count = world->agent_count;
    for (const order *given = world->orders; given < world->orders + world->order_count; given++) {
        if (given->type != DIRECTOR_SPAWN)
            continue;
        fair_body spot = {given->x, given->y, 0, 1};
        const char *fault = fair_fault(judge, spot);
        require_of(director, !fault, fault ? fault : "");
        bodies[judge->agent_count++] = spot;
    }
}

void require_fair_spawns(const contender *director, scene setting) {
    game world;
    fair_scene judge;
    game_open(&world, setting);
    fair_open(&judge, setting.level);
    judge.player_count = PLAYERS;
    fair_body *bodies = zeroed(2 * world.capacity, sizeof *bodies);
    void *match = director->open(&world);
    while (world.frame < 60 * FRAMES_A_SECOND) {
        game_advance(&world);
        director->frame(match, &world);
        judge_orders(director, &world, &judge, bodies);
        game_obey(&world);
    }
    require_of(director, world.outcome.spawns > 0, "the level has no fair cell to spawn on");
    director->close(match);
    free(bodies);
    fair_close(&judge);
    game_close(&world);
}

static void require_near(const lane *played, const char *what, double actual, double expected,
                         double share) {
    char message[128];
    (void)snprintf(message, sizeof message, "%s came to %.1f, where about %.1f was expected", what,
                   actual, expected);
    require_of(played->director, fabs(actual - expected) <= share * expected + 2, message);
}

void require_agreement(const lane *ours, const lane *baseline) {
    const outcome *a = &baseline->outcome, *b = &ours->outcome;
    require_near(baseline, "agents alive", a->agents / a->frames, b->agents / b->frames, 0.05);
    require_near(baseline, "intensity", a->intensity / a->frames, b->intensity / b->frames, 0.25);
    require_near(baseline, "spawns", a->spawns, b->spawns, 0.25);
    require_near(baseline, "phases", a->phases, b->phases, 0.25);
    require_near(baseline, "signals", a->signals, b->signals, 0.25);
}

void require_full_match(const lane *played) {
    const outcome *result = &played->outcome;
    double seconds = result->frames / FRAMES_A_SECOND;
    require_near(played, "agents alive", result->agents / result->frames, played->scene.crowd,
                 0.05);
    require_near(played, "kills", result->kills, seconds, 0.01);
    require_near(played, "spawns", result->spawns - result->despawns, seconds, 0.1);
}
