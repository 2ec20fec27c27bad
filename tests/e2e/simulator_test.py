"""The game that the bots play, and what director.sim can say about it."""
from program import ProgramTest

ENDLESS = 'director.tempo { { "only", duration = math.huge } }\n'
HORDE = 'director.kind("walker") director.queue("horde", { cap = 4, every = 0.5 })\n'
TRACK = "\n".join(["#" * 62, "#a" + "." * 58 + "b#", *["#.." + "#" * 56 + "..#"] * 12,
                   "#d" + "." * 58 + "c#", "#" * 62, "a = gate name=gate4", "b = gate name=gate1",
                   "c = gate name=gate2", "d = gate name=gate3"]).replace("#a.", "#aS")


def echo(*events):
    """Rules that put events in the trace."""
    return "".join(f'director.behaviour_rule("{event}", {{ on = "{event}", run = function(ctx)\n'
                   f'  director.signal("{event}", {{ amount = ctx.event.amount }}) end }})\n'
                   for event in events)


class SimulatorTest(ProgramTest):
    def play(self, rules, *arguments, level=None, time=120):
        if level:
            arguments += ("--level", self.write("level.txt", level + "\n"))
        path = self.write("rules.lua", ENDLESS + rules)
        summary, self.trace = self.simulate(path, "--time", time, *arguments)
        return summary

    def times(self, signal):
        return [command["time"] for command in self.trace if command.get("name") == signal]

    def test_more_enemies_do_more_damage(self):
        damage = [self.play(HORDE, "--set", f"queue.horde.cap={cap}", time=600)["bots"]["damage"]
                  for cap in (0, 2, 6, 14)]
        self.assertEqual(damage[0], 0)
        self.assertEqual(damage, sorted(set(damage)))

    def test_skilled_bots_kill_more_and_suffer_less(self):
        weak, strong = (self.play(HORDE, "--skill", skill, time=600)["bots"] for skill in (0, 1))
        self.assertGreater(strong["kills"], weak["kills"])
        self.assertLess(strong["damage"], weak["damage"] / 2)

    def test_bots_go_down_are_helped_up_die_and_come_back(self):
        summary = self.play(HORDE + "director.sim { kinds = { walker = { damage = 60, health = 300"
                            " } } }\n" + echo("incapacitated", "revived", "death"),
                            "--players", 3, time=600)
        self.assertEqual(set(summary["signals"]), {"incapacitated", "revived", "death"})
        self.assertGreater(summary["bots"]["deaths"], 3)

    def test_shots_use_ammo_and_walls_stop_them(self):
        rules = """director.facts { player = { ammo = 3 } } director.kind("walker", { keep = true })
            director.behaviour_rule("one", { on = "start", run = function()
              director.spawn("walker", { at = { 4.5, 0.5 }, force = true }) end })
            director.behaviour_rule("dry", { once = true,
              run = function() director.signal("dry") end,
              when = function(ctx) return ctx.team:min("ammo") == 0 end })
            director.sim { kinds = { walker = { health = 1000 } } }"""
        self.assertEqual(self.play(rules, level="S.~..", time=20)["signals"], {"dry": 1})
        self.assertEqual(self.play(rules, level="S.#..", time=20)["signals"], {})

    def test_an_item_is_picked_up_only_when_it_is_wanted(self):
        rules = """director.facts { player = { health = 100 } }
            director.kind("kit", { hostile = false }) director.items("kit")
            director.sim {
              kinds = { kit = { when = { health = { at_most = 50 } }, add = { health = 500 } } },
              reactions = { { first = 30, once = true, hurt = 60 },
                            { on = "pickup:kit", when = { health = 100 }, post = "healed" } } }
            """ + echo("healed")
        self.assertEqual(self.play(rules, level="S...k..k..E\nk = kit")["bots"]["pickups"], 1)
        self.assertAlmostEqual(self.times("healed")[0], 31, delta=1.5)

    def test_objectives_are_worked_in_turn_and_then_the_exit(self):
        rules = """director.facts { world = { on = 0 } }
            director.sim { after = "wander", reactions = { { on = "round", post = "out" } },
              objectives = { { markers = "lever", seconds = 10, add = { on = 1 } }, "exit" } }
            """ + echo("out")
        summary = self.play(rules, level="l......S..E...l\nl = lever")
        self.assertEqual(summary["facts"], {"on": 2})
        self.assertEqual(len(self.times("out")), 1)
        self.assertAlmostEqual(self.times("out")[0], 27, delta=2)

    def test_a_locked_door_opens_on_the_signal_that_an_alarm_sets_off(self):
        rules = """director.sim { opens_doors = false, after = "wander", objectives = { "exit" },
              reactions = { { on = "reach:panel", once = true, post = "alarm" },
                            { on = "signal:lift", open = "gate" },
                            { on = "round", post = "out" } } }
            director.behaviour_rule("wait", { on = "alarm", run = function(ctx)
              director.state.due = ctx.time + 20 end })
            director.behaviour_rule("lift", { once = true,
              run = function() director.signal("lift") end,
              when = function(ctx) return ctx.time >= (director.state.due or math.huge) end })
            """ + echo("out")
        self.play(rules, level="S.......p..g+......E\np = panel\ng = gate")
        self.assertAlmostEqual(self.times("out")[0] - self.times("lift")[0], 2.5, delta=1)

    def test_an_objective_with_no_way_to_it_is_given_up(self):
        rules = 'director.sim { objectives = { { markers = "l", patience = 20 }, "exit" } }'
        level = "l###S.......E\nl = l"
        self.assertEqual(self.play(rules, level=level, time=19)["bots"]["objectives"], 0)
        self.assertEqual(self.play(rules, level=level, time=25)["bots"]["objectives"], 1)

    def test_a_team_keeps_together_unless_a_bot_strays_or_rushes(self):
        def gap(second):
            self.play(f"director.sim {{ bots = {{ {{ speed = 2 }}, {{ {second} }} }} }}\n" + """
                director.behaviour_rule("gap", { every = 1, run = function(ctx)
                  director.signal("gap", ctx.players[1]:apart()) end })""",
                      level="S" + "." * 300 + "E", time=60)
            return max(command["data"] for command in self.trace if "data" in command)
        self.assertLess(gap("speed = 5"), 8)
        self.assertGreater(gap("speed = 5, rush = 1"), 50)
        self.assertGreater(gap("stray = 1"), 20)

    def test_a_race_has_laps_overtakes_and_hazards(self):
        rules = """director.area { min = 4, radius = 12, sight = 0, despawn = 200 }
            director.kind("rival") director.kind("oil")
            director.queue("rivals", { kinds = "rival", cap = 2 })
            director.queue("slicks", { kinds = "oil", cap = 3 })
            director.sim { bot = { speed = 15, range = 0 },
              objectives = { { markers = "gate", order = "listed" } },
              kinds = { rival = { role = "racer", speed = %d },
                        oil = { role = "hazard", damage = 0, range = 2, lifetime = 20,
                                post = "skid" } } }
            """ + echo("overtake", "overtaken", "skid")
        slow, fast = (self.play(rules % speed, level=TRACK) for speed in (8, 26))
        self.assertAlmostEqual(slow["bots"]["rounds"], 120 * 15 / 140, delta=1.5)
        self.assertEqual(set(slow["signals"]), {"overtake", "skid"})
        self.assertEqual(set(fast["signals"]), {"overtaken", "skid"})
        self.assertEqual(slow["bots"]["kills"], 0)

    def test_a_game_can_have_its_own_words(self):
        summary = self.play(HORDE + """director.facts { player = { hull = 10 } }
            director.sim { names = { health = "hull", damage = "impact" }, bot = { range = 0 } }
            """ + echo("impact", "damage"))
        self.assertEqual(set(summary["signals"]), {"impact"})
        self.assertLess(summary["bots"]["damage"] / summary["bots"]["deaths"], 30)

    def test_the_engines_functions_can_be_stood_in_for(self):
        self.play("""director.sim { host = { weather = { rain = 3 } } }
            director.behaviour_rule("ask", { on = "start", run = function()
              director.signal("rain", director.host.weather("north").rain) end })""", time=1)
        self.assertEqual(self.trace[-1]["data"], 3)

    def test_reactions_that_set_each_other_off_come_to_an_end(self):
        loop = '{ on = "ping", post = "ping", add = { pings = 1 } }, '
        summary = self.play("director.facts { world = { pings = 0 } } director.sim { reactions = {"
                            + loop + '{ on = "start", post = "ping" } } }', time=1)
        self.assertEqual(summary["facts"]["pings"], 7)

    def test_a_mistake_in_the_settings_names_its_place_and_cause(self):
        mistakes = {
            "player = 2": 'unknown key "player" (did you mean "players"?)',
            "players = 1.5": "players: expected a whole number, got 1.5",
            "skill = 2": "skill: expected a number from 0 to 1, got 2",
            "kinds = { wlaker = {} }": 'kinds: unknown kind "wlaker" (did you mean "walker"?)',
            'kinds = { walker = { role = "racre" } }': '(did you mean "racer"?)',
            'kinds = { walker = { speed = "fast" } }': "kinds.walker.speed: expected a number",
            "kinds = { walker = { add = { helth = 1 } } }": '(did you mean "health"?)',
            'objectives = { "exit", { seconds = 1 } }': 'objectives[2]: needs "markers"',
            'objectives = { markers = "exit" }': "objectives: expected a list",
            'reactions = { { on = "kil" } }': '(did you mean "kill"?)',
            'reactions = { { on = "enter:onyl" } }': '(did you mean "only"?)',
            "reactions = { { set = { health = true } } }": "reactions[1].set.health: expected",
            "reactions = { { when = { health = { atmost = 1 } } } }": '(did you mean "at_most"?)',
        }
        for settings, cause in mistakes.items():
            path = self.write("rules.lua", f"{ENDLESS}{HORDE}director.sim {{ {settings} }}\n"
                              "director.facts { player = { health = 100 } }")
            errors = self.director("sim", path, status=1).stderr
            self.assertIn(f"{path}:3: director.sim: ", errors)
            self.assertIn(cause, errors)

    def test_a_marker_that_the_level_lacks_draws_a_warning(self):
        summary = self.play('director.sim { objectives = { "exti" } }', level="S...E", time=1)
        self.assertIn('no marker "exti" (did you mean "exit"?)', summary["warnings"][0]["message"])
