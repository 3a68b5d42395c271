"""A SIMD vector type for numba, with its arithmetic, loads, stores and masked operations.

LLVM vectorizes neither `exp` nor the short loops of a small Cholesky factorization by itself, and
those take most of the solver's time. It maps these vectors to any processor's instructions.
"""

import math
import operator
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.core.base import BaseContext
from numba.core.typing.templates import Signature
from numba.extending import lower_builtin, models, register_model, type_callable

from ...core.typing import FloatArray
from .compilation import CompiledFunction

VECTOR_WIDTH = 16
ACCUMULATOR_WIDTH = 8
FMA_FLAGS = ("contract",)  # allows a multiplication and an addition to be fused

# A value of `SimdVector` type. It exists only inside compiled code.
type Vector = Any
type Codegen = Callable[[BaseContext, ir.IRBuilder, Signature, Sequence[ir.Value]], ir.Value]
type IntrinsicDefinition = tuple[Signature, Codegen]

# numba's annotations do not show that callers omit an intrinsic's first parameter.
intrinsic: Callable[[CompiledFunction], CompiledFunction] = extending.intrinsic


def round_up(size: int, multiple: int = VECTOR_WIDTH) -> int:
    return -(-size // multiple) * multiple


def allocate_aligned(*shape: int) -> FloatArray:
    """Return zeros that start on a 64-byte cache line, so that no vector load is misaligned."""
    size = math.prod(shape)
    buffer = np.zeros(size + 7)
    start = -buffer.ctypes.data // 8 % 8
    return buffer[start : start + size].reshape(shape)


class SimdVector(types.Type):
    """numba's type for `width` float64 lanes."""

    def __init__(self, width: int) -> None:
        self.width = width
        super().__init__(name=f"SimdVector({width})")


@register_model(SimdVector)
class SimdVectorModel(models.PrimitiveModel):
    def __init__(self, model_manager: object, vector_type: SimdVector) -> None:
        llvm_type = ir.VectorType(ir.DoubleType(), vector_type.width)
        super().__init__(model_manager, vector_type, llvm_type)


def _emit_shuffle(builder: ir.IRBuilder, vector: ir.Value, lanes: Sequence[int]) -> ir.Value:
    mask = ir.Constant(ir.VectorType(ir.IntType(32), len(lanes)), list(lanes))
    return builder.shuffle_vector(vector, vector, mask)


def _emit_broadcast(
    context: BaseContext, builder: ir.IRBuilder, value: ir.Value, value_type: types.Type, width: int
) -> ir.Value:
    """Repeat a scalar in every lane. A vector is returned unchanged."""
    if isinstance(value_type, SimdVector):
        return value
    one_lane = ir.Constant(ir.VectorType(ir.DoubleType(), 1), None)
    scalar = context.cast(builder, value, value_type, types.float64)
    one_lane = builder.insert_element(one_lane, scalar, ir.IntType(32)(0))
    return _emit_shuffle(builder, one_lane, [0] * width)


def _emit_lane_mask(builder: ir.IRBuilder, bit_mask: ir.Value, width: int) -> ir.Value:
    return builder.bitcast(bit_mask, ir.VectorType(ir.IntType(1), width))


def _emit_pointer(
    context: BaseContext,
    builder: ir.IRBuilder,
    signature: Signature,
    args: Sequence[ir.Value],
    vector_type: SimdVector,
) -> ir.Value:
    """Return a vector pointer to ``array[index]``, where `args` starts with those two."""
    array_type, index_type = signature.args[:2]
    array = context.make_array(array_type)(context, builder, args[0])
    is_tuple = isinstance(index_type, types.BaseTuple)
    index = cgutils.unpack_tuple(builder, args[1]) if is_tuple else [args[1]]
    pointer = cgutils.get_item_pointer(context, builder, array_type, array, index)
    return builder.bitcast(pointer, context.get_value_type(vector_type).as_pointer())


def _register_binary_operation(
    function: CompiledFunction, emit: Callable[[ir.IRBuilder, ir.Value, ir.Value], ir.Value]
) -> None:
    """Overload `function` for two arguments of which at least one is a vector."""

    def infer_type(left: types.Type, right: types.Type) -> SimdVector | None:
        return next((operand for operand in (left, right) if isinstance(operand, SimdVector)), None)

    def codegen(
        context: BaseContext, builder: ir.IRBuilder, signature: Signature, args: Sequence[ir.Value]
    ) -> ir.Value:
        left, right = (
            _emit_broadcast(context, builder, value, value_type, signature.return_type.width)
            for value, value_type in zip(args, signature.args, strict=True)
        )
        return emit(builder, left, right)

    type_callable(function)(lambda context: infer_type)
    lower_builtin(function, SimdVector, SimdVector)(codegen)
    lower_builtin(function, SimdVector, types.Number)(codegen)
    lower_builtin(function, types.Number, SimdVector)(codegen)


def maximum(left: Vector, right: Vector) -> Vector:
    """Return the larger value in each lane."""
    return np.maximum(left, right)


_register_binary_operation(operator.add, lambda builder, a, b: builder.fadd(a, b, flags=FMA_FLAGS))
_register_binary_operation(operator.sub, lambda builder, a, b: builder.fsub(a, b, flags=FMA_FLAGS))
_register_binary_operation(operator.mul, lambda builder, a, b: builder.fmul(a, b, flags=FMA_FLAGS))
_register_binary_operation(operator.truediv, lambda builder, a, b: builder.fdiv(a, b))
_register_binary_operation(
    operator.gt, lambda builder, a, b: builder.uitofp(builder.fcmp_ordered(">", a, b), a.type)
)
_register_binary_operation(
    maximum, lambda builder, a, b: builder.select(builder.fcmp_ordered("<", a, b), b, a)
)
type_callable(operator.neg)(lambda context: lambda x: x if isinstance(x, SimdVector) else None)
lower_builtin(operator.neg, SimdVector)(lambda context, builder, _, args: builder.fneg(args[0]))


def create_load_function(width: int) -> CompiledFunction:
    """Return an intrinsic ``load(array, index)`` that reads `width` values from that index on."""
    vector_type = SimdVector(width)

    def load(typing_context: object, array: types.Array, index: types.Type) -> IntrinsicDefinition:
        def codegen(
            context: BaseContext,
            builder: ir.IRBuilder,
            signature: Signature,
            args: Sequence[ir.Value],
        ) -> ir.Value:
            pointer = _emit_pointer(context, builder, signature, args, vector_type)
            return builder.load(pointer, align=8, typ=context.get_value_type(vector_type))

        return vector_type(array, index), codegen

    return intrinsic(load)


load = create_load_function(VECTOR_WIDTH)


@intrinsic
def store(
    typing_context: object, array: types.Array, index: types.Type, vector: SimdVector
) -> IntrinsicDefinition:
    def codegen(
        context: BaseContext, builder: ir.IRBuilder, signature: Signature, args: Sequence[ir.Value]
    ) -> None:
        builder.store(args[2], _emit_pointer(context, builder, signature, args, vector), align=8)

    return types.void(array, index, vector), codegen


@intrinsic
def sum_lanes(typing_context: object, vector: SimdVector) -> IntrinsicDefinition:
    def codegen(
        context: BaseContext, builder: ir.IRBuilder, signature: Signature, args: Sequence[ir.Value]
    ) -> ir.Value:
        sums = args[0]
        while half := sums.type.count // 2:
            lower = _emit_shuffle(builder, sums, range(half))
            upper = _emit_shuffle(builder, sums, range(half, 2 * half))
            sums = builder.fadd(lower, upper, flags=FMA_FLAGS)
        return builder.extract_element(sums, ir.IntType(32)(0))

    return types.float64(vector), codegen


@intrinsic
def accumulate_masked(
    typing_context: object,
    array: types.Array,
    index: types.Type,
    bit_mask: types.Integer,
    vector: SimdVector,
) -> IntrinsicDefinition:
    """Add the lanes in `bit_mask` to partial sums at `index`, which is faster than `sum_lanes`."""
    accumulator_type = SimdVector(ACCUMULATOR_WIDTH)

    def codegen(
        context: BaseContext, builder: ir.IRBuilder, signature: Signature, args: Sequence[ir.Value]
    ) -> None:
        pointer = _emit_pointer(context, builder, signature, args, accumulator_type)
        sums = builder.load(pointer, align=8, typ=context.get_value_type(accumulator_type))
        lane_mask = _emit_lane_mask(builder, args[2], vector.width)
        for start in range(0, vector.width, ACCUMULATOR_WIDTH):
            lanes = range(start, start + ACCUMULATOR_WIDTH)
            new_sums = builder.fadd(sums, _emit_shuffle(builder, args[3], lanes), flags=FMA_FLAGS)
            sums = builder.select(_emit_shuffle(builder, lane_mask, lanes), new_sums, sums)
        builder.store(sums, pointer, align=8)

    return types.void(array, index, types.uint32, vector), codegen


@intrinsic
def add_masked(
    typing_context: object, bit_mask: types.Integer, vector: SimdVector, scalar: types.Float
) -> IntrinsicDefinition:
    """Add `scalar` to the lanes in `bit_mask`."""

    def codegen(
        context: BaseContext, builder: ir.IRBuilder, signature: Signature, args: Sequence[ir.Value]
    ) -> ir.Value:
        addend = _emit_broadcast(context, builder, args[2], scalar, vector.width)
        sums = builder.fadd(args[1], addend)
        return builder.select(_emit_lane_mask(builder, args[0], vector.width), sums, args[1])

    return vector(types.uint32, vector, scalar), codegen


@intrinsic
def apply_mask(
    typing_context: object, bit_mask: types.Integer, vector: SimdVector
) -> IntrinsicDefinition:
    """Set the lanes that are not in `bit_mask` to zero."""

    def codegen(
        context: BaseContext, builder: ir.IRBuilder, signature: Signature, args: Sequence[ir.Value]
    ) -> ir.Value:
        lane_mask = _emit_lane_mask(builder, args[0], vector.width)
        return builder.select(lane_mask, args[1], args[1].type(None))

    return vector(types.uint32, vector), codegen


@intrinsic
def shift_into_exponent(typing_context: object, vector: SimdVector) -> IntrinsicDefinition:
    """Shift each lane's lowest bits into its floating-point exponent field."""

    def codegen(
        context: BaseContext, builder: ir.IRBuilder, signature: Signature, args: Sequence[ir.Value]
    ) -> ir.Value:
        integer_type = ir.VectorType(ir.IntType(64), vector.width)
        mantissa_bits = integer_type([52] * vector.width)
        shifted = builder.shl(builder.bitcast(args[0], integer_type), mantissa_bits)
        return builder.bitcast(shifted, args[0].type)

    return vector(vector), codegen


@intrinsic
def evaluate_polynomial(
    typing_context: object, vector: SimdVector, coefficients: types.UniTuple
) -> IntrinsicDefinition:
    """`coefficients` starts with the constant. Even and odd powers are summed independently."""

    def codegen(
        context: BaseContext, builder: ir.IRBuilder, signature: Signature, args: Sequence[ir.Value]
    ) -> ir.Value:
        def emit_horner(x: ir.Value, terms: list[ir.Value]) -> ir.Value:
            *lower_terms, value = terms
            for term in reversed(lower_terms):
                value = builder.fadd(builder.fmul(value, x, flags=FMA_FLAGS), term, flags=FMA_FLAGS)
            return value

        terms = [
            _emit_broadcast(context, builder, coefficient, types.float64, vector.width)
            for coefficient in cgutils.unpack_tuple(builder, args[1])
        ]
        square = builder.fmul(args[0], args[0])
        even_part, odd_part = emit_horner(square, terms[::2]), emit_horner(square, terms[1::2])
        return emit_horner(args[0], [even_part, odd_part])

    return vector(vector, coefficients), codegen
