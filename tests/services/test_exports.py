import csv
import io
import json
import zipfile
from dataclasses import replace

import chess.pgn
import pytest

from matchbox.db.models import Episode, Member, RatingChange, Standing
from matchbox.errors import Refusal
from matchbox.services import exports, privacy, standings
from matchbox.services.views import Status
from tests.services.club import ANN, BEN, CAT, SERVER
from tests.support import FOOLS_MATE, HOSTILE_NAMES


async def test_names_stay_text_in_pgn_and_csv(club):
    for name in HOSTILE_NAMES:
        await club.win(ANN, replace(BEN, user_id=len(name) + ord(name[0]) * 100, name=name))
    files = {file.name: file.data for file in await exports.own_matches(club.core, ANN)}
    pgn = io.StringIO(files["chess.pgn"].decode())
    for name in HOSTILE_NAMES:
        game = chess.pgn.read_game(pgn)
        assert game.headers["White"].replace('\\"', '"') == name
        assert [move.uci() for move in game.mainline_moves()] == FOOLS_MATE
    rows = list(csv.DictReader(io.StringIO(files["results.csv"].decode("utf-8-sig"))))
    assert [row["opponent"] for row in rows] == [
        f"'{name}" if name[0] in "=@" else name for name in HOSTILE_NAMES
    ]
    assert {row["result"] for row in rows} == {"win"}


async def test_one_game_can_be_exported_only_in_its_server(club):
    view = await club.move(await club.pair(game="checkers"), "11-15")
    file = await exports.one_match(club.core, SERVER, view.match.id)
    assert file.name.endswith(".pdn") and b"1. 11-15 *" in file.data
    with pytest.raises(Refusal, match="No game with that number"):
        await exports.one_match(club.core, SERVER + 1, view.match.id)


def test_a_large_file_is_zipped():
    text = "1. e4 e5\n" * 1_000_000
    file = exports.File.of("chess.pgn", text)
    assert zipfile.ZipFile(io.BytesIO(file.data)).read("chess.pgn").decode() == text


async def test_either_player_can_keep_a_game_out_of_training(club):
    await privacy.set_trains(club.core, BEN.user_id, False)
    await club.win(ANN, BEN)
    assert not await club.rows(Episode)
    await privacy.set_trains(club.core, BEN.user_id, True)
    await club.win(ANN, BEN)
    assert len(await club.rows(Episode)) == 1


async def test_a_data_export_covers_every_server(club):
    await club.win(ANN, BEN)
    await club.win(replace(CAT, server_id=9), replace(ANN, server_id=9))
    data = json.loads((await privacy.export(club.core, ANN.user_id)).data)
    assert [server["matches"][0]["points"] for server in data["servers"]] == [1, 0]
    assert data["servers"][0]["matches"][0]["moves"] == "f3 e5 g4 Qh4#"
    assert str(BEN.user_id) not in json.dumps(data)


async def test_erasure_removes_a_member_and_leaves_opponents_their_results(club):
    await club.win(BEN, ANN)
    await club.win(replace(CAT, server_id=9), replace(ANN, server_id=9))
    live = await club.move(await club.pair(ANN, CAT), "e2e4", "e7e5")
    await privacy.erase(club.core, ANN.user_id)

    members = await club.rows(Member)
    assert ANN.user_id not in {member.user_id for member in members}
    for model in (Standing, RatingChange):
        assert {row.member_id for row in await club.rows(model)} == {m.id for m in members}
    profile = await standings.profile(club.core, BEN)
    assert profile.careers[0].row.rating == 1662
    assert profile.recent[0].opponent(BEN.user_id).name == "Erased member"
    match = (await club.look(live)).match
    assert (match.status, match.outcome.winner) == (Status.FINISHED, 1)
