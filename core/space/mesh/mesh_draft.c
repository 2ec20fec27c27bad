/* Checks and copies the parts of a mesh. */
#include "core/space/mesh/mesh_level.h"

#include <string.h>

enum { LONGEST_MESH_LABEL = 255, MOST_MESH_VERTICES = 3 * DIRECTOR_MAX_MESH_TRIANGLES };
enum {
    AREA_FLAGS =
        DIRECTOR_CELL_BLOCKED | DIRECTOR_CELL_NO_SPAWN | DIRECTOR_CELL_DOOR | DIRECTOR_CELL_WATER
};

static void settle_length(dr_draft *draft, const char *name, double *length, double usual) {
    *length = *length < 0 ? usual : *length;
    if (!(*length <= 1e7))
        dr_draft_fail(draft, DIRECTOR_INVALID_ARGUMENT, "%s must be a number up to 1e7", name);
}

bool dr_mesh_draft_begin(dr_draft *draft, const director_mesh_space *settings) {
    director_mesh_space space = *settings;
    double metre = space.units_per_metre;
    *draft = (dr_draft){0};
    if (!(metre >= 1e-3 && metre <= 1e6))
        dr_draft_fail(draft, DIRECTOR_INVALID_ARGUMENT, "units_per_metre must be from 1e-3 to 1e6");
    settle_length(draft, "agent_radius", &space.agent_radius, DR_USUAL_RADIUS * metre);
    settle_length(draft, "agent_height", &space.agent_height, DR_USUAL_HEIGHT * metre);
    settle_length(draft, "agent_climb", &space.agent_climb, DR_USUAL_STEP * metre);
    settle_length(draft, "spacing", &space.spacing, metre);
    if (space.spacing < 0.01 * metre)
        dr_draft_fail(draft, DIRECTOR_INVALID_ARGUMENT, "spacing must be at least 1 cm");
    if (!dr_draft_begin(draft, &dr_mesh_level_type, &space.allocator))
        return false;
    space.size = sizeof space;
    ((dr_mesh_level *)draft->level)->summary.space = space;
    return true;
}

static void check_mesh_label(dr_draft *draft, const char *what, const char *text) {
    if (!text || strlen(text) > LONGEST_MESH_LABEL)
        dr_draft_fail(draft, DIRECTOR_INVALID_ARGUMENT, "`%s` must be a string of at most %d bytes",
                      what, LONGEST_MESH_LABEL);
}

static const char *copy_mesh_label(dr_arena *arena, const char *text) {
    return *text ? dr_arena_copy(arena, text, strlen(text)) : "";
}

/* A geometry of the host's on its way to being a part. */
typedef struct part_copy {
    dr_draft *draft;
    director_geometry from;
    bool solid;
    char place[96];     /* for messages */
    uint32_t *renumber; /* by the host's vertex: 0 if it is not used, or else ours plus 1 */
    size_t vertices, indices, faces, triangles; /* that are taken */
} part_copy;

static const char *geometry_fault(const director_geometry *from) {
    size_t vertex_size = 3 * (from->doubles ? sizeof(double) : sizeof(float));
    if (from->vertex_count && !from->vertices)
        return "`vertices` is null";
    if (from->index_count && !from->indices)
        return "`indices` is null";
    if (from->vertex_stride && from->vertex_stride < vertex_size)
        return "`vertex_stride` is less than the size of a vertex; it is in bytes";
    if (from->index_size != 2 && from->index_size != 4)
        return "`index_size` must be 2 or 4";
    if (!from->face_sizes && (from->indices ? from->index_count : from->vertex_count) % 3)
        return "the corners do not make whole triangles; other faces need `face_sizes`";
    if (from->up > DIRECTOR_UP_Y_LEFT_HANDED)
        return "`up` must be a DIRECTOR_UP_ value";
    if (!(from->scale > 0 && isfinite(from->scale)))
        return "`scale` must be above 0";
    return from->flags & ~AREA_FLAGS ? "`flags` may hold only NO_SPAWN, DOOR, WATER and BLOCKED"
                                     : NULL;
}

static uint32_t host_index(const director_geometry *from, size_t at) {
    uint16_t small;
    uint32_t index = (uint32_t)at;
    if (from->indices && from->index_size == sizeof small) {
        memcpy(&small, (const char *)from->indices + at * sizeof small, sizeof small);
        index = small;
    } else if (from->indices) {
        memcpy(&index, (const char *)from->indices + at * sizeof index, sizeof index);
    }
    return index;
}

static dr_point host_vertex(const director_geometry *from, size_t index) {
    float floats[3];
    double xyz[3];
    size_t size = from->doubles ? sizeof xyz : sizeof floats;
    memcpy(from->doubles ? (void *)xyz : (void *)floats,
           (const char *)from->vertices +
               index * (from->vertex_stride ? from->vertex_stride : size),
           size);
    for (int i = 0; i < 3; i++)
        xyz[i] = (from->doubles ? xyz[i] : floats[i]) * from->scale;
    if (from->up == DIRECTOR_UP_Z)
        return dr_point_of(xyz);
    return (dr_point){xyz[0], from->up == DIRECTOR_UP_Y ? 0 - xyz[2] : xyz[2], xyz[1]};
}

static uint32_t host_face_size(const director_geometry *from, size_t face) {
    return from->face_sizes ? from->face_sizes[face] : 3;
}

static bool takes_face(const director_geometry *from, size_t face) {
    return (!from->face_areas || from->face_areas[face] == from->area) &&
           host_face_size(from, face) >= 3;
}

static bool count_faces(part_copy *copy) {
    const director_geometry *from = &copy->from;
    const dr_mesh_level *level = dr_mesh_level_of(copy->draft->level);
    size_t corners = 0, held = copy->solid ? level->given_triangles : level->given_polygons;
    size_t most = copy->solid ? DIRECTOR_MAX_MESH_TRIANGLES : DIRECTOR_MAX_MESH_POLYGONS;
    for (size_t face = 0; face < from->face_count && copy->draft->status == DIRECTOR_OK; face++) {
        uint32_t size = host_face_size(from, face), taken = takes_face(from, face);
        corners += size;
        copy->faces += taken;
        copy->indices += taken ? size : 0;
        copy->triangles += taken ? size - 2 : 0;
        if (size > DIRECTOR_MAX_FACE_CORNERS)
            dr_draft_fail(copy->draft, DIRECTOR_OVER_LIMIT, "%s: face %zu has more than %d corners",
                          copy->place, face, DIRECTOR_MAX_FACE_CORNERS);
        else if (held + copy->triangles > most)
            dr_draft_fail(copy->draft, DIRECTOR_OVER_LIMIT,
                          "%s: the level would have more than %zu %s triangles", copy->place, most,
                          copy->solid ? "solid" : "walkable");
    }
    if (corners != from->index_count)
        dr_draft_fail(copy->draft, DIRECTOR_INVALID_ARGUMENT,
                      "%s: `face_sizes` add up to %zu corners, but there are %zu", copy->place,
                      corners, from->index_count);
    return copy->draft->status == DIRECTOR_OK;
}

static void copy_face(part_copy *copy, size_t face, size_t first, uint32_t *indices) {
    dr_point corners[DIRECTOR_MAX_FACE_CORNERS];
    uint32_t size = host_face_size(&copy->from, face);
    for (uint32_t i = 0; i < size; i++) {
        uint32_t index = host_index(&copy->from, first + i);
        if (index >= copy->from.vertex_count) {
            dr_draft_fail(copy->draft, DIRECTOR_INVALID_ARGUMENT,
                          "%s: face %zu uses vertex %u, but there are only %zu", copy->place, face,
                          index, copy->from.vertex_count);
            return;
        }
        corners[i] = host_vertex(&copy->from, index);
        if (!dr_point_is_valid(corners[i]))
            dr_draft_fail(copy->draft, DIRECTOR_INVALID_ARGUMENT,
                          "%s: vertex %u must be finite and within 1e9 of zero", copy->place,
                          index);
        if (!copy->renumber[index])
            copy->renumber[index] = (uint32_t)++copy->vertices;
        indices[i] = copy->renumber[index] - 1;
    }
    if (!copy->solid && dr_face_crosses_itself(corners, size))
        dr_draft_fail(copy->draft, DIRECTOR_INVALID_ARGUMENT,
                      "%s: face %zu crosses itself, near (%g, %g, %g)", copy->place, face,
                      corners[0].x, corners[0].y, corners[0].z);
}

/* Points `ours` at copies of the arrays. */
static void copy_arrays(part_copy *copy, dr_arena *arena, director_geometry *ours) {
    const director_geometry *from = &copy->from;
    bool all_triangles = copy->indices == 3 * copy->faces;
    uint32_t *indices = dr_arena_allocate(arena, copy->indices * sizeof *indices);
    uint32_t *sizes = all_triangles ? NULL : dr_arena_allocate(arena, copy->faces * sizeof *sizes);
    ours->indices = indices;
    ours->face_sizes = sizes;
    for (size_t face = 0, first = 0; face < from->face_count && dr_draft_is_sound(copy->draft);
         first += host_face_size(from, face++)) {
        if (!takes_face(from, face))
            continue;
        copy_face(copy, face, first, indices + ours->index_count);
        ours->index_count += host_face_size(from, face);
        if (sizes)
            sizes[ours->face_count] = host_face_size(from, face);
        ours->face_count++;
    }
    if (!dr_draft_is_sound(copy->draft))
        return;
    dr_point *vertices = dr_arena_allocate(arena, copy->vertices * sizeof *vertices);
    for (size_t i = 0; vertices && i < from->vertex_count; i++)
        if (copy->renumber[i])
            vertices[copy->renumber[i] - 1] = host_vertex(from, i);
    ours->vertices = vertices;
    ours->vertex_count = copy->vertices;
}

static bool begin_part(part_copy *copy, const director_geometry *ours) {
    dr_draft *draft = copy->draft;
    director_geometry *from = &copy->from;
    uint32_t parts = dr_mesh_level_of(draft->level)->given_parts;
    if (!dr_draft_has_room(draft, parts, DIRECTOR_MAX_MESH_PARTS, "parts"))
        return false;
    check_mesh_label(draft, "tags", ours->tags);
    check_mesh_label(draft, "name", ours->name);
    check_mesh_label(draft, "tile", ours->tile);
    if (!dr_draft_is_sound(draft))
        return false;
    const char *what = copy->solid ? "solids" : "polygons";
    if (*ours->name || *ours->tile)
        dr_format(copy->place, sizeof copy->place, "%s \"%s\"", what,
                  *ours->name ? ours->name : ours->tile);
    else
        dr_format(copy->place, sizeof copy->place, "%s (part %u)", what, parts);
    const char *fault = geometry_fault(from);
    if (fault)
        dr_draft_fail(draft, DIRECTOR_INVALID_ARGUMENT, "%s: %s", copy->place, fault);
    from->index_count = from->indices ? from->index_count : from->vertex_count;
    from->face_count = from->face_sizes ? from->face_count : from->index_count / 3;
    if (from->vertex_count > MOST_MESH_VERTICES || from->face_count > DIRECTOR_MAX_MESH_TRIANGLES)
        dr_draft_fail(draft, DIRECTOR_OVER_LIMIT, "%s: there are more than %d faces or %d vertices",
                      copy->place, DIRECTOR_MAX_MESH_TRIANGLES, MOST_MESH_VERTICES);
    return draft->status == DIRECTOR_OK;
}

void dr_mesh_draft_add(dr_draft *draft, const director_geometry *geometry, bool solid) {
    dr_mesh_level *level = (dr_mesh_level *)draft->level;
    part_copy copy = {draft, *geometry, solid};
    director_geometry ours = {sizeof ours,
                              .doubles = true,
                              .index_size = sizeof(uint32_t),
                              .scale = 1,
                              .tags = geometry->tags,
                              .name = geometry->name,
                              .tile = geometry->tile,
                              .flags = geometry->flags,
                              .closed = geometry->closed};
    if (!dr_draft_is_sound(draft) || !begin_part(&copy, &ours) || !count_faces(&copy) ||
        copy.faces == 0)
        return;
    dr_mesh_section *section = dr_mesh_section_for(level, ours.tile, ours.name);
    if (!dr_draft_is_sound(draft))
        return;
    ours.tags = copy_mesh_label(&section->arena, ours.tags);
    ours.name = section->name;
    ours.tile = section->tile;
    size_t bytes = (geometry->vertex_count + 1) * sizeof *copy.renumber;
    copy.renumber = dr_allocate(&level->base.memory, bytes);
    copy_arrays(&copy, &section->arena, &ours);
    dr_free(&level->base.memory, copy.renumber, bytes);
    dr_mesh_part *part = DR_PUSH(&level->base.memory, section->parts);
    if (!dr_draft_is_sound(draft))
        return;
    *part = (dr_mesh_part){ours, solid};
    level->given_parts++;
    *(solid ? &section->given_triangles : &section->given_polygons) += (uint32_t)copy.triangles;
    *(solid ? &level->given_triangles : &level->given_polygons) += (uint32_t)copy.triangles;
}

static const char *mesh_link_fault(const director_mesh_link *link) {
    if (!dr_point_is_valid(dr_point_of(link->from)) || !dr_point_is_valid(dr_point_of(link->to)))
        return "its ends must be finite and within 1e9 of zero";
    if (!(link->length >= 0 && link->length <= DR_MAX_COORDINATE))
        return "its length must be from 0 to 1e9";
    return link->users > DIRECTOR_FOR_AGENTS ? "`users` must be a DIRECTOR_FOR_ value" : NULL;
}

void dr_mesh_draft_add_link(dr_draft *draft, const director_mesh_link *link) {
    dr_mesh_level *level = (dr_mesh_level *)draft->level;
    director_mesh_link copy = *link;
    if (!dr_draft_is_sound(draft) ||
        !dr_draft_has_room(draft, level->links.count, DIRECTOR_MAX_MESH_LINKS, "links"))
        return;
    const char *fault = mesh_link_fault(link);
    if (fault)
        dr_draft_fail(draft, DIRECTOR_INVALID_ARGUMENT, "link %u: %s", level->links.count, fault);
    check_mesh_label(draft, "name", link->name);
    check_mesh_label(draft, "tile", link->tile);
    if (!dr_draft_is_sound(draft))
        return;
    copy.name = copy_mesh_label(&level->base.arena, link->name);
    copy.tile = copy_mesh_label(&level->base.arena, link->tile);
    copy.size = sizeof copy;
    director_mesh_link *added = DR_PUSH(&level->base.memory, level->links);
    if (dr_draft_is_sound(draft))
        *added = copy;
}
