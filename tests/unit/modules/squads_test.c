#include "tests/unit/modules/theatre.h"

#define LEVEL                                                         \
    "a.............................b.............................c\n" \
    ".............................................................\n" \
    ".............................................................\n" \
    "a = gate\nb = yard\nc = keep\n"
#define STRIP "....................\n"
#define FIELD STRIP STRIP STRIP STRIP STRIP STRIP STRIP STRIP STRIP STRIP
#define RULES                                                              \
    "local q = require 'squads'; director.kind('grunt', { keep = true }) " \
    "director.kind('brute', { keep = true })\n"
#define SQUAD(options) RULES "q.define('guards', { members = { 'grunt', 'brute' }, " options " })"
#define CAMP(options)                                                                    \
    RULES "q.encounter('camp', { kinds = { grunt = 4 }, leader = 'brute', force = true," \
          "territory = 'gate', fallback = 'yard', last_stand = 'keep', " options " })"

/* The player is far from everything. */
static stage *open_level(const char *script) {
    stage *set = theatre_open(script);
    stage_level(set, LEVEL, 500, 0.5);
    return set;
}

static void adopt(stage *set, const char *kind, double x) {
    director_agent_id id;
    assert_ok(set, director_adopt(set->match, kind, x, 1.5, 0, &id, NULL));
}

static void move_player(stage *set, double x) {
    assert_ok(set, director_set_player(set->match, 1, x, 0.5, 0, 0));
}

static void lose(stage *set, director_agent_id id) {
    assert_ok(set, director_agent_killed(set->match, id, 1));
}

#define assert_orders(set, seconds, expected) \
    assert_string_equal(theatre_listen(set, seconds, " objective "), expected)

TEST(the_highest_priority_takes_the_nearest_and_orders_are_not_repeated) {
    stage *set = open_level(
        SQUAD("q.objective('gate', { need = 2 }), q.objective('yard', { priority = 5 })"));
    adopt(set, "grunt", 50);
    adopt(set, "grunt", 20);
    adopt(set, "grunt", 5);
    adopt(set, "grunt", 60);
    assert_orders(set, 5,
                  "0.2 #1 guard objective=gate\n0.2 #2 guard objective=yard\n"
                  "0.2 #3 guard objective=gate\n0.2 #4 idle\n");
    assert_contains(stage_why(set, "guards"), "4 members, 1 spare; yard 1 has 1");
    lose(set, 2);
    assert_orders(set, 5, "5.2 #1 guard objective=yard\n5.2 #4 guard objective=gate\n");
    theatre_close(set);
}

TEST(an_objective_takes_the_fewest_suitable_members) {
    stage *set = open_level(SQUAD("strength = { brute = 3 }, q.objective('gate', { need = 4 }),"
                                  "q.objective('keep', { kinds = 'brute', priority = 0 })"));
    for (int x = 1; x <= 3; x++)
        adopt(set, "grunt", x);
    adopt(set, "brute", 40);
    assert_orders(set, 1,
                  "0.2 #1 guard objective=gate\n0.2 #2 idle\n0.2 #3 idle\n"
                  "0.2 #4 guard objective=gate\n");
    assert_contains(stage_why(set, "keep"), "keep 1 has 0 (strength 0 of 1 needed");
    theatre_close(set);
}

TEST(players_draw_members_by_their_influence) {
    stage *set = open_level(SQUAD("q.objective('gate', { priority = 1.5 }), q.objective('keep')"));
    adopt(set, "grunt", 30);
    assert_orders(set, 2, "0.2 #1 guard objective=gate\n");
    move_player(set, 55);
    assert_orders(set, 2, "2.2 #1 guard objective=keep\n");
    theatre_close(set);
}

TEST(a_dormant_objective_takes_nobody_until_it_is_activated) {
    stage *set = open_level(SQUAD("q.objective('gate', { active = false, most = 2 }),"
                                  "q.objective('keep', { contested = true })"));
    adopt(set, "grunt", 30);
    adopt(set, "grunt", 31);
    assert_orders(set, 2, "0.2 #1 idle\n0.2 #2 idle\n");
    assert_contains(stage_why(set, "gate"), "gate 1 is dormant");
    stage_eval(set, "require('squads').activate('gate')");
    assert_orders(set, 2, "2.2 #1 guard objective=gate\n2.2 #2 guard objective=gate\n");
    theatre_close(set);
}

TEST(editing_or_deleting_an_objective_in_mid_plan_sends_new_orders) {
    stage *set = open_level(SQUAD("q.objective('gate'), q.objective('keep')"));
    adopt(set, "grunt", 1);
    adopt(set, "grunt", 60);
    stage_run(set, 1.1);
    assert_ok(set, stage_load(set, SQUAD("q.objective('gate', { order = 'attack' })")));
    assert_orders(set, 3, "1.2 #1 attack objective=gate\n1.2 #2 idle\n");
    theatre_close(set);
}

TEST(the_largest_squad_stays_within_budget_and_survives_a_save) {
    const char *script =
        SQUAD("strength = { brute = 2 }, q.objective('p', { need = 3, most = 5 })");
    const char *level = "pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp\np = p\n";
    stage *set = theatre_open(script), *twin = theatre_open(script);
    stage_level(set, level, 0.5, 0.5);
    stage_level(twin, level, 0.5, 0.5);
    for (int i = 0; i < 300; i++)
        adopt(set, i % 4 ? "grunt" : "brute", i % 64);
    for (int id = 2; id <= 64; id++)
        assert_ok(set, director_set_player(set->match, id, id, 0.5, 0, 0));
    stage_run(set, 3);
    theatre_check_twin(set, twin, 7);
    assert_int_equal(stage_count(set, DIRECTOR_ORDER, "guard"), 300);
    theatre_close(set);
}

TEST(an_encounter_deploys_on_approach_falls_back_and_makes_a_last_stand) {
    stage *set = open_level(CAMP(""));
    stage_run(set, 2);
    assert_contains(stage_why(set, "camp"), "dormant until a player is within 40");
    move_player(set, 35);
    assert_contains(theatre_listen(set, 2, " stage x "), "#5 guard stage=territory x=0.5\n");
    lose(set, 2);
    assert_string_equal(theatre_listen(set, 1, ""), "");
    lose(set, 3);
    assert_contains(theatre_listen(set, 1, " stage x "), "5.1 #1 guard stage=fallback x=30.5\n");
    lose(set, 4);
    lose(set, 5);
    assert_string_equal(theatre_listen(set, 1, " stage x "),
                        "6.1 encounter stage=last_stand\n6.1 #1 guard stage=last_stand x=60.5\n");
    lose(set, 1);
    assert_string_equal(theatre_listen(set, 30, " stage "), "7.1 encounter stage=over\n");
    theatre_close(set);
}

TEST(the_leaders_death_routs_the_rest_who_vanish_only_out_of_sight) {
    stage *set = open_level(CAMP("on = 'start'"));
    move_player(set, 15);
    stage_run(set, 2);
    lose(set, 1);
    theatre_check_twin(set, open_level(CAMP("on = 'start'")), 15);
    assert_int_equal(stage_count(set, DIRECTOR_ORDER, "flee"), 4);
    assert_int_equal(stage_count(set, DIRECTOR_DESPAWN, NULL), 0);
    assert_ok(set, stage_load(set, CAMP("on = 'start', radius = 3")));
    assert_contains(stage_why(set, "camp"), "routed since 2.1 s: 4 alive");
    move_player(set, 60);
    assert_contains(theatre_listen(set, 2, " stage "), "encounter stage=over\n");
    assert_int_equal(stage_count(set, DIRECTOR_DESPAWN, NULL), 4);
    assert_int_equal(
        director_field(director_field(stage_query(set, "modules"), "camp"), "shapes")->count, 3);
    theatre_close(set);
}

TEST(the_largest_encounter_routs_within_budget) {
    stage *set = open_level(CAMP("on = 'start', kinds = { grunt = 200 }, radius = 12"));
    stage_level(set, FIELD "..........a.........\n" FIELD "a = gate\n", 0.5, 0.5);
    for (int id = 1; id <= 64; id++)
        assert_ok(set, director_set_player(set->match, id, 500, 0.5, 0, 0));
    stage_run(set, 20);
    lose(set, 1);
    stage_run(set, 120);
    assert_int_equal(stage_count(set, DIRECTOR_ORDER, "flee"), 200);
    assert_int_equal(stage_count(set, DIRECTOR_DESPAWN, NULL), 200);
    theatre_close(set);
}

TEST(an_encounter_can_be_rewritten_as_a_squad_of_the_same_name) {
    stage *set = open_level(CAMP("on = 'start'"));
    stage_run(set, 2);
    adopt(set, "grunt", 50);
    assert_ok(set, stage_load(set, RULES "q.define('camp', { members = { 'grunt', 'grunt' },"
                                         "q.objective('keep') })"));
    assert_orders(set, 2, "2.2 #6 guard objective=keep\n");
    theatre_close(set);
}

TEST(a_misspelt_marker_is_a_warning_on_its_line) {
    stage *set = open_level(SQUAD("\nq.objective('gaet')"));
    stage_run(set, 1);
    assert_string_equal(set->log, "rules.lua:3: squad \"guards\": the level has no marker \"gaet\" "
                                  "(did you mean \"gate\"?)\n");
    stage_close(set);
}

TEST(mistakes_are_caught_at_load) {
    theatre_refuses(SQUAD("\nq.objective('a', { kinds = 'grnut' })"),
                    ":3: objective \"a\": unknown kind \"grnut\"");
    theatre_refuses(SQUAD("q.objective('a'),\nq.objective('a')"),
                    ":3: squad \"guards\": it has two");
    theatre_refuses(SQUAD("{ 'gate' }"), "item 1 must be made by squads.objective");
    theatre_refuses(RULES "q.define('a', { q.objective('a') })", "members is missing");
    theatre_refuses(CAMP("last_stand_at = 0.7"), "last_stand_at (0.7) must be below fallback_at");
    theatre_refuses(CAMP("once = true"), "once needs one of on, every");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_highest_priority_takes_the_nearest_and_orders_are_not_repeated),
        cmocka_unit_test(an_objective_takes_the_fewest_suitable_members),
        cmocka_unit_test(players_draw_members_by_their_influence),
        cmocka_unit_test(a_dormant_objective_takes_nobody_until_it_is_activated),
        cmocka_unit_test(editing_or_deleting_an_objective_in_mid_plan_sends_new_orders),
        cmocka_unit_test(the_largest_squad_stays_within_budget_and_survives_a_save),
        cmocka_unit_test(an_encounter_deploys_on_approach_falls_back_and_makes_a_last_stand),
        cmocka_unit_test(the_leaders_death_routs_the_rest_who_vanish_only_out_of_sight),
        cmocka_unit_test(the_largest_encounter_routs_within_budget),
        cmocka_unit_test(an_encounter_can_be_rewritten_as_a_squad_of_the_same_name),
        cmocka_unit_test(a_misspelt_marker_is_a_warning_on_its_line),
        cmocka_unit_test(mistakes_are_caught_at_load),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
