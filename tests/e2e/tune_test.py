"""director tune: reaching targets, owning up when it cannot, and checking what it is asked."""
import unittest

from sweeping import SweepingTest, rows_of

QUICK = "--matches", 1
TARGETS = "peak_gap = { 48, 52 }, share = { respite = { 0.28, 0.32 } }, time = 200"


class TuneTest(SweepingTest):
    def aim(self, targets, more=""):
        self.write("rules/targets.lua", f"\ndirector.targets {{ {targets} }}")
        return self.metronome(more)

    def test_the_printed_lua_makes_the_rules_meet_their_targets(self):
        rules = self.aim(TARGETS)
        self.assertIn("MISSED: too low", self.director("tune", rules, "--check", status=1).stdout)
        lua = self.director("tune", rules, *QUICK).stdout
        self.assertIn("Bots only approximate players", lua)
        self.assertRegex(lua, r'director.set\("rest", \d+\) -- was 20')
        self.assertIn("-- idle stays 3", lua)
        self.write("rules/tuned.lua", lua)
        row, = rows_of(self.sweep(rules, "--seeds", 999, "--time", 200))
        self.assertAlmostEqual(float(row["peak_gap"]), 50, delta=2)
        self.assertAlmostEqual(float(row["share.respite"]), 0.3, delta=0.02)
        again = self.director_json("tune", rules, *QUICK)
        self.assertEqual(again["trials"], 1)
        self.assertIn('director.set("rest"', again["lua"])

    def test_the_result_does_not_depend_on_the_workers(self):
        rules = self.aim(TARGETS + ", skills = { 0.2, 0.9 }, players = { 1, 2 }")
        alone = self.director_json("tune", rules, *QUICK, "--jobs", 1)
        self.assertEqual(self.director_json("tune", rules, *QUICK, "--jobs", 3), alone)
        self.assertEqual({(result["players"], result["skill"]) for result in alone["results"]},
                         {(1, 0.2), (1, 0.9), (2, 0.2), (2, 0.9)})

    def test_says_when_the_targets_cannot_be_met(self):
        rules = self.aim('peak_gap = { min = 90 }, params = { "rest" }, time = 200')
        lua = self.director("tune", rules, *QUICK, status=1).stdout
        self.assertIn("The targets cannot be met", lua)
        self.assertIn('director.set("rest", 60) -- was 20; at its max', lua)
        self.assertNotIn("fight", lua)

    def test_luck_on_the_searched_seeds_does_not_pass_the_check(self):
        rules = self.aim("fired = { lucky = { min = 1 } }, time = 1", """
            director.behaviour_rule("lucky", { on = "start", chance = 0.1,
              run = function() end })""")
        rows = rows_of(self.sweep(rules, "--seeds", "1..100", "--time", 1))
        lucky = next(row["seed"] for row in rows if row["fired.lucky"] == "1")
        stopped = self.director("tune", rules, *QUICK, "--seed", lucky, "--trials", 1, status=1)
        self.assertIn("met them only on the seeds of the search", stopped.stdout)
        result = self.director_json("tune", rules, *QUICK, "--seed", lucky, status=1)
        first = int(lucky) + 20000
        self.assertEqual((result["met"], result["check_seeds"]), (False, f"{first}..{first + 3}"))

    def test_a_match_without_a_gap_does_not_meet_a_short_one(self):
        rules = self.aim("peak_gap = { max = 25 }, time = 40")
        result, = self.director_json("tune", rules, "--check", *QUICK, status=1)["results"]
        self.assertEqual(result["mean"], 40)

    def test_finds_its_way_off_a_plateau(self):
        rules = self.aim('fired = { late = { min = 1 } }, params = { "idle" }, time = 1', """
            director.behaviour_rule("late", { on = "start", run = function() end,
              when = function() return knobs.idle > 8 end })""")
        self.assertGreater(self.director_json("tune", rules, *QUICK)["params"]["idle"], 8)

    def test_avoids_values_that_make_a_rule_fail(self):
        rules = self.aim("peak_gap = { 48, 52 }, time = 200", """
            director.behaviour_rule("fussy", { on = "start", run = function()
              assert(knobs.fight <= 12, "too long") end })""")
        self.assertLessEqual(self.director_json("tune", rules, *QUICK)["params"]["fight"], 12)
        done = self.director("tune", rules, "--set", "fight=30", status=1)
        self.assertRegex(done.stderr, r"rules.lua:\d+: .*too long")

    def test_mistakes_in_the_targets_name_their_place(self):
        for targets, cause in [
                ("peak_gaps = { 1, 2 }", 'did you mean "peak_gap"'),
                ("share = { respit = { 0, 1 } }", 'did you mean "respite"'),
                ("share = { respite = { 25, 35 } }", "for 35%, write 0.35"),
                ("spawned = { crates = { 0, 1 } }", 'did you mean "crate"'),
                ("fired = { dorp = { 0, 1 } }", 'did you mean "drop"'),
                ("deaths = 3", "deaths: expected { low, high }"),
                ("deaths = { 3, 1 }", "from 3 up, got 1"),
                ("deaths = { min = 3, max = 1 }", "no more than the max"),
                ("deaths = { mx = 1 }", 'did you mean "max"'),
                ("time = 60", "names no measure"),
                (TARGETS + ", skills = { 2 }", "skills: expected a number from 0 to 1"),
                (TARGETS + ", players = 1.5", "whole"),
                (TARGETS + ', peak = "peek"', 'did you mean "peak"'),
                (TARGETS + ', params = { "rst" }', 'did you mean "rest"'),
                (TARGETS + ', params = { "label" }', "a min and a max")]:
            errors = self.director("tune", self.aim(targets), status=1).stderr
            self.assertIn("rules/targets.lua:2: targets: ", errors)
            self.assertIn(cause, errors)

    def test_says_what_is_missing(self):
        self.assertIn("has no targets", self.director("tune", self.metronome(), status=1).stderr)
        bare = self.write("bare.lua", "director.targets { deaths = { max = 1 } }")
        self.assertIn("no param to tune", self.director("tune", bare, status=1).stderr)
        self.director("tune", bare, "--check", *QUICK)


if __name__ == "__main__":
    unittest.main()
