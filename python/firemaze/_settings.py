"""The keywords that both kinds of environment take."""

import os
from collections.abc import Collection, Mapping
from numbers import Integral
from typing import TypedDict

from firemaze import _native

RENDER_MODES = ("rgb_array", "ansi")
RENDER_FPS = 10


class Settings(TypedDict, total=False):
    """The command line's flags of the same names, with their defaults, and `window`."""

    dim: int | None
    p: float | None
    q: float | None
    traps: float | None
    layout: str | None
    ends: str | None
    map: str | os.PathLike[str] | None
    legend: str | None
    from_: tuple[int, int] | None
    to: tuple[int, int] | None
    max_steps: int | None
    window: int | None


def native_settings(settings: Settings) -> _native.Settings:
    """Raises `ValueError` for a value that the command line would refuse."""
    unknown = _first_unknown(settings, Settings.__annotations__)
    if unknown is not None:
        known = ", ".join(Settings.__annotations__)
        raise TypeError(f"`{unknown}` is not a setting; the settings are {known}")
    flags = [
        (name, os.fsdecode(value) if isinstance(value, os.PathLike) else str(value))
        for name, value in settings.items()
        if value is not None and name != "window"
    ]
    return _native.Settings(flags, settings.get("window"))


def check_render_mode(render_mode: str | None) -> None:
    if render_mode is not None and render_mode not in RENDER_MODES:
        raise ValueError(
            f"{render_mode!r} is not a render mode; use one of {', '.join(RENDER_MODES)}"
        )


def check_options(options: Mapping[str, object], known: str) -> None:
    unknown = _first_unknown(options, [known])
    if unknown is not None:
        raise ValueError(f"`{unknown}` is not an option of `reset`; its only option is `{known}`")


def count_of(name: str, value: object) -> int:
    """Checks a number of things."""
    if not isinstance(value, Integral) or not 1 <= int(value) < 2**32:
        raise ValueError(f"`{name}` is {value!r}, but must be a whole number from 1 to {2**32 - 1}")
    return int(value)


def _first_unknown(given: Mapping[str, object], known: Collection[str]) -> str | None:
    return next((name for name in given if name not in known), None)
