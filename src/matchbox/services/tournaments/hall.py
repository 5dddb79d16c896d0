"""One tournament, loaded into one transaction."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import cached_property

from matchbox.competition.sheet import Bout, Format, Sheet
from matchbox.db import audit, members, tournaments
from matchbox.db.database import Tx
from matchbox.db.models import Member
from matchbox.db.tournament_models import Entry, Pairing, Presence, Stage, Tournament
from matchbox.errors import Refusal
from matchbox.games import GAMES
from matchbox.games.base import Game
from matchbox.services.core import Core
from matchbox.services.tournaments.rules import Rules
from matchbox.services.views import Person

REST_SECONDS = 20
"""How long an arena waits for a fresh opponent before it allows a rematch."""
REDRAW_SECONDS = 2
"""A burst of changes costs one edit of the card."""


@dataclass
class Hall:
    tx: Tx
    tournament: Tournament
    entries: list[Entry]
    pairings: list[Pairing]
    now: float

    @classmethod
    async def load(cls, tx: Tx, server_id: int, tournament_id: int, now: float) -> Hall:
        tournament = await tournaments.get(tx, server_id, tournament_id)
        if tournament is None:
            raise Refusal("There is no such tournament in this server.")
        entries = await tournaments.entries(tx, tournament_id)
        return cls(tx, tournament, entries, await tournaments.pairings(tx, tournament_id), now)

    @property
    def game(self) -> Game:
        return GAMES[self.tournament.game]

    @cached_property
    def rules(self) -> Rules:
        return Rules.of(self.tournament.rules)

    @property
    def is_signing_up(self) -> bool:
        return self.tournament.stage in (Stage.OPEN, Stage.CHECK_IN)

    @property
    def is_closing(self) -> bool:
        """No more games will be paired, though some may still be going."""
        closes_at, paused_at = self.tournament.closes_at, self.tournament.paused_at
        out_of_time = closes_at is not None and closes_at <= (paused_at or self.now)
        return out_of_time or self.tournament.note is not None

    @property
    def seeded(self) -> list[Entry]:
        return sorted(self.entries, key=lambda entry: (-entry.rating, entry.id))

    @property
    def round(self) -> int:
        """The latest that has been paired, or 0."""
        return self.pairings[-1].round if self.pairings else 0

    def entry_of(self, user_id: int) -> Entry | None:
        return next((e for e in self.entries if e.member and e.member.user_id == user_id), None)

    def sheet(self) -> Sheet:
        """Only once it has started."""
        seeded = self.seeded
        rested = self.now - REST_SECONDS
        recent = (each for each in self.pairings if (each.ended_at or 0) > rested)
        return Sheet(
            Format(self.tournament.format or ""),
            tuple(entry.id for entry in seeded),
            tuple(map(_bout, self.pairings)),
            away=frozenset(e.id for e in seeded if e.presence is not Presence.PRESENT),
            rounds=self.tournament.rounds,
            best_of=self.rules.best_of,
            agents=frozenset(entry.id for entry in seeded if entry.agent),
            resting=frozenset(player for each in recent for player in _bout(each).players),
        )

    def require_active(self) -> None:
        if self.tournament.stage not in tournaments.ACTIVE or self.tournament.note:
            raise Refusal("That tournament is over.")

    def require_running(self) -> None:
        self.require_active()
        if self.tournament.stage is not Stage.RUNNING:
            raise Refusal("That tournament has not started.")

    async def drop(self, entry: Entry) -> None:
        """Only before the start."""
        self.entries.remove(entry)
        await self.tx.delete(entry)

    def shut_out(self, member: Member) -> None:
        """For when no entry will be left to show that they may not come back."""
        self.tournament.erased = [*self.tournament.erased, self._mark(member)]

    def has_shut_out(self, member: Member) -> bool:
        return self._mark(member) in self.tournament.erased

    def _mark(self, member: Member) -> str:
        return members.erasure_mark(self.tournament.created_at, member.user_id)

    def close(self, stage: Stage, note: str | None) -> None:
        tournament = self.tournament
        tournament.stage, tournament.ended_at, tournament.note = stage, self.now, note
        tournament.paused_at, tournament.erased = None, []

    def changed(self) -> None:
        changed(self.tournament, self.now)

    def log(self, organiser: Person, text: str, subject_id: int | None = None) -> None:
        """`text` says what was done to "it"."""
        text = text.format(it=f"tournament {self.tournament.id}", member="{member}")
        audit.record(self.tx, self.now, text, organiser.server_id, organiser.user_id, subject_id)


def changed(tournament: Tournament, now: float) -> None:
    """Its card is out of date, and the loop should see whether it can go on."""
    tournament.wake_at = now
    redraw(tournament, now)


def redraw(tournament: Tournament, now: float) -> None:
    tournament.version += 1
    soon = now + REDRAW_SECONDS
    tournament.deliver_at = min(tournament.deliver_at or soon, soon)


@asynccontextmanager
async def visiting(core: Core, server_id: int, tournament_id: int) -> AsyncIterator[Hall]:
    async with core.db.read() as tx:
        yield await Hall.load(tx, server_id, tournament_id, core.clock())


@asynccontextmanager
async def holding(core: Core, server_id: int, tournament_id: int) -> AsyncIterator[Hall]:
    await core.uptime.vouch_for(server_id)
    async with core.db.write(server_id) as tx:
        yield await Hall.load(tx, server_id, tournament_id, core.clock())


def _bout(pairing: Pairing) -> Bout:
    first, second = pairing.first_points, pairing.second_points
    points = None if first is None or second is None else (first, second)
    return Bout(
        pairing.round, pairing.first_id, pairing.second_id, points, pairing.played, pairing.leg
    )
