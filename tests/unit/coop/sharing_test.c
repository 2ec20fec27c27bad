/* A fair share of the cap for a split team. */
#include "tests/unit/coop/road.h"

#define WALKER "director.kind('walker') director.tempo { { 'run', duration = math.huge } }\n"
#define HORDE WALKER "director.queue('horde', { cap = 12, every = 0.5 })"

static stage *split_team(const char *script, const road *drawing) {
    stage *set = road_open(script, drawing, 100);
    road_stand(set, 2, 400);
    return set;
}

/* Player 1 has the whole cap, out of sight, when player 2 turns up far away. */
static stage *late_arrival(const char *script, const road *drawing) {
    stage *set = road_open(script, drawing, 100);
    stage_run(set, 10);
    assert_int_equal(road_near(set, 1), 12);
    road_stand(set, 2, 400);
    return set;
}

TEST(shares_go_by_head) {
    stage *set = split_team(HORDE, NULL);
    /* Player 1 is between the other two, so no agent is ever nearest to it. */
    road_stand(set, 3, 96);
    road_stand(set, 4, 104);
    stage_run(set, 10);
    assert_int_equal(road_near(set, 1), 9);
    assert_int_equal(road_near(set, 2), 3);
    assert_int_equal(road_despawns(set, "share"), 0);
    stage_close(set);
}

TEST(a_batch_as_large_as_the_cap_is_split_between_the_parties) {
    stage *set =
        split_team(WALKER "director.queue('q', { cap = 12, batch = 12, every = 99 })", NULL);
    stage_run(set, 2);
    assert_int_equal(road_near(set, 1), 6);
    assert_int_equal(road_near(set, 2), 6);
    stage_close(set);
}

TEST(a_batch_sent_to_one_player_is_not_shared) {
    stage *set = split_team(WALKER "director.queue('q', { cap = 12, batch = 12,\n"
                                   "  near = function(ctx) return ctx.players[2] end })",
                            NULL);
    stage_run(set, 10);
    assert_int_equal(road_near(set, 2), 12);
    assert_int_equal(road_despawns(set, "share"), 0);
    stage_close(set);
}

TEST(the_global_limit_is_shared_like_a_cap) {
    stage *set = late_arrival(
        WALKER "director.limits { agents = 12 } director.queue('q', { every = 0.5 })", NULL);
    stage_run(set, 30);
    assert_int_equal(road_near(set, 2), 6);
    assert_int_equal(road_despawns(set, "share"), 6);
    stage_close(set);
}

TEST(nothing_in_view_is_taken_back_and_the_next_free_places_go_to_the_other_party) {
    stage *set = late_arrival(HORDE, NULL);
    for (size_t i = 0; i < 12; i++)
        assert_ok(set, director_move_agent(set->match, road_spawn(set, NULL, i)->id, 115, 4, 0));
    stage_run(set, 10);
    assert_int_equal(stage_count(set, DIRECTOR_DESPAWN, NULL), 0);
    for (size_t i = 0; i < 4; i++)
        assert_ok(set, director_agent_killed(set->match, road_spawn(set, NULL, i)->id, 1));
    stage_run(set, 5);
    assert_int_equal(road_near(set, 2), 4);
    stage_close(set);
}

TEST(a_party_where_nothing_can_spawn_leaves_the_cap_to_the_others) {
    road *drawing = road_draw();
    road_fill(drawing, 350, 450, 'x');
    stage *set = late_arrival(HORDE, drawing);
    stage_run(set, 58);
    assert_int_equal(road_near(set, 1), 12);
    assert_in_range(road_despawns(set, "share"), 0, 30);
    stage_close(set);
}

TEST(a_restored_match_shares_as_the_saved_one_does) {
    const char *script = WALKER "director.queue('q', { cap = 12, batch = 12, per_step = 1 })";
    stage *saved = split_team(script, NULL), *restored = split_team(script, NULL);
    stage_run(saved, 0.3);
    const void *bytes;
    size_t length;
    assert_ok(saved, director_save(saved->match, &bytes, &length));
    assert_ok(restored, director_restore(restored->match, bytes, length));
    stage_run(saved, 5);
    stage_run(restored, 5);
    assert_int_equal(stage_hash(restored), stage_hash(saved));
    assert_int_equal(road_near(restored, 2), 6);
    stage_close(saved);
    stage_close(restored);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shares_go_by_head),
        cmocka_unit_test(a_batch_as_large_as_the_cap_is_split_between_the_parties),
        cmocka_unit_test(a_batch_sent_to_one_player_is_not_shared),
        cmocka_unit_test(the_global_limit_is_shared_like_a_cap),
        cmocka_unit_test(
            nothing_in_view_is_taken_back_and_the_next_free_places_go_to_the_other_party),
        cmocka_unit_test(a_party_where_nothing_can_spawn_leaves_the_cap_to_the_others),
        cmocka_unit_test(a_restored_match_shares_as_the_saved_one_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
