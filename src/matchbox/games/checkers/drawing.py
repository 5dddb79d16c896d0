"""A checkers position as a picture, as words and as terminal text."""

from collections.abc import Sequence
from functools import cache

from PIL import Image, ImageDraw

from matchbox.games import tiles
from matchbox.games.base import Picture
from matchbox.games.checkers import rules
from matchbox.games.checkers.position import SEATS, Position

_CROWN = [(26, 36), (22, 20), (32, 27), (40, 15), (48, 27), (58, 20), (54, 36)]
_GOLD = {"B": (248, 236, 120), "W": (157, 137, 51)}
_CHARCOAL = (32, 32, 32)


def picture(
    position: Position, seat: int, trail: Sequence[int], routes: Sequence[Sequence[int]]
) -> Picture:
    """`trail` is the last move's route, and `routes` are those of the selected piece."""
    pieces = _letters(position)
    selected = routes[0][0] if routes else None
    targets = sorted({stop for route in routes for stop in route[1:]})
    grid = []
    for square in reading_order(seat):
        shade = tiles.Shade.TRAIL if square in trail else tiles.Shade.PLAIN
        grid.append(
            tiles.tile(
                dark=bool(square),
                shade=tiles.Shade.SELECTED if square == selected else shade,
                target=square in targets,
                paint=_paint,
                piece=pieces.get(square, ""),
                label=(str(square or ""),),
            )
        )
    notes = [f"{SEATS[position.turn].title()} to move."]
    if trail:
        notes.append(f"Last move {' to '.join(map(str, trail))}.")
    if targets:
        notes.append(f"Selected {selected}, to move to {', '.join(map(str, targets))}.")
    for side, name in enumerate(SEATS):
        army = ("king " * position.is_king(at) + str(at) for at in position.pieces(side))
        notes.append(f"{name.title()}: {', '.join(army) or 'nothing'}.")
    alt = f"Checkers board from {SEATS[seat].title()}'s side. {' '.join(notes)}"
    return Picture(tiles.board_png(grid), alt)


def diagram(position: Position, seat: int) -> str:
    pieces = _letters(position)
    cells = [f"{pieces.get(at, '.') + str(at) if at else '':<3}" for at in reading_order(seat)]
    return "\n".join("".join(cells[start : start + 8]).rstrip() for start in range(0, 64, 8))


def reading_order(seat: int) -> list[int]:
    """Square numbers from the top left as `seat` sees them, with 0 for a light square."""
    squares = [place // 2 + 1 if (place // 8 + place) % 2 else 0 for place in range(64)]
    return squares if seat == rules.WHITE else squares[::-1]


def _letters(position: Position) -> dict[int, str]:
    """`b` and `w` for men, and capitals for kings."""
    return {
        square: letter.upper() if position.is_king(square) else letter
        for seat, letter in enumerate("bw")
        for square in position.pieces(seat)
    }


def _paint(image: Image.Image, piece: str, label: tuple[str, ...]) -> None:
    """The number goes in the middle, on the piece if there is one: buttons refer to it."""
    black, king = piece.lower() == "b", piece.isupper()
    if piece:
        image.alpha_composite(_disc(piece))
    ink = tiles.WHITE if black else tiles.BLACK
    middle = tiles.TILE // 2
    tiles.write(image, (middle, middle + 12 * king), label[0], size=27, anchor="mm", ink=ink)


@cache
def _disc(piece: str) -> Image.Image:
    black, king = piece.lower() == "b", piece.isupper()
    scale = tiles.OVERSAMPLE
    disc = Image.new("RGBA", (tiles.TILE * scale,) * 2)
    draw = ImageDraw.Draw(disc)
    centre = (tiles.TILE * scale // 2,) * 2
    draw.circle(centre, 34 * scale, _CHARCOAL if black else tiles.WHITE, tiles.BLACK, 2 * scale)
    if king:
        draw.polygon([(x * scale, y * scale) for x, y in _CROWN], _GOLD[piece])
    else:
        draw.circle(centre, 27 * scale, outline=(96,) * 3 if black else (192,) * 3, width=6)
    return disc.reduce(scale)
