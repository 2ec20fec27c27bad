"""The adaptive module, played by bots. DIRECTOR_SEEDS=N prints the figures of its how-to page."""
import json
import math
import os
import shutil
import statistics

from adaptive_rule_sets import (CO_OP_PRESET, FIGHT, MORE_RULE_SETS, ONE_PHASE, RULE_SETS,
                                UNSEEN_RULE_SETS)
from program import ROOT, ProgramTest

THOROUGH = int(os.environ.get("DIRECTOR_SEEDS", 0))
FIRST_SEED = 1001  # the module's constants were tuned on seeds below 100
PRESSURE = 'require("adaptive").pressure { intensity = %d }\n'
FIXED = 'director.module("fixed", { step = function() director.scale(%g) end })\n'

LOOK_AHEAD = FIGHT + ONE_PHASE + """
local knobs = director.params { explore = 0 }
adaptive.look_ahead {
  curve = { { 0, 10 }, { 60, 70 }, { 80, 70 }, { 100, 10 }, { 120, 10 } }, loop = true,
  explore = knobs.explore,
  { "lull" },
  { "special", run = function() director.spawn("hunter") end },
  { "mob", cooldown = 20, run = function() director.spawn("walker", { count = 8 }) end },
}
director.behaviour_rule("tell", { every = 599, run = function()
  director.signal("error", adaptive.plan())
end })
"""

# An open field with nine terminals, 30 m apart.
FIELD = "\n".join(["".join("S" if (x, y) == (1, 1) else "t" if x % 30 == y % 30 == 5 else "."
                           for x in range(70)) for y in range(70)] + ["t = terminal", ""])

# Every 20 s a harmless sentry is put at least 25 m from the bot, in one of three ways. It is met if
# the bot comes within 4 m of it before the next.
AMBUSH = """
local adaptive = require "adaptive"
local knobs = director.params { way = "predicted", by_markers = false }
director.level { file = "level.txt" }
director.area { min = 20, radius = 40, sight = 20 }
director.kind("sentry", { keep = true })
adaptive.habits { markers = knobs.by_markers and "terminal" or nil }

local function far_terminal(player)
  local far = {}
  for _, marker in ipairs(director.level.markers("terminal")) do
    if (marker.x - player.x) ^ 2 + (marker.y - player.y) ^ 2 >= 25 ^ 2 then
      far[#far + 1] = marker
    end
  end
  return far[1] and director.random(far)
end

director.behaviour_rule("lay", { every = 20, run = function(ctx)
  local player = ctx.players[1]
  for _, sentry in ipairs(director.agents("sentry")) do director.despawn(sentry.id) end
  director.state.met = false
  if knobs.way == "predicted" then
    adaptive.ambush("sentry", player)
  elseif knobs.way == "ahead" then
    director.spawn("sentry", { from = "ahead" })
  else
    director.spawn("sentry", { at = far_terminal(player), spread = 3 })
  end
end })
director.behaviour_rule("meet", {
  when = function(ctx) return not director.state.met and ctx.players[1]:near(4) > 0 end,
  run = function() director.state.met = true end,
})
director.sim {
  bot = { range = 0 },
  kinds = { sentry = { role = "bystander" } },
  objectives = { { markers = "terminal", order = "random", habit = 0.8, seconds = 2 } },
}
"""


def interval(values):
    """The mean, and half the width of its 95% interval."""
    return statistics.mean(values), 2 * statistics.stdev(values) / math.sqrt(len(values))


def tell(label, *figures):
    if THOROUGH:
        print(label, *(f"{mean:.2f} ± {half:.2f}" for mean, half in figures), sep="\t", flush=True)


def seeds(count, times=1):
    return range(FIRST_SEED, FIRST_SEED + times * (THOROUGH or count))


class Adaptive(ProgramTest):
    def sweep(self, rules, count, *arguments, times=1):
        """For each combination, the mean and the half interval of each measure."""
        span = f"{seeds(count)[0]}..{seeds(count, times)[-1]}"
        groups = self.director_json("sweep", rules, "--seeds", span, *arguments)["groups"]
        return [{name: (each["mean"], each["high"] - each["mean"])
                 for name, each in group["measures"].items() if each and "high" in each}
                for group in groups]

    def copy(self, example):
        return shutil.copytree(ROOT / "examples" / example, self.folder / example)

    def test_one_line_evens_out_the_co_op_example(self):
        skills = "0.1,0.3,0.5,0.7,0.9" if THOROUGH else "0.1,0.9"
        rules = self.copy("coop")
        (rules / "pressure.lua").write_text(PRESSURE % 35)
        groups = self.sweep(rules, 2, "--skill", skills)
        for measures in self.sweep(ROOT / "examples" / "coop", 0, "--skill", "0.1,0.9") \
                if THOROUGH else ():
            tell("coop, as written", *map(measures.get, ("intensity", "peaks", "deaths")))
        for skill, measures in zip(skills.split(","), groups, strict=True):
            tell(f"coop {skill}", *map(measures.get, ("intensity", "peaks", "deaths")))
            # One match gives 36 ± 2.7, and 5.7 ± 0.9 peaks. Without the line the weak have 47 and
            # the strong 23. Deaths come four at a time, so only many seeds can judge them.
            self.assertAlmostEqual(measures["intensity"][0], 35, delta=6)
            self.assertGreaterEqual(measures["peaks"][0], 5 if THOROUGH else 4)
            if THOROUGH:
                self.assertLessEqual(measures["deaths"][0], 3.5)

    def intensities(self, rules, count, skills):
        return [each["intensity"] for each in self.sweep(rules, count, "--skill", skills)]

    def check_reaches(self, name, rules, wanted=35, times=1):
        """Adds the line to a folder of rules."""
        if THOROUGH and wanted == 35:
            tell(f"{name}, as written", *self.intensities(rules, 0, "0.1,0.9"))
        (rules / "pressure.lua").write_text(PRESSURE % wanted)
        groups = self.sweep(rules, 3, "--skill", "0.1,0.5,0.9" if THOROUGH else "0.1", times=times)
        found = [each["intensity"] for each in groups]
        tell(f"{name}, {wanted}, then deaths", *found, *(each["deaths"] for each in groups))
        with self.subTest(name, wanted=wanted):
            for mean, _ in found:
                # As written, the quick ones give the weak 55 or more. Three have an error of 1.9.
                self.assertAlmostEqual(mean, wanted, delta=6 if THOROUGH else 8)

    def test_it_reaches_the_intensity_under_other_rules(self):
        more = MORE_RULE_SETS | UNSEEN_RULE_SETS if THOROUGH else {}
        for name, rules in (RULE_SETS | more).items():
            folder = self.write(f"{name}/rules.lua", rules).parent
            shutil.copy(ROOT / "examples" / "coop" / "level.txt", folder)
            for wanted in (35, 25, 50) if THOROUGH and name in RULE_SETS else (35,):
                self.check_reaches(name, folder, wanted)

    def test_it_reaches_the_intensity_in_the_other_examples(self):
        self.check_reaches("shooter", self.copy("shooter"))
        if not THOROUGH:
            return
        for example in "racing", "storyteller", "dungeon", "survivors":
            self.check_reaches(example, self.copy(example))
        # Most weak bots' runs end in a wipe within three minutes, so their means vary widely.
        self.check_reaches("roguelike", self.copy("roguelike"), times=8)
        for preset in "four_phase", "six_phase":
            folder = self.write(f"{preset}/rules.lua", CO_OP_PRESET % preset).parent
            shutil.copy(ROOT / "examples" / "coop" / "level.txt", folder)
            self.check_reaches(preset, folder)

    def test_where_no_scale_would_do_a_notice_says_why(self):
        for example, cause in (("survival", "intensity comes from something else"),
                               ("stalker", "hardly more enemies came"),
                               ("saga", "hardly more enemies came"),
                               ("tower_defence", "add an intensity rule")):
            if example == "saga" and not THOROUGH:
                continue
            rules = self.copy(example)
            for scale in (0.01, 0.1, 1, 3, 10) if THOROUGH else ():
                (rules / "pressure.lua").write_text(FIXED % scale)
                measures, = self.sweep(rules, 0, "--skill", 0.5)
                tell(f"{example}, fixed at {scale}",
                     *map(measures.get, ("intensity", "deaths", "run_length")))
            (rules / "pressure.lua").write_text(PRESSURE % 35)
            summary = self.director_json("sim", rules, "--skill", 0.9, "--time", 900)
            with self.subTest(example):
                self.assertIn(cause, " ".join(each["message"] for each in summary["notices"]))

    def test_it_does_not_raise_the_scale_until_a_base_falls(self):
        rules = self.copy("tower_defence")
        as_written, = self.sweep(rules, 2, "--skill", 0.1)
        (rules / "pressure.lua").write_text(PRESSURE % 35)
        adapted, = self.sweep(rules, 2, "--skill", 0.1)
        tell("tower_defence lasts", as_written["run_length"], adapted["run_length"])
        self.assertGreaterEqual(adapted["run_length"][0], as_written["run_length"][0])

    def test_a_returning_team_starts_at_its_own_level(self):
        rules = self.write("rules.lua", RULE_SETS["a plain queue"] + PRESSURE % 35)

        def opening(seed, skill, returning):
            memory = self.folder / f"{seed} {skill} {returning}.json"
            match = "sim", rules, "--skill", skill, "--memory", memory
            if returning:
                self.director(*match, "--seed", seed + 500, "--time", 600 if THOROUGH else 360)
            timeline = self.director_json(*match, "--seed", seed, "--time", 120)["timeline"]
            return statistics.mean(each["intensity"] or 0 for each in timeline)

        gaps = []
        for returning in False, True:
            weak, strong = (interval([opening(seed, skill, returning) for seed in seeds(3)])
                            for skill in (0.1, 0.9))
            tell(f"first two minutes, returning: {returning}", weak, strong)
            gaps.append(weak[0] - strong[0])
        # For one seed, the gap is 42 ± 12 when they are new and -11 ± 22 when they return.
        self.assertTrue(-gaps[0] < gaps[1] < gaps[0] / 2, gaps)

    def test_look_ahead_follows_its_curve_better_than_a_random_choice(self):
        rules = self.write("rules.lua", LOOK_AHEAD)

        def error(seed, skill, explore):
            trace = self.simulate(rules, "--seed", seed, "--skill", skill,
                                  "--set", f"explore={explore}")[1]
            return next(each["data"]["error"] for each in trace if each.get("name") == "error")

        for skill in (0.1, 0.5, 0.9) if THOROUGH else (0.5,):
            planned, random = ([error(seed, skill, explore) for seed in seeds(2)]
                               for explore in (0, 1))
            saved = interval([1 - one / other for one, other in zip(planned, random)])
            tell(f"look-ahead {skill}", interval(planned), interval(random), saved)
            self.assertGreater(saved[0], 0.25)

    def test_a_predicted_ambush_meets_a_bot_with_habits_more_often(self):
        rules = self.write("ambush/rules.lua", AMBUSH).parent
        self.write("ambush/level.txt", FIELD)
        match = "--time", 1200 if THOROUGH else 600
        ways = self.sweep(rules, 2, *match, "--set", "way=predicted,ahead,terminal")
        ways += self.sweep(rules, 2, *match, "--set", "by_markers=true")
        squares, ahead, terminal, markers = (
            tuple(each / way["fired.lay"][0] for each in way["fired.meet"]) for way in ways)
        tell("ambush: squares, markers, ahead, any terminal", squares, markers, ahead, terminal)
        for predicted in squares, markers:
            self.assertGreater(predicted[0], max(ahead[0], terminal[0]))

    def test_all_three_replay_exactly_with_64_players_and_a_memory(self):
        rules = self.write("all/rules.lua", LOOK_AHEAD + PRESSURE % 35 + """
            director.level { file = "level.txt" }
            adaptive.habits { size = 2, events = { "damage", "kill" } }
            director.behaviour_rule("ambush", { every = 2, run = function(ctx)
              adaptive.ambush("walker", director.random(ctx.players), { count = 2 })
            end })""").parent
        shutil.copy(ROOT / "examples" / "stalker" / "level.txt", rules)
        memory, recording = self.folder / "memory.json", self.folder / "match.rec"
        for _ in range(2):
            summary = self.director_json("sim", rules, "--players", 64, "--time", 20,
                                         "--memory", memory, "--record", recording)
            self.assertEqual(summary["errors"] + summary["warnings"], [])
        self.director("replay", recording)
        profiles = json.loads(memory.read_text())["memory"]["profiles"]
        self.assertEqual([sorted(each["adaptive"]) for each in profiles.values()],
                         64 * [["habits", "look_ahead", "rating"]])
