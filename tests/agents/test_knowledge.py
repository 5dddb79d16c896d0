"""What full strength knows: endings, endgame tables, books and networks."""

from random import Random

import chess
import pytest
from numba import njit

from matchbox.agents import create_agent
from matchbox.agents.duel import play_out
from matchbox.agents.knowledge import book_key, shipped_book
from matchbox.agents.search import hooks
from matchbox.agents.search.bits import JIT_OPTIONS
from matchbox.agents.timing import Allowance
from matchbox.errors import Refusal
from matchbox.games import GAMES
from matchbox.games.checkers.position import SQUARES
from tests.support import static_score

CHECKERS = GAMES["checkers"]
with_knowledge = pytest.mark.parametrize("name", ["chess", "checkers"])


@pytest.mark.parametrize(
    ("name", "position"),
    [
        ("chess", "8/8/8/4k3/8/8/8/KQ6 w"),
        ("chess", "8/8/8/4k3/8/8/8/KR6 w"),
        ("chess", "8/8/8/4k3/8/8/8/KBB5 w"),
        ("checkers", "B:WK32:BK1,K2,K3"),
        ("checkers", "B:WK32:BK1,K2"),
    ],
)
def test_it_converts_a_won_ending_against_its_own_best_defence(name, position):
    agents = [create_agent(GAMES[name], "minimax", nodes=nodes) for nodes in (20_000, 5000)]
    assert play_out(GAMES[name].start(position), agents, Random(1)).outcome.winner == 0


def small_ending(rng):
    squares = rng.sample(SQUARES, rng.randint(2, 4))
    pieces = [f"K{at}" if at < 5 or at > 28 or rng.random() < 0.4 else str(at) for at in squares]
    split = rng.randrange(1, len(pieces))
    white, black = ",".join(pieces[:split]), ",".join(pieces[split:])
    return CHECKERS.start(f"{rng.choice('BW')}:W{white}:B{black}")


def test_the_tables_foretell_the_result_and_its_very_move():
    agent, rng, results = create_agent(CHECKERS, "minimax", nodes=1), Random(1), set()
    for _ in range(150):
        if not (state := small_ending(rng)).due:
            continue
        end_in = agent.choose(state, state.turn, rng).end_in
        end = play_out(state, [agent, agent], rng)
        results.add(points := end.outcome.points(state.turn))
        moves = (end.ply - state.ply + 1) // 2
        assert end_in == {1: moves, 0.5: None, 0: -moves}[points], state.position
    assert results == {0, 0.5, 1}


def test_the_tables_agree_with_a_search_that_has_none():
    agent, rng, decided = create_agent(CHECKERS, "minimax", nodes=1), Random(2), 0
    exact = create_agent(CHECKERS, "material:8")
    for _ in range(300):
        if (state := small_ending(rng)).due:
            known, found = (each.choose(state, state.turn, rng).end_in for each in (agent, exact))
            assert found == (known if known and abs(known) <= 4 else None), state.position
            decided += found is not None
    assert decided > 10


@with_knowledge
def test_every_book_position_is_reached_by_legal_book_moves(name):
    book, reached, waiting = shipped_book(name), set(), [GAMES[name].start(None)]
    while waiting:
        state = waiting.pop()
        if (key := book_key(state)) in book and key not in reached:
            reached.add(key)
            waiting += [state.play_on(move) for move in book[key]]
    assert reached == set(book) and len(book) >= 100


@with_knowledge
def test_given_nodes_it_keeps_to_them_and_repeats_itself(name):
    start = GAMES[name].start(None)
    agents = (create_agent(GAMES[name], "minimax", nodes=5000) for _ in range(2))
    first, again = (agent.choose(start, 0, Random(1)) for agent in agents)
    assert first == again and 5000 <= first.nodes <= 5050


@with_knowledge
def test_a_score_does_not_depend_on_the_boards_seen_before(name):
    """The network's sums are only ever corrected, so a slip would build up along a game."""
    rng, state = Random(1), GAMES[name].start(None)
    seasoned = create_agent(GAMES[name], "minimax", nodes=1)
    while state.due and state.ply < 80:
        fresh = create_agent(GAMES[name], "minimax", nodes=1)
        seasoned.searcher.forget()
        assert seasoned.choose(state, state.turn, Random(1)) == fresh.choose(
            state, state.turn, Random(1)
        )
        state = state.play_on(rng.choice(state.moves))


def test_chess_is_judged_alike_with_the_colours_swapped():
    game, rng = GAMES["chess"], Random(1)
    state, searcher = game.start(None), create_agent(game, "minimax").searcher
    while state.due and state.ply < 150:
        mirrored = game.start(state.board.mirror().fen())
        assert static_score(searcher, state) == static_score(searcher, mirrored), state.position
        state = state.play_on(rng.choice(state.moves))


def test_two_pawns_count_for_less_with_bishops_on_opposite_shades():
    searcher = create_agent(GAMES["chess"], "minimax").searcher
    opposite, alike = (
        static_score(searcher, GAMES["chess"].start(f"8/4k3/{rank}/8/2PP4/3BK3/8/8 w"))
        for rank in ("5b2", "4b3")
    )
    assert 0 < 2 * opposite < alike


def test_three_knights_can_win_and_two_cannot():
    searcher = create_agent(GAMES["chess"], "minimax").searcher
    two, three = (
        static_score(searcher, GAMES["chess"].start(f"4k3/8/8/8/8/8/8/{rank} w"))
        for rank in ("NN2K3", "NNN1K3")
    )
    assert two < 150 and three > 400


@njit(**JIT_OPTIONS)
def promise_of(tree, ply, move):
    hooks.glance(tree, ply)
    return hooks.promise(tree, ply, move)


def test_checks_and_escapes_are_promising_and_walking_into_a_capture_is_not():
    searcher = create_agent(GAMES["chess"], "minimax").searcher
    searcher.set_up(GAMES["chess"].start("4k3/8/1b6/2p5/3R4/8/8/1N5K w"), 0, Random(1))
    expected = {"d4e4": 2, "d4d8": 2, "d4d2": 1, "d4b4": 0, "b1c3": 0, "h1h2": 0}
    moves = {name: chess.Move.from_uci(name) for name in expected}
    codes = {name: move.from_square | move.to_square << 6 for name, move in moves.items()}
    assert {name: promise_of(searcher.tree, 0, code) for name, code in codes.items()} == expected


def test_a_file_that_is_no_network_is_refused(tmp_path):
    (junk := tmp_path / "junk").write_text("junk")
    with pytest.raises(Refusal, match="Cannot read"):
        create_agent(CHECKERS, "minimax", model=junk)
    with pytest.raises(Refusal, match="take a model"):
        create_agent(GAMES["surround"], "minimax", model=junk)


@pytest.mark.parametrize("moves_to_go", [None, 0, 1, 40])
@pytest.mark.parametrize("increment", [0, 0.1, 30])
@pytest.mark.parametrize("left", [-1, 0.01, 1, 600])
def test_no_move_may_take_most_of_the_clock(left, increment, moves_to_go):
    allowance = Allowance.on_clock(left, increment, moves_to_go, lag=0.03)
    assert 0 <= allowance.aim <= allowance.limit <= max(left, 0) / 2
    assert allowance.aim > 0 or left < 1


def test_a_plain_move_gets_less_time_than_a_doubtful_or_worsening_one():
    allowance = Allowance(4, aim=1)
    assert allowance.is_enough(0.8, focus=0.95, fall=0)
    assert not allowance.is_enough(0.8, focus=0.3, fall=0)
    assert not allowance.is_enough(0.8, focus=0.95, fall=80)
