"""The shooter and survival examples, as the bots play them."""
import statistics

from program import ROOT, ProgramTest

SHOOTER, SURVIVAL = ROOT / "examples" / "shooter", ROOT / "examples" / "survival"
CYCLE = ["respite", "build_up", "peak", "peak_fade"]


class ExamplesTest(ProgramTest):
    def trace_bytes(self, example, *arguments):
        return self.director("sim", example, "--trace", "-", *arguments).stdout

    def assert_real_shape(self, trace):
        changes = [command for command in trace if command["type"] == "phase"]
        self.assertGreater(len(changes), 4 * len(CYCLE))
        self.assertEqual([change["to"] for change in changes],
                         [CYCLE[i % len(CYCLE)] for i in range(len(changes))])
        build_ups = [end["time"] - start["time"] for start, end in zip(changes, changes[1:])
                     if start["to"] == "build_up"]
        self.assertGreaterEqual(statistics.median(build_ups), 10)
        self.assertGreater(sum(length < 119 for length in build_ups), len(build_ups) / 2)
        phase = None
        for command in trace:
            phase = command.get("to", phase)
            if command["type"] == "spawn" and "queue" in command:
                self.assertIn(phase, ("build_up", "peak"))

    def test_matches_have_a_real_shape(self):
        for example in SHOOTER, SURVIVAL:
            for seed in 1, 2, 3:
                with self.subTest(example=example.name, seed=seed):
                    self.assert_real_shape(self.simulate(example, "--seed", seed)[1])

    def test_a_seed_gives_one_trace_and_another_seed_another(self):
        for example in SHOOTER, SURVIVAL:
            first = self.trace_bytes(example, "--seed", 1)
            self.assertEqual(self.trace_bytes(example, "--seed", 1), first)
            self.assertNotEqual(self.trace_bytes(example, "--seed", 2), first)

    def test_the_frame_rate_does_not_change_the_match(self):
        for example in SHOOTER, SURVIVAL:
            traces = {self.trace_bytes(example, "--time", 300, "--tick-rate", rate)
                      for rate in (30, 60, 144)}
            self.assertEqual(len(traces), 1)
            self.assertGreater(traces.pop().count('"phase"'), 8)

    def test_every_rule_and_kind_plays_a_part(self):
        for example in SHOOTER, SURVIVAL:
            summary, _ = self.simulate(example, "--time", 3600, "--skill", 0.3)
            unused = [name for name, count in {**summary["firings"], **summary["spawns"]}.items()
                      if count == 0]
            self.assertEqual(unused, [], example.name)

    def test_they_pass_the_strict_check(self):
        for example in SHOOTER, SURVIVAL:
            self.assertEqual(self.director("check", example, "--strict").stderr, "")

    def test_raids_grow_with_the_hoard_and_shades_keep_to_the_night(self):
        _, trace = self.simulate(SURVIVAL, "--time", 1800)
        raids = {command["data"]["raiders"] for command in trace if command.get("name") == "raid"}
        self.assertGreater(len(raids), 1)
        shades = [command["time"] % 150 for command in trace if command.get("kind") == "shade"
                  and command["type"] == "spawn"]
        self.assertTrue(shades)
        self.assertEqual([time for time in shades if 1 < time < 100], [])
