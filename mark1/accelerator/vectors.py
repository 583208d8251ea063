"""Short vectors of whole numbers for numba, which LLVM turns into the processor's own instructions.

A vector has a fixed number of lanes, which must be written as a number in the source. Operators
work lane by lane. Arrays are indexed as if they were flat, and with no checks.
"""

import operator
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable
from numpy.typing import DTypeLike, NDArray

I32, I64 = ir.IntType(32), ir.IntType(64)


class Vector(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: Any, lanes: int) -> None:
        self.dtype, self.lanes = dtype, lanes
        super().__init__(f"Vector({dtype} x {lanes})")


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, vector: Vector) -> None:
        lane = manager.lookup(vector.dtype).get_value_type()
        super().__init__(manager, vector, ir.VectorType(lane, vector.lanes))


class Operand(NamedTuple):
    kind: Any  # numba's type
    value: Any  # LLVM's value


class Emitter(NamedTuple):
    """Writes the instructions of one operation, whose result has the type `result`."""

    context: Any
    builder: Any
    result: Any

    def address(self, array: Operand, index: Operand, of: Any) -> Any:
        """Return a pointer into an array, to a value of the LLVM type `of`."""
        data = self.context.make_array(array.kind)(self.context, self.builder, array.value).data
        return self.builder.bitcast(self.builder.gep(data, [index.value]), of.as_pointer())

    def cast(self, given: Operand, wanted: Vector) -> Any:
        """Convert a vector to wider numbers, or put one number into every lane."""
        builder, kind = self.builder, self.context.get_value_type(wanted)
        if not isinstance(given.kind, Vector):
            lane = self.context.cast(builder, given.value, given.kind, wanted.dtype)
            first = builder.insert_element(kind(None), lane, I32(0))
            return builder.shuffle_vector(first, first, ir.VectorType(I32, wanted.lanes)(None))
        return (builder.sext if given.kind.dtype.signed else builder.zext)(given.value, kind)


def operation(result: Any, of: Any = None) -> Callable[[Callable[..., Any]], Any]:
    """Let compiled code call a function that emits instructions, or use it for the operator `of`.

    `result` is the type that it returns, or a function that works that out from the arguments'.
    """

    def define(emit: Callable[..., Any]) -> Any:
        def typer(first: Any, second: Any = None, third: Any = None) -> Any:
            if of and not isinstance(first, Vector):
                return None
            kinds = [kind for kind in (first, second, third) if kind is not None]
            return result if isinstance(result, types.Type) else result(*kinds)

        def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            emitter = Emitter(context, builder, signature.return_type)
            return emit(emitter, *map(Operand, signature.args, values))

        type_callable(of or emit)(lambda _: typer)
        lower_builtin(of or emit, Vector if of else types.Any, types.VarArg(types.Any))(lower)
        return emit

    return define


def _vector_of(array: Any, _: Any, lanes: Any) -> Vector | None:
    """Return None until numba says which number the source has for `lanes`."""
    return Vector(array.dtype, lanes.literal_value) if isinstance(lanes, types.Literal) else None


@operation(_vector_of)
def load(emit: Emitter, array: Operand, index: Operand, _lanes: Operand) -> Any:
    """Read so many items of an array, from an index on."""
    place = emit.address(array, index, emit.context.get_value_type(emit.result))
    return emit.builder.load(place, align=1)


@operation(types.void)
def store(emit: Emitter, array: Operand, index: Operand, vector: Operand) -> None:
    """Write a vector into an array of the same type, from an index on."""
    emit.builder.store(vector.value, emit.address(array, index, vector.value.type), align=1)


@operation(_vector_of)
def filled(emit: Emitter, _array: Operand, number: Operand, _lanes: Operand) -> Any:
    """Make a vector of an array's type, with one number in so many lanes."""
    return emit.cast(number, emit.result)


@operation(lambda v: Vector(types.Integer.from_bitwidth(min(64, 2 * v.dtype.bitwidth)), v.lanes))
def widen(emit: Emitter, vector: Operand) -> Any:
    """Return the same numbers in twice as many bits, up to 64."""
    return emit.cast(vector, emit.result)


@operation(types.int64)
def item(emit: Emitter, array: Operand, index: Operand) -> Any:
    """Read one item of an array."""
    place = emit.address(array, index, emit.context.get_data_type(array.kind.dtype))
    return emit.context.cast(emit.builder, emit.builder.load(place), array.kind.dtype, types.int64)


@operation(types.void)
def prefetch(emit: Emitter, array: Operand, index: Operand) -> None:
    """Ask the processor for an item that will be read soon, and once. It need not exist."""
    place = emit.address(array, index, ir.IntType(8))
    kind = ir.FunctionType(ir.VoidType(), [place.type, I32, I32, I32])
    function = cgutils.get_or_insert_function(emit.builder.module, kind, "llvm.prefetch.p0")
    emit.builder.call(function, [place, I32(0), I32(0), I32(1)])


@operation(types.int64)
def nonzero_lanes(emit: Emitter, vector: Operand) -> Any:
    """Return a word with a bit set for each of 64 lanes that is not zero."""
    nonzero = emit.builder.icmp_signed("!=", vector.value, vector.value.type(None))
    return emit.builder.bitcast(nonzero, I64)


@operation(types.int64)
def count_bits(emit: Emitter, word: Operand) -> Any:
    return emit.builder.ctpop(word.value)


@operation(types.int64)
def lowest_bit(emit: Emitter, word: Operand) -> Any:
    """Return the place of a word's lowest set bit."""
    return emit.builder.cttz(word.value, cgutils.false_bit)


def _define_operator(name: str, instruction: str) -> None:
    def emit_it(emit: Emitter, left: Operand, right: Operand) -> Any:
        return getattr(emit.builder, instruction)(left.value, emit.cast(right, left.kind))

    for form in f"__{name}__", f"__i{name}__":
        operation(lambda left, _: left, of=getattr(operator, form))(emit_it)


_INSTRUCTIONS = {"add": "add", "mul": "mul", "and": "and_", "or": "or_", "xor": "xor"}
for _name, _instruction in (_INSTRUCTIONS | {"lshift": "shl", "rshift": "ashr"}).items():
    _define_operator(_name, _instruction)


def aligned(shape: tuple[int, int], kind: DTypeLike) -> NDArray[Any]:
    """Return zeros that start on a cache line. A vector across two takes twice as long to load."""
    size = shape[0] * shape[1] * np.dtype(kind).itemsize
    memory = np.zeros(size + 64, np.uint8)
    start = -memory.ctypes.data % 64
    return memory[start : start + size].view(kind).reshape(shape)
