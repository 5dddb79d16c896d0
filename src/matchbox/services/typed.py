"""Working out which game and which move a member typed."""

import re
from dataclasses import dataclass

from matchbox.errors import Refusal
from matchbox.games.base import AmbiguousMove, Choice, UnreadableMove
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

    @property
    def spans_games(self) -> bool:
        return len({candidate.view.match.id for candidate in self.candidates}) > 1


async def read(core: Core, person: Person, channel_id: int, text: str) -> Reading:
    """`text` may end with a game's number, as in `e4 #12`."""
    numbered = _NUMBERED.fullmatch(text)
    text, match_id = (numbered[1], int(numbered[2])) if numbered else (text, None)
    candidates: list[Candidate] = []
    question, refusals = None, []
    for view, seat in await _awaiting(core, person, channel_id, match_id):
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
    reading = Reading(candidates, question)
    return Reading(candidates, "Which game is that for?") if reading.spans_games else reading


async def suggest(core: Core, person: Person, channel_id: int, text: str) -> Reading:
    """The legal moves that begin like `text`, with an exact one first."""
    wanted, found = _squeezed(text), []
    for view, seat in await _awaiting(core, person, channel_id, None):
        for move in view.state.legal_moves(seat):
            choice = Choice(view.state.notation(move), move)
            if any(_squeezed(form).startswith(wanted) for form in (choice.label, move)):
                found.append(Candidate(view, view.match.players[seat].revision, choice))
    found.sort(key=lambda candidate: _squeezed(candidate.choice.label) != wanted)
    return Reading(found, None)


async def _awaiting(
    core: Core, person: Person, channel_id: int, match_id: int | None
) -> list[tuple[View, int]]:
    """The games that a move typed in this channel may be for, each with the member's seat."""
    live = [v for v in await play.open_matches(core, person) if v.match.status is Status.LIVE]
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
