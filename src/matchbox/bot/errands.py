"""Doing the chores that the loop finds, each in a task of its own."""

import asyncio
import logging

from matchbox.bot.courier import Courier
from matchbox.bot.herald import Herald
from matchbox.services import chores, sitting
from matchbox.services.chores import Chore
from matchbox.services.core import Core
from matchbox.services.tournaments import advancing

log = logging.getLogger(__name__)

_LONGEST_PAUSE = 120
_SUBJECTS = {Chore.ADVANCE: "tournament", Chore.SHOW: "tournament", Chore.REPORT: "bulletin"}


class Errands:
    def __init__(self, core: Core, courier: Courier, herald: Herald) -> None:
        self._core = core
        self._courier = courier
        self._herald = herald
        self._running: dict[tuple[Chore, int, int], asyncio.Task[None]] = {}
        self._pauses: dict[tuple[Chore, int, int], int] = {}

    def begin(self, chore: Chore, server_id: int, match_id: int) -> None:
        key = (chore, server_id, match_id)
        if key not in self._running:
            self._running[key] = asyncio.create_task(self._attempt(*key))
            self._running[key].add_done_callback(lambda _: self._running.pop(key))

    async def stop(self) -> None:
        for task in self._running.values():
            task.cancel()
        await asyncio.gather(*self._running.values(), return_exceptions=True)

    async def _attempt(self, chore: Chore, server_id: int, match_id: int) -> None:
        key = (chore, server_id, match_id)
        try:
            await self._do(*key)
        except Exception:
            subject = _SUBJECTS.get(chore, "match")
            log.exception("Server %d, %s %d: could not %s", server_id, subject, match_id, chore)
            pause = self._pauses[key] = min(2 * self._pauses.get(key, 1), _LONGEST_PAUSE)
            await asyncio.sleep(pause)  # Holds the chore, so it is not retried yet.
        else:
            self._pauses.pop(key, None)

    async def _do(self, chore: Chore, server_id: int, match_id: int) -> None:
        core, courier = self._core, self._courier
        match chore:
            case Chore.EXPIRE:
                if view := await chores.expire(core, server_id, match_id):
                    await courier.redraw(view)
            case Chore.THINK:
                await courier.play_agent(server_id, match_id)
            case Chore.DELIVER:
                await courier.redraw(await sitting.view(core, server_id, match_id))
            case Chore.PING:
                for ping in await chores.take_pings(core, server_id, match_id):
                    await courier.ping(ping)
            case Chore.ANNOUNCE:
                await self._herald.announce_daily(server_id)
            case Chore.REPORT:
                await self._herald.report(match_id)
            case Chore.ADVANCE:
                await advancing.advance(core, server_id, match_id)
            case Chore.SHOW:
                await self._herald.show_tournament(server_id, match_id)
            case Chore.CROWN:
                await self._herald.crown(server_id)
