"""A person's rights over their data. Each applies to every server at once."""

import json
from dataclasses import dataclass
from datetime import UTC, date, datetime
from typing import Any

from matchbox.db import audit, bars, honours, matches, members, ratings, scores, tournaments
from matchbox.db.database import INSTALLATION, Tx
from matchbox.db.models import Match, Member
from matchbox.services.core import Core
from matchbox.services.daily import note_erasure
from matchbox.services.exports import File, Moves
from matchbox.services.finishing import end_if_overdue, expel, forfeit, void
from matchbox.services.table import Table, is_sealed
from matchbox.services.tournaments.entering import leave_all


@dataclass(frozen=True)
class Holdings:
    servers: int
    games: int
    trains: bool


async def holdings(core: Core, user_id: int) -> Holdings:
    async with core.db.read() as tx:
        found = await members.everywhere(tx, user_id)
        games = [await matches.count_finished(tx, member.id) for member in found]
        return Holdings(len(found), sum(games), not await members.any_opted_out(tx, [user_id]))


async def set_trains(core: Core, user_id: int, trains: bool) -> None:
    async with core.db.write(INSTALLATION) as tx:
        await members.set_opted_out(tx, user_id, not trains)


async def export(core: Core, user_id: int) -> File:
    async with core.db.read() as tx:
        data = {
            "user_id": str(user_id),
            "games_used_for_training": not await members.any_opted_out(tx, [user_id]),
            "admin_actions": [
                {"at": _iso(entry.at), "action": entry.text.replace("{member}", "a member")}
                for entry in await audit.by(tx, user_id)
            ],
            "barred_in_servers": [str(bar.server_id) for bar in await bars.everywhere(tx, user_id)],
            "servers": [
                await _member_data(tx, m, core.clock())
                for m in await members.everywhere(tx, user_id)
            ],
        }
    return File.of("matchbox-data.json", json.dumps(data, ensure_ascii=False, indent=1))


async def erase(core: Core, user_id: int) -> None:
    """Live games are resigned first, so that erasure is no escape from a loss."""
    async with core.db.read() as tx:
        found = await members.everywhere(tx, user_id)
    for member in found:
        await core.uptime.vouch_for(member.server_id)
        async with core.db.write(member.server_id) as tx:
            for match in await matches.open_for(tx, member.id):
                await _leave(await Table.of(core, tx, match, core.clock()), member)
            await leave_all(tx, member, core.clock(), erasing=True)
            await honours.set_crown_at(tx, member.server_id, core.clock())
            await note_erasure(tx, member, core.clock())
            await members.erase(tx, member)
    async with core.db.write(INSTALLATION) as tx:
        await members.set_opted_out(tx, user_id, False)
        await audit.forget(tx, user_id)


async def _leave(table: Table, member: Member) -> None:
    await end_if_overdue(table)
    match = table.match
    seat = next(seat for seat in match.seats if seat.member_id == member.id)
    if match.ended_at:
        return
    if match.tournament_id and not table.has_begun(seat):
        await expel(table, member.id, "withdrawal")
    elif match.daily_id or not table.has_begun(seat):
        await void(table, "a player left")
    else:
        await forfeit(table, seat, "resignation")
    table.match.deliver_at = table.now


async def _member_data(tx: Tx, member: Member, now: float) -> dict[str, Any]:
    found = await matches.all_for(tx, member.id)
    moves = await matches.moves_of(tx, [match.id for match in found])
    return {
        "server_id": str(member.server_id),
        "name": member.name,
        "last_game": member.last_game,
        "confirms_moves": member.confirms_moves,
        "rating_changes": [
            {
                "game": c.game,
                "match": c.match_id,
                "at": _iso(c.at),
                "before": c.before,
                "after": c.after,
            }
            for c in await ratings.ledger(tx, member.id)
        ],
        "rating_adjustments": [
            {"match": each.match_id, "at": _iso(each.at), "amount": each.amount}
            for each in await ratings.adjustments(tx, member.id)
        ],
        "tournaments": [
            {"name": each.rules["name"], "place": entry.place, "season_points": entry.season_points}
            for each, entry in await tournaments.entered_by(tx, member.id)
        ],
        "best_scores": [
            {"game": s.game, "week": s.week and str(date.fromordinal(s.week)), "score": s.score}
            for s in await scores.high_scores_of(tx, member.id)
        ],
        "matches": [_match_data(match, member, moves[match.id], now) for match in found],
    }


def _match_data(match: Match, member: Member, moves: Moves, now: float) -> dict[str, Any]:
    own = next(seat for seat in match.seats if seat.member_id == member.id)
    others = [
        seat.agent or (seat.member and seat.member.name) for seat in match.seats if seat is not own
    ]
    sealed = is_sealed(match, now)
    return {
        "number": match.id,
        "game": match.game,
        "created": _iso(match.created_at),
        "status": match.status,
        "rated": match.rated,
        "seat": own.number,
        "opponent": others[0] if others else None,
        "start": None if sealed else match.start,
        "moves": " ".join(text for seat, _, text in moves if seat == own.number or not sealed),
        "score": own.score,
        "points": own.points,
        "reason": None if match.is_hushed else match.reason,
    }


def _iso(time: float) -> str:
    return datetime.fromtimestamp(time, UTC).isoformat(timespec="seconds")
