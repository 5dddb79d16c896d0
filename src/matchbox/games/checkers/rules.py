"""The moves of English checkers, on bitboards.

The referee runs these functions as they are and the search compiles them, so they keep to what
numba accepts. They are registered with numba in `agents`, which spares the bot from importing it.

Square n is bit n - 1 + (n - 1) // 8. Leaving a gap after every eight squares makes each diagonal
step a shift by 4 or 5, and a step off the side lands in a gap.

A move is an integer. From the low bits: origin (6), destination (6), number of jumps (4), then the
direction of each jump (2 each). Two routes over the same pieces are different moves.
"""

from collections.abc import MutableSequence

BLACK, WHITE = 0, 1
BOARD = 0b11111111_0_11111111_0_11111111_0_11111111
CROWN_ROWS = (0b1111 << 31, 0b1111)
STEPS = (4, 5, -4, -5)
"""By direction. Black's men use the first two and White's the last two."""

MAX_MOVES = 256
QUIET_PLY_LIMIT = 80
"""Forty moves each with no capture and no man moved is a draw."""

_TO_SHIFT, _JUMPS_SHIFT, _ROUTE_SHIFT = 6, 12, 16
_SQUARE_MASK = 63


def lowest_bit(mask: int) -> int:
    """The search replaces this with the processor's instruction."""
    return (mask & -mask).bit_length() - 1


def origin(move: int) -> int:
    return move & _SQUARE_MASK


def destination(move: int) -> int:
    return move >> _TO_SHIFT & _SQUARE_MASK


def jump_count(move: int) -> int:
    return move >> _JUMPS_SHIFT & 15


def jump_step(move: int, jump: int) -> int:
    return STEPS[move >> (_ROUTE_SHIFT + 2 * jump) & 3]


def captured(move: int) -> int:
    taken, at = 0, origin(move)
    for jump in range(jump_count(move)):
        step = jump_step(move, jump)
        taken |= 1 << (at + step)
        at += 2 * step
    return taken


def behind(mask: int, step: int) -> int:
    """The bits from which `step` leads into `mask`."""
    return mask >> step if step > 0 else mask << -step


def heading(pieces: int, kings: int, turn: int, direction: int) -> int:
    """Those of `pieces` that may go in `direction`."""
    return pieces if direction >> 1 == turn else pieces & kings


def jumpers(own: int, other: int, kings: int, turn: int) -> int:
    """The pieces of `own` that can capture."""
    empty = BOARD & ~(own | other)
    found = 0
    for direction in range(4):
        step = STEPS[direction]
        found |= heading(own, kings, turn, direction) & behind(other & behind(empty, step), step)
    return found


def generate(own: int, other: int, kings: int, turn: int, moves: MutableSequence[int]) -> int:
    """Fill `moves` with the legal moves of `own`, whose colour is `turn`, and count them."""
    attackers = jumpers(own, other, kings, turn)
    if attackers:
        return generate_jumps(attackers, own, other, kings, turn, moves)
    empty = BOARD & ~(own | other)
    count = 0
    for direction in range(4):
        step = STEPS[direction]
        movers = heading(own, kings, turn, direction) & behind(empty, step)
        while movers:
            at = lowest_bit(movers)
            moves[count] = at | (at + step) << _TO_SHIFT
            count += 1
            movers &= movers - 1
    return count


def generate_jumps(
    attackers: int, own: int, other: int, kings: int, turn: int, moves: MutableSequence[int]
) -> int:
    """Start each attacker with an empty route, then lengthen the routes in place until all end.

    A man stays a man throughout, so reaching the far row ends its move.
    """
    count = 0
    while attackers:
        at = lowest_bit(attackers)
        moves[count] = at | at << _TO_SHIFT
        count += 1
        attackers &= attackers - 1
    index = 0
    while index < count:
        move = moves[index]
        start, at = 1 << origin(move), destination(move)
        empty = BOARD & ~(own | other) | start
        victims = other & ~captured(move)
        forks = 0
        for direction in range(4):
            step = STEPS[direction]
            open_from = behind(victims & behind(empty, step), step)
            if open_from >> at & 1 and heading(start, kings, turn, direction):
                turning = direction << (_ROUTE_SHIFT + 2 * jump_count(move))
                longer = move + (2 * step << _TO_SHIFT) + (1 << _JUMPS_SHIFT) + turning
                if forks:
                    moves[count] = longer
                    count += 1
                else:
                    moves[index] = longer
                forks += 1
        if not forks:
            index += 1
    return count


def play(own: int, other: int, kings: int, turn: int, move: int) -> tuple[int, int, int]:
    """`own`, `other` and `kings` as the opponent finds them after `move`."""
    start, end, taken = 1 << origin(move), 1 << destination(move), captured(move)
    crowned = end if kings & start else end & CROWN_ROWS[turn]
    return other & ~taken, own & ~start | end, kings & ~(start | taken) | crowned


def is_quiet(kings: int, move: int) -> bool:
    """Whether `move` is a king's step, the only kind that can be undone."""
    return jump_count(move) == 0 and kings >> origin(move) & 1 == 1
