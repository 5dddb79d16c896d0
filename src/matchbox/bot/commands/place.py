"""The channels and roles that members point the bot at, and whether it may use them."""

from collections.abc import Collection

import discord

from matchbox.bot import replies, taps
from matchbox.bot.client import Interaction
from matchbox.errors import Refusal
from matchbox.services import servers

_LABELS = {
    "view_channel": "View Channel",
    "attach_files": "Attach Files",
    "embed_links": "Embed Links",
    "send_messages": "Send Messages",
    "create_public_threads": "Create Public Threads",
    "send_messages_in_threads": "Send Messages in Threads",
}
EVERYTHING = tuple(_LABELS)
INVITE_PERMISSIONS = discord.Permissions(**dict.fromkeys(_LABELS, True))


async def new_board_channels(interaction: Interaction) -> tuple[int, ...]:
    """`board_channels` for a new game, which is refused while the bot is crowded."""
    interaction.client.door.require_room(interaction)
    return await board_channels(interaction)


async def board_channels(interaction: Interaction) -> tuple[int, ...]:
    """This channel and, for a thread, its parent. Refuses if no board could be kept here."""
    channel, needed = interaction.channel, ["embed_links"]
    ids: tuple[int, ...] = (interaction.channel_id or 0,)
    if isinstance(channel, discord.Thread):
        ids += (channel.parent_id,)
    else:
        server_id = replies.person(interaction).server_id
        if (await servers.settings(interaction.client.core, server_id)).threads:
            needed += ["create_public_threads", "send_messages_in_threads"]
    require_postable(interaction, "run a game", *needed)
    return ids


def require_postable(interaction: Interaction, doing: str, *also: str) -> None:
    in_thread = isinstance(interaction.channel, discord.Thread)
    sending = "send_messages_in_threads" if in_thread else "send_messages"
    needed = {"view_channel", "attach_files", sending, *also}
    if names := missing(interaction.app_permissions, needed):
        raise Refusal(f"I cannot {doing} here until an admin gives me: {', '.join(names)}.")


def missing(held: discord.Permissions, needed: Collection[str]) -> list[str]:
    return [label for name, label in _LABELS.items() if name in needed and not getattr(held, name)]


def require_grantable(role: discord.Role) -> None:
    me = role.guild.me
    if role.is_default() or role.managed:
        raise Refusal("Discord manages that role, so it cannot be given to a champion.")
    if not (me.guild_permissions.manage_roles and me.top_role > role):
        raise Refusal(
            f"I cannot give {role.mention} to a champion until an admin gives me: Manage Roles, "
            "and a role above it."
        )


def role_menu(action: taps.Action, placeholder: str, role_id: int | None) -> taps.Item:
    return discord.ui.RoleSelect(
        custom_id=action.id(),
        placeholder=placeholder,
        default_values=[discord.Object(role_id)] if role_id else [],
        min_values=0,
    )


def announcing_menu(action: taps.Action, placeholder: str, channel_id: int | None) -> taps.Item:
    return discord.ui.ChannelSelect(
        custom_id=action.id(),
        placeholder=placeholder,
        channel_types=[discord.ChannelType.text],
        default_values=[discord.Object(channel_id)] if channel_id else [],
        min_values=0,
    )


def announcing_choice(interaction: Interaction) -> int | None:
    """What was picked from that menu. Refuses a channel where the bot cannot post."""
    if not (chosen := taps.selected(interaction)):
        return None
    server, channel_id = interaction.guild, int(chosen[0])
    channel = server.get_channel(channel_id) if server else None
    if not (server and channel and channel.permissions_for(server.me).send_messages):
        raise Refusal("I cannot post there until an admin gives me: View Channel, Send Messages.")
    return channel_id
