"""The verdict on playtests and sweeps: pooling, targets, the designer's measures and moments."""
import json
import shlex
import unittest

from sweeping import METRONOME, SweepingTest, rows_of

PLAYER = {"id": 1, "x": 0, "y": 0}
LEAKS = """
director.behaviour_rule("leak", { on = "enter:peak", run = function(ctx)
  ctx.state.leaks = (ctx.state.leaks or 0) + 2
  director.measure("leaks", ctx.state.leaks, { total = true })
  director.measure("level", -ctx.time)
end })
"""


def ticks(seconds, **player):
    return [("tick", {"dt": 0.1, "players": [{**PLAYER, **player}]})] * round(seconds * 10)


def by_name(targets):
    return {target["name"]: target for target in targets}


class PlaytestTest(SweepingTest):
    """The metronome rests for 20 s and then peaks for 10 s."""

    def play(self, rules, calls, name=None):
        """A game of its own, which speaks to the service. Gives the last answer."""
        record = ("--record", self.write(name, b"")) if name else ()
        lines = [json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
                 for method, params in calls]
        done = self.director("serve", rules, "--stdio", *record, stdin="\n".join(lines) + "\n")
        self.assertEqual([line for line in done.stdout.splitlines() if '"error"' in line], [])
        return json.loads(done.stdout.splitlines()[-1])["result"]

    def load(self, rules, seconds):
        return [("restore", self.play(rules, ticks(seconds) + [("save", {})]))]

    def report(self, *arguments):
        return self.director_json("report", *arguments, cwd=self.folder)

    def means(self, *arguments):
        group, = self.report(*arguments)["sweeps"][0]["groups"]
        return {name: measure["mean"] for name, measure in group["measures"].items()}

    def assert_means(self, means, **wanted):
        for name, value in wanted.items():
            self.assertAlmostEqual(means[name.replace("__", ".")], value, delta=0.011, msg=name)

    def test_a_match_carried_on_from_a_save_counts_only_what_was_played(self):
        rules = self.metronome(LEAKS)
        self.play(rules, self.load(rules, 85) + ticks(30), "day2.rec")
        self.assert_means(self.means("day2.rec"), run_length=30, share__peak=1 / 3, peaks=1,
                          fired__drop=1, leaks=2, spawns=1)

    def test_each_try_from_a_checkpoint_counts(self):
        rules = self.metronome(LEAKS)
        retry = ticks(10) + [("stage", {"players": [{"id": 1, "alive": False}]})]
        self.play(rules, ticks(15) + (retry + self.load(rules, 15)) * 3 + ticks(5 - 1), "retry.rec")
        self.assert_means(self.means("retry.rec"), run_length=49, share__peak=15 / 49, peaks=3,
                          fired__drop=3, leaks=6, deaths=3, wipes=3, peak_gap=10)
        moments = self.report("retry.rec")["sweeps"][0]["moments"]
        self.assertEqual([(each["kind"], each["time"], each["size"]) for each in moments[:2]],
                         [("wipe", 25, 3), ("load", 25, 3)])

    def test_a_level_change_a_new_tempo_and_a_spectator_are_followed(self):
        rules = self.metronome()
        watcher = ("stage", {"players": [{"id": 2, "x": 0, "y": 0, "alive": False}]})
        change = [("set_level", {"level": "S....\n....E\n"}), watcher,
                  ("eval", {"code": 'director.tempo { { "finale" }, { "peak" } }'})]
        self.play(rules, ticks(10) + change + ticks(30) + [watcher] + ticks(0.1), "a.rec")
        self.assert_means(self.means("a.rec"), share__respite=0.25, share__finale=0.75, deaths=0)

    def test_a_folder_is_pooled_by_the_time_played(self):
        rules = self.metronome("""director.targets { time = 300, spawns = { 8, 9 },
          share = { peak = { min = 0.5 } }, pickups = { min = 1 }, deaths = { max = 1 },
          during = { from = 20, to = 30, intensity = { min = 90 } } }""")
        self.play(rules, ticks(15), "tests/short.rec")
        self.play(rules, ticks(90), "tests/monday/long.rec")
        self.write("tests/notes.txt", "not a recording")
        self.write("tests/crashed.rec", b"")
        report = self.report("tests", "tests/short.rec", "--merge")
        summary = report["sweeps"][0]
        measures = summary["groups"][0]["measures"]
        self.assertEqual((summary["matches"], summary["left_out"]), (2, ["tests/crashed.rec"]))
        self.assertAlmostEqual(measures["share.peak"]["mean"], 30 / 105, delta=0.005)
        self.assertAlmostEqual(measures["spawns"]["per_minute"]["mean"], 3 * 60 / 105, places=4)
        targets = by_name(report["targets"])
        self.assertEqual({name: target["met"] for name, target in targets.items()},
                         {"spawns": True, "share.peak": False, "pickups": False, "deaths": True,
                          "intensity@20-30": True})
        self.assertAlmostEqual(targets["spawns"]["got"], 3 * 300 / 105, places=4)
        self.assertEqual((targets["spawns"]["wanted"], targets["spawns"]["sure"]),
                         ({"min": 8, "max": 9}, False))
        self.assertEqual((targets["pickups"]["got"], targets["pickups"]["verdict"]),
                         (None, "not measured"))
        self.assertEqual((targets["deaths"]["got"], targets["deaths"]["sure"]), (0, False))
        self.assertEqual(targets["intensity@20-30"]["matches"], 1)
        self.assertIn("Targets: 3 of 5 met", (self.folder / "report.html").read_text("utf-8"))

    def test_a_total_counts_in_full_when_its_starting_value_does_not_say_that_it_is_one(self):
        rules = self.metronome(LEAKS + """director.measure("leaks", 0)
          director.targets { during = { from = 40, to = 90, leaks = { 4, 4 } } }""")
        self.play(rules, ticks(15), "1 before any leak.rec")
        self.play(rules, ticks(90), "2.rec")
        report = self.report("1 before any leak.rec", "2.rec", "--merge")
        leaks = report["sweeps"][0]["groups"][0]["measures"]["leaks"]
        self.assertAlmostEqual(leaks["per_minute"]["mean"], 6 * 60 / 105, places=4)
        self.assertAlmostEqual(report["targets"][0]["got"], 4, places=4)
        swept = self.director_json("sweep", rules, "--seeds", "1", "--time", "90")
        self.assertEqual([each["got"] for each in swept["targets"]], [4])

    def test_targets_written_after_the_playtest_can_judge_it(self):
        self.play(self.metronome(), ticks(30), "a.rec")
        self.assertEqual(self.report("a.rec")["targets"], [])
        later = self.metronome("director.targets { during = { to = 15, intensity = { max = 1 } } }")
        target, = self.report("a.rec", "--targets", later)["targets"]
        self.assertEqual((target["name"], target["got"], target["met"]),
                         ("intensity@0-15", 0, True))

    def test_two_playtests_are_compared_by_their_rates(self):
        for folder, rest in ("before", 20), ("after", 5):
            rules = self.metronome(f'director.set("rest", {rest})')
            for seconds in 30, 60, 90:
                self.play(rules, ticks(seconds), f"{folder}/{seconds}.rec")
        measures = self.report("before", "after")["comparisons"][0]["measures"]
        self.assertEqual([measures["spawns"][key] for key in ("before", "after", "verdict")],
                         [2, 4, "higher"])
        self.assertEqual(measures["longest_lull"]["verdict"], "lengths differ")

    def test_each_moments_command_opens_the_match_just_before_it(self):
        rules = self.metronome('director.set("fight", 25)')
        self.play(rules, ticks(50), "it's a.rec")
        moments = self.report("it's a.rec")["sweeps"][0]["moments"] + self.director_json(
            "sweep", rules, "--seeds", 3, "--time", 50)["moments"]
        self.assertEqual([moment["kind"] for moment in moments], ["strain", "lull"] * 2)
        for moment in moments[::2]:
            _, command, *words = shlex.split(moment["command"])
            shown = self.director("console", *words, cwd=self.folder,
                                  stdin=":status\n:run 11\n:status\n").stdout
            self.assertEqual(command, "inspect")
            self.assertRegex(shown, r"(?s)\b(9|10)\.0 s.*respite.*\b2[01]\.0 s.*peak")


class OwnMeasureTest(SweepingTest):
    TARGETS = """director.targets { time = 120, leaks = { max = 6 }, level = { -200, -1 },
      during = { { from = 60, leaks = { max = 100 }, peaks = { min = 1 } } },
      params = { "rest" } }"""

    def test_they_are_columns_targets_and_lines_of_a_report(self):
        rules, sweep = self.metronome(LEAKS + self.TARGETS), self.folder / "sweep.csv"
        summary = self.director_json("sweep", rules, "--seeds", "1..2", "--time", 120,
                                     "--csv", sweep)
        row = rows_of(sweep.read_text())[0]
        self.assertEqual([row[name] for name in ("leaks", "leaks@60-120", "peaks@60-120")],
                         ["8", "4", "2"])
        self.assertAlmostEqual(float(row["measure.level"]), -110, delta=1)
        self.assertEqual({target["name"]: target["met"] for target in summary["targets"]},
                         {"leaks": False, "measure.level": True, "leaks@60-120": True,
                          "peaks@60-120": True})
        report = self.director_json("report", sweep, cwd=self.folder)
        self.assertEqual(report["targets"], summary["targets"])
        self.assertEqual(report["sweeps"][0]["groups"], summary["groups"])
        self.assertRegex(self.director("report", sweep, cwd=self.folder).stdout,
                         r"leaks +8.00 ± 0 +wanted at most 6 +MISSED: too high")

    def test_a_shorter_sweep_has_its_counts_scaled(self):
        summary = self.director_json("sweep", self.metronome(LEAKS + self.TARGETS),
                                     "--seeds", 1, "--time", 60)
        targets = by_name(summary["targets"])
        self.assertEqual((targets["leaks"]["got"], targets["leaks@60-120"]["got"]), (8, None))

    def test_a_sweep_too_short_for_a_gap_does_not_meet_a_target_on_it(self):
        rules = self.metronome("director.targets { peak_gap = { 20, 40 } }")
        target, = self.director_json("sweep", rules, "--seeds", 1, "--time", 30)["targets"]
        self.assertEqual((target["got"], target["met"]), (None, False))

    def test_tune_reaches_them(self):
        tuned = self.director_json("tune", self.metronome(LEAKS + self.TARGETS), "--matches", 1)
        self.assertGreater(tuned["params"]["rest"], 22)

    def test_a_name_made_as_the_rules_run_reaches_the_report(self):
        rules = self.metronome("""director.behaviour_rule("lanes", { on = "enter:peak",
          run = function() director.measure("lane_" .. 2, 5) end })""")
        sweep = self.write("sweep.csv", self.sweep(rules, "--seeds", 1, "--time", 30))
        group = self.director_json("report", sweep, cwd=self.folder)["sweeps"][0]["groups"][0]
        self.assertEqual(group["measures"]["lane_2"]["mean"], 5)

    def test_they_are_saved_and_a_failed_call_sets_none(self):
        rules = self.metronome('director.measure("kept", 1)')
        save = self.folder / "a.save"
        self.director("console", rules, stdin=f'director.measure("kept", 7)\n:save {save}\n'
                      'director.measure("lost", 1); error("no")\n')
        self.director("sim", rules, "--restore", save, "--time", 1, "--record", "a.rec",
                      cwd=self.folder)
        summary = self.director_json("report", "a.rec", cwd=self.folder)["sweeps"][0]
        measures = summary["groups"][0]["measures"]
        self.assertEqual((measures["kept"]["mean"], "lost" in measures), (7, False))

    def test_a_stretch_that_looks_like_minutes_gets_a_warning(self):
        for ends, warning in (("from = 5, to = 10", "write to = 10 * 60"),
                              ("from = 5", "write from = 5 * 60"), ("from = 5, to = 30", None)):
            rules = self.write("a.lua", METRONOME + LEAKS + "director.targets { during = { %s, "
                               "leaks = { max = 999 } } }" % ends)
            for command in ("check",), ("sweep", "--seeds", 1, "--time", 1):
                said = self.director(command[0], rules, *command[1:]).stderr
                self.assertEqual(said.count(warning or "in seconds"), 1 if warning else 0, said)

    def test_mistakes_are_named(self):
        for mistake, cause in [
                ("director.targets { leeks = { max = 1 } }", 'did you mean "leaks"'),
                ("director.targets { during = { from = 9, to = 5, leaks = { max = 1 } } }",
                 "from (9) must be before to (5)"),
                ("director.targets { during = { { to = 900, peaks = { 1, 2 } } } }", "time = 900"),
                ("director.targets { during = { { from = 5 } } }", "names no measure"),
                ("director.targets { during = { share = { rest = { 0, 1 } } } }", "unknown phase"),
                ('director.measure("a.b", 1)', 'no "." or "@"'),
                ('director.measure("a", 0/0)', "the value"),
                ('director.measure("a")', "the value"),
                ('for i = 1, 65 do director.measure("m" .. i, 1) end', "at most 64")]:
            rules = self.write("a.lua", METRONOME + LEAKS + mistake)
            done = self.director("check", rules, status=1)
            self.assertIn(cause, done.stdout + done.stderr)


if __name__ == "__main__":
    unittest.main()
