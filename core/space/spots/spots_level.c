/* Building a level of spots, and its encoded form. Field names are in users' recordings: never
 * rename one. */
#include "core/space/spots/spots_level.h"

#include "core/space/level_codec.h"

#include <inttypes.h>

enum { SPACINGS_PER_SQUARE = 4 };

static dr_bounds keep_bounds(const director_level *level, dr_bounds bounds) {
    (void)level;
    return bounds;
}

static void derive_spots(director_level *base, const director_level *earlier) {
    (void)earlier;
    const dr_spots_level *level = dr_spots_level_of(base);
    dr_spot_set_find_neighbours(&level->set);
    base->flow_length = level->settings.length;
    for (uint32_t i = 0; level->settings.length == 0 && i < level->set.spots.count; i++)
        base->flow_length = fmax(base->flow_length, level->set.spots.items[i].given.flow);
    base->has_start = base->has_exit = base->flow_length > 0;
}

static void write_spots_level(const director_level *base, dr_buffer *out) {
    const dr_spots_level *level = dr_spots_level_of(base);
    dr_put_string(out, "space", "spots");
    dr_put_number(out, "spacing", level->settings.spacing);
    dr_put_number(out, "length", level->settings.length);
    dr_put_integer(out, "walks", level->settings.walks);
    dr_spots_write(out, "spots", &level->set);
    dr_level_write_landmarks(base, out);
}

static void release_spots_level(director_level *base) {
    dr_spot_set_clear(&((dr_spots_level *)base)->set);
}

const dr_level_type dr_spots_level_type = {.size = sizeof(dr_spots_level),
                                           .snap = keep_bounds,
                                           .derive = derive_spots,
                                           .write = write_spots_level,
                                           .release = release_spots_level,
                                           .open = dr_spots_open};

bool dr_spots_draft_begin(dr_draft *draft, const director_spot_space *settings) {
    *draft = (dr_draft){0};
    if (!(settings->spacing >= 1e-6 && settings->spacing <= 1e7))
        dr_draft_fail(draft, DIRECTOR_INVALID_ARGUMENT, "spacing must be from 1e-6 to 1e7");
    if (!(settings->length >= 0 && settings->length <= DR_MAX_COORDINATE))
        dr_draft_fail(draft, DIRECTOR_INVALID_ARGUMENT, "length must be from 0 to 1e9");
    if ((unsigned)settings->walks > DIRECTOR_WALKS_GIVEN)
        dr_draft_fail(draft, DIRECTOR_INVALID_ARGUMENT, "walks must be a DIRECTOR_WALKS_ value");
    if (!dr_draft_begin(draft, &dr_spots_level_type, &settings->allocator))
        return false;
    dr_spots_level *level = (dr_spots_level *)draft->level;
    level->settings = *settings;
    level->settings.size = sizeof level->settings;
    level->set = (dr_spot_set){&level->base.memory, {SPACINGS_PER_SQUARE * settings->spacing}};
    return true;
}

void dr_spots_draft_add(dr_draft *draft, const director_spot *spot) {
    if (!dr_draft_is_sound(draft) || !dr_spot_check(draft, spot))
        return;
    dr_spot_set *set = &((dr_spots_level *)draft->level)->set;
    if (dr_spot_set_find(set, spot->id) != DR_NO_SPOT)
        dr_draft_fail(draft, DIRECTOR_INVALID_ARGUMENT, "two spots have the id %" PRId64, spot->id);
    else if (dr_draft_has_room(draft, set->spots.count, DR_MAX_SPOTS, "spots") &&
             !dr_spot_set_put(set, spot))
        dr_draft_is_sound(draft);
}

void dr_spots_draft_check_edges(dr_draft *draft) {
    const dr_spots_level *level = dr_spots_level_of(draft->level);
    for (uint32_t i = 0; level && i < level->set.spots.count; i++) {
        const director_spot *spot = &level->set.spots.items[i].given;
        for (uint32_t j = 0; j < spot->neighbour_count; j++)
            if (dr_spot_set_neighbour(&level->set, spot, j) == DR_NO_SPOT)
                dr_draft_fail(draft, DIRECTOR_INVALID_ARGUMENT,
                              "spot %" PRId64 ": its neighbour %" PRId64 " is not in the level",
                              spot->id, spot->neighbours[j]);
    }
}

static void read_level_spot(dr_draft *draft, const director_value *list) {
    dr_decoded_spot read;
    if (dr_spot_read(draft, list, &read))
        dr_spots_draft_add(draft, &read.spot);
}

director_level *dr_spots_read(dr_draft *draft, const director_value *table,
                              const director_allocator *allocator) {
    director_spot_space settings = {
        .spacing = dr_level_read_number(director_field(table, "spacing")),
        .length = dr_level_read_number(director_field(table, "length")),
        .walks = (director_walks)dr_level_read_whole(director_field(table, "walks")),
        .allocator = dr_memory_from(allocator).allocator};
    dr_spots_draft_begin(draft, &settings);
    dr_level_read_each(draft, director_field(table, "spots"), read_level_spot);
    dr_level_read_landmarks(draft, table);
    return dr_draft_finish(draft);
}
