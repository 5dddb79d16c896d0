import hashlib
import io
import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from random import Random

import minatar
import numpy as np
import pytest
from PIL import Image

from matchbox.errors import Refusal
from matchbox.games import GAMES, find_game
from matchbox.games.arcade import reel
from matchbox.games.arcade.contest import STOP, Contest, Run
from matchbox.games.base import Outcome
from matchbox.games.dice import Dice
from tests.games.replaying import trace
from tests.support import for_games, solo_games

GOLDEN = json.loads(Path(__file__).with_name("golden_runs.json").read_text())
minatar_games = for_games(lambda game: game.is_contest and not game.extra)


def random_run(game, position, most=60):
    rng, state, moves = Random(position), game.start(position), []
    while state.due and len(moves) < most:
        moves.append(rng.choice(state.legal_moves(0)))
        state = state.play(0, moves[-1])
    return moves


@solo_games
def test_runs_replay_alike_in_a_new_process_with_or_without_snapshots(game):
    positions = [f"{seed} solo" for seed in range(8 if game.extra else 30)] + ["1 classic"]
    runs = [(position, random_run(game, position)) for position in positions]
    code = f"""
import json, sys
sys.path = {sys.path!r}
from matchbox.games import GAMES
from tests.games.replaying import trace
print(json.dumps([trace(GAMES[{game.name!r}], *run, True) for run in json.load(sys.stdin)[::-1]]))
"""
    there = subprocess.check_output([sys.executable, "-c", code], input=json.dumps(runs), text=True)
    assert json.loads(there)[::-1] == [trace(game, *run) for run in runs]


@solo_games
def test_stored_runs_still_play_out_as_they_did(game):
    """If this fails after an upgrade, the rules have changed and stored matches would too."""
    for golden in GOLDEN[game.name]:
        state, history = game.start(golden["start"]), []
        for move in golden["moves"].split():
            state = state.play(0, move)
            history.append((state.runs[0].score, state.runs[0].lives, state.runs[0].steps))
        assert history[-1][0] == golden["score"]
        assert hashlib.sha256(repr(history).encode()).hexdigest()[:16] == golden["history"]


@solo_games
def test_seeds_give_different_starts(game):
    starts = {game.start(str(seed)).machine(0).screen().pixels.tobytes() for seed in range(50)}
    assert len(starts) >= 40


@solo_games
def test_a_strong_run_is_worth_little_on_other_seeds(game):
    def score(seed, moves):
        state = game.start(f"{seed} solo")
        for move in moves:
            state = state.play(0, move) if state.due else state
        return state.runs[0].score

    strong, seeds = GOLDEN[game.name][0], range(100, 112)
    chance = np.mean([score(seed, random_run(game, f"{seed} solo")) for seed in seeds])
    replayed = np.mean([score(seed, strong["moves"].split()) for seed in seeds])
    assert replayed - chance < (strong["score"] - chance) / 3


@minatar_games
def test_classic_rules_are_the_packages_own(game):
    machine = game.start("5 classic").machine(0)
    theirs = minatar.Environment(machine.title.module)
    theirs.env.random = Dice(5, -1)
    theirs.reset()
    rng, total = Random(1), 0
    while not machine.over:
        letter = rng.choice(machine.title.actions)
        theirs.random = theirs.env.random = Dice(5, machine.steps)
        reward, over = theirs.act("wlurdf".index(letter))
        total += reward
        machine.press(f"{letter}1")
        assert (machine.score, machine.over) == (total, over)
        assert (machine.env.state() == theirs.state()).all()


@minatar_games
def test_the_numbers_on_a_still_come_true(game):
    checked = 0
    for seed in range(20):
        machine = game.start(str(seed)).machine(0)
        machine.press("w1")
        *things, _ = machine.title.things(machine.env)
        for thing in (thing for thing in things if thing.sprite != "unseen"):
            for stop in (stop for stop in thing.path if 0 <= stop.x < 10):
                later = machine.copy()
                later.press(f"w{stop.step}")
                if later.lives == machine.lives and (thing.name, stop.y) != ("ball", 9):
                    there = {(t.name, t.x, t.y) for t in later.title.things(later.env)}
                    assert (thing.name, stop.x, stop.y) in there
                    checked += 1
    assert checked >= 10


@solo_games
def test_a_tap_has_a_small_animation_and_a_match_a_replay_of_both_runs(game):
    moves, state = GOLDEN[game.name][0]["moves"].split(), game.start("1")
    film = [state.machine(0).shot()]
    state.perform(0, moves[:1], film)
    tap = reel.animation(state.cabinet, film)
    assert Image.open(io.BytesIO(tap.data)).n_frames > 1 and len(tap.data) < 75_000
    replay = Image.open(io.BytesIO(state.rerun([(0, moves[0]), (1, moves[1])]).data))
    assert replay.is_animated and replay.width > 1.5 * replay.height


@solo_games
def test_the_controller_fits_discord(game):
    menu = game.start(None).menu(0)
    rows = menu.row_lengths or (5, 5, 5, 0)
    assert sum(rows) == len(menu.choices) and len(rows) <= 5 and max(rows) <= 5 and rows[-1] < 5


@pytest.mark.parametrize(
    "text", ["l4 f2 w1", "L4F2W", "left 4, fire 2, wait", "⬅️4 🔥2 ⏸️", " l x4; shoot×2; stay. "]
)
def test_sequences_are_read_as_people_type_them(text):
    assert GAMES["invaders"].start(None).read_moves(0, text) == ("l4", "f2", "w1")


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("l4 jump", "Type taps like"),
        ("4l", "Type taps like"),
        ("", "Type taps like"),
        ("l4 l3", "held for 1, 2, 4, 8"),
        ("u1", "The controls are"),
        ("l1 " * 9, "at most 8"),
        ("l1 " * 9999, "at most 100"),
    ],
)
def test_a_bad_sequence_is_refused_whole(text, why):
    with pytest.raises(Refusal, match=why):
        GAMES["invaders"].start(None).read_moves(0, text)


def test_a_run_has_sixty_taps_and_a_sequence_cannot_overdraw_them():
    state = GAMES["freeway"].replay("1 solo", [(0, "w1")] * 58)
    with pytest.raises(Refusal, match="you have 2 left"):
        state.read_moves(0, "w w w")
    assert state.perform(0, ["w1", "w1"])[0].outcome


def test_a_lost_life_cuts_a_tap_and_its_sequence_short():
    state = GAMES["seaquest"].start("1")
    after, used = state.perform(0, ["d1", "u8", "d1"])  # Surfacing with no diver.
    assert (used, after.runs[0].lives, after.runs[0].steps) == (2, 2, 2)


@pytest.mark.parametrize(
    ("first", "second", "outcome"),
    [
        ((9, 400), (7, 100), Outcome(0, "9 to 7")),
        ((9, 400), (9, 399), Outcome(1, "reaching 9 in fewer steps")),
        ((0, 400), (0, 1), Outcome(None, "neither side scoring")),
        ((9, 400), (9, 400), Outcome(None, "equal scores in equal steps")),
    ],
)
def test_the_higher_score_wins_and_then_fewer_steps(first, second, outcome):
    state = Contest(None, 0, tuple(Run(score, steps=steps) for score, steps in (first, second)))
    assert state.play(0, STOP).outcome is None
    assert state.play(0, STOP).play(1, STOP).outcome == outcome


def test_a_game_whose_extra_is_missing_names_the_install_command(monkeypatch):
    missing = replace(GAMES["atari-pong"], extra=("atari", "not_installed"))
    monkeypatch.setitem(GAMES, "atari-pong", missing)
    with pytest.raises(Refusal, match=r"pip install '\.\[atari\]'"):
        find_game("Atari Pong")
    with pytest.raises(Refusal) as refusal:
        find_game("go")
    assert "atari-pong" not in str(refusal.value)
