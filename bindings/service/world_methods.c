/* The methods by which a game streams its world: spots, rectangles of cells, and new levels. */
#include "bindings/levels/json_level.h"
#include "bindings/levels/json_spots.h"
#include "bindings/service/late_result.h"
#include "bindings/service/level_job.h"
#include "bindings/service/signature.h"

#include <float.h>

static dr_schema_reader reader_for(director_call *call) {
    return (dr_schema_reader){call->scratch, .json = true};
}

static director_status refuse_params(director_call *call, const dr_schema_reader *reader) {
    return dr_service_fail(call->service, DIRECTOR_INVALID_ARGUMENT, "%s", reader->message);
}

static int64_t *read_listed_ids(dr_schema_reader *reader, const director_value *table,
                                const char *key, uint32_t *count) {
    size_t mark = dr_schema_enter(reader, key, 0);
    int64_t *ids = dr_json_read_ids(reader, director_field(table, key), count);
    dr_schema_leave(reader, mark);
    return ids;
}

/* ---- Spots ---- */

static director_spot *read_listed_spots(dr_schema_reader *reader, const director_value *list,
                                        uint32_t *count) {
    *count = (uint32_t)director_item_count(list);
    director_spot *spots = *count ? dr_schema_allocate(reader, count, sizeof *spots) : NULL;
    size_t outer = dr_schema_enter(reader, "set", 0);
    for (uint32_t i = 0; i < *count; i++) {
        size_t mark = dr_schema_enter(reader, NULL, i);
        dr_drop_null_fields(director_item(list, i));
        spots[i] = dr_json_read_spot(reader, director_item(list, i));
        dr_schema_leave(reader, mark);
    }
    dr_schema_leave(reader, outer);
    return spots;
}

/* All of the request or none of it. Of the three calls, only the last can be refused for its
 * contents. */
static director_status change_spots(void *user, director_call *call) {
    (void)user;
    dr_schema_reader reader = reader_for(call);
    uint32_t count, removed_count;
    const director_spot *spots =
        read_listed_spots(&reader, director_call_param(call, "set"), &count);
    const int64_t *removed = read_listed_ids(&reader, call->params, "remove", &removed_count);
    if (reader.failed)
        return refuse_params(call, &reader);
    director_status status = director_rehearse(call->match, true);
    if (status == DIRECTOR_OK)
        status = director_set_spots(call->match, spots, count);
    (void)director_rehearse(call->match, false);
    if (status == DIRECTOR_OK && director_as_boolean(director_call_param(call, "clear"), false))
        status = director_clear_spots(call->match);
    if (status == DIRECTOR_OK && removed_count)
        status = director_remove_spots(call->match, removed, removed_count);
    if (status == DIRECTOR_OK && count)
        status = director_set_spots(call->match, spots, count);
    return dr_served_check(call->served, status);
}

static double read_listed_number(dr_schema_reader *reader, const director_value *list, size_t index,
                                 double most) {
    double number = 0;
    size_t mark = dr_schema_enter(reader, NULL, index);
    dr_schema_read(reader, director_item(list, index),
                   &(dr_option){.type = DR_AS_NUMBER, DR_BETWEEN(-most, most)}, &number);
    dr_schema_leave(reader, mark);
    return number;
}

static director_status give_walks(void *user, director_call *call) {
    (void)user;
    dr_schema_reader reader = reader_for(call);
    const director_value *given = director_call_param(call, "walks");
    uint32_t count;
    const int64_t *ids = read_listed_ids(&reader, call->params, "spots", &count);
    dr_schema_enter(&reader, "walks", 0);
    if (director_item_count(given) != count)
        dr_schema_fail(&reader, "expected one for each of the %u spots", (unsigned)count);
    double *walks = count ? dr_schema_allocate(&reader, &count, sizeof *walks) : NULL;
    for (uint32_t i = 0; !reader.failed && i < count; i++)
        walks[i] = director_item(given, i)->type == DIRECTOR_NIL
                       ? -1
                       : read_listed_number(&reader, given, i, DBL_MAX);
    if (reader.failed)
        return refuse_params(call, &reader);
    director_player_id player = director_as_integer(director_call_param(call, "player"), 0);
    return dr_served_check(call->served,
                           director_set_walks(call->match, player, ids, walks, count));
}

/* ---- Cells ---- */

/* Held to where the library's own checks refuse it. */
static int32_t cells_param(director_call *call, const char *name) {
    int64_t cells = director_as_integer(director_call_param(call, name), 0);
    return cells > INT32_MAX ? INT32_MAX : cells < -INT32_MAX ? -INT32_MAX : (int32_t)cells;
}

/* Room for a patch's cells if `rows` is a rectangle of items of that type; NULL otherwise. */
static void *allocate_rectangle(dr_schema_reader *reader, const director_value *rows,
                                director_type type, const director_patch *patch, size_t size) {
    bool fits = rows->count == patch->height && patch->width > 0;
    for (uint32_t y = 0; fits && y < rows->count; y++)
        fits = rows->as.items[y].type == type && rows->as.items[y].count == patch->width;
    if (!fits)
        dr_schema_fail(reader, "expected a rectangle: %u %s of the same length",
                       (unsigned)patch->height, type == DIRECTOR_STRING ? "strings" : "lists");
    uint32_t count = patch->width * patch->height;
    return fits ? dr_schema_allocate(reader, &count, size) : NULL;
}

static void read_patch_rows(dr_schema_reader *reader, const director_value *rows,
                            director_patch *patch) {
    size_t mark = dr_schema_enter(reader, "rows", 0);
    uint8_t *cells = allocate_rectangle(reader, rows, DIRECTOR_STRING, patch, 1);
    for (uint32_t i = 0; cells && i < patch->width * patch->height; i++) {
        uint32_t x = i % patch->width, y = i / patch->width;
        int flags = dr_json_cell_flags(rows->as.items[y].as.string[x]);
        if (flags < 0)
            dr_schema_fail(reader, "row %u, column %u is not a cell", (unsigned)y, (unsigned)x);
        cells[i] = (uint8_t)flags;
    }
    patch->cells = cells;
    dr_schema_leave(reader, mark);
}

static void read_patch_heights(dr_schema_reader *reader, const director_value *rows,
                               director_patch *patch) {
    dr_schema_enter(reader, "heights", 0);
    float *heights = allocate_rectangle(reader, rows, DIRECTOR_LIST, patch, sizeof *heights);
    patch->heights = heights;
    for (uint32_t y = 0; heights && y < patch->height; y++) {
        size_t mark = dr_schema_enter(reader, NULL, y);
        for (uint32_t x = 0; x < patch->width; x++)
            *heights++ = (float)read_listed_number(reader, &rows->as.items[y], x, DR_LARGE);
        dr_schema_leave(reader, mark);
    }
}

static director_status replace_cells(void *user, director_call *call) {
    (void)user;
    dr_schema_reader reader = reader_for(call);
    const director_value *rows = director_call_param(call, "rows");
    const director_value *heights = director_call_param(call, "heights");
    const director_value *shape = rows ? rows : heights;
    if (director_item_count(shape) == 0)
        return director_call_fail(call, DIRECTOR_INVALID_ARGUMENT, "give rows, heights or both");
    director_patch patch = {sizeof patch,
                            cells_param(call, "x"),
                            cells_param(call, "y"),
                            cells_param(call, "floor"),
                            shape->as.items[0].count,
                            shape->count};
    if (rows)
        read_patch_rows(&reader, rows, &patch);
    if (heights)
        read_patch_heights(&reader, heights, &patch);
    return reader.failed ? refuse_params(call, &reader)
                         : dr_served_check(call->served, director_set_cells(call->match, &patch));
}

static director_status shift_grid(void *user, director_call *call) {
    (void)user;
    return dr_served_check(call->served, director_move_grid(call->match, cells_param(call, "x"),
                                                            cells_param(call, "y")));
}

static director_status compute_flow(void *user, director_call *call) {
    (void)user;
    return dr_served_check(call->served, director_recompute_flow(call->match));
}

/* ---- A new level ---- */

/* The level comes in the request, so that this method opens no file. */
static director_status enter_level(void *user, director_call *call) {
    (void)user;
    dr_schema_reader reader = reader_for(call);
    uint32_t count;
    const int64_t *kept = read_listed_ids(&reader, call->params, "keep", &count);
    if (reader.failed)
        return refuse_params(call, &reader);
    const director_value *given = director_call_param(call, "level");
    dr_level_job *read = (dr_level_job *)call->job;
    if (!read && given && given->type != DIRECTOR_NIL) {
        read = dr_level_job_for_value(call->service, given, dr_call_may_put_off(call));
        return dr_call_wait(call, read ? &read->job : NULL);
    }
    director_status status = read ? dr_level_job_report(call->service, read) : DIRECTOR_OK;
    if (status != DIRECTOR_OK)
        return status;
    return dr_served_check(call->served,
                           director_set_level_keeping(call->match, read ? read->level : NULL,
                                                      (const director_agent_id *)kept, count));
}

const dr_method dr_world_methods[] = {
    {"spots", "set?:list remove?:list clear?:boolean", change_spots, DR_OPENED_MATCH},
    {"walks", "player:integer spots:list walks:list", give_walks, DR_OPENED_MATCH},
    {"set_cells", "x:integer y:integer floor?:integer rows?:list heights?:list", replace_cells,
     DR_OPENED_MATCH},
    {"move_grid", "x:integer y:integer", shift_grid, DR_OPENED_MATCH},
    {"recompute_flow", "", compute_flow, DR_OPENED_MATCH},
    {"set_level", "level:any keep?:list", enter_level, DR_OPENED_MATCH},
    {0},
};
