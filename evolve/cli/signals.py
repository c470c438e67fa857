"""Turning Ctrl-C and SIGTERM into an exception, so that a command can say how to go on."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager


class Stopped(BaseException):
    """Ctrl-C or SIGTERM, with the signal's number."""


@contextmanager
def stopping_on_signals() -> Iterator[None]:
    """A library that is being imported may turn the exception into another, which is then turned back."""
    received: list[int] = []

    def stop(number: int, frame: object) -> None:
        received.append(number)
        raise Stopped(number)

    handlers = {number: signal.signal(number, stop) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield
    except Exception:
        if not received:
            raise
        raise Stopped(received[0]) from None
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
