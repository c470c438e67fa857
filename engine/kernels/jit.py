"""Kernels: plain functions of numbers, arrays and structs, which Numba compiles. The same source runs in Python too."""

import functools
import gc
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any, TypeVar, cast

import numba
from llvmlite import binding
from numba import extending
from numba.core import codegen, compiler

from engine.kernels.cache import keep_on_disk
from engine.kernels.structs import prefetch, reserve, struct

__all__ = ["compiled", "inlined", "kernel", "prefetch", "recursive", "reserve", "struct"]

Function = TypeVar("Function", bound=Callable[..., Any])

# Kernels never allocate, so they need no reference counting.
_OPTIONS = {"_nrt": False, "error_model": "numpy"}
_KERNEL_OPTIONS = {**_OPTIONS, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}

# These hold for the whole process, and change only speed. An LLVM that lacks one ignores it.
for _switch in (
    "-jump-is-expensive=true",  # A playout's branches are unpredictable, so `a & b` must not become two of them,
    "-x86-cmov-converter=false",  # nor a choice of values one.
    "-force-vector-interleave=1",  # Loops are too short to repay more than one vector at a time.
):
    binding.set_option("", _switch)


class _KernelLibrary(codegen.JITCodeLibrary):
    """Numba would optimise a kernel, and make machine code of it, again for each caller on the way up.

    Leaving both to the one function that Python calls saves over half of the time that compiling takes.
    """

    codegen = SimpleNamespace(set_env=lambda name, environment: None)  # There is no machine code to give it to.

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalize_dynamic_globals()
        self._finalized = True


class _InlinedLibrary(_KernelLibrary):
    """Numba's own `forceinline` passes on to the callees, which are then compiled once with it and once without."""

    def add_ir_module(self, module: Any) -> None:
        for function in module.functions:
            if not function.is_declaration:
                function.attributes.add("alwaysinline")
        super().add_ir_module(module)


class _ProgramLibrary(codegen.JITCodeLibrary):
    def _optimize_final_module(self) -> None:
        """Told that nothing else can call the kernels, the optimiser makes their calls cheaper."""
        for function in self._final_module.functions:
            if function.linkage == binding.Linkage.linkonce_odr:
                function.linkage = binding.Linkage.internal
        super()._optimize_final_module()


class _KernelCompiler(compiler.Compiler):
    library_class: Any = _KernelLibrary

    def compile_extra(self, function: Callable[..., Any]) -> Any:
        self.state.library = self.library_class(self.state.targetctx.codegen(), function.__qualname__)
        self.state.library.enable_object_caching()
        return super().compile_extra(function)


class _InlinedCompiler(_KernelCompiler):
    library_class = _InlinedLibrary


class _ProgramCompiler(_KernelCompiler):
    library_class = _ProgramLibrary

    def compile_extra(self, function: Callable[..., Any]) -> Any:
        """Compiling makes millions of objects, and collecting them as often as usual takes a tenth of its time."""
        thresholds = gc.get_threshold()
        gc.set_threshold(100_000)
        try:
            return super().compile_extra(function)
        finally:
            gc.set_threshold(*thresholds)


def kernel(function: Function) -> Function:
    """Let compiled code call `function`. Called from Python, it stays uncompiled."""
    return cast(Function, extending.register_jitable(pipeline_class=_KernelCompiler, **_KERNEL_OPTIONS)(function))


def inlined(function: Function) -> Function:
    """A kernel that is always merged into its caller. It runs faster, and takes longer to compile."""
    return cast(Function, extending.register_jitable(pipeline_class=_InlinedCompiler, **_KERNEL_OPTIONS)(function))


def recursive(function: Function) -> Function:
    """A kernel that calls itself, after a `return` that doesn't. Python can call it only with Numba switched off."""
    dispatcher = numba.njit(pipeline_class=_KernelCompiler, **_KERNEL_OPTIONS)(function)
    if not numba.config.DISABLE_JIT:  # A constant argument must not get a version of its own, which couldn't be linked.
        template = dispatcher.get_call_template
        dispatcher.get_call_template = lambda given, named: template(tuple(map(numba.types.unliteral, given)), named)
    return cast(Function, dispatcher)


@functools.cache
def _compile(function: Callable[..., Any]) -> Any:
    dispatcher = numba.njit(nogil=True, pipeline_class=_ProgramCompiler, **_OPTIONS)(function)
    if not numba.config.DISABLE_JIT:
        keep_on_disk(dispatcher)
    return dispatcher


def compiled(function: Function) -> Function:
    """Return `function` as machine code that Python can call, built on first use and kept on disk."""
    return cast(Function, _compile(function))
