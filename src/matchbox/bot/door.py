"""Who is let in when the bot is crowded. Running games come first, and nobody takes it all."""

import asyncio
import statistics
import time
from collections import Counter, deque
from typing import Any

import discord

from matchbox.errors import Refusal
from matchbox.services.core import Core

MOST_FOR_A_MEMBER = 6
"""Interactions that are waiting for their answer at once. A double tap is two."""
CROWD = 50
RUSH = 60
"""Interactions in a second."""
_MOVES_WAITING = 20
"""For each search worker."""
_LAPSE_SECONDS = 30
_COOLING_SECONDS = 5
_GRACE_SECONDS = 2
_BUSY = "Matchbox is very busy, so games under way come first. Try again in a minute."


class Door:
    def __init__(self, core: Core) -> None:
        self._core = core
        self._unanswered: dict[discord.Interaction[Any], float] = {}
        self._optional: dict[asyncio.Task[Any], int] = {}
        """Work such as a replay or an export, which goes on after it has been acknowledged."""
        self._crowded_until: dict[int | None, float] = {}
        """For a server that makes a crowd by itself, and under None for everyone."""
        self._waits: deque[float] = deque(maxlen=1000)
        self._arrivals: deque[float] = deque(maxlen=RUSH)
        self.turned_away = 0
        self.is_shut = False
        self._inside: set[asyncio.Task[Any]] = set()

    def admit(self, interaction: discord.Interaction[Any], *, plays: bool) -> None:
        """Raises `Refusal`. `plays` if it is a move, or anything else that a running game needs."""
        if task := asyncio.current_task():
            self._inside.add(task)
            task.add_done_callback(self._leave)
        waiting, now = self._waiting(), time.monotonic()
        by_server = Counter(each.guild_id for each in waiting)
        if len(waiting) >= CROWD:
            ((busiest, share),) = by_server.most_common(1)
            is_to_blame = len(waiting) - share < CROWD // 2
            self._crowded_until[busiest if is_to_blame else None] = now + _COOLING_SECONDS
        if self._core.pool.moves_waiting >= _MOVES_WAITING:
            self._crowded_until[None] = now + _COOLING_SECONDS

        member, own = interaction.user.id, by_server[interaction.guild_id]
        unanswered = sum(each.user.id == member for each in waiting)
        under_way = 0 if plays else sum(each == member for each in self._optional.values())
        if max(unanswered, under_way) >= MOST_FOR_A_MEMBER:
            self._refuse("One moment: your last taps are still being answered.")
        # Whatever the crowd, there is room for a server that has no part in it.
        if len(waiting) >= CROWD and own and not plays:
            self._refuse(_BUSY)
        if own >= 4 * CROWD:
            self._refuse("This server is sending more than I can answer. Tap again.")
        self._unanswered[interaction] = now
        self._arrivals.append(now)
        if task and not plays:
            self._optional[task] = member

    async def shut(self) -> None:
        """For a stop. Those who are inside get a moment to finish."""
        self.is_shut = True
        if self._inside:
            await asyncio.wait(self._inside, timeout=_GRACE_SECONDS)

    async def turn_out(self) -> None:
        for task in self._inside:
            task.cancel()
        await asyncio.gather(*self._inside, return_exceptions=True)

    def require_room(self, interaction: discord.Interaction[Any]) -> None:
        """For a new game, or anything else that would add lasting work."""
        if self.is_crowded(interaction.guild_id):
            self._refuse(_BUSY)

    def is_crowded(self, server_id: int | None) -> bool:
        until = max(self._crowded_until.get(each, 0) for each in (server_id, None))
        return time.monotonic() < until

    def note(self, interaction: discord.Interaction[Any], seconds: float) -> None:
        """How long a tap took, with all that followed from it."""
        self._unanswered.pop(interaction, None)
        self._waits.append(seconds)

    @property
    def is_pressed(self) -> bool:
        """Whether anyone is waiting behind the interaction in hand, or is sure to be soon."""
        is_rush = len(self._arrivals) == RUSH and time.monotonic() - self._arrivals[0] < 1
        return is_rush or self.unanswered > 1

    @property
    def unanswered(self) -> int:
        return len(self._waiting())

    @property
    def latency(self) -> tuple[float, float] | None:
        """The median and the worst of the latest thousand, in seconds."""
        return (statistics.median(self._waits), max(self._waits)) if self._waits else None

    def _waiting(self) -> list[discord.Interaction[Any]]:
        """Those that have had no answer. One that failed to get any lapses in the end."""
        lapsed = time.monotonic() - _LAPSE_SECONDS
        for interaction, began in list(self._unanswered.items()):
            if began < lapsed or interaction.response.is_done():
                del self._unanswered[interaction]
        return list(self._unanswered)

    def _leave(self, task: asyncio.Task[Any]) -> None:
        self._inside.discard(task)
        self._optional.pop(task, None)

    def _refuse(self, text: str) -> None:
        self.turned_away += 1
        raise Refusal(text)
