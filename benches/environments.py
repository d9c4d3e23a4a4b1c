"""Steps a second of the Gymnasium environment, beside Minigrid and EnvPool on LavaCrossingS11N5.

pip install ./python minigrid envpool
python benches/environments.py
"""

import os
import statistics
import time
from collections.abc import Callable
from typing import Any, NamedTuple

import envpool
import gymnasium
import minigrid  # noqa: F401
import numpy as np

import firemaze

OURS = "firemaze/FireMaze-v0"
THEIRS = "MiniGrid-LavaCrossingS11N5-v0"
ENVS = 256
ROUNDS = 9
SECONDS_A_ROUND = 1.0
STEPS_BETWEEN_CLOCKS = 200

Play = Callable[[], int]
"""Takes some steps with random actions, and says how many."""


class Row(NamedTuple):
    work: str
    ours: Play
    peer: str
    theirs: Play


def one(name: str, **settings: Any) -> Play:
    env = gymnasium.make(name, **settings)
    env.reset(seed=1)
    random = np.random.default_rng(1)
    assert isinstance(env.action_space, gymnasium.spaces.Discrete)
    choices = env.action_space.n

    def play() -> int:
        for action in random.integers(choices, size=STEPS_BETWEEN_CLOCKS).tolist():
            _, _, terminated, truncated, _ = env.step(action)
            if terminated or truncated:
                env.reset()
        return STEPS_BETWEEN_CLOCKS

    return play


def many(envs: Any, choices: int) -> Play:
    envs.reset()
    random = np.random.default_rng(1)

    def play() -> int:
        for actions in random.integers(choices, size=(STEPS_BETWEEN_CLOCKS, ENVS), dtype=np.int32):
            envs.step(actions)
        return STEPS_BETWEEN_CLOCKS * ENVS

    return play


def our_vector(threads: int, **settings: Any) -> Play:
    return many(
        gymnasium.make_vec(OURS, ENVS, dim=11, threads=threads, **settings), len(firemaze.Action)
    )


def their_vector(threads: int) -> Play:
    envs = envpool.make_gymnasium(THEIRS, num_envs=ENVS, num_threads=threads)
    return many(envs, envs.action_space.n)


def rate(play: Play) -> float:
    steps = 0
    started = time.perf_counter()
    while (seconds := time.perf_counter() - started) < SECONDS_A_ROUND:
        steps += play()
    return steps / seconds


def main() -> None:
    cores = os.cpu_count() or 1
    rows = [
        Row("One", one(OURS, dim=11), "Minigrid", one(THEIRS)),
        Row("One, `window=7`", one(OURS, dim=11, window=7), "Minigrid", one(THEIRS)),
        Row(f"{ENVS} on one thread", our_vector(1), "EnvPool", their_vector(1)),
        Row(
            f"{ENVS} on one thread, `window=7`", our_vector(1, window=7), "EnvPool", their_vector(1)
        ),
        Row(f"{ENVS} on {cores} threads", our_vector(cores), "EnvPool", their_vector(cores)),
    ]
    print("| Environments | Steps a second | Peer | Its steps | Ratio | Range |")
    print("|---|--:|---|--:|--:|--:|")
    for row in rows:
        # They take turns, so that a change in the machine's speed falls on both.
        rounds = [(rate(row.ours), rate(row.theirs)) for _ in range(ROUNDS)]
        ours, theirs = (statistics.median(rates) for rates in zip(*rounds, strict=True))
        ratios = [our / their for our, their in rounds]
        print(
            f"| {row.work} | {ours:,.0f} | {row.peer} | {theirs:,.0f} "
            f"| {statistics.median(ratios):.1f}× | {min(ratios):.1f} to {max(ratios):.1f} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
