"""Dependencies run one way, toward the core, as docs/architecture.md lays out."""
import re
import subprocess
import unittest
from pathlib import PurePosixPath

from program import ROOT

C_API = "bindings/c/include/director"
LEVELS_API = "bindings/levels/include/director"
SERVICE_API = "bindings/service/include/director"
LIVE_API = "bindings/live/include/director"
TOOLS = "bindings/tools/"
COMMANDS = TOOLS + "cli/commands"

# Each row is a folder and what it may include: folders of earlier rows, with all the folders that
# those may include in turn, and the <headers> of libraries, which are not passed on. Folders that
# share a row are one part, and include each other freely.
LAYERS = {
    "core/include/director": [],
    "core/base": ["core/include/director"],
    "core/state": ["core/base"],
    "core/space": ["core/base", "<intrin.h>"],
    "core/space/grid": ["core/space"],
    "core/space/mesh": ["core/space"],
    "core/space/spots": ["core/space"],
    "core/placement": ["core/space"],
    "core/match/parts": ["core/placement"],
    "core/spawn": ["core/match/parts"],
    "core/rules": ["core/spawn"],
    "core/match": ["core/rules", "core/space/grid", "core/space/mesh", "core/space/spots"],
    "core/explain": ["core/match"],
    "core/state/recording": ["core/match", "core/state"],

    C_API: ["core/include/director"],
    "bindings/platform": ["core/base"],
    "bindings/lua/sandbox": ["bindings/platform", "<xmmintrin.h>",
                             "<lua.h>", "<lauxlib.h>", "<lualib.h>"],
    ("bindings/lua", "bindings/lua/api"): ["bindings/lua/sandbox", "core/explain", C_API],
    "bindings/c": ["bindings/lua", "core/state/recording"],

    # From here on, nothing leads to any of the core but core/base and the public headers.
    LEVELS_API: [C_API],
    "bindings/levels/json": [LEVELS_API, "core/base", "<cJSON.h>"],
    ("bindings/levels", "bindings/levels/map", "bindings/levels/ldtk", "bindings/levels/tiled",
     "bindings/levels/mesh"): [
        "bindings/levels/json", "bindings/platform", "<expat.h>", "<zlib.h>", "<zstd.h>",
        "<zstd_errors.h>", "<Recast.h>", "<tiny_gltf.h>", "<tiny_obj_loader.h>"],
    SERVICE_API: [LEVELS_API],
    "bindings/service": [SERVICE_API, "bindings/levels"],
    LIVE_API: [SERVICE_API],
    "bindings/cpp/include/director": [LIVE_API, "<DetourNavMesh.h>"],
    "bindings/live": [LIVE_API, "bindings/platform", "<uv.h>"],

    TOOLS + "sim": [C_API, "core/base"],
    TOOLS + "cli/output": ["bindings/service"],
    TOOLS + "cli/arguments": [TOOLS + "cli/output"],
    TOOLS + "session": [TOOLS + "cli/arguments", TOOLS + "sim", LIVE_API, "<uv.h>"],
    TOOLS + "lab": [TOOLS + "session", "<uv.h>"],
    TOOLS + "lab/page": [TOOLS + "lab"],
    TOOLS + "console": [TOOLS + "lab", "<histedit.h>"],
    # Test files run in a sandbox of their own, and reach a match only through the public API.
    TOOLS + "test_runner": [TOOLS + "session", "bindings/lua/sandbox"],
    TOOLS + "inspector": [TOOLS + "console", "<civetweb.h>", "<uv.h>"],
    COMMANDS + "/level": [TOOLS + "session"],
    COMMANDS + "/replay": [TOOLS + "cli/arguments"],
    COMMANDS + "/sim": [TOOLS + "session"],
    COMMANDS: [COMMANDS + "/level", COMMANDS + "/replay", COMMANDS + "/sim", TOOLS + "console",
               TOOLS + "lab/page", TOOLS + "test_runner", TOOLS + "inspector"],
    TOOLS + "cli": [COMMANDS],
}

STANDARD = {f"{name}.h" for name in """assert ctype errno fenv float inttypes limits locale math
    stdarg stdatomic stdbool stddef stdint stdio stdlib string""".split()}
# What director::director may include only in bindings/platform, and other bindings anywhere.
SYSTEM = {f"{name}.h" for name in """dirent fcntl io malloc pthread signal strings sys/inotify
    sys/ioctl sys/stat time unistd wchar windows xlocale""".split()}


def sources_of(folder):
    endings = (".c", ".h", ".cpp", ".hpp")
    found = [path for path in (ROOT / folder).rglob("*") if path.suffix in endings]
    assert found, folder
    return found


def includes_of(path):
    """Each header as written: "core/base/codec.h" without its quotes, <uv.h> with its brackets."""
    found = re.findall(r'^\s*#\s*include\s*("[^"]*"|<[^>]*>)', path.read_text("utf-8"), re.M)
    return [header.strip('"') for header in found]


def folder_of(file):
    return str(PurePosixPath(file).parent)


def allowances(layers):
    """What each folder may include. A KeyError names a folder that is used above its own row."""
    allowed = {}
    for key, uses in layers.items():
        folders = (key,) if isinstance(key, str) else key
        below = {each for use in uses if use[0] != "<" for each in allowed[use] if each[0] != "<"}
        allowed.update(dict.fromkeys(folders, {*folders, *uses, *below}))
    return allowed


ALLOWED = allowances(LAYERS)
SOURCES = {path.relative_to(ROOT).as_posix(): path
           for path in sources_of("core") + sources_of("bindings")}
PUBLIC = {f"<{file.split('/include/')[1]}>": file for file in SOURCES if "/include/" in file}


def may_include(file, header):
    allowed = ALLOWED.get(folder_of(file), ())
    header = PUBLIC.get(header, header)
    if header[0] != "<":
        return folder_of(header) in allowed
    name = header[1:-1]
    of_cpp = file.endswith((".cpp", ".hpp")) and "." not in name
    of_system = not file.startswith(("core/", "bindings/lua/", "bindings/c/")) and name in SYSTEM
    return header in allowed or name in STANDARD or of_system or of_cpp


class Layering(unittest.TestCase):
    def test_every_folder_has_a_row_and_every_row_a_folder(self):
        self.assertEqual({folder_of(file) for file in SOURCES} - set(ALLOWED), set())
        self.assertEqual([folder for folder in ALLOWED if not (ROOT / folder).is_dir()], [])

    def test_every_include_follows_the_table(self):
        broken = {(file, header) for file, path in SOURCES.items()
                  for header in includes_of(path) if not may_include(file, header)}
        self.assertEqual(broken, set())

    def test_the_table_keeps_the_inside_of_the_library_from_what_is_above_it(self):
        inside = {"bindings/c", "bindings/lua"} | {
            folder for folder in ALLOWED if folder.startswith("core/")}
        inside -= {"core/base", "core/include/director"}
        for folder in set(ALLOWED) - inside - {"bindings/lua/api"}:
            self.assertEqual(ALLOWED[folder] & inside, set(), folder)

    def test_a_wrong_include_is_noticed(self):
        for file, header in [("core/base/a.c", "core/state/visitor.h"),
                             ("core/placement/a.c", "core/space/grid/level.h"),
                             ("core/match/a.c", "<director/director.h>"),
                             ("core/match/a.c", "<time.h>"),
                             ("core/match/a.c", "../explain/explain.h"),
                             ("bindings/service/a.c", "<cJSON.h>"),
                             ("bindings/tools/lab/a.c", "bindings/tools/console/views.h"),
                             ("bindings/new/a.c", "core/base/buffer.h")]:
            self.assertFalse(may_include(file, header), (file, header))

    def test_the_core_has_no_files_clocks_or_printing(self):
        for path in sources_of("core"):
            text = path.read_text()
            calls = re.findall(r"\b(fopen|f?printf|f?puts|time|clock|exit|rand)\(", text)
            self.assertEqual(calls, [], path)

    def test_the_examples_use_only_public_headers(self):
        for path in sources_of("examples"):
            for header in includes_of(path):
                self.assertFalse(header.startswith(("core/", "bindings/")), path)

    def test_the_top_level_is_fixed(self):
        listing = subprocess.run(["git", "ls-files"], cwd=ROOT, capture_output=True, text=True)
        if listing.returncode or not listing.stdout:
            self.skipTest("not a git checkout")
        top = {line.split("/")[0] for line in listing.stdout.splitlines() if line[0] != "."}
        self.assertEqual(top, {"core", "lua", "bindings", "examples", "tests", "docs",
                               "CMakeLists.txt", "README.md"})
