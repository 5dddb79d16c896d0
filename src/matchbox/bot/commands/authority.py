"""Who may use /admin. A server can show the command to anyone, so every use is checked."""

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
    if interaction.permissions.manage_guild:
        return
    found = await servers.settings(interaction.client.core, replies.person(interaction).server_id)
    member, role = interaction.user, found.admin_role
    if not (role and isinstance(member, discord.Member) and member.get_role(role)):
        require_manager(interaction)


def require_owner(interaction: Interaction) -> None:
    """The application's owner, or whoever owns or administers its team."""
    application = interaction.client.application
    owners = [application.owner.id] if application else []
    if team := application and application.team:
        admins = (each.id for each in team.members if each.role is discord.TeamMemberRole.admin)
        owners = [team.owner_id or 0, *admins]
    if interaction.user.id not in owners:
        raise Refusal("Every server shares these models, so only the bot's owner can do that.")
