#include "core/space/draft.h"

#include "core/base/random.h"
#include "core/space/level_index.h"

#include <assert.h>
#include <string.h>

void dr_draft_fail(dr_draft *draft, director_status status, const char *format, ...) {
    if (draft->status != DIRECTOR_OK)
        return;
    draft->status = status;
    va_list arguments;
    va_start(arguments, format);
    dr_format_list(draft->message, sizeof draft->message, format, arguments);
    va_end(arguments);
}

bool dr_draft_is_sound(dr_draft *draft) {
    if (draft->level && draft->level->memory.failed)
        dr_draft_fail(draft, DIRECTOR_OUT_OF_MEMORY, "out of memory for the level");
    return draft->status == DIRECTOR_OK;
}

bool dr_draft_begin(dr_draft *draft, const dr_level_type *type,
                    const director_allocator *allocator) {
    assert(!draft->level && type->size >= sizeof(director_level));
    if (draft->status != DIRECTOR_OK)
        return false;
    dr_memory memory = dr_memory_from(allocator);
    director_level *level = draft->level = dr_allocate(&memory, type->size);
    if (!level) {
        dr_draft_fail(draft, DIRECTOR_OUT_OF_MEMORY, "out of memory for the level");
        return false;
    }
    level->type = type;
    level->references = 1;
    level->memory = memory;
    level->arena.memory = &level->memory;
    level->floors = 1;
    return true;
}

/* What markers and zones have in common. Replaces each with the level's own copy. */
static bool adopt_labels(dr_draft *draft, const char *what, const char **tag, const char **name,
                         director_value *properties) {
    const char *fault = dr_value_fault(properties);
    if (!fault && properties->type != DIRECTOR_NIL && properties->type != DIRECTOR_TABLE)
        fault = "is not a table";
    if (!*tag)
        dr_draft_fail(draft, DIRECTOR_INVALID_ARGUMENT, "a %s needs a tag", what);
    else if (fault)
        dr_draft_fail(draft, DIRECTOR_INVALID_ARGUMENT, "%s \"%s\": `properties` %s", what, *tag,
                      fault);
    if (!*tag || !dr_draft_is_sound(draft))
        return false;
    dr_arena *arena = &draft->level->arena;
    director_value theirs = *properties;
    *tag = dr_arena_copy(arena, *tag, strlen(*tag));
    *name = *name && **name ? dr_arena_copy(arena, *name, strlen(*name)) : "";
    dr_copy_value(arena, &theirs, properties);
    return dr_draft_is_sound(draft);
}

bool dr_draft_has_room(dr_draft *draft, uint32_t count, int limit, const char *what) {
    if (count >= (uint32_t)limit)
        dr_draft_fail(draft, DIRECTOR_OVER_LIMIT, "the level has more than %d %s", limit, what);
    return dr_draft_is_sound(draft);
}

void dr_draft_add_marker(dr_draft *draft, const director_marker *marker) {
    director_level *level = draft->level;
    director_marker copy = *marker;
    if (!dr_draft_is_sound(draft) ||
        !dr_draft_has_room(draft, level->markers.count, DR_MAX_MARKERS, "markers") ||
        !adopt_labels(draft, "marker", &copy.tag, &copy.name, &copy.properties))
        return;
    if (!dr_point_is_valid(dr_marker_position(&copy)))
        dr_draft_fail(draft, DIRECTOR_INVALID_ARGUMENT,
                      "marker \"%s\": its position must be within 1e9 of zero", copy.tag);
    copy.size = sizeof copy;
    director_marker *added = DR_PUSH(&level->memory, level->markers);
    if (dr_draft_is_sound(draft))
        *added = copy;
}

static void check_outline(dr_draft *draft, const director_zone *zone) {
    if (!zone->points || zone->point_count < 3)
        dr_draft_fail(draft, DIRECTOR_INVALID_ARGUMENT, "zone \"%s\" needs 3 or more points",
                      zone->tag);
    else if (zone->point_count > DR_MAX_ZONE_POINTS)
        dr_draft_fail(draft, DIRECTOR_OVER_LIMIT, "zone \"%s\" has more than %d points", zone->tag,
                      DR_MAX_ZONE_POINTS);
    else if (!(zone->low_z <= zone->high_z))
        dr_draft_fail(draft, DIRECTOR_INVALID_ARGUMENT, "zone \"%s\": low_z must be at most high_z",
                      zone->tag);
    else if (zone->floor >= (uint32_t)draft->level->floors)
        dr_draft_fail(draft, DIRECTOR_INVALID_ARGUMENT,
                      "zone \"%s\" is on floor %u, but the top floor is %d", zone->tag, zone->floor,
                      draft->level->floors - 1);
    for (uint32_t i = 0; zone->points && dr_draft_is_sound(draft) && i < 2 * zone->point_count; i++)
        if (!(fabs(zone->points[i]) <= DR_MAX_COORDINATE))
            dr_draft_fail(draft, DIRECTOR_INVALID_ARGUMENT,
                          "zone \"%s\": its points must be within 1e9 of zero", zone->tag);
}

static dr_bounds bounds_of(const director_level *level, const director_zone *zone) {
    dr_bounds bounds = DR_NO_BOUNDS;
    int32_t floor = (int32_t)zone->floor;
    for (size_t i = 0; i < zone->point_count; i++) {
        double x = zone->points[2 * i], y = zone->points[2 * i + 1];
        bounds = dr_bounds_join(bounds, (dr_bounds){x, y, x, y, floor, floor});
    }
    return level->type->snap(level, bounds);
}

void dr_draft_add_zone(dr_draft *draft, const director_zone *zone) {
    director_level *level = draft->level;
    director_zone copy = *zone;
    if (!dr_draft_is_sound(draft) ||
        !dr_draft_has_room(draft, level->zones.count, DR_MAX_ZONES, "zones") ||
        !adopt_labels(draft, "zone", &copy.tag, &copy.name, &copy.properties))
        return;
    check_outline(draft, &copy);
    if (!dr_draft_is_sound(draft))
        return;
    size_t bytes = 2 * sizeof(double) * copy.point_count;
    double *points = dr_arena_allocate(&level->arena, bytes);
    dr_zone *added = DR_PUSH(&level->memory, level->zones);
    if (!dr_draft_is_sound(draft))
        return;
    copy.size = sizeof copy;
    copy.points = memcpy(points, zone->points, bytes);
    *added = (dr_zone){copy, bounds_of(level, &copy), director_field(&copy.properties, "forbid"),
                       director_field(&copy.properties, "favour")};
    level->has_zone_rules |= added->forbid || added->favour;
    level->has_favoured_zones |= added->favour != NULL;
}

void dr_draft_copy_landmarks(dr_draft *draft, const director_level *from) {
    for (uint32_t i = 0; i < from->markers.count; i++)
        dr_draft_add_marker(draft, &from->markers.items[i]);
    for (uint32_t i = 0; i < from->zones.count; i++)
        dr_draft_add_zone(draft, &from->zones.items[i].shape);
}

static void take_hash(director_level *level) {
    dr_buffer bytes = {.memory = &level->memory};
    dr_level_write(level, &bytes, NULL);
    level->hash = dr_hash(0, dr_buffer_text(&bytes), bytes.length) | 1;
    dr_buffer_release(&bytes);
}

static void note_exit_markers(director_level *level) {
    for (uint32_t i = 0; i < level->markers.count; i++)
        level->has_exit_marker |= strcmp(level->markers.items[i].tag, "exit") == 0;
}

director_level *dr_draft_finish(dr_draft *draft) {
    if (dr_draft_is_sound(draft))
        note_exit_markers(draft->level);
    if (dr_draft_is_sound(draft))
        dr_index_level(draft->level);
    if (dr_draft_is_sound(draft))
        draft->level->type->derive(draft->level, draft->earlier);
    if (dr_draft_is_sound(draft) && !draft->level->hash)
        take_hash(draft->level);
    director_level *level = dr_draft_is_sound(draft) ? draft->level : NULL;
    if (!level)
        dr_level_release(draft->level);
    draft->level = NULL;
    return level;
}
