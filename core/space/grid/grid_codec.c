/* A grid level as plain values. Field names are in users' recordings: never rename one.
 *
 * Cells are a string of runs. A run's first byte has the flags in its low half and the length less
 * one in its high half; a high half of 15 means that a second byte adds to the length. The flags
 * from 16 up are in a second such string. Heights are little-endian floats. What a level does not
 * use is left out, so that its hash stays the same from one release to the next. */
#include "core/space/grid/grid_level.h"
#include "core/space/level_codec.h"

#include <string.h>

enum { LONG_RUN = 16, LONGEST_RUN = LONG_RUN + 255, RUN_BITS = 4, RUN_FLAGS = 15 };

static void write_cells(const dr_grid_level *level, dr_buffer *out, const char *key, int shift) {
    dr_buffer runs = {.memory = out->memory};
    const uint8_t *at = level->cells, *end = at + dr_grid_count(&level->grid);
    while (at < end) {
        int length = 1, flags = *at >> shift & RUN_FLAGS;
        while (length < LONGEST_RUN && length < end - at &&
               (at[length] >> shift & RUN_FLAGS) == flags)
            length++;
        bool is_long = length >= LONG_RUN;
        uint8_t run[2] = {(uint8_t)(flags | ((is_long ? LONG_RUN : length) - 1) << 4),
                          (uint8_t)(length - LONG_RUN)};
        dr_buffer_append(&runs, run, is_long ? 2 : 1);
        at += length;
    }
    dr_put_bytes(out, key, dr_buffer_text(&runs), runs.length);
    out->failed |= runs.failed;
    dr_buffer_release(&runs);
}

static void write_cell(dr_buffer *out, const char *key, uint32_t x, uint32_t y, uint32_t floor) {
    dr_begin_list(out, key);
    dr_put_integer(out, NULL, x);
    dr_put_integer(out, NULL, y);
    dr_put_integer(out, NULL, floor);
    dr_end(out);
}

static void write_links(const dr_grid_level *level, dr_buffer *out) {
    dr_begin_list(out, "links");
    for (uint32_t i = 0; i < level->links.count; i++) {
        const director_link *link = &level->links.items[i];
        dr_begin_table(out, NULL);
        write_cell(out, "from", link->from_x, link->from_y, link->from_floor);
        write_cell(out, "to", link->to_x, link->to_y, link->to_floor);
        dr_put_number(out, "length", link->length);
        if (*link->name)
            dr_put_bytes(out, "name", link->name, strlen(link->name));
        if (link->users)
            dr_put_integer(out, "users", link->users);
        if (link->one_way)
            dr_put_boolean(out, "one_way", true);
        if (link->closed)
            dr_put_boolean(out, "closed", true);
        dr_end(out);
    }
    dr_end(out);
}

/* With negative `flags_used` it leaves out the cells and their heights. */
static void write_grid_level(const dr_grid_level *level, int flags_used, dr_buffer *out) {
    const dr_grid *grid = &level->grid;
    dr_put_integer(out, "width", grid->width);
    dr_put_integer(out, "height", grid->height);
    dr_put_integer(out, "floors", grid->floors);
    dr_put_number(out, "cell_size", grid->cell_size);
    dr_put_number(out, "floor_height", grid->floor_height);
    dr_put_numbers(out, "origin", (const double[]){grid->origin.x, grid->origin.y, grid->origin.z},
                   3);
    if (flags_used >= 0)
        write_cells(level, out, "cells", 0);
    if (flags_used > RUN_FLAGS)
        write_cells(level, out, "more_cells", RUN_BITS);
    if (level->heights && flags_used >= 0)
        dr_put_floats(out, "heights", level->heights, level->base.location_count);
    if (level->heights) {
        dr_put_number(out, "player_climb", level->player.climb);
        dr_put_number(out, "player_drop", level->player.drop);
    }
    dr_level_write_landmarks(&level->base, out);
    write_links(level, out);
}

void dr_grid_write(const director_level *base, dr_buffer *out) {
    const dr_grid_level *level = dr_grid_level_of(base);
    write_grid_level(level, level->flags_used, out);
}

static uint64_t hash_as_written(const dr_grid_level *level, int flags_used, dr_memory *memory) {
    dr_buffer bytes = {memory};
    dr_begin_table(&bytes, NULL);
    write_grid_level(level, flags_used, &bytes);
    dr_end(&bytes);
    uint64_t hash = dr_hash(0, dr_buffer_text(&bytes), bytes.length) | 1;
    dr_buffer_release(&bytes);
    return hash;
}

uint64_t dr_grid_outline_hash(const dr_grid_level *level, dr_memory *memory) {
    return hash_as_written(level, -1, memory);
}

uint64_t dr_grid_dry_hash(const director_level *base, dr_memory *memory) {
    const dr_grid_level *level = dr_grid_level_of(base);
    return level ? hash_as_written(level, level->flags_used & ~DIRECTOR_CELL_WATER, memory) : 0;
}

/* How many cells the runs make. Their flags are shifted and added to `cells` unless that is NULL.
 */
static uint64_t expand_runs(const director_value *runs, uint8_t *cells, int shift) {
    if (!runs || runs->type != DIRECTOR_STRING)
        return 0;
    const uint8_t *bytes = (const uint8_t *)runs->as.string;
    uint64_t total = 0;
    for (uint32_t i = 0; i < runs->count; i++) {
        uint8_t flags = (uint8_t)((bytes[i] & RUN_FLAGS) << shift) & DR_CELL_FLAGS;
        size_t length = (size_t)(bytes[i] >> 4) + 1;
        if (length == LONG_RUN && ++i == runs->count)
            return 0;
        if (length == LONG_RUN)
            length += bytes[i];
        for (size_t j = 0; cells && flags && j < length; j++)
            cells[total + j] |= flags;
        total += length;
    }
    return total;
}

static void read_heights(dr_draft *draft, const director_value *table) {
    const director_value *bytes = director_field(table, "heights");
    if (!bytes || !dr_draft_is_sound(draft))
        return;
    if (bytes->type != DIRECTOR_STRING ||
        bytes->count != draft->level->location_count * sizeof(float))
        dr_draft_fail(draft, DIRECTOR_BAD_DATA, "the level's heights do not fill its grid");
    float *heights = dr_grid_draft_add_heights(draft);
    for (size_t i = 0; heights && i < draft->level->location_count; i++)
        heights[i] = dr_float_at((const uint8_t *)bytes->as.string, i);
    dr_grid_draft_check_heights(draft);
    dr_grid_draft_set_player(draft, director_as_number(director_field(table, "player_climb"), -1),
                             director_as_number(director_field(table, "player_drop"), -1));
}

static void read_link(dr_draft *draft, const director_value *table) {
    uint32_t from[3], to[3];
    for (size_t i = 0; i < 3; i++) {
        from[i] = (uint32_t)dr_level_read_whole(director_item(director_field(table, "from"), i));
        to[i] = (uint32_t)dr_level_read_whole(director_item(director_field(table, "to"), i));
    }
    double length = dr_level_read_number(director_field(table, "length"));
    director_link link = {sizeof link, from[0], from[1], from[2], to[0], to[1], to[2], length};
    link.name = director_as_string(director_field(table, "name"), "");
    link.users = (uint32_t)director_as_integer(director_field(table, "users"), 0);
    link.one_way = director_as_boolean(director_field(table, "one_way"), false);
    link.closed = director_as_boolean(director_field(table, "closed"), false);
    dr_grid_draft_add_link(draft, &link);
}

director_level *dr_grid_read(dr_draft *draft, const director_value *table,
                             const director_allocator *allocator) {
    dr_grid grid = {dr_level_read_whole(director_field(table, "width")),
                    dr_level_read_whole(director_field(table, "height")),
                    dr_level_read_whole(director_field(table, "floors")),
                    dr_level_read_number(director_field(table, "cell_size")),
                    dr_level_read_number(director_field(table, "floor_height")),
                    dr_level_read_point(director_field(table, "origin"))};
    const director_value *runs = director_field(table, "cells");
    const director_value *more = director_field(table, "more_cells");
    uint64_t count = expand_runs(runs, NULL, 0);
    *draft = (dr_draft){0};
    if ((double)count != (double)grid.width * grid.height * grid.floors ||
        (more && expand_runs(more, NULL, 0) != count))
        dr_draft_fail(draft, DIRECTOR_BAD_DATA, "the level's cells do not fill its grid");
    if (dr_draft_is_sound(draft) && dr_grid_draft_begin(draft, &grid, allocator)) {
        expand_runs(runs, dr_grid_draft_level(draft)->cells, 0);
        expand_runs(more, dr_grid_draft_level(draft)->cells, RUN_BITS);
    }
    read_heights(draft, table);
    dr_level_read_landmarks(draft, table);
    dr_level_read_each(draft, director_field(table, "links"), read_link);
    if (draft->status == DIRECTOR_INVALID_ARGUMENT)
        draft->status = DIRECTOR_BAD_DATA;
    return dr_draft_finish(draft);
}
