"""director sweep: one row a match, whatever the workers and whatever goes wrong."""
import json
import os
import shlex
import signal
import subprocess
import unittest

from program import DIRECTOR, ROOT, wait_for
from sweeping import SweepingTest, rows_of

SHOOTER = ROOT / "examples" / "shooter"


class SweepTest(SweepingTest):
    def test_measures_known_pacing(self):
        row, = rows_of(self.sweep(self.metronome(), "--seeds", "7", "--time", 120))
        for name, wanted, within in [
                ("seed", 7, 0), ("peaks", 4, 0), ("peaks_per_minute", 2, 0),
                ("first_peak", 20, 0.11), ("peak_gap", 30, 0), ("peak_gap_sd", 0, 0),
                ("longest_lull", 20, 0.11), ("share.respite", 2 / 3, 0.002),
                ("intensity", 100 / 3, 0.2), ("spawns", 4, 0), ("spawned.crate", 4, 0),
                ("fired.drop", 4, 0), ("fired.unheard", 0, 0), ("rule_errors", 0, 0)]:
            self.assertAlmostEqual(float(row[name]), wanted, delta=within, msg=name)
        self.assertEqual(row["error"], "")

    def test_a_gap_needs_two_peaks(self):
        row, = rows_of(self.sweep(self.metronome(), "--seeds", "1", "--time", 40))
        self.assertEqual((row["peaks"], row["peak_gap"], row["peak_gap_sd"]), ("1", "", ""))

    def test_plays_every_combination_with_the_seed_changing_slowest(self):
        rows = rows_of(self.sweep(self.metronome(), "--seeds", "1..2,9", "--players", "1,3",
                                  "--skill", "0.2,1", "--set", "rest=10,30", "--time", 100))
        self.assertEqual(
            [(r["seed"], r["players"], r["skill"], r["set.rest"], r["peak_gap"]) for r in rows],
            [(seed, players, skill, rest, gap) for seed in "129" for players in "13"
             for skill in ("0.2", "1") for rest, gap in (("10", "20"), ("30", "40"))])

    def test_rows_do_not_depend_on_the_workers(self):
        alone, *others = [self.sweep(SHOOTER, "--seeds", "1..70", "--time", 15, "--jobs", jobs)
                          for jobs in (1, 2, 7)]
        self.assertEqual(others, [alone, alone])
        self.assertGreater(len({row["spawn_map"] for row in rows_of(alone)}), 60)

    def test_a_rows_command_plays_its_match_again(self):
        level = self.write("it's a level.txt", (SHOOTER / "level.txt").read_bytes())
        row, = rows_of(self.sweep(SHOOTER, "--seeds", 2**64 - 1, "--skill", 0.2, "--players", 2,
                                  "--set", "interval=0.5", "--level", level, "--time", 150))
        summary = self.director_json(*shlex.split(row["command"])[1:])
        self.assertEqual(summary["seed"], row["seed"])
        self.assertEqual(sum(summary["spawns"].values()), int(row["spawns"]))
        self.assertEqual(summary["bots"]["damage"], float(row["damage"]))
        self.assertEqual(sum(json.loads(row["spawn_map"])[2::3]), int(row["spawns"]))

    def test_ranges_run_under_gnu_parallel_merge_into_the_whole(self):
        self.sweep(SHOOTER, "--seeds", "1..6", "--time", 40, "--csv", self.folder / "whole.csv")
        subprocess.run(["parallel", "--quote", DIRECTOR, "sweep", SHOOTER, "--seeds", "{}",
                        "--time", "40", "--jobs", "1", "--csv", "part{#}.csv", ":::",
                        "1..2", "3..4", "5..6"], cwd=self.folder, check=True, capture_output=True,
                       env={**os.environ, "HOME": str(self.folder)})
        parts = [self.folder / f"part{number}.csv" for number in (1, 2, 3)]
        self.assertEqual([row for part in parts for row in rows_of(part.read_text())],
                         rows_of((self.folder / "whole.csv").read_text()))
        whole = self.director_json("report", "whole.csv", cwd=self.folder)
        self.assertEqual(self.director_json("report", "--merge", *parts, cwd=self.folder), whole)
        joined = "".join(part.read_text() for part in reversed(parts))
        self.assertEqual(self.director_json("report", "-", stdin=joined, cwd=self.folder), whole)

    def test_a_failing_match_is_a_row_with_its_error(self):
        done = self.director("sweep", self.metronome(), "--seeds", "1..2", "--time", 60,
                             "--set", "rest=999,10", status=1)
        rows = rows_of(done.stdout)
        self.assertEqual([row["peaks"] for row in rows], ["", "3", "", "3"])
        self.assertRegex(rows[0]["error"], "rest.*60")
        self.assertIn("in 2 matches, such as: director sim", done.stderr)

    def test_a_failing_rule_is_counted_and_the_match_goes_on(self):
        self.write("rules/bad.lua", 'director.behaviour_rule("bad", { on = "enter:peak",\n'
                   '  run = function() error("oh no") end })')
        row, = rows_of(self.sweep(self.metronome(), "--seeds", 1, "--time", 120, status=1))
        self.assertEqual((row["peaks"], row["rule_errors"]), ("4", "1"))
        self.assertRegex(row["error"], "^bad.lua:2: .*oh no")

    def test_a_misspelt_name_is_refused_before_the_csv_is_touched(self):
        old = self.write("old.csv", "precious")
        for flag, text, hint in [("--set", "rset=1,2", "rest"), ("--peak", "peek", "peak")]:
            done = self.director("sweep", self.metronome(), flag, text, "--csv", old, status=1)
            self.assertIn(f'did you mean "{hint}"', done.stderr)
        self.assertEqual(old.read_text(), "precious")

    def test_bad_lists_are_bad_usage(self):
        for flag, text, cause in [
                ("--seeds", "9..1", "lower first"), ("--seeds", "1-5", "A..B"),
                ("--seeds", "1..5,5", "repeats"), ("--seeds", f"0..{2**64 - 1}", "at most"),
                ("--skill", "0.5,2", "0 to 1"), ("--players", "1.5", "whole"),
                ("--set", "rest", "NAME="), ("--set", "rest=5,,6", "missing"),
                ("--set", "rest=5,5.0", "twice")]:
            self.assertIn(cause, self.director("sweep", SHOOTER, flag, text, status=2).stderr)

    def test_text_never_becomes_a_formula(self):
        labels = ["=1+1", "+cmd", "-a", "@SUM(A1)", "a;=2", "'=quoted"]
        path = self.folder / "out.csv"
        self.sweep(self.metronome(), "--seeds", 1, "--time", 1, "--csv", path,
                   "--set", "label=" + ",".join(labels))
        self.assertEqual([row["set.label"] for row in rows_of(path.read_text())],
                         ["'=1+1", "'+cmd", "'-a", "'@SUM(A1)", "a;'=2", "''=quoted"])
        groups = self.director_json("report", path, cwd=self.folder)["sweeps"][0]["groups"]
        self.assertEqual([group["conditions"]["set.label"] for group in groups], labels)

    def test_ctrl_c_keeps_the_finished_rows(self):
        path = self.write("out.csv", "")
        with subprocess.Popen([DIRECTOR, "sweep", SHOOTER, "--seeds", "1..1000000", "--time", "60",
                               "--jobs", "3", "--csv", path], stdout=subprocess.PIPE,
                              stderr=subprocess.PIPE, encoding="utf-8") as sweep:
            try:
                wait_for(lambda: path.read_text().count("\n") > 4, "rows")
            finally:
                sweep.send_signal(signal.SIGINT)
            _, errors = sweep.communicate(timeout=60)
        rows = rows_of(path.read_text())
        self.assertEqual(sweep.returncode, 130)
        self.assertIn(f"interrupted after {len(rows)} of 1000000 matches", errors)
        last = rows_of(self.sweep(SHOOTER, "--seeds", rows[-1]["seed"], "--time", 60))
        self.assertEqual(rows[-1:], last)

    @unittest.skipUnless(os.path.exists("/dev/full"), "needs /dev/full")
    def test_a_full_disk_is_an_error(self):
        done = self.director("sweep", self.metronome(), "--csv", "/dev/full", status=1)
        self.assertIn("cannot write the CSV", done.stderr)


if __name__ == "__main__":
    unittest.main()
