"""A bot that keeps its distance from the fire, and shows why. See docs/bots.md.

firemaze watch --strategies replan --bot "mine=python3 examples/explained.py"
"""

import heapq
import json
import sys
from typing import Any

Cell = tuple[int, int]

STEPS = {"R": (1, 0), "D": (0, 1), "L": (-1, 0), "U": (0, -1)}
# Cells within so many moves of the fire cost extra, and up to so many moves more.
REACH = 6
PENALTY = 8.0


def neighbours(cell: Cell, among: set[Cell]) -> list[tuple[str, Cell]]:
    x, y = cell
    beside = [(letter, (x + dx, y + dy)) for letter, (dx, dy) in STEPS.items()]
    return [(letter, other) for letter, other in beside if other in among]


def dangers(fire: set[Cell], passable: set[Cell]) -> dict[Cell, float]:
    """Near 1 beside the fire, and less with each move away from it."""
    danger: dict[Cell, float] = {}
    ring = fire
    for distance in range(REACH):
        ring = {other for cell in ring for _, other in neighbours(cell, passable)}
        ring -= danger.keys()
        danger.update(dict.fromkeys(ring, 1 - distance / REACH))
    return danger


def cheapest_path(start: Cell, goal: Cell, passable: set[Cell], danger: dict[Cell, float]) -> str:
    """The moves from start to goal as letters, or "" when there is no way."""
    fringe = [(0.0, start, "")]
    unexplored = passable | {start}
    while fringe:
        cost, cell, moves = heapq.heappop(fringe)
        if cell == goal:
            return moves
        if cell in unexplored:
            unexplored.remove(cell)
            for letter, other in neighbours(cell, unexplored):
                step = 1 + PENALTY * danger.get(other, 0)
                heapq.heappush(fringe, (cost + step, other, moves + letter))
    return ""


def answer(turn: dict[str, Any], maze: dict[str, Any], fire: set[Cell]) -> dict[str, Any]:
    rows = enumerate(maze["rows"])
    floor = {(x, y) for y, row in rows for x, mark in enumerate(row) if mark in ".SG"}
    passable = floor - fire
    danger = dangers(fire, passable)
    path = cheapest_path(tuple(turn["position"]), tuple(maze["goal"]), passable, danger)
    columns = range(maze["width"])
    return {
        "id": turn["id"],
        # Only a few moves, so that it is soon asked again.
        "moves": path[:3],
        "note": f"{len(path)} moves to go",
        "values": [[danger.get((x, y), 0) for x in columns] for y in range(maze["height"])],
    }


def main() -> None:
    maze: dict[str, Any] = {}
    fire: set[Cell] = set()
    for line in sys.stdin:
        message = json.loads(line)
        if message["type"] == "hello":
            print(json.dumps({"protocol": 1, "wants": ["end"]}), flush=True)
        elif message["type"] == "maze":
            maze = message
        elif message["type"] == "trial":
            fire = set()
        elif message["type"] == "turn":
            fire.update(map(tuple, message["fire"]))
            print(json.dumps(answer(message, maze, fire)), flush=True)
        elif message["type"] == "end" and message["outcome"] != "escaped":
            print(f"lost with {len(fire)} cells alight", file=sys.stderr)


if __name__ == "__main__":
    main()
