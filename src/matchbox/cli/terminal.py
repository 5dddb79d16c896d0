"""A match between the person at the terminal and an agent."""

import sys
from collections.abc import Sequence
from random import Random

from matchbox.agents.base import Agent
from matchbox.errors import Refusal
from matchbox.games.arcade.contest import Contest
from matchbox.games.base import AmbiguousMove, Game, Move, Outcome, State


def play_in_terminal(game: Game, state: State, seat: int, agent: Agent, rng: Random) -> None:
    print(f"{game.guide}\nYou play {game.seats[seat].title()}.")
    print(f"Type a move, such as {game.move_examples}. Or type moves, resign or quit.")
    outcome = state.outcome
    while outcome is None:
        mover = seat if seat in state.due else state.due[0]
        try:
            moves = (
                _ask(state, seat)
                if mover == seat
                else [agent.choose(state.seen_by(mover), mover, rng).move]
            )
        except EOFError:
            print(f"Left unfinished at {state.position}")
            return
        if not moves:
            outcome = Outcome(1 - seat, "resignation")
            break
        if mover == seat or not game.is_contest:
            print(f"{game.seats[mover].title()} plays {' '.join(map(state.notation, moves))}")
        state = (
            state.perform(mover, moves)[0]
            if isinstance(state, Contest)
            else state.play(mover, moves[0])
        )
        outcome = state.outcome
    print(f"\n{state.diagram(seat)}\n")
    winner = "Draw" if outcome.winner is None else f"{game.seats[outcome.winner].title()} wins"
    print(f"{winner} by {outcome.reason}.")


def _ask(state: State, seat: int) -> Sequence[Move]:
    """Nothing for resigning. Raises EOFError for quitting."""
    print(f"\n{state.diagram(seat)}\n")
    while True:
        text = input("Your move: " if sys.stdin.isatty() else "").strip()
        match text.lower():
            case "":
                continue
            case "quit" | "exit":
                raise EOFError
            case "resign":
                return ()
            case "moves" | "help" | "?":
                print(" ".join(map(state.notation, state.legal_moves(seat))))
                continue
        try:
            return state.read_moves(seat, text)
        except AmbiguousMove as question:
            answers = (
                c.value if c.value == c.label else f"{c.value} for {c.label}"
                for c in question.choices
            )
            print(f"{question} Type {', or '.join(answers)}.")
        except Refusal as refusal:
            print(refusal)
