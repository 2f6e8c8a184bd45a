"""Bit counts that work both in Python and, as single instructions, in kernels."""

from typing import Any

from numba import types
from numba.extending import intrinsic, overload

from scheduler.kernels.compiling import OPTIONS, shared


def count_bits(mask: int) -> int:
    return mask.bit_count()


def bit_length(mask: int) -> int:
    return mask.bit_length()


@shared
def run_of(first: int, length: int) -> int:
    """The mask of `length` periods from `first` on."""
    return ((1 << length) - 1) << first


@intrinsic
def _ctpop(_typing: Any, _mask: Any) -> Any:
    return types.int64(types.int64), lambda _, builder, __, args: builder.ctpop(args[0])


@intrinsic
def _ctlz(_typing: Any, _mask: Any) -> Any:
    def build(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return builder.ctlz(args[0], context.get_constant(types.boolean, False))

    return types.int64(types.int64), build


@overload(count_bits, jit_options=OPTIONS, strict=False)
def _count_bits(mask: Any) -> Any:
    return lambda mask: _ctpop(mask)


@overload(bit_length, jit_options=OPTIONS, strict=False)
def _bit_length(mask: Any) -> Any:
    return lambda mask: 64 - _ctlz(mask)
