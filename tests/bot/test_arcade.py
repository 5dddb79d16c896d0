import asyncio

from matchbox.games import GAMES
from tests.bot.server import labels, private
from tests.support import solo_games


def controller(server, member):
    return [m for m in server.channel.history(viewer=member) if m.flags.ephemeral and m.embeds][-1]


async def quit_run(server, member):
    question = private(await server.tap(member, "Quit", on=controller(server, member)))
    return private(await server.tap(member, "End my run", on=question))


@solo_games
async def test_a_contest_from_play_to_replay(server, game):
    view = private(await server.slash(server.ann, "play", game=game.name, opponent="minimax:1"))
    assert game.guide in view.content and not server.board().attachments
    view = private(await server.tap(server.ann, labels(view)[0], on=view))
    assert [file.filename for file in view.attachments] == ["tap.gif", "now.png"]
    assert "taps left 59" in view.attachments[1].description
    await server.wait(2)
    assert "Your run is over" in (await quit_run(server, server.ann)).content
    card = server.board()
    assert card.content.count("score **") == 2 and card.attachments[0].filename == "replay.gif"
    again = private(await server.tap(server.ann, "Rematch"))
    assert game.guide not in again.content


async def test_two_members_play_in_private_and_can_reopen_their_runs(server):
    await server.pair(game="invaders")
    await server.slash(server.ben, "move", move="f1 l8 r2, fire 8")
    assert "taps left 56" in controller(server, server.ben).attachments[1].description
    await quit_run(server, server.ben)
    assert "✓ finished" in server.board().content and "score **" not in server.board().content
    assert "not playing" in private(await server.tap(server.cat, "▶ My run")).content

    await server.restart()
    listing = private(await server.slash(server.ann, "games"))
    view = private(await server.tap(server.ann, "▶ #1", on=listing))
    await server.tap(server.ann, "⏸1", on=view)
    await quit_run(server, server.ann)
    assert "**Ben wins**" in server.board().content
    table = (await server.slash(server.ann, "leaderboard", game="invaders")).response
    assert [field.name for field in table.embeds[0].fields if "Ben" in field.value] == [
        "This week",
        "All time",
    ]


async def test_an_old_controller_catches_up_and_plays_nothing(server):
    old = private(await server.slash(server.ann, "play", game="asterix"))
    await server.slash(server.ann, "move", move="w1")
    caught_up = private(await server.tap(server.ann, "⏸1", on=old))
    assert "taps left 59" in caught_up.attachments[0].description


async def test_surround_shows_who_has_chosen_but_not_what(server):
    await server.pair(game="surround", side="blue", position="7")
    state = GAMES["surround"].start("7")
    ways = [state.notation(state.legal_moves(seat)[0]) for seat in (0, 1)]
    await server.tap(server.ann, ways[0])
    assert "✓ has chosen" in server.board().content and ways[0] not in server.board().content
    await server.tap(server.ben, ways[1])
    assert f"1. {ways[0]}{ways[1]}" in server.board().content


async def test_a_surround_turn_against_an_agent_is_one_tap_and_one_edit(server):
    await server.slash(server.ann, "play", game="surround")
    before = len(server.env.http_requests)
    taps = 0
    while "to move" in server.board().content:
        way = next(b for b in server.board().components[0].children if not b.disabled)
        await server.tap(server.ann, way.label)
        taps += 1
    assert len(server.env.http_requests) - before == taps
    assert "Rematch" in labels(server.board())


async def test_the_daily_is_announced_played_and_won(server):
    panel = private(await server.slash(server.admin, "admin settings"))
    await server.admin.select(panel, [server.channel], custom_id="set_daily")
    await server.wait(2)
    view = private(await server.tap(server.ann, "Play"))
    await server.tap(server.ann, labels(view)[0], on=view)
    done = await quit_run(server, server.ann)
    table = private(await server.tap(server.ann, "Today's table", on=done))
    assert "🥇 Ann" in table.content and "streak: 1 day" in table.content
    assert private(await server.tap(server.ann, "Replay", on=done)).attachments
    await server.wait(7)
    assert len(server.public()) == 1

    await server.restart(after=34 * 3600)
    await server.wait(4)
    assert len(server.public()) == 2 and ": Ann" in server.board().content


async def test_a_slow_emulator_is_acknowledged_first_and_answered_after(server):
    view = private(await server.slash(server.ann, "play", game="asterix"))
    pauses = iter([2])
    server.env.bot.core.emulators.before_job = lambda: asyncio.sleep(next(pauses, 0))
    assert (await server.tap(server.ann, "⏸1", on=view)).deferred
    assert "taps left 59" in controller(server, server.ann).attachments[1].description
