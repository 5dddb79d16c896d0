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
from numba.extending import intrinsic, register_jitable

JIT_OPTIONS = {"_nrt": False, "error_model": "numpy"}
"""The search allocates nothing, and without reference counts it runs several times as fast."""

_jit = partial(njit, no_cpython_wrapper=True, no_cfunc_wrapper=True, **JIT_OPTIONS)


def compiled[F: Callable[..., Any]](function: F) -> F:
    """Compile a function that only compiled code calls."""
    dispatcher: F = _jit(function)
    return dispatcher


def signed(word: int) -> int:
    return (word + 2**63) % 2**64 - 2**63


def random_keys(seed: int, *shape: int) -> Any:
    return np.random.default_rng(seed).integers(-(2**63), 2**63, shape, np.int64)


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
