"""Cleaning up what a person typed or pasted, before a game reads it."""

import re
import unicodedata

from matchbox.games.base import BadPosition, UnreadableMove

MAX_MOVE_TEXT = 100
MAX_POSITION_TEXT = 300

DIRECTIONS = {
    form: word[0]
    for word, arrows in {"left": "←⬅◀<", "right": "→➡▶>", "up": "↑⬆🔼", "down": "↓⬇🔽"}.items()
    for form in (word, word[0], *arrows)
}
"""Each way of typing a direction, and its letter."""


def move_text(text: str) -> str:
    if len(text) > MAX_MOVE_TEXT:
        raise UnreadableMove(f"A move is at most {MAX_MOVE_TEXT} characters long.")
    return _plain(text)


def position_text(text: str) -> str:
    """A pasted FEN without the quotes, label or tag that came with it."""
    if len(text) > MAX_POSITION_TEXT:
        raise BadPosition(f"A position is at most {MAX_POSITION_TEXT} characters long.")
    return re.sub(r"(?i)^\[?\s*fen\b:?", "", _plain(text)).strip(" \"'`“”[].")


def _plain(text: str) -> str:
    """Undo what keyboards and pasting add: wide forms, long dashes, invisible marks, quotes."""
    text = re.sub("[‐-―−]", "-", unicodedata.normalize("NFKC", text))
    text = re.sub("[\u200b-\u200f\u2060-\u2069\ufe0e\ufe0f\ufeff]", "", text)
    return " ".join(text.split()).strip(" \"'`“”")
