#include "core/spawn/population.h"

#include "core/spawn/sharing.h"

#include "core/spawn/meeting.h"

#include <assert.h>
#include <string.h>

#define AVOIDED_FOR (10 * DR_SECOND)

void dr_population_close(dr_population *population, dr_memory *memory) {
    for (uint32_t i = 0; i < population->kinds.count; i++)
        DR_RELEASE(memory, population->kinds.items[i].slots);
    for (uint32_t i = 0; i < population->queues.count; i++)
        dr_queue_close(&population->queues.items[i], memory);
    DR_RELEASE(memory, population->kinds);
    DR_RELEASE(memory, population->queues);
    DR_RELEASE(memory, population->item_sets);
    DR_RELEASE(memory, population->boosts.list);
    DR_RELEASE(memory, population->requests.list);
    dr_host_checks_close(&population->checks, memory);
    dr_viewpoints_close(&population->viewpoints, memory);
    dr_agents_close(&population->agents, memory);
    dr_attachments_close(&population->attachments, memory);
    dr_facts_close(&population->default_facts, memory);
    DR_RELEASE(memory, population->announcements);
}

/* Marks the listed agents in `scratch`, and cuts their ties to the level that is ending. */
static void mark_carried_over(dr_agents *agents, const director_value *kept, dr_time now) {
    for (uint32_t i = 0; i < agents->count; i++)
        agents->scratch[i] = false;
    for (size_t i = 0; i < director_item_count(kept); i++) {
        int32_t index = dr_agents_find(
            agents, (director_agent_id)director_as_integer(director_item(kept, i), 0));
        if (index == DR_NO_AGENT)
            continue;
        dr_agent *agent = &agents->details[index];
        agents->scratch[index] = true;
        agent->marker = agent->stretch = -1;
        agent->moved_at = now;
        agent->cut_off_at = DR_NEVER;
    }
    dr_agents_changed(agents);
}

void dr_population_begin_level(dr_population *population, const dr_services *services,
                               const director_value *kept) {
    mark_carried_over(&population->agents, kept, dr_now(services));
    for (int32_t i = (int32_t)population->agents.count - 1; i >= 0; i--)
        if (!population->agents.scratch[i])
            dr_despawn(population, services, i, "level");
    population->requests.list.count = population->avoided.count = 0;
    dr_host_checks_begin_level(&population->checks);
    dr_viewpoints_forget(&population->viewpoints);
    for (uint32_t i = 0; i < population->item_sets.count; i++)
        population->item_sets.items[i].dealt = false;
    for (uint32_t i = 0; i < population->queues.count; i++) {
        dr_batch_end(&population->queues.items[i].batch);
        dr_queue_restart_timer(&population->queues.items[i], dr_now(services));
        population->queues.items[i].stock.taken.count = 0;
        population->queues.items[i].stock.cleared = 0;
    }
}

dr_wait dr_room_for(const dr_population *population, const dr_services *services,
                    const dr_kind *kind) {
    if (kind->alive >= kind->limit)
        return DR_WAIT_KIND_LIMIT;
    if ((kind->hostile && population->agents.hostile >= population->agent_limit) ||
        population->agents.count >= services->context->max_agents ||
        population->agents.issued == DR_MAX_AGENT_ID)
        return DR_WAIT_GLOBAL_LIMIT;
    return DR_WAIT_STEP;
}

dr_agent dr_agent_of(dr_kind *kind, dr_queue *queue, const dr_spot *spot, const dr_batch *batch) {
    return (dr_agent){.kind = kind,
                      .queue = queue,
                      .marker = -1,
                      .stretch = -1,
                      .nearest = spot->nearest,
                      .direction = spot->in_direction ? batch->direction : DR_ANYWHERE};
}

static int32_t admit(dr_population *population, const dr_services *services, dr_agent *agent,
                     dr_point position) {
    agent->born_at = agent->moved_at = dr_now(services);
    agent->cut_off_at = DR_NEVER;
    agent->unmet = agent->kind->hostile;
    agent->origin = agent->rested = position;
    int32_t index = dr_agents_add(&population->agents, services->context,
                                  population->agents.issued + 1, position, agent);
    population->agents.issued += index != DR_NO_AGENT;
    return index;
}

/* `name` is 0 if no rule listens. */
static void add_announcement(dr_population *population, const dr_services *services,
                             director_key name, int32_t index, const char *reason) {
    if (!name)
        return;
    if (population->announcements.count >= DR_MAX_ANNOUNCEMENTS) {
        dr_warn(services->problems, DR_NOWHERE,
                "rules have yet to hear of %d spawns and despawns, so more are dropped",
                DR_MAX_ANNOUNCEMENTS);
        DR_NOTICE(services->problems, "dropped", 1, "the event \"%s\" was dropped",
                  dr_services_name(services, name));
        return;
    }
    const dr_agent *agent = &population->agents.details[index];
    dr_event *event = DR_PUSH(dr_services_memory(services), population->announcements);
    if (event)
        *event = (dr_event){.name = name,
                            .kind = agent->kind->is.name,
                            .tag = agent->tag,
                            .variant = agent->variant,
                            .reason = reason ? dr_intern(&services->context->names, reason) : 0,
                            .has_position = true,
                            .player = DIRECTOR_NOBODY,
                            .agent = population->agents.ids[index],
                            .amount = 1,
                            .position = dr_agent_position(&population->agents, index)};
}

static bool attach_spawn_data(dr_attachments *attachments, dr_memory *memory, dr_agent *agent,
                              dr_attachment_id data) {
    const dr_variant *variant = DR_FIND(agent->kind->variants, agent->variant);
    const director_value *tables[] = {&agent->kind->data, agent->queue ? &agent->queue->data : NULL,
                                      variant ? &variant->data : NULL,
                                      dr_attached_data(attachments, memory, data)};
    return (!data || tables[3]) &&
           dr_attach_merged(attachments, memory, &agent->attachment, tables, DR_COUNT_OF(tables));
}

static double toward_nearest_player(const dr_players *players, dr_point from) {
    dr_point to = players->list.items[dr_nearest_living(players, from)].position;
    return dr_atan2(to.y - from.y, to.x - from.x);
}

bool dr_spawn(const dr_spawn_scope *scope, dr_agent *agent, dr_point position, double facing,
              dr_attachment_id data) {
    dr_population *population = scope->population;
    const dr_services *services = &scope->services;
    assert(dr_room_for(population, services, agent->kind) == DR_WAIT_STEP);
    assert(!agent->queue || dr_queue_room(agent->queue) == DR_WAIT_STEP);
    if (!dr_commands_reserve(services->commands) ||
        !attach_spawn_data(&population->attachments, dr_services_memory(services), agent, data))
        return false;
    const dr_attachment *attached = dr_attachment_at(&population->attachments, agent->attachment);
    uint32_t payload = 0;
    if (attached && !dr_commands_store(services->commands, &attached->data, &payload))
        return false;
    agent->slot = dr_kind_free_slot(agent->kind);
    int32_t index = admit(population, services, agent, position);
    if (index == DR_NO_AGENT)
        return false;
    add_announcement(population, services, agent->kind->spawned_event, index, NULL);
    dr_queue *queue = agent->queue;
    dr_command command = {DIRECTOR_SPAWN,
                          agent->slot,
                          .id = population->agents.issued,
                          .position = position,
                          .kind = agent->kind->is.name,
                          .queue = queue ? queue->actor.is.name : 0,
                          .rule = agent->rule,
                          .tag = agent->tag,
                          .variant = agent->variant,
                          .facing = isnan(facing) ? toward_nearest_player(scope->players, position)
                                                  : facing,
                          .payload = payload,
                          .payload_length = attached ? (uint32_t)attached->data.length : 0};
    dr_commands_add(services->commands, dr_now(services), command);
    dr_decide(services, (dr_decision){DR_DECIDED_SPAWN, command.kind,
                                      command.rule ? command.rule : command.queue, NULL, command.id,
                                      agent->nearest});
    if (queue) {
        queue->spawned++;
        queue->spawned_in_phase++;
        queue->spawned_at = dr_now(services);
    }
    return true;
}

/* The host learns an adopted agent's slot at once, ahead of the commands that it has yet to be
 * given. To the host, the slots that those name are still in use. */
static bool find_slot_free_for_host(const dr_services *services, const dr_kind *kind,
                                    uint32_t *slot) {
    dr_memory *memory = dr_services_memory(services);
    dr_kind seen = {0};
    bool fits = DR_RESERVE(memory, seen.slots, kind->slots.count + 1);
    assert(!fits || seen.slots.items);
    for (; fits && seen.slots.count < kind->slots.count; seen.slots.count++)
        seen.slots.items[seen.slots.count] = kind->slots.items[seen.slots.count];
    for (uint32_t i = 0; fits && i < services->commands->list.count; i++) {
        const dr_command *command = &services->commands->list.items[i];
        if (command->kind == kind->is.name && command->type != DIRECTOR_CHECK)
            fits = dr_kind_take_slot(&seen, memory, command->slot) ||
                   command->slot / 64 < seen.slots.count;
    }
    *slot = dr_kind_free_slot(&seen);
    DR_RELEASE(memory, seen.slots);
    return fits;
}

int32_t dr_adopt(dr_population *population, const dr_services *services, dr_kind *kind,
                 dr_point position) {
    dr_agent agent = {.kind = kind, .marker = -1, .stretch = -1, .keep = true, .adopted = true};
    if (!find_slot_free_for_host(services, kind, &agent.slot))
        return DR_NO_AGENT;
    return admit(population, services, &agent, position);
}

bool dr_despawn(dr_population *population, const dr_services *services, int32_t index,
                const char *reason) {
    if (index == DR_NO_AGENT)
        return false;
    const dr_agent *agent = &population->agents.details[index];
    dr_command command = {DIRECTOR_DESPAWN, agent->slot, .id = population->agents.ids[index],
                          .kind = agent->kind->is.name,
                          .reason = dr_intern(&services->context->names, reason)};
    if (!command.reason || !dr_commands_add(services->commands, dr_now(services), command))
        return false;
    dr_notice_unmet(services, agent, reason);
    dr_decide(services, (dr_decision){DR_DECIDED_DESPAWN, command.kind, 0, reason, command.id});
    add_announcement(population, services, agent->kind->despawned_event, index, reason);
    if (agent->queue)
        dr_queue_refund(agent->queue, agent);
    dr_agents_remove(&population->agents, index);
    return true;
}

void dr_report_killed(dr_population *population, const dr_services *services, int32_t index) {
    assert(index >= 0 && (uint32_t)index < population->agents.count);
    dr_agent_meet(&population->agents.details[index]);
    dr_queue *queue = population->agents.details[index].queue;
    if (queue)
        dr_queue_start_respawn(queue, dr_services_memory(services), dr_now(services));
    dr_agents_remove(&population->agents, index);
}

static void forget_oldest(dr_avoided *avoided) {
    assert(avoided->count > 0);
    avoided->count--;
    memmove(avoided->spots, avoided->spots + 1, avoided->count * sizeof *avoided->spots);
    memmove(avoided->until, avoided->until + 1, avoided->count * sizeof *avoided->until);
}

void dr_population_expire(const dr_spawn_scope *scope, bool phase_ended, dr_time spared_from) {
    dr_population *population = scope->population;
    dr_time now = dr_now(&scope->services);
    if (population->boosts.list.count)
        dr_boosts_expire(&population->boosts, now, phase_ended, spared_from);
    if (population->requests.list.count)
        dr_requests_expire(scope, phase_ended, spared_from);
    while (population->avoided.count && now >= population->avoided.until[0])
        forget_oldest(&population->avoided);
    for (uint32_t i = 0; phase_ended && i < population->queues.count; i++)
        population->queues.items[i].spawned_in_phase = 0;
}

static void avoid(dr_avoided *avoided, dr_point spot, dr_time now) {
    if (avoided->count == DR_MAX_AVOIDED)
        forget_oldest(avoided);
    avoided->spots[avoided->count] = spot;
    avoided->until[avoided->count++] = now + AVOIDED_FOR;
}

void dr_report_failed(dr_population *population, const dr_services *services, int32_t index) {
    assert(index >= 0 && (uint32_t)index < population->agents.count);
    const dr_agent *agent = &population->agents.details[index];
    dr_request *request = dr_requests_find(&population->requests, agent->request);
    dr_queue *queue = agent->queue;
    if (request)
        dr_batch_retry(&request->batch, dr_now(services));
    else if (queue && !agent->request)
        dr_batch_retry(&queue->batch, dr_now(services));
    if (queue) {
        dr_queue_refund(queue, agent);
        queue->spawned -= queue->spawned > 0;
        queue->spawned_in_phase -= queue->spawned_in_phase > 0;
    }
    add_announcement(population, services, agent->kind->despawned_event, index, "failed");
    avoid(&population->avoided, agent->origin, dr_now(services));
    dr_decide(services, (dr_decision){DR_DECIDED_DESPAWN, agent->kind->is.name, 0, "failed",
                                      population->agents.ids[index]});
    dr_agents_remove(&population->agents, index);
}

void dr_population_sweep(dr_population *population, dr_memory *memory) {
    dr_attachments *attachments = &population->attachments;
    if (attachments->list.count == 0)
        return;
    for (uint32_t i = 0; i < population->agents.count; i++)
        dr_attachments_mark(attachments, population->agents.details[i].attachment);
    for (uint32_t i = 0; i < population->requests.list.count; i++)
        dr_attachments_mark(attachments, population->requests.list.items[i].data);
    dr_attachments_sweep(attachments, memory);
}

void dr_population_keep_orders(dr_population *population, dr_memory *memory,
                               const dr_commands *commands) {
    for (uint32_t i = 0; i < commands->list.count; i++) {
        const dr_command *command = &commands->list.items[i];
        int32_t index = command->type == DIRECTOR_ORDER
                            ? dr_agents_find(&population->agents, command->id)
                            : DR_NO_AGENT;
        if (index != DR_NO_AGENT)
            dr_attach_order(
                &population->attachments, memory, &population->agents.details[index].attachment,
                dr_buffer_text(&commands->payloads) + command->payload, command->payload_length);
    }
}

bool dr_is_agent_field(const char *name) {
    static const char *const fields[] = {"id", "kind", "x", "y", "z", "age", "queue", "tag"};
    for (size_t i = 0; i < DR_COUNT_OF(fields); i++)
        if (strcmp(fields[i], name) == 0)
            return true;
    return false;
}

const dr_facts *dr_agent_facts(const dr_population *population, int32_t index) {
    static const dr_facts none;
    const dr_attachment *attachment =
        dr_attachment_at(&population->attachments, population->agents.details[index].attachment);
    return attachment ? &attachment->facts : &none;
}

uint32_t dr_population_count(const dr_population *population, director_key name) {
    if (!name)
        return population->agents.hostile;
    const dr_kind *kind = DR_FIND(population->kinds, name);
    const dr_queue *queue = DR_FIND(population->queues, name);
    if (kind || queue)
        return kind ? kind->alive : queue->alive;
    uint32_t count = 0;
    for (uint32_t i = 0; i < population->agents.count; i++)
        count += population->agents.details[i].tag == name;
    return count;
}
