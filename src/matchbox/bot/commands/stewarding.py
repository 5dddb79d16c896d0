"""/admin's commands for tournaments and for cheats."""

from typing import Any

import discord
from discord import app_commands

from matchbox.bot import replies, taps, text
from matchbox.bot.client import Commands, Interaction
from matchbox.bot.commands.authority import admin, require_admin
from matchbox.bot.commands.place import require_grantable, role_menu
from matchbox.bot.post import Post
from matchbox.bot.taps import Action
from matchbox.errors import Refusal
from matchbox.services import barring, servers


@admin.command(description="See and change the organiser role, the champion's role and threads")
@replies.refusing
async def tournaments(interaction: Interaction) -> None:
    await _change(interaction)


@admin.command(description="Bar a cheat from rated games, tournaments and tables")
@app_commands.describe(member="Their opponents get back the rating that they lost")
@replies.refusing
async def bar(interaction: Interaction, member: discord.User) -> None:
    await require_admin(interaction)
    if member.bot:
        raise Refusal("Bots do not play here, so there is nothing to bar.")
    barring_them = barring.bar(interaction.client.core, replies.person(interaction), member.id)
    done = await replies.patiently(interaction, barring_them)
    redress = _redress(done, "Their opponents got back")
    await replies.whisper(
        interaction, f"{member.mention} is barred.{redress} /admin unbar undoes it."
    )


@admin.command(description="Lift a bar, and undo its refunds")
@app_commands.describe(member="They get their trophies back")
@replies.refusing
async def unbar(interaction: Interaction, member: discord.User) -> None:
    await require_admin(interaction)
    lifting = barring.unbar(interaction.client.core, replies.person(interaction), member.id)
    done = await replies.patiently(interaction, lifting)
    redress = _redress(done, "Their opponents gave back")
    await replies.whisper(interaction, f"{member.mention} is no longer barred.{redress}")


def _redress(done: barring.Redress, refund: str) -> str:
    """A sentence for each thing that changed, after a space."""
    rating = f"{text.plural(done.rating, 'rating point')} from {text.plural(done.games, 'game')}"
    prizes = f"The prizes of {text.plural(done.tournaments, 'tournament')} were given again"
    return f" {refund} {rating}." * bool(done.games) + f" {prizes}." * bool(done.tournaments)


async def _change(interaction: Interaction, **changes: Any) -> None:
    await require_admin(interaction)
    core, person = interaction.client.core, replies.person(interaction)
    found = await servers.change_settings(core, person.server_id, person.user_id, **changes)
    threads = found.tournament_threads
    lines = [
        "## Tournaments",
        f"**Organisers:** admins{f' and <@&{found.organiser_role}>' * bool(found.organiser_role)}",
        f"**Champion's role:** {f'<@&{found.champion_role}>' if found.champion_role else 'none'}",
        f"**Boards:** {'a thread for each game' if threads else 'in the channel'}",
        "-# The champion's role passes to the winner of each tournament.",
    ]
    label = "Stop using threads" if threads else "Use threads"
    rows = [
        [role_menu(Action.SET_ORGANISERS, "Organiser role", found.organiser_role)],
        [role_menu(Action.SET_CHAMPIONS, "Champion's role", found.champion_role)],
        [Action.SET_TOURNAMENT_THREADS.button(label, int(not threads)), Action.AUDIT.button("Log")],
    ]
    await replies.replace(interaction, Post("\n".join(lines), rows))


async def _set_organisers(interaction: Interaction) -> None:
    await _change(interaction, organiser_role=next(map(int, taps.selected(interaction)), None))


async def _set_champions(interaction: Interaction) -> None:
    """Only a role that this admin could hand out themselves, or winning would be a way up."""
    await require_admin(interaction)
    server, member = interaction.guild, interaction.user
    chosen = next(map(int, taps.selected(interaction)), None)
    if chosen:
        role = server and server.get_role(chosen)
        if not (server and role and isinstance(member, discord.Member)):
            raise Refusal("There is no such role in this server.")
        outranks = member.id == server.owner_id or member.top_role > role
        if not (interaction.permissions.manage_roles and outranks):
            raise Refusal("That needs the Manage Roles permission, and a role above that one.")
        require_grantable(role)
    await _change(interaction, champion_role=chosen)


async def _set_threads(interaction: Interaction, threads: int) -> None:
    await _change(interaction, tournament_threads=bool(threads))


COMMANDS: Commands = ()
TAPS = {
    Action.SET_ORGANISERS: _set_organisers,
    Action.SET_CHAMPIONS: _set_champions,
    Action.SET_TOURNAMENT_THREADS: _set_threads,
}
