/* Takes a level out of a recording, without playing it. */
#include "bindings/c/files.h"
#include "bindings/c/recorded_parts.h"
#include "core/match/level_change.h"
#include "core/space/spots/spots_level.h"
#include "core/state/framing.h"
#include "core/state/recording/reader.h"

#include <director/level.h>

#include <string.h>

typedef struct level_finder {
    dr_memory memory;
    dr_draft failure;
    size_t passed; /* levels so far */
    director_level *level;
    dr_spot_set spots; /* all that the level has had */
} level_finder;

static void keep_spots(level_finder *finder, const director_value *list) {
    dr_decoded_spot read;
    for (size_t i = 0;
         i < director_item_count(list) &&
         dr_spot_read(&finder->failure, director_item(list, i), &read) &&
         dr_draft_has_room(&finder->failure, finder->spots.spots.count, DR_MAX_SPOTS, "spots");
         i++)
        dr_spot_set_put(&finder->spots, &read.spot);
}

/* A recording that begins in the middle of a match has what was streamed so far in its save. */
static void read_saved_world(level_finder *finder, const director_value *save, dr_arena *arena) {
    dr_bytes state;
    if (!dr_save_open((dr_bytes){save->as.string, save->count}, &state, &(uint64_t){0}, NULL, 0))
        return;
    const director_value *match = director_field(dr_decode(arena, state.at, state.length), "match");
    const director_value *revised = director_field(match, "revised_level");
    keep_spots(finder, director_field(director_field(match, "world"), "spots"));
    if (!revised)
        return;
    dr_level_release(finder->level);
    finder->level = dr_level_read(&finder->failure, revised, &finder->memory.allocator);
}

static void take_level(level_finder *finder, const director_value *encoded) {
    director_status status = dr_get_level(encoded, &finder->memory.allocator, &finder->level);
    const dr_spots_level *level = dr_spots_level_of(finder->level);
    if (status != DIRECTOR_OK)
        dr_draft_fail(&finder->failure, status, "the recording's level cannot be read");
    for (uint32_t i = 0; level && i < level->set.spots.count; i++)
        dr_spot_set_put(&finder->spots, &level->set.spots.items[i].given);
}

/* False once the level has been found, and no more spots can come for it. */
static bool read_record(level_finder *finder, const dr_recording_reader *reader, dr_record record,
                        size_t index) {
    bool is_start = record.type == DR_RECORD_SNAPSHOT;
    dr_arena arena = {&finder->memory};
    if (is_start || record.type == DR_RECORD_LEVEL || record.type == DR_RECORD_LEVEL_KEEPING) {
        const director_value *encoded = &record.fields[is_start ? 2 : 0];
        if (finder->level)
            return false;
        if (encoded->type != DIRECTOR_NIL && finder->passed++ == index)
            take_level(finder, encoded);
        if (finder->level && is_start)
            read_saved_world(finder, &record.fields[3], &arena);
    } else if (finder->level && record.type == DR_RECORD_CHANGE &&
               strcmp(dr_reader_name(reader, record.fields[0].as.integer), "spots") == 0) {
        keep_spots(finder, dr_decode(&arena, record.fields[2].as.string, record.fields[2].count));
    }
    dr_arena_release(&arena);
    return finder->failure.status == DIRECTOR_OK &&
           (!finder->level || dr_spots_level_of(finder->level));
}

static void read_records(level_finder *finder, dr_recording_reader *reader, size_t index) {
    dr_record_group group;
    dr_reader_rewind(reader);
    for (bool goes_on = true; goes_on && dr_reader_take(reader, &group);) {
        bool is_first = group.records->type == DR_RECORD_CONFIG && group.count > 1;
        goes_on = read_record(finder, reader, group.records[is_first], index);
    }
    if (!finder->level && reader->state == DR_BLOCK_DAMAGED)
        dr_draft_fail(&finder->failure, DIRECTOR_BAD_DATA, "the recording is damaged");
    if (!finder->level && reader->blocks == 0 && !finder->memory.failed)
        dr_draft_fail(&finder->failure, DIRECTOR_BAD_DATA, "the recording is cut short");
}

static void find_recorded_level(level_finder *finder, dr_stream stream, size_t index) {
    dr_recording_reader *reader = dr_allocate(&finder->memory, sizeof *reader);
    if (!reader)
        return;
    dr_reader_open(reader, &finder->memory, stream);
    dr_bytes header = dr_stream_view(&reader->stream, 0, DR_RECORDING_HEADER);
    if (!finder->memory.failed &&
        !dr_recording_open(header, finder->failure.message, sizeof finder->failure.message))
        finder->failure.status = DIRECTOR_BAD_DATA;
    else if (!finder->memory.failed)
        read_records(finder, reader, index);
    dr_reader_close(reader);
    dr_free(&finder->memory, reader, sizeof *reader);
}

/* A level cannot hold an edge to a spot that never came. */
static void add_found_spot(level_finder *finder, dr_draft *draft, director_spot spot) {
    director_spot_id neighbours[DR_MAX_NEIGHBOURS];
    uint32_t count = 0;
    for (uint32_t i = 0; i < spot.neighbour_count; i++)
        if (dr_spot_set_find(&finder->spots, spot.neighbours[i]) != DR_NO_SPOT)
            neighbours[count++] = spot.neighbours[i];
    spot.neighbours = neighbours;
    spot.neighbour_count = count;
    dr_spots_draft_add(draft, &spot);
}

static void add_streamed_spots(level_finder *finder) {
    director_level *old = finder->level;
    director_spot_space settings = dr_spots_level_of(old)->settings;
    dr_draft *draft = &finder->failure;
    if (settings.walks == DIRECTOR_WALKS_GIVEN)
        settings.walks = DIRECTOR_WALKS_STRAIGHT;
    dr_spots_draft_begin(draft, &settings);
    for (uint32_t i = 0; i < finder->spots.spots.count; i++)
        add_found_spot(finder, draft, finder->spots.spots.items[i].given);
    for (uint32_t i = 0; i < old->markers.count; i++)
        dr_draft_add_marker(draft, &old->markers.items[i]);
    for (uint32_t i = 0; i < old->zones.count; i++)
        dr_draft_add_zone(draft, &old->zones.items[i].shape);
    finder->level = dr_draft_finish(draft);
    dr_level_release(old);
}

static director_status hand_over_level(level_finder *finder, director_level **level, char *message,
                                       size_t capacity) {
    dr_draft *failure = &finder->failure;
    if (finder->memory.failed)
        dr_draft_fail(failure, DIRECTOR_OUT_OF_MEMORY, "out of memory");
    if (!finder->level && finder->passed == 0)
        dr_draft_fail(failure, DIRECTOR_NOT_FOUND, "it was recorded with no level");
    if (!finder->level)
        dr_draft_fail(failure, DIRECTOR_NOT_FOUND, "the recording has only %zu level%s",
                      finder->passed, finder->passed == 1 ? "" : "s");
    if (failure->status == DIRECTOR_OK && dr_spots_level_of(finder->level))
        add_streamed_spots(finder);
    dr_spot_set_clear(&finder->spots);
    if (failure->status != DIRECTOR_OK)
        dr_level_release(finder->level);
    if (level)
        *level = failure->status == DIRECTOR_OK ? finder->level : NULL;
    dr_format(message, capacity, "%s", failure->message);
    return failure->status;
}

director_status director_level_from_recording(const void *bytes, size_t length, size_t index,
                                              const director_allocator *allocator,
                                              director_level **level, char *message,
                                              size_t capacity) {
    level_finder finder = {dr_memory_from(allocator), .spots = {&finder.memory, {1}}};
    if (!bytes || !level)
        dr_draft_fail(&finder.failure, DIRECTOR_INVALID_ARGUMENT, "`bytes` or `level` is null");
    else
        find_recorded_level(&finder, dr_stream_of(&(dr_bytes){bytes, length}), index);
    return hand_over_level(&finder, level, message, capacity);
}

director_status director_level_from_recording_file(const char *path, size_t index,
                                                   const director_allocator *allocator,
                                                   director_level **level, char *message,
                                                   size_t capacity) {
    level_finder finder = {dr_memory_from(allocator), .spots = {&finder.memory, {1}}};
    dr_draft *failure = &finder.failure;
    FILE *file = NULL;
    uint64_t size = 0;
    if (!path || !level)
        dr_draft_fail(failure, DIRECTOR_INVALID_ARGUMENT, "`path` or `level` is null");
    else if ((file = dr_open_file(path, "rb")) != NULL && dr_measure_file(file, &size))
        find_recorded_level(&finder, (dr_stream){dr_read_file_at, file, size}, index);
    else
        failure->status = dr_file_failure(path, failure->message, sizeof failure->message);
    if (file)
        (void)fclose(file);
    return hand_over_level(&finder, level, message, capacity);
}
