"""The `evolve` command. Nothing slow is imported before Ctrl-C is handled, so that it never shows a traceback."""

import gc
import sys
import time
from collections.abc import Sequence

from engine.errors import InputError
from evolve.cli.signals import Stopped, stopping_on_signals
from evolve.errors import RunError


def main(arguments: Sequence[str] | None = None) -> int:
    began = time.monotonic()
    gc.set_threshold(100_000)  # A generation makes many objects and little garbage.
    try:
        with stopping_on_signals():
            from evolve.cli.app import run_command

            run_command(arguments, began)
    except SystemExit as leaving:
        return int(leaving.code or 0)
    except InputError as error:
        return _report(f"error: {error}", error, 2)
    except (RunError, OSError) as error:
        return _report(f"error: {error}", error, 1)
    except Stopped as stop:
        return _report("Stopped.", stop, 128 + int(stop.args[0]))
    return 0


def _report(message: str, error: BaseException, status: int) -> int:
    print(message, *getattr(error, "__notes__", ()), sep="\n", file=sys.stderr)
    return status
