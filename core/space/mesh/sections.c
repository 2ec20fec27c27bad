/* The sections of a mesh: finding, sharing and freeing them, and making one level out of them. */
#include "core/base/random.h"
#include "core/space/mesh/mesh_level.h"

#include <string.h>

/* ---- In a draft ---- */

/* The slot that holds the index plus one of the section with these labels, or else an empty one. */
static uint32_t *slot_of_section(const dr_mesh_level *level, const char *tile, const char *name) {
    for (uint64_t at = dr_hash(dr_hash(0, tile, strlen(tile)), name, strlen(name));; at++) {
        uint32_t *slot = &level->section_table.items[at % level->section_table.count];
        const dr_mesh_section *section = *slot ? level->sections.items[*slot - 1].section : NULL;
        if (!section || (strcmp(section->tile, tile) == 0 && strcmp(section->name, name) == 0))
            return slot;
    }
}

static bool reserve_section(dr_mesh_level *level) {
    dr_memory *memory = &level->base.memory;
    uint32_t count = level->sections.count, slots = 4 * (count + 1);
    if (!DR_RESERVE(memory, level->sections, (size_t)count + 1))
        return false;
    if (2 * count < level->section_table.count)
        return true;
    if (!DR_RESERVE(memory, level->section_table, slots))
        return false;
    memset(level->section_table.items, 0, slots * sizeof(uint32_t));
    level->section_table.count = slots;
    for (uint32_t i = 0; i < count; i++) {
        const dr_placed_section *placed = &level->sections.items[i];
        if (placed->earlier == DR_NO_INDEX)
            *slot_of_section(level, placed->section->tile, placed->section->name) = i + 1;
    }
    return true;
}

static const char *section_label(dr_mesh_section *section, const char *text) {
    const char *copy = *text ? dr_arena_copy(&section->arena, text, strlen(text)) : NULL;
    return copy ? copy : "";
}

dr_mesh_section *dr_mesh_section_for(dr_mesh_level *level, const char *tile, const char *name) {
    dr_memory *memory = &level->base.memory;
    uint32_t *slot = reserve_section(level) ? slot_of_section(level, tile, name) : NULL;
    if (slot && *slot)
        return level->sections.items[*slot - 1].section;
    dr_mesh_section *section = slot ? dr_allocate(memory, sizeof *section) : NULL;
    if (!section)
        return NULL;
    section->references = 1;
    section->memory = *memory;
    section->arena.memory = memory;
    section->tile = section_label(section, tile);
    section->name = section_label(section, name);
    level->sections.items[level->sections.count++] =
        (dr_placed_section){section, .earlier = DR_NO_INDEX};
    *slot = level->sections.count;
    return memory->failed ? NULL : section;
}

void dr_mesh_keep_section(dr_mesh_level *level, const dr_mesh *earlier, uint32_t index) {
    const dr_placed_section *old = &earlier->level->sections.items[index];
    dr_placed_section *placed = DR_PUSH(&level->base.memory, level->sections);
    if (!placed)
        return;
    *placed = (dr_placed_section){old->section, .earlier = index,
                                  .closed = earlier->closed + old->first_part};
    dr_add_references(&old->section->references, 1);
    level->given_parts += old->section->parts.count;
    level->given_polygons += old->section->given_polygons;
    level->given_triangles += old->section->given_triangles;
}

void dr_mesh_release_sections(dr_mesh_level *level) {
    for (uint32_t i = 0; i < level->sections.count; i++) {
        dr_mesh_section *section = level->sections.items[i].section;
        if (dr_add_references(&section->references, -1) > 0)
            continue;
        dr_memory memory = section->memory;
        section->arena.memory = &memory;
        DR_RELEASE(&memory, section->parts);
        DR_RELEASE(&memory, section->polygons);
        DR_RELEASE(&memory, section->triangles);
        DR_RELEASE(&memory, section->polygon_tree);
        DR_RELEASE(&memory, section->triangle_tree);
        dr_arena_release(&section->arena);
        dr_free(&memory, section, sizeof *section);
    }
    DR_RELEASE(&level->base.memory, level->sections);
    DR_RELEASE(&level->base.memory, level->section_table);
}

/* ---- One level ---- */

static void add_to_summary(director_mesh_summary *summary, const dr_mesh_section *section,
                           bool is_first) {
    summary->triangles += section->triangles.count;
    summary->dropped_faces += section->dropped_faces;
    summary->split_faces += section->split_faces;
    for (int i = 0; i < 3; i++) {
        summary->low[i] = is_first ? section->low[i] : dr_lesser(summary->low[i], section->low[i]);
        summary->high[i] =
            is_first ? section->high[i] : dr_greater(summary->high[i], section->high[i]);
    }
}

static void list_parts(dr_mesh_level *level) {
    level->closed =
        dr_arena_allocate(&level->base.arena, (size_t)level->given_parts + level->links.count + 1);
    if (!level->closed || !DR_RESERVE(&level->base.memory, level->parts, level->given_parts))
        return;
    for (uint32_t i = 0; i < level->sections.count; i++) {
        dr_placed_section *placed = &level->sections.items[i];
        placed->first_part = level->parts.count;
        placed->first_triangle = level->summary.triangles;
        add_to_summary(&level->summary, placed->section, i == 0);
        for (uint32_t own = 0; own < placed->section->parts.count; own++) {
            const dr_mesh_part *part = &placed->section->parts.items[own];
            level->closed[level->parts.count] =
                placed->closed ? placed->closed[own] : part->given.closed;
            level->parts.items[level->parts.count++] = part;
        }
        placed->closed = NULL;
    }
    for (uint32_t i = 0; i < level->links.count; i++)
        level->closed[level->parts.count + i] = level->links.items[i].closed;
}

/* Appends a section's polygons and the nodes of its tree, whose root takes the place of `leaf`. */
static void graft_section(dr_mesh_level *level, uint32_t index, uint32_t leaf) {
    dr_placed_section *placed = &level->sections.items[index];
    const dr_mesh_section *section = placed->section;
    placed->first_polygon = level->polygons.count;
    for (uint32_t i = 0; i < section->polygons.count; i++) {
        dr_polygon *polygon = &level->polygons.items[level->polygons.count++];
        *polygon = section->polygons.items[i];
        polygon->part += placed->first_part;
        polygon->section = index;
        polygon->shown.closed = level->closed[polygon->part];
        if (polygon > level->polygons.items)
            polygon->area_before = polygon[-1].area_before + polygon[-1].shown.area;
    }
    uint32_t offset = level->polygon_tree.count - 1;
    for (uint32_t i = 0; i < section->polygon_tree.count; i++) {
        dr_tree_node node = section->polygon_tree.items[i];
        node.first += placed->first_polygon;
        node.child += node.child ? offset : 0;
        level->polygon_tree.items[i ? level->polygon_tree.count++ : leaf] = node;
    }
}

/* A node of the tree of sections comes to count polygons. */
static void graft_under(dr_mesh_level *level, const dr_tree_item *items, uint32_t index) {
    dr_tree_node *node = &level->polygon_tree.items[index];
    if (!node->child) {
        graft_section(level, items[node->first].index, index);
        return;
    }
    node->first = level->polygons.count;
    graft_under(level, items, node->child);
    graft_under(level, items, node->child + 1);
    node->count = level->polygons.count - node->first;
}

static void gather_polygons(dr_mesh_level *level) {
    dr_memory *memory = &level->base.memory;
    DR_ARRAY(dr_tree_item) items = {0};
    size_t polygons = 0, nodes = 0;
    if (!DR_RESERVE(memory, items, level->sections.count))
        return;
    for (uint32_t i = 0; i < level->sections.count; i++) {
        const dr_mesh_section *section = level->sections.items[i].section;
        polygons += section->polygons.count;
        nodes += section->polygon_tree.count + 1;
        if (section->polygons.count)
            items.items[items.count++] = (dr_tree_item){section->polygon_tree.items[0].box, i};
    }
    if (items.count && DR_RESERVE(memory, level->polygons, polygons) &&
        DR_RESERVE(memory, level->polygon_tree, nodes)) {
        dr_tree_build_fine(&level->polygon_tree, memory, items.items, items.count);
        graft_under(level, items.items, 0);
    }
    DR_RELEASE(memory, items);
}

static void gather_solids(dr_mesh_level *level) {
    dr_memory *memory = &level->base.memory;
    if (!DR_RESERVE(memory, level->solid_sections, level->sections.count))
        return;
    for (uint32_t i = 0; i < level->sections.count; i++) {
        const dr_mesh_section *section = level->sections.items[i].section;
        if (section->triangles.count && (*section->tile || *section->name))
            level->solid_sections.items[level->solid_sections.count++] =
                (dr_tree_item){section->solid_box, i};
        else if (section->triangles.count)
            level->main_solids = &level->sections.items[i];
    }
    dr_box_tree narrow = {0};
    dr_tree_build_fine(&narrow, memory, level->solid_sections.items, level->solid_sections.count);
    dr_wide_tree_build(&level->solid_tree, memory, &narrow, dr_ray_spare(level));
    DR_RELEASE(memory, narrow);
}

void dr_mesh_assemble(dr_mesh_level *level) {
    dr_memory *memory = &level->base.memory;
    DR_RELEASE(memory, level->section_table);
    for (uint32_t i = 0; i < level->sections.count && !memory->failed; i++) {
        dr_mesh_section *section = level->sections.items[i].section;
        if (level->sections.items[i].earlier != DR_NO_INDEX)
            continue;
        dr_mesh_derive_faces(level, section);
        section->hash = dr_mesh_section_hash(section, memory);
    }
    if (!memory->failed)
        list_parts(level);
    if (!memory->failed)
        gather_polygons(level);
    if (!memory->failed)
        gather_solids(level);
}

void dr_mesh_triangle(const dr_mesh_level *level, uint32_t index, dr_point corners[3]) {
    const dr_placed_section *placed = level->sections.items;
    for (uint32_t count = level->sections.count; count > 1;) {
        uint32_t half = count / 2;
        bool later = placed[half].first_triangle <= index;
        placed += later ? half : 0;
        count = later ? count - half : half;
    }
    const dr_mesh_section *section = placed->section;
    dr_triangle_corners(section, section->triangles.items[index - placed->first_triangle], corners);
}
