"""3D level files: reading, baking, named parts, and what is said about bad ones."""
import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path
from unittest import mock

from mesh_files import SQUARE, box, detour_set, detour_tile, floor, glb, gltf, obj, y_up
from program import DIRECTOR, ROOT, ProgramTest, wait_for
from serving import ServingTest

# A hall that crosses a tile's edge, with a wall in it and a small yard apart from it.
HALL = {"hall": [floor(10, 2, 60, 12), *box(30, 2, 31, 9, 0, 3)], "yard": [floor(2, 20, 8, 26)]}
GROUND = {"name": "ground", "mesh": 0, "scale": [10, 1, 10]}
ENDS = ("--start", "12,4,0", "--exit", "58,4,0")


def setUpModule():
    with tempfile.TemporaryDirectory() as folder:
        level = Path(folder, "level")
        level.write_text(obj({"navmesh": HALL["yard"]}))
        done = subprocess.run([DIRECTOR, "level", level], capture_output=True, check=False)
    if b"this build cannot read" in done.stderr:
        raise unittest.SkipTest("the program was built without the OBJ and glTF readers")


class MeshTest(ProgramTest):
    def setUp(self):
        super().setUp()
        cache = mock.patch.dict(os.environ, DIRECTOR_CACHE=str(self.folder / "cache/below"))
        cache.start()
        self.addCleanup(cache.stop)

    def save(self, content, name="level"):
        return self.write(name, json.dumps(content) if isinstance(content, dict) else content)

    def read(self, content, *flags):
        return self.director_json("level", self.save(content), *flags)

    def said(self, content, *flags, status=0):
        return self.director("level", self.save(content), "--json", *flags, status=status).stderr

    def assert_refused(self, content, words, *flags):
        self.assertIn(words, self.said(content, *flags, status=1))

    def assert_bounds(self, report, bounds):
        for got, wanted in zip(sum(report["bounds"], []), sum(bounds, [])):
            self.assertAlmostEqual(got, wanted, delta=0.011)

    def marker(self, report, tag):
        (found,) = [each for each in report["markers"] if each["tag"] == tag]
        return found


class Baking(MeshTest):
    def test_the_walk_goes_round_a_wall_and_across_tiles(self):
        report = self.read(obj(HALL), *ENDS)
        self.assertEqual((report["space"], report["triangles"]), ("mesh", 16))
        self.assert_bounds(report, [[2, 2, 0], [60, 26, 3]])
        self.assertTrue(47 < report["length"] < 50, report["length"])

    def test_a_folder_of_rules_gives_the_level_with_the_options_that_they_name(self):
        by_flags = self.read(obj(HALL), *ENDS)
        self.write("rules/hall.obj", obj(HALL))
        self.write("rules/rules.lua", """director.level { file = "hall.obj",
          start = { 12, 4, 0 }, exit = { 58, 4, 0 } }""")
        rules, baked = self.folder / "rules", self.folder / "hall.level"
        self.director("level", rules, "--bake", baked)
        for level in rules, baked:
            self.assertEqual(self.director_json("level", level)["hash"], by_flags["hash"])
        self.write("rules/rules.lua", "")
        self.assertIn("name no level", self.director("level", rules, status=1).stderr)

    def test_a_file_of_another_3d_format_is_told_what_to_export(self):
        self.assert_refused(b"Kaydara FBX Binary  \0\x1a\0", "as glTF or OBJ")

    def test_with_no_start_play_begins_in_the_largest_region(self):
        start = self.marker(self.read(obj(HALL)), "start")
        self.assertTrue(10 < start["x"] < 60 and 2 < start["y"] < 12, start)

    def test_a_roof_is_passed_over_for_the_rooms_below_it(self):
        pillars = [face for x in (15, 25, 45) for face in box(x, 6, x + 1, 7, 0, 3)]
        roofed = {**HALL, "pillars": pillars, "roof": box(8, 1, 62, 14, 3, 4)}
        self.assertLess(self.marker(self.read(obj(roofed)), "start")["z"], 1)

    def test_the_cache_spares_baking_and_never_changes_the_level(self):
        self.assertIn("baked the navmesh, in 2 tiles", self.said(obj(HALL)))
        self.assertNotIn("baked", self.said(obj(HALL)))
        edited = obj({**HALL, "crate": box(50, 5, 52, 7, 0, 1)})
        partly_cached = self.read(edited)["hash"]
        (cache,) = (self.folder / "cache/below").iterdir()
        cache.write_bytes(cache.read_bytes()[:40] + b"damage" + cache.read_bytes()[46:])
        self.assertIn("baked", self.said(edited))
        self.assertEqual(self.read(edited)["hash"], partly_cached)

    def test_a_baked_or_exported_level_reads_back_the_same(self):
        level, baked = self.save(obj(HALL)), self.folder / "hall.level"
        self.director("level", level, "--bake", baked, *ENDS)
        exported = self.save(self.director("level", level, "--export", *ENDS).stdout, "exported")
        wanted = self.director_json("level", level, *ENDS)["hash"]
        for copy in baked, exported:
            self.assertEqual(self.director_json("level", copy)["hash"], wanted)

    def test_a_level_baked_in_the_first_format_opens_whole(self):
        level = self.director_json("level", ROOT / "tests" / "fixtures" / "baked_1.level")
        self.assertEqual((level["hash"], level["polygons"], level["triangles"]),
                         ("17158553846837584423", 9, 16))


class Formats(MeshTest):
    def test_obj_as_people_save_it(self):
        text = ("\ufeff# a floor\r\nmtllib missing.mtl\r\nv 0 0 0 1 1 1\r\nv\t9 0 0\r\n"
                "v 9 0 -9e0\r\nv 0 0 -9 # last\r\nvt 0 0\r\n"
                "f 1/1 2/1/1 \\\r\n 3//1 4 # a quad")
        self.assertEqual(self.read(text)["triangles"], 2)

    def test_a_concave_face_keeps_its_notch(self):
        shape = [(0, 0), (20, 0), (20, 20), (16, 20), (16, 4), (4, 4), (4, 20), (0, 20)]
        for first in range(len(shape)):
            face = [(x, y, 0) for x, y in shape[first:] + shape[:first]]
            report = self.read(obj({"navmesh": [face]}), "--start", "2,19,0", "--exit", "18,19,0")
            self.assertGreater(report["length"], 40)

    def test_gltf_with_each_kind_of_buffer_and_a_missing_texture(self):
        self.write("the square.bin", SQUARE + b"padding")
        external = gltf(GROUND, uri="the%20square.bin", images=[{"uri": "missing.png"}])
        for content in gltf(GROUND), external, glb(gltf(GROUND)):
            self.assert_bounds(self.read(content), [[-10, -10, 0], [10, 10, 0]])

    def test_nodes_are_placed_by_their_parents_and_a_mirrored_one_still_faces_up(self):
        half = 0.5 ** 0.5
        parent = {"children": [1], "rotation": [0, half, 0, half], "translation": [0, 2, 0]}
        child = {"mesh": 0, "matrix": [-8, 0, 0, 0, 0, 1, 0, 0, 0, 0, 3, 0, 20, 0, 0, 1]}
        self.assert_bounds(self.read(gltf(parent, child, roots=[0])), [[-3, 12, 2], [3, 28, 2]])

    def test_detour_sets_with_either_width_of_reference_and_a_one_way_link(self):
        first = detour_tile([(floor(0, 0, 9, 9), 0)], [((8, 5, 0), (21, 5, 0), False)])
        second = detour_tile([(floor(20, 0, 29, 9), 3)])
        for entry in "<II", "<QI", "<QI4x":
            navmesh = self.save(detour_set(first, second, entry=entry), "navmesh")
            there, back = (
                self.director_json("level", "--navmesh", navmesh, "--start", a, "--exit", b)
                for a, b in (("4,5,0", "25,5,0"), ("25,5,0", "4,5,0")))
            self.assertEqual((there["polygons"], there["triangles"]), (2, 0))
            self.assertAlmostEqual(there["length"], 21, delta=1)
            self.assertIsNone(back["length"])

    def test_a_navmesh_beside_a_level_is_used_and_is_not_solid(self):
        navmesh = self.save(obj({"any": [floor(11, 3, 20, 11)]}), "navmesh")
        report = self.read(obj(HALL), "--navmesh", navmesh)
        self.assertEqual((report["polygons"], report["triangles"]), (2, 16))


class NamedParts(MeshTest):
    def test_nodes_become_markers_zones_links_and_the_navmesh(self):
        report = self.read(gltf(
            GROUND, {"name": "NavMesh", "mesh": 0, "scale": [9, 1, 9]},
            {"name": "navmesh.001", "mesh": 0, "translation": [30, 0, 0]},
            {"name": "PlayerStart"}, {"name": "exit", "translation": [30, 0, 0]},
            {"name": "lift", "translation": [8, 0, 0], "extras": {"to": "exit"}},
            {"name": "medkit.002", "translation": [1, 0, -2], "extras": {"amount": 2}},
            {"name": "zone:safe", "scale": [2, 1, 3], "extras": {"forbid": "*"}}))
        self.assertEqual((report["polygons"], report["triangles"]), (4, 2))
        self.assertAlmostEqual(report["length"], 30, delta=1)
        medkit = self.marker(report, "medkit")
        self.assertEqual((medkit["x"], medkit["y"], medkit["properties"]), (1, 2, {"amount": 2}))
        (zone,) = report["zones"]
        self.assertEqual((zone["tag"], zone["properties"], sorted(zone["points"])),
                         ("safe", {"forbid": "*"}, [[-2, -3], [-2, 3], [2, -3], [2, 3]]))

    def test_obj_points_and_lines_and_a_door_that_is_not_baked_shut(self):
        parts = {**HALL, "door:hall": box(40, 2, 40.1, 12, 0, 3), "start": [[(58, 4, 0)]],
                 "exit": [[(5, 23, 0)]], "drop": [[(12, 10, 0), (5, 22, 0)]]}
        self.assertAlmostEqual(self.read(obj(parts))["length"], 62, delta=3)
        self.assertIsNone(self.read(obj(parts), "--start", "5,23,0", "--exit", "58,4,0")["length"])


class Declared(MeshTest):
    def test_the_rules_keys_read_as_the_flags_do(self):
        level = self.write("rules/hall.obj", obj(HALL, lambda at: tuple(100 * x for x in at)))
        self.write("rules/rules.lua", "director.level { file = 'hall.obj', up = 'z', scale = 0.01,"
                                      " start = { 12, 4, 0 }, exit = { x = 58, y = 4, z = 0 } }")
        self.director("sim", self.folder / "rules", "--time", "1", "--record", self.folder / "rec")
        self.assertEqual(
            self.director_json("level", self.folder / "rec")["hash"],
            self.director_json("level", level, "--up", "z", "--scale", "0.01", *ENDS)["hash"])


class Served(ServingTest):
    def test_saving_the_level_or_its_navmesh_reloads_it(self):
        level = self.write("level.obj", obj(HALL))
        navmesh = self.write("navmesh.obj", obj({"any": [floor(11, 3, 20, 11)]}))
        self.write("rules/rules.lua", "director.params { unused = 1 }")
        client = self.serve("--level", level, "--navmesh", navmesh)
        for path, parts, tag in (level, HALL, "ammo"), (navmesh, {"a": [floor(0, 0, 9, 9)]}, "key"):
            path.write_text(obj({**parts, tag: [[(5, 5, 0)]]}))
            wait_for(lambda tag=tag: tag in str(client.call("level")["markers"]), tag)

    def test_a_buffer_or_a_navmesh_outside_the_allowed_folders_is_not_read(self):
        self.write("private/square.bin", SQUARE)
        self.write("private/navmesh.obj", obj(HALL))
        self.write("rules/rules.lua", "director.params { unused = 1 }")
        level = self.write("allowed/level.gltf",
                           json.dumps(gltf(GROUND, uri="../private/square.bin")))
        self.write("allowed/own/rules.lua",
                   "director.level { navmesh = '../../private/navmesh.obj' }")
        client = self.serve("--allow", level.parent)
        for params in {"rules": "rules", "level": str(level)}, {"rules": "allowed/own"}:
            self.assertIn("outside the folders", client.refusal("open", **params)["message"])


class BadInput(MeshTest):
    def test_each_export_mistake_names_the_flag_that_mends_it(self):
        flipped = {name: [face[::-1] for face in faces] for name, faces in HALL.items()}
        wanted = self.read(obj(HALL))["polygons"]
        for text, status, flags in (
                (obj(HALL, tuple), 1, ("--up", "z")), (obj(flipped), 1, ("--flip",)),
                (obj(HALL, lambda at: tuple(100 * x for x in y_up(at))), 1, ("--scale", "0.01"))):
            with self.subTest(flags=flags):
                self.assertIn("use " + " ".join(flags), self.said(text, status=status))
                self.assertEqual(self.read(text, *flags)["polygons"], wanted)
        self.assertIn("use --up y", self.said(obj(HALL), "--up", "z", status=1))

    def test_a_solid_that_is_inside_out_is_told_from_a_room(self):
        for top, doubted in (0.5, True), (3, False):
            inward = obj({"shape": [face[::-1] for face in box(0, 0, 20, 20, 0, top)]})
            self.assertEqual("use --flip" in self.said(inward), doubted)

    def test_no_walkable_ground(self):
        self.assert_refused(obj({"ledge": [floor(0, 0, 9, 0.5)]}), "no walkable ground")

    def test_a_damaged_obj_names_the_line(self):
        start = "v 0 0 0\nv 1 0 0\nv 0 0 1\n"
        self.assert_refused(start + "f 1 2 4\n", "level:4: the face uses vertex 4")
        self.assert_refused(start + "f 1 2", "level:4: a face needs three corners")
        self.assert_refused(start + "v 1 nan 2\n", "level:4: a vertex needs three numbers")
        self.assert_refused(start + "v 1 2", "level:4: a vertex needs three numbers")
        self.assert_refused(start + "v 1 2 3e30", "level:4: the vertex")

    def test_a_damaged_gltf_names_the_place(self):
        self.assert_refused(gltf(GROUND, uri="gone.bin"), 'gone.bin": no such file')
        self.write("short.bin", SQUARE[:9])
        self.assert_refused(gltf(GROUND, uri="short.bin"), "cut short: 9 of 60 bytes")
        self.assert_refused(glb(gltf(GROUND))[:-5], "cut short")
        self.assert_refused(gltf({**GROUND, "children": [0]}), "is its own ancestor")
        self.assert_refused(gltf({**GROUND, "mesh": 3}), 'node "ground": it uses mesh 3')
        self.assert_refused(gltf(GROUND, extensionsRequired=["KHR_draco_mesh_compression"]),
                            "compressed with KHR_draco_mesh_compression")
        for count, words in (3, "uses vertex 3"), (2 ** 40, "accessor 0 runs past the end"):
            document = gltf(GROUND)
            document["accessors"][0]["count"] = count
            self.assert_refused(document, words)

    def test_a_detour_file_cut_anywhere_is_refused(self):
        whole = detour_set(detour_tile([(floor(0, 0, 9, 9), 0)]))
        for length in 20, 44, 60, len(whole) - 1:
            self.assert_refused(whole[:length], "cut short")
        self.assert_refused(b"TEST" + whole[4:], "tile cache")

    def test_sizes_past_the_limits_are_refused(self):
        self.assert_refused(obj({"plain": [floor(0, 0, 9000, 9000)]}), "too much to bake")
        self.assert_refused({**gltf(GROUND), "buffers": [{"byteLength": 2 ** 31, "uri": "a"}]},
                            "past the limit of 512 MB")

    def test_the_flags_are_checked(self):
        self.assertIn("three numbers", self.said(obj(HALL), "--start", "1,2", status=2))
        self.assertIn("y or z", self.said(obj(HALL), "--up", "x", status=2))
        self.assertIn("not on walkable ground", self.said(obj(HALL), "--exit", "500,0,0"))
        self.assert_refused("S.E", "for OBJ, glTF and Detour files", "--scale", "2")


@unittest.skipUnless(os.environ.get("DIRECTOR_MESH_CORPUS"), "DIRECTOR_MESH_CORPUS is not set")
class Corpus(MeshTest):
    def test_every_case_reads_as_listed(self):
        corpus = Path(os.environ["DIRECTOR_MESH_CORPUS"])
        cases = json.loads((corpus / "cases.json").read_text(encoding="utf-8"))
        self.assertTrue(cases)
        for case in cases:
            with self.subTest(file=case["file"]):
                flags = ["--navmesh"] if case.get("navmesh") else []
                report = self.director_json("level", *flags, corpus / case["file"])
                self.assertEqual(report["polygons" if flags else "triangles"], case["triangles"])
                self.assert_bounds(report, case["bounds"])

    def test_walks_are_within_15_percent_of_detours(self):
        corpus = Path(os.environ["DIRECTOR_MESH_CORPUS"])
        cases = json.loads((corpus / "cases.json").read_text(encoding="utf-8"))
        walks = [(case["file"], walk) for case in cases for walk in case.get("walks", ())]
        self.assertTrue(walks)
        for file, walk in walks:
            with self.subTest(file=file, walk=walk):
                ends = ", ".join("{ %g, %g, %g }" % tuple(walk[end]) for end in ("spot", "player"))
                rules = self.write("rules.lua", "director.behaviour_rule('measure', { on = 'start',"
                                   f" run = function() print('walk', director.level.walk({ends}))"
                                   " end })")
                done = self.director("sim", rules, "--level", corpus / file, "--time", "1")
                length = float((done.stdout + done.stderr).split("walk\t")[1].split()[0])
                self.assertAlmostEqual(length / walk["walk"], 1, delta=0.15)
