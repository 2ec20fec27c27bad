/* Random meshes, judged by slow code that shares nothing with the library: rays against every box,
 * and shortest paths over a visibility graph. */
#include "core/base/random.h"
#include "tests/unit/space/mesh_kit.h"

#include <math.h>
#include <stdlib.h>

/* Squares of SIDE metres. A wall is a box of any height, with a slit in some, and its top is an
 * island. The mesh floats a little over the floor, as a baked one does. */
enum { SQUARES = 16, SIDE = 2, MOST_BOXES = 2 * SQUARES * SQUARES + 1, MOST_NODES = 300 };
#define FLOAT 0.15
#define WALK 30.0

typedef struct world {
    dr_random random;
    bool walls[SQUARES][SQUARES];
    double boxes[MOST_BOXES][6];
    double nodes[MOST_NODES][2], to_player[MOST_NODES];
    int box_count, node_count;
} world;

static double between(world *w, double low, double high) {
    return dr_random_between(&w->random, (dr_range){low, high});
}

static bool is_wall(const world *w, double x, double y) {
    return x < 0 || y < 0 || x >= SQUARES || y >= SQUARES || w->walls[(int)x][(int)y];
}

static int walls_around(const world *w, double x, double y) {
    int count = 0;
    for (int i = 0; i < 4; i++)
        count += is_wall(w, x / SIDE + (i & 1 ? 1e-6 : -1e-6), y / SIDE + (i & 2 ? 1e-6 : -1e-6));
    return count;
}

static void add_box(world *w, director_level_builder *builder, const double box[6]) {
    for (int i = 0; i < 6; i++)
        w->boxes[w->box_count][i] = box[i];
    w->box_count++;
    kit_box(builder, NULL, box[0], box[1], box[2], box[3], box[4], box[5]);
}

/* No two walls touch only at a corner, where it would be unclear whether one can pass. */
static void choose_walls(world *w) {
    for (int i = 0; i < SQUARES * SQUARES; i++) {
        int x = i / SQUARES, y = i % SQUARES;
        bool *wall = &w->walls[x][y];
        *wall = between(w, 0, 1) < 0.25;
        if (x && y && w->walls[x - 1][y] == w->walls[x][y - 1] &&
            w->walls[x - 1][y] != w->walls[x - 1][y - 1])
            *wall = w->walls[x - 1][y];
    }
}

static director_level_builder *build_world(world *w) {
    director_level_builder *builder = kit_begin();
    choose_walls(w);
    add_box(w, builder, (double[]){0, 0, -1, SQUARES * SIDE, SQUARES * SIDE, 0});
    for (int i = 0; i < SQUARES * SQUARES; i++) {
        int column = i / SQUARES, row = i % SQUARES;
        double x = column * SIDE, y = row * SIDE, top = between(w, 1.2, 6),
               cut = between(w, 0.2, 1.1);
        if (w->walls[column][row]) {
            add_box(w, builder, (double[]){x, y, 0, x + SIDE, y + SIDE, cut});
            add_box(w, builder,
                    (double[]){x, y, cut + (i % 3 ? 0 : 0.08), x + SIDE, y + SIDE, top});
            kit_floor(builder, x + 0.4, y + 0.4, x + SIDE - 0.4, y + SIDE - 0.4, top);
        } else {
            kit_floor(builder, x, y, x + cut, y + SIDE, FLOAT);
            kit_floor(builder, x + cut, y, x + SIDE, y + SIDE, FLOAT);
        }
    }
    return builder;
}

static double straight_walk(const world *w, const double *a, const double *b) {
    double length = hypot(b[0] - a[0], b[1] - a[1]);
    for (int i = 1, steps = (int)(length / 0.01); i < steps; i++)
        if (walls_around(w, a[0] + (b[0] - a[0]) * i / steps, a[1] + (b[1] - a[1]) * i / steps) ==
            4)
            return HUGE_VAL;
    return length;
}

static void measure_from(world *w, const double *player) {
    bool done[MOST_NODES] = {0};
    w->nodes[0][0] = player[0];
    w->nodes[0][1] = player[1];
    w->node_count = 1;
    for (int i = 0; i < SQUARES * SQUARES; i++) {
        int x = i / SQUARES * SIDE, y = i % SQUARES * SIDE;
        w->nodes[w->node_count][0] = x;
        w->nodes[w->node_count][1] = y;
        w->to_player[w->node_count] = HUGE_VAL;
        w->node_count += walls_around(w, x, y) == 1;
    }
    for (int at = 0; at >= 0;) {
        int from = at;
        done[from] = true;
        at = -1;
        for (int i = 0; i < w->node_count; i++) {
            if (done[i])
                continue;
            w->to_player[i] =
                fmin(w->to_player[i],
                     w->to_player[from] + straight_walk(w, w->nodes[from], w->nodes[i]));
            at = at < 0 || w->to_player[i] < w->to_player[at] ? i : at;
        }
    }
}

static double true_walk(const world *w, const double *from) {
    double best = HUGE_VAL;
    for (int i = 0; i < w->node_count; i++)
        if (w->to_player[i] + hypot(w->nodes[i][0] - from[0], w->nodes[i][1] - from[1]) < best)
            best = fmin(best, w->to_player[i] + straight_walk(w, from, w->nodes[i]));
    return best;
}

static bool meets_a_box(const world *w, const double *a, const double *b) {
    for (int i = 0; i < w->box_count; i++) {
        double enters = 0, leaves = 1;
        for (int axis = 0; axis < 3 && enters <= leaves; axis++) {
            double one = (w->boxes[i][axis] - a[axis]) / (b[axis] - a[axis]);
            double other = (w->boxes[i][axis + 3] - a[axis]) / (b[axis] - a[axis]);
            enters = fmax(enters, fmin(one, other));
            leaves = fmin(leaves, fmax(one, other));
        }
        if (enters <= leaves)
            return true;
    }
    return false;
}

static void pick_open_point(world *w, double point[3]) {
    do {
        point[0] = between(w, 0, SQUARES * SIDE);
        point[1] = between(w, 0, SQUARES * SIDE);
    } while (walls_around(w, point[0], point[1]));
    point[2] = 0;
}

static void judge_spawn(world *w, const staged_command *spawn, const double *player) {
    const double feet[] = {spawn->x, spawn->y, spawn->z}, eye[] = {player[0], player[1], 1.6};
    bool flies = spawn->name[0] == 'b';
    double height = flies ? 0.5 : 1.8;
    assert_true(flies ? spawn->z > 0.99 && spawn->z < 3.01 : fabs(spawn->z) < 1e-9);
    assert_true(true_walk(w, feet) <= WALK);
    for (int i = 0; i < 60; i++) {
        double angle = between(w, 0, 6.2832), up = i < 10 ? height : between(w, 0.51, 1) * height;
        double skin[] = {feet[0] + 0.399 * cos(angle), feet[1] + 0.399 * sin(angle), feet[2] + up};
        assert_false(meets_a_box(w, (double[]){feet[0], feet[1], skin[2] - 1e-6}, skin));
        skin[2] = i < 10 ? skin[2] : feet[2] + between(w, 0.01, height);
        assert_true(meets_a_box(w, eye, skin));
    }
}

/* Raise MESH_WORLDS in the environment for a longer run. */
static uint64_t world_count(void) {
    const char *wanted = getenv("MESH_WORLDS");
    return wanted ? strtoull(wanted, NULL, 10) : 10;
}

TEST(every_spawn_is_hidden_has_room_and_can_reach_the_player) {
    static world w;
    size_t judged = 0;
    for (uint64_t seed = 0; seed < world_count(); seed++) {
        double player[3];
        w = (world){{seed}};
        stage *set =
            stage_open("director.area { min = 4, radius = 25, walk = 30, despawn = 1e6 } "
                       "director.tempo { { 'on', duration = math.huge } } director.kind('walker') "
                       "director.kind('bat', { moves = 'fly', height = 0.5, altitude = { 1, 3 } }) "
                       "director.queue('all', { cap = 50, every = 0.1, batch = 8, per_step = 8 })");
        director_level_builder *builder = build_world(&w);
        pick_open_point(&w, player);
        kit_enter(set, builder, player[0], player[1], 0);
        measure_from(&w, player);
        for (int round = 0; round < 4; round++) {
            stage_run(set, 2);
            stage_kill_all(set);
        }
        for (size_t i = 0; i < stage_count(set, DIRECTOR_SPAWN, NULL); i++, judged++)
            judge_spawn(&w, stage_nth(set, DIRECTOR_SPAWN, NULL, i), player);
        stage_close(set);
    }
    print_message("%d spawns judged\n", (int)judged);
    assert_true(judged > 50 * world_count());
}

TEST(routes_and_flow_are_real_and_nearly_the_shortest) {
    static world w;
    double worst_route = 0, worst_flow = 0;
    for (uint64_t seed = 0; seed < world_count(); seed++) {
        double start[3], end[3];
        w = (world){{seed}};
        stage *set = stage_open("");
        director_level_builder *builder = build_world(&w);
        pick_open_point(&w, start);
        kit_marker(builder, "start", start[0], start[1], 0);
        kit_enter(set, builder, start[0], start[1], 0);
        measure_from(&w, start);
        for (int i = 0; i < 40; i++) {
            pick_open_point(&w, end);
            double truth = true_walk(&w, end), route = kit_walk(set, NULL, start, end);
            double flow = director_level_flow_at(director_get_level(set->match), end[0], end[1], 0);
            assert_int_equal(route < 0, truth == HUGE_VAL);
            assert_int_equal(flow < 0, truth == HUGE_VAL);
            assert_true(route < 0 || (route > truth - 1e-6 && flow > truth - 1e-6));
            worst_route = fmax(worst_route, route / truth);
            worst_flow = fmax(worst_flow, flow / truth);
        }
        stage_close(set);
    }
    print_message("at worst, a route is %.3f and flow %.3f of the shortest\n", worst_route,
                  worst_flow);
    assert_true(worst_route < 1.05 && worst_flow < 1.05);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_spawn_is_hidden_has_room_and_can_reach_the_player),
        cmocka_unit_test(routes_and_flow_are_real_and_nearly_the_shortest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
