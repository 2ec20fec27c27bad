#include "bindings/service/served_level.h"

#include "bindings/service/level_job.h"
#include "bindings/service/source.h"
#include "core/base/random.h"

/* What a match's level is to be read from. */
typedef struct wanted_level {
    const director_value *declaration; /* lasts until the match is next asked; may be NULL */
    uint64_t declared;                 /* its hash */
    bool confined;
} wanted_level;

static void hash_json(void *hash, const char *bytes, size_t length) {
    *(uint64_t *)hash = dr_hash(*(uint64_t *)hash, bytes, length);
}

static bool follows_declaration(const dr_served *served) {
    return served->source.declared_level && served->source.rules;
}

static wanted_level level_wanted_by(const dr_served *served) {
    const director_value *settings = NULL;
    if (follows_declaration(served))
        (void)director_query(served->view.match, "settings", NULL, &settings);
    const director_value *level = director_field(settings, "level");
    /* A level named in a console line is a client's choice, whoever opened the match. */
    bool typed = level && !dr_is_script_path(director_as_string(director_field(level, "file"), ""));
    wanted_level wanted = {director_field(level, "data"), 0,
                           served->confined || (typed && !served->source.level)};
    if (wanted.declaration)
        (void)director_json_write(wanted.declaration, hash_json, &wanted.declared);
    return wanted;
}

static bool has_level_files(const dr_served *served) {
    return follows_declaration(served) || served->source.level || served->level_options.navmesh;
}

/* A match that has read the same level from the files as they are now, and still has it. A level
 * that the host built will do only where nothing is to be installed. */
static const dr_served *find_earlier_reader(const dr_served *served, const wanted_level *wanted,
                                            const dr_level_update *update) {
    const director_service *service = served->service;
    for (uint32_t i = 0; served->view.id && i < service->matches.count; i++) {
        const dr_served *other = service->matches.items[i];
        const director_level *level = director_get_original_level(other->view.match);
        bool will_do = level == other->given_level || !update->install ||
                       other->level_hash == served->level_hash;
        if (other != served && other->read_at_save >= update->save &&
            other->source_hash == served->source_hash && other->declared == wanted->declared &&
            (other->level_error.length > 0 ||
             (level && will_do && director_level_hash(level) == other->level_hash)))
            return other;
    }
    return NULL;
}

static void begin_reading_level(dr_served *served, dr_level_update *update,
                                const wanted_level *wanted) {
    dr_level_job *reading = dr_level_job_for_source(served, wanted->declaration, wanted->confined,
                                                    update->in_background);
    director_service_job_destroy(update->reading);
    update->reading = reading ? &reading->job : NULL;
    update->reading_for = wanted->declared + wanted->confined;
}

/* One that is not in the background must never be left for another thread to run or destroy. */
static void keep_reading_if_movable(dr_level_update *update) {
    if (!update->reading || update->reading->in_background)
        return;
    director_service_job_destroy(update->reading);
    update->reading = NULL;
}

void dr_level_update_begin(dr_served *served, dr_level_update *update) {
    if (!update->reread || !has_level_files(served))
        return;
    wanted_level wanted = level_wanted_by(served);
    if (!find_earlier_reader(served, &wanted, update))
        begin_reading_level(served, update, &wanted);
    keep_reading_if_movable(update);
}

/* False at the first that the match may not read. */
static bool note_level_files(dr_served *served, const dr_paths *files, bool confined) {
    uint32_t noted = 0;
    dr_arena_reset(&served->level_file_memory);
    served->level_files.count = 0;
    for (; noted < files->count && dr_served_may_read(served, confined, files->items[noted]);
         noted++) {
        const char *path = files->items[noted];
        const char *copy = dr_arena_copy(&served->level_file_memory, path, strlen(path));
        const char **slot = copy ? DR_PUSH(&served->service->memory, served->level_files) : NULL;
        if (slot)
            *slot = copy;
    }
    served->view.level_files = served->level_files.items;
    served->view.level_file_count = served->level_files.count;
    return noted == files->count;
}

/* Matches on equal levels, read with one allocator, hold one copy between them. */
static director_level *shared_level(const dr_served *served, director_level *level) {
    const director_allocator *ours = &served->level_options.allocator;
    for (uint32_t i = 0; level && i < served->service->matches.count; i++) {
        const dr_served *other = served->service->matches.items[i];
        const director_allocator *theirs = &other->level_options.allocator;
        if (director_level_hash(other->given_level) == director_level_hash(level) &&
            theirs->resize == ours->resize && theirs->user == ours->user)
            return other->given_level;
    }
    return level;
}

static director_status give_level(dr_served *served, director_level *level) {
    level = shared_level(served, level);
    director_status status = director_set_level(served->view.match, level);
    if (status == DIRECTOR_OK) {
        director_level_retain(level);
        director_level_release(served->given_level);
        served->given_level = level;
    }
    return dr_served_check(served, status);
}

/* `status` is that of reading the level from those files, and the service has its message. */
static void adopt_read_level(dr_served *served, dr_level_update *update, const wanted_level *wanted,
                             const dr_paths *files, director_level *level, director_status status) {
    char message[DR_SERVICE_MESSAGE];
    dr_format(message, sizeof message, "%s", served->service->message);
    bool allowed = note_level_files(served, files, wanted->confined);
    status =
        allowed ? dr_service_fail(served->service, status, "%s", message) : DIRECTOR_FILE_ERROR;
    served->read_at_save = allowed ? update->save : 0;
    served->declared = wanted->declared;
    uint64_t hash = level ? director_level_hash(level) : 0;
    if (status == DIRECTOR_OK && update->install && hash != served->level_hash)
        status = give_level(served, level);
    update->has_changed = status == DIRECTOR_OK && hash != served->level_hash;
    update->was_broken = served->level_error.length > 0;
    if (status == DIRECTOR_OK)
        served->level_hash = hash;
    served->level_status = update->status =
        dr_served_keep_error(served, &served->level_error, status);
}

static director_status outcome_of_last_reading(const dr_served *reader) {
    return dr_service_fail(reader->service, reader->level_status, "%s",
                           dr_buffer_text(&reader->level_error));
}

/* A watcher knows only the files that the match has now, so it misses a save of any other. */
static bool has_missed_a_save(const dr_served *served, const dr_level_job *read) {
    bool is_watched = read->files.count == served->level_files.count;
    for (uint32_t i = 0; is_watched && i < read->files.count; i++)
        is_watched = strcmp(read->files.items[i], served->level_files.items[i]) == 0;
    return !is_watched && dr_level_job_is_stale(read);
}

bool dr_level_update_continue(dr_served *served, dr_level_update *update) {
    wanted_level wanted = level_wanted_by(served);
    bool is_news = wanted.declared != served->declared;
    if (!has_level_files(served) || !(update->reread || is_news))
        return false;
    /* A reload that began later has finished sooner. */
    if (!is_news && served->read_at_save > update->save) {
        update->status = outcome_of_last_reading(served);
        return false;
    }
    const dr_served *other = find_earlier_reader(served, &wanted, update);
    if (other) {
        adopt_read_level(served, update, &wanted, &other->level_files,
                         director_get_original_level(other->view.match),
                         outcome_of_last_reading(other));
        return false;
    }
    if (!update->reading || update->reading_for != wanted.declared + wanted.confined ||
        has_missed_a_save(served, (const dr_level_job *)update->reading)) {
        begin_reading_level(served, update, &wanted);
        if (update->reading && update->reading->in_background)
            return true;
    }
    director_service_job_run(update->reading);
    const dr_level_job *read = (const dr_level_job *)update->reading;
    if (read)
        adopt_read_level(served, update, &wanted, &read->files, read->level,
                         dr_level_job_report(served->service, read));
    else
        update->status = dr_service_out_of_memory(served->service);
    keep_reading_if_movable(update);
    return false;
}
