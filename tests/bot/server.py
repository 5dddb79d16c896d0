"""A simulated Discord server, used the way that members use one."""

import discord

from matchbox.bot import create_bot


def labels(message):
    rows = message.components
    return [item.label for row in rows for item in row.children if hasattr(item, "label")]


def private(result):
    """The last thing that an interaction said to its member alone."""
    message = (result.followups or [result.response])[-1]
    assert message.ephemeral
    return message.message


class Server:
    def __init__(self, env):
        self.env = env
        self.guild = env.create_guild("Club")
        self.channel = self.guild.create_text_channel("games")
        self.ann, self.ben, self.cat = map(self.join, ("Ann", "Ben", "Cat"))
        role = self.guild.create_role("Admins", permissions=discord.Permissions(manage_guild=True))
        self.admin = self.guild.add_member(env.create_user("Admin"), roles=[role])

    def join(self, name):
        return self.guild.add_member(self.env.create_user(name))

    def public(self, channel=None):
        return [m for m in (channel or self.channel).history() if not m.flags.ephemeral]

    def board(self, channel=None):
        """The latest public message with buttons that is not a ping."""
        return [m for m in self.public(channel) if m.components and m.content[:2] != "<@"][-1]

    async def slash(self, member, name, /, channel=None, **options):
        result = await member.slash(channel or self.channel, name, **options)
        assert result.acknowledged
        return result

    async def tap(self, member, *wanted, on=None, channel=None):
        """Tap each label in turn, on a given message or else on the latest board."""
        for label in wanted:
            result = await member.click(on or self.board(channel), label=label)
            assert result.acknowledged
        return result

    async def pair(self, first=None, second=None, game="chess", **options):
        side = {"chess": {"side": "white"}, "checkers": {"side": "black"}}.get(game, {})
        guest = second or self.ben
        await self.slash(first or self.ann, "challenge", member=guest, game=game, **side, **options)
        await self.tap(guest, "Accept")

    async def type_moves(self, moves, first=None, second=None):
        for ply, move in enumerate(moves):
            member = (second or self.ben) if ply % 2 else (first or self.ann)
            assert "You played" in private(await self.slash(member, "move", move=move)).content

    async def wait(self, seconds):
        """Let the bot's own loop run."""
        await self.env.advance_time(seconds)

    async def restart(self, after=0):
        self.env.backend.advance_clock(after)
        await self.env.restart_bot(create_bot())
