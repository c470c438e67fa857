"""The two protocols of cg-brutaltester's referees. A ProgramFault from here is the referee's."""

import functools
import re
import time
from collections import deque
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from engine.external.pipes import Subprocess
from engine.external.processes import ProgramFault
from evolve.external.arena import Bout, Launch

_KEPT_ERRORS = 20
_NUMBERS = re.compile(r"(\s*[-+]?\d{1,30}(\.\d+)?(?!\S))+\s*", re.ASCII)


class Outcome(NamedTuple):
    scores: Sequence[float]
    output: str

    @property
    def forfeits(self) -> list[bool]:
        return [score < 0 for score in self.scores]


def play(bout: Bout, referee: Launch, bots: Sequence[Launch], seed: Sequence[str], seconds: float) -> Outcome:
    """The referee starts the bots, prints a score for each, and gives a negative one to a bot that fails.

    Its own messages may come before the scores, and the game's settings after them.
    """
    players = [word for seat, bot in enumerate(bots, 1) for word in (f"-p{seat}", bout.command_line(bot, referee))]
    program = bout.start(Launch([*referee.command, *players, *seed], referee.folder))
    output, scores = program.hear_all(seconds), list[float]()
    for line in filter(str.strip, output.split("\n")):
        if _NUMBERS.fullmatch(line):
            scores += map(float, line.split())
        elif len(scores) >= len(bots):
            break
    if len(scores) != len(bots):
        cure = " (an older referee needs old_mode: true)" * (not scores)
        raise program.fault(f"printed {len(scores)} scores for {len(bots)} players, where one a line is wanted{cure}")
    if min(scores) < 0 and program.last_errors:
        output += f"\nThe referee's last errors: {program.last_errors}\n"
    return Outcome(scores, output)


def play_old(
    bout: Bout, referee: Launch, bots: Sequence[Launch], seed: Sequence[str], seconds: float, move_seconds: float
) -> Outcome:
    """We start the bots, and pass lines between them and the referee, which ends by ranking them.

    A bot that fails comes last. While others play on, it answers with empty lines. They draw if the referee stops.
    """
    program, relay = bout.start(referee), _Relay(list(map(bout.start_bot, bots)), move_seconds)
    bout.give_way()
    program.say("\n".join([" ".join(seed)] * bool(seed) + [f"###Start {len(bots)}"]), seconds)
    try:
        ranks = relay.ranks(program, seconds)
    except ProgramFault:
        if not relay.faults:
            raise
        ranks = ""
    places = {int(seat): place for place, tied in enumerate(ranks.split()) for seat in tied}
    scores = [-1 if seat in relay.faults else len(bots) - places.get(seat, 0) for seat in range(len(bots))]
    lines = [f"player {seat + 1}: {fault}\n" for seat, fault in relay.faults.items()] + [f"ranks {ranks}\n"]
    return Outcome(scores, b"".join(relay.errors).decode(errors="replace") + "".join(lines))


@functools.lru_cache(maxsize=64)
def _old_command(line: bytes, seats: int) -> tuple[int | None, int | None, int, str] | None:
    """Return the seat that is spoken to, the seat that must answer and with how many lines, and the final ranks."""
    seat, text = f"([0-{seats - 1}])", " ".join(line.decode(errors="replace").split())
    if not (found := re.fullmatch(rf"###(?:Input {seat}|Output {seat} ([0-9]{{1,6}})|End ([0-9 ]+)|Error.*)", text)):
        return None
    listener, speaker, count, ranks = found.groups("")
    return int(listener) if listener else None, int(speaker) if speaker else None, int(count or 0), ranks


class _Relay:
    def __init__(self, bots: Sequence[Subprocess], move_seconds: float) -> None:
        self._bots, self._move_seconds = bots, move_seconds
        self._unsent, self._answers = [bytearray() for _ in bots], [bot.lines() for bot in bots]
        self.faults: dict[int, ProgramFault] = {}
        self.errors = deque[bytes](maxlen=_KEPT_ERRORS)  # The referee's remarks, which decide nothing.

    def ranks(self, referee: Subprocess, seconds: float) -> str:
        """Return the seats from best to worst, with those that tie in one word, or nothing if only one bot is left."""
        deadline, seats, listening = time.monotonic() + seconds, len(self._bots), bytearray()
        for line in referee.lines():
            if line[:3] != b"###":
                listening += line
                continue
            if not (command := _old_command(line, seats)):
                raise referee.fault(f"wrote a line that is no command for {seats} players")
            listener, speaker, count, ranks = command
            listening = bytearray() if listener is None else self._unsent[listener]
            if speaker is not None:
                answer = self._answer(speaker, count)
                if len(self.faults) == seats - 1:
                    break
                if time.monotonic() > deadline:
                    raise referee.fault(f"didn't end its game within {seconds:g} s")
                referee.send(answer, seconds)
            elif ranks:
                if sorted(ranks.replace(" ", "")) != list(map(str, range(seats))):
                    raise referee.fault(f"didn't rank each of the {seats} players once")
                return ranks
            elif listener is None:
                self.errors.append(line)
        return ""

    def _answer(self, seat: int, lines: int) -> bytes:
        question, self._unsent[seat] = self._unsent[seat], bytearray()
        if seat not in self.faults:
            try:
                self._bots[seat].send(question, self._move_seconds)
                return b"".join(islice(self._answers[seat], lines))
            except ProgramFault as fault:
                self.faults[seat] = fault
        return b"\n" * lines
