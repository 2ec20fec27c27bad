#include "core/spawn/sharing.h"

#include "core/base/geometry.h"
#include "core/spawn/despawning.h"
#include "core/spawn/population.h"

#include <assert.h>
#include <math.h>

#define BACKOFF_AFTER_MISS (10 * DR_SECOND)
#define IDLE_AFTER (30 * DR_SECOND)
enum { PLAYERS_PER_WORK = 4, MOST_WEIGHING = 2048 };

static void merge(dr_parties *team, uint32_t players, uint32_t from, uint32_t into) {
    for (uint32_t i = 0; i < players; i++)
        if (team->of[i] == from)
            team->of[i] = into;
    team->heads[into] += team->heads[from];
    team->heads[from] = 0;
    team->count--;
}

/* When a player last moved or killed: one who stands and fights is not idle. */
static dr_time active_at(const dr_player *player, director_key kill) {
    for (uint32_t i = 0; i < player->history.windows.count; i++) {
        const dr_window *window = &player->history.windows.items[i];
        if (window->name == kill && window->latest > player->moved_at)
            return window->latest;
    }
    return player->moved_at;
}

/* A party is idle by comparison with the others, so a pause of theirs gives it no share back. */
static void leave_out_idle(const dr_spawn_scope *scope, dr_parties *team) {
    const dr_players *players = scope->players;
    director_key kill = team->count > 1 ? dr_find_name(&scope->services.context->names, "kill") : 0;
    dr_time latest = DR_LONG_AGO;
    for (uint32_t i = 0; team->count > 1 && i < players->list.count; i++) {
        const dr_player *player = &players->list.items[i];
        dr_time active = active_at(player, kill);
        /* A newcomer keeps a share, but takes nobody else's until it has done something. */
        if (player->alive && active > player->joined_at && active > latest)
            latest = active;
    }
    bool is_active[DR_MAX_PLAYERS] = {0};
    for (uint32_t i = 0; i < players->list.count; i++)
        if (players->list.items[i].alive &&
            latest - active_at(&players->list.items[i], kill) < IDLE_AFTER)
            is_active[team->of[i]] = true;
    for (uint32_t i = 0; i < players->list.count; i++) {
        team->heads[i] = is_active[i] ? team->heads[i] : 0;
        team->sharing += team->heads[i];
    }
}

/* A point nearer to a player than half way to any other living one is nearest to that player. */
static void form_parties(const dr_spawn_scope *scope, dr_parties *team) {
    assert(scope->players->list.count <= DR_MAX_PLAYERS);
    const dr_player *players = scope->players->list.items;
    double radius = scope->area->radius;
    *team = (dr_parties){.count = scope->players->living};
    for (uint32_t i = 0; i < scope->players->list.count; i++) {
        double least = players[i].alive ? INFINITY : 0;
        team->of[i] = i;
        team->heads[i] = players[i].alive;
        for (uint32_t j = 0; players[i].alive && j < i; j++) {
            if (!players[j].alive)
                continue;
            double squared = dr_distance_squared(players[i].position, players[j].position);
            least = dr_lesser(least, squared);
            team->own[j] = dr_lesser(team->own[j], squared);
            if (squared <= radius * radius && team->of[j] != team->of[i])
                merge(team, i + 1, team->of[i], team->of[j]);
        }
        team->own[i] = least;
    }
    for (uint32_t i = 0; i < scope->players->list.count; i++)
        team->own[i] /= 4.001;
    leave_out_idle(scope, team);
}

/* For a step that is placing. */
static void find_parties(const dr_spawn_scope *scope, dr_parties *team) {
    dr_team_cache *cache = scope->population->team;
    if (!cache->has_parties)
        form_parties(scope, &cache->parties);
    cache->has_parties = true;
    *team = cache->parties;
}

uint32_t dr_nearest_living(const dr_players *players, dr_point point) {
    uint32_t nearest = 0;
    double least = INFINITY;
    for (uint32_t i = 0; i < players->list.count; i++) {
        double squared = dr_distance_squared(players->list.items[i].position, point);
        if (players->list.items[i].alive && squared < least) {
            least = squared;
            nearest = i;
        }
    }
    return nearest;
}

/* A cached index may be that of a player who has left, whose `own` is 0. */
static bool is_plainly_nearest(const dr_player *players, const dr_parties *team, uint32_t player,
                               dr_point point) {
    return team->own[player] > 0 &&
           dr_distance_squared(players[player].position, point) < team->own[player];
}

/* Gives its work, which is more for an agent that is not plainly nearest to one player. */
static int64_t weigh_agent(const dr_spawn_scope *scope, uint32_t index, dr_parties *team) {
    const dr_agents *agents = &scope->population->agents;
    const dr_player *players = scope->players->list.items;
    dr_point position = dr_agent_position(agents, (int32_t)index);
    uint8_t *player = &agents->near_player[index];
    bool is_plain = is_plainly_nearest(players, team, *player, position);
    if (!is_plain) {
        *player = (uint8_t)dr_nearest_living(scope->players, position);
        is_plain = is_plainly_nearest(players, team, *player, position);
    }
    team->served[*player]++;
    team->load[team->of[*player]]++;
    return 1 + (is_plain ? 0 : scope->players->list.count / PLAYERS_PER_WORK);
}

/* Only a queue has shares to keep exactly. For a request, a sample of a crowd shows well enough
 * who has the fewest. The gaps vary, so that no pattern in the agents' order can mislead it. */
static int64_t weigh_hostiles(const dr_spawn_scope *scope, dr_parties *team) {
    const dr_agents *agents = &scope->population->agents;
    uint32_t each = 1 + (scope->players->living - team->count) / PLAYERS_PER_WORK;
    uint32_t gap = 1 + (uint32_t)((uint64_t)agents->hostile * each / MOST_WEIGHING);
    int64_t work = 0;
    for (uint32_t i = 0; i < agents->count; i += 1 + (gap > 1 ? dr_mix(i) % (2 * gap - 1) : 0))
        work += agents->is_hostile[i] ? weigh_agent(scope, i, team) : 0;
    return work;
}

/* Gives its work. */
static int64_t weigh_parties(const dr_spawn_scope *scope, const dr_queue *queue, dr_parties *team) {
    const dr_agents *agents = &scope->population->agents;
    if (scope->players->living < 2)
        return 0;
    if (!queue)
        return weigh_hostiles(scope, team);
    int64_t work = 0;
    for (uint32_t i = 0; (i = dr_agents_next_of(agents, queue, i)) < agents->count; i++)
        work += weigh_agent(scope, i, team);
    return work;
}

/* Of the queue's cap, or of what the global limit leaves it if that is less. */
static double share_of(const dr_spawn_scope *scope, const dr_queue *queue, const dr_parties *team,
                       uint32_t party) {
    double room =
        fmax(scope->population->agent_limit - (double)scope->population->agents.hostile, 0);
    return fmin(queue->cap_now, queue->alive + room) * team->heads[party] / team->sharing;
}

static bool is_less_served(const dr_parties *team, uint32_t player, uint32_t than) {
    uint32_t one = team->of[player], other = team->of[than];
    uint64_t has = (uint64_t)team->load[one] * team->heads[other];
    uint64_t rival = (uint64_t)team->load[other] * team->heads[one];
    return has != rival ? has < rival : one == other && team->served[player] < team->served[than];
}

director_player_id dr_least_served(const dr_spawn_scope *scope, dr_random *random,
                                   const dr_queue *queue, uint32_t *allowance, int64_t *budget) {
    const dr_players *players = scope->players;
    dr_parties team;
    find_parties(scope, &team);
    *budget -= weigh_parties(scope, queue, &team) + players->list.count;
    uint32_t offset = (uint32_t)dr_random_below(random, players->list.count), chosen = UINT32_MAX;
    for (uint32_t i = 0; i < players->list.count; i++) {
        uint32_t index = (i + offset) % players->list.count;
        if (players->list.items[index].alive && team.heads[team.of[index]] &&
            (chosen == UINT32_MAX || is_less_served(&team, index, chosen)))
            chosen = index;
    }
    *allowance = 0;
    if (chosen == UINT32_MAX)
        return DIRECTOR_NOBODY;
    if (queue && team.count > 1) {
        uint32_t party = team.of[chosen];
        double left = ceil(share_of(scope, queue, &team, party)) - team.load[party];
        *allowance = (uint32_t)fmin(fmax(left, 1), DR_MAX_BATCH);
    }
    return players->list.items[chosen].id;
}

void dr_note_delivery(const dr_spawn_scope *scope, dr_queue *queue, dr_point position) {
    const dr_players *players = scope->players;
    const dr_player *meant = dr_players_find(players, queue->batch.near);
    if (!meant || queue->batch.allowance == 0)
        return;
    dr_parties team;
    find_parties(scope, &team);
    if (team.of[dr_nearest_living(players, position)] != team.of[meant - players->list.items])
        queue->shares_after = dr_now(&scope->services) + BACKOFF_AFTER_MISS;
}

static uint32_t count_lacking(const dr_spawn_scope *scope, const dr_queue *queue,
                              const dr_parties *team) {
    double lacking = 0;
    for (uint32_t i = 0; i < scope->players->list.count; i++)
        lacking += fmax(floor(share_of(scope, queue, team, i)) - team->load[i], 0);
    return (uint32_t)lacking;
}

static bool is_due_for_sharing(const dr_spawn_scope *scope, const dr_queue *queue) {
    bool is_full = queue->batch.wait == DR_WAIT_CAP || queue->batch.wait == DR_WAIT_GLOBAL_LIMIT;
    return is_full && !queue->near && dr_now(&scope->services) >= queue->shares_after &&
           dr_queue_timer_left(queue) <= 0;
}

static void share_out_queue(const dr_spawn_scope *scope, const dr_queue *queue, dr_parties team) {
    weigh_parties(scope, queue, &team);
    const dr_agents *agents = &scope->population->agents;
    uint32_t lacking = count_lacking(scope, queue, &team);
    for (int32_t i = (int32_t)agents->count - 1; lacking && i >= 0; i--) {
        if (agents->details[i].queue != queue || agents->details[i].request)
            continue;
        uint32_t party = team.of[dr_nearest_living(scope->players, dr_agent_position(agents, i))];
        if (team.load[party] > share_of(scope, queue, &team, party) &&
            dr_despawn_if_hidden(scope, i, "share")) {
            team.load[party]--;
            lacking--;
        }
    }
}

void dr_share_out(const dr_spawn_scope *scope) {
    dr_parties team;
    bool has_parties = false;
    for (uint32_t i = 0; i < scope->population->queues.count; i++) {
        const dr_queue *queue = &scope->population->queues.items[i];
        if (!is_due_for_sharing(scope, queue))
            continue;
        if (!has_parties)
            form_parties(scope, &team);
        has_parties = true;
        if (team.count > 1)
            share_out_queue(scope, queue, team);
    }
}
