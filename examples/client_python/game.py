#!/usr/bin/env python3
"""A very small game, directed over JSON-RPC: walkers close in on a player who stands and shoots."""
import argparse
import math
import time
from dataclasses import dataclass
from pathlib import Path

from director_client import Director, Json

HERE = Path(__file__).resolve().parent
PLAYER = 1
FRAME = 0.1  # seconds
WALKING_SPEED = 3.0  # world units a second
REACH = 1.5
GUN_RANGE = 6.0
FRAMES_PER_SHOT = 12


@dataclass
class Walker:
    x: float
    y: float

    def distance(self) -> float:
        """From the player, who stands at the origin."""
        return math.hypot(self.x, self.y)


class Game:
    def __init__(self) -> None:
        self.walkers: dict[int, Walker] = {}
        self.health = 100.0

    def play_frame(self, number: int) -> Json:
        """Moves the world on, and gives what the director must be told."""
        biting = [id for id, walker in self.walkers.items() if walker.distance() <= REACH]
        for id, walker in self.walkers.items():
            if id not in biting:
                share = 1 - WALKING_SPEED * FRAME / walker.distance()
                walker.x, walker.y = walker.x * share, walker.y * share
        self.health = min(100.0, max(1.0, self.health + 0.2 - 0.5 * len(biting)))
        killed = self.shoot() if number % FRAMES_PER_SHOT == 0 else []
        return {
            "players": [{"id": PLAYER, "x": 0, "y": 0, "facts": {"health": self.health}}],
            "agents": [{"id": id, "x": each.x, "y": each.y} for id, each in self.walkers.items()],
            "killed": [{"id": id, "by": PLAYER} for id in killed],
            "events": [{"name": "damage", "player": PLAYER, "agent": id, "amount": 0.5}
                       for id in biting],
        }

    def shoot(self) -> list[int]:
        nearest = min(self.walkers, key=lambda id: self.walkers[id].distance(), default=None)
        if nearest is None or self.walkers[nearest].distance() > GUN_RANGE:
            return []
        del self.walkers[nearest]
        return [nearest]

    def obey(self, command: Json, now: float) -> None:
        """Carries out one command. Types that it does not know are ignored."""
        if command["type"] == "spawn":
            self.walkers[command["id"]] = Walker(command["x"], command["y"])
        elif command["type"] == "despawn":
            self.walkers.pop(command["id"], None)
        elif command["type"] == "phase":
            print(f"{now:6.1f}  {command['to']}: {len(self.walkers)} walkers, "
                  f"health {self.health:.0f}", flush=True)
        elif command["type"] == "signal":
            print(f"{now:6.1f}  signal {command['name']} {command['data']}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--director", default=str(HERE.parents[1] / "build" / "director"),
                        help="the director program")
    parser.add_argument("--seconds", type=float, default=180, help="how long to play")
    parser.add_argument("--live", action="store_true",
                        help="play in real time, and let `director console` attach")
    options = parser.parse_args()
    game = Game()
    flags = ["--console", "0"] if options.live else []
    with Director(str(HERE / "rules"), *flags, program=options.director) as director:
        for number in range(round(options.seconds / FRAME)):
            result = director.call("tick", dt=FRAME, **game.play_frame(number))
            for command in result["commands"]:
                game.obey(command, result["time"])
            if options.live:
                time.sleep(FRAME)
        print(director.call("why", name="walkers")["text"])


if __name__ == "__main__":
    main()
