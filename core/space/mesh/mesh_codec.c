/* The encoded form of a mesh. Field names are in users' recordings: never rename one. Arrays are
 * strings of little-endian numbers. Vertices are floats where that loses nothing. */
#include "core/base/random.h"
#include "core/space/level_codec.h"
#include "core/space/mesh/mesh_level.h"

#include <string.h>

static uint64_t native_word(const void *words, size_t index, size_t size) {
    uint32_t small;
    uint64_t large;
    memcpy(size == 4 ? (void *)&small : (void *)&large, (const char *)words + index * size, size);
    return size == 4 ? small : large;
}

/* Copies words of 4 or 8 bytes between this machine's order and little-endian, either way. */
static void copy_little_endian(uint8_t *to, const void *from, size_t count, size_t size) {
    for (size_t i = 0; i < count; i++) {
        uint64_t word = native_word(from, i, size);
        for (size_t byte = 0; byte < size; byte++)
            *to++ = (uint8_t)(word >> 8 * byte);
    }
}

static void put_words(dr_buffer *out, const char *key, const void *words, size_t count,
                      size_t size) {
    uint8_t *bytes = dr_allocate(out->memory, count * size);
    if (bytes) {
        copy_little_endian(bytes, words, count, size);
        dr_put_bytes(out, key, bytes, count * size);
    }
    out->failed |= !bytes;
    dr_free(out->memory, bytes, count * size);
}

static void put_vertices(dr_buffer *out, const double *numbers, size_t count) {
    float *floats = dr_allocate(out->memory, count * sizeof *floats);
    bool exact = floats != NULL;
    for (size_t i = 0; exact && i < count; i++) {
        floats[i] = (float)numbers[i];
        exact = floats[i] == numbers[i];
    }
    if (exact)
        put_words(out, "floats", floats, count, sizeof *floats);
    else
        put_words(out, "doubles", numbers, count, sizeof *numbers);
    out->failed |= !floats;
    dr_free(out->memory, floats, count * sizeof *floats);
}

static void put_switching(dr_buffer *out, const char *name, const char *tile, bool closed) {
    dr_put_optional(out, "name", *name ? name : NULL);
    dr_put_optional(out, "tile", *tile ? tile : NULL);
    dr_put_boolean(out, "closed", closed);
}

static void write_mesh_part(const dr_mesh_part *part, bool closed, dr_buffer *out) {
    const director_geometry *given = &part->given;
    dr_begin_table(out, NULL);
    dr_put_boolean(out, "solid", part->solid);
    dr_put_optional(out, "tags", *given->tags ? given->tags : NULL);
    dr_put_integer(out, "flags", given->flags);
    put_switching(out, given->name, given->tile, closed);
    put_vertices(out, given->vertices, 3 * given->vertex_count);
    put_words(out, "indices", given->indices, given->index_count, sizeof(uint32_t));
    if (given->face_sizes)
        put_words(out, "sizes", given->face_sizes, given->face_count, sizeof(uint32_t));
    dr_end(out);
}

static void write_mesh_link(const director_mesh_link *link, dr_buffer *out) {
    dr_begin_table(out, NULL);
    dr_put_numbers(out, "from", link->from, 3);
    dr_put_numbers(out, "to", link->to, 3);
    dr_put_number(out, "length", link->length);
    dr_put_integer(out, "users", link->users);
    dr_put_boolean(out, "one_way", link->one_way);
    put_switching(out, link->name, link->tile, link->closed);
    dr_end(out);
}

static void write_mesh_level(const dr_mesh_level *level, uint32_t parts, dr_buffer *out) {
    const director_mesh_space *space = &level->summary.space;
    dr_put_string(out, "space", "mesh");
    dr_put_number(out, "units_per_metre", space->units_per_metre);
    dr_put_number(out, "agent_radius", space->agent_radius);
    dr_put_number(out, "agent_height", space->agent_height);
    dr_put_number(out, "agent_climb", space->agent_climb);
    dr_put_number(out, "spacing", space->spacing);
    dr_begin_list(out, "parts");
    for (uint32_t i = 0; i < parts; i++)
        write_mesh_part(level->parts.items[i], level->closed[i], out);
    dr_end(out);
    dr_begin_list(out, "links");
    for (uint32_t i = 0; i < level->links.count; i++)
        write_mesh_link(&level->links.items[i], out);
    dr_end(out);
    dr_level_write_landmarks(&level->base, out);
}

void dr_mesh_write(const director_level *base, dr_buffer *out) {
    write_mesh_level(dr_mesh_level_of(base), dr_mesh_level_of(base)->parts.count, out);
}

static uint64_t hash_and_release(dr_buffer *bytes) {
    uint64_t hash = dr_hash(0, dr_buffer_text(bytes), bytes->length);
    dr_buffer_release(bytes);
    return hash;
}

uint64_t dr_mesh_section_hash(const dr_mesh_section *section, dr_memory *memory) {
    dr_buffer bytes = {memory};
    for (uint32_t i = 0; i < section->parts.count; i++)
        write_mesh_part(&section->parts.items[i], false, &bytes);
    return hash_and_release(&bytes);
}

uint64_t dr_mesh_hash(const dr_mesh_level *level, dr_memory *memory) {
    dr_buffer bytes = {memory};
    write_mesh_level(level, 0, &bytes);
    for (uint32_t i = 0; i < level->parts.count; i++)
        dr_put_boolean(&bytes, NULL, level->closed[i]);
    uint64_t hash = hash_and_release(&bytes);
    for (uint32_t i = 0; i < level->sections.count; i++)
        hash = dr_mix(hash + level->sections.items[i].section->hash);
    return hash | 1;
}

/* A copy in the arena. NULL if the field is missing. */
static const void *read_words(dr_draft *draft, dr_arena *arena, const director_value *field,
                              size_t size, size_t *count) {
    *count = 0;
    if (field && (field->type != DIRECTOR_STRING || field->count % size))
        dr_draft_fail(draft, DIRECTOR_BAD_DATA, "an array of the mesh is damaged");
    uint8_t *words =
        field && dr_draft_is_sound(draft) ? dr_arena_allocate(arena, field->count + 1) : NULL;
    if (words)
        copy_little_endian(words, field->as.string, *count = field->count / size, size);
    return words;
}

static const char *read_mesh_label(const director_value *table, const char *key,
                                   const char *instead) {
    return instead ? instead : director_as_string(director_field(table, key), "");
}

static bool read_mesh_flag(const director_value *table, const char *key) {
    return director_as_boolean(director_field(table, key), false);
}

static void read_mesh_part(dr_draft *draft, const director_value *table, const char *name,
                           const char *tile) {
    dr_arena arena = {&draft->level->memory};
    const director_value *doubles = director_field(table, "doubles");
    director_geometry part = {.doubles = doubles != NULL,
                              .index_size = sizeof(uint32_t),
                              .scale = 1,
                              .tags = read_mesh_label(table, "tags", NULL),
                              .name = read_mesh_label(table, "name", name),
                              .tile = read_mesh_label(table, "tile", tile),
                              .flags = (uint8_t)dr_level_read_whole(director_field(table, "flags")),
                              .closed = read_mesh_flag(table, "closed")};
    part.vertices = read_words(draft, &arena, doubles ? doubles : director_field(table, "floats"),
                               doubles ? sizeof(double) : sizeof(float), &part.vertex_count);
    part.vertex_count /= 3;
    part.indices = read_words(draft, &arena, director_field(table, "indices"), sizeof(uint32_t),
                              &part.index_count);
    part.face_sizes = read_words(draft, &arena, director_field(table, "sizes"), sizeof(uint32_t),
                                 &part.face_count);
    dr_mesh_draft_add(draft, &part, read_mesh_flag(table, "solid"));
    dr_arena_release(&arena);
}

static void read_mesh_link(dr_draft *draft, const director_value *table, const char *name,
                           const char *tile) {
    director_mesh_link link = {.length = dr_level_read_number(director_field(table, "length")),
                               .name = read_mesh_label(table, "name", name),
                               .tile = read_mesh_label(table, "tile", tile),
                               .users =
                                   (uint32_t)dr_level_read_whole(director_field(table, "users")),
                               .one_way = read_mesh_flag(table, "one_way"),
                               .closed = read_mesh_flag(table, "closed")};
    dr_point_store(dr_level_read_point(director_field(table, "from")), link.from);
    dr_point_store(dr_level_read_point(director_field(table, "to")), link.to);
    dr_mesh_draft_add_link(draft, &link);
}

void dr_mesh_read_contents(dr_draft *draft, const director_value *table, const char *name,
                           const char *tile) {
    const director_value *parts = director_field(table, "parts");
    const director_value *links = director_field(table, "links");
    for (size_t i = 0; dr_draft_is_sound(draft) && i < director_item_count(parts); i++)
        read_mesh_part(draft, director_item(parts, i), name, tile);
    for (size_t i = 0; dr_draft_is_sound(draft) && i < director_item_count(links); i++)
        read_mesh_link(draft, director_item(links, i), name, tile);
}

director_level *dr_mesh_read(dr_draft *draft, const director_value *table,
                             const director_allocator *allocator) {
    director_mesh_space space = {
        .units_per_metre = dr_level_read_number(director_field(table, "units_per_metre")),
        .agent_radius = dr_level_read_number(director_field(table, "agent_radius")),
        .agent_height = dr_level_read_number(director_field(table, "agent_height")),
        .agent_climb = dr_level_read_number(director_field(table, "agent_climb")),
        .spacing = dr_level_read_number(director_field(table, "spacing")),
        .allocator = dr_memory_from(allocator).allocator};
    dr_mesh_draft_begin(draft, &space);
    dr_mesh_read_contents(draft, table, NULL, NULL);
    dr_level_read_landmarks(draft, table);
    return dr_draft_finish(draft);
}
