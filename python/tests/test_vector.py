import multiprocessing
import sys
import threading
import warnings

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ClosedEnvironmentError, ResetNeeded
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.vector import AutoresetMode
from gymnasium.wrappers.vector import DictInfoToList, RecordEpisodeStatistics
from support import ID

from firemaze import Action, FireMazeVectorEnv


def twins(count, mode=AutoresetMode.NEXT_STEP, threads=None, **settings):
    native = gymnasium.make_vec(ID, count, autoreset_mode=mode, threads=threads, **settings)
    assert isinstance(native, FireMazeVectorEnv)
    return native, gymnasium.make_vec(ID, count, "sync", {"autoreset_mode": mode}, **settings)


@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize(
    ("count", "threads", "settings"),
    [
        (1, None, {"dim": 3}),
        (150, None, {"dim": 5, "traps": 0.1, "max_steps": 9}),
        (20, 1, {"dim": 31, "layout": "ship", "window": 5, "q": 0.8}),
        (3, None, {"dim": 95, "max_steps": 20}),
    ],
)
def test_it_gives_what_gymnasiums_own_vector_environment_gives(mode, count, threads, settings):
    native, sync = twins(count, mode, threads, **settings)
    assert (native.observation_space, native.action_space) == (
        sync.observation_space,
        sync.action_space,
    )
    assert data_equivalence(native.reset(seed=7), sync.reset(seed=7), exact=True)
    native.action_space.seed(1)
    ends = 0
    for _ in range(60):
        actions = native.action_space.sample()
        step = native.step(actions)
        assert data_equivalence(step, sync.step(actions), exact=True)
        ended = step[2] | step[3]
        ends += ended.sum()
        if mode is AutoresetMode.DISABLED and ended.any():
            observations, _ = native.reset(options={"reset_mask": ended})
            assert np.array_equal(observations, sync.reset(options={"reset_mask": ended})[0])
    assert ends >= count


@pytest.mark.parametrize("mode", ["ansi", "rgb_array"])
def test_it_advises_masks_and_renders_as_single_environments_do(mode):
    native, sync = twins(4, AutoresetMode.SAME_STEP, dim=7, render_mode=mode)
    native.reset(seed=[9, 1, 9, 4])
    sync.reset(seed=[9, 1, 9, 4])
    for _ in range(20):
        actions = native.advise("ember")
        assert actions.tolist() == list(sync.call("advise", "ember"))
        assert np.array_equal(native.action_masks(), sync.call("action_masks"))
        native.step(actions)
        sync.step(actions)
    assert data_equivalence(native.render(), sync.render(), exact=True)


def test_gymnasiums_wrappers_count_its_episodes(drawn):
    envs = DictInfoToList(
        RecordEpisodeStatistics(gymnasium.make_vec(ID, 2, map=drawn("S.G#F"), max_episode_steps=3))
    )
    envs.reset()
    infos = [envs.step([Action.RIGHT, Action.WAIT])[4] for _ in range(3)]
    ends = [
        (info["outcome"], info["episode"]["r"], info["episode"]["l"])
        for info in (infos[1][0], infos[2][1])
    ]
    assert ends == [("escaped", 1, 2), ("timeout", 0, 3)]
    assert envs.unwrapped.advise("replan").tolist() == [Action.RIGHT, Action.WAIT]


@pytest.mark.parametrize(
    "actions", [[1, 5], [1, -1], [1], [1, 1, 1], [[1, 1]], [1.0, 1.0], 1, None, [1, 2**63]]
)
def test_a_refused_step_moves_nobody(actions):
    envs = gymnasium.make_vec(ID, 2, q=0)
    envs.reset(seed=0)
    with pytest.raises(ValueError, match="action"):
        envs.step(actions)
    assert envs.step(np.array([4, 0, 4], np.uint8)[::2])[4]["tick"].tolist() == [1, 1]


def test_it_refuses_to_step_out_of_turn():
    envs = gymnasium.make_vec(ID, 2, max_steps=1, autoreset_mode="Disabled")
    with pytest.raises(ResetNeeded):
        envs.step([4, 4])
    envs.reset()
    envs.step([4, 4])
    with pytest.raises(ResetNeeded):
        envs.step([4, 4])
    envs.close()
    with pytest.raises(ClosedEnvironmentError):
        envs.reset()


def test_other_threads_run_while_it_steps():
    envs = gymnasium.make_vec(ID, 64, dim=100, max_steps=1)
    envs.reset()
    may_run = threading.Event()
    ran = []
    other = threading.Thread(target=lambda: may_run.wait() and ran.append(True))
    other.start()
    # With no forced switches, the other thread runs only if a step lets go of the GIL.
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        may_run.set()
        steps = (envs.step([Action.WAIT] * 64) for _ in range(2000))
        assert any(ran for _ in steps)
    finally:
        sys.setswitchinterval(usual)
        other.join()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks safely")
def test_it_goes_on_in_a_forked_process():
    envs = gymnasium.make_vec(ID, 4, dim=100)
    envs.reset()
    child = multiprocessing.get_context("fork").Process(
        target=envs.step, args=([Action.WAIT] * 4,), daemon=True
    )
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)
        child.start()
    child.join(60)
    assert child.exitcode == 0
