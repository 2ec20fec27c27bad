"""How often a forecast's 80% bands hold what then happens: the table of docs/designers/console.md.

It needs DIRECTOR_SEEDS. DIRECTOR_EXAMPLES chooses the rule sets.
"""
import collections
import math
import os
import re
import statistics
import subprocess
import unittest
from pathlib import Path

from forecasting import ForecastingTest, band_of
from program import DIRECTOR, ROOT

SEEDS = int(os.environ.get("DIRECTOR_SEEDS", 0))
MARGIN = 3 * math.sqrt(0.8 * 0.2 / max(SEEDS, 1))  # three standard errors
FIRST_SEED = int(os.environ.get("DIRECTOR_FIRST_SEED", 1001))
EXAMPLES = os.environ.get("DIRECTOR_EXAMPLES", "coop shooter").split()
SKILLS = 0.1, 0.3, 0.5, 0.7, 0.9
FORECAST, PLAY_ON = ":forecast 60 9\n", ":run 30\n:run 30\n"
ARENA = Path(DIRECTOR).with_name("arena")


def moment_of(seed):
    return 30 + seed * 37 % 240


def intensities(forecast, played, at):
    for after in 30, 60:
        band = re.search(rf"^ +{after} s .* (\d+) to (\d+)$", forecast, re.M)
        real = re.search(rf"^{at + after}\.0 s .* intensity ([\d.]+)", played, re.M)
        yield int(band[1]), round(float(real[1])), int(band[2])


def next_peak(forecast, played, at):
    """A peak that does not come in time is infinitely far off."""
    peaks = map(float, re.findall(r"^\[ *([\d.]+)\] phase peak ", played, re.M))
    low, high = band_of("next peak", forecast) or (math.inf, math.inf)
    yield low, min((round(time - at, 1) for time in peaks if time > at), default=math.inf), high


def share(matches, counts):
    """The mean and its standard error. The outcomes of one match are not independent."""
    shares = [statistics.mean(counts(*outcome) for outcome in match) for match in matches]
    return statistics.mean(shares), statistics.stdev(shares) / len(shares) ** 0.5


def is_held(low, real, high):
    return low <= real <= high


def is_inside(low, real, high):
    return low < real < high


@unittest.skipUnless(SEEDS, "DIRECTOR_SEEDS is not set")
class CoverageTest(ForecastingTest):
    def measure(self, title, try_seed, first_seed=FIRST_SEED):
        """Prints and gives the share that each band held, with its ends and without."""
        bands, shares = collections.defaultdict(dict), {}
        for seed in range(first_seed, first_seed + SEEDS):
            forecast, played = try_seed(seed)
            for outcomes in intensities, next_peak:
                bands[outcomes.__name__][seed] = list(outcomes(forecast, played, moment_of(seed)))
        for name, matches in bands.items():
            held, error = share(matches.values(), is_held)
            inside = share(matches.values(), is_inside)[0]
            extreme = [matches[seed] for seed in matches if SKILLS[seed % 5] in (0.1, 0.9)]
            print(f"{title}, {name}: {held:.0%} ± {196 * error:.0f} held, {inside:.0%} without "
                  f"the ends; {share(extreme, is_held)[0]:.0%} held at skills 0.1 and 0.9")
            shares[name] = held, inside
        return shares

    def judge(self, title, *arguments):
        """An outcome can fall exactly on an end of its band, as an intensity of 0 or 100 does. So a
        true band holds at least 80% with its ends, and at most 80% without them."""
        for name, (held, inside) in self.measure(title, *arguments).items():
            with self.subTest(title=title, band=name):
                self.assertGreater(held, 0.8 - MARGIN)
                self.assertLess(inside, 0.8 + MARGIN)

    def play(self, example, seed, script, *arguments):
        return self.console(ROOT / "examples" / example, script + PLAY_ON, "--seed", seed, "--at",
                            moment_of(seed), "--skill", SKILLS[seed % 5], *arguments).stdout

    def test_simulated_matches(self):
        for example in EXAMPLES:
            self.judge(f"{example} simulated",
                       lambda seed: [self.play(example, seed, FORECAST)] * 2)

    def test_recordings(self):
        def try_seed(seed):
            played = self.play(example, seed, "", "--record", match)
            return self.console(match, FORECAST, "--at", moment_of(seed)).stdout, played

        match = self.folder / "a.rec"
        for example in EXAMPLES:
            self.judge(f"{example} recorded", try_seed)

    def test_attached_games(self):
        """On seeds of its own, since at the same moment a game's forecast is its recording's."""
        def try_seed(seed):
            played = self.play(example, seed, f':save "{save}"\n')
            with self.game(ROOT / "examples" / example) as game:
                game.restore(save)
                return self.console(game, FORECAST).stdout, played

        save = self.folder / "a.save"
        for example in EXAMPLES:
            self.judge(f"{example} attached", try_seed, FIRST_SEED + SEEDS)

    @unittest.skipUnless(ARENA.exists(), "the arena is not built")
    def test_a_game_that_is_not_the_simulator(self):
        """The arena has its own combat and its own bot. Its peaks are harder to foretell."""
        def try_seed(seed):
            subprocess.run([ARENA, "--headless", "--fast", "--seed", str(seed), "--record", match,
                            "--time", str(moment_of(seed) + 61)], check=True, capture_output=True)
            return [self.console(match, FORECAST + PLAY_ON, "--at", moment_of(seed)).stdout] * 2

        match = self.folder / "a.rec"
        shares = self.measure("arena recorded", try_seed)
        self.assertGreater(shares["intensities"][0], 0.8 - MARGIN)


if __name__ == "__main__":
    unittest.main()
