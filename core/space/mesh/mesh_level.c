#include "core/space/mesh/flow_field.h"

static dr_bounds unsnapped(const director_level *level, dr_bounds bounds) {
    (void)level;
    return bounds;
}

static void derive_mesh(director_level *base, const director_level *earlier) {
    dr_mesh_level *level = (dr_mesh_level *)base;
    director_mesh_summary *summary = &level->summary;
    level->player = (dr_body){.climb = HUGE_VAL, .drop = HUGE_VAL, .is_player = true};
    dr_mesh_assemble(level);
    if (!base->memory.failed)
        dr_mesh_derive_portals(level, dr_mesh_level_of(earlier));
    if (!base->memory.failed)
        dr_mesh_derive_islands(level);
    if (!base->memory.failed)
        dr_mesh_derive_flow(level, dr_mesh_level_of(earlier));
    if (!base->memory.failed)
        base->hash = dr_mesh_hash(level, &base->memory);
    base->location_count = summary->polygons = level->polygons.count;
    summary->links = level->links.count;
    summary->islands = level->islands.count;
}

static void release_mesh(director_level *base) {
    dr_mesh_level *level = (dr_mesh_level *)base;
    dr_memory *memory = &base->memory;
    if (level->flow) {
        DR_RELEASE(memory, level->flow->inflows);
        DR_RELEASE(memory, level->flow->latest);
    }
    dr_mesh_release_sections(level);
    DR_RELEASE(memory, level->parts);
    DR_RELEASE(memory, level->links);
    DR_RELEASE(memory, level->polygons);
    DR_RELEASE(memory, level->portals);
    DR_RELEASE(memory, level->walls);
    DR_RELEASE(memory, level->islands);
    DR_RELEASE(memory, level->polygon_tree);
    DR_RELEASE(memory, level->solid_sections);
    DR_RELEASE(memory, level->solid_tree);
}

const dr_level_type dr_mesh_level_type = {.size = sizeof(dr_mesh_level),
                                          .snap = unsnapped,
                                          .derive = derive_mesh,
                                          .write = dr_mesh_write,
                                          .release = release_mesh,
                                          .open = dr_mesh_open};
