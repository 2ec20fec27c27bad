#include "bindings/levels/formats.h"

#include "bindings/levels/fields.h"
#include "bindings/levels/json_level.h"
#include "bindings/levels/mesh/model_file.h"

#include <string.h>

/* Whether the read goes on although `given` has no meaning for this format. */
static bool pass_over(dr_level_reader *reading, const char *kind, const char *given,
                      const char *why) {
    if (!given)
        return true;
    if (!reading->selectors_are_defaults)
        return dr_reading_fail_as(reading, DIRECTOR_NOT_FOUND, "the %s \"%s\" matches nothing: %s",
                                  kind, given, why);
    dr_reading_log(reading, DIRECTOR_LOG_INFO, "the rules' %s \"%s\" is not used: %s", kind, given,
                   why);
    return true;
}

static bool needs_no_name(dr_level_reader *reading) {
    return pass_over(reading, "level name", reading->options.name,
                     "only an LDtk project holds several levels");
}

static bool needs_no_selectors(dr_level_reader *reading) {
    const director_level_options *options = &reading->options;
    const director_selectors lists[] = {options->blocked, options->opaque, options->floor,
                                        options->no_spawn, options->water};
    const char *first = NULL;
    for (size_t i = 0; i < DR_COUNT_OF(lists) && !first; i++)
        first = lists[i].count ? lists[i].items[0] : NULL;
    return pass_over(reading, "selector", first,
                     "this format has no layers, and marks its own cells");
}

static bool needs_no_choices(dr_level_reader *reading) {
    return needs_no_name(reading) && needs_no_selectors(reading);
}

const char *dr_first_mesh_option(const director_level_options *options) {
    const char *names[] = {"navmesh", "up", "flip", "scale", "start", "exit"};
    const bool given[] = {options->navmesh != NULL, options->up != 0,   options->flip,
                          options->scale > 0,       options->has_start, options->has_exit};
    for (size_t i = 0; i < DR_COUNT_OF(names); i++)
        if (given[i])
            return names[i];
    return NULL;
}

static bool needs_no_mesh_options(dr_level_reader *reading) {
    return pass_over(reading, "option", dr_first_mesh_option(&reading->options),
                     "it is for OBJ, glTF and Detour files");
}

static director_level *read_mesh(dr_level_reader *reading, const dr_source *source,
                                 const director_value *root) {
    if (reading->options.cell_size > 0 && !reading->selectors_are_defaults)
        dr_reading_log(reading, DIRECTOR_LOG_WARNING, "it has no cells, so cell_size is not used");
    return needs_no_choices(reading) ? dr_mesh_files_read(reading, source, root) : NULL;
}

director_level *dr_baked_read(dr_level_reader *reading, const void *bytes, size_t length) {
    director_level *level = NULL;
    char cause[256];
    director_status status = director_level_from_bytes(bytes, length, &reading->options.allocator,
                                                       &level, cause, sizeof cause);
    if (status != DIRECTOR_OK)
        dr_reading_fail_as(reading, status, "%s", cause);
    return level;
}

/* A recording's levels are named by their numbers, from 1. */
static director_level *read_recorded(dr_level_reader *reading, const dr_source *source) {
    director_value name = dr_loose_number(director_string(reading->options.name));
    int64_t number = director_as_integer(&name, 0);
    if (number < 1 && !pass_over(reading, "level name", reading->options.name,
                                 "a recording's levels are numbered from 1"))
        return NULL;
    director_level *level = NULL;
    char cause[256];
    size_t index = number < 1 ? 0 : (size_t)(number - 1);
    const director_allocator *allocator = &reading->options.allocator;
    director_status status =
        source->is_streamed ? director_level_from_recording_file(source->path, index, allocator,
                                                                 &level, cause, sizeof cause)
                            : director_level_from_recording(source->text, source->length, index,
                                                            allocator, &level, cause, sizeof cause);
    if (status != DIRECTOR_OK)
        dr_reading_fail_as(reading, status, "%s", cause);
    return level;
}

static director_level *read_text(dr_level_reader *reading, const dr_source *source) {
    director_level *level = NULL;
    director_grid placing = dr_reading_grid(reading, 1);
    if (memchr(source->text, '\0', source->length))
        dr_reading_fail(reading, "not a level: it is a binary file. Export a 3D level, such as an "
                                 "FBX or a Blender file, as glTF or OBJ");
    else if (needs_no_choices(reading))
        reading->status =
            director_level_from_text(reading->place.file, source->text, source->length, &placing,
                                     &level, reading->message, reading->capacity);
    double wanted = reading->options.cell_size;
    if (level && wanted > 0 && director_level_grid(level)->cell_size != wanted)
        dr_reading_log(reading, DIRECTOR_LOG_WARNING, "its own cell_size of %g is used, not %g",
                       director_level_grid(level)->cell_size, wanted);
    return level;
}

static void refuse_document(dr_level_reader *reading, const director_value *root) {
    if (dr_field_is(root, "type", "template") || dr_field(root, "object"))
        dr_reading_fail(reading, "this is a Tiled template; give the map that uses it");
    else if (dr_field_is(root, "type", "tileset") || dr_field(root, "tilecount"))
        dr_reading_fail(reading, "this is a Tiled tileset; give the map that uses it");
    else if (dr_field_is(root, "type", "world") || dr_field(root, "maps"))
        dr_reading_fail(reading, "this is a Tiled world; give one of its maps");
    else
        dr_reading_fail(reading, "not a level: expected a Tiled map, an LDtk project, or JSON with "
                                 "\"format\": \"director-level\"");
}

static director_level *read_document(dr_level_reader *reading, const director_value *root) {
    if (dr_field_is(root, "format", DR_JSON_LEVEL_FORMAT))
        return needs_no_choices(reading) ? dr_json_level_read(reading, root) : NULL;
    if (dr_field(root, "levels") || dr_field(root, "worlds") || dr_field(root, "layerInstances"))
        return dr_ldtk_read(reading, root);
    if (dr_field_is(root, "type", "map") || dr_field(root, "layers"))
        return needs_no_name(reading) ? dr_tiled_read(reading, root) : NULL;
    refuse_document(reading, root);
    return NULL;
}

/* Releases the source as soon as it can, since a document no longer needs its text. */
static director_level *read_source(dr_level_reader *reading, dr_source *source) {
    bool is_recording = director_looks_like_recording(source->text, source->length);
    bool is_baked = director_looks_like_baked_level(source->text, source->length);
    if (!is_recording && !is_baked && dr_mesh_files_recognise(source))
        return read_mesh(reading, source, NULL);
    bool is_document = dr_source_is_document(source);
    const dr_document *document = is_document ? dr_source_parse(reading, source) : NULL;
    if (document && dr_model_recognise_json(document->root))
        return read_mesh(reading, source, document->root);
    if (!needs_no_mesh_options(reading))
        return NULL;
    if (is_recording)
        return needs_no_selectors(reading) ? read_recorded(reading, source) : NULL;
    if (is_baked)
        return needs_no_choices(reading) ? dr_baked_read(reading, source->text, source->length)
                                         : NULL;
    if (dr_moving_ai_recognise(source))
        return needs_no_choices(reading) ? dr_moving_ai_read(reading, source) : NULL;
    if (!is_document)
        return read_text(reading, source);
    dr_source_release(source);
    return document ? read_document(reading, document->root) : NULL;
}

director_level *dr_formats_read_path(dr_level_reader *reading, const char *path) {
    dr_source source;
    reading->may_use_disk = true;
    reading->place.file = path ? path : reading->options.navmesh;
    if (!path)
        return read_mesh(reading, NULL, NULL);
    director_level *level =
        dr_source_open(reading, &source, path, NULL) ? read_source(reading, &source) : NULL;
    dr_source_release(&source);
    return level;
}

director_status director_level_read(const char *path, const director_level_options *options,
                                    director_level **level, char *message, size_t capacity) {
    dr_level_reader reading;
    if (dr_reading_begin(&reading, options, level, message, capacity) &&
        (path || reading.options.navmesh))
        *level = dr_formats_read_path(&reading, path);
    else
        dr_reading_fail_as(&reading, DIRECTOR_INVALID_ARGUMENT, "`path` is NULL");
    return dr_reading_end(&reading);
}

director_status director_level_read_memory(const char *path, const void *bytes, size_t length,
                                           const director_level_options *options,
                                           director_level **level, char *message, size_t capacity) {
    dr_level_reader reading;
    dr_source source;
    if (dr_reading_begin(&reading, options, level, message, capacity) && path &&
        (bytes || length == 0)) {
        reading.place.file = path;
        if (dr_source_wrap(&reading, &source, path, bytes, length))
            *level = read_source(&reading, &source);
        dr_source_release(&source);
    } else {
        dr_reading_fail_as(&reading, DIRECTOR_INVALID_ARGUMENT, "`path` or `bytes` is NULL");
    }
    return dr_reading_end(&reading);
}
