/* A mesh whose tiles a match has replaced is the same as one built afresh with the same content. */
#include "core/base/random.h"
#include "core/space/mesh/flow_field.h"
#include "tests/unit/space/mesh_kit.h"

#include <stdlib.h>

#define RULES                                                                    \
    "director.area { min = 2, radius = 20, walk = 60, despawn = 1e6 } "          \
    "director.tempo { { 'on', duration = math.huge } } director.kind('walker') " \
    "director.queue('all', { cap = 60, every = 0.1 })"

enum { TILES_A_SIDE = 4, TILES = TILES_A_SIDE * TILES_A_SIDE, TILE_SIDE = 6, CHANGES = 16 };

/* The tiles that are there, in the order in which they were set. A seed makes a tile's contents. */
typedef struct world {
    struct {
        int place;
        uint64_t seed;
    } tiles[TILES];
    int count;
} world;

static const char *tile_name(int place) {
    static char names[TILES][2];
    names[place][0] = (char)('a' + place);
    return names[place];
}

/* Squares at heights that can and cannot be stepped between, some doubled; a wall; and a link. */
static void add_tile(director_level_builder *builder, int place, uint64_t seed, const char *tile) {
    dr_random random = {seed};
    int column = place % TILES_A_SIDE, row = place / TILES_A_SIDE;
    double left = TILE_SIDE * column, top = TILE_SIDE * row;
    director_geometry part = kit_part("", "");
    part.tile = tile;
    for (int i = 0; i < 11; i++) {
        int square = i < 9 ? i : (int)dr_random_below(&random, 9), down = square / 3;
        double x = left + 2 * (square % 3), y = top + 2 * down;
        double z = 0.3 * (double)dr_random_below(&random, 3);
        double spill = dr_random_below(&random, 8) ? 0 : 2;
        if (dr_random_below(&random, 8))
            kit_ramp(builder, &part, x + spill, y, x + spill + 2, y + 2, z, z);
    }
    double x = left + 5 * dr_random_unit(&random), y = top + 3 * dr_random_unit(&random);
    kit_box(builder, &part, x, y, 0, x + 0.3, y + 3, 3);
    director_mesh_link link;
    director_mesh_link_init(&link, sizeof link);
    link.tile = tile;
    link.to[0] = (link.from[0] = left + 1.13) + 8; /* off centre, so that no two squares tie */
    link.to[1] = link.from[1] = top + 1.07;
    link.one_way = dr_random_below(&random, 2);
    link.length = (double)dr_random_below(&random, 2);
    assert_int_equal(director_level_add_mesh_link(builder, &link), DIRECTOR_OK);
}

static director_level *build_world(const world *all, bool tiled) {
    director_level_builder *builder = kit_begin();
    for (int i = 0; i < all->count; i++)
        add_tile(builder, all->tiles[i].place, all->tiles[i].seed,
                 tiled ? tile_name(all->tiles[i].place) : "");
    kit_marker(builder, "start", 1.1, 1.2, 0);
    kit_marker(builder, "start", 5.9, 12.3, 0); /* it moves to the next tile if its own goes */
    return kit_finish(builder);
}

static director_status change_tile(stage *set, world *all, dr_random random) {
    int place = (int)dr_random_below(&random, TILES), kept = 0;
    uint64_t seed = dr_random_below(&random, 4) ? dr_random_bits(&random) : 0;
    for (int i = 0; i < all->count; i++)
        if (all->tiles[i].place != place)
            all->tiles[kept++] = all->tiles[i];
    all->count = kept;
    director_level *contents = NULL;
    if (seed) {
        director_level_builder *builder = kit_begin();
        add_tile(builder, place, seed, "");
        contents = kit_finish(builder);
        all->tiles[all->count].place = place;
        all->tiles[all->count++].seed = seed;
    }
    director_status status = director_set_tile(set->match, tile_name(place), contents);
    director_level_release(contents);
    return status;
}

static void assert_same_joins(const dr_mesh_level *ours, const dr_mesh_level *fresh) {
    assert_int_equal(ours->portals.count, fresh->portals.count);
    for (uint32_t i = 0; i < ours->portals.count; i++) {
        const dr_portal *a = &ours->portals.items[i], *b = &fresh->portals.items[i];
        assert_true(a->from == b->from && a->to == b->to && a->link == b->link);
        assert_true(dr_distance(a->right, b->right) + dr_distance(a->left, b->left) == 0);
    }
    assert_int_equal(ours->walls.count, fresh->walls.count);
    assert_memory_equal(ours->walls.items, fresh->walls.items, ours->walls.count * sizeof(dr_wall));
}

static void assert_same_flow(const dr_mesh_level *ours, const dr_mesh_level *fresh) {
    assert_int_equal(ours->flow->inflows.count, fresh->flow->inflows.count);
    assert_true(ours->base.flow_length == fresh->base.flow_length);
    for (uint32_t i = 0; i < ours->polygons.count; i++) {
        const dr_polygon *polygon = &ours->polygons.items[i];
        for (uint32_t corner = 0; corner < polygon->shown.corner_count; corner++)
            assert_true(dr_mesh_flow(ours, dr_corners(polygon)[corner], i) ==
                        dr_mesh_flow(fresh, dr_corners(polygon)[corner], i));
    }
}

static void assert_as_built_afresh(const director_level *level, const world *all) {
    director_level *fresh = build_world(all, true);
    assert_int_equal(director_level_hash(level), director_level_hash(fresh));
    assert_int_equal(director_level_mesh(level)->polygons, director_level_mesh(fresh)->polygons);
    for (size_t i = 0; director_level_polygon(level, i); i++) {
        const director_polygon *a = director_level_polygon(level, i);
        const director_polygon *b = director_level_polygon(fresh, i);
        assert_memory_equal(a->corners, b->corners, sizeof(double[3]) * a->corner_count);
        assert_true(a->flow == b->flow && a->island == b->island);
    }
    assert_same_joins(dr_mesh_level_of(level), dr_mesh_level_of(fresh));
    assert_same_flow(dr_mesh_level_of(level), dr_mesh_level_of(fresh));
    director_level_release(fresh);
}

static double sum_of_triangles(const director_level *level) {
    double corners[9], sum = 0;
    for (size_t i = 0; director_level_triangle(level, i, corners); i++)
        sum += corners[0] + corners[4] + corners[8];
    return sum;
}

/* With no tiles a level has one tree, so this checks the trees of trees. */
static void assert_as_without_tiles(const director_level *level, const world *all,
                                    dr_random *random) {
    director_level *whole = build_world(all, false);
    assert_int_equal(dr_mesh_level_of(level)->portals.count,
                     dr_mesh_level_of(whole)->portals.count);
    assert_int_equal(director_level_mesh(level)->islands, director_level_mesh(whole)->islands);
    assert_near(sum_of_triangles(level), sum_of_triangles(whole), 1e-6);
    for (int i = 0; i < 100; i++) {
        double ends[6];
        for (int axis = 0; axis < 6; axis++)
            ends[axis] = dr_random_unit(random) * (axis % 3 == 2 ? 4 : TILES_A_SIDE * TILE_SIDE);
        assert_int_equal(director_level_sees(level, ends, ends + 3),
                         director_level_sees(whole, ends, ends + 3));
    }
    director_level_release(whole);
}

static world whole_world(dr_random *random) {
    world all = {.count = TILES};
    for (int i = 0; i < TILES; i++) {
        all.tiles[i].place = i;
        all.tiles[i].seed = dr_random_bits(random);
    }
    return all;
}

static stage *open_on(director_config *config, director_level *level) {
    stage *set = stage_open_with(config, RULES);
    assert_ok(set, director_set_level(set->match, level));
    assert_ok(set, director_set_player(set->match, 1, 11, 11, 0.3, 0));
    return set;
}

/* The twin is restored before each change, so its level has never been revised before. */
TEST(replaced_tiles_are_as_built_afresh_and_leave_a_shared_level_alone) {
    const char *seeds = getenv("DIRECTOR_SEEDS");
    size_t spawns = 0;
    for (uint64_t seed = 0; seed < (seeds ? strtoull(seeds, NULL, 10) : 3); seed++) {
        dr_random random = {seed};
        const world first = whole_world(&random);
        world all = first;
        director_level *given = build_world(&all, true);
        stage *set = open_on(NULL, given), *twin = open_on(NULL, given);
        for (int i = 0; i < CHANGES; i++) {
            const void *save;
            size_t length;
            dr_random choices = {dr_random_bits(&random)};
            assert_ok(set, director_save(set->match, &save, &length));
            assert_ok(twin, director_restore(twin->match, save, length));
            assert_ok(twin, change_tile(twin, &all, choices));
            assert_ok(set, change_tile(set, &all, choices));
            assert_as_built_afresh(director_get_level(set->match), &all);
            stage_run(set, 0.2);
            stage_run(twin, 0.2);
            assert_int_equal(stage_hash(set), stage_hash(twin));
        }
        assert_as_without_tiles(director_get_level(set->match), &all, &random);
        assert_as_built_afresh(given, &first);
        spawns += stage_count(set, DIRECTOR_SPAWN, NULL);
        director_level_release(given);
        stage_close(twin);
        stage_close(set);
    }
    assert_true(spawns > 10);
}

TEST(a_tile_that_ran_out_of_memory_can_be_set_again) {
    test_heap heap = {0};
    director_config config;
    director_config_init(&config, sizeof config);
    config.allocator = test_allocator(&heap);
    dr_random random = {1};
    world all = whole_world(&random);
    director_level *given = build_world(&all, true);
    stage *set = open_on(&config, given);
    size_t nth = 0;
    for (director_status status = DIRECTOR_OUT_OF_MEMORY; status != DIRECTOR_OK;) {
        assert_int_equal(status, DIRECTOR_OUT_OF_MEMORY);
        heap.refuse_from = heap.allocations + ++nth;
        heap.refuse_count = 1;
        status = change_tile(set, &all, random);
    }
    heap.refuse_count = 0;
    assert_true(nth > 30);
    director_level_release(given);
    assert_as_built_afresh(director_get_level(set->match), &all);
    stage_close(set);
    assert_int_equal(heap.bytes, 0);
}

TEST(a_new_tile_shares_the_others_and_keeps_a_door_as_it_was_set) {
    director_level_builder *builder = kit_begin();
    director_geometry door = kit_part("door", "");
    kit_floor(builder, 0, 0, 9, 2, 0);
    kit_box(builder, &door, 4, -1, 0, 5, 3, 3);
    stage *set = stage_open(RULES);
    kit_enter(set, builder, 1, 1, 0);
    const double *corners = director_level_polygon(director_get_level(set->match), 0)->corners;
    const double west[] = {1, 1, 1}, east[] = {8, 1, 1};
    for (int open = 0; open < 2; open++) {
        assert_ok(set, director_set_area(set->match, "door", open));
        assert_ok(set, director_set_tile(set->match, "far", NULL));
        assert_int_equal(director_level_sees(director_get_level(set->match), west, east), open);
        assert_ptr_equal(director_level_polygon(director_get_level(set->match), 0)->corners,
                         corners);
    }
    stage_close(set);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(replaced_tiles_are_as_built_afresh_and_leave_a_shared_level_alone),
        cmocka_unit_test(a_tile_that_ran_out_of_memory_can_be_set_again),
        cmocka_unit_test(a_new_tile_shares_the_others_and_keeps_a_door_as_it_was_set),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
