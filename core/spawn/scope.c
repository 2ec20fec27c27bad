#include "core/spawn/scope.h"

#include "core/spawn/population.h"

director_view dr_view_or_default(director_view view, const dr_area *area) {
    if (!(view.width > 0 && view.height > 0)) {
        view.width = area->view_width;
        view.height = area->view_height;
    }
    return view;
}

static dr_point with_explained_height(const dr_space *space, dr_point point) {
    space->type->locate(space, point, &point.z);
    return point;
}

bool dr_is_beyond_everyone(const dr_spawn_scope *scope, dr_point point, double distance) {
    for (uint32_t i = 0; i < scope->players->list.count; i++) {
        const dr_player *player = &scope->players->list.items[i];
        dr_point level = {point.x, point.y, player->position.z};
        if (player->alive && dr_distance_squared(player->position, level) <= distance * distance &&
            (dr_distance_squared(player->position, point) <= distance * distance ||
             dr_distance_squared(with_explained_height(scope->space, player->position),
                                 with_explained_height(scope->space, point)) <=
                 distance * distance))
            return false;
    }
    return true;
}

dr_surroundings dr_surroundings_of(const dr_spawn_scope *scope, dr_viewer *viewers) {
    uint32_t viewer_count = dr_players_viewers(scope->players, dr_now(&scope->services), viewers);
    for (uint32_t i = 0; scope->area->view_width > 0 && i < viewer_count; i++)
        viewers[i].view = dr_view_or_default(viewers[i].view, scope->area);
    return dr_surroundings_with(scope, viewers, viewer_count);
}

dr_surroundings dr_surroundings_with(const dr_spawn_scope *scope, const dr_viewer *viewers,
                                     uint32_t viewer_count) {
    const dr_viewpoints *viewpoints = &scope->population->viewpoints;
    const dr_host_checks *checks = &scope->population->checks;
    return (dr_surroundings){
        .space = scope->space,
        .area = dr_area_in(scope->space, *scope->area),
        .viewers = viewers,
        .viewer_count = viewer_count,
        .agents = dr_agents_as_occupants(&scope->population->agents),
        .avoided = scope->population->avoided.spots,
        .avoided_count = scope->population->avoided.count,
        .veto = scope->services.context->veto,
        .veto_user = scope->services.context->user,
        .past = viewpoints->past.items,
        .coming = viewpoints->coming.items,
        .past_count = viewpoints->past.count,
        .coming_count = viewpoints->coming.count,
        .excludes = checks->open.count || checks->refused.count ? dr_host_excludes : NULL,
        .excludes_user = scope};
}
