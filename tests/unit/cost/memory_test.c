/* The reference match of the benchmark, held to its promises about memory. Nothing here is timed.
 */
#include "tests/bench/footprint.h"
#include "tests/bench/generated_level.h"
#include "tests/bench/server.h"
#include "tests/unit/support/testing.h"

static director_level *town;
static footprint reference;

static int play_reference_match(void **state) {
    (void)state;
    town = generate_level(512, 1);
    if (town)
        reference = measure_footprint((scene){town, REFERENCE_CROWD});
    return !town;
}

static int release_town(void **state) {
    (void)state;
    director_level_release(town);
    return 0;
}

TEST(the_core_allocates_nothing_in_a_steady_match) {
    assert_int_equal(reference.core_allocations, 0);
}

TEST(a_match_stays_under_512_kilobytes) {
    assert_in_range(reference.peak_bytes, 1, 512 * 1000);
}

TEST(calling_a_rule_makes_no_garbage) {
    assert_int_equal(measure_rule_garbage(town), 0);
}

TEST(a_level_takes_at_most_8_bytes_a_cell) {
    double bytes = measure_bytes_a_cell(town);
    assert_true(bytes >= 1 && bytes <= 8);
}

static uint64_t hash_of(director_match *match) {
    uint64_t hash;
    assert_int_equal(director_hash(match, &hash), DIRECTOR_OK);
    return hash;
}

TEST(a_thousand_matches_share_a_process_and_play_as_they_would_alone) {
    server *all = server_open(town);
    for (int frame = 0; frame < 12; frame++) {
        server_advance(all);
        server_direct(all);
        server_obey(all);
    }
    for (int i = 0; i < SERVER_MATCHES; i++)
        assert_in_range(director_alive(all->hosts[i].match, NULL), 140, 155);

    game world;
    director_host alone;
    game_open(&world, (scene){town, REFERENCE_CROWD});
    director_host_open(&alone, &world, NULL);
    director_host_play(&alone, &world, all->worlds[SERVER_MATCHES - 1].frame);
    assert_int_equal(hash_of(alone.match), hash_of(all->hosts[SERVER_MATCHES - 1].match));
    director_destroy(alone.match);
    game_close(&world);
    server_close(all);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_core_allocates_nothing_in_a_steady_match),
        cmocka_unit_test(a_match_stays_under_512_kilobytes),
        cmocka_unit_test(calling_a_rule_makes_no_garbage),
        cmocka_unit_test(a_level_takes_at_most_8_bytes_a_cell),
        cmocka_unit_test(a_thousand_matches_share_a_process_and_play_as_they_would_alone),
    };
    return cmocka_run_group_tests(tests, play_reference_match, release_town);
}
