"""The services on a real database, with a clock that the test moves."""

from pathlib import Path
from random import Random

from sqlalchemy import select

from matchbox.db import owed
from matchbox.games import installed_games
from matchbox.services import chores, lobby, play, runs, sitting, thinking
from matchbox.services.chores import Chore
from matchbox.services.core import Core
from matchbox.services.tournaments import advancing
from matchbox.services.uptime import BEAT_SECONDS
from matchbox.services.views import Person
from matchbox.training.nightly.schedule import Schedule
from tests.support import FOOLS_MATE, InlinePool

SERVER, CHANNEL = 1 << 40, 77
ANN, BEN, CAT, DAN = (Person(SERVER, n, name) for n, name in enumerate("ABCD", 1 << 50))
FIRING = ["f1", "l8", "r2", "f8", "r4", "f8"]
"""Enough to hit something in Invaders."""


def request(game="chess", **terms):
    return lobby.Request((CHANNEL,), game, **terms)


class Club:
    def __init__(self, url):
        self.url, self.now, self.rng = url, 1_800_000_000.0, Random(1)
        self.schedule = Schedule("03:00:00", "UTC", 7200, 1800, list(installed_games()))

    async def start(self):
        self.core = Core(
            self.url,
            data_dir=Path("club"),
            schedule=self.schedule,
            clock=lambda: self.now,
            rng=self.rng,
        )
        self.core.pool, self.core.emulators = InlinePool(), InlinePool()
        await self.core.start()
        await self.core.uptime.beat(0)

    async def restart(self, after):
        await self.core.close()
        self.now += after
        await self.start()

    async def wait(self, seconds):
        """Time passes with the bot up. Only the last of its heartbeats is written."""
        self.now += seconds
        async with self.core.db.write(0) as tx:
            await owed.beat(tx, 0, self.now - min(seconds, BEAT_SECONDS))

    async def do_chores(self):
        """One turn of the bot's loop, with every delivery succeeding. Returns the pings."""
        pings = []
        for chore, server, match in await chores.due(self.core, [0]):
            if chore in (Chore.ANNOUNCE, Chore.REPORT, Chore.SHOW, Chore.CROWN):
                continue
            if chore is Chore.ADVANCE:
                await advancing.advance(self.core, server, match)
                continue
            if chore is Chore.EXPIRE:
                await chores.expire(self.core, server, match)
            elif chore is Chore.THINK:
                while (
                    reply := await thinking.agent_move(self.core, server, match)
                ) and reply.view.match.agent_is_due:
                    pass
            elif chore is Chore.PING:
                pings += await chores.take_pings(self.core, server, match)
                continue
            await self.deliver(await sitting.view(self.core, server, match))
        return pings

    async def deliver(self, view):
        await chores.delivered(self.core, view.match)
        return await self.look(view)

    async def look(self, view):
        return await sitting.view(self.core, view.match.server_id, view.match.id)

    async def pair(self, first=ANN, second=BEN, game="chess", **terms):
        """A delivered match in which `first` has seat 0."""
        side = {"chess": "white", "checkers": "black"}.get(game, "blue")
        view = await lobby.challenge(self.core, first, request(game, side=side, **terms), second)
        return await self.deliver(await lobby.accept(self.core, second, view.match.id))

    async def against(self, agent="minimax:1", person=ANN, side="white", **terms):
        view = await lobby.play_agent(self.core, person, request(side=side, **terms), agent)
        return await self.deliver(view)

    async def move(self, view, *codes):
        """Play each move for the member who is due, and deliver the board."""
        for code in codes:
            mover = next(p for p in view.match.players if p.due and not p.is_agent)
            person = Person(view.match.server_id, mover.user_id, mover.name)
            view = await play.move(self.core, person, view.match.id, mover.revision, code)
            view = await self.deliver(view)
        return view

    async def reply(self, view):
        await thinking.agent_move(self.core, view.match.server_id, view.match.id)
        return await self.deliver(await self.look(view))

    async def run(self, view, person, moves, stop=True):
        """Tap through a solo run, and then end it. Returns the screen after the last tap."""
        for move in moves:
            revision = (await self.look(view)).match.player(person.user_id).revision
            screen = await runs.tap(self.core, person, view.match.id, revision, [move])
        if stop and not screen.run.over:
            await runs.stop(self.core, person, view.match.id)
        return screen

    async def win(self, winner, loser, **terms):
        return await self.move(await self.pair(loser, winner, **terms), *FOOLS_MATE)

    async def rows(self, model):
        async with self.core.db.read() as tx:
            return (await tx.scalars(select(model))).unique().all()
