/* An any-angle flood whose result does not depend on the order of its work: a way is kept if it
 * beats, somewhere on its portal, all the polygon's ways of lower rank. So a polygon's ways follow
 * from its neighbours' alone.
 *
 * A revised level replays the earlier level's ways in order of rank. It copies those of a polygon
 * that is asleep, and searches only into polygons that are awake. Those beside the change begin
 * awake, and one whose ways come out differently wakes those that it leads to. */
#include "core/space/mesh/flow_field.h"

#include "core/space/mesh/walks.h"
#include "core/space/mesh/window.h"

#include <string.h>

typedef struct polygon_state {
    uint32_t was;      /* its index in the earlier level, or DR_NO_INDEX */
    uint32_t entrance; /* the first of the portals that lead to it */
    bool is_awake, leads_to_awake, has_changed;
} polygon_state;

typedef struct offered_inflow {
    dr_inflow inflow; /* `sibling` is its polygon's latest when it was judged */
    const dr_portal *portal;
    uint32_t next_free;
} offered_inflow;

typedef struct flooding {
    dr_mesh_level *level;
    const dr_mesh_level *earlier;
    dr_flow_field *field;
    dr_memory *memory;
    dr_walker walker;
    DR_ARRAY(polygon_state) states;
    DR_ARRAY(uint32_t) now;           /* by earlier polygon: its index now, or DR_NO_INDEX */
    DR_ARRAY(uint32_t) next_entrance; /* by portal */
    DR_ARRAY(offered_inflow) offers;
    uint32_t free_offer;
    dr_frontier frontier; /* of offers, by rank */
} flooding;

/* ---- Ways ---- */

static double length_by_inflow(const dr_inflow *inflow, dr_point to) {
    dr_point crossing = dr_plan_crossing(inflow->right, inflow->left, inflow->turn, to);
    return inflow->walked + dr_distance(inflow->turn, crossing) + dr_distance(crossing, to);
}

double dr_mesh_flow(const dr_mesh_level *level, dr_point point, uint32_t polygon) {
    const dr_flow_field *field = level->flow;
    double length = HUGE_VAL;
    if (field && polygon < level->polygons.count)
        for (uint32_t i = field->latest.items[polygon]; i != DR_NO_INDEX;
             i = field->inflows.items[i].sibling)
            length = dr_lesser(length, length_by_inflow(&field->inflows.items[i], point));
    return length < HUGE_VAL ? length : -1;
}

static bool has_inflow(const dr_flow_field *field, uint32_t polygon, const dr_inflow *inflow) {
    for (uint32_t i = field->latest.items[polygon];
         i != DR_NO_INDEX && field->inflows.items[i].rank >= inflow->rank;
         i = field->inflows.items[i].sibling) {
        const dr_inflow *other = &field->inflows.items[i];
        if (other->rank == inflow->rank && other->walked == inflow->walked &&
            dr_is_same_point(other->turn, inflow->turn) &&
            dr_is_same_point(other->right, inflow->right) &&
            dr_is_same_point(other->left, inflow->left))
            return true;
    }
    return false;
}

static bool is_best_at(const flooding *flood, const dr_inflow *inflow, dr_point point) {
    const dr_flow_field *field = flood->field;
    double enough = length_by_inflow(inflow, point) + dr_metres(flood->level, DR_WORTH_KEEPING);
    for (uint32_t i = field->latest.items[inflow->polygon]; i != DR_NO_INDEX;
         i = field->inflows.items[i].sibling) {
        const dr_inflow *other = &field->inflows.items[i];
        if (other->rank < inflow->rank && length_by_inflow(other, point) <= enough)
            return false;
    }
    return true;
}

/* `portal` is NULL if the window is a point. */
static bool is_worth_keeping(const flooding *flood, const dr_inflow *inflow,
                             const dr_portal *portal) {
    if (flood->field->latest.items[inflow->polygon] == DR_NO_INDEX)
        return true;
    if (has_inflow(flood->field, inflow->polygon, inflow))
        return false;
    if (!portal)
        return is_best_at(flood, inflow, inflow->turn);
    return is_best_at(flood, inflow, portal->right) || is_best_at(flood, inflow, portal->left) ||
           is_best_at(flood, inflow, dr_between(portal->right, portal->left, 0.5));
}

/* ---- Searching ---- */

static void queue_inflow(flooding *flood, const dr_inflow *inflow, const dr_portal *portal) {
    uint32_t slot = flood->free_offer;
    if (slot != DR_NO_INDEX)
        flood->free_offer = flood->offers.items[slot].next_free;
    else if (DR_RESERVE(flood->memory, flood->offers, (size_t)flood->offers.count + 1))
        slot = flood->offers.count++;
    else
        return;
    flood->offers.items[slot] = (offered_inflow){*inflow, portal};
    dr_frontier_push(&flood->frontier, flood->memory, (dr_open_node){inflow->rank, slot});
}

static void offer_inflow(flooding *flood, const dr_inflow *from, dr_inflow inflow,
                         const dr_portal *portal) {
    dr_point nearest = dr_plan_nearest(inflow.right, inflow.left, inflow.turn);
    inflow.rank = dr_greater(inflow.walked + dr_distance(inflow.turn, nearest),
                             from->rank * (1 + 0x1p-50) + 0x1p-100);
    inflow.polygon = portal->to;
    inflow.sibling = flood->field->latest.items[portal->to];
    portal = portal->link == DR_NO_INDEX ? portal : NULL;
    if (is_worth_keeping(flood, &inflow, portal))
        queue_inflow(flood, &inflow, portal);
}

static void offer_turn(flooding *flood, const dr_inflow *from, dr_point turn,
                       const dr_portal *portal) {
    double walked = from->walked + dr_distance(from->turn, turn);
    offer_inflow(flood, from, (dr_inflow){turn, portal->right, portal->left, walked}, portal);
}

static void flow_through(flooding *flood, const dr_inflow *from, const dr_portal *portal) {
    dr_point a = portal->right, b = portal->left;
    if (!dr_walker_passes(&flood->walker, portal, false))
        return;
    if (portal->link != DR_NO_INDEX) {
        double walked = length_by_inflow(from, a) + dr_mesh_link_length(flood->level, portal);
        offer_inflow(flood, from, (dr_inflow){b, b, b, walked}, portal);
        return;
    }
    /* A portal that faces the turn, as the way back does, is reached only by turning. */
    dr_window_view view = dr_view_through(from->turn, from->right, from->left, portal);
    bool goes_straight = view.seen.low < view.seen.high && dr_leftness(a, b, from->turn) >= 0;
    if (goes_straight)
        offer_inflow(flood, from,
                     (dr_inflow){from->turn, dr_between(a, b, view.seen.low),
                                 dr_between(a, b, view.seen.high), from->walked},
                     portal);
    if (view.turns_right || !(goes_straight || view.turns_left))
        offer_turn(flood, from, from->right, portal);
    if (view.turns_left)
        offer_turn(flood, from, from->left, portal);
}

static void keep_inflow(flooding *flood, const dr_inflow *inflow, uint32_t index) {
    dr_flow_field *field = flood->field;
    if (!DR_RESERVE(flood->memory, field->inflows, (size_t)field->inflows.count + 1))
        return;
    dr_inflow *kept = &field->inflows.items[field->inflows.count];
    *kept = *inflow;
    kept->polygon = index;
    kept->sibling = field->latest.items[index];
    field->latest.items[index] = field->inflows.count++;
    if (!flood->states.items[index].leads_to_awake)
        return;
    const dr_polygon *polygon = &flood->level->polygons.items[index];
    for (uint32_t i = 0; i < polygon->portal_count; i++) {
        const dr_portal *portal = &flood->level->portals.items[polygon->first_portal + i];
        if (flood->states.items[portal->to].is_awake)
            flow_through(flood, kept, portal);
    }
}

/* Offers it every way that it has missed. Those that it has kept or refused are refused now. */
static void wake_polygon(flooding *flood, uint32_t index) {
    const dr_flow_field *field = flood->field;
    if (index == DR_NO_INDEX || flood->states.items[index].is_awake)
        return;
    flood->states.items[index].is_awake = true;
    for (uint32_t entrance = flood->states.items[index].entrance; entrance != DR_NO_INDEX;
         entrance = flood->next_entrance.items[entrance]) {
        const dr_portal *portal = &flood->level->portals.items[entrance];
        flood->states.items[portal->from].leads_to_awake = true;
        for (uint32_t i = field->latest.items[portal->from]; i != DR_NO_INDEX;
             i = field->inflows.items[i].sibling)
            flow_through(flood, &field->inflows.items[i], portal);
    }
}

static void note_changed_polygon(flooding *flood, uint32_t index) {
    const dr_polygon *polygon = &flood->level->polygons.items[index];
    flood->states.items[index].has_changed = true;
    for (uint32_t i = 0; i < polygon->portal_count; i++)
        wake_polygon(flood, flood->level->portals.items[polygon->first_portal + i].to);
}

static void take_offers_up_to(flooding *flood, double rank) {
    while (flood->frontier.count && flood->frontier.items[0].cost <= rank &&
           !flood->memory->failed) {
        uint32_t slot = dr_frontier_pop(&flood->frontier).index;
        offered_inflow offer = flood->offers.items[slot];
        flood->offers.items[slot].next_free = flood->free_offer;
        flood->free_offer = slot;
        if (offer.inflow.sibling != flood->field->latest.items[offer.inflow.polygon] &&
            !is_worth_keeping(flood, &offer.inflow, offer.portal))
            continue;
        const polygon_state *state = &flood->states.items[offer.inflow.polygon];
        if (!state->has_changed && !has_inflow(flood->earlier->flow, state->was, &offer.inflow))
            note_changed_polygon(flood, offer.inflow.polygon);
        keep_inflow(flood, &offer.inflow, offer.inflow.polygon);
    }
}

static void replay_earlier_inflows(flooding *flood) {
    const dr_flow_field *old = flood->earlier->flow;
    for (uint32_t i = 0; i < old->inflows.count && !flood->memory->failed; i++) {
        const dr_inflow *inflow = &old->inflows.items[i];
        uint32_t index = flood->now.items[inflow->polygon];
        if (index == DR_NO_INDEX)
            continue;
        if (inflow->rank == 0)
            wake_polygon(flood, index);
        take_offers_up_to(flood, inflow->rank);
        const polygon_state *state = &flood->states.items[index];
        if (!state->is_awake)
            keep_inflow(flood, inflow, index);
        else if (!state->has_changed && !has_inflow(flood->field, index, inflow))
            note_changed_polygon(flood, index);
    }
}

/* ---- What has changed ---- */

static bool match_earlier_polygons(flooding *flood) {
    const dr_mesh_level *level = flood->level, *earlier = flood->earlier;
    size_t inflows = earlier->flow->inflows.count;
    if (!DR_RESERVE(flood->memory, flood->now, (size_t)earlier->polygons.count + 1) ||
        !DR_RESERVE(flood->memory, flood->field->inflows, inflows + inflows / 16))
        return false;
    memset(flood->now.items, 0xFF, earlier->polygons.count * sizeof(uint32_t));
    for (uint32_t i = 0; i < level->sections.count; i++) {
        const dr_placed_section *placed = &level->sections.items[i];
        if (placed->earlier == DR_NO_INDEX)
            continue;
        for (uint32_t own = 0; own < placed->section->polygons.count; own++) {
            uint32_t was = earlier->sections.items[placed->earlier].first_polygon + own;
            flood->states.items[placed->first_polygon + own].was = was;
            flood->now.items[was] = placed->first_polygon + own;
        }
    }
    return true;
}

/* An edge between two polygons that stayed is as it was. A link may have moved to others. */
static void wake_beside_changes(flooding *flood) {
    const dr_mesh_level *level = flood->level, *earlier = flood->earlier;
    for (uint32_t i = 0; i < level->portals.count; i++) {
        polygon_state *state = &flood->states.items[level->portals.items[i].to];
        flood->next_entrance.items[i] = state->entrance;
        state->entrance = i;
    }
    for (uint32_t i = 0; i < level->polygons.count; i++) {
        if (flood->states.items[i].was != DR_NO_INDEX)
            continue;
        wake_polygon(flood, i);
        note_changed_polygon(flood, i);
    }
    for (uint32_t i = 0; level->links.count && i < level->portals.count; i++)
        if (level->portals.items[i].link != DR_NO_INDEX)
            wake_polygon(flood, level->portals.items[i].to);
    for (uint32_t i = 0; earlier && i < earlier->portals.count; i++) {
        const dr_portal *portal = &earlier->portals.items[i];
        if (portal->link != DR_NO_INDEX || flood->now.items[portal->from] == DR_NO_INDEX)
            wake_polygon(flood, flood->now.items[portal->to]);
    }
}

static bool begin_flooding(flooding *flood) {
    uint32_t count = flood->level->polygons.count;
    if (!DR_RESERVE(flood->memory, flood->field->latest, count) ||
        !DR_RESERVE(flood->memory, flood->states, count) ||
        !DR_RESERVE(flood->memory, flood->next_entrance, flood->level->portals.count))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        flood->field->latest.items[i] = DR_NO_INDEX;
        flood->states.items[i] = (polygon_state){DR_NO_INDEX, DR_NO_INDEX};
    }
    if (flood->earlier && !match_earlier_polygons(flood))
        return false;
    wake_beside_changes(flood);
    return true;
}

static void show_polygons_flow(const flooding *flood) {
    for (uint32_t i = 0; i < flood->level->polygons.count; i++) {
        dr_polygon *polygon = &flood->level->polygons.items[i];
        const polygon_state *state = &flood->states.items[i];
        polygon->shown.flow = flood->earlier && !state->has_changed
                                  ? flood->earlier->polygons.items[state->was].shown.flow
                                  : dr_mesh_flow(flood->level, dr_polygon_middle(polygon), i);
    }
}

void dr_flow_field_measure(dr_mesh_level *level, const dr_mesh_level *earlier,
                           const dr_footing *starts, uint32_t start_count) {
    /* Which joins a limit misses depends on the whole level. */
    bool repairs =
        earlier && earlier->flow && !earlier->has_missed_joins && !level->has_missed_joins;
    flooding flood = {level,
                      repairs ? earlier : NULL,
                      level->flow,
                      &level->base.memory,
                      dr_walker_of(&(dr_mesh){level}, &level->player),
                      .free_offer = DR_NO_INDEX};
    if (begin_flooding(&flood)) {
        for (uint32_t i = 0; i < start_count; i++) {
            dr_point at = starts[i].point;
            dr_inflow start = {at, at, at, .polygon = starts[i].polygon, .sibling = DR_NO_INDEX};
            wake_polygon(&flood, start.polygon);
            if (start.polygon != DR_NO_INDEX)
                queue_inflow(&flood, &start, NULL);
        }
        if (repairs)
            replay_earlier_inflows(&flood);
        take_offers_up_to(&flood, HUGE_VAL);
        show_polygons_flow(&flood);
    }
    DR_RELEASE(flood.memory, flood.states);
    DR_RELEASE(flood.memory, flood.now);
    DR_RELEASE(flood.memory, flood.next_entrance);
    DR_RELEASE(flood.memory, flood.offers);
    DR_RELEASE(flood.memory, flood.frontier);
}
