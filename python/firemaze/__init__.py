"""An agent crosses a maze while fire spreads, as a Gymnasium environment.

Importing this registers `firemaze/FireMaze-v0` for `gymnasium.make` and `gymnasium.make_vec`.
"""

import gymnasium

from firemaze._bot import Policy, serve
from firemaze._settings import Settings
from firemaze._single import FireMazeEnv
from firemaze._spaces import Action, Info, Observation, Plane
from firemaze._vector import FireMazeVectorEnv

__all__ = [
    "Action",
    "FireMazeEnv",
    "FireMazeVectorEnv",
    "Info",
    "Observation",
    "Plane",
    "Policy",
    "Settings",
    "serve",
]

gymnasium.register(
    "firemaze/FireMaze-v0",
    entry_point="firemaze:FireMazeEnv",
    vector_entry_point="firemaze:FireMazeVectorEnv",
)
