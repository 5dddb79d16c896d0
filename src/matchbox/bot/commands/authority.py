"""Who may use /admin and run tournaments. A server can show anyone a command, so each checks."""

from collections.abc import Callable

import discord
from discord import app_commands

from matchbox.bot import replies
from matchbox.bot.client import Interaction
from matchbox.errors import Refusal
from matchbox.services import servers

admin = app_commands.Group(
    name="admin",
    description="Set Matchbox up for this server",
    default_permissions=discord.Permissions(manage_guild=True),
)


def require_manager(interaction: Interaction) -> None:
    if not interaction.permissions.manage_guild:
        raise Refusal("That needs the Manage Server permission.")


async def require_admin(interaction: Interaction) -> None:
    if not await _holds(interaction, lambda settings: [settings.admin_role]):
        require_manager(interaction)


async def require_organiser(interaction: Interaction) -> None:
    if not await _holds(interaction, lambda s: [s.admin_role, s.organiser_role]):
        raise Refusal("That is for admins and organisers. /admin tournaments sets who those are.")


async def _holds(
    interaction: Interaction, roles: Callable[[servers.ServerSettings], list[int | None]]
) -> bool:
    """Manage Server, or one of these roles."""
    if interaction.permissions.manage_guild:
        return True
    found = await servers.settings(interaction.client.core, replies.person(interaction).server_id)
    member = interaction.user
    return isinstance(member, discord.Member) and any(member.get_role(r) for r in roles(found) if r)


def require_owner(interaction: Interaction) -> None:
    """The application's owner, or whoever owns or administers its team."""
    application = interaction.client.application
    owners = [application.owner.id] if application else []
    if team := application and application.team:
        admins = (each.id for each in team.members if each.role is discord.TeamMemberRole.admin)
        owners = [team.owner_id or 0, *admins]
    if interaction.user.id not in owners:
        raise Refusal("Every server shares these models, so only the bot's owner can do that.")
