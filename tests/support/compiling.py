"""Parallel test processes would each compile the same kernels. With a lock, one compiles and the rest load its work."""

from filelock import FileLock
from numba.core.dispatcher import Dispatcher


def compile_in_turn(folder):
    compile_now = Dispatcher.compile

    def compile_locked(dispatcher, signature):
        function = dispatcher.py_func
        if not dispatcher.stats.cache_path:
            return compile_now(dispatcher, signature)
        with FileLock(folder / f"{function.__module__}.{function.__name__}.lock", is_singleton=True):
            return compile_now(dispatcher, signature)

    Dispatcher.compile = compile_locked
