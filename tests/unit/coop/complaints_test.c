/* What players and mappers report of other directors, staged here to show that it does not happen.
 */
#include "tests/unit/coop/road.h"
#include "tests/unit/support/fairness.h"

#include <string.h>

#define KINDS "director.kind('walker') director.kind('pouncer') director.kind('spitter')\n"
#define PRESET(name, overrides)      \
    KINDS "require('presets')." name \
          " { common = 'walker', special = { 'pouncer', 'spitter' }, " overrides " }\n"
#define ENDLESS KINDS "director.tempo { { 'run', duration = math.huge } }\n"

/* Pillars all along, so that some cells in sight range are hidden and most are not. */
static road *colonnade(void) {
    road *drawing = road_draw();
    for (int x = 5; x < ROAD_LENGTH - 5; x += 7)
        drawing->rows[1 + x % 2 * 6][x] = drawing->rows[2 + x % 2 * 4][x] = '#';
    return drawing;
}

TEST(hordes_do_not_appear_in_view_of_a_team_on_the_move) {
    stage *set = road_open(PRESET("four_phase", "mobs = { first = 0, every = 5, batch = 20 }"),
                           colonnade(), 50);
    fair_scene scene;
    fair_open(&scene, director_get_level(set->match));
    scene.player_count = 2;
    for (int step = 0; step < 600; step++) {
        for (int i = 0; i < 2; i++) {
            scene.players[i] = (fair_player){50 + 0.5 * step + 18 * i, ROAD_MIDDLE};
            road_stand(set, i + 1, scene.players[i].x);
        }
        size_t seen = set->count;
        road_hold(set, 0.1);
        for (const staged_command *each = set->commands + seen; seen < set->count; seen++, each++)
            if (each->type == DIRECTOR_SPAWN)
                assert_null(fair_fault(&scene, (fair_body){each->x, each->y, each->z, 1}));
    }
    assert_true(road_queued(set, "mobs") >= 200);
    fair_close(&scene);
    stage_close(set);
}

TEST(specials_do_not_spawn_in_a_sealed_pocket_or_under_the_map) {
    stage *set = stage_open(PRESET("four_phase", "mobs = false, specials = { first = 0, every = 1, "
                                                 "respawn = 0 }, wanderers = false"));
    stage_level(set,
                "................................\n"
                "................................\n"
                "................................\n"
                "== the street, over a cellar with no way up, beside a sealed shaft\n"
                "S..............................E\n"
                "################################\n"
                "................................\n",
                0.5, 0.5);
    double street = director_level_marker(director_get_level(set->match), 0)->z;
    assert_true(street > 0);
    assert_ok(set, director_set_player(set->match, 1, 0.5, 0.5, street, 0));
    road_hold(set, 60);
    for (size_t i = 0; i < 50; i++) {
        assert_near(road_spawn(set, NULL, i)->y, 0.5, 0);
        assert_near(road_spawn(set, NULL, i)->z, street, 0);
    }
    stage_close(set);
}

#define FINALE                                                                          \
    KINDS "director.tempo { { 'finale', clear = true, min = 1, duration = math.huge,\n" \
          "  when = function() return director.pending('walker') == 0 end },\n"         \
          "  { 'rescue', duration = math.huge } }\n"                                    \
          "director.behaviour_rule('wave', { on = 'start', run = function()\n"          \
          "  director.spawn('walker', { count = 20, from = 'ahead', expires = math.huge }) end })"

TEST(placement_never_gives_up_so_a_finale_ends) {
    road *drawing = road_draw();
    road_fill(drawing, 250, 350, 'x');
    stage *set = road_open(FINALE, drawing, 300);
    road_hold(set, 120);
    assert_string_equal(director_phase(set->match), "finale");
    assert_ok(set, director_set_cell(set->match, 275, 8, 0, 0));
    road_hold(set, 30);
    assert_int_equal(road_spawns_between(set, 275, 276), 20);
    assert_string_equal(director_phase(set->match), "rescue");
    stage_close(set);
}

TEST(one_unreachable_enemy_does_not_stall_an_event) {
    road *drawing = road_draw();
    memcpy(&drawing->rows[0][311], "#.#", 3);
    memcpy(&drawing->rows[1][311], "###", 3);
    stage *set = road_open(FINALE, drawing, 300);
    stage_run(set, 2);
    assert_ok(set, director_move_agent(set->match, road_spawn(set, NULL, 0)->id, 312.5, 0.5, 0));
    for (size_t i = 1; i < 20; i++)
        assert_ok(set, director_agent_killed(set->match, road_spawn(set, NULL, i)->id, 1));
    stage_run(set, 5);
    assert_string_equal(director_phase(set->match), "finale");
    stage_run(set, 15);
    assert_int_equal(road_despawns(set, "unreachable"), 1);
    assert_string_equal(director_phase(set->match), "rescue");
    stage_close(set);
}

TEST(spawns_go_on_while_the_team_holds_a_room) {
    road *drawing = road_draw();
    road_fill(drawing, 295, 295, '#');
    road_fill(drawing, 305, 305, '#');
    drawing->rows[0][305] = '.';
    stage *set = road_open(PRESET("four_phase", ""), drawing, 300);
    road_stand(set, 2, 303);
    for (int spell = 0; spell < 3; spell++) {
        size_t mobs = road_queued(set, "mobs"), specials = road_queued(set, "specials");
        road_hold(set, 200);
        assert_true(road_queued(set, "mobs") >= mobs + 10);
        assert_true(road_queued(set, "specials") >= specials + 4);
    }
    stage_close(set);
}

TEST(a_rusher_does_not_meet_an_empty_map) {
    stage *set = road_open(PRESET("four_phase", "wanderers = { cap = 6 }"), NULL, 50);
    road_stand(set, 2, 50);
    stage_eval(set, "director.enter('relax')");
    stage_run(set, 5);
    assert_int_equal(director_alive(set->match, "wanderers"), 6);
    road_walk(set, 2, 500, 7);
    for (int x = 150; x < 450; x += 100)
        assert_true(road_spawns_between(set, x, x + 100) >= 3);
    assert_true(road_queued(set, "hunters") >= 2);
    assert_true(stage_nth(set, DIRECTOR_PHASE, "build_up", 0)->time < 20);
    stage_close(set);
}

TEST(one_player_does_not_fill_the_shared_cap) {
    stage *set = road_open(ENDLESS "director.queue('horde', { cap = 12, every = 0.2 })", NULL, 100);
    road_stand(set, 2, 100);
    stage_run(set, 10);
    assert_int_equal(road_near(set, 1), 12);
    road_stand(set, 2, 400);
    for (int step = 0; step < 300; step++) {
        stage_tick(set, 0.1);
        assert_true(director_alive(set->match, NULL) <= 12);
    }
    assert_int_equal(road_near(set, 1), 6);
    assert_int_equal(road_near(set, 2), 6);
    assert_int_equal(road_despawns(set, "share"), 6);
    stage_close(set);
}

TEST(a_sudden_death_counts_as_a_peak) {
    const char *scripts[] = {"", PRESET("four_phase", ""),
                             PRESET("six_phase", "intensity = { team = 'mean' }")};
    const double quiet_seconds[] = {25, 1, 1};
    for (size_t i = 0; i < 3; i++) {
        stage *set = road_open(scripts[i], NULL, 100);
        road_stand(set, 2, 400);
        stage_run(set, quiet_seconds[i]);
        assert_near(director_intensity(set->match), 0, 0);
        assert_ok(set, director_set_alive(set->match, 2, false));
        stage_run(set, 0.2);
        assert_string_equal(director_phase(set->match), "peak");
        stage_close(set);
    }
}

TEST(a_cap_counts_every_kind) {
    stage *set = stage_open(ENDLESS "director.limits { agents = 25 }\n"
                                    "director.queue('mixed', { cap = 20, batch = 7 })\n"
                                    "director.queue('late', { first = 10, kinds = 'spitter' })");
    stage_run(set, 9);
    assert_true(road_spawns(set, "walker") && road_spawns(set, "pouncer"));
    assert_int_equal(road_spawns(set, NULL), 20);
    stage_run(set, 30);
    assert_int_equal(road_spawns(set, NULL), 25);
    stage_close(set);
}

TEST(a_spawn_that_keeps_failing_is_not_retried_until_the_game_stutters) {
    stage *set = road_open(ENDLESS "director.queue('q', { every = 0, batch = 30 })", NULL, 300);
    size_t seen = 0, early = 0;
    for (int step = 0; step < 600; step++) {
        stage_tick(set, 0.1);
        for (; seen < road_spawns(set, NULL); seen++)
            assert_ok(set, director_agent_failed(set->match, road_spawn(set, NULL, seen)->id));
        early = step < 100 ? seen : early;
    }
    assert_in_range(early, 30, 70);
    assert_in_range(seen - early, 10, 16);
    assert_contains(stage_why(set, "q"), "the game could not place");
    stage_run(set, 5);
    assert_true(director_alive(set->match, NULL) >= 30);
    stage_close(set);
}

TEST(a_bad_spawn_can_be_reproduced) {
    stage *first = road_open(PRESET("six_phase", ""), colonnade(), 1);
    stage *again = road_open(PRESET("six_phase", ""), colonnade(), 1);
    road_sweep(first, 400, 4);
    road_sweep(again, 400, 4);
    assert_true(road_spawns(first, NULL) > 50);
    assert_int_equal(road_spawns(again, NULL), road_spawns(first, NULL));
    for (size_t i = 0; i < road_spawns(first, NULL); i++) {
        const staged_command *one = road_spawn(first, NULL, i), *other = road_spawn(again, NULL, i);
        assert_true(one->time == other->time && one->x == other->x && one->y == other->y);
    }
    stage_close(first);
    stage_close(again);
}

TEST(the_director_says_why_nothing_spawns) {
    road *drawing = road_draw();
    road_fill(drawing, 285, 285, '#');
    road_fill(drawing, 315, 315, '#');
    stage *set = road_open(PRESET("four_phase", "mobs = { first = 0 }"), drawing, 300);
    stage_run(set, 12);
    assert_contains(stage_why(set, "mobs"), "unreachable");
    assert_contains(stage_why(set, "mobs"), "in view");
    assert_contains(stage_why(set, "specials"), "first firing in");
    assert_contains(set->log, "queue \"mobs\" has starved");
    stage_eval(set, "director.enter('relax')");
    stage_run(set, 1);
    assert_contains(stage_why(set, "mobs"), "cap 0 in relax");
    stage_close(set);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hordes_do_not_appear_in_view_of_a_team_on_the_move),
        cmocka_unit_test(specials_do_not_spawn_in_a_sealed_pocket_or_under_the_map),
        cmocka_unit_test(placement_never_gives_up_so_a_finale_ends),
        cmocka_unit_test(one_unreachable_enemy_does_not_stall_an_event),
        cmocka_unit_test(spawns_go_on_while_the_team_holds_a_room),
        cmocka_unit_test(a_rusher_does_not_meet_an_empty_map),
        cmocka_unit_test(one_player_does_not_fill_the_shared_cap),
        cmocka_unit_test(a_sudden_death_counts_as_a_peak),
        cmocka_unit_test(a_cap_counts_every_kind),
        cmocka_unit_test(a_spawn_that_keeps_failing_is_not_retried_until_the_game_stutters),
        cmocka_unit_test(a_bad_spawn_can_be_reproduced),
        cmocka_unit_test(the_director_says_why_nothing_spawns),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
