"""Whatever is typed, each reader gives a result or a refusal."""

import contextlib
from random import Random

from matchbox.errors import Refusal
from matchbox.services.clocks import TimeControl
from tests.support import every_game

SCRAPS = [*"abefghlrxOoQKNBWw0123456789-–=+#/:,. ", "٣", "²", "ß", "İ", "\0", "\n", "♘", "9" * 5000]


def mutations(samples, count):
    rng = Random(1)
    for _ in range(count):
        text = list(rng.choice(samples))
        for _ in range(rng.randint(1, 4)):
            at = rng.randint(0, len(text))
            text[at : at + rng.randint(0, 2)] = rng.choices(SCRAPS, k=rng.randint(0, 2))
        yield "".join(text)


@every_game
def test_a_typed_move_is_legal_or_refused(game):
    state = game.start(game.deal(Random(1)))
    legal = state.legal_moves(0)
    samples = [*legal, *map(state.notation, legal), " ".join(legal[:3]), game.move_examples]
    for text in mutations(samples, 1500):
        with contextlib.suppress(Refusal):
            assert set(state.read_moves(0, text)) <= set(legal), text


@every_game
def test_a_typed_position_is_playable_or_refused(game):
    endings = {"chess": "r3k2r/1P6/8/3pP3/8/8/8/R3K2R w KQkq d6 0 9", "checkers": "W:WK3,22:B9-12"}
    samples = [game.start(game.deal(Random(1))).position, endings.get(game.name, "5 solo")]
    for text in mutations(samples, 1500):
        try:
            state = game.start(text)
        except Refusal:
            continue
        assert game.start(state.position).key == state.key, text
        assert state.outcome or state.legal_moves(state.due[0]), text


def test_a_typed_clock_is_within_the_limits_or_refused():
    for text in mutations(["10+5", "1,5|2", "3 days a move", "8h"], 1500):
        with contextlib.suppress(Refusal):
            assert 60 <= TimeControl.parse(text).seconds <= 7 * 86_400, text
