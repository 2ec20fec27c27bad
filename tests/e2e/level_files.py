"""What the level tests share: small Tiled and LDtk files, and asking how they were read."""
import base64
import gzip
import json
import struct
import zlib

from program import ProgramTest


def zstd(raw):
    """A zstd frame of one stored block, since Python has no compressor for it."""
    size = len(raw).to_bytes(4, "little")
    return b"\x28\xb5\x2f\xfd\xa0" + size + (len(raw) << 3 | 1).to_bytes(3, "little") + raw


COMPRESSORS = {"": bytes, "zlib": zlib.compress, "gzip": gzip.compress, "zstd": zstd}


def packed(gids, compression=""):
    raw = struct.pack(f"<{len(gids)}I", *gids)
    return base64.b64encode(COMPRESSORS[compression](raw)).decode()


def properties(**values):
    types = {bool: "bool", int: "int", float: "float", str: "string"}
    return [{"name": name, "type": types[type(value)], "value": value}
            for name, value in values.items()]


def tiles(name, data, **fields):
    return {"type": "tilelayer", "name": name, "data": data, **fields}


def objects(name, *members, **fields):
    return {"type": "objectgroup", "name": name, "objects": list(members), **fields}


def group(name, *layers, **fields):
    return {"type": "group", "name": name, "layers": list(layers), **fields}


def points(*pairs):
    return [{"x": x, "y": y} for x, y in pairs]


def tiled(*layers, width=3, height=2, **fields):
    """A map with tiles of 10 pixels."""
    return {"type": "map", "orientation": "orthogonal", "width": width, "height": height,
            "tilewidth": 10, "tileheight": 10, "layers": list(layers), "tilesets": [], **fields}


def tmx(body, attributes='width="3" height="2"'):
    return ('<?xml version="1.0" encoding="UTF-8"?>\n'
            f'<map orientation="orthogonal" {attributes} tilewidth="10" tileheight="10">\n'
            f"{body}\n</map>\n")


class LevelTest(ProgramTest):
    def save(self, content, name="level"):
        if isinstance(content, dict):
            content = json.dumps(content, sort_keys=True, indent=1).replace("/", "\\/")
        return self.write(name, content)

    def read(self, content, *flags, name="level"):
        """The level in Director's own format."""
        path = self.save(content, name)
        return json.loads(self.director("level", path, "--export", *flags).stdout)

    def rows(self, content, *blocked, flags=()):
        selectors = [word for selector in blocked for word in ("--blocked", selector)]
        return self.read(content, *selectors, *flags)["floors"][0]

    def markers(self, content, *flags):
        level = self.read(content, "--blocked", "none", *flags)
        return [(marker["tag"], marker["x"], marker["y"]) for marker in level["markers"]]

    def notes(self, content, *flags):
        return self.director("level", self.save(content), *flags).stderr

    def assert_refused(self, content, *parts, flags=("--blocked", "none"), status=1):
        done = self.director("level", self.save(content), *flags, status=status)
        self.assertEqual(done.stdout, "")
        self.assertTrue(done.stderr.startswith(str(self.folder)), done.stderr)
        for part in parts:
            self.assertIn(part, done.stderr)
