"""A member's games as files: each game's own notation, and one table of results."""

import asyncio
import csv
import io
import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, tzinfo

from matchbox.db import matches, members
from matchbox.errors import Refusal
from matchbox.games.base import Played, Record, Style
from matchbox.services import reviews
from matchbox.services.core import Core
from matchbox.services.servers import read_settings, settings
from matchbox.services.table import is_sealed
from matchbox.services.views import Person, Status, Summary

type Moves = Sequence[tuple[int, str, str]]

MOST_GAMES = 2000
_LARGEST_PLAIN_FILE = 2 * 2**20
_RESULTS = {1: "win", 0.5: "draw", 0: "loss"}


@dataclass(frozen=True)
class File:
    name: str
    data: bytes

    @classmethod
    def of(cls, name: str, text: str) -> File:
        """Zipped if it is large, to stay within what Discord takes."""
        data = text.encode()
        if len(data) <= _LARGEST_PLAIN_FILE:
            return cls(name, data)
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(name, data)
        return cls(f"{name}.zip", packed.getvalue())


async def one_match(core: Core, server_id: int, match_id: int) -> File:
    """Boards are public, so any member of the server may have any of its games."""
    async with core.db.read() as tx:
        match = await matches.get(tx, server_id, match_id)
        if match is None or not (match.plies or match.status in (Status.LIVE, Status.FINISHED)):
            raise Refusal("No game with that number has been played in this server.")
        if is_sealed(match, core.clock()):
            raise Refusal("That game's moves are secret until nobody is left to play its seed.")
        moves = await matches.moves_of(tx, [match_id])
        zone = (await read_settings(tx, server_id)).zone
    return _file(Summary.of(match), moves[match_id], zone)


async def annotated_match(core: Core, person: Person, match_id: int) -> File:
    """It is reviewed first, if it has not been."""
    review = await reviews.review(core, person, match_id)
    moves = [remark.annotated() for remark in review.remarks]
    return _file(review.match, moves, (await settings(core, person.server_id)).zone)


async def own_matches(
    core: Core, person: Person, game: str | None = None, annotated: bool = False
) -> list[File]:
    """The latest `MOST_GAMES` finished games. A daily's comes once its day has closed.

    With `annotated`, those that have been reviewed have the review's comments.
    """
    async with core.db.read() as tx:
        member = await members.find(tx, person.server_id, person.user_id)
        found = await matches.history(tx, member.id, MOST_GAMES, game) if member else ()
        found = [match for match in found if not is_sealed(match, core.clock())]
        if not found:
            raise Refusal("You have no finished games to export. Start one with /play.")
        moves = await matches.moves_of(tx, [match.id for match in found])
        zone = (await read_settings(tx, person.server_id)).zone
        played = [Summary.of(match) for match in reversed(found)]
        for review in await reviews.existing(tx, person, played, moves) if annotated else ():
            moves[review.match.id] = [remark.annotated() for remark in review.remarks]
    return await asyncio.to_thread(_files, person, played, moves, zone)


def _file(match: Summary, moves: Moves, zone: tzinfo) -> File:
    name = f"matchbox-{match.id}.{match.game.export_suffix}"
    return File.of(name, record_text(match, moves, zone))


def _files(
    person: Person, played: list[Summary], moves: Mapping[int, Moves], zone: tzinfo
) -> list[File]:
    records: dict[str, list[str]] = {}
    for match in played:
        # Discord takes ten files at most, so games that share a format share a file.
        kind = match.game.name if match.game.style is Style.TURNS else "arcade"
        name = f"{kind}.{match.game.export_suffix}"
        records.setdefault(name, []).append(record_text(match, moves[match.id], zone))
    files = [File.of(name, "\n".join(texts)) for name, texts in records.items()]
    results = csv_text([_result(person, match, zone) for match in played])
    return [*files, File.of("results.csv", results)]


def record_text(
    match: Summary, moves: Moves, zone: tzinfo, event: str | None = None, round: str | None = None
) -> str:
    kind = "rated" if match.rated else "casual"
    return match.game.export(
        Record(
            event=event or match.billing or f"Matchbox {kind} game {match.id}",
            round=round,
            game=match.game.name,
            day=datetime.fromtimestamp(match.created_at, zone).date(),
            names=tuple(player.name for player in match.players),
            ratings=tuple(player.rating for player in match.players),
            start=match.start,
            moves=list(map(Played._make, moves)),
            outcome=match.outcome,
        )
    )


def csv_text(rows: list[dict[str, object]]) -> str:
    text = io.StringIO()
    text.write("\N{ZERO WIDTH NO-BREAK SPACE}")  # Without it Excel misreads names in UTF-8.
    table = csv.DictWriter(text, rows[0])
    table.writeheader()
    table.writerows(rows)
    return text.getvalue()


def _result(person: Person, match: Summary, zone: tzinfo) -> dict[str, object]:
    own, outcome = match.player(person.user_id), match.outcome
    assert own and outcome and match.ended_at
    return {
        "number": match.id,
        "ended": f"{datetime.fromtimestamp(match.ended_at, zone):%Y-%m-%d %H:%M}",
        "game": match.game.name,
        "side": match.game.seats[own.seat],
        "opponent": "" if match.is_daily else inert(match.opponent(person.user_id).name),
        "result": "daily" if match.is_daily else _RESULTS[outcome.points(own.seat)],
        "reason": outcome.reason,
        "score": own.score,
        "rated": "yes" if match.rated else "no",
        "rating": own.rating,
        "change": own.rating_change,
    }


def inert(cell: str) -> str:
    """A leading apostrophe is how a spreadsheet is told that a formula is text."""
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell
