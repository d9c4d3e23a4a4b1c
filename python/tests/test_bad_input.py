import gymnasium
import pytest
from gymnasium.error import ResetNeeded
from support import ID, flags, make, play

MAKERS = [gymnasium.make, gymnasium.make_vec]


@pytest.mark.parametrize("maker", MAKERS)
@pytest.mark.parametrize(
    "settings",
    [
        {"dim": 1},
        {"dim": -3},
        {"dim": 10**30},
        {"dim": 2.5},
        {"dim": 2, "layout": "ship"},
        {"p": 1.5},
        {"p": 0.95},
        {"p": 0.2, "layout": "ship"},
        {"q": float("nan")},
        {"q": -0.1},
        {"q": "hot"},
        {"traps": 2},
        {"layout": "boat"},
        {"ends": "middle"},
        {"legend": "wall=1"},
        {"map": "missing.txt"},
        {"map": "."},
        {"map": "sealed.txt"},
        {"map": "ragged.txt"},
        {"map": "sealed.txt", "dim": 5},
    ],
    ids=str,
)
def test_a_bad_setting_has_the_message_of_the_command_line(cli, monkeypatch, maker, settings):
    monkeypatch.chdir(cli.folder)
    (cli.folder / "sealed.txt").write_text("S.#G")
    (cli.folder / "ragged.txt").write_text("S..\n?.\n..G")
    with pytest.raises(ValueError, match=r"\w") as refusal:
        maker(ID, **settings)
    assert f"error: {refusal.value}\n" in cli.run("render --out x.svg", *flags(settings)).stderr


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"window": 4}, "not a window"),
        ({"window": -1}, "not a window"),
        ({"window": 10**9 + 1}, "not a window"),
        ({"max_steps": 0}, "--max-steps"),
        ({"render_mode": "human"}, "not a render mode"),
        ({"num_envs": 0}, "num_envs"),
        ({"num_envs": 10**9}, "MB of memory"),
        ({"num_envs": 10**5, "window": 8191}, "MB of memory"),
        ({"threads": 0}, "threads"),
        ({"autoreset_mode": "sometimes"}, "AutoresetMode"),
        ({"max_steps": 5, "max_episode_steps": 5}, "either"),
    ],
    ids=str,
)
def test_other_bad_settings_are_named(settings, cause):
    with pytest.raises(ValueError, match=cause):
        gymnasium.make_vec(ID, **settings)


@pytest.mark.parametrize("maker", MAKERS)
def test_an_unknown_keyword_is_named(maker):
    with pytest.raises(TypeError, match="`size` is not a setting"):
        maker(ID, size=5)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda env: env.step(5), "5 is not an action"),
        (lambda env: env.step(-1), "-1 is not an action"),
        (lambda env: env.step(2**70), "not an action"),
        (lambda env: env.step(1.0), "1.0 is not an action"),
        (lambda env: env.step("up"), "'up' is not an action"),
        (lambda env: env.reset(seed=-1), "not a seed"),
        (lambda env: env.reset(seed=2**64), "not a seed"),
        (lambda env: env.reset(options={"cod": ""}), "not an option"),
        (lambda env: env.reset(options={"code": "FM2-00"}), "mistyped"),
        (lambda env: env.reset(options={"code": "FM2-0041W00Y0000201BY0"}), "board is 8×8"),
        (lambda env: env.reset(seed=1, options={"code": ""}), "leave out `seed`"),
        (lambda env: env.advise("embr"), "ember"),
        (lambda env: env.advise("exact"), "at most 30 open cells"),
    ],
)
def test_a_refused_call_leaves_the_episode_as_it_was(call, cause):
    env = make(dim=11)
    expected = play(env, lambda *_: env.advise("ember"), seed=3)[-1][4]

    def fail_and_then_advise(*_):
        with pytest.raises(ValueError, match=cause):
            call(env)
        return env.advise("ember")

    info = play(env, fail_and_then_advise, seed=3)[-1][4]
    assert (info["code"], info["tick"]) == (expected["code"], expected["tick"])


@pytest.mark.parametrize("mode", ["ansi", "rgb_array"])
def test_everything_needs_a_reset_first(mode):
    env = make(render_mode=mode)
    for call in (env.render, env.action_masks, lambda: env.step(0), lambda: env.advise("replan")):
        with pytest.raises(ResetNeeded):
            call()
