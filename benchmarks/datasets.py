"""Readers for the outside test data, whose folder each benchmark takes as an argument."""

import json
import re

import chess.pgn


def perfts(data):
    """(game, position, {depth: count})"""
    for line in (data / "chess/perft.epd").read_text().splitlines():
        counts = {int(d): int(n) for d, n in re.findall(r"D(\d+) (\d+)", line)}
        yield "chess", line.split(";")[0], counts
    for block in (data / "chess/tricky.perft").read_text().split("\nepd ")[1:]:
        counts = {int(d): int(n) for d, n in re.findall(r"(?m)^perft (\d+) (\d+)", block)}
        yield "chess", block.splitlines()[0], counts
    for case in json.loads((data / "checkers/perft_kings.json").read_text()):
        yield "checkers", case["fen"], dict(enumerate(case["perft"], 1))
    from_start = re.search(r"depths 1 to 11: ([\d, ]+)", (data / "README.md").read_text())[1]
    yield "checkers", None, dict(enumerate(map(int, from_start.split(",")), 1))


def chess_games(path):
    with path.open(encoding="latin-1") as file:
        while game := chess.pgn.read_game(file):
            yield game


def checkers_games(path):
    """Each game's moves, as they are written."""
    for text in path.read_text(encoding="latin-1").split("[Event ")[1:]:
        movetext = re.sub(r"(?m)\{[^}]*\}|^.*\]\s*$|1/2-1/2|\b(?:1-0|0-1)\b", " ", text)
        yield re.findall(r"\d+(?:[-x]\d+)+", movetext)


def tactics(data):
    """(position, the best moves)"""
    for line in (data / "chess/wac.epd").read_text().splitlines():
        board = chess.Board()
        best = board.set_epd(line)["bm"]
        yield board.fen(), {move.uci() for move in best}


def openings(data, game):
    if game == "chess":
        return [g.end().board().fen() for g in chess_games(data / "chess/openings_200.pgn")]
    ballots = json.loads((data / "checkers/3move_english.json").read_text())
    return [ballots["all"][name] for name in ballots["standard"]]
