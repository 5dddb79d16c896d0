"""Joining, checking in and leaving. Each returns what to tell the member."""

from collections.abc import Collection

from matchbox.competition.formats import knockout
from matchbox.competition.glicko import Rating
from matchbox.db import bars, members, tournaments
from matchbox.db.database import Tx
from matchbox.db.models import Member
from matchbox.db.tournament_models import Entry, Presence, Stage
from matchbox.errors import Refusal
from matchbox.services.core import Core
from matchbox.services.rating import member_rating
from matchbox.services.tournaments.creating import CHECK_IN_SECONDS, check_in_opens
from matchbox.services.tournaments.hall import Hall, holding
from matchbox.services.tournaments.rules import Format, Rules
from matchbox.services.views import Person


async def join(
    core: Core, person: Person, tournament_id: int, role_ids: Collection[int] = ()
) -> str:
    """Also checks in, and rejoins."""
    async with holding(core, person.server_id, tournament_id) as hall:
        hall.require_active()
        if await bars.find(hall.tx, person.server_id, person.user_id):
            raise Refusal("An admin has barred you from this server's tournaments.")
        member = await members.enrol(hall.tx, person.server_id, person.user_id, person.name)
        awaits_check_in = hall.tournament.stage is Stage.OPEN and check_in_opens(hall) is not None
        presence = Presence.EXPECTED if awaits_check_in else Presence.PRESENT
        if entry := hall.entry_of(person.user_id):
            _require_return(hall, entry, presence)
            note = "You have checked in." if hall.is_signing_up else "You are back in."
        else:
            entry = await _enter(hall, member, role_ids)
            note = "You are in."
        entry.presence = presence
        hall.changed()
        if awaits_check_in:
            minutes = CHECK_IN_SECONDS // 60
            return f"{note} I will ping you to check in, {minutes} minutes before the start."
        return f"{note} I will ping you when your game is ready."


async def leave(core: Core, person: Person, tournament_id: int) -> str:
    """A game under way goes on, so a stray tap loses nothing."""
    async with holding(core, person.server_id, tournament_id) as hall:
        hall.require_active()
        entry = hall.entry_of(person.user_id)
        if entry is None or entry.presence not in (Presence.EXPECTED, Presence.PRESENT):
            raise Refusal("You are not playing in this tournament.")
        await withdraw(hall, entry)
        if hall.is_signing_up:
            return "You have left."
        playing = " Your present game still counts." * (entry.id in hall.sheet().playing)
        if hall.tournament.format in (Format.SWISS, Format.ARENA):
            return f"You will not be paired again unless you tap Join.{playing}"
        return f"Unless you tap Join first, you forfeit each game as it falls due.{playing}"


async def withdraw(hall: Hall, entry: Entry) -> None:
    if hall.is_signing_up and entry.presence is not Presence.REMOVED:
        await hall.drop(entry)
    elif entry.presence is Presence.PRESENT:
        entry.presence = Presence.AWAY
    hall.changed()


async def leave_all(tx: Tx, member: Member, now: float, *, erasing: bool = False) -> None:
    for tournament, entry in await tournaments.entered_by(tx, member.id):
        if tournament.stage in tournaments.ACTIVE:
            hall = await Hall.load(tx, member.server_id, tournament.id, now)
            await withdraw(hall, entry)
            if erasing and entry in hall.entries:
                entry.presence = Presence.REMOVED
                hall.shut_out(member)


def takes_newcomers(hall: Hall) -> bool:
    """A Swiss does until half of its rounds have been paired."""
    tournament = hall.tournament
    if tournament.format == Format.SWISS:
        return 2 * hall.round <= tournament.rounds and hall.round < tournament.rounds
    return hall.is_signing_up or (tournament.format == Format.ARENA and not hall.is_closing)


def _require_return(hall: Hall, entry: Entry, presence: Presence) -> None:
    if entry.presence is Presence.REMOVED:
        raise Refusal("An organiser has removed you from this tournament.")
    if entry.presence is presence:
        raise Refusal("You are already in.")
    if hall.is_closing:
        raise Refusal("No more games will be paired.")
    if hall.tournament.format == Format.KNOCKOUT and knockout.is_out(hall.sheet(), entry.id):
        raise Refusal("You have been knocked out.")


async def _enter(hall: Hall, member: Member, role_ids: Collection[int]) -> Entry:
    rules = hall.rules
    if hall.has_shut_out(member):
        raise Refusal("You were removed or erased from this tournament, and cannot enter it twice.")
    if not takes_newcomers(hall):
        raise Refusal("It is too late to join this tournament.")
    if sum(entry.presence is not Presence.REMOVED for entry in hall.entries) >= rules.size:
        raise Refusal(f"This tournament is full, at {rules.size} players.")
    if rules.role_id and rules.role_id not in role_ids:
        raise Refusal(f"This tournament is for members with the role <@&{rules.role_id}>.")
    rating = await member_rating(hall.tx, member.id, hall.tournament.game, hall.now)
    _require_rating(rules, rating)
    entry = Entry(tournament_id=hall.tournament.id, member=member, rating=round(rating.value))
    hall.tx.add(entry)
    return entry


def _require_rating(rules: Rules, rating: Rating) -> None:
    value = round(rating.value)
    if rules.established and rating.provisional:
        raise Refusal("This tournament needs an established rating. Play more rated games first.")
    if rules.min_rating is not None and value < rules.min_rating:
        raise Refusal(f"This tournament is for ratings from {rules.min_rating}. Yours is {value}.")
    if rules.max_rating is not None and value > rules.max_rating:
        raise Refusal(f"This tournament is for ratings up to {rules.max_rating}. Yours is {value}.")
