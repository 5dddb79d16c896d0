"""A match between the person at the terminal and an agent."""

import sys
from random import Random

from matchbox.agents.base import Agent
from matchbox.errors import Refusal
from matchbox.games.base import AmbiguousMove, Game, Move, Outcome, State


def play_in_terminal(game: Game, state: State, seat: int, agent: Agent, rng: Random) -> None:
    print(f"You play {game.seats[seat].title()}. Type {game.move_examples}; moves; resign; quit.")
    outcome = state.outcome
    while outcome is None:
        mover = seat if seat in state.due else state.due[0]
        try:
            move = _ask(state, seat) if mover == seat else agent.choose(state, mover, rng).move
        except EOFError:
            print(f"Left unfinished at {state.position}")
            return
        if move is None:
            outcome = Outcome(1 - seat, "resignation")
        else:
            print(f"{game.seats[mover].title()} plays {state.notation(move)}")
            state = state.play(mover, move)
            outcome = state.outcome
    print(f"\n{state.diagram(seat)}\n")
    winner = "Draw" if outcome.winner is None else f"{game.seats[outcome.winner].title()} wins"
    print(f"{winner} by {outcome.reason}.")


def _ask(state: State, seat: int) -> Move | None:
    """None for resigning. Raises EOFError for quitting."""
    print(f"\n{state.diagram(seat)}\n")
    while True:
        text = input("Your move: " if sys.stdin.isatty() else "").strip()
        match text.lower():
            case "":
                continue
            case "quit" | "exit":
                raise EOFError
            case "resign":
                return None
            case "moves" | "help" | "?":
                print(" ".join(map(state.notation, state.legal_moves(seat))))
                continue
        try:
            return state.read_move(seat, text)
        except AmbiguousMove as question:
            answers = (
                c.value if c.value == c.label else f"{c.value} for {c.label}"
                for c in question.choices
            )
            print(f"{question} Type {', or '.join(answers)}.")
        except Refusal as refusal:
            print(refusal)
