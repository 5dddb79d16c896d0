"""Starting matches: against an agent, by challenge, or as a rematch."""

from dataclasses import dataclass

from matchbox.agents.roster import (
    LEARNERS,
    MINIMAXES,
    OPPONENTS,
    agent_label,
    find_opponent,
    level_ratings,
)
from matchbox.competition.glicko import PROVISIONAL_DEVIATION
from matchbox.db import bars, champions, matches, members
from matchbox.db.database import Tx
from matchbox.db.models import Member, Seat, Status
from matchbox.errors import Refusal
from matchbox.games import find_game
from matchbox.games.base import Game
from matchbox.services import pings, rating
from matchbox.services.champions import agent_ratings
from matchbox.services.clocks import DAY, MINUTE, RELAXED, TimeControl
from matchbox.services.core import Core
from matchbox.services.finishing import end_if_overdue, void
from matchbox.services.seating import Terms, begin, set_table
from matchbox.services.servers import ServerSettings, read_settings
from matchbox.services.sitting import acting
from matchbox.services.table import Table
from matchbox.services.views import Person, View

CHALLENGE_LIMIT = 5
_FAST_CHALLENGE_SECONDS = 15 * MINUTE
_SLOW_CHALLENGE_SECONDS = DAY
_NEWCOMER_CAUTION = 1.5
"""How far below a provisional rating to aim, per point of doubt. An easy first game is kinder."""
_BARRED = "An admin has barred you from rated games in this server. Casual games are open to you."


@dataclass(frozen=True)
class Request:
    """A new match as a member asked for it. None means the default."""

    channel_ids: tuple[int, ...]
    """The channel, followed by its parent if it is a thread."""
    game: str | None = None
    side: str | None = None
    clock: str | None = None
    rated: bool | None = None
    position: str | None = None


async def play_agent(
    core: Core, person: Person, request: Request, agent: str | None = None
) -> View:
    async with core.db.write(person.server_id) as tx:
        table = await _propose(core, tx, person, request)
        await _seat_agent(core, table, agent)
        return table.view()


async def challenge(core: Core, person: Person, request: Request, guest: Person | None) -> View:
    """With no guest, anyone may accept."""
    if guest and guest.user_id == person.user_id:
        raise Refusal("You cannot challenge yourself. Try /play for a game against an agent.")
    async with core.db.write(person.server_id) as tx:
        table = await _propose(core, tx, person, request)
        await _invite(core, table, await _enrol(tx, guest) if guest else None)
        return table.view()


async def accept(core: Core, person: Person, match_id: int) -> View:
    async with acting(core, person, match_id) as table:
        await _accept(core, table, person)
        return table.view()


async def decline(core: Core, person: Person, match_id: int) -> View:
    """The guest declines, or the host withdraws."""
    async with acting(core, person, match_id) as table:
        _require_open(table)
        seat = table.find_seat(person)
        if seat is None:
            raise Refusal("Only the members named in a challenge can call it off.")
        await void(table, "it was withdrawn" if seat is _host(table) else "it was declined")
        return table.view()


async def rematch(core: Core, person: Person, match_id: int, channel_ids: tuple[int, ...]) -> View:
    """The same terms with the sides swapped. The second of two people to ask accepts."""
    async with acting(core, person, match_id) as old:
        seat, before = old.seat_of(person), old.match
        if before.tournament_id:
            raise Refusal("A tournament game has no rematch. Try /challenge.")
        if before.daily_id:
            raise Refusal("A daily has one attempt. There is a new one at midnight.")
        opponent = old.opponent(seat)
        if before.ended_at is None:
            raise Refusal("Finish this game first.")
        if not (opponent.agent or opponent.member):
            raise Refusal("Your opponent is no longer here. Try /challenge.")
        if before.rematch_id:
            table = await Table.load(core, old.tx, person.server_id, before.rematch_id, old.now)
            if not await end_if_overdue(table) and table.match.ended_at is None:
                if table.match.status is Status.LIVE or table.find_seat(person) is _host(table):
                    raise Refusal("That rematch is already under way. /games lists it.")
                await _accept(core, table, person)
                return table.view()
        request = Request(
            channel_ids,
            game=before.game,
            side=old.game.seats[opponent.number],
            clock=str(TimeControl.of(before)),
            # A note on an unrated match means that it was meant to be rated.
            rated=before.rated or before.rating_note is not None,
            position=before.start if before.start_was_chosen else None,
        )
        table = await _propose(core, old.tx, person, request)
        before.rematch_id = table.match.id
        if opponent.agent:
            await _seat_agent(core, table, opponent.agent)
        else:
            await _invite(core, table, opponent.member)
        return table.view()


async def opponents(core: Core, game: Game) -> dict[str, str]:
    """The label of each agent that members can play, with its rating."""
    async with core.db.read() as tx:
        ratings = await agent_ratings(tx, game.name)
    return {name: f"{agent_label(name)} ({ratings[name]})" for name in OPPONENTS}


async def usual_game(core: Core, person: Person) -> Game:
    async with core.db.read() as tx:
        member = await members.find(tx, person.server_id, person.user_id)
        return _usual_game(member, await read_settings(tx, person.server_id))


def _usual_game(member: Member | None, settings: ServerSettings) -> Game:
    last = member and member.last_game
    return find_game(last if last in settings.games else settings.games[0])


async def _propose(core: Core, tx: Tx, person: Person, request: Request) -> Table:
    """A stored match with only its host seated."""
    settings = await read_settings(tx, person.server_id)
    settings.require_channel(request.channel_ids)
    host = await _enrol(tx, person)
    game = find_game(request.game) if request.game else _usual_game(host, settings)
    settings.require_game(game)
    barred = await bars.find(tx, person.server_id, person.user_id)
    if barred and request.rated:
        raise Refusal(_BARRED)
    if request.position and request.rated:
        raise Refusal("A game from a set position is casual. Leave out rated, or the position.")
    position = request.position or game.deal(core.rng)
    state = game.start(position)
    if state.outcome:
        raise Refusal(f"That position is already over, by {state.outcome.reason}.")
    if game.is_contest and len(state.due) < len(game.seats):
        raise Refusal("Give only the seed, such as 12345.")
    # Whoever sets up a position usually wants to move in it.
    side = request.side or (game.seats[state.due[0]] if request.position else "random")
    terms = Terms(
        game,
        start=position and state.position,
        clock=TimeControl.parse(request.clock) if request.clock else RELAXED,
        channel_id=request.channel_ids[0],
        host_seat=game.find_seat(side, core.rng),
        rated=not (request.position or barred) and request.rated is not False,
    )
    table = await set_table(tx, host, terms, core.clock())
    table.match.start_was_chosen = bool(request.position)
    table.match.side_was_chosen = side.strip().lower() != "random"
    return table


async def _seat_agent(core: Core, table: Table, name: str | None) -> None:
    seat = _guest(table)
    seat.agent = find_opponent(name) if name else await _fitting_level(table)
    if seat.agent in LEARNERS:
        champion = (await champions.reigning(table.tx, table.match.game))[seat.agent]
        seat.model_version, seat.rating = champion.number, champion.rating
    await _admit(core, table)


async def _fitting_level(table: Table) -> str:
    member_id = _host(table).member_id or 0
    own = await rating.member_rating(table.tx, member_id, table.match.game, table.now)
    aim = own.value - _NEWCOMER_CAUTION * max(own.deviation - PROVISIONAL_DEVIATION, 0)
    ratings = level_ratings()[table.match.game]
    return min(MINIMAXES, key=lambda name: abs(ratings[name] - aim))


async def _invite(core: Core, table: Table, guest: Member | None) -> None:
    host = _host(table)
    await _require_room(core, table, host)
    hosted = [
        match
        for match in await matches.open_for(table.tx, host.member_id or 0)
        if match.status is Status.INVITED and match.seats[match.host_seat].member is host.member
    ]
    if len(hosted) > CHALLENGE_LIMIT:
        raise Refusal(
            f"You have {CHALLENGE_LIMIT} challenges open. Withdraw one first: see /games."
        )
    if guest and table.match.rated and await bars.find(table.tx, guest.server_id, guest.user_id):
        raise Refusal("That member cannot play rated games here. Try again with rated: False.")
    _guest(table).member = guest
    await rating.note_ratings(table)
    slow = TimeControl.of(table.match).is_slow
    table.match.expires_at = table.now + (
        _SLOW_CHALLENGE_SECONDS if slow else _FAST_CHALLENGE_SECONDS
    )
    table.changed()


async def _accept(core: Core, table: Table, person: Person) -> None:
    _require_open(table)
    guest = _guest(table)
    if table.find_seat(person) is _host(table):
        raise Refusal("This is your own challenge. Someone else has to accept it.")
    if guest.member and table.find_seat(person) is None:
        raise Refusal("This challenge is for someone else. Make your own with /challenge.")
    if table.match.rated and await bars.find(table.tx, person.server_id, person.user_id):
        raise Refusal(_BARRED)
    guest.member, guest.seen_at = await _enrol(table.tx, person), table.now
    await _admit(core, table)
    pings.announce_start(table)


async def _admit(core: Core, table: Table) -> None:
    match = table.match
    for seat in match.seats:
        if seat.member:
            await _require_room(core, table, seat)
            seat.member.last_game = match.game
    await begin(table)


async def _require_room(core: Core, table: Table, seat: Seat) -> None:
    found = await matches.open_for(table.tx, seat.member.id) if seat.member else ()
    chosen = [match for match in found if not (match.daily_id or match.tournament_id)]
    if sum(match.status is Status.LIVE for match in chosen) < core.game_limit:
        return
    if seat is _host(table) and _guest(table).member:
        raise Refusal(
            "Your opponent has as many games going as anyone may. Try again after one ends."
        )
    raise Refusal(
        f"You have reached the limit of {core.game_limit} at once. Finish a game: see /games."
    )


def _require_open(table: Table) -> None:
    if table.match.status is not Status.INVITED:
        raise Refusal("That challenge is no longer open.")


async def _enrol(tx: Tx, person: Person) -> Member:
    return await members.enrol(tx, person.server_id, person.user_id, person.name)


def _host(table: Table) -> Seat:
    return table.match.seats[table.match.host_seat]


def _guest(table: Table) -> Seat:
    return table.opponent(_host(table))
