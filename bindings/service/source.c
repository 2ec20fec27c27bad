#include "bindings/service/source.h"

#include "bindings/service/confinement.h"
#include "core/base/error_entry.h"
#include "core/base/random.h"
#include "core/base/sized.h"

#include <stdlib.h>

void director_source_init(director_source *source, size_t size) {
    static const director_source defaults = {0};
    dr_sized_init(source, size, &defaults, sizeof defaults);
}

static const char *copy_text(dr_arena *arena, const char *text) {
    return text ? dr_arena_copy(arena, text, strlen(text)) : NULL;
}

static void copy_selectors(dr_arena *arena, director_selectors *selectors) {
    if (!selectors->items || selectors->count == 0)
        return;
    const char **items = dr_arena_allocate(arena, selectors->count * sizeof *items);
    for (size_t i = 0; items && i < selectors->count; i++)
        items[i] = copy_text(arena, selectors->items[i]);
    selectors->items = items;
}

void dr_source_copy_texts(dr_arena *arena, director_source *source,
                          director_level_options *options) {
    source->rules = copy_text(arena, source->rules);
    source->level = copy_text(arena, source->level);
    source->level_options = options;
    options->name = copy_text(arena, options->name);
    options->navmesh = copy_text(arena, options->navmesh);
    options->cache = copy_text(arena, options->cache);
    copy_selectors(arena, &options->blocked);
    copy_selectors(arena, &options->opaque);
    copy_selectors(arena, &options->floor);
    copy_selectors(arena, &options->no_spawn);
    copy_selectors(arena, &options->water);
}

static uint64_t hash_with_text(uint64_t hash, const char *text) {
    return text ? dr_hash(hash, text, strlen(text) + 1) : hash + 1;
}

/* Of all in a source that decides which level its files give, and whose memory holds it. */
static uint64_t hash_level_source(const director_source *source) {
    const director_level_options *options = source->level_options;
    const director_selectors *const lists[] = {&options->blocked, &options->opaque, &options->floor,
                                               &options->no_spawn, &options->water};
    const char *const texts[] = {source->rules, source->level, options->name, options->navmesh};
    const double numbers[] = {source->declared_level, options->cell_size, options->up,
                              options->flip,          options->scale,     options->has_start,
                              options->has_exit};
    uint64_t hash = dr_hash(0, numbers, sizeof numbers);
    hash = dr_hash(hash, options->start, sizeof options->start);
    hash = dr_hash(hash, options->exit, sizeof options->exit);
    hash = dr_hash(hash, &options->read, sizeof options->read);
    hash = dr_hash(hash, &options->read_user, sizeof options->read_user);
    hash = dr_hash(hash, &options->allocator, sizeof options->allocator);
    for (size_t i = 0; i < DR_COUNT_OF(texts); i++)
        hash = hash_with_text(hash, texts[i]);
    for (size_t i = 0; i < DR_COUNT_OF(lists); i++) {
        hash = hash_with_text(hash, NULL);
        for (size_t k = 0; lists[i]->items && k < lists[i]->count; k++)
            hash = hash_with_text(hash, lists[i]->items[k]);
    }
    return hash;
}

director_status dr_served_take_source(dr_served *served, const director_source *source) {
    director_service *service = served->service;
    director_source *own = &served->source;
    director_level_options *options = &served->level_options;
    director_level_options_init(options, sizeof *options);
    if ((source && !dr_sized_read(own, sizeof *own, source)) ||
        (own->level_options && !dr_sized_read(options, sizeof *options, own->level_options)))
        return dr_service_fail(service, DIRECTOR_INVALID_ARGUMENT,
                               "the source and its level options must come from their init calls");
    service->memory.failed = false;
    dr_source_copy_texts(&served->source_memory, own, options);
    served->view.rules = own->rules;
    served->source_hash = hash_level_source(own);
    return service->memory.failed ? dr_service_out_of_memory(service) : DIRECTOR_OK;
}

void dr_served_release_source(dr_served *served) {
    dr_arena_release(&served->source_memory);
    dr_arena_release(&served->level_file_memory);
    DR_RELEASE(&served->service->memory, served->level_files);
    director_level_release(served->given_level);
    dr_buffer_release(&served->rules_error);
    dr_buffer_release(&served->level_error);
}

director_value dr_error_value(dr_arena *arena, const char *message) {
    char file[DR_SERVICE_MESSAGE];
    director_log_entry entry = dr_error_entry(message, file, sizeof file);
    director_value fields[] = {director_string("file"),    director_string(file),
                               director_string("line"),    director_integer(entry.line),
                               director_string("message"), director_string(entry.message)};
    director_value error = director_table(fields, 3), kept;
    return dr_copy_value(arena, &error, &kept) ? kept : director_nil();
}

bool dr_served_may_read(dr_served *served, bool confined, const char *path) {
    if (confined)
        return dr_service_allows(served->service, path);
    if (!served->view.attached)
        (void)dr_service_allow(served->service, path);
    return true;
}

director_status dr_served_keep_error(dr_served *served, dr_buffer *error, director_status status) {
    dr_buffer_truncate(error, 0);
    if (status != DIRECTOR_OK)
        dr_buffer_add(error, served->service->message);
    return status;
}

bool dr_is_script_path(const char *path) {
    size_t length = strlen(path);
    return length >= 4 && strcmp(path + length - 4, ".lua") == 0;
}
