"""One environment."""

import secrets
from typing import Any, SupportsIndex, Unpack

import gymnasium
import numpy as np
from gymnasium.utils import EzPickle
from numpy.typing import NDArray

from firemaze import _native, _settings, _spaces
from firemaze._settings import Settings
from firemaze._spaces import Info, Observation


class FireMazeEnv(gymnasium.Env[Observation, SupportsIndex], EzPickle):
    """A trial an episode, with a reward of 1 for an escape.

    A copy or a pickle has the same settings, and needs a `reset`.
    """

    metadata = {"render_modes": list(_settings.RENDER_MODES), "render_fps": _settings.RENDER_FPS}  # noqa: RUF012

    def __init__(self, *, render_mode: str | None = None, **settings: Unpack[Settings]) -> None:
        EzPickle.__init__(self, render_mode=render_mode, **settings)
        _settings.check_render_mode(render_mode)
        checked = _settings.native_settings(settings)
        self._native = _native.Single(checked, secrets.randbits(64), render_mode == "rgb_array")
        self.render_mode = render_mode
        self.action_space = _spaces.action_space()
        self.observation_space = _spaces.observation_space(checked)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, Info]:
        """Begins the trial of `--seed`, or that of `options["code"]`, or else the next one."""
        if options:
            _settings.check_options(options, "code")
            if seed is not None:
                raise ValueError("a code holds its own seed, so leave out `seed`")
            return self._native.open(options["code"])
        first = self._native.reset(seed)
        if seed is not None:
            super().reset(seed=int(seed))
        return first

    def step(self, action: SupportsIndex) -> tuple[Observation, float, bool, bool, Info]:
        """Plays one tick."""
        return self._native.step(action)

    def action_masks(self) -> NDArray[np.bool_]:
        """The present `info["action_mask"]`, under the name that sb3-contrib asks for."""
        return np.array(self._native.mask(), dtype=np.bool_)

    def advise(self, strategy: str) -> int:
        """The action that a built-in strategy would take now. With no route left it waits."""
        return self._native.advise(strategy)

    def render(self) -> NDArray[np.uint8] | str | None:
        """The board, in the mode that was asked for."""
        if self.render_mode is None:
            return None
        return self._native.text() if self.render_mode == "ansi" else self._native.pixels()
