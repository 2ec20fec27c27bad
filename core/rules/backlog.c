#include "core/rules/backlog.h"

#include <assert.h>
#include <string.h>

static bool is_due_at(const dr_rule *rule, const dr_occasion *opening) {
    return (rule->due_at && rule->due_at <= opening->serial) ||
           (rule->on.start && opening->is_first_step) ||
           (opening->changes_phase &&
            dr_triggers_on_change(&rule->on, opening->phase_left, opening->phase));
}

bool dr_rule_wants(const dr_rule *rule, const dr_occasion *occasion) {
    bool is_module = rule->actor.type == DR_MODULE;
    if (occasion->type == DR_OCCASION_OPENING)
        return rule->actor.type == DR_BEHAVIOUR_RULE && is_due_at(rule, occasion);
    if (occasion->type == DR_OCCASION_CLOSING)
        return is_module;
    if (occasion->type == DR_OCCASION_EVENT && is_module)
        return dr_module_listens_to(rule, &occasion->event);
    return dr_event_is_among(&occasion->event, rule->on.events);
}

/* What is counted together when some must go. Openings and closings have no event, so they are
 * counted under 0, apart from changes of phase. */
static director_key family_of(const dr_occasion *occasion) {
    return occasion->changes_phase ? occasion->phase : occasion->event.name;
}

/* How many each family may keep, for a quarter of the backlog to come free. */
static uint32_t family_allowance(const uint32_t *counts, uint32_t families) {
    for (uint32_t allowance = DR_MAX_BACKLOG / 2; allowance > 0; allowance /= 2) {
        uint32_t kept = 0;
        for (uint32_t i = 0; i < families; i++)
            kept += counts[i] < allowance ? counts[i] : allowance;
        if (kept <= DR_MAX_BACKLOG / 4 * 3)
            return allowance;
    }
    return 0;
}

static const dr_rule *furthest_behind(const dr_rule_list *rules) {
    const dr_rule *last = NULL;
    for (uint32_t i = 0; i < rules->count; i++) {
        const dr_rule *rule = &rules->items[i];
        if (rule->lag.next && (!last || rule->lag.next < last->lag.next))
            last = rule;
    }
    return last;
}

static void report_missed_events(const dr_services *services, const dr_rule *slowest,
                                 director_key name, uint32_t count) {
    char message[DR_MAX_NOTICE_LENGTH];
    dr_format(message, sizeof message,
              "%s \"%s\" is too slow for the step's budget and fell too far behind, so the rules "
              "that are behind miss their oldest \"%s\" events",
              dr_actor_title(&slowest->actor), dr_services_name(services, slowest->actor.is.name),
              dr_services_name(services, name));
    dr_warn(services->problems, slowest->actor.is.place, "%s", message);
    DR_NOTICE(services->problems, "dropped", count, "%s", message);
}

/* A flood of one event must not cost a rare one its place. Dropping a step loses nothing: the next
 * that is kept stands for it. */
static void drop_commonest(dr_backlog *backlog, const dr_services *services,
                           const dr_rule_list *rules) {
    dr_occasion *items = backlog->list.items;
    uint32_t families = services->context->names.by_key.count + 1, kept = 0;
    size_t size = 2 * (size_t)families * sizeof(uint32_t);
    uint32_t *counts = dr_allocate(dr_services_memory(services), size);
    if (!counts)
        return;
    uint32_t *dropped = counts + families;
    for (uint32_t i = 0; i < backlog->list.count; i++)
        counts[family_of(&items[i])]++;
    uint32_t allowance = family_allowance(counts, families);
    for (uint32_t i = 0; i < backlog->list.count; i++) {
        director_key family = family_of(&items[i]);
        if (counts[family] - dropped[family] <= allowance)
            items[kept++] = items[i];
        else if (++dropped[family] == counts[family] - allowance && family)
            report_missed_events(services, furthest_behind(rules), family, dropped[family]);
    }
    backlog->list.count = kept;
    dr_free(dr_services_memory(services), counts, size);
}

static bool is_awaited(const dr_rule_list *rules, const dr_occasion *occasion) {
    for (uint32_t i = 0; i < rules->count; i++) {
        int64_t next = dr_lag_of(&rules->items[i])->next;
        if (next && next <= occasion->serial && dr_rule_wants(&rules->items[i], occasion))
            return true;
    }
    return false;
}

void dr_backlog_offer(dr_backlog *backlog, const dr_services *services, const dr_rule_list *rules,
                      const dr_occasion *occasion) {
    if (!is_awaited(rules, occasion))
        return;
    if (backlog->list.count == DR_MAX_BACKLOG)
        drop_commonest(backlog, services, rules);
    dr_occasion *copy = backlog->list.count < DR_MAX_BACKLOG
                            ? DR_PUSH(dr_services_memory(services), backlog->list)
                            : NULL;
    if (copy)
        *copy = *occasion;
}

uint32_t dr_backlog_find(const dr_backlog *backlog, int64_t serial) {
    uint32_t low = 0, high = backlog->list.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (backlog->list.items[middle].serial < serial)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void dr_backlog_settle(dr_backlog *backlog, dr_rule_list *rules) {
    assert(backlog->list.items || backlog->list.count == 0);
    uint32_t count = backlog->list.count;
    int64_t last = count ? backlog->list.items[count - 1].serial : 0;
    for (uint32_t i = 0; i < rules->count; i++)
        if (rules->items[i].lag.next > last)
            rules->items[i].lag = (dr_lag){.spent = rules->items[i].lag.spent};
    const dr_rule *slowest = furthest_behind(rules);
    for (uint32_t i = 0; i < rules->count; i++) {
        dr_rule *rule = &rules->items[i];
        rule->due_at = dr_lag_of(rule)->next ? rule->due_at : 0;
        rule->lag.spent = slowest ? rule->lag.spent : 0;
    }
    uint32_t done = slowest ? dr_backlog_find(backlog, slowest->lag.next) : count;
    backlog->list.count -= done;
    if (done)
        memmove(backlog->list.items, backlog->list.items + done,
                backlog->list.count * sizeof *backlog->list.items);
}

/* A backlog can be long, so what follows from the occasion before is not written. */
static void visit_when(dr_occasion *occasion, const dr_occasion *before, dr_visitor *visitor) {
    bool reading = visitor->reading;
    if (reading)
        *occasion = (dr_occasion){
            .serial = before->serial + 1, .time = before->time, .phase = before->phase};
    if (reading || occasion->serial != before->serial + 1)
        dr_visit_integer(visitor, "serial", &occasion->serial, before->serial + 1, DR_MAX_SERIAL);
    if (reading || occasion->time != before->time)
        dr_visit_time(visitor, "time", &occasion->time);
    if (reading || occasion->phase != before->phase)
        dr_visit_name(visitor, "phase", &occasion->phase);
}

static void visit_occasion(dr_occasion *occasion, const dr_occasion *before, dr_visitor *visitor) {
    visit_when(occasion, before, visitor);
    uint32_t type = occasion->type;
    if (visitor->reading || type != DR_OCCASION_EVENT)
        dr_visit_count(visitor, "type", &type, DR_OCCASION_ANNOUNCEMENT);
    occasion->type = (dr_occasion_type)type;
    if (occasion->type == DR_OCCASION_OPENING) {
        dr_visit_flag(visitor, "is_first_step", &occasion->is_first_step);
        dr_visit_flag(visitor, "changes_phase", &occasion->changes_phase);
        dr_visit_name(visitor, "phase_left", &occasion->phase_left);
    } else if (occasion->type != DR_OCCASION_CLOSING) {
        dr_event_visit(&occasion->event, true, visitor);
    }
    if (visitor->reading && occasion->type == DR_OCCASION_ANNOUNCEMENT)
        occasion->event.wildcard = dr_wildcard_for(visitor->names, &occasion->event);
}

/* Each member of a group saves the group's place, since a reload may change who is first. */
static void gather_groups(dr_rule_list *rules) {
    for (uint32_t i = 0; i < rules->count; i++) {
        dr_rule *rule = &rules->items[i];
        dr_lag *shared = &(rule - rule->after_leader)->lag;
        if (shared == &rule->lag)
            continue;
        if (rule->lag.next && (!shared->next || rule->lag.next < shared->next))
            shared->next = rule->lag.next;
        rule->lag = (dr_lag){0};
    }
}

void dr_backlog_visit(dr_backlog *backlog, dr_memory *memory, dr_rule_list *rules,
                      dr_visitor *visitor) {
    if (!visitor->reading && backlog->list.count == 0)
        return;
    uint32_t count = dr_visit_list(visitor, "backlog", backlog->list.count, DR_MAX_BACKLOG);
    for (uint32_t i = 0; i < count; i++) {
        dr_occasion *occasion = DR_VISITED(visitor, memory, backlog->list, i);
        if (!occasion)
            break;
        dr_visit_item(visitor, i);
        visit_occasion(occasion, i ? occasion - 1 : &(dr_occasion){0}, visitor);
        dr_visit_leave(visitor);
    }
    dr_visit_leave(visitor);
    if (!visitor->reading)
        return;
    gather_groups(rules);
    dr_backlog_settle(backlog, rules);
}
