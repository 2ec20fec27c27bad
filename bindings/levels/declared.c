/* The level that a rule set names with director.level. */
#include "bindings/levels/disk.h"
#include "bindings/levels/fields.h"
#include "bindings/levels/formats.h"
#include "bindings/levels/path.h"

#include <string.h>

/* Everything is copied, since the host's callbacks may query the match again. */
static const char *declared_copy_of(dr_level_reader *reading, const director_value *string) {
    return dr_reading_format(reading, "%s", director_as_string(string, ""));
}

static void adopt_selectors(dr_level_reader *reading, director_selectors *selectors,
                            const director_value *declared) {
    if (selectors->count > 0 || !declared)
        return;
    bool single = declared->type == DIRECTOR_STRING;
    size_t count = single ? 1 : director_item_count(declared);
    const char **items = DR_READING_NEW(reading, const char *, count);
    if (!items)
        return;
    for (size_t i = 0; i < count; i++)
        items[i] = declared_copy_of(reading, single ? declared : director_item(declared, i));
    *selectors = (director_selectors){items, count};
}

static void adopt_options(dr_level_reader *reading, const director_value *declared) {
    director_level_options *options = &reading->options;
    reading->selectors_are_defaults = !options->blocked.count && !options->opaque.count &&
                                      !options->floor.count && !options->no_spawn.count &&
                                      !options->water.count && !options->name &&
                                      !dr_first_mesh_option(options) && !dr_field(declared, "file");
    adopt_selectors(reading, &options->blocked, dr_field(declared, "blocked"));
    adopt_selectors(reading, &options->opaque, dr_field(declared, "opaque"));
    adopt_selectors(reading, &options->floor, dr_field(declared, "floor"));
    adopt_selectors(reading, &options->no_spawn, dr_field(declared, "no_spawn"));
    adopt_selectors(reading, &options->water, dr_field(declared, "water"));
    if (!options->name && dr_field(declared, "name"))
        options->name = declared_copy_of(reading, dr_field(declared, "name"));
    if (options->cell_size == 0)
        options->cell_size = director_as_number(dr_field(declared, "cell_size"), 0);
}

static const char *declared_path(dr_level_reader *reading, const char *rules_path,
                                 const char *file) {
    size_t length = strlen(rules_path);
    bool is_script = length > 4 && strcmp(rules_path + length - 4, ".lua") == 0 &&
                     (reading->options.read || !dr_disk_is_folder(rules_path));
    bool needs_slash = !is_script && length > 0 && rules_path[length - 1] != '/';
    return dr_path_beside(
        reading, dr_reading_format(reading, "%s%s", rules_path, needs_slash ? "/" : ""), file);
}

/* From {x = 1, y = 2, z = 3} or {1, 2, 3}. */
static void adopt_position(const director_value *declared, bool *given, double at[3]) {
    static const char *const AXES[] = {"x", "y", "z"};
    if (*given || !declared)
        return;
    *given = true;
    for (size_t i = 0; i < 3; i++)
        at[i] = director_as_number(dr_field(declared, AXES[i]),
                                   director_as_number(director_item(declared, i), 0));
}

static void adopt_mesh_options(dr_level_reader *reading, const director_value *declared,
                               const char *own_navmesh) {
    director_level_options *options = &reading->options;
    if (!options->navmesh)
        options->navmesh = own_navmesh;
    if (!options->up)
        options->up = dr_field_text(declared, "up")[0];
    if (options->scale == 0)
        options->scale = director_as_number(dr_field(declared, "scale"), 0);
    options->flip |= director_as_boolean(dr_field(declared, "flip"), false);
    adopt_position(dr_field(declared, "start"), &options->has_start, options->start);
    adopt_position(dr_field(declared, "exit"), &options->has_exit, options->exit);
}

static bool is_same_file(dr_level_reader *reading, const char *first, const char *second) {
    return strcmp(dr_path_tidy(reading, first), dr_path_tidy(reading, second)) == 0 ||
           (!reading->options.read && dr_disk_same_file(first, second));
}

static director_level *read_declared(dr_level_reader *reading, const director_value *declared,
                                     const char *rules_path, const char *path) {
    const char *file = director_as_string(dr_field(declared, "file"), NULL);
    const char *own_path = file ? declared_path(reading, rules_path, file) : NULL;
    const char *navmesh = director_as_string(dr_field(declared, "navmesh"), NULL);
    const char *own_navmesh = navmesh ? declared_path(reading, rules_path, navmesh) : NULL;
    /* What is given is compared with what the rules name: the level's file, or else a navmesh. */
    const char *given = path ? path : reading->options.navmesh;
    const char *own = path || !own_navmesh ? own_path : own_navmesh;
    if (!given || (own ? is_same_file(reading, own, given) : !own_navmesh)) {
        adopt_options(reading, declared);
        adopt_mesh_options(reading, declared, own_navmesh);
        path = path ? path : own_path;
    }
    return path || reading->options.navmesh ? dr_formats_read_path(reading, path) : NULL;
}

director_status director_level_read_as_declared(const director_value *declaration,
                                                const char *rules_path, const char *path,
                                                const director_level_options *options,
                                                director_level **level, char *message,
                                                size_t capacity) {
    dr_level_reader reading;
    if (dr_reading_begin(&reading, options, level, message, capacity) && rules_path)
        *level = read_declared(&reading, declaration, rules_path, path);
    else
        dr_reading_fail_as(&reading, DIRECTOR_INVALID_ARGUMENT, "`rules_path` is NULL");
    return dr_reading_end(&reading);
}

director_status director_level_read_declared(director_match *match, const char *rules_path,
                                             const char *path,
                                             const director_level_options *options,
                                             director_level **level, char *message,
                                             size_t capacity) {
    const director_value *settings = NULL;
    director_status status = director_query(match, "settings", NULL, &settings);
    if (status == DIRECTOR_OK)
        return director_level_read_as_declared(dr_field(dr_field(settings, "level"), "data"),
                                               rules_path, path, options, level, message, capacity);
    dr_level_reader reading;
    if (dr_reading_begin(&reading, options, level, message, capacity))
        dr_reading_fail_as(&reading, status, "%s",
                           match ? director_message(match) : "`match` is NULL");
    return dr_reading_end(&reading);
}
