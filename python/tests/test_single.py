import copy
import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env
from support import ID, flags, make, play

from firemaze import Action, Plane

SETTINGS = [
    {},
    {"dim": 11, "p": 0.2, "q": 0.15, "traps": 0.05},
    {"dim": 13, "layout": "ship"},
    {"dim": 70, "ends": "random", "q": 0.1, "max_steps": 40},
]
TEACHERS = ["plan-once", "replan", "buffer", "ember", "flare:128", "backtrack", "explore"]


@pytest.mark.parametrize("window", [None, 5])
@pytest.mark.parametrize("settings", SETTINGS)
def test_it_passes_the_checker_with_no_warning(settings, window):
    check_env(make(window=window, **settings))


def test_a_map_passes_the_checker_and_shows_as_drawn(drawn):
    env = make(map=drawn("S.#./^.FG/...."), q=0, render_mode="ansi")
    check_env(env)
    observation, info = env.reset()
    cells = {plane: np.argwhere(observation[plane]).tolist() for plane in Plane}
    assert cells == {
        Plane.WALL: [[0, 2]],
        Plane.TRAP: [[1, 0]],
        Plane.FIRE: [[1, 2]],
        Plane.AGENT: [[0, 0]],
        Plane.GOAL: [[1, 3]],
    }
    assert info["action_mask"].tolist() == [0, 1, 0, 0, 1]
    env.step(Action.RIGHT)
    assert env.render() == "SA#.\n^.FG\n....\n"
    env.step(Action.DOWN)
    assert env.action_masks().tolist() == [True, False, True, False, True]


def test_a_matrix_takes_a_legend(drawn):
    env = make(
        map=drawn("2,0,3/1,1,1/4,0,0"),
        legend="wall=1,floor=0,start=2,goal=3,fire=4",
        render_mode="ansi",
    )
    env.reset()
    assert env.render() == "A.G\n###\nF..\n"


def test_a_map_takes_other_ends(drawn):
    env = make(map=drawn("S..G#F"), from_=(2, 0), to=(0, 0), render_mode="ansi")
    env.reset()
    assert env.render() == "G.A.#F\n"


@pytest.mark.parametrize(
    ("rows", "q", "moves", "outcome"),
    [
        ("S.G#F", 1, "RR", "escaped"),
        ("S.GF", 1, "R", "cut-off"),
        ("FS.G", 1, "W", "burned"),
        ("FS.G", 0, "L", "burned"),
        ("^S.G#F", 0, "L", "trapped"),
        ("#S.G#F", 0, "LUDRR", "escaped"),
        ("S.G#F", 0, "WULWWW", "timeout"),
    ],
)
def test_each_outcome_ends_the_episode_as_it_should(drawn, rows, q, moves, outcome):
    env = make(map=drawn(rows), q=q, max_steps=6)
    *before, last = play(env, lambda _, info: "URDLW".index(moves[info["tick"]]))
    assert [step[1:4] for step in before] == [(0, False, False)] * (len(moves) - 1)
    assert last[1:4] == (outcome == "escaped", outcome != "timeout", outcome == "timeout")
    assert last[4]["outcome"] == outcome
    with pytest.raises(ResetNeeded):
        env.step(Action.WAIT)


@pytest.mark.parametrize("window", [3, 7, 41])
@pytest.mark.parametrize("settings", SETTINGS[1:])
def test_a_window_is_a_cut_from_the_whole_board(settings, window):
    reach = window // 2
    whole, near = make(**settings), make(window=window, **settings)
    for seed in range(10):
        boards = play(whole, lambda *_: whole.advise("backtrack"), seed=seed)
        windows = play(near, lambda *_: near.advise("backtrack"), seed=seed)
        for (board, *_), (seen, *_) in zip(boards, windows, strict=True):
            (agent,) = np.argwhere(board[Plane.AGENT])
            (goal,) = np.argwhere(board[Plane.GOAL])
            padded = np.stack(
                [
                    np.pad(board[plane], reach, constant_values=plane == Plane.WALL)
                    for plane in Plane
                ]
            )
            cut = padded[:, agent[0] :, agent[1] :][:, :window, :window]
            cut[Plane.GOAL][tuple(np.clip(goal - agent + reach, 0, window - 1))] = 1
            assert np.array_equal(seen, cut)


@pytest.mark.parametrize("seed", [0, 5, 2**64 - 1])
@pytest.mark.parametrize("settings", SETTINGS)
def test_a_seed_gives_the_trial_of_the_command_line(cli, settings, seed):
    one_trial = f"batch --mazes 1 --fires 1 --seed {seed} --strategies replan"
    (row,) = cli.trials(one_trial, *flags({"dim": 31, "q": 0.3, **settings}))
    env = make(**settings)
    assert play(env, lambda *_: env.advise("replan"), seed=seed)[-1][4]["code"] == row["code"]


@pytest.mark.parametrize("settings", SETTINGS[1:3])
def test_a_teacher_that_is_obeyed_repeats_its_rows(cli, settings):
    rows = cli.trials(
        f"batch --mazes 30 --fires 2 --strategies {','.join(TEACHERS)}",
        *flags({"q": 0.3, **settings}),
    )
    env = make(dim=settings["dim"])
    for row in rows:
        steps = play(
            env, lambda *_, name=row["strategy"]: env.advise(name), options={"code": row["code"]}
        )
        info = steps[-1][4]
        assert info["code"] == row["code"]
        assert (info["outcome"] == "escaped") == (row["outcome"] == "escaped")
        assert info["outcome"] != "escaped" or info["tick"] == int(row["steps"])
    assert 0.2 < np.mean([row["outcome"] == "escaped" for row in rows]) < 0.9


def test_the_code_of_a_later_episode_opens_its_trial_in_the_command_line(cli, drawn):
    walls = np.random.default_rng(1).choice(list("....#"), (90, 90))
    walls[:2], walls[:, -2:] = ".", "."
    env = make(map=drawn("/".join(map("".join, walls))), q=0.05)
    env.reset(seed=1)
    info = play(env, lambda *_: env.advise("replan"))[-1][4]
    done = cli.run(f"render --code {info['code']} --strategies replan --out race.svg")
    assert done.returncode == 0, done.stderr
    picture = (cli.folder / "race.svg").read_text(encoding="utf-8")
    assert f"escaped in {info['tick']}" in picture


def test_only_the_last_info_has_the_code_and_that_does_not_lead_to_the_next_episode():
    env, spy = make(dim=11), make(dim=11)
    assert env.reset(seed=1)[1].keys() == {"action_mask", "tick"}
    *before, last = play(env, lambda *_: env.advise("replan"))
    assert all(step[4].keys() == {"action_mask", "tick"} for step in before)
    assert last[4].keys() == {"action_mask", "tick", "outcome", "code"}

    spy.reset(options={"code": last[4]["code"]})
    assert not np.array_equal(spy.reset()[0], env.reset()[0])
    with pytest.raises(ValueError, match="fire's future"):
        env.advise("oracle")


def test_one_seed_decides_a_run_and_without_one_runs_differ():
    def codes(seed):
        env = make(dim=5)
        env.reset(seed=seed)
        return [play(env, lambda *_: Action.WAIT)[-1][4]["code"] for _ in range(20)]

    assert codes(3) == codes(np.int64(3))
    assert len({*codes(3), *codes(4), *codes(None), *codes(None)}) == 80


def test_a_picture_shows_the_walls_the_fire_and_the_agent_where_they_are(drawn):
    env = make(map=drawn("S..G/#..F"), q=0, render_mode="rgb_array")
    env.reset()
    env.step(Action.RIGHT)
    picture = env.render()
    assert picture.shape == (272, 528, 3)
    middles = picture[72::128, 72::128].astype(int)
    red, green, blue = np.moveaxis(middles, 2, 0)
    assert np.argwhere(middles.max(axis=2) < 80).tolist() == [[1, 0]]
    assert np.argwhere(red > green + 100).tolist() == [[1, 3]]
    assert [0, 1] in np.argwhere(blue > red + 100).tolist()


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_has_the_settings_and_not_the_fire(duplicate):
    env = gymnasium.make(ID, dim=9, window=5)
    first, _ = env.reset(seed=2)
    other = duplicate(env)
    with pytest.raises(ResetNeeded):
        other.step(Action.WAIT)
    assert np.array_equal(other.reset(seed=2)[0], first)
