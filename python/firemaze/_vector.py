"""Many environments that step together."""

import operator
import secrets
from collections.abc import Iterable, Sequence
from numbers import Integral
from typing import Any, Unpack

import numpy as np
from gymnasium.error import ClosedEnvironmentError
from gymnasium.utils import EzPickle
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from firemaze import _native, _settings, _spaces
from firemaze._settings import Settings
from firemaze._single import FireMazeEnv
from firemaze._spaces import Info, Observation


class FireMazeVectorEnv(VectorEnv[Observation, ArrayLike, NDArray[Any]], EzPickle):
    """Gives what `SyncVectorEnv` would, from native threads and without the GIL."""

    metadata = {**FireMazeEnv.metadata, "autoreset_mode": AutoresetMode.NEXT_STEP}  # noqa: RUF012

    def __init__(
        self,
        num_envs: int = 1,
        *,
        threads: int | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        max_episode_steps: int | None = None,
        render_mode: str | None = None,
        **settings: Unpack[Settings],
    ) -> None:
        """`threads` defaults to one a core. `max_episode_steps` is Gymnasium's name for `max_steps`."""
        if max_episode_steps is not None:
            if settings.get("max_steps") is not None:
                raise ValueError("give either `max_steps` or `max_episode_steps`")
            settings["max_steps"] = max_episode_steps
        mode = AutoresetMode(autoreset_mode)
        EzPickle.__init__(
            self,
            num_envs,
            threads=threads,
            autoreset_mode=mode,
            render_mode=render_mode,
            **settings,
        )
        _settings.check_render_mode(render_mode)
        checked = _settings.native_settings(settings)
        self.num_envs = _settings.count_of("num_envs", num_envs)
        self._unless_closed: _native.Vector | None = _native.Vector(
            checked,
            secrets.randbits(64),
            render_mode == "rgb_array",
            self.num_envs,
            None if threads is None else _settings.count_of("threads", threads),
            mode.value,
        )
        self.metadata = {**self.metadata, "autoreset_mode": mode}
        self.render_mode = render_mode
        self.single_action_space = _spaces.action_space()
        self.single_observation_space = _spaces.observation_space(checked)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Observation, Info]:
        """Environment `i` gets `seed + i`, or `seed[i]`. `options["reset_mask"]` picks those to reset."""
        options = options or {}
        _settings.check_options(options, "reset_mask")
        chosen = np.array(options.get("reset_mask", [True] * self.num_envs), dtype=np.bool_)
        observations, masks, ticks = self._native.reset(self._seeds(seed), chosen.tolist())
        if isinstance(seed, Integral):
            super().reset(seed=int(seed))
        return observations, _infos(masks, ticks)

    def step(
        self, actions: ArrayLike
    ) -> tuple[Observation, NDArray[np.float64], NDArray[np.bool_], NDArray[np.bool_], Info]:
        """Plays one tick in each environment."""
        given = np.asarray(actions)
        if given.ndim != 1 or given.dtype.kind not in "iu":
            raise ValueError(
                f"actions must be a list of whole numbers, not {given.dtype} of shape {given.shape}"
            )
        (observations, masks, ticks), results, ended = self._native.step(given.astype(np.int64))
        infos = _infos(masks, ticks)
        if self.metadata["autoreset_mode"] is AutoresetMode.SAME_STEP:
            for place, info, replaced in ended:
                self._add_info(infos, {"final_obs": replaced, "final_info": info}, place)
        elif ended:
            # All at once, since `_add_info` loops in Python for each key.
            places = np.array([place for place, _, _ in ended])
            for key in ("outcome", "code"):
                infos[key] = np.empty(self.num_envs, dtype=object)
                infos[key][places] = [info[key] for _, info, _ in ended]
                infos[f"_{key}"] = results[1] | results[2]
        return observations, *results, infos

    def action_masks(self) -> NDArray[np.bool_]:
        """The present `info["action_mask"]`."""
        return np.array(self._native.masks(), dtype=np.bool_)

    def advise(self, strategy: str) -> NDArray[np.int64]:
        """The action that a built-in strategy would take now in each environment. After an end it waits."""
        return self._native.advise(strategy)

    def render(self) -> tuple[NDArray[np.uint8] | str, ...] | None:
        """Each board, in the mode that was asked for."""
        if self.render_mode is None:
            return None
        return tuple(self._native.texts() if self.render_mode == "ansi" else self._native.pixels())

    def close_extras(self, **_: object) -> None:
        """Ends the threads and frees the simulations."""
        self._unless_closed = None

    @property
    def _native(self) -> _native.Vector:
        if self._unless_closed is None:
            raise ClosedEnvironmentError("the environment has been closed")
        return self._unless_closed

    def _seeds(self, seed: int | Sequence[int | None] | None) -> list[int | None]:
        if seed is None:
            return [None] * self.num_envs
        if isinstance(seed, Iterable):
            return list(seed)
        return [operator.index(seed) + place for place in range(self.num_envs)]


def _infos(masks: NDArray[np.int8], ticks: NDArray[np.int64]) -> Info:
    """Gymnasium pairs each key with one that says which environments have it."""
    everyone = np.ones(len(ticks), dtype=np.bool_)
    return {"action_mask": masks, "_action_mask": everyone, "tick": ticks, "_tick": everyone.copy()}
