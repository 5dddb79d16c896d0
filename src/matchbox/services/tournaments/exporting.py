"""A tournament as files: its games, and its standings."""

import asyncio
from collections import defaultdict
from collections.abc import Mapping
from datetime import tzinfo

from matchbox.db import matches, tournaments
from matchbox.errors import Refusal
from matchbox.services.core import Core
from matchbox.services.exports import File, Moves, csv_text, inert, record_text
from matchbox.services.servers import read_settings
from matchbox.services.table import is_sealed
from matchbox.services.tournaments import views
from matchbox.services.tournaments.rules import Format
from matchbox.services.tournaments.views import Bout, Overview
from matchbox.services.views import Summary


async def export(core: Core, server_id: int, tournament_id: int) -> list[File]:
    """The games that are over, except those of an arcade round that has not closed."""
    view = await views.look(core, server_id, tournament_id)
    if not view.bouts:
        raise Refusal("Nothing has been played in that tournament.")
    async with core.db.read() as tx:
        games = [
            (Summary.of(match), f"{round}.{leg}" if view.format is Format.KNOCKOUT else str(round))
            for match, round, leg in await tournaments.finished_matches(tx, tournament_id)
            if not is_sealed(match, core.clock())
        ]
        moves = await matches.moves_of(tx, [match.id for match, _ in games])
        zone = (await read_settings(tx, server_id)).zone
    return await asyncio.to_thread(_files, view, games, moves, zone)


def _files(
    view: Overview, games: list[tuple[Summary, str]], moves: Mapping[int, Moves], zone: tzinfo
) -> list[File]:
    files = [File.of(f"tournament-{view.id}-standings.csv", csv_text(_standings(view)))]
    if games:
        records = (record_text(m, moves[m.id], zone, view.rules.name, round) for m, round in games)
        files.append(File.of(f"tournament-{view.id}.{view.game.export_suffix}", "\n".join(records)))
    return files


def _standings(view: Overview) -> list[dict[str, object]]:
    row_of = {line.entrant: n for n, line in enumerate(view.lines, 1)}
    results = defaultdict(list)
    for bout in view.bouts:
        for player in bout.players if bout.points else ():
            results[player].append(_result(bout, player, row_of))
    return [
        {
            "row": row_of[line.entrant],
            "place": line.place,
            "name": inert((entrant := view.entrants[line.entrant]).name),
            "agent": "yes" if entrant.is_agent else "no",
            "rating": entrant.rating,
            "points": f"{line.points:g}",
            **{str(name): f"{value:g}" for name, value in line.tiebreaks.items()},
            "prize_place": entrant.prize_place,
            "season_points": entrant.season_points,
            "results": " ".join(results[line.entrant]),
        }
        for line in view.lines
    ]


def _result(bout: Bout, player: int, row_of: dict[int, int]) -> str:
    """`W5` is a win against row 5, and `w5` one by forfeit."""
    if bout.second is None:
        return "bye"
    letter = {1: "W", 0.5: "D", 0: "L"}[bout.points_of(player)]
    opponent = bout.second if player == bout.first else bout.first
    return f"{letter if bout.played else letter.lower()}{row_of[opponent]}"
