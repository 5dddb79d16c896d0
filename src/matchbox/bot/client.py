"""The Discord client: start-up, routing, and the loop that picks up what is owed."""

import asyncio
import hashlib
import json
import logging
import time
from collections.abc import Mapping, Sequence
from random import SystemRandom
from typing import Any, cast

import discord
from discord import app_commands
from discord.ext import tasks

from matchbox.bot import replies, taps
from matchbox.bot.courier import Courier
from matchbox.bot.door import Door
from matchbox.bot.errands import Errands
from matchbox.bot.herald import Herald
from matchbox.bot.mail import Mail
from matchbox.errors import Refusal
from matchbox.games import installed_games
from matchbox.services import absence, chores, facts
from matchbox.services.core import Core
from matchbox.services.tournaments import posting
from matchbox.settings import Settings
from matchbox.training.nightly.schedule import Schedule

log = logging.getLogger(__name__)

type Interaction = discord.Interaction[Bot]
type Commands = Sequence[app_commands.Command[Any, ..., Any] | app_commands.Group]

_PLAYING = ("move", "games", "admin")
"""The commands that are answered however crowded it is."""


class Tree(app_commands.CommandTree["Bot"]):
    async def interaction_check(self, interaction: Interaction) -> bool:
        if self.client.door.is_shut:
            return False
        name = cast(dict[str, Any], interaction.data)["name"]
        is_suggestion = interaction.type is discord.InteractionType.autocomplete
        try:
            self.client.door.admit(interaction, plays=name in _PLAYING and not is_suggestion)
        except Refusal as refusal:
            await replies.explain(interaction, refusal)
            return False
        return True

    async def on_error(self, interaction: Interaction, error: app_commands.AppCommandError) -> None:
        await replies.explain(interaction, getattr(error, "original", error))


class Bot(discord.AutoShardedClient):
    def __init__(
        self,
        settings: Settings,
        commands: Commands,
        handlers: Mapping[taps.Action, taps.Handler],
    ) -> None:
        discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
        super().__init__(
            intents=discord.Intents(guilds=True),
            allowed_mentions=discord.AllowedMentions.none(),
            shard_count=settings.shard_count,
            shard_ids=settings.own_shards,
            max_messages=None,
        )
        self.core = Core(
            settings.database,
            data_dir=settings.data_dir,
            schedule=Schedule(
                settings.training_time.isoformat(),
                settings.training_timezone,
                60 * settings.training_minutes,
                60 * settings.manual_minutes,
                list(installed_games()),
            ),
            clock=lambda: discord.utils.utcnow().timestamp(),
            rng=SystemRandom(),
            workers=settings.workers,
            game_limit=settings.game_limit,
            shard_count=settings.shard_count,
            shards=settings.own_shards,
        )
        self.door = Door(self.core)
        self._syncs_commands = settings.is_first_process
        self.mail = Mail(self)
        self.courier = Courier(self.mail, self.door, self.core)
        self.herald = Herald(self.mail, self.core)
        self._errands = Errands(self.core, self.courier, self.herald)
        self.tree = Tree(
            self,
            allowed_contexts=app_commands.AppCommandContext(guild=True),
            allowed_installs=app_commands.AppInstallationType(guild=True),
        )
        for command in commands:
            self.tree.add_command(command)
        self._tap_handlers = handlers
        self._connected: set[int] = set()
        self._last_heard: dict[int, float] = {}
        self._failing = False

    async def setup_hook(self) -> None:
        await self.core.start()
        if self._syncs_commands:
            await self._sync_commands()
        self.ticker.start()

    async def close(self) -> None:
        """Whatever might still call Discord ends before the connection does."""
        await self.door.shut()
        await self.core.db.hold()
        await self.door.turn_out()
        self.ticker.cancel()
        # It shuts down as it ends. Doing so beside it would cancel chores that are tidying up.
        if ticking := self.ticker.get_task():
            await asyncio.wait([ticking])
        await self._shut_down()
        await super().close()

    async def on_shard_connect(self, shard: int) -> None:
        self._connected.add(shard)

    on_shard_resumed = on_shard_connect

    async def on_shard_disconnect(self, shard: int) -> None:
        self._connected.discard(shard)
        self.core.uptime.lost(shard, silent_for=self.core.clock() - self._last_heard.get(shard, 0))

    async def on_guild_remove(self, server: discord.Guild) -> None:
        await absence.suspend(self.core, server.id)

    async def on_guild_join(self, server: discord.Guild) -> None:
        await absence.resume(self.core, server.id)

    on_guild_available = on_guild_join  # It may have been invited back while it was down.

    async def on_raw_thread_delete(self, thread: discord.RawThreadDeleteEvent) -> None:
        await posting.thread_lost(self.core, thread.guild_id, thread.thread_id)

    async def on_interaction(self, interaction: Interaction) -> None:
        """Route a tap by its id alone, so that every button outlives a restart.

        A DynamicItem would do that too, but it drops a tap in silence when the message has just
        been edited, which is what a double tap looks like.
        """
        self._last_heard[self.core.uptime.shard_of(interaction.guild_id or 0)] = self.core.clock()
        if interaction.type is discord.InteractionType.component and not self.door.is_shut:
            began = time.perf_counter()
            try:
                self.door.admit(interaction, plays=taps.is_part_of_a_game(interaction))
                await taps.dispatch(interaction, self._tap_handlers)
            except Exception as error:
                await replies.explain(interaction, error)
            self.door.note(interaction, time.perf_counter() - began)

    @tasks.loop(seconds=1)
    async def ticker(self) -> None:
        await self.tick()

    async def tick(self) -> None:
        try:
            for chore in await chores.due(self.core, tuple(self._connected)):
                self._errands.begin(*chore)
        except Exception:
            if not self._failing:  # Once for an outage, and not every second of it.
                log.exception("Could not look up the work that is owed")
            self._failing = True
        else:
            if self._failing:
                log.info("The work that is owed can be looked up again")
            self._failing = False

    @ticker.after_loop
    async def _shut_down(self) -> None:
        await self._errands.stop()
        await self.core.close()

    async def _sync_commands(self) -> None:
        """Discord limits syncs, so there is one only if the commands here or there have changed."""
        name = f"commands:{self.application_id}"
        if await facts.recall(self.core, name) != self._fingerprint(
            await self.tree.fetch_commands()
        ):
            await facts.remember(self.core, name, self._fingerprint(await self.tree.sync()))

    def _fingerprint(self, registered: Sequence[app_commands.AppCommand]) -> str:
        ours = [command.to_dict(self.tree) for command in self.tree.get_commands()]
        both = json.dumps([ours, sorted(command.id for command in registered)], sort_keys=True)
        return hashlib.sha256(both.encode()).hexdigest()
