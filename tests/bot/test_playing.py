import io
import re

import chess.pgn

from tests.bot.server import labels, private
from tests.support import FOOLS_MATE, HOSTILE_NAMES


async def test_play_starts_at_once_and_two_taps_make_a_move_that_is_answered(server):
    await server.slash(server.ann, "play", side="white")
    first = server.board()
    assert "rated · 1 day a move" in first.content
    assert "White to move" in first.attachments[0].description
    await server.tap(server.ann, "d2", "d4")
    board = server.board()
    assert board.id == first.id and len(server.public()) == 1
    assert "`1. d4 " in board.content and "**Ann** to move" in board.content


async def test_a_whole_game_reaches_a_leaderboard_that_survives_a_restart(server):
    await server.pair()
    await server.type_moves(["f3", "e5", "G4"])
    await server.restart(after=30 * 86_400)
    await server.wait(3)
    await server.tap(server.ben, "♛d8", "Qh4#")
    assert "**Ben wins** by checkmate" in server.board().content
    await server.restart()
    table = (await server.slash(server.ann, "leaderboard", game="chess")).response.content
    assert "🥇 Ben · **1662?**" in table and "Ann · **1338?** · 1 game ◀" in table
    assert "🤖 Minimax 8" in table

    file = private(await server.tap(server.cat, "PGN")).attachments[0]
    game = chess.pgn.read_game(io.StringIO((await file.read()).decode()))
    assert [move.uci() for move in game.mainline_moves()] == FOOLS_MATE


async def test_errors_are_private_and_say_what_to_do(server):
    await server.slash(server.ann, "play", game="checkers", position="W:W22,30:B1,18")
    refusal = private(await server.slash(server.ann, "move", move="30-26"))
    assert refusal.content == "You must capture: 22x15"
    assert "not playing in this game" in private(await server.tap(server.cat, "22x15")).content
    assert "no such agent" in private(await server.slash(server.ben, "play", opponent="x")).content


async def test_an_ambiguous_move_is_asked_about(server):
    await server.slash(server.ann, "play", game="checkers", position="W:W22:B9,10,17,18")
    question = private(await server.slash(server.ann, "move", move="22x6"))
    assert labels(question) == ["22x13x6", "22x15x6"]
    await server.tap(server.ann, "22x15x6", on=question)
    assert "22x15x6" in server.board().content


async def test_an_old_button_makes_no_second_move_and_gets_an_answer(server):
    await server.slash(server.ann, "play", position="8/7P/8/8/8/8/k7/4K3 w")
    question = private(await server.slash(server.ann, "move", move="h7h8"))
    await server.slash(server.ann, "move", move="Ke2")
    assert "already changed" in private(await server.tap(server.ann, "Queen", on=question)).content


async def test_autocomplete_offers_moves_that_can_be_sent_as_they_are(server):
    await server.pair()
    choices = await server.ann.autocomplete(server.channel, "move", "move", "nf")
    assert [choice["name"] for choice in choices] == ["Nf3"]
    await server.type_moves([choices[0]["value"]])
    assert "1. Nf3" in server.board().content


async def test_a_queen_with_27_moves_is_played_by_touch(server):
    await server.slash(server.ann, "play", position="8/7k/8/8/3Q4/8/8/1K6 b - - 0 1", side="white")
    await server.tap(server.ann, "♛d4")
    menus = [row.children[0] for row in server.board().components[:2]]
    assert sum(len(menu.options) for menu in menus) > 25
    last = menus[1].options[-1]
    await server.ann.select(server.board(), [last.value], custom_id=menus[1].custom_id)
    assert f"2. {last.label}" in server.board().content


async def test_resigning_asks_first_and_a_rematch_follows(server):
    await server.pair()
    await server.type_moves(["e4", "e5"])
    await server.tap(server.ann, "Keep playing", on=private(await server.tap(server.ann, "Resign")))
    assert "to move" in server.board().content
    await server.tap(server.ann, "Resign", on=private(await server.tap(server.ann, "Resign")))
    assert "**Ben wins** by resignation" in server.board().content
    await server.tap(server.ann, "Rematch")
    await server.tap(server.ben, "Accept")
    assert "**Ben** to move" in server.board().content


async def test_a_draw_by_agreement(server):
    await server.pair()
    await server.type_moves(["e4", "e5"])
    await server.tap(server.ann, "Draw")
    await server.tap(server.ben, "Accept draw")
    assert "**Draw** by agreement" in server.board().content


async def test_hints_and_undo_appear_only_in_casual_games(server):
    await server.slash(server.ann, "play", side="white")
    assert not {"Hint", "Undo"} & set(labels(server.board()))
    await server.slash(server.ann, "play", side="white", rated=False)
    await server.tap(server.ann, "Play it", on=private(await server.tap(server.ann, "Hint")))
    assert "`1. " in server.board().content
    await server.tap(server.ann, "Undo")
    assert "`1. " not in server.board().content


async def test_a_member_who_confirms_moves_is_asked(server):
    await server.slash(server.ann, "preferences", confirm_moves=True)
    await server.pair()
    await server.tap(server.ann, "e2", "e4")
    assert "play **e4**?" in server.board().content
    await server.tap(server.ann, "← Back", "d2", "d4", "Confirm")
    assert "`1. d4`" in server.board().content


async def test_the_engine_says_that_it_is_warming_up_and_then_moves(server):
    server.env.bot.core.pool.ready = False
    await server.slash(server.ann, "play", side="black")
    assert "warming up" in server.board().content
    server.env.bot.core.pool.ready = True
    await server.wait(7)
    assert "**Ann** to move" in server.board().content


async def test_a_flag_falls_without_anyone_tapping(server):
    await server.pair(clock="1+0")
    await server.type_moves(["e4", "e5"])
    await server.wait(65)
    assert "**Ben wins** by timeout" in server.board().content


async def test_names_show_as_typed_and_only_the_challenged_are_pinged(server):
    for name in HOSTILE_NAMES:
        await server.slash(server.join(name), "challenge", member=server.ben)
        card = server.board()
        assert name in re.sub(r"\\(.)", r"\1", card.content) and not card.mention_everyone
        assert "__" not in card.content
        assert [user.id for user in card.mentions] == [server.ben.id]


async def test_the_waiting_players_tap_leaves_the_movers_piece_in_hand(server):
    await server.pair()
    await server.tap(server.ann, "a2")
    assert "not your move" in private(await server.tap(server.ben, "a4")).content
    assert "Move from a2" in server.board().content


async def test_a_draw_against_an_agent_is_confirmed_first(server):
    await server.slash(server.ann, "play", side="white")
    await server.type_moves(["e4"])
    question = private(await server.tap(server.ann, "Draw"))
    assert "Declined" in private(await server.tap(server.ann, "Offer a draw", on=question)).content
