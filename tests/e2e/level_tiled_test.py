"""Tiled maps, in JSON and XML, as each version of the editor writes them."""
import base64

from level_files import (COMPRESSORS, LevelTest, group, objects, packed, points, properties, tiled,
                         tiles, tmx)

GIDS = [1, 0, 0xF0000001, 0, 0x0FFFFFFF, 0x10000000]
ROWS = ["#.#", ".#."]
SOLID = properties(solid=True)


class Cells(LevelTest):
    def test_gids_are_unsigned_and_lose_all_four_flag_bits(self):
        self.assertEqual(self.rows(tiled(tiles("a", GIDS)), "layer:a"), ROWS)

    def test_every_encoding_reads_the_same(self):
        bodies = [f'<data encoding="csv">\r\n{",".join(map(str, GIDS))}\r\n</data>',
                  "<data>" + "".join(f'<tile gid="{gid}"/>' if gid else "<tile/>" for gid in GIDS)
                  + "</data>",
                  f'<data encoding="base64">{packed(GIDS)}</data>']
        for name in COMPRESSORS:
            data = packed(GIDS, name)
            bodies.append(f'<data encoding="base64" compression="{name}">\n   {data}\n  </data>')
            with self.subTest(json=name):
                layer = tiles("a", data, encoding="base64", compression=name)
                self.assertEqual(self.rows(tiled(layer), "layer:a"), ROWS)
        for body in bodies:
            with self.subTest(xml=body):
                self.assertEqual(self.rows(tmx(f'<layer name="a">{body}</layer>'), "layer:a"), ROWS)

    def test_render_order_and_visibility_change_nothing(self):
        level = tiled(group("g", tiles("a", GIDS, visible=False), visible=False),
                      renderorder="left-up", version="1.10", tiledversion="git", novel={"a": 1})
        self.assertEqual(self.rows(level, "layer:a"), ROWS)

    def test_a_gid_belongs_to_the_tileset_that_starts_nearest_below_it(self):
        self.save({"tilewidth": 10, "tilecount": 1, "tiles": [
            {"id": 7, "properties": SOLID}, {"id": 0}, {"id": 2, "properties": SOLID}]}, "set.json")
        level = tiled(tiles("a", [3, 8, 0x80000017, 1, 21, 13]), tilesets=[
            {"firstgid": 21, "source": "set.json"}, {"firstgid": 1, "source": "set.json"},
            {"firstgid": 11, "tiles": []}])
        self.assertEqual(self.rows(level, "tile-property:solid"), ["###", "..."])

    def test_an_infinite_map_spans_the_chunks_of_all_its_layers(self):
        def layer(name, x, y, compression):
            chunk = {"x": x, "y": y, "width": 2, "height": 1, "data": packed([1, 0], compression)}
            return tiles(name, None, chunks=[chunk], encoding="base64", compression=compression,
                         startx=x, starty=y)
        level = self.read(tiled(layer("a", -3, -1, "zlib"), group("g", layer("b", 1, 0, "gzip")),
                                objects("o", {"name": "key", "x": -15, "y": -5}), infinite=True),
                          "--blocked", "layer:a", "--blocked", "layer:b")
        self.assertEqual(level["floors"], [["#.....", "....#."]])
        self.assertEqual(level["origin"], [-3, -1, 0])
        self.assertEqual([(each["x"], each["y"]) for each in level["markers"]], [(-1.5, -0.5)])

    def test_xml_chunks_are_decoded_one_by_one(self):
        level = tmx('<layer name="a"><data><chunk x="-2" y="0" width="2" height="1"><tile gid="1"/>'
                    '<tile/></chunk><chunk x="1" y="0" width="1" height="1"><tile gid="1"/></chunk>'
                    '</data></layer><layer name="empty"><data encoding="csv"/></layer>',
                    'width="30" height="20" infinite="1"')
        self.assertEqual(self.rows(level, "layer:a"), ["#..#"])

    def test_an_infinite_map_may_hold_a_plain_layer(self):
        self.assertEqual(self.rows(tiled(tiles("a", GIDS), infinite=True), "layer:a"), ROWS)

    def test_offsets_of_groups_add_up_to_the_nearest_cell(self):
        level = tiled(group("g", group("h", tiles("a", [1, 0, 0, 0, 0, 0], offsetx=3.5),
                                       objects("o", {"name": "key", "x": 1, "y": 0}), offsetx=4),
                            offsety=9.5))
        self.assertEqual(self.rows(level, "layer:g/h/a"), ["...", ".#."])
        self.assertEqual(self.markers(level), [("key", 0.5, 0.95)])


class Objects(LevelTest):
    def shape(self, **fields):
        return self.rows(tiled(objects("o", fields), width=5, height=4), "objects:o")

    def test_a_rectangle_takes_the_cells_whose_centres_it_covers(self):
        self.assertEqual(self.shape(x=9, y=-20, width=22, height=41),
                         [".##..", ".##..", ".....", "....."])

    def test_a_thin_wall_and_a_polyline_leave_no_gap(self):
        self.assertEqual(self.shape(x=21, y=0, width=2, height=40), ["..#.."] * 4)
        self.assertEqual(self.shape(x=0, y=12, polyline=points((0, 0), (32, 0), (32, 28))),
                         [".....", "####.", "...#.", "...#."])

    def test_rotation_is_clockwise_about_the_position(self):
        self.assertEqual(self.shape(x=20, y=10, width=30, height=10, rotation=90),
                         [".....", ".#...", ".#...", ".#..."])

    def test_polygon_points_are_relative_to_the_object(self):
        rows = [".....", ".###.", ".##..", ".#..."]
        self.assertEqual(self.shape(x=10, y=10, polygon=points((0, 0), (31, 0), (0, 31))), rows)
        level = tmx('<objectgroup name="o"><object x="10" y="10"><polygon points="0,0 31,0 0,31"/>'
                    "</object></objectgroup>", 'width="5" height="4"')
        self.assertEqual(self.rows(level, "objects:o"), rows)

    def test_ellipses_and_capsules_are_round(self):
        for kind in "ellipse", "capsule":
            self.assertEqual(self.shape(x=0, y=0, width=40, height=40, **{kind: True}),
                             [".##..", "####.", "####.", ".##.."])

    def test_a_tile_object_hangs_from_its_alignment_and_inherits_from_its_tile(self):
        rock = {"gid": 0xA0000001, "x": 10, "y": 10}
        for alignment, x, y in ("unspecified", 1.5, 0.5), ("topright", 0.5, 1.5), ("center", 1, 1):
            tileset = {"firstgid": 1, "objectalignment": alignment,
                       "tiles": [{"id": 0, "class": "rock"}]}
            self.assertEqual(self.markers(tiled(objects("o", rock), tilesets=[tileset])),
                             [("rock", x, y)])

    def test_isometric_objects_are_measured_in_tile_heights(self):
        level = tiled(objects("o", {"name": "point", "x": 25, "y": 5},
                              {"name": "tile", "gid": 1, "x": 20, "y": 20}),
                      tiles("raised", [0, 0, 0, 0, 1, 0], offsety=-10),
                      orientation="isometric", tilewidth=20)
        self.assertEqual(self.markers(level), [("point", 2.5, 0.5), ("tile", 1.5, 1.5)])
        self.assertEqual(self.rows(level, "layer:raised"), ["...", ".#."])

    def test_a_template_fills_in_an_object_from_its_own_tileset(self):
        self.save('<tileset tilewidth="10" tileheight="10"><tile id="4" type="coin"><properties>'
                  '<property name="shiny" type="bool" value="true"/></properties></tile></tileset>',
                  "art [1]/set é.json")
        self.save('<template><tileset firstgid="1" source="../art [1]/set é.json"/><object gid="5" '
                  'name="gold"><properties><property name="worth" type="int" value="1"/>'
                  '<property name="rare" value="no"/></properties></object></template>', "t/c.tx")
        instance = {"id": 1, "template": "..\\t\\c.tx", "x": 0, "y": 10,
                    "properties": properties(worth=5)}
        level = tiled(objects("o", instance),
                      tilesets=[{"firstgid": 1, "tiles": [{"id": 4, "type": "wrong"}]}])
        self.assertEqual(self.read(level, "--blocked", "none", name="maps/a.tmj")["markers"], [
            {"tag": "coin", "name": "gold", "x": 0.5, "y": 0.5, "z": 0,
             "properties": {"worth": 5, "rare": "no", "shiny": True}}])

    def test_points_become_markers_and_areas_zones(self):
        level = self.read(tiled(objects(
            "things", {"x": 5, "y": 5, "width": 0, "height": 0},
            {"class": "coin", "x": 10, "y": 0, "width": 10, "height": 10},
            {"x": 0, "y": 0, "width": 30, "height": 10, "text": {"text": "a label"}},
            {"type": "safe", "name": "hut", "x": 0, "y": 0, "width": 20, "height": 10,
             "properties": properties(forbid="tank")})), "--blocked", "none", "--cell-size", "2")
        self.assertEqual([(each["tag"], each["x"]) for each in level["markers"]],
                         [("things", 1), ("coin", 3)])
        self.assertEqual(level["zones"], [
            {"tag": "safe", "name": "hut", "floor": 0, "points": [[0, 0], [4, 0], [4, 2], [0, 2]],
             "properties": {"forbid": "tank"}}])

    def test_a_marker_off_the_map_is_left_out_with_a_warning(self):
        level = tiled(objects("o", {"name": "lost", "x": -5, "y": 5}))
        self.assertEqual(self.markers(level), [])
        self.assertIn('off the map: "lost"', self.notes(level, "--blocked", "none"))


class Properties(LevelTest):
    def test_nested_properties_read_alike_in_xml_and_json(self):
        expected = {"note": "a & b\nc", "loot": [1, "x"], "stats": {"speed": 1.5, "boss": False}}
        in_xml = tmx("""<objectgroup><object x="1" y="1"><properties>
            <property name="note">a &amp; b\r\nc</property>
            <property name="loot" type="list"><item type="int" value="1"/><item value="x"/>
            </property><property name="stats" type="class" propertytype="Stats"><properties>
            <property name="speed" type="float" value="1.5"/>
            <property name="boss" type="bool" value="false"/></properties></property>
            </properties></object></objectgroup>""")
        in_json = tiled(objects("", {"x": 1, "y": 1, "properties": [
            {"name": "note", "value": "a & b\nc"},
            {"name": "loot", "type": "list", "value": [{"type": "int", "value": 1},
                                                       {"type": "string", "value": "x"}]},
            {"name": "stats", "type": "class", "value": expected["stats"]}]}))
        for level in in_xml, in_json:
            marker, = self.read(level, "--blocked", "none")["markers"]
            self.assertEqual(marker["properties"], expected)

    def test_the_json_of_old_versions_is_told_by_its_shape(self):
        tileset = {"firstgid": 1, "tiles": {"1": {"objectgroup": {"objects": [{}]}}},
                   "tileproperties": {"2": {"solid": "true"}, "1": {"solid": "false"}}}
        level = tiled(tiles("a", [1, 2, 3, 0, 0, 0]),
                      tiles("b", [0, 0, 0, 1, 0, 0], properties={"solid": "true"}),
                      tilesets=[tileset], version=1)
        del level["type"]
        self.assertEqual(self.rows(level, "tile-property:solid"), ["..#", "..."])
        self.assertEqual(self.rows(level, "tile-shapes"), [".#.", "..."])
        self.assertEqual(self.rows(level, "layer-property:solid"), ["...", "#.."])

    def test_the_shapes_of_a_tile_are_not_a_layer(self):
        self.save({"type": "tileset", "tiles": [{"id": 0, "properties": SOLID}]}, "set.tsx")
        level = tmx('<tileset firstgid="1"><tile id="0"><objectgroup name="collision">'
                    '<object name="spike" width="2" height="2"/></objectgroup></tile></tileset>'
                    '<tileset firstgid="9" source="set.tsx"/>'
                    '<layer name="a"><data encoding="csv">0,1,0,9,0,0</data></layer>')
        self.assertEqual(self.markers(level), [])
        self.assertEqual(self.rows(level, "tile-shapes"), [".#.", "..."])
        self.assertEqual(self.rows(level, "tile-property:solid"), ["...", "#.."])


class BadMaps(LevelTest):
    def test_other_grids_are_refused_by_name(self):
        for orientation in "hexagonal", "staggered", "oblique":
            self.assert_refused(tiled(orientation=orientation), f"{orientation} maps are not")

    def test_a_missing_or_wrong_reference_names_both_files(self):
        self.assert_refused(tmx('<tileset firstgid="1" source="gone.tsx"/>'),
                            "level:3: cannot read the tileset", "gone.tsx", "no such file")
        self.assert_refused(tiled(objects("o", {"template": "gone.tx"})), 'layer "o"', "gone.tx")
        self.assert_refused(tiled(tilesets=[{"source": "level"}]), "is not a Tiled tileset")
        self.save("<tileset>\n<tile></tileset>", "bad.tsx")
        self.assert_refused(tiled(tilesets=[{"source": "bad.tsx"}]), "bad.tsx:2: bad XML")

    def test_a_damaged_layer_is_named_even_if_no_selector_wants_it(self):
        for name in COMPRESSORS:
            whole = base64.b64decode(packed(GIDS, name))
            for data, cause in ((base64.b64encode(whole[:-7]).decode(), "truncated"),
                                (packed(GIDS[:5], name), "holds 5 of its 3 x 2 cells"),
                                (packed(GIDS * 9, name), "more than its 3 x 2")):
                with self.subTest(name=name, cause=cause):
                    self.assert_refused(tiled(tiles("a", data, encoding="base64",
                                                    compression=name)), 'layer "a"', cause)
        for layer, cause in (
                (tiles("a", packed(GIDS), encoding="base64", compression="zlib"), "corrupt"),
                (tiles("a", packed(GIDS), encoding="base64", compression="lz4"), '"lz4"'),
                (tiles("a", "AA*A", encoding="base64"), "not base64"),
                (tiles("a", [1, 1, 1, 1, -1, 1]), "cell at 1, 1"),
                (tiles("a", "1,1,4294967296,1,1,1"), "cell at 2, 0"),
                (tiles("a", "1,1,1"), "truncated"), (tiles("a", [1] * 7), "more than")):
            self.assert_refused(tiled(layer), 'layer "a"', cause)

    def test_sizes_past_the_limits_are_refused_before_any_data_is_decoded(self):
        junk = {"data": "*", "encoding": "base64"}
        self.assert_refused(tiled(tiles("a", **junk), width=100000), "100000 x 2", "8192")
        far = [{"x": x, "y": 0, "width": 1, "height": 1, "data": "*"} for x in (0, 10**6)]
        self.assert_refused(tiled(tiles("a", **junk, chunks=far), infinite=True), "1000001 x 1")
        self.assert_refused(tiled(*[tiles("a", **junk)] * 17, width=4096, height=4096),
                            "its layers hold")

    def test_entities_that_could_expand_are_refused(self):
        self.assert_refused('<!DOCTYPE map [<!ENTITY a "b">]><map/>', "DOCTYPE")
