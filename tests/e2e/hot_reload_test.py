import json
import os
import shutil
import subprocess
import sys
import time
import unittest

from program import wait_for
from serving import PLAYER, ServingTest


def script(version):
    """Its first line is a whole script too, as half of a save can be."""
    return (f"director.params {{ version = {version} }}\n"
            "director.behaviour_rule('last', { on = 'start', run = function() end })\n")


def text_level(width):
    return ("." * width + "\n") * 4


class Watching(ServingTest):
    def setUp(self):
        super().setUp()
        self.file = self.write("rules/edited.lua", script(1))

    def watch(self, *options, **rules):
        self.client = self.serve(*options, **rules)
        self.client.call("subscribe", topics=["reload"])

    def version(self, **params):
        params = self.client.call("state", **params)["params"]
        return next((each["value"] for each in params if each["name"] == "version"), None)

    def rule_names(self):
        return {each["name"] for each in self.client.call("state")["rules"]}

    def expect(self, version):
        wait_for(lambda: self.version() == version, f"version {version}")

    def expect_one_clean_reload(self):
        """Then a further save shows that the watch has outlived the first."""
        self.expect(2)
        self.assertIn("last", self.rule_names())
        self.assertEqual([each["ok"] for each in self.client.heard("reload")], [True])
        self.file.write_text(script(3))
        self.expect(3)

    def linger(self, seconds=0.15):
        """A slow editor: long enough for a hasty watcher to install what is there."""
        time.sleep(seconds)


class Saves(Watching):
    def setUp(self):
        super().setUp()
        self.watch()

    def test_in_place_keeping_size_and_time(self):
        before = self.file.stat()
        with self.file.open("r+") as file:
            file.write(script(2))
        os.utime(self.file, ns=(before.st_atime_ns, before.st_mtime_ns))
        self.expect_one_clean_reload()

    def test_truncate_then_write(self):
        self.file.write_text("")
        self.linger()
        self.file.write_text(script(2))
        self.expect_one_clean_reload()

    def test_the_first_part_of_a_file_is_not_installed(self):
        self.file.write_text(script(1).splitlines(keepends=True)[0])
        self.linger(0.08)
        self.file.write_text(script(2))
        self.expect_one_clean_reload()

    @unittest.skipUnless(sys.platform == "linux", "only Linux says when a writer closes a file")
    def test_a_file_still_open_for_writing_is_not_installed(self):
        with self.file.open("w") as file:
            for line in script(2).splitlines(keepends=True):
                file.write(line)
                file.flush()
                self.linger(0.3)
        self.expect_one_clean_reload()

    def test_atomic_rename(self):
        self.write("rules/edited.lua.new", script(2)).replace(self.file)
        self.expect_one_clean_reload()

    def test_jetbrains_safe_write(self):
        temporary = self.write("rules/edited.lua___jb_tmp___", script(2))
        old = self.file.rename(f"{self.file}___jb_old___")
        self.linger()
        temporary.rename(self.file)
        old.unlink()
        self.expect_one_clean_reload()

    def test_vim_with_its_backup_and_swap_files(self):
        self.write("rules/.edited.lua.swp", b"b0VIM\0")
        self.write("rules/4913", "").unlink()
        backup = self.file.rename(f"{self.file}~")
        self.file.touch()
        self.linger()
        self.file.write_text(script(2))
        backup.unlink()
        self.expect_one_clean_reload()

    @unittest.skipUnless(shutil.which("vim"), "vim is not installed")
    def test_vim_itself(self):
        subprocess.run(["vim", "-u", "NONE", "-i", "NONE", "-Nes", "-c", "1s/1/2/", "-c", "wq",
                        self.file], stdin=subprocess.DEVNULL, check=True)
        self.expect_one_clean_reload()

    def test_an_emacs_lock_is_not_a_rule_file(self):
        (self.rules / ".#edited.lua").symlink_to("someone@somewhere.1")
        self.file.write_text(script(2))
        self.expect_one_clean_reload()

    @unittest.skipUnless(shutil.which("git"), "git is not installed")
    def test_git_checkout(self):
        def git(*words):
            subprocess.run(["git", "-c", "user.name=test", "-c", "user.email=test@example.com",
                            "-c", "commit.gpgsign=false", *words], cwd=self.rules, check=True,
                           capture_output=True)
        git("init")
        for version in (1, 2):
            self.file.write_text(script(version))
            git("add", ".")
            git("commit", "-m", "Change the version")
            self.expect(version)
        git("checkout", "HEAD~1")
        self.expect(1)

    def test_a_folder_deleted_and_made_again(self):
        main = (self.rules / "main.lua").read_text()
        shutil.rmtree(self.rules)
        self.linger()
        self.write("rules/main.lua", main)
        self.linger()
        self.file.write_text(script(2))
        self.expect_one_clean_reload()

    def test_new_subfolders(self):
        for name in ("first", "second"):
            self.write("rules/a/b/new.lua",
                       f"director.intensity_rule('{name}', function() end)")
            wait_for(lambda rule=name: rule in self.rule_names(), name)
        self.assertNotIn("first", self.rule_names())

    def test_a_deleted_file_takes_its_rules_with_it(self):
        self.file.unlink()
        wait_for(lambda: "last" not in self.rule_names(), "the rule to go")

    def test_a_folder_that_stays_away_is_reported_and_changes_nothing(self):
        away = self.rules.rename(self.folder / "away")
        self.assertFalse(self.client.wait_to_hear("reload")["ok"])
        self.assertIn("rules", self.client.call("state")["errors"][0]["message"])
        self.assertEqual(self.version(), 1)
        away.rename(self.rules)
        wait_for(lambda: not self.client.call("state")["errors"], "the error to clear")

    def test_a_broken_edit_shows_until_it_is_mended_and_the_match_goes_on(self):
        self.client.play(30, players=[PLAYER])
        before = self.client.call("state")
        self.file.write_text(script(2) + "director.queue('q', { evry = 1 })")
        error = self.client.wait_to_hear("reload")["errors"][0]
        self.assertEqual((error["file"], error["line"]), ("edited.lua", 3))
        self.assertEqual(self.client.call("state")["errors"][0]["message"], error["message"])
        self.assertEqual(self.version(), 1)
        self.assertEqual(self.log.read_text().count("edited.lua:3:"), 1)
        self.file.write_text(script(2))
        self.expect(2)
        after = self.client.call("state")
        self.assertEqual(after["errors"], [])
        for key in ("time", "phase", "agents", "players"):
            self.assertEqual(after[key], before[key])

    def test_reload_reads_at_once_and_the_watcher_does_not_repeat_it(self):
        self.file.write_text(script(2))
        self.assertEqual(self.client.call("reload"), {"ok": True, "errors": []})
        self.assertEqual(self.version(), 2)
        heard = len(self.client.heard("reload"))
        self.linger()
        self.assertEqual(len(self.client.heard("reload")), heard)

    def test_matches_opened_later_are_watched_too(self):
        inner = self.write("rules/.other/main.lua", script(5))
        same, other = (self.client.call("open", rules=path)["match"]
                       for path in (str(self.rules), str(inner.parent)))
        self.file.write_text(script(2))
        inner.write_text(script(6))
        wait_for(lambda: (self.version(match=same), self.version(match=other)) == (2, 6), "both")


class Paths(Watching):
    def test_one_file_and_its_lib_folder(self):
        self.file.write_text("require('number')")
        self.file = self.write("rules/lib/number.lua", script(1))
        self.watch(rules=self.rules / "edited.lua")
        self.file.write_text(script(2))
        self.expect_one_clean_reload()

    def test_the_target_of_a_linked_file(self):
        target = self.file.rename(self.write("elsewhere/target.txt", ""))
        self.file.symlink_to(target)
        self.watch()
        target.write_text(script(2))
        self.expect_one_clean_reload()

    def test_a_linked_folder_pointed_elsewhere(self):
        link = self.folder / "current"
        link.symlink_to(self.rules)
        self.watch(rules=link)
        self.file = self.write("next/edited.lua", script(2))
        (self.folder / "new_link").symlink_to(self.file.parent)
        (self.folder / "new_link").replace(link)
        self.expect_one_clean_reload()

    def test_a_change_that_sends_no_event_is_found_by_the_poll(self):
        twin = self.write("elsewhere/deep/placeholder", "").with_name("hard_link")
        os.link(self.file, twin)
        self.watch()
        self.linger()
        twin.write_text(script(2))
        self.expect_one_clean_reload()


class Levels(Watching):
    def expect_width(self, width):
        wait_for(lambda: self.client.call("level")["width"] == width, f"a level {width} wide")

    def test_a_saved_level_is_installed_and_a_broken_one_is_not(self):
        level = self.write("maps/level.txt", text_level(5))
        self.watch("--level", level)
        level.write_text(text_level(6))
        self.expect_width(6)
        self.assertTrue(self.client.heard("reload")[0]["level_changed"])
        level.write_text(text_level(7) + "..\n")
        self.assertFalse(self.client.wait_to_hear("reload", 2)["ok"])
        self.assertIn("level.txt", self.client.call("state")["errors"][0]["file"])
        self.expect_width(6)
        level.write_text(text_level(8))
        self.expect_width(8)
        self.assertEqual(self.client.call("state")["errors"], [])

    def test_agents_outlive_a_reload_that_leaves_the_level_as_it_was(self):
        self.watch("--level", self.write("level.txt", text_level(12)))
        self.client.play(40, players=[PLAYER])
        self.client.call("reload")
        self.assertEqual(len(self.client.call("state")["agents"]), 3)

    def test_rules_can_name_another_level_which_is_then_watched(self):
        self.write("rules/a.txt", text_level(5))
        second = self.write("maps/b.txt", text_level(6))
        choice = self.write("rules/level.lua", "director.level { file = 'a.txt' }")
        self.watch()
        self.expect_width(5)
        choice.write_text("director.level { file = '../maps/b.txt' }")
        self.expect_width(6)
        second.write_text(text_level(7))
        self.expect_width(7)

    def test_a_tileset_that_the_level_refers_to(self):
        def write_tileset(solid):
            self.write("tiles/set.tsj", json.dumps({
                "type": "tileset", "name": "set", "tilecount": 2, "tilewidth": 8, "tileheight": 8,
                "tiles": [{"id": solid, "properties": [
                    {"name": "solid", "type": "bool", "value": True}]}]}))
        write_tileset(0)
        self.watch("--level", self.write("maps/level.tmj", json.dumps({
            "type": "map", "orientation": "orthogonal", "width": 3, "height": 1, "tilewidth": 8,
            "tileheight": 8, "tilesets": [{"firstgid": 1, "source": "../tiles/set.tsj"}],
            "layers": [{"type": "tilelayer", "name": "tiles", "width": 3, "height": 1,
                        "data": [1, 2, 2]}]})), "--blocked", "tile-property:solid")
        self.assertEqual(self.client.call("level")["cells"]["flags"], "AwAA")
        write_tileset(1)
        wait_for(lambda: self.client.call("level")["cells"]["flags"] == "AAMD", "the new walls")
