"""Following a match as its games end: each one's record is written at once, and failures are counted."""

import hashlib
import logging
from collections.abc import Sequence
from pathlib import Path

from engine.files import write_atomically
from engine.game import Pairing, Results
from evolve.games.errors import GameFailed
from evolve.games.loading import GameSpec
from evolve.text.outputs import file_name
from evolve.workers.journal import GameKeys

_log = logging.getLogger(__name__)

_FEW_FAILURES, _ENDED_A_FAILURE = 4, 4  # More failed games than both allow mean that a program is broken.


class MatchRecorder:
    def __init__(self, spec: GameSpec, records: Path | None) -> None:
        self._spec, self._records = spec, records
        self._ended = self._failed = 0

    def games_ended(self, pairings: Sequence[Pairing], results: Results) -> None:
        self._ended += len(pairings)
        if not self._records or not results.records:
            return
        self._records.mkdir(exist_ok=True)
        keys = map(GameKeys(self._spec), pairings)
        for pairing, key, record in zip(pairings, keys, results.records, strict=True):
            first, second = (file_name(player.name) for player in pairing.players)
            path = self._records / f"{first}-vs-{second}-{hashlib.sha256(key.encode()).hexdigest()[:12]}{record.suffix}"
            if not path.exists():
                write_atomically(path, record.text)

    def game_failed(self, failure: GameFailed) -> None:
        if not any(player.program for player in failure.pairing.players):
            raise failure
        self._failed += 1
        if self._failed > max(_FEW_FAILURES, self._ended / _ENDED_A_FAILURE):
            failure.add_note(f"{self._failed} of {self._failed + self._ended:,} games have failed, which is too many.")
            raise failure
        _log.warning(f"{failure}. Its pair is not scored.")
