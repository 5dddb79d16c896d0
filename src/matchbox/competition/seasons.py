"""Seasons, and what a tournament's place is worth in one."""

from collections.abc import Mapping
from datetime import date
from typing import NamedTuple

from matchbox.competition.sheet import places

PODIUM_BONUS = {1: 5, 2: 3, 3: 1}


class Prize(NamedTuple):
    place: int
    season_points: int


def prizes(finishers: Mapping[int, int]) -> dict[int, Prize]:
    """From the places of those who can win prizes, closing the gaps left by those who cannot.

    Each gets a point for playing, one for each who finished below, and any podium bonus.
    """
    ranked = places(finishers, lambda entrant: -finishers[entrant])
    at_or_above = {place: count for count, place in enumerate(ranked.values(), 1)}
    return {
        entrant: Prize(place, 1 + len(ranked) - at_or_above[place] + PODIUM_BONUS.get(place, 0))
        for entrant, place in ranked.items()
    }


def season_of(day: date) -> str:
    """A quarter of the calendar year."""
    return f"{day.year} Q{(day.month + 2) // 3}"


def next_season(day: date) -> date:
    months = (day.month + 2) // 3 * 3
    return date(day.year + months // 12, months % 12 + 1, 1)
