""":forecast, and the bots that take over for it. forecast_coverage_test.py measures its bands."""
import re
import unittest

from forecasting import ForecastingTest, band_of
from sweeping import BRAWL

STEAM_ID = 76561198000000000
# A dog that would kill the player in one bite, and a bot that cannot fight back.
KENNEL = """
director.facts { player = { health = 100 } }
director.kind("dog")
director.area { min = 6, radius = 10, sight = 3 }
director.tempo { { "calm", duration = 1000 }, { "peak", duration = 1 } }
director.behaviour_rule("let_out", { on = "enter:calm", run = function()
  director.spawn("dog", { data = { damage = %s } })
end })
director.behaviour_rule("tell", { on = "spawned:dog", run = function(ctx) %s end })
director.sim { bot = { speed = 0, range = 0 }, kinds = { dog = { damage = 1000, speed = 2 } } }
"""


class ForecastTest(ForecastingTest):
    def forecast_of_recording(self, rules, at, script, *arguments):
        self.director("sim", rules, "--time", at + 1, "--record", self.folder / "a.rec", *arguments)
        return self.console(self.folder / "a.rec", script, "--at", at).stdout

    def test_known_pacing_is_foretold_in_a_simulated_and_a_recorded_match(self):
        rules, match = self.metronome(), self.folder / "a.rec"
        self.director("sim", rules, "--time", 40, "--set", "rest=30", "--record", match)
        for source, arguments in (rules, ("--set", "rest=30")), (match, ()):
            text = self.console(source, ":forecast 30 9\n", "--at", 12, *arguments).stdout
            self.assertIn("30 s after 0:12, in 9 futures", text)
            self.assertAlmostEqual(band_of("next peak", text)[0], 18, delta=0.2)
            self.assertAlmostEqual(band_of("mean intensity", text)[1], 100 / 3, delta=0.5)
            self.assertRegex(text, r"15 s .* 0 to 0\n +20 s .* 100 to 100\n")
            self.assertRegex(text, r"wipe +0% \(0 to 30%")

    def test_an_attached_game_is_forecast_and_left_as_it_was(self):
        with self.game(self.metronome()) as game:
            self.assertIn("no player", self.console(game, ":forecast\n", status=1).stderr)
            game.call("tick", dt=1, players=[{"id": STEAM_ID, "x": 0, "y": 0}])
            before = game.call("hash")
            text = self.console(game, ":forecast 30 9\n").stdout
            self.assertAlmostEqual(band_of("next peak", text)[0], 19, delta=0.2)
            self.assertIn("with nothing yet to judge it by", text)
            self.assertEqual(game.call("hash"), before)

    def test_a_player_keeps_its_intensity_whatever_its_id(self):
        rules = self.write("a.lua", """director.tempo { { "peak", duration = 99, decay = 0 } }
          director.intensity_rule("scare", { on = "scare", run = function() return 40 end })""")
        for player in 0, STEAM_ID:
            with self.game(rules) as game:
                game.call("tick", dt=1, players=[{"id": player, "x": 0, "y": 0}])
                game.call("tick", dt=1, events=[{"name": "scare", "player": player}])
                text = self.console(game, ":forecast 5 9\n").stdout
                self.assertEqual(band_of("mean intensity", text), (40, 40))

    def test_agents_keep_their_orders_and_their_data(self):
        for damage, order, wipe in [(1, "", 100), (1, 'director.order(ctx.event.agent, "idle")', 0),
                                    (0, "", 0)]:
            rules = self.write("a.lua", KENNEL % (damage, order))
            self.assertRegex(self.forecast_of_recording(rules, 1, ":forecast 15 9\n"),
                             rf"wipe +{wipe}%")

    def test_an_order_is_saved_but_not_hashed(self):
        hashes = set()
        for order in "idle", "flee":
            rules = self.write("a.lua", KENNEL % (2, """director.order(ctx.event.agent,
              ctx.world.order, { radius = 3 })""") + 'director.facts { world = { order = "" } }')
            with self.game(rules) as game:
                game.call("tick", dt=1, players=[{"id": 1, "x": 0, "y": 0}], facts={"order": order},
                          events=[{"name": "bark", "player": 1, "amount": 5}])
                game.call("tick", dt=1, facts={"order": "none"})
                hashes.add(game.call("hash")["hash"])
                game.call("restore", save=game.call("save")["save"])
                whole, late = (game.call("query", topic="history", argument=seconds)
                               for seconds in (None, 1))
            self.assertEqual(whole["agents"], [{"id": 1, "facts": {}, "data": {"damage": 2},
                                                "order": order, "order_data": {"radius": 3}}])
            self.assertEqual(whole["players"][0]["events"]["bark"],
                             {"latest": 0.1, "count": 1, "sum": 5})
            self.assertEqual(late["events"]["bark"], {"latest": 0.1, "count": 0, "sum": 0})
        self.assertEqual(len(hashes), 1)

    def test_the_dead_come_back_on_time(self):
        rules = self.write("a.lua", """director.facts { player = { health = 100 } }
          director.tempo { { "calm", duration = 1000 } }
          director.sim { bot = { respawn = 20 }, reactions = { { every = 1, hurt = 1000 } } }""")
        text = self.forecast_of_recording(rules, 16, ":forecast 3 9\n:forecast 9 9\n")
        self.assertEqual(re.findall(r"wipe +(\d+)%", text), ["0", "100"])

    def test_the_players_skill_is_judged_from_their_play(self):
        rules = self.write("a.lua", BRAWL)
        weak, strong = (
            re.search(r"skill ([\d.]+) to ([\d.]+), judged",
                      self.forecast_of_recording(rules, 100, ":forecast 1 9\n", "--skill", skill))
            for skill in (0.1, 0.9))
        self.assertLess(float(weak[2]), float(strong[1]))
        self.assertIn("of skill 0.3\n",
                      self.console(self.folder / "a.rec", ":forecast 1 9 0.3\n", "--at", 9).stdout)

    def test_bots_do_not_go_back_to_an_objective_that_was_announced(self):
        self.write("rules/level.txt", "S" + "." * 10 + "E" + "." * 30 + "A\n\nA = alarm\n")
        rules = self.metronome("""director.level { file = "level.txt" }
          director.sim { ends_on = "round", reactions = { { on = "rung", wait = 30 } },
            objectives = { { markers = "alarm", seconds = 60, post = "rung" }, "exit" } }""")
        text = self.forecast_of_recording(rules, 80, ":forecast 1 9 0.5\n:forecast 11 9 0.5\n")
        self.assertEqual(re.findall(r"the run ends +(\d+)%", text), ["100"])

    def test_futures_differ_and_the_weak_are_likelier_to_be_wiped(self):
        rules = self.write("a.lua", BRAWL)
        weak, strong = (self.console(rules, f":run 20\n:forecast 25 9 {skill}\n").stdout
                        for skill in (0, 1))
        low, high = band_of("mean intensity", weak)
        self.assertLess(low, high)
        self.assertGreater(int(re.search(r"wipe +(\d+)%", weak)[1]),
                           int(re.search(r"wipe +(\d+)%", strong)[1]) + 50)

    def test_bots_carry_on_toward_the_objective_that_the_players_were_near(self):
        self.write("rules/level.txt", "S" + "." * 10 + "A" + "." * 60 + "E\n\nA = alarm\n")
        rules = self.metronome("""director.level { file = "level.txt" }
          director.sim { objectives = { "alarm", "exit" }, ends_on = "round" }""")
        text = self.forecast_of_recording(rules, 15, ":forecast 10 9\n")
        self.assertRegex(text, r"the run ends +100%")

    def test_the_games_timers_carry_on_and_do_not_start_again(self):
        rules = self.metronome("""director.sim { reactions = {
          { first = 5, once = true, hurt = 1000 }, { every = 30, hurt = 1000 } } }""")
        text = self.forecast_of_recording(rules, 45, ":forecast 10 9\n:forecast 20 9\n")
        self.assertEqual(re.findall(r"wipe +(\d+)%", text), ["0", "100"])

    def test_mistakes_and_errors_are_told(self):
        rules = self.metronome("""director.behaviour_rule("boom", { on = "enter:peak",
          run = function() error("boom") end })""")
        for line, cause in [("0", "seconds must be 1 to 3600"), ("9 2", "futures must be 9 to"),
                            ("9 9 -1", "skill must be 0 to 1"), ("soon", "expected a number"),
                            ("30 9", "boom (in 9 of the futures)")]:
            self.assertIn(cause, self.console(rules, f":forecast {line}\n", status=1).stderr)


if __name__ == "__main__":
    unittest.main()
