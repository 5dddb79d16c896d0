"""Opening a match's table, to look or to change it."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from matchbox.db.models import Status
from matchbox.errors import Refusal
from matchbox.services.core import Core
from matchbox.services.finishing import end_if_overdue
from matchbox.services.table import Table
from matchbox.services.views import Person, View


class TooLate(Refusal):
    pass


@asynccontextmanager
async def looking(
    core: Core, server_id: int, match_id: int, shown: bool = True
) -> AsyncIterator[Table]:
    async with core.db.read() as tx:
        yield await Table.load(core, tx, server_id, match_id, core.clock(), shown)


@asynccontextmanager
async def writing(
    core: Core, server_id: int, match_id: int, arrived: float | None = None
) -> AsyncIterator[Table]:
    await core.uptime.vouch_for(server_id)
    now = arrived or core.clock()  # Time spent in the bot's own queues is not the player's.
    async with core.db.write(server_id) as tx:
        yield await Table.load(core, tx, server_id, match_id, now)


@asynccontextmanager
async def noting(core: Core, server_id: int, match_id: int) -> AsyncIterator[Table]:
    """For bookkeeping that nobody sees, and that would be done again if a power cut undid it."""
    await core.uptime.vouch_for(server_id)
    async with core.db.write(server_id, durable=False) as tx:
        yield await Table.load(core, tx, server_id, match_id, core.clock(), shown=False)


@asynccontextmanager
async def acting(
    core: Core, person: Person, match_id: int, arrived: float | None = None
) -> AsyncIterator[Table]:
    """For a person's change. If time has run out, that is committed and the change is refused."""
    async with writing(core, person.server_id, match_id, arrived) as table:
        invited = table.match.status is Status.INVITED
        seat = table.find_seat(person)
        # In a contest it may be only the opponent's run that has run out of time.
        if not await end_if_overdue(table) or (seat and seat.due):
            if seat and seat.member:
                seat.member.name, seat.seen_at = person.name, table.now
            yield table
            return
    raise TooLate("That challenge has expired." if invited else "Time had already run out.")


async def view(core: Core, server_id: int, match_id: int) -> View:
    async with looking(core, server_id, match_id) as table:
        return table.view()
