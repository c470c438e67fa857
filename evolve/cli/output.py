"""Keeping standard output for results, and the exit status for the truth, whatever a user's game prints or calls."""

import functools
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout, suppress
from typing import Any

from engine.errors import InputError
from engine.user_code import arose_in_users_file, error_line
from evolve.errors import RunError
from evolve.text.messages import showing_messages

_results: list[object] = []


def print_result(result: object) -> None:
    """Print a result on standard output when the command ends. `print` itself goes to standard error."""
    _results.append(result)


def shielded(command: Callable[..., Any]) -> Callable[..., None]:
    @functools.wraps(command)
    def run(*arguments: Any, **options: Any) -> None:
        try:
            with _printing_to_standard_error(), showing_messages(print, print):
                command(*arguments, **options)
        except SystemExit as leaving:
            raise RunError(f"the game ended the program: {error_line(leaving)}. Remove that exit.") from None
        except (InputError, RunError):
            raise
        except Exception as error:
            if arose_in_users_file(error):
                raise RunError(f"the game failed: {error_line(error)}") from None
            raise
        finally:
            while _results:
                print(_results.pop(0))

    return run


@contextmanager
def _printing_to_standard_error() -> Iterator[None]:
    """The descriptor is switched too, for what compiled code and child processes write."""
    with ExitStack() as undo:
        with suppress(OSError):  # Either may be closed.
            kept = os.dup(1)
            undo.callback(os.close, kept)
            undo.callback(os.dup2, kept, 1)
            os.dup2(2, 1)
        if sys.stdout:
            undo.callback(sys.stdout.flush)
        with redirect_stdout(sys.stderr):
            yield
