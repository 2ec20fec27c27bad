/* The method that gives a tool the level to draw. */
#include "bindings/service/base64.h"
#include "bindings/service/methods.h"

enum { MAX_CELLS = 4096 * 4096 };

/* Each describes one part of a level, or gives false past the last. */
typedef bool (*describer)(director_call *call, size_t index, dr_fields *fields);

static bool describe_marker(director_call *call, size_t index, dr_fields *fields) {
    const director_marker *marker = director_level_marker(director_get_level(call->match), index);
    if (!marker)
        return false;
    dr_fields_text(fields, "tag", marker->tag);
    dr_fields_text(fields, "name", marker->name);
    dr_fields_number(fields, "x", marker->x);
    dr_fields_number(fields, "y", marker->y);
    dr_fields_number(fields, "z", marker->z);
    dr_fields_put(fields, "properties", marker->properties);
    return true;
}

static bool describe_zone(director_call *call, size_t index, dr_fields *fields) {
    const director_zone *zone = director_level_zone(director_get_level(call->match), index);
    if (!zone)
        return false;
    uint32_t count = 2 * zone->point_count;
    director_value *points = dr_arena_allocate(call->scratch, count * sizeof *points);
    for (uint32_t i = 0; points && i < count; i++)
        points[i] = director_number(zone->points[i]);
    dr_fields_text(fields, "tag", zone->tag);
    dr_fields_text(fields, "name", zone->name);
    dr_fields_integer(fields, "floor", zone->floor);
    dr_fields_put(fields, "points", director_list(points, points ? count : 0));
    dr_fields_put(fields, "properties", zone->properties);
    return true;
}

static bool describe_link(director_call *call, size_t index, dr_fields *fields) {
    const director_link *link = director_level_link(director_get_level(call->match), index);
    if (!link)
        return false;
    dr_fields_integer(fields, "from_x", link->from_x);
    dr_fields_integer(fields, "from_y", link->from_y);
    dr_fields_integer(fields, "from_floor", link->from_floor);
    dr_fields_integer(fields, "to_x", link->to_x);
    dr_fields_integer(fields, "to_y", link->to_y);
    dr_fields_integer(fields, "to_floor", link->to_floor);
    return true;
}

static director_value list_of(director_call *call, describer describe) {
    uint32_t count = 0;
    dr_fields fields = {0};
    for (; describe(call, count, &fields); fields.count = 0)
        count++;
    director_value *items = dr_arena_allocate(call->scratch, count * sizeof *items);
    for (uint32_t i = 0; items && i < count; i++, fields.count = 0) {
        describe(call, i, &fields);
        items[i] = dr_fields_keep(&fields, call->scratch);
    }
    return director_list(items, items ? count : 0);
}

static void put_grid(dr_fields *fields, const director_grid *grid) {
    dr_fields_integer(fields, "width", grid->width);
    dr_fields_integer(fields, "height", grid->height);
    dr_fields_integer(fields, "floors", grid->floors);
    dr_fields_number(fields, "cell_size", grid->cell_size);
    dr_fields_number(fields, "origin_x", grid->origin_x);
    dr_fields_number(fields, "origin_y", grid->origin_y);
    dr_fields_number(fields, "origin_z", grid->origin_z);
    dr_fields_number(fields, "floor_height", grid->floor_height);
}

typedef struct window {
    int64_t x, y, floor, width, height;
} window;

static int64_t clamped(director_call *call, const char *name, int64_t fallback, int64_t most) {
    int64_t value = director_as_integer(director_call_param(call, name), fallback);
    return value < 0 ? 0 : value > most ? most : value;
}

static window window_of(director_call *call, const director_grid *grid) {
    window part = {clamped(call, "x", 0, grid->width), clamped(call, "y", 0, grid->height),
                   clamped(call, "floor", 0, grid->floors - 1), 0, 0};
    part.width = clamped(call, "width", grid->width, grid->width - part.x);
    part.height = clamped(call, "height", grid->height, grid->height - part.y);
    return part;
}

static director_value cells_of(director_call *call, window part) {
    size_t count = (size_t)(part.width * part.height);
    uint8_t *flags = dr_arena_allocate(call->scratch, count);
    if (!flags)
        return director_nil();
    for (int64_t y = 0; y < part.height; y++)
        for (int64_t x = 0; x < part.width; x++)
            flags[y * part.width + x] = director_get_cell(
                call->match, (int32_t)(part.x + x), (int32_t)(part.y + y), (int32_t)part.floor);
    dr_fields fields = {0};
    dr_fields_integer(&fields, "x", part.x);
    dr_fields_integer(&fields, "y", part.y);
    dr_fields_integer(&fields, "floor", part.floor);
    dr_fields_integer(&fields, "width", part.width);
    dr_fields_integer(&fields, "height", part.height);
    dr_fields_put(&fields, "flags", dr_base64_encode(call->scratch, flags, count));
    return dr_fields_keep(&fields, call->scratch);
}

static director_status describe_level(void *user, director_call *call) {
    (void)user;
    const director_level *level = director_get_level(call->match);
    if (!level)
        return director_call_reply(call, NULL);
    window part = window_of(call, director_level_grid(level));
    if (part.width * part.height > MAX_CELLS)
        return director_call_fail(call, DIRECTOR_OVER_LIMIT,
                                  "ask for at most 4096 by 4096 cells, with x, y, width, height");
    char hash[17];
    dr_format(hash, sizeof hash, "%016llx", (unsigned long long)director_level_hash(level));
    dr_fields result = {0};
    put_grid(&result, director_level_grid(level));
    dr_fields_text(&result, "hash", hash);
    dr_fields_put(&result, "cells", cells_of(call, part));
    dr_fields_put(&result, "markers", list_of(call, describe_marker));
    dr_fields_put(&result, "zones", list_of(call, describe_zone));
    dr_fields_put(&result, "links", list_of(call, describe_link));
    return dr_call_reply_fields(call, &result);
}

const dr_method dr_level_methods[] = {
    {"level", "floor?:integer x?:integer y?:integer width?:integer height?:integer",
     describe_level},
    {0},
};
