"""Working out which game and which move a member typed."""

import re
from dataclasses import dataclass

from matchbox.errors import Refusal
from matchbox.games.base import AmbiguousMove, Choice, Game, Style, UnreadableMove
from matchbox.services import play
from matchbox.services.core import Core
from matchbox.services.views import Person, Status, View

_NUMBERED = re.compile(r"(.*\S)\s+#(\d{1,9})\s*")


@dataclass(frozen=True)
class Candidate:
    view: View
    revision: int
    choice: Choice


@dataclass(frozen=True)
class Reading:
    """With no question, there is one candidate and it is surely what was meant."""

    candidates: list[Candidate]
    question: str | None
    names_games: bool = False
    """Whether each candidate needs its game beside it."""


async def read(core: Core, person: Person, channel_id: int, text: str) -> Reading:
    """`text` may end with a game's number, as in `e4 #12`."""
    numbered = _NUMBERED.fullmatch(text)
    text, match_id = (numbered[1], int(numbered[2])) if numbered else (text, None)
    candidates: list[Candidate] = []
    question, refusals = None, []
    live = await _live(core, person)
    for view, seat in _awaiting(live, person, channel_id, match_id):
        try:
            moves = view.state.read_moves(seat, text)
            label = " ".join(map(view.state.notation, moves))
            choices: tuple[Choice, ...] = (Choice(label, " ".join(moves)),)
        except AmbiguousMove as ambiguity:
            question, choices = str(ambiguity), ambiguity.choices
        except Refusal as refusal:
            refusals.append(refusal)
            continue
        candidates += [Candidate(view, view.match.players[seat].revision, c) for c in choices]
    if not candidates:
        # The game that could at least read the text has the more useful objection.
        raise min(refusals, key=lambda refusal: isinstance(refusal, UnreadableMove))
    if len({candidate.view.match.id for candidate in candidates}) > 1:
        return Reading(candidates, "Which game is that for?", names_games=True)
    # d4 is also "down 4", so a board move that is illegal or early must not spend a tap.
    boards = (view.match.game for view in live if view.match.game.style is Style.TURNS)
    if (
        candidates[0].view.match.game.is_contest
        and not match_id
        and any(_reads(game, text) for game in boards)
    ):
        return Reading(candidates, "No board can take that move. Is it for this run?", True)
    return Reading(candidates, question)


async def suggest(core: Core, person: Person, channel_id: int, text: str) -> Reading:
    """The legal moves that begin like `text`, with an exact one first."""
    wanted, found = _squeezed(text), []
    for view, seat in _awaiting(await _live(core, person), person, channel_id, None):
        for move in view.state.legal_moves(seat):
            choice = Choice(view.state.notation(move), move)
            if any(_squeezed(form).startswith(wanted) for form in (choice.label, move)):
                found.append(Candidate(view, view.match.players[seat].revision, choice))
    found.sort(key=lambda candidate: _squeezed(candidate.choice.label) != wanted)
    return Reading(found, None, len({candidate.view.match.id for candidate in found}) > 1)


async def _live(core: Core, person: Person) -> list[View]:
    return [v for v in await play.open_matches(core, person) if v.match.status is Status.LIVE]


def _reads(game: Game, text: str) -> bool:
    """Whether `text` is written like one of this game's moves."""
    try:
        game.start(None).read_move(0, text)
    except Refusal as refusal:
        return not isinstance(refusal, UnreadableMove)
    return True


def _awaiting(
    live: list[View], person: Person, channel_id: int, match_id: int | None
) -> list[tuple[View, int]]:
    """The games that a move typed in this channel may be for, each with the member's seat."""
    if match_id is not None:
        live = [view for view in live if view.match.id == match_id]
    elif here := [view for view in live if view.match.channel_id == channel_id]:
        live = here
    if not live:
        which = (
            "with that number. /games lists yours" if match_id else "going. Start one with /play"
        )
        raise Refusal(f"You have no game {which}.")
    players = ((view, view.match.player(person.user_id)) for view in live)
    due = [(view, player.seat) for view, player in players if player and player.due]
    if not due:
        raise Refusal("It is not your move.")
    return due


def _squeezed(text: str) -> str:
    return re.sub(r"[\W_x]", "", text.lower())
