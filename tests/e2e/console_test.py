import fcntl
import os
import pty
import re
import select
import struct
import subprocess
import termios

from program import DIRECTOR, wait_for
from serving import PLAYER, RULES, ServingTest


class Piped(ServingTest):
    def console(self, script, *options, status=0):
        return self.director("console", *(options or [self.rules]), stdin=script, status=status,
                             env=self.environment)

    def output(self, script):
        done = self.console(script)
        self.assertEqual(done.stderr, "")
        return done.stdout

    def test_expressions_statements_and_several_lines(self):
        script = "\ufeff1 + 1\r\n\nfor i = 1, 2 do\n  print(i * 10)\nend\n'last, with no line feed'"
        self.assertRegex(self.output(script), r"\A2\n10\n20\n.?last, with no line feed.?\n\Z")

    def test_a_script_is_repeatable_whatever_the_speed(self):
        script = ":trace on\n:run 8\n:agents\n"
        first = self.output(script)
        self.assertIn("spawn 1: walker", first)
        self.assertEqual(self.output(script), first)
        self.assertEqual(self.output(":speed 50\n" + script).split("\n", 1)[1]
                         .replace("  speed 50", ""), first)

    def test_an_error_does_not_end_a_script_unless_it_is_strict(self):
        script = "error('oops')\n:stauts\n:step x\n:set\n6 * 7\nif true then\n"
        done = self.console(script)
        self.assertEqual(done.stdout, "42\n")
        for complaint in ("oops", 'did you mean "status"', "expected a number",
                          "usage: :set NAME VALUE", "in the middle of a statement"):
            self.assertIn(complaint, done.stderr)
        self.assertEqual(self.console(script, self.rules, "--strict", status=1).stdout, "")

    def test_a_failed_line_keeps_its_output_and_swallows_no_other(self):
        done = self.console("print('first') error('oops')\nx = 'open\n6 * 7\n"
                            ":unset strength\n1\0+ 1\nexit\n'never'\n")
        self.assertRegex(done.stdout, r"\A.* first\n42\n\Z")
        for complaint in ("unfinished string", "was not changed with :set", "UTF-16"):
            self.assertIn(complaint, done.stderr)

    def test_a_command_without_its_colon_gets_a_hint(self):
        done = self.console("why horde\nwhy\nfoo bar\n")
        self.assertEqual(["(did you mean :why?" in line for line in done.stderr.splitlines()],
                         [True, True, False])

    def test_bad_usage_and_a_missing_game(self):
        self.director("console", status=2)
        self.console("", self.rules, "--connect", 1, status=2)
        self.console("", "--connect", 1, "--seed", 2, status=2)
        self.listen()
        self.stop(self.server)
        self.assertIn("cannot reach", self.console("", "--connect", self.port, status=1).stderr)

    def test_views(self):
        for command, expected in [
            (":status", r"3\.0 s  storm .*paused\nplayer 1 .*health=.*\nworld .*alarm=false"),
            (":rules", r"alarm +behaviour +on +1 +main\.lua:12"),
            (":why wanderers", r"3 of 3"), (":why 1", r"wanderers"), (":why intensity", "player"),
            (":agenda", r"ready +alarm .*enter:storm"), (":params", r"strength +5 \(0 to 50\)"),
            (":map", r"(?s)\+\.*@.*top left is at.*\+ eligible.*H a hostile"),
            (":log", r"storm"), (":help", r":why \[NAME"),
            ("help('director.spawn')", r"director\.spawn\(kind"),
        ]:
            with self.subTest(command):
                output = self.output(f":run 3\n'---'\n{command}\n")
                self.assertRegex(output.split("---")[1], expected)

    def test_tweaks_take_effect_and_diff_gives_them_back_as_lua(self):
        output = self.output(":set strength 9\n:set queue.wanderers.every = {1, 2}\n"
                             ":disable hurt\n:run 3\n'---'\n:diff\n")
        self.assertIn("signal music {strength = 9}", output)
        self.write("rules/z_pasted.lua", output.split("---")[1].split("\n", 1)[1])
        self.assertIn("strength = 9", self.output(":run 3\n"))

    def test_unset_and_disable(self):
        self.assertIn("strength = 5}", self.output(":set strength 9\n:unset strength\n:run 3\n"))
        self.assertNotIn("music", self.output(":disable alarm\n:run 3\n"))
        self.assertIn("music", self.output(":disable alarm\n:enable alarm\n:run 3\n"))

    def test_a_rule_typed_at_the_prompt_takes_effect_at_once(self):
        output = self.output("director.behaviour_rule('typed', {\n  run = function()\n"
                             "    director.signal('hello')\n  end })\n:step 2\n")
        self.assertEqual(output.count("signal hello"), 2)

    def test_a_breakpoint_stops_a_run(self):
        output = self.output(":break alarm\n:run 100\n:unbreak alarm\n:run 1\n")
        self.assertRegex(output, r"breakpoint alarm.*\n2\.\d s  storm.*\nno breakpoints\n3\.\d s")

    def test_staging_a_situation(self):
        output = self.output(":fact 1 health 12\n:fact world alarm true\n:event damage 1 40\n"
                             ":step\n:move 1 30 -4\n:status\n:event damgae\n")
        self.assertRegex(output, r"player 1 .* 40\.0  at 30\.0, -4\.0 .*health=12\b")
        self.assertIn("alarm=true", output)
        self.assertIn('did you mean "damage"', output)
        self.assertIn("no player 9", self.console(":move 9 0 0\n").stderr)

    def test_a_watch_prints_only_changes(self):
        output = self.output(":watch director.alive()\n:step\n:run 3\n:unwatch\n:run 30\n")
        self.assertEqual(re.findall(r"director\.alive\(\) = (\d+)", output), ["0", "3"])

    def test_it_attaches_to_a_running_game_and_finds_the_token(self):
        self.listen()
        game = self.connect()
        game.play(1, players=[PLAYER])
        done = self.console(":set strength 8\n:fact 1 health 3\n:move 1 7 7\n:event damage 1 25\n"
                            ":run 0.3\n:status\n", "--connect", self.port)
        self.assertIn("health=3", done.stdout)
        game.play(10)
        state = game.call("state")
        self.assertEqual((state["time"], state["intensity"], state["params"][0]["value"],
                          state["players"][0]["x"]), (0.4, 25, 8, 7))


class Terminal(ServingTest):
    def sit(self, *arguments):
        self.terminal, far_end = pty.openpty()
        fcntl.ioctl(far_end, termios.TIOCSWINSZ, struct.pack("HHHH", 24, 100, 0, 0))
        self.process = subprocess.Popen(
            [DIRECTOR, "console", *map(str, arguments)], stdin=far_end, stdout=far_end,
            stderr=far_end, env={**self.environment, "TERM": "xterm", "NO_COLOR": "1"},
            start_new_session=True, preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0))
        self.addCleanup(self.hang_up, self.process, self.terminal, far_end)
        self.screen = b""

    def hang_up(self, process, *ends):
        process.kill()
        process.wait()
        for end in ends:
            os.close(end)

    def expect(self, pattern):
        def appears():
            while select.select([self.terminal], [], [], 0)[0]:
                self.screen += os.read(self.terminal, 65536)
            return re.search(pattern.encode(), self.screen, re.S)
        try:
            self.screen = self.screen[wait_for(appears, pattern, 30).end():]
        except AssertionError as error:
            self.fail(f"{error}; the screen has {self.screen!r}")

    def type(self, keys, expected):
        os.write(self.terminal, keys.encode())
        self.expect(expected)

    def leave(self):
        os.write(self.terminal, b"\x04")
        self.assertEqual(self.process.wait(60), 0)
        self.assertTrue(termios.tcgetattr(self.terminal)[3] & termios.ECHO)

    def test_the_match_runs_and_a_save_shows_without_losing_what_is_typed(self):
        self.sit(self.rules)
        self.expect(re.escape(f"Edit {self.rules}/main.lua") + ".*> ")
        self.type(":speed 20\r", "signal music.*> ")
        self.type("40 +", r"40 \+")
        self.write("rules/main.lua", RULES + "oops(")
        self.expect(r"main\.lua:\d+:.*not reloaded.*> 40 \+")
        self.write("rules/main.lua", RULES + "-- mended")
        self.expect(r"\] reloaded.*> 40 \+")
        self.type(" 2\r", "\n42\r\n.*> ")
        self.leave()

    def test_tab_completes_commands_names_and_the_api(self):
        self.sit(self.rules, "--paused")
        self.expect("> ")
        self.type(":disa\tala\t\r", "alarm is off.*> ")
        self.type(":set stre\t7\r", "strength = 7.*> ")
        self.type(":why wan\t\r", "\nwanderers: .*> ")
        self.type("director.ali\t('wand\t') + 77\r", "\n77\r\n.*> ")
        self.type(":st\t", "status +step.*> :st")

    def test_control_c_cancels_a_line_a_statement_and_a_run(self):
        self.sit(self.rules, "--paused")
        self.expect("> ")
        self.type("if true then\r", ">> ")
        self.type("nonsense", "nonsense")
        self.type("\x03", r"\^C\r\n> ")
        self.type("#'é' + 40\r", "\n42\r\n.*> ")
        self.type("director.behaviour_rule('slow', { run = function() for _ = 1, 9000 do end end })"
                  "\r", "\n.*> ")
        self.type(":run 86400\r", "signal music")
        self.type("\x03", "> ")
        self.type("director.player(1).idle < 86000\r", "\ntrue\r\n.*> ")
        self.leave()

    def test_history_outlasts_the_sitting(self):
        self.sit(self.rules, "--paused")
        self.expect("> ")
        self.type("(100 +\r", ">> ")
        self.type("23)\r", "\n123\r\n.*> ")
        self.leave()
        self.sit(self.rules, "--paused")
        self.expect("> ")
        self.type("\x1b[A\r", "\n123\r\n")

    def test_it_says_when_the_game_has_gone(self):
        self.listen()
        self.sit("--connect", self.port)
        self.expect("Attached.*> ")
        self.connect().play(1, players=[PLAYER])
        self.expect("phase calm")
        self.stop(self.server)
        self.expect("the game has gone")
        self.assertEqual(self.process.wait(60), 1)
