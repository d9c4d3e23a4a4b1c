import gymnasium

import firemaze  # noqa: F401

ID = "firemaze/FireMaze-v0"


def make(**settings):
    return gymnasium.make(ID, **settings).unwrapped


def flags(settings):
    return [f"--{name.replace('_', '-')}={value}" for name, value in settings.items()]


def play(env, policy, **reset):
    """Each result of `step` in one episode."""
    observation, info = env.reset(**reset)
    steps = []
    while "outcome" not in info:
        steps.append(env.step(policy(observation, info)))
        observation, *_, info = steps[-1]
    return steps
