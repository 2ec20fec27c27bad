#include "tests/bench/search/towns.h"

#include "tests/bench/require.h"

#include <math.h>
#include <string.h>

enum { BLOCK = 16, SPOT_GAP = 2 };

static uint8_t flags_at(const director_grid *grid, int x, int y) {
    return (uint32_t)x < grid->width && (uint32_t)y < grid->height
               ? grid->cells[(size_t)y * grid->width + (size_t)x]
               : DIRECTOR_CELL_BLOCKED;
}

static void built(director_status status) {
    require(status == DIRECTOR_OK, "cannot build a town");
}

static director_level *finish_town(director_level_builder *builder, const director_level *town) {
    const director_marker *marker;
    for (size_t i = 0; (marker = director_level_marker(town, i)); i++)
        built(director_level_add_marker(builder, marker));
    director_level *level;
    built(director_level_finish(builder, &level, NULL, 0));
    return level;
}

director_level *town_with_floors(const director_level *town, uint32_t floors) {
    director_grid grid = *director_level_grid(town);
    size_t count = (size_t)grid.width * grid.height;
    uint8_t *cells = zeroed(floors, count);
    for (uint32_t floor = 0; floor < floors; floor++)
        memcpy(cells + floor * count, grid.cells, count);
    grid.cells = cells;
    grid.floors = floors;
    director_level_builder *builder;
    built(director_level_begin(&grid, &builder, NULL, 0));
    director_link link;
    director_link_init(&link, sizeof link);
    for (link.to_floor = 1; link.to_floor < floors; link.from_floor = link.to_floor++)
        for (link.to_y = 2; link.to_y < grid.height; link.to_y += 2 * BLOCK)
            for (link.to_x = 2; link.to_x < grid.width; link.to_x += 2 * BLOCK) {
                link.from_x = link.to_x;
                link.from_y = link.to_y;
                built(director_level_add_link(builder, &link));
            }
    free(cells);
    return finish_town(builder, town);
}

director_level *town_with_heights(const director_level *town) {
    director_grid grid = *director_level_grid(town);
    float *heights = zeroed((size_t)grid.width * grid.height, sizeof *heights);
    for (size_t y = 0; y < grid.height; y++)
        for (size_t x = 0; x < grid.width; x++)
            heights[y * grid.width + x] = 1 + sinf((float)x / 9) * sinf((float)y / 7);
    grid.heights = heights;
    director_level_builder *builder;
    built(director_level_begin(&grid, &builder, NULL, 0));
    free(heights);
    return finish_town(builder, town);
}

/* ---- A mesh ---- */

/* The faces of one part, each with four corners of its own. */
typedef struct quads {
    float (*corners)[3];
    uint32_t *sizes;
    size_t count;
} quads;

enum { MOST_QUADS = 4 * BLOCK * BLOCK * 5 };

typedef struct rectangle {
    float x0, y0, x1, y1;
} rectangle;

static void add_quad(quads *part, const float corners[4][3]) {
    memcpy(part->corners[4 * part->count], corners, sizeof(float[4][3]));
    part->sizes[part->count++] = 4;
}

static void add_flat(quads *part, rectangle r, float z) {
    add_quad(part, (const float[4][3]){
                       {r.x0, r.y0, z}, {r.x1, r.y0, z}, {r.x1, r.y1, z}, {r.x0, r.y1, z}});
}

static void add_box(quads *part, rectangle r, float z) {
    const float x[] = {r.x0, r.x1, r.x1, r.x0, r.x0}, y[] = {r.y0, r.y0, r.y1, r.y1, r.y0};
    add_flat(part, r, z);
    for (int i = 0; i < 4; i++)
        add_quad(part, (const float[4][3]){{x[i], y[i], 0},
                                           {x[i + 1], y[i + 1], 0},
                                           {x[i + 1], y[i + 1], z},
                                           {x[i], y[i], z}});
}

/* What covers a square of half a cell. */
typedef enum cover { NOTHING, NAVMESH, CRATE, HIGH_WALL } cover;

static cover cover_of(const director_grid *grid, int x, int y) {
    uint8_t flags = flags_at(grid, x / 2, y / 2);
    if (flags)
        return flags & DIRECTOR_CELL_OPAQUE ? HIGH_WALL : CRATE;
    int beside_x = x / 2 + (x % 2 ? 1 : -1), beside_y = y / 2 + (y % 2 ? 1 : -1);
    return flags_at(grid, beside_x, y / 2) || flags_at(grid, x / 2, beside_y) ||
                   flags_at(grid, beside_x, beside_y)
               ? NOTHING
               : NAVMESH;
}

enum { HALVES = 2 * BLOCK };

/* Clears the largest run of like squares from one, and the rows under it that are the same. */
static rectangle take_rectangle(uint8_t covers[HALVES][HALVES], int x, int y) {
    int right = x, bottom = y + 1;
    while (right < HALVES && covers[y][right] == covers[y][x])
        right++;
    size_t width = (size_t)(right - x);
    while (bottom < HALVES && memcmp(&covers[bottom][x], &covers[y][x], width) == 0)
        bottom++;
    for (int row = y; row < bottom; row++)
        memset(&covers[row][x], NOTHING, width);
    return (rectangle){(float)x / 2, (float)y / 2, (float)right / 2, (float)bottom / 2};
}

static void mesh_block(const director_grid *grid, int left, int top, quads *ground, quads *solids) {
    uint8_t covers[HALVES][HALVES];
    float x0 = (float)left, y0 = (float)top;
    for (int i = 0; i < HALVES * HALVES; i++)
        covers[i / HALVES][i % HALVES] =
            (uint8_t)cover_of(grid, 2 * left + i % HALVES, 2 * top + i / HALVES);
    add_flat(solids, (rectangle){x0, y0, x0 + BLOCK, y0 + BLOCK}, 0);
    for (int i = 0; i < HALVES * HALVES; i++) {
        cover kind = covers[i / HALVES][i % HALVES];
        if (kind == NOTHING)
            continue;
        rectangle r = take_rectangle(covers, i % HALVES, i / HALVES);
        r = (rectangle){x0 + r.x0, y0 + r.y0, x0 + r.x1, y0 + r.y1};
        if (kind == NAVMESH)
            add_flat(ground, r, 0);
        else
            add_box(solids, r, kind == CRATE ? 1.0F : 3.0F);
    }
}

static director_geometry take_geometry(quads *part) {
    director_geometry geometry;
    director_geometry_init(&geometry, sizeof geometry);
    geometry.vertices = part->corners;
    geometry.vertex_count = 4 * part->count;
    geometry.face_sizes = part->sizes;
    geometry.face_count = part->count;
    part->count = 0;
    return geometry;
}

static void add_block(director_level_builder *builder, const director_level *town, int left,
                      int top, const char *tile) {
    quads parts[2];
    for (int i = 0; i < 2; i++)
        parts[i] =
            (quads){zeroed(MOST_QUADS, sizeof(float[4][3])), zeroed(MOST_QUADS, sizeof(uint32_t))};
    mesh_block(director_level_grid(town), left, top, &parts[0], &parts[1]);
    director_geometry ground = take_geometry(&parts[0]), solids = take_geometry(&parts[1]);
    ground.tile = solids.tile = tile;
    built(director_level_add_polygons(builder, &ground));
    built(director_level_add_solids(builder, &solids));
    for (int i = 0; i < 2; i++) {
        free(parts[i].corners);
        free(parts[i].sizes);
    }
}

static director_level_builder *begin_mesh_of(const director_level *town, bool tiled) {
    const director_grid *grid = director_level_grid(town);
    director_level_builder *builder;
    built(director_level_begin_mesh(NULL, &builder, NULL, 0));
    for (int top = 0; top < (int)grid->height; top += BLOCK)
        for (int left = 0; left < (int)grid->width; left += BLOCK)
            add_block(builder, town, left, top, tiled ? town_tile_at(left, top).name : "");
    return builder;
}

director_level *town_as_mesh(const director_level *town) {
    return finish_town(begin_mesh_of(town, false), town);
}

director_level *town_as_tiles(const director_level *town, bool with_markers) {
    return finish_town(begin_mesh_of(town, true), with_markers ? town : NULL);
}

town_tile town_tile_at(int x, int y) {
    town_tile tile = {x - x % BLOCK, y - y % BLOCK};
    (void)snprintf(tile.name, sizeof tile.name, "%d,%d", tile.left, tile.top);
    return tile;
}

director_level *town_tile_contents(const director_level *town, town_tile tile) {
    director_level_builder *builder;
    built(director_level_begin_mesh(NULL, &builder, NULL, 0));
    add_block(builder, town, tile.left, tile.top, "");
    return finish_town(builder, NULL);
}

/* ---- Spots ---- */

static director_spot_id spot_id(const director_grid *grid, int x, int y) {
    return 1 + (director_spot_id)y * grid->width + x;
}

director_level *town_as_spots(const director_level *town) {
    static const int ways[4][2] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    const director_grid *grid = director_level_grid(town);
    director_spot_space space;
    director_spot_space_init(&space, sizeof space);
    space.spacing = SPOT_GAP;
    space.walks = DIRECTOR_WALKS_EDGES;
    director_level_builder *builder;
    built(director_level_begin_spots(&space, &builder, NULL, 0));
    director_spot spot;
    director_spot_id neighbours[4];
    director_spot_init(&spot, sizeof spot);
    spot.neighbours = neighbours;
    for (int y = 1; y < (int)grid->height; y += SPOT_GAP) {
        for (int x = 1; x < (int)grid->width; x += SPOT_GAP) {
            spot.id = spot_id(grid, x, y);
            spot.x = x + 0.5;
            spot.y = y + 0.5;
            spot.neighbour_count = 0;
            for (int i = 0; i < 4; i++) {
                int far_x = x + SPOT_GAP * ways[i][0], far_y = y + SPOT_GAP * ways[i][1];
                if (!flags_at(grid, x + ways[i][0], y + ways[i][1]) &&
                    !flags_at(grid, far_x, far_y))
                    neighbours[spot.neighbour_count++] = spot_id(grid, far_x, far_y);
            }
            if (!flags_at(grid, x, y))
                built(director_level_add_spot(builder, &spot));
        }
    }
    return finish_town(builder, town);
}
