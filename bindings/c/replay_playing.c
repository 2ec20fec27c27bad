#include "bindings/c/replay_playing.h"

#include "bindings/c/recorded_parts.h"
#include "bindings/c/replay_outcomes.h"
#include "bindings/c/replay_snapshots.h"
#include "bindings/c/rules.h"
#include "bindings/c/state.h"
#include "bindings/c/submit.h"
#include "core/state/recording/listing.h"

static void list(director_replay *replay, const dr_record *records, uint32_t count) {
    for (uint32_t i = 0; replay->config.list && i < count; i++) {
        dr_buffer_truncate(&replay->listing, 0);
        dr_arena_reset(&replay->listed);
        dr_list_record(&replay->reader, records[i], director_time(replay->handle),
                       &replay->listing);
        const director_value *table =
            dr_decode(&replay->listed, replay->listing.bytes, replay->listing.length);
        replay->handle->busy = true;
        if (table && !replay->memory.failed)
            replay->config.list(replay->config.list_user, table);
        replay->handle->busy = false;
    }
}

static director_status rules_to_play(director_replay *replay, const director_value *recorded,
                                     director_rules **rules) {
    if (!replay->other_rules || recorded->count == 0)
        return dr_get_rules(recorded, &replay->config.allocator, rules);
    *rules = dr_rules_copy(replay->other_rules, &replay->config.allocator);
    return *rules ? DIRECTOR_OK : DIRECTOR_OUT_OF_MEMORY;
}

/* The commands of the tick that has just been played stay as they are. */
static void take_snapshot(director_replay *replay, const director_value *fields) {
    director_match *handle = replay->handle;
    director_rules *rules = NULL;
    director_level *level = NULL;
    dr_replay_fail_reading(replay, rules_to_play(replay, &fields[1], &rules));
    dr_replay_fail_reading(replay, dr_get_level(&fields[2], &replay->config.allocator, &level));
    director_status status = replay->status;
    if (status == DIRECTOR_OK &&
        director_level_hash(level) != director_level_hash(handle->match->given_level))
        status = director_set_level(handle, level);
    if (status == DIRECTOR_OK) {
        dr_enter(handle);
        status = dr_leave(handle, dr_restore_with(handle, &fields[3], rules));
    }
    if (status != DIRECTOR_OK)
        dr_replay_fail(replay, status, "%s", director_message(handle));
    if (handle->rules != rules)
        director_rules_destroy(rules);
    director_level_release(level);
}

static void bridge_gap(director_replay *replay) {
    char message[400];
    dr_format(message, sizeof message,
              "at %.3f s %.200s, which cannot be reproduced; the replay carries on from a snapshot",
              director_time(replay->handle), replay->snapshot->fields[0].as.string);
    replay->handle->busy = true;
    replay->handle->context.log(replay->handle, &(director_log_entry){DIRECTOR_LOG_WARNING,
                                                                      director_time(replay->handle),
                                                                      "", 0, message, ""});
    replay->handle->busy = false;
    take_snapshot(replay, replay->snapshot->fields);
}

/* Once a replay has decided differently, the recording may name agents that it never spawned. */
static bool is_unknown_agent(director_replay *replay, director_agent_id id) {
    if (id <= replay->handle->match->population.agents.issued)
        return false;
    dr_replay_diverge(replay, "an input names an agent that was never spawned");
    return true;
}

static director_status submit_moves(director_replay *replay) {
    dr_move *moves = replay->reader.moves.items;
    size_t count = 0;
    for (uint32_t i = 0; i < replay->reader.moves.count; i++)
        if (!is_unknown_agent(replay, moves[i].id))
            moves[count++] = moves[i];
    return director_move_agents(
        replay->handle, &(director_positions){sizeof(director_positions), count, &moves->id,
                                              sizeof *moves, &moves->position.x, &moves->position.y,
                                              &moves->position.z, sizeof *moves});
}

/* The list lasts until the next record is listed. */
static director_value known_agents(director_replay *replay, const director_value *list) {
    size_t total = director_item_count(list);
    uint32_t count = 0;
    dr_arena_reset(&replay->listed);
    director_value *known =
        total ? dr_arena_allocate(&replay->listed, total * sizeof *known) : NULL;
    for (size_t i = 0; known && i < total; i++)
        if (!is_unknown_agent(replay,
                              (director_agent_id)director_as_integer(&list->as.items[i], 0)))
            known[count++] = list->as.items[i];
    return director_list(known, count);
}

static director_status submit_level(director_replay *replay, const director_value *recorded,
                                    const director_value *kept) {
    director_level *level = NULL;
    dr_replay_fail_reading(replay, dr_get_level(recorded, &replay->config.allocator, &level));
    director_value known = known_agents(replay, kept);
    director_status status = dr_admit(replay->handle);
    if (status == DIRECTOR_OK && replay->status == DIRECTOR_OK)
        status = dr_submit(replay->handle,
                           &(dr_input){DR_INPUT_LEVEL, .with.level = level, .kept = &known});
    director_level_release(level);
    return status;
}

static director_status submit_rules(director_replay *replay, const director_value *recorded) {
    director_rules *rules = NULL;
    dr_replay_fail_reading(replay, rules_to_play(replay, recorded, &rules));
    director_status status = rules ? director_load(replay->handle, rules) : DIRECTOR_OK;
    director_rules_destroy(rules);
    return status;
}

static director_status playing_submit(director_replay *replay, dr_record record) {
    if (record.type == DR_RECORD_POSITIONS)
        return submit_moves(replay);
    if (record.type == DR_RECORD_LEVEL)
        return submit_level(replay, &record.fields[0], NULL);
    if (record.type == DR_RECORD_LEVEL_KEEPING)
        return submit_level(replay, &record.fields[0], &record.fields[1]);
    if (record.type == DR_RECORD_LOAD)
        return submit_rules(replay, &record.fields[0]);
    dr_flat_input flat;
    dr_record_get_input(record, &flat);
    /* The player was still hurt, whoever did it. */
    if (record.type == DR_RECORD_EVENT && is_unknown_agent(replay, flat.input.agent))
        flat.input.agent = 0;
    director_key *key = &flat.input.name;
    director_status status =
        *key ? dr_key_for(replay->handle, "an input", dr_reader_name(&replay->reader, *key), key)
             : dr_admit(replay->handle);
    if (status == DIRECTOR_OK && record.type == DR_RECORD_TICK)
        dr_replay_begin_tick(replay, flat.input.with.elapsed);
    return status == DIRECTOR_OK ? dr_submit(replay->handle, &flat.input) : status;
}

/* Reloads, console lines, settings and restores are recorded even when they fail. */
static void playing_perform(director_replay *replay, dr_record record) {
    replay->performing = true;
    director_status status = playing_submit(replay, record);
    replay->performing = false;
    if (status == DIRECTOR_OUT_OF_MEMORY)
        dr_replay_fail_reading(replay, status);
    else if (status != DIRECTOR_OK && record.type == DR_RECORD_LOAD && replay->other_rules)
        dr_replay_fail(replay, status, "%s", director_message(replay->handle));
    else if (status != DIRECTOR_OK && dr_record_layout_of(record.type)->input < DR_INPUT_LOAD)
        dr_replay_diverge(replay, director_message(replay->handle));
    if (dr_group_find_record(replay->group, DR_RECORD_STEP, replay->next_step))
        dr_replay_diverge(replay, "it did not run");
}

/* The rules' own code answers it, and may change their state as it did in the game. */
static void repeat_query(director_replay *replay, const director_value *fields) {
    const director_value *answer = NULL;
    if (director_query(replay->handle, fields[0].as.string, &fields[1], &answer) ==
        DIRECTOR_OUT_OF_MEMORY)
        dr_replay_fail_reading(replay, DIRECTOR_OUT_OF_MEMORY);
}

static bool take_group(director_replay *replay) {
    replay->group = (dr_record_group){0};
    replay->next_step = replay->next_answer = replay->vetoes_asked = 0;
    bool taken = dr_reader_take(&replay->reader, &replay->group);
    replay->snapshot = dr_group_find_record(replay->group, DR_RECORD_SNAPSHOT, 0);
    if (!taken)
        dr_replay_check_reader(replay);
    replay->ended = !taken || replay->group.records->type == DR_RECORD_END;
    return taken;
}

/* True if it was a tick. */
static bool play_group(director_replay *replay) {
    if (!take_group(replay))
        return false;
    const dr_record *records = replay->group.records;
    list(replay, records, 1);
    if (records->type == DR_RECORD_ASKED)
        repeat_query(replay, records->fields);
    else if (records->type >= DR_RECORD_TICK)
        playing_perform(replay, *records);
    if (records->type == DR_RECORD_END && records->result)
        dr_replay_check_end(replay, records->result);
    if (replay->snapshot && replay->status == DIRECTOR_OK)
        bridge_gap(replay);
    list(replay, records + 1, replay->group.count - 1);
    dr_replay_fail_reading(replay, DIRECTOR_OK);
    return records->type == DR_RECORD_TICK && !records->fields[1].as.boolean;
}

static bool tick_continues(director_replay *replay) {
    const dr_record *next = dr_reader_peek(&replay->reader);
    return next && next->type == DR_RECORD_TICK && next->fields[1].as.boolean;
}

static bool play_groups_of_tick(director_replay *replay) {
    bool ticked = false;
    while (replay->status == DIRECTOR_OK && !replay->ended && (!ticked || tick_continues(replay)))
        ticked |= play_group(replay);
    return ticked && replay->status == DIRECTOR_OK;
}

/* Rules can keep state that a save loses, such as a file-level local, so a difference after a
 * snapshot is checked from the beginning. If the snapshots caused it, they are given up. */
static bool play_again_from_the_beginning(director_replay *replay) {
    uint64_t step = replay->info.diverged_at;
    director_observer observer = replay->handle->observer;
    replay->handle->observer = (director_observer){0};
    dr_replay_restart(replay);
    bool ticked = true;
    while (ticked && replay->info.played < step) {
        replay->handle->context.stopped_at = 0;
        ticked = play_groups_of_tick(replay);
    }
    replay->handle->observer = observer;
    if (!replay->info.diverged_at) {
        dr_replay_drop_snapshots(replay);
        replay->config.snapshots = 0;
    }
    return ticked;
}

static bool play_tick(director_replay *replay) {
    const director_replay_info *info = &replay->info;
    bool ticked = play_groups_of_tick(replay);
    if (replay->resumed && info->diverged_at && info->diverged_at != replay->known_divergence)
        ticked = play_again_from_the_beginning(replay);
    if (info->diverged_at)
        replay->known_divergence = info->diverged_at;
    if (ticked)
        dr_replay_keep_snapshot(replay);
    return ticked;
}

bool director_replay_next(director_replay *replay) {
    if (!replay || replay->handle->busy)
        return false;
    director_match *handle = replay->handle;
    handle->context.stopped_at = 0;
    if (!play_tick(replay))
        return false;
    handle->debugger.paused |= handle->context.stopped_at != 0;
    dr_tell_observer(handle);
    return true;
}

/* A recording may begin before the game has loaded anything. */
static bool is_setup(const dr_record *next) {
    return next && (next->type == DR_RECORD_LOAD || next->type == DR_RECORD_LEVEL ||
                    next->type == DR_RECORD_SET || next->type == DR_RECORD_MEMORY ||
                    next->type == DR_RECORD_PROFILE || next->type == DR_RECORD_NAME);
}

void dr_replay_restart(director_replay *replay) {
    director_match *handle = replay->handle;
    replay->status = DIRECTOR_OK;
    replay->message[0] = '\0';
    replay->memory.failed = false;
    replay->resumed = false;
    replay->agreed_until = replay->info.played = replay->info.diverged_at = 0;
    replay->info.diverged_time = 0;
    replay->info.resimulated = handle->context.has_recorded_intensity = false;
    handle->outbox.list.count = 0;
    dr_reader_rewind(&replay->reader);
    if (take_group(replay) && replay->snapshot)
        take_snapshot(replay, replay->snapshot->fields);
    else
        dr_replay_fail_reading(replay, DIRECTOR_BAD_DATA);
    dr_decisions_reset(&handle->context.decisions);
    if (replay->status == DIRECTOR_OK)
        list(replay, replay->group.records, replay->group.count);
    while (replay->status == DIRECTOR_OK && is_setup(dr_reader_peek(&replay->reader)))
        play_group(replay);
}

director_status director_replay_seek(director_replay *replay, uint64_t step) {
    if (!replay)
        return DIRECTOR_INVALID_ARGUMENT;
    if (replay->handle->busy)
        return DIRECTOR_BUSY;
    director_observer observer = replay->handle->observer;
    replay->handle->observer = (director_observer){0};
    if (!dr_replay_resume_before(replay, step) && step <= replay->info.played)
        dr_replay_restart(replay);
    while (replay->info.played < step && play_tick(replay))
        continue;
    replay->handle->observer = observer;
    replay->handle->context.stopped_at = 0;
    return replay->status;
}
