"""Render python-chess's piece art into the sheet that board pictures use.

Needs `pip install cairosvg`, which the bot itself then does without.
"""

from pathlib import Path

import cairosvg
import chess.svg

from matchbox.games.chess import drawing
from matchbox.games.tiles import TILE

size = chess.svg.SQUARE_SIZE
count = len(drawing.SHEET_ORDER)
pieces = "".join(
    f'<g transform="translate({place * size} 0)">{chess.svg.PIECES[symbol]}</g>'
    for place, symbol in enumerate(drawing.SHEET_ORDER)
)
cairosvg.svg2png(
    f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {count * size} {size}">{pieces}</svg>',
    write_to=str(Path(drawing.__file__).with_name("pieces.png")),
    output_width=count * TILE,
    output_height=TILE,
)
