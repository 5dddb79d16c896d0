"""Rows of 16-bit numbers as single values, for compiled code only.

A loop over an array would write its sums to memory after every row that it adds. These stay in
vector registers. LLVM splits them to fit whatever the processor has.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, register_model

WIDTH = 128
CELLS = 64

_I32 = ir.IntType(32)
_ROW = ir.VectorType(ir.IntType(16), WIDTH)
_BOARD = ir.VectorType(ir.IntType(8), CELLS)


class _Lanes(types.Type):  # type: ignore[misc]
    pass


@register_model(_Lanes)
class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, lanes: Any) -> None:
        super().__init__(manager, lanes, _ROW)


_LANES = _Lanes("Lanes")


def _address(context: Any, build: Any, signature: Any, args: Any, which: int, vector: Any) -> Any:
    array = context.make_array(signature.args[which])(context, build, args[which])
    return build.bitcast(array.data, vector.as_pointer())


def _dot(build: Any, first: Any, second: Any) -> Any:
    """Neighbours are added first, because x86 has one instruction for that and the product."""
    vector = build.mul(*(build.sext(row, ir.VectorType(_I32, WIDTH)) for row in (first, second)))
    while (size := vector.type.count) > 1:
        if size == WIDTH:
            halves = range(0, size, 2), range(1, size, 2)
        else:
            halves = range(size // 2), range(size // 2, size)
        picks = (ir.Constant(ir.VectorType(_I32, size // 2), list(half)) for half in halves)
        vector = build.add(*(build.shuffle_vector(vector, vector, pick) for pick in picks))
    return build.sext(build.extract_element(vector, _I32(0)), ir.IntType(64))


@intrinsic
def load(typing: Any, row: Any) -> Any:
    def emit(context: Any, build: Any, signature: Any, args: Any) -> Any:
        return build.load(_address(context, build, signature, args, 0, _ROW), align=2)

    return _LANES(row), emit


@intrinsic
def store(typing: Any, row: Any, lanes: Any) -> Any:
    def emit(context: Any, build: Any, signature: Any, args: Any) -> None:
        build.store(args[1], _address(context, build, signature, args, 0, _ROW), align=2)

    return types.void(row, lanes), emit


@intrinsic
def exchange(typing: Any, lanes: Any, old: Any, new: Any) -> Any:
    """`lanes - old + new`"""

    def emit(context: Any, build: Any, signature: Any, args: Any) -> Any:
        return build.add(build.sub(args[0], args[1]), args[2])

    return _LANES(lanes, old, new), emit


@intrinsic
def dot(typing: Any, lanes: Any, weights: Any) -> Any:
    return types.int64(lanes, weights), lambda _, build, __, args: _dot(build, *args)


@intrinsic(prefer_literal=True)
def squared_dot(typing: Any, lanes: Any, weights: Any, ceiling: Any) -> Any:
    """The sum of `clip(lanes, 0, ceiling) ** 2 * weights`. `ceiling * weights` must fit a lane."""

    def emit(context: Any, build: Any, signature: Any, args: Any) -> Any:
        clipped = args[0]
        for beyond, limit in (("<", 0), (">", ceiling.literal_value)):
            edge = ir.Constant(_ROW, [limit] * WIDTH)
            clipped = build.select(build.icmp_signed(beyond, clipped, edge), edge, clipped)
        return _dot(build, build.mul(clipped, args[1]), clipped)

    return types.int64(lanes, weights, ceiling), emit


@intrinsic
def catch_up(typing: Any, seen: Any, cells: Any, before: Any) -> Any:
    """Move `seen` to `before` and `cells` to `seen`, with a bit for each cell that differs."""

    def emit(context: Any, build: Any, signature: Any, args: Any) -> Any:
        places = [_address(context, build, signature, args, which, _BOARD) for which in range(3)]
        old, new = (build.load(place, align=1) for place in places[:2])
        build.store(new, places[0], align=1)
        build.store(old, places[2], align=1)
        return build.bitcast(build.icmp_signed("!=", old, new), ir.IntType(CELLS))

    return types.int64(seen, cells, before), emit
