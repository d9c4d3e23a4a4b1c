import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import erratic
import pytest
from support import make, play

BOT = shlex.join([sys.executable, erratic.__file__])
EXAMPLE = Path(__file__).parents[2] / "examples" / "imitate.py"


@pytest.mark.parametrize("layout", ["--p 0.15 --traps 0.04", "--layout ship"])
def test_a_policy_plays_as_a_bot_just_as_in_the_environment(cli, layout):
    settings = f"--dim 5 --mazes 60 --fires 2 --q 0,0.3 --max-steps 14 {layout}"
    rows = cli.trials(f"batch {settings} --strategies replan", "--bot", f"mine={BOT}")
    rows = [row for row in rows if row["strategy"] == "mine"]
    env = make(dim=5, window=erratic.WINDOW)
    for row in rows:
        info = play(env, erratic.policy, options={"code": row["code"]})[-1][4]
        assert info["outcome"] == row["outcome"]
        # A step into the fire is never made, so the batch does not count it.
        assert info["tick"] - int(row["steps"]) in ({0, 1} if row["outcome"] == "burned" else {0})
    assert {row["outcome"] for row in rows} >= {"escaped", "burned", "cut-off", "timeout"}
    assert "thinking at 3" in (cli.folder / "out" / "logs" / "mine.log").read_text(encoding="utf-8")


def test_a_tournament_ranks_a_policy_and_names_a_bad_action(cli, monkeypatch):
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    folder = cli.folder / "class"
    folder.mkdir()
    shutil.copy(erratic.__file__, folder)
    (folder / "seven.py").write_text(
        "import firemaze\nfiremaze.serve(lambda _, info: int(10 * info['q']))"
    )
    rows = cli.trials("tournament class --dim 4 --mazes 2 --fires 1 --q 0.7")
    errors = [row["strategy"] for row in rows if row["outcome"] == "error"]
    assert errors == ["seven", "seven"]
    assert "erratic" in {row["strategy"] for row in rows}
    assert "7 is not an action" in (cli.folder / "out" / "logs" / "seven.log").read_text(
        encoding="utf-8"
    )


def test_the_example_trains_and_plots(tmp_path):
    program = os.environ.get("FIREMAZE", "firemaze")
    arguments = ["--updates", "3", "--mazes", "4", "--out", tmp_path, "--firemaze", program]
    subprocess.run([sys.executable, EXAMPLE, *arguments], check=True)
    figure = (tmp_path / "batch" / "success.svg").read_text(encoding="utf-8")
    assert all(name in figure for name in ("learned", "replan", "ember"))
    assert ",error," not in (tmp_path / "batch" / "trials.csv").read_text(encoding="utf-8")
