/* The search, the routes and the flow against their slow statement, on seeded random levels. */
#include "core/space/grid/steps.h"
#include "tests/unit/space/arena.h"

#include <math.h>

static int below(dr_random *random, uint32_t bound) {
    return (int)dr_random_below(random, bound);
}

static dr_cell random_cell(dr_random *random, const fair_scene *scene) {
    dr_cell cell;
    cell.x = below(random, scene->grid.width);
    cell.y = below(random, scene->grid.height);
    cell.floor = below(random, scene->grid.floors);
    return cell;
}

/* At a cell's centre, at its corner or anywhere, and now and then off the grid. */
static void drop_player(dr_random *random, const fair_scene *scene, fair_player *player) {
    dr_cell cell = random_cell(random, scene);
    fair_body centre = fair_centre(scene, below(random, 12) ? cell.x : -2, cell.y, cell.floor, 1);
    double size = scene->grid.cell_size;
    *player = (fair_player){centre.x, centre.y, centre.z, 7 * dr_random_unit(random)};
    if (below(random, 3) == 0 || !(size >= 1) ||
        fair_cell(scene, cell.x, cell.y, cell.floor) & DIRECTOR_CELL_BLOCKED) {
        player->x += (dr_random_unit(random) - 0.5) * size;
        player->y += (dr_random_unit(random) - 0.5) * size;
        player->z += dr_random_unit(random) * size;
    } else if (below(random, 2)) {
        player->x -= size / 2;
        player->y -= size / 2;
    }
    if (below(random, 4) == 0)
        player->view.cone = 6 * dr_random_unit(random);
    if (below(random, 6) == 0)
        player->view = (director_view){0, player->view.cone, 12 * size, 7 * size, size, -2 * size};
}

static void open_at_random(arena *self, dr_random *random) {
    arena_open(self, random_level(random));
    fair_scene *scene = &self->scene;
    scene->min = below(random, 7) * scene->grid.cell_size;
    scene->radius = scene->min + (1 + below(random, 18)) * scene->grid.cell_size;
    scene->sight = below(random, 25) * scene->grid.cell_size;
    scene->walk = scene->radius * (0.75 + 0.25 * below(random, 8));
    scene->player_count = 1 + below(random, 4);
    for (int i = 0; i < scene->player_count; i++)
        drop_player(random, scene, &scene->players[i]);
}

static void change_cells(arena *self, dr_random *random, int count) {
    for (; count > 0; count--) {
        dr_cell cell = random_cell(random, &self->scene);
        uint8_t flags = fair_cell(&self->scene, cell.x, cell.y, cell.floor);
        arena_set_cell(self, cell.x, cell.y, cell.floor, flags ^ 3);
    }
}

static void stir(arena *self, dr_random *random) {
    for (int i = 0; i < self->scene.player_count; i++) {
        self->scene.players[i].x += (dr_random_unit(random) - 0.5) * self->scene.grid.cell_size;
        self->scene.players[i].y += (dr_random_unit(random) - 0.5) * self->scene.grid.cell_size;
    }
    change_cells(self, random, below(random, 8) == 0);
}

static dr_placement_query random_query(arena *self, dr_random *random) {
    dr_placement_query query = {"walker", 1};
    query.size += below(random, 3) ? 0 : (uint32_t)below(random, 3);
    query.direction = (dr_direction)below(random, DR_DIRECTION_COUNT);
    query.first_viewer = (uint32_t)below(random, 4);
    query.has_anchor = below(random, 3) == 0;
    query.anchor =
        dr_grid_centre(dr_grid_of(self->surroundings.space), random_cell(random, &self->scene));
    return query;
}

static void assert_fair(arena *self, dr_point at, uint32_t size, uint64_t seed) {
    const char *fault = fair_fault(&self->scene, (fair_body){at.x, at.y, at.z, (int)size});
    if (fault)
        fail_msg("seed %d: (%g, %g, %g) is %s", (int)seed, at.x, at.y, at.z, fault);
}

TEST(every_spot_is_fair_while_players_move_and_cells_change) {
    int found = 0;
    for (uint64_t seed = 1; seed <= 400; seed++) {
        dr_random random = {seed};
        arena self;
        open_at_random(&self, &random);
        for (int i = 0; i < 25; i++) {
            dr_placement_query query = random_query(&self, &random);
            dr_search search = dr_search_begin(dr_random_bits(&random));
            dr_search_result result = DR_STILL_SEARCHING;
            dr_spot spot;
            while (result == DR_STILL_SEARCHING) {
                int64_t budget = 1 + below(&random, 4000);
                stir(&self, &random);
                result = dr_search_run(&search, arena_surroundings(&self), &query, &budget, &spot);
            }
            if (result != DR_FOUND)
                continue;
            assert_fair(&self, spot.position, query.size, seed);
            arena_add_agent(&self, spot.position, (int)query.size);
            found++;
        }
        arena_close(&self);
    }
    assert_true(found > 5000);
}

TEST(every_spot_is_fair_when_the_searches_of_a_step_share_their_findings) {
    int found = 0;
    for (uint64_t seed = 1; seed <= 150; seed++) {
        dr_random random = {seed};
        arena self;
        dr_findings findings;
        open_at_random(&self, &random);
        dr_findings_clear(&findings);
        self.surroundings.findings = &findings;
        dr_placement_query query = random_query(&self, &random);
        dr_spot spot;
        for (int i = 0; i < 25 && arena_place(&self, &query, seed, &spot) == DR_FOUND; i++) {
            assert_fair(&self, spot.position, query.size, seed);
            arena_add_agent(&self, spot.position, (int)query.size);
            query.size = below(&random, 6) ? 1 : 2;
            query.has_anchor = true;
            query.anchor = spot.position;
            found++;
        }
        arena_close(&self);
    }
    assert_true(found > 1500);
}

static int check_floor(arena *self, const dr_placement_query *query, int floor, uint64_t seed) {
    uint8_t refusals[48 * 48];
    int width = (int)self->scene.grid.width, height = (int)self->scene.grid.height, eligible = 0;
    arena_survey(self, query, (dr_cell){0, 0, floor}, (uint32_t)width, (uint32_t)height, refusals);
    for (int i = 0; i < width * height; i++) {
        fair_body spot = fair_centre(&self->scene, i % width, i / width, floor, (int)query->size);
        eligible += refusals[i] == DR_ELIGIBLE;
        if (refusals[i] == DR_ELIGIBLE)
            assert_fair(self, (dr_point){spot.x, spot.y, spot.z}, query->size, seed);
        else if (fair_beyond_doubt(&self->scene, spot))
            fail_msg("seed %d: the fair cell (%d, %d, %d) is refused as %s", (int)seed, i % width,
                     i / width, floor, dr_refusal_text(refusals[i]));
    }
    return eligible;
}

static bool veto_all(void *count, const director_candidate *candidate) {
    (void)candidate;
    ++*(int *)count;
    return true;
}

TEST(the_eligible_cells_are_the_fair_ones_and_a_search_offers_them_all) {
    for (uint64_t seed = 1; seed <= 1200; seed++) {
        dr_random random = {seed};
        arena self;
        open_at_random(&self, &random);
        change_cells(&self, &random, below(&random, 2) * 30);
        dr_placement_query query = {"walker", random_query(&self, &random).size};
        int eligible = 0, offered = 0;
        for (int floor = 0; floor < (int)self.scene.grid.floors; floor++)
            eligible += check_floor(&self, &query, floor, seed);
        self.surroundings.veto = veto_all;
        self.surroundings.veto_user = &offered;
        assert_int_equal(arena_place(&self, &query, seed, &(dr_spot){0}), DR_NO_CELL);
        int rounds = query.size > 1 ? 3 : 1; /* one for each preference about size, and a last */
        assert_in_range(offered, eligible, eligible * self.scene.player_count * rounds);
        arena_close(&self);
    }
}

/* Makes player 0 a walker from a cell, with no limit. */
static void walk_from(arena *self, dr_cell cell) {
    fair_body centre = fair_centre(&self->scene, cell.x, cell.y, cell.floor, 1);
    self->scene.players[0] = (fair_player){centre.x, centre.y, centre.z};
    self->scene.player_count = 1;
    self->scene.walk = 1e9;
}

static void assert_same_walk(arena *self, dr_cell to, double actual) {
    double expected = fair_walk(&self->scene, 0, to.x, to.y, to.floor);
    assert_near(actual, expected == HUGE_VAL ? -1 : expected, 1e-4 * self->scene.grid.cell_size);
}

TEST(a_distance_is_the_shortest_walk) {
    for (uint64_t seed = 1; seed <= 500; seed++) {
        dr_random random = {seed};
        arena self;
        open_at_random(&self, &random);
        change_cells(&self, &random, below(&random, 2) * 30);
        dr_cell from = random_cell(&random, &self.scene);
        walk_from(&self, from);
        for (int i = 0; i < 20 && !(fair_cell(&self.scene, from.x, from.y, from.floor) & 1); i++) {
            dr_cell to = random_cell(&random, &self.scene);
            int64_t budget = INT64_MAX;
            assert_same_walk(&self, to,
                             dr_grid_distance(self.surroundings.space, from, to, &budget));
        }
        arena_close(&self);
    }
}

/* The route's length, after checking that each of its steps can be taken. */
static double follow_route(arena *self, const dr_route *route, dr_cell *at) {
    const dr_grid *grid = dr_grid_of(self->surroundings.space);
    double length = 0;
    for (uint32_t i = 1; i < route->waypoints.count; i++) {
        const director_waypoint *point = &route->waypoints.items[i];
        dr_cell to = dr_grid_cell_at(grid, (dr_point){point->x, point->y, point->z});
        int x = abs(to.x - at->x), y = abs(to.y - at->y);
        assert_false(fair_cell(&self->scene, to.x, to.y, to.floor) & DIRECTOR_CELL_BLOCKED);
        if (point->link == 0) {
            assert_true(x <= 1 && y <= 1 && x + y > 0 && to.floor == at->floor);
            assert_false(fair_cell(&self->scene, to.x, at->y, to.floor) & DIRECTOR_CELL_BLOCKED);
            assert_false(fair_cell(&self->scene, at->x, to.y, to.floor) & DIRECTOR_CELL_BLOCKED);
        }
        length += point->link > 0 ? point->link : sqrt(x + y) * grid->cell_size;
        *at = to;
    }
    return length;
}

static double gap_between(dr_cell a, dr_cell b) {
    return dr_open_walk(a, b) + 3 * abs(a.floor - b.floor);
}

static void check_route(arena *self, dr_cell from, dr_cell to) {
    const dr_space *space = self->surroundings.space;
    const dr_grid *grid = dr_grid_of(space);
    dr_route route = {&self->memory};
    bool whole = space->type->find_route(space, &(dr_mover){0}, dr_grid_centre(grid, from),
                                         dr_grid_centre(grid, to), INT64_MAX, &route);
    dr_cell end = from;
    double length = follow_route(self, &route, &end);
    assert_same_walk(self, to, whole ? length : -1);
    for (uint32_t i = 0; i < dr_grid_count(grid); i++) {
        dr_cell other = dr_grid_cell(grid, i);
        if (gap_between(other, to) < gap_between(end, to) - 1e-9)
            assert_same_walk(self, other, -1);
    }
    DR_RELEASE(&self->memory, route.waypoints);
}

TEST(a_route_is_the_shortest_walk_or_leads_to_the_nearest_cell_in_reach) {
    for (uint64_t seed = 1; seed <= 300; seed++) {
        dr_random random = {seed};
        arena self;
        open_at_random(&self, &random);
        change_cells(&self, &random, below(&random, 2) * 30);
        dr_cell from = random_cell(&random, &self.scene);
        walk_from(&self, from);
        for (int i = 0; i < 8 && !(fair_cell(&self.scene, from.x, from.y, from.floor) & 1); i++)
            check_route(&self, from, random_cell(&random, &self.scene));
        arena_close(&self);
    }
}

static dr_cell nth_cell(const fair_scene *scene, uint32_t index) {
    uint32_t width = scene->grid.width, height = scene->grid.height;
    return (dr_cell){(int)(index % width), (int)(index / width % height),
                     (int)(index / width / height)};
}

TEST(flow_is_the_walk_from_the_start_with_doors_open) {
    int with_start = 0;
    for (uint64_t seed = 1; seed <= 300; seed++) {
        dr_random random = {seed};
        arena self;
        open_at_random(&self, &random);
        fair_scene *scene = &self.scene;
        uint32_t count = scene->grid.width * scene->grid.height * scene->grid.floors;
        for (uint32_t i = 0; i < count; i++) {
            dr_cell cell = nth_cell(scene, i);
            if (scene->grid.cells[i] & DIRECTOR_CELL_DOOR)
                fair_set_cell(scene, cell.x, cell.y, cell.floor, 0);
            if (director_level_flow(scene->level, cell.x, cell.y, cell.floor) == 0)
                walk_from(&self, cell);
        }
        for (uint32_t i = 0; i < count; i++) {
            dr_cell cell = nth_cell(scene, i);
            double flow = director_level_flow(scene->level, cell.x, cell.y, cell.floor);
            if (scene->walk == 1e9)
                assert_same_walk(&self, cell, flow);
            else
                assert_true(flow < 0);
        }
        with_start += scene->walk == 1e9;
        arena_close(&self);
    }
    assert_in_range(with_start, 170, 230);
}

static void scatter_agents(arena *self, dr_random *random, dr_cell cells[ARENA_AGENTS]) {
    for (int i = 0; i < ARENA_AGENTS; i++) {
        cells[i] = random_cell(random, &self->scene);
        arena_add_agent(self, dr_grid_centre(dr_grid_of(self->surroundings.space), cells[i]), 1);
    }
}

/* How many agents on open cells are called cut off. */
static int check_reached(arena *self, const dr_cell cells[ARENA_AGENTS], bool exact) {
    bool reached[ARENA_AGENTS] = {0};
    int cut_off = 0;
    arena_mark_reached(self, reached);
    for (int i = 0; i < ARENA_AGENTS; i++) {
        dr_cell cell = cells[i];
        if (fair_cell(&self->scene, cell.x, cell.y, cell.floor) & DIRECTOR_CELL_BLOCKED)
            continue;
        bool joined = fair_walk(&self->scene, 0, cell.x, cell.y, cell.floor) < HUGE_VAL;
        if (joined || exact)
            assert_int_equal(reached[i], joined);
        cut_off += !reached[i];
    }
    return cut_off;
}

/* With no links, a level this small is judged exactly. */
TEST(an_agent_that_can_walk_to_a_player_is_never_called_cut_off) {
    int cut_off = 0;
    for (uint64_t seed = 1; seed <= 500; seed++) {
        dr_random random = {seed};
        arena self;
        open_at_random(&self, &random);
        change_cells(&self, &random, below(&random, 2) * 30);
        dr_cell from = random_cell(&random, &self.scene), cells[ARENA_AGENTS];
        arena_set_cell(&self, from.x, from.y, from.floor, 0);
        walk_from(&self, from);
        scatter_agents(&self, &random, cells);
        cut_off += check_reached(&self, cells, !director_level_link(self.scene.level, 0));
        arena_close(&self);
    }
    assert_true(cut_off > 500);
}

/* The walls are the match's own, so the level's regions give nothing away. */
TEST(in_a_large_maze_of_doors_only_sealed_agents_are_called_cut_off) {
    int cut_off = 0;
    for (uint64_t seed = 1; seed <= 30; seed++) {
        dr_random random = {seed};
        arena self;
        arena_open(&self, plain_level(190, 150, 0));
        for (int i = 0; i < 190 * 150; i++)
            if (below(&random, 100) < 32 + (int)seed % 12)
                arena_set_cell(&self, i % 190, i / 190, 0, DIRECTOR_CELL_BLOCKED);
        dr_cell from = random_cell(&random, &self.scene), cells[ARENA_AGENTS];
        arena_set_cell(&self, from.x, from.y, 0, 0);
        walk_from(&self, from);
        scatter_agents(&self, &random, cells);
        cut_off += check_reached(&self, cells, false);
        arena_close(&self);
    }
    assert_true(cut_off > 100);
}

/* Passes the world and the search through a save, which drops every cache. */
static void save_and_restore(arena *self, dr_search *search) {
    dr_buffer bytes = {.memory = &self->memory};
    dr_arena values = {&self->memory};
    dr_visitor visitor = dr_visitor_writing(&bytes, NULL);
    dr_space *space = self->surroundings.space;
    dr_begin_table(&bytes, NULL);
    dr_space_visit(space, &visitor);
    dr_search_visit(search, &visitor);
    dr_end(&bytes);
    self->surroundings.space = dr_grid_open(&self->memory, space->level);
    dr_space_close(space);
    *search = dr_search_begin(0);
    visitor = dr_visitor_reading(dr_decode(&values, bytes.bytes, bytes.length), NULL);
    dr_space_visit(self->surroundings.space, &visitor);
    dr_search_visit(search, &visitor);
    assert_false(visitor.failed);
    dr_buffer_release(&bytes);
    dr_arena_release(&values);
}

/* A hash of every result and of the work counted. */
static uint64_t play(uint64_t seed, bool disturbed) {
    dr_random random = {seed};
    arena self;
    open_at_random(&self, &random);
    dr_placement_query query = random_query(&self, &random);
    dr_search search = dr_search_begin(seed);
    uint64_t hash = 0;
    for (int step = 0; step < 60; step++) {
        int64_t budget = 1500;
        dr_spot spot = {0};
        if (step % 7 == 0)
            stir(&self, &random);
        if (disturbed && step % 2)
            save_and_restore(&self, &search);
        for (int x = 0; disturbed && x < 8; x++)
            arena_verdict(&self, 5 * x, 7);
        if (dr_search_run(&search, arena_surroundings(&self), &query, &budget, &spot) !=
            DR_STILL_SEARCHING)
            search = dr_search_begin(dr_random_bits(&random));
        hash = dr_hash(hash + (uint64_t)budget, &spot.position, sizeof spot.position);
    }
    arena_close(&self);
    return hash;
}

TEST(neither_a_restore_nor_a_survey_changes_a_result_or_its_work) {
    for (uint64_t seed = 1; seed <= 150; seed++)
        assert_int_equal(play(seed, true), play(seed, false));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_spot_is_fair_while_players_move_and_cells_change),
        cmocka_unit_test(every_spot_is_fair_when_the_searches_of_a_step_share_their_findings),
        cmocka_unit_test(the_eligible_cells_are_the_fair_ones_and_a_search_offers_them_all),
        cmocka_unit_test(a_distance_is_the_shortest_walk),
        cmocka_unit_test(a_route_is_the_shortest_walk_or_leads_to_the_nearest_cell_in_reach),
        cmocka_unit_test(flow_is_the_walk_from_the_start_with_doors_open),
        cmocka_unit_test(an_agent_that_can_walk_to_a_player_is_never_called_cut_off),
        cmocka_unit_test(in_a_large_maze_of_doors_only_sealed_agents_are_called_cut_off),
        cmocka_unit_test(neither_a_restore_nor_a_survey_changes_a_result_or_its_work),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
