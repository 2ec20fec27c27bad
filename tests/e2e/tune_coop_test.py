"""director tune on a real game: a copy of the co-op example with its params spoilt."""
import re
import shutil
import unittest

from program import ROOT, ProgramTest


class TuneCoopTest(ProgramTest):
    def edit(self, path, pattern, replacement):
        text, count = re.subn(pattern, replacement, path.read_text("utf-8"))
        self.assertEqual(count, 1, pattern)
        path.write_text(text, "utf-8")

    def test_brings_a_mistuned_copy_into_its_targets_on_unseen_seeds(self):
        rules = shutil.copytree(ROOT / "examples" / "coop", self.folder / "coop")
        self.edit(rules / "pacing.lua", r"relax_time = \{ \d+", "relax_time = { 12")
        self.edit(rules / "pacing.lua", r"mob_interval = \{ \d+", "mob_interval = { 30")
        # Two params and few matches keep it quick.
        self.edit(rules / "targets.lua", r"director.targets \{",
                  'director.targets { params = { "relax_time", "mob_interval" },')
        self.assertFalse(self.director_json("tune", rules, "--check", "--matches", 1,
                                            status=1)["met"])
        tuned = self.director_json("tune", rules, "--matches", 2)
        self.assertGreater(tuned["params"]["relax_time"], 12)
        last_searched = int(tuned["search_seeds"].split("..")[1])
        self.assertGreater(int(tuned["check_seeds"].split("..")[0]), last_searched)
        self.assertLessEqual({"peak_gap", "share.relax"},
                             {result["measure"] for result in tuned["results"]})
        for result in tuned["results"]:
            self.assertTrue(result.get("min", 0) <= result["mean"] <= result["max"], result)


if __name__ == "__main__":
    unittest.main()
