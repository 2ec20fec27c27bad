/* What the shortcuts in a frame's updates must not change. */
#include "tests/unit/support/stage.h"

#include <math.h>
#include <stdio.h>

enum { AGENTS = 40, POOL = 200 };

static stage *open_crowd(void) {
    stage *set = stage_open("director.kind('walker')");
    director_agent_id id;
    for (int i = 0; i < AGENTS; i++)
        assert_ok(set, director_adopt(set->match, "walker", 1000, 0, 0, &id, NULL));
    return set;
}

static director_status move(stage *set, const director_agent_id *ids, const float *x) {
    static const float y[POOL];
    director_positions positions = {sizeof positions, POOL, ids, 0, x, y, .floats = true};
    return director_move_agents(set->match, &positions);
}

static void assert_at(stage *set, director_agent_id id, float x) {
    char line[64];
    (void)snprintf(line, sizeof line, "director.agent(%d).x == %.1f", (int)id, x);
    assert_contains(stage_eval(set, line), "true");
}

TEST(positions_reach_their_agents_however_the_host_reorders_its_pool) {
    stage *set = open_crowd();
    for (int round = 0; round < 10; round++) {
        director_agent_id ids[POOL] = {0};
        float x[POOL] = {0};
        assert_ok(set, director_agent_removed(set->match, (director_agent_id)round + 1));
        for (int id = 1; id <= AGENTS; id++) {
            int place = (id * 7 + round / 2 * 31) % POOL;
            ids[place] = (director_agent_id)id;
            x[place] = (float)(100 * round + id);
        }
        assert_ok(set, move(set, ids, x));
        for (int id = round + 2; id <= AGENTS; id++)
            assert_at(set, (director_agent_id)id, (float)(100 * round + id));
    }
    stage_close(set);
}

TEST(the_last_agent_is_still_found_after_it_takes_a_gone_agents_place) {
    stage *set = open_crowd();
    const director_agent_id ids[POOL] = {AGENTS};
    assert_ok(set, move(set, ids, (float[POOL]){5}));
    assert_ok(set, director_agent_removed(set->match, 1));
    assert_ok(set, move(set, ids, (float[POOL]){6}));
    assert_at(set, AGENTS, 6);
    stage_close(set);
}

TEST(one_float_out_of_range_refuses_every_position) {
    stage *set = open_crowd();
    const director_agent_id ids[POOL] = {1, 2};
    assert_ok(set, move(set, ids, (float[POOL]){5, -1e9F, NAN}));
    const float faults[] = {nextafterf(1e9F, INFINITY), -INFINITY, NAN};
    for (int i = 0; i < 3; i++)
        assert_int_equal(move(set, ids, (float[POOL]){7, faults[i]}), DIRECTOR_INVALID_ARGUMENT);
    assert_at(set, 1, 5);
    stage_close(set);
}

TEST(an_agent_that_is_gone_is_neither_near_nor_nearest) {
    stage *set = open_crowd();
    assert_ok(set, director_move_agent(set->match, AGENTS, 3, 0, 0));
    assert_contains(stage_eval(set, "director.player(1):nearest() == 3"), "true");
    assert_ok(set, director_agent_removed(set->match, AGENTS));
    assert_contains(stage_eval(set, "director.player(1):nearest() == 1000"), "true");
    assert_contains(stage_eval(set, "director.player(1):near(1000) == 39"), "true");
    stage_close(set);
}

TEST(an_unchanged_fact_is_still_checked_in_a_rehearsal) {
    stage *set = open_crowd();
    assert_ok(set, director_set_fact(set->match, 1, "health", director_number(5)));
    assert_ok(set, director_rehearse(set->match, true));
    assert_ok(set, director_remove_player(set->match, 1));
    assert_int_equal(director_set_fact(set->match, 1, "health", director_number(5)),
                     DIRECTOR_NOT_FOUND);
    stage_close(set);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(positions_reach_their_agents_however_the_host_reorders_its_pool),
        cmocka_unit_test(the_last_agent_is_still_found_after_it_takes_a_gone_agents_place),
        cmocka_unit_test(one_float_out_of_range_refuses_every_position),
        cmocka_unit_test(an_agent_that_is_gone_is_neither_near_nor_nearest),
        cmocka_unit_test(an_unchanged_fact_is_still_checked_in_a_rehearsal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
