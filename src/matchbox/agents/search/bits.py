"""Bit operations on 64-bit words, for compiled code only.

Bitboards are signed, because numba turns a mix of signed and unsigned into floats. Its signed
subtraction must not overflow and its right shift copies the sign, so both are replaced here.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from llvmlite import ir
from numba import njit, types
from numba.core import cgutils
from numba.extending import intrinsic, register_jitable

JIT_OPTIONS = {"_nrt": False, "error_model": "numpy"}
"""The search allocates nothing, and without reference counts it runs several times as fast."""

_CACHE_LINE = 64
_jit = partial(njit, no_cpython_wrapper=True, no_cfunc_wrapper=True, **JIT_OPTIONS)


def compiled[F: Callable[..., Any]](function: F) -> F:
    """Compile a function that only compiled code calls."""
    dispatcher: F = _jit(function)
    return dispatcher


def inlined[F: Callable[..., Any]](function: F) -> F:
    """The same, for one that is called so often that the call itself would tell."""
    dispatcher: F = _jit(function, forceinline=True)
    return dispatcher


def signed(word: int) -> int:
    return (word + 2**63) % 2**64 - 2**63


def random_keys(seed: int, *shape: int) -> Any:
    return np.random.default_rng(seed).integers(-(2**63), 2**63, shape, np.int64)


def aligned_zeros(length: int, dtype: Any) -> Any:
    """An array that starts a cache line, so that its rows straddle as few as they can."""
    size = length * dtype.itemsize
    spare = np.zeros(size + _CACHE_LINE, np.uint8)
    return spare[-spare.ctypes.data % _CACHE_LINE :][:size].view(dtype)


@register_jitable(**JIT_OPTIONS)
def bar(level: int) -> int:
    """A byte with its lowest `level` bits set, which a network reads better than a number."""
    return (1 << min(level, 8)) - 1


@intrinsic
def lowest(context: Any, word: Any) -> Any:
    """The index of the lowest set bit."""
    never_zero = ir.Constant(ir.IntType(1), 1)
    return types.int64(types.int64), lambda _, build, __, args: build.cttz(*args, never_zero)


@intrinsic
def count(context: Any, word: Any) -> Any:
    return types.int64(types.int64), lambda _, build, __, args: build.ctpop(*args)


@intrinsic
def swap_bytes(context: Any, word: Any) -> Any:
    return types.int64(types.int64), lambda _, build, __, args: build.bswap(*args)


@intrinsic
def minus(context: Any, word: Any, other: Any) -> Any:
    return types.int64(types.int64, types.int64), lambda _, build, __, args: build.sub(*args)


@intrinsic
def shift_down(context: Any, word: Any, places: Any) -> Any:
    return types.int64(types.int64, types.int64), lambda _, build, __, args: build.lshr(*args)


@intrinsic
def prefetch(typing: Any, array: Any, index: Any) -> Any:
    """Start bringing an element into the processor's cache."""

    def emit(context: Any, build: Any, signature: Any, args: Any) -> None:
        data = context.make_array(array)(context, build, args[0]).data
        address = build.bitcast(build.gep(data, [args[1]]), cgutils.voidptr_t)
        for_reading, keep_close, is_data = map(cgutils.int32_t, (0, 3, 1))
        kind = ir.FunctionType(ir.VoidType(), [address.type, *[cgutils.int32_t] * 3])
        function = cgutils.get_or_insert_function(build.module, kind, "llvm.prefetch.p0")
        build.call(function, [address, for_reading, keep_close, is_data])

    return types.void(array, types.int64), emit


@intrinsic
def copy_record(typing: Any, target: Any, source: Any) -> Any:
    """Assigning a record copies it a byte at a time."""

    def emit(context: Any, build: Any, signature: Any, args: Any) -> None:
        cgutils.raw_memcpy(build, *args, cgutils.intp_t(source.size), 1)

    return types.void(target, source), emit


@compiled
def without_lowest(word: int) -> int:
    rest: int = word & minus(word, 1)
    return rest


@compiled
def scramble(word: int) -> int:
    """Spread every bit of `word` over all of the result."""
    for _ in range(2):
        word = (word ^ shift_down(word, 31)) * 0x2545F4914F6CDD1D
    mixed: int = word ^ shift_down(word, 29)
    return mixed
