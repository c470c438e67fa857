"""Structs: ctypes structures, which compiled code holds as one raw pointer, so `board.stone[point]` is a single load.

With NUMBA_BOUNDSCHECK=1, compiled code checks each index against its own field.
"""

import ctypes
import mmap
import operator
from contextlib import suppress
from typing import Any, TypeVar, get_type_hints

import numba
import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils, imputils
from numba.core.typing.templates import AttributeTemplate
from numpy.typing import NDArray

Layout = TypeVar("Layout", bound=type[ctypes.Structure])
Instance = TypeVar("Instance", bound=ctypes.Structure)

_BYTE_POINTER = ir.IntType(8).as_pointer()
_SCALARS = {
    ctypes.c_bool: types.boolean,
    ctypes.c_int8: types.int8,
    ctypes.c_int16: types.int16,
    ctypes.c_uint16: types.uint16,
    ctypes.c_int32: types.int32,
    ctypes.c_int64: types.int64,
    ctypes.c_float: types.float32,
    ctypes.c_double: types.float64,
}


def struct(layout: Layout) -> Layout:
    """Give a ctypes structure the fields that its annotations name, and let kernels take it.

    A field is an `int`, a `float`, a `bool`, another struct, or `Annotated[..., ctype]` for a smaller number or a row.
    Assigning a struct or a row to a field or an element copies it.
    """
    plain: dict[type, Any] = {int: ctypes.c_int64, float: ctypes.c_double, bool: ctypes.c_bool}
    layout._fields_ = [
        (name, hint.__metadata__[0] if hasattr(hint, "__metadata__") else plain.get(hint, hint))
        for name, hint in get_type_hints(layout, include_extras=True).items()
    ]
    pointer = _Pointer(layout)
    extending.typeof_impl.register(layout, lambda instance, context: pointer)
    return layout


def reserve(layout: type[Instance], large_pages: bool = False) -> Instance:
    """Return a large struct of zeros, which takes memory only where it is written to.

    Scattered reads are much quicker in large pages, where the system has them, but each takes megabytes at once.
    """
    memory = mmap.mmap(-1, ctypes.sizeof(layout), access=mmap.ACCESS_COPY)
    if large_pages:
        with suppress(AttributeError, OSError):
            memory.madvise(mmap.MADV_HUGEPAGE)
    return layout.from_buffer(memory)


def first_of(row: Any, count: int) -> NDArray[Any]:
    """Copy the start of a struct's row."""
    return np.frombuffer(row, row._type_, count).copy()


def prefetch(row: Any, index: int) -> None:
    """Have the processor begin to fetch an element that a kernel will soon read."""


class _Pointer(types.Type):
    """The Numba type of a struct or of one of its rows."""

    def __init__(self, layout: Any) -> None:
        self.layout = layout
        owner = layout.__module__ if hasattr(layout, "_fields_") else "row"
        super().__init__(f"{owner}.{layout.__name__}")


@extending.register_model(_Pointer)
class _PointerModel(extending.models.PrimitiveModel):
    def __init__(self, manager: Any, pointer: _Pointer) -> None:
        super().__init__(manager, pointer, _BYTE_POINTER)


@extending.unbox(_Pointer)
def _unbox(pointer: _Pointer, instance: Any, call: Any) -> Any:
    address_of = call.pyapi.unserialize(call.pyapi.serialize_object(ctypes.addressof))
    address = call.pyapi.call_function_objargs(address_of, [instance])
    value = call.pyapi.long_as_voidptr(address)
    call.pyapi.decref(address)
    call.pyapi.decref(address_of)
    return extending.NativeValue(value)


def _value_type(ctype: Any) -> Any:
    """Every number reads as 64 bits, so that a kernel compiles once and computes as Python does."""
    if ctype is ctypes.c_bool:
        return types.boolean
    if ctype in (ctypes.c_float, ctypes.c_double):
        return types.float64
    return types.int64 if ctype in _SCALARS else _Pointer(ctype)


def _load(context: Any, builder: Any, ctype: Any, address: Any) -> Any:
    if ctype not in _SCALARS:
        return address
    stored = _SCALARS[ctype]
    data = builder.load(_typed(context, builder, stored, address))
    _tell_apart(data, address.path)
    value = context.data_model_manager[stored].from_data(builder, data)
    return context.cast(builder, value, stored, _value_type(ctype))


def _store(context: Any, builder: Any, ctype: Any, address: Any, value: Any, given: Any) -> None:
    if ctype in _SCALARS:
        stored = _SCALARS[ctype]
        data = context.data_model_manager[stored].as_data(builder, context.cast(builder, value, given, stored))
        _tell_apart(builder.store(data, _typed(context, builder, stored, address)), address.path)
    else:
        _copy(builder, address, value, ctypes.sizeof(ctype))


def _tell_apart(access: Any, path: tuple[str, ...]) -> None:
    """Tell LLVM that a store to one field changes no other (type-based alias analysis), which saves reloading them.

    A path names a type, and then the field if that is known. It may overlap only the paths that begin with it.
    """
    add, offset = access.module.add_metadata, ir.IntType(64)(0)
    node = add(["structs"])
    for name in path:
        node = add([name, node, offset])
    access.set_metadata("tbaa", add([node, node, offset]))


def _copy(builder: Any, target: Any, source: Any, size: int) -> None:
    """Copy in vector-sized blocks. The C library's copy is several times slower on a board on some CPUs."""
    block = min(size, 64)
    block_pointer = ir.VectorType(ir.IntType(8), block).as_pointer()

    def copy_block(offset: Any) -> None:
        places = [builder.bitcast(builder.gep(base, [offset]), block_pointer) for base in (source, target)]
        builder.store(builder.load(places[0], align=1), places[1], align=1)

    with cgutils.for_range(builder, cgutils.intp_t(size // block)) as loop:
        copy_block(builder.mul(loop.index, cgutils.intp_t(block)))
    copy_block(cgutils.intp_t(size - block))


def _typed(context: Any, builder: Any, stored: Any, address: Any) -> Any:
    return builder.bitcast(address, context.get_data_type(stored).as_pointer())


def _field(builder: Any, pointer: _Pointer, base: Any, name: str) -> tuple[Any, Any]:
    offset = cgutils.intp_t(getattr(pointer.layout, name).offset)
    ctype, address = dict(pointer.layout._fields_)[name], builder.gep(base, [offset], inbounds=True)
    address.path = (ctype.__name__, f"{pointer.name}.{name}")
    return ctype, address


def _element(context: Any, builder: Any, signature: Any, values: Any) -> tuple[Any, Any]:
    row = signature.args[0].layout
    index = context.cast(builder, values[1], signature.args[1], types.intp)
    if numba.config.BOUNDSCHECK:
        with cgutils.if_unlikely(builder, builder.icmp_unsigned(">=", index, index.type(row._length_))):
            context.call_conv.return_user_exc(builder, IndexError, (f"index outside {row.__name__}",))
    elements = builder.bitcast(values[0], ir.ArrayType(ir.IntType(8), ctypes.sizeof(row._type_)).as_pointer())
    address = builder.bitcast(builder.gep(elements, [index], inbounds=True), _BYTE_POINTER)
    address.path = getattr(values[0], "path", (row.__name__,)) if row._type_ in _SCALARS else (row._type_.__name__,)
    return row._type_, address


@extending.infer_getattr
class _Fields(AttributeTemplate):
    key = _Pointer

    def generic_resolve(self, pointer: _Pointer, name: str) -> Any:
        ctype = dict(getattr(pointer.layout, "_fields_", ())).get(name)
        return None if ctype is None else _value_type(ctype)


@extending.lower_getattr_generic(_Pointer)
def _get_field(context: Any, builder: Any, pointer: _Pointer, base: Any, name: str) -> Any:
    return _load(context, builder, *_field(builder, pointer, base, name))


@extending.lower_setattr_generic(_Pointer)
def _set_field(context: Any, builder: Any, signature: Any, values: Any, name: str) -> None:
    ctype, address = _field(builder, signature.args[0], values[0], name)
    _store(context, builder, ctype, address, values[1], signature.args[1])


@extending.type_callable(operator.getitem)
def _type_get_element(context: Any) -> Any:
    return lambda row, index: _value_type(row.layout._type_) if isinstance(row, _Pointer) else None


@extending.type_callable(operator.setitem)
def _type_set_element(context: Any) -> Any:
    return lambda row, index, value: types.none if isinstance(row, _Pointer) else None


@imputils.lower_builtin(operator.getitem, _Pointer, types.Integer)
def _get_element(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return _load(context, builder, *_element(context, builder, signature, values))


@imputils.lower_builtin(operator.setitem, _Pointer, types.Integer, types.Any)
def _set_element(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    ctype, address = _element(context, builder, signature, values)
    _store(context, builder, ctype, address, values[2], signature.args[2])
    return context.get_dummy_value()


@extending.type_callable(prefetch)
def _type_prefetch(context: Any) -> Any:
    return lambda row, index: types.none if isinstance(row, _Pointer) else None


@extending.lower_builtin(prefetch, _Pointer, types.Integer)
def _prefetch(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    _, address = _element(context, builder, signature, values)
    arguments = [address, *map(cgutils.int32_t, (0, 3, 1))]  # To read, into the nearest cache, as data.
    kind = ir.FunctionType(ir.VoidType(), [argument.type for argument in arguments])
    builder.call(cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0"), arguments)
    return context.get_dummy_value()
