#include "core/space/mesh/walks.h"

static dr_bounds unsnapped(const director_level *level, dr_bounds bounds) {
    (void)level;
    return bounds;
}

static void note_closed(dr_mesh_level *level) {
    uint32_t parts = level->parts.count;
    level->closed = dr_arena_allocate(&level->base.arena, (size_t)parts + level->links.count + 1);
    for (uint32_t i = 0; level->closed && i < parts + level->links.count; i++)
        level->closed[i] =
            i < parts ? level->parts.items[i].given.closed : level->links.items[i - parts].closed;
}

static void derive_mesh(director_level *base, const director_level *earlier) {
    (void)earlier;
    dr_mesh_level *level = (dr_mesh_level *)base;
    director_mesh_summary *summary = &level->summary;
    level->player = (dr_body){.climb = HUGE_VAL, .drop = HUGE_VAL, .is_player = true};
    note_closed(level);
    dr_mesh_derive_faces(level);
    if (!base->memory.failed)
        dr_mesh_derive_portals(level);
    if (!base->memory.failed)
        dr_mesh_derive_flow(level);
    base->location_count = summary->polygons = level->polygons.count;
    summary->triangles = level->triangles.count;
    summary->links = level->links.count;
    summary->islands = level->islands.count;
}

static void release_mesh(director_level *base) {
    dr_mesh_level *level = (dr_mesh_level *)base;
    dr_memory *memory = &base->memory;
    if (level->flow)
        dr_walks_release(level->flow);
    DR_RELEASE(memory, level->parts);
    DR_RELEASE(memory, level->links);
    DR_RELEASE(memory, level->polygons);
    DR_RELEASE(memory, level->portals);
    DR_RELEASE(memory, level->walls);
    DR_RELEASE(memory, level->triangles);
    DR_RELEASE(memory, level->islands);
    DR_RELEASE(memory, level->polygon_tree);
    DR_RELEASE(memory, level->triangle_tree);
}

const dr_level_type dr_mesh_level_type = {.size = sizeof(dr_mesh_level),
                                          .snap = unsnapped,
                                          .derive = derive_mesh,
                                          .write = dr_mesh_write,
                                          .release = release_mesh,
                                          .open = dr_mesh_open};
