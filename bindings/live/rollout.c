#include "bindings/live/rollout.h"

#include "core/base/memory.h"

#include <stdlib.h>

/* It bounds the swaps in one turn of the loop and the Lua states that are not in use, and leaves
 * one of the pool's four threads free. */
enum { MOST_DELIVERIES = 3 };

/* The rules of one save. Jobs read them, so they outlast a later save. */
typedef struct edition {
    director_rules *rules; /* may be NULL */
    uint64_t hash;
    unsigned users;
    bool is_shared; /* a job has been given them, so they may no longer be compiled */
} edition;

typedef struct due_reload {
    int64_t match;
    unsigned parts;
    uint64_t had_hash; /* the match's rules, when this was added */
} due_reload;

typedef struct delivery {
    uv_work_t work;
    dr_rollout *rollout;
    edition *edition;
    int64_t match;
    director_service_job *job;
    bool leads, compiles;
} delivery;

struct dr_rollout {
    uv_loop_t *loop;
    director_service *service; /* NULL once closed */
    dr_memory memory;
    edition *latest;
    DR_ARRAY(due_reload) waiting;
    unsigned deliveries; /* in flight, until their old Lua states have been freed */
    uint64_t reloads;
    /* The first match of a save goes alone. It compiles the rules and reads the level for all. */
    bool needs_leader, is_led;
};

static void release_edition(edition *used) {
    if (!used || --used->users > 0)
        return;
    director_rules_destroy(used->rules);
    free(used);
}

dr_rollout *dr_rollout_open(uv_loop_t *loop, director_service *service) {
    dr_rollout *rollout = malloc(sizeof *rollout);
    if (rollout)
        *rollout = (dr_rollout){loop, service, dr_memory_from(NULL)};
    return rollout;
}

static void free_rollout_if_done(dr_rollout *rollout) {
    if (rollout->service || rollout->deliveries > 0)
        return;
    release_edition(rollout->latest);
    DR_RELEASE(&rollout->memory, rollout->waiting);
    free(rollout);
}

void dr_rollout_close(dr_rollout *rollout) {
    if (!rollout)
        return;
    rollout->service = NULL;
    free_rollout_if_done(rollout);
}

bool dr_rollout_set_rules(dr_rollout *rollout, const director_rules *rules) {
    uint64_t hash = director_rules_hash(rules);
    if (rollout->latest && rollout->latest->hash == hash)
        return true;
    edition *made = malloc(sizeof *made);
    if (!made)
        return false;
    *made = (edition){.hash = hash, .users = 1};
    director_status status = rules ? director_rules_create(NULL, &made->rules) : DIRECTOR_OK;
    const director_file *file;
    for (size_t i = 0; status == DIRECTOR_OK && (file = director_rules_file(rules, i)); i++)
        status = director_rules_add(made->rules, file->path, file->text, file->length);
    release_edition(status == DIRECTOR_OK ? rollout->latest : made);
    if (status == DIRECTOR_OK)
        rollout->latest = made;
    return status == DIRECTOR_OK;
}

static due_reload *find_waiting(const dr_rollout *rollout, int64_t match) {
    for (uint32_t i = 0; i < rollout->waiting.count; i++)
        if (rollout->waiting.items[i].match == match)
            return &rollout->waiting.items[i];
    return NULL;
}

void dr_rollout_add(dr_rollout *rollout, const director_served *served, unsigned parts) {
    due_reload *due = find_waiting(rollout, served->id);
    due = due ? due : DR_PUSH(&rollout->memory, rollout->waiting);
    if (due)
        *due = (due_reload){served->id, due->parts | parts, served->rules_hash};
    rollout->needs_leader = true;
}

/* NULL if the match has been closed. */
static const director_served *find_served(const dr_rollout *rollout, int64_t match) {
    const director_served *served;
    size_t index = 0;
    do
        served = director_service_match(rollout->service, index++);
    while (served && served->id != match);
    return served;
}

/* ---- On the pool ---- */

static void prepare_delivery(uv_work_t *work) {
    delivery *task = work->data;
    if (task->compiles)
        (void)director_rules_compile(task->edition->rules);
    task->compiles = false;
    director_service_job_run(task->job);
}

static void clear_up_delivery(uv_work_t *work) {
    director_service_job_destroy(((delivery *)work->data)->job);
}

/* ---- On the loop's thread ---- */

static void end_delivery(uv_work_t *work, int status) {
    (void)status;
    delivery *task = work->data;
    dr_rollout *rollout = task->rollout;
    rollout->is_led &= !task->leads;
    rollout->deliveries--;
    release_edition(task->edition);
    free(task);
    if (rollout->service)
        dr_rollout_go(rollout);
    else
        free_rollout_if_done(rollout);
}

/* True if the job must run again. */
static bool swap_in(delivery *task) {
    dr_rollout *rollout = task->rollout;
    const director_served *served = find_served(rollout, task->match);
    if (!served)
        return false;
    const director_served before = *served;
    bool goes_on = director_service_reload_continue(rollout->service, task->job);
    rollout->reloads += served->reloads - before.reloads;
    due_reload *next = find_waiting(rollout, task->match);
    if (next && next->had_hash == before.rules_hash)
        next->had_hash = served->rules_hash;
    return goes_on;
}

static void after_preparing(uv_work_t *work, int status) {
    (void)status;
    delivery *task = work->data;
    if (task->rollout->service && swap_in(task))
        (void)uv_queue_work(task->rollout->loop, work, prepare_delivery, after_preparing);
    else
        (void)uv_queue_work(task->rollout->loop, work, clear_up_delivery, end_delivery);
}

/* The rules are no longer due if a client has had newer ones read. */
static unsigned parts_still_due(const dr_rollout *rollout, const due_reload *due) {
    const director_served *served = find_served(rollout, due->match);
    if (served && served->rules_hash == due->had_hash && due->had_hash != rollout->latest->hash)
        return due->parts;
    return served ? due->parts & ~(unsigned)DIRECTOR_RELOAD_RULES : 0;
}

/* Even a reload with nothing to prepare goes by way of the pool, which spreads them over turns. */
static void begin_delivery(dr_rollout *rollout, due_reload due) {
    edition *latest = rollout->latest;
    unsigned parts = parts_still_due(rollout, &due);
    delivery *task = parts ? malloc(sizeof *task) : NULL;
    if (!task)
        return;
    *task = (delivery){{.data = task}, rollout, latest, due.match, .leads = rollout->needs_leader};
    if (director_service_reload_begin(rollout->service, due.match,
                                      parts | (task->leads ? 0 : DIRECTOR_RELOAD_SAME_FILES),
                                      latest->rules, &task->job) != DIRECTOR_OK) {
        free(task);
        return;
    }
    if (latest->rules && (parts & DIRECTOR_RELOAD_RULES)) {
        task->compiles = task->leads && !latest->is_shared && rollout->waiting.count > 0;
        latest->is_shared = true;
    }
    latest->users++;
    rollout->deliveries++;
    rollout->is_led = task->leads;
    rollout->needs_leader = false;
    (void)uv_queue_work(rollout->loop, &task->work, prepare_delivery, after_preparing);
}

void dr_rollout_go(dr_rollout *rollout) {
    while (rollout->waiting.count > 0 &&
           rollout->deliveries < (rollout->needs_leader || rollout->is_led ? 1 : MOST_DELIVERIES)) {
        due_reload due = rollout->waiting.items[0];
        DR_REMOVE(rollout->waiting, 0);
        begin_delivery(rollout, due);
    }
}

bool dr_rollout_is_busy(const dr_rollout *rollout) {
    return rollout->deliveries > 0;
}

uint64_t dr_rollout_reloads(const dr_rollout *rollout) {
    return rollout->reloads;
}
