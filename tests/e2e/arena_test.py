"""The playable example, played by its bot with no display."""
import json
import re
import shutil
import signal
import struct
import subprocess
from pathlib import Path

from program import DIRECTOR, ROOT, ProgramTest, wait_for

ARENA = str(Path(DIRECTOR).with_name("arena"))


class ArenaTest(ProgramTest):
    def play(self, *arguments, status=0):
        done = subprocess.run([ARENA, "--headless", "--fast", "--seed", "1", *map(str, arguments)],
                              capture_output=True, text=True, timeout=500, check=False)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done

    def start(self, *arguments):
        """Leaves a game running in real time on a copy of the shooter's rules."""
        shutil.copytree(ROOT / "examples/shooter", self.folder / "rules")
        command = [ARENA, "--headless", "--seed", "1", "--rules", "rules", *arguments]
        with open(self.folder / "output", "w") as output:
            game = subprocess.Popen(command, cwd=self.folder, stdout=output, stderr=output)
        self.addCleanup(game.wait)
        self.addCleanup(game.kill)
        self.wait_for_output("phase respite")
        return game

    def output(self):
        return (self.folder / "output").read_text()

    def wait_for_output(self, text):
        wait_for(lambda: text in self.output(), text)

    def stop(self, game):
        game.send_signal(signal.SIGTERM)
        self.assertEqual(game.wait(60), 0, self.output())

    def replayed_spawns(self, recording):
        self.director("replay", recording, "--trace", self.folder / "trace")
        commands = map(json.loads, (self.folder / "trace").read_text().splitlines())
        return [command["kind"] for command in commands if command["type"] == "spawn"]

    def test_both_modes_reach_a_peak_reuse_slots_and_replay(self):
        for mode, enemy in (("shooter", "walker"), ("survival", "wolf")):
            with self.subTest(mode):
                done = self.play(mode, "--time", 200, "--record", self.folder / "match.rec")
                self.assertEqual(done.stderr, "")
                self.assertIn("phase peak_fade", done.stdout)
                self.assertGreater(done.stdout.count(f" spawn {enemy} 0\n"), 2)
                self.assertEqual(self.replayed_spawns(self.folder / "match.rec"),
                                 re.findall(r" spawn (\w+)", done.stdout))

    def test_an_edited_rule_takes_effect_after_a_broken_one_and_the_recording_replays(self):
        game = self.start("--record", "edited.rec")
        self.write("rules/ogre.lua", "director.kind('ogre'")
        self.wait_for_output("ogre.lua:1:")
        self.write("rules/ogre.lua", """
            director.kind("ogre")
            director.behaviour_rule("ogre", {
              every = 0.1, once = true, run = function() director.spawn("ogre") end })""")
        self.wait_for_output(" spawn ogre 0")
        self.stop(game)
        self.assertIn("ogre", self.replayed_spawns(self.folder / "edited.rec"))

    def test_the_console_attaches(self):
        game = self.start()
        port = self.output().split("--connect ")[1].split()[0]
        self.director("console", "--connect", port, stdin="director.enter('peak')\n")
        self.wait_for_output("phase peak")
        self.stop(game)

    def test_the_screenshot_shows_the_player_in_the_middle(self):
        self.play("--time", 1, "--screenshot", self.folder / "frame.bmp")
        image = (self.folder / "frame.bmp").read_bytes()
        start, _, width, height = struct.unpack_from("<4I", image, 10)
        self.assertEqual((width, height), (1280, 720))
        middle = start + 3 * (width * (height // 2 - 20) + width // 2)
        self.assertEqual(tuple(reversed(image[middle:middle + 3])), (50, 140, 240))

    def test_bad_rules_and_bad_arguments_are_explained(self):
        self.assertIn("absent", self.play("--rules", self.folder / "absent", status=1).stderr)
        no_level = self.write("bare.lua", "director.kind('walker')")
        self.assertIn("must name a level", self.play("--rules", no_level, status=1).stderr)
        self.assertIn('"--time"', self.play("--time", "soon", status=2).stderr)
