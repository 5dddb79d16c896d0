"""How often the gate's test passes candidates whose true strength is known.

    python -m benchmarks.gate

Pairs are drawn from distributions, in the gate's batches, and judged by its own code.
"""

import numpy as np

from matchbox.competition import promotion
from matchbox.competition.promotion import Finding

BATCH, YARDSTICK_PAIRS = 32, 48


def board(draws):
    """Pairs of games, of which this share is drawn. The gain is 50 Elo."""

    def pairs(chance, count, gain):
        win = 0.5 + gain * promotion.BOARD_GAIN - draws / 2
        points = chance.choice([1, 0.5, 0], (count, 2), p=[win, draws, 1 - win - draws])
        return points.mean(axis=1), 1 - points.mean(axis=1)

    return pairs, lambda _: 2 * promotion.BOARD_GAIN


def solo(mean, spread):
    """Whole scores with a long upper tail, which owe nothing to their shared seed."""

    def pairs(chance, count, gain):
        means = mean + gain * promotion.score_gain(mean), mean
        return [chance.gamma(spread**-2, each * spread**2, count).round() for each in means]

    return pairs, promotion.score_gain


CASES = {
    "Board, no draws": board(0),
    "Board, half drawn": board(0.5),
    "Score 20 ± 10%": solo(20, 0.1),
    "Score 35 ± 25%": solo(35, 0.25),
    "Score 50 ± 50%": solo(50, 0.5),
    "Score 1 ± 150%": solo(1, 1.5),
}


def trial(case, chance, gain):
    """One visit to the gate: its finding, and the pairs that it took."""
    pairs, size = case
    own = other = np.empty(0)
    finding = None
    while finding is None:
        ours, theirs = pairs(chance, BATCH, gain)
        own, other = np.append(own, ours), np.append(other, theirs)
        finding = promotion.decide(own - other, size(other.mean()))
    # At worst, it is no better than the champion against the yardstick.
    level = np.subtract(*chance.binomial(2, 0.5, (2, YARDSTICK_PAIRS))) / 2
    if finding is Finding.BETTER and not promotion.holds_ground(level):
        finding = Finding.WORSE
    return finding, len(own)


def passes_in_its_life(case, chance, gain):
    findings = (trial(case, chance, gain)[0] for _ in range(promotion.TRIES))
    return next((each for each in findings if each is not Finding.UNCLEAR), None) is Finding.BETTER


def main():
    chance = np.random.default_rng(1)
    for name, case in CASES.items():
        equal = np.mean([passes_in_its_life(case, chance, 0) for _ in range(10_000)])
        findings, pairs = zip(*(trial(case, chance, 1) for _ in range(2000)), strict=True)
        better = findings.count(Finding.BETTER) / len(findings)
        print(f"| {name} | {equal:.2%} | {better:.1%} | {np.mean(pairs):.0f} |", flush=True)


if __name__ == "__main__":
    main()
