"""How long full strength thinks about a move."""

from dataclasses import dataclass
from typing import Self

_MOVES_EXPECTED = 24
_INCREMENT_SHARE = 0.75
_MOST_OF_CLOCK = 0.5
_STRETCH = 4
"""A hard move may take this many times its share."""
_SURE, _UNSURE = 0.45, 1.5
_ALARMING_FALL = 60


@dataclass(frozen=True)
class Allowance:
    """Seconds. The search is cut off at `limit`. After about `aim` it begins no new iteration."""

    limit: float
    aim: float | None = None

    @classmethod
    def on_clock(cls, left: float, increment: float, moves_to_go: int | None, lag: float) -> Self:
        """`lag` is what each move costs outside the search, which the later moves will need too."""
        moves = min(max(moves_to_go or _MOVES_EXPECTED, 1), _MOVES_EXPECTED)
        share = max(left / moves + _INCREMENT_SHARE * increment - lag, 0)
        limit = min(_STRETCH * share, max(_MOST_OF_CLOCK * left - lag, 0))
        return cls(limit, min(share, limit))

    def is_enough(self, spent: float, focus: float, fall: int) -> bool:
        """`focus` is the best move's share of the nodes, and `fall` is how far its score dropped.

        A move whose rivals were all quickly refuted needs less time, and bad news needs more.
        """
        if self.aim is None:
            return False
        doubt = _UNSURE + (_SURE - _UNSURE) * focus
        alarm = 1 + min(max(fall, 0) / _ALARMING_FALL, 1)
        return spent >= self.aim * doubt * alarm
