"""A policy as a bot for `firemaze batch`, `watch` and `tournament`."""

import contextlib
import json
import sys
from collections.abc import Callable
from typing import SupportsIndex, TypeAlias

from firemaze import _native
from firemaze._spaces import Info, Observation

Policy: TypeAlias = Callable[[Observation, Info], SupportsIndex]

# The protocol's name for each action.
LETTERS = "URDLW"


def serve(policy: Policy, *, window: int | None = None) -> None:
    """Plays `policy` over standard input and output, until the input ends.

    It gets the observation and the `info` that an environment with this `window` would give. `info` also has the
    trial's `q`, and a `seed` for the policy's own randomness. What it prints goes to the bot's log.
    """
    replies = sys.stdout

    def send(reply: dict[str, object]) -> None:
        print(json.dumps(reply), file=replies, flush=True)

    with contextlib.redirect_stdout(sys.stderr):
        for line in sys.stdin:
            message = json.loads(line)
            match message["type"]:
                case "hello":
                    send({"protocol": 1})
                case "maze":
                    observer = _native.Observer(message["rows"], window)
                case "trial":
                    observer.begin(message["q"])
                    of_trial = {"q": message["q"], "seed": message["seed"]}
                case "turn":
                    observation, info = observer.observe(
                        message["tick"], message["position"], message["fire"]
                    )
                    action = observer.resolve(policy(observation, info | of_trial))
                    # With `commit`, a step into the fire burns, as it does in the environment.
                    send({"id": message["id"], "moves": LETTERS[action], "commit": True})
