/* Turns the faces that were given into convex polygons and solid triangles, each in a tree. */
#include "core/space/mesh/mesh_level.h"

#include <string.h>

/* Metres: corners closer than this are one, and a face thinner than this covers no ground. */
#define HAIR 1e-5

/* Larger faces become triangles, which bounds the cost of a step across one. */
enum { MOST_POLYGON_CORNERS = 16 };

typedef struct mesh_face {
    uint32_t count, indices[DIRECTOR_MAX_FACE_CORNERS];
    dr_point corners[DIRECTOR_MAX_FACE_CORNERS];
} mesh_face;

/* Twice the face's area, along its normal. */
static dr_point face_normal(const dr_point *corners, uint32_t count) {
    dr_point sum = {0};
    for (uint32_t i = 2; i < count; i++)
        sum = dr_minus(
            sum, dr_cross(dr_minus(corners[i], corners[0]), dr_minus(corners[i - 1], corners[0])));
    return sum;
}

static bool lie_apart(dr_point a, dr_point b, dr_point one, dr_point other) {
    double first = dr_leftness(a, b, one), second = dr_leftness(a, b, other);
    return first * second < 0 &&
           dr_lesser(fabs(first), fabs(second)) > 1e-4 * dr_plan_squared(a, b);
}

bool dr_face_crosses_itself(const dr_point *corners, uint32_t count) {
    for (uint32_t i = 0; i + 2 < count; i++) {
        for (uint32_t j = i + 2; j < count; j++) {
            dr_point a = corners[i], b = corners[i + 1], c = corners[j];
            dr_point d = corners[(j + 1) % count];
            if (lie_apart(a, b, c, d) && lie_apart(c, d, a, b))
                return true;
        }
    }
    return false;
}

static double turn_about(dr_point normal, dr_point a, dr_point b, dr_point c) {
    return dr_dot(normal, dr_cross(dr_minus(b, a), dr_minus(c, a)));
}

static bool is_ear(const mesh_face *face, dr_point normal, uint32_t tip) {
    uint32_t count = face->count;
    dr_point a = face->corners[(tip + count - 1) % count], b = face->corners[tip];
    dr_point c = face->corners[(tip + 1) % count];
    bool empty = turn_about(normal, a, b, c) > 0;
    for (uint32_t i = 2; empty && i + 1 < count; i++) {
        dr_point other = face->corners[(tip + i) % count];
        empty = turn_about(normal, a, b, other) <= 0 || turn_about(normal, b, c, other) <= 0 ||
                turn_about(normal, c, a, other) < 0;
    }
    return empty;
}

/* Takes one triangle off a face, and writes its vertices' numbers. */
static void cut_ear(mesh_face *face, dr_point normal, uint32_t ear[3]) {
    uint32_t tip = 1, count = face->count;
    while (count > 3 && tip <= count && !is_ear(face, normal, tip % count))
        tip++;
    tip %= count;
    for (uint32_t i = 0; i < 3; i++)
        ear[i] = face->indices[(tip + count - 1 + i) % count];
    face->count--;
    for (uint32_t i = tip; i < face->count; i++) {
        face->indices[i] = face->indices[i + 1];
        face->corners[i] = face->corners[i + 1];
    }
}

static void add_solid_face(dr_mesh_section *section, uint32_t part, mesh_face *face) {
    dr_point normal = face_normal(face->corners, face->count);
    while (face->count >= 3) {
        dr_triangle *triangle = &section->triangles.items[section->triangles.count++];
        triangle->part = part;
        cut_ear(face, normal, triangle->corners);
    }
}

static bool covers_ground(const dr_mesh_level *level, const dr_point *corners, uint32_t count) {
    double longest = 0;
    for (uint32_t i = 1; i < count; i++)
        longest = dr_greater(longest, dr_plan_squared(corners[0], corners[i]));
    return fabs(face_normal(corners, count).z) > dr_metres(level, HAIR) * sqrt(longest);
}

static void add_polygon(dr_mesh_section *section, uint32_t part, const dr_point *corners,
                        uint32_t count) {
    const director_geometry *given = &section->parts.items[part].given;
    double area = face_normal(corners, count).z / 2;
    dr_point *ours = dr_arena_allocate(&section->arena, count * sizeof *ours);
    dr_polygon *polygon = ours ? DR_PUSH(section->arena.memory, section->polygons) : NULL;
    if (!polygon)
        return;
    for (uint32_t i = 0; i < count; i++)
        ours[i] = corners[area > 0 ? i : (count - i) % count];
    *polygon = (dr_polygon){{(const double *)ours, count, 0, fabs(area), -1, given->tags,
                             given->name, given->tile, given->flags, given->closed},
                            part};
}

static void drop_repeated_corners(const dr_mesh_level *level, mesh_face *face) {
    double hair = dr_metres(level, HAIR);
    dr_point first = face->corners[0];
    uint32_t kept = 0;
    for (uint32_t i = 0; i < face->count; i++) {
        dr_point next = i + 1 < face->count ? face->corners[i + 1] : first;
        if (dr_plan_squared(face->corners[i], next) <= hair * hair)
            continue;
        face->indices[kept] = face->indices[i];
        face->corners[kept++] = face->corners[i];
    }
    face->count = kept;
}

static bool is_convex_face(const mesh_face *face, dr_point up) {
    bool convex = true;
    for (uint32_t i = 0, count = face->count; convex && i < count; i++) {
        dr_point a = face->corners[i], c = face->corners[(i + 2) % count];
        convex =
            turn_about(up, a, face->corners[(i + 1) % count], c) >= -1e-6 * dr_plan_squared(a, c);
    }
    return convex;
}

static void add_walkable_face(const dr_mesh_level *level, dr_mesh_section *section, uint32_t part,
                              mesh_face *face) {
    drop_repeated_corners(level, face);
    if (!covers_ground(level, face->corners, face->count)) {
        section->dropped_faces++;
        return;
    }
    dr_point up = {0, 0, face_normal(face->corners, face->count).z > 0 ? 1 : -1};
    bool convex = is_convex_face(face, up);
    section->split_faces += !convex;
    if (convex && face->count <= MOST_POLYGON_CORNERS) {
        add_polygon(section, part, face->corners, face->count);
        return;
    }
    while (face->count >= 3) {
        dr_triangle ear = {part};
        dr_point corners[3];
        cut_ear(face, up, ear.corners);
        dr_triangle_corners(section, ear, corners);
        if (covers_ground(level, corners, 3))
            add_polygon(section, part, corners, 3);
    }
}

static void add_faces_of(const dr_mesh_level *level, dr_mesh_section *section, uint32_t index) {
    const dr_mesh_part *part = &section->parts.items[index];
    const uint32_t *indices = part->given.indices;
    const dr_point *vertices = part->given.vertices;
    mesh_face face;
    for (size_t i = 0; i < part->given.face_count; i++) {
        face.count = part->given.face_sizes ? part->given.face_sizes[i] : 3;
        for (uint32_t corner = 0; corner < face.count; corner++) {
            face.indices[corner] = *indices++;
            face.corners[corner] = vertices[face.indices[corner]];
        }
        if (part->solid)
            add_solid_face(section, index, &face);
        else
            add_walkable_face(level, section, index, &face);
    }
}

static void widen_section(dr_mesh_section *section, const director_geometry *given, bool is_first) {
    const double *numbers = given->vertices;
    for (size_t i = 0; i < 3 * given->vertex_count; i++) {
        bool starts = is_first && i < 3;
        section->low[i % 3] = starts ? numbers[i] : dr_lesser(section->low[i % 3], numbers[i]);
        section->high[i % 3] = starts ? numbers[i] : dr_greater(section->high[i % 3], numbers[i]);
    }
}

static dr_aabb box_of_polygon(const dr_mesh_section *section, uint32_t index) {
    const dr_polygon *polygon = &section->polygons.items[index];
    return dr_aabb_of(dr_corners(polygon), polygon->shown.corner_count);
}

static dr_aabb box_of_triangle(const dr_mesh_section *section, uint32_t index) {
    dr_point corners[3];
    dr_triangle_corners(section, section->triangles.items[index], corners);
    return dr_aabb_of(corners, 3);
}

/* Builds a tree over an array, and puts the array into the tree's order. */
static void plant_tree(const dr_mesh_section *section, dr_box_tree *tree, void *array,
                       uint32_t count, size_t size,
                       dr_aabb (*box_of)(const dr_mesh_section *, uint32_t)) {
    dr_memory *memory = section->arena.memory;
    if (count == 0)
        return;
    dr_tree_item *items = dr_allocate(memory, count * sizeof *items);
    char *unsorted = dr_allocate(memory, count * size);
    if (items && unsorted) {
        for (uint32_t i = 0; i < count; i++)
            items[i] = (dr_tree_item){box_of(section, i), i};
        dr_tree_build(tree, memory, items, count);
        memcpy(unsorted, array, count * size);
        for (uint32_t i = 0; i < count; i++)
            memcpy((char *)array + i * size, unsorted + items[i].index * size, size);
    }
    dr_free(memory, items, count * sizeof *items);
    dr_free(memory, unsorted, count * size);
}

void dr_mesh_derive_faces(dr_mesh_level *level, dr_mesh_section *section) {
    dr_memory *memory = &level->base.memory;
    if (!DR_RESERVE(memory, section->triangles, section->given_triangles))
        return;
    for (uint32_t i = 0; i < section->parts.count; i++) {
        add_faces_of(level, section, i);
        widen_section(section, &section->parts.items[i].given, i == 0);
    }
    plant_tree(section, &section->polygon_tree, section->polygons.items, section->polygons.count,
               sizeof(dr_polygon), box_of_polygon);
    dr_box_tree narrow = {0};
    plant_tree(section, &narrow, section->triangles.items, section->triangles.count,
               sizeof(dr_triangle), box_of_triangle);
    if (narrow.count)
        section->solid_box = narrow.items[0].box;
    dr_wide_tree_build(&section->triangle_tree, memory, &narrow, dr_ray_spare(level));
    DR_RELEASE(memory, narrow);
}
