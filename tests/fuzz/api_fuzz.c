/* Reads bytes as a sequence of calls on a match, with sound and unsound arguments. Whatever they
 * are, the match must save and restore exactly, and its recording must replay. */
#include "tests/fuzz/fuzzing.h"

#include <math.h>

typedef struct session {
    dr_bytes rest;
    director_match *match;
    dr_buffer save;
} session;

static uint8_t next_byte(session *self) {
    if (self->rest.length == 0)
        return 0;
    self->rest.length--;
    return (uint8_t)*self->rest.at++;
}

#define ONE_OF(self, choices) (choices)[next_byte(self) % DR_COUNT_OF(choices)]

static const double extremes[] = {0, -0.0, -1, 1e-9, 1e9, -1e9, 1e15, 1e300, INFINITY, NAN};
static const director_player_id players[] = {1, 2, 1, 3, 0, -5, INT64_MAX, DIRECTOR_NOBODY};
static const char *const names[] = {"health",
                                    "damage",
                                    "weapon",
                                    "alarm",
                                    "walker",
                                    "brute",
                                    "medkit",
                                    "strays",
                                    "mob",
                                    "surge",
                                    "weak",
                                    "tally",
                                    "storm",
                                    "pain",
                                    "x",
                                    "kill",
                                    "",
                                    NULL,
                                    "area.radius",
                                    "area.min",
                                    "queue.mob.batch",
                                    "queue.strays.every",
                                    "kind.brute.size",
                                    "queue.settlers.density",
                                    "limits.agents",
                                    "intensity.scale"};
static const char *const lines[] = {"director.spawn('walker', { count = 9, at = {3, 3} })",
                                    "director.enter('storm')",
                                    "director.hold(true)",
                                    "director.cancel('brute')",
                                    "director.despawn(director.agents()[1].id)",
                                    "director.post('damage', { player = 1 })",
                                    "director.boost('mob', { rate = 50, batch = 9 })",
                                    "director.state.n = { director.random() }",
                                    "director.signal('s', {}) error('dropped')",
                                    "director.kind('typed')",
                                    "director.queue('mob', { kinds = 'walker', every = 0 })",
                                    "director.tempo { { 'calm' } }",
                                    "director.behaviour_rule('bad', function() error('no') end)",
                                    "director.host.absent()",
                                    "director.spawn('medkit', { at = 'medkit', force = true })",
                                    "("};
static const char *const topics[] = {"state", "why",   "agenda",  "area", "log", "settings",
                                     "diff",  "names", "modules", "lint", "none"};

static double next_number(session *self) {
    uint8_t byte = next_byte(self);
    return byte < 240 ? byte / 10.0 : ONE_OF(self, extremes);
}

static director_value next_value(session *self) {
    uint8_t type = next_byte(self) % 6;
    return type == 0   ? director_nil()
           : type == 1 ? director_boolean(next_byte(self) % 2)
           : type == 2 ? director_string(ONE_OF(self, topics))
           : type == 3 ? director_integer(next_byte(self))
                       : director_number(next_number(self));
}

/* Everything is drawn before any call, since C leaves the order of arguments open. */
typedef struct arguments {
    director_player_id player;
    director_agent_id agent;
    const char *name;
    double x, y, z;
    director_value value;
    uint8_t small;
} arguments;

static arguments next_arguments(session *self) {
    arguments a = {.small = next_byte(self)};
    a.player = players[a.small % DR_COUNT_OF(players)];
    a.agent = a.small / DR_COUNT_OF(players);
    a.name = ONE_OF(self, names);
    a.x = next_number(self);
    a.y = next_number(self) / 3;
    a.z = a.small % 16 == 15 ? next_number(self) : 0;
    a.value = next_value(self);
    return a;
}

static director_status report(director_match *match, int call, arguments a) {
    switch (call) {
    case 0:
        return director_set_player(match, a.player, a.x, a.y, a.z, a.x);
    case 1:
        return director_set_alive(match, a.player, a.agent % 2);
    case 2:
        return director_set_view(match, a.player,
                                 &(director_view){sizeof(director_view), a.y, a.x, a.x, a.z});
    case 3:
        return director_remove_player(match, a.player);
    case 4:
        return director_set_fact(match, a.player, a.name, a.value);
    case 5:
        return director_post(match, &(director_event){sizeof(director_event), a.name, 0, a.player,
                                                      a.agent, a.x, a.agent % 2, a.x, a.y, a.z});
    case 6:
        return director_move_agent(match, a.agent, a.x, a.y, a.z);
    case 7:
        return director_agent_killed(match, a.agent, a.player);
    case 8:
        return director_agent_removed(match, a.agent);
    case 9:
        return director_agent_failed(match, a.agent);
    case 10:
        return director_adopt(match, a.name, a.x, a.y, a.z, &a.agent, NULL);
    case 11:
        return director_set_cell(match, (int32_t)a.agent - 1, a.small % 10, 0, a.small % 17);
    default:
        return director_tick(match, a.x / 20);
    }
}

static void keep_save(session *self) {
    const void *bytes = NULL;
    size_t length = 0;
    dr_buffer_truncate(&self->save, 0);
    director_save(self->match, &bytes, &length);
    dr_buffer_append(&self->save, bytes, length);
}

static void change_level(director_match *match, bool open_plane) {
    director_level *level = open_plane ? NULL : sampler_level();
    director_set_level(match, level);
    director_level_release(level);
}

static void meddle(session *self, int call, arguments a) {
    director_match *match = self->match;
    const director_value *answer = NULL;
    switch (call) {
    case 0:
        director_eval(match, lines[a.small % DR_COUNT_OF(lines)], &answer);
        break;
    case 1:
        director_set(match, a.name, a.value);
        break;
    case 2:
        director_enable(match, a.name, a.small % 2);
        break;
    case 3:
        a.value = a.name && a.small > 127 ? director_string(a.name) : a.value;
        director_query(match, topics[a.small % DR_COUNT_OF(topics)], &a.value, &answer);
        break;
    case 4:
        keep_save(self);
        break;
    case 5:
        director_restore(match, self->save.bytes, self->save.length);
        break;
    case 6:
        director_load_path(match, SAMPLER_FOLDER);
        break;
    case 7:
        director_load_script(match, "a.lua", "director.kind('walker')(", 23 + a.small % 2);
        break;
    case 8:
        change_level(match, a.small % 2);
        break;
    case 9:
        director_rehearse(match, a.small > 200);
        break;
    case 10:
        director_break_on(match, a.name, a.small % 2);
        break;
    default:
        director_step(match, a.small % 4);
        director_pause(match, a.small > 200);
    }
}

static void require_replay(const dr_buffer *recording, uint64_t hash) {
    director_replay *replay = NULL;
    uint64_t replayed = 0;
    require(director_replay_open(recording->bytes, recording->length, NULL, &replay, NULL, 0) ==
            DIRECTOR_OK);
    while (director_replay_next(replay))
        continue;
    require(director_replay_status(replay) == DIRECTOR_OK);
    require(director_hash(director_replay_match(replay), &replayed) == DIRECTOR_OK);
    require(replayed == hash);
    director_replay_close(replay);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    enum { REPORTS = 18, MEDDLINGS = 12 };
    dr_memory memory = dr_memory_from(NULL);
    dr_buffer recording = {&memory};
    sampler game = sampler_open(1);
    session self = {{(const char *)bytes, length}, game.match, {&memory}};
    sampler_play(&game, next_byte(&self) % 32);
    require(director_record(game.match, write_to_buffer, &recording) == DIRECTOR_OK);
    while (self.rest.length) {
        int call = next_byte(&self) % (REPORTS + MEDDLINGS);
        if (call < REPORTS)
            report(game.match, call, next_arguments(&self));
        else
            meddle(&self, call - REPORTS, next_arguments(&self));
    }
    uint64_t hash = 0;
    require(director_rehearse(game.match, false) == DIRECTOR_OK);
    require(director_record_stop(game.match) == DIRECTOR_OK);
    require(director_hash(game.match, &hash) == DIRECTOR_OK);
    require_replay(&recording, hash);
    require_round_trip(game.match);
    director_destroy(game.match);
    dr_buffer_release(&self.save);
    dr_buffer_release(&recording);
    return 0;
}
