import asyncio
import csv
import json
import signal
import subprocess

import pytest

from matchbox.errors import Refusal
from matchbox.settings import load_settings
from tests.cli.test_engine import MATCHBOX, run
from tests.services.club import ANN, BEN, Club

QUICK = ("train", "breakout", "--agent", "Q-learning", "--rules", "classic", "--scratch")


def test_training_leaves_a_model_that_eval_plays_and_a_curve(tmp_path):
    result = json.loads(
        run(*QUICK, "--steps", "40000", "--seed", "1", "--out", "a/m.safetensors", "--json")
    )
    with (tmp_path / "a/m.csv").open() as file:
        curve = list(csv.DictReader(file))
    assert len(curve) == 7 and max(float(row["score"]) for row in curve) == result["best"]["score"]
    assert (tmp_path / "a/m.png").read_bytes().startswith(b"\x89PNG")
    judging = ("eval", "breakout", "qlearning", "--model", "a/m.safetensors", "--json")
    assert json.loads(run(*judging, "--rules", "classic", "--seed", "1"))["mean"] > 2
    with pytest.raises(Refusal, match="under classic rules, not of"):
        run(*judging)


def test_ctrl_c_saves_and_the_same_command_carries_on(tmp_path):
    async def play_a_game():
        club = Club(load_settings().database)
        await club.start()
        await club.win(ANN, BEN)
        await club.core.close()

    asyncio.run(play_a_game())
    command = [*MATCHBOX, "train", "chess", "--agent", "qlearning", "--scratch", "--out", "m"]
    for verb in ("Training", "Resuming"):
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
            first = process.stderr.readline()
            process.send_signal(signal.SIGINT)
            assert "Run the same command" in process.stderr.read()
        assert first.startswith(verb) and "the CPU, with 4 stored transitions" in first
        assert process.returncode == 130 and (tmp_path / "m.checkpoint").exists()


@pytest.mark.parametrize(
    ("args", "reason"),
    [
        (["chess", "--agent", "minimax"], "Only qlearning and dqn learn"),
        (["chess", "--rules", "classic"], "one set of rules"),
        (["breakout", "--minutes", "0"], "above 0"),
        (["breakout", "--minutes", "nan"], "above 0"),
        (["breakout", "--minutes", "1", "--steps", "5"], "either"),
        (["breakout", "--out", "."], "must name the model's file"),
        (["breakout", "--out", "notes.txt/m"], "Cannot write"),
        (["breakout", "--out", "notes.txt"], "would be overwritten"),
    ],
)
def test_a_bad_request_is_refused_before_any_training(tmp_path, args, reason):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(Refusal, match=reason):
        run("train", *args)
    assert (tmp_path / "notes.txt").read_text() == "mine"
