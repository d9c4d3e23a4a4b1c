"""What an agent sees and does."""

from enum import IntEnum
from typing import Any, TypeAlias, cast

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from firemaze import _native

Observation: TypeAlias = NDArray[np.uint8]
Info: TypeAlias = dict[str, Any]


class Action(IntEnum):
    """The five actions. A step into a wall or off the board is a wait."""

    UP = 0
    RIGHT = 1
    DOWN = 2
    LEFT = 3
    WAIT = 4


class Plane(IntEnum):
    """The first axis of an observation. Rows and columns follow."""

    WALL = 0
    TRAP = 1
    FIRE = 2
    AGENT = 3
    GOAL = 4


def action_space() -> spaces.Discrete[np.int64]:
    return spaces.Discrete(len(Action))


def observation_space(settings: _native.Settings) -> spaces.Space[Observation]:
    return cast("spaces.Space[Observation]", spaces.Box(0, 1, settings.shape, np.uint8))
