"""Trains a small network to imitate `ember`, and plots it beside `replan` and `ember`.

pip install ./python torch
python examples/imitate.py

The plot is made by the `firemaze` command. See docs/python.md.
"""

import argparse
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import gymnasium
import numpy as np
import torch
from torch import Tensor, nn

import firemaze
from firemaze import Action, Info, Observation, Plane

DIM = 11
TRAINING_Q = 0.3
ENVS = 128
LEARNING_RATE = 3e-3
# In the other steps the network moves, so that it also learns to mend its own mistakes (DAgger).
TEACHERS_SHARE = 0.5
TRAINING_SEED = 1
# No environment is given this seed, so the plot is of mazes that training never drew.
JUDGING_SEED = 2_000_000
CHANNELS = 16
# Each layer lets the agent see one cell farther.
LAYERS = 8


class Network(nn.Module):
    """Convolutions over the board, read at the agent's cell."""

    def __init__(self) -> None:
        super().__init__()
        self.first = nn.Conv2d(len(Plane), CHANNELS, 3, padding=1)
        self.layers = nn.ModuleList(
            nn.Conv2d(CHANNELS, CHANNELS, 3, padding=1) for _ in range(LAYERS)
        )
        self.head = nn.Sequential(nn.Linear(CHANNELS, 64), nn.ReLU(), nn.Linear(64, len(Action)))

    def forward(self, observations: Observation, masks: np.ndarray) -> Tensor:
        """A score for each action, in each of the observations."""
        planes = torch.from_numpy(observations).to(torch.float32, memory_format=torch.channels_last)
        features = self.first(planes)
        for layer in self.layers:
            features = features + layer(features.relu())
        at_agent = (features * planes[:, [Plane.AGENT]]).sum(dim=(2, 3))
        scores: Tensor = self.head(at_agent)
        return scores.masked_fill(torch.from_numpy(masks == 0), -1e9)


def train(updates: int) -> Network:
    torch.manual_seed(TRAINING_SEED)
    random = np.random.default_rng(TRAINING_SEED)
    network = Network()
    optimiser = torch.optim.Adam(network.parameters(), LEARNING_RATE)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1.0, 0.0, updates)
    envs = gymnasium.make_vec("firemaze/FireMaze-v0", ENVS, dim=DIM, q=TRAINING_Q)
    assert isinstance(envs, firemaze.FireMazeVectorEnv)

    observations, infos = envs.reset(seed=TRAINING_SEED)
    for update in range(1, updates + 1):
        advice = envs.advise("ember")
        scores = network(observations, infos["action_mask"])
        # `ember` waits only when all is lost, and there is nothing to learn from that.
        loss = nn.functional.cross_entropy(
            scores, torch.from_numpy(advice), ignore_index=Action.WAIT
        )
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        optimiser.step()
        schedule.step()

        obeys = random.random(ENVS) < TEACHERS_SHARE
        actions = np.where(obeys, advice, scores.argmax(dim=1).numpy())
        observations, _, _, _, infos = envs.step(actions)
        if update % 500 == 0:
            print(f"update {update} of {updates}: loss {loss.item():.3f}", file=sys.stderr)
    return network


def play(weights: Path) -> None:
    """Makes this program a bot."""
    # firemaze runs one of these on each core.
    torch.set_num_threads(1)
    network = Network()
    network.load_state_dict(torch.load(weights))

    @torch.no_grad()
    def policy(observation: Observation, info: Info) -> int:
        return int(network(observation[np.newaxis], info["action_mask"][np.newaxis]).argmax())

    firemaze.serve(policy)


def judge(program: str, weights: Path, mazes: int, out: Path) -> None:
    bot = shlex.join([sys.executable, __file__, "--play", str(weights)])
    trials = f"--dim {DIM} --q 0:0.6:0.1 --mazes {mazes} --fires 1 --seed {JUDGING_SEED}"
    # Importing PyTorch can take longer than a bot usually has.
    racers = ["--strategies", "replan,ember", "--bot", f"learned={bot}", "--bot-timeout", "120"]
    subprocess.run(
        [program, "batch", *trials.split(), *racers, "--fresh", "--out", out], check=True
    )


def main() -> None:
    parser = argparse.ArgumentParser(description="Trains a network to imitate ember, and plots it.")
    parser.add_argument("--updates", type=int, default=6000, help="steps of training")
    parser.add_argument("--mazes", type=int, default=1000, help="mazes to judge it on")
    parser.add_argument("--out", type=Path, default=Path("results/imitate"))
    parser.add_argument("--firemaze", default="firemaze", help="the command that judges it")
    parser.add_argument("--play", type=Path, metavar="WEIGHTS", help="run as a bot instead")
    arguments = parser.parse_args()
    if arguments.play:
        play(arguments.play)
        return

    program = shutil.which(arguments.firemaze)
    if program is None:
        parser.error(
            f"`{arguments.firemaze}` is not on the path; run `cargo install --locked --path .`"
        )
    arguments.out.mkdir(parents=True, exist_ok=True)
    weights = arguments.out / "weights.pt"
    torch.save(train(arguments.updates).state_dict(), weights)
    judge(program, weights, arguments.mazes, arguments.out / "batch")


if __name__ == "__main__":
    main()
