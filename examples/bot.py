"""A bot that takes a shortest path around the fire. The protocol is in docs/bots.md.

firemaze batch --dim 30 --strategies replan --bot "mine=python3 examples/bot.py"
"""

import json
import sys

STEPS = {"R": (1, 0), "D": (0, 1), "L": (-1, 0), "U": (0, -1)}


def shortest_path(start, goal, passable):
    """The moves from start to goal as letters, or "" when there is no way."""
    paths, queue = {start: ""}, [start]
    for x, y in queue:
        if (x, y) == goal:
            return paths[goal]
        for letter, (dx, dy) in STEPS.items():
            cell = (x + dx, y + dy)
            if cell in passable and cell not in paths:
                paths[cell] = paths[x, y] + letter
                queue.append(cell)
    return ""


for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "hello":
        print(json.dumps({"protocol": 1}), flush=True)
    elif message["type"] == "maze":
        goal = tuple(message["goal"])
        rows = enumerate(message["rows"])
        floor = {(x, y) for y, row in rows for x, mark in enumerate(row) if mark in ".SG"}
    elif message["type"] == "trial":
        passable = set(floor)
    elif message["type"] == "turn":
        passable.difference_update(map(tuple, message["fire"]))
        # firemaze follows the whole route, and asks again if fire lands on it.
        moves = shortest_path(tuple(message["position"]), goal, passable)
        print(json.dumps({"id": message["id"], "moves": moves}), flush=True)
