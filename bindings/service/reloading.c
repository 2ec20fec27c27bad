#include "bindings/service/reloading.h"

#include "bindings/service/notifications.h"
#include "bindings/service/served_level.h"
#include "bindings/service/source.h"

/* A link inside an allowed folder may lead out of it. */
static bool may_read_rules(dr_served *served, const director_rules *rules) {
    const char *root = served->source.rules;
    size_t folder = strlen(root);
    if (dr_is_script_path(root))
        while (folder > 0 && root[folder - 1] != '/' && root[folder - 1] != '\\')
            folder--;
    const director_file *file;
    for (size_t i = 0; (file = director_rules_file(rules, i)) != NULL; i++) {
        char inside[DR_SERVICE_PATH], beside[DR_SERVICE_PATH];
        dr_format(inside, sizeof inside, "%s/%s", root, file->path);
        dr_format(beside, sizeof beside, "%.*s%s", (int)folder, root, file->path);
        if (!dr_served_may_read(served, served->confined, inside) ||
            (dr_is_script_path(root) && !dr_served_may_read(served, served->confined, beside)))
            return false;
    }
    return true;
}

static director_status vet_rules(dr_served *served, const director_rules *rules) {
    if (!director_rules_file(rules, 0))
        return dr_service_fail(served->service, DIRECTOR_FILE_ERROR, "%s: holds no .lua files",
                               served->source.rules);
    return may_read_rules(served, rules) ? DIRECTOR_OK : DIRECTOR_FILE_ERROR;
}

director_status dr_served_read_rules(dr_served *served, director_rules *rules) {
    if (!dr_served_may_read(served, served->confined, served->source.rules))
        return DIRECTOR_FILE_ERROR;
    director_status status = director_rules_read(rules, served->source.rules);
    return status == DIRECTOR_OK
               ? vet_rules(served, rules)
               : dr_service_fail(served->service, status, "%s", director_rules_message(rules));
}

typedef struct reload_job {
    director_service_job job;
    int64_t match;
    unsigned parts;
    dr_reload_cause cause;
    enum { RULES_DUE, LEVEL_DUE, RELOAD_OVER } stage;
    bool is_counted;
    director_status status; /* of the first failure */
    char message[DR_SERVICE_MESSAGE];

    uint64_t had_hash; /* the match's rules, when these were read */
    const director_rules *rules;
    director_rules *read; /* `rules`, unless they were given */
    dr_buffer path;
    director_load_job *load; /* NULL unless in the background */
    dr_level_update level;
} reload_job;

/* Keeps the service's message, if this is the first failure. */
static void note_reload_status(reload_job *self, const director_service *service,
                               director_status status) {
    if (self->status != DIRECTOR_OK || status == DIRECTOR_OK)
        return;
    self->status = status;
    dr_format(self->message, sizeof self->message, "%s", service->message);
}

static void run_reload(director_service_job *job) {
    reload_job *self = (reload_job *)job;
    if (self->stage == RULES_DUE && self->read) {
        self->status = director_rules_read(self->read, dr_buffer_text(&self->path));
        if (self->status != DIRECTOR_OK)
            dr_format(self->message, sizeof self->message, "%s",
                      director_rules_message(self->read));
    }
    if (self->status == DIRECTOR_OK)
        director_load_prepare(self->load);
    director_service_job_run(self->level.reading);
}

static void release_reloaded_rules(reload_job *self) {
    director_load_job_destroy(self->load);
    director_rules_destroy(self->read);
    dr_buffer_release(&self->path);
    self->load = NULL;
    self->rules = self->read = NULL;
}

static void release_reload(director_service_job *job) {
    release_reloaded_rules((reload_job *)job);
    director_service_job_destroy(((reload_job *)job)->level.reading);
}

static const dr_job_type reload_job_type = {sizeof(reload_job), run_reload, release_reload};

static director_status begin_reloading_rules(dr_served *served, reload_job *self) {
    self->had_hash = served->view.rules_hash;
    if (!self->rules) {
        if (!dr_served_may_read(served, served->confined, served->source.rules))
            return DIRECTOR_FILE_ERROR;
        dr_buffer_add(&self->path, served->source.rules);
        if (self->path.failed || director_rules_create(&self->job.memory.allocator, &self->read))
            return dr_service_out_of_memory(served->service);
        self->rules = self->read;
    }
    if (self->job.in_background)
        (void)director_load_begin(served->view.match, self->rules, &self->load);
    return DIRECTOR_OK;
}

director_service_job *dr_reload_begin(dr_served *served, unsigned parts,
                                      const director_rules *rules, dr_reload_cause cause,
                                      bool in_background) {
    director_service *service = served->service;
    reload_job *self = dr_job_open(&reload_job_type, service, in_background);
    if (!self)
        return NULL;
    bool is_first = cause == DR_RELOAD_FIRST;
    self->match = served->view.id;
    self->parts = parts;
    self->cause = cause;
    self->is_counted = is_first;
    self->rules = rules;
    self->path.memory = &self->job.memory;
    self->stage = parts & DIRECTOR_RELOAD_RULES ? RULES_DUE : LEVEL_DUE;
    if (self->stage == RULES_DUE && !rules && !served->source.rules) {
        self->stage = is_first ? LEVEL_DUE : RELOAD_OVER;
        if (!is_first)
            note_reload_status(self, service,
                               dr_service_fail(service, DIRECTOR_FILE_ERROR,
                                               "this match's rules were not read from files"));
    }
    if (self->stage == RULES_DUE)
        note_reload_status(self, service, begin_reloading_rules(served, self));
    service->saves += !is_first && (!(parts & DIRECTOR_RELOAD_SAME_FILES) || service->saves == 0);
    self->level = (dr_level_update){.reread = parts & DIRECTOR_RELOAD_LEVEL,
                                    .install = !is_first || !served->view.attached,
                                    .in_background = in_background,
                                    .save = service->saves};
    /* Unless the rules declare another level, both then arrive at the same moment. */
    if (in_background && !is_first && self->stage != RELOAD_OVER)
        dr_level_update_begin(served, &self->level);
    return &self->job;
}

static void install_reloaded_rules(dr_served *served, reload_job *self) {
    director_service *service = served->service;
    director_match *match = served->view.match;
    director_status status = dr_service_fail(service, self->status, "%s", self->message);
    served->view.rules_hash = status == DIRECTOR_OK ? director_rules_hash(self->rules) : 0;
    if (status == DIRECTOR_OK && served->source.rules)
        status = vet_rules(served, self->rules);
    if (dr_served_keep_error(served, &served->rules_error, status) == DIRECTOR_OK &&
        self->level.install)
        status = dr_served_check(served, self->load ? director_load_finish(match, self->load)
                                                    : director_load(match, self->rules));
    note_reload_status(self, service, status);
}

/* Another reload has brought other rules meanwhile, which may be newer. So the files are read
 * again, or if the rules were given, they are left out. True if the job must run again. */
static bool give_way_to_newer_rules(dr_served *served, reload_job *self) {
    if (served->view.rules_hash == self->had_hash ||
        (self->cause == DR_RELOAD_ASKED && self->status == DIRECTOR_OK &&
         served->view.rules_hash == director_rules_hash(self->rules)))
        return false;
    if (self->cause == DR_RELOAD_HOSTS && self->rules != self->read) {
        self->parts &= ~(unsigned)DIRECTOR_RELOAD_RULES;
        self->stage = LEVEL_DUE;
        return false;
    }
    release_reloaded_rules(self);
    self->status = DIRECTOR_OK;
    self->message[0] = '\0';
    note_reload_status(self, served->service, begin_reloading_rules(served, self));
    return true;
}

static void log_reload(dr_served *served, unsigned parts, const director_reload *reload) {
    if (!reload->ok)
        dr_served_note(served, DIRECTOR_LOG_ERROR, "%s", reload->message);
    else if (parts & DIRECTOR_RELOAD_RULES)
        dr_served_note(served, DIRECTOR_LOG_INFO, "reloaded %s",
                       served->source.rules ? served->source.rules : "the rules");
    if (reload->level_changed)
        dr_served_note(served, DIRECTOR_LOG_INFO, "reloaded the level");
}

static void announce(dr_served *served, const reload_job *self) {
    const director_service_config *config = &served->service->config;
    director_reload reload = {&served->view, self->status == DIRECTOR_OK, self->level.has_changed,
                              self->message};
    if (self->cause == DR_RELOAD_HOSTS)
        log_reload(served, self->parts, &reload);
    if (!(self->parts & DIRECTOR_RELOAD_RULES) && reload.ok && !reload.level_changed &&
        !self->level.was_broken)
        return;
    if (config->reloaded)
        config->reloaded(config->reloaded_user, &reload);
    dr_notify_reload(served, &reload);
}

bool dr_reload_continue(dr_served *served, director_service_job *job) {
    reload_job *self = (reload_job *)job;
    director_service_job_run(job);
    job->has_run = false;
    if (self->stage == RULES_DUE && give_way_to_newer_rules(served, self))
        return true;
    served->view.reloads += self->stage != RELOAD_OVER && !self->is_counted;
    self->is_counted = true;
    if (self->stage == RULES_DUE) {
        install_reloaded_rules(served, self);
        bool is_hopeless = self->cause == DR_RELOAD_FIRST && self->status != DIRECTOR_OK;
        self->stage = is_hopeless ? RELOAD_OVER : LEVEL_DUE;
    }
    if (self->stage == RELOAD_OVER)
        return false;
    if (dr_level_update_continue(served, &self->level))
        return true;
    note_reload_status(self, served->service, self->level.status);
    self->stage = RELOAD_OVER;
    if (self->cause != DR_RELOAD_FIRST)
        announce(served, self);
    return false;
}

director_status dr_reload_outcome(director_service *service, const director_service_job *job) {
    const reload_job *self = (const reload_job *)job;
    return dr_service_fail(service, self->status, "%s", self->message);
}

static director_status reload_now(dr_served *served, unsigned parts, const director_rules *rules,
                                  dr_reload_cause cause) {
    director_service *service = served->service;
    director_service_job *job = dr_reload_begin(served, parts, rules, cause, false);
    while (job && dr_reload_continue(served, job))
        continue;
    director_status status =
        job ? dr_reload_outcome(service, job) : dr_service_out_of_memory(service);
    director_service_job_destroy(job);
    return status;
}

director_status dr_served_read_source(dr_served *served) {
    return reload_now(served, DR_RELOAD_ALL, NULL, DR_RELOAD_FIRST);
}

director_status director_service_reload(director_service *service, int64_t match, unsigned parts,
                                        const director_rules *rules) {
    if (!service)
        return DIRECTOR_INVALID_ARGUMENT;
    dr_served *served = dr_service_find(service, match);
    return served ? reload_now(served, parts, rules, DR_RELOAD_HOSTS) : DIRECTOR_NOT_FOUND;
}

director_status director_service_reload_begin(director_service *service, int64_t match,
                                              unsigned parts, const director_rules *rules,
                                              director_service_job **job) {
    if (job)
        *job = NULL;
    if (!service || !job)
        return DIRECTOR_INVALID_ARGUMENT;
    dr_served *served = dr_service_find(service, match);
    if (!served)
        return DIRECTOR_NOT_FOUND;
    *job = dr_reload_begin(served, parts, rules, DR_RELOAD_HOSTS, true);
    return *job ? DIRECTOR_OK : dr_service_out_of_memory(service);
}

bool director_service_reload_continue(director_service *service, director_service_job *job) {
    dr_served *served = service && job && job->type == &reload_job_type
                            ? dr_service_find(service, ((reload_job *)job)->match)
                            : NULL;
    return served && dr_reload_continue(served, job);
}
