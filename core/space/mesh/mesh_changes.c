/* What the host changes in a mesh, and how that is saved.
 *
 * The data of "area" and of "link" is a name and whether it is open. That of "tile" and of
 * "reshape" is a name and, unless it is being removed, the encoded level that replaces it. */
#include "core/base/spelling.h"
#include "core/space/mesh/mesh_parts.h"

#include <assert.h>
#include <string.h>

/* A switch is a part or a link, numbered as dr_mesh.closed has them. */
static uint32_t switch_count(const dr_mesh_level *level) {
    return level->parts.count + level->links.count;
}

static const char *name_of_switch(const dr_mesh_level *level, uint32_t index) {
    return index < level->parts.count ? level->parts.items[index]->given.name
                                      : level->links.items[index - level->parts.count].name;
}

static const char *name_in_change(const dr_change *change) {
    return director_as_string(director_item(change->data, 0), "");
}

void dr_mesh_forget_switches(dr_mesh_space *space) {
    if (space->closed)
        dr_free(space->base.memory, space->closed, switch_count(space->mesh.level) * sizeof(bool));
    space->closed = NULL;
    space->flood.key = 0;
    space->mesh.closed = space->mesh.level->closed;
}

static void set_switch(dr_mesh_space *space, uint32_t index, bool closed) {
    size_t bytes = switch_count(space->mesh.level) * sizeof(bool);
    if (!space->closed && (space->closed = dr_allocate(space->base.memory, bytes)) != NULL)
        space->mesh.closed = memcpy(space->closed, space->mesh.level->closed, bytes);
    if (space->closed && space->closed[index] != closed)
        space->flood.key = 0;
    if (space->closed)
        space->closed[index] = closed;
}

static void check_area(const dr_space *base, dr_change *change) {
    const dr_mesh_level *level = dr_mesh_of(base)->level;
    const char *name = name_in_change(change);
    for (uint32_t i = 0; *name && i < switch_count(level); i++)
        if (strcmp(name_of_switch(level, i), name) == 0)
            return;
    dr_spelling spelling = {.wrong = name};
    for (uint32_t i = 0; i < switch_count(level); i++)
        if (*name_of_switch(level, i))
            dr_spelling_offer(&spelling, name_of_switch(level, i));
    dr_draft_fail(&change->draft, DIRECTOR_NOT_FOUND,
                  "the level has no area or link named \"%.63s\"%s", name,
                  dr_spelling_hint(&spelling));
}

static void switch_area(dr_space *base, dr_change *change) {
    const dr_mesh_level *level = dr_mesh_of(base)->level;
    bool open = director_as_boolean(director_item(change->data, 1), true);
    for (uint32_t i = 0; i < switch_count(level); i++)
        if (strcmp(name_of_switch(level, i), name_in_change(change)) == 0)
            set_switch((dr_mesh_space *)base, i, !open);
}

/* ---- Replacing. The revised level starts with everything as open or closed as it is now. ---- */

static void copy_all_but(dr_draft *draft, const dr_mesh *mesh, const char *name, bool by_tile) {
    const dr_mesh_level *old = mesh->level;
    draft->earlier = &old->base;
    for (uint32_t i = 0; i < old->sections.count; i++) {
        const dr_mesh_section *section = old->sections.items[i].section;
        if (strcmp(by_tile ? section->tile : section->name, name) != 0)
            dr_mesh_keep_section((dr_mesh_level *)draft->level, mesh, i);
    }
    for (uint32_t i = 0; i < old->links.count; i++) {
        director_mesh_link link = old->links.items[i];
        link.closed = mesh->closed[old->parts.count + i];
        if (strcmp(by_tile ? link.tile : link.name, name) != 0)
            dr_mesh_draft_add_link(draft, &link);
    }
}

static void draft_replacement(const dr_space *base, dr_change *change, bool by_tile) {
    const char *name = name_in_change(change);
    director_mesh_space settings = dr_mesh_of(base)->level->summary.space;
    settings.allocator = base->memory->allocator;
    if (!dr_mesh_draft_begin(&change->draft, &settings))
        return;
    if (!*name)
        dr_draft_fail(&change->draft, DIRECTOR_INVALID_ARGUMENT, "the name is empty");
    copy_all_but(&change->draft, dr_mesh_of(base), name, by_tile);
    dr_mesh_read_contents(&change->draft, director_item(change->data, 1), by_tile ? NULL : name,
                          by_tile ? name : NULL);
}

/* A draft is cheap beside what is derived from it, so the check is to make one. */
static void check_replacement(const dr_space *base, dr_change *change, bool by_tile) {
    draft_replacement(base, change, by_tile);
    dr_draft_is_sound(&change->draft);
    dr_level_release(change->draft.level);
    change->draft.level = NULL;
}

static void check_tile(const dr_space *base, dr_change *change) {
    check_replacement(base, change, true);
}

static void replace_tile(dr_space *base, dr_change *change) {
    draft_replacement(base, change, true);
    dr_draft_copy_landmarks(&change->draft, base->level);
}

static void check_reshaping(const dr_space *base, dr_change *change) {
    check_replacement(base, change, false);
}

static void reshape_area(dr_space *base, dr_change *change) {
    draft_replacement(base, change, false);
    dr_draft_copy_landmarks(&change->draft, base->level);
}

const dr_change_type dr_mesh_changes[] = {
    {"area", check_area, switch_area},
    {"link", check_area, switch_area},
    {"tile", check_tile, replace_tile, true},
    {"reshape", check_reshaping, reshape_area, true},
    {0},
};

/* ---- Saving. A save lists the switches that differ from the level's. ---- */

static void visit_mesh_flood(dr_mesh_flood *flood, dr_visitor *visitor) {
    if (!visitor->reading && !flood->key)
        return;
    flood->has_walks &= !visitor->reading;
    dr_visit_enter(visitor, "flood");
    dr_visit_bits(visitor, "key", &flood->key);
    dr_visit_point(visitor, "origin", &flood->origin.point);
    dr_visit_count(visitor, "polygon", &flood->origin.polygon, UINT32_MAX);
    dr_visit_number(visitor, "walk", &flood->walk, 0, HUGE_VAL);
    dr_visit_integer(visitor, "paid", &flood->paid, 0, INT64_MAX);
    dr_visit_leave(visitor);
}

void dr_mesh_visit(dr_space *base, dr_visitor *visitor) {
    dr_mesh_space *space = (dr_mesh_space *)base;
    const dr_mesh_level *level = space->mesh.level;
    uint32_t all = switch_count(level), count = 0;
    const bool reading = visitor->reading;
    if (reading)
        dr_mesh_forget_switches(space);
    for (uint32_t i = 0; space->closed && i < all; i++)
        count += space->closed[i] != level->closed[i];
    count = dr_visit_list(visitor, "switched", count, all);
    assert(reading || space->closed || count == 0);
    for (uint32_t i = 0, index = 0; i < count; i++, index++) {
        while (!reading && space->closed[index] == level->closed[index])
            index++;
        dr_visit_item(visitor, i);
        dr_visit_count(visitor, "index", &index, all - 1);
        dr_visit_leave(visitor);
        if (reading && index < all)
            set_switch(space, index, !level->closed[index]);
    }
    dr_visit_leave(visitor);
    visit_mesh_flood(&space->flood, visitor);
}
