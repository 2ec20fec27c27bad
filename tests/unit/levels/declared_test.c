#include "tests/unit/levels/pack.h"

#include <string.h>

static const char MAP[] = "<map width='3' height='1' tilewidth='8' tileheight='8'>"
                          "<layer name='a'><data>1,0,0</data></layer>"
                          "<layer name='b'><data>0,1,0</data></layer>"
                          "<layer name='Walls'><data>0,0,1</data></layer></map>";
static const char *const FILES[] = {"rules/map.tmx", MAP,  "other.tmx", MAP,
                                    "plain.txt",     ".#", NULL};
static const char WITH_FILE[] = "director.level { file = 'map.tmx', blocked = {'layer:a'}, "
                                "no_spawn = 'layer:b', cell_size = 2 }";
static const char WITHOUT_FILE[] = "director.level { blocked = {'layer:a', 'layer:b'} }";

static test_pack pack;

static director_level *read_declared(const char *script, const char *rules, const char *path,
                                     const char *blocked) {
    director_match *match;
    director_level *level;
    test_pack_open(&pack, FILES);
    pack.options.blocked = (director_selectors){&blocked, blocked != NULL};
    assert_int_equal(director_create(NULL, &match), DIRECTOR_OK);
    assert_int_equal(director_load_script(match, "level.lua", script, strlen(script)), DIRECTOR_OK);
    director_status status = director_level_read_declared(match, rules, path, &pack.options, &level,
                                                          pack.message, sizeof pack.message);
    assert_string_equal(pack.message, "");
    assert_int_equal(status, DIRECTOR_OK);
    director_destroy(match);
    return level;
}

TEST(the_declared_file_lies_in_the_rule_folder) {
    director_level *level = read_declared(WITH_FILE, "rules", NULL, NULL);
    assert_near(director_level_grid(level)->cell_size, 2, 0);
    assert_string_equal(test_level_cells(level), "340");
    assert_string_equal(test_level_cells(read_declared(WITH_FILE, "rules/", NULL, NULL)), "340");
    assert_string_equal(test_level_cells(read_declared(WITH_FILE, "rules/a.lua", NULL, NULL)),
                        "340");
}

TEST(an_option_that_is_set_wins_over_the_declared_one) {
    assert_string_equal(test_level_cells(read_declared(WITH_FILE, "rules", NULL, "layer:Walls")),
                        "043");
}

TEST(selectors_declared_with_a_file_are_for_that_file_alone) {
    assert_string_equal(test_level_cells(read_declared(WITH_FILE, "rules", "other.tmx", NULL)),
                        "003");
    assert_string_equal(
        test_level_cells(read_declared(WITH_FILE, "rules", "./rules/map.tmx", NULL)), "340");
}

TEST(selectors_declared_without_a_file_are_for_any_level_with_layers) {
    assert_string_equal(test_level_cells(read_declared(WITHOUT_FILE, "rules", "other.tmx", NULL)),
                        "330");
    assert_string_equal(test_level_cells(read_declared(WITHOUT_FILE, "rules", "plain.txt", NULL)),
                        "03");
    assert_contains(pack.notes, "is not used");
}

TEST(with_no_file_the_world_is_an_open_plane) {
    assert_null(read_declared(WITHOUT_FILE, "rules", NULL, NULL));
    assert_null(read_declared("director.kind('a')", "rules", NULL, NULL));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_declared_file_lies_in_the_rule_folder),
        cmocka_unit_test(an_option_that_is_set_wins_over_the_declared_one),
        cmocka_unit_test(selectors_declared_with_a_file_are_for_that_file_alone),
        cmocka_unit_test(selectors_declared_without_a_file_are_for_any_level_with_layers),
        cmocka_unit_test(with_no_file_the_world_is_an_open_plane),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
