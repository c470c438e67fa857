"""Talking with a person at the terminal."""

from collections.abc import Callable
from typing import TypeVar

from engine.console.command import exit_status
from engine.errors import InputError

Answer = TypeVar("Answer")


def ask(question: str, read: Callable[[str], Answer]) -> Answer:
    """Ask until `read` takes the answer without an InputError. Raises EOFError if the person leaves."""
    while True:
        try:
            answer = input(f"{question} ").strip()
            if answer.lower() in ("quit", "exit", "resign"):
                raise EOFError
            return read(answer)
        except (InputError, UnicodeError) as slip:
            print(f"{slip} Try again, or type quit.")


def sit_down(game: Callable[[], None]) -> int:
    """Play a game that the person may leave at any question, and return the exit status."""

    def until_they_leave() -> None:
        try:
            game()
        except EOFError:
            print("\nGame abandoned.")

    return exit_status(until_they_leave)
