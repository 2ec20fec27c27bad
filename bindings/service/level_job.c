#include "bindings/service/level_job.h"

#include "bindings/service/confinement.h"
#include "bindings/service/source.h"
#include "core/base/random.h"

#include <sys/stat.h>

static const char *keep_level_text(dr_level_job *self, const char *text) {
    return dr_arena_copy(&self->arena, text, strlen(text));
}

static void add_level_path(dr_level_job *self, dr_paths *paths, const char *path) {
    const char *copy = keep_level_text(self, path);
    const char **slot = copy ? DR_PUSH(&self->job.memory, *paths) : NULL;
    if (slot)
        *slot = copy;
}

static uint64_t stamp_with_file(uint64_t stamp, const char *path) {
    struct stat facts;
    if (stat(path, &facts) != 0)
        return stamp;
    const uint64_t words[] = {(uint64_t)facts.st_size, (uint64_t)facts.st_mtime, facts.st_ino};
    return dr_hash(stamp, words, sizeof words);
}

static bool note_opened_file(void *user, const char *path) {
    dr_level_job *self = user;
    uint32_t known = 0;
    while (known < self->files.count && strcmp(self->files.items[known], path) != 0)
        known++;
    if (known == self->files.count) {
        add_level_path(self, &self->files, path);
        self->stamp = stamp_with_file(self->stamp, path);
    }
    return !self->confined || dr_paths_allow(&self->allowed, path);
}

static void hold_back_note(void *user, const director_log_entry *entry) {
    dr_level_job *self = user;
    director_log_entry kept = *entry;
    kept.file = keep_level_text(self, entry->file);
    kept.message = keep_level_text(self, entry->message);
    kept.traceback = "";
    director_log_entry *slot =
        kept.file && kept.message ? DR_PUSH(&self->job.memory, self->notes) : NULL;
    if (slot)
        *slot = kept;
}

static void hold_back_progress(void *user, const char *file, size_t done, size_t total) {
    dr_level_job *self = user;
    self->baked_file = done == total ? keep_level_text(self, file) : NULL;
    self->baked_tiles = total;
}

static void run_level_job(director_service_job *job) {
    dr_level_job *self = (dr_level_job *)job;
    const director_source *source = &self->source;
    director_level_options options = self->options;
    options.opening = note_opened_file;
    options.opening_user = self;
    if (job->in_background) {
        options.log = hold_back_note;
        options.progress = hold_back_progress;
        options.log_user = options.progress_user = self;
    }
    if (source->declared_level && source->rules)
        self->status = director_level_read_as_declared(&self->declaration, source->rules,
                                                       source->level, &options, &self->level,
                                                       self->message, sizeof self->message);
    else
        self->status = director_level_read(source->level, &options, &self->level, self->message,
                                           sizeof self->message);
}

static void run_given_level_job(director_service_job *job) {
    dr_level_job *self = (dr_level_job *)job;
    self->status =
        director_level_read_memory("level", self->text.bytes, self->text.length, &self->options,
                                   &self->level, self->message, sizeof self->message);
}

static void release_level_job(director_service_job *job) {
    dr_level_job *self = (dr_level_job *)job;
    director_level_release(self->level);
    DR_RELEASE(&job->memory, self->allowed);
    DR_RELEASE(&job->memory, self->files);
    DR_RELEASE(&job->memory, self->notes);
    dr_buffer_release(&self->text);
    dr_arena_release(&self->arena);
}

static dr_level_job *open_level_job(const dr_job_type *type, const director_service *service,
                                    const director_level_options *options, bool in_background) {
    bool may_move = options->thread_safe || (!options->allocator.resize && !options->read);
    dr_level_job *self = dr_job_open(type, service, in_background && may_move);
    if (self) {
        self->arena.memory = self->text.memory = &self->job.memory;
        self->options = *options;
    }
    return self;
}

static dr_level_job *level_job_if_whole(dr_level_job *self) {
    if (!self->job.memory.failed)
        return self;
    director_service_job_destroy(&self->job);
    return NULL;
}

dr_level_job *dr_level_job_for_source(dr_served *served, const director_value *declaration,
                                      bool confined, bool in_background) {
    static const dr_job_type type = {sizeof(dr_level_job), run_level_job, release_level_job};
    const director_service *service = served->service;
    dr_level_job *self = open_level_job(&type, service, &served->level_options, in_background);
    if (!self)
        return NULL;
    self->source = served->source;
    dr_source_copy_texts(&self->arena, &self->source, &self->options);
    if (declaration)
        dr_copy_value(&self->arena, declaration, &self->declaration);
    self->confined = confined;
    for (uint32_t i = 0; confined && i < service->allowed.count; i++)
        add_level_path(self, &self->allowed, service->allowed.items[i]);
    return level_job_if_whole(self);
}

dr_level_job *dr_level_job_for_value(director_service *service, const director_value *level,
                                     bool in_background) {
    static const dr_job_type type = {sizeof(dr_level_job), run_given_level_job, release_level_job};
    director_level_options options;
    director_level_options_init(&options, sizeof options);
    options.allocator = service->config.allocator;
    dr_level_job *self = open_level_job(&type, service, &options, in_background);
    if (!self)
        return NULL;
    if (level->type == DIRECTOR_STRING)
        dr_buffer_append(&self->text, level->as.string, level->count);
    else
        dr_add_json(&self->text, level);
    return level_job_if_whole(self);
}

bool dr_level_job_is_stale(const dr_level_job *self) {
    uint64_t stamp = 0;
    for (uint32_t i = 0; i < self->files.count; i++)
        stamp = stamp_with_file(stamp, self->files.items[i]);
    return stamp != self->stamp && self->status == DIRECTOR_OK && !self->job.memory.failed;
}

director_status dr_level_job_report(director_service *service, const dr_level_job *self) {
    const director_level_options *options = &self->options;
    if (options->progress && self->baked_file)
        options->progress(options->progress_user, self->baked_file, self->baked_tiles,
                          self->baked_tiles);
    for (uint32_t i = 0; options->log && i < self->notes.count; i++)
        options->log(options->log_user, &self->notes.items[i]);
    if (self->job.memory.failed)
        return dr_service_out_of_memory(service);
    return dr_service_fail(service, self->status, "%s", self->message);
}
