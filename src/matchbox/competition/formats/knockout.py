"""A seeded bracket of ties, each the best of N games.

The higher seed starts the first game, and sides then alternate. A tie that is level after N games
has one decider, in which the higher seed moves second and goes through on a draw.
"""

from collections import defaultdict
from dataclasses import dataclass, replace

from matchbox.competition.sheet import Bout, Line, Sheet, places


@dataclass(frozen=True)
class Tie:
    upper: int | None
    lower: int | None
    """Each is None for a bye, or until the tie before is decided."""
    bouts: tuple[Bout, ...] = ()
    decided: bool = False
    winner: int | None = None
    """None in a decided tie if neither came."""

    @property
    def players(self) -> list[int]:
        return [each for each in (self.upper, self.lower) if each is not None]

    def score(self, entrant: int) -> float:
        return sum(bout.points_of(entrant) for bout in self.bouts)


def bracket(sheet: Sheet) -> list[list[Tie]]:
    """Each round's ties, from the top of the draw down."""
    by_player: dict[tuple[int, int], list[Bout]] = defaultdict(list)
    for bout in sheet.bouts:
        for player in bout.players:
            by_player[bout.round, player].append(bout)
    field = len(sheet.entrants)
    slots = [sheet.entrants[seed] if seed < field else None for seed in _draw(sheet.rounds)]
    rounds = []
    for round in range(1, sheet.rounds + 1):
        ties = []
        for tie in map(Tie, slots[::2], slots[1::2], strict=True):
            tie = replace(tie, bouts=tuple(by_player[round, tie.players[0]] if tie.players else ()))
            if round < sheet.round:
                # Whoever was paired in the next round went through, whatever is corrected later.
                through = (each for each in tie.players if by_player[round + 1, each])
                tie = replace(tie, decided=True, winner=next(through, None))
            elif round == sheet.round:
                tie = _judged(sheet, tie)
            ties.append(tie)
        rounds.append(ties)
        slots = [tie.winner for tie in ties]
    return rounds


def pair(sheet: Sheet) -> list[Bout]:
    rounds = bracket(sheet)
    if sheet.round and (open_ties := [tie for tie in rounds[sheet.round - 1] if not tie.decided]):
        idle = (tie for tie in open_ties if tie.bouts[-1].points)
        return [_next_game(sheet, sheet.round, tie) for tie in idle]
    following = rounds[sheet.round] if sheet.round < sheet.rounds else []
    return [_next_game(sheet, sheet.round + 1, tie) for tie in following if tie.players]


def standings(sheet: Sheet) -> list[Line]:
    """By how far each has come. Those who went out in the same round share a place."""
    reached, points = dict.fromkeys(sheet.entrants, 0.0), sheet.tally(Bout.points_of)
    for round, ties in enumerate(bracket(sheet)[: sheet.round], 1):
        for tie in ties:
            for player in tie.players:
                reached[player] = round + (player == tie.winner if tie.decided else 0.5)
    ranked = places(sheet.entrants, reached.__getitem__)
    return [Line(entrant, place, points[entrant]) for entrant, place in ranked.items()]


def is_out(sheet: Sheet, entrant: int) -> bool:
    decided = (tie for ties in bracket(sheet) for tie in ties if tie.decided)
    return any(entrant in tie.players and tie.winner != entrant for tie in decided)


def _draw(rounds: int) -> list[int]:
    """The seeds from top to bottom, so that the best meet as late as they can."""
    order = [0]
    for _ in range(rounds):
        order = [each for seed in order for each in (seed, 2 * len(order) - 1 - seed)]
    return order


def _judged(sheet: Sheet, tie: Tie) -> Tie:
    if not tie.players:
        return replace(tie, decided=True)
    if tie.bouts[-1].points is None:
        return tie
    seeded, lead = sorted(tie.players, key=sheet.entrants.index), 0.0
    # In order, since a correction can make the later games needless.
    for bout in tie.bouts:
        if not bout.played and bout.points != (0.5, 0.5):  # A bye or a forfeit settles the tie.
            winner = next((each for each in bout.players if bout.points_of(each)), None)
            return replace(tie, decided=True, winner=winner)
        lead += bout.points_of(seeded[0]) - bout.points_of(seeded[1])
        if abs(lead) > sheet.best_of - bout.leg:
            return replace(tie, decided=True, winner=seeded[lead < 0])
    return tie


def _next_game(sheet: Sheet, round: int, tie: Tie) -> Bout:
    if len(tie.players) == 1:
        return Bout.bye(round, tie.players[0])
    higher, lower = sorted(tie.players, key=sheet.entrants.index)
    leg = len(tie.bouts) + 1
    first, second = (higher, lower) if leg % 2 and leg <= sheet.best_of else (lower, higher)
    return sheet.unless_away(Bout(round, first, second, leg=leg))
