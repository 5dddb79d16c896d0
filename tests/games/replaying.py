"""Replaying a run, here or in another process."""

import hashlib


def trace(game, position, moves, through_snapshots=False):
    """The score, and a digest of every frame."""
    state, film = game.start(position), []
    for move in moves:
        state = state.play(0, move, film)
        state = game.restore(state.snapshot()) if through_snapshots else state
    frames = hashlib.sha256(b"".join(shot.screen.pixels.tobytes() for shot in film))
    return [state.runs[0].score, frames.hexdigest()]
