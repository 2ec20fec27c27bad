"""The tools on a mesh, and the dungeon example."""
import base64
import csv
import json
import math
import os
import subprocess
import sys
import unittest
from pathlib import Path

from program import ROOT, ProgramTest

DUNGEON, COOP = ROOT / "examples" / "dungeon", ROOT / "examples" / "coop"
CORPUS = os.environ.get("DIRECTOR_CORPUS")
WORLDS = CORPUS and Path(CORPUS).with_name("worlds")


def floors(*rectangles):
    """OBJ text with a quad for each west, south, east, north and height."""
    return "".join(f"v {w} {z} {-s}\nv {e} {z} {-s}\nv {e} {z} {-n}\nv {w} {z} {-n}\n"
                   "f -4 -3 -2 -1\n" for w, s, e, n, z in rectangles)


def hill_height(x, y):
    """Too steep to walk in places."""
    return 3 * math.sin(x / 2.5) * math.cos(y / 3)


def hills(side):
    text = "".join(f"v {x} {hill_height(x, y):.3f} {-y}\n"
                   for y in range(side) for x in range(side))
    return text + "".join(f"f {i} {i + 1} {i + side + 1} {i + side}\n"
                          for i in range(1, side * (side - 1)) if i % side)


class MeshTest(ProgramTest):
    def assert_paced(self, rules, *arguments):
        summary, trace = self.simulate(rules, "--time", 600, *arguments)
        phases = " ".join(command["to"] for command in trace if command["type"] == "phase")
        self.assertGreaterEqual(phases.count("build_up peak peak_fade relax"), 2, phases)
        self.assertLess(max(summary["starved"].values()), 0.05 * 600, summary["starved"])
        return summary, trace


class LevelCommand(MeshTest):
    def test_the_dungeon_is_drawn_with_its_heights_and_landmarks(self):
        done = self.director("level", DUNGEON / "level.gltf", "--columns", 84, "--strict")
        rows = done.stdout.split(". floor")[0].splitlines()
        row_of = {mark: next(i for i, row in enumerate(rows) if mark in row) for mark in "SE=|+"}
        self.assertEqual(sorted(row_of, key=row_of.get), list("=|+SE"))

    def test_islands_an_unreachable_exit_and_a_stretch_with_no_spawns_are_reported(self):
        level = self.write("level.obj", floors((0, 0, 20, 20, 0), (30, 0, 40, 10, 0)))
        found = self.director_json("level", level, "--start", "5,5,0", "--exit", "35,5,0")
        warnings = {warning["kind"]: warning["message"] for warning in found["warnings"]}
        self.assertEqual(found["islands"], 1)
        self.assertRegex(warnings["island"], r"an island of [78]\d square units at 3\d")
        self.assertIn("the exit at 35, 5, 0 is unreachable", warnings["unreachable_exit"])
        self.assertRegex(warnings["no_spawn"], r"a stretch of about 3\d\d square units")


class Playing(MeshTest):
    def test_the_dungeon_is_what_its_script_makes(self):
        made = subprocess.run([sys.executable, DUNGEON / "make_level.py"], capture_output=True,
                              encoding="utf-8", check=True)
        self.assertEqual(made.stdout, (DUNGEON / "level.gltf").read_text("utf-8"))

    def test_bots_do_not_sink_into_steep_hills(self):
        rules = self.write("rules.lua", """
            director.behaviour_rule("where", { run = function(ctx)
              local bot = ctx.players[1]
              director.signal("at", { bot.x, bot.y, bot.z })
            end })""")
        _, trace = self.simulate(rules, "--level", self.write("hills.obj", hills(60)),
                                 "--time", 600)
        places = [each["data"] for each in trace if each["type"] == "signal"]
        self.assertGreater(len({round(z) for _, _, z in places}), 3)
        self.assertLess(max(abs(z - hill_height(x, y)) for x, y, z in places), 0.3)

    def test_the_dungeon_passes_its_checks_and_plays_with_no_notice(self):
        self.assertEqual(self.director_json("check", DUNGEON, "--strict")["notices"], [])
        self.director("test", DUNGEON)
        summary, _ = self.assert_paced(DUNGEON)
        self.assertEqual(summary["notices"], [])
        self.assertGreater(min(summary["spawns"].values()), 0)

    def test_check_says_when_nothing_is_solid(self):
        rules = self.write("rules.lua", 'director.kind("walker")')
        navmesh = self.write("ground.obj", floors((0, 0, 60, 60, 0)))
        notices = self.director_json("check", rules, "--navmesh", navmesh)["notices"]
        self.assertEqual([notice["kind"] for notice in notices], ["no_solids"])

    def test_the_console_maps_the_walls_and_what_they_hide(self):
        shown = self.director("console", DUNGEON, stdin=":run 1\n:map\n").stdout
        for meaning in "# blocked", "+ eligible", ": in view", "@ a player", "y upward":
            self.assertIn(meaning, shown)

    def test_the_heat_map_has_the_ground_under_its_spawns(self):
        rows = self.folder / "rows.csv"
        self.director("sweep", DUNGEON, "--seeds", 1, "--time", 120, "--csv", rows)
        with rows.open(encoding="utf-8") as file:
            [row] = csv.DictReader(file)
        level, spawns = json.loads(row["level_map"]), json.loads(row["spawn_map"])
        ground = int.from_bytes(base64.b64decode(level["ground"]), "little")
        on_ground = [ground >> (y * level["width"] + x) & 1
                     for x, y in zip(spawns[::3], spawns[1::3])]
        self.assertGreater(sum(on_ground), 0.7 * len(on_ground))
        self.assertLess(bin(ground).count("1"), level["width"] * level["height"] / 2)

    def test_a_save_continues_and_a_recording_verifies(self):
        save, recording = self.folder / "match.sav", self.folder / "match.rec"
        whole = self.director("console", DUNGEON, "--record", recording,
                              stdin=f":run 100\n:save {save}\n:run 100\n:status\n").stdout
        resumed = self.director("console", DUNGEON, "--restore", save,
                                stdin=":run 100\n:status\n").stdout
        self.assertEqual(whole.splitlines()[-6:], resumed.splitlines()[-6:])
        self.director("replay", recording)


@unittest.skipUnless(WORLDS and WORLDS.is_dir(), "no 3D levels lie beside DIRECTOR_CORPUS")
class RealLevels(MeshTest):
    def test_the_coop_rules_go_through_full_cycles(self):
        for level in "recast/dungeon.obj", "dive/level.glb", "godot/zdm2.glb":
            with self.subTest(level=level):
                self.assert_paced(COOP, "--level", WORLDS / level)
