"""Boards reach their players, whatever happens to the message."""

import discord

from tests.bot.server import private


def edits(server):
    return sum(request.method == "PATCH" for request in server.env.http_requests)


async def test_a_failed_edit_keeps_the_move_and_is_made_good(server):
    await server.pair()
    server.env.inject_error("PATCH", "/channels/*/messages/*", status=500, times=2)
    await server.type_moves(["e4"])
    assert "1. e4" not in server.board().content
    await server.wait(10)
    assert "1. e4" in server.board().content


async def test_a_refused_edit_is_never_repeated(server):
    await server.pair()
    server.env.inject_error("PATCH", "/channels/*/messages/*", status=403, code=50001, times=99)
    await server.type_moves(["e4"])
    before = edits(server)
    await server.wait(30)
    assert edits(server) == before


async def test_a_deleted_board_is_posted_again(server):
    await server.pair()
    await server.board().delete()
    await server.type_moves(["e4"])
    await server.tap(server.ben, "e7", "e5")
    assert "1. e4 e5" in server.board().content


async def test_a_game_outlives_its_channel(server):
    await server.pair()
    await server.type_moves(["e4"])
    other = server.guild.create_text_channel("other")
    await server.env.settle()
    await server.env.bot.get_channel(server.channel.id).delete()
    await server.env.settle()
    listing = private(await server.slash(server.ben, "games", channel=other))
    assert "your move" in listing.content
    await server.tap(server.ben, "↓ #1", on=listing)
    await server.tap(server.ben, "e7", "e5", channel=other)
    assert "1. e4 e5" in server.board(other).content


async def test_a_board_can_be_brought_back_down(server):
    await server.slash(server.ann, "play", side="white")
    chatter = await server.cat.send(server.channel, "hello")
    await server.tap(server.ann, "↓ Repost")
    assert [message.id for message in server.public()] == [chatter.id, server.board().id]
    await server.tap(server.ann, "e2", "e4")
    assert "1. e4" in server.board().content


async def test_a_server_may_give_each_game_a_thread(server):
    await server.slash(server.admin, "admin settings", threads=True)
    await server.pair()
    (thread,) = server.channel.threads
    await server.tap(server.ann, "e2", "e4", channel=thread)
    assert "1. e4" in server.board(thread).content
    assert thread.name == "Chess #1: Ann vs Ben"


async def test_a_ping_names_one_player_and_replaces_their_last(server):
    await server.pair()
    await server.wait(2)
    await server.type_moves(["e4", "e5"])
    await server.wait(125)
    (ping,) = [message for message in server.public() if "Your move" in message.content]
    assert [user.id for user in ping.mentions] == [server.ann.id]


async def test_a_missing_permission_is_named(server):
    denied = {server.guild.default_role: discord.PermissionOverwrite(attach_files=False)}
    bare = server.guild.create_text_channel("bare", overwrites=denied)
    refusal = private(await server.slash(server.ann, "play", channel=bare))
    assert refusal.content.endswith("gives me: Attach Files.")


async def test_a_shared_board_cannot_be_carried_off_to_another_channel(server):
    await server.pair()
    hidden = server.guild.create_text_channel("hidden")
    listing = private(await server.slash(server.ann, "games", channel=hidden))
    assert "expects this board" in private(await server.tap(server.ann, "↓ #1", on=listing)).content
    assert not server.public(hidden)
