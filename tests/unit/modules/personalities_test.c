#include "tests/unit/modules/theatre.h"

#define CHOOSER(items)                                                                        \
    "local p = require 'personalities'; director.intensity { decay = 0 } director.tempo { "   \
    "{ 'low', duration = math.huge }, { 'high', duration = math.huge, intensity = 90 } } "    \
    "local function say(name) return function() director.signal(name) end end\n"              \
    "p.define('teller', { p.option('push', { scores = { pressure = 1 }, run = say 'push' })," \
    "p.option('ease', { scores = { relief = 1 }, run = say 'ease' }), " items " })"

TEST(steady_steers_for_its_target_and_relentless_does_not) {
    stage *set = theatre_open(CHOOSER(""));
    assert_string_equal(theatre_listen(set, 21, ""), "10.1 push\n20.1 push\n");
    stage_eval(set, "director.enter('high')");
    assert_string_equal(theatre_listen(set, 10, ""), "30.1 ease\n");
    assert_contains(stage_why(set, "teller"), "is steady; at 30.1 s it chose ease, from ease 2.50");
    assert_contains(stage_why(set, "ease"), "scored 2.50: balance +2.00, variety +0.50");
    stage_eval(set, "director.set('personality', 'relentless')");
    assert_string_equal(theatre_listen(set, 10, ""), "40.1 push\n");
    stage_close(set);
}

TEST(a_new_personality_is_only_weights) {
    stage *set = theatre_open(CHOOSER("personality = 'miser', weights = { miser = { thrift = 1 } },"
                                      "p.option('save', { scores = { thrift = function() return 1 "
                                      "end }, once = true, run = say 'save' })"));
    assert_string_equal(theatre_listen(set, 21, ""), "10.1 save\n20.1 push\n");
    theatre_close(set);
}

TEST(an_erratic_one_survives_a_save_and_a_reload) {
    const char *script = CHOOSER("personality = 'erratic', every = { 1, 3 }");
    stage *set = theatre_open(script), *twin = theatre_open(script);
    stage_run(set, 7);
    assert_ok(set, stage_load(set, script));
    theatre_check_twin(set, twin, 40);
    assert_true(stage_count(set, DIRECTOR_SIGNAL, "push") > 4);
    assert_true(stage_count(set, DIRECTOR_SIGNAL, "ease") > 4);
    assert_non_null(
        director_field(director_field(stage_query(set, "modules"), "teller"), "options"));
    theatre_close(set);
}

TEST(mistakes_are_caught_at_load) {
    theatre_refuses(CHOOSER("\np.option('a', { scores = { presure = 1 } })"),
                    ":3: option \"a\": unknown score \"presure\" (did you mean \"pressure\"?)");
    theatre_refuses(CHOOSER("weights = { steady = { vareity = 1 } }"), "unknown score \"vareity\"");
    theatre_refuses(CHOOSER("personality = 'stedy'"), "unknown personality \"stedy\"");
    stage *set = theatre_open(CHOOSER(""));
    const director_value wrong = director_string("eratic");
    assert_int_not_equal(director_set(set->match, "personality", wrong), DIRECTOR_OK);
    assert_contains(director_message(set->match), "did you mean \"erratic\"");
    stage_close(set);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steady_steers_for_its_target_and_relentless_does_not),
        cmocka_unit_test(a_new_personality_is_only_weights),
        cmocka_unit_test(an_erratic_one_survives_a_save_and_a_reload),
        cmocka_unit_test(mistakes_are_caught_at_load),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
