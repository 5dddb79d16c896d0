"""A chess position as a picture, as words and as terminal text."""

from collections.abc import Sequence
from functools import cache
from importlib.resources import files

import chess
from PIL import Image

from matchbox.games import tiles
from matchbox.games.base import Move, Picture

SHEET_ORDER = "PNBRQKpnbrqk"


def picture(
    board: chess.Board,
    side: chess.Color,
    last_move: Move | None,
    selected: str,
    targets: Sequence[str],
) -> Picture:
    pieces = board.piece_map()
    trail = (last_move[:2], last_move[2:4]) if last_move else ()
    in_check = board.king(board.turn) if board.is_check() else None
    grid = []
    for place, square in enumerate(reading_order(side)):
        name, piece = chess.square_name(square), pieces.get(square)
        if name == selected:
            shade = tiles.Shade.SELECTED
        elif square == in_check:
            shade = tiles.Shade.CHECK
        else:
            shade = tiles.Shade.TRAIL if name in trail else tiles.Shade.PLAIN
        grid.append(
            tiles.tile(
                dark=bool(chess.BB_SQUARES[square] & chess.BB_DARK_SQUARES),
                shade=shade,
                target=name in targets,
                paint=_paint,
                piece=piece.symbol() if piece else "",
                label=(name[1] if place % 8 == 0 else "", name[0] if place >= 56 else ""),
            )
        )
    notes = [f"{chess.COLOR_NAMES[board.turn].title()} to move{', in check' * board.is_check()}."]
    if trail:
        notes.append(f"Last move {trail[0]} to {trail[1]}.")
    if targets:
        notes.append(f"Selected {selected}, to move to {', '.join(dict.fromkeys(targets))}.")
    notes += [_army(pieces, color) for color in (chess.WHITE, chess.BLACK)]
    alt = f"Chess board from {chess.COLOR_NAMES[side].title()}'s side. {' '.join(notes)}"
    return Picture(tiles.board_png(grid), alt)


def diagram(board: chess.Board, side: chess.Color) -> str:
    squares = reading_order(side)
    lines = []
    for row in (squares[start : start + 8] for start in range(0, 64, 8)):
        cells = (str(board.piece_at(square) or ".") for square in row)
        lines.append(f"{chess.square_name(row[0])[1]}  {' '.join(cells)}")
    lines.append("   " + " ".join(chess.square_name(square)[0] for square in squares[:8]))
    return "\n".join(lines)


def reading_order(side: chess.Color) -> list[chess.Square]:
    squares = list(chess.SQUARES_MIRRORED)
    return squares if side == chess.WHITE else squares[::-1]


def _army(pieces: dict[chess.Square, chess.Piece], color: chess.Color) -> str:
    own = sorted((-piece.piece_type, at) for at, piece in pieces.items() if piece.color == color)
    listed = (f"{chess.PIECE_NAMES[-kind]} {chess.square_name(at)}" for kind, at in own)
    return f"{chess.COLOR_NAMES[color].title()}: {', '.join(listed)}."


def _paint(image: Image.Image, piece: str, label: tuple[str, ...]) -> None:
    if piece:
        left = SHEET_ORDER.index(piece) * tiles.TILE
        image.alpha_composite(_sheet(), source=(left, 0, left + tiles.TILE, tiles.TILE))
    rank, file = label
    tiles.write(image, (2, 3), rank, size=21, anchor="lt", ink=tiles.BLACK)
    tiles.write(
        image, (tiles.TILE - 2, tiles.TILE - 5), file, size=21, anchor="rs", ink=tiles.BLACK
    )


@cache
def _sheet() -> Image.Image:
    """Colin Burnett's pieces, in `SHEET_ORDER`. `tools/draw_pieces.py` makes the file."""
    with files(__package__).joinpath("pieces.png").open("rb") as file:
        return Image.open(file).convert("RGBA")
