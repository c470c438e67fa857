"""How well the Go champion's playouts judge life and death, without the `fight_*` rules and with them.

The first rows are the share of playouts that end the tests' settled fights rightly. The next is how far a playout's
score is from the recorded result, from the last positions of professionals' games that were counted. The last is
what the rules add to the time of small searches, at all stages of those games.
"""

import argparse
import re
import time
from pathlib import Path

import numpy as np

from engine.errors import InputError
from engine.genes import Weights
from engine.go.formats.sgf_reader import read_sgf
from engine.go.playouts.odds import policy_of
from engine.go.playouts.policy_games import PolicyGames, play_policy_games
from engine.go.rules.record import GameRecord
from engine.go.rules.state import GameState
from engine.go.search.searcher import Searcher, SearchRequest
from engine.kernels.jit import compiled
from tests.support.go import CHAMPION, UNRULED
from tests.support.go_fights import FIGHTS, share_judged_right

Ending = tuple[GameRecord, float]  # With Black's recorded lead, before komi.


def counted_endings(folder: Path) -> list[Ending]:
    endings = []
    for path in sorted(folder.iterdir()):
        if result := re.search(r"RE\[([BW])\+([\d.]+)\]", path.read_text("latin-1")):
            try:
                record = read_sgf(path, None, 0)
            except InputError:
                continue
            if record.size == 19 and record.move_count >= 200:  # A shorter record stops before the end.
                lead = float(result[2]) * (1 if result[1] == "B" else -1)
                endings.append((record, lead + record.komi))
    return endings


def score_errors(endings: list[Ending], weights: Weights, playouts: int = 60) -> list[float]:
    games, policy, errors = PolicyGames(games=1), policy_of(weights), []
    for number, (record, lead) in enumerate(endings):
        state, total = GameState(board=record.board), 0.0
        for seed in range(playouts):
            compiled(play_policy_games)(games, state, policy, policy, 1000 * number + seed)
            total += abs(games.total_lead - lead)
        errors.append(total / playouts)
    return errors


def added_time(endings: list[Ending], playouts: int = 200) -> float:
    searchers, seconds = [Searcher(weights, 19) for weights in (UNRULED, CHAMPION)], [0.0, 0.0]
    searchers[0].search(SearchRequest(endings[0][0].board), 1)  # It compiles.
    for number, (record, _) in enumerate(endings):
        request = SearchRequest(record.steps[record.move_count * number // len(endings)].board, record.komi)
        for side, searcher in enumerate(searchers):
            began = time.process_time()
            done = searcher.search(request, playouts).playouts
            seconds[side] += (time.process_time() - began) / done
    return seconds[1] / seconds[0] - 1


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=Path, default=Path("/usr/share/goban"), help="a folder of SGF files")
    folder = parser.parse_args().games
    for kind, fights in FIGHTS.items():
        shares = (share_judged_right(fights, weights, 1000 // len(fights)) for weights in (UNRULED, CHAMPION))
        print("{} ({}): {:.0%} without the rules, {:.0%} with them".format(kind, len(fights), *shares))
    if not (folder.is_dir() and (endings := counted_endings(folder))):
        parser.error(f"{folder} has no counted game. Install goban-original-games, or give --games.")
    without, ruled = (np.array(score_errors(endings, weights)) for weights in (UNRULED, CHAMPION))
    margin = 1.96 * np.std(without - ruled) / len(endings) ** 0.5
    print(f"{len(endings)} endings: {without.mean():.1f} points off, and {ruled.mean():.1f} (difference ±{margin:.1f})")
    print(f"The rules add {added_time(endings):.1%} to the CPU time of a search's playout")


if __name__ == "__main__":
    main()
