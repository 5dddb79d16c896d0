import re

import discord
import pytest
from PIL import Image

from matchbox.bot.tournaments.lettering import write
from matchbox.services.tournaments import entering
from matchbox.services.views import Person
from tests.bot.server import labels, private
from tests.support import HOSTILE_NAMES


def card(server):
    return [m for m in server.public() if m.content.startswith("## 🏆")][-1]


def announcements(server, word):
    return [m for m in server.public() if m.content.startswith("**") and word in m.content]


def live_boards(server):
    """Each with the place that it is in."""
    places = [server.channel, *server.channel.threads]
    return [(m, place) for place in places for m in server.public(place) if "Resign" in labels(m)]


async def begin(server, players, **options):
    await server.slash(server.admin, "tournament create", **{"game": "chess", **options})
    await begin_with(server, *players)


async def begin_with(server, *players):
    for member in players:
        await server.tap(member, "Join", on=card(server))
    await server.slash(server.admin, "tournament start")
    await server.wait(3)


async def play_round(server, players):
    """Both move, and then whoever comes later in `players` resigns."""
    for board, place in live_boards(server):
        ids = list(map(int, re.findall(r"<@(\d+)>", board.content)))
        seated = [next(each for each in players if each.id == user_id) for user_id in ids]
        for member, move in zip(seated, ("e4", "e5"), strict=True):
            await server.slash(member, "move", channel=place, move=move)
        loser = max(seated, key=players.index)
        question = await server.tap(loser, "Resign", on=board)
        await server.tap(loser, "Resign", on=question.response)
    await server.wait(4)


@pytest.mark.parametrize(
    ("options", "rounds"),
    [
        ({"format": "swiss"}, 2),
        ({}, 3),
        ({"format": "knockout", "best_of": 2}, 4),
        ({"format": "arena", "minutes": 5}, 2),
    ],
    ids=["swiss", "round robin", "knockout", "arena"],
)
async def test_a_tournament_runs_from_creation_to_podium_across_a_restart(server, options, rounds):
    players = [server.ann, server.ben, server.cat, server.join("Dan")]
    await begin(server, players, **options)
    for round in range(rounds):
        boards = live_boards(server)
        assert boards and all(place is not server.channel for _, place in boards)
        assert all(len(board.mentions) == 2 for board, _ in boards)
        if round == 1:
            await server.restart(after=3600)
            await server.wait(2)
        if "minutes" in options and round == rounds - 1:
            await server.slash(server.admin, "tournament pause")
        await play_round(server, players)
    if "minutes" in options:
        question = await server.slash(server.admin, "tournament end")
        await server.tap(server.admin, "End it", on=question.response)
        await server.wait(4)

    (podium,) = announcements(server, "is over")
    assert "🥇 Ann" in podium.content and "🥇 Ann" in card(server).content
    assert [user.id for user in podium.mentions] == [server.ann.id]
    assert [each.attachments[0].filename[-4:] for each in (podium, card(server))] == [".png"] * 2
    assert len(announcements(server, "T1")) == 1 + (
        1 if "minutes" in options else 2 + (not options)
    )
    assert (
        "You are **1st** of 4"
        in private(await server.tap(server.ann, "My tiebreak", on=podium)).content
    )
    files = private(await server.tap(server.ben, "Export", on=podium)).attachments
    assert [file.filename for file in files] == ["tournament-1-standings.csv", "tournament-1.pgn"]
    profile = (await server.slash(server.ann, "profile")).response.message
    assert "🥇 Chess tournament" in str(profile.embeds[0].fields)
    season = (await server.slash(server.ann, "leaderboard", game="chess")).response.message
    assert "Ann · **9**" in season.embeds[0].description


async def test_the_card_shows_entrants_as_typed_and_pings_none_of_them(server):
    await server.slash(server.admin, "tournament create", game="checkers", name="@everyone *Cup*")
    assert labels(card(server)) == ["Join", "Leave"] and ":F>" in card(server).content
    for name in HOSTILE_NAMES[:3]:
        await server.tap(member := server.join(name), "Join", on=card(server))
    assert r"**3 entered:** \@everyone, \_\_a\_\_, =1+1" in card(server).content
    await server.tap(member, "Leave", on=card(server))
    assert "2 entered" in card(server).content and not card(server).mention_everyone


def test_names_in_any_script_are_drawn_with_their_own_letters():
    drawn = set()
    for name in ("日", "本", "한", "글", "ก", "Ж", "😀", "🦊", "🐙", "\U000f0000"):
        write(image := Image.new("RGB", (80, 80)), (5, 40), name, 30, "white")
        drawn.add(image.tobytes())
    assert len(drawn) == 10


async def test_a_typed_start_is_shown_back_and_check_in_pings_those_who_joined(server):
    await server.slash(server.admin, "admin settings", timezone="Tokyo")
    asked = await server.slash(server.admin, "tournament create", game="chess", start="9:30")
    assert labels(private(asked))[:2] == ["Thu 1 January, 09:30", "Thu 1 January, 21:30"]
    assert not server.public()
    await server.tap(server.admin, "Thu 1 January, 09:30", on=asked.response)
    await server.tap(server.ann, "Join", on=card(server))
    await server.restart(after=20 * 60)
    await server.wait(4)
    (call,) = announcements(server, "Check in")
    assert [user.id for user in call.mentions] == [server.ann.id]
    assert "checked in" in private(await server.tap(server.ann, "Check in", on=call)).content


async def test_only_admins_and_the_organiser_role_can_run_one(server):
    await server.slash(server.admin, "tournament create", game="chess")
    for command, options in (
        ("create", {}),
        *((name, {}) for name in ("start", "pause", "resume", "end", "cancel", "log")),
        ("extend", {"by": "5"}),
        ("remove", {"member": server.ben}),
        ("correct", {"number": 1, "result": "draw"}),
    ):
        answer = await server.slash(server.ann, f"tournament {command}", **options)
        assert "admins and organisers" in private(answer).content
    role = server.guild.create_role("Organisers")
    organiser = server.guild.add_member(server.env.create_user("Org"), roles=[role])
    panel = await server.slash(server.admin, "admin tournaments")
    await server.admin.select(panel.response, [role], custom_id="set_organisers")
    await server.slash(organiser, "tournament pause")
    log = private(await server.slash(organiser, "tournament log")).content
    assert f"<@{organiser.id}> paused tournament 1" in log


async def test_missing_permissions_are_named_at_creation(server):
    denied = discord.PermissionOverwrite(create_public_threads=False, attach_files=False)
    channel = server.guild.create_text_channel("x", overwrites={server.guild.default_role: denied})
    answer = await server.slash(server.admin, "tournament create", channel=channel, game="chess")
    assert "Attach Files, Create Public Threads" in private(answer).content


async def test_a_deleted_thread_or_card_comes_back_and_a_refused_thread_is_done_without(server):
    server.env.inject_error("POST", "/channels/*/threads", status=400, code=160006)
    players = [server.ann, server.ben, server.cat, server.join("Dan")]
    await begin(server, players)
    assert sorted(place is server.channel for _, place in live_boards(server)) == [False, True]
    await server.env.bot.http.delete_channel(server.channel.threads[0].id)
    await card(server).delete()
    await server.wait(3)
    assert [place is server.channel for _, place in live_boards(server)] == [True, True]
    await play_round(server, players)
    assert "Round 2 of 3" in card(server).content


async def test_128_players_get_64_boards_and_their_own_page_of_the_standings(server):
    await server.slash(server.admin, "tournament create", game="checkers")
    for number in range(127):
        await entering.join(server.env.bot.core, Person(server.guild.id, 1000 + number, "Other"), 1)
    await begin_with(server, server.ann)
    assert len(live_boards(server)) == len(server.channel.threads) == 64
    page = await server.tap(server.ann, "Standings", on=card(server))
    assert "page 11 of 11" in private(page).content
    assert (
        "page 10 of 11"
        in (await server.tap(server.ann, "← Back", on=page.response)).response.content
    )


async def test_an_agent_that_moves_first_gets_one_thread_and_one_board(server):
    await begin(server, [server.ann], agents="minimax", best_of=1)
    ((board, _),) = live_boards(server)
    assert len(server.channel.threads) == 1 and "**Ann** to move" in board.content


async def test_the_champions_role_follows_the_prize_when_a_cheat_is_barred(server):
    powers = discord.Permissions(manage_guild=True, manage_roles=True)
    top = server.guild.create_role("Top", permissions=powers)
    role = server.guild.create_role("Champion")
    panel = await server.slash(server.admin, "admin tournaments")
    refused = await server.admin.select(panel.response, [role], custom_id="set_champions")
    assert "Manage Roles" in private(refused).content
    boss = server.guild.add_member(server.env.create_user("Boss"), roles=[top])
    panel = await server.slash(boss, "admin tournaments")
    chosen = await boss.select(panel.response, [role], custom_id="set_champions")
    assert f"<@&{role.id}>" in private(chosen).content

    def holders():
        members = server.env.backend.guilds[server.guild.id].members
        return [user_id for user_id, member in members.items() if role.id in member.role_ids]

    await begin(server, [server.ann, server.ben], best_of=1)
    await play_round(server, [server.ann, server.ben])
    assert holders() == [server.ann.id]
    answer = await server.slash(server.admin, "admin bar", member=server.ann)
    await server.wait(4)
    assert "162 rating points from 1 game" in private(answer).content
    assert holders() == [server.ben.id] and "🥇 Ben" in card(server).content
    await server.slash(server.admin, "admin unbar", member=server.ann)
    answer = await server.slash(server.admin, "tournament correct", number=1, result="black")
    await server.wait(4)
    assert "Ann -325, Ben +325" in private(answer).content and holders() == [server.ben.id]
