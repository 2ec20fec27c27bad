"""The description of the API, and each binding, keep up with the sources."""
import re
import subprocess
import sys
import unittest

from program import ROOT

SCALAR_SETTERS = r"set(_fact|_agent_fact)?_(boolean|integer|number|string)"

# What a hand-written layer leaves to the C API or to its generated low level, and why.
LEFT_OUT_OF_CPP = {
    SCALAR_SETTERS + "|set_value": "set and set_fact take a director::value of any type",
}
LEFT_OUT_OF_CSHARP = {
    r"nil|boolean|integer|number|string|list|table|as_\w+|field|item|item_count|pair_\w+|type_of"
    r"|string_length|json_holds_nul|json_to_file": "Value holds its own copy",
    r"set|set_fact|set_fact_by_key|resolve|set_agent_fact": "they pass a union by value",
    r"post_event|set(_agent_fact)?_(boolean|integer|number|string)|level_flow|level_read_memory":
        "a more general call does the same",
    r"level_(island|link|mesh|mesh_link|polygon_at|spot_space|triangle)|library_file"
    r"|load_job_rules|replace_file|observe|observer_init|live_token_path": "they are for tools",
    r"(service|client|call)_\w+|source_init|live_serve|live_service|(eval|set)_begin"
    r"|level_read_as_declared":
        "a game is served through LiveReload",
}


def names_in(pattern, *globs):
    """Comments do not count."""
    texts = [re.sub(r"/\*.*?\*/|//[^\n]*", "", path.read_text("utf-8"), flags=re.S)
             for glob in globs for path in ROOT.glob(glob)]
    return {name for text in texts for name in re.findall(pattern, text)}


def used_in(*globs):
    return names_in(r"\bdirector_(\w+)", *globs)


# Not from the description, so that a function which that has lost is noticed too.
PUBLIC = names_in(r"\nDIRECTOR_API[^;(]*\bdirector_(\w+)\(", "core/include/director/*.h",
                  "bindings/*/include/director/*.h")


class Description(unittest.TestCase):
    def test_nothing_generated_is_stale(self):
        done = subprocess.run([sys.executable, "-B", ROOT / "bindings/api/generate", "--check"],
                              capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stderr)

    def test_each_low_level_has_every_function(self):
        self.assertGreater(len(PUBLIC), 200)
        for file in ("bindings/api/api.json", "bindings/luajit/director/cdef.lua",
                     "bindings/csharp/Runtime/Interop/Native.g.cs"):
            self.assertEqual(PUBLIC - used_in(file), set(), file)

    def check_layer(self, used, left_out):
        excused = {name for name in PUBLIC for names in left_out if re.fullmatch(names, name)}
        self.assertEqual(PUBLIC - used - excused, set(), "wrap these, or say here why not")
        self.assertEqual(used & excused, set(), "these are wrapped, and need no excuse")

    def test_cpp_wraps_every_function(self):
        self.check_layer(used_in("bindings/cpp/include/director/*.hpp"), LEFT_OUT_OF_CPP)

    def test_csharp_wraps_every_function(self):
        by_hand = [str(path.relative_to(ROOT)) for path in ROOT.glob("bindings/csharp/**/*.cs")
                   if not path.name.endswith(".g.cs")]
        self.check_layer(used_in(*by_hand), LEFT_OUT_OF_CSHARP)
