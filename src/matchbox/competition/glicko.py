"""Glicko-2, from Mark Glickman's "Example of the Glicko-2 system"."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

TAU = 0.5
NEW_DEVIATION = 350.0
PROVISIONAL_DEVIATION = 110
_SCALE = 400 / math.log(10)
_BRACKET = 0.1
_PRECISION = 1e-9


@dataclass(frozen=True)
class Rating:
    value: float = 1500.0
    deviation: float = NEW_DEVIATION
    volatility: float = 0.06

    @property
    def provisional(self) -> bool:
        return self.deviation >= PROVISIONAL_DEVIATION

    def after_idling(self, periods: float) -> Rating:
        variance = self.deviation**2 + periods * (self.volatility * _SCALE) ** 2
        return replace(self, deviation=min(math.sqrt(variance), NEW_DEVIATION))

    def after(self, results: Sequence[tuple[Rating, float]]) -> Rating:
        """The rating after one period's games, each an opponent and the points scored."""
        information = surprise = 0.0
        for opponent, points in results:
            weight = 1 / math.sqrt(1 + 3 * (opponent.deviation / _SCALE / math.pi) ** 2)
            odds = math.exp(weight * (opponent.value - self.value) / _SCALE)
            information += weight**2 * odds / (1 + odds) ** 2
            surprise += weight * (points - 1 / (1 + odds))
        prior = (self.deviation / _SCALE) ** 2
        volatility = _next_volatility(
            self.volatility, prior + 1 / information, surprise / information
        )
        variance = 1 / (1 / (prior + volatility**2) + information)
        deviation = min(math.sqrt(variance) * _SCALE, NEW_DEVIATION)
        return Rating(self.value + variance * surprise * _SCALE, deviation, volatility)


def _next_volatility(volatility: float, variance: float, improvement: float) -> float:
    """Step 5 of the paper. After a huge upset it also has absurd roots, so take the nearest."""
    start = math.log(volatility**2)

    def slope(x: float) -> float:
        spread = variance + math.exp(x)
        return math.exp(x) * (improvement**2 - spread) / (2 * spread**2) - (x - start) / TAU**2

    rising = slope(start) > 0
    step = _BRACKET if rising else -_BRACKET
    far = start + step
    while (slope(far) > 0) == rising:
        far += step
    low, high = sorted((far - step, far))
    while high - low > _PRECISION:
        middle = (low + high) / 2
        low, high = (middle, high) if slope(middle) > 0 else (low, middle)
    return math.exp(low / 2)
