"""Spots and streamed grids through the service, level files and recordings."""
import json
import os
import unittest

from serving import PLAYER, ServingTest

SPOTS = {"format": "director-level", "version": 2, "space": "spots"}
ROOM = "\n".join(["S" + "." * 11] + ["." * 12] * 4 + ["." * 11 + "E"])


def spawned(commands):
    return sorted((each["x"], each["y"], each["z"]) for each in commands if each["type"] == "spawn")


def lane(count):
    """Two rows of spots, each joined to the next both ways."""
    return [{"id": i, "x": i // 2 * 2.0, "y": i % 2 * 2.0, "z": 0.0, "flow": i // 2 * 2.0,
             "neighbours": [j for j in (i - 2, i ^ 1, i + 2) if 0 <= j < count]}
            for i in range(count)]


class Service(ServingTest):
    def test_streamed_spots_are_used_replayed_and_read_back_as_a_level(self):
        client = self.serve("--record", "match.rec")
        client.call("set_level", level={**SPOTS, "walks": "given"})
        client.call("stage", players=[PLAYER])
        client.call("spots", set=[{"id": 1, "x": 6, "y": 0, "z": 2}, {"id": 2, "x": 0, "y": 6},
                                  {"id": 3, "x": -6, "y": 0}])
        client.call("walks", player=1, spots=[1, 2, 3], walks=[8, None, 7])
        client.call("spots", remove=[3])
        self.assertEqual(spawned(client.play(40)), [(6, 0, 2)])
        self.assertEqual([spot["id"] for spot in client.call("level")["spots"]], [1, 2])
        self.assertIn("?", "".join(client.call("query", topic="area")["rows"]))
        self.stop(self.server)
        recording = self.folder / "match.rec"
        self.director("replay", recording)
        level = json.loads(self.director("level", recording, "--export").stdout)
        self.assertEqual((len(level["spots"]), level["walks"]), (3, "straight"))

    def test_a_link_is_opened_by_name_and_replays(self):
        client = self.serve("--record", "match.rec")
        client.call("set_level", level="S.#..........\nlink = 1,0 3,0 name=lift closed=true")
        self.assertEqual(spawned(client.play(20, players=[PLAYER])), [])
        client.call("stage", links=[{"name": "lift", "open": True}])
        self.assertNotEqual(spawned(client.play(20)), [])
        self.stop(self.server)
        self.director("replay", self.folder / "match.rec")

    def test_a_grid_is_patched_and_moved_and_a_new_level_keeps_agents(self):
        client = self.serve("--record", "match.rec")
        client.call("set_level", level=ROOM)
        first, *others = [each["id"] for each in client.play(40, players=[PLAYER])
                          if each["type"] == "spawn"]
        client.call("move_grid", x=-2, y=0)
        client.call("set_cells", x=0, y=0, rows=["..", ".w"], heights=[[0, 0.5], [0, 0]])
        client.call("recompute_flow")
        self.assertEqual(client.call("level")["origin_x"], -2)
        self.assertEqual(client.play(5), [])
        client.call("set_level", level="S.E", keep=[first])
        self.assertEqual(sorted(each["id"] for each in client.play(1)), others)
        self.stop(self.server)
        recording = self.folder / "match.rec"
        self.director("replay", recording)
        self.assertEqual(self.director_json("level", recording)["width"], 12)
        self.assertEqual(self.director_json("level", recording, "--name", "2")["width"], 3)
        self.assertIn("only 2 levels",
                      self.director("level", recording, "--name", "3", status=1).stderr)
        self.assertTrue(spawned(self.simulate(self.rules, "--level", recording)[1]))
        cut = self.write("cut.rec", recording.read_bytes()[:60])
        self.assertIn("cut short", self.director("level", cut, status=1).stderr)
        os.truncate(recording, 600 << 20)  # past the limit for a level's file; it takes no disk
        self.assertEqual(self.director_json("level", recording, "--name", "2")["width"], 3)

    def test_a_bad_request_names_its_place_and_changes_nothing(self):
        client = self.serve()
        client.call("set_level", level={**SPOTS, "spots": lane(2)})
        client.call("stage", players=[PLAYER])
        before = client.call("hash")
        for method, params, cause in (
                ("spots", {"clear": True, "set": [{"id": 1, "x": 0}]}, "set[0]"),
                ("spots", {"clear": True, "set": [{"id": 7, "x": 0, "y": 0, "tags": "a" * 300}]},
                 "spot 7: tags"),
                ("walks", {"player": 1, "spots": [1], "walks": []}, "one for each"),
                ("set_cells", {"x": 0, "y": 0, "rows": ["..", "."]}, "a rectangle"),
                ("set_cells", {"x": 0, "y": 0, "rows": ["."]}, "needs a level that is a grid"),
                ("stage", {"cells": [{"x": 0, "y": 0}]}, "has no cells"),
                ("set_level", {"level": "S?E"}, "level:1")):
            self.assertIn(cause, client.refusal(method, **params)["message"])
        self.assertEqual(client.call("hash"), before)


class Files(ServingTest):
    LEVEL = {**SPOTS, "spacing": 2.0, "length": 0.0, "walks": "edges", "spots": lane(80),
             "markers": [{"tag": "start", "name": "", "x": 0.0, "y": 0.0, "z": 0.0},
                         {"tag": "exit", "name": "", "x": 78.0, "y": 0.0, "z": 0.0}], "zones": []}

    def test_every_tool_takes_a_level_of_spots(self):
        path = self.write("lane.json", json.dumps(self.LEVEL))
        self.assertEqual(json.loads(self.director("level", path, "--export").stdout), self.LEVEL)
        self.assertIn("80 spots", self.director("level", path).stdout)
        self.assertEqual(self.director_json("level", path)["length"], 78)
        recording = self.folder / "lane.rec"
        _, trace = self.simulate(self.rules, "--level", path, "--record", recording)
        places = {(spot["x"], spot["y"], 0) for spot in lane(80)}
        self.assertTrue(spawned(trace) and set(spawned(trace)) <= places)
        self.director("replay", recording)
        self.director("report", recording, "--output", self.folder / "report.html")
        self.director("check", self.rules, "--level", path)

    def test_mistakes_in_spots_are_named(self):
        for change, cause in (({"spots": lane(4)[:3]}, "spot 1: its neighbour 3 is not in"),
                              ({"spots": lane(2) * 2}, "two spots have the id 0"),
                              ({"spots": [{"id": 1, "x": 0, "y": None}]}, 'item 1 of "spots"'),
                              ({"walks": "edge"}, 'did you mean "edges"'),
                              ({"space": "spot"}, 'did you mean "spots"')):
            path = self.write("bad.json", json.dumps({**self.LEVEL, **change}))
            self.assertIn(cause, self.director("level", path, status=1).stderr)


if __name__ == "__main__":
    unittest.main()
