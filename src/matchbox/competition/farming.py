"""The limit on what one day's games against one opponent can earn."""

from collections.abc import Sequence
from dataclasses import replace

from matchbox.competition.glicko import Rating

DAILY_GAIN = 40
"""About seven wins' worth for an established player against an equal."""


def limited(before: Rating, after: Rating, earlier_changes: Sequence[float]) -> Rating:
    """`after`, with its gain trimmed. `earlier_changes` are the day's against the same opponent.

    The first game always counts in full, since a newcomer's rating has far to go. After that the
    net gain stays within that game's or `DAILY_GAIN`, whichever is more. Losses are never trimmed.
    """
    if not earlier_changes:
        return after
    room = max(max(DAILY_GAIN, earlier_changes[0]) - sum(earlier_changes), 0)
    if after.value - before.value <= room:
        return after
    # The deviation stays too, or farming would be a way to lose the provisional mark.
    return replace(before, value=before.value + room)
