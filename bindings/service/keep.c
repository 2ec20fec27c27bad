/* The `keep` method: moves the live tweaks to the end of a file in the rule folder. */
#include "bindings/levels/disk.h"
#include "bindings/service/confinement.h"
#include "bindings/service/late_result.h"
#include "bindings/service/reloading.h"
#include "bindings/service/tweak_job.h"
#include "core/base/spelling.h"

#define TWEAKS_FILE "tweaks.lua"
#define TWEAKS_HEADING                                                                             \
    "-- Tweaks kept from the console or the inspector. They override the other files, and later\n" \
    "-- ones override earlier ones. Edit them freely, or move them to where they belong.\n"

static const director_file *find_tweaks_file(const director_rules *rules) {
    const director_file *file = NULL;
    for (size_t i = 0; (file = director_rules_file(rules, i)); i++)
        if (strcmp(file->path, TWEAKS_FILE) == 0)
            break;
    return file;
}

/* An amendment in a file that loads later would override what is kept. */
static director_status refuse_lost_tweaks(director_service *service, const director_value *diff) {
    const director_value *conflicts = director_field(diff, "conflicts"), *conflict = NULL;
    for (size_t i = 0; (conflict = director_item(conflicts, i)); i++)
        if (director_as_boolean(director_field(conflict, "amends"), false) &&
            strcmp(director_as_string(director_field(conflict, "file"), ""), TWEAKS_FILE) > 0)
            return dr_service_fail(service, DIRECTOR_SCRIPT_ERROR, "nothing was kept: %s",
                                   director_as_string(director_field(conflict, "message"), ""));
    return DIRECTOR_OK;
}

typedef struct keep_job {
    director_service_job job;
    enum { KEEP_TRYING, KEEP_RELOADING, KEEP_TAKING_BACK } stage;
    dr_arena arena;
    director_value diff;
    char path[DR_SERVICE_PATH];
    director_rules *rules; /* with the amendment */
    const char *added;     /* to the file */
    director_status trial_status;
    char trial_message[DR_SERVICE_MESSAGE];
    director_service_job *reload, *taking_back; /* each may be NULL */
    const char *live; /* the amendment that the match's tweaks gave, when it was last left alone */
} keep_job;

/* Loads them into a match of their own, so that a failure changes nothing. */
static void try_rules(keep_job *self) {
    director_config config;
    director_config_init(&config, sizeof config);
    config.allocator = self->job.memory.allocator;
    director_match *trial = NULL;
    self->trial_status = director_create(&config, &trial);
    if (trial)
        self->trial_status = director_load(trial, self->rules);
    dr_format(self->trial_message, sizeof self->trial_message, "%s",
              trial ? director_message(trial) : "out of memory");
    director_destroy(trial);
}

static void run_keep_job(director_service_job *job) {
    keep_job *self = (keep_job *)job;
    if (self->stage == KEEP_TRYING)
        try_rules(self);
    director_service_job_run(self->taking_back ? self->taking_back : self->reload);
}

static void release_keep_job(director_service_job *job) {
    keep_job *self = (keep_job *)job;
    director_service_job_destroy(self->taking_back);
    director_service_job_destroy(self->reload);
    director_rules_destroy(self->rules);
    dr_arena_release(&self->arena);
}

static const char *amendment_in(const director_value *diff) {
    return director_as_string(director_field(diff, "amendment"), "");
}

static director_status add_amendment(dr_served *served, keep_job *self) {
    if (director_rules_create(&self->job.memory.allocator, &self->rules) != DIRECTOR_OK)
        return dr_service_out_of_memory(served->service);
    director_status status = dr_served_read_rules(served, self->rules);
    if (status != DIRECTOR_OK)
        return status;
    if (served->confined && !dr_service_allows(served->service, self->path))
        return DIRECTOR_FILE_ERROR;
    const director_file *old = find_tweaks_file(self->rules);
    size_t old_length = old ? old->length : 0;
    dr_buffer text = {&self->job.memory};
    dr_buffer_append(&text, old ? old->text : "", old_length);
    dr_buffer_format(&text, "%s\n%s", old ? "" : TWEAKS_HEADING, amendment_in(&self->diff));
    if (!text.failed && !director_rules_add(self->rules, TWEAKS_FILE, text.bytes, text.length))
        self->added =
            dr_arena_copy(&self->arena, text.bytes + old_length, text.length - old_length);
    dr_buffer_release(&text);
    return self->added ? DIRECTOR_OK : dr_service_out_of_memory(served->service);
}

static director_status reply_kept(director_call *call, const keep_job *self) {
    dr_buffer *result = dr_call_begin_reply(call);
    dr_put_string(result, "file", self->path);
    dr_put_string(result, "text", amendment_in(&self->diff));
    dr_begin_list(result, "conflicts");
    const director_value *conflicts = director_field(&self->diff, "conflicts"), *conflict = NULL;
    for (size_t i = 0; (conflict = director_item(conflicts, i)); i++)
        if (!director_as_boolean(director_field(conflict, "amends"), false))
            dr_put_value(result, NULL, conflict);
    dr_end(result);
    return dr_call_end_reply(call);
}

static director_status begin_keeping(director_call *call, const director_value *diff) {
    static const dr_job_type type = {sizeof(keep_job), run_keep_job, release_keep_job};
    const char *folder = call->served->source.rules;
    keep_job *self = dr_job_open(&type, call->service, dr_call_may_put_off(call));
    director_service_job_destroy(call->job);
    call->job = self ? &self->job : NULL;
    if (self)
        self->arena.memory = &self->job.memory;
    if (!self || !dr_copy_value(&self->arena, diff, &self->diff))
        return dr_service_out_of_memory(call->service);
    dr_format(self->path, sizeof self->path, "%s%s" TWEAKS_FILE, folder,
              dr_has_ending(folder, "/") ? "" : "/");
    self->live = amendment_in(&self->diff);
    director_status status = refuse_lost_tweaks(call->service, diff);
    if (status == DIRECTOR_OK && !*self->live)
        return reply_kept(call, self);
    if (status == DIRECTOR_OK)
        status = add_amendment(call->served, self);
    if (status != DIRECTOR_OK)
        return status;
    self->reload = dr_reload_begin(call->served, DIRECTOR_RELOAD_RULES, self->rules,
                                   DR_RELOAD_ASKED, self->job.in_background);
    return dr_call_wait(call, self->reload ? call->job : NULL);
}

static director_status write_amendment(director_service *service, const keep_job *self) {
    if (self->trial_status != DIRECTOR_OK)
        return dr_service_fail(service, self->trial_status,
                               "nothing was kept, since the rules would not load: %s",
                               self->trial_message);
    const char *cause = dr_disk_append(self->path, self->added);
    return cause ? dr_service_fail(service, DIRECTOR_FILE_ERROR, "%s: cannot write it: %s",
                                   self->path, cause)
                 : DIRECTOR_OK;
}

static director_status wait_with_tweaks_as_they_are(director_call *call, keep_job *self) {
    const director_value *diff = NULL;
    director_status status = director_query(call->match, "diff", NULL, &diff);
    if (status != DIRECTOR_OK)
        return dr_served_check(call->served, status);
    self->live = dr_arena_copy(&self->arena, amendment_in(diff), strlen(amendment_in(diff)));
    return dr_call_wait(call, self->live ? call->job : NULL);
}

/* Live tweaks win over files, so they are taken back, or edits to the file would do nothing. */
static director_status take_tweaks_back(director_call *call, keep_job *self) {
    director_load_job *load = NULL;
    director_status status = director_set_begin(call->match, "*", director_nil(),
                                                self->job.in_background ? &load : NULL);
    if (!load)
        return status == DIRECTOR_OK ? reply_kept(call, self)
                                     : dr_served_check(call->served, status);
    self->stage = KEEP_TAKING_BACK;
    self->taking_back = dr_tweak_job_open(call->service, load);
    return self->taking_back ? wait_with_tweaks_as_they_are(call, self)
                             : dr_service_out_of_memory(call->service);
}

static director_status continue_keeping(director_call *call, keep_job *self) {
    director_status status = DIRECTOR_OK;
    if (self->stage == KEEP_TAKING_BACK) {
        status = dr_tweak_job_finish(call->served, self->taking_back);
        return status == DIRECTOR_OK ? reply_kept(call, self) : status;
    }
    if (self->stage == KEEP_TRYING)
        status = write_amendment(call->service, self);
    if (status != DIRECTOR_OK)
        return status;
    self->stage = KEEP_RELOADING;
    if (dr_reload_continue(call->served, self->reload))
        return wait_with_tweaks_as_they_are(call, self);
    status = dr_reload_outcome(call->service, self->reload);
    return status == DIRECTOR_OK ? take_tweaks_back(call, self) : status;
}

director_status dr_keep_method(void *user, director_call *call) {
    (void)user;
    const char *folder = call->served->source.rules;
    if (!folder || !dr_disk_is_folder(folder))
        return director_call_fail(call, DIRECTOR_FILE_ERROR,
                                  "tweaks are kept in a rule folder, and these rules were not read "
                                  "from one; paste the diff into a rule file instead");
    const director_value *diff = NULL;
    director_status status = director_query(call->match, "diff", NULL, &diff);
    if (status != DIRECTOR_OK)
        return dr_served_check(call->served, status);
    /* It begins again if another client has made a tweak, which would be taken back unkept. */
    keep_job *self = (keep_job *)call->job;
    return self && strcmp(self->live, amendment_in(diff)) == 0 ? continue_keeping(call, self)
                                                               : begin_keeping(call, diff);
}
