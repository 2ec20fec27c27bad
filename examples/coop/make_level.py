"""Prints a campaign level: a winding chain of rooms from one safe room to another, with dead ends.

level.txt is the output of `python3 make_level.py`. Give a number for another level.
"""

import random
import sys

Place = tuple[int, int]
Grid = list[list[str]]

COLUMNS, ROWS, BLOCK = 8, 5, 12  # blocks across and down, and a block's side in cells
ROOMS = 28  # on the way from the start to the exit
STEPS = ((1, 0), (0, 1), (-1, 0), (0, -1))
# Markers in the middle of a room, by the room's number on the way.
LANDMARKS = {0: "S", 7: "a", 18: "g", 19: "f", ROOMS - 2: "r", ROOMS - 1: "E"}
LEGEND = """
z = zone safe_room forbid=walker,pouncer,spitter,brute,guard,captain
a = alarm
g = post
f = fallback
r = radio
G = gate
m = medkit
b = ammo
cell_size = 2"""


def below(chance: random.Random, limit: int) -> int:
    """Only random() is promised to give the same numbers in every version of Python."""
    return int(chance.random() * limit)


def free_neighbours(block: Place, taken: list[Place]) -> list[Place]:
    around = [(block[0] + x, block[1] + y) for x, y in STEPS]
    return [(x, y) for x, y in around if 0 <= x < COLUMNS and 0 <= y < ROWS and (x, y) not in taken]


def find_way(chance: random.Random) -> list[Place]:
    """A walk that never crosses itself, begun again whenever it is boxed in."""
    way = [(0, 0)]
    while len(way) < ROOMS:
        free = free_neighbours(way[-1], way)
        way = way + [free[below(chance, len(free))]] if free else [(0, 0)]
    return way


def middle(block: Place) -> Place:
    return block[0] * BLOCK + BLOCK // 2, block[1] * BLOCK + BLOCK // 2


def fill(grid: Grid, low: Place, high: Place, cell: str, over: str) -> None:
    for y in range(min(low[1], high[1]), max(low[1], high[1]) + 1):
        for x in range(min(low[0], high[0]), max(low[0], high[0]) + 1):
            if grid[y][x] in over:
                grid[y][x] = cell


def carve_room(grid: Grid, chance: random.Random, block: Place) -> None:
    """A room with a pillar, a bush or a fence in each quarter, and a spot for supplies."""
    x, y = middle(block)
    left, top, right, bottom = (4 + below(chance, 2) for _ in range(4))
    fill(grid, (x - left, y - top), (x + right, y + bottom), ".", "#")
    for across, down in ((-3, -3), (2, -3), (-3, 2), (2, 2)):
        corner = (x + across, y + down)
        fill(grid, corner, (corner[0] + 1, corner[1] + 1), '##"~.'[below(chance, 5)], ".")
    grid[y - 1][x + 1] = "mbb..."[below(chance, 6)]


def join(grid: Grid, chance: random.Random, one: Place, other: Place) -> None:
    """A passage two cells wide, off centre so that nobody sees down a row of rooms."""
    offset = (-4, -1, 3)[below(chance, 3)] if chance.random() < 0.8 else 0
    (x1, y1), (x2, y2) = sorted((middle(one), middle(other)))
    if y1 == y2:
        fill(grid, (x1 + 4, y1 + offset), (x2 - 4, y1 + offset + 1), ".", "#")
    else:
        fill(grid, (x1 + offset, y1 + 4), (x1 + offset + 1, y2 - 4), ".", "#")


def bar_the_way(grid: Grid, block: Place) -> None:
    """Closes each opening of a safe room with a door, and marks it as the gate."""
    x, y = middle(block)
    for along in range(-4, 5):
        for step_x, step_y in STEPS:
            inside_x, inside_y = x + (4 * step_x or along), y + (4 * step_y or along)
            if grid[inside_y + step_y][inside_x + step_x] == ".":
                grid[inside_y + step_y][inside_x + step_x] = "+"
                grid[inside_y + 2 * step_y][inside_x + 2 * step_x] = "G"


def make_level(seed: int) -> str:
    chance = random.Random(seed)
    grid = [["#"] * (COLUMNS * BLOCK + 1) for _ in range(ROWS * BLOCK + 1)]
    way = find_way(chance)
    rooms = list(way)
    passages = list(zip(way, way[1:]))
    for block in way[1:-1]:
        for side in free_neighbours(block, rooms)[:1]:
            rooms.append(side)
            passages.append((block, side))
    for block in rooms:
        x, y = middle(block)
        if block in (way[0], way[-1]):
            fill(grid, (x - 4, y - 4), (x + 4, y + 4), "z", "#")
        else:
            carve_room(grid, chance, block)
    for one, other in passages:
        join(grid, chance, one, other)
    bar_the_way(grid, way[-1])
    for number, mark in LANDMARKS.items():
        x, y = middle(way[number])
        grid[y][x] = mark
    rows = "\n".join("".join(row) for row in grid)
    return f"-- Made by make_level.py, with seed {seed}.\n{rows}\n{LEGEND}"


if __name__ == "__main__":
    print(make_level(int(sys.argv[1]) if len(sys.argv) > 1 else 1))
