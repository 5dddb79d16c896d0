import json

import discord

from matchbox.bot import taps
from matchbox.bot.commands import TAPS
from matchbox.services import servers
from tests.bot.server import labels, private
from tests.support import FOOLS_MATE


def test_every_kind_of_tap_has_a_handler():
    assert set(TAPS) == set(taps.Action)


async def test_commands_are_synced_only_when_they_change(server):
    await server.restart()
    assert sum(request.method == "PUT" for request in server.env.http_requests) == 1


async def test_help_and_the_pinned_button_start_a_game(server):
    await server.tap(server.ann, "Play", on=private(await server.slash(server.ann, "help")))
    assert "Ann" in server.board().content
    await server.slash(server.admin, "admin play-button")
    await server.restart()
    await server.tap(server.ben, "Play")
    assert "Ben" in server.board().content


async def test_a_button_from_nowhere_gets_an_answer(server):
    channel = server.env.bot.get_channel(server.channel.id)
    for custom_id in ("move:1", "move:x:y:z", f"resign:{'9' * 30}", "gone"):
        view = taps.layout([[discord.ui.Button(label="Old", custom_id=custom_id)]])
        await channel.send("An old message", view=view)
        assert "no longer works" in private(await server.tap(server.ann, "Old")).content


async def test_a_profile_has_a_chart_and_an_export_has_files(server):
    await server.pair()
    await server.type_moves(FOOLS_MATE)
    profile = (await server.slash(server.cat, "profile", member=server.ben)).response
    assert "**1662?** · rank 1" in profile.embeds[0].fields[0].value
    assert "Won vs Ann" in profile.embeds[0].fields[1].value
    assert profile.embeds[0].image.url
    files = private(await server.slash(server.ann, "export")).attachments
    assert [file.filename for file in files] == ["chess.pgn", "results.csv"]
    assert "no finished games" in private(await server.slash(server.cat, "export")).content


async def test_a_long_leaderboard_is_paged_privately(server):
    for number in range(6):
        first, second = server.join(f"low{number}"), server.join(f"high{number}")
        await server.pair(first, second)
        await server.type_moves(FOOLS_MATE, first, second)
    table = (await server.slash(server.cat, "leaderboard")).response.message
    page = private(await server.tap(first, "Next →", on=table))
    assert "Page 2 of 2" in page.content and "low5" in page.content


async def test_settings_need_manage_server_even_if_the_command_is_shown(server):
    commands = {command.name: command for command in await server.env.bot.tree.fetch_commands()}
    server.guild.set_command_permissions(commands["admin"], {server.ann: True})
    refusal = private(await server.slash(server.ann, "admin settings", threads=True))
    assert "Manage Server" in refusal.content


async def test_the_settings_panel_changes_games_and_channels(server):
    other = server.guild.create_text_channel("other")
    panel = private(await server.slash(server.admin, "admin settings", timezone="paris"))
    assert "Europe/Paris" in panel.content
    await server.admin.select(panel, ["checkers"], custom_id="set_games")
    assert "switched off" in private(await server.slash(server.ann, "play", game="chess")).content
    await server.admin.select(panel, [other], custom_id="set_channels")
    assert other.mention in private(await server.slash(server.ann, "play")).content


async def test_privacy_exports_opts_out_and_erases(server):
    await server.pair()
    await server.type_moves(FOOLS_MATE)
    panel = private(await server.slash(server.ann, "privacy"))
    file = private(await server.tap(server.ann, "Export my data", on=panel)).attachments[0]
    assert json.loads(await file.read())["servers"][0]["name"] == "Ann"
    panel = private(await server.tap(server.ann, "Opt out of training", on=panel))
    assert "Training is off" in panel.content
    question = private(await server.tap(server.ann, "Erase me", on=panel))
    assert labels(question) == ["Keep my data", "Erase everything"]
    await server.tap(server.ann, "Erase everything", on=question)
    table = (await server.slash(server.ben, "leaderboard")).response.content
    assert "Ben" in table and "Ann" not in table


async def test_status_shows_the_queues_and_names_missing_permissions(server):
    denied = {server.guild.default_role: discord.PermissionOverwrite(attach_files=False)}
    channel = server.guild.create_text_channel("bare", overwrites=denied)
    await server.pair()
    await servers.change_settings(server.env.bot.core, server.guild.id, channels=[channel.id])
    status = private(await server.slash(server.admin, "admin status")).content
    assert "1 game going" in status and f"<#{channel.id}>: Attach Files" in status


async def test_a_crowded_bot_turns_new_games_away_and_keeps_the_running_ones(server):
    await server.pair()
    server.env.bot.core.pool.moves_waiting = 100
    assert "very busy" in private(await server.slash(server.cat, "play")).content
    await server.type_moves(["e4", "e5"])
    server.env.bot.core.pool.moves_waiting = 0
    await server.wait(6)
    assert not (await server.slash(server.cat, "play")).response.ephemeral
