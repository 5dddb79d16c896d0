"""/tournament create, and confirming its start."""

from datetime import datetime

import discord
from discord import ButtonStyle, app_commands

from matchbox.bot import replies, text
from matchbox.bot.client import Commands, Interaction
from matchbox.bot.commands import options
from matchbox.bot.commands.authority import require_organiser
from matchbox.bot.commands.place import require_grantable, require_postable
from matchbox.bot.commands.tournament import group, look
from matchbox.bot.post import Post
from matchbox.bot.taps import Action
from matchbox.bot.tournaments import card
from matchbox.errors import Refusal
from matchbox.services import servers
from matchbox.services.servers import ServerSettings
from matchbox.services.tournaments import creating, posting
from matchbox.services.tournaments.rules import ALL_AGENTS, FORMAT_LABELS, Wishes
from matchbox.services.tournaments.times import Start
from matchbox.services.tournaments.views import Overview

_AGENT_SETS = {
    ALL_AGENTS: "Every agent",
    "1, 2, 3, 4": "Minimax 1 to 4",
    "5, 6, 7, 8": "Minimax 5 to 8",
    "qlearning, dqn": "The learners",
}


async def _formats(interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
    return options.offer({str(format): label for format, label in FORMAT_LABELS.items()}, typed)


async def _agents(interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
    return options.offer(_AGENT_SETS, typed)


@group.command(description="Create a tournament in this channel. It then runs itself")
@app_commands.describe(
    game="By default, the one you played last",
    name="Up to 60 characters",
    format="By default, what suits the field",
    start="Such as 20:00, in 2 hours or every Friday at 8pm. By default, in 10 minutes",
    clock="Minutes plus increment, or time for each move. By default, 5+5",
    days="For a slow tournament: the days to a round, in place of a clock",
    rounds="For a Swiss. By default, what suits the field",
    best_of="For a knockout: the games in each tie. By default, 1",
    minutes="For an arena: how long it lasts. By default, 45",
    rated="By default, yes",
    size="The most players, up to 512",
    min_rating="The lowest rating that may join",
    max_rating="The highest rating that may join",
    established="Only ratings that are no longer provisional",
    role="Only members with this role",
    agents="Agents to enter, such as: 3, 5, dqn. By default, none",
)
@app_commands.autocomplete(
    game=options.games, format=_formats, clock=options.clocks, agents=_agents
)
@replies.refusing
async def create(
    interaction: Interaction,
    game: str | None = None,
    name: str | None = None,
    format: str | None = None,
    start: str | None = None,
    clock: str | None = None,
    days: int | None = None,
    rounds: int | None = None,
    best_of: int | None = None,
    minutes: int | None = None,
    rated: bool = True,
    size: int | None = None,
    min_rating: int | None = None,
    max_rating: int | None = None,
    established: bool = False,
    role: discord.Role | None = None,
    agents: str | None = None,
) -> None:
    await require_organiser(interaction)
    interaction.client.door.require_room(interaction)
    core, person = interaction.client.core, replies.person(interaction)
    settings = await servers.settings(core, person.server_id)
    _require_venue(interaction, settings)
    role_id = role.id if role and not role.is_default() else None
    shape = (game, name, format, start, clock, days, rounds, best_of, minutes, rated)
    wishes = Wishes(*shape, size, min_rating, max_rating, established, role_id, agents)
    number, starts = await creating.create(core, person, interaction.channel_id or 0, wishes)
    view = await look(interaction, number)
    if starts:
        await replies.replace(interaction, _question(view, starts, settings))
    elif not interaction.response.is_done():
        sent = await interaction.response.send_message(**card.render(view).for_sending())
        await posting.shown(core, view, sent.message_id)
    else:
        await replies.whisper(interaction, "Created. Its card is on the way.")


def _require_venue(interaction: Interaction, settings: ServerSettings) -> None:
    """Now, rather than when the first round finds out."""
    if not isinstance(interaction.channel, discord.TextChannel):
        raise Refusal("Create a tournament in a text channel, where its games can have threads.")
    threads = ("create_public_threads", "send_messages_in_threads") * settings.tournament_threads
    require_postable(interaction, "run a tournament", "embed_links", *threads)
    if role := interaction.channel.guild.get_role(settings.champion_role or 0):
        require_grantable(role)


def _question(view: Overview, starts: list[Start], settings: ServerSettings) -> Post:
    lines = [*card.heading(view), *card.conditions(view.rules)]
    lines.append("**Start it then?**" if len(starts) == 1 else "**Which start do you mean?**")
    rows = []
    for reading, start in enumerate(starts):
        local = datetime.fromtimestamp(start.at, settings.zone)
        label = f"{local:%a} {text.day(local.date())}, {local:%H:%M}"
        repeat = start.repeat and ("every day" if start.repeat.days == 1 else "every week")
        lines.append(f"**{label}**, {text.countdown(start.at)}" + f", then {repeat}" * bool(repeat))
        rows.append([Action.FOUND.button(label, view.id, reading, style=ButtonStyle.success)])
    lines.append(f"-# In this server's time zone, `{settings.timezone}`.")
    return Post("\n".join(lines), [*rows, [Action.DISMISS.button("No, forget it")]])


async def _confirm(interaction: Interaction, tournament_id: int, reading: int) -> None:
    await require_organiser(interaction)
    bot, person = interaction.client, replies.person(interaction)
    await creating.confirm(bot.core, person, tournament_id, reading)
    await replies.replace(interaction, Post("Created."))
    await bot.herald.show_tournament(person.server_id, tournament_id)


COMMANDS: Commands = ()
TAPS = {Action.FOUND: _confirm}
