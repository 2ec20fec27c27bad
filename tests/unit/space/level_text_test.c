#include "tests/unit/space/arena.h"

#include <string.h>

static const char house[] = "-- A comment.\n"
                            "############\n"
                            "#S..m.#zzmz#\n"
                            "#..\"\"<+zzzz#\n"
                            "############\n"
                            "== upstairs\n"
                            "############\n"
                            "#E...x~~./.#\n"
                            "#....>.....#\n"
                            "############\n"
                            "\n"
                            "m = medkit amount=50 share=-0.25 rare=true name=aid note=\"a b\"\n"
                            "z = zone safe forbid=tank,walker -- the cellar\n"
                            "cell_size = 2\n";

static void check_refused(const char *text, size_t length, const char *expected) {
    director_level *level;
    char message[256];
    assert_int_equal(
        director_level_from_text("a.txt", text, length, NULL, &level, message, sizeof message),
        DIRECTOR_BAD_DATA);
    assert_null(level);
    assert_contains(message, expected);
}

#define assert_refused(text, expected) check_refused(text, sizeof(text) - 1, expected)

TEST(each_character_gives_its_flags) {
    director_level *level = text_level("#.~\"xSE+/");
    const uint8_t expected[] = {3, 0, 1, 2, 4, 0, 0, 11, 8};
    assert_int_equal(director_level_grid(level)->width, sizeof expected);
    assert_memory_equal(director_level_grid(level)->cells, expected, sizeof expected);
    director_level_release(level);
}

TEST(the_legend_makes_markers_with_properties) {
    director_level *level = text_level(house);
    const director_marker *medkit = director_level_marker(level, 1);
    assert_string_equal(medkit->tag, "medkit");
    assert_string_equal(medkit->name, "aid");
    assert_near(medkit->x, 9, 0);
    assert_near(medkit->y, 3, 0);
    assert_int_equal(director_as_integer(director_field(&medkit->properties, "amount"), 0), 50);
    assert_near(director_as_number(director_field(&medkit->properties, "share"), 0), -0.25, 0);
    assert_true(director_as_boolean(director_field(&medkit->properties, "rare"), false));
    assert_string_equal(director_as_string(director_field(&medkit->properties, "note"), ""), "a b");
    assert_near(director_level_marker(level, 3)->z, 6, 0);
    assert_null(director_level_marker(level, 4));
    director_level_release(level);
}

TEST(a_zone_is_one_rectangle_around_its_marker) {
    director_level *level = text_level(house);
    const director_zone *zone = director_level_zone(level, 0);
    const double corners[] = {14, 2, 22, 2, 22, 6, 14, 6};
    assert_string_equal(zone->tag, "safe");
    for (size_t i = 0; i < 8; i++)
        assert_near(zone->points[i], corners[i], 0);
    assert_null(director_level_zone(level, 1));
    director_level_release(level);
}

TEST(flow_climbs_stairs_and_passes_closed_doors_but_a_walk_does_not) {
    director_level *level = text_level(house);
    double to_stairs = 2 * (3 + 1.41421356), distance;
    assert_near(director_level_flow(level, 5, 2, 1), to_stairs + 6, 1e-5);
    assert_near(director_level_flow(level, 7, 2, 0), to_stairs + 4, 1e-5);
    const int32_t start[] = {1, 1, 0}, upstairs[] = {5, 2, 1}, cellar[] = {7, 2, 0};
    assert_int_equal(director_level_distance(level, start, upstairs, &distance), DIRECTOR_OK);
    assert_near(distance, to_stairs + 6, 1e-5);
    assert_int_equal(director_level_distance(level, start, cellar, &distance), DIRECTOR_NOT_FOUND);
    director_level_release(level);
}

TEST(the_way_a_file_was_saved_makes_no_difference) {
    const char *const variants[] = {"\xEF\xBB\xBF#S#\n#m#\nm = kit", "#S#\r\n#m#\r\nm=kit\r\n\r\n",
                                    "\n#S#  \n#m#\t\n\n  m = kit \n \n", "#S#\r#m#\rm = kit\r"};
    director_level *clean = text_level("#S#\n#m#\nm = kit\n");
    for (size_t i = 0; i < sizeof variants / sizeof *variants; i++) {
        director_level *level = text_level(variants[i]);
        assert_int_equal(director_level_hash(level), director_level_hash(clean));
        director_level_release(level);
    }
    director_level_release(clean);
}

TEST(a_fault_in_the_grid_names_its_line_and_cause) {
    assert_refused("###\n#k#\n", "a.txt:2: column 2: unknown character 'k'");
    assert_refused("####\n#.=#\n", "a.txt:2: column 3: unknown character '='");
    assert_refused("###\n# #\n", "a.txt:2: column 2: a space is not a cell");
    assert_refused("###\n#\xE2\x80\x9C#\n", "a.txt:2: column 2: byte 0xE2");
    assert_refused("\033[1m-- a\n#\n==\n#\n", "a.txt:1: column 1: byte 0x1B");
    assert_refused("###\n##\n", "a.txt:2: this row has 2 cells, but the first row (line 1) has 3");
    assert_refused("###\n\n###\n", "a.txt:3: this row is cut off");
    assert_refused("#.\n#.\n==\n#.\n", "a.txt:4: floor 1 has 1 rows, but floor 0 has 2");
    assert_refused(".<\n==\n..\n", "a.txt:1: column 2: these stairs lead nowhere");
    assert_refused("\xFF\xFE#\0\n\0", "a.txt:1: the file is UTF-16");
    assert_refused("#\0.\0", "a.txt:1: the file is UTF-16");
    assert_refused("", "a.txt:1: the level is empty");
}

TEST(a_fault_in_the_legend_names_its_line_and_cause) {
    assert_refused(".\nx = kit", "a.txt:2: 'x' already has a meaning");
    assert_refused(".\nm =", "a.txt:2: expected a tag");
    assert_refused(".\nm = zone forbid=tank", "a.txt:2: expected a tag");
    assert_refused(".\nm = first aid", "a.txt:2: expected a property such as amount=2");
    assert_refused(".\nm = kit note=\"open", "no closing quote");
    assert_refused(".\ncellsize = 2", "(did you mean \"cell_size\"?)");
    assert_refused(".\ncell_size = 0", "a.txt:2: cell_size must be a number");
}

TEST(every_refused_allocation_fails_cleanly) {
    director_status status = DIRECTOR_OUT_OF_MEMORY;
    for (size_t refused = 1; status != DIRECTOR_OK; refused++) {
        test_heap heap = {.refuse_from = refused, .refuse_count = 1};
        director_grid placing;
        director_grid_init(&placing, sizeof placing);
        placing.allocator = test_allocator(&heap);
        director_level *level;
        status = director_level_from_text("a", house, strlen(house), &placing, &level, NULL, 0);
        assert_int_equal(status, heap.refused ? DIRECTOR_OUT_OF_MEMORY : DIRECTOR_OK);
        director_level_release(level);
        assert_int_equal(heap.bytes, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_character_gives_its_flags),
        cmocka_unit_test(the_legend_makes_markers_with_properties),
        cmocka_unit_test(a_zone_is_one_rectangle_around_its_marker),
        cmocka_unit_test(flow_climbs_stairs_and_passes_closed_doors_but_a_walk_does_not),
        cmocka_unit_test(the_way_a_file_was_saved_makes_no_difference),
        cmocka_unit_test(a_fault_in_the_grid_names_its_line_and_cause),
        cmocka_unit_test(a_fault_in_the_legend_names_its_line_and_cause),
        cmocka_unit_test(every_refused_allocation_fails_cleanly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
