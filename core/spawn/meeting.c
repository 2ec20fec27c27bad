#include "core/spawn/meeting.h"

#include <string.h>

#define MEETING_CHECK DR_SECOND
/* For rules whose `area.min` is next to nothing. */
#define MEETING_METRES 5.0

void dr_meeting_step(const dr_spawn_scope *scope) {
    if (!dr_clock_starts_period(scope->services.clock, MEETING_CHECK))
        return;
    dr_agents *agents = &scope->population->agents;
    double within =
        fmax(scope->area->min, MEETING_METRES * scope->services.context->units_per_metre);
    dr_occupants occupants = dr_agents_as_occupants(agents);
    int64_t uncounted = 0;
    for (uint32_t p = 0; p < scope->players->list.count; p++) {
        const dr_player *player = &scope->players->list.items[p];
        if (!player->alive)
            continue;
        dr_nearby nearby = dr_nearby_begin(&occupants, player->position, within, 0, &uncounted);
        for (uint32_t i; dr_nearby_next(&nearby, &i);)
            if (agents->details[i].unmet &&
                dr_distance_squared(player->position, dr_occupant_position(&occupants, i)) <=
                    within * within)
                dr_agent_meet(&agents->details[i]);
    }
}

/* A queue expects to leave some behind, so its losses are judged together, when they are reported.
 */
void dr_notice_unmet(const dr_services *services, const dr_agent *agent, const char *reason) {
    if (!agent->unmet || strcmp(reason, "rule") == 0 || strcmp(reason, "level") == 0)
        return;
    if (!agent->request) {
        agent->kind->wasted++;
        return;
    }
    DR_NOTICE(services->problems, "unmet", 1,
              "a \"%s\" that \"%s\" asked for was despawned (%s) before it met anyone; `keep = "
              "true` would keep it",
              dr_services_name(services, agent->kind->is.name),
              agent->rule ? dr_services_name(services, agent->rule) : "console", reason);
}
