"""The arena round the cell that a side has chosen, turned so that it is heading up."""

from matchbox.agents.search.bits import compiled
from matchbox.agents.search.hooks import Array, Tree
from matchbox.games.surround import rules

REACH = 6
"""Cells seen in each direction."""
SOLID, RIVAL, OWN_ROOM, RIVAL_ROOM = 1, 2, 4, 8
"""A cell's planes. A side's room is the open cells that it is not walled off from."""


def sketch(tree: Tree, ply: int, replies: Array, view: Array) -> None:
    node = tree.nodes[ply]
    y, x = divmod(node.chosen, rules.STRIDE)
    down, across = y - node.heads[0] // rules.STRIDE, x - node.heads[0] % rules.STRIDE
    own_room, rival_room = node.reach[0], node.reach[1]
    _flood(node.rows, node.chosen, node.chosen, own_room)
    _flood(node.rows, node.chosen, node.heads[1], rival_room)
    place = 0
    for ahead in range(REACH, -REACH - 1, -1):
        for right in range(-REACH, REACH + 1):
            row, column = y + ahead * down + right * across, x + ahead * across - right * down
            cell = row * rules.STRIDE + column
            if not (0 <= row < rules.ROWS and 0 <= column < rules.ROWS):
                view[place] = SOLID
            elif cell == node.heads[1]:
                view[place] = SOLID | RIVAL
            elif rules.is_solid(node.rows, cell):
                view[place] = SOLID
            else:
                own, rival = rules.is_solid(own_room, cell), rules.is_solid(rival_room, cell)
                view[place] = own * OWN_ROOM | rival * RIVAL_ROOM
            place += 1


@compiled
def _flood(rows: Array, taken: int, start: int, room: Array) -> None:
    for row in range(rules.ROWS):
        room[row] = 0
    rules.fill(room, start)
    spreading = 1
    while spreading:
        spreading = 0
        for row in range(1, rules.SIZE + 1):
            solid = rows[row] | (row == taken // rules.STRIDE) << taken % rules.STRIDE
            near = room[row] << 1 | room[row] >> 1 | room[row - 1] | room[row + 1]
            new = near & ~solid & ~room[row]
            room[row] |= new
            spreading |= new
